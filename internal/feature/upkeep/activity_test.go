package upkeep_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/feature/upkeep"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// logged returns the Activity log as someone sees it, sorted.
func logged(c *apptest.Client, query string) (lines []string) {
	for _, entry := range apptest.Items[upkeep.SystemActivity](c, "system/activity?"+query) {
		lines = append(lines, entry.Action+" "+entry.Headline)
	}
	slices.Sort(lines)
	return lines
}

// fillVault adds a book and a damaged file, with "Secret" in their names, and returns their library.
func fillVault(t *testing.T, a *apptest.Alcove, keyholder *apptest.Client) db.ID {
	folder := filepath.Join(apptest.RealTempDir(t), "Secret Drive")
	a.Write(filepath.Join(folder, "Secret.epub"), apptest.Novel("Secret Author", "Secret Book"))
	a.Write(filepath.Join(folder, "Secret damaged.epub"), []byte("not a book"))
	return keyholder.AddToVault(folder, library.Books)
}

func TestTheLogTellsWhatScansDidAndNothingPrivate(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	chronicle := func() {
		a.Scan()
		apptest.Must(t, a.Upkeep.Chronicle(t.Context()))
	}
	for i := range 11 {
		a.Write(fmt.Sprintf("Books/Book %c.epub", 'A'+i), apptest.Novel("Ada Marsh", fmt.Sprintf("Book %c", 'A'+i)))
	}
	a.Write("Movies/Weir (2001).mp4", apptest.Film(format.Facts{}))
	a.Write("TV/Tides/Season 1/Tides S01E01 Slack Water.mp4", apptest.Film(format.Facts{}))
	a.Write("Books/Torn.epub", []byte("not a book"))
	fillVault(t, a, a.Keyholder())
	a.KeepFiles(a.Member("Kit").Profile, map[string][]byte{"Secret.jpg": apptest.Photo(synth.Photo{})})
	a.StockSharedLibrary(a.SignIn(a.Profile), "Harbour")
	chronicle()
	first := []string{"MediaAdded 11 books", "MediaAdded Tides", "MediaAdded Tides: Slack Water", "MediaAdded Weir", "MediaFailed Torn.epub", "PersonalMediaAdded 1 photo"}
	apptest.Equal(t, "the log", logged(a.Client, ""), first)
	apptest.Equal(t, "all that is stored", len(a.Strings(`SELECT 1 FROM system_activity`)), len(first))
	apptest.Equal(t, "its problems", logged(a.Client, "category=problem"), []string{"MediaFailed Torn.epub"})
	found := apptest.Items[upkeep.SystemActivity](a.Client, "system/activity?q=WÉIR")
	apptest.Equal(t, "a search", []any{len(found), *found[0].WorkID, found[0].Detail}, []any{1, a.Find("movie", "Weir").ID, "Added to Films."})
	page := apptest.Get[httpx.Page[upkeep.SystemActivity]](a.Client, "system/activity?limit=2")
	apptest.Equal(t, "after the first page", len(logged(a.Client, "cursor="+*page.NextCursor)), len(first)-2)

	a.Restart()
	a.Delete("Movies/Weir (2001).mp4")
	a.Write("Movies/notes.txt", nil)
	a.Move("Books/Book A.epub", "Books/Moved/Book A.epub")
	chronicle()
	apptest.Equal(t, "what is new since", slices.DeleteFunc(logged(a.Client, ""), func(line string) bool { return slices.Contains(first, line) }),
		[]string{"MediaMoved 1 file", "MediaRemoved Weir"})
	apptest.Equal(t, "told once", len(logged(a.Client, "")), len(first)+2)

	for _, space := range []string{"mine", "shared"} {
		a.Act(http.MethodPatch, "view/items", apptest.Body{"item_ids": apptest.ItemIDs(a.Photos("space=" + space)...), "trashed": true})
		a.Expect(http.StatusOK, http.MethodPost, "/api/v1/view/trash-emptyings", apptest.Body{"space": space})
	}
	apptest.Equal(t, "of two Trashes, the Shared Library's", logged(a.Client, "q=trash"), []string{"PersonalTrashEmptied 1 item"})

	a.Member("Wren").Refused(http.StatusForbidden, "administrator", http.MethodGet, "system/activity", nil)
	a.Limit(a.Client, 7, false)
	apptest.Equal(t, "with a content limit", logged(a.Client, "category=added"), []string{"PersonalMediaAdded 1 photo"})
}

