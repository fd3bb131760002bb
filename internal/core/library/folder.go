package library

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Folder is a place on disk that an administrator added. Folders may nest: a
// file belongs to the innermost one that holds it.
type Folder struct {
	ID db.ID
	// LibraryID is zero, and Kind is Mixed, if its files are sorted by what they are.
	LibraryID db.ID
	Kind      Kind
	Path      string
	Offline   bool
	// SuitsChildren makes what has no rating of its own fit for every profile.
	SuitsChildren bool
	// Removed folders are no longer read, by their own scan or an outer folder's.
	Removed bool
	InVault bool
	// Managed folders are the only ones that Alcove changes. See Gate.
	Managed bool
	// KeepsCopies files an exact copy under a numbered name, where otherwise one of the two goes.
	KeepsCopies bool
}

// Folders returns every folder that read can see, removed ones too, by path.
func Folders(read db.Reader) ([]Folder, error) {
	return db.Collect(read.Query(`
		SELECT f.id, f.library_id, l.kind, f.path, f.offline_since IS NOT NULL, f.suits_children, f.removed_at IS NOT NULL,
			f.library_id IN (SELECT library_id FROM main.vault_libraries), f.managed_since IS NOT NULL, f.keeps_copies
		FROM library_folders f LEFT JOIN libraries l ON l.id = f.library_id ORDER BY f.path`),
		func(f *Folder) []any {
			return []any{&f.ID, &f.LibraryID, &f.Kind, &f.Path, &f.Offline, &f.SuitsChildren, &f.Removed, &f.InVault, &f.Managed, &f.KeepsCopies}
		})
}

// Contains reports whether path lies below the folder.
func (f Folder) Contains(path string) bool {
	separator := string(filepath.Separator)
	return path != f.Path && strings.HasPrefix(path, strings.TrimSuffix(f.Path, separator)+separator)
}

// Addition is a folder that has been looked at and can be added.
type Addition struct {
	Path        string
	Kind        Kind
	LibraryName string
	// chosen is true when a person gave the kind, rather than the folder's name.
	chosen bool
	// implied is true for a sub-folder that nobody asked for by name.
	implied bool
}

// Implied is true for a sub-folder that nobody asked for by name.
func (a Addition) Implied() bool { return a.implied }

// Plan looks at path and returns what adding it means. Without a kind, a
// familiar name gives one, and so does each familiar sub-folder's.
func Plan(path string, kind Kind, libraryName string) ([]Addition, error) {
	resolved, err := Resolve(path)
	if err != nil {
		return nil, err
	}
	addition := Addition{Path: resolved, Kind: kind, LibraryName: libraryName, chosen: kind != Mixed}
	if kind == Mixed {
		absolute, _ := filepath.Abs(path) // Resolve has done this once
		// A link may be the one with the familiar name, or the folder that it leads to.
		addition.Kind = cmp.Or(KindOfFolder(filepath.Base(absolute)), KindOfFolder(filepath.Base(resolved)))
	}
	if addition.Kind != Mixed {
		return []Addition{addition}, nil
	}
	return append([]Addition{addition}, FamiliarSubfolders(resolved)...), nil
}

// FamiliarSubfolders returns the sub-folders of a mixed folder that their names
// make libraries of.
func FamiliarSubfolders(path string) []Addition {
	var familiar []Addition
	entries, _ := os.ReadDir(path) // the scan reports a folder that cannot be listed
	for _, entry := range entries {
		kind := KindOfFolder(entry.Name())
		if kind == Mixed {
			continue
		}
		if resolved, err := Resolve(filepath.Join(path, entry.Name())); err == nil {
			familiar = append(familiar, Addition{Path: resolved, Kind: kind, implied: true})
		}
	}
	return familiar
}

// Resolve returns the real, absolute path of a folder that can be listed.
func Resolve(path string) (string, error) {
	if path == "" { // an unset variable in a script must not mean the working directory
		return "", problem.Invalid("A folder's path cannot be empty.")
	}
	resolved, err := filepath.Abs(path)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err == nil {
		if info, statErr := os.Stat(resolved); statErr == nil && !info.IsDir() {
			return "", problem.Invalid("%s is a file, not a folder.", path)
		}
		var root *os.Root
		if root, err = os.OpenRoot(resolved); err == nil {
			return resolved, root.Close()
		}
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return "", errNoFolder(path)
	}
	return "", problem.Invalid("The folder %s cannot be read: %v.", path, problem.Cause(err))
}

func errNoFolder(path string) error { return problem.Invalid("The folder %s does not exist.", path) }

