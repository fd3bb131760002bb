package db

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/ncruces/go-sqlite3"
)

const (
	// A batch ends after minBatch if anyone wants the connection, and after
	// maxBatch regardless, so that what it wrote shows up and survives a kill.
	minBatch = 15 * time.Millisecond
	maxBatch = 400 * time.Millisecond
	// longBatch rewrites the same index pages less often, but takes long to commit.
	longBatch = 2 * time.Second
	// maxYield keeps a steady stream of people's writes from starving a scan.
	maxYield = 100 * time.Millisecond
	// batchGap gives another process, which can only poll for the lock, its turn.
	batchGap = 2 * time.Millisecond
)

// Tx is a write transaction. Its first failure sticks: later statements do
// nothing, queries return that failure, and the transaction rolls back with it.
type Tx struct {
	// Now is when the transaction began, to the stored precision. All that it
	// writes shares this time.
	Now time.Time

	store        *Store
	sql          *sql.Tx
	scope        Scope
	began        time.Time
	waitsAtStart int64
	err          error
	beforeCommit []func()
}

// Write runs a person's change under scope. It goes ahead of background work,
// and is on disk when Write returns.
func (s *Store) Write(ctx context.Context, scope Scope, change func(*Tx) error) error {
	s.peopleWaiting.Add(1)
	conn, err := s.pool.Conn(ctx)
	s.peopleWaiting.Add(-1)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := s.writer.raw.Exec(`PRAGMA synchronous = FULL`); err != nil {
		return err
	}
	defer s.writer.raw.Exec(`PRAGMA synchronous = NORMAL`) //nolint:errcheck // failing leaves the safer setting
	return s.transact(ctx, conn, scope, change)
}

// WriteFleeting runs, under scope, a change that is soon out of date, as a heartbeat is.
// It does not wait for the disk, so a power cut may lose it.
func (s *Store) WriteFleeting(ctx context.Context, scope Scope, change func(*Tx) error) error {
	s.peopleWaiting.Add(1)
	conn, err := s.pool.Conn(ctx)
	s.peopleWaiting.Add(-1)
	if err != nil {
		return err
	}
	defer conn.Close()
	return s.transact(ctx, conn, scope, change)
}

// WriteBehind runs background work that can be done again. It lets people go
// first, and survives a kill but perhaps not a power cut.
func (s *Store) WriteBehind(ctx context.Context, change func(*Tx) error) error {
	for start := time.Now(); s.peopleWaiting.Load() > 0 && time.Since(start) < maxYield; {
		time.Sleep(time.Millisecond)
	}
	conn, err := s.pool.Conn(ctx)
	if err != nil {
		return err
	}
	began := time.Now()
	defer func() {
		conn.Close()
		if time.Since(began) >= maxBatch {
			time.Sleep(batchGap)
		}
	}()
	return s.transact(ctx, conn, "", change)
}

func (s *Store) transact(ctx context.Context, conn *sql.Conn, scope Scope, change func(*Tx) error) (err error) {
	defer func() { s.noteFailure(err) }()
	s.tracer.begin()
	// On cancellation database/sql would roll back from another goroutine, while
	// this one is using the connection.
	sqlTx, err := conn.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return err
	}
	defer sqlTx.Rollback() //nolint:errcheck // does nothing after a commit
	now := time.Now()
	tx := &Tx{
		Now: now.UTC().Truncate(time.Millisecond), began: now,
		store: s, sql: sqlTx, scope: scope, waitsAtStart: s.pool.Stats().WaitCount,
	}
	if err := change(tx); err != nil && !errors.Is(err, tx.err) {
		return errors.Join(tx.err, err)
	}
	for i := 0; i < len(tx.beforeCommit); i++ { // each may add more
		tx.beforeCommit[i]()
	}
	s.tracer.record(tx)
	if tx.err == nil && s.onCommit != nil {
		tx.err = s.onCommit()
	}
	if tx.err != nil {
		return tx.err
	}
	return sqlTx.Commit()
}

// Exec runs a statement and returns how many rows it changed.
func (tx *Tx) Exec(statement string, args ...any) int {
	if tx.err == nil {
		tx.err = tx.store.writer.run(tx.scope, statement, args, nil)
	}
	if tx.err != nil {
		return 0
	}
	return int(tx.store.writer.raw.Changes())
}

// Query reads, seeing what the transaction has written.
func (tx *Tx) Query(query string, args ...any) Rows {
	return func(visit func(Row) error) error {
		if tx.err != nil {
			return tx.err
		}
		err := tx.store.writer.run(tx.scope, query, args, visit)
		// SQLite may have rolled back by itself, and would commit what follows piecemeal.
		if _, failed := errors.AsType[*sqlite3.Error](err); failed || tx.store.writer.raw.GetAutocommit() {
			tx.err = cmp.Or(tx.err, err)
		}
		return err
	}
}

// WithoutScope runs a step that must see every row, such as one that keeps a
// table true for everyone. The caller has first found, in scope, what it acts on.
func (tx *Tx) WithoutScope(step func() error) error {
	defer func(scope Scope) { tx.scope = scope }(tx.scope)
	tx.scope = ""
	return step()
}

// LastRowID is the integer key of the row that was inserted last.
func (tx *Tx) LastRowID() int64 { return tx.store.writer.raw.LastInsertRowID() }

// BeforeCommit defers statements to the end of the transaction, in order.
func (tx *Tx) BeforeCommit(finish func()) { tx.beforeCommit = append(tx.beforeCommit, finish) }

// ShouldYield tells a batch to end: it has run long, or someone is waiting.
func (tx *Tx) ShouldYield() bool {
	age := time.Since(tx.began)
	if tx.err != nil || age >= longBatch || (age >= maxBatch && !tx.store.longBatches) {
		return true
	}
	return age >= minBatch &&
		(tx.store.peopleWaiting.Load() > 0 || tx.store.pool.Stats().WaitCount > tx.waitsAtStart)
}

// SQL returns the transaction as database/sql sees it, for the job queue.
func (tx *Tx) SQL() *sql.Tx { return tx.sql }
