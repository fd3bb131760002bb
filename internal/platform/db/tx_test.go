package db

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func note(tx *Tx, text string) int { return tx.Exec(`INSERT INTO notes VALUES (?)`, text) }

func noting(text string) func(*Tx) error {
	return func(tx *Tx) error {
		note(tx, text)
		return nil
	}
}

func TestFirstFailureSticksAndRollsBack(t *testing.T) {
	s := newStore(t)
	err := s.Write(t.Context(), "", func(tx *Tx) error {
		testenv.Equal(t, "rows changed before", note(tx, "a"), 1)
		testenv.Equal(t, "rows changed by the failure", note(tx, "a"), 0)
		testenv.Equal(t, "rows changed after", note(tx, "b"), 0)
		tx.Exec(`another failure`)
		if _, err := tx.Query(`SELECT 1`).Exists(); !errors.Is(err, sqlite3.CONSTRAINT_UNIQUE) {
			t.Errorf("a later query: %v", err)
		}
		testenv.Equal(t, "a failed batch yields", tx.ShouldYield(), true)
		return nil
	})
	if !errors.Is(err, sqlite3.CONSTRAINT_UNIQUE) || !strings.HasPrefix(err.Error(), "INSERT INTO notes") {
		t.Errorf("got %v", err)
	}
	testenv.Must(t, s.Write(t.Context(), "", noting("afterwards")))
	testenv.Equal(t, "notes", notes(t, s), []string{"afterwards"})
}

func TestErrorOrPanicRollsBack(t *testing.T) {
	s, refusal := newStore(t), errors.New("no")
	err := s.WriteBehind(t.Context(), func(tx *Tx) error {
		note(tx, "refused")
		tx.BeforeCommit(func() { t.Error("a refused transaction was finished") })
		return refusal
	})
	if !errors.Is(err, refusal) {
		t.Errorf("got %v", err)
	}
	func() {
		defer func() { testenv.Equal[any](t, "the panic", recover(), "oops") }()
		_ = s.Write(t.Context(), "", func(tx *Tx) error {
			note(tx, "panicked")
			panic("oops")
		})
	}()
	testenv.Must(t, s.Write(t.Context(), "", noting("afterwards")))
	testenv.Equal(t, "notes", notes(t, s), []string{"afterwards"})
}

func TestBeforeCommitRunsLastAndCanFail(t *testing.T) {
	s := newStore(t)
	testenv.Must(t, s.Write(t.Context(), "", func(tx *Tx) error {
		tx.BeforeCommit(func() { note(tx, "second") })
		tx.BeforeCommit(func() { note(tx, "third") })
		return noting("first")(tx)
	}))
	err := s.Write(t.Context(), "", func(tx *Tx) error {
		tx.BeforeCommit(func() { note(tx, "first") })
		return noting("lost")(tx)
	})
	if !errors.Is(err, sqlite3.CONSTRAINT) {
		t.Errorf("got %v", err)
	}
	testenv.Equal(t, "notes", notes(t, s), []string{"first", "second", "third"})
}

func TestWriteThatHasBegunOutlivesItsContext(t *testing.T) {
	s := newStore(t)
	ctx, cancel := context.WithCancel(t.Context())
	testenv.Must(t, s.Write(ctx, "", func(tx *Tx) error {
		cancel()
		return noting("begun")(tx)
	}))
	if err := s.Write(ctx, "", noting("too late")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	testenv.Equal(t, "notes", notes(t, s), []string{"begun"})
}

func TestOnlyAPersonsWriteIsSynced(t *testing.T) {
	s := newStore(t)
	synchronous := func(want string) func(*Tx) error {
		return func(tx *Tx) error {
			testenv.Equal(t, "PRAGMA synchronous", column(t, tx, `PRAGMA synchronous`), []string{want})
			testenv.Equal(t, "PRAGMA foreign_keys", column(t, tx, `PRAGMA foreign_keys`), []string{"1"})
			return nil
		}
	}
	const normal, full = "1", "2"
	testenv.Must(t, s.Write(t.Context(), "", synchronous(full)))
	testenv.Must(t, s.WriteBehind(t.Context(), synchronous(normal)))
	testenv.Must(t, s.WriteFleeting(t.Context(), "", synchronous(normal)))
}

// The clock here is synctest's, which moves only when everyone is waiting.
func TestPeopleGoAheadOfTheNextBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStore(t)
		var people sync.WaitGroup
		testenv.Must(t, s.WriteBehind(t.Context(), func(tx *Tx) error {
			for _, name := range strings.Fields("a b c d e f g h") {
				people.Go(func() {
					if err := s.Write(t.Context(), "", noting("person "+name)); err != nil {
						t.Error(err)
					}
				})
			}
			synctest.Wait()
			testenv.Equal(t, "a batch that has just begun yields", tx.ShouldYield(), false)
			time.Sleep(minBatch)
			testenv.Equal(t, "a batch with people waiting yields", tx.ShouldYield(), true)
			return noting("batch 1")(tx)
		}))
		testenv.Must(t, s.WriteBehind(t.Context(), noting("batch 2")))
		people.Wait()
		order := notes(t, s)
		testenv.Equal(t, "first and last of ten", []string{order[0], order[9]}, []string{"batch 1", "batch 2"})
	})
}

