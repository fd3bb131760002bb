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
	// former holds the paths from which Alcove has moved it, by which older playlists know it.
	former []string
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
	former, err := f.formerPaths(read)
	if err != nil {
		return err
	}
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
		t.former = former[t.File]
		names := []string{ComparablePath(name)}
		for _, old := range t.former {
			if !slices.Contains(names, path.Base(old)) {
				names = append(names, path.Base(old))
			}
		}
		for _, key := range names {
			if found, wanted := f[key]; wanted {
				t.Path = ComparablePath("/" + path.Join(filepath.ToSlash(folder), directory, name))
				f[key] = append(found, t)
			}
		}
		return err
	})
}

func (f TrackFinder) formerPaths(read db.Reader) (map[db.ID][]string, error) {
	former := map[db.ID][]string{}
	err := read.Query(`
		SELECT l.asset_id, f.path, l.old_path FROM main.folder_organise_log l CROSS JOIN main.library_folders f ON f.id = l.source_id
		WHERE (l.action = 'rename' OR l.is_merging) AND l.outcome IN (l.intended, 'duplicate_skipped') AND l.lead_id IS NULL AND l.asset_id IS NOT NULL`).Each(func(row db.Row) error {
		var file db.ID
		var folder, old string
		err := row.Scan(&file, &folder, &old)
		if _, wanted := f[ComparablePath(path.Base(old))]; wanted {
			former[file] = append(former[file], ComparablePath("/"+path.Join(filepath.ToSlash(folder), old)))
		}
		return err
	})
	return former, err
}

// Find takes the first ending that fits exactly one of the allowed tracks.
func (f TrackFinder) Find(endings []string, allowed func(TrackFile) bool) (TrackFile, bool) {
	for _, ending := range endings {
		ending = ComparablePath(ending)
		fits := func(whole string) bool { return strings.HasSuffix(whole, "/"+ending) }
		fitting := slices.DeleteFunc(slices.Clone(f[path.Base(ending)]), func(t TrackFile) bool {
			return (!fits(t.Path) && !slices.ContainsFunc(t.former, fits)) || !allowed(t)
		})
		if len(fitting) > 1 { // a file that has the path now goes before one that had it
			fitting = slices.DeleteFunc(fitting, func(t TrackFile) bool { return !fits(t.Path) })
		}
		if len(fitting) == 1 {
			return fitting[0], true
		}
	}
	return TrackFile{}, false
}
