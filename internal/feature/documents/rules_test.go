package documents_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/feature/documents"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// rule takes conditions and actions as "kind=value", each apart by a semicolon.
func rule(mode, conditions, actions string, files bool) body {
	parts := func(list string) []body {
		all := []body{}
		for part := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ';' }) {
			kind, value, _ := strings.Cut(part, "=")
			all = append(all, body{"kind": kind, "value": value})
		}
		return all
	}
	return body{"name": "Rule", "enabled": true, "match_mode": mode, "conditions": parts(conditions), "actions": parts(actions), "files_automatically": files}
}

func (d desk) run(rule db.ID) int {
	return apptest.Ask[documents.FilingRun](d.Client, http.StatusOK, http.MethodPost, "view/filing-rules/"+rule.String()+"/runs", nil).Changed
}

func TestRulesRunInOrderOnWhatArrives(t *testing.T) {
	t.Parallel()
	d := ownDesk(t)
	first := d.make("filing-rules", rule("all", "text_contains=STRASSE 5;file_kind=text", "set_correspondent=First;add_tag=A;set_date_from_text", false))
	second := d.make("filing-rules", rule("any", "filename_contains=never;folder_contains=bills", "set_correspondent=Second;set_document_type=Bill;add_tag=B", true))
	bySource, off := rule("all", "source="+d.source.String(), "", false), rule("all", "file_kind=text", "add_tag=Off", true)
	bySource["actions"], off["enabled"] = []body{{"kind": "set_field", "field_id": d.make("document-fields", body{"name": "Paid", "kind": "bool"}), "value": "false"}}, false
	d.make("filing-rules", bySource)
	d.make("filing-rules", off)

	both := d.add("Bills/both", "Straße\n5, dated 4 April 2024")
	apptest.Equal(t, "matched by both", details(both), "filed | 2024-04-04 | First | Bill | #A | #B | Paid=false")
	apptest.Equal(t, "matched by neither", details(d.add("neither", "Straße 6")), "inbox | Paid=false")
	apptest.Equal(t, "a housemate's", details(newDesk(t, d.a, d.a.Member("Kit")).add("Bills/kits", "Straße 5")), "inbox")
	apptest.Equal(t, "found by what a rule set", d.titles("q=first"), "both")
	apptest.Equal(t, "changed by running the later rule", d.run(second), 0)

	d.Act(http.MethodPut, "view/filing-rule-order", body{"rule_ids": []db.ID{second, first}})
	apptest.Equal(t, "changed once it is the earlier", []any{d.run(second), d.now(both).Correspondent}, []any{1, "Second"})
	d.Act(http.MethodDelete, "view/tags?name=B", nil)
	apptest.Equal(t, "actions left when a name goes", len(apptest.Items[documents.FilingRule](d.Client, "view/filing-rules")[0].Actions), 2)

	for words, refused := range map[string]body{
		"a value": rule("all", "text_contains= ", "add_tag=A", false), "do nothing": rule("all", "file_kind=pdf", "", false),
		"not one of this library's": rule("all", "source="+db.NewID().String(), "", true), "pdf, image": rule("all", "file_kind=film", "", true),
		"conditions": rule("all", strings.Repeat("file_kind=pdf;", 21), "", true), "actions": rule("all", "file_kind=pdf", strings.Repeat("add_tag=A;", 21), true),
	} {
		d.Refused(http.StatusUnprocessableEntity, words, http.MethodPost, "view/filing-rules", refused)
	}
	d.a.Exec(`WITH RECURSIVE n(i) AS (SELECT 5 UNION ALL SELECT i + 1 FROM n WHERE i < 200)
		INSERT INTO doc_rules SELECT randomblob(16), ?1, ?1, 'More', 0, 'all', '[]', 0, i, '', '' FROM n`, d.Profile)
	d.Refused(http.StatusUnprocessableEntity, "200 rules", http.MethodPost, "view/filing-rules", off)
}

