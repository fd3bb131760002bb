package shelf

import (
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// Series is a shelf of titles in order. All of it is drawn from visible titles.
type Series struct {
	ID         db.ID        `json:"id"`
	Title      string       `json:"title"`
	Type       catalog.Type `json:"type" doc:"What it holds."`
	WorkCount  int          `json:"work_count"`
	ArtworkIDs []db.ID      `json:"artwork_ids" doc:"The covers of its first three titles."`
	Creators   []string     `json:"creators" doc:"Those of its first title."`

	sortTitle string
}

// SeriesByID returns the Series with these ids, in that order.
func SeriesByID(read db.Reader, ids []db.ID) ([]Series, error) {
	const coversShown = 3
	all := make([]Series, 0, len(ids))
	err := read.Query(`
		SELECT c.id, c.title, c.sort_title, w.work_type, w.creators, w.artwork_id
		FROM json_each(?) wanted
		CROSS JOIN main.collections c ON c.id = unhex(wanted.value)
		CROSS JOIN works w ON w.collection_id = c.id
		ORDER BY wanted.rowid, w.ordinal_sort, w.year, w.sort_title, w.id`, db.IDs(ids)).Each(func(row db.Row) error {
		var s Series
		var cover db.ID
		if err := row.Scan(&s.ID, &s.Title, &s.sortTitle, &s.Type, db.JSON(&s.Creators), &cover); err != nil {
			return err
		}
		if len(all) == 0 || all[len(all)-1].ID != s.ID {
			all = append(all, s)
		}
		last := &all[len(all)-1]
		if last.WorkCount++; last.WorkCount <= coversShown {
			last.ArtworkIDs = append(last.ArtworkIDs, cover)
		}
		return nil
	})
	return all, err
}

// collectionPlace is what a cursor holds in a list of Series or Universes.
type collectionPlace struct {
	SortTitle string `json:"k"`
	ID        db.ID  `json:"id"`
}

// ListSeries returns a page of the Series of which two or more titles are owned.
// No types means any, and so does no library.
func ListSeries(read db.Reader, types []catalog.Type, library db.ID, paging httpx.Paging) (httpx.Page[Series], error) {
	var after collectionPlace
	if _, err := paging.After(&after); err != nil {
		return httpx.Page[Series]{}, err
	}
	if len(types) == 0 {
		types = catalog.TopLevelTypes()
	}
	ids, err := db.Column[db.ID](read.Query(`
		SELECT c.id FROM main.collections c
		WHERE c.collection_type = 'Series' AND (c.sort_title, c.id) > (?1, coalesce(?2, x''))
			AND (SELECT 1 FROM works w
				WHERE w.collection_id = c.id AND +w.work_type IN (SELECT value FROM json_each(?3))
					AND (?4 IS NULL OR +w.library_id = ?4)
				LIMIT 1 OFFSET 1)
		ORDER BY c.sort_title, c.id LIMIT CAST(?5 AS INTEGER)`, after.SortTitle, after.ID, db.JSON(types), library, paging.Limit+1))
	if err != nil {
		return httpx.Page[Series]{}, err
	}
	series, err := SeriesByID(read, ids)
	return httpx.NewPage(paging, series, func(s Series) any { return collectionPlace{s.sortTitle, s.ID} }), err
}
