package db

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/alcove-library/alcove/internal/platform/db/upgrades"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestFillSuspendsTheChecksThatTrySurvives(t *testing.T) {
	first, err := upgrades.Steps.ReadFile("0001_store.sql")
	testenv.Must(t, err)
	s, err := Open(t.Context(), Options{Path: storePath(t), Steps: fstest.MapFS{"0001_store.sql": {Data: append(first, `
		CREATE TABLE birds (name TEXT PRIMARY KEY, parent TEXT REFERENCES birds);
		CREATE TRIGGER no_cuckoos BEFORE INSERT ON birds WHEN new.name LIKE 'cuckoo%' BEGIN SELECT raise(ABORT, 'no'); END;`...)}}})
	testenv.Must(t, err)
	defer s.Close()
	const insert = `INSERT INTO birds VALUES (?, ?)`
	testenv.Must(t, s.Fill(t.Context(), func(tx *Tx) error {
		tx.Exec(insert, "cuckoo", "nobody")
		return nil
	}))
	testenv.Must(t, s.Write(t.Context(), "", func(tx *Tx) error {
		for name, parent := range map[string]any{"cuckoo too": nil, "orphan": "nobody", "wren": nil} {
			refused, err := tx.Try(func() error {
				tx.Exec(insert, "egg of "+name, nil)
				tx.Exec(insert, name, parent)
				return nil
			})
			if refused != (name != "wren") || err != nil {
				t.Errorf("%s: refused is %v, with %v", name, refused, err)
			}
		}
		return nil
	}))
	if got := column(t, s.Read(t.Context()), `SELECT name FROM birds ORDER BY 1`); !slices.Equal(got, []string{"cuckoo", "egg of wren", "wren"}) {
		t.Errorf("got %q", got)
	}
}
