package documents_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/feature/documents"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// copies adds rows that are like a document's, and later than it, with no file or text.
func (d desk) copies(of documents.Document, count int) {
	columns := strings.Join(d.a.Strings(`SELECT name FROM pragma_table_info('local_items') WHERE name NOT IN ('id', 'search_key')`), ", ")
	d.a.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?2)
		INSERT INTO local_items (id, `+columns+`) SELECT unhex(printf('7f%030x', i)), `+columns+` FROM n, local_items WHERE id = ?1`, of.ID, count)
	d.a.Exec(`INSERT OR IGNORE INTO doc_item_details (item_id, space_id) SELECT id, space_id FROM local_items`)
}

func TestALargeLibraryIsListedFromIndexesAndCountedUpToABound(t *testing.T) {
	t.Parallel()
	d := ownDesk(t)
	oldest := d.add("oldest", "words")
	d.ChangeDocuments(body{"correspondent": "Long ago", "add_tags": []string{"Old"}, "document_date": "1999-01-01"}, oldest)
	d.copies(oldest, 5000)

	uncounted := func(name string) []documents.DocumentFacet {
		return []documents.DocumentFacet{{DocumentLabel: documents.DocumentLabel{Name: name}}}
	}
	apptest.Equal(t, "facets", apptest.Get[documents.DocumentFacets](d.Client, "view/document-facets"), documents.DocumentFacets{
		Count: 5000, Partial: true, Correspondents: uncounted("Long ago"), Types: []documents.DocumentFacet{}, Tags: uncounted("Old"), Years: uncounted("1999"),
	})
	apptest.Equal(t, "what they lead to", d.titles("tag=old&year=1999&correspondent=long+ago"), "oldest")

	for _, sort := range []string{"added", "document_date", "title", "correspondent"} {
		path := "view/documents?limit=2&sort=" + sort
		cursor := *apptest.Get[httpx.Page[documents.Document]](d.Client, path).NextCursor
		var query string
		var args []any
		d.a.OnQuery(func(asked string, with []any) {
			if strings.Contains(asked, "INDEXED BY doc_item_details") {
				query, args = asked, with
			}
		})
		apptest.Items[documents.Document](d.Client, path+"&state=inbox&cursor="+cursor)
		d.a.OnQuery(nil)
		steps, err := db.Collect(d.a.Store.Read(t.Context()).Query("EXPLAIN QUERY PLAN "+query, args...), func(step *string) []any { return []any{new(int), new(int), new(int), step} })
		apptest.Must(t, err)
		if plan := strings.Join(steps, "\n"); !strings.HasPrefix(plan, "SEARCH d USING COVERING INDEX doc_item_details_by_"+sort) || strings.Contains(plan, "ORDER BY") {
			t.Errorf("a page by %s is not read in order:\n%s", sort, plan)
		}
	}
}

func TestASearchGoesOnPastTheBoundOnCountsAndPastADeletedDocument(t *testing.T) {
	t.Parallel()
	d := ownDesk(t)
	d.copies(d.add("oldest", "heron"), view.MaxMatches+20)
	d.a.Exec(`INSERT INTO local_item_texts (item_id, file_kind, sample_hash) SELECT id, 'text', 0 FROM local_items WHERE true ON CONFLICT DO NOTHING`)
	d.a.Exec(`INSERT OR IGNORE INTO local_item_metadata (item_id, container) SELECT id, 'text' FROM local_items`)
	d.a.Change(func(tx *db.Tx) error {
		ids, err := db.Column[db.ID](tx.Query(`SELECT id FROM local_items`))
		for _, id := range ids {
			err = cmp.Or(err, view.SetDetailWords(tx, id, "heron"))
		}
		return err
	})
	facets := apptest.Get[documents.DocumentFacets](d.Client, "view/document-facets?q=heron")
	apptest.Equal(t, "the count", []any{facets.Count, facets.Partial}, []any{view.MaxMatches, true})

	want, got := d.a.Strings(`SELECT hex(id) FROM local_items ORDER BY id DESC`), []string{}
	for cursor := new(""); cursor != nil; {
		page := apptest.Get[httpx.Page[documents.Document]](d.Client, "view/documents?q=heron&limit=200&cursor="+*cursor)
		for _, found := range page.Items {
			got = append(got, fmt.Sprintf("%X", found.ID[:]))
		}
		if cursor = page.NextCursor; len(got) == 200 {
			d.a.Exec(`DELETE FROM local_items WHERE id = ?`, page.Items[199].ID)
		}
	}
	apptest.Equal(t, "every match, once", got, want)
}
