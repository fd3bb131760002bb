package db

import (
	"path/filepath"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/db/upgrades"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func storePath(t testing.TB) string { return filepath.Join(t.TempDir(), "database", "library.db") }

// newStore returns a store with the real schema and a table, notes, to play with.
func newStore(t testing.TB) *Store {
	t.Helper()
	s, err := Open(t.Context(), Options{Path: storePath(t), Steps: upgrades.Steps, Exclusive: true})
	testenv.Must(t, err)
	t.Cleanup(func() { testenv.Must(t, s.Close()) })
	exec(t, s, `CREATE TABLE notes (text UNIQUE)`)
	return s
}

func exec(t testing.TB, s *Store, statement string, args ...any) {
	t.Helper()
	testenv.Must(t, s.Write(t.Context(), "", func(tx *Tx) error {
		tx.Exec(statement, args...)
		return nil
	}))
}

func column(t testing.TB, read Reader, query string, args ...any) []string {
	t.Helper()
	values, err := Column[string](read.Query(query, args...))
	testenv.Must(t, err)
	return values
}

func notes(t testing.TB, s *Store) []string {
	t.Helper()
	return column(t, s.Read(t.Context()), `SELECT text FROM notes ORDER BY rowid`)
}
