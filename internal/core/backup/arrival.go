package backup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// arrival is a waiting row on its way into its table.
type arrival struct {
	*pass
	*waiter
	*row
	tx *db.Tx
	// work is the one that the row is most about, if it is about one.
	work catalog.Entry
}

// knows is false for a row of a table that an upgrade has dropped since.
func (s schema) knows(r *row) bool {
	known := true
	r.each(func(r *row) { known = known && s[r.Table] != nil })
	return known
}

func (a *arrival) arrive() (f fate, err error) {
	if !a.schema.knows(a.row) {
		return purged, nil
	}
	if ready, err := a.retitle(); !ready || err != nil {
		return waits, err
	}
	attach := a.schema[a.Table].attach
	if attach == nil {
		return a.store()
	}
	refused, err := a.tx.Try(func() (err error) {
		f, err = attach(a)
		return err
	})
	if refused {
		return yielded, err
	}
	return f, err
}

func (a *arrival) store() (fate, error) { return a.schema.store(a.tx, a.row) }

// retitle gives the row the ids that its titles have now, and reports whether all that it needs are there.
func (a *arrival) retitle() (bool, error) {
	t := a.schema[a.Table]
	var work db.ID
	var otherCut, hasFile bool
	for i, m := range a.schema.mentions(a.row) {
		s, err := a.find(a.tx, waitingTitle{a.restore, m.id})
		if i == 0 || work.IsZero() {
			work, otherCut = s.work, !s.sameCut
		}
		if m.table == files {
			hasFile, otherCut = true, s.id.IsZero()
		}
		switch {
		case err != nil:
			return false, err
		case m.inStory && !s.described:
		case s.id.IsZero() && (a.byFileAlone || (m.table != files && !m.optional)):
			return false, nil
		case m.inStory:
			m.row.rename(story.OfWork(m.id), story.OfWork(s.id))
		default:
			m.row.set(m.column, s.id)
		}
	}
	var err error
	if a.work, _, err = catalog.Get(a.tx, work); err != nil {
		return false, err
	}
	if !otherCut || t.otherCut == nil {
		return !otherCut || !hasFile, nil
	} else if a.byFileAlone || work.IsZero() {
		return false, nil
	}
	return t.otherCut(a)
}

// rename replaces a name in every text, keys that are made of other columns included.
func (r *row) rename(from, to string) {
	for column := range r.Values {
		if text := r.text(column); strings.Contains(text, from) {
			r.set(column, strings.ReplaceAll(text, from, to))
		}
	}
}

// store inserts a row, unless a person has made the same since, or has deleted what it belongs to.
func (s schema) store(tx *db.Tx, r *row) (fate, error) {
	t := s[r.Table]
	refused, err := tx.Try(func() error {
		for _, key := range t.keys {
			if !key.optional || r.get(key.from[0]) == nil {
				continue
			}
			there, err := tx.Query(`SELECT 1 FROM `+quoted(key.parent)+` WHERE `+quoted(key.to[0])+` = ?`, r.get(key.from[0])).Exists()
			if err != nil {
				return err
			} else if !there {
				r.set(key.from[0], nil)
			}
		}
		same, args := t.sameKey(r)
		givesWay := t.givesWay
		// Only an import meets a row that is older than its own.
		if givesWay == "" && t.has("updated_at") && t.has("profile_id") {
			givesWay, args = `t.updated_at < ?`, append(slices.Clip(args), r.get("updated_at"))
		}
		if same != "" && givesWay != "" {
			tx.Exec(`DELETE FROM `+quoted(t.name)+` AS t WHERE `+same+` AND `+givesWay, args...)
		}
		s.insert(tx, r)
		return nil
	})
	if refused {
		return yielded, err
	}
	return attached, cmp.Or(err, tx.Err())
}
