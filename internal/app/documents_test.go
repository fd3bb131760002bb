package app_test

import (
	"net/http"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/documents"
)

const (
	// The walk's rule is only previewed: one that has no name cannot be saved.
	walkedFilingRule = `{"name": "", "enabled": true, "match_mode": "any", "conditions": [{"kind": "text_contains", "value": "gulls"}],
		"actions": [{"kind": "set_correspondent", "value": "Secret Sender"}, {"kind": "add_tag", "value": "Secret Tag"}], "files_automatically": true}`
	walkedSavedView = `{"name": "", "rule": {"version": 1, "groups": [{"match_mode": "all", "conditions": [{"field": "tags", "op": "known"}]}]}}`
)

// documentBodies adds to bodies. Each name is made in another spelling than its hidden twin's, which must not show.
var documentBodies = map[string]string{
	"PATCH /api/v1/view/documents":            `{"item_ids": ["ID"], "notes": "Walked"}`,
	"POST /stream/view/document-export":       `{"item_ids": ["ID"]}`,
	"PUT /api/v1/view/document-sort":          `{"sort": "added"}`,
	"PUT /api/v1/view/locale":                 `{"locale": "en-US"}`,
	"PUT /api/v1/text-recognition":            `{"languages": ["none"]}`,
	"POST /api/v1/view/tags":                  `{"name": "BOTH"}`,
	"POST /api/v1/view/correspondents":        `{"name": "BOTH"}`,
	"POST /api/v1/view/document-types":        `{"name": "BOTH"}`,
	"PATCH /api/v1/view/tags":                 `{"color": "#336699"}`,
	"PATCH /api/v1/view/correspondents":       `{"color": "#336699"}`,
	"PATCH /api/v1/view/document-types":       `{"color": "#336699"}`,
	"POST /api/v1/view/document-fields":       `{"name": "", "kind": "text"}`,
	"PATCH /api/v1/view/document-fields/{id}": `{"name": "Renamed"}`,
	"POST /api/v1/view/filing-rules":          walkedFilingRule,
	"PUT /api/v1/view/filing-rules/{id}":      walkedFilingRule,
	"POST /api/v1/view/filing-rule-previews":  walkedFilingRule,
	"PUT /api/v1/view/filing-rule-order":      `{"rule_ids": ["ID"]}`,
	"POST /api/v1/view/saved-views":           walkedSavedView,
	"PUT /api/v1/view/saved-views/{id}":       walkedSavedView,
}

// documentsAlsoWith adds to alsoWith.
func documentsAlsoWith(route string) []string {
	method, path, _ := strings.Cut(route, " ")
	hidden, isName := map[string]string{"tags": "Tag", "correspondents": "Sender", "document-types": "Type"}[strings.TrimPrefix(path, "/api/v1/view/")]
	switch {
	case isName && slices.Contains([]string{http.MethodPatch, http.MethodDelete}, method):
		return []string{"name=Secret+" + hidden}
	case strings.HasPrefix(path, "/stream/view/documents/"):
		return []string{"size=small"}
	}
	return nil
}

// fileDocuments gives someone three bills that are much like any other stock's, and files two: under names that every stock has, and under its own.
func (s stock) fileDocuments(c *apptest.Client) {
	for _, name := range []string{"one", "two", "three"} {
		s.text("WORD "+name+".txt", "Gulls over the harbour, from Ada Marsh of WORD\nDated 15 June YEAR\nAmount due $12.00\nNumber "+name)
	}
	s.a.LinkDocuments(c, s.root)
	post := func(path string, body apptest.Body) documents.DocumentField {
		return apptest.Ask[documents.DocumentField](c, http.StatusCreated, http.MethodPost, "view/"+path, body)
	}
	for _, list := range []string{"tags", "correspondents", "document-types"} {
		post(list, apptest.Body{"name": map[string]string{"Harbour": "Both", "Secret": "both"}[s.word]})
	}
	values := []apptest.Body{
		{"field_id": post("document-fields", apptest.Body{"name": "Amount", "kind": "money"}).ID, "value": "12"},
		{"field_id": post("document-fields", apptest.Body{"name": s.word + " Field", "kind": "text"}).ID, "value": s.word},
	}
	for name, under := range map[string][2]string{"one": {"Ada Marsh", "Bill"}, "two": {s.word + " Sender", s.word + " Type"}} {
		c.ChangeDocuments(apptest.Body{
			"correspondent": under[0], "document_type": under[1], "add_tags": []string{"Beach", s.word + " Tag"}, "fields": values,
			"document_date": s.fill("YEAR-06-15"), "archive_number": s.fill("YEAR"), "notes": s.word, "filing_state": "filed",
		}, c.FindDocuments("q="+name)...)
	}
	post("saved-views", apptest.Body{"name": s.word, "rule": apptest.Rule("tags", "eq", "Beach")})
	post("filing-rules", apptest.Body{
		"name": s.word, "enabled": true, "match_mode": "all", "files_automatically": true,
		"conditions": []apptest.Body{{"kind": "text_contains", "value": "gulls"}}, "actions": []apptest.Body{{"kind": "add_tag", "value": s.word + " Tag"}},
	})
}
