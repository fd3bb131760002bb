package organize

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// The stages of a run.
const (
	planning  = "planning"
	previewed = "previewed"
	moving    = "moving"
	ended     = "ended"
)

// OrganiseRun is one organising of a folder, from its preview on, or the undoing of one.
type OrganiseRun struct {
	ID        db.ID        `json:"id" doc:"Also that of its ledger, and of its operation, by which it is paused, resumed, cancelled and retried."`
	FolderID  db.ID        `json:"folder_id"`
	Stage     string       `json:"stage" enum:"planning,previewed,moving,ended"`
	Automatic bool         `json:"automatic" doc:"It filed what had arrived, without a preview."`
	Undoes    db.ID        `json:"undoes,omitzero"`
	UndoneBy  db.ID        `json:"undone_by,omitzero"`
	CreatedAt time.Time    `json:"created_at"`
	Counts    LedgerCounts `json:"counts"`
}

// LedgerCounts sorts a ledger's lines. The first four count what is planned as well as what is done.
type LedgerCounts struct {
	Moves     int `json:"moves" doc:"Media files, clashes included."`
	Clashes   int `json:"clashes" doc:"Files that get a numbered name."`
	Copies    int `json:"copies" doc:"Exact copies that are removed."`
	Sidecars  int `json:"sidecars"`
	InPlace   int `json:"in_place"`
	LeftAlone int `json:"left_alone"`
	Failed    int `json:"failed"`
	Waiting   int `json:"waiting" doc:"Of the moves and copies, those still to be made."`
}

func (c LedgerCounts) changes() int { return c.Moves + c.Copies }

func runsWhere(read db.Reader, rest string, args ...any) ([]OrganiseRun, error) {
	return db.Collect(read.Query(`
		SELECT id, folder_id, stage, is_automatic, undoes, (SELECT max(u.id) FROM organise_runs u WHERE u.undoes = r.id), created_at
		FROM organise_runs r WHERE `+rest, args...),
		func(r *OrganiseRun) []any {
			return []any{&r.ID, &r.FolderID, &r.Stage, &r.Automatic, &r.Undoes, &r.UndoneBy, &r.CreatedAt}
		})
}

func runByID(read db.Reader, id db.ID) (OrganiseRun, error) {
	runs, err := runsWhere(read, `id = ?`, id)
	if len(runs) == 0 {
		return OrganiseRun{}, cmp.Or(err, db.ErrNoRows)
	}
	runs[0].Counts, err = count(read, id)
	return runs[0], err
}

func addRun(tx *db.Tx, r OrganiseRun) {
	tx.Exec(`INSERT INTO organise_runs (id, folder_id, stage, undoes, is_automatic, created_at) VALUES (?, ?, ?, ?, ?, ?)`,
		r.ID, r.FolderID, r.Stage, r.Undoes, r.Automatic, tx.Now)
}

func setStage(tx *db.Tx, id db.ID, stage string) {
	tx.Exec(`UPDATE organise_runs SET stage = ? WHERE id = ?`, stage, id)
}

// dropRun forgets one that has moved nothing.
func dropRun(tx *db.Tx, id db.ID) {
	filing.DropPlan(tx, id)
	operations.Forget(tx, id)
	tx.Exec(`DELETE FROM organise_runs WHERE id = ?`, id)
}

// dropPreviews forgets those that a change has put out of date.
func dropPreviews(tx *db.Tx, condition string, args ...any) error {
	runs, err := runsWhere(tx, `stage = 'previewed' AND `+condition, args...)
	for _, r := range runs {
		dropRun(tx, r.ID)
	}
	return err
}

func announce(tx *db.Tx, r OrganiseRun, folder library.Folder, verb string) {
	operations.Add(tx, operations.Operation{ID: r.ID, Kind: Kind, Title: verb + " " + filepath.Base(folder.Path), FolderID: folder.ID})
}

func listRuns(ctx context.Context, call *access.Call, in *struct {
	httpx.Paging
	Folder db.ID `query:"folder"`
},
) (page httpx.Page[OrganiseRun], err error) {
	var before db.ID
	if _, err := in.After(&before); err != nil {
		return page, err
	}
	runs, err := runsWhere(call.Read(ctx), `(?1 IS NULL OR folder_id = ?1) AND (?2 IS NULL OR id < ?2) ORDER BY id DESC LIMIT ?3`, in.Folder, before, in.Limit+1)
	for i := 0; i < len(runs) && err == nil; i++ {
		runs[i].Counts, err = count(call.Read(ctx), runs[i].ID)
	}
	return httpx.NewPage(in.Paging, runs, func(r OrganiseRun) any { return r.ID }), err
}

func getRun(ctx context.Context, call *access.Call, in *access.ByID) (OrganiseRun, error) {
	return runByID(call.Read(ctx), in.ID)
}

// PreviewRequest names the folder to organise.
type PreviewRequest struct {
	FolderID db.ID `json:"folder_id"`
}

