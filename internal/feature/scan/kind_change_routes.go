package scan

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// KindChangeRequest says what a folder is to be.
type KindChangeRequest struct {
	Kind        library.Kind `json:"kind" query:"kind" enum:"movies,tv,youtube,other_videos,adult_content,music,audiobooks,other_audio,books,comics,other_reading" doc:"Its own kind repairs a change that left files behind."`
	LibraryName string       `json:"library_name,omitempty" query:"library_name" maxLength:"200" doc:"The library to put it in, made if need be. The kind's first, when absent."`
}

// KindChangePlan is what a change would do.
type KindChangePlan struct {
	LibraryName  string `json:"library_name"`
	LibraryIsNew bool   `json:"library_is_new"`
	Repairs      bool   `json:"repairs" doc:"The folder is of that kind already, and only what its last change left is tried again."`
	Changing     int    `json:"changing" doc:"Files that are read afresh and move to the library."`
	Leaving      int    `json:"leaving" doc:"Files that are not of that kind. Their titles leave the shelves, and are remembered for 90 days."`
	PlacedByHand int    `json:"placed_by_hand" doc:"Those of the changing files whose moves, merges and splits are undone."`
	LookedUp     bool   `json:"looked_up" doc:"The kind is one that is looked up, beginning with a first check."`
	WidensAccess bool   `json:"widens_access" doc:"Someone who may not see the titles now may be able to afterwards."`

	folder   library.Folder
	previous *kindChange
}

func planKindChange(read db.Reader, id db.ID, in KindChangeRequest) (plan KindChangePlan, err error) {
	if plan.folder, err = library.FolderByID(read, id); err != nil {
		return plan, err
	}
	if in.Kind == library.Mixed {
		return plan, problem.Invalid("Say which kind the folder is to be.")
	}
	plan.LookedUp, plan.Repairs = slices.Contains(library.LookedUpKinds(), in.Kind), in.Kind == plan.folder.Kind
	target, err := library.Choose(read, in.Kind, in.LibraryName)
	previous, failure := latestKindChange(read, plan.folder)
	if plan.previous, err = previous, cmp.Or(err, failure); err != nil {
		return plan, err
	}
	if plan.Repairs {
		if err = read.Query(`SELECT name FROM libraries WHERE id = ?`, plan.folder.LibraryID).Scan(&plan.LibraryName); err == nil && previous != nil {
			var left []leftover
			left, err = leftovers(read, plan.folder, previous.operation)
			plan.Changing = len(left)
		}
		return plan, err
	}
	plan.LibraryName, plan.LibraryIsNew = target.Name, target.ID.IsZero()
	sources := map[db.ID]bool{}
	err = read.Query(`
		SELECT a.file_name, a.placement_locked, w.work_type, w.library_id
		FROM library_directories d CROSS JOIN media_assets a ON a.directory_id = d.id
		CROSS JOIN main.editions e ON e.id = a.edition_id CROSS JOIN main.works w ON w.id = e.work_id
		WHERE d.folder_id = ? AND w.library_id IS NOT ?`, id, target.ID).Each(func(row db.Row) error {
		var name string
		var pinned bool
		var work catalog.Entry
		err := row.Scan(&name, &pinned, &work.Type, &work.LibraryID)
		if work.Type.Area() != in.Kind.Area() || !titles.Wanted(in.Kind, name) {
			plan.Leaving++
			return err
		}
		if plan.Changing++; pinned {
			plan.PlacedByHand++
		}
		sources[work.LibraryID] = true
		return err
	})
	for source := range sources {
		if err == nil && !plan.WidensAccess {
			plan.WidensAccess, err = widens(read, source, target)
		}
	}
	return plan, err
}

// widens reports whether a profile that one library is kept from is let into another, which may be yet to be made.
func widens(read db.Reader, from db.ID, to library.Info) (bool, error) {
	const keptOut = `(
		EXISTS (SELECT 1 FROM main.profile_library_hidden WHERE profile_id = p.id AND library_id = l.id)
		OR (l.access_mode = 'selected' AND NOT p.is_server_admin
			AND NOT EXISTS (SELECT 1 FROM main.library_profile_grants WHERE profile_id = p.id AND library_id = l.id)))`
	if to.ID.IsZero() && to.Kind == library.AdultContent {
		return false, nil // it starts with nobody chosen
	}
	return read.Query(`
		SELECT 1 FROM main.profiles p
		WHERE EXISTS (SELECT 1 FROM main.libraries l WHERE l.id = ? AND `+keptOut+`)
			AND NOT EXISTS (SELECT 1 FROM main.libraries l WHERE l.id = ? AND `+keptOut+`)`, from, to.ID).Exists()
}

func previewKindChange(ctx context.Context, call *access.Call, in *struct {
	ID db.ID `path:"id"`
	KindChangeRequest
}) (KindChangePlan, error) {
	return planKindChange(call.ListingUnmatched().Read(ctx), in.ID, in.KindChangeRequest)
}

// StartedKindChange names the operation that carries a change out.
type StartedKindChange struct {
	OperationID db.ID `json:"operation_id"`
}

func (s *Scanner) startKindChange(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body KindChangeRequest
}) (started StartedKindChange, err error) {
	err = call.ListingUnmatched().Write(ctx, func(tx *db.Tx) error {
		plan, err := planKindChange(tx, in.ID, in.Body)
		if err != nil {
			return err
		}
		switch open, err := operations.OpenOn(tx, in.ID); {
		case err != nil:
			return err
		case len(open) > 0:
			return problem.Conflict("“%s” has not ended. Let it finish, or cancel it under Operations, first.", open[0].Title)
		case plan.Repairs && plan.Changing == 0:
			return problem.Conflict("The folder is of that kind already.")
		}
		from, folder, repaired := plan.folder.Kind, plan.folder, db.ID{}
		if plan.Repairs {
			repaired = plan.previous.operation
			err = release(tx, folder, repaired)
		} else if folder.LibraryID, err = library.Ensure(tx, in.Body.Kind, in.Body.LibraryName); err == nil {
			library.Reassign(tx, folder.ID, folder.LibraryID)
			catalog.UnpinOutside(tx, folder.ID, folder.LibraryID)
		}
		if plan.previous != nil {
			operations.Forget(tx, plan.previous.operation) // this one takes over what it left
		}
		started.OperationID = operations.Add(tx, operations.Operation{
			Kind: ChangeFolderKind, Title: "Change " + filepath.Base(folder.Path) + " to " + plan.LibraryName, FolderID: folder.ID,
		})
		tx.Exec(`
			INSERT INTO folder_kind_changes
				(operation_id, source_id, from_kind_key, to_kind_key, to_library_id, started_by_profile_id, repairs_operation_id, created_at)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?)`, started.OperationID, folder.ID, from, in.Body.Kind, folder.LibraryID, call.Profile.ID, repaired, tx.Now)
		return errors.Join(err, s.queueKindChange(ctx, tx, started.OperationID, folder.ID))
	})
	return started, err
}
