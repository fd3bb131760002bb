package apptest

import (
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// FolderAt returns the id of the folder that was added with that path.
func (a *Alcove) FolderAt(path string) (id db.ID) {
	a.t.Helper()
	Must(a.t, a.Store.Read(a.t.Context()).Query(`SELECT id FROM library_folders WHERE path = ?`, a.Path(path)).Scan(&id))
	return id
}

// Manage lets Alcove change the files of the folder at that path, and returns the folder.
func (a *Alcove) Manage(path string) db.ID {
	a.t.Helper()
	id := a.FolderAt(path)
	a.Change(func(tx *db.Tx) error { return library.SetManaged(tx, id, true) })
	return id
}
