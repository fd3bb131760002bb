package oversight

import (
	"context"
	"time"

	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

const sweepEvery = 5 * time.Minute

type sweepJob struct {
	// Behind is set on one that has let the jobs that were queued with it go first.
	Behind bool `json:"behind,omitempty"`
}

func (sweepJob) Kind() string    { return "sweep_operations" }
func (sweepJob) Lane() jobs.Lane { return jobs.Filing }

// HandleJobs has the queue look out for operations whose job it has given up on. Unless
// they were marked as failed they would seem to run for ever, and could not be retried.
func HandleJobs(store *db.Store, queue *jobs.Queue) {
	jobs.Handle(queue, func(ctx context.Context, job sweepJob) error {
		// Other periodic jobs may always fall due along with this one, and would look like an operation's.
		crowded, err := store.Read(ctx).Query(`
			SELECT 1 FROM river_job WHERE state = 'available' AND queue = ?
				AND EXISTS (SELECT 1 FROM media_operations WHERE parent_id IS NULL AND status IN ('waiting', 'running'))`, job.Lane()).Exists()
		if err != nil {
			return err
		}
		if crowded && !job.Behind {
			return store.WriteBehind(ctx, func(tx *db.Tx) error { return queue.Enqueue(ctx, tx, sweepJob{Behind: true}) })
		}
		if found, err := abandoned(store.Read(ctx)); len(found) == 0 {
			return err
		}
		return store.WriteBehind(ctx, func(tx *db.Tx) error {
			found, err := abandoned(tx)
			for _, id := range found {
				operations.Fail(tx, id, "It kept failing, so Alcove stopped trying. The server's log says why.")
			}
			return err
		})
	})
	queue.Every(sweepEvery, sweepJob{})
}

// abandoned finds the operations that wait for nothing but a job, while there is none that could be theirs.
func abandoned(read db.Reader) ([]db.ID, error) {
	return db.Column[db.ID](read.Query(`
		SELECT id FROM media_operations
		WHERE parent_id IS NULL AND (status = 'running' OR (status = 'waiting' AND result_summary = ''))
			AND NOT EXISTS (
				SELECT 1 FROM river_job
				WHERE state IN ('available', 'running', 'retryable', 'scheduled') AND (state <> 'scheduled' OR attempted_at IS NOT NULL)
					AND queue IN (?, ?, ?) AND kind <> ?)`,
		jobs.Filing, jobs.Scanning, jobs.Backups, sweepJob{}.Kind()))
}
