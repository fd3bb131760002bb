package filing

import (
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// Outcome is how a line of the ledger stands.
type Outcome string

// The outcomes. A job may add words of its own.
const (
	// Planned is in a preview, or waits its turn. Moving is the intent: the disk may have been touched.
	Planned Outcome = "planned"
	Moving  Outcome = "moving"

	Moved            Outcome = "moved"
	MovedUniqueName  Outcome = "moved_unique_name"
	DuplicateRemoved Outcome = "duplicate_removed"
	SidecarMoved     Outcome = "sidecar_moved"
	// SidecarShared is a copy for one file of a sidecar that another still needs.
	SidecarShared           Outcome = "sidecar_shared"
	AlreadyCorrect          Outcome = "already_correct"
	NotMoved                Outcome = "not_moved"
	NeedsReview             Outcome = "needs_review"
	QueuedForIdentification Outcome = "queued_for_identification"
	Skipped                 Outcome = "skipped"
	Failed                  Outcome = "failed"
	PutBack                 Outcome = "put_back"
	FolderMade              Outcome = "folder_made"
	FolderRemoved           Outcome = "folder_removed"

	Copied           Outcome = "copied"
	CopiedUniqueName Outcome = "copied_unique_name"
	DuplicateSkipped Outcome = "duplicate_skipped"
	SidecarCopied    Outcome = "sidecar_copied"
	MergedForReview  Outcome = "merged_for_review"
	LeftInSource     Outcome = "left_in_source"

	KindChanged       Outcome = "kind_changed"
	KindChangeRefused Outcome = "kind_change_refused"
)

// Line is what was meant for one file, sidecar or directory, and what came of it.
type Line struct {
	ID        int64
	Operation db.ID
	// Lead is the line of the file with which a sidecar travels, else zero. Asset is that file's.
	Lead     int64
	Asset    db.ID
	Action   Action
	From, To Place
	Outcome  Outcome
	// Intended is the Outcome that success has.
	Intended Outcome
	Detail   string
	Merging  bool
	At       time.Time
	// Stamp is that of what was at From; for a Copy, it is what the copy is given.
	Stamp safefile.Stamp
	// Cause is the error behind a failure. It is not stored.
	Cause error

	// arrivedNS is the file's time at To, if a copy has changed it.
	arrivedNS int64
}

// Done reports whether the line's Action was carried out.
func (l *Line) Done() bool { return l.Outcome == l.Intended }

func (l *Line) keepsOriginal() bool {
	return slices.Contains([]Outcome{Copied, CopiedUniqueName, DuplicateSkipped, SidecarCopied, LeftInSource}, l.Outcome) ||
		(l.Outcome == MergedForReview && l.Action == Copy)
}

// Note writes a line for which nothing is to be moved.
func Note(tx *db.Tx, operation db.ID, l Line) {
	l.ID, l.Operation = 0, operation
	l.store(tx)
}

func (l *Line) store(tx *db.Tx) {
	l.At = tx.Now
	if l.ID != 0 {
		tx.Exec(`
			UPDATE folder_organise_log SET outcome = ?, detail = ?, modified_ns = ?, file_mode = ?, keeps_original = ?, asset_id = ?, at = ?
			WHERE id = ?`,
			l.Outcome, db.OrNull(l.Detail), db.OrNull(l.Stamp.ModifiedNS), db.OrNull(int(l.Stamp.Mode)), l.keepsOriginal(), l.Asset, l.At, l.ID)
		return
	}
	tx.Exec(`
		INSERT INTO folder_organise_log (operation_id, lead_id, asset_id, action, source_id, old_root, old_path, target_id, new_root, new_path,
			outcome, intended, detail, modified_ns, file_mode, is_merging, keeps_original, at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		l.Operation, db.OrNull(l.Lead), l.Asset, db.OrNull(l.Action), l.From.Folder, db.OrNull(l.From.Outside), l.From.Path,
		l.To.Folder, db.OrNull(l.To.Outside), l.To.Path, l.Outcome, db.OrNull(l.Intended), db.OrNull(l.Detail),
		db.OrNull(l.Stamp.ModifiedNS), db.OrNull(int(l.Stamp.Mode)), l.Merging, l.keepsOriginal(), l.At)
	l.ID = tx.LastRowID()
}

// Lines returns the lines that fit what follows WHERE.
func Lines(read db.Reader, condition string, args ...any) ([]Line, error) {
	var lines []Line
	err := read.Query(`
		SELECT id, operation_id, lead_id, asset_id, action, source_id, old_root, old_path, target_id, new_root, new_path,
			outcome, intended, detail, modified_ns, file_mode, is_merging, at
		FROM folder_organise_log WHERE `+condition, args...).Each(func(row db.Row) error {
		var l Line
		var mode int64
		err := row.Scan(&l.ID, &l.Operation, &l.Lead, &l.Asset, &l.Action, &l.From.Folder, &l.From.Outside, &l.From.Path,
			&l.To.Folder, &l.To.Outside, &l.To.Path, &l.Outcome, &l.Intended, &l.Detail, &l.Stamp.ModifiedNS, &mode, &l.Merging, &l.At)
		l.Stamp.Mode = fs.FileMode(mode) & fs.ModePerm //nolint:gosec // only the permission bits are stored
		lines = append(lines, l)
		return err
	})
	return lines, err
}

// Unfinished says, for a check of the store, which moves were begun and not seen to end.
func Unfinished(read db.Reader) ([]string, error) {
	var count int
	if err := read.Query(`SELECT count(*) FROM folder_organise_log WHERE outcome = 'moving'`).Scan(&count); count == 0 || err != nil {
		return nil, err
	}
	return []string{fmt.Sprintf("%d moves are under way or were interrupted; the next scan finishes them, if their drives are there", count)}, nil
}
