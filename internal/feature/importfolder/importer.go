// Package importfolder moves what is put in the Import folder into the libraries.
//
// A look at the folder keeps a record of each file true. A job reads the files that have stopped
// changing, records where each is to go, and only then has core/filing carry them there. So a job
// that is stopped half way through an album carries on under the same names.
package importfolder

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/resumable"
)

// OperationKind is that of one run of the job.
const OperationKind operations.Kind = "import_files"

// Config is what an Importer works with.
type Config struct {
	Store   *db.Store
	Queue   *jobs.Queue
	Permits library.Gate
	Filer   *filing.Filer
	Reader  *mediafile.Reader
	Log     *slog.Logger
	// Scan queues a scan of a folder that has been given files.
	Scan func(ctx context.Context, tx *db.Tx, folder db.ID) error
	// Considered is called at the end of a run, which may have left files undecided.
	Considered func(context.Context, *db.Tx) error
}

// Importer has the feature's routes, its job and its watch.
type Importer struct {
	Config
	holds resumable.Holds
	// looking is held during a look, and while the folder is exchanged for another.
	looking sync.Mutex
	nudged  chan struct{}
}

// New returns an Importer, and gives the queue its handler.
func New(c Config) *Importer {
	im := &Importer{Config: c, nudged: make(chan struct{}, 1)}
	jobs.Handle(c.Queue, im.work)
	c.Filer.OnSettled(settled)
	return im
}

// Hooks lets a person try again what a run could not import.
func (im *Importer) Hooks() operations.Hooks {
	return operations.Hooks{Retry: func(ctx context.Context, tx *db.Tx, op operations.Operation) error {
		tx.Exec(`UPDATE import_files SET ` + tryAgain + ` WHERE state = 'failed'`)
		return im.Queue.Enqueue(ctx, tx, job{op.ID})
	}}
}

// SweepTask clears abandoned uploads away.
func (im *Importer) SweepTask() tasks.Task {
	return tasks.Task{
		Key: "sweep_import_uploads", Name: "Clear abandoned uploads", Schedule: tasks.Every(time.Hour),
		Does: "Deletes the uploads to the Import folder of which nothing more has arrived for a day.",
		Run: func(ctx context.Context) (tasks.Result, error) {
			abandoned, err := im.SweepUploads(ctx, time.Now())
			if errors.Is(err, errNoFolder) {
				return tasks.Skip("There is no Import folder."), nil
			}
			return tasks.Result{Items: abandoned}, err
		},
	}
}

// nudge has the watch look now.
func (im *Importer) nudge() {
	select {
	case im.nudged <- struct{}{}:
	default:
	}
}

func isRefusal(err error) bool {
	_, is := errors.AsType[*problem.Problem](err)
	return is
}

// note logs what the Import page does not show.
func (im *Importer) note(ctx context.Context, err error) {
	if err != nil && !isRefusal(err) && ctx.Err() == nil && !db.IsFull(err) {
		im.Log.Warn("something in the Import folder was left undone, and will be tried again", "error", err)
	}
}
