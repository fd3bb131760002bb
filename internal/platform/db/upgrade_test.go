package db

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fsnotify/fsnotify"
	"github.com/ncruces/go-sqlite3"

	"github.com/alcove-library/alcove/internal/platform/db/upgrades"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

const (
	makeNotes = `CREATE TABLE notes (text UNIQUE); INSERT INTO notes VALUES ('first');`
	makeTags  = `CREATE TABLE tags (note REFERENCES notes (text) ON DELETE CASCADE); INSERT INTO tags VALUES ('first');`
)

// stepsOf returns the real first step, which makes the ledger, and then those given.
func stepsOf(t testing.TB, later ...string) []step {
	t.Helper()
	first, err := fs.ReadFile(upgrades.Steps, "0001_store.sql")
	testenv.Must(t, err)
	files := fstest.MapFS{"0001_store.sql": {Data: first}}
	for i, statements := range later {
		files[fmt.Sprintf("%04d_test_step.sql", i+2)] = &fstest.MapFile{Data: []byte(statements)}
	}
	steps, err := loadSteps(files)
	testenv.Must(t, err)
	return steps
}

// visit opens a store as a version with those steps would, and closes it after look.
func visit(t testing.TB, options Options, steps []step, look func(*Store)) {
	t.Helper()
	s, err := open(t.Context(), options, steps)
	testenv.Must(t, err)
	if look != nil {
		look(s)
	}
	testenv.Must(t, s.Close())
}

