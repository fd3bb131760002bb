package catalog

import (
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
)

const (
	itemAdded   = "library.item_added"
	itemUpdated = "library.item_updated"
	itemRemoved = "library.item_removed"
)

// Settle applies the Ready rule to a Work whose files or children have changed,
// and works out its running time. A Work is Ready while it has a Ready child, or
// a file that is identified, is not an extra and has not been lost.
func Settle(tx *db.Tx, e *Entry) error {
	var ready, readyBefore bool
	var duration float64
	err := tx.Query(`
		WITH playable AS (
			SELECT e.id, e.sort_order, e.title,
				NOT EXISTS (SELECT 1 FROM unmatched_assets u WHERE u.asset_id = a.id AND u.reason = 'no_identity') AS identified,
				coalesce(c.end_seconds, a.duration_sec) - coalesce(c.start_seconds, 0) AS seconds
			FROM work_owned_assets o
			JOIN editions e ON e.id = o.edition_id
			JOIN media_assets a ON a.id = o.asset_id
			LEFT JOIN media_asset_coverage c ON c.asset_id = a.id AND c.work_id = ?1
			WHERE o.work_id = ?1 AND NOT e.is_extra AND a.missing_since IS NULL)
		SELECT EXISTS (SELECT 1 FROM playable WHERE identified)
				OR EXISTS (SELECT 1 FROM works WHERE parent_id = ?1 AND +ready_at IS NOT NULL),
			first_ready_at IS NOT NULL,
			(SELECT sum(seconds) FROM playable GROUP BY id ORDER BY sort_order, title, id LIMIT 1)
		FROM works WHERE id = ?1`, e.ID).Scan(&ready, &readyBefore, &duration)
	if err != nil {
		return err
	}
	tx.Exec(`UPDATE works SET duration_sec = ?2 WHERE id = ?1 AND duration_sec IS NOT ?2`, e.ID, db.OrNull(duration))
	if ready == e.Ready {
		return nil
	}
	e.Ready = ready
	if !ready {
		tx.Exec(`UPDATE works SET ready_at = NULL WHERE id = ?`, e.ID)
		announce(tx, itemRemoved, e)
		return nil
	}
	tx.Exec(`UPDATE works SET ready_at = ?2, first_ready_at = coalesce(first_ready_at, ?2) WHERE id = ?1`, e.ID, tx.Now)
	if readyBefore {
		announce(tx, itemUpdated, e)
	} else {
		announce(tx, itemAdded, e)
	}
	return nil
}

// RemoveIfEmpty deletes a Work that has no file left, not even a missing one, and
// no child. What people did with it passes to heir, if there is one.
func (c *Catalog) RemoveIfEmpty(tx *db.Tx, e *Entry, heir db.ID) (removed bool, err error) {
	occupied, err := tx.Query(`
		SELECT 1 WHERE EXISTS (SELECT 1 FROM work_owned_assets WHERE work_id = ?1)
			OR EXISTS (SELECT 1 FROM works WHERE parent_id = ?1)`, e.ID).Exists()
	if occupied || err != nil {
		return false, err
	}
	if !heir.IsZero() {
		if err := c.HandOver(tx, e.ID, heir); err != nil {
			return false, err
		}
	}
	people, err := uncredit(tx, e.ID)
	if err != nil {
		return false, err
	}
	if outside(e.SeriesNames) {
		e.SeriesNames = nil
		if err := c.vouch(tx, e); err != nil {
			return false, err
		}
	}
	tx.Exec(`DELETE FROM works WHERE id = ?`, e.ID)
	dropUncredited(tx, people)
	dropSeriesIfEmpty(tx, e.SeriesID)
	if e.Ready {
		announce(tx, itemRemoved, e)
	}
	return true, nil
}

// NoteChange announces that a Work on the shelves looks different, though its details are the same.
func NoteChange(tx *db.Tx, e *Entry) {
	if e.Ready {
		announce(tx, itemUpdated, e)
	}
}

// announce adds to the event list. An album speaks for its tracks, and episodes for their season.
func announce(tx *db.Tx, eventType string, e *Entry) {
	if e.Type == Track || e.Type == Season {
		return
	}
	events.Append(tx, eventType, events.Subject{Type: "work", ID: e.ID},
		events.Audience{LibraryID: e.LibraryID, RatingAge: &e.RatingAge},
		map[string]any{"type": e.Type, "title": e.Title})
}
