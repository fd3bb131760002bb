// Package db is the SQLite store: one writer with short transactions, a small
// read-only pool, and the numbered steps that build and upgrade the schema.
package db

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/driver"
)

const writerPragmas = `
	PRAGMA synchronous = NORMAL;
	PRAGMA cache_size = -24000;
	PRAGMA wal_autocheckpoint = 20000;
	PRAGMA journal_size_limit = 67108864;`

// Options says how to open a store.
type Options struct {
	// Path is the database file. Its folder also holds the lock and the snapshots.
	Path string
	// Steps are those of the upgrades package.
	Steps fs.FS
	// Exclusive holds the lock until Close. A server and a scan need it; commands
	// that only look, or add a row, work beside them without it.
	Exclusive bool
	// LongBatches makes background work faster, for a process that serves nobody.
	LongBatches bool
	// Reset sets a store that would be refused aside, and starts a clean one.
	Reset bool
	// Version is the program's, recorded with each step it applies.
	Version string
	// OnQuery, if set, is told of each query on the read-only pool, scope applied.
	OnQuery func(query string, args []any)
	// OnCommit is for tests. It is asked before each commit, which fails with what it returns.
	OnCommit func() error
	// Trace, if set, has changes written to transaction_log.
	Trace *Trace
}

// Store is the unscoped handle. Jobs and commands hold it; routes never do.
type Store struct {
	path    string
	lock    *flock.Flock
	onQuery func(string, []any)

	onCommit    func() error
	longBatches bool

	// pool holds the one writing connection, which the job queue shares.
	pool *sql.DB
	// writer is that connection. It is touched only while checked out of pool.
	writer        *conn
	peopleWaiting atomic.Int32
	// tracer is nil unless writes are traced. It too is touched only with the writer.
	tracer *tracer

	fullSince    atomic.Pointer[time.Time]
	looksForRoom atomic.Bool

	// readers holds a token for each connection that may yet be borrowed.
	readers chan struct{}
	idle    idleReaders
}

// Open opens the store, creating or upgrading it as needed.
func Open(ctx context.Context, options Options) (*Store, error) {
	steps, err := loadSteps(options.Steps)
	if err != nil {
		return nil, err
	}
	return open(ctx, options, steps)
}

func open(ctx context.Context, options Options, steps []step) (_ *Store, err error) {
	if options.Path, err = filepath.Abs(options.Path); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(options.Path), 0o700); err != nil {
		return nil, err
	}
	s := &Store{path: options.Path, lock: flock.New(options.Path + ".lock"), onQuery: options.OnQuery, longBatches: options.LongBatches}
	s.onCommit = options.OnCommit
	if options.Trace != nil {
		s.tracer = &tracer{Trace: *options.Trace}
	}
	s.makeRoomToOpen()
	if err = s.prepare(ctx, options, steps); err == nil {
		s.pool, err = driver.Open(fileURI(s.path, "_txlock=immediate"), s.writerOpened, s.writerClosing)
	}
	if err != nil {
		return nil, errors.Join(err, s.idle.close(), s.lock.Close())
	}
	s.pool.SetMaxOpenConns(1)
	// More readers than cores only slow the writer down.
	s.readers = make(chan struct{}, min(max(runtime.NumCPU(), 3), 8))
	for range cap(s.readers) {
		s.readers <- struct{}{}
	}
	return s, nil
}

func (s *Store) writerOpened(raw *sqlite3.Conn) (err error) {
	if s.writer, err = adopt(raw); err != nil {
		return err
	}
	if s.tracer != nil {
		err = s.tracer.attach(s.writer)
	}
	return errors.Join(err, raw.Exec(writerPragmas))
}

func (s *Store) writerClosing(*sqlite3.Conn) error {
	if s.writer != nil {
		s.writer.forgetStatements()
	}
	return nil
}

// Close waits for running queries, closes every connection and releases the lock.
func (s *Store) Close() error {
	for range cap(s.readers) {
		<-s.readers
	}
	close(s.readers)
	return errors.Join(s.idle.close(), s.pool.Close(), s.lock.Close())
}

// Pool returns the writing connection as database/sql sees it, for the job queue.
func (s *Store) Pool() *sql.DB { return s.pool }

// Read returns a Reader of everything, on the read-only pool.
func (s *Store) Read(ctx context.Context) Reader { return s.ReadScoped(ctx, "") }

// ReadScoped returns a Reader whose every query runs under scope.
func (s *Store) ReadScoped(ctx context.Context, scope Scope) Reader {
	return pooledReader{s, ctx, scope}
}

type pooledReader struct {
	store *Store
	ctx   context.Context
	scope Scope
}

func (r pooledReader) Query(query string, args ...any) Rows {
	return func(visit func(Row) error) error {
		return r.borrow(func(held heldReader) error { return held.Query(query, args...)(visit) })
	}
}

// ReadTogether runs several queries on one connection and one snapshot, so each finds
// the last one's pages in the cache. The pool is small, so queries must use no other Reader.
func (s *Store) ReadTogether(ctx context.Context, scope Scope, queries func(Reader) error) error {
	return pooledReader{s, ctx, scope}.borrow(func(held heldReader) (err error) {
		if err := held.conn.run("", "BEGIN", nil, nil); err != nil {
			return err
		}
		defer func() {
			if held.conn.raw.SetInterrupt(context.Background()); !held.conn.raw.GetAutocommit() {
				err = cmp.Or(err, held.conn.run("", "ROLLBACK", nil, nil))
			}
		}()
		return queries(held)
	})
}

func (r pooledReader) borrow(use func(heldReader) error) (err error) {
	select {
	case _, open := <-r.store.readers:
		if !open {
			return sql.ErrConnDone
		}
	case <-r.ctx.Done():
		return r.ctx.Err()
	}
	defer func() { r.store.readers <- struct{}{} }()
	reader := r.store.idle.take()
	if reader == nil {
		if reader, err = connectReader(r.store.path); err != nil {
			return fmt.Errorf("open a reading connection: %w", err)
		}
	}
	defer r.store.idle.put(reader)
	defer reader.raw.SetInterrupt(reader.raw.SetInterrupt(r.ctx))
	if err = use(heldReader{r, reader}); errors.Is(err, sqlite3.INTERRUPT) {
		return r.ctx.Err()
	}
	return err
}

type heldReader struct {
	pooledReader
	conn *conn
}

func (r heldReader) Query(query string, args ...any) Rows {
	return func(visit func(Row) error) error {
		if r.store.onQuery != nil {
			r.store.onQuery(r.conn.scoped(r.scope, query), args)
		}
		return r.conn.run(r.scope, query, args, visit)
	}
}
