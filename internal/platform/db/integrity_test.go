package db

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestDamageIsFound(t *testing.T) {
	edit := func(change func(contents []byte)) func(*testing.T, string) {
		return func(t *testing.T, path string) {
			contents, err := os.ReadFile(path)
			testenv.Must(t, err)
			change(contents)
			testenv.Must(t, os.WriteFile(path, contents, 0o600))
		}
	}
	for name, c := range map[string]struct {
		harm func(t *testing.T, path string)
		says string
	}{
		"none": {func(*testing.T, string) {}, ""},
		"a broken reference": {func(t *testing.T, path string) {
			tamper(t, path, `PRAGMA foreign_keys = OFF; INSERT INTO tags VALUES ('x'), ('y')`)
		}, "2 rows of tags refer to missing rows of notes"},
		"an index that disagrees with its table": {edit(func(contents []byte) {
			contents[bytes.Index(contents, []byte("first"))] = 'F'
		}), "missing from index"},
		"a page of zeros": {edit(func(contents []byte) { clear(contents[len(contents)-4096:]) }), "malformed"},
	} {
		t.Run(name, func(t *testing.T) {
			options, steps := Options{Path: storePath(t)}, stepsOf(t, makeNotes, makeTags)
			visit(t, options, steps, nil)
			c.harm(t, options.Path)
			visit(t, options, steps, func(s *Store) {
				faults, err := s.Damage(t.Context())
				testenv.Must(t, err)
				if all := strings.Join(faults, "\n"); !strings.Contains(all, c.says) || (all == "") != (c.says == "") {
					t.Errorf("got %q, want %q", faults, c.says)
				}
			})
		})
	}
}

func TestTablesLeavesOutSQLitesOwn(t *testing.T) {
	steps := stepsOf(t, `CREATE VIRTUAL TABLE words USING fts5 (text); CREATE VIEW one AS SELECT 1`)
	visit(t, Options{Path: storePath(t)}, steps, func(s *Store) {
		tables, err := Tables(s.Read(t.Context()))
		testenv.Must(t, err)
		testenv.Equal(t, "tables", tables, []string{"application_events", "data_store_upgrades", "storage_metadata", "words"})
	})
}
