package catalog

import "github.com/alcove-library/alcove/internal/platform/db"

// FileAt returns the file that is recorded at a path of a folder, or zero.
func FileAt(read db.Reader, folder db.ID, directory, name string) (id db.ID, err error) {
	_, err = read.Query(`
		SELECT a.id FROM library_directories d CROSS JOIN media_assets a ON a.directory_id = d.id
		WHERE d.folder_id = ? AND d.path = ? AND a.file_name = ?`, folder, directory, name).Find(&id)
	return id, err
}

// Refile records that Alcove has moved a file. modifiedNS is its time there, which a drive may have rounded.
func Refile(tx *db.Tx, file, directory db.ID, name string, modifiedNS int64) {
	// The name was free on disk, so a row that has it is that of a lost file, which goes on waiting under another.
	tx.Exec(`
		UPDATE media_assets SET file_name = file_name || '.' || lower(hex(id))
		WHERE directory_id = ?2 AND file_name = ?3 AND id <> ?1`, file, directory, name)
	tx.Exec(`
		UPDATE media_assets SET directory_id = ?, file_name = ?, modified_ns = coalesce(?, modified_ns), is_filed = 1
		WHERE id = ?`, directory, name, db.OrNull(modifiedNS), file)
}

// RenameTextTrack follows a file's subtitles or lyrics to their new name, so that they keep their id.
func RenameTextTrack(tx *db.Tx, file db.ID, from, to string) {
	tx.Exec(`UPDATE OR IGNORE text_tracks SET source_id = ? WHERE asset_id = ? AND provider = 'file' AND source_id = ?`, to, file, from)
}
