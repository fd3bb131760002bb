package db

import (
	"context"
	"errors"
	"fmt"

	"github.com/ncruces/go-sqlite3"
)

// Damage returns a line for each fault in the store's pages, indexes and
// references, and none for a sound store. It has a connection of its own: one that has
// searched would check a full-text index as it last saw it, and miss the pieces merged since.
func (s *Store) Damage(ctx context.Context) (faults []string, err error) {
	fresh, err := connectReader(s.path)
	if err != nil {
		return nil, err
	}
	fresh.raw.SetInterrupt(ctx)
	faults, err = damage(fresh)
	return faults, errors.Join(err, fresh.close())
}

func damage(read Reader) ([]string, error) {
	faults, err := Column[string](read.Query(`SELECT * FROM pragma_integrity_check WHERE integrity_check <> 'ok'`))
	if errors.Is(err, sqlite3.CORRUPT) {
		return append(faults, "the database file is malformed"), nil
	}
	if err != nil || len(faults) > 0 {
		return faults, err
	}
	return brokenReferences(read)
}

func brokenReferences(read Reader) ([]string, error) {
	var faults []string
	err := read.Query(`SELECT "table", parent, count(*) FROM pragma_foreign_key_check GROUP BY 1, 2`).
		Each(func(row Row) error {
			var table, parent string
			var count int
			err := row.Scan(&table, &parent, &count)
			faults = append(faults, fmt.Sprintf("%d rows of %s refer to missing rows of %s", count, table, parent))
			return err
		})
	return faults, err
}

// Tables lists the store's tables, leaving out those that SQLite keeps for itself.
func Tables(read Reader) ([]string, error) {
	return Column[string](read.Query(`
		SELECT name FROM pragma_table_list
		WHERE schema = 'main' AND type IN ('table', 'virtual') AND name NOT LIKE 'sqlite%'
		ORDER BY name`))
}

// BackupClass says what a backup does with a table.
type BackupClass string

// The backup classes. Every table has exactly one.
const (
	// Configuration is what an administrator set up.
	Configuration BackupClass = "configuration"
	// Personal is what people did, which nothing can make again.
	Personal BackupClass = "personal"
	// Rebuildable comes back with a scan.
	Rebuildable BackupClass = "rebuildable"
	// Transient is not worth restoring, or not safe to.
	Transient BackupClass = "transient"
)
