package universe_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/builtin/wikilore"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/feature/pluginlore"
	"github.com/alcove-library/alcove/internal/feature/universe"
	"github.com/alcove-library/alcove/internal/provider/receiver/receivertest"
	"github.com/alcove-library/alcove/sdk"
)

// articles is an invented wiki.
var articles = map[string]string{
	"Ebb":         "{{Disambiguation}} [[Ebb (novel)]] [[Stray]]",
	"Ebb (novel)": "[[Wren]] meets [[the pilot]], [[Mole]] and [[teal]] at [[Saltmarsh]], by [[Ada Marsh]]. [[Nobody]]\n== Plot ==\n[[The Wreck]]",
	"Flow":        "[[Teal]] and [[Heron (character)|Heron]].",
	"Ebb (film)":  "[[Wren]] and [[Extra]].",
	"The pilot":   "#REDIRECT Finch",
	"Wren":        "{{Infobox character|spouse=[[Finch]]|siblings=[[Teal]]}}'''Wren''' rows.",
	"Finch":       "{{Character}}'''Finch''' steers.",
	"Mole":        "{{Character}}A traitor.",
	"Stray":       "{{Character}}In no title.",
	"Extra":       "{{Character}}Only in the film.",
	"Teal":        "{{Infobox character|home=[[Saltmarsh]]}}Dies in the sequel.",
	"Saltmarsh":   "A village.\n== More ==\n[[Category:Towns of the coast]]",
	"The Wreck":   "{{Event infobox}}A ship sinks.",
	"Ada Marsh":   "A writer.\n== More ==\n[[Category:Authors]]",

	"Heron (character)": "{{Character}}A stranger.",
}

// standInWiki answers as MediaWiki's Action API does, and keeps the categories for a continuation.
func standInWiki(t *testing.T) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		q := r.URL.Query()
		if r.URL.Path == "/api.php" {
			w.WriteHeader(http.StatusForbidden)
			return
		} else if r.URL.Path != "/w/api.php" {
			http.NotFound(w, r)
			return
		}
		if q.Get("action") != "query" || q.Get("format") != "json" || q.Get("formatversion") != "2" || strings.Count(q.Get("titles"), "|") >= 50 {
			t.Errorf("MediaWiki would refuse %s", r.URL)
		}
		query, reply := body{}, body{}
		if q.Get("meta") == "siteinfo" {
			query["general"] = body{"sitename": "Tidepedia", "base": "https://example.com/wiki/Main_Page"}
			query["rightsinfo"] = body{"url": "//example.org/by-sa", "text": "CC BY-SA"}
		}
		var pages, normalized, redirects []body
		for title := range strings.FieldsFuncSeq(q.Get("titles"), func(r rune) bool { return r == '|' }) {
			if tidy := strings.ToUpper(title[:1]) + title[1:]; tidy != title {
				normalized, title = append(normalized, body{"from": title, "to": tidy}), tidy
			}
			if to, is := strings.CutPrefix(articles[title], "#REDIRECT "); is && q.Has("redirects") {
				redirects, title = append(redirects, body{"from": title, "to": to}), to
			}
			text, page := articles[title], body{"ns": 0, "title": title, "missing": articles[title] == "", "fullurl": "https://example.com/wiki/" + title}
			_, category, filed := strings.Cut(text, "[[Category:")
			if q.Get("rvsection") == "0" {
				text, _, _ = strings.Cut(text, "\n==")
			}
			switch {
			case q.Get("clcontinue") != "" && filed:
				page["categories"] = []body{{"ns": 14, "title": "Category:" + strings.TrimSuffix(category, "]]")}}
			case q.Get("clcontinue") != "":
			case q.Get("ppprop") == "disambiguation" && strings.Contains(text, "{{Disambiguation}}"):
				page["pageprops"] = body{"disambiguation": ""}
			case q.Get("rvslots") == "main":
				page["revisions"] = []body{{"slots": body{"main": body{"content": text}}}}
			}
			pages = append(pages, page)
		}
		if strings.Contains(q.Get("prop"), "categories") && !q.Has("clcontinue") {
			reply["continue"] = body{"clcontinue": "1|A", "continue": "||revisions|info"}
		}
		query["pages"], query["normalized"], query["redirects"], reply["query"] = pages, normalized, redirects, query
		_ = json.NewEncoder(w).Encode(reply)
	}
}

