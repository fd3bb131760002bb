package scan

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// followPlaylist keeps the playlist of an M3U file that Alcove has moved.
func followPlaylist(tx *db.Tx, l filing.Line) error {
	if !l.Done() || l.Action != filing.Rename || l.From.Folder.IsZero() || l.To.Folder.IsZero() || !isPlaylist(library.Mixed, l.To.Path) {
		return nil
	}
	directory, err := library.NoteMove(tx, l.To.Folder, path.Dir(l.To.Path), 0)
	tx.Exec(`
		UPDATE OR IGNORE playlist_files SET directory_id = ?, file_name = ?
		WHERE directory_id = (SELECT id FROM library_directories WHERE folder_id = ? AND path = ?) AND file_name = ?`,
		directory, path.Base(l.To.Path), l.From.Folder, path.Dir(l.From.Path), path.Base(l.From.Path))
	return err
}

// recallDirectories tells each file where Alcove has moved it from, since that is where its entries start.
func recallDirectories(read db.Reader, files []playlistFile) error {
	was := map[string][]string{}
	err := read.Query(`
		SELECT s.path, l.old_path, t.path, l.new_path FROM main.folder_organise_log l
		CROSS JOIN main.library_folders s ON s.id = l.source_id CROSS JOIN main.library_folders t ON t.id = l.target_id
		WHERE l.lead_id IS NOT NULL AND l.outcome = l.intended AND l.new_path LIKE '%.m3u%' ORDER BY l.id`).Each(func(row db.Row) error {
		var source, from, target, to string
		err := row.Scan(&source, &from, &target, &to)
		from, to = path.Join(filepath.ToSlash(source), from), path.Join(filepath.ToSlash(target), to)
		was[to] = slices.Concat([]string{path.Dir(from)}, was[from])
		return err
	})
	for i, file := range files {
		files[i].formerDirs = was[path.Join(file.dir, file.name)]
	}
	return err
}
