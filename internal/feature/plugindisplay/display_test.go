package plugindisplay_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/plugindisplay"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/sdk"
)

// stocked has two films, of which one is for adults, a show, a book, and a book in the Vault.
func stocked(t *testing.T, plugins ...sdk.Plugin) (a *apptest.Alcove, keyholder *apptest.Client, diary db.ID) {
	a = apptest.New(t, apptest.WithPlugins(plugins...))
	for title, rating := range map[string]string{"Salt": "G", "Storm": "R"} {
		a.Write("Movies/"+title+" (2001).mp4", apptest.Film(format.Facts{}))
		a.Write("Movies/"+title+" (2001).nfo", []byte(`<movie><mpaa>`+rating+`</mpaa><genre>Drama</genre><uniqueid type="imdb">tt0000123</uniqueid></movie>`))
	}
	a.Write("TV/Coast/Season 1/S01E02 - Flood.mp4", apptest.Film(format.Facts{}))
	a.Write("TV/Coast/Season 1/S01E01 - Neap.mp4", apptest.Film(format.Facts{}))
	a.Write("Books/private-name.epub", apptest.Novel("Ada Marsh", "Weir"))
	keyholder, private := a.Keyholder(), apptest.RealTempDir(t)
	a.Write(private+"/Diary.epub", apptest.Novel("Ada Marsh", "Diary"))
	keyholder.AddToVault(private, library.Books)
	a.Scan()
	for _, p := range plugins {
		a.StartPlugin(p.Manifest.ID)
	}
	return a, keyholder, apptest.Items[shelf.Work](keyholder, "vault/titles")[0].ID
}

func titles(h *sdk.Host, q sdk.WorkQuery) string {
	var all []string
	for q.Limit = 2; ; {
		page, err := h.ListWorks(q)
		if err != nil {
			return err.Error()
		}
		for _, work := range page.Items {
			all = append(all, work.Title)
		}
		if q.Cursor = page.NextCursor; q.Cursor == "" {
			return strings.Join(all, " ")
		}
	}
}

func TestAPluginReadsWhatItMayAndNoPath(t *testing.T) {
	t.Parallel()
	reader, asker := apptest.NewPuppet("reader", sdk.MediaRead), apptest.NewPuppet("asker", sdk.MediaRead, sdk.AIInfer)
	a, _, diary := stocked(t, reader.Plugin, asker.Plugin)
	h, film, show, book := a.HostOf(reader), a.Find("movie", "Salt"), a.Find("show", "Coast"), a.Find("book", "Weir")
	apptest.Equal(t, "the top level", titles(h, sdk.WorkQuery{}), "Coast Salt Storm Weir")
	apptest.Equal(t, "children", titles(h, sdk.WorkQuery{ParentID: show.ID.String()}), "Season 1")
	apptest.Equal(t, "a show's episodes", titles(h, sdk.WorkQuery{ParentID: show.ID.String(), Types: []string{"episode"}}), "Neap Flood")
	for words, q := range map[string]sdk.WorkQuery{"types": {Types: []string{"film"}}, "sort": {Sort: "played"}, "cursor": {Cursor: "?"}, "no such": {ParentID: diary.String()}} {
		if got := titles(h, q); !strings.Contains(got, words) {
			t.Errorf("%+v gave %q, which does not say %q", q, got, words)
		}
	}
	got, err := h.GetWork(film.ID.String())
	apptest.Must(t, err)
	apptest.Equal(t, "a film", []any{got.Year, got.Fields["genre"], got.Identifiers["imdb_id"], got.Files[0].ID},
		[]any{2001, []string{"Drama"}, "tt0000123", film.Files[0].ID.String()})
	var whole json.RawMessage
	apptest.Must(t, h.Call("media.get", sdk.WorkRequest{ID: book.ID.String()}, &whole))
	if told := string(whole); strings.Contains(told, "private-name") || strings.Contains(told, a.Media) {
		t.Errorf("a plugin is told where a file is: %s", told)
	}

	a.Exec(`INSERT INTO metadata_claims VALUES (?, 'description', 'tmdb', x'', 'Theirs.', NULL, NULL, 0, 0.9, 0, '2030-01-01T00:00:00.000Z', NULL)`, film.ID)
	a.Edit(film.ID, "genre", "Ours")
	for p, want := range map[*apptest.Puppet][]string{reader: {"Theirs."}, asker: nil} {
		got, err := a.HostOf(p).GetWork(film.ID.String())
		apptest.Must(t, err)
		apptest.Equal(t, "TMDB's text, to "+p.Manifest.ID, []any{got.Title, got.Fields["description"], got.Fields["genre"]}, []any{"Salt", want, []string{"Ours"}})
	}

	_, hidden := h.GetWork(diary.String())
	_, absent := h.GetWork(db.NewID().String())
	apptest.Equal(t, "a title of the Vault's", hidden, absent)
	a.ChangePlugin("reader", plugin.Change{UsesVault: new(true)})
	apptest.Equal(t, "with the Vault", titles(h, sdk.WorkQuery{Types: []string{"book"}}), "Diary Weir")
	a.ChangePlugin("reader", plugin.Change{UsesVault: new(false), Libraries: &[]db.ID{film.LibraryID}})
	apptest.Equal(t, "within its limits", titles(h, sdk.WorkQuery{}), "Salt Storm")
}

