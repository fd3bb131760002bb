package db

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/ncruces/go-sqlite3"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// killedWhile leaves at path what a kill would, after statements have run on a new database.
func killedWhile(t *testing.T, path, statements string) {
	t.Helper()
	live := filepath.Join(t.TempDir(), "live.db")
	raw, err := sqlite3.OpenFlags(live, sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE)
	testenv.Must(t, err)
	defer raw.Close()
	testenv.Must(t, raw.Exec(statements))
	for suffix := range bytesOf(t, live) {
		contents, err := os.ReadFile(live + suffix)
		testenv.Must(t, err)
		testenv.Must(t, os.WriteFile(path+suffix, contents, 0o600))
	}
	if len(bytesOf(t, path)) != 2 {
		t.Fatal("no log or journal was left")
	}
}

func TestUnusableStoresAreRefusedUntouchedAndSetAsideByReset(t *testing.T) {
	ours := func(statements string) func(*testing.T, string) {
		return func(t *testing.T, path string) {
			visit(t, Options{Path: path}, stepsOf(t, makeNotes), nil)
			tamper(t, path, statements)
		}
	}
	madeBy := func(later ...string) func(*testing.T, string) {
		return func(t *testing.T, path string) { visit(t, Options{Path: path}, stepsOf(t, later...), nil) }
	}
	const foreign = "is not an Alcove store"
	for name, c := range map[string]struct {
		make func(t *testing.T, path string)
		says string
	}{
		"not a database": {func(t *testing.T, path string) {
			testenv.Must(t, os.WriteFile(path, []byte(strings.Repeat("Dear diary. ", 100)), 0o600))
		}, "is damaged or is not a database"},
		"cut short": {func(t *testing.T, path string) {
			madeBy(makeNotes)(t, path)
			testenv.Must(t, os.Truncate(path, 5000))
		}, "is damaged or is not a database"},
		"another program's": {func(t *testing.T, path string) { tamper(t, path, `CREATE TABLE recipes (name)`) }, foreign},
		"another program's, with our table names": {func(t *testing.T, path string) {
			tamper(t, path, `CREATE TABLE storage_metadata (a); CREATE TABLE data_store_upgrades (b)`)
		}, foreign},
		"another program's, with a log": {func(t *testing.T, path string) {
			killedWhile(t, path, `PRAGMA journal_mode = WAL; CREATE TABLE recipes (name)`)
		}, foreign},
		"another program's, killed in a write": {func(t *testing.T, path string) {
			killedWhile(t, path, `CREATE TABLE recipes (name); PRAGMA cache_size = 1; BEGIN; INSERT INTO recipes VALUES (zeroblob(200000))`)
		}, foreign},
		"another epoch":  {ours(`UPDATE storage_metadata SET value = 'alcove-2'`), `is of the storage epoch "alcove-2"`},
		"no epoch":       {ours(`DELETE FROM storage_metadata`), foreign},
		"newer":          {madeBy(makeNotes, makeTags), "was made by a newer version"},
		"a changed step": {madeBy(makeNotes + " "), "had a different upgrade step 2"},
		"a step missing": {ours(`DELETE FROM data_store_upgrades WHERE number = 1`), "had a different upgrade step 1"},
		"no steps":       {ours(`DELETE FROM data_store_upgrades`), "has lost its record of upgrade steps"},
		"another ledger": {ours(`ALTER TABLE data_store_upgrades DROP COLUMN fingerprint`), foreign},
	} {
		t.Run(name, func(t *testing.T) {
			path, steps := filepath.Join(t.TempDir(), "library.db"), stepsOf(t, makeNotes)
			c.make(t, path)
			before := bytesOf(t, path)
			for _, exclusive := range []bool{true, false} {
				_, err := open(t.Context(), Options{Path: path, Exclusive: exclusive}, steps)
				if !refused(err) || !strings.HasPrefix(err.Error(), path+" "+c.says) || !strings.Contains(err.Error(), "ALCOVE_STORAGE_RESET=1") {
					t.Fatalf("got %v", err)
				}
				testenv.Equal(t, "the store's bytes", bytesOf(t, path), before)
			}

			visit(t, Options{Path: path, Reset: true}, steps, func(s *Store) { testenv.Equal(t, "notes", notes(t, s), []string{"first"}) })
			aside, _ := filepath.Glob(path + ".set-aside-*Z")
			if len(aside) != 1 {
				t.Fatalf("set aside: %q", aside)
			}
			testenv.Equal(t, "the bytes set aside", bytesOf(t, aside[0]), before)
		})
	}
}

func TestResetLeavesAUsableStoreAlone(t *testing.T) {
	path := storePath(t)
	visit(t, Options{Path: path}, stepsOf(t, makeNotes), func(s *Store) { exec(t, s, `INSERT INTO notes VALUES ('kept')`) })
	for _, steps := range [][]step{stepsOf(t, makeNotes), stepsOf(t, makeNotes, makeTags)} {
		visit(t, Options{Path: path, Reset: true, Exclusive: true}, steps, func(s *Store) {
			testenv.Equal(t, "notes", notes(t, s), []string{"first", "kept"})
		})
	}
}

func TestOneProcessHoldsTheLock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path, steps := storePath(t), stepsOf(t, makeNotes)
		visit(t, Options{Path: path, Exclusive: true}, steps, func(server *Store) {
			try := func(options Options, steps []step) error {
				options.Path = path
				_, err := open(t.Context(), options, steps)
				return err
			}
			for what, err := range map[string]error{
				"a second server":      try(Options{Exclusive: true}, steps),
				"an upgrade beside it": try(Options{}, stepsOf(t, makeNotes, makeTags)),
				"a reset beside it":    try(Options{Reset: true}, stepsOf(t)),
			} {
				if !errors.Is(err, ErrInUse) {
					t.Errorf("%s: %v", what, err)
				}
			}
			if err := try(Options{}, stepsOf(t)); !refused(err) {
				t.Errorf("an older command beside it: %v", err)
			}

			visit(t, Options{Path: path}, steps, func(command *Store) { exec(t, command, `INSERT INTO notes VALUES ('beside')`) })
			testenv.Equal(t, "notes", notes(t, server), []string{"first", "beside"})
			if err := try(Options{Exclusive: true}, steps); !errors.Is(err, ErrInUse) {
				t.Errorf("a second server, after a command has closed: %v", err)
			}
		})
		visit(t, Options{Path: path, Exclusive: true}, steps, nil)
	})
}

func TestCommandThatMadeTheStoreDoesNotKeepTheLock(t *testing.T) {
	path := storePath(t)
	visit(t, Options{Path: path}, stepsOf(t), func(*Store) {
		visit(t, Options{Path: path, Exclusive: true}, stepsOf(t), nil)
	})
}

func TestCommandsThatStartTogetherMakeOneStore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path, steps := storePath(t), stepsOf(t, makeNotes)
		var commands sync.WaitGroup
		for range 4 {
			commands.Go(func() {
				s, err := open(context.Background(), Options{Path: path}, steps)
				if err == nil {
					err = s.Close()
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		commands.Wait()
		visit(t, Options{Path: path}, steps, func(s *Store) { testenv.Equal(t, "notes", notes(t, s), []string{"first"}) })
	})
}
