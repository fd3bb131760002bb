package documents

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/sheet"
	"github.com/alcove-library/alcove/internal/platform/zipstream"
)

const listName = "documents.csv"

func exportFound(ctx context.Context, call *access.Call, in *struct{ DocumentFilter }) error {
	read := call.Read(ctx)
	found, err := in.find(read, call.Viewer, byAdded, true)
	if err != nil {
		return err
	}
	ids, err := db.Column[db.ID](found.rows(read, `d.item_id`, `ORDER BY d.item_id`))
	if err != nil {
		return err
	}
	return export(ctx, call, ids)
}

func exportChosen(ctx context.Context, call *access.Call, in *struct {
	Body struct {
		ItemIDs []db.ID `json:"item_ids" minItems:"1" maxItems:"2000"`
	}
}) error {
	return export(ctx, call, slices.Compact(slices.SortedFunc(slices.Values(in.Body.ItemIDs), db.ID.Compare)))
}

func export(ctx context.Context, call *access.Call, ids []db.ID) error {
	all, err := load(call.Read(ctx), ids)
	if err != nil || len(all) < len(ids) {
		return cmp.Or(err, problem.ErrNotFound)
	}
	zipstream.Send(call.Response, "Documents", func(archive zipstream.Archive) (err error) {
		names, used := make([]string, len(all)), zipstream.Names{listName: 1}
		for i, d := range all {
			if names[i], err = addOriginal(ctx, call.Viewer, archive, d, used); err != nil {
				return err
			}
		}
		return addList(ctx, archive, all, names)
	})
	return nil
}

// addOriginal returns the file's name in the zip, which is empty if it cannot be reached.
func addOriginal(ctx context.Context, viewer *access.Viewer, archive zipstream.Archive, d Document, used zipstream.Names) (string, error) {
	handle, err := viewer.ItemFile(ctx, d.ID, string(photo.Primary))
	if err != nil {
		return "", ctx.Err()
	}
	file, info, err := handle.Open()
	if err != nil {
		return "", ctx.Err()
	}
	defer file.Close()
	extension := path.Ext(d.FileName)
	stem := strings.TrimSuffix(d.FileName, extension)
	if !strings.HasPrefix(stem, d.Date) {
		stem = d.Date + " " + stem
	}
	name := used.GiveParts(strings.ToValidUTF8(stem[:min(len(stem), 220)], ""), extension)
	return name, archive.Add(ctx, name, info.ModTime(), file)
}

func addList(ctx context.Context, archive zipstream.Archive, all []Document, names []string) error {
	var custom []DocumentValue
	var latest time.Time
	for _, d := range all {
		for _, value := range d.Fields {
			if !slices.ContainsFunc(custom, func(c DocumentValue) bool { return c.FieldID == value.FieldID }) {
				custom = append(custom, value)
			}
		}
		if d.AddedAt.After(latest) {
			latest = d.AddedAt
		}
	}
	slices.SortStableFunc(custom, func(a, b DocumentValue) int { return cmp.Compare(view.NameKey(a.Name), view.NameKey(b.Name)) })
	heads := []string{"File", "Title", "Date", "Correspondent", "Type", "Tags", "Archive number", "Notes", "Filing", "Pages", "Added", "Problem"}
	for _, c := range custom {
		if heads = append(heads, sheet.AsText(c.Name)); c.Kind == moneyField {
			heads = append(heads, sheet.AsText(c.Name+" currency"))
		}
	}
	rows := [][]string{heads}
	for i, d := range all {
		rows = append(rows, rowOf(d, names[i], custom))
	}
	list := bytes.NewBufferString(sheet.Mark)
	return cmp.Or(csv.NewWriter(list).WriteAll(rows), archive.Add(ctx, listName, latest, list))
}

func rowOf(d Document, file string, custom []DocumentValue) []string {
	var tags []string
	for _, label := range d.Tags {
		tags = append(tags, label.Name)
	}
	row := []string{file, d.Title, d.Date, d.Correspondent, d.Type, strings.Join(tags, ", "), d.ArchiveNumber, d.Notes, d.FilingState, strconv.Itoa(d.Pages), d.AddedAt.Format(time.RFC3339), ""}
	if file == "" {
		row[len(row)-1] = d.FileName + " could not be reached, and is not in this zip."
	}
	for i, cell := range row {
		row[i] = sheet.AsText(cell)
	}
	for _, c := range custom {
		var value DocumentValue
		if at := slices.IndexFunc(d.Fields, func(v DocumentValue) bool { return v.FieldID == c.FieldID }); at >= 0 {
			value = d.Fields[at]
		}
		switch c.Kind {
		case moneyField:
			row = append(row, value.Value, value.Currency)
		case numberField:
			row = append(row, value.Value)
		default:
			row = append(row, sheet.AsText(value.Value))
		}
	}
	return row
}
