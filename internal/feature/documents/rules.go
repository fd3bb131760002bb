package documents

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const maxRules = 200

// FilingRuleDraft is what a rule says.
type FilingRuleDraft struct {
	Name               string            `json:"name" maxLength:"100"`
	Enabled            bool              `json:"enabled"`
	MatchMode          string            `json:"match_mode" enum:"all,any"`
	Conditions         []FilingCondition `json:"conditions" minItems:"1" maxItems:"20"`
	Actions            []FilingAction    `json:"actions" maxItems:"20"`
	FilesAutomatically bool              `json:"files_automatically" doc:"It also takes a document out of the Inbox."`
}

// FilingRule fills in the details of the documents that it matches, as each is read.
type FilingRule struct {
	ID db.ID `json:"id"`
	FilingRuleDraft
}

// FilingCondition is a test of a document.
type FilingCondition struct {
	Kind  string `json:"kind" enum:"text_contains,filename_contains,folder_contains,source,file_kind"`
	Value string `json:"value" maxLength:"512" doc:"Plain text in any letter case; a source's id; or pdf, image, office or text."`
}

// The kinds of action.
const (
	addTag           = "add_tag"
	setCorrespondent = "set_correspondent"
	setDocumentType  = "set_document_type"
	setField         = "set_field"
	setDateFromText  = "set_date_from_text"
)

// FilingAction is something that a rule sets.
type FilingAction struct {
	Kind     string `json:"kind" enum:"add_tag,set_correspondent,set_document_type,set_field,set_date_from_text"`
	Value    string `json:"value,omitempty" maxLength:"1000" doc:"A name, which is made if it is new, or a field's value."`
	FieldID  *db.ID `json:"field_id,omitempty"`
	Currency string `json:"currency,omitempty" maxLength:"3"`

	nameID db.ID
}

func (a FilingAction) names() nameKind {
	return map[string]nameKind{addTag: tag, setCorrespondent: correspondent, setDocumentType: documentType}[a.Kind]
}

// rulesWhere returns some rules r of a table, in the order that they run.
func rulesWhere(read db.Reader, table, condition string, args ...any) ([]FilingRule, error) {
	all := []FilingRule{}
	err := read.Query(`
		SELECT r.id, r.name, r.enabled, r.match_mode, r.conditions_json, r.files_automatically, a.kind, coalesce(n.name, a.value), a.field_id, a.currency, a.name_id
		FROM `+table+` r LEFT JOIN main.doc_rule_actions a ON a.rule_id = r.id LEFT JOIN main.doc_names n ON n.id = a.name_id
		WHERE `+condition+` ORDER BY r.sort_order, r.id, a.position`, args...).Each(func(row db.Row) error {
		var r FilingRule
		var a FilingAction
		err := row.Scan(&r.ID, &r.Name, &r.Enabled, &r.MatchMode, db.JSON(&r.Conditions), &r.FilesAutomatically, &a.Kind, &a.Value, &a.FieldID, &a.Currency, &a.nameID)
		if r.Actions = []FilingAction{}; len(all) == 0 || all[len(all)-1].ID != r.ID {
			all = append(all, r)
		}
		if last := &all[len(all)-1]; a.Kind != "" {
			last.Actions = append(last.Actions, a)
		}
		return err
	})
	return all, err
}

func listRules(ctx context.Context, call *access.Call, in *struct{ InSpace }) (page httpx.Page[FilingRule], err error) {
	space, err := in.open(call.Read(ctx), call.Viewer)
	if err == nil {
		page.Items, err = rulesWhere(call.Read(ctx), "doc_rules", `r.space_id = ?`, space.ID)
	}
	return page, err
}

// tidy puts a rule's values in their written forms, or refuses it.
func (r *FilingRuleDraft) tidy(read db.Reader, space db.ID) (err error) {
	for i := range r.Conditions {
		c := &r.Conditions[i]
		var source db.ID
		switch c.Value = strings.TrimSpace(c.Value); {
		case c.Value == "":
			return problem.Invalid("Give each condition a value, or remove it.")
		case c.Kind == "file_kind" && !slices.Contains([]string{"pdf", "image", "office", "text"}, c.Value):
			return problem.Invalid("A kind of file is pdf, image, office or text, and not %q.", c.Value)
		case c.Kind == "source":
			_ = source.UnmarshalText([]byte(c.Value)) // what is no id finds no source
			if known, err := read.Query(`SELECT 1 FROM view_sources WHERE id = ? AND +space_id = ?`, source, space).Exists(); !known {
				return cmp.Or(err, problem.Invalid("That folder is not one of this library's."))
			}
			c.Value = source.String()
		}
	}
	for i := 0; i < len(r.Actions) && err == nil; i++ {
		switch a := r.Actions[i]; a.Kind {
		case setField:
			value := NewDocumentValue{*cmp.Or(a.FieldID, &db.ID{}), a.Value, a.Currency}
			f, failure := value.tidy(read, space)
			if err = failure; err == nil && value.Value == "" {
				err = problem.Invalid("The rule needs a value for %s.", f.Name)
			}
			r.Actions[i].Value, r.Actions[i].Currency = value.Value, value.Currency
		case setDateFromText:
			r.Actions[i] = FilingAction{Kind: a.Kind}
		default:
			a.Value, err = tidyName(a.Value)
			r.Actions[i] = FilingAction{Kind: a.Kind, Value: a.Value}
		}
	}
	return err
}

