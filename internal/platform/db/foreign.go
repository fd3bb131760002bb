package db

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ncruces/go-sqlite3"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

const copyAttempts = 3

// ReadForeign runs queries on another program's database. Even a reader writes beside a database that has a
// write-ahead log, so SQLite is only ever shown a private copy. Queries may be nested.
func ReadForeign(ctx context.Context, path string, queries func(Reader) error) (err error) {
	original, err := filepath.EvalSymlinks(path) // its log lies beside the real file
	if err != nil {
		return fmt.Errorf("%s cannot be read: %w", path, problem.Cause(err))
	}
	if info, err := os.Stat(original); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file; name the database itself", path)
	}
	scratch, err := os.MkdirTemp("", "alcove-import-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	private := filepath.Join(scratch, "copy.db")
	if err := copyAtRest(ctx, original, private); err != nil {
		return err
	}
	switch err := readCopy(ctx, private, queries); {
	case errors.Is(err, sqlite3.INTERRUPT):
		return ctx.Err()
	case errors.Is(err, sqlite3.NOTADB):
		return fmt.Errorf("%s is not an SQLite database", path)
	case errors.Is(err, sqlite3.CORRUPT):
		return fmt.Errorf("%s is damaged or cut short", path)
	default:
		return err
	}
}

func readCopy(ctx context.Context, path string, queries func(Reader) error) error {
	c, err := connect(path, sqlite3.OPEN_READWRITE) // to replay the log
	if err != nil {
		return err
	}
	c.raw.SetInterrupt(ctx)
	if err = c.raw.Exec(`PRAGMA locking_mode = EXCLUSIVE; PRAGMA trusted_schema = OFF; PRAGMA query_only = ON`); err == nil {
		err = queries(c)
	}
	return errors.Join(err, c.close())
}

// copyAtRest copies a database with its logs, until none of them has changed meanwhile.
func copyAtRest(ctx context.Context, from, to string) error {
	suffixes := []string{"", "-wal", "-journal"}
	stamp := func() (stamps string) {
		for _, suffix := range suffixes {
			if info, err := os.Stat(from + suffix); err == nil {
				stamps += fmt.Sprintln(suffix, info.Size(), info.ModTime().UnixNano())
			}
		}
		return stamps
	}
	for range copyAttempts {
		before := stamp()
		for _, suffix := range suffixes {
			if err := errors.Join(ctx.Err(), copyIfThere(from+suffix, to+suffix)); err != nil {
				return err
			}
		}
		if stamp() == before {
			return nil
		}
	}
	return fmt.Errorf("%s keeps changing; stop its server, and try again", from)
}

func copyIfThere(from, to string) error {
	source, err := os.Open(from)
	if errors.Is(err, fs.ErrNotExist) {
		return os.RemoveAll(to) // an earlier attempt's
	} else if err != nil {
		return fmt.Errorf("%s cannot be read: %w", from, problem.Cause(err))
	}
	defer source.Close()
	target, err := os.Create(to)
	if err == nil {
		_, err = io.Copy(target, source)
		err = errors.Join(err, target.Close())
	}
	if err != nil {
		return fmt.Errorf("%s cannot be copied to %s: %w", from, os.TempDir(), problem.Cause(err))
	}
	return nil
}
