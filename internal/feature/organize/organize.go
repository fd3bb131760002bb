// Package organize puts the files of a managed folder where their library's template says,
// after a preview and with a ledger from which it can be undone.
package organize

import (
	"context"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

// Kind is that of a run's operation.
const Kind operations.Kind = "organise_folder"

// lookAgainEvery is how soon a run that waits for a drive or a first check notices that it can go on.
const lookAgainEvery = 2 * time.Minute

// Config is what an Organiser works with.
type Config struct {
	Store *db.Store
	Queue *jobs.Queue
	Gate  library.Gate
	Filer *filing.Filer
	// Scan queues a scan of a folder.
	Scan func(context.Context, *db.Tx, db.ID) error
}

// Organiser plans and carries out runs, one at a time.
type Organiser struct{ Config }

// New returns an Organiser, whose job is on the queue.
func New(c Config) *Organiser {
	o := &Organiser{c}
	jobs.Handle(c.Queue, o.work)
	c.Queue.Every(lookAgainEvery, job{})
	return o
}

// AddRoutes adds the routes, all for administrators.
func (o *Organiser) AddRoutes(r *access.Router) {
	op := func(route, id, summary string) access.Operation {
		return access.Operation{Route: route, ID: id, Summary: summary, Policy: access.Administrators}
	}
	access.Route(r, op("GET /api/v1/organise/folders", "list-folder-modes", "List the folders, with whether Alcove may change them"), listModes)
	access.Action(r, op("PATCH /api/v1/organise/folders/{id}", "change-folder-mode", "Switch a folder to managed or read-only, moving nothing"), changeMode)
	access.Route(r, op("GET /api/v1/libraries/{id}/naming", "get-naming", "Get a library's naming template"), getNaming)
	access.Route(r, op("PUT /api/v1/libraries/{id}/naming", "set-naming", "Change a library's naming template, moving nothing"), setNaming)
	access.Route(r, op("POST /api/v1/libraries/{id}/naming-trials", "try-naming", "See what a template would make of some files"), tryNaming)
	access.Route(r, op("GET /api/v1/organise/runs", "list-organise-runs", "List previews and past runs, newest first"), listRuns)
	access.Route(r, op("POST /api/v1/organise/runs", "preview-organising", "Work out every move for a managed folder, and make none").Creating(), o.preview)
	access.Route(r, op("GET /api/v1/organise/runs/{id}", "get-organise-run", "Get a preview or a run"), getRun)
	access.Action(r, op("DELETE /api/v1/organise/runs/{id}", "discard-preview", "Discard a preview"), discard)
	access.Action(r, op("POST /api/v1/organise/runs/{id}/start", "start-organising", "Make the moves of a preview"), o.start)
	access.Route(r, op("POST /api/v1/organise/runs/{id}/undo", "undo-organising", "Put back all that a run moved").Creating(), o.undo)
	access.Route(r, op("GET /api/v1/ledgers/{id}", "list-ledger-lines", "List what a run or another operation did with each file"), listLines)
	access.Stream(r, op("GET /api/v1/ledgers/{id}/export", "export-ledger", "Get a whole ledger as CSV"), csvType, exportLedger)
}
