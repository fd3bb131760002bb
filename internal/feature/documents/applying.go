package documents

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/format/figures"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// activeRules returns a space's rules. One for the Shared Library runs only while its maker could make it again.
func activeRules(read db.Reader, space db.ID) ([]FilingRule, error) {
	return rulesWhere(read, "main.doc_rules", `r.space_id = ? AND r.enabled AND (r.owner_profile_id = r.space_id OR EXISTS (
		SELECT 1 FROM main.profiles p CROSS JOIN main.view_policies v ON v.profile_id = p.id
		WHERE p.id = r.owner_profile_id AND p.household_id = r.space_id AND (p.is_household_admin OR p.is_server_admin) AND v.open_shared_library AND v.documents_enabled
			AND NOT EXISTS (SELECT 1 FROM main.accounts a WHERE a.profile_id = p.id AND NOT a.is_enabled)))`, space)
}

// subject is a document as conditions test it. Its text is read only if one asks.
type subject struct {
	id, space          db.ID
	fileName, fileKind string
	folders            []string
	sources            []db.ID
	text, foldedText   func() (string, error)
}

func subjects(read db.Reader, ids []db.ID) ([]subject, error) {
	const places = ` FROM main.local_files f CROSS JOIN main.view_directories o ON o.id = f.directory_id CROSS JOIN main.view_sources s ON s.id = o.source_id
		WHERE f.item_id = i.id AND f.missing_since IS NULL)`
	all, err := db.Collect(read.Query(`
		SELECT i.id, i.space_id, i.primary_file_name, (SELECT file_kind FROM main.local_item_texts WHERE item_id = i.id),
			(SELECT json_group_array(s.name || iif(o.path = '.', '', '/' || o.path))`+places+`, (SELECT json_group_array(hex(s.id))`+places+`
		FROM json_each(?) wanted CROSS JOIN local_items i ON i.id = unhex(wanted.value) ORDER BY wanted.rowid`, db.IDs(ids)),
		func(s *subject) []any {
			return []any{&s.id, &s.space, &s.fileName, &s.fileKind, db.JSON(&s.folders), db.JSON(&s.sources)}
		})
	for i, s := range all {
		text := sync.OnceValues(func() (string, error) { return view.DocumentText(read, s.id) })
		all[i].text, all[i].foldedText = text, sync.OnceValues(func() (string, error) {
			plain, err := text()
			return view.NameKey(plain), err
		})
	}
	return all, err
}

func (s subject) meets(c FilingCondition) (bool, error) {
	has := func(text string) bool { return strings.Contains(view.NameKey(text), view.NameKey(c.Value)) }
	switch c.Kind {
	case "filename_contains":
		return has(s.fileName), nil
	case "folder_contains":
		return slices.ContainsFunc(s.folders, has), nil
	case "source":
		return slices.ContainsFunc(s.sources, func(id db.ID) bool { return id.String() == c.Value }), nil
	case "file_kind":
		return s.fileKind == c.Value, nil
	}
	text, err := s.foldedText()
	return strings.Contains(text, view.NameKey(c.Value)), err
}

func (s subject) matches(r FilingRule) (bool, error) {
	either := r.MatchMode == "any"
	for _, c := range r.Conditions {
		if met, err := s.meets(c); err != nil || met == either {
			return met, err
		}
	}
	return !either, nil
}

// effect is a change that a rule makes. One with no Kind files the document.
type effect struct {
	rule db.ID
	FilingAction
}

// plan works out what rules change: tags accumulate, otherwise the first to set a detail wins, and none replaces a person's.
func (s subject) plan(read db.Reader, rules []FilingRule) (effects []effect, err error) {
	settled := map[string]bool{}
	for _, r := range rules {
		if matched, err := s.matches(r); err != nil {
			return nil, err
		} else if !matched {
			continue
		}
		actions := slices.Clip(r.Actions)
		if r.FilesAutomatically {
			actions = append(actions, FilingAction{})
		}
		for _, a := range actions {
			detail := a.Kind
			if a.Kind == addTag {
				detail += view.NameKey(a.Value)
			} else if a.FieldID != nil {
				detail += a.FieldID.String()
			}
			if settled[detail] {
				continue
			}
			settled[detail] = true
			if changes, err := s.isChangedBy(read, &a); err != nil {
				return nil, err
			} else if changes {
				effects = append(effects, effect{r.ID, a})
			}
		}
	}
	return effects, nil
}

