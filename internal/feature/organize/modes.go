package organize

import (
	"cmp"
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const keepBoth = "keep_both"

// FolderMode is what Alcove may do with a folder's files.
type FolderMode struct {
	ID            db.ID  `json:"id"`
	Path          string `json:"path"`
	LibraryID     db.ID  `json:"library_id,omitzero" doc:"Absent for a mixed folder."`
	LibraryName   string `json:"library_name"`
	Managed       bool   `json:"managed" doc:"Alcove may rename, move, tag and delete its files."`
	Destination   bool   `json:"destination" doc:"Its library's imports go here."`
	ExactCopies   string `json:"exact_copies" enum:"keep_one,keep_both"`
	FilesArrivals bool   `json:"files_arrivals" doc:"New files are organised as they arrive."`
	HasTemplate   bool   `json:"has_template" doc:"False for a mixed folder and for kinds that keep their own layout, which cannot be organised."`
	Held          bool   `json:"held" doc:"Nothing is changed until it passes its first check."`
}

func listModes(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (page httpx.Page[FolderMode], err error) {
	read := call.Read(ctx)
	folders, err := library.Folders(read)
	var modes []FolderMode
	for _, f := range folders {
		if f.Removed || f.InVault || err != nil {
			continue
		}
		m := FolderMode{
			ID: f.ID, Path: f.Path, LibraryID: f.LibraryID, Managed: f.Managed, ExactCopies: "keep_one", HasTemplate: filing.DefaultTemplate(f.Kind) != "",
		}
		if f.KeepsCopies {
			m.ExactCopies = keepBoth
		}
		destination, _, failure := library.Destination(read, f.LibraryID)
		m.Destination = destination.ID == f.ID
		m.Held, err = library.Held(read, f.ID)
		err = cmp.Or(err, failure, read.Query(`
			SELECT l.name, f.files_arrivals_since IS NOT NULL FROM library_folders f LEFT JOIN libraries l ON l.id = f.library_id WHERE f.id = ?`,
			f.ID).Scan(&m.LibraryName, &m.FilesArrivals))
		modes = append(modes, m)
	}
	if err != nil {
		return page, err
	}
	return httpx.PageOf(in.Paging, modes, func(m FolderMode) string { return m.ID.String() })
}

// FolderModeChange leaves what is absent as it is.
type FolderModeChange struct {
	Managed       *bool  `json:"managed,omitempty"`
	Destination   bool   `json:"destination,omitempty" doc:"True makes it its library's destination."`
	ExactCopies   string `json:"exact_copies,omitempty" enum:"keep_one,keep_both"`
	FilesArrivals *bool  `json:"files_arrivals,omitempty"`
}

func changeMode(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Body FolderModeChange
},
) error {
	change := in.Body
	return call.Write(ctx, func(tx *db.Tx) error {
		folder, err := library.FolderByID(tx, in.ID)
		if err == nil && change.Managed != nil {
			err, folder.Managed = setManaged(tx, in.ID, *change.Managed), *change.Managed
		}
		if err == nil && change.Destination {
			err = library.ChooseDestination(tx, in.ID)
		}
		if err == nil && change.FilesArrivals != nil {
			if *change.FilesArrivals {
				err = canOrganise(folder)
			}
			library.SetFilesArrivals(tx, in.ID, *change.FilesArrivals)
		}
		if change.ExactCopies != "" {
			library.SetKeepsCopies(tx, in.ID, change.ExactCopies == keepBoth)
		}
		if err != nil || (change.ExactCopies == "" && folder.Managed) {
			return err
		}
		return dropPreviews(tx, `folder_id = ?`, in.ID)
	})
}

func setManaged(tx *db.Tx, folder db.ID, managed bool) error {
	if !managed {
		if err := mustBeIdle(tx, folder); err != nil {
			return err
		}
	}
	return library.SetManaged(tx, folder, managed)
}

func mustBeIdle(read db.Reader, folder db.ID) error {
	open, err := operations.OpenOn(read, folder)
	if len(open) > 0 {
		return problem.Conflict("“%s” has not ended. Let it finish, or cancel it, first.", open[0].Title)
	}
	return err
}

func canOrganise(folder library.Folder) error {
	switch {
	case !folder.Managed:
		return library.ErrReadOnly
	case folder.Kind == library.Mixed:
		return problem.Invalid("A mixed folder has no one way of naming its files. Say what it holds first.")
	case filing.DefaultTemplate(folder.Kind) == "":
		return filing.ErrOwnLayout
	}
	return nil
}
