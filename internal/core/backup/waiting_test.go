package backup_test

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/backup"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/feature/vault"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
)

func film(a *apptest.Alcove, name, imdb string, seconds float64, chapters ...format.Chapter) {
	movie := synth.Still(synth.Plain(32, 18, color.White), seconds)
	padding := "\x00\x00\x00\x2cfree" + db.NewID().String() // so that no two are copies
	a.Write("Movies/"+name+"/"+name+".mp4", append(synth.MP4(format.Facts{Chapters: chapters}, nil, movie), padding...))
	if imdb != "" {
		a.Write("Movies/"+name+"/"+name+".nfo", []byte(`<movie><uniqueid type="imdb">`+imdb+`</uniqueid></movie>`))
	}
}

// scanWithoutAttaching leaves things as they are in the middle of a long scan.
func scanWithoutAttaching(a *apptest.Alcove) {
	a.Exec(`CREATE TABLE held AS SELECT * FROM waiting_personal_state`)
	a.Exec(`DELETE FROM waiting_personal_state`)
	a.Scan()
	a.Exec(`INSERT INTO waiting_personal_state SELECT * FROM held`)
	a.Exec(`DROP TABLE held`)
}

func TestTitlesAreRecognisedWithoutTheirFiles(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	film(a, "Recut (2001)", "tt0000001", 100, format.Chapter{Title: "Dawn"}, format.Chapter{Title: "Storm", StartSeconds: 40})
	film(a, "Retagged (2002)", "", 100)
	film(a, "Twice (2003)", "tt0000003", 100)
	film(a, "Namesake (2004)", "tt0000004", 100)
	a.Write("Books/a.epub", apptest.Book(format.Facts{Title: "Weir", IDs: map[format.IDType]string{format.ISBN: "9780306406157"}}, nil))
	a.Write("Music/Tides/2.mp3", apptest.MP3(apptest.Song("Herons", "Tides", 2, "Flow")))
	a.Write("Comics/1.cbz", apptest.Comic(format.Facts{Title: "Same"}))
	// The same film in two libraries, of which one never comes back.
	for i, name := range []string{"Sharp", "Small"} {
		a.Write(name+"/Pair (2005).mp4", apptest.Film(format.Facts{Description: fmt.Sprint(i)}))
		a.AddLibrary(a.Path(name), library.Movies, name)
	}
	a.Scan()
	a.Exec(`INSERT INTO user_marks (profile_id, work_id, rating) SELECT ?, w.id, 1 FROM works w JOIN libraries l ON l.id = library_id WHERE l.name = 'Sharp' AND title = 'Pair'`, a.Profile)
	for i, title := range []string{"Twice", "Namesake", "Weir", "Flow", "Same"} {
		mark(a.Client, idOf(t, a, title), i+1)
	}
	for _, title := range []string{"Recut", "Retagged"} {
		a.Report(idOf(t, a, title), body{"percent": 50, "position_seconds": 50})
		a.Expect(201, "POST", "/api/v1/"+route(idOf(t, a, title), "bookmarks"), body{"position_seconds": 45, "note": "late"})
	}
	a.Expect(201, "POST", "/api/v1/"+route(idOf(t, a, "Recut"), "bookmarks"), body{"position_seconds": 5, "note": "early"})
	file := write(t, a, "")

	for _, folder := range []string{"Movies", "Books", "Music", "Sharp"} {
		a.Delete(folder)
	}
	film(a, "Directors Recut (2011)", "tt0000001", 130, format.Chapter{Title: "Prologue"}, format.Chapter{Title: "Storm", StartSeconds: 70})
	film(a, "Retagged (2002)", "", 100)
	film(a, "Twice Over (2003)", "tt0000003", 90)
	film(a, "Twice Again (2003)", "tt0000003", 80)
	film(a, "Namesake (2004)", "tt0000005", 100)
	a.Write("Books/b.epub", apptest.Book(format.Facts{Title: "The Weir", IDs: map[format.IDType]string{format.ISBN: "9780306406157"}}, nil))
	a.Write("Music/Lossless/2.flac", apptest.FLAC(apptest.Song("Herons", "Tides", 2, "Flow")))
	moveHouse(t, a, file, backup.Options{})
	scanWithoutAttaching(a)
	apptest.Must(t, a.Scanner.Request(t.Context(), nil))
	apptest.Must(t, a.Backup.RunThrough(t.Context(), time.Now()))
	apptest.Equal(t, "ratings, while the files themselves may yet turn up", ratings(a), []string{"comic Same 5"})
	a.Work()
	apptest.Must(t, a.Backup.RunThrough(t.Context(), time.Now()))

	apptest.Equal(t, "ratings", ratings(a), []string{"book The Weir 3", "comic Same 5", "track Flow 4"})
	apptest.Equal(t, "places", a.Strings(`SELECT format('%s %g %s', title, percent, position_seconds) FROM user_states JOIN works w ON w.id = work_id ORDER BY 1`),
		[]string{"Directors Recut 50 ", "Retagged 50 50.0"})
	apptest.Equal(t, "bookmarks", a.Strings(`SELECT format('%s %s %g', title, note, position_seconds) FROM audiobook_bookmarks JOIN works w ON w.id = work_id ORDER BY 1`),
		[]string{"Directors Recut late 70", "Retagged late 45"})
	apptest.Equal(t, "what waits", waiting(a), []string{"audiobook_bookmarks", "user_marks", "user_marks", "user_marks"})

	a.Delete("Movies/Twice Again (2003)")
	a.Scan()
	apptest.Equal(t, "ratings, with one candidate left", ratings(a), []string{"book The Weir 3", "comic Same 5", "movie Twice Over 1", "track Flow 4"})
}

