package access_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/home"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

func TestARouteWithNoPolicyStopsStartUp(t *testing.T) {
	for route, add := range map[string]func(*access.Router){
		"GET /plain": func(r *access.Router) { r.Handle("GET /plain", 0, http.NotFoundHandler()) },
		"POST /api/v1/described": func(r *access.Router) {
			access.Action(r, access.Operation{Route: "POST /api/v1/described", ID: "described"},
				func(context.Context, *access.Call, *struct{}) error { return nil })
		},
	} {
		r := access.NewRouter(nil, nil, slog.Default(), "test")
		add(r)
		if _, err := r.Handler(); err == nil || !strings.Contains(err.Error(), route) {
			t.Errorf("with %s, start-up gave %v", route, err)
		}
	}
}

func TestTheZeroViewerAndAStrangersSeeNothing(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Books/Weir.epub", apptest.Novel("Ada Marsh", "The Weir"))
	a.Scan()
	book := a.Find("book", "The Weir")

	var stranger *access.Viewer
	r := access.NewRouter(a.Store, nil, a.Log, "test")
	access.Action(r, access.Operation{Route: "GET /open", ID: "open", Policy: access.Anyone},
		func(_ context.Context, call *access.Call, _ *struct{}) error {
			stranger = call.Viewer
			return nil
		})
	handler, err := r.Handler()
	apptest.Must(t, err)
	a.Stranger().Through(handler).Expect(http.StatusNoContent, "GET", "/open", nil)

	for who, viewer := range map[string]*access.Viewer{
		"zero": {}, "zero, widened": new(access.Viewer).WithUnmatched(), "a stranger": stranger, "a stranger, widened": stranger.WithUnmatched(),
	} {
		for _, table := range []string{"works", "listed_by_title", "media_assets", "persons", "libraries", "library_folders", "application_events"} {
			found, err := viewer.Read(t.Context()).Query(`SELECT 1 FROM ` + table).Exists()
			apptest.Equal(t, who+" in "+table, []any{found, err}, []any{false, nil})
		}
		_, err := viewer.File(t.Context(), book.Files[0].ID)
		apptest.Equal(t, who+": signed in, and refused a file", []bool{viewer.SignedIn(), errors.Is(err, db.ErrNoRows)}, []bool{false, true})
	}
	if new(access.Viewer).Write(t.Context(), func(*db.Tx) error { return nil }) == nil {
		t.Error("the zero Viewer can write")
	}
}

func TestAProfileWithNoAreasSeesNothingRatherThanEverything(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Books/Weir.epub", apptest.Novel("Ada Marsh", "The Weir"))
	a.Scan()
	book, member := a.Find("book", "The Weir"), a.Member("Kit")
	apptest.Equal(t, "at first", member.Titles(""), []string{"The Weir"})
	a.Exec(`DELETE FROM profile_feature_grants WHERE profile_id = ?`, member.Profile)
	for _, list := range []string{"works", "works?sort=year", "works?library=" + book.LibraryID.String(), "search?q=weir", "libraries", "series"} {
		apptest.Equal(t, list, apptest.Items[any](member, list), []any{})
	}
	apptest.Equal(t, "Home", apptest.Get[home.Home](member, "home").Rows, []home.Row{})
	member.Expect(http.StatusOK, "GET", "/api/v1/filters", nil)
	member.Expect(http.StatusNotFound, "GET", "/api/v1/libraries/"+book.LibraryID.String()+"/folders", nil)
}

