package db

import (
	"context"
	"errors"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestReadingTogetherSeesOneSnapshotUnderItsScope(t *testing.T) {
	s := newStore(t)
	exec(t, s, `INSERT INTO notes VALUES ('first'), ('hidden')`)
	testenv.Must(t, s.ReadTogether(t.Context(), `notes AS (SELECT * FROM main.notes WHERE text <> 'hidden')`, func(read Reader) error {
		testenv.Equal(t, "before", column(t, read, `SELECT text FROM notes`), []string{"first"})
		exec(t, s, `INSERT INTO notes VALUES ('second')`)
		testenv.Equal(t, "after a write", column(t, read, `SELECT text FROM notes`), []string{"first"})
		return nil
	}))
}

func TestHoweverReadingTogetherEndsItsConnectionGoesBackFresh(t *testing.T) {
	s, refusal := newStore(t), errors.New("no")
	var written []string
	for _, c := range []struct {
		ending string
		end    func(Reader, context.CancelFunc) error
		want   error
	}{
		{"success", func(Reader, context.CancelFunc) error { return nil }, nil},
		{"an error", func(Reader, context.CancelFunc) error { return refusal }, refusal},
		{"a panic", func(Reader, context.CancelFunc) error { panic(refusal) }, refusal},
		{"a caller who has gone", func(read Reader, cancel context.CancelFunc) error {
			cancel()
			return read.Query(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n`).Scan(new(int))
		}, context.Canceled},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		err := func() (err error) {
			defer func() {
				if cause, panicked := recover().(error); panicked {
					err = cause
				}
			}()
			return s.ReadTogether(ctx, "", func(read Reader) error {
				column(t, read, `SELECT text FROM notes`)
				return c.end(read, cancel)
			})
		}()
		if cancel(); !errors.Is(err, c.want) {
			t.Errorf("%s gives %v", c.ending, err)
		}
		exec(t, s, `INSERT INTO notes VALUES (?)`, c.ending)
		written = append(written, c.ending)
		testenv.Equal(t, "connections in the pool", len(s.readers), cap(s.readers))
		testenv.Equal(t, "after "+c.ending, notes(t, s), written)
		testenv.Equal(t, "connections opened for reads that took turns", len(s.idle.conns), 1)
	}
}
