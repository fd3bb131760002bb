package db

import (
	"path/filepath"
	"reflect"
	"testing"
	"time"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func storePath(t testing.TB) string { return filepath.Join(t.TempDir(), "database", "library.db") }

// newStore returns a store with the real schema and a table, notes, to play with.
func newStore(t testing.TB) *Store {
	t.Helper()
	s, err := Open(t.Context(), Options{Path: storePath(t), Exclusive: true})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	exec(t, s, `CREATE TABLE notes (text UNIQUE)`)
	return s
}

func exec(t testing.TB, s *Store, statement string, args ...any) {
	t.Helper()
	must(t, s.Write(t.Context(), "", func(tx *Tx) error {
		tx.Exec(statement, args...)
		return nil
	}))
}

func column(t testing.TB, read Reader, query string, args ...any) []string {
	t.Helper()
	values, err := Column[string](read.Query(query, args...))
	must(t, err)
	return values
}

func notes(t testing.TB, s *Store) []string {
	t.Helper()
	return column(t, s.Read(t.Context()), `SELECT text FROM notes ORDER BY rowid`)
}

// eventually waits for a condition. The limit only keeps a failing test from hanging.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}
