package organize

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/activity"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

// mostFlagged keeps a drive that refuses everything from filling the Operations page. The ledger has them all.
const mostFlagged = 500

// job finishes interrupted moves, whoever began them, and takes every run as far as it can go.
type job struct {
	// Arrivals has it look for new files too.
	Arrivals bool `json:"arrivals,omitempty"`
}

func (job) Kind() string    { return "organise" }
func (job) Lane() jobs.Lane { return jobs.Filing }

// Request queues a look at what a scan or a lookup may have made ready to file.
func (o *Organiser) Request(ctx context.Context, tx *db.Tx) error {
	due, err := tx.Query(`
		SELECT 1 FROM main.library_folders WHERE files_arrivals_since IS NOT NULL
		UNION ALL SELECT 1 FROM main.organise_runs WHERE stage IN ('planning', 'moving')`).Exists()
	if !due {
		return err
	}
	return o.Queue.Enqueue(ctx, tx, job{Arrivals: true})
}

func (o *Organiser) work(ctx context.Context, j job) error {
	unfinished, err := filing.Unfinished(o.Store.Read(ctx))
	if len(unfinished) > 0 {
		err = o.Filer.Recover(ctx)
	}
	if err == nil {
		err = o.advanceAll(ctx)
	}
	if err != nil || !j.Arrivals {
		return err
	}
	if err := o.planArrivals(ctx); err != nil {
		return err
	}
	return o.advanceAll(ctx)
}

func (o *Organiser) advanceAll(ctx context.Context) error {
	runs, err := runsWhere(o.Store.Read(ctx), `stage IN ('planning', 'moving')
		AND NOT EXISTS (SELECT 1 FROM media_operations o WHERE o.id = r.id AND o.status = 'paused') ORDER BY id`)
	for _, r := range runs {
		// A scan between two batches would walk the whole folder each time.
		err = errors.Join(err, o.Filer.Holding(ctx, func(ctx context.Context) error { return o.advance(ctx, r) }))
	}
	return err
}

// advance takes a run on until it needs a person, has to wait, or ends.
func (o *Organiser) advance(ctx context.Context, r OrganiseRun) error {
	for {
		op, err := operations.Get(o.Store.Read(ctx), r.ID)
		if err != nil && !errors.Is(err, db.ErrNoRows) {
			return err
		}
		if op.State == operations.Paused {
			return o.Store.WriteBehind(ctx, func(tx *db.Tx) error { return o.Scan(ctx, tx, r.FolderID) })
		}
		_, refusal := o.Gate.Permit(o.Store.Read(ctx), r.FolderID)
		switch {
		case op.State != operations.Waiting && op.State != operations.Running:
			return o.end(ctx, r, "The run was cancelled before it came to this.")
		case errors.Is(refusal, library.ErrHeld) || errors.Is(refusal, library.ErrAway):
			return o.wait(ctx, op, refusal)
		case errors.Is(refusal, library.ErrReadOnly):
			return o.end(ctx, r, "The folder is no longer managed.")
		case refusal != nil:
			return refusal
		}
		if err := o.Store.WriteBehind(ctx, func(tx *db.Tx) error { operations.Begin(tx, r.ID); return nil }); err != nil {
			return err
		}
		var over bool
		if r.Stage == planning {
			r.Stage, err = o.plan(ctx, r)
			over = r.Stage == previewed
		} else if over, err = o.move(ctx, r); over && err == nil {
			err = o.end(ctx, r, "")
		}
		if over || err != nil {
			return err
		}
	}
}

func (o *Organiser) wait(ctx context.Context, op operations.Operation, refusal error) error {
	if op.State == operations.Waiting && op.Reason == refusal.Error() {
		return nil
	}
	return o.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		operations.Wait(tx, op.ID, refusal.Error())
		return nil
	})
}

// report records progress, and says whether to go on.
func (o *Organiser) report(ctx context.Context, r OrganiseRun, done, total int, stage string) (goOn bool, err error) {
	err = o.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		goOn = operations.Progress(tx, r.ID, done, total, stage)
		return nil
	})
	return goOn && err == nil, err
}

// plan writes a run's lines afresh, and returns the stage that it has then reached.
func (o *Organiser) plan(ctx context.Context, r OrganiseRun) (stage string, err error) {
	if err := o.Store.WriteBehind(ctx, func(tx *db.Tx) error { filing.DropPlan(tx, r.ID); return nil }); err != nil {
		return planning, err
	}
	if stage = moving; r.Undoes.IsZero() {
		var p *planner
		if p, err = o.newPlanner(ctx, r.FolderID, nil); err == nil {
			err = p.planAll(ctx, func(done, total int) (bool, error) { return o.report(ctx, r, done, total, "Working out the moves") })
		}
		if errors.Is(err, errStopped) {
			return planning, nil
		}
		if stage = previewed; err == nil {
			err = o.write(ctx, r.ID, p.entries)
		}
	} else {
		err = o.Filer.PlanUndo(ctx, r.ID, r.Undoes)
	}
	if err != nil {
		return planning, err
	}
	err = o.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		if !operations.Begin(tx, r.ID) {
			stage = planning
		} else if setStage(tx, r.ID, stage); stage == previewed {
			operations.Forget(tx, r.ID)
		}
		return nil
	})
	return stage, err
}

