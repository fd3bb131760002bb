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
// A provider's go at once, and the mark keeps them from being found again.
func RejectTextTrack(tx *db.Tx, track db.ID, rejected bool) error {
	var file db.ID
	var kind, provider, source string
	if err := tx.Query(`SELECT asset_id, kind, provider, source_id FROM text_tracks WHERE id = ?`, track).Scan(&file, &kind, &provider, &source); err != nil {
		return err
	}
	if rejected {
		tx.Exec(`INSERT OR IGNORE INTO text_track_rejections VALUES (?, ?, ?, ?, ?)`, file, kind, provider, source, tx.Now)
		tx.Exec(`DELETE FROM text_tracks WHERE id = ? AND provider <> 'file'`, track)
	} else {
		tx.Exec(`DELETE FROM text_track_rejections WHERE (asset_id, kind, provider, source_id) = (?, ?, ?, ?)`, file, kind, provider, source)
	}
	return nil
}
