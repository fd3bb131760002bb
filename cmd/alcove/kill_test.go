package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/db/upgrades"
)

// read opens the store only for a moment, so that each scan recovers from the last kill by itself.
func (u *user) read(query string) []string {
	u.t.Helper()
	store, err := db.Open(u.t.Context(), db.Options{Path: app.StorePath(u.data), Steps: upgrades.Steps})
	apptest.Must(u.t, err)
	defer store.Close()
	rows, err := db.Column[string](store.Read(u.t.Context()).Query(query))
	apptest.Must(u.t, err)
	return rows
}

func (u *user) storedFiles() int { return len(u.read(`SELECT 1 FROM media_assets`)) }

// library describes all that scans have stored, without ids or times.
func (u *user) library() []string {
	return u.read(`
		WITH named AS MATERIALIZED (
			SELECT w.*, json_array(l.name, g.title, p.title, w.work_type, w.title, w.position) AS name
			FROM works w JOIN libraries l ON l.id = w.library_id
			LEFT JOIN works p ON p.id = w.parent_id LEFT JOIN works g ON g.id = p.parent_id)
		SELECT json_array('work', name, creators, year, ordinal_sort, rating_age, duration_sec, ready_at IS NULL,
			(SELECT title FROM collections WHERE id = collection_id),
			(SELECT json_array(source, source_path) FROM entity_assets WHERE id = artwork_id)) FROM named
		UNION ALL SELECT json_array('file', name, d.path, a.file_name, a.part_order, a.missing_since IS NULL)
			FROM named w JOIN editions e ON e.work_id = w.id JOIN media_assets a ON a.edition_id = e.id
			JOIN library_directories d ON d.id = a.directory_id
		UNION ALL SELECT json_array('value', name, field_key, value) FROM named w JOIN canonical_values ON entity_id = w.id
		UNION ALL SELECT json_array('claim', name, field_key, source_id, value) FROM named w JOIN metadata_claims ON entity_id = w.id
		UNION ALL SELECT json_array('credit', w.name, role, p.match_key)
			FROM named w JOIN person_roles ON work_id = w.id JOIN persons p ON p.id = person_id
		UNION ALL SELECT json_array('item', name, c.title, sort_order)
			FROM named w JOIN collection_items i ON work_id = w.id JOIN collections c ON c.id = i.collection_id
		UNION ALL SELECT json_array('subtitles', source_id) FROM text_tracks
		UNION ALL SELECT json_array('problem', file_name, outcome_reason) FROM ingestion_log
		UNION ALL SELECT json_array('announced', payload) FROM application_events WHERE event_type = 'library.item_added'
		ORDER BY 1`)
}

// kill starts a command, kills it once wait returns, and reports whether it was still running.
func (u *user) kill(command, folder string, wait func(ended <-chan struct{})) bool {
	cmd := u.command(command, folder)
	apptest.Must(u.t, cmd.Start())
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	wait(ended)
	_ = cmd.Process.Kill() // it may have finished
	<-ended
	return !cmd.ProcessState.Success()
}

// checkKills kills scans of a folder at seeded moments, lets one finish, and holds
// the result to that of an undisturbed scan, which took about as long as took. It
// returns how many kills left some files stored and some not.
func checkKills(t *testing.T, undisturbed *user, folder string, took time.Duration, seed uint64) (midScan int) {
	const rounds = 6
	u, random, total := newUser(t), rand.New(rand.NewPCG(seed, 0)), undisturbed.storedFiles()
	upTo := func(limit time.Duration) { time.Sleep(time.Duration(random.Int64N(int64(limit)))) }
	u.kill("scan", folder, func(<-chan struct{}) { upTo(80 * time.Millisecond) }) // about when the store is being made
	for round, stored := 0, u.storedFiles(); round < rounds && stored < total; round++ {
		// A lone scan has long batches, and is killed within one. A server's are
		// short, and its kill waits for one to be stored, so that the scans get on.
		command := []string{"serve", "scan"}[round%2]
		killed := u.kill(command, folder, func(ended <-chan struct{}) {
			for command == "serve" && u.storedFiles() == stored {
				select {
				case <-ended:
					return
				case <-time.After(10 * time.Millisecond):
				}
			}
			switch {
			case round == rounds-1:
				upTo(took) // which may reach the phases after the last file
			case round > 0:
				upTo(took / 5)
			}
		})
		if stored = u.storedFiles(); killed && stored > 0 && stored < total {
			midScan++
		}
		t.Logf("seed %d: %s killed with %d of %d files stored", seed, command, stored, total)
	}
	before := int64(u.storedFiles())
	rerun := u.scan(folder)
	apptest.Equal(t, "added, moved and missing in the rerun", []int64{rerun.Added, rerun.Moved, rerun.Missing}, []int64{int64(total) - before, 0, 0})
	apptest.Equal(t, "the scan after that", u.scan(), scan.Counts{Unchanged: int64(total), Failed: rerun.Failed})
	expectSame(t, "the library after kills", u.library(), undisturbed.library())
	u.succeed("check")
	return midScan
}

