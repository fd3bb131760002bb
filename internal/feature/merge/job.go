package merge

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/alcove-library/alcove/internal/core/activity"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

type job struct {
	Operation db.ID `json:"operation"`
}

func (job) Kind() string    { return "merge_folder" }
func (job) Lane() jobs.Lane { return jobs.Filing }

// run is one go of the job.
type run struct {
	*Merger
	pair
	operation   db.ID
	done, total int
	// titleIn has the one title whose files are in or below each directory of the source, or zero where there are several.
	titleIn  map[string]db.ID
	listings map[string]listing
}

var errStopped = errors.New("a person has paused or cancelled the merge")

func (m *Merger) work(ctx context.Context, j job) error {
	r := &run{Merger: m, operation: j.Operation, titleIn: map[string]db.ID{}, listings: map[string]listing{}}
	err := r.merge(ctx)
	refusal, refused := errors.AsType[*problem.Problem](err)
	if err != nil && !refused && !errors.Is(err, errStopped) {
		return err
	}
	return m.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		// The target is scanned first, so that its titles stand on their new files before the source is forgotten.
		if !r.target.ID.IsZero() {
			if err := m.Scan(ctx, tx, r.target.ID); err != nil {
				return err
			}
		}
		if refused {
			operations.Fail(tx, r.operation, refusal.Sentence)
		} else if err == nil {
			return r.conclude(ctx, tx)
		}
		return nil
	})
}

func (r *run) merge(ctx context.Context) error {
	err := r.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		if !operations.Begin(tx, r.operation) {
			return errStopped
		}
		var source, target db.ID
		var mode Mode
		err := tx.Query(`SELECT o.folder_id, m.target_id, m.mode FROM folder_merges m JOIN media_operations o ON o.id = m.operation_id WHERE o.id = ?`,
			r.operation).Scan(&source, &target, &mode)
		if err == nil {
			r.pair, err = pairOf(tx, source, target, mode)
		}
		if errors.Is(err, db.ErrNoRows) {
			return problem.Conflict("One of the two folders has been removed from Alcove.")
		}
		return err
	})
	if err == nil {
		err = r.Filer.Recover(ctx)
	}
	if err != nil {
		return err
	}
	files, err := filesOf(r.Store.Read(ctx), r.source.ID)
	merged, failure := r.counts(r.Store.Read(ctx))
	if err = errors.Join(err, failure); err != nil {
		return err
	}
	r.done = merged.Merged + merged.Duplicates
	r.total = r.done + len(files)
	for _, f := range files {
		for dir := path.Dir(f.path); dir != "."; dir = path.Dir(dir) {
			if top, known := r.titleIn[dir]; !known {
				r.titleIn[dir] = f.top
			} else if top != f.top {
				r.titleIn[dir] = db.ID{}
			}
		}
	}
	// No scan sees a title half way over, unless a person stops the merge there.
	for _, title := range byTitle(files) {
		if err := r.Filer.Holding(ctx, func(ctx context.Context) error { return r.mergeTitle(ctx, title) }); err != nil {
			return err
		}
	}
	return r.tidy(ctx)
}

func (r *run) mergeTitle(ctx context.Context, title []file) error {
	read := r.Store.Read(ctx)
	if _, err := r.Permits.Look(read, r.source.ID); err != nil {
		return about(r.source.Path, err)
	}
	if _, err := r.Permits.PermitMerging(read, r.target.ID); err != nil {
		return about(r.target.Path, err)
	}
	if err := r.name(read, title); errors.Is(err, db.ErrNoRows) {
		return nil // it has been deleted since the list was made
	} else if err != nil {
		return err
	}
	for _, f := range title {
		err := r.Store.WriteBehind(ctx, func(tx *db.Tx) error {
			if !operations.Progress(tx, r.operation, r.done, r.total, "Merging "+f.path) {
				return errStopped
			}
			return nil
		})
		if err == nil {
			err = r.mergeFile(ctx, f)
		}
		if err != nil {
			return err
		}
		r.done++
	}
	return nil
}

func about(folder string, err error) error {
	if refusal, refused := errors.AsType[*problem.Problem](err); refused {
		return problem.Conflict("%s: %s", folder, refusal.Sentence)
	}
	return err
}