// Add stores the additions and returns their folders. One that is there already
// is left as it is, so a command can name the same folders every time it runs.
// Those of a Personal kind are View's, and are passed over.
func Add(tx *db.Tx, additions []Addition) ([]db.ID, error) {
	existing, err := Folders(tx)
	if err != nil {
		return nil, err
	}
	vault, err := VaultFolders(tx)
	if err != nil {
		return nil, err
	}
	var ids []db.ID
	for _, addition := range additions {
		if addition.Kind.Personal() {
			continue
		}
		if hidden := vault.Conceal(addition.Path); hidden != nil && addition.implied {
			continue
		} else if hidden != nil {
			return nil, hidden
		}
		folder := Folder{ID: db.NewID()}
		if i := slices.IndexFunc(existing, func(f Folder) bool { return f.Path == addition.Path }); i >= 0 {
			switch folder = existing[i]; {
			case folder.Removed && addition.implied:
				continue
			case !folder.Removed && addition.chosen && addition.Kind != folder.Kind:
				return nil, problem.Conflict("%s is already in Alcove as another kind. Remove it in Settings first.", addition.Path)
			case !folder.Removed:
				ids = append(ids, folder.ID)
				continue
			}
		}
		folder = Folder{ID: folder.ID, Kind: addition.Kind, Path: addition.Path}
		if addition.Kind != Mixed {
			if folder.LibraryID, err = Ensure(tx, addition.Kind, addition.LibraryName); err != nil {
				return nil, err
			}
		}
		added := tx.Exec(`
			INSERT INTO library_folders (id, library_id, path, created_at) VALUES (?1, ?2, ?3, ?4)
			ON CONFLICT (id) DO UPDATE SET library_id = ?2, suits_children = 0, removed_at = NULL, offline_since = NULL
			ON CONFLICT (path) DO NOTHING`, folder.ID, folder.LibraryID, folder.Path, tx.Now)
		if added > 0 {
			ids, existing = append(ids, folder.ID), append(existing, folder)
		}
	}
	return ids, nil
}

// MarkRemoved takes a folder that tx can see out of every scan. Its titles go
// afterwards, and then Forget is called.
func MarkRemoved(tx *db.Tx, id db.ID) error {
	if err := tx.Query(`SELECT id FROM library_folders WHERE id = ? AND removed_at IS NULL`, id).Scan(&id); err != nil {
		return err
	}
	tx.Exec(`
		UPDATE library_folders SET removed_at = ?, managed_since = NULL, is_destination = 0, files_arrivals_since = NULL
		WHERE id = ?`, tx.Now, id)
	// Were it added again halfway through, every directory must be read afresh.
	tx.Exec(`UPDATE library_directories SET signature = 0, sidecars = 0 WHERE folder_id = ?`, id)
	return nil
}

// Forget drops what is left of the removed folders that hold no files any more.
func Forget(tx *db.Tx) error {
	var imports Folder
	folders, err := Folders(tx)
	if err == nil {
		_, err = tx.Query(`SELECT path FROM main.import_folder`).Find(&imports.Path)
	}
	if err != nil {
		return err
	}
	for _, folder := range folders {
		if !folder.Removed {
			continue
		}
		DropEmptyDirectories(tx, folder.ID)
		// What was the Vault's must not be imported for all to see.
		walled := imports.Path != "" && imports.Contains(folder.Path) && (folder.InVault || folder.LibraryID.IsZero())
		if walled || slices.ContainsFunc(folders, func(outer Folder) bool { return !outer.Removed && outer.Contains(folder.Path) }) {
			tx.Exec(`UPDATE library_folders SET library_id = NULL WHERE id = ?`, folder.ID)
			continue
		}
		tx.Exec(`
			DELETE FROM library_folders
			WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM library_directories WHERE folder_id = ?1)`, folder.ID)
	}
	DropUnused(tx)
	return nil
}

// MarkForChildren says whether a folder of videos, which carry no ratings, suits
// every age. Its titles change when it is next scanned.
func MarkForChildren(tx *db.Tx, id db.ID, suits bool) error {
	var kind Kind
	if err := tx.Query(`SELECT l.kind FROM library_folders f LEFT JOIN libraries l ON l.id = f.library_id WHERE f.id = ?`, id).Scan(&kind); err != nil {
		return err
	}
	if kind != OtherVideos && kind != YouTube {
		return problem.Invalid("Only a folder of plain or YouTube videos can be marked. Give other titles an age rating instead.")
	}
	tx.Exec(`UPDATE library_folders SET suits_children = ? WHERE id = ?`, suits, id)
	tx.Exec(`UPDATE library_directories SET signature = 0, sidecars = 0 WHERE folder_id = ?`, id)
	return nil
}

// Reassign gives a folder to a library of another kind. Its titles follow when it is next scanned.
func Reassign(tx *db.Tx, id, library db.ID) {
	tx.Exec(`UPDATE library_folders SET library_id = ?, suits_children = 0, is_destination = 0 WHERE id = ?`, library, id)
	tx.Exec(`UPDATE library_directories SET signature = 0, sidecars = 0 WHERE folder_id = ?`, id)
}

// MarkOffline records that a folder's drive is away. Nothing of it is forgotten.
func MarkOffline(tx *db.Tx, id db.ID) {
	tx.Exec(`UPDATE library_folders SET offline_since = coalesce(offline_since, ?) WHERE id = ?`, tx.Now, id)
}

// MarkScanned records that a folder was there and was read to the end. After a restore, its arrivals count from now.
func MarkScanned(tx *db.Tx, id db.ID) {
	tx.Exec(`UPDATE library_folders SET offline_since = NULL, last_scanned_at = ?1, files_arrivals_since = min(files_arrivals_since, ?1) WHERE id = ?2`, tx.Now, id)
}
