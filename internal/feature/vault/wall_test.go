package vault_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/feature/signin"
	"github.com/alcove-library/alcove/internal/feature/vault"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type body = apptest.Body

// home is an Alcove whose Vault has one library, in a folder of a drive that is not otherwise in Alcove.
type home struct {
	*apptest.Alcove
	in            *apptest.Client
	drive, folder string
	library       db.ID
}

func newHome(t *testing.T, kind library.Kind) home {
	t.Parallel()
	h := home{Alcove: apptest.New(t), drive: apptest.RealTempDir(t)}
	h.in, h.folder = h.Keyholder(), filepath.Join(h.drive, "Books")
	apptest.Must(t, os.MkdirAll(filepath.Join(h.folder, "Inner"), 0o755))
	h.library = h.in.AddToVault(h.folder, kind)
	return h
}

func (h home) works(query string) []shelf.Work {
	return apptest.Items[shelf.Work](h.in, "vault/titles?"+query)
}

func (h home) titles(query string) []string {
	return append([]string{}, apptest.TitlesOf(h.works(query))...)
}

func TestAModeIsGivenOnlyWhereItCanHold(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit, pip := a.Member("Kit"), a.AddProfile("Pip", body{"kids": true})
	at, state := "profiles/"+kit.Profile.String(), func() string { return apptest.Get[signin.Session](kit, "session").Vault }
	apptest.Equal(t, "with no mode", state(), "")
	kit.Expect(404, "GET", "/api/v1/session/vault", nil)
	kit.Expect(404, "POST", "/api/v1/session/vault", body{})
	a.Refused(422, "content limit", "PUT", "profiles/"+pip.String()+"/vault-mode", body{"mode": "allowed", "idle_lock_minutes": 5})
	a.Refused(422, "no PIN", "PUT", at+"/vault-mode", body{"mode": "pin", "idle_lock_minutes": 5})
	kit.Act("PUT", at+"/pin", body{"pin": "2468"})
	a.Refused(422, "must lock", "PUT", at+"/vault-mode", body{"mode": "pin", "idle_lock_minutes": 0})
	a.Refused(422, "idle_lock_minutes", "PUT", at+"/vault-mode", body{"mode": "pin", "idle_lock_minutes": 7})
	a.Act("PUT", at+"/vault-mode", body{"mode": "pin", "idle_lock_minutes": 5})

	kit.Refused(403, "Enter the PIN", "POST", "session/vault", body{})
	kit.Refused(403, "wrong", "POST", "session/vault", body{"pin": "1357"})
	apptest.Equal(t, "before the PIN", state(), "locked")
	kit.Act("POST", "session/vault", body{"pin": "2468"})
	a.Act("PUT", at+"/vault-mode", body{"mode": "pin", "idle_lock_minutes": 5})
	apptest.Equal(t, "after it, and the same mode again", state(), "open")
	apptest.Equal(t, "in another session", apptest.Get[signin.Session](a.SignIn(kit.Profile), "session").Vault, "locked")
	a.Act("PUT", at+"/vault-mode", body{"mode": "pin", "idle_lock_minutes": 15})
	apptest.Equal(t, "after another mode", state(), "locked")

	owner := a.SignIn(a.Profile)
	a.Exec(`UPDATE auth_sessions SET authenticated_at = NULL`)
	a.Exec(`UPDATE accounts SET this_computer_only = 0`)
	owner.Refused(403, "Confirm", "PUT", at+"/vault-mode", body{"mode": "off", "idle_lock_minutes": 5})
}

func TestOnlyAHeartbeatPutsOffTheIdleLock(t *testing.T) {
	h := newHome(t, library.Books)
	h.Act("PUT", "profiles/"+h.Profile.String()+"/vault-mode", body{"mode": "allowed", "idle_lock_minutes": 60})
	h.in.Act("POST", "session/vault", body{})
	h.Exec(`UPDATE nsfw_session_unlocks SET expires_at = strftime('%Y-%m-%dT%H:%M:%fZ', 'now', '+20 minutes')`)
	slid := func() bool { return *apptest.Get[vault.VaultDoor](h.in, "session/vault").SecondsLeft > 20*60 }
	h.works("")
	apptest.Equal(t, "slid by looking", slid(), false)
	h.in.Act("POST", "session/vault/heartbeat", nil)
	apptest.Equal(t, "slid by a heartbeat", slid(), true)
	h.Exec(`UPDATE nsfw_session_unlocks SET expires_at = unlocked_at`)
	h.in.Expect(404, "POST", "/api/v1/session/vault/heartbeat", nil)
	h.in.Expect(404, "GET", "/api/v1/vault", nil)
}

