package catalog

import (
	"strconv"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// ensureSeries returns the shelf that details name, if they name one. A book
// Series and an audiobook Series of one name are two shelves.
func (c *Catalog) ensureSeries(tx *db.Tx, t Type, d Details) (id db.ID, err error) {
	if d.Series == "" {
		return id, nil
	}
	key := fold.Key(d.Series)
	if d.SeriesYear != 0 {
		key += " " + strconv.Itoa(d.SeriesYear)
	}
	found, err := tx.Query(`SELECT id FROM collections WHERE media_type = ? AND match_key = ?`, t.MediaType(), key).Find(&id)
	if found || err != nil {
		return id, err
	}
	id = db.NewID()
	tx.Exec(`
		INSERT INTO collections (id, collection_type, media_type, match_key, title, sort_title, created_at, updated_at)
		VALUES (?1, 'Series', ?2, ?3, ?4, ?5, ?6, ?6)`, id, t.MediaType(), key, d.Series, fold.SortKey(d.Series), tx.Now)
	c.hooks.SeriesAdded(tx, tx.LastRowID(), d.Series)
	return id, nil
}

// shelve moves a Work from its former Series to its present one. Either may be none.
func shelve(tx *db.Tx, e *Entry, former db.ID, ordinal float64) {
	if !former.IsZero() {
		tx.Exec(`DELETE FROM collection_items WHERE work_id = ? AND +collection_id = ?`, e.ID, former)
		dropSeriesIfEmpty(tx, former)
	}
	if !e.seriesID.IsZero() {
		tx.Exec(`INSERT INTO collection_items (collection_id, work_id, sort_order) VALUES (?, ?, ?)`,
			e.seriesID, e.ID, ordinal)
	}
}

func dropSeriesIfEmpty(tx *db.Tx, series db.ID) {
	tx.Exec(`DELETE FROM collections WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM works WHERE collection_id = ?1)`, series)
}