// It changes PATH, so it runs alone.
func TestAToolThatGoesIsToldOfOnce(t *testing.T) {
	a, bin := apptest.New(t), t.TempDir()
	t.Setenv("PATH", bin)
	look := func() []string {
		apptest.Must(t, a.Upkeep.LookForTools(t.Context()))
		return logged(a.Client, "")
	}
	apptest.Equal(t, "of what was never there", look(), nil)
	for _, name := range []string{"vips", "vips.exe"} {
		apptest.Must(t, os.WriteFile(filepath.Join(bin, name), nil, 0o700))
	}
	apptest.Equal(t, "once it is there", look(), []string{"ToolFound vips is installed"})
	apptest.Must(t, os.RemoveAll(bin))
	look()
	apptest.Equal(t, "once it has gone", look(), []string{"ToolFound vips is installed", "ToolMissing vips is missing"})
	apptest.Equal(t, "notified", a.Strings(`SELECT event_id || occurrence_count FROM notifications`), []string{"tool.missing1"})
}

func TestTracedWritesHoldNothingPrivate(t *testing.T) {
	t.Parallel()
	a := apptest.New(t, func(c *app.Config) { c.TraceWrites = true })
	keyholder := a.Keyholder()
	vault := fillVault(t, a, keyholder)
	a.Write("Books/Ash.epub", apptest.Novel("Ada Marsh", "Ash"))
	a.Scan()
	ash := a.Find("book", "Ash").ID
	a.Edit(ash, "title", "Oak")
	a.KeepFiles(a.Profile, map[string][]byte{"Secret.jpg": apptest.Photo(synth.Photo{})})
	a.Expect(http.StatusCreated, http.MethodPost, "/api/v1/works/"+ash.String()+"/reader-bookmarks", apptest.Body{"page": 1, "percent": 1, "label": "Secret"})
	a.Exec(`INSERT INTO openid_providers VALUES (?, 'Door', 'https://example.com', 'alcove', 'Secret')`, db.NewID())
	a.Exec(`INSERT INTO backup_destinations (id, name, kind, url, sealed_secret, enabled) VALUES (?, 'Attic', 'webdav', 'https://example.com/Secret', 'Secret', 0)`, db.NewID())
	_ = a.Store.Write(t.Context(), "", func(tx *db.Tx) error {
		tx.Exec(`UPDATE households SET name = 'Secret, and rolled back'`)
		return os.ErrInvalid
	})
	inVault := a.Strings(`SELECT lower(hex(id)) FROM works WHERE library_id = ?1 UNION ALL SELECT lower(hex(?1))`, vault)
	apptest.Equal(t, "the Vault's library and title", len(inVault), 2)
	remove := func(c *apptest.Client, route, folders string) {
		ids, err := db.Column[db.ID](a.Store.Read(t.Context()).Query(`SELECT id FROM library_folders WHERE ` + folders))
		apptest.Must(t, err)
		for _, id := range ids {
			apptest.Equal(t, "it is removed", c.Do(http.MethodDelete, "/api/v1/"+route+id.String(), nil).Code/100, 2)
		}
		a.Scan()
	}
	remove(keyholder, "vault/folders/", `path LIKE '%Secret Drive'`)
	apptest.Equal(t, "the titles that are left", a.Strings(`SELECT title FROM works`), []string{"Oak"})

	for _, row := range a.Strings(`SELECT concat_ws(' ', table_name, row_id, old_values, new_values) FROM transaction_log`) {
		if slices.ContainsFunc(append(inVault, "Secret"), func(private string) bool { return strings.Contains(strings.ReplaceAll(row, "-", ""), private) }) {
			t.Errorf("the trace has %s", row)
		}
	}
	writes := apptest.Items[upkeep.TracedWrite](a.Client, "system/writes?q=works")
	apptest.Equal(t, "the edit is there", slices.ContainsFunc(writes, func(w upkeep.TracedWrite) bool {
		return w.Table == "works" && w.Row == ash.String() && w.Old["title"] == "Ash" && w.New["title"] == "Oak"
	}), true)
	door := apptest.Items[upkeep.TracedWrite](a.Client, "system/writes?q=openid_providers")[0]
	apptest.Equal(t, "a row with a secret", []any{door.Operation, door.New["name"], door.New["sealed_secret"]}, []any{"INSERT", "Door", "(withheld)"})

	remove(a.Client, "folders/", `true`)
	apptest.Equal(t, "a file that went with its folder", a.Strings(`SELECT old_values ->> 'file_name' FROM transaction_log WHERE table_name = 'media_assets' AND operation = 'DELETE'`), []string{"Ash.epub"})
	tables, err := db.Tables(a.Store.Read(t.Context()))
	apptest.Must(t, err)
	apptest.Equal(t, "traced tables that do not exist", slices.DeleteFunc(upkeep.Trace().Tables, func(table string) bool { return slices.Contains(tables, table) }), []string{})

	a.TraceWrites = false
	a.Restart()
	a.Exec(`DELETE FROM transaction_log`)
	a.Exec(`DELETE FROM openid_providers`)
	apptest.Equal(t, "without the flag", len(a.Strings(`SELECT 1 FROM transaction_log`)), 0)
}

