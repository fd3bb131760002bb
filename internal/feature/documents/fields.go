package documents

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/currency"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// FieldKind is the sort of value that a custom field takes.
type FieldKind string

const (
	textField   FieldKind = "text"
	numberField FieldKind = "number"
	dateField   FieldKind = "date"
	moneyField  FieldKind = "money"
	boolField   FieldKind = "bool"
	choiceField FieldKind = "choice"
)

const maxFields = 200

// NewDocumentField describes a custom field.
type NewDocumentField struct {
	Name    string    `json:"name" maxLength:"100"`
	Kind    FieldKind `json:"kind" enum:"text,number,date,money,bool,choice"`
	Choices []string  `json:"choices,omitempty" maxItems:"100" doc:"For a choice, in order."`
}

// DocumentField is a custom field.
type DocumentField struct {
	ID db.ID `json:"id"`
	NewDocumentField
	Documents *int `json:"documents,omitempty" doc:"How many that you see have a value."`
}

// NewDocumentValue is what a document has for a custom field.
type NewDocumentValue struct {
	FieldID  db.ID  `json:"field_id"`
	Value    string `json:"value" maxLength:"1000" doc:"A number or an amount is written -1234.5, a date 2024-04-30, and a bool true or false. Empty clears it."`
	Currency string `json:"currency,omitempty" maxLength:"3" doc:"The ISO 4217 code of money. When absent, that of the household's locale."`
}

func fieldsWhere(read db.Reader, table, condition string, args ...any) ([]DocumentField, error) {
	return db.Collect(read.Query(`SELECT id, name, kind, choices_json FROM `+table+` WHERE `+condition+` ORDER BY match_key`, args...),
		func(f *DocumentField) []any { return []any{&f.ID, &f.Name, &f.Kind, db.JSON(&f.Choices)} })
}

func fieldIn(read db.Reader, space, id db.ID) (DocumentField, error) {
	all, err := fieldsWhere(read, "doc_field_definitions", `id = ? AND +space_id = ?`, id, space)
	if len(all) == 0 {
		return DocumentField{}, cmp.Or(err, problem.Invalid("That custom field is not one of this library's. It may have been deleted."))
	}
	return all[0], err
}

var decimal = regexp.MustCompile(`^-?\d{1,15}(\.\d{1,6})?$`)

// tidy puts a value in its one written form, or refuses it.
func (v *NewDocumentValue) tidy(read db.Reader, space db.ID) (DocumentField, error) {
	f, err := fieldIn(read, space, v.FieldID)
	if v.Value = strings.TrimSpace(v.Value); f.Kind != moneyField || v.Value == "" {
		v.Currency = ""
	}
	switch {
	case err != nil || v.Value == "":
	case (f.Kind == numberField || f.Kind == moneyField) && !decimal.MatchString(v.Value):
		err = problem.Invalid("%s is a number such as 1234.50, and %q is not.", f.Name, v.Value)
	case f.Kind == dateField && !isDay(v.Value):
		err = problem.Invalid("%s is a day such as 2024-04-30, and %q is not.", f.Name, v.Value)
	case f.Kind == boolField && v.Value != "true" && v.Value != "false":
		err = problem.Invalid("%s is true or false, not %q.", f.Name, v.Value)
	case f.Kind == choiceField:
		if at := indexOfName(f.Choices, v.Value); at >= 0 {
			v.Value = f.Choices[at]
		} else {
			err = problem.Invalid("%q is not one of the choices for %s.", v.Value, f.Name)
		}
	case f.Kind == moneyField:
		_, locale, failure := localeOf(read, space)
		unit, unknown := currency.ParseISO(cmp.Or(v.Currency, locale.Currency))
		if v.Currency, err = unit.String(), failure; unknown != nil {
			err = problem.Invalid("%s needs a currency, by its three letters, such as EUR.", f.Name)
		}
	}
	return f, err
}

func indexOfName(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return view.NameKey(other) == view.NameKey(name) })
}

// set records who did it, unless what was empty is only left so.
func (v NewDocumentValue) set(tx *db.Tx, item db.ID, by setter) {
	tx.Exec(`
		INSERT OR REPLACE INTO doc_field_values SELECT ?1, ?2, ?3, ?4, ?5
		WHERE ?3 <> '' OR EXISTS (SELECT 1 FROM main.doc_field_values WHERE item_id = ?1 AND field_id = ?2)`, item, v.FieldID, v.Value, v.Currency, by)
}

func listFields(ctx context.Context, call *access.Call, in *struct {
	InSpace
	Counts bool `query:"counts" doc:"Count the documents that have each, which takes longer."`
}) (page httpx.Page[DocumentField], err error) {
	read := call.Read(ctx)
	space, err := in.open(read, call.Viewer)
	if err == nil {
		page.Items, err = fieldsWhere(read, "doc_field_definitions", `space_id = ?`, space.ID)
	}
	for i := 0; in.Counts && err == nil && i < len(page.Items); i++ {
		err = read.Query(`SELECT count(*) FROM doc_field_values WHERE field_id = ? AND value <> ''`, page.Items[i].ID).Scan(&page.Items[i].Documents)
	}
	return page, err
}

