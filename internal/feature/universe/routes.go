// Package universe is exploring the world that several titles share, as far as a
// profile has got in them, and making one by hand or from a lore file.
package universe

import (
	"context"
	"log/slog"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

// Universes keeps links and Universes true to the catalogue.
type Universes struct {
	store   *db.Store
	catalog *catalog.Catalog
	queue   *jobs.Queue
	// changed is called in each change that may have made or broken a link, or altered who is in a title.
	changed func(context.Context, *db.Tx) error
	log     *slog.Logger
}

// New returns Universes, whose job is given to the queue.
func New(store *db.Store, c *catalog.Catalog, queue *jobs.Queue, changed func(context.Context, *db.Tx) error, log *slog.Logger) *Universes {
	u := &Universes{store, c, queue, changed, log}
	jobs.Handle(queue, func(ctx context.Context, _ connectJob) error { return u.Connect(ctx) })
	return u
}

type connectJob struct{}

func (connectJob) Kind() string    { return "connect_titles" }
func (connectJob) Lane() jobs.Lane { return jobs.Scanning }

// Request queues a Connect.
func (u *Universes) Request(ctx context.Context, tx *db.Tx) error {
	return u.queue.Enqueue(ctx, tx, connectJob{})
}

// AddRoutes adds the routes for Universes.
func (u *Universes) AddRoutes(r *access.Router) {
	op, curate := access.SignedIn.Operation, access.Curators.Operation
	access.Route(r, op("GET /api/v1/universes", "list-universes", "List the Universes"), listUniverses)
	access.Route(r, op("GET /api/v1/universes/{id}", "get-universe", "Get a Universe, with its adaptations"), getUniverse)
	access.Route(r, op("GET /api/v1/universes/{id}/graph", "get-graph", "Get who and what is in a Universe, as far as you have got"), getGraph)
	access.Route(r, op("GET /api/v1/universes/{id}/family", "get-family", "Get a character's family tree"), getFamily)
	access.Route(r, op("GET /api/v1/universes/{id}/path", "get-path", "Get the shortest way from one entity to another"), getPath)
	access.Route(r, op("GET /api/v1/works/{id}/characters", "list-characters", "List who is in a title, and who plays them"), listCharacters)
	access.Route(r, op("GET /api/v1/people/{id}/characters", "list-parts-played", "List whom a person has played"), listPartsPlayed)
	access.Route(r, op("GET /api/v1/spoiler-boundary", "get-spoiler-boundary", "Get how much of a Universe you are shown"), getBoundary)
	access.Action(r, op("PUT /api/v1/spoiler-boundary", "set-spoiler-boundary", "Set how much of a Universe you are shown"), setBoundary)

	access.Route(r, curate("POST /api/v1/universes", "create-universe", "Make a Universe of some titles").Creating(), u.create)
	access.Action(r, curate("PUT /api/v1/universes/{id}", "describe-universe", "Name and describe a Universe"), u.describe)
	access.Action(r, curate("DELETE /api/v1/universes/{id}", "delete-universe", "Delete a Universe that was made by hand"), u.delete)
	access.Action(r, curate("POST /api/v1/universes/{id}/works", "change-universe-works", "Put titles in a Universe, or take them out"), u.changeWorks)
	access.Action(r, curate("DELETE /api/v1/works/{id}/universe", "hand-back-universe", "Let Alcove choose a title's Universe again"), u.handBack)
	access.Action(r, curate("POST /api/v1/works/{id}/links", "link-works", "Say how two titles stand to each other"), u.link)

	access.Route(r, curate("POST /api/v1/entities", "create-entity", "Add a character, place, group, event or object").Creating(), u.createEntity)
	access.Route(r, curate("GET /api/v1/entities/{id}", "get-entity", "Get what people have said of an entity, spoilers and all"), getEntity)
	access.Route(r, curate("PUT /api/v1/entities/{id}", "replace-entity", "Replace what people have said of an entity"), u.replaceEntity)
	access.Action(r, curate("DELETE /api/v1/entities/{id}", "delete-entity", "Delete an entity that was made by hand"), u.deleteEntity)
}
