package catalog

import (
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// Arrival is when a Work that has files was added.
type Arrival struct {
	Work db.ID
	At   time.Time
}

// Backdate moves Works back to the dates on which they first arrived, and never forward. An album or a season
// follows its oldest part, and a show the newest episode that NoteArrival would have counted.
func Backdate(tx *db.Tx, arrivals []Arrival) {
	var moved []db.ID
	for _, a := range arrivals {
		if tx.Exec(`UPDATE works SET added_at = ?2 WHERE id = ?1 AND added_at > ?2`, a.Work, a.At) > 0 {
			moved = append(moved, a.Work)
		}
	}
	const parents = `(SELECT w.parent_id FROM json_each(?1) j CROSS JOIN works w ON w.id = unhex(j.value))`
	tx.Exec(`
		UPDATE works AS p SET added_at = min(added_at, (SELECT min(+added_at) FROM works WHERE parent_id = p.id))
		WHERE id IN `+parents, db.IDs(moved))
	tx.Exec(`
		UPDATE works AS show SET added_at = min(added_at, (
			SELECT coalesce(max(e.added_at) FILTER (WHERE e.rating_age = show.rating_age), min(e.added_at))
			FROM works s CROSS JOIN works e ON e.parent_id = s.id WHERE s.parent_id = show.id))
		WHERE id IN (SELECT parent_id FROM works WHERE id IN `+parents+`)`, db.IDs(moved))
}