func TestWhatAPersonMadeSinceWins(t *testing.T) {
	t.Parallel()
	a := rated(t)
	a.Edit(idOf(t, a, "Tides"), "genre", "Folk", "Shanty")
	a.Edit(idOf(t, a, "Tides"), "year", "1999")
	a.Act("POST", route(idOf(t, a, "Tides"), "artwork"), apptest.Picture(color.Black))
	a.Expect(201, "POST", "/api/v1/playlists", body{"title": "Mix", "work_ids": []db.ID{idOf(t, a, "Flow")}})
	outcome := moveHouse(t, a, write(t, a, ""), backup.Options{})

	scanWithoutAttaching(a)
	album := idOf(t, a, "Tides")
	mark(a.Client, album, 1)
	a.Edit(album, "genre", "Jazz")
	a.Act("POST", route(album, "artwork"), apptest.Picture(color.White))
	chosen := a.Find("album", "Tides").ArtworkID
	a.Exec(`DELETE FROM collections WHERE title = 'Mix'`)
	apptest.Must(t, a.Backup.Attach(t.Context()))

	apptest.Equal(t, "ratings", ratings(a), []string{"album Tides 1", "track Flow 3"})
	apptest.Equal(t, "edits", a.Strings(`SELECT value FROM metadata_claims WHERE is_user_lock ORDER BY 1`), []string{"1999", "Jazz"})
	apptest.Equal(t, "the year shown", a.Strings(`SELECT DISTINCT year FROM works`), []string{"1999"})
	apptest.Equal(t, "the cover", a.Find("album", "Tides").ArtworkID, chosen)
	apptest.Equal(t, "uploads to choose from", a.Strings(`SELECT count(*) FROM entity_assets WHERE source = 'upload'`), []string{"2"})
	restores, err := backup.Restores(a.Store.Read(t.Context()))
	apptest.Must(t, err)
	apptest.Equal(t, "began, attached, yielded, waiting", []int{outcome.Waiting, restores[0].Attached, restores[0].Yielded, restores[0].Waiting}, []int{7, 2, 5, 0})
	apptest.Equal(t, "titles still described", a.Strings(`SELECT count(*) FROM waiting_titles`), []string{"0"})
}

