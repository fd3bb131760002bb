package writeback

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/activity"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

// turn is how long a run keeps the lane before it lets other filing in.
const turn = 20 * time.Second

type runJob struct {
	Operation db.ID `json:"operation"`
	// Asked is true of Write now, which waits for nobody who is playing and gives up on no file.
	Asked bool `json:"asked,omitempty"`
	// After is the last file of the turn before.
	After *db.ID `json:"after,omitempty"`
}

func (runJob) Kind() string    { return "write_tags" }
func (runJob) Lane() jobs.Lane { return jobs.Filing }

func (w *Writer) work(ctx context.Context, job runJob) error {
	if err := w.recover(ctx, job.Operation); err != nil {
		return err
	}
	op, running, err := w.begin(ctx, job)
	after := *cmp.Or(job.After, &db.ID{})
	for began := time.Now(); running && err == nil; {
		var taken *claim
		err = w.Store.WriteBehind(ctx, func(tx *db.Tx) (err error) {
			if !operations.Progress(tx, op.ID, op.Done, max(op.Total, op.Done), "Writing") {
				return nil
			} else if time.Since(began) > turn {
				job.After = &after
				return w.Queue.Enqueue(ctx, tx, job)
			}
			if taken, err = take(tx, op.ID, op.EntityID, after); taken != nil || err != nil {
				return err
			}
			return w.finish(ctx, tx, op, job.Asked)
		})
		if running = taken != nil; running && err == nil {
			err = w.writeOne(ctx, job, taken)
			after, op.Done = taken.ID, op.Done+1
		}
	}
	return err
}

func (w *Writer) begin(ctx context.Context, job runJob) (op operations.Operation, running bool, err error) {
	if op, err = operations.Get(w.Store.Read(ctx), job.Operation); errors.Is(err, db.ErrNoRows) {
		return op, false, nil
	}
	if job.After == nil && job.Asked && op.EntityID.IsZero() && err == nil {
		err = w.listCorrected(ctx)
	}
	if err != nil {
		return op, false, err
	}
	err = w.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		if running = operations.Begin(tx, op.ID); !running || job.After != nil {
			return nil
		}
		retry(tx, job, op.EntityID)
		left, err := countDue(tx, op.ID, op.EntityID)
		failure := tx.Query(`SELECT count(*) FROM media_file_write_intents WHERE claimed_run_id = ?`, op.ID).Scan(&op.Done)
		op.Total = op.Done + left
		return cmp.Or(err, failure)
	})
	return op, running, err
}

// writeOne fails only if the store does, or the run is stopped.
func (w *Writer) writeOne(ctx context.Context, job runJob, c *claim) error {
	permit, err := w.Gate.Permit(w.Store.Read(ctx), c.folder)
	untouched := err != nil
	if !untouched {
		err = (&writing{Writer: w, claim: c, asked: job.Asked, permit: permit}).write(ctx)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err == nil {
		return nil // it was settled along with the write
	}
	result, err := outcomeOf(err)
	if err != nil {
		return err
	}
	if err := w.clearUp(ctx, c.ID, c.folder, c.path); err != nil {
		return err
	}
	return w.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		if untouched && !c.unswept {
			forgetPlace(tx, c.ID)
		}
		switch c.settle(tx, result); {
		case result.reason == string(errChanged):
			return w.Scan(ctx, tx, c.folder)
		case result.status == Failed:
			var library db.ID
			_, err := tx.Query(`SELECT library_id FROM works WHERE id = ?`, c.WorkID).Find(&library)
			operations.Flag(tx, job.Operation, operations.FlaggedFile{
				Path: filepath.Join(c.Folder, filepath.FromSlash(c.path)), Reason: result.reason, EntityID: c.ID, LibraryID: library,
			})
			return err
		}
		return nil
	})
}

