package progress

import (
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Adopt takes over a place that another server kept, dated as it was there. It is old news, so no event tells of it.
// The place that it replaces goes to the history.
func Adopt(tx *db.Tx, profile, workID db.ID, p Progress) error {
	work, found, err := catalog.Get(tx, workID)
	if err != nil || !found {
		return err
	}
	before, err := Get(tx, work.ID)
	if err != nil {
		return err
	}
	if before.farFrom(p) {
		keep(tx, profile, &work, before)
	}
	tx.Exec(`
		INSERT INTO user_states (profile_id, work_id, asset_id, position_seconds, cfi, page, percent, finished, updated_at)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
		ON CONFLICT DO UPDATE SET asset_id = ?3, position_seconds = ?4, cfi = ?5, page = ?6, percent = ?7, finished = ?8, updated_at = ?9`,
		profile, work.ID, p.FileID, p.PositionSeconds, p.CFI, p.Page, p.Percent, p.Finished || p.Percent >= finishedFrom, p.UpdatedAt)
	return rollUp(tx, profile, work)
}
