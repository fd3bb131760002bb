package collections

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/rules"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// CollectionChange is what to set. What is absent stays.
type CollectionChange struct {
	Title       *string     `json:"title,omitempty" maxLength:"200"`
	Description *string     `json:"description,omitempty" maxLength:"5000"`
	Rule        *rules.Rule `json:"rule,omitempty" doc:"Given to a new Collection, it makes it a smart one."`
	Add         []db.ID     `json:"add,omitempty" maxItems:"500"`
	Remove      []db.ID     `json:"remove,omitempty" maxItems:"500"`

	AddViewSources    []NewCollectionViewSource `json:"add_view_sources,omitempty" maxItems:"20"`
	RemoveViewSources []db.ID                   `json:"remove_view_sources,omitempty" maxItems:"100"`
}

func create(ctx context.Context, call *access.Call, in *struct{ Body CollectionChange }) (Collection, error) {
	return save(ctx, call, Collection{Smart: in.Body.Rule != nil}, in.Body)
}

func change(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body CollectionChange
}) (Collection, error) {
	c, err := get(ctx, call, &access.ByID{ID: in.ID})
	if err != nil {
		return c, err
	}
	return save(ctx, call, c, in.Body)
}

func save(ctx context.Context, call *access.Call, c Collection, to CollectionChange) (_ Collection, err error) {
	c.Title = strings.Join(strings.Fields(*cmp.Or(to.Title, &c.Title)), " ")
	c.Description, c.Rule = strings.TrimSpace(*cmp.Or(to.Description, &c.Description)), cmp.Or(to.Rule, c.Rule)
	switch {
	case c.Title == "":
		err = problem.Invalid("A Collection needs a name.")
	case c.Smart && len(to.Add)+len(to.Remove) > 0:
		err = problem.Invalid("A smart Collection's titles are picked by its rule.")
	case !c.Smart && to.Rule != nil:
		err = problem.Invalid("This Collection's titles are picked by hand. Make another for a rule.")
	case to.Rule != nil:
		_, err = compile(call.Read(ctx), *to.Rule)
	}
	if err = cmp.Or(err, checkViewSources(call.Read(ctx), to)); err != nil {
		return c, err
	}
	// Unscoped, so that the titles that the caller does not see stay in it.
	err = call.Curate(ctx, slices.Concat(to.Add, to.Remove), func(tx *db.Tx) error {
		works, err := db.Column[db.ID](tx.Query(`SELECT work_id FROM collection_items WHERE collection_id = ?`, c.ID))
		works = slices.DeleteFunc(append(works, to.Add...), func(id db.ID) bool { return slices.Contains(to.Remove, id) })
		slices.SortFunc(works, db.ID.Compare)
		c.ID = catalog.SaveCustom(tx, c.ID, c.Title, slices.Compact(works))
		tx.Exec(`INSERT OR REPLACE INTO custom_collections VALUES (?, ?, nullif(?, 'null'))`, c.ID, c.Description, db.JSON(c.Rule))
		changeViewSources(tx, c.ID, to)
		return err
	})
	if err != nil {
		return c, err
	}
	return get(ctx, call, &access.ByID{ID: c.ID})
}

func remove(ctx context.Context, call *access.Call, in *access.ByID) error {
	if _, err := get(ctx, call, in); err != nil {
		return err
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		catalog.DeleteCustom(tx, in.ID)
		return nil
	})
}