func (r FilingRuleDraft) save(tx *db.Tx, viewer *access.Viewer, space, id db.ID) (err error) {
	if r.Name, err = tidyName(r.Name); err != nil {
		return err
	} else if err := r.tidy(tx, space); err != nil {
		return err
	} else if r.Enabled && len(r.Actions) == 0 && !r.FilesAutomatically {
		return problem.Invalid("This rule would do nothing. Have it set something, or file the document.")
	}
	tx.Exec(`
		INSERT INTO doc_rules SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, coalesce(max(sort_order), 0) + 1, ?9, ?9 FROM main.doc_rules WHERE space_id = ?3
		ON CONFLICT (id) DO UPDATE SET name = ?4, enabled = ?5, match_mode = ?6, conditions_json = ?7, files_automatically = ?8, updated_at = ?9`,
		id, viewer.Profile.ID, space, r.Name, r.Enabled, r.MatchMode, db.JSON(r.Conditions), r.FilesAutomatically, tx.Now)
	tx.Exec(`DELETE FROM doc_rule_actions WHERE rule_id = ?`, id)
	for position, a := range r.Actions {
		var n name
		if kind := a.names(); kind != "" {
			if n, err = kind.ensure(tx, space, a.Value, viewer.Profile.ID); err != nil {
				return err
			}
			a.Value = ""
		}
		tx.Exec(`INSERT INTO doc_rule_actions VALUES (?, ?, ?, ?, ?, ?, ?)`, id, position, a.Kind, n.id, a.FieldID, a.Value, a.Currency)
	}
	return nil
}

func createRule(ctx context.Context, call *access.Call, in *struct {
	InSpace
	Body FilingRuleDraft
}) (made FilingRule, err error) {
	err = call.Write(ctx, func(tx *db.Tx) error {
		var count int
		space, err := in.toChange(tx, call.Viewer)
		if err = cmp.Or(err, tx.Query(`SELECT count(*) FROM doc_rules`).Scan(&count)); err != nil {
			return err
		} else if count >= maxRules {
			return problem.Invalid("You may have %d rules. Delete one, or give one more conditions.", maxRules)
		}
		id := db.NewID()
		if err := in.Body.save(tx, call.Viewer, space.ID, id); err != nil {
			return err
		}
		made, _, err = ownRule(tx, call.Viewer, id)
		return err
	})
	return made, err
}

// ownRule returns a rule with its space, if the Viewer made it and may still change that space.
func ownRule(tx *db.Tx, viewer *access.Viewer, id db.ID) (FilingRule, db.ID, error) {
	space, err := holding(tx, viewer, "doc_rules", id)
	all, failure := rulesWhere(tx, "doc_rules", `r.id = ?`, id)
	if err = cmp.Or(err, failure); err != nil {
		return FilingRule{}, space.ID, err
	}
	return all[0], space.ID, nil
}

func changeRule(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Body FilingRuleDraft
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		space, err := holding(tx, call.Viewer, "doc_rules", in.ID)
		if err != nil {
			return err
		}
		return in.Body.save(tx, call.Viewer, space.ID, in.ID)
	})
}

func orderRules(ctx context.Context, call *access.Call, in *struct {
	Body struct {
		RuleIDs []db.ID `json:"rule_ids" minItems:"1" maxItems:"200" doc:"They take each other's places. Any that you leave out keep theirs."`
	}
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		places, err := db.Column[int](tx.Query(`SELECT sort_order FROM doc_rules WHERE id IN (SELECT unhex(value) FROM json_each(?)) ORDER BY 1`, db.IDs(in.Body.RuleIDs)))
		if err != nil || len(places) < len(in.Body.RuleIDs) {
			return cmp.Or(err, problem.ErrNotFound)
		}
		for i, id := range in.Body.RuleIDs {
			tx.Exec(`UPDATE doc_rules SET sort_order = ? WHERE id = ?`, places[i], id)
		}
		return nil
	})
}
