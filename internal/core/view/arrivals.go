package view

import (
	"path"
	"time"

	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Zones is what the Indexer dates a photo by, for whoever must know its day before it is indexed.
func (ix *Indexer) Zones() photo.Zones { return photo.Zones{At: ix.atlas.Zone, Home: time.Local} }

// BringBack takes an item out of the Trash, because its file has been sent again on purpose.
func BringBack(tx *db.Tx, space, item db.ID) {
	if tx.Exec(`UPDATE local_items SET trashed_at = NULL, updated_at = ? WHERE id = ? AND trashed_at IS NOT NULL`, tx.Now, item) > 0 {
		Announce(tx, space)
	}
}

// BringBackAt is BringBack for the item whose primary file has that path below the View root, if there is one.
func BringBackAt(tx *db.Tx, space db.ID, belowRoot string) error {
	var item db.ID
	found, err := tx.Query(`
		SELECT f.item_id FROM view_sources s CROSS JOIN view_directories d ON d.source_id = s.id AND d.path = substr(?2, length(s.relative_path) + 2)
		CROSS JOIN local_files f ON f.directory_id = d.id AND f.file_name = ?3
		WHERE s.space_id = ?1 AND s.relative_path || '/' || d.path = ?2 AND +f.role = 'primary'`, space, path.Dir(belowRoot), path.Base(belowRoot)).Find(&item)
	if found {
		BringBack(tx, space, item)
	}
	return err
}