// tidy removes the directories that a move has emptied.
func (r *run) tidy(ctx context.Context) error {
	if r.mode != ByMove {
		return nil
	}
	lines, err := filing.Lines(r.Store.Read(ctx), `operation_id = ? AND outcome = intended AND action IN ('rename', 'discard')`, r.operation)
	var dirs []filing.Place
	for _, l := range lines {
		for dir := path.Dir(l.From.Path); dir != "."; dir = path.Dir(dir) {
			dirs = append(dirs, l.From.At(dir))
		}
	}
	return errors.Join(err, r.Filer.RemoveEmptied(ctx, r.operation, dirs, nil))
}

type counts struct {
	Merged     int `json:"merged"`
	Duplicates int `json:"duplicates"`
	ForReview  int `json:"for_review"`
	Numbered   int `json:"numbered"`
}

// counts goes by the ledger, which also has what was done before any stop.
func (r *run) counts(read db.Reader) (c counts, err error) {
	err = read.Query(`
		SELECT count(*) FILTER (WHERE outcome IN ('copied', 'copied_unique_name', 'moved', 'moved_unique_name', 'merged_for_review')),
			count(*) FILTER (WHERE outcome IN ('duplicate_skipped', 'duplicate_removed')), count(*) FILTER (WHERE outcome = 'merged_for_review'),
			count(*) FILTER (WHERE outcome IN ('copied_unique_name', 'moved_unique_name'))
		FROM folder_organise_log WHERE operation_id = ? AND lead_id IS NULL`, r.operation).Scan(&c.Merged, &c.Duplicates, &c.ForReview, &c.Numbered)
	return c, err
}

func (r *run) conclude(ctx context.Context, tx *db.Tx) error {
	if !operations.Progress(tx, r.operation, r.total, r.total, "") {
		return nil
	}
	c, err := r.counts(tx)
	if err != nil {
		return err
	}
	summary := []string{fmt.Sprintf("%s %s.", activity.Count(c.Merged, "file"), map[Mode]string{ByCopy: "copied", ByMove: "moved"}[r.mode])}
	if c.Duplicates > 0 {
		summary = append(summary, fmt.Sprintf("The target had %s already.", activity.Count(c.Duplicates, "file")))
	}
	if c.Numbered > 0 {
		summary = append(summary, fmt.Sprintf("%s met a different one of the same name, and both were kept.", activity.Count(c.Numbered, "file")))
	}
	if c.ForReview > 0 {
		summary = append(summary, fmt.Sprintf("%s that could not be named went to %s.", activity.Count(c.ForReview, "file"), r.forReview()))
	}
	var holds string
	err = tx.Query(`
		WITH own AS (SELECT id FROM library_directories WHERE folder_id = ?)
		SELECT CASE
			WHEN EXISTS (SELECT 1 FROM media_assets WHERE directory_id IN own AND missing_since IS NULL) THEN 'files that were not merged'
			WHEN EXISTS (SELECT 1 FROM media_assets WHERE directory_id IN own) THEN 'missing files that are waited for'
			WHEN EXISTS (SELECT 1 FROM playlist_files WHERE directory_id IN own AND collection_id IS NOT NULL) THEN 'playlists'
			WHEN EXISTS (SELECT 1 FROM lore_files WHERE directory_id IN own) THEN 'lore files'
			WHEN EXISTS (SELECT 1 FROM ingestion_log WHERE directory_id IN own) THEN 'files that could not be read'
		END`, r.source.ID).Scan(&holds)
	switch {
	case err != nil:
	case holds == "":
		summary, err = append(summary, "The source has left Alcove."), r.Remove(ctx, tx, r.source.ID)
	default:
		summary, err = append(summary, "The source stays in Alcove, since it has "+holds+"."), r.Scan(ctx, tx, r.source.ID)
	}
	operations.Finish(tx, r.operation, strings.Join(summary, " "))
	activity.Record(tx, activity.Entry{
		Action: "FoldersMerged", Category: activity.Changed, Detail: strings.Join(summary, " "), Facts: c,
		Headline: filepath.Base(r.source.Path) + " merged into " + filepath.Base(r.target.Path), EntityType: activity.Folder, EntityID: r.target.ID,
	})
	return err
}
