package db

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ncruces/go-sqlite3"
)

// snapshotsKept is how many upgrades can be gone back from.
const snapshotsKept = 3

// Size returns the bytes in the store's pages, and in those of them that hold nothing.
func Size(read Reader) (total, unused int64, err error) {
	err = read.Query(`SELECT page_count * page_size, freelist_count * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size`).
		Scan(&total, &unused)
	return total, unused, err
}

// Compact writes the store again without its unused pages. Reads go on meanwhile, and writes wait.
func (s *Store) Compact(ctx context.Context) error {
	writer, err := s.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer writer.Close()
	c, err := connect(s.path, sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE)
	if err != nil {
		return err
	}
	c.raw.SetInterrupt(ctx)
	// The new copy would otherwise be built in memory.
	err = c.raw.Exec(`PRAGMA temp_store = FILE; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)`)
	return errors.Join(err, c.close())
}

// PruneSnapshots deletes all but the newest of those that were taken before upgrades.
func (s *Store) PruneSnapshots() (err error) {
	dir := filepath.Join(filepath.Dir(s.path), "snapshots")
	names, _ := fs.Glob(os.DirFS(dir), "step-*.db") // the pattern is well formed
	slices.Sort(names)
	for _, name := range names[:max(len(names)-snapshotsKept, 0)] {
		err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
	}
	return err
}
