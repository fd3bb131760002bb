package align

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/format/narration"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const reportEvery = 2 * time.Second

// errDisowned ends a run whose pair has changed, been started afresh, or gone.
var errDisowned = errors.New("this run is no longer wanted")

// A run is one attempt at a pair.
type run struct {
	pair
	id       db.ID
	revision int
}

// Work does the job's work now. The pair that was asked for last comes first, after any that a restart cut short.
func (a *Aligner) Work(ctx context.Context) error {
	err := a.store.WriteBehind(ctx, func(tx *db.Tx) error {
		_, err := plan(tx)
		return err
	})
	for found := true; err == nil && found; {
		var r run
		found, err = a.store.Read(ctx).Query(`
			SELECT id, asset_id, edition_id, revision FROM alignment_jobs WHERE status IN ('pending', 'running')
			ORDER BY status = 'running' DESC, requested_at DESC, id LIMIT 1`).Find(&r.id, &r.file, &r.edition, &r.revision)
		if found {
			if err = a.attempt(ctx, r); errors.Is(err, errDisowned) {
				err = nil
			}
		}
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(a.dir)
}

// update sets columns of a run's row, and makes any further change, unless the run has been disowned.
func (a *Aligner) update(ctx context.Context, r run, further func(*db.Tx), set string, args ...any) error {
	return a.store.WriteBehind(ctx, func(tx *db.Tx) error {
		if tx.Exec(`UPDATE alignment_jobs SET `+set+` WHERE id = ? AND revision = ?`, append(args, r.id, r.revision)...) == 0 {
			return errDisowned
		}
		if further != nil {
			further(tx)
		}
		return nil
	})
}

// attempt records how a run ends. It fails only if it is stopped or disowned, or if the store does.
func (a *Aligner) attempt(ctx context.Context, r run) error {
	if err := a.update(ctx, r, nil, `status = 'running', tool_count = ?`, toolCount()); err != nil {
		return err
	}
	dir := filepath.Join(a.dir, fmt.Sprint(r.id, "-", r.revision))
	made, err := a.mapWithProgress(ctx, r, dir)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, errDisowned):
	case errors.Is(err, access.ErrUnreachable):
		err = a.update(ctx, r, nil, `status = 'waiting'`)
	case err != nil:
		if _, namesPath := errors.AsType[*fs.PathError](err); namesPath {
			err = problem.Cause(err)
		}
		a.log.Warn("a book could not be matched to its audiobook", "file", r.file, "error", err)
		err = a.update(ctx, r, nil, `status = 'failed', error = ?`, err.Error())
	default:
		err = a.keep(ctx, r, made)
	}
	if ctx.Err() == nil {
		_ = os.RemoveAll(dir) // what is left goes when the job ends
	}
	return err
}

func (a *Aligner) mapWithProgress(ctx context.Context, r run, dir string) (outcome, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return outcome{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	reported := time.Now()
	made, err := makeMap(ctx, access.Everything(a.store), a.Workers, r.pair, narration.Task{Dir: dir, Reached: func(share float64) {
		if time.Since(reported) >= reportEvery {
			if err := a.update(ctx, r, nil, `percent = ?`, int(100*share)); err != nil {
				stop(err)
			}
			reported = time.Now()
		}
	}})
	return made, cmp.Or(context.Cause(ctx), err)
}

// keep replaces a map in short transactions, between the first and the last of which there is none.
func (a *Aligner) keep(ctx context.Context, r run, made outcome) error {
	const atOnce = 500
	err := a.update(ctx, r, func(tx *db.Tx) { tx.Exec(`DELETE FROM alignment_sentences WHERE job_id = ?`, r.id) },
		`method = NULL, has_overlays = ?`, made.hasOverlays)
	if made.Mismatch != "" {
		return cmp.Or(err, a.update(ctx, r, nil, `status = 'refused', mismatch = ?`, string(made.Mismatch)))
	}
	timings := made.Timings
	for sentences := range slices.Chunk(made.sentences, atOnce) {
		if err != nil {
			return err
		}
		err = a.update(ctx, r, func(tx *db.Tx) {
			for i, s := range sentences {
				var start, end any
				if timings[i].Read() {
					start, end = timings[i].StartMS, timings[i].EndMS
				}
				tx.Exec(`INSERT OR IGNORE INTO alignment_sentences VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
					r.id, s.EndKey, s.CFI, s.Section, s.From, s.To, s.Percent, start, end, timings[i].Confidence)
			}
		}, `percent = 99`)
		timings = timings[len(sentences):]
	}
	if err != nil {
		return err
	}
	return a.update(ctx, r, nil, `status = 'completed', percent = 100, method = ?`, string(made.method))
}
