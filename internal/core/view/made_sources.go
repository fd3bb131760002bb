package view

import (
	"cmp"
	"path"
	"strings"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// madeFolder holds, within a space's own, the managed sources that a person has asked for.
const madeFolder = "Folders"

// MadeByHand reports whether it is a managed Source that a person asked for, and so may put files into.
func (s Source) MadeByHand() bool {
	return path.Dir(s.RelativePath) == path.Join(FolderOf(s.Space), madeFolder)
}

// MakeManaged makes an empty folder below the View root, and a Source of it.
func MakeManaged(tx *db.Tx, root library.ViewRoot, s Source) (db.ID, error) {
	s.Name = strings.TrimSpace(s.Name)
	if s.Name == "" {
		return db.ID{}, problem.Invalid("A folder needs a name.")
	}
	// The end of an id keeps it apart from every other, even one that has been removed, and tells nothing of them.
	id := db.NewID().String()
	folder := strings.Trim(httpx.FileName(s.Name), ". ") + " " + id[len(id)-6:]
	made, err := ManagedSource(tx, root, path.Join(madeFolder, strings.TrimSpace(folder)), s)
	if err != nil {
		return db.ID{}, err
	}
	Announce(tx, s.Space.ID)
	return made.ID, root.Permit().MakeFolder(made.RelativePath)
}

// RemoveMade forgets a Source that is MadeByHand, once no item has a file in it. Its folder stays.
func RemoveMade(tx *db.Tx, s Source) error {
	held, err := tx.Query(`
		SELECT 1 FROM main.view_directories d CROSS JOIN main.local_files f ON f.directory_id = d.id WHERE d.source_id = ? AND f.missing_since IS NULL`, s.ID).Exists()
	if held || err != nil {
		return cmp.Or(err, problem.Conflict("This folder is not empty. Move what is in it to the Trash, and empty that, first."))
	}
	s.RelativePath = ""
	return Unlink(tx, s)
}
