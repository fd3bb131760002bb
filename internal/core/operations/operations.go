// Package operations is what a person sees of long work: one record for each operation, and one for a
// file only where that file needs attention. The work itself is a job, which keeps the record true.
package operations

import (
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
)

const (
	// announceEvery keeps the progress of a large job from flooding the list of events.
	announceEvery = time.Second
	keptFor       = 90 * 24 * time.Hour
)

// Kind names a sort of operation for ever, as "organise_folder" does.
type Kind string

// State is how an operation stands.
type State string

// The states. The first three are open.
const (
	Waiting   State = "waiting"
	Running   State = "running"
	Paused    State = "paused"
	Done      State = "done"
	Failed    State = "failed"
	Cancelled State = "cancelled"
)

const isOpen = `status IN ('waiting', 'running', 'paused')`

// Operation is one piece of long work.
type Operation struct {
	ID    db.ID  `json:"id"`
	Kind  Kind   `json:"kind"`
	Title string `json:"title"`
	State State  `json:"state" enum:"waiting,running,paused,done,failed,cancelled"`
	Stage string `json:"stage" doc:"What it is doing now."`
	// Reason is a sentence for a person.
	Reason       string    `json:"reason" doc:"Why it waits or failed, or what it came to."`
	Done         int       `json:"done"`
	Total        int       `json:"total" doc:"0 while it is not known."`
	FlaggedFiles int       `json:"flagged_files" doc:"How many files need attention."`
	FolderID     db.ID     `json:"folder_id,omitzero"`
	CreatedAt    time.Time `json:"created_at"`
	FinishedAt   time.Time `json:"finished_at,omitzero"`
	// EntityID is what it is about, for its own kind to read.
	EntityID db.ID `json:"-"`
	// LibraryID keeps it to the administrators who see that library. It is the folder's, when zero.
	LibraryID db.ID `json:"-"`
	// ProfileID keeps it to one person, for work on what is theirs alone.
	ProfileID db.ID `json:"-"`
}

// Add records an operation as waiting, in the transaction that queues its job. It makes an id if op has none.
func Add(tx *db.Tx, op Operation) db.ID {
	if op.ID.IsZero() {
		op.ID = db.NewID()
	}
	tx.Exec(`
		INSERT INTO media_operations
			(id, operation_type, title, status, result_summary, total_count, entity_id, folder_id, library_id, profile_id, created_at)
		VALUES (?1, ?2, ?3, 'waiting', ?4, ?5, ?6, ?7, coalesce(?8, (SELECT library_id FROM main.library_folders WHERE id = ?7)), ?9, ?10)`,
		op.ID, op.Kind, op.Title, op.Reason, op.Total, op.EntityID, op.FolderID, op.LibraryID, op.ProfileID, tx.Now)
	announce(tx, op.ID)
	return op.ID
}

// Begin marks an operation as running. It is false for one that is paused or has ended, whose job should then return.
func Begin(tx *db.Tx, id db.ID) bool {
	return move(tx, id, `status IN ('waiting', 'running')`, Running, "")
}

// Progress records how far a running operation has come. It is false once a person has paused or cancelled it.
func Progress(tx *db.Tx, id db.ID, done, total int, stage string) bool {
	tx.Exec(`UPDATE media_operations SET done_count = ?, total_count = ?, stage = ? WHERE id = ? AND finished_at IS NULL`, done, total, stage, id)
	if tx.Exec(`UPDATE media_operations SET announced_at = ? WHERE id = ? AND announced_at <= ?`, tx.Now, id, tx.Now.Add(-announceEvery)) > 0 {
		announce(tx, id)
	}
	running, _ := tx.Query(`SELECT 1 FROM main.media_operations WHERE id = ? AND status = 'running'`, id).Exists() // a failure sticks to tx
	return running
}

// Wait says what an operation that is not paused waits for, such as a drive. Its job carries on with Begin.
func Wait(tx *db.Tx, id db.ID, reason string) {
	move(tx, id, `status IN ('waiting', 'running')`, Waiting, reason)
}

// Finish ends an open operation: as failed if any file is flagged, and otherwise as done.
func Finish(tx *db.Tx, id db.ID, summary string) {
	state := Done
	if flagged, _ := tx.Query(`SELECT 1 FROM main.media_operations WHERE parent_id = ?`, id).Exists(); flagged { // a failure sticks to tx
		state = Failed
	}
	move(tx, id, isOpen, state, summary)
}

// Fail ends an open operation that cannot go on.
func Fail(tx *db.Tx, id db.ID, reason string) { move(tx, id, isOpen, Failed, reason) }

// Forget removes the record of an operation, as of a routine run that found nothing to do.
func Forget(tx *db.Tx, id db.ID) { tx.Exec(`DELETE FROM media_operations WHERE id = ?`, id) }

// ForgetFailed removes the failed operations of a kind, when a new one takes over what they left.
func ForgetFailed(tx *db.Tx, kind Kind) {
	tx.Exec(`DELETE FROM media_operations WHERE parent_id IS NULL AND status = 'failed' AND operation_type = ?`, kind)
}

// Prune forgets the operations that ended long ago.
func Prune(tx *db.Tx) {
	tx.Exec(`DELETE FROM media_operations WHERE parent_id IS NULL AND finished_at < ?`, tx.Now.Add(-keptFor))
}

// move changes the state of an operation that meets a condition, and reports whether it did.
func move(tx *db.Tx, id db.ID, from string, to State, reason string) bool {
	var finished time.Time
	if to == Done || to == Failed || to == Cancelled {
		finished = tx.Now
	}
	moved := tx.Exec(`UPDATE media_operations SET status = ?, result_summary = ?, finished_at = ?, stage = '' WHERE id = ? AND `+from,
		to, reason, finished, id) > 0
	if moved {
		announce(tx, id)
	}
	return moved
}

// announce says only that something changed. Who hears of it follows from who sees the operation.
func announce(tx *db.Tx, id db.ID) {
	tx.Exec(`UPDATE media_operations SET announced_at = ? WHERE id = ?`, tx.Now, id)
	events.Append(tx, "operation.changed", events.Subject{Type: "operation", ID: id}, events.Audience{}, struct{}{})
}