func (f *NewDocumentField) tidy() (err error) {
	typed := f.Choices
	f.Choices = []string{}
	for _, choice := range typed {
		if choice, err = tidyName(choice); err != nil {
			return err
		} else if indexOfName(f.Choices, choice) < 0 {
			f.Choices = append(f.Choices, choice)
		}
	}
	if (f.Kind == choiceField) != (len(f.Choices) > 0) {
		return problem.Invalid("A choice needs something to choose from, and no other kind of field takes choices.")
	}
	f.Name, err = tidyName(f.Name)
	return err
}

func (f NewDocumentField) insert(tx *db.Tx, space, maker db.ID) db.ID {
	id := db.NewID()
	tx.Exec(`INSERT INTO doc_field_definitions VALUES (?, ?, ?, ?, ?, ?, ?, ?)`, id, space, f.Name, view.NameKey(f.Name), f.Kind, db.JSON(f.Choices), maker, tx.Now)
	return id
}

func errFieldExists(name string) error {
	return problem.Conflict("There is a field called %s already.", name)
}

func createField(ctx context.Context, call *access.Call, in *struct {
	InSpace
	Body NewDocumentField
}) (made DocumentField, err error) {
	err = call.Write(ctx, func(tx *db.Tx) error {
		space, err := in.toChange(tx, call.Viewer)
		all, failure := fieldsWhere(tx, "main.doc_field_definitions", `space_id = ?`, space.ID)
		if err = cmp.Or(err, failure, in.Body.tidy()); err != nil {
			return err
		}
		at := slices.IndexFunc(all, func(f DocumentField) bool { return view.NameKey(f.Name) == view.NameKey(in.Body.Name) })
		if at < 0 && len(all) >= maxFields {
			return problem.Invalid("A library may have %d custom fields.", maxFields)
		} else if at < 0 {
			made = DocumentField{ID: in.Body.insert(tx, space.ID, call.Profile.ID), NewDocumentField: in.Body}
			return nil
		}
		made = all[at]
		if _, unseen := fieldIn(tx, space.ID, made.ID); unseen == nil || made.Kind != in.Body.Kind {
			return errFieldExists(made.Name)
		}
		// It is another administrator's, and on no document yet.
		tx.Exec(`UPDATE doc_field_definitions SET created_by_profile_id = ? WHERE id = ?`, call.Profile.ID, made.ID)
		return nil
	})
	return made, err
}

// DocumentFieldChange is what to set. What is absent stays, and so does a field's kind.
type DocumentFieldChange struct {
	Name    *string  `json:"name,omitempty" maxLength:"100"`
	Choices []string `json:"choices,omitempty" maxItems:"100" doc:"One that a document or a rule has cannot be left out."`
}

func changeField(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Body DocumentFieldChange
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		space, err := holding(tx, call.Viewer, "doc_field_definitions", in.ID)
		f, failure := fieldIn(tx, space.ID, in.ID)
		if f.Name = *cmp.Or(in.Body.Name, &f.Name); in.Body.Choices != nil {
			f.Choices = in.Body.Choices
		}
		if err = cmp.Or(err, failure, f.tidy()); err != nil {
			return err
		}
		var lost string
		if _, err := tx.Query(`
			SELECT value FROM (SELECT value FROM main.doc_field_values WHERE field_id = ?1 UNION ALL SELECT value FROM main.doc_rule_actions WHERE field_id = ?1)
			WHERE ?3 AND value <> '' AND value NOT IN (SELECT value FROM json_each(?2))`, f.ID, db.JSON(f.Choices), f.Kind == choiceField).Find(&lost); lost != "" || err != nil {
			return cmp.Or(err, problem.Conflict("%q is still chosen for a document or in a rule. Change that first.", lost))
		}
		if tx.Exec(`UPDATE OR IGNORE doc_field_definitions SET name = ?, match_key = ?, choices_json = ? WHERE id = ?`, f.Name, view.NameKey(f.Name), db.JSON(f.Choices), f.ID) == 0 {
			return errFieldExists(f.Name)
		}
		return nil
	})
}

func deleteField(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		if _, err := holding(tx, call.Viewer, "doc_field_definitions", in.ID); err != nil {
			return err
		}
		items, err := db.Column[db.ID](tx.Query(`SELECT item_id FROM main.doc_field_values WHERE field_id = ?`, in.ID))
		tx.Exec(`DELETE FROM doc_field_definitions WHERE id = ?`, in.ID)
		return cmp.Or(err, refresh(tx, items...))
	})
}
