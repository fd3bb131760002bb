package metadata

import (
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
)

// Resolver takes statements in and keeps the catalogue true to the cascade.
type Resolver struct {
	catalog    *catalog.Catalog
	priorities Priorities
}

// NewResolver returns a Resolver that writes through c.
func NewResolver(c *catalog.Catalog, priorities Priorities) *Resolver {
	return &Resolver{c, priorities}
}

// Create stores a new Work from what is said of it. parent is nil at the top.
func (r *Resolver) Create(tx *db.Tx, work, parent *catalog.Entry, debut catalog.Debut, statements ...Statement) error {
	var claims []Claim
	if parent == nil {
		edits, err := catalog.ReclaimEdits(tx, work)
		if err != nil {
			return err
		}
		for field, values := range edits {
			claims, _ = record(tx, work.ID, claims, Statement{Claims: Lock(Field(field), values...)})
		}
	}
	for _, statement := range statements {
		claims, _ = record(tx, work.ID, claims, statement)
	}
	values := Resolve(claims, work.Type, r.priorities, tx.Now)
	storeValues(tx, work.ID, values)
	return r.catalog.Create(tx, work, detailsOf(work.Type, claims, values, parent), debut)
}

// Hear records what is said of a known Work, and updates it if that is news.
func (r *Resolver) Hear(tx *db.Tx, work *catalog.Entry, statements ...Statement) error {
	return r.update(tx, work, false, statements)
}

// Move is Hear for a Work whose library, parent or key the caller has changed.
func (r *Resolver) Move(tx *db.Tx, work *catalog.Entry, statements ...Statement) error {
	return r.update(tx, work, true, statements)
}

func (r *Resolver) update(tx *db.Tx, work *catalog.Entry, moved bool, statements []Statement) error {
	claims, err := Claims(tx, work.ID)
	if err != nil {
		return err
	}
	changed := moved
	for _, statement := range statements {
		var news bool
		claims, news = record(tx, work.ID, claims, statement)
		changed = changed || news
	}
	if !changed {
		return nil
	}
	var parent *catalog.Entry
	if !work.ParentID.IsZero() {
		stored, _, err := catalog.Get(tx, work.ParentID)
		if err != nil {
			return err
		}
		parent = &stored
	}
	values := Resolve(claims, work.Type, r.priorities, tx.Now)
	former, err := Stored(tx, work.ID)
	if err != nil {
		return err
	}
	clearValues(tx, work.ID, values)
	storeValues(tx, work.ID, values)
	// Another voice for the same answers is no news, and may be that of a hidden file.
	details := detailsOf(work.Type, claims, values, parent)
	if !moved && slices.EqualFunc(former, values, Value.same) && slices.Equal(details.Series, work.SeriesNames) && details.RatingAge == work.RatingAge {
		return nil
	}
	before := *work
	if err := r.catalog.Update(tx, work, details); err != nil {
		return err
	}
	announce(tx, work, former, values)
	if work.Type.Container() && (moved || work.Year != before.Year || work.RatingAge != before.RatingAge) {
		return r.passDown(tx, work)
	}
	return nil
}

// announce tells the event list which fields of a Work on the shelves have another answer.
func announce(tx *db.Tx, work *catalog.Entry, former, values Values) {
	var changed []Field
	for _, v := range slices.Concat(former, values) {
		if !slices.Equal(former.All(v.Field), values.All(v.Field)) && !slices.Contains(changed, v.Field) {
			changed = append(changed, v.Field)
		}
	}
	if work.Ready && len(changed) > 0 {
		events.Append(tx, "metadata.updated", events.Subject{Type: "work", ID: work.ID}, events.Audience{LibraryID: work.LibraryID, RatingAge: &work.RatingAge},
			map[string]any{"type": work.Type, "title": work.Title, "fields": changed})
	}
}

// passDown gives a Work's children its library, year and rating, in the same
// transaction, so that an episode is never visible under a hidden show.
func (r *Resolver) passDown(tx *db.Tx, parent *catalog.Entry) error {
	children, err := catalog.Children(tx, parent.ID)
	if err != nil {
		return err
	}
	for _, child := range children {
		child.LibraryID = parent.LibraryID
		if err := r.Move(tx, &child); err != nil {
			return err
		}
	}
	return nil
}
