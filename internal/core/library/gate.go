package library

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// What the Gate refuses with.
var (
	ErrReadOnly  = problem.Conflict("That folder is read-only. Switch it to managed first.")
	ErrHeld      = problem.Conflict("Nothing in that folder is changed until it has passed its first check.")
	ErrAway      = problem.Conflict("That folder's drive is not there.")
	ErrProtected = problem.Conflict("That path is protected: it belongs to another folder, or is an original that a merge left in place.")
)

// Gate gives leave to change a library folder, and refuses whenever it is unsure.
type Gate struct {
	// Reserved are Alcove's own folders, which may lie inside a managed one.
	Reserved []string
	// OnStep is for tests: see safefile.Grant.
	OnStep func(name string) error
}

// Step marks a point outside any one folder, such as a commit, at which a test may stop a job.
func (g Gate) Step(name string) error { return safefile.Grant("", g.OnStep).Step(name) }

// Permit is leave to change a managed folder that is there and is not held by its first check,
// but for its protected paths. It is good for a file or a batch. read must stay usable while it is.
func (g Gate) Permit(read db.Reader, folder db.ID) (safefile.Permit, error) {
	return g.permit(read, folder, true)
}

// PermitMerging is Permit for a merge, which alone may change the originals that one has left.
func (g Gate) PermitMerging(read db.Reader, folder db.ID) (safefile.Permit, error) {
	return g.permit(read, folder, false)
}

func (g Gate) permit(read db.Reader, id db.ID, protectOriginals bool) (none safefile.Permit, err error) {
	folder, err := present(read, id)
	if err != nil {
		return none, err
	}
	if !folder.Managed {
		return none, ErrReadOnly
	}
	if held, err := Held(read, id); held || err != nil {
		return none, cmp.Or(err, ErrHeld)
	}
	others, err := g.claimed(read)
	if err != nil {
		return none, err
	}
	// The innermost folder owns a file, so only those within this one matter.
	others = slices.DeleteFunc(others, func(other string) bool { return !within(other, folder.Path) || other == folder.Path })
	const originals = `SELECT 1 FROM main.folder_organise_log WHERE keeps_original AND source_id = ?`
	if protectOriginals {
		if protectOriginals, err = read.Query(originals, id).Exists(); err != nil {
			return none, err
		}
	}
	return safefile.Grant(folder.Path, g.OnStep).Guarded(func(name string) error {
		absolute := filepath.Join(folder.Path, filepath.FromSlash(name))
		if slices.ContainsFunc(others, func(other string) bool { return within(absolute, other) || within(other, absolute) }) {
			return ErrProtected
		}
		if !protectOriginals {
			return nil
		}
		if kept, err := read.Query(originals+` AND old_path = ? COLLATE NOCASE`, id, name).Exists(); kept || err != nil {
			return cmp.Or(err, ErrProtected)
		}
		return nil
	}), nil
}

// Look is leave to read a folder outside the Vault, as the source of a copy, and to change nothing.
func (g Gate) Look(read db.Reader, id db.ID) (safefile.Permit, error) {
	folder, err := present(read, id)
	if err != nil {
		return safefile.Permit{}, err
	}
	return safefile.Grant(folder.Path, g.OnStep).Guarded(func(string) error { return ErrReadOnly }), nil
}

// Outside is leave to change the Import folder, whose resolved path must stand apart from every other.
// A refusal would give a Vault folder within it away, so such a one is protected instead, even once it has been removed.
func (g Gate) Outside(read db.Reader, path string) (none safefile.Permit, err error) {
	others, err := g.claimed(read)
	walled, failure := db.Column[string](read.Query(`
		SELECT path FROM main.library_folders WHERE removed_at IS NOT NULL OR library_id IN (SELECT library_id FROM main.vault_libraries)`))
	walled = slices.DeleteFunc(walled, func(other string) bool { return !within(other, path) || within(path, other) })
	others = slices.DeleteFunc(others, func(other string) bool { return slices.Contains(walled, other) })
	switch err = cmp.Or(err, failure); {
	case err != nil:
		return none, err
	case !filepath.IsAbs(path) || slices.ContainsFunc(others, func(other string) bool { return within(path, other) || within(other, path) }):
		return none, ErrProtected
	case !Present(path, false):
		return none, ErrAway
	}
	return safefile.Grant(path, g.OnStep).Guarded(func(name string) error {
		if slices.ContainsFunc(walled, func(other string) bool { return within(filepath.Join(path, filepath.FromSlash(name)), other) }) {
			return ErrProtected
		}
		return nil
	}), nil
}

// claimed lists every folder that has an owner, whether or not read sees it.
func (g Gate) claimed(read db.Reader) ([]string, error) {
	paths, err := db.Column[string](read.Query(`SELECT path FROM main.library_folders UNION SELECT path FROM main.view_sources`))
	return append(paths, g.Reserved...), err
}

// within is blind to case and Unicode form, as some drives are, and so errs towards true.
func within(path, folder string) bool {
	spelled := func(p string) string {
		return strings.TrimSuffix(strings.ToLower(norm.NFC.String(p)), string(filepath.Separator)) + string(filepath.Separator)
	}
	return strings.HasPrefix(spelled(path), spelled(folder))
}

// present returns a folder outside the Vault, unless its drive is away. An empty mount point is never written to.
func present(read db.Reader, id db.ID) (Folder, error) {
	folder, err := FolderByID(read, id)
	if errors.Is(err, db.ErrNoRows) || folder.InVault {
		return folder, ErrReadOnly
	}
	if err != nil || Present(folder.Path, true) {
		return folder, err
	}
	// Its last files may have just been moved out, with the outcome still to be recorded.
	holdsFiles, err := read.Query(`
		SELECT 1 FROM main.library_directories d CROSS JOIN main.media_assets a ON a.directory_id = d.id
		WHERE d.folder_id = ?1 AND a.missing_since IS NULL AND iif(d.path = '.', '', d.path || '/') || a.file_name NOT IN (
			SELECT old_path FROM main.folder_organise_log WHERE outcome = 'moving' AND source_id = ?1)`, id).Exists()
	if err == nil && (holdsFiles || !Present(folder.Path, false)) {
		err = ErrAway
	}
	return folder, err
}

// Held reports whether a folder's first check keeps its files as they are: it has
// paused the folder, or is still waiting for lookups.
func Held(read db.Reader, folder db.ID) (bool, error) {
	return read.Query(`
		SELECT 1 FROM main.folder_first_checks c WHERE c.source_id = ? AND EXISTS (SELECT 1 FROM main.lookup_settings WHERE enabled)
			AND (c.state = 'paused' OR (c.state = 'checking' AND EXISTS (
				SELECT 1 FROM main.identity_jobs j WHERE j.folder_id = c.source_id AND j.outcome IS NULL AND j.next_retry_at IS NOT NULL)))`,
		folder).Exists()
}
