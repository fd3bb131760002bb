// Package placement keeps titles whole as their files come and go, and makes the
// moves that a person asks for. No file on disk is ever touched.
package placement

import (
	"slices"

	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Keeper changes which Work holds what. Its transactions must see every row.
type Keeper struct {
	catalog  *catalog.Catalog
	resolver *metadata.Resolver
}

// New returns a Keeper.
func New(c *catalog.Catalog, resolver *metadata.Resolver) *Keeper { return &Keeper{c, resolver} }

// Refresh applies the Ready rule to a known Work, and withdraws the claims and
// pictures of files that are no longer its own. A Work with no voice left keeps
// them, so that it is still itself if its files return.
func (k *Keeper) Refresh(tx *db.Tx, work *catalog.Entry) error {
	if err := catalog.Settle(tx, work); err != nil || !work.Ready {
		return err
	}
	claimed, err := metadata.Origins(tx, work.ID)
	if err != nil {
		return err
	}
	offered, err := artwork.Origins(tx, work.ID)
	if err != nil {
		return err
	}
	origins := slices.Concat(claimed, offered)
	slices.SortFunc(origins, db.ID.Compare)
	var silent []db.ID
	var withdrawals []metadata.Statement
	for _, origin := range slices.Compact(origins) {
		speaks, err := catalog.Speaks(tx, origin, work.ID)
		if err != nil {
			return err
		}
		if !speaks {
			silent, withdrawals = append(silent, origin), append(withdrawals, metadata.Statement{Origin: origin})
		}
	}
	if len(silent) == 0 {
		return nil
	}
	pictures, err := artwork.Choose(tx, work, silent, nil)
	if err != nil {
		return err
	}
	catalog.SetArtwork(tx, work.ID, pictures.Cover, pictures.Backdrop)
	if !slices.ContainsFunc(claimed, func(origin db.ID) bool { return !slices.Contains(silent, origin) }) {
		return nil
	}
	return k.resolver.Hear(tx, work, withdrawals...)
}

// Tidy sees to a Work that has lost something, and to each Work above it. One
// that is left empty goes, and what people did with it passes to its heir, which may be zero.
func (k *Keeper) Tidy(tx *db.Tx, id, heirID db.ID) error {
	for !id.IsZero() {
		work, found, err := catalog.Get(tx, id)
		if err != nil || !found {
			return err
		}
		heir, _, err := catalog.Get(tx, heirID)
		if err != nil {
			return err
		}
		if heir.ID == work.ID || (heir.Type != work.Type && (heir.Type.Container() || work.Type.Container())) {
			heir = catalog.Entry{}
		}
		removed, err := k.catalog.RemoveIfEmpty(tx, &work, heir.ID)
		if err == nil && !removed {
			err = k.Refresh(tx, &work)
		}
		if err != nil {
			return err
		}
		id, heirID = work.ParentID, heir.ParentID
	}
	return nil
}

// Accept takes a person's word that a Work is what it says it is, though no scan could tell.
func (k *Keeper) Accept(tx *db.Tx, work *catalog.Entry) error {
	unmatched, err := tx.Query(`
		SELECT 1 FROM work_owned_assets o JOIN unmatched_assets u ON u.asset_id = o.asset_id WHERE o.work_id = ?`, work.ID).Exists()
	if err != nil || !unmatched {
		return err
	}
	catalog.Pin(tx, work.ID)
	return catalog.Settle(tx, work)
}
