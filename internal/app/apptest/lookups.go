package apptest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/feature/identify"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

// Body is a request's JSON.
type Body = map[string]any

// Point sends every provider's requests to a World, and gives keys to those that are named. Lookups stay as they are.
func (a *Alcove) Point(w *providertest.World, keyed ...string) {
	a.t.Helper()
	for _, service := range identify.Services() {
		change := Body{"base_url": w.URL + "/" + service.ID, "files_url": w.URL + "/" + service.ID + "/files"}
		if slices.Contains(keyed, service.ID) {
			change["key"] = providertest.Key
		}
		a.Expect(http.StatusOK, http.MethodPatch, "/api/v1/providers/"+service.ID, change)
	}
}

// Online switches lookups on, against a new World.
func (a *Alcove) Online(keyed ...string) *providertest.World {
	a.t.Helper()
	w := providertest.NewWorld(a.t)
	a.Point(w, keyed...)
	a.Expect(http.StatusOK, http.MethodPatch, "/api/v1/lookups", Body{"enabled": true})
	return w
}

// LookUp does the lookups that are due, as the server's job would.
func (a *Alcove) LookUp() {
	a.t.Helper()
	Must(a.t, a.Identifier.Work(a.t.Context()))
}

// Refresh does every lookup again as if months had passed, with nothing cached.
func (a *Alcove) Refresh() {
	a.t.Helper()
	a.Exec(`DELETE FROM provider_response_cache`)
	a.Exec(`UPDATE identity_jobs SET next_retry_at = '2001' || substr(next_retry_at, 5)`)
	a.Expect(http.StatusNoContent, http.MethodPost, "/api/v1/lookups/retry", nil)
	a.LookUp()
}

// Connect does what an edit leaves to a job.
func (a *Alcove) Connect() {
	a.t.Helper()
	Must(a.t, a.Universes.Connect(a.t.Context()))
}

// Act makes a request under /api/v1 that must succeed with nothing to reply.
func (c *Client) Act(method, path string, body any) {
	c.t.Helper()
	c.Expect(http.StatusNoContent, method, "/api/v1/"+path, body)
}

// Edit sets and locks one field of a title.
func (c *Client) Edit(work fmt.Stringer, field string, values ...string) {
	c.t.Helper()
	c.Expect(http.StatusOK, http.MethodPatch, "/api/v1/works/"+work.String()+"/fields", Body{"set": Body{field: append([]string{}, values...)}})
}

// TeachBook has Open Library know an invented book, by its title and by its id.
func TeachBook(w *providertest.World, id, title, author string, year int) {
	docs := fmt.Sprintf(`{"docs":[{"key":"/works/%s","title":%q,"author_name":[%q],"first_publish_year":%d,"cover_i":%s}]}`,
		id, title, author, year, strings.Trim(id, "OLW"))
	w.Teach("open_library",
		providertest.On("title="+provider.Words(title), docs), providertest.On("key:/works/"+id, docs),
		providertest.On("/works/"+id+".json", fmt.Sprintf(`{"key":"/works/%s","type":{"key":"/type/work"},"title":%q,"description":"All about %s."}`, id, title, title)))
}
