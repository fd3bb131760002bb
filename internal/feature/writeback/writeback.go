// Package writeback puts a library's corrections into its files, or into sidecars beside them.
//
// A change to a title only lists its files. A run then takes each in turn: it works out
// the values, records what it is about to write, and swaps in a verified copy. Scans read
// such a file as if it had never been written to, so it stays the same title and
// Alcove's own words never count as evidence.
package writeback

import (
	"context"
	"io"
	"io/fs"
	"time"

	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

// writeTags is the operation of a run. Its entity, if it has one, is the only title to write.
const writeTags operations.Kind = "write_tags"

const justNow = 2 * time.Minute

// Config is what a Writer works with.
type Config struct {
	Store *db.Store
	Queue *jobs.Queue
	Gate  library.Gate
	Filer *filing.Filer
	// Scan queues a scan of one folder.
	Scan func(context.Context, *db.Tx, db.ID) error
	// Replacing is shown a file's bytes for the last time. Replaced queues what follows a run that has changed some.
	Replacing func(ctx context.Context, file db.ID, contents io.ReaderAt, info fs.FileInfo)
	Replaced  func(context.Context, *db.Tx) error
}

// Writer works through the list of files to write.
type Writer struct{ Config }

// New returns a Writer, and gives the queue and kinds what they need of it.
func New(c Config, kinds operations.Kinds) *Writer {
	w := &Writer{c}
	jobs.Handle(c.Queue, w.work)
	jobs.Handle(c.Queue, func(ctx context.Context, _ listJob) error { return w.listCorrected(ctx) })
	kinds[writeTags] = operations.Hooks{Stoppable: true, Retry: func(ctx context.Context, tx *db.Tx, op operations.Operation) error {
		tx.Exec(`
			UPDATE media_file_write_intents SET status = 'pending', claimed_run_id = NULL
			WHERE status IN ('failed', 'blocked') AND claimed_run_id = ?`, op.ID)
		return w.Queue.Enqueue(ctx, tx, runJob{Operation: op.ID, Asked: true})
	}}
	return w
}

// Task is the schedule.
func (w *Writer) Task() tasks.Task {
	return tasks.Task{
		Key: "write_tags", Name: "Write corrections to files", Does: "Starts a run of write-back, in the libraries that have it switched on.",
		Follows: func(read db.Reader) (schedule tasks.Schedule, err error) {
			var minutes int
			_, err = read.Query(`SELECT run_interval_minutes FROM file_write_runs WHERE EXISTS (SELECT 1 FROM main.write_back_libraries)`).Find(&minutes)
			if minutes > 0 {
				schedule = tasks.Every(time.Duration(minutes) * time.Minute)
			}
			return schedule, err
		},
		Run: w.startIfDue,
	}
}

func (w *Writer) startIfDue(ctx context.Context) (result tasks.Result, err error) {
	// A task with a new schedule runs at once, but whoever has just switched it on may want to look at the list first.
	settled, err := w.Store.Read(ctx).Query(`SELECT 1 FROM write_back_libraries WHERE enabled_at < ?`, time.Now().Add(-justNow)).Exists()
	if !settled {
		return tasks.Skip("Write-back is off, or has only just been switched on."), err
	}
	if err := w.listCorrected(ctx); err != nil {
		return result, err
	}
	err = w.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		open, err := operations.Open(tx, writeTags)
		if len(open) > 0 || err != nil {
			result = tasks.Skip("The last run has not ended.")
			return err
		}
		job := runJob{Operation: db.NewID()}
		retry(tx, job, db.ID{})
		if result.Items, err = countDue(tx, job.Operation, db.ID{}); result.Items == 0 {
			result = tasks.Skip("No file was waiting.")
			return err
		}
		result.Message = "Started a run."
		return w.start(ctx, tx, job, operations.Operation{})
	})
	return result, err
}

func (w *Writer) start(ctx context.Context, tx *db.Tx, job runJob, op operations.Operation) error {
	if op.EntityID.IsZero() {
		operations.ForgetFailed(tx, writeTags)
		op.Title = "Write corrections to files"
	}
	op.ID, op.Kind = job.Operation, writeTags
	operations.Add(tx, op)
	return w.Queue.Enqueue(ctx, tx, job)
}