func TestWaitingOutlastsABackupAndEndsAfterNinetyDays(t *testing.T) {
	t.Parallel()
	a := rated(t)
	a.Act("POST", route(idOf(t, a, "Tides"), "artwork"), apptest.Picture(color.Black))
	film(a, "Gone (2001)", "", 100)
	a.Scan()
	a.Report(idOf(t, a, "Flow"), body{"percent": 90, "sitting": body{"id": db.NewID(), "played_seconds": 9}})
	a.Exec(`UPDATE personal_activity SET started_at = '2001-01-01T00:00:00.000Z'`)
	between := time.Now().AddDate(-1, 0, 0)
	a.Report(idOf(t, a, "Gone"), body{"percent": 50, "sitting": body{"id": db.NewID(), "played_seconds": 50}})
	file := write(t, a, "")
	a.Delete("Movies")
	moveHouse(t, a, file, backup.Options{})
	a.Expect(200, "DELETE", "/api/v1/activity?before="+db.FormatTime(between), nil)
	since := a.Strings(`SELECT DISTINCT created_at FROM waiting_personal_state`)
	moveHouse(t, a, write(t, a, ""), backup.Options{})
	apptest.Equal(t, "waiting since", a.Strings(`SELECT DISTINCT created_at FROM waiting_personal_state`), since)
	a.Scan()
	apptest.Equal(t, "ratings", ratings(a), bothRatings)
	apptest.Equal(t, "the cover", a.Strings(`SELECT source FROM entity_assets WHERE id = ?`, a.Find("album", "Tides").ArtworkID), []string{"upload"})

	const dates = `SELECT count(*) FROM waiting_dates`
	a.Work()
	apptest.Must(t, a.Backup.RunThrough(t.Context(), time.Now().AddDate(0, 0, 89)))
	apptest.Equal(t, "dates that wait", a.Strings(dates), []string{"1"})
	apptest.Equal(t, "after 89 days", waiting(a), []string{"personal_activity", "user_states"})
	apptest.Must(t, a.Backup.RunThrough(t.Context(), time.Now(), time.Now().AddDate(0, 0, 91)))
	apptest.Equal(t, "dates that still wait", a.Strings(dates), []string{"0"})
	apptest.Equal(t, "after 91 days", waiting(a), []string{})
	apptest.Equal(t, "history outlasts its title, but not its deletion", a.Strings(`SELECT title FROM personal_activity`), []string{"Gone"})
	apptest.Equal(t, "purged", a.Strings(`SELECT sum(purged_rows) FROM backup_restores`), []string{"1"})
}

func TestNothingIsShownWhileItsRestrictionWaits(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Movies/Storm (1975).mp4", apptest.Film(format.Facts{ContentRating: "G"}))
	a.Write("Movies/Night (1980)/Night (1980).mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/Night (1980)/poster.jpg", apptest.Picture(color.White))
	a.Write("Loose.cbz", apptest.Comic(format.Facts{Title: "Loose"})) // its library has no folder
	a.Write("Own/hidden.jpg", apptest.Photo(synth.Photo{}))
	a.Write("Own/edited.jpg", apptest.Photo(synth.Photo{}))
	a.LinkSource(a.Profile, a.Path("Own"), "photos")
	a.Scan()
	a.Edit(idOf(t, a, "Storm"), "content_rating", "R")
	kit := a.Member("Kit")
	a.Limit(kit, 12, true)
	a.Exec(`INSERT INTO profile_library_hidden SELECT ?, id, created_at FROM libraries WHERE kind = 'comics'`, kit.Profile)
	a.Change(func(tx *db.Tx) error {
		work, _, err := catalog.Get(tx, idOf(t, a, "Night"))
		looked := metadata.Statement{Claims: []metadata.Claim{{Field: metadata.ContentRating, Value: "R", Source: "tmdb", Confidence: 0.9}}}
		return errors.Join(err, a.Backup.Resolver.Hear(tx, &work, looked))
	})
	a.Act("PATCH", "view/items", body{"item_ids": apptest.ItemIDs(a.Photos("")...), "hidden": true})
	moveHouse(t, a, write(t, a, ""), backup.Options{})

	a.Change(library.Forget) // as when any folder is removed
	a.Move("Movies/Storm (1975).mp4", "Movies/Gale (1976).mp4")
	a.Move("Own/hidden.jpg", "Own/2020/renamed.jpg")
	a.Write("Own/edited.jpg", apptest.Photo(synth.Photo{}))
	scanWithoutAttaching(a)
	apptest.Equal(t, "titles", a.Strings(`SELECT title || ' ' || rating_age FROM works WHERE ready_at IS NOT NULL ORDER BY 1`), []string{"Gale 17", "Loose -1", "Night 17"})
	apptest.Equal(t, "what Kit sees", a.SignIn(kit.Profile).Titles(""), []string{})
	apptest.Equal(t, "the cover", a.Strings(`SELECT source_path FROM entity_assets WHERE id = ?`, a.Find("movie", "Night").ArtworkID), []string{"Night (1980)/poster.jpg"})
	apptest.Equal(t, "photos", a.Strings(`SELECT primary_file_name || ' ' || state FROM local_items ORDER BY 1`), []string{"edited.jpg hidden", "renamed.jpg hidden"})
}

