package view

import (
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