func snapshotsOf(t testing.TB, path string) []string {
	t.Helper()
	entries, _ := os.ReadDir(filepath.Join(filepath.Dir(path), "snapshots"))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestEachStepRunsOnceAndIsRecorded(t *testing.T) {
	path := storePath(t)
	visit(t, Options{Path: path, Version: "1.0"}, stepsOf(t, makeNotes), nil)
	visit(t, Options{Path: path, Version: "1.1"}, stepsOf(t, makeNotes), nil)
	testenv.Equal(t, "snapshots when nothing was upgraded", snapshotsOf(t, path), nil)

	visit(t, Options{Path: path, Version: "2.0"}, stepsOf(t, makeNotes, makeTags), func(s *Store) {
		testenv.Equal(t, "notes", notes(t, s), []string{"first"})
		testenv.Equal(t, "the ledger", column(t, s.Read(t.Context()), `
			SELECT concat_ws(' ', number, name, engine_version, fingerprint) FROM data_store_upgrades
			WHERE number > 1 AND applied_at LIKE '20__-__-__T__:__:__.___Z' ORDER BY number`),
			[]string{
				fmt.Sprintf("2 test_step 1.0 %x", sha256.Sum256([]byte(makeNotes))),
				fmt.Sprintf("3 test_step 2.0 %x", sha256.Sum256([]byte(makeTags))),
			})
	})
}

func TestStepsMustBeNumberedWithoutGaps(t *testing.T) {
	for _, second := range []string{"0003_gap.sql", "0001_twice.sql", "notes.sql"} {
		_, err := loadSteps(fstest.MapFS{"0001_store.sql": {}, second: {}})
		if err == nil || !strings.Contains(err.Error(), second+" should be number 2") {
			t.Errorf("%s: %v", second, err)
		}
	}
}

func TestSnapshotIsTheStoreBeforeTheUpgrade(t *testing.T) {
	// The name has all that a URI would take for syntax.
	path := filepath.Join(t.TempDir(), "50% #1 a&b=c é", "library.db")
	old := stepsOf(t, makeNotes)
	running, err := open(t.Context(), Options{Path: path}, old)
	testenv.Must(t, err)
	defer running.Close()
	exec(t, running, `INSERT INTO notes VALUES ('only in the log')`)

	visit(t, Options{Path: path}, stepsOf(t, makeNotes, `DELETE FROM notes`), func(s *Store) {
		testenv.Equal(t, "notes after the upgrade", notes(t, s), []string{})
	})
	testenv.Equal(t, "snapshots", snapshotsOf(t, path), []string{"step-0002.db"})
	visit(t, Options{Path: filepath.Join(filepath.Dir(path), "snapshots", "step-0002.db")}, old, func(s *Store) {
		testenv.Equal(t, "notes in the snapshot", notes(t, s), []string{"first", "only in the log"})
	})
}

func TestNoUpgradeWithoutASnapshot(t *testing.T) {
	options := Options{Path: storePath(t)}
	visit(t, options, stepsOf(t, makeNotes), nil)
	testenv.Must(t, os.WriteFile(filepath.Join(filepath.Dir(options.Path), "snapshots"), nil, 0o600))

	_, err := open(t.Context(), options, stepsOf(t, makeNotes, makeTags))
	if err == nil || !strings.Contains(err.Error(), "a snapshot could not be taken") {
		t.Errorf("got %v", err)
	}
	visit(t, options, stepsOf(t, makeNotes), nil)
}

func TestFailedUpgradeLeavesTheStoreToTheOldVersion(t *testing.T) {
	for name, c := range map[string]struct{ statements, says string }{
		"a bad statement":    {`UPDATE notes SET text = 'spoiled'; DROP TABLE tags; INSERT INTO nowhere VALUES (1)`, "step 4 (test_step) failed"},
		"a broken reference": {`DELETE FROM notes`, "rows of tags refer to missing rows of notes"},
	} {
		t.Run(name, func(t *testing.T) {
			options := Options{Path: storePath(t), Exclusive: true}
			visit(t, options, stepsOf(t, makeNotes), nil)
			before := bytesOf(t, options.Path)
			for range 3 {
				_, err := open(t.Context(), options, stepsOf(t, makeNotes, makeTags, c.statements))
				if err == nil || !strings.Contains(err.Error(), c.says) {
					t.Fatalf("got %v", err)
				}
			}
			testenv.Equal(t, "the store's bytes", bytesOf(t, options.Path), before)
			testenv.Equal(t, "snapshots after three tries", snapshotsOf(t, options.Path), []string{"step-0002.db"})
			visit(t, options, stepsOf(t, makeNotes), func(s *Store) { testenv.Equal(t, "notes", notes(t, s), []string{"first"}) })
		})
	}
}

func TestStepCanRebuildATableThatOthersReferTo(t *testing.T) {
	options := Options{Path: storePath(t)}
	visit(t, options, stepsOf(t, makeNotes, makeTags), nil)
	visit(t, options, stepsOf(t, makeNotes, makeTags, `
		CREATE TABLE rebuilt (text UNIQUE, colour);
		INSERT INTO rebuilt SELECT text, 'red' FROM notes;
		DROP TABLE notes;
		ALTER TABLE rebuilt RENAME TO notes;`), func(s *Store) {
		testenv.Equal(t, "tags", column(t, s.Read(t.Context()), `SELECT note FROM tags`), []string{"first"})
	})
}

func TestStoreCutShortAtBirthIsMadeAgain(t *testing.T) {
	for name, leave := range map[string]func(path string){
		"an empty file": func(path string) { testenv.Must(t, os.WriteFile(path, nil, 0o600)) },
		"no tables":     func(path string) { tamper(t, path, `PRAGMA journal_mode = WAL`) },
	} {
		options := Options{Path: filepath.Join(t.TempDir(), "library.db")}
		leave(options.Path)
		visit(t, options, stepsOf(t, makeNotes), func(s *Store) {
			testenv.Equal(t, name, notes(t, s), []string{"first"})
			testenv.Equal(t, name, column(t, s.Read(t.Context()), `PRAGMA journal_mode`), []string{"wal"})
		})
	}
}

// The guard only reads, so it could never clear a rollback journal left by a kill.
func TestMakingAStoreUsesNoRollbackJournal(t *testing.T) {
	dir := t.TempDir()
	watcher, err := fsnotify.NewWatcher()
	testenv.Must(t, err)
	defer watcher.Close()
	testenv.Must(t, watcher.Add(dir))
	visit(t, Options{Path: filepath.Join(dir, "library.db")}, stepsOf(t), nil)
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "done"), nil, 0o600))
	for event := range watcher.Events {
		if strings.HasSuffix(event.Name, "-journal") {
			t.Fatal(event)
		}
		if filepath.Base(event.Name) == "done" {
			return
		}
	}
}

// tamper changes a database as another program would.
func tamper(t testing.TB, path, statements string) {
	t.Helper()
	raw, err := sqlite3.OpenFlags(path, sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE)
	testenv.Must(t, err)
	testenv.Must(t, raw.Exec(statements))
	testenv.Must(t, raw.Close())
}

// bytesOf digests each file that holds part of a database, by its suffix.
func bytesOf(t testing.TB, path string) map[string]string {
	t.Helper()
	digests := map[string]string{}
	for _, suffix := range []string{"", "-wal", "-journal"} {
		if contents, _ := os.ReadFile(path + suffix); len(contents) > 0 {
			digests[suffix] = fmt.Sprintf("%x", sha256.Sum256(contents))
		}
	}
	return digests
}
