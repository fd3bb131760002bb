package library

import "github.com/alcove-library/alcove/internal/platform/db"

// Directory is what the last scan found in one directory of a folder.
type Directory struct {
	ID db.ID
	// Signature and Sidecars are zero until all that they cover is stored.
	Signature int64
	Sidecars  int64
	Files     int
	Failed    int
}

// Directories returns a folder's known directories by path.
func Directories(read db.Reader, folder db.ID) (map[string]Directory, error) {
	known := map[string]Directory{}
	err := read.Query(`
		SELECT path, id, signature, sidecars, file_count, failed_count FROM library_directories WHERE folder_id = ?`,
		folder).Each(func(row db.Row) error {
		var path string
		var d Directory
		err := row.Scan(&path, &d.ID, &d.Signature, &d.Sidecars, &d.Files, &d.Failed)
		known[path] = d
		return err
	})
	return known, err
}

// SaveDirectory stores a directory, new or known.
func SaveDirectory(tx *db.Tx, folder db.ID, path string, d Directory) {
	tx.Exec(`
		INSERT INTO library_directories (id, folder_id, path, signature, sidecars, file_count, failed_count)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
		ON CONFLICT (id) DO UPDATE SET signature = ?4, sidecars = ?5, file_count = ?6, failed_count = ?7`,
		d.ID, folder, path, d.Signature, d.Sidecars, d.Files, d.Failed)
}

// RereadDirectory makes the next scan read a directory's files even if none has changed.
func RereadDirectory(tx *db.Tx, id db.ID) {
	tx.Exec(`UPDATE library_directories SET signature = 0, sidecars = 0 WHERE id = ?`, id)
}

// DropEmptyDirectories forgets the directories of a folder in which nothing was
// found and no missing file is waited for.
func DropEmptyDirectories(tx *db.Tx, folder db.ID) {
	tx.Exec(`
		DELETE FROM library_directories
		WHERE folder_id = ? AND signature = 0
			AND NOT EXISTS (SELECT 1 FROM media_assets a WHERE a.directory_id = library_directories.id)
			AND NOT EXISTS (SELECT 1 FROM lore_files l WHERE l.directory_id = library_directories.id)
			AND NOT EXISTS (SELECT 1 FROM ingestion_log l WHERE l.directory_id = library_directories.id)`, folder)
}

// NoteMove counts a file into or out of a directory, known or not, that the next scan is to read again.
func NoteMove(tx *db.Tx, folder db.ID, path string, files int) (id db.ID, err error) {
	err = tx.Query(`
		INSERT INTO library_directories (id, folder_id, path, file_count) VALUES (?1, ?2, ?3, max(?4, 0))
		ON CONFLICT (folder_id, path) DO UPDATE SET signature = 0, sidecars = 0, file_count = max(file_count + ?4, 0)
		RETURNING id`, db.NewID(), folder, path, files).Scan(&id)
	return id, err
}
