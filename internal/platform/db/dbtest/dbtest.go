// Package dbtest gives a test a real store, for code that needs no more of Alcove than that.
package dbtest

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/db/upgrades"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// Store is a db.Store whose failures end the test.
type Store struct {
	*db.Store
	t testing.TB
}

// New opens an empty store that is checked for damage, and closed, when the test ends.
func New(t testing.TB) Store {
	t.Helper()
	store, err := db.Open(t.Context(), db.Options{Path: filepath.Join(t.TempDir(), "library.db"), Steps: upgrades.Steps, Exclusive: true})
	testenv.Must(t, err)
	t.Cleanup(func() {
		damage, err := store.Damage(context.Background())
		testenv.Equal(t, "damage", damage, nil)
		testenv.Must(t, store.Close())
		testenv.Must(t, err)
	})
	return Store{store, t}
}

// Try makes a change that may be refused.
func (s Store) Try(change func(*db.Tx) error) error { return s.WriteBehind(s.t.Context(), change) }

// Change makes a change that must succeed.
func (s Store) Change(change func(*db.Tx) error) {
	s.t.Helper()
	testenv.Must(s.t, s.Try(change))
}

// Do is Change for what returns no error of its own.
func (s Store) Do(change func(*db.Tx)) {
	s.t.Helper()
	s.Change(func(tx *db.Tx) error {
		change(tx)
		return nil
	})
}

// Exec runs one statement.
func (s Store) Exec(statement string, args ...any) {
	s.t.Helper()
	s.Do(func(tx *db.Tx) { tx.Exec(statement, args...) })
}

// Strings returns the one column of a query.
func (s Store) Strings(query string, args ...any) []string {
	s.t.Helper()
	values, err := db.Column[string](s.Read(s.t.Context()).Query(query, args...))
	testenv.Must(s.t, err)
	return values
}
