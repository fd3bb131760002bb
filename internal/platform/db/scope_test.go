package db

import (
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestAQueryGetsEveryExpressionThatItCanReachAndNoOther(t *testing.T) {
	const scope Scope = `
		shelves AS (SELECT a, b FROM main.shelves WHERE name <> 'a), (b'),
		notes (id, text) AS (SELECT * FROM main.notes WHERE shelf IN (SELECT id FROM shelves)),
		Pins AS (SELECT * FROM main.pins JOIN notes USING (id))`
	for query, want := range map[string]string{
		`SELECT 1`:                         "",
		`SELECT * FROM main.notes`:         "",
		`SELECT * FROM notes_2, my_notes`:  "",
		`SELECT * FROM shelves`:            "shelves",
		`SELECT * FROM notes`:              "notes shelves",
		`SELECT * FROM main.pins,notes`:    "notes shelves",
		`SELECT * FROM "NOTES"`:            "notes shelves",
		`SELECT * FROM [notes]`:            "notes shelves",
		`SELECT * FROM 'notes'`:            "notes shelves",
		`SELECT 1 WHERE 1 IN/**/pins`:      "Pins notes shelves",
		`DELETE FROM x WHERE y IN shelves`: "shelves",
	} {
		var names []string
		for _, expression := range scope.standIns().reachedBy(query) {
			names = append(names, strings.Fields(expression)[0])
		}
		testenv.Equal(t, query, strings.Join(names, " "), want)
	}
}
