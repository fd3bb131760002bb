package db

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"
)

// step is one file of upgrades/, named NNNN_feature.sql.
type step struct {
	number      int
	name        string
	fingerprint string
	sql         string
}

func loadSteps(files fs.FS) ([]step, error) {
	names, err := fs.Glob(files, "*.sql")
	if err != nil {
		return nil, err
	}
	steps := make([]step, len(names))
	for i, file := range names {
		digits, name, _ := strings.Cut(strings.TrimSuffix(file, ".sql"), "_")
		if number, _ := strconv.Atoi(digits); number != i+1 {
			return nil, fmt.Errorf("upgrade step %s should be number %d", file, i+1)
		}
		content, err := fs.ReadFile(files, file)
		if err != nil {
			return nil, err
		}
		sum := sha256.Sum256(content)
		steps[i] = step{i + 1, name, hex.EncodeToString(sum[:]), string(content)}
	}
	return steps, nil
}

// upgrade applies the remaining steps in one transaction, so a failure or a kill
// leaves a store that the previous version still opens.
func upgrade(path string, steps []step, applied int, version string) (err error) {
	c, err := connect(path, sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.close()) }() // closing rolls back

	if applied == 0 {
		// Starting a write-ahead log is itself a write. A kill must not leave a
		// rollback journal of it, which only a writer could clear.
		if err := c.raw.Exec(`PRAGMA journal_mode = OFF`); err != nil {
			return err
		}
	} else if err := snapshot(c, filepath.Join(filepath.Dir(path), "snapshots"), applied); err != nil {
		return fmt.Errorf("the store was not upgraded, because a snapshot could not be taken first: %w", err)
	}
	// Foreign keys are checked at the end, so that a step can rebuild a table
	// without its rows' dependants going with it.
	if err := c.raw.Exec(`PRAGMA journal_mode = WAL; PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE`); err != nil {
		return err
	}
	for _, s := range steps[applied:] {
		if err := c.raw.Exec(s.sql); err != nil {
			return fmt.Errorf("upgrade step %d (%s) failed, and the store is as it was: %w", s.number, s.name, err)
		}
		err := c.run("", `INSERT INTO data_store_upgrades VALUES (?, ?, ?, ?, ?)`,
			[]any{s.number, s.name, s.fingerprint, time.Now(), version}, nil)
		if err != nil {
			return err
		}
	}
	broken, err := brokenReferences(c)
	if err != nil {
		return err
	}
	if len(broken) > 0 {
		return fmt.Errorf("the upgrade was undone, because %s", broken[0])
	}
	return c.raw.Exec(`COMMIT`)
}

// snapshot copies the store into dir. The copy gets its name only when it is whole.
// It replaces an earlier one of the same step, so that a server restarted again
// and again into a failing upgrade does not fill the disk.
func snapshot(c *conn, dir string, applied int) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	draft := filepath.Join(dir, "unfinished.db")
	if err := os.Remove(draft); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	defer os.Remove(draft)
	if err := c.raw.Backup("main", fileURI(draft, "")); err != nil {
		return err
	}
	return os.Rename(draft, filepath.Join(dir, fmt.Sprintf("step-%04d.db", applied)))
}
