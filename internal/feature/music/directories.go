package music

import (
	"cmp"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Directory is a folder on disk, within a library. The top has the Path "".
type Directory struct {
	Library db.ID
	Path    string
}

func (d Directory) stored() string { return cmp.Or(d.Path, ".") }

// songsInDirectories takes the library as ?1, and must be given a condition on the directory d.
const songsInDirectories = `
	SELECT iif(w.work_type = 'track', w.id, a.id) FROM main.library_folders f
	CROSS JOIN main.library_directories d ON d.folder_id = f.id
	CROSS JOIN main.media_assets a ON a.directory_id = d.id AND +a.missing_since IS NULL
	CROSS JOIN main.editions e ON e.id = a.edition_id
	LEFT JOIN main.media_asset_coverage c ON c.asset_id = a.id
	CROSS JOIN works w ON w.id = coalesce(c.work_id, e.work_id)
	WHERE coalesce(f.library_id, ?1) = ?1 AND +w.library_id = ?1 AND +w.work_type IN ('track', 'audiobook') AND `

// Browse returns the names of the folders in a Directory, and its songs. One with neither does not exist, unless it is the top.
func (s *Shelf) Browse(d Directory) (folders []string, songs []Song, err error) {
	if !slices.Contains(s.Libraries(), d.Library) {
		return nil, nil, problem.ErrNotFound
	}
	if folders, err = shelf.Subfolders(s.read, d.Library, d.Path); err != nil {
		return nil, nil, err
	}
	songs, err = s.songsFrom(s.read.Query(songsInDirectories+`d.path = ?2
		GROUP BY 1 ORDER BY coalesce(w.parent_id, w.id), w.ordinal_sort, a.part_order, a.file_name`, d.Library, d.stored()))
	if err == nil && len(folders)+len(songs) == 0 && d.Path != "" {
		err = problem.ErrNotFound
	}
	return folders, songs, err
}

// FirstSongIn returns a song from a Directory or, if it has none of its own, from below it.
func (s *Shelf) FirstSongIn(d Directory) (song Song, own bool, err error) {
	for i, condition := range []string{`d.path = ?2`, `d.path > ?2 || '/' AND d.path < ?2 || '0'`} {
		songs, err := s.songsFrom(s.read.Query(songsInDirectories+condition+` LIMIT 1`, d.Library, d.stored()))
		if len(songs) > 0 || err != nil {
			song, err = One(songs, err)
			return song, i == 0, err
		}
	}
	return song, false, problem.ErrNotFound
}

// LastArrival is when the newest song was added. It is zero if there is none.
func (s *Shelf) LastArrival() (at time.Time, err error) {
	_, err = s.read.Query(`SELECT w.added_at FROM listed_by_added w WHERE w.work_type IN ('track', 'audiobook') AND `+onShelf+` ORDER BY 1 DESC LIMIT 1`,
		db.IDs(s.Libraries())).Find(&at)
	return at, err
}
