// Package workers puts the routes that worker machines call on the server, and shows administrators how they stand.
package workers

import (
	"context"
	"net/http"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/offload"
)

// AddRoutes adds the same routes whether or not there is a pool.
func AddRoutes(r *access.Router, pool *offload.Pool) {
	op := access.Administrators.Operation("GET /api/v1/system/workers", "get-workers", "See the worker machines, and the broker that they share")
	access.Route(r, op, func(context.Context, *access.Call, *struct{}) (offload.WorkerPool, error) { return pool.Status(), nil })

	// A worker is nobody, and sees no title. Its signature opens only what its job was handed.
	for pattern, serve := range pool.Routes() {
		r.Handle(pattern, access.Anyone, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			if err := serve(w, request); err != nil {
				r.Refuse(w, request, err)
			}
		}))
	}
}
