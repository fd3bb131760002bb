package documents

import (
	"cmp"
	"context"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// The filing states.
const (
	inbox = "inbox"
	filed = "filed"
)

// Document is one, with its details. What it lacks is empty.
type Document struct {
	ID            db.ID           `json:"id"`
	Title         string          `json:"title" doc:"A person's, or else its file's name."`
	FileName      string          `json:"file_name"`
	Version       string          `json:"version" doc:"Changes with its file. Send it as v, and a browser may keep its pictures."`
	Width         int             `json:"width" doc:"Of its first page. It is 0 if that is not known."`
	Height        int             `json:"height"`
	Problem       string          `json:"problem,omitempty" doc:"Why it cannot be shown."`
	State         view.State      `json:"state" enum:"folders,archived,hidden,trashed"`
	Shared        bool            `json:"shared" doc:"It is in the Shared Library."`
	AddedAt       time.Time       `json:"added_at"`
	FileDate      string          `json:"file_date" doc:"The day of the file itself."`
	FilingState   string          `json:"filing_state" enum:"inbox,filed"`
	Date          string          `json:"document_date" doc:"A day, in no time zone."`
	Correspondent string          `json:"correspondent"`
	Type          string          `json:"document_type"`
	Tags          []DocumentLabel `json:"tags"`
	ArchiveNumber string          `json:"archive_number"`
	Notes         string          `json:"notes"`
	Fields        []DocumentValue `json:"fields"`
	view.Reading
	Snippet *view.Snippet `json:"snippet,omitempty" doc:"In a search, where its text has the words."`
}

// DocumentLabel is a name, as it is shown.
type DocumentLabel struct {
	Name  string `json:"name"`
	Color string `json:"color,omitempty"`
}

// DocumentValue is a custom field's value, with what is needed to show it.
type DocumentValue struct {
	NewDocumentValue
	Name string    `json:"name"`
	Kind FieldKind `json:"kind" enum:"text,number,date,money,bool,choice"`
}

// tagsOfItem is those of the item i, as a JSON list of DocumentLabel.
const tagsOfItem = `(
	SELECT json_group_array(json_object('name', coalesce(n.name, l.name), 'color', n.color) ORDER BY g.match_key)
	FROM main.local_item_tag_links l CROSS JOIN main.tags g ON g.id = l.tag_id
	LEFT JOIN main.doc_names n ON n.space_id = i.space_id AND n.kind = 'tag' AND n.match_key = g.match_key
	WHERE l.item_id = i.id AND l.source <> 'removed')`

// load returns the documents with these ids, in that order. Any that is hidden from read, or absent, is left out.
func load(read db.Reader, ids []db.ID) ([]Document, error) {
	all := make([]Document, 0, len(ids))
	err := read.Query(`
		SELECT i.id, i.title, i.primary_file_name, i.version, i.width_px, i.height_px, i.problem, i.state,
			(SELECT household_id IS NOT NULL FROM main.view_spaces WHERE id = i.space_id), i.created_at, i.captured_day,
			d.filing_state, d.document_date, (SELECT name FROM main.doc_names WHERE id = d.correspondent_id), (SELECT name FROM main.doc_names WHERE id = d.doc_type_id),
			`+tagsOfItem+`, d.archive_number, d.notes, (
				SELECT json_group_array(json_object('field_id', hex(f.id), 'name', f.name, 'kind', f.kind, 'value', v.value, 'currency', v.currency) ORDER BY f.match_key)
				FROM main.doc_field_values v CROSS JOIN main.doc_field_definitions f ON f.id = v.field_id WHERE v.item_id = i.id AND v.value <> '')
		FROM json_each(?) wanted CROSS JOIN local_items i ON i.id = unhex(wanted.value) CROSS JOIN main.doc_item_details d ON d.item_id = i.id
		WHERE +i.content_kind = 'documents' ORDER BY wanted.rowid`, db.IDs(ids)).
		Each(func(row db.Row) error {
			var d Document
			var version int64
			err := row.Scan(&d.ID, &d.Title, &d.FileName, &version, &d.Width, &d.Height, &d.Problem, &d.State, &d.Shared, &d.AddedAt, &d.FileDate,
				&d.FilingState, &d.Date, &d.Correspondent, &d.Type, db.JSON(&d.Tags), &d.ArchiveNumber, &d.Notes, db.JSON(&d.Fields))
			d.Title = cmp.Or(d.Title, strings.TrimSuffix(d.FileName, path.Ext(d.FileName)), d.FileName)
			d.Version = strconv.FormatUint(uint64(version), 36)
			all = append(all, d)
			return err
		})
	readings, failure := view.Readings(read, ids)
	for i, d := range all {
		all[i].Reading = readings[d.ID]
	}
	return all, cmp.Or(err, failure)
}

func one(read db.Reader, id db.ID) (Document, error) {
	all, err := load(read, []db.ID{id})
	if len(all) == 0 {
		return Document{}, cmp.Or(err, problem.ErrNotFound)
	}
	return all[0], err
}

func get(ctx context.Context, call *access.Call, in *access.ByID) (Document, error) {
	return one(call.Read(ctx), in.ID)
}
