package db

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"github.com/ncruces/go-sqlite3"
)

// Values returns every column as it is stored: nil, int64, float64, string or []byte.
func (r Row) Values() []any {
	values := make([]any, r.stmt.ColumnCount())
	for i := range values {
		switch r.stmt.ColumnType(i) {
		case sqlite3.INTEGER:
			values[i] = r.stmt.ColumnInt64(i)
		case sqlite3.FLOAT:
			values[i] = r.stmt.ColumnFloat(i)
		case sqlite3.TEXT:
			values[i] = r.stmt.ColumnText(i)
		case sqlite3.BLOB:
			values[i] = r.stmt.ColumnBlob(i, []byte{})
		}
	}
	return values
}

// ReadApart runs long queries on one snapshot, on a connection of their own with a small
// cache, so that they neither hold up the pool nor grow with the store. They may be nested.
func (s *Store) ReadApart(ctx context.Context, queries func(Reader) error) (err error) {
	c, err := connect(s.path, sqlite3.OPEN_READONLY)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.close()) }()
	c.raw.SetInterrupt(ctx)
	if err = c.raw.Exec(`BEGIN`); err == nil {
		err = queries(c)
	}
	if errors.Is(err, sqlite3.INTERRUPT) {
		return ctx.Err()
	}
	return err
}

// Fill loads rows, in any order, into a store that nobody else uses: no trigger fires, and no reference is checked.
func (s *Store) Fill(ctx context.Context, load func(*Tx) error) error {
	conn, err := s.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	raw := s.writer.raw
	enforce := func(on bool) error {
		_, keys := raw.Config(sqlite3.DBCONFIG_ENABLE_FKEY, on)
		_, triggers := raw.Config(sqlite3.DBCONFIG_ENABLE_TRIGGER, on)
		return cmp.Or(keys, triggers)
	}
	if err := enforce(false); err != nil {
		return err
	}
	return cmp.Or(s.transact(ctx, conn, "", load), enforce(true))
}

// Try runs a step that a constraint may refuse. If one does, the step is undone and the transaction goes on.
func (tx *Tx) Try(step func() error) (refused bool, err error) {
	deferred := len(tx.beforeCommit)
	tx.Exec(`SAVEPOINT attempt`)
	if tx.err != nil {
		return false, tx.err
	}
	err = step()
	if err = cmp.Or(tx.err, err); Violation(err) {
		refused, err, tx.err, tx.beforeCommit = true, nil, nil, tx.beforeCommit[:deferred]
		tx.Exec(`ROLLBACK TO attempt`)
	}
	tx.Exec(`RELEASE attempt`)
	return refused, cmp.Or(err, tx.err)
}

// Err returns the failure that the transaction will end with, so that long work can stop early.
func (tx *Tx) Err() error { return tx.err }

// Violation reports whether the schema refused a row.
func Violation(err error) bool {
	return errors.Is(err, sqlite3.CONSTRAINT) || errors.Is(err, sqlite3.MISMATCH)
}

// Fingerprints returns those of the upgrade steps, in order.
func Fingerprints(files fs.FS) ([]string, error) {
	steps, err := loadSteps(files)
	fingerprints := make([]string, len(steps))
	for i, s := range steps {
		fingerprints[i] = s.fingerprint
	}
	return fingerprints, err
}

// OpenAt is Open for the store as it was after the first so many steps.
func OpenAt(ctx context.Context, options Options, count int) (*Store, error) {
	steps, err := loadSteps(options.Steps)
	if err != nil {
		return nil, err
	}
	return open(ctx, options, steps[:min(count, len(steps))])
}
