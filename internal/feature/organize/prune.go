package organize

import (
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
)

const (
	previewsKeptFor = 7 * 24 * time.Hour
	notesKeptFor    = 90 * 24 * time.Hour
)

// Prune forgets old previews, old lines of files that were already in place, and the old lines of folders that
// have been removed. The line of a move stays as long as its folder, for an undo and for older playlists.
func Prune(tx *db.Tx) {
	_ = dropPreviews(tx, `created_at < ?`, tx.Now.Add(-previewsKeptFor)) // a failure sticks to tx
	old := tx.Now.Add(-notesKeptFor)
	tx.Exec(`
		DELETE FROM folder_organise_log WHERE outcome = 'already_correct'
			AND operation_id IN (SELECT id FROM organise_runs WHERE stage = 'ended' AND created_at < ?)`, old)
	tx.Exec(`
		DELETE FROM folder_organise_log AS l WHERE at < ? AND coalesce(source_id, target_id) IS NOT NULL AND outcome <> 'moving'
			AND NOT EXISTS (SELECT 1 FROM library_folders f WHERE f.id IN (l.source_id, l.target_id))`, old)
}