func TestMetricsNeedAKeyThatMayMonitorAndCountNothingInTheVault(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	fillVault(t, a, a.Keyholder())
	a.Write("Books/Ash.epub", apptest.Novel("Ada Marsh", "Ash"))
	a.Write("Books/Torn.epub", []byte("not a book"))
	a.Scan()
	perform(t, a, "sweep_caches")
	apptest.Must(t, a.Upkeep.MeasureDisks(t.Context()))
	a.Stranger().Refused(http.StatusUnauthorized, "Sign in", http.MethodGet, "/metrics", nil)
	for _, lesser := range []*apptest.Client{a.WithKey(a.Client, access.Curator), a.Monitor(a.Client, access.Curator), a.Monitor(a.Member("Kit"), access.Administrator)} {
		lesser.Refused(http.StatusForbidden, "administrator", http.MethodGet, "/metrics", nil)
	}
	status, scraped := apptest.Get[upkeep.ServerStatus](a.Client, "system/status"), a.Monitor(a.Client, access.Administrator).Expect(http.StatusOK, http.MethodGet, "/metrics", nil)
	// The walk over the routes passes over these, since no two scrapes agree on them. A new label could tell of the Vault.
	plain := regexp.MustCompile(`^alcove_http_\w+\{(code="\d+",)?kind="(api|stream|other)"(,le="[^"]+")?\} `)
	for line := range strings.Lines(scraped) {
		if strings.HasPrefix(line, "alcove_http_") && !plain.MatchString(line) {
			t.Errorf("a request is told of by more than its kind: %s", line)
		}
	}
	apptest.Equal(t, "the store's version", []string{fmt.Sprint(status.DataStore.Version)}, a.Strings(`SELECT count(*) FROM data_store_upgrades`))
	for _, line := range []string{
		`alcove_titles{type="book"} 1` + "\n", "alcove_problem_files 1\n", `alcove_http_requests_total{code="401",kind="other"} 1` + "\n",
		`alcove_task_last_run_failed{task="sweep_caches"} 0`, fmt.Sprint("alcove_store_version ", status.DataStore.Version), "alcove_disk_free_bytes{", "go_goroutines ",
	} {
		if !strings.Contains(scraped, "\n"+line) {
			t.Errorf("the metrics lack %q", line)
		}
	}
}
