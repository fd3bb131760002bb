package view

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Source is a folder that a space's items come from.
type Source struct {
	ID    db.ID
	Space Space
	Name  string
	Path  string
	// RelativePath is where a managed Source lies below the View root. It is empty for a linked one, which Alcove never changes.
	RelativePath string
	// Kind is library.Mixed if it takes photos, videos and documents alike. A picture in it is then a photo.
	Kind                  library.Kind
	Recursive, InTimeline bool
	AddedBy               db.ID
	Offline, Removed      bool
}

// Managed reports whether Alcove may change the files in it.
func (s Source) Managed() bool { return s.RelativePath != "" }

// Folder is the Source as the catalogue's scan and the watcher know folders.
func (s Source) Folder() library.Folder {
	return library.Folder{ID: s.ID, Kind: s.Kind, Path: s.Path, Offline: s.Offline, Removed: s.Removed}
}

// Sources returns all that read sees, removed ones too, by path.
func Sources(read db.Reader) ([]Source, error) {
	return db.Collect(read.Query(`
		SELECT s.id, s.space_id, space.household_id IS NOT NULL, s.name, s.path, s.relative_path, s.content_kind, s.is_recursive, s.in_timeline,
			s.added_by_profile_id, s.offline_since IS NOT NULL, s.removed_at IS NOT NULL
		FROM view_sources s CROSS JOIN main.view_spaces space ON space.id = s.space_id ORDER BY s.path, s.id`),
		func(s *Source) []any {
			return []any{&s.ID, &s.Space.ID, &s.Space.Shared, &s.Name, &s.Path, &s.RelativePath, &s.Kind, &s.Recursive, &s.InTimeline, &s.AddedBy, &s.Offline, &s.Removed}
		})
}

// SourceByID finds one that read sees, and that has not been removed.
func SourceByID(read db.Reader, id db.ID) (Source, error) {
	all, err := Sources(read)
	if i := slices.IndexFunc(all, func(s Source) bool { return s.ID == id && !s.Removed }); i >= 0 {
		return all[i], err
	}
	return Source{}, cmp.Or(err, problem.ErrNotFound)
}

func save(tx *db.Tx, s Source) {
	s.Space.Ensure(tx)
	tx.Exec(`
		INSERT INTO view_sources (id, space_id, name, relative_path, path, content_kind, is_recursive, in_timeline, added_by_profile_id, created_at)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
		ON CONFLICT (id) DO UPDATE SET space_id = ?2, name = ?3, is_recursive = ?7, in_timeline = ?8, added_by_profile_id = ?9, removed_at = NULL, offline_since = NULL`,
		s.ID, s.Space.ID, s.Name, db.OrNull(s.RelativePath), s.Path, db.OrNull(s.Kind), s.Recursive, s.InTimeline, s.AddedBy, tx.Now)
}

// ErrTaken refuses a folder whose files are, or would be, in two spaces.
var ErrTaken = problem.Conflict("That folder overlaps one that is in someone's View already.")

// Link adds a folder outside the View root, whose Path is resolved. One that the space has already is left as it is.
// So is one that was removed, if it is only implied by the folder around it.
func Link(tx *db.Tx, root library.ViewRoot, s Source, implied bool) (id db.ID, err error) {
	var all []Source
	wall, err := library.VaultFolders(tx)
	err = cmp.Or(err, wall.Conceal(s.Path), tx.WithoutScope(func() (err error) {
		all, err = Sources(tx)
		return err
	}))
	if within := (library.Folder{Path: root.Path}); err == nil && (s.Path == root.Path || within.Contains(s.Path)) {
		err = ErrTaken
	}
	s.ID = db.NewID()
	for _, other := range all {
		switch same := other.Path == s.Path && other.Kind == s.Kind; {
		case err != nil:
		case same && (implied || (!other.Removed && other.Space == s.Space)):
			return other.ID, nil
		case same && other.Removed:
			s.ID = other.ID
		// A folder around another is read around it.
		case !other.Removed && other.Space != s.Space && (other.Path == s.Path || other.Folder().Contains(s.Path)):
			err = ErrTaken
		}
	}
	if err != nil {
		return id, err
	}
	s.Name = cmp.Or(strings.TrimSpace(s.Name), strings.ToValidUTF8(filepath.Base(s.Path), "\uFFFD"))
	save(tx, s)
	return s.ID, nil
}