func shownOn(c *apptest.Client, work db.ID) string {
	d := apptest.Get[plugindisplay.PluginDisplay](c, "works/"+work.String()+"/plugin-display")
	all := slices.Concat(d.Chips, d.Sections)
	if badge := c.Detail(work).Badge; badge != nil {
		all = append(all, *badge)
	}
	var texts []string
	for _, one := range all {
		texts = append(texts, one.Text)
	}
	return strings.Join(texts, "|")
}

func TestContributionsAreShownToThoseWhoMaySeeThem(t *testing.T) {
	t.Parallel()
	p := apptest.NewPuppet("marks", sdk.MediaRead, sdk.DisplaySlots)
	a, keyholder, diary := stocked(t, p.Plugin)
	h, salt, book, child := a.HostOf(p), a.Find("movie", "Salt"), a.Find("book", "Weir").ID, a.Member("Kit")
	a.Limit(child, 10, true)
	on := func(slot sdk.Slot, work db.ID, text string, strength int) sdk.Contribution {
		return sdk.Contribution{Slot: slot, WorkID: work.String(), Key: text[:1], Text: text, Strength: strength}
	}
	apptest.Must(t, h.Show(on(sdk.TileBadge, salt.ID, "weak", 1), on(sdk.TileBadge, salt.ID, "strong", 2), on(sdk.ItemChip, salt.ID, "cold\nchip", 0),
		on(sdk.ItemSection, salt.ID, "One.\n\nTwo.", 0), on(sdk.ItemChip, book, "book", 0),
		sdk.Contribution{Slot: sdk.SettingsStatus, Key: "k", Title: "Sync", Text: "All is well", Icon: "check", FromLocalAI: true}))
	apptest.Equal(t, "on the title", shownOn(child, salt.ID), "cold chip|One.\n\nTwo.|strong")
	apptest.Equal(t, "in a list", child.Works("type=movie")[0].Badge.Text, "strong")
	apptest.Equal(t, "in Settings", apptest.Items[shelf.PluginContribution](a.Client, "plugin-status-lines"), []shelf.PluginContribution{
		{PluginID: "marks", PluginName: "marks", Key: "k", Title: "Sync", Text: "All is well", Icon: "check", FromLocalAI: true},
	})
	child.Expect(http.StatusNotFound, http.MethodGet, "/api/v1/works/"+a.Find("movie", "Storm").ID.String()+"/plugin-display", nil)

	apptest.Must(t, h.Show(on(sdk.ItemChip, salt.ID, "changed", 0)))
	apptest.Must(t, h.Withdraw(sdk.Withdrawal{Slot: sdk.TileBadge, Key: "s"}))
	const now = "changed|One.\n\nTwo.|weak"
	for words, bad := range map[string]sdk.Contribution{
		"slots": on("footer", book, "x", 0), "280": on(sdk.ItemChip, book, strings.Repeat("x", 281), 0), "from 1": on(sdk.ItemChip, book, " ", 0),
		"strength": on(sdk.ItemChip, book, "x", 101), "work_id": on(sdk.SettingsStatus, book, "x", 0), "no such": on(sdk.ItemChip, diary, "x", 0),
		"its show": on(sdk.HomeHero, a.Find("episode", "Neap").ID, "x", 0),
	} {
		if err := h.Show(on(sdk.ItemChip, salt.ID, "beside a bad one", 0), bad); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%+v gave %v, which does not say %q", bad, err, words)
		}
	}
	apptest.Equal(t, "replaced, withdrawn and refused", shownOn(child, salt.ID), now)

	a.ChangePlugin("marks", plugin.Change{Audience: access.ForAdults, UsesVault: new(true)})
	apptest.Must(t, h.Show(on(sdk.ItemChip, diary, "private", 0), sdk.Contribution{Slot: sdk.SettingsStatus, Key: "last", Text: "Last read Diary"}))
	apptest.Equal(t, "in Settings, once it has the Vault", len(apptest.Items[shelf.PluginContribution](a.Client, "plugin-status-lines")), 0)
	apptest.Equal(t, "for adults", []string{shownOn(child, salt.ID), shownOn(a.Client, salt.ID), shownOn(keyholder, diary)}, []string{"", now, "private"})
	a.ChangePlugin("marks", plugin.Change{UsesVault: new(false), Libraries: &[]db.ID{salt.LibraryID}})
	apptest.Equal(t, "within new limits", []string{shownOn(a.Client, book), shownOn(a.Client, salt.ID), shownOn(keyholder, diary)}, []string{"", now, ""})
	a.ChangePlugin("marks", plugin.Change{On: new(false)})
	apptest.Equal(t, "while it is off", shownOn(a.Client, salt.ID), "")

	a.StartPlugin("marks")
	for call := range sdk.MaxContributions / sdk.MaxContributionsInCall {
		batch := make([]sdk.Contribution, sdk.MaxContributionsInCall)
		for i := range batch {
			batch[i] = sdk.Contribution{Slot: sdk.ItemChip, WorkID: salt.ID.String(), Key: fmt.Sprint(call, " ", i), Text: "x"}
		}
		apptest.Must(t, h.Show(batch...))
	}
	apptest.Equal(t, "past the limit", []string{a.Strings(`SELECT count(*) FROM plugin_display_contributions`)[0], shownOn(a.Client, salt.ID)}, []string{"2000", "x|x|x|x|x|x"})
}

