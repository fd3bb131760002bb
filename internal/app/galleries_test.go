package app_test

import (
	"net/http"
	"strings"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// galleryOfAll gives someone a Gallery that holds whatever is, or comes to be, in their space, and a stranger a link to it.
func galleryOfAll(a *apptest.Alcove, c *apptest.Client, name string) (db.ID, apptest.LinkVisitor) {
	id := c.NewGallery(apptest.Body{"name": name, "rule": apptest.Rule("media_type", "known")})
	return id, a.PublicLink(c, id, apptest.Body{"days": 1, "show_details": true, "allow_downloads": true})
}

func collectPhotos(a *apptest.Alcove, gallery db.ID) {
	sources := []apptest.Body{{"gallery_id": gallery}, {"name": "Stills", "rule": apptest.Rule("media_type", "eq", "image")}}
	a.Expect(http.StatusCreated, http.MethodPost, "/api/v1/collections", apptest.Body{"title": "Photos", "add_view_sources": sources})
}

// addForEachHolder is for a route that names an item within a Gallery or link. Every item is tried in each one that there is.
func (w *walk) addForEachHolder(base request, op operation) {
	holder := idSorts[pathParameter.FindStringSubmatch(base.target)[1]]
	ids, err := db.Column[db.ID](w.a.Store.Read(w.t.Context()).Query(idSources[holder]))
	apptest.Must(w.t, err)
	holders := []string{absentID}
	for _, id := range ids {
		holders = append(holders, id.String())
	}
	for _, id := range holders {
		within := base
		within.target = strings.NewReplacer("{id}", id, "{item}", "{id}").Replace(base.target)
		w.add(within, op)
	}
}

// withLinks returns the replies that a link's visitor gets from the routes of links.
func (w *walk) withLinks(visitor apptest.LinkVisitor) map[request]map[string]string {
	links := *w
	links.requests = nil
	for _, r := range w.requests {
		if w.policies[r.route] == access.Anyone && strings.Contains(r.route, "/public-links/") {
			links.requests = append(links.requests, r)
		}
	}
	return links.replies(visitor.Client, w.ids())
}
