package catalog

import (
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// SavePlaylist stores a playlist with these tracks in order, under a new id if
// id is zero, and returns its id.
func SavePlaylist(tx *db.Tx, id db.ID, title string, tracks []db.ID) db.ID {
	if id.IsZero() {
		id = db.NewID()
	}
	tx.Exec(`
		INSERT INTO collections (id, collection_type, title, sort_title, created_at, updated_at)
		VALUES (?1, 'Playlist', ?2, ?3, ?4, ?4)
		ON CONFLICT (id) DO UPDATE SET title = ?2, sort_title = ?3, updated_at = ?4`, id, title, fold.SortKey(title), tx.Now)
	tx.Exec(`DELETE FROM collection_items WHERE collection_id = ?`, id)
	tx.Exec(`
		INSERT INTO collection_items (collection_id, work_id, sort_order)
		SELECT ?, unhex(value), key FROM json_each(?)`, id, db.IDs(tracks))
	return id
}

// DeletePlaylist forgets a playlist. Its tracks stay.
func DeletePlaylist(tx *db.Tx, id db.ID) {
	tx.Exec(`DELETE FROM collections WHERE id = ? AND collection_type = 'Playlist'`, id)
}