// overlaid lists what sources add: a + marks an entity that is theirs alone, and a ? words that are withheld.
func (w world) overlaid(c *apptest.Client) string {
	g := apptest.Get[universe.Graph](c, w.at+"/graph")
	var told []string
	for _, e := range g.Entities {
		for _, said := range e.Lore {
			told = append(told, map[bool]string{true: "+"}[e.Source == "plugin"]+e.Name+map[bool]string{true: "?", false: ": "}[said.Withheld]+said.Description)
		}
	}
	for _, r := range g.Relationships {
		if r.Source == "plugin" {
			told = append(told, r.Type+" by "+r.SourceName)
		}
	}
	return strings.Join(told, " | ")
}

func (w world) readSources(t *testing.T) pluginlore.LoreSource {
	t.Helper()
	_, err := w.Tasks.Perform(t.Context(), "refresh_plugin_lore")
	apptest.Must(t, err)
	return apptest.Items[pluginlore.LoreSource](w.Client, w.at+"/lore-sources")[0]
}

func TestAWikiLiesOverAUniverseAndKeepsItsSecrets(t *testing.T) {
	t.Parallel()
	wiki := receivertest.New(t)
	wiki.AnswerWith(standInWiki(t))
	w := newWorld(t, func(c *app.Config) { c.Receivers = wiki.Network() })
	source := body{"plugin_id": wikilore.ID, "address": receivertest.URL + "/wiki/Main_Page"}
	w.Refused(http.StatusUnprocessableEntity, "switched on", http.MethodPost, w.at+"/lore-sources", source)
	w.StartPlugin(wikilore.ID)
	w.Refused(http.StatusUnprocessableEntity, "https://", http.MethodPost, w.at+"/lore-sources", body{"plugin_id": wikilore.ID, "address": "example.com"})
	apptest.Equal(t, "the host to approve", w.Statement(http.MethodPost, w.at+"/lore-sources", source).SendsTo, "example.com")
	apptest.Equal(t, "requests before that", len(wiki.Received()), 0)
	const arrangement = `SELECT hex(collection_id) || hex(work_id) FROM collection_items UNION ALL SELECT label || coalesce(description, '') FROM fictional_entities`
	before := w.Strings(arrangement)
	w.Act(http.MethodPost, w.at+"/lore-sources", source)
	w.Refused(http.StatusConflict, "already", http.MethodPost, w.at+"/lore-sources", source)
	read := w.readSources(t)
	w.Connect()
	apptest.Equal(t, "the source", []any{read.Name, read.Problem, read.EntityCount}, []any{"Tidepedia", "", 8})
	apptest.Equal(t, "the Universe's own titles and entities", w.Strings(arrangement), before)

	// The Universe itself hides Finch and Mole, and an event's name says what happens.
	apptest.Equal(t, "before starting", w.overlaid(w.Client), "+Extra? | +Heron? | +Saltmarsh? | +Teal?")
	w.Report(w.heard, body{"finished": true})
	apptest.Equal(t, "after the first, in one format", w.overlaid(w.Client),
		"+Extra? | Finch: Finch steers. | +Heron? | +Saltmarsh: A village. | +Teal? | +The Wreck: A ship sinks. | Wren?")
	w.Report(w.flow, body{"finished": true})
	w.Report(w.film, body{"finished": true})
	const whole = "+Extra: Only in the film. | Finch: Finch steers. | +Heron: A stranger. | Mole: A traitor. | +Saltmarsh: A village. | " +
		"+Teal: Dies in the sequel. | +The Wreck: A ship sinks. | Wren: Wren rows. | sibling by Tidepedia | residence by Tidepedia"
	apptest.Equal(t, "after all", w.overlaid(w.Client), whole)
	g := apptest.Get[universe.Graph](w.Client, w.at+"/graph")
	credit := universe.LoreCredit{
		SourceID: read.ID, Name: "Tidepedia", URL: "https://example.com/wiki/Main_Page", Licence: "CC BY-SA", LicenceURL: "https://example.org/by-sa", PluginName: "Wiki lore",
	}
	apptest.Equal(t, "the credit", g.LoreCredits, []universe.LoreCredit{credit})
	apptest.Equal(t, "an entity's page", g.Entities[0].Lore[0].Credit.URL, "https://example.com/wiki/Extra")

	child := w.Member("Kit")
	w.Limit(child, 5, true)
	child.Act(http.MethodPut, "spoiler-boundary", body{"boundary": "everything"})
	apptest.Equal(t, "to one who may not see the film", w.overlaid(child), strings.TrimPrefix(whole, "+Extra: Only in the film. | "))
	w.ChangePlugin(wikilore.ID, plugin.Change{Audience: access.ForAdults})
	apptest.Equal(t, "outside the audience", w.overlaid(child), "")

	wiki.Received()
	w.readSources(t)
	apptest.Equal(t, "requests while it is fresh", len(wiki.Received()), 0)
	w.Exec(`UPDATE plugin_lore_readings SET refreshed_at = '2001-01-01T00:00:00.000Z'`)
	for answer, words := range map[string]string{`{"error": {"code": "maxlag"}}`: "busy", `<html>`: "No MediaWiki API", `{"error": {"code": "readapidenied"}}`: "signing in"} {
		wiki.AnswerWith(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, answer) })
		if got := w.readSources(t).Problem; !strings.Contains(got, words) {
			t.Errorf("the answer %s gave the problem %q, which does not say %q", answer, got, words)
		}
	}
	apptest.Equal(t, "after failures", w.overlaid(w.Client), whole)
	wiki.AnswerWith(standInWiki(t))
	apptest.Equal(t, "the problem, once it is back", w.readSources(t).Problem, "")
	apptest.Equal(t, "the graph, ids and all", apptest.Get[universe.Graph](w.Client, w.at+"/graph"), g)
	w.Act(http.MethodDelete, "lore-sources/"+read.ID.String(), nil)
	apptest.Equal(t, "once removed", w.overlaid(w.Client), "")

	for _, page := range []string{"", "/Wren", "/w/Wren", "/title/Wren/Gallery", "/w/index.php?title=Wren", "/w/api.php"} {
		w.Act(http.MethodPost, w.at+"/lore-sources", body{"plugin_id": wikilore.ID, "address": receivertest.URL + page})
		read = w.readSources(t)
		apptest.Equal(t, "from the page "+page, []any{read.Problem, read.EntityCount}, []any{"", 8})
		w.Act(http.MethodDelete, "lore-sources/"+read.ID.String(), nil)
	}
}

