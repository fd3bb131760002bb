package convert

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

type copyJob struct {
	ID db.ID `json:"id"`
}

func (copyJob) Kind() string    { return "prepare_copy" }
func (copyJob) Lane() jobs.Lane { return jobs.Copying }

// SweepTask runs in the lane that makes copies, so it never meets one that is being written.
func (c *Copies) SweepTask() tasks.Task {
	return tasks.Task{
		Key: "sweep_offline_copies", Name: "Clear out offline copies", Schedule: tasks.Every(time.Hour), Lane: jobs.Copying,
		Does: "Deletes the copies for phones and tablets that have run out, or whose file has changed.",
		Run:  func(ctx context.Context) (tasks.Result, error) { return tasks.Result{}, c.sweep(ctx) },
	}
}

// prepare records a failure for the person to see, and does not try again. Only being stopped makes it start over.
func (c *Copies) prepare(ctx context.Context, job copyJob) error {
	if err := c.sweep(ctx); err != nil {
		c.log.Warn("old offline copies could not be removed", "cause", err)
	}
	wanted, err := copyByID(c.store.Read(ctx), job.ID)
	if errors.Is(err, db.ErrNoRows) || wanted.State == "ready" || wanted.State == "failed" {
		return nil
	} else if err != nil {
		return err
	}
	size, err := c.encode(ctx, wanted)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err == nil {
		err = c.store.WriteBehind(ctx, func(tx *db.Tx) error {
			if tx.Exec(`UPDATE offline_variants SET status = 'ready', percent = 100, size_bytes = ?, expires_at = ? WHERE id = ?`,
				size, tx.Now.Add(c.limits.Keep), job.ID) == 0 {
				return errUnwanted
			}
			if taken, err := roomTaken(tx); err != nil || taken > c.limits.Bytes {
				return cmp.Or(err, c.errOverLimit())
			}
			return nil
		})
	}
	if err == nil {
		return nil
	}
	_ = os.Remove(c.pathOf(job.ID)) // it may have none, and the sweep takes what is left
	if errors.Is(err, errUnwanted) {
		return nil
	}
	return c.store.WriteBehind(ctx, func(tx *db.Tx) error {
		tx.Exec(`UPDATE offline_variants SET status = 'failed', failure = ?, expires_at = ? WHERE id = ?`, c.wordsFor(err), tx.Now.Add(c.limits.Keep), job.ID)
		return nil
	})
}

var errUnwanted = errors.New("the copy has been deleted")

// encode leaves a whole file, synced, under the copy's name, or none.
func (c *Copies) encode(ctx context.Context, wanted Copy) (size int64, err error) {
	s, err := openAs(ctx, access.Everything(c.store), wanted.FileID)
	if err != nil {
		return 0, err
	}
	defer s.Close()
	_, err = wanted.Quality.options(s)
	if err = cmp.Or(err, s.checkIs(wanted.source), os.MkdirAll(c.dir, 0o700)); err != nil {
		return 0, err
	}
	unfinished, err := os.CreateTemp(c.dir, unfinishedPrefix)
	if err != nil {
		return 0, err
	}
	defer os.Remove(unfinished.Name())
	defer unfinished.Close()

	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	report := func(seconds float64) {
		// A failure is dropped: it costs only the progress bar.
		_ = c.store.WriteBehind(ctx, func(tx *db.Tx) error {
			if tx.Exec(`UPDATE offline_variants SET status = 'preparing', percent = ? WHERE id = ?`, int(min(100*seconds/s.seconds, 99)), wanted.ID) == 0 {
				stop(errUnwanted)
			}
			return nil
		})
	}
	report(0)
	err = c.fill(running, unfinished, s, wanted.Quality, report)
	if err = cmp.Or(context.Cause(running), s.checkIs(wanted.source), err); err != nil {
		return 0, err
	}
	info, err := unfinished.Stat()
	if err = cmp.Or(err, unfinished.Sync(), unfinished.Close()); err != nil {
		return 0, err
	}
	return info.Size(), os.Rename(unfinished.Name(), c.pathOf(wanted.ID))
}

func (s *source) checkIs(wanted stamp) error {
	info, err := s.Stat()
	if err == nil && stampOf(info) != wanted {
		return errOutdated
	}
	return err
}

func (c *Copies) wordsFor(err error) string {
	if errors.Is(err, tools.ErrMissing) {
		return errCopyNeedsFFmpeg.Error()
	}
	if refusal, ok := errors.AsType[*problem.Problem](explain(err)); ok {
		return refusal.Sentence
	}
	if _, onDisk := errors.AsType[*fs.PathError](err); onDisk || errors.Is(err, ffmpeg.ErrNoRoom) {
		return "The server cannot keep the copy in its data folder (" + problem.Cause(err).Error() + "). An administrator has to make room there."
	}
	c.log.Error("an offline copy failed", "error", err)
	return "Something went wrong on the server. Its log has the cause."
}

// sweep forgets the copies that have run out or are outdated, and the downloads
// that name them. Then it removes every file that no copy has, whatever became of that.
func (c *Copies) sweep(ctx context.Context) error {
	var kept []db.ID
	err := c.store.WriteBehind(ctx, func(tx *db.Tx) (err error) {
		tx.Exec(`
			DELETE FROM offline_variants AS v WHERE v.expires_at <= ? OR EXISTS (
				SELECT 1 FROM media_assets a WHERE a.id = v.asset_id AND (`+sourceChanged+`))`, tx.Now)
		// Its job was given up, as one is that the server has been killed during too often.
		tx.Exec(`
			UPDATE offline_variants SET status = 'failed', failure = 'The server stopped while it was making this copy.', expires_at = ?
			WHERE status = 'preparing' AND id NOT IN (
				SELECT unhex(args ->> 'id', '-') FROM river_job WHERE kind = ? AND finalized_at IS NULL)`, tx.Now.Add(c.limits.Keep), copyJob{}.Kind())
		kept, err = db.Column[db.ID](tx.Query(`SELECT id FROM offline_variants WHERE status = 'ready'`))
		return err
	})
	if err != nil {
		return err
	}
	names := map[string]bool{}
	for _, id := range kept {
		names[id.String()] = true
	}
	entries, _ := os.ReadDir(c.dir) // there is no folder before the first copy
	for _, entry := range entries {
		if !names[entry.Name()] && isOurs(entry.Name()) {
			err = errors.Join(err, os.Remove(filepath.Join(c.dir, entry.Name())))
		}
	}
	return err
}

// isOurs spares whatever else is in the folder, which may be a link to a larger drive.
func isOurs(name string) bool {
	unfinished, _ := filepath.Match(unfinishedPrefix+"[0-9]*", name) // the pattern is well formed
	return unfinished || new(db.ID).UnmarshalText([]byte(name)) == nil
}
