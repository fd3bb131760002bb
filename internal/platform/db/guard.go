package db

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/ncruces/go-sqlite3"
)

// storageEpoch names the family of schemas that upgrade into one another.
const storageEpoch = "alcove-1"

// lockPatience outlasts a command that holds the lock just to create the store.
const lockPatience = 2 * time.Second

// ErrInUse means that another process holds the store's lock.
var ErrInUse = errors.New("the store is in use")

// RefusedError says why a store was left untouched.
type RefusedError struct{ Path, Reason string }

func (e *RefusedError) Error() string {
	return fmt.Sprintf("%s %s, so it was left untouched; set ALCOVE_STORAGE_RESET=1 to set it aside and start a clean one",
		e.Path, e.Reason)
}

func refused(err error) bool {
	_, is := errors.AsType[*RefusedError](err)
	return is
}

// prepare leaves the store up to date, and locked if that was asked for. Nothing
// is created, upgraded or set aside except under the lock.
func (s *Store) prepare(ctx context.Context, options Options, steps []step) error {
	if !options.Exclusive {
		// A refusal needs no lock, and says more than that the store is in use.
		applied, err := s.inspect(steps)
		if (err == nil && applied == len(steps)) || (refused(err) && !options.Reset) {
			return err
		}
	}
	if err := take(ctx, s.lock); errors.Is(err, ErrInUse) {
		// A server that was starting may have upgraded it meanwhile.
		if applied, err := s.inspect(steps); err == nil && applied == len(steps) && !options.Exclusive {
			return nil
		}
		return ErrInUse
	} else if err != nil {
		return err
	}
	if !options.Exclusive {
		defer s.lock.Close()
	}

	applied, err := s.inspect(steps)
	if refused(err) && options.Reset {
		applied, err = 0, SetAside(s.path, time.Now())
	}
	if err != nil || applied == len(steps) {
		return err
	}
	return upgrade(s.path, steps, applied, options.Version)
}

// inspect returns how many steps the store has had, without writing to it. If that
// is all of them, its connection becomes the first reader.
func (s *Store) inspect(steps []step) (applied int, err error) {
	path := s.path
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || (err == nil && info.Size() == 0) {
		return 0, nil
	}
	defer func() {
		switch {
		case errors.Is(err, sqlite3.NOTADB), errors.Is(err, sqlite3.CORRUPT):
			err = &RefusedError{path, "is damaged or is not a database"}
		case errors.Is(err, sqlite3.ERROR), // a table or column that every store has is not there
			errors.Is(err, sqlite3.READONLY_ROLLBACK): // no store has a rollback journal
			err = &RefusedError{path, "is not an Alcove store"}
		}
	}()
	c, err := connectReader(path)
	if err != nil {
		return 0, err
	}
	defer func() {
		if err == nil && applied == len(steps) {
			s.idle.put(c)
		} else {
			_ = c.close() // it has only read
		}
	}()

	if used, err := c.Query(`SELECT 1 FROM sqlite_schema`).Exists(); !used || err != nil {
		return 0, err
	}
	epoch, err := Recall(c, "storage_epoch")
	switch {
	case err != nil:
		return 0, err
	case epoch == "":
		return 0, &RefusedError{path, "is not an Alcove store"}
	case epoch != storageEpoch:
		return 0, &RefusedError{path, fmt.Sprintf("is of the storage epoch %q, not this version's %q", epoch, storageEpoch)}
	}

	had, err := Collect(c.Query(`SELECT number, fingerprint FROM data_store_upgrades ORDER BY number`),
		func(s *step) []any { return []any{&s.number, &s.fingerprint} })
	if err != nil {
		return 0, err
	}
	if len(had) == 0 {
		return 0, &RefusedError{path, "has lost its record of upgrade steps"}
	}
	for i, recorded := range had {
		if i >= len(steps) {
			return 0, &RefusedError{path, "was made by a newer version of Alcove"}
		}
		if recorded.number != steps[i].number || recorded.fingerprint != steps[i].fingerprint {
			return 0, &RefusedError{path, fmt.Sprintf("had a different upgrade step %d from this version's", i+1)}
		}
	}
	return len(had), nil
}

// Lock takes a store's lock without opening it, for work on the file itself.
func Lock(ctx context.Context, path string) (io.Closer, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(path + ".lock")
	return lock, take(ctx, lock)
}

func take(ctx context.Context, lock *flock.Flock) error {
	waiting, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	_, err := lock.TryLockContext(waiting, 20*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return ErrInUse
	}
	return err
}

// SetAside renames the store with its log. The log goes first, so that a stop
// halfway never leaves an old log beside a new database.
func SetAside(path string, at time.Time) error {
	for _, suffix := range []string{"-wal", "-shm", "-journal", ""} {
		if err := os.Rename(path+suffix, AsideName(path, at)+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("set the store aside: %w", err)
		}
	}
	return nil
}

// AsideName is what a file is called once it has been set aside.
func AsideName(path string, at time.Time) string {
	return path + ".set-aside-" + at.UTC().Format("20060102T150405.000Z")
}
