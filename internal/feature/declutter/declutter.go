// Package declutter is the only place where View's managed files are deleted or put in order: Empty Trash, duplicates and Tidy.
package declutter

import (
	"context"
	"errors"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Config is what Declutter works with.
type Config struct {
	Store    *db.Store
	Queue    *jobs.Queue
	Root     library.ViewRoot
	Indexer  *view.Indexer
	Pictures *view.Pictures
}

// Declutter has the feature's routes and jobs.
type Declutter struct{ Config }

// New gives the queue its handlers.
func New(config Config) *Declutter {
	d := &Declutter{config}
	jobs.Handle(d.Queue, func(ctx context.Context, _ TidyJob) error { return d.Tidy(ctx, time.Now()) })
	return d
}

// AddRoutes adds its routes.
func (d *Declutter) AddRoutes(r *access.Router) {
	op := access.SignedIn.Operation
	access.Route(r, op("POST /api/v1/view/trash-previews", "preview-emptying-trash", "See what emptying the Trash would delete"), previewTrash)
	access.Route(r, op("POST /api/v1/view/trash-emptyings", "empty-trash", "Delete all that is in the Trash, or some of it, for good"), d.emptyTrash)
	access.Route(r, op("GET /api/v1/view/duplicates", "list-view-duplicates", "List the items that have exact copies"), listDuplicates)
	access.Action(r, op("POST /api/v1/view/duplicates/{id}/dismissal", "dismiss-view-duplicates", "Keep an item's copies, and list it again only if it gains one"), dismiss)
	access.Route(r, op("POST /api/v1/view/duplicates/{id}/cleanup", "clean-up-view-duplicates", "Keep one copy, and delete the other managed ones"), d.cleanUp)
	access.Route(r, op("GET /api/v1/view/sources/{id}/tidy", "preview-tidy", "See what Tidy would move, and how the last one went"), previewTidy)
	access.Action(r, op("POST /api/v1/view/sources/{id}/tidy", "start-tidy", "File a managed source's items by their days"), d.startTidy)
	access.Action(r, op("PUT /api/v1/view/sources/{id}/tidy-schedule", "schedule-tidy", "Have that done every night, or not"), scheduleTidy)
}

// TidyJob carries on with every Tidy that is under way, and starts those that are due.
type TidyJob struct{}

// Kind names the job.
func (TidyJob) Kind() string { return "view_tidy" }

// Lane is that of View's other work on files.
func (TidyJob) Lane() jobs.Lane { return jobs.View }

// Recover settles the files that a stop left halfway. It comes before any scan.
func (d *Declutter) Recover(ctx context.Context) error {
	return d.hold(ctx, func() error { return errors.Join(problem.Cause(d.sweep(ctx)), problem.Cause(d.finishMoves(ctx))) })
}

func (d *Declutter) hold(ctx context.Context, change func() error) error {
	return d.Indexer.Hold(ctx, func(func(view.Source, string) error) error { return change() })
}

// journal makes a change that is on disk before the next file is touched.
func (d *Declutter) journal(ctx context.Context, change func(*db.Tx) error) error {
	if err := d.Root.Permit().Step("journal"); err != nil {
		return err
	}
	return d.Store.Write(ctx, "", change)
}

// keptSpace returns a space that the caller may change.
func keptSpace(ctx context.Context, call *access.Call, name view.SpaceName) (view.Space, error) {
	space, err := view.SpaceOf(call.Read(ctx), call.Viewer, name)
	if err == nil && !space.ChangeableBy(call.Viewer) {
		err = call.Meets(access.HouseholdAdministrators)
	}
	return space, err
}