func TestAnActionRunsForThePersonWhoChoseIt(t *testing.T) {
	t.Parallel()
	meanwhile := make(chan func(), 1)
	a, keyholder, diary := stocked(t, sdk.Plugin{
		Manifest: sdk.Manifest{ID: "acts", Permissions: []sdk.Permission{sdk.MediaRead}, Actions: []sdk.Action{
			{Key: "others", Label: "Other films", Types: []string{"movie"}}, {Key: "fail", Label: "Fail"}, {Key: "crash", Label: "Crash", Types: []string{"book"}},
		}},
		RunAction: func(h *sdk.Host, r sdk.ActionRequest) (sdk.ActionResult, error) {
			if len(meanwhile) > 0 {
				(<-meanwhile)()
			}
			switch r.Key {
			case "fail":
				return sdk.ActionResult{}, sdk.Fail(sdk.ServiceUnreachable, "The shop is shut.")
			case "crash":
				panic("on purpose")
			}
			return sdk.ActionResult{Text: r.Work.Title + ": " + titles(h, sdk.WorkQuery{Types: []string{"movie"}}), URL: "javascript:alert(1)"}, nil
		},
	})
	salt, book, child := a.Find("movie", "Salt"), a.Find("book", "Weir").ID, a.Member("Kit")
	a.Limit(child, 10, true)
	offered := func(c *apptest.Client, work db.ID) (labels []string) {
		for _, action := range apptest.Get[plugindisplay.PluginDisplay](c, "works/"+work.String()+"/plugin-display").Actions {
			labels = append(labels, action.Label)
		}
		return labels
	}
	at := func(work db.ID) string { return "works/" + work.String() + "/plugin-actions" }
	choose := func(key string) apptest.Body { return apptest.Body{"plugin_id": "acts", "key": key} }
	apptest.Equal(t, "offered", [][]string{offered(child, salt.ID), offered(child, book), offered(keyholder, diary)}, [][]string{{"Other films", "Fail"}, {"Fail", "Crash"}, nil})
	for c, want := range map[*apptest.Client]string{a.Client: "Salt: Salt Storm", child: "Salt: Salt"} {
		apptest.Equal(t, "the result", apptest.Ask[plugindisplay.PluginActionResult](c, http.StatusOK, http.MethodPost, at(salt.ID), choose("others")),
			plugindisplay.PluginActionResult{Text: want})
	}
	meanwhile <- func() {
		child.Refused(http.StatusConflict, "still doing", http.MethodPost, at(salt.ID), choose("others"))
	}
	child.Refused(http.StatusBadGateway, "The shop is shut.", http.MethodPost, at(salt.ID), choose("fail"))
	child.Refused(http.StatusNotFound, "", http.MethodPost, at(book), choose("others"))
	child.Refused(http.StatusNotFound, "", http.MethodPost, at(a.Find("movie", "Storm").ID), choose("others"))

	a.ChangePlugin("acts", plugin.Change{Audience: access.ForAdults, UsesVault: new(true)})
	child.Refused(http.StatusNotFound, "", http.MethodPost, at(salt.ID), choose("others"))
	apptest.Equal(t, "for adults, and the Vault", [][]string{offered(child, salt.ID), offered(keyholder, diary)}, [][]string{nil, {"Fail", "Crash"}})
	keyholder.Refused(http.StatusBadGateway, "crashed", http.MethodPost, at(diary), choose("crash"))
	apptest.Equal(t, "after a crash", []any{a.Plugin("acts").State, offered(a.Client, salt.ID)}, []any{plugin.NeedsAttention, []string(nil)})
}
