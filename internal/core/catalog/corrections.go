package catalog

import "github.com/alcove-library/alcove/internal/platform/db"

// RenameChapter shows one of a file's chapters under another title, or under its own again if title is empty.
func RenameChapter(tx *db.Tx, file db.ID, index int, title string) {
	if title == "" {
		tx.Exec(`DELETE FROM audiobook_chapter_title_overrides WHERE asset_id = ? AND chapter_index = ?`, file, index)
		return
	}
	tx.Exec(`INSERT OR REPLACE INTO audiobook_chapter_title_overrides VALUES (?, ?, ?, ?)`, file, index, title, tx.Now)
}

// RejectTextTrack marks subtitles or lyrics as wrong for their file, or lifts the mark.
func RejectTextTrack(tx *db.Tx, track db.ID, rejected bool) error {
	var file db.ID
	var kind, name string
	if err := tx.Query(`SELECT asset_id, kind, file_name FROM text_tracks WHERE id = ?`, track).Scan(&file, &kind, &name); err != nil {
		return err
	}
	if rejected {
		tx.Exec(`INSERT OR IGNORE INTO text_track_rejections VALUES (?, ?, 'file', ?, ?)`, file, kind, name, tx.Now)
	} else {
		tx.Exec(`DELETE FROM text_track_rejections WHERE (asset_id, kind, provider, source_id) = (?, ?, 'file', ?)`, file, kind, name)
	}
	return nil
}