func TestAShowThatIsBlockedLeavesAChildWhoHadStartedIt(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("TV/Coast/tvshow.nfo", []byte(`<tvshow><title>Coast</title><mpaa>DE:6</mpaa></tvshow>`))
	a.Write("TV/Coast/Season 1/S01E01 - Ebb.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	child := a.Member("Kit")
	a.Limit(child, 10, false)
	episode := child.Find("episode", "Ebb")
	child.Report(episode.ID, map[string]any{"position_seconds": 4})
	apptest.Equal(t, "the first row", apptest.Get[home.Home](child, "home").Rows[0].ID, "continue")

	a.Write("TV/Coast/tvshow.nfo", []byte(`<tvshow><title>Coast</title><mpaa>SE: 11</mpaa></tvshow>`))
	a.Scan()
	apptest.Equal(t, "Home", apptest.Get[home.Home](child, "home").Rows, []home.Row{})
	child.Expect(http.StatusNotFound, "GET", "/api/v1/works/"+episode.ID.String(), nil)
	child.Expect(http.StatusNotFound, "GET", "/stream/files/"+episode.Files[0].ID.String(), nil)

	a.Limit(child, 11, false)
	apptest.Equal(t, "a year older, the place is still there", *child.Find("episode", "Ebb").Progress.PositionSeconds, 4)
}

func TestAChildIsNotShownAFrameOfAHiddenEpisode(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("TV/Coast/tvshow.nfo", []byte(`<tvshow><title>Coast</title><mpaa>TV-G</mpaa></tvshow>`))
	a.Write("TV/Coast/Season 1/S01E01 - Storm.mp4", apptest.Film(format.Facts{}))
	a.Write("TV/Coast/Season 1/S01E01 - Storm.nfo", []byte(`<episodedetails><mpaa>TV-MA</mpaa></episodedetails>`))
	a.Write("TV/Coast/Season 1/S01E02 - Calm.mp4", apptest.Film(format.Facts{}))
	a.Write("TV/Été/tvshow.nfo", []byte(`<tvshow><title>Été</title><mpaa>TV-G</mpaa></tvshow>`))
	a.Write("TV/Été/Season 1/S01E01.mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/Salt (2001).mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/Salt (2001).nfo", []byte(`<movie><mpaa>G</mpaa></movie>`))
	a.Scan()
	child := a.Member("Kit")
	a.Limit(child, 10, false)
	for workType, title := range map[string]string{"episode": "Calm", "show": "Été", "movie": "Salt"} {
		child.Expect(http.StatusOK, "GET", "/stream/artwork/"+child.Find(workType, title).ArtworkID.String()+"?size=tiny", nil)
	}
	frames, err := db.Column[db.ID](a.Store.Read(t.Context()).Query(`SELECT id FROM entity_assets WHERE source_path LIKE '%Storm.mp4'`))
	apptest.Must(t, err)
	apptest.Equal(t, "there are frames of it", len(frames) > 0, true)
	for _, frame := range frames {
		child.Expect(http.StatusNotFound, "GET", "/stream/artwork/"+frame.String()+"?size=tiny", nil)
	}
}

func TestWhoSeesASelectedOrHiddenLibrary(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Books/Weir.epub", apptest.Novel("Ada Marsh", "The Weir"))
	a.Scan()
	chosen, other, shelved := a.Member("Kit"), a.Member("Wren"), a.Find("book", "The Weir").LibraryID
	seen := func() []int { return []int{len(a.Works("")), len(chosen.Works("")), len(other.Works(""))} }
	a.Exec(`UPDATE libraries SET access_mode = 'selected'`)
	a.Exec(`INSERT INTO library_profile_grants VALUES (?, ?, ?)`, shelved, chosen.Profile, time.Now())
	apptest.Equal(t, "the Owner, the chosen and another", seen(), []int{1, 1, 0})
	a.Exec(`INSERT INTO profile_library_hidden VALUES (?, ?, ?)`, chosen.Profile, shelved, time.Now())
	apptest.Equal(t, "hiding wins over choosing", seen(), []int{1, 0, 0})
}

func TestTheVaultOpensOnlyInAnAdultsUnlockedSession(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	vault := apptest.RealTempDir(t)
	a.Write(filepath.Join(vault, "Diary.epub"), apptest.Novel("Ada Marsh", "Diary"))
	a.Keyholder().AddToVault(vault, library.Books)
	a.Scan()
	member := a.Member("Kit")
	a.OpenVault(member)
	diary := "/api/v1/works/" + apptest.Items[shelf.Work](member, "vault/titles")[0].ID.String()
	member.Expect(200, "GET", diary, nil)
	a.WithKey(member, access.Consumer).Expect(404, "GET", diary, nil)
	a.SignIn(a.Profile).Expect(404, "GET", diary, nil)
	for why, statements := range map[string][2]string{
		"left idle": {`UPDATE nsfw_session_unlocks SET expires_at = unlocked_at`, `UPDATE nsfw_session_unlocks SET expires_at = NULL`},
		"with a limit": {
			`UPDATE profiles SET content_limit = 17, content_limit_allow_unrated = 1 WHERE NOT is_server_admin`, `UPDATE profiles SET content_limit = NULL`,
		},
		"as a child": {
			`UPDATE profiles SET role = 'RestrictedProfile' WHERE NOT is_server_admin`, `UPDATE profiles SET role = 'StandardUser' WHERE NOT is_server_admin`,
		},
	} {
		a.Exec(statements[0])
		apptest.Equal(t, why, member.Do("GET", diary, nil).Code, 404)
		a.Exec(statements[1])
		a.OpenVault(member)
		apptest.Equal(t, "no longer "+why, member.Do("GET", diary, nil).Code, 200)
	}
}

func TestCredentialsStopWorking(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	expect := func(c *apptest.Client, status int) { t.Helper(); c.Expect(status, "GET", "/api/v1/session", nil) }

	expired := a.Member("Kit")
	a.Exec(`UPDATE auth_sessions SET expires_at = created_at`)
	expect(expired, http.StatusUnauthorized)

	disabled := a.Member("Wren")
	key := a.WithKey(disabled, access.Consumer)
	expect(key, http.StatusOK)
	a.Exec(`UPDATE accounts SET is_enabled = 0 WHERE profile_id = ?`, disabled.Profile)
	expect(disabled, http.StatusUnauthorized)
	expect(key, http.StatusUnauthorized)

	oldest := a.Member("Ash")
	signInAgain := func(times int) {
		a.Change(func(tx *db.Tx) error {
			account, _, err := household.AccountOf(tx, oldest.Profile)
			for range times {
				access.StartSession(tx, account, "Password", oldest.Request("GET", "/", nil))
			}
			return err
		})
	}
	expect(oldest, http.StatusOK)
	signInAgain(25) // those that were never used go first
	expect(oldest, http.StatusOK)
	a.Exec(`UPDATE auth_sessions SET first_used_at = created_at, last_seen_at = ? WHERE first_used_at IS NULL`, time.Now().Add(time.Second))
	signInAgain(1)
	expect(oldest, http.StatusUnauthorized)
	apptest.Equal(t, "sessions", a.Strings(`SELECT count(*) FROM auth_sessions WHERE active_profile_id = ? AND revoked_at IS NULL`, oldest.Profile), []string{"20"})

	stored := strings.Join(a.Strings(`SELECT key_hash FROM api_keys UNION SELECT token_hash FROM auth_sessions`), " ")
	if strings.Contains(stored, a.Key) || strings.Contains(stored, oldest.Cookie.Value) {
		t.Error("a credential is stored as it is")
	}
}

func TestAHandleCannotBeLedOutOfItsFolder(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	contents := apptest.Novel("Ada Marsh", "The Weir")
	a.Write("Books/Weir.epub", contents)
	a.Scan()
	handle, err := access.Everything(a.Store).File(t.Context(), a.Find("book", "The Weir").Files[0].ID)
	apptest.Must(t, err)
	file, _, err := handle.Open()
	apptest.Must(t, err)
	read, err := io.ReadAll(file)
	apptest.Must(t, errors.Join(err, file.Close()))
	apptest.Equal(t, "its bytes", read, contents)

	outside := filepath.Join(t.TempDir(), "private")
	a.Write(outside, []byte("private"))
	a.Delete("Books/Weir.epub")
	if err := os.Symlink(outside, a.Path("Books/Weir.epub")); err != nil {
		t.Skip("skipped: no link can be made here")
	}
	if _, _, err := handle.Open(); !errors.Is(err, access.ErrUnreachable) {
		t.Errorf("through a link that leads out: %v", err)
	}
}