func TestVaultRowsAttachOnlyInsideTheVault(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	closed, keyholder := apptest.RealTempDir(t), a.Keyholder()
	a.Write(closed+"/Secret.mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/Open (2001).mp4", apptest.Film(format.Facts{}))
	keyholder.AddToVault(closed, "adult_content")
	a.Scan()
	for _, title := range []string{"Secret", "Open"} {
		keyholder.Expect(201, "POST", "/api/v1/"+route(idOf(t, a, title), "bookmarks"), body{"position_seconds": 1, "note": "mine"})
	}
	keyholder.Act("PATCH", "vault/titles/"+idOf(t, a, "Secret").String(), body{"title": "Edited"})
	file := write(t, a, "")

	// On the same machine, whose key opens what the backup sealed.
	a.Backup.Empty = apptest.EmptyStore(t)
	draft, err := a.Backup.Prepare(t.Context(), bytes.NewReader(file), backup.Options{})
	apptest.Must(t, err)
	apptest.Equal(t, "counted, and secrets lost", fmt.Sprint(draft.Waiting, draft.SecretsLost), "1 false")
	apptest.Must(t, draft.Commit())
	a.Restart()
	a.Move(closed+"/Secret.mp4", "Movies/Out (2002).mp4")
	a.Move("Movies/Open (2001).mp4", closed+"/In.mp4")
	a.Scan()
	apptest.Equal(t, "on the wrong sides", waiting(a), []string{"audiobook_bookmarks", "audiobook_bookmarks", "metadata_claims"})
	apptest.Equal(t, "a later backup shows the edit", strings.Contains(unpacked(t, write(t, a, "")), "Edited"), false)

	apptest.Equal(t, "counted inside the Vault", apptest.Get[vault.VaultSettings](a.Keyholder(), "vault/settings").Waiting, 2)

	a.Move("Movies/Out (2002).mp4", closed+"/Back.mp4")
	a.Scan()
	apptest.Equal(t, "bookmarked", a.Strings(`SELECT title FROM works w JOIN audiobook_bookmarks ON work_id = w.id`), []string{"Edited"})
	restores, err := backup.Restores(a.Store.Read(t.Context()))
	apptest.Must(t, err)
	apptest.Equal(t, "attached and waiting, as counted", []int{restores[0].Attached, restores[0].Waiting}, []int{0, 1})
}

func TestRestoreAfterWriteBackKeepsPlacesAndWhatWasWritten(t *testing.T) {
	t.Parallel()
	for name, backedUpAfter := range map[string]bool{"backed up before the files were written": false, "backed up after": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := rated(t)
			a.Write("Reeds.epub", apptest.Novel("Ada Marsh", "Reeds"))
			a.Scan()
			a.Manage(a.Media)
			a.SwitchOnWriteBack()
			apptest.TeachBook(a.Online(), "OL1W", "Reeds", "Ada Marsh", 1951)
			a.LookUp()
			mark(a.Client, idOf(t, a, "Reeds"), 4)
			a.Edit(idOf(t, a, "Reeds"), "title", "Rushes")
			a.Edit(idOf(t, a, "Tides"), "title", "Neaps")
			file := write(t, a, "")
			if a.WriteNow(); backedUpAfter {
				file = write(t, a, "")
			}
			written, want := apptest.FilesBelow(t, a.Media), []string{"album Neaps 5", "book Rushes 4", "track Flow 3"}

			moveHouse(t, a, file, backup.Options{})
			a.Scan()
			apptest.Equal(t, "ratings", ratings(a), want)
			a.WriteNow()
			apptest.Equal(t, "the files after another run", apptest.FilesBelow(t, a.Media), written)
			a.Exec(`UPDATE library_directories SET signature = 0, sidecars = 0`)
			a.Scan()
			apptest.Equal(t, "ratings once every file has been read again", ratings(a), want)
		})
	}
}