func (o *Organiser) write(ctx context.Context, id db.ID, entries []entry) error {
	for len(entries) > 0 {
		err := o.Store.WriteBehind(ctx, func(tx *db.Tx) error {
			for first := true; len(entries) > 0 && (first || !tx.ShouldYield()); first = false {
				entries[0].store(tx, id)
				entries = entries[1:]
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// move makes planned moves until there are none, which it reports, or until the run has to stop.
func (o *Organiser) move(ctx context.Context, r OrganiseRun) (over bool, err error) {
	c, err := count(o.Store.Read(ctx), r.ID)
	total := c.changes() + c.Failed
	for done := total - c.Waiting; err == nil; {
		var goOn bool
		if goOn, err = o.report(ctx, r, done, total, "Moving files"); !goOn {
			break
		}
		if _, refusal := o.Gate.Permit(o.Store.Read(ctx), r.FolderID); refusal != nil {
			break
		}
		var lines []filing.Line
		if lines, err = o.Filer.CarryPlanned(ctx, r.ID); len(lines) == 0 {
			return err == nil, err
		}
		done += len(slices.DeleteFunc(lines, func(l filing.Line) bool { return l.Lead != 0 }))
	}
	return false, err
}

// end tidies up after a run, and says what came of it. why is for the moves that it has not made.
func (o *Organiser) end(ctx context.Context, r OrganiseRun, why string) error {
	if r.Stage == planning {
		return o.Store.WriteBehind(ctx, func(tx *db.Tx) error { dropRun(tx, r.ID); return nil })
	}
	if err := o.tidy(ctx, r); err != nil {
		return err
	}
	return o.Store.Write(ctx, "", func(tx *db.Tx) error {
		filing.Leave(tx, r.ID, why)
		setStage(tx, r.ID, ended)
		c, err := count(tx, r.ID)
		troubled, failure := filing.Lines(tx, `operation_id = ? AND outcome IN ('failed', 'moving') AND lead_id IS NULL LIMIT ?`, r.ID, mostFlagged)
		folder, _ := library.FolderByID(tx, r.FolderID) // it may have been removed
		if why == "" {
			for _, l := range troubled {
				operations.Flag(tx, r.ID, operations.FlaggedFile{
					Path: filepath.Join(folder.Path, filepath.FromSlash(l.From.Path)), EntityID: l.Asset,
					Reason: cmp.Or(l.Detail, "Its move was interrupted, and will be finished when its drive allows."),
				})
			}
		}
		summary, action := summarise(r, c)
		operations.Finish(tx, r.ID, strings.TrimSpace(summary+" "+why))
		if c.changes()+c.Failed == 0 || folder.ID.IsZero() {
			return cmp.Or(err, failure)
		}
		if c.changes() == 0 { // a file may have refused because the library is behind the disk
			return cmp.Or(err, failure, o.Scan(ctx, tx, folder.ID))
		}
		if r.Automatic && c.Clashes > 0 { // nobody has seen them in a preview
			err = cmp.Or(err, notify.Raise(tx, notify.Message{
				Event: notify.NamesClashed, About: folder.ID.String(), LibraryID: folder.LibraryID,
				Body: fmt.Sprintf("In %s, a new file's name was taken, so it got a number. The folder's history lists it under Name clashes.", filepath.Base(folder.Path)),
			}))
		}
		activity.Record(tx, activity.Entry{
			Action: action, Category: activity.Changed, Headline: filepath.Base(folder.Path), Detail: summary,
			EntityType: activity.Folder, EntityID: folder.ID, Facts: c,
		})
		return cmp.Or(err, failure, o.Scan(ctx, tx, folder.ID))
	})
}

// tidy removes the directories that a run has emptied, and any that it made for a move that then failed.
func (o *Organiser) tidy(ctx context.Context, r OrganiseRun) error {
	if !r.Undoes.IsZero() {
		return o.Filer.UndoFolders(ctx, r.ID, r.Undoes)
	}
	var dirs []filing.Place
	err := o.Store.Read(ctx).Query(`
		SELECT iif(action = 'make_folder', new_path || '/.', old_path) FROM folder_organise_log
		WHERE operation_id = ? AND outcome = intended AND action IN ('rename', 'discard', 'make_folder') ORDER BY id`, r.ID).Each(func(row db.Row) error {
		var file string
		err := row.Scan(&file)
		if dir := (filing.Place{Folder: r.FolderID, Path: path.Dir(file)}); len(dirs) == 0 || dirs[len(dirs)-1] != dir {
			dirs = append(dirs, dir)
		}
		return err
	})
	if err != nil {
		return err
	}
	return o.Filer.RemoveEmptied(ctx, r.ID, dirs, nil)
}

func summarise(r OrganiseRun, c LedgerCounts) (summary, action string) {
	counted := func(n int, one, many string) string {
		if n == 1 {
			return "1 " + one
		}
		return fmt.Sprintf("%d %s", n, many)
	}
	summary, action = "Moved "+counted(c.Moves, "file", "files"), "FilesOrganised"
	if !r.Undoes.IsZero() {
		summary, action = "Put back "+counted(c.Moves, "file", "files"), "OrganisingUndone"
	}
	if c.Sidecars > 0 {
		summary += " with " + counted(c.Sidecars, "sidecar", "sidecars")
	}
	if c.Copies > 0 {
		summary += ", and removed " + counted(c.Copies, "exact copy", "exact copies")
	}
	if c.Clashes > 0 {
		summary += "; " + counted(c.Clashes, "file", "files") + " got a numbered name"
	}
	if c.Failed > 0 {
		summary += "; " + counted(c.Failed, "file", "files") + " could not be changed"
	}
	return summary + ".", action
}
