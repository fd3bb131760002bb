package db

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/db/upgrades"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

var update = flag.Bool("update", false, "rewrite schema.sql from the upgrade steps")

const schemaHeading = `-- The schema after every step in upgrades/, by table. Generated; do not edit.
-- Rewrite it with: go test ./internal/platform/db -run SchemaSnapshot -update
`

func TestSchemaSnapshotIsTrue(t *testing.T) {
	s, err := Open(t.Context(), Options{Path: storePath(t), Steps: upgrades.Steps})
	testenv.Must(t, err)
	defer s.Close()
	statements := column(t, s.Read(t.Context()), `
		SELECT iif(type = 'index', '', char(10)) || sql || ';' || char(10) FROM sqlite_schema
		WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite%'
			AND tbl_name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow')
		ORDER BY tbl_name, type <> 'table', type, name`)
	schema := schemaHeading + strings.Join(statements, "")

	if *update {
		testenv.Must(t, os.WriteFile("schema.sql", []byte(schema), 0o644))
	}
	committed, err := os.ReadFile("schema.sql")
	testenv.Must(t, err)
	if string(committed) != schema {
		t.Error("schema.sql is not what the upgrade steps make; run: go test ./internal/platform/db -run SchemaSnapshot -update")
	}
}

func TestManualNamesEveryTable(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/data-store.md")
	testenv.Must(t, err)
	s, err := Open(t.Context(), Options{Path: storePath(t), Steps: upgrades.Steps})
	testenv.Must(t, err)
	defer s.Close()
	tables, err := Tables(s.Read(t.Context()))
	testenv.Must(t, err)
	for _, table := range tables {
		if !strings.Contains(string(manual), "`"+table+"`") {
			t.Errorf("docs/data-store.md does not mention %s", table)
		}
	}
}
