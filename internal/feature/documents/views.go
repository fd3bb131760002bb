package documents

import (
	"cmp"
	"context"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/rules"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const maxSavedViews = 200

// SavedViewDraft is what a saved view says.
type SavedViewDraft struct {
	Name string     `json:"name" maxLength:"100"`
	Rule rules.Rule `json:"rule"`
}

// SavedView is a rule that picks documents, under a name.
type SavedView struct {
	ID db.ID `json:"id"`
	SavedViewDraft
}

// ruleFields lists what a saved view can test of the item i.
func ruleFields(read db.Reader, space db.ID) ([]rules.RuleField, error) {
	detail := func(value string) string {
		return `SELECT ` + value + ` AS value FROM main.doc_item_details own_details WHERE item_id = i.id`
	}
	nameIn := func(column string) string {
		return detail(`(SELECT name FROM main.doc_names WHERE id = own_details.` + column + `)`)
	}
	filing := rules.NewField("filing_state", "Filing", rules.Choice, detail("filing_state"), rules.RuleChoice{Value: inbox, Label: "In the Inbox"}, rules.RuleChoice{Value: filed, Label: "Filed"})
	filing.Operators = []rules.Operator{"eq", "neq"}
	fields := []rules.RuleField{
		rules.NewSearch("text_contains", "Text", func(text string) rules.Condition {
			sql, args := view.Selection{}.Containing(view.ParseQuery(text)).Condition()
			return rules.Condition{SQL: sql, Args: args}
		}),
		rules.NewField("correspondent", "Correspondent", rules.Text, nameIn("correspondent_id")),
		rules.NewField("document_type", "Type", rules.Text, nameIn("doc_type_id")),
		rules.NewField("document_date", "Date", rules.Date, detail(`nullif(document_date, '')`)),
		rules.NewField("archive_number", "Archive number", rules.Text, detail(`nullif(archive_number, '')`)),
		filing,
		rules.NewField("media_type", "Kind of file", rules.Choice, `SELECT i.media_kind AS value`,
			rules.RuleChoice{Value: "document", Label: "PDF, office or text"}, rules.RuleChoice{Value: "image", Label: "Picture of paper"}),
		rules.NewField("captured_date", "Date of the file", rules.Date, `SELECT i.captured_day AS value`),
	}
	for _, f := range view.RuleFields() {
		if slices.Contains([]string{"tags", "file_type", "source", "owner"}, f.Name) {
			fields = append(fields, f)
		}
	}
	custom, err := fieldsWhere(read, "doc_field_definitions", `space_id = ?`, space)
	for _, f := range custom {
		kind, value := map[FieldKind]rules.Kind{textField: rules.Text, dateField: rules.Date, choiceField: rules.Choice, boolField: rules.Flag}[f.Kind], "value"
		switch f.Kind {
		case numberField, moneyField:
			kind, value = rules.Number, "CAST(value AS REAL)"
		case boolField:
			value = "value = 'true'"
		}
		var choices []rules.RuleChoice
		for _, choice := range f.Choices {
			choices = append(choices, rules.RuleChoice{Value: choice, Label: choice})
		}
		field := rules.NewField(customField+f.ID.String(), f.Name, kind,
			`SELECT `+value+` AS value FROM main.doc_field_values v WHERE item_id = i.id AND field_id = x'`+hex.EncodeToString(f.ID[:])+`' AND v.value <> ''`, choices...)
		if f.Kind == boolField {
			field.Operators = append(field.Operators, "known", "unknown")
		}
		fields = append(fields, field)
	}
	return fields, err
}

const customField = "field:"

func compile(read db.Reader, space db.ID, rule rules.Rule) (rules.Condition, error) {
	fields, err := ruleFields(read, space)
	if err != nil {
		return rules.Condition{}, err
	}
	for _, group := range rule.Groups {
		for _, c := range group.Conditions {
			if strings.HasPrefix(c.Field, customField) && !slices.ContainsFunc(fields, func(f rules.RuleField) bool { return f.Name == c.Field }) {
				return rules.Condition{}, problem.Invalid("This view tests a custom field that has been deleted. Edit the view, and remove that condition.")
			}
		}
	}
	return rule.Compile(fields, time.Now())
}

func inSavedView(read db.Reader, s view.Selection, space, id db.ID) (view.Selection, error) {
	var rule rules.Rule
	if err := read.Query(`SELECT smart_rule_json FROM doc_saved_views WHERE id = ? AND +space_id = ?`, id, space).Scan(db.JSON(&rule)); err != nil {
		return s, err
	}
	condition, err := compile(read, space, rule)
	return s.Where(condition.SQL, condition.Args...), err
}

func viewsIn(read db.Reader, table string, space db.ID) ([]SavedView, error) {
	return db.Collect(read.Query(`SELECT id, name, smart_rule_json FROM `+table+` WHERE space_id = ? ORDER BY folded(name), id`, space),
		func(v *SavedView) []any { return []any{&v.ID, &v.Name, db.JSON(&v.Rule)} })
}

func listViews(ctx context.Context, call *access.Call, in *struct{ InSpace }) (page httpx.Page[SavedView], err error) {
	space, err := in.open(call.Read(ctx), call.Viewer)
	if err == nil {
		page.Items, err = viewsIn(call.Read(ctx), "doc_saved_views", space.ID)
	}
	return page, err
}

func listViewFields(ctx context.Context, call *access.Call, in *struct{ InSpace }) (page httpx.Page[rules.RuleField], err error) {
	space, err := in.open(call.Read(ctx), call.Viewer)
	if err == nil {
		page.Items, err = ruleFields(call.Read(ctx), space.ID)
	}
	return page, err
}

func (v *SavedViewDraft) check(read db.Reader, space db.ID) (err error) {
	if v.Name, err = tidyName(v.Name); err == nil {
		_, err = compile(read, space, v.Rule)
	}
	return err
}

// createView needs no leave to change the space: a view is its maker's alone.
func createView(ctx context.Context, call *access.Call, in *struct {
	InSpace
	Body SavedViewDraft
}) (SavedView, error) {
	made := SavedView{db.NewID(), in.Body}
	err := call.Write(ctx, func(tx *db.Tx) error {
		var count int
		space, err := in.open(tx, call.Viewer)
		_, shut := view.SpaceOf(tx, call.Viewer, view.Mine)
		if err = cmp.Or(err, shut, made.check(tx, space.ID), tx.Query(`SELECT count(*) FROM doc_saved_views`).Scan(&count)); err != nil {
			return err
		} else if count >= maxSavedViews {
			return problem.Invalid("You may have %d saved views.", maxSavedViews)
		}
		space.Ensure(tx)
		tx.Exec(`INSERT INTO doc_saved_views VALUES (?, ?, ?, ?, ?, ?)`, made.ID, call.Profile.ID, space.ID, made.Name, db.JSON(made.Rule), tx.Now)
		return nil
	})
	return made, err
}

func changeView(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Body SavedViewDraft
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		var space db.ID
		if err := tx.Query(`SELECT space_id FROM doc_saved_views WHERE id = ?`, in.ID).Scan(&space); err != nil {
			return err
		} else if err := in.Body.check(tx, space); err != nil {
			return err
		}
		tx.Exec(`UPDATE doc_saved_views SET name = ?, smart_rule_json = ? WHERE id = ?`, in.Body.Name, db.JSON(in.Body.Rule), in.ID)
		return nil
	})
}

// renameInViews keeps everyone's views of a space picking what they did.
func (k nameKind) renameInViews(tx *db.Tx, space db.ID, from, to string) error {
	all, err := viewsIn(tx, "main.doc_saved_views", space)
	follow := func(value *string) {
		if view.NameKey(*value) == view.NameKey(from) {
			*value = to
		}
	}
	for _, v := range all {
		for _, group := range v.Rule.Groups {
			for i, c := range group.Conditions {
				if strings.TrimSuffix(c.Field, "s") != string(k) {
					continue
				}
				follow(&group.Conditions[i].Value)
				for j := range c.Values {
					follow(&c.Values[j])
				}
			}
		}
		tx.Exec(`UPDATE doc_saved_views SET smart_rule_json = ? WHERE id = ?`, db.JSON(v.Rule), v.ID)
	}
	return err
}
