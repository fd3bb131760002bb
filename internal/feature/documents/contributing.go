package documents

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// CarryOver gives the Shared Library's copy of a document its details, and files it. What a person has set there stays. A photo is left alone.
func CarryOver(tx *db.Tx, from, to db.ID) error {
	var space db.ID
	isDocument, err := tx.Query(`SELECT space_id FROM main.doc_item_details WHERE item_id = ?`, to).Find(&space)
	all, failure := load(tx, []db.ID{from})
	if err = cmp.Or(err, failure); err != nil || !isDocument || len(all) == 0 {
		return err
	}
	d := all[0]
	for _, label := range d.Tags {
		if _, err := tag.put(tx, space, label, db.ID{}); err != nil {
			return err
		}
	}
	carry := func(s slot, value any) {
		tx.Exec(`
			UPDATE doc_item_details SET `+s.column+` = ?3, `+s.setBy+` = (SELECT `+s.setBy+` FROM main.doc_item_details WHERE item_id = ?1)
			WHERE item_id = ?2 AND `+s.setBy+` IS NOT 'person'`, from, to, value)
	}
	if d.Date != "" {
		carry(dateSlot, d.Date)
	}
	for _, kind := range []nameKind{correspondent, documentType} {
		var label DocumentLabel
		has, err := tx.Query(`SELECT n.name, n.color FROM main.doc_item_details d CROSS JOIN main.doc_names n ON n.id = d.`+kind.slot().column+` WHERE d.item_id = ?`, from).
			Find(&label.Name, &label.Color)
		if has {
			var n name
			n, err = kind.put(tx, space, label, db.ID{})
			carry(kind.slot(), n.id)
		}
		if err != nil {
			return err
		}
	}
	for _, value := range d.Fields {
		field, err := counterpart(tx, space, &value)
		if err != nil {
			return err
		}
		tx.Exec(`
			INSERT INTO doc_field_values SELECT ?2, ?4, ?5, currency, set_by FROM main.doc_field_values WHERE item_id = ?1 AND field_id = ?3
			ON CONFLICT DO UPDATE SET value = excluded.value, currency = excluded.currency, set_by = excluded.set_by WHERE set_by <> 'person'`,
			from, to, value.FieldID, field, value.Value)
	}
	// The original may now go, so its notes are added to any that are there.
	tx.Exec(`
		UPDATE doc_item_details SET filing_state = 'filed', archive_number = coalesce(nullif(archive_number, ''), ?2),
			notes = iif(instr(notes, ?3), notes, concat_ws(char(10, 10), nullif(notes, ''), ?3)) WHERE item_id = ?1`, to, d.ArchiveNumber, d.Notes)
	return refresh(tx, to)
}

// counterpart finds or makes a space's field of the same name and kind, and spells a choice as it is there. Of a choice's others, none is told.
func counterpart(tx *db.Tx, space db.ID, value *DocumentValue) (db.ID, error) {
	for name := value.Name; ; name += " (" + strings.ReplaceAll(string(value.Kind), "bool", "yes or no") + ")" {
		same, err := fieldsWhere(tx, "main.doc_field_definitions", `space_id = ? AND match_key = ?`, space, view.NameKey(name))
		if err != nil {
			return db.ID{}, err
		} else if len(same) == 0 {
			f := NewDocumentField{name, value.Kind, []string{}}
			same = []DocumentField{{ID: f.insert(tx, space, db.ID{}), NewDocumentField: f}}
		}
		f := same[0]
		if f.Kind != value.Kind {
			continue
		} else if at := indexOfName(f.Choices, value.Value); at >= 0 {
			value.Value = f.Choices[at]
		} else if f.Kind == choiceField {
			tx.Exec(`UPDATE doc_field_definitions SET choices_json = ? WHERE id = ?`, db.JSON(slices.Concat(f.Choices, []string{value.Value})), f.ID)
		}
		return f.ID, nil
	}
}