// isChangedBy reports whether an action would alter something that no person has set. It gives a date's action its value.
func (s subject) isChangedBy(read db.Reader, a *FilingAction) (bool, error) {
	open := func(sl slot, value string, args ...any) (bool, error) {
		return read.Query(`SELECT 1 FROM main.doc_item_details WHERE item_id = ? AND `+sl.setBy+` IS NOT 'person' AND `+sl.column+` IS NOT `+value, append([]any{s.id}, args...)...).Exists()
	}
	switch a.Kind {
	case addTag: // a link that is marked as removed was taken off by a person
		return read.Query(`
			SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM main.tags g CROSS JOIN main.local_item_tag_links l ON l.tag_id = g.id WHERE g.match_key = ? AND l.item_id = ?)`,
			view.NameKey(a.Value), s.id).Exists()
	case setCorrespondent, setDocumentType: // a preview's name may not have been made yet
		return open(a.names().slot(), `coalesce((SELECT id FROM main.doc_names WHERE space_id = ? AND kind = ? AND match_key = ?), 0)`, s.space, a.names(), view.NameKey(a.Value))
	case setField:
		return read.Query(`
			SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM main.doc_field_values WHERE item_id = ? AND field_id = ? AND (set_by = 'person' OR (value = ? AND currency = ?)))`,
			s.id, a.FieldID, a.Value, a.Currency).Exists()
	case setDateFromText:
		text, err := s.text()
		_, locale, failure := localeOf(read, s.space)
		if a.Value, _ = figures.Date(text, locale, time.Now()); a.Value == "" || err != nil || failure != nil {
			return false, cmp.Or(err, failure)
		}
		return open(dateSlot, `?`, a.Value)
	}
	return open(filingSlot, `?`, filed)
}

func (s subject) carryOut(tx *db.Tx, effects []effect) error {
	if len(effects) == 0 {
		return nil
	}
	for _, e := range effects {
		switch e.Kind {
		case addTag:
			view.Tag(tx, s.id, e.Value, view.FromPerson)
		case setCorrespondent, setDocumentType:
			e.names().slot().set(tx, s.id, e.nameID, byRule)
		case setField:
			NewDocumentValue{*e.FieldID, e.Value, e.Currency}.set(tx, s.id, byRule)
		case setDateFromText:
			dateSlot.set(tx, s.id, e.Value, byRule)
		default:
			filingSlot.set(tx, s.id, filed, byRule)
		}
	}
	return refresh(tx, s.id)
}

// Read runs its space's rules on a document whose text has been read, or read again.
func Read(tx *db.Tx, item db.ID) error {
	var space db.ID
	if found, err := tx.Query(`SELECT space_id FROM main.doc_item_details WHERE item_id = ?`, item).Find(&space); !found {
		return err
	}
	rules, err := activeRules(tx, space)
	if err != nil || len(rules) == 0 {
		return err
	}
	all, err := subjects(tx, []db.ID{item})
	if len(all) == 0 {
		return err
	}
	effects, failure := all[0].plan(tx, rules)
	return cmp.Or(err, failure, all[0].carryOut(tx, effects))
}

// upTo returns a space's rules that run before one, and then that one as it is given.
func upTo(read db.Reader, space db.ID, rule FilingRule) ([]FilingRule, error) {
	active, err := activeRules(read, space)
	later, failure := db.Column[db.ID](read.Query(`
		SELECT l.id FROM doc_rules r CROSS JOIN main.doc_rules l ON l.space_id = r.space_id AND (l.sort_order, l.id) >= (r.sort_order, r.id) WHERE r.id = ?`, rule.ID))
	return append(slices.DeleteFunc(active, func(r FilingRule) bool { return slices.Contains(later, r.ID) }), rule), cmp.Or(err, failure)
}

// effectsOfLast is plan for what the last of some rules changes.
func (s subject) effectsOfLast(read db.Reader, rules []FilingRule) ([]effect, error) {
	effects, err := s.plan(read, rules)
	return slices.DeleteFunc(effects, func(e effect) bool { return e.rule != rules[len(rules)-1].ID }), err
}

