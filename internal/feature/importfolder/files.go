package importfolder

import (
	"time"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// State is how a file stands.
type State string

// The states. Imported and Duplicate are of files that have left.
const (
	// Arriving may still be being written.
	Arriving State = "arriving"
	// Ready is whole, as is all that came with it, and waits for the job.
	Ready State = "ready"
	// Undecided waits for a person to choose its library.
	Undecided State = "undecided"
	// Homeless waits for its library to have a managed folder that is there.
	Homeless State = "no_destination"
	// Ignored is nothing that Alcove files.
	Ignored   State = "ignored"
	Moving    State = "moving"
	Failed    State = "failed"
	Imported  State = "imported"
	Duplicate State = "duplicate"
)

// These are word for word the conditions of the table's indexes.
const (
	isPresent = `state NOT IN ('imported', 'duplicate')`
	hasLeft   = `state IN ('imported', 'duplicate')`
)

// file is the record of one file in the Import folder.
type file struct {
	id   db.ID
	path string
	stamp
	state  State
	reason string
	// kind is what it is taken for, and chosen the library that a person has named for it.
	kind   library.Kind
	chosen db.ID
	// due is when it is to be looked at, or zero for when something changes.
	due time.Time
	// folder and target are where it is to go, or went.
	folder db.ID
	target string
}

func files(read db.Reader, condition string, args ...any) ([]*file, error) {
	var all []*file
	err := read.Query(`
		SELECT id, path, file_size_bytes, modified_ns, state, reason, kind_key, chosen_library_id, due_at, target_folder_id, target_path
		FROM import_files WHERE `+condition, args...).Each(func(row db.Row) error {
		f := &file{}
		all = append(all, f)
		return row.Scan(&f.id, &f.path, &f.size, &f.modifiedNS, &f.state, &f.reason, &f.kind, &f.chosen, &f.due, &f.folder, &f.target)
	})
	return all, err
}

func (f *file) isUnderWay() bool { return f.state == Ready || f.state == Moving }

// isOrdinary is false of a link, an unfinished download and a folder that cannot be listed.
func (f *file) isOrdinary() bool { return f.stamp != stamp{} }

// tryAgain carries on from the plan, where a file has one.
const tryAgain = `state = iif(target_path IS NULL, 'ready', 'moving'), reason = '', due_at = NULL`

// stays leaves the file where it is, and says why.
func (f *file) stays(state State, reason string) {
	f.state, f.reason, f.due, f.folder, f.target = state, reason, time.Time{}, db.ID{}, ""
}

// save does nothing if the file, or the library chosen for it, has changed since the record was read.
func (f *file) save(tx *db.Tx) {
	tx.Exec(`
		UPDATE import_files SET state = ?, reason = ?, kind_key = ?, due_at = ?, target_folder_id = ?, target_path = ?, updated_at = ?
		WHERE id = ? AND chosen_library_id IS ? AND file_size_bytes = ? AND modified_ns = ? AND `+isPresent,
		f.state, f.reason, f.kind, f.due, f.folder, db.OrNull(f.target), tx.Now, f.id, f.chosen, f.size, f.modifiedNS)
}

// arrive records a file that is new or has changed. It is left alone until due. An upload has its sender's
// choice of library from the start, though a stop has kept it from being closed.
func arrive(tx *db.Tx, path string, s stamp, due time.Time) {
	tx.Exec(`
		INSERT INTO import_files (id, path, file_size_bytes, modified_ns, state, reason, due_at, updated_at, chosen_library_id)
		VALUES (?1, ?2, ?3, ?4, 'arriving', ?5, ?6, ?7, (SELECT library_id FROM import_uploads WHERE state = 'open' AND final_path = ?2))
		ON CONFLICT (path) WHERE `+isPresent+` DO UPDATE
		SET file_size_bytes = ?3, modified_ns = ?4, state = 'arriving', reason = ?5, due_at = ?6, updated_at = ?7, target_folder_id = NULL, target_path = NULL
		WHERE state <> 'moving' AND (file_size_bytes <> ?3 OR modified_ns <> ?4)`,
		db.NewID(), path, s.size, s.modifiedNS, stillArriving, due, tx.Now)
}

const (
	stillArriving = "Waiting until nothing more is written to it, or to the files that came with it."
	exactCopy     = "The library has an exact copy, so this one was removed."
)
