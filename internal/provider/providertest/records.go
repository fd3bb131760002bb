package providertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
)

// IDs is short for the identifiers of a query or a record.
type IDs = map[format.IDType]string

// ByID is a query with one identifier and nothing else.
func ByID(kind provider.Kind, idType format.IDType, id string) provider.Query {
	return provider.Query{Kind: kind, Facts: format.Facts{IDs: IDs{idType: id}}}
}

// ByTitle is a query with a title and any credits.
func ByTitle(kind provider.Kind, title string, credits ...format.Credit) provider.Query {
	return provider.Query{Kind: kind, Facts: format.Facts{Title: title, Credits: credits}}
}

// Search returns what a catalogue finds, which must be count records.
func Search(t testing.TB, catalogue provider.Catalogue, query provider.Query, count int) []provider.Record {
	t.Helper()
	found, err := catalogue.Search(t.Context(), query)
	testenv.Must(t, err)
	if len(found) != count {
		t.Fatalf("found %d records, and wanted %d: %q", len(found), count, Outline(found...))
	}
	return found
}

// Get returns an entry that a catalogue must have.
func Get(t testing.TB, catalogue provider.Catalogue, kind provider.Kind, key string) provider.Record {
	t.Helper()
	record, err := catalogue.Get(t.Context(), kind, key)
	testenv.Must(t, err)
	return record
}

// Outline gives a line such as "12 #3 Title (1999)" for each record: its key, any position, title and year.
func Outline(records ...provider.Record) string {
	var lines []string
	for _, r := range records {
		position := ""
		if r.Position != nil {
			position = fmt.Sprint(" #", *r.Position)
		}
		lines = append(lines, fmt.Sprintf("%s%s %s (%d)", r.Key, position, r.Title, r.Year))
	}
	return strings.Join(lines, "\n")
}
