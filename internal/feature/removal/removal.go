// Package removal deletes titles. One transaction takes a title out of the library and excludes all its
// files from scans, so it cannot come back whatever happens next. A job then moves those
// that Alcove may change to the recycle bin of their folder, where they wait for 30 days.
package removal

import (
	"context"
	"errors"
	"fmt"
	"path"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/core/placement"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

const keptFor = 30 * 24 * time.Hour

// The kinds of operation. The first two have a row of recycled_titles as their entity.
const (
	deleteTitle  operations.Kind = "delete_title"
	restoreTitle operations.Kind = "restore_title"
	emptyBin     operations.Kind = "empty_recycle_bin"
)

// Config is what a Remover works with.
type Config struct {
	Store  *db.Store
	Queue  *jobs.Queue
	Keeper *placement.Keeper
	Gate   library.Gate
	Filer  *filing.Filer
	// Scan queues a scan of one folder.
	Scan func(context.Context, *db.Tx, db.ID) error
	// Forgetting is told of files that are about to leave the catalogue, and Deleted that their titles have.
	Forgetting func(tx *db.Tx, files []db.ID)
	Deleted    func(context.Context, *db.Tx) error
}

// Remover deletes titles and keeps the recycle bins.
type Remover struct{ Config }

// New returns a Remover, and gives the queue, the filer and kinds what they need of it.
func New(c Config, kinds operations.Kinds) *Remover {
	r := &Remover{c}
	jobs.Handle(c.Queue, r.work)
	jobs.Handle(c.Queue, r.hashExclusions)
	c.Filer.OnSettled(r.settle)
	for _, kind := range []operations.Kind{deleteTitle, restoreTitle, emptyBin} {
		kinds[kind] = operations.Hooks{Retry: func(ctx context.Context, tx *db.Tx, op operations.Operation) error {
			return r.Queue.Enqueue(ctx, tx, binJob{op.ID})
		}}
	}
	return r
}

// AddRoutes adds the routes, all for administrators.
func (r *Remover) AddRoutes(router *access.Router) {
	op := access.Administrators.Operation
	access.Route(router, op("GET /api/v1/works/{id}/deletion", "preview-deletion", "Say exactly what deleting a title would do"), r.preview)
	access.Route(router, op("POST /api/v1/works/{id}/deletion", "delete-title", "Delete a title as previewed"), r.delete)
	access.Route(router, op("GET /api/v1/recycle-bin", "list-recycle-bin", "List the titles in the recycle bin, newest first"), listBin)
	access.Route(router, op("POST /api/v1/recycle-bin/{id}/restore", "restore-title", "Put a deleted title's files back"), r.requestRestore)
	access.Route(router, op("DELETE /api/v1/recycle-bin/{id}", "destroy-title", "Remove a deleted title's files for good"), r.destroyOne)
	access.Route(router, op("DELETE /api/v1/recycle-bin", "empty-recycle-bin", "Remove all that is in the recycle bin for good"), r.destroyAll)
	access.Route(router, op("GET /api/v1/excluded-files", "list-excluded-files", "List the files that scans pass over, newest first"), listExclusions)
	access.Action(router, op("POST /api/v1/excluded-files/add-back", "add-back-files", "Have excluded files scanned again"), r.addBack)
	access.Route(router, op("GET /api/v1/vault/excluded-files", "list-vault-excluded-files", "List the files of the Vault's deleted titles"), listVaultExclusions)
	access.Action(router, op("POST /api/v1/vault/excluded-files/add-back", "add-back-vault-files", "Have the Vault's excluded files scanned again"), r.addBackToVault)
}

// BinOperation names the operation that sees to the files.
type BinOperation struct {
	OperationID db.ID `json:"operation_id,omitzero" doc:"Absent if no file is to be touched."`
}

type binJob struct {
	Operation db.ID `json:"operation"`
}

func (binJob) Kind() string    { return "recycle_bin" }
func (binJob) Lane() jobs.Lane { return jobs.Filing }

func (r *Remover) start(ctx context.Context, tx *db.Tx, op operations.Operation) (BinOperation, error) {
	id := operations.Add(tx, op)
	return BinOperation{id}, r.Queue.Enqueue(ctx, tx, binJob{id})
}

// work does whatever is left of an operation, which it finds in recycled_files.
func (r *Remover) work(ctx context.Context, job binJob) error {
	return r.Filer.Holding(ctx, func(ctx context.Context) error {
		var op operations.Operation
		var begun bool
		err := r.Store.WriteBehind(ctx, func(tx *db.Tx) (err error) {
			if begun = operations.Begin(tx, job.Operation); begun {
				op, err = operations.Get(tx, job.Operation)
			}
			return err
		})
		if !begun || err != nil {
			return err
		}
		p := &pass{Remover: r, op: op, read: r.Store.Read(ctx), permits: map[db.ID]permitted{}}
		summary, trouble := "", ""
		switch op.Kind {
		case deleteTitle:
			summary, trouble, err = "Its files are in the recycle bin.", "It has left the library, but some of its files are still where they were.", p.recycle(ctx)
		case restoreTitle:
			summary, trouble, err = "Its files are back.", "Some of its files are still in the recycle bin.", p.restore(ctx)
		case emptyBin:
			summary, trouble, err = "The files are gone for good.", "Some files could not be removed. Alcove tries again each night.", p.destroy(ctx)
		default:
			err = errors.New("the recycle bin has no operation of the kind " + string(op.Kind))
		}
		if err != nil {
			return err
		}
		return r.Store.WriteBehind(ctx, func(tx *db.Tx) error {
			if op.Kind != emptyBin {
				if summary, err = asItWent(tx, op, summary); err != nil {
					return err
				}
			}
			for _, file := range p.flagged {
				operations.Flag(tx, op.ID, file)
				summary = trouble
			}
			operations.Finish(tx, op.ID, summary)
			return nil
		})
	})
}

// asItWent corrects the summary of a deletion or a restore by its ledger, which holds the moves of every attempt.
func asItWent(read db.Reader, op operations.Operation, summary string) (string, error) {
	lines, err := filing.Lines(read, `operation_id = ? AND outcome IN (?, ?)`, op.ID, recycledLine, restoredLine)
	if len(lines) == 0 {
		return "No file was moved: each had gone, changed or been added back in the meantime.", err
	}
	for _, line := range lines {
		if _, home, found := whose(line.From); found && home != line.To {
			return fmt.Sprintf("%s The name %s had been taken, so that file is now %s.", summary, path.Base(home.Path), path.Base(line.To.Path)), err
		}
	}
	return summary, err
}
