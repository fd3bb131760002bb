package shelf

import (
	"path"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// Subfolders returns the paths of the folders directly within one of a library that hold something visible.
// All the library's folders are laid over one another, so that no path of the server shows.
func Subfolders(read db.Reader, library db.ID, within string) ([]string, error) {
	prefix := strings.TrimLeft(path.Clean("/"+within)+"/", "/")
	paths, err := db.Column[string](read.Query(`
		SELECT DISTINCT ?2 || substr(rest, 1, instr(rest, '/') - 1) FROM (
			SELECT substr(d.path, length(?2) + 1) || '/' AS rest
			FROM main.library_folders f
			CROSS JOIN main.library_directories d ON d.folder_id = f.id AND d.path > ?2 AND d.path < ?2 || x'ff'
			WHERE coalesce(f.library_id, ?1) = ?1 AND d.path <> '.' AND EXISTS (
				SELECT 1 FROM media_assets a CROSS JOIN editions e ON e.id = a.edition_id CROSS JOIN works w ON w.id = e.work_id
				WHERE a.directory_id = d.id AND w.library_id = ?1))
		ORDER BY 1`, library, prefix))
	keys := make(map[string]string, len(paths))
	for _, one := range paths {
		keys[one] = fold.SortKey(path.Base(one))
	}
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Compare(keys[a], keys[b]) })
	return paths, err
}
