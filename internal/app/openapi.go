package app

import (
	"fmt"
	"net/http"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// describeAPI serves the OpenAPI document. Under a base path it names that path as
// the server, since a client takes a document with no server to mean the root.
func describeAPI(router *access.Router) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		base := httpx.SiteOf(r).BasePath
		document, err := router.OpenAPI()
		if base == "" || err != nil {
			router.ServeOpenAPI(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"servers":[{"url":%q}],%s`, base, document[len("{"):]) // fails only if the caller has gone
	})
}
