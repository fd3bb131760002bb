package galleries

import (
	"cmp"
	"context"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/rules"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

var errNotOwner = problem.Forbidden("Only the Gallery's owner may do that.")

// GalleryChange is what to set. What is absent stays.
type GalleryChange struct {
	Name        *string     `json:"name,omitempty" maxLength:"200"`
	Description *string     `json:"description,omitempty" maxLength:"5000"`
	Rule        *rules.Rule `json:"rule,omitempty" doc:"Given to a new Gallery, it makes it a smart one."`
	CoverID     *db.ID      `json:"cover_id,omitempty" doc:"One of the items that it has already."`
	Add         []db.ID     `json:"add,omitempty" maxItems:"2000" doc:"From your own space."`
	Remove      []db.ID     `json:"remove,omitempty" maxItems:"2000" doc:"A guest may take out only their own."`
	Order       []db.ID     `json:"order,omitempty" maxItems:"20000" doc:"These come first, in this order, and the rest follow."`
	Arranged    *bool       `json:"arranged,omitempty" doc:"Show its items in that order, and not by date."`
}

func (c *GalleryChange) check(visit access.Visit) (err error) {
	if c.Name != nil {
		*c.Name = strings.Join(strings.Fields(*c.Name), " ")
	}
	switch {
	case !owns(visit) && (c.Name != nil || c.Description != nil || c.Rule != nil || c.CoverID != nil || c.Order != nil || c.Arranged != nil):
		return errNotOwner
	case c.Name != nil && *c.Name == "":
		return problem.Invalid("A Gallery needs a name.")
	case visit.Smart && (len(c.Add)+len(c.Remove)+len(c.Order) > 0 || c.Arranged != nil):
		return problem.Invalid("A smart Gallery's items are picked by its rule, and shown by date.")
	case !visit.Contributes && len(c.Add) > 0:
		return problem.Forbidden("This Gallery is shared with you to look at, and not to add to.")
	case c.Rule != nil && !visit.Smart:
		return problem.Invalid("This Gallery's items are picked by hand. Make another for a rule.")
	case c.Rule != nil:
		_, err = view.Picked(view.Selection{}, *c.Rule)
	}
	return err
}

func create(ctx context.Context, call *access.Call, in *struct{ Body GalleryChange }) (Gallery, error) {
	to, id := in.Body, db.NewID()
	to.Name, to.CoverID = cmp.Or(to.Name, new("")), nil
	visit := access.Visit{Gallery: id, Owner: call.Profile.ID, Guest: call.Profile.ID, Smart: to.Rule != nil, Contributes: true}
	err := call.Write(ctx, func(tx *db.Tx) error {
		if _, err := view.SpaceOf(tx, call.Viewer, view.Mine); err != nil {
			return err
		}
		tx.Exec(`
			INSERT INTO view_galleries SELECT ?1, ?2, '', '', NULL, NULL, false, coalesce(min(sort_order), 0) - 1, ?3, ?3
			FROM main.view_galleries WHERE owner_profile_id = ?2`, id, visit.Owner, tx.Now)
		return apply(tx, visit, to)
	})
	if err != nil {
		return Gallery{}, err
	}
	return get(ctx, call, &access.ByID{ID: id})
}

func change(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Body GalleryChange
}) (Gallery, error) {
	visit, err := asPerson(ctx, call, in.ID)
	if err == nil && in.Body.CoverID != nil {
		_, err = view.Get(visit.Viewer.Read(ctx), *in.Body.CoverID)
	}
	if err == nil {
		err = call.Write(ctx, func(tx *db.Tx) error { return apply(tx, visit, in.Body) })
	}
	if err != nil {
		return Gallery{}, err
	}
	return get(ctx, call, &in.ByID)
}