func TestBatchYieldsToTheJobQueueAndToAge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStore(t)
		testenv.Must(t, s.WriteBehind(t.Context(), func(tx *Tx) error {
			time.Sleep(maxBatch - time.Millisecond)
			testenv.Equal(t, "a batch that nobody waits for yields", tx.ShouldYield(), false)
			time.Sleep(time.Millisecond)
			testenv.Equal(t, "an old batch yields", tx.ShouldYield(), true)
			return nil
		}))
		pinged := make(chan error)
		testenv.Must(t, s.WriteBehind(t.Context(), func(tx *Tx) error {
			go func() { pinged <- s.Pool().PingContext(t.Context()) }()
			time.Sleep(minBatch)
			testenv.Equal(t, "a batch that the queue waits for yields", tx.ShouldYield(), true)
			return nil
		}))
		testenv.Must(t, <-pinged)
	})
}

func TestReadersSeeOnlyWhatIsCommittedAndCannotWrite(t *testing.T) {
	s := newStore(t)
	testenv.Must(t, s.WriteBehind(t.Context(), func(tx *Tx) error {
		note(tx, "draft")
		testenv.Equal(t, "in the transaction", column(t, tx, `SELECT text FROM notes`), []string{"draft"})
		testenv.Equal(t, "outside it", notes(t, s), []string{})
		return nil
	}))
	if _, err := s.Read(t.Context()).Query(`DELETE FROM notes RETURNING 1`).Exists(); !errors.Is(err, sqlite3.READONLY) {
		t.Errorf("got %v", err)
	}
	testenv.Equal(t, "notes", notes(t, s), []string{"draft"})
}

func TestScopeStandsInForATable(t *testing.T) {
	s := newStore(t)
	exec(t, s, `INSERT INTO notes VALUES ('public'), ('secret')`)
	const scope Scope = `notes AS (SELECT * FROM main.notes WHERE text <> 'secret')`
	for _, query := range []string{
		`SELECT text FROM notes`,
		"\n\tWITH mine AS (SELECT text FROM notes) SELECT * FROM mine",
		`SELECT (SELECT group_concat(text) FROM notes)`,
	} {
		column(t, s.Read(t.Context()), query) // an unscoped statement is now prepared
		for range cap(s.readers) {
			testenv.Equal(t, query, column(t, s.ReadScoped(t.Context(), scope), query), []string{"public"})
		}
		testenv.Must(t, s.Write(t.Context(), scope, func(tx *Tx) error {
			testenv.Equal(t, query, column(t, tx, query), []string{"public"})
			return nil
		}))
	}
}

func TestCancelledReadStopsAndFreesItsConnection(t *testing.T) {
	s := newStore(t)
	for range cap(s.readers) + 1 {
		ctx, cancel := context.WithCancel(t.Context())
		err := s.Read(ctx).Query(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n`).
			Each(func(Row) error {
				cancel()
				return nil
			})
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
	}
	testenv.Equal(t, "notes", notes(t, s), []string{})
}

func TestQueryMayRunInsideItself(t *testing.T) {
	s := newStore(t)
	exec(t, s, `INSERT INTO notes VALUES ('a'), ('b')`)
	const query = `SELECT text FROM notes ORDER BY 1`
	var pairs []string
	testenv.Must(t, s.Write(t.Context(), "", func(tx *Tx) error {
		return tx.Query(query).Each(func(row Row) error {
			inner := strings.Join(column(t, tx, query), "")
			var outer string
			err := row.Scan(&outer)
			pairs = append(pairs, outer+":"+inner)
			return err
		})
	}))
	testenv.Equal(t, "pairs", pairs, []string{"a:ab", "b:ab"})
}