func TestAVaultFolderStandsApart(t *testing.T) {
	h := newHome(t, library.Books)
	h.Write("Inner/x.txt", nil)
	add := func(path string, confirmed bool) body {
		return body{"path": path, "kind": "books", "adults_confirmed": confirmed}
	}
	for _, path := range []string{h.Media, h.Path("Inner"), h.folder, h.folder + "/Inner", h.drive} {
		h.in.Refused(409, "must stand apart", "POST", "vault/folders", add(path, true))
	}
	for _, path := range []string{h.folder, h.folder + "/Inner", h.drive} {
		h.in.Refused(409, "must stand apart", "POST", "folders", body{"path": path})
	}
	second := apptest.RealTempDir(t)
	h.in.Refused(422, "for adults", "POST", "vault/folders", add(second, false))
	h.SignIn(h.Profile).Expect(404, "POST", "/api/v1/vault/folders", add(second, true))
	apptest.Equal(t, "the library of a second folder of that kind", h.in.AddToVault(second, library.Books), h.library)

	for _, folder := range apptest.Get[vault.VaultSettings](h.in, "vault/settings").Folders {
		h.Expect(404, "DELETE", "/api/v1/folders/"+folder.ID.String(), nil)
		h.in.Act("DELETE", "vault/folders/"+folder.ID.String(), nil)
	}
	h.Scan()
	apptest.Equal(t, "libraries, once their folders have gone", apptest.Get[vault.VaultOverview](h.in, "vault").Libraries, []vault.VaultLibrary{})
}

func TestWhileLockedAVaultFolderDoesNotExist(t *testing.T) {
	h := newHome(t, library.Books)
	h.Write(h.folder+"/Secret.epub", apptest.Novel("Ada Marsh", "Secret"))
	h.Write(h.drive+"/Other/Harbour.epub", apptest.Novel("Ada Marsh", "Harbour"))
	apptest.Must(t, os.Symlink(h.folder, h.drive+"/Comics"))
	for _, path := range []string{h.folder, h.folder + "/Inner", h.folder + "/Secret.epub", h.drive + "/Comics", h.drive + "/Absent"} {
		h.Refused(422, "The folder "+path+" does not exist.", "POST", "folders", body{"path": path, "kind": "music"})
		h.Refused(422, "The folder "+path+" does not exist.", "GET", "server-folders?path="+path, nil)
	}
	apptest.Equal(t, "the picker", apptest.Get[scan.ServerListing](h.Client, "server-folders?path="+h.drive).Items, []scan.ServerFolder{{Name: "Other", Path: h.drive + "/Other"}})
	additions, err := app.PlanFolders([]string{h.folder + "/Inner"}, "")
	apptest.Must(t, err)
	apptest.Equal(t, "from the console", h.AddFolders(t.Context(), additions).Error(), "The folder "+h.folder+"/Inner does not exist.")

	h.Expect(201, "POST", "/api/v1/folders", body{"path": h.drive})
	apptest.Equal(t, "a scan of the folder above", h.Scan(), scan.Counts{Added: 1})
	apptest.Equal(t, "outside and inside", [][]string{h.Titles(""), h.titles("")}, [][]string{{"Harbour"}, {"Secret"}})
	apptest.Equal(t, "problems", apptest.Items[scan.Problem](h.Client, "scan/problems"), []scan.Problem{})

	h.in.Act("DELETE", "vault/folders/"+apptest.Get[vault.VaultSettings](h.in, "vault/settings").Folders[0].ID.String(), nil)
	h.Scan()
	h.Scan()
	apptest.Equal(t, "once it has left the Vault", h.Titles(""), []string{"Harbour"})
}

