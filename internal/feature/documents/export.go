package documents

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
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
	httpx.Attachment(call.Response.Header(), "Documents.zip", "application/zip")
	archive := zip.NewWriter(call.Response)
	names, used := make([]string, len(all)), map[string]bool{listName: true}
	for i := 0; i < len(all) && err == nil; i++ {
		names[i], err = addOriginal(ctx, call.Viewer, archive, all[i], used)
	}
	if err = cmp.Or(err, addList(archive, all, names)); err != nil || archive.Close() != nil {
		panic(http.ErrAbortHandler) // so that half a zip is not taken for a whole one
	}
	return nil
}

// addOriginal returns the file's name in the zip, which is empty if it cannot be reached.
func addOriginal(ctx context.Context, viewer *access.Viewer, archive *zip.Writer, d Document, used map[string]bool) (string, error) {
	handle, err := viewer.ItemFile(ctx, d.ID, string(photo.Primary))
	if err != nil {
		return "", ctx.Err()
	}
	file, info, err := handle.Open()
	if err != nil {
		return "", ctx.Err()
	}
	defer file.Close()
	name := httpx.FileName(d.FileName)
	if !strings.HasPrefix(name, d.Date) {
		name = d.Date + " " + name
	}
	stem, extension := strings.TrimSuffix(name, path.Ext(name)), path.Ext(name)
	stem = strings.ToValidUTF8(stem[:min(len(stem), 220)], "")
	name = stem + extension
	for n := 2; used[view.NameKey(name)]; n++ {
		name = fmt.Sprintf("%s (%d)%s", stem, n, extension)
	}
	used[view.NameKey(name)] = true
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Modified: info.ModTime(), Method: zip.Store})
	if err == nil {
		_, err = io.Copy(entry, file)
	}
	return name, err
}

// asText keeps a spreadsheet from taking a cell for a formula.
func asText(cell string) string {
	if lead := strings.TrimLeft(cell, " \u00a0"); lead != "" && strings.ContainsRune("=+-@\t\r\n＝＋－＠", []rune(lead)[0]) {
		return "'" + cell
	}
	return cell
}

func addList(archive *zip.Writer, all []Document, names []string) error {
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
		if heads = append(heads, asText(c.Name)); c.Kind == moneyField {
			heads = append(heads, asText(c.Name+" currency"))
		}
	}
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: listName, Modified: latest, Method: zip.Deflate})
	if err != nil {
		return err
	}
	// Without the mark, Excel reads it in the system's code page.
	_, err = io.WriteString(entry, "\uFEFF")
	rows := [][]string{heads}
	for i, d := range all {
		rows = append(rows, rowOf(d, names[i], custom))
	}
	return cmp.Or(err, csv.NewWriter(entry).WriteAll(rows))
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
		row[i] = asText(cell)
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
			row = append(row, asText(value.Value))
		}
	}
	return row
}
