package documents

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// setter is who last set a value. A rule never replaces a person's.
type setter string

const (
	byPerson setter = "person"
	byRule   setter = "rule"
)

// slot is a detail that both people and rules set.
type slot struct{ column, setBy, empty string }

var (
	filingSlot        = slot{"filing_state", "filing_set_by", "NULL"}
	dateSlot          = slot{"document_date", "date_set_by", "''"}
	correspondentSlot = slot{"correspondent_id", "correspondent_set_by", "NULL"}
	typeSlot          = slot{"doc_type_id", "doc_type_set_by", "NULL"}
)

// set records who did it, unless what was empty is only left so.
func (s slot) set(tx *db.Tx, item db.ID, value any, by setter) {
	tx.Exec(`UPDATE doc_item_details SET `+s.column+` = ?2, `+s.setBy+` = ?3 WHERE item_id = ?1 AND (?2 IS NOT `+s.empty+` OR `+s.column+` IS NOT `+s.empty+`)`, item, value, by)
}

// DocumentChange makes the changes that it names. An empty text clears a detail. None of them touches a file.
type DocumentChange struct {
	ItemIDs       []db.ID            `json:"item_ids" minItems:"1" maxItems:"2000" doc:"All in one space."`
	Title         *string            `json:"title,omitempty" maxLength:"200"`
	Date          *string            `json:"document_date,omitempty" maxLength:"10" example:"2024-04-04"`
	Correspondent *string            `json:"correspondent,omitempty" maxLength:"100" doc:"A name, which is made if it is new."`
	Type          *string            `json:"document_type,omitempty" maxLength:"100"`
	AddTags       []string           `json:"add_tags,omitempty" maxItems:"50"`
	RemoveTags    []string           `json:"remove_tags,omitempty" maxItems:"50"`
	ArchiveNumber *string            `json:"archive_number,omitempty" maxLength:"50"`
	Notes         *string            `json:"notes,omitempty" maxLength:"10000"`
	Fields        []NewDocumentValue `json:"fields,omitempty" maxItems:"200"`
	FilingState   string             `json:"filing_state,omitempty" enum:"inbox,filed" doc:"Filing makes the values that rules have set your own."`
}

func change(ctx context.Context, call *access.Call, in *struct{ Body DocumentChange }) error {
	c := in.Body
	ids := slices.Compact(slices.SortedFunc(slices.Values(c.ItemIDs), db.ID.Compare))
	return call.Write(ctx, func(tx *db.Tx) error {
		spaces, err := db.Column[db.ID](tx.Query(`
			SELECT d.space_id FROM json_each(?) wanted CROSS JOIN doc_item_details d ON d.item_id = unhex(wanted.value)`, db.IDs(ids)))
		if err != nil || len(spaces) < len(ids) {
			return cmp.Or(err, problem.ErrNotFound)
		} else if len(slices.Compact(spaces)) > 1 {
			return problem.Invalid("Change your own documents and the Shared Library's separately.")
		}
		space, err := holding(tx, call.Viewer, "local_items", ids[0])
		if err != nil {
			return err
		}
		return c.apply(tx, call.Viewer, space.ID, ids)
	})
}

