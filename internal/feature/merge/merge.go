// Package merge brings the files of one folder of a library into another, by copy or by move.
//
// Each file's row follows it, so everyone's place does too. What is left to do is whatever the
// source still has rows for, which is all that a job needs to carry on after a stop.
package merge

import (
	"cmp"
	"context"
	"net/http"
	"path/filepath"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/core/placement"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/disk"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// OperationKind is that of a merge.
const OperationKind operations.Kind = "merge_folder"

// Config is what a Merger works with.
type Config struct {
	Store   *db.Store
	Queue   *jobs.Queue
	Permits library.Gate
	Filer   *filing.Filer
	Keeper  *placement.Keeper
	// Scan queues a scan of a folder, and Remove takes one out of Alcove.
	Scan, Remove func(ctx context.Context, tx *db.Tx, folder db.ID) error
}

// Merger has the feature's routes and its job.
type Merger struct{ Config }

// New returns a Merger, and gives the queue its handler.
func New(c Config) *Merger {
	m := &Merger{c}
	jobs.Handle(c.Queue, m.work)
	c.Filer.OnSettled(m.settled)
	return m
}

// Hooks lets a person pause, resume, retry and cancel a merge.
func (m *Merger) Hooks() operations.Hooks {
	return operations.Hooks{
		Stoppable: true,
		Retry: func(ctx context.Context, tx *db.Tx, op operations.Operation) error {
			return m.Queue.Enqueue(ctx, tx, job{op.ID})
		},
		Cancelled: func(_ context.Context, tx *db.Tx, op operations.Operation) error {
			left, err := filesOf(tx, op.FolderID)
			for _, f := range left {
				filing.Note(tx, op.ID, filing.Line{
					Asset: f.id, From: filing.Place{Folder: op.FolderID, Path: f.path}, Outcome: filing.LeftInSource, Merging: true,
					Detail: "The merge was stopped before it had this file.",
				})
			}
			return err
		},
	}
}

// AddRoutes adds the feature's routes, both for administrators.
func (m *Merger) AddRoutes(r *access.Router) {
	access.Route(r, access.Operation{
		Route: "GET /api/v1/folders/{id}/merge-preview", ID: "preview-folder-merge", Policy: access.Administrators,
		Summary: "List where a merge would put each file of a folder",
	}, m.preview)
	access.Route(r, access.Operation{
		Route: "POST /api/v1/folders/{id}/merge", ID: "merge-folder", Policy: access.Administrators, Status: http.StatusAccepted,
		Summary: "Merge a folder into another of its library",
	}, m.start)
}

// Mode is how a merge takes the files.
type Mode string

// The modes.
const (
	ByCopy Mode = "copy"
	ByMove Mode = "move"
)

// FolderMerge says where a folder's files go, and how.
type FolderMerge struct {
	TargetID db.ID `json:"target_id" doc:"A managed folder of the same library."`
	Mode     Mode  `json:"mode,omitempty" enum:"copy,move" doc:"Copy, when absent. A move needs the source to be managed too."`
}

// BegunMerge names the operation that a merge can be followed by.
type BegunMerge struct {
	OperationID db.ID `json:"operation_id"`
}

func (m *Merger) start(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body FolderMerge
}) (begun BegunMerge, err error) {
	mode := cmp.Or(in.Body.Mode, ByCopy)
	err = call.Write(ctx, func(tx *db.Tx) error {
		p, err := pairOf(tx, in.ID, in.Body.TargetID, mode)
		if err != nil {
			return err
		}
		for _, folder := range []library.Folder{p.source, p.target} {
			busy, err := tx.Query(`
				SELECT 1 FROM media_operations o LEFT JOIN main.folder_merges m ON m.operation_id = o.id
				WHERE o.status IN ('waiting', 'running', 'paused') AND ? IN (o.folder_id, m.target_id)`, folder.ID).Exists()
			if busy || err != nil {
				return cmp.Or(err, problem.Conflict("Other work on %s has not finished. Let it finish, or cancel it, first.", folder.Path))
			}
		}
		if err := p.checkRoom(tx); err != nil {
			return err
		}
		begun.OperationID = operations.Add(tx, operations.Operation{
			Kind: OperationKind, FolderID: p.source.ID, Title: "Merge " + p.source.Path + " into " + p.target.Path,
		})
		tx.Exec(`INSERT INTO main.folder_merges VALUES (?, ?, ?)`, begun.OperationID, p.target.ID, mode)
		return m.Queue.Enqueue(ctx, tx, job{begun.OperationID})
	})
	return begun, err
}

// pair is two folders that can be merged.
type pair struct {
	source, target library.Folder
	mode           Mode
	// template is set if named is. Otherwise files keep their paths.
	template filing.Template
	named    bool
}

func pairOf(read db.Reader, source, target db.ID, mode Mode) (p pair, err error) {
	p.mode = mode
	if p.source, err = library.FolderByID(read, source); err == nil {
		p.target, err = library.FolderByID(read, target)
	}
	switch {
	case err != nil:
	case source == target || p.source.LibraryID.IsZero() || p.source.LibraryID != p.target.LibraryID:
		err = problem.Invalid("Only two different folders of one library can be merged.")
	case !p.target.Managed:
		err = problem.Conflict("%s is read-only. Files can only be merged into a managed folder.", p.target.Path)
	case mode == ByMove && !p.source.Managed:
		err = problem.Conflict("%s is read-only, so its files can be copied but not moved.", p.source.Path)
	case p.target.SuitsChildren && !p.source.SuitsChildren:
		err = problem.Conflict("%s is marked as suiting children, and %s is not. Mark both alike first.", p.target.Path, p.source.Path)
	default:
		p.template, p.named, err = filing.TemplateOf(read, p.target.LibraryID)
	}
	return p, err
}

// checkRoom refuses a merge that is sure to fill the target's drive. A drive that does not tell its size is trusted.
func (p pair) checkRoom(read db.Reader) error {
	room, err := disk.Measure(p.target.Path)
	if from, _ := disk.Measure(p.source.Path); err != nil || (p.mode == ByMove && from.Volume == room.Volume) {
		return nil //nolint:nilerr // the merge itself reports a drive that is away
	}
	var needed int64
	err = read.Query(`
		SELECT coalesce(sum(a.file_size_bytes), 0) FROM main.library_directories d CROSS JOIN main.media_assets a ON a.directory_id = d.id
		WHERE d.folder_id = ?1 AND +a.missing_since IS NULL AND (?3 OR NOT EXISTS (
			SELECT 1 FROM main.media_assets twin CROSS JOIN main.library_directories there ON there.id = twin.directory_id
			WHERE twin.sample_hash = a.sample_hash AND +twin.file_size_bytes = a.file_size_bytes AND +twin.missing_since IS NULL AND there.folder_id = ?2))`,
		p.source.ID, p.target.ID, p.target.KeepsCopies).Scan(&needed)
	if err == nil && needed > room.Free {
		return problem.Conflict("The files need %s, and the drive of %s has %s free.", disk.InWords(needed), p.target.Path, disk.InWords(room.Free))
	}
	return err
}

// forReview is where the files go that cannot be named yet.
func (p pair) forReview() string {
	return titles.FromMerge + "/" + filing.Legal(filepath.Base(p.source.Path))
}