func TestAPluginsLoreHasPlacesAndOutlastsIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.WithPlugins(sdk.Plugin{
		Manifest: sdk.Manifest{ID: "notes", Permissions: []sdk.Permission{sdk.MediaRead, sdk.LoreClaims, sdk.NetworkHTTP}, Lore: &sdk.LoreSources{Sends: "nothing"}},
		ProvideLore: func(_ *sdk.Host, r sdk.LoreRequest) (sdk.Lore, error) {
			film := r.Works[slices.IndexFunc(r.Works, func(w sdk.Work) bool { return w.Type == "movie" })].ID
			one := func(name, kind string, in sdk.LoreAppearance) sdk.LoreEntity {
				return sdk.LoreEntity{Key: name, Type: kind, Name: name, Description: "Met.", URL: "javascript:alert(1)", Appearances: []sdk.LoreAppearance{in}}
			}
			return sdk.Lore{Entities: []sdk.LoreEntity{
				one("Early", "character", sdk.LoreAppearance{WorkID: film, Percent: new(20.0)}), one("Late", "character", sdk.LoreAppearance{WorkID: film, Percent: new(80.0)}),
				one("Twist", "character", sdk.LoreAppearance{WorkID: film, Percent: new(0.0), Spoiler: true}),
				one("Elsewhere", "character", sdk.LoreAppearance{WorkID: "none"}), one("Odd", "mood", sdk.LoreAppearance{WorkID: film}),
			}}, nil
		},
	}))
	w.StartPlugin("notes")
	w.Act(http.MethodPost, w.at+"/lore-sources", body{"plugin_id": "notes", "address": "https://example.com/notes"})
	source := w.readSources(t)
	w.Report(w.film, body{"percent": 50})
	apptest.Equal(t, "half way", []any{source.Name, source.EntityCount, w.overlaid(w.Client)}, []any{"example.com", 3, "+Early: Met."})
	apptest.Equal(t, "its link", apptest.Get[universe.Graph](w.Client, w.at+"/graph").Entities[0].Lore[0].Credit.URL, "https://example.com/notes")
	w.ChangePlugin("notes", plugin.Change{On: new(false)})
	apptest.Equal(t, "while it is off", w.overlaid(w.Client), "")
	w.Exec(`UPDATE plugins SET code_sha256 = id WHERE id = 'notes'`) // as if it had been installed
	apptest.Must(t, w.Plugins.Remove(t.Context(), "notes", plugin.Removal{}))
	apptest.Equal(t, "once it is removed", w.overlaid(w.Client), "+Early: Met.")
	w.Refused(http.StatusConflict, "removed", http.MethodPost, "lore-sources/"+source.ID.String()+"/refresh", nil)
}
