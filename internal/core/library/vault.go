package library

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// InVault reports whether a library is one of the Vault's.
func InVault(read db.Reader, library db.ID) (bool, error) {
	return read.Query(`SELECT 1 FROM main.vault_libraries WHERE library_id = ?`, library).Exists()
}

// Wall is the Vault's folders, with any that is still being removed.
type Wall []Folder

// VaultFolders returns the Wall, whether or not read sees the Vault.
func VaultFolders(read db.Reader) (Wall, error) {
	return db.Collect(read.Query(`SELECT f.path FROM main.library_folders f JOIN main.vault_libraries USING (library_id)`),
		func(f *Folder) []any { return []any{&f.Path} })
}

// Conceal answers for a Vault folder, and all within it, as for a folder that does not exist.
func (w Wall) Conceal(path string) error {
	if len(w) == 0 {
		return nil
	}
	absolute, _ := filepath.Abs(path) // Resolve reports a path that cannot be made one
	resolved, _ := filepath.EvalSymlinks(absolute)
	resolved = cmp.Or(resolved, absolute)
	if slices.ContainsFunc(w, func(f Folder) bool { return f.Path == resolved || f.Contains(resolved) }) {
		return errNoFolder(path)
	}
	// Where case does not count, a folder has many spellings.
	for _, f := range w {
		if len(resolved) >= len(f.Path) && strings.EqualFold(resolved[:len(f.Path)], f.Path) {
			spelled, _ := os.Stat(resolved[:len(f.Path)])
			if own, _ := os.Stat(f.Path); os.SameFile(own, spelled) && (Folder{Path: resolved[:len(f.Path)]}).overlaps(resolved) {
				return errNoFolder(path)
			}
		}
	}
	return nil
}

// Overlaps reports whether a resolved path is, holds or lies within a Vault folder.
func (w Wall) Overlaps(path string) bool {
	return slices.ContainsFunc(w, func(f Folder) bool { return f.overlaps(path) })
}

func (f Folder) overlaps(path string) bool {
	return f.Path == path || f.Contains(path) || Folder{Path: path}.Contains(f.Path)
}

// AddToVault gives a resolved path to the Vault's library of that kind, which is made,
// under name, if there is none. tx must see every folder.
func AddToVault(tx *db.Tx, path string, kind Kind, name string) (folder db.ID, err error) {
	existing, err := Folders(tx)
	if err != nil {
		return folder, err
	}
	existing = slices.DeleteFunc(existing, func(f Folder) bool { return !f.overlaps(path) })
	if i := slices.IndexFunc(existing, func(f Folder) bool { return !f.Removed }); i >= 0 {
		return folder, problem.Conflict("That overlaps %s, which is in Alcove already. A Vault folder must stand apart from every other.", existing[i].Path)
	} else if len(existing) > 0 {
		return folder, problem.Conflict("%s is still being removed. Try again in a moment.", existing[0].Path)
	}
	var id db.ID
	found, err := tx.Query(`SELECT id FROM libraries JOIN vault_libraries ON library_id = id WHERE kind = ?`, kind).Find(&id)
	if !found && err == nil {
		if id, err = create(tx, kind, strings.TrimSpace(name)); err == nil {
			tx.Exec(`INSERT INTO vault_libraries VALUES (?, ?)`, id, tx.Now)
		}
	}
	if err != nil {
		return folder, err
	}
	folder = db.NewID()
	tx.Exec(`INSERT INTO library_folders (id, library_id, path, created_at) VALUES (?, ?, ?, ?)`, folder, id, path, tx.Now)
	return folder, nil
}
