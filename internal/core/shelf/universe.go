package shelf

import (
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// Universe is the titles of one world. All of it is drawn from visible titles.
type Universe struct {
	ID         db.ID          `json:"id"`
	Title      string         `json:"title"`
	Types      []catalog.Type `json:"types" doc:"The formats in which it is owned."`
	WorkCount  int            `json:"work_count"`
	ArtworkIDs []db.ID        `json:"artwork_ids" doc:"Three covers, of different formats where it can."`

	sortTitle string
}

// universeTest applies one of story's tests to the visible Works of a row of collections.
func universeTest(collection, test string) string {
	return `(SELECT count(*) > 0 AND ` + test + ` FROM main.narrative_roots r
		CROSS JOIN main.collection_items i ON i.collection_id = ` + collection + `.id CROSS JOIN works w ON w.id = i.work_id
		WHERE r.qid = ` + collection + `.universe_qid)`
}

// IsListedUniverse is the condition that the row of collections by that name has a place among the Universes.
func IsListedUniverse(collection string) string { return universeTest(collection, story.Listed) }

// Universes returns those with these ids, in that order. Any that is not worth a page is left out.
func Universes(read db.Reader, ids []db.ID) ([]Universe, error) {
	const coversShown = 3
	all := make([]Universe, 0, len(ids))
	err := read.Query(`
		WITH chosen AS MATERIALIZED (
			SELECT wanted.key AS place, c.* FROM json_each(?) wanted CROSS JOIN main.collections c ON c.id = unhex(wanted.value)
			WHERE `+universeTest("c", story.Presented)+`)
		SELECT c.id, c.title, c.sort_title, w.work_type, w.artwork_id
		FROM chosen c CROSS JOIN main.collection_items i ON i.collection_id = c.id CROSS JOIN works w ON w.id = i.work_id
		ORDER BY c.place, row_number() OVER (PARTITION BY c.id, w.work_type ORDER BY w.year, w.ordinal_sort, w.sort_title, w.id), w.year, w.work_type`,
		db.IDs(ids)).Each(func(row db.Row) error {
		var u Universe
		var workType catalog.Type
		var cover db.ID
		if err := row.Scan(&u.ID, &u.Title, &u.sortTitle, &workType, &cover); err != nil {
			return err
		}
		if len(all) == 0 || all[len(all)-1].ID != u.ID {
			all = append(all, u)
		}
		last := &all[len(all)-1]
		if last.WorkCount++; last.WorkCount <= coversShown {
			last.ArtworkIDs = append(last.ArtworkIDs, cover)
		}
		if !slices.Contains(last.Types, workType) {
			last.Types = append(last.Types, workType)
		}
		return nil
	})
	return all, err
}

// UniverseOf returns the Universe of a top-level Work, or nil.
func UniverseOf(read db.Reader, work db.ID) (*Universe, error) {
	ids, err := db.Column[db.ID](read.Query(`
		SELECT c.id FROM collection_items i CROSS JOIN main.collections c ON c.id = i.collection_id
		WHERE i.work_id = ? AND +c.collection_type = 'Universe'`, work))
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	found, err := Universes(read, ids)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// ListUniverses returns a page of those that are owned on two shelves or in two formats, or were made on purpose.
func ListUniverses(read db.Reader, paging httpx.Paging) (httpx.Page[Universe], error) {
	var after collectionPlace
	if _, err := paging.After(&after); err != nil {
		return httpx.Page[Universe]{}, err
	}
	ids, err := db.Column[db.ID](read.Query(`
		SELECT c.id FROM main.collections c
		WHERE c.collection_type = 'Universe' AND (c.sort_title, c.id) > (?1, coalesce(?2, x'')) AND `+IsListedUniverse("c")+`
		ORDER BY c.sort_title, c.id LIMIT CAST(?3 AS INTEGER)`, after.SortTitle, after.ID, paging.Limit+1))
	if err != nil {
		return httpx.Page[Universe]{}, err
	}
	found, err := Universes(read, ids)
	return httpx.NewPage(paging, found, func(u Universe) any { return collectionPlace{u.sortTitle, u.ID} }), err
}
