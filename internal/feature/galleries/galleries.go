// Package galleries is a person's albums of photos and home videos: picked by hand or by a rule,
// shared with housemates, and shown to anyone by a public link.
package galleries

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/rules"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// AddRoutes adds the routes for Galleries and their links.
func AddRoutes(r *access.Router, pictures *view.Pictures) {
	op := access.SignedIn.Operation
	access.Route(r, op("GET /api/v1/view/galleries", "list-galleries", "List your Galleries, then those shared with you"), list)
	access.Route(r, op("POST /api/v1/view/galleries", "create-gallery", "Make a Gallery").Creating(), create)
	access.Route(r, op("GET /api/v1/view/galleries/{id}", "get-gallery", "Get a Gallery"), get)
	access.Route(r, op("PATCH /api/v1/view/galleries/{id}", "change-gallery", "Change a Gallery's name, rule, cover, items or their order"), change)
	access.Action(r, op("DELETE /api/v1/view/galleries/{id}", "delete-gallery", "Delete a Gallery, leaving its items"), remove)
	access.Action(r, op("PUT /api/v1/view/gallery-order", "order-galleries", "Put your Galleries in order"), reorder)
	access.Route(r, op("GET /api/v1/view/gallery-fields", "list-gallery-fields", "List what a Gallery's rule can test"), listFields)
	access.Route(r, op("POST /api/v1/view/gallery-previews", "preview-gallery", "See what a rule would pick of yours"), preview)
	access.Route(r, op("GET /api/v1/view/galleries/{id}/sharing", "get-gallery-sharing", "See whom a Gallery is, and may be, shared with"), getSharing)
	access.Action(r, op("PUT /api/v1/view/galleries/{id}/shares", "share-gallery", "Say which housemates have a Gallery"), share)

	access.Route(r, op("POST /api/v1/view/galleries/{id}/public-links", "create-public-link", "Make a link that anyone can open").Creating(), createLink)
	access.Route(r, op("GET /api/v1/view/public-links", "list-public-links", "List your links that have not expired"), listLinks)
	access.Action(r, op("DELETE /api/v1/view/public-links/{id}", "end-public-link", "End a link"), access.DeleteFrom("view_public_links"))
	administer := access.Administrators.Operation
	access.Route(r, administer("GET /api/v1/public-link-settings", "get-public-link-settings", "See whether public links are allowed"), getLinkSettings)
	access.Action(r, administer("PUT /api/v1/public-link-settings", "set-public-link-settings", "Allow public links, or end them all"), setLinkSettings)
	access.Route(r, access.Anyone.Operation("POST /api/v1/public-link-visits", "open-public-link", "Open a link, and get the cookie for its routes"), openLink)

	stripper, converter := view.NewStripper(pictures), &view.Converter{}
	door{"view/galleries", "gallery", access.SignedIn, asPerson, pictures, stripper, converter}.addRoutes(r)
	door{"public-links", "public-link", access.Anyone, byLink, pictures, stripper, converter}.addRoutes(r)
}

// Gallery is one as the caller has it.
type Gallery struct {
	ID          db.ID       `json:"id"`
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Smart       bool        `json:"smart" doc:"A rule picks its items."`
	Arranged    bool        `json:"arranged" doc:"Its owner has put its items in an order, in which they are listed when no month is asked for."`
	Rule        *rules.Rule `json:"rule,omitempty" doc:"Given to its owner alone."`
	Owner       string      `json:"owner" doc:"Their name."`
	Role        string      `json:"role" enum:"owner,contribute,view"`
	SharedWith  int         `json:"shared_with" doc:"How many housemates have it. Told to its owner alone."`
	Links       int         `json:"links" doc:"How many public links it has. Told to its owner alone."`
	view.Glance
}

func describe(ctx context.Context, visit access.Visit) (g Gallery, err error) {
	var cover db.ID
	read := visit.Viewer.Read(ctx)
	err = read.Query(`
		SELECT g.name, g.description, g.cover_item_id, p.display_name, iif(?2, g.smart_rule_json, NULL),
			(SELECT count(*) FROM main.view_gallery_shares WHERE ?2 AND gallery_id = g.id),
			(SELECT count(*) FROM main.view_public_links WHERE ?2 AND gallery_id = g.id AND expires_at > ?3)
		FROM main.view_galleries g CROSS JOIN main.profiles p ON p.id = g.owner_profile_id WHERE g.id = ?1`, visit.Gallery, owns(visit), time.Now()).
		Scan(&g.Name, &g.Description, &cover, &g.Owner, db.JSON(&g.Rule), &g.SharedWith, &g.Links)
	if err != nil {
		return g, err
	}
	g.ID, g.Smart, g.Arranged, g.Role = visit.Gallery, visit.Smart, visit.Arranged, "view"
	if owns(visit) {
		g.Role = "owner"
	} else if visit.Contributes {
		g.Role = "contribute"
	}
	if visit.Arranged && cover.IsZero() {
		order, err := inOrder(read, visit)
		if err != nil {
			return g, err
		}
		cover = cmp.Or(order...)
	}
	if g.Glance, err = view.GlanceAt(read, view.InGallery(visit), cover); g.Cover == nil {
		return g, err
	}
	shown, err := present(ctx, visit, *g.Cover)
	if len(shown) > 0 {
		g.Cover = &shown[0].ViewItem
	}
	return g, err
}

func owns(visit access.Visit) bool { return visit.Guest == visit.Owner }

func get(ctx context.Context, call *access.Call, in *access.ByID) (Gallery, error) {
	visit, err := asPerson(ctx, call, in.ID)
	if err != nil {
		return Gallery{}, err
	}
	return describe(ctx, visit)
}

func list(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (page httpx.Page[Gallery], err error) {
	ids, err := db.Column[db.ID](call.Read(ctx).Query(`
		SELECT id FROM view_galleries ORDER BY owner_profile_id <> ?, owner_profile_id, sort_order, id`, call.Profile.ID))
	if err != nil {
		return page, err
	}
	chosen, err := httpx.PageOf(in.Paging, ids, db.ID.String)
	page.Items, page.NextCursor = []Gallery{}, chosen.NextCursor
	for _, id := range chosen.Items {
		if g, err := get(ctx, call, &access.ByID{ID: id}); err == nil {
			page.Items = append(page.Items, g)
		} else if !errors.Is(err, problem.ErrNotFound) {
			return page, err
		}
	}
	return page, err
}

func listFields(context.Context, *access.Call, *struct{}) (httpx.Page[rules.RuleField], error) {
	return httpx.Page[rules.RuleField]{Items: view.RuleFields()}, nil
}

const previewed = 12

// GalleryPreview is what a rule picks now.
type GalleryPreview struct {
	Count int             `json:"count"`
	Items []view.ViewItem `json:"items" doc:"The latest twelve."`
}

func preview(ctx context.Context, call *access.Call, in *struct {
	WithShared bool `query:"with_shared" doc:"Look in the Shared Library too, as a Collection's rule does."`
	Body       rules.Rule
}) (p GalleryPreview, err error) {
	read := call.Read(ctx)
	picked, err := view.Picked(view.Selection{}.Where(`i.space_id IN (SELECT id FROM open_spaces WHERE ? OR id = ?)`, in.WithShared, call.Profile.ID), in.Body)
	if err != nil {
		return p, err
	}
	page, err := view.List(read, picked, httpx.Paging{Limit: previewed})
	if p.Items = page.Items; err == nil {
		err = picked.Query(read, `count(*)`, "").Scan(&p.Count)
	}
	return p, err
}