// expectSame shows the first few differences between two long lists.
func expectSame(t *testing.T, what string, got, want []string) {
	t.Helper()
	surplus := map[string]int{}
	for _, line := range got {
		surplus[line]++
	}
	for _, line := range want {
		surplus[line]--
	}
	var differences []string
	for line, count := range surplus {
		if count != 0 {
			differences = append(differences, fmt.Sprintf("%s %+d\n", line, count))
		}
	}
	if slices.Sort(differences); len(differences) > 0 || len(want) == 0 {
		t.Errorf("%s differs in %d of %d lines:\n%s", what, len(differences), len(want), differences[:min(len(differences), 20)])
	}
}

// writeShelves adds some thirty invented files of every type for each number.
func (u *user) writeShelves(from, to int) {
	for n := from; n < to; n++ {
		person := fmt.Sprintf("Writer %d", n%7)
		playlist := ""
		for i := 1; i <= 20; i++ {
			path := fmt.Sprintf("%s/Album %d-%d/%02d.mp3", person, n, i%2, i)
			u.write("Music/"+path, apptest.MP3(apptest.Song(person, fmt.Sprintf("Album %d-%d", n, i%2), i, fmt.Sprintf("Song %d", i))))
			playlist += path + "\n"
		}
		u.write(fmt.Sprintf("Music/Mix %d.m3u", n), []byte(playlist))
		for i := 1; i <= 3; i++ {
			numbered := format.Facts{
				Title: fmt.Sprintf("Tale %d-%d", n, i), Series: fmt.Sprintf("Run %d", n%5), Position: new(float64(3*n + i)),
				Credits: apptest.By(format.Author, person),
			}
			u.write(fmt.Sprintf("Books/%d/%d.epub", n, i), apptest.Book(numbered, nil))
			u.write(fmt.Sprintf("Audiobooks/%s/Tale %d/%d.mp3", person, n, i), apptest.MP3(apptest.Song(person, fmt.Sprintf("Tale %d", n), i, numbered.Title)))
			if i == 1 {
				u.write(fmt.Sprintf("Comics/%d/%d.cbz", n, i), apptest.Comic(numbered))
			}
		}
		u.write(fmt.Sprintf("TV/Coast %c/Season %d/S%02[2]dE01.mp4", 'A'+n%4, n/4+1), apptest.Film(format.Facts{}))
		u.write(fmt.Sprintf("Movies/Salt %d (2001)/Salt %[1]d (2001).mp4", n), apptest.Film(format.Facts{}))
		u.write(fmt.Sprintf("Movies/Salt %d (2001)/Salt %[1]d (2001).en.srt", n), []byte("1\n00:00:01,000 --> 00:00:02,000\nSalt\n"))
		u.write(fmt.Sprintf("Books/%d/broken.epub", n), []byte("not a book"))
	}
}

func TestAScanThatIsKilledAndRerunGivesTheSameLibrary(t *testing.T) {
	shelves := newUser(t)
	// A fast machine may store a small library in one batch, so it grows until kills land within.
	for have, want := 0, 80; want <= 1280; have, want = want, want*2 {
		shelves.writeShelves(have, want)
		undisturbed, began := newUser(t), time.Now()
		undisturbed.scan(shelves.media)
		if checkKills(t, undisturbed, shelves.media, time.Since(began), 1) >= 2 || t.Failed() {
			return
		}
	}
	t.Error("the kills never landed in the middle of a scan")
}
