package operations

import "github.com/alcove-library/alcove/internal/platform/db"

// FlaggedFile is one that an operation left as it was, and why.
type FlaggedFile struct {
	ID     db.ID  `json:"id"`
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// EntityID is the file's own id, where it has one.
	EntityID db.ID `json:"-"`
	// LibraryID and ProfileID narrow who sees it further than the operation does, for one that spans several.
	LibraryID db.ID `json:"-"`
	ProfileID db.ID `json:"-"`
}

// Flag says that a file needs attention. A second flag on its path takes the place of the first.
func Flag(tx *db.Tx, operation db.ID, file FlaggedFile) {
	tx.Exec(`
		INSERT INTO media_operations (id, parent_id, operation_type, title, status, result_summary, entity_id, library_id, profile_id, created_at)
		SELECT ?, id, operation_type, ?, 'failed', ?, ?, coalesce(?, library_id), coalesce(?, profile_id), ? FROM main.media_operations WHERE id = ?
		ON CONFLICT (parent_id, title) WHERE parent_id IS NOT NULL DO UPDATE SET result_summary = excluded.result_summary`,
		db.NewID(), file.Path, file.Reason, file.EntityID, file.LibraryID, file.ProfileID, tx.Now, operation)
}

// Unflag takes back the flag on a path.
func Unflag(tx *db.Tx, operation db.ID, path string) {
	tx.Exec(`DELETE FROM media_operations WHERE parent_id = ? AND title = ?`, operation, path)
}

// Files lists an operation's flagged files by path, starting after one.
func Files(read db.Reader, operation db.ID, after string, limit int) ([]FlaggedFile, error) {
	return db.Collect(read.Query(`
		SELECT id, title, result_summary, entity_id, library_id, profile_id FROM media_operations
		WHERE parent_id = ? AND title > ? ORDER BY title LIMIT ?`, operation, after, limit),
		func(f *FlaggedFile) []any {
			return []any{&f.ID, &f.Path, &f.Reason, &f.EntityID, &f.LibraryID, &f.ProfileID}
		})
}