// eachMatch visits the latest documents of a space that a rule matches, up to a limit on how many are looked at, and reports whether there are more.
func eachMatch(read db.Reader, space db.ID, rule FilingRule, limit int, visit func(subject) error) (more bool, err error) {
	ids, err := db.Column[db.ID](view.DocumentsIn(space).Query(read, `i.id`, `ORDER BY i.search_key DESC LIMIT CAST(? AS INTEGER)`, limit+1))
	if err != nil {
		return false, err
	}
	for batch := range slices.Chunk(ids[:min(len(ids), limit)], 100) {
		all, err := subjects(read, batch)
		for i := 0; i < len(all) && err == nil; i++ {
			var matched bool
			if matched, err = all[i].matches(rule); matched && err == nil {
				err = visit(all[i])
			}
		}
		if err != nil {
			return false, err
		}
	}
	return len(ids) > limit, nil
}

const (
	previewLooksAt = 1000
	previewShows   = 20
)

// FilingPreview is what a rule would do, were it run now after the rules that come before it.
type FilingPreview struct {
	Matching int                 `json:"matching"`
	Changing int                 `json:"changing" doc:"The others have its values already, or a person's."`
	Partial  bool                `json:"partial" doc:"Only the latest 1,000 documents were looked at."`
	Items    []FilingPreviewItem `json:"items" doc:"The latest twenty that it matches."`
}

// FilingPreviewItem is what a rule would do to one document.
type FilingPreviewItem struct {
	Document Document       `json:"document"`
	Actions  []FilingAction `json:"actions"`
	Files    bool           `json:"files" doc:"It would leave the Inbox."`
}

func previewRule(ctx context.Context, call *access.Call, in *struct {
	InSpace
	Replacing db.ID `query:"rule" doc:"The rule that this one would replace. A new one comes last."`
	Body      FilingRuleDraft
}) (p FilingPreview, err error) {
	read := call.Read(ctx)
	space, err := in.open(read, call.Viewer)
	if err == nil && !space.ChangeableBy(call.Viewer) {
		err = call.Meets(access.HouseholdAdministrators)
	}
	if err = cmp.Or(err, in.Body.tidy(read, space.ID)); err != nil {
		return p, err
	}
	rules, err := upTo(read, space.ID, FilingRule{in.Replacing, in.Body})
	if err != nil {
		return p, err
	}
	p.Items = []FilingPreviewItem{}
	p.Partial, err = eachMatch(read, space.ID, rules[len(rules)-1], previewLooksAt, func(s subject) error {
		effects, err := s.effectsOfLast(read, rules)
		if p.Matching++; len(effects) > 0 {
			p.Changing++
		}
		if err != nil || len(p.Items) == previewShows {
			return err
		}
		item := FilingPreviewItem{Actions: []FilingAction{}}
		for _, e := range effects {
			if item.Files = e.Kind == ""; !item.Files {
				item.Actions = append(item.Actions, e.FilingAction)
			}
		}
		item.Document, err = one(read, s.id)
		p.Items = append(p.Items, item)
		return err
	})
	return p, err
}

// FilingRun is what applying a rule did.
type FilingRun struct {
	Changed int `json:"changed" doc:"How many documents."`
}

// runRule looks without holding the writer, and then changes a few documents at a time, each as it and the rule then stand.
func runRule(ctx context.Context, call *access.Call, in *access.ByID) (run FilingRun, err error) {
	var rule FilingRule
	var space db.ID
	var waiting []db.ID
	if err = call.Write(ctx, func(tx *db.Tx) (err error) {
		rule, space, err = ownRule(tx, call.Viewer, in.ID)
		return err
	}); err != nil {
		return run, err
	}
	_, err = eachMatch(call.Read(ctx), space, rule, 1<<30, func(s subject) error {
		waiting = append(waiting, s.id)
		return nil
	})
	for err == nil && len(waiting) > 0 {
		err = call.Write(ctx, func(tx *db.Tx) error {
			rule, _, err := ownRule(tx, call.Viewer, in.ID)
			rules, failure := upTo(tx, space, rule)
			batch := waiting[:min(len(waiting), 25)]
			all, unread := subjects(tx, batch)
			waiting, err = waiting[len(batch):], cmp.Or(err, failure, unread)
			for i := 0; i < len(all) && err == nil; i++ {
				var effects []effect
				if effects, err = all[i].effectsOfLast(tx, rules); len(effects) > 0 && err == nil {
					run.Changed++
					err = all[i].carryOut(tx, effects)
				}
			}
			return err
		})
	}
	return run, err
}
