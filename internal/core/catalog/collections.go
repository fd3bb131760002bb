package catalog

import (
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// SavePlaylist stores a playlist with these tracks in order, under a new id if
// id is zero, and returns its id.
func SavePlaylist(tx *db.Tx, id db.ID, title string, tracks []db.ID) db.ID {
	return saveList(tx, "Playlist", id, title, tracks)
}

// SaveCustom is SavePlaylist for a Collection of any titles.
func SaveCustom(tx *db.Tx, id db.ID, title string, works []db.ID) db.ID {
	return saveList(tx, "Custom", id, title, works)
}

func saveList(tx *db.Tx, collectionType string, id db.ID, title string, works []db.ID) db.ID {
	if id.IsZero() {
		id = db.NewID()
	}
	tx.Exec(`
		INSERT INTO collections (id, collection_type, title, sort_title, created_at, updated_at)
		VALUES (?1, ?5, ?2, ?3, ?4, ?4)
		ON CONFLICT (id) DO UPDATE SET title = ?2, sort_title = ?3, updated_at = ?4`, id, title, fold.SortKey(title), tx.Now, collectionType)
	tx.Exec(`DELETE FROM collection_items WHERE collection_id = ?`, id)
	tx.Exec(`
		INSERT INTO collection_items (collection_id, work_id, sort_order)
		SELECT ?, unhex(value), key FROM json_each(?)`, id, db.IDs(works))
	return id
}

// DeletePlaylist forgets a playlist. Its tracks stay.
func DeletePlaylist(tx *db.Tx, id db.ID) {
	tx.Exec(`DELETE FROM collections WHERE id = ? AND collection_type = 'Playlist'`, id)
}

// DeleteCustom forgets a Collection. Its titles stay.
func DeleteCustom(tx *db.Tx, id db.ID) {
	tx.Exec(`DELETE FROM collections WHERE id = ? AND collection_type = 'Custom'`, id)
}

// SaveUniverse gives a Universe's record its shelf, with these Works on it. One
// that is left with none keeps its shelf, and so its address, but nobody sees it.
func (c *Catalog) SaveUniverse(tx *db.Tx, qid, title string, works []db.ID) error {
	var id db.ID
	var searchKey int64
	err := tx.Query(`
		INSERT INTO collections (id, collection_type, universe_qid, title, sort_title, created_at, updated_at)
		VALUES (?1, 'Universe', ?2, ?3, ?4, ?5, ?5)
		ON CONFLICT (universe_qid) DO UPDATE SET title = ?3, sort_title = ?4, updated_at = ?5
		RETURNING id, search_key`, db.NewID(), qid, title, fold.SortKey(title), tx.Now).Scan(&id, &searchKey)
	if err != nil {
		return err
	}
	c.hooks.CollectionNamed(tx, searchKey, title)
	const wanted = `(SELECT unhex(value) FROM json_each(?2))`
	moved, err := db.Collect(tx.Query(selectEntry+`WHERE id IN (
		SELECT work_id FROM collection_items WHERE collection_id = ?1 AND work_id NOT IN `+wanted+`
		UNION SELECT * FROM (SELECT * FROM `+wanted+` EXCEPT SELECT work_id FROM collection_items WHERE collection_id = ?1))`, id, db.IDs(works)), (*Entry).fields)
	for _, work := range moved {
		if tx.Exec(`DELETE FROM collection_items WHERE work_id = ? AND +collection_id = ?`, work.ID, id) == 0 {
			tx.Exec(`INSERT INTO collection_items VALUES (?, ?, 0)`, id, work.ID)
		}
		NoteChange(tx, &work)
	}
	return err
}
