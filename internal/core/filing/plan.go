package filing

import (
	"cmp"
	"context"
	"io/fs"
	"path"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

var (
	errChangedSinceScan = problem.Conflict("It has changed since it was scanned, so the name that was planned may not be its own.")
	errMarked           = problem.Conflict("Someone now has a place or a mark in this copy, so it was kept.")
)

// Plan writes a move to the ledger, for a preview and then for CarryPlanned.
func Plan(tx *db.Tx, operation db.ID, move Move) {
	g := move.lines(operation)
	g.mark(Planned)
	g.store(tx)
}

// CarryPlanned makes the next batch of an operation's planned moves, and returns their lines: none when all are made.
func (f *Filer) CarryPlanned(ctx context.Context, operation db.ID) (lines []Line, err error) {
	err = f.Holding(ctx, func(ctx context.Context) error {
		lines, err = Lines(f.store.Read(ctx), `operation_id = ?1 AND outcome = 'planned' AND id < coalesce((
			SELECT id FROM folder_organise_log WHERE operation_id = ?1 AND outcome = 'planned' AND lead_id IS NULL
			ORDER BY id LIMIT 1 OFFSET ?2), 1 << 62) ORDER BY id`, operation, movesAtOnce)
		if len(lines) == 0 || err != nil {
			return err
		}
		return f.newBatch(ctx, grouped(lines)).run(ctx, Planned)
	})
	return lines, err
}

// outdated says why a planned move no longer holds: a plan may be old, and only what it was made for is moved.
func (b *batch) outdated(lead *Line) error {
	if lead.ID == 0 || lead.Asset.IsZero() {
		return nil
	}
	var size, modifiedNS int64
	there, err := b.read.Query(`
		SELECT a.file_size_bytes, a.modified_ns FROM media_assets a CROSS JOIN library_directories d ON d.id = a.directory_id
		WHERE a.id = ? AND d.folder_id = ? AND d.path = ? AND a.file_name = ?`,
		lead.Asset, lead.From.Folder, path.Dir(lead.From.Path), path.Base(lead.From.Path)).Find(&size, &modifiedNS)
	switch {
	case !there || err != nil:
		return cmp.Or(err, fs.ErrNotExist)
	case lead.Intended == PutBack:
		return nil
	case lead.Action == Discard:
		if marked, err := IsMarked(b.read, lead.Asset); !marked {
			return err
		}
		return errMarked
	}
	from, _, err := b.ends(lead)
	if err != nil {
		return err
	}
	info, err := from.Stat(lead.From.Path)
	if err == nil && info.Mode().IsRegular() && (info.Size() != size || info.ModTime().UnixNano() != modifiedNS) {
		return errChangedSinceScan
	}
	return err
}

// IsMarked reports whether someone has a place or a mark in a file, which would go with it.
func IsMarked(read db.Reader, file db.ID) (bool, error) {
	return read.Query(`
		SELECT 1 FROM user_states WHERE asset_id = ?1 UNION ALL SELECT 1 FROM audiobook_bookmarks WHERE asset_id = ?1
		UNION ALL SELECT 1 FROM reader_bookmarks WHERE asset_id = ?1 UNION ALL SELECT 1 FROM reader_highlights WHERE asset_id = ?1
		UNION ALL SELECT 1 FROM bookmark_packs WHERE asset_id = ?1 UNION ALL SELECT 1 FROM audiobook_chapter_title_overrides WHERE asset_id = ?1
		UNION ALL SELECT 1 FROM media_segments WHERE asset_id = ?1 AND decided_at IS NOT NULL`, file).Exists()
}

// Leave marks an operation's planned moves as not made, and why.
func Leave(tx *db.Tx, operation db.ID, reason string) {
	tx.Exec(`UPDATE folder_organise_log SET outcome = 'not_moved', detail = ?, at = ? WHERE operation_id = ? AND outcome = 'planned'`,
		reason, tx.Now, operation)
}

// Replan makes the moves that an operation failed at, or did not come to, planned ones again.
func Replan(tx *db.Tx, operation db.ID) {
	tx.Exec(`DELETE FROM folder_organise_log WHERE operation_id = ? AND outcome = 'failed' AND action = 'remove_folder'`, operation)
	tx.Exec(`
		UPDATE folder_organise_log SET outcome = 'planned', detail = NULL WHERE operation_id = ?1 AND coalesce(lead_id, id) IN (
			SELECT id FROM folder_organise_log WHERE operation_id = ?1 AND outcome IN ('failed', 'not_moved') AND action IS NOT NULL AND lead_id IS NULL)`, operation)
	// An undo makes a removed copy again from the file that was kept, which it may have put back since.
	tx.Exec(`
		UPDATE folder_organise_log AS l SET old_path = kept.new_path FROM folder_organise_log kept
		WHERE l.operation_id = ?1 AND l.outcome = 'planned' AND l.action = 'copy' AND l.intended = 'put_back'
			AND kept.operation_id = ?1 AND kept.outcome = 'put_back' AND kept.action = 'rename' AND kept.old_path = l.old_path`, operation)
}

// DropPlan forgets an operation that has moved nothing.
func DropPlan(tx *db.Tx, operation db.ID) {
	tx.Exec(`DELETE FROM folder_organise_log WHERE operation_id = ?`, operation)
}
