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
		err := f.store.WriteBehind(ctx, func(tx *db.Tx) error {
			for _, done := range some {
				asset, err := movedBy(tx, done[0])
				if err != nil {
					return err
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

// movedBy returns the file that a line moved, which may have moved on and left its name to another. If its
// row has gone, as after a restore, that is whichever has the name. A removed copy has none.
func movedBy(read db.Reader, l *Line) (db.ID, error) {
	if l.Action != Rename {
		return db.ID{}, nil
	}
	if known, err := catalog.FileByID(read, l.Asset); err != nil || (len(known) > 0 && !known[0].Missing) {
		return l.Asset, err
	}
	return catalog.FileAt(read, l.To.Folder, path.Dir(l.To.Path), path.Base(l.To.Path))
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