// Private reports whether a resolved path lies in the View root, or in a source of anyone's but one profile's.
func Private(read db.Reader, root library.ViewRoot, profile db.ID, path string) (bool, error) {
	others, err := db.Column[string](read.Query(`SELECT path FROM main.view_sources WHERE space_id IS NOT ? AND removed_at IS NULL`, profile))
	return slices.ContainsFunc(append(others, root.Path), func(folder string) bool { return folder == path || library.Folder{Path: folder}.Contains(path) }), err
}

// LinkPlanned links the photos, home videos and documents among additions into a profile's Personal Space, and its timeline.
func LinkPlanned(tx *db.Tx, root library.ViewRoot, profile db.ID, additions []library.Addition) error {
	for _, a := range additions {
		if !a.Kind.Personal() {
			continue
		}
		s := Source{Space: Space{ID: profile}, Name: a.LibraryName, Path: a.Path, Kind: a.Kind, Recursive: true, InTimeline: a.Kind != library.Documents, AddedBy: profile}
		_, err := Link(tx, root, s, a.Implied())
		if _, refused := errors.AsType[*problem.Problem](err); err != nil && (!refused || !a.Implied()) {
			return err
		}
	}
	return nil
}

// FolderOf is where a space's managed sources lie below the View root.
func FolderOf(space Space) string {
	if space.Shared {
		return path.Join("Shared", space.ID.String())
	}
	return path.Join("People", space.ID.String())
}

// ManagedSource returns the space's managed source in the sub-folder of that name, and records it as s describes if there is none.
// Its folder is made with its first file.
func ManagedSource(tx *db.Tx, root library.ViewRoot, folder string, s Source) (found Source, err error) {
	s.ID, s.RelativePath, s.Recursive = db.NewID(), path.Join(FolderOf(s.Space), folder), true
	s.Path = filepath.Join(root.Path, filepath.FromSlash(s.RelativePath))
	err = tx.WithoutScope(func() error {
		if known, err := tx.Query(`SELECT id FROM view_sources WHERE relative_path = ?`, s.RelativePath).Find(&s.ID); !known && err == nil {
			save(tx, s)
		}
		found, err = SourceByID(tx, s.ID)
		return err
	})
	return found, err
}

// FollowRoot points the managed sources at the View root, which may have been moved.
func FollowRoot(tx *db.Tx, root library.ViewRoot) {
	separator := string(filepath.Separator)
	tx.Exec(`UPDATE view_sources SET path = ?1 || replace(relative_path, '/', ?2) WHERE relative_path IS NOT NULL`, root.Path+separator, separator)
}

// ChangeSource stores a Source's name and switches.
func ChangeSource(tx *db.Tx, s Source) error {
	tx.Exec(`UPDATE view_sources SET name = ?, is_recursive = ?, in_timeline = ? WHERE id = ?`, s.Name, s.Recursive, s.InTimeline, s.ID)
	Announce(tx, s.Space.ID)
	return tx.WithoutScope(func() error {
		tx.Exec(`UPDATE local_items SET in_timeline = `+anySourceInTimeline+` WHERE id IN (`+itemsOfSource+`)`, s.ID)
		return nil
	})
}

const itemsOfSource = `SELECT f.item_id FROM view_directories d CROSS JOIN local_files f ON f.directory_id = d.id WHERE d.source_id = ?`

// Unlink forgets a linked Source, and the items that are in no other. No file is touched.
func Unlink(tx *db.Tx, s Source) error {
	if s.Managed() {
		return problem.Conflict("Alcove keeps this folder itself. To be rid of what is in it, move that to the Trash.")
	}
	Announce(tx, s.Space.ID)
	return tx.WithoutScope(func() error {
		items, err := db.Column[db.ID](tx.Query(itemsOfSource+` GROUP BY 1`, s.ID))
		tx.Exec(`UPDATE view_sources SET removed_at = ? WHERE id = ?`, tx.Now, s.ID)
		tx.Exec(`DELETE FROM view_directories WHERE source_id = ?`, s.ID)
		tx.Exec(`DELETE FROM view_discarded_files WHERE source_id = ?`, s.ID)
		for _, item := range items {
			Settle(tx, item)
		}
		return err
	})
}