func (c DocumentChange) apply(tx *db.Tx, viewer *access.Viewer, space db.ID, ids []db.ID) (err error) {
	values := map[slot]any{}
	if c.Date != nil {
		if values[dateSlot] = *c.Date; *c.Date != "" && !isDay(*c.Date) {
			return problem.Invalid("A document's date is a day such as 2024-04-30, and %q is not.", *c.Date)
		}
	}
	for _, kind := range []nameKind{correspondent, documentType} {
		if typed := map[nameKind]*string{correspondent: c.Correspondent, documentType: c.Type}[kind]; typed != nil {
			var n name
			if strings.TrimSpace(*typed) != "" {
				if n, err = kind.ensure(tx, space, *typed, viewer.Profile.ID); err != nil {
					return err
				}
			}
			values[kind.slot()] = n.id
		}
	}
	if c.FilingState != "" {
		values[filingSlot] = c.FilingState
	}
	for i, typed := range c.AddTags {
		n, err := tag.ensure(tx, space, typed, viewer.Profile.ID)
		if c.AddTags[i] = n.Name; err != nil {
			return err
		}
	}
	for i := range c.Fields {
		if _, err := c.Fields[i].tidy(tx, space); err != nil {
			return err
		}
	}
	for _, id := range ids {
		for s, value := range values {
			s.set(tx, id, value, byPerson)
		}
		for _, value := range c.Fields {
			value.set(tx, id, byPerson)
		}
		for _, typed := range c.RemoveTags {
			view.Untag(tx, id, typed)
		}
		for _, spelled := range c.AddTags {
			view.Tag(tx, id, spelled, view.FromPerson)
		}
		tx.Exec(`UPDATE doc_item_details SET archive_number = coalesce(trim(?2), archive_number), notes = coalesce(trim(?3), notes) WHERE item_id = ?1`, id, c.ArchiveNumber, c.Notes)
		if c.FilingState == filed {
			adopt(tx, id)
		}
	}
	if c.Title != nil {
		err = view.Change(tx, viewer, ids, view.ItemChange{Title: c.Title})
	}
	if c.Correspondent == nil && c.Type == nil && c.ArchiveNumber == nil && c.Notes == nil && len(c.Fields)+len(c.AddTags)+len(c.RemoveTags) == 0 {
		return err
	}
	return cmp.Or(err, refresh(tx, ids...))
}

func isDay(text string) bool {
	day, err := time.Parse(time.DateOnly, text)
	return err == nil && day.Year() >= 1000
}

// adopt makes all that rules have set a person's own.
func adopt(tx *db.Tx, item db.ID) {
	tx.Exec(`
		UPDATE doc_item_details SET date_set_by = replace(date_set_by, 'rule', 'person'), correspondent_set_by = replace(correspondent_set_by, 'rule', 'person'),
			doc_type_set_by = replace(doc_type_set_by, 'rule', 'person') WHERE item_id = ?`, item)
	tx.Exec(`UPDATE doc_field_values SET set_by = 'person' WHERE item_id = ?`, item)
}

// sortKeys copies to a document's details what lists are ordered by.
func sortKeys(tx *db.Tx, item db.ID) {
	tx.Exec(`
		UPDATE doc_item_details SET correspondent_key = coalesce((SELECT ' ' || folded(name) FROM main.doc_names WHERE id = correspondent_id), '~'),
			title_key = (SELECT substr(folded(coalesce(nullif(title, ''), primary_file_name)), 1, 200) FROM main.local_items WHERE id = ?1)
		WHERE item_id = ?1`, item)
}

// refresh has documents sorted and found by their details as they now are.
func refresh(tx *db.Tx, items ...db.ID) error {
	for _, item := range items {
		sortKeys(tx, item)
		var words string
		err := tx.Query(`
			SELECT concat_ws(' ', d.notes, d.archive_number, (SELECT group_concat(name, ' ') FROM main.doc_names WHERE id IN (d.correspondent_id, d.doc_type_id)), (
				SELECT group_concat(v.value, ' ') FROM main.doc_field_values v CROSS JOIN main.doc_field_definitions f ON f.id = v.field_id
				WHERE v.item_id = d.item_id AND f.kind <> 'bool'))
			FROM main.doc_item_details d WHERE d.item_id = ?`, item).Scan(&words)
		if err = cmp.Or(err, view.SetDetailWords(tx, item, words)); err != nil {
			return err
		}
	}
	return nil
}

// Arrived puts a new document in the Inbox. One that was restored has its details already.
func Arrived(tx *db.Tx, item db.ID) error {
	tx.Exec(`INSERT OR IGNORE INTO doc_item_details (item_id, space_id) SELECT id, space_id FROM main.local_items WHERE id = ?`, item)
	return refresh(tx, item)
}
