// Package collections is the household's own shelves: titles picked by hand, or by a rule.
package collections

import (
	"cmp"
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/rules"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const coversShown = 3

// AddRoutes adds the routes for Collections.
func AddRoutes(r *access.Router) {
	op, curate := access.SignedIn.Operation, access.Curators.Operation
	access.Route(r, op("GET /api/v1/collections", "list-collections", "List the Collections"), list)
	access.Route(r, op("GET /api/v1/collections/{id}", "get-collection", "Get a Collection"), get)
	access.Route(r, op("GET /api/v1/collections/{id}/items", "list-collection-items", "List a Collection's titles"), listItems)
	access.Route(r, curate("POST /api/v1/collections", "create-collection", "Make a Collection").Creating(), create)
	access.Route(r, curate("PATCH /api/v1/collections/{id}", "change-collection", "Change a Collection's name, rule or titles"), change)
	access.Action(r, curate("DELETE /api/v1/collections/{id}", "delete-collection", "Delete a Collection, leaving its titles"), remove)
	access.Route(r, curate("GET /api/v1/collection-fields", "list-collection-fields", "List what a Collection's rule can test"), listFields)
	access.Route(r, curate("POST /api/v1/collection-previews", "preview-collection", "List the titles that a rule would pick"), preview)
	access.Route(r, op("GET /api/v1/view/collection-rules/{id}/months", "list-collection-rule-months", "Count by month what a Collection's rule picks of your photos"), listRuleMonths)
	access.Route(r, op("GET /api/v1/view/collection-rules/{id}/items", "list-collection-rule-items", "List what a Collection's rule picks of your photos"), listRuleItems)
}

// Collection is a shelf that someone in the household made.
type Collection struct {
	ID          db.ID       `json:"id"`
	Title       string      `json:"title"`
	Description string      `json:"description"`
	Smart       bool        `json:"smart" doc:"A rule picks its titles."`
	Rule        *rules.Rule `json:"rule,omitempty" doc:"Given to curators alone."`
	ArtworkIDs  []db.ID     `json:"artwork_ids" doc:"The covers of its first three titles."`

	ViewSources []CollectionViewSource `json:"view_sources" doc:"Its photos and home videos."`

	query shelf.Query
}

// load returns the Collections that the caller sees: one, or all if id is zero. To anyone
// but a curator, one that holds nothing of theirs is not there.
func load(ctx context.Context, call *access.Call, id db.ID) ([]Collection, error) {
	read := call.Read(ctx)
	all, err := db.Collect(read.Query(`
		SELECT c.id, c.title, own.description, own.rule FROM main.custom_collections own CROSS JOIN main.collections c ON c.id = own.collection_id
		WHERE ?1 IS NULL OR own.collection_id = ?1 ORDER BY c.sort_title, c.id`, id),
		func(c *Collection) []any { return []any{&c.ID, &c.Title, &c.Description, db.JSON(&c.Rule)} })
	seen := []Collection{}
	for _, c := range all {
		c.query, c.ArtworkIDs = shelf.Query{Series: c.ID, Types: catalog.AllTypes(), Sort: shelf.ByTitle}, []db.ID{}
		if c.Smart = c.Rule != nil; c.Smart {
			c.query = shelf.Query{}
			if c.query.Rule, err = compileStored(*c.Rule); err != nil {
				return nil, err
			}
		}
		first, err := shelf.First(read, c.query, coversShown)
		if err != nil {
			return nil, err
		}
		for _, work := range first {
			c.ArtworkIDs = append(c.ArtworkIDs, work.ArtworkID)
		}
		if !call.Curates() {
			c.Rule = nil
		}
		if c.ViewSources, err = viewSourcesOf(ctx, call, c.ID); err != nil {
			return nil, err
		}
		if len(first)+len(c.ViewSources) > 0 || call.Curates() {
			seen = append(seen, c)
		}
	}
	return seen, err
}

func list(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[Collection], error) {
	all, err := load(ctx, call, db.ID{})
	if err != nil {
		return httpx.Page[Collection]{}, err
	}
	return httpx.PageOf(in.Paging, all, func(c Collection) string { return c.ID.String() })
}

func get(ctx context.Context, call *access.Call, in *access.ByID) (Collection, error) {
	found, err := load(ctx, call, in.ID)
	if len(found) == 0 || in.ID.IsZero() {
		return Collection{}, cmp.Or(err, problem.ErrNotFound)
	}
	return found[0], nil
}

func listItems(ctx context.Context, call *access.Call, in *struct {
	ID      db.ID      `path:"id"`
	Sort    shelf.Sort `query:"sort" enum:"title,added,year,played" default:"title"`
	Reverse bool       `query:"reverse"`
	httpx.Paging
}) (httpx.Page[shelf.Work], error) {
	c, err := get(ctx, call, &access.ByID{ID: in.ID})
	if err != nil {
		return httpx.Page[shelf.Work]{}, err
	}
	c.query.Sort, c.query.Reverse = in.Sort, in.Reverse
	return shelf.List(call.Read(ctx), c.query, in.Paging)
}

// RuleFields is what rules can test.
type RuleFields struct {
	Items []rules.RuleField `json:"items"`
}

func listFields(ctx context.Context, call *access.Call, _ *struct{}) (RuleFields, error) {
	libraries, err := library.All(call.Read(ctx))
	return RuleFields{fieldsFor(libraries)}, err
}

func preview(ctx context.Context, call *access.Call, in *struct {
	httpx.Paging
	Body rules.Rule
}) (httpx.Page[shelf.Work], error) {
	condition, err := compile(call.Read(ctx), in.Body)
	if err != nil {
		return httpx.Page[shelf.Work]{}, err
	}
	return shelf.List(call.Read(ctx), shelf.Query{Rule: condition}, in.Paging)
}
