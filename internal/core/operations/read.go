package operations

import "github.com/alcove-library/alcove/internal/platform/db"

func where(read db.Reader, rest string, args ...any) ([]Operation, error) {
	return db.Collect(read.Query(`
		SELECT id, operation_type, title, status, stage, result_summary, done_count, total_count,
			(SELECT count(*) FROM media_operations f WHERE f.parent_id = o.id), folder_id, created_at, finished_at, entity_id, library_id, profile_id
		FROM media_operations o WHERE parent_id IS NULL AND `+rest, args...),
		func(o *Operation) []any {
			return []any{
				&o.ID, &o.Kind, &o.Title, &o.State, &o.Stage, &o.Reason, &o.Done, &o.Total,
				&o.FlaggedFiles, &o.FolderID, &o.CreatedAt, &o.FinishedAt, &o.EntityID, &o.LibraryID, &o.ProfileID,
			}
		})
}

// Get returns one operation, or db.ErrNoRows.
func Get(read db.Reader, id db.ID) (Operation, error) {
	found, err := where(read, `id = ?`, id)
	if err != nil {
		return Operation{}, err
	}
	if len(found) == 0 {
		return Operation{}, db.ErrNoRows
	}
	return found[0], nil
}

// Open lists the operations of a kind that are waiting, running or paused, oldest first.
func Open(read db.Reader, kind Kind) ([]Operation, error) {
	return where(read, isOpen+` AND operation_type = ? ORDER BY id`, kind)
}

// OpenOn lists the operations on a folder that are waiting, running or paused, oldest first.
func OpenOn(read db.Reader, folder db.ID) ([]Operation, error) {
	return where(read, isOpen+` AND folder_id = ? ORDER BY id`, folder)
}

// Filter narrows a list. What is zero narrows nothing.
type Filter struct {
	States []State
	Folder db.ID
	// Before is the last operation of the page before.
	Before db.ID
}

// List returns some operations, newest first.
func List(read db.Reader, f Filter, limit int) ([]Operation, error) {
	if len(f.States) == 0 {
		f.States = []State{Waiting, Running, Paused, Done, Failed, Cancelled}
	}
	return where(read, `
		status IN (SELECT value FROM json_each(?1)) AND (?2 IS NULL OR folder_id = ?2) AND (?3 IS NULL OR id < ?3)
		ORDER BY id DESC LIMIT ?4`, db.JSON(f.States), f.Folder, f.Before, limit)
}
