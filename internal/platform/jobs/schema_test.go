package jobs

import (
	"database/sql"
	"log/slog"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3/driver"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/alcove-library/alcove/internal/platform/db/dbtest"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// shapeOf describes River's tables: columns, types, defaults, keys and indexes.
// CHECK constraints, which only repeat what River checks before it writes, are left out.
func shapeOf(t *testing.T, pool *sql.DB) []string {
	rows, err := pool.QueryContext(t.Context(), `
		WITH theirs AS (SELECT * FROM sqlite_schema WHERE tbl_name LIKE 'river%' AND tbl_name <> 'river_migration')
		SELECT concat_ws(' ', t.name, c.cid, c.name, c.type, c."notnull", c.dflt_value, c.pk)
		FROM theirs t, pragma_table_xinfo(t.name) c WHERE t.type = 'table'
		UNION ALL SELECT concat_ws(' ', type, name, sql LIKE '%AUTOINCREMENT%', sql LIKE '%WITHOUT ROWID%') FROM theirs
		UNION ALL SELECT sql FROM theirs WHERE type <> 'table' AND sql IS NOT NULL`)
	testenv.Must(t, err)
	defer rows.Close()
	layout := regexp.MustCompile(`/\*.*?\*/|--.*|[\s"]+`)
	var shape []string
	for rows.Next() {
		var line string
		testenv.Must(t, rows.Scan(&line))
		shape = append(shape, strings.Join(strings.Fields(strings.ToLower(layout.ReplaceAllString(line, " "))), " "))
	}
	testenv.Must(t, rows.Err())
	return shape
}

func TestOurStepMakesWhatRiversMigratorMakes(t *testing.T) {
	pool, err := driver.Open(filepath.Join(t.TempDir(), "river.db"))
	testenv.Must(t, err)
	defer pool.Close()
	pool.SetMaxOpenConns(1)
	migrator, err := rivermigrate.New(riversqlite.New(pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	testenv.Must(t, err)
	_, err = migrator.Migrate(t.Context(), rivermigrate.DirectionUp, nil)
	testenv.Must(t, err)

	ours, theirs := shapeOf(t, dbtest.New(t).Pool()), shapeOf(t, pool)
	if len(theirs) == 0 {
		t.Fatal("River's migrator made nothing")
	}
	for _, line := range theirs {
		if !slices.Contains(ours, line) {
			t.Errorf("only River has: %s", line)
		}
	}
	for _, line := range ours {
		if !slices.Contains(theirs, line) {
			t.Errorf("only we have: %s", line)
		}
	}
}
