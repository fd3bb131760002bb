// Package companion is the second screen: it follows another of a profile's devices, or a
// place set by hand, and tells who has been named so far. It also passes commands between devices.
package companion

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/feature/companion/textindex"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Config is what the companion is given by other features.
type Config struct {
	// RequestTitle puts a title ahead of the others that wait to be indexed.
	RequestTitle func(ctx context.Context, tx *db.Tx, work db.ID) error
	// Finished says which of some top-level Works the reader's profile has finished.
	Finished func(read db.Reader, works []db.ID) (map[db.ID]bool, error)
	// PlaceInText finds the sentence of an EPUB that is being read at a second of an audiobook.
	PlaceInText func(read db.Reader, audiobook db.ID, seconds float64) (file db.ID, cfi string, found bool, err error)
}

// AddRoutes adds the routes for players, companions and spoken lines.
func AddRoutes(r *access.Router, c Config) {
	op := access.SignedIn.Operation
	access.Route(r, op("GET /api/v1/search/lines", "search-lines", "Search what is said in films and episodes"), textindex.Search)
	access.Route(r, op("GET /api/v1/players", "list-players", "List your devices that are open now"), listPlayers)
	access.Route(r, op("PUT /api/v1/players/{id}", "report-player", "Say what this device is doing, and take its commands"), c.heartbeat)
	access.Action(r, op("DELETE /api/v1/players/{id}", "close-player", "Say that this device is no longer open"), closePlayer)
	access.Action(r, op("POST /api/v1/players/{id}/commands", "command-player", "Control another of your devices"), command)
	access.Route(r, op("GET /api/v1/companions/{id}", "get-companion", "Get what a companion shows, which is nothing past its place"), c.get)
	access.Action(r, op("PUT /api/v1/companions/{id}", "set-companion", "Have a companion follow a device, or hold a place"), c.set)
	access.Action(r, op("DELETE /api/v1/companions/{id}", "stop-companion", "Have a companion do neither"), stop)
}