func TestARuleNeverReplacesWhatAPersonSet(t *testing.T) {
	t.Parallel()
	d := ownDesk(t)
	field := d.make("document-fields", body{"name": "Room", "kind": "text"})
	setting := func(value string) body {
		r := rule("all", "text_contains=water", "set_correspondent="+value+";set_document_type="+value+";add_tag=Home;set_date_from_text", false)
		r["actions"] = append(r["actions"].([]body), body{"kind": "set_field", "field_id": field, "value": value})
		return r
	}
	id := d.make("filing-rules", setting("Old"))
	const text = "water 2024-04-04"
	untouched, chosen, cleared, filed := d.add("untouched", text+" a"), d.add("chosen", text+" b"), d.add("cleared", text+" c"), d.add("filed", text+" d")
	d.add("unmatched", "gas")
	d.ChangeDocuments(body{"correspondent": "Mine", "document_date": "2020-01-01", "fields": []body{{"field_id": field, "value": "Mine"}}}, chosen)
	d.ChangeDocuments(body{
		"correspondent": "", "document_type": "", "document_date": "", "remove_tags": []string{"home"}, "fields": []body{{"field_id": field, "value": ""}}, "filing_state": "inbox",
	}, cleared)
	d.ChangeDocuments(body{"filing_state": "filed"}, filed)

	changed := setting("New")
	changed["files_automatically"] = true
	preview := apptest.Ask[documents.FilingPreview](d.Client, http.StatusOK, http.MethodPost, "view/filing-rule-previews?rule="+id.String(), changed)
	shown := preview.Items[slices.IndexFunc(preview.Items, func(item documents.FilingPreviewItem) bool { return item.Document.ID == chosen.ID })]
	apptest.Equal(t, "the preview", []any{preview.Matching, preview.Changing, shown.Actions, shown.Files}, []any{4, 2, []documents.FilingAction{{Kind: "set_document_type", Value: "New"}}, true})
	apptest.Equal(t, "what previewing changed", []string{d.now(untouched).Correspondent, d.names("correspondents")}, []string{"Old", "Mine, Old"})

	d.Act(http.MethodPut, "view/filing-rules/"+id.String(), changed)
	apptest.Equal(t, "changed", d.run(id), 2)
	want := []string{
		"filed | 2024-04-04 | New | New | #Home | Room=New", "filed | 2020-01-01 | Mine | New | #Home | Room=Mine", "inbox", "filed | 2024-04-04 | Old | Old | #Home | Room=Old",
	}
	for i, doc := range []documents.Document{untouched, chosen, cleared, filed} {
		apptest.Equal(t, doc.Title, details(d.now(doc)), want[i])
		apptest.Equal(t, doc.Title+", once its file is edited", details(d.add(doc.Title, text+" edited "+doc.Title)), want[i])
	}
}

func TestARuleForTheSharedLibraryRunsWhileItsMakerAdministers(t *testing.T) {
	t.Parallel()
	d := ownDesk(t)
	ash := desk{Client: d.a.Member("Ash"), t: t}
	tagging := rule("all", "file_kind=text", "add_tag=Ours", false)
	ash.Refused(http.StatusForbidden, "administrator", http.MethodPost, "view/filing-rules?space=shared", tagging)
	share := func(name string, administers bool) string {
		d.a.Exec(`UPDATE profiles SET is_household_admin = ? WHERE id = ?`, administers, ash.Profile)
		if administers {
			ash.make("filing-rules?space=shared", tagging)
		}
		d.Accept(d.Contribute(view.ViewItem{ID: d.add(name, name).ID}))
		apptest.Must(t, d.a.Family.Transfer(t.Context()))
		apptest.Must(t, d.a.Texts.Extract(t.Context()))
		return details(d.FindDocuments("space=shared&q=" + name)[0])
	}
	apptest.Equal(t, "before and after stepping down", []string{share("before", true), share("after", false)}, []string{"filed | #Ours", "filed"})
}

func TestATagThatWasTakenOffStaysOffWhenItIsRenamed(t *testing.T) {
	t.Parallel()
	d := ownDesk(t)
	tagging := d.make("filing-rules", rule("all", "file_kind=text", "add_tag=Home", false))
	kept, cleared := d.add("kept", "one"), d.add("cleared", "two")
	d.ChangeDocuments(body{"remove_tags": []string{"Home"}}, cleared)
	d.Act(http.MethodPatch, "view/tags?name=Home", body{"name": "House"})
	d.Act(http.MethodPatch, "view/tags?name=House", body{"name": "HOUSE"})
	apptest.Equal(t, "once the rule has run again", []any{d.run(tagging), details(d.now(kept)), details(d.now(cleared))}, []any{0, "inbox | #HOUSE", "inbox"})
	apptest.Equal(t, "changed by a rule that uses the old name anew", d.run(d.make("filing-rules", rule("all", "text_contains=one", "add_tag=Home", false))), 1)
}

func TestDetailsFollowAMovedFileWhoseNameIsUsedAgain(t *testing.T) {
	t.Parallel()
	d := ownDesk(t)
	for _, to := range []string{"Bills/water", "after", "zoo"} {
		moved := d.add("scan", "first of "+to)
		d.ChangeDocuments(body{"notes": to, "filing_state": "filed"}, moved)
		path := filepath.Join(d.folder, filepath.FromSlash(to)+".txt")
		apptest.Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		apptest.Must(t, os.Rename(filepath.Join(d.folder, "scan.txt"), path))
		next := d.add("scan", "the next one")
		apptest.Equal(t, to, []string{d.now(moved).FileName, details(d.now(moved)), d.titles("q=first+" + to), details(next)},
			[]string{filepath.Base(path), "filed | " + to, filepath.Base(to), "inbox"})
	}
}
