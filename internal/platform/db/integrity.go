package db

import (
	"errors"
	"fmt"

	"github.com/ncruces/go-sqlite3"
)

// Damage returns a line for each fault in the store's pages, indexes and
// references, and none for a sound store.
func Damage(read Reader) ([]string, error) {
	// A connection keeps a full-text index's layout until it next opens that index, and would check it against one that is out of date.
	var opened string
	var faults []string
	err := read.Query(`SELECT group_concat(format('(SELECT count(*) FROM main."%w" WHERE rowid = 0) CROSS JOIN ', name), '') FROM sqlite_schema WHERE sql LIKE '%USING fts5%'`).Scan(&opened)
	if err == nil {
		faults, err = Column[string](read.Query(`SELECT integrity_check FROM ` + opened + `pragma_integrity_check WHERE integrity_check <> 'ok'`))
	}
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
