package catalog

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// TrackFile is a track by the path of its file.
type TrackFile struct {
	// Path is absolute, and as ComparablePath gives it.
	Path         string
	File         db.ID
	Track, Album db.ID
	// Vault is its library, if that is in the Vault.
	Vault db.ID
}

// ComparablePath is blind to case and Unicode form, as the systems on which playlists are made often are.
func ComparablePath(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// TrackFinder finds the tracks that playlists name, in one pass over the library.
// Want each entry's endings, Load, and then Find.
type TrackFinder map[string][]TrackFile

// Want notes the endings that an entry's path may have.
func (f TrackFinder) Want(endings []string) {
	for _, ending := range endings {
		f[ComparablePath(path.Base(ending))] = nil
	}
}

// Load looks for files of the wanted names among those that read sees.
func (f TrackFinder) Load(read db.Reader) error {
	return read.Query(`
		SELECT f.path, d.path, a.file_name, a.id, w.id, w.parent_id, v.library_id
		FROM media_assets a
		CROSS JOIN main.editions e ON e.id = a.edition_id
		CROSS JOIN main.works w ON w.id = e.work_id
		CROSS JOIN main.library_directories d ON d.id = a.directory_id
		CROSS JOIN main.library_folders f ON f.id = d.folder_id
		LEFT JOIN vault_libraries v ON v.library_id = w.library_id
		WHERE w.work_type = 'track' AND +a.missing_since IS NULL`).Each(func(row db.Row) error {
		var t TrackFile
		var folder, directory, name string
		err := row.Scan(&folder, &directory, &name, &t.File, &t.Track, &t.Album, &t.Vault)
		if found, wanted := f[ComparablePath(name)]; wanted {
			t.Path = ComparablePath("/" + path.Join(filepath.ToSlash(folder), directory, name))
			f[ComparablePath(name)] = append(found, t)
		}
		return err
	})
}

// Find takes the first ending that fits exactly one of the allowed tracks.
func (f TrackFinder) Find(endings []string, allowed func(TrackFile) bool) (TrackFile, bool) {
	for _, ending := range endings {
		ending = ComparablePath(ending)
		fitting := slices.DeleteFunc(slices.Clone(f[path.Base(ending)]), func(t TrackFile) bool {
			return !strings.HasSuffix(t.Path, "/"+ending) || !allowed(t)
		})
		if len(fitting) == 1 {
			return fitting[0], true
		}
	}
	return TrackFile{}, false
}
