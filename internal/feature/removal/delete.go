package removal

import (
	"cmp"
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/activity"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

var errChanged = problem.Conflict("The title's files have changed since they were listed, so nothing was deleted. Look at the list again.")

// DeletionRequest confirms a Deletion.
type DeletionRequest struct {
	Confirmation string `json:"confirmation" maxLength:"64" doc:"From the preview."`
}

func (r *Remover) delete(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body DeletionRequest
}) (started BinOperation, err error) {
	d, err := r.preview(ctx, call, &access.ByID{ID: in.ID})
	if err != nil || d.Confirmation != in.Body.Confirmation {
		return started, cmp.Or(err, errChanged)
	}
	err = call.WithUnmatched().Curate(ctx, []db.ID{in.ID}, func(tx *db.Tx) error {
		if err := d.stillHolds(tx); err != nil {
			return err
		}
		name, err := d.fullName(tx)
		if err != nil {
			return err
		}
		if bin, folder := d.setFilesAside(tx, name, call.Profile.Name); !bin.IsZero() {
			started, err = r.start(ctx, tx, operations.Operation{
				Kind: deleteTitle, Title: "Delete " + name, EntityID: bin, FolderID: folder, LibraryID: d.work.LibraryID,
			})
		}
		activity.Forget(tx, slices.Concat(d.works, d.assetIDs()))
		activity.Record(tx, activity.Entry{
			Action: "TitleDeleted", Category: activity.Changed, Headline: name, Detail: "Deleted by " + call.Profile.Name + ".",
			EntityType: activity.Titles, LibraryID: d.work.LibraryID, ProfileID: call.Profile.ID,
		})
		return cmp.Or(err, r.forget(ctx, tx, &d), r.Queue.Enqueue(ctx, tx, hashJob{}), r.Deleted(ctx, tx))
	})
	return started, err
}

// stillHolds refuses if the catalogue has changed since the plan was made, or another job has its hands on a file.
func (d *Deletion) stillHolds(tx *db.Tx) error {
	now, err := assetsOf(tx, d.work.ID)
	if err != nil || !slices.EqualFunc(now, d.assets, func(a, b asset) bool { a.sha256 = b.sha256; return a == b }) {
		return cmp.Or(err, errChanged)
	}
	if busy, err := filing.Claims(tx, d.assetIDs()); busy || err != nil {
		return cmp.Or(err, problem.Conflict("Its files are being moved. Let that finish, or cancel it under Operations, first."))
	}
	return nil
}

// fullName tells an episode, a season or a song from its namesakes.
func (d *Deletion) fullName(tx *db.Tx) (name string, err error) {
	top := d.work
	for !top.ParentID.IsZero() && err == nil {
		top, _, err = catalog.Get(tx, top.ParentID)
	}
	if top.ID == d.work.ID {
		return d.Title, err
	}
	return top.Title + ": " + d.Title, err
}

// setFilesAside excludes every file, and lists for the bin those that are to go there. bin is zero if none is.
func (d *Deletion) setFilesAside(tx *db.Tx, name, by string) (bin, folder db.ID) {
	for _, file := range d.Files {
		if a := file.of; a != nil && !a.missing {
			library.Exclude(tx, library.Exclusion{
				FolderID: a.folder, Path: file.place.Path, Size: a.size, ModifiedNS: a.modifiedNS, SHA256: a.sha256,
				Title: name, Reason: file.exclusion, LibraryID: d.work.LibraryID, By: by,
			})
		}
		if file.Fate != recycled {
			continue
		}
		if bin.IsZero() {
			bin, folder = db.NewID(), file.place.Folder
			tx.Exec(`
				INSERT INTO recycled_titles (id, title, work_type, library_id, deleted_at, deleted_by_name, expires_at) VALUES (?, ?, ?, ?, ?, ?, ?)`,
				bin, name, d.Type, d.work.LibraryID, tx.Now, by, tx.Now.Add(keptFor))
		}
		tx.Exec(`INSERT INTO recycled_files (recycled_title_id, source_id, relative_path, file_size, travels_with) VALUES (?, ?, ?, ?, ?)`,
			bin, file.place.Folder, file.place.Path, file.SizeBytes, db.OrNull(file.travelsWith))
	}
	return bin, folder
}

// forget takes the files out of the catalogue. The titles that are left empty go, with all that is tied to them.
func (r *Remover) forget(ctx context.Context, tx *db.Tx, d *Deletion) error {
	r.Forgetting(tx, d.assetIDs())
	var emptied []db.ID
	for i, a := range d.assets {
		works, err := catalog.Detach(tx, catalog.KnownFile{ID: a.id, EditionID: a.edition})
		if emptied = append(emptied, works...); err == nil && !a.missing {
			_, err = library.NoteMove(tx, a.folder, a.directory, -1)
		}
		if err == nil && (i == 0 || a.folder != d.assets[i-1].folder) {
			err = r.Scan(ctx, tx, a.folder)
		}
		if err != nil {
			return err
		}
	}
	for _, work := range emptied {
		if err := r.Keeper.Tidy(tx, work, db.ID{}); err != nil {
			return err
		}
	}
	return nil
}
