package jobs

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// Restart does for some lanes what Run does as it starts, and works nothing.
func (q *Queue) Restart(ctx context.Context, lanes ...Lane) error {
	return q.store.WriteBehind(ctx, func(tx *db.Tx) error {
		err := recoverFromKill(tx)
		for _, job := range q.periodic {
			if err == nil && slices.Contains(lanes, job.Lane()) {
				err = q.Enqueue(ctx, tx, job)
			}
		}
		return err
	})
}

// WorkOff runs the jobs of some lanes in the caller's goroutine until none is waiting, so that a test can
// stop them at a known point. One that fails is tried again at once, as often as Run would. Run must not be running.
func (q *Queue) WorkOff(ctx context.Context, lanes ...Lane) error {
	for {
		var id int64
		var kind, args string
		found, err := q.store.Read(ctx).Query(`
			SELECT id, kind, json(args) FROM river_job WHERE state = 'available' AND queue IN (SELECT value FROM json_each(?)) ORDER BY id`,
			db.JSON(lanes)).Find(&id, &kind, &args)
		if !found {
			return err
		}
		if _, err := q.store.Pool().ExecContext(ctx, `UPDATE river_job SET state = 'running' WHERE id = ?`, id); err != nil {
			return err
		}
		for attempt := 1; ; attempt++ {
			if err = q.workOnce(ctx, id, kind, args); err == nil {
				break
			} else if attempt == maxAttempts {
				return fmt.Errorf("the job %s failed: %w", kind, err)
			}
		}
	}
}

func (q *Queue) workOnce(ctx context.Context, id int64, kind, args string) error {
	if err := q.handlers[kind](ctx, []byte(args)); err != nil {
		return err
	}
	return q.store.WriteBehind(ctx, func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM river_job WHERE id = ?`, id)
		return nil
	})
}

func decoding[J Job](work func(context.Context, J) error) func(context.Context, []byte) error {
	return func(ctx context.Context, args []byte) error {
		var job J
		if err := json.Unmarshal(args, &job); err != nil {
			return err
		}
		return work(ctx, job)
	}
}