// recover sees to the files at which a run was stopped: this one, or another whose lease has run out.
func (w *Writer) recover(ctx context.Context, run db.ID) error {
	begun, err := db.Collect(w.Store.Read(ctx).Query(`
		SELECT asset_id, write_folder_id, write_path FROM media_file_write_intents
		WHERE write_folder_id IS NOT NULL AND (status <> 'writing' OR claimed_run_id = ? OR lease_expires_at <= ?)`, run, time.Now()),
		func(c *claim) []any { return []any{&c.ID, &c.folder, &c.path} })
	for _, c := range begun {
		// Clearing up comes last: it forgets the place by which the file is found here after another stop.
		err = w.Store.WriteBehind(ctx, func(tx *db.Tx) error {
			tx.Exec(`UPDATE media_file_write_intents SET status = 'pending', claimed_run_id = NULL WHERE asset_id = ? AND status = 'writing'`, c.ID)
			return nil
		})
		if err == nil {
			err = w.clearUp(ctx, c.ID, c.folder, c.path)
		}
		if err != nil {
			break
		}
	}
	return err
}

// clearUp removes the drafts of a write that did not end, and tells the catalogue if the copy
// had been swapped in. If the disk will not have that now, the next run tries again.
func (w *Writer) clearUp(ctx context.Context, file, folder db.ID, path string) error {
	permit, failure := w.Gate.Permit(w.Store.Read(ctx), folder)
	if failure != nil {
		return nil
	}
	info, failure := permit.Stat(path)
	if errors.Is(failure, fs.ErrNotExist) {
		failure = nil
	}
	nfo, opf, comicInfo, metadata := sidecarsOf(path)
	for _, name := range []string{path, nfo, opf, comicInfo, metadata} {
		failure = errors.Join(failure, permit.RemoveDraft(name))
	}
	return w.Store.WriteBehind(ctx, func(tx *db.Tx) (err error) {
		if failure == nil {
			forgetPlace(tx, file)
		}
		if info != nil {
			err = adopt(tx, file, info)
		}
		return err
	})
}

func forgetPlace(tx *db.Tx, file db.ID) {
	tx.Exec(`UPDATE media_file_write_intents SET write_folder_id = NULL, write_path = NULL WHERE asset_id = ?`, file)
}

func (w *Writer) finish(ctx context.Context, tx *db.Tx, op operations.Operation, asked bool) error {
	var last LastWrite
	var waiting int
	err := tx.Query(`
		SELECT count(*) FILTER (WHERE completed_at >= ?2), count(*) FILTER (WHERE status = 'failed'),
			count(*) FILTER (WHERE status = 'unsupported'), count(*) FILTER (WHERE status = 'blocked')
		FROM media_file_write_intents WHERE claimed_run_id = ?1`, op.ID, op.CreatedAt).Scan(&last.Written, &last.Failed, &last.Kept, &waiting)
	if err != nil {
		return err
	}
	if last.Written+last.Failed+last.Kept == 0 && !asked {
		operations.Forget(tx, op.ID)
		return nil
	}
	tx.Exec(`
		UPDATE file_write_runs SET last_run_started_at = ?, last_run_finished_at = ?, last_run_written = ?, last_run_failed = ?, last_run_kept = ?`,
		op.CreatedAt, tx.Now, last.Written, last.Failed, last.Kept)
	summary := summarise(last, waiting)
	if operations.Finish(tx, op.ID, summary); last.Written == 0 {
		return nil
	}
	entry := activity.Entry{Action: "TagsWritten", Category: activity.Changed, Headline: "Corrections written to files", Detail: summary}
	if entry.EntityID = op.EntityID; !op.EntityID.IsZero() {
		entry.EntityType = activity.Work
	}
	activity.Record(tx, entry)
	return w.Replaced(ctx, tx)
}

func summarise(last LastWrite, waiting int) string {
	var parts []string
	for i, count := range []int{last.Written, last.Kept, waiting, last.Failed} {
		if count > 0 {
			parts = append(parts, fmt.Sprint(count, []string{" written", " kept in Alcove only", " held up", " failed"}[i]))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "Nothing needed writing") + "."
}
