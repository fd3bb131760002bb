package search

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// index is a full-text table, and the table whose rows it finds.
type index struct {
	table, owners string
	// indexed is the condition on owners; columns selects a candidate from one, called o.
	indexed, columns  string
	findOwner, insert string
}

func newIndex(table, owners, indexed, columns string) index {
	return index{
		table: table, owners: owners, indexed: indexed, columns: columns,
		findOwner: `SELECT 1 FROM main.` + owners + ` WHERE search_key = ?`,
		insert:    `INSERT OR REPLACE INTO ` + table + ` (rowid, tokens) VALUES (?, ?)`,
	}
}

var (
	works  = newIndex("search_index", "works", "true", "o.work_type, o.title, iif(o.original_title IS NULL, o.alternate_titles, json_insert(coalesce(o.alternate_titles, '[]'), '$[#]', o.original_title)), o.creators")
	people = newIndex("person_search_index", "persons", "true", "'people', o.name, (SELECT json_group_array(alias) FROM main.person_aliases WHERE person_id = o.id), NULL")
	series = newIndex("collection_search_index", "collections", "collection_type IN ('Series', 'Universe')",
		"iif(o.collection_type = 'Series', 'series', 'universes'), o.title, NULL, NULL")
)

// IndexWork puts a Work in the index. Library and rating go in too, so that a
// profile that sees little does not wade through what it cannot see.
func IndexWork(tx *db.Tx, work catalog.Entry, details catalog.Details) {
	d := document{ofPart: isPart(work.Type)}
	if work.Type != catalog.Season { // nobody looks for "Season 2"
		d.addName(details.Title)
		d.addName(details.OriginalTitle)
		for _, title := range details.AlternateTitles {
			d.addName(title)
		}
		for _, creator := range details.Creators {
			d.addWords(strings.Fields(fold.Text(creator)))
		}
		for word := range strings.FieldsSeq(fold.Text(details.Description)) {
			d.add(descriptionToken, word)
		}
	}
	d.add(libraryToken, libraryText(work.LibraryID))
	d.add(ratingToken, ratingText(work.RatingAge))
	d.add(typeToken, string(work.Type))
	write(tx, works, work.SearchKey, &d)
}

func isPart(t catalog.Type) bool { return t == catalog.Track || t == catalog.Episode }

// IndexPerson puts a person in the index, by all their names.
func IndexPerson(tx *db.Tx, searchKey int64, names ...string) {
	write(tx, people, searchKey, named(names))
}

// IndexCollection puts a Series or a Universe in the index.
func IndexCollection(tx *db.Tx, searchKey int64, names ...string) {
	write(tx, series, searchKey, named(names))
}

func named(names []string) *document {
	var d document
	for _, name := range names {
		d.addName(name)
	}
	return &d
}

// write waits for the end of the transaction: rows that are written one after
// another make one segment of the index, rather than one each.
func write(tx *db.Tx, to index, searchKey int64, d *document) {
	tx.BeforeCommit(func() {
		// Its owner may have gone since.
		if found, _ := tx.Query(to.findOwner, searchKey).Exists(); found {
			tx.Exec(to.insert, searchKey, d.String())
		}
	})
}

// compactedAt is the highest search key of works when the index was last compacted.
const compactedAt = "search_index_compacted_at"

// Compact merges the pieces of the indexes once the library has grown by a tenth, as each piece costs every search a seek for each token.
func Compact(ctx context.Context, store *db.Store) error {
	var size int
	last, err := db.Recall(store.Read(ctx), compactedAt)
	before, _ := strconv.Atoi(last) // nothing is 0
	if err = cmp.Or(err, store.Read(ctx).Query(`SELECT max(search_key) FROM works`).Scan(&size)); err != nil || size <= before+before/10 {
		return err
	}
	for done := false; !done && err == nil; {
		err = store.WriteBehind(ctx, func(tx *db.Tx) error {
			var earlier int
			err := tx.Query(`SELECT total_changes()`).Scan(&earlier)
			for _, ix := range []index{works, people} { // so many pages at a time, which holds the writer only briefly
				tx.Exec(`INSERT INTO ` + ix.table + ` (` + ix.table + `, rank) VALUES ('merge', -500)`)
			}
			if err = cmp.Or(err, tx.Query(`SELECT total_changes() - ? <= 2`, earlier).Scan(&done)); done {
				db.Revise(tx, compactedAt, strconv.Itoa(size))
			}
			return err
		})
	}
	return err
}

// Damage returns a line for each index that does not match its table.
func Damage(read db.Reader) ([]string, error) {
	var faults []string
	for _, ix := range []index{works, people, series} {
		var lacking, stray int
		err := read.Query(`
			SELECT (SELECT count(*) FROM `+ix.owners+` WHERE `+ix.indexed+` AND search_key NOT IN (SELECT rowid FROM `+ix.table+`)),
				(SELECT count(*) FROM `+ix.table+` WHERE rowid NOT IN (SELECT search_key FROM `+ix.owners+`))`).Scan(&lacking, &stray)
		if err != nil {
			return nil, err
		}
		if lacking+stray > 0 {
			faults = append(faults, fmt.Sprintf("%s lacks %d rows of %s, and has %d that are no longer there", ix.table, lacking, ix.owners, stray))
		}
	}
	return faults, nil
}
