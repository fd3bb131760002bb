package filing

import (
	"context"
	"path"
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// PlanUndo plans, as the operation undo, the reverse of every move that another made, last first.
func (f *Filer) PlanUndo(ctx context.Context, undo, original db.ID) error {
	lines, err := Lines(f.store.Read(ctx), `
		operation_id = ? AND outcome = intended AND action IN ('rename', 'copy', 'discard') ORDER BY id`, original)
	if err != nil {
		return err
	}
	groups := grouped(lines)
	slices.Reverse(groups)
	for some := range slices.Chunk(groups, movesAtOnce) {
		err := f.store.WriteBehind(ctx, func(tx *db.Tx) (err error) {
			for _, done := range some {
				// The ledger may be older than the file's row, and a removed copy has none.
				var asset db.ID
				if at := done[0].To; done[0].Action == Rename {
					if asset, err = catalog.FileAt(tx, at.Folder, path.Dir(at.Path), path.Base(at.Path)); err != nil {
						return err
					}
				}
				back := make(group, len(done))
				for i, l := range done {
					back[i] = l.reversed()
					back[i].Operation, back[i].Asset, back[i].Outcome = undo, asset, Planned
				}
				back.store(tx)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// UndoFolders ends an undo: the directories that original removed are as they were, and
// those that it made are gone, unless something else has been put in them.
func (f *Filer) UndoFolders(ctx context.Context, undo, original db.ID) error {
	lines, err := Lines(f.store.Read(ctx), `operation_id = ? AND outcome IN ('folder_made', 'folder_removed') ORDER BY id`, original)
	if err != nil {
		return err
	}
	var made []Place
	wasMade := map[Place]bool{}
	for _, l := range lines {
		if l.Action == makeFolder {
			made, wasMade[l.To] = append(made, l.To), true
		}
	}
	return f.Holding(ctx, func(ctx context.Context) error {
		b := f.newBatch(ctx, nil)
		defer b.flush() // only permissions and empty directories are at stake
		for _, l := range lines {
			if l.Action != removeFolder || wasMade[l.From] {
				continue
			}
			// One that is still absent is that of a file which could not be put back, and says so itself.
			if permit, err := b.permit(l.From, true, false); err == nil {
				_ = permit.SetFolderMode(l.From.Path, l.Stamp.Mode) // not every file system has permissions
			}
		}
		return f.RemoveEmptied(ctx, undo, made, func(dir Place) bool { return !wasMade[dir] })
	})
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