func (o *Organiser) preview(ctx context.Context, call *access.Call, in *struct{ Body PreviewRequest }) (OrganiseRun, error) {
	r := OrganiseRun{ID: db.NewID(), FolderID: in.Body.FolderID, Stage: planning}
	err := call.Write(ctx, func(tx *db.Tx) error {
		folder, err := readyFolder(tx, r.FolderID)
		if err = cmp.Or(err, canOrganise(folder), dropPreviews(tx, `folder_id = ?`, folder.ID)); err != nil {
			return err
		}
		addRun(tx, r)
		announce(tx, r, folder, "Preview organising")
		return o.Queue.Enqueue(ctx, tx, job{})
	})
	if err != nil {
		return r, err
	}
	return runByID(call.Read(ctx), r.ID)
}

// readyFolder returns a managed folder on which nothing else is under way.
func readyFolder(read db.Reader, id db.ID) (library.Folder, error) {
	folder, err := library.FolderByID(read, id)
	if err == nil && !folder.Managed {
		err = library.ErrReadOnly
	}
	return folder, cmp.Or(err, mustBeIdle(read, id))
}

func previewByID(read db.Reader, id db.ID) (OrganiseRun, error) {
	r, err := runByID(read, id)
	if err == nil && r.Stage != previewed {
		err = problem.Conflict("That is not a preview that waits to be started.")
	}
	return r, err
}

func discard(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		_, err := previewByID(tx, in.ID)
		if err == nil {
			dropRun(tx, in.ID)
		}
		return err
	})
}

func (o *Organiser) start(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		r, err := previewByID(tx, in.ID)
		if err != nil {
			return err
		}
		folder, err := readyFolder(tx, r.FolderID)
		if err = cmp.Or(err, canOrganise(folder)); err != nil {
			return err
		}
		setStage(tx, r.ID, moving)
		announce(tx, r, folder, "Organise")
		return o.Queue.Enqueue(ctx, tx, job{})
	})
}

func (o *Organiser) undo(ctx context.Context, call *access.Call, in *access.ByID) (OrganiseRun, error) {
	back := OrganiseRun{ID: db.NewID(), Stage: planning, Undoes: in.ID}
	err := call.Write(ctx, func(tx *db.Tx) error {
		r, err := runByID(tx, in.ID)
		switch {
		case err != nil:
			return err
		case r.Stage != ended:
			return problem.Conflict("Only a run that has ended can be undone. Cancel it first.")
		case !r.Undoes.IsZero():
			return problem.Conflict("That is an undo itself. Organise the folder again instead.")
		}
		folder, err := readyFolder(tx, r.FolderID)
		if err != nil {
			return err
		}
		if !r.UndoneBy.IsZero() {
			return o.undoTheRest(ctx, tx, r.UndoneBy, folder, &back)
		}
		if r.Counts.changes() == 0 {
			return problem.Conflict("That run moved nothing.")
		}
		// Otherwise the copies that come back would be filed away again as arrivals.
		library.SetFilesArrivals(tx, folder.ID, false)
		back.FolderID = folder.ID
		addRun(tx, back)
		announce(tx, back, folder, "Undo organising")
		return cmp.Or(dropPreviews(tx, `folder_id = ?`, folder.ID), o.Queue.Enqueue(ctx, tx, job{}))
	})
	if err != nil {
		return back, err
	}
	return runByID(call.Read(ctx), back.ID)
}

// undoTheRest takes up an undo that was cancelled, or that some files refused.
func (o *Organiser) undoTheRest(ctx context.Context, tx *db.Tx, id db.ID, folder library.Folder, back *OrganiseRun) (err error) {
	if *back, err = runByID(tx, id); err != nil {
		return err
	}
	if back.Counts.LeftAlone+back.Counts.Failed == 0 {
		return problem.Conflict("That run has been undone already.")
	}
	filing.Replan(tx, id)
	setStage(tx, id, moving)
	operations.Forget(tx, id)
	announce(tx, *back, folder, "Undo organising")
	return o.Queue.Enqueue(ctx, tx, job{})
}

// Hooks let a run be paused, resumed, cancelled and retried as an operation.
func (o *Organiser) Hooks() operations.Hooks {
	return operations.Hooks{
		Stoppable: true,
		Cancelled: func(ctx context.Context, tx *db.Tx, _ operations.Operation) error {
			return o.Queue.Enqueue(ctx, tx, job{})
		},
		Retry: func(ctx context.Context, tx *db.Tx, op operations.Operation) error {
			if op.State == operations.Failed {
				r, err := runByID(tx, op.ID)
				if errors.Is(err, db.ErrNoRows) || !r.UndoneBy.IsZero() {
					return problem.Conflict("That run has been undone, or its folder removed. Make a new preview instead.")
				} else if err != nil {
					return err
				}
				filing.Replan(tx, op.ID)
				setStage(tx, op.ID, moving)
			}
			return o.Queue.Enqueue(ctx, tx, job{})
		},
	}
}