func TestAFileThatCrossesTheWallIsLostAndNew(t *testing.T) {
	h := newHome(t, library.Books)
	h.Write("Books/Out.epub", apptest.Novel("Ada Marsh", "Out"))
	h.Write("Books/Stays.epub", apptest.Novel("Ada Marsh", "Stays"))
	h.Write(h.folder+"/In.epub", apptest.Novel("Ada Marsh", "In"))
	h.Scan()
	wasOut, wasIn := h.Find("book", "Out").ID, h.works("")[0].ID
	h.Move("Books/Out.epub", h.folder+"/Out.epub")
	h.Move(h.folder+"/In.epub", "Books/In.epub")
	apptest.Equal(t, "the scan", h.Scan(), scan.Counts{Added: 1, Unchanged: 1, Missing: 1})
	apptest.Equal(t, "outside and inside", [][]string{h.Titles(""), h.titles("")}, [][]string{{"In", "Stays"}, {"Out"}})
	if h.Find("book", "In").ID == wasIn || h.works("")[0].ID == wasOut {
		t.Error("a title kept its identity across the wall")
	}
}

func TestTheStoreHoldsTheWall(t *testing.T) {
	h := newHome(t, library.Books)
	h.Write("Books/Out.epub", apptest.Novel("Ada Marsh", "Out"))
	h.Write(h.folder+"/In.epub", apptest.Novel("Ada Marsh", "In"))
	h.Scan()
	out, in := h.Find("book", "Out"), h.in.Detail(h.works("")[0].ID)
	names := strings.NewReplacer("OUTSIDE", "?1", "VAULT", "?2", "OUT", "?3", "IN_", "?4")
	for statement, refusal := range map[string]string{
		`INSERT INTO vault_libraries VALUES (OUTSIDE, '')`:                                    "holds titles",
		`DELETE FROM vault_libraries`:                                                         "cannot leave",
		`UPDATE vault_libraries SET library_id = OUTSIDE`:                                     "cannot leave",
		`INSERT INTO profile_library_hidden SELECT id, VAULT, '' FROM profiles`:               "Vault mode alone",
		`INSERT INTO library_profile_grants SELECT VAULT, id, '' FROM profiles`:               "Vault mode alone",
		`UPDATE works SET library_id = OUTSIDE WHERE id = IN_`:                                "nothing moves",
		`UPDATE editions SET work_id = IN_, match_key = NULL WHERE work_id = OUT`:             "nothing moves",
		`UPDATE media_assets SET directory_id = (SELECT max(directory_id) FROM media_assets)`: "nothing moves",
		`UPDATE media_assets SET edition_id = (SELECT id FROM editions WHERE work_id = OUT)`:  "nothing moves",
		`INSERT INTO vault_matches VALUES (OUT, NULL, '1', 'title', 'automatic', '')`:         "not in the Vault",
		`INSERT INTO vault_file_fingerprints SELECT id, 'MD5', '', 1 FROM media_assets`:       "not in the Vault",
	} {
		statement = names.Replace(statement)
		args := []any{out.LibraryID, h.library, out.ID, in.ID}
		for len(args) > 0 && !strings.Contains(statement, "?"+string(rune('0'+len(args)))) {
			args = args[:len(args)-1]
		}
		err := h.Store.Write(t.Context(), "", func(tx *db.Tx) error {
			tx.Exec(statement, args...)
			return nil
		})
		if err == nil || !strings.Contains(err.Error(), refusal) {
			t.Errorf("%s: got %v, want a refusal with %q", statement, err, refusal)
		}
	}
	h.in.Expect(404, "POST", "/api/v1/works/"+out.ID.String()+"/merge", body{"work_ids": []db.ID{in.ID}})
	h.in.Expect(404, "POST", "/api/v1/collections", body{"title": "Mixed", "add": []db.ID{in.ID}})
	h.in.Expect(404, "PATCH", "/api/v1/vault/titles/"+out.ID.String(), body{"title": "Renamed"})
}

