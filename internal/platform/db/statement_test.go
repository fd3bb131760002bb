package db_test

import (
	"testing"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/db/dbtest"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestAStatementRunAgainSeesEachNewArgument(t *testing.T) {
	testenv.Must(t, dbtest.New(t).Write(t.Context(), "", func(tx *db.Tx) error {
		number, list := 1, []int{1}
		var got []string
		run := func(arg any) {
			var text string
			testenv.Must(t, tx.Query(`SELECT quote(?)`, arg).Scan(&text))
			got = append(got, text)
		}
		for _, arg := range []any{nil, "a", "a", nil, &number, "a", &number} {
			run(arg)
		}
		number = 2
		run(&number)
		run(db.JSON(list))
		list[0] = 2
		run(db.JSON(list))
		testenv.Equal(t, "values", got, []string{"NULL", "'a'", "'a'", "NULL", "1", "'a'", "1", "2", "'[1]'", "'[2]'"})
		return nil
	}))
}

func TestNothingIsKeptOfATransactionThatGoesWrong(t *testing.T) {
	for name, wrong := range map[string]func(*db.Tx){
		"a query that SQLite rolls back": func(tx *db.Tx) {
			_, _ = tx.Query(`INSERT OR ROLLBACK INTO storage_metadata SELECT * FROM storage_metadata RETURNING 1`).Exists()
		},
		"two statements as one": func(tx *db.Tx) { tx.Exec(`SELECT 1; SELECT 2`) },
		"a last step's own last step": func(tx *db.Tx) {
			tx.BeforeCommit(func() { tx.BeforeCommit(func() { tx.Exec(`nonsense`) }) })
		},
	} {
		store := dbtest.New(t)
		err := store.Write(t.Context(), "", func(tx *db.Tx) error {
			db.Remember(tx, "before", "kept")
			wrong(tx)
			db.Remember(tx, "after", "kept")
			return nil
		})
		kept, _ := db.Column[string](store.Read(t.Context()).Query(`SELECT key FROM storage_metadata WHERE value = 'kept'`))
		if err == nil || len(kept) > 0 {
			t.Errorf("%s: error %v, and %q kept", name, err, kept)
		}
	}
}