func apply(tx *db.Tx, visit access.Visit, to GalleryChange) error {
	err := to.check(visit)
	if err == nil && !owns(visit) && len(to.Add) > 0 {
		err = mayShare(tx, visit.Guest)
	}
	own := to.Add
	if !owns(visit) {
		own = append(own, to.Remove...)
	}
	if err = cmp.Or(err, allOwn(tx, visit.Guest, own)); err != nil {
		return err
	}
	tx.Exec(`
		UPDATE view_galleries SET name = coalesce(?2, name), description = coalesce(trim(?3), description),
			smart_rule_json = coalesce(nullif(?4, 'null'), smart_rule_json), cover_item_id = coalesce(?5, cover_item_id),
			is_arranged = coalesce(?7, is_arranged), updated_at = ?6
		WHERE id = ?1`, visit.Gallery, to.Name, to.Description, db.JSON(to.Rule), *cmp.Or(to.CoverID, &db.ID{}), tx.Now, to.Arranged)
	tx.Exec(`
		INSERT OR IGNORE INTO view_gallery_items
		SELECT ?1, unhex(value), key + (SELECT coalesce(max(position), 0) + 1 FROM main.view_gallery_items WHERE gallery_id = ?1), ?2 FROM json_each(?3)`,
		visit.Gallery, tx.Now, db.IDs(to.Add))
	if err := putFirst(tx, visit.Gallery, to.Order); err != nil {
		return err
	}
	tx.Exec(`DELETE FROM view_gallery_items WHERE gallery_id = ? AND item_id IN (SELECT unhex(value) FROM json_each(?))`, visit.Gallery, db.IDs(to.Remove))
	return announce(tx, visit)
}

// putFirst passes over what is not in the Gallery, which may have been taken out since the order was made.
func putFirst(tx *db.Tx, gallery db.ID, items []db.ID) error {
	if len(items) == 0 {
		return nil
	}
	var first int
	err := tx.Query(`SELECT min(position) FROM main.view_gallery_items WHERE gallery_id = ?`, gallery).Scan(&first)
	for place, item := range items {
		tx.Exec(`UPDATE view_gallery_items SET position = ? WHERE gallery_id = ? AND item_id = ?`, first-len(items)+place, gallery, item)
	}
	return err
}

// allOwn answers the same for someone else's item as for one that does not exist.
func allOwn(read db.Reader, profile db.ID, items []db.ID) error {
	var found, own int
	err := read.Query(`
		SELECT count(*), count(nullif(i.space_id = ?, 0)) FROM json_each(?) wanted CROSS JOIN local_items i ON i.id = unhex(wanted.value)`,
		profile, db.IDs(items)).Scan(&found, &own)
	switch {
	case err != nil || found < len(items):
		return cmp.Or(err, problem.ErrNotFound)
	case own < found:
		return problem.Invalid("A Gallery takes your own photos and videos, and not the Shared Library's.")
	}
	return nil
}

// announce tells everyone who has a Gallery that it has changed.
func announce(tx *db.Tx, visit access.Visit) error {
	guests, err := db.Column[db.ID](tx.Query(`SELECT profile_id FROM main.view_gallery_shares WHERE gallery_id = ?`, visit.Gallery))
	for _, profile := range append(guests, visit.Owner) {
		view.Announce(tx, profile)
	}
	return err
}

// asOwner makes a change that is for a Gallery's owner alone.
func asOwner(ctx context.Context, call *access.Call, id db.ID, change func(*db.Tx, access.Visit) error) error {
	visit, err := asPerson(ctx, call, id)
	if err != nil || !owns(visit) {
		return cmp.Or(err, errNotOwner)
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		if err := announce(tx, visit); err != nil {
			return err
		}
		return change(tx, visit)
	})
}

func remove(ctx context.Context, call *access.Call, in *access.ByID) error {
	return asOwner(ctx, call, in.ID, func(tx *db.Tx, _ access.Visit) error {
		tx.Exec(`DELETE FROM view_galleries WHERE id = ?`, in.ID)
		return nil
	})
}

func reorder(ctx context.Context, call *access.Call, in *struct {
	Body struct {
		GalleryIDs []db.ID `json:"gallery_ids" maxItems:"5000" doc:"Any that you leave out come first."`
	}
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		space, err := view.SpaceOf(tx, call.Viewer, view.Mine)
		if err != nil {
			return err
		}
		tx.Exec(`UPDATE view_galleries SET sort_order = sort_order - 5000 WHERE owner_profile_id = ?`, space.ID)
		for place, id := range in.Body.GalleryIDs {
			if tx.Exec(`UPDATE view_galleries SET sort_order = ? WHERE id = ? AND owner_profile_id = ?`, place, id, space.ID) == 0 {
				return problem.ErrNotFound
			}
		}
		view.Announce(tx, space.ID)
		return nil
	})
}