func TestNothingOfTheVaultIsSharedWithTheShelves(t *testing.T) {
	h := newHome(t, library.Books)
	book := func(title, author, series, genre string) []byte {
		return apptest.Book(format.Facts{Title: title, Series: series, Genres: []string{genre}, Credits: apptest.By(format.Author, author)}, nil)
	}
	h.Write(h.folder+"/Secret.epub", book("Secret", "ADA MARSH", "TIDES", "DRAMA"))
	h.Write(h.folder+"/broken.epub", []byte("not a book"))
	h.Scan()
	h.Write("Books/Ebb.epub", book("Ebb", "Ada Marsh", "Tides", "Drama"))
	h.Scan()
	secret := h.works("")[0]
	h.in.Report(secret.ID, body{"cfi": "epubcfi(/6/2)", "percent": 40, "sitting": body{"id": db.NewID(), "played_seconds": 60}})
	h.in.Expect(200, "PATCH", "/api/v1/works/"+secret.ID.String()+"/marks", body{"listed": true})

	for _, path := range []string{
		"home", "works", "works?unmatched=true", "works?marked=listed", "works?state=in_progress", "search?q=secret", "search?q=ada", "people", "genres",
		"filters", "libraries", "activity", "folders", "scan/problems", "unmatched", "works/" + h.Find("book", "Ebb").ID.String(),
	} {
		reply := h.in.Expect(200, "GET", "/api/v1/"+path, nil)
		for _, word := range []string{"Secret", "ADA", "TIDES", "DRAMA", h.drive} {
			if strings.Contains(reply, word) {
				t.Errorf("with the Vault open, %s has %s: %s", path, word, reply)
			}
		}
	}
	apptest.Equal(t, "shared rows", h.Strings(`
		SELECT name FROM persons UNION ALL SELECT title FROM collections UNION ALL SELECT title FROM personal_activity
		UNION ALL SELECT payload FROM application_events WHERE library_id = ?1 OR subject_id = ?2`, h.library, secret.ID), []string{"Ada Marsh", "Tides"})
	apptest.Equal(t, "inside, the place and the list", []any{h.works("listed=true")[0].Progress.Percent, secret.Creators}, []any{40.0, []string{"ADA MARSH"}})
}

func TestAnAlbumPlaysInsideAndTheBrowserKeepsNothing(t *testing.T) {
	h := newHome(t, library.Music)
	h.Write(h.folder+"/Songs/01.mp3", apptest.MP3(apptest.Song("Ada Marsh", "Songs", 1, "Shanty")))
	h.Write("Books/Ebb.epub", apptest.Book(format.Facts{Title: "Ebb"}, nil))
	h.Scan()
	album := h.in.Detail(h.works("")[0].ID)
	apptest.Equal(t, "its songs", h.in.Titles("parent="+album.ID.String()), []string{"Shanty"})
	h.in.Act("PUT", "queue", body{"entries": []body{{"place": 0, "work_id": album.Resume.ID}}, "current": 0, "repeat": "off", "shuffled": false})
	announced := func() int {
		return len(h.Strings(`SELECT 1 FROM application_events WHERE event_type = 'queue.changed'`))
	}
	apptest.Equal(t, "announcements of a queue with its song", announced(), 0)
	caching := func(path string) string {
		reply := h.in.Do("GET", path, nil)
		apptest.Equal(t, path, reply.Code, 200)
		return reply.Header().Get("Cache-Control")
	}
	apptest.Equal(t, "the caching of a song, its cover and an ordinary cover", []string{
		caching("/stream/files/" + h.in.Detail(album.Resume.ID).Files[0].ID.String()),
		caching("/stream/artwork/" + album.ArtworkID.String()), caching("/stream/artwork/" + h.Find("book", "Ebb").ArtworkID.String()),
	}, []string{"no-store", "no-store", "private, no-cache"})
	queued := func() bool { return strings.Contains(h.in.Expect(200, "GET", "/api/v1/queue", nil), "Shanty") }
	apptest.Equal(t, "queued", queued(), true)
	h.in.Act("DELETE", "session/vault", nil)
	apptest.Equal(t, "queued, once locked", queued(), false)
	h.in.Act("PUT", "queue", body{"entries": []body{}, "current": 0, "repeat": "off", "shuffled": false})
	apptest.Equal(t, "announcements of a queue without", announced(), 1)
}
