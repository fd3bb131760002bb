package progress

import (
	"math"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const (
	placesKept = 20
	// A move of more than one of these is a jump, rather than carrying on.
	jumpSeconds, jumpPages, jumpPercent = 60, 5, 5
)

// History returns the places that a person has left by a jump or a mark, latest first.
func History(read db.Reader, work db.ID) ([]Progress, error) {
	return db.Collect(read.Query(`
		SELECT position_seconds, cfi, page, percent, false, asset_id, updated_at FROM user_state_history
		WHERE work_id = ? ORDER BY updated_at DESC, id DESC`, work), (*Progress).Fields)
}

func (p *Progress) farFrom(other Progress) bool {
	switch {
	case p.PositionSeconds != nil && other.PositionSeconds != nil:
		return math.Abs(*p.PositionSeconds-*other.PositionSeconds) > jumpSeconds
	case p.Page != nil && other.Page != nil:
		return max(*p.Page-*other.Page, *other.Page-*p.Page) > jumpPages
	default:
		return math.Abs(p.Percent-other.Percent) > jumpPercent
	}
}

// keep adds a place to the history. The furthest is never dropped, however much one skips about.
func keep(tx *db.Tx, profile db.ID, work *catalog.Entry, p Progress) {
	if p.UpdatedAt == nil || p.Finished || p.Percent == 0 || work.Type == catalog.Track || work.Type.Container() {
		return
	}
	tx.Exec(`
		INSERT INTO user_state_history (id, profile_id, work_id, asset_id, position_seconds, cfi, page, percent, updated_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		db.NewID(), profile, work.ID, p.FileID, p.PositionSeconds, p.CFI, p.Page, p.Percent, p.UpdatedAt)
	tx.Exec(`
		WITH own AS (SELECT * FROM main.user_state_history WHERE work_id = ?2 AND profile_id = ?1)
		DELETE FROM user_state_history WHERE id IN (
			SELECT id FROM own WHERE id <> (SELECT id FROM own ORDER BY percent DESC, id DESC LIMIT 1)
			ORDER BY updated_at DESC, id DESC LIMIT -1 OFFSET CAST(?3 AS INTEGER))`, profile, work.ID, placesKept-1)
}
