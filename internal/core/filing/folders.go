package filing

import (
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// RemoveEmptied removes those of the directories that hold nothing at all, and then those above
// them, but never a folder itself nor one for which keep, which may be nil, is true.
func (f *Filer) RemoveEmptied(ctx context.Context, operation db.ID, dirs []Place, keep func(Place) bool) error {
	return f.Holding(ctx, func(ctx context.Context) error {
		for len(dirs) > 0 {
			var above []Place
			queued := map[Place]bool{}
			for some := range slices.Chunk(dirs, movesAtOnce) {
				removed, err := f.removeEmpty(ctx, operation, some, keep)
				if err != nil {
					return err
				}
				for _, l := range removed {
					if parent := l.From.dir(); !queued[parent] {
						above, queued[parent] = append(above, parent), true
					}
				}
			}
			dirs = above
		}
		return nil
	})
}

// removeEmpty records each directory before it goes, so that an undo knows of it whatever happens.
func (f *Filer) removeEmpty(ctx context.Context, operation db.ID, dirs []Place, keep func(Place) bool) (lines []*Line, err error) {
	b := f.newBatch(ctx, nil)
	defer b.flush() // an empty directory that comes back does no harm
	for _, dir := range dirs {
		if dir.Path == "." || b.claimed[dir] || (keep != nil && keep(dir)) {
			continue
		}
		b.claimed[dir] = true
		if permit, err := b.permit(dir, true, false); err == nil && permit.IsEmptyFolder(dir.Path) && permit.Allows(dir.Path) == nil {
			if info, err := permit.Stat(dir.Path); err == nil {
				lines = append(lines, &Line{
					Operation: operation, Action: removeFolder, From: dir, To: dir.At(""), Stamp: safefile.StampOf(info),
					Outcome: FolderRemoved, Intended: FolderRemoved,
				})
			}
		}
	}
	if len(lines) == 0 {
		return nil, ctx.Err()
	}
	record := func(lines []*Line) error {
		if err := f.gate.Step("record folders"); err != nil {
			return err
		}
		return f.store.Write(ctx, "", func(tx *db.Tx) error {
			for _, l := range lines {
				l.store(tx)
			}
			return nil
		})
	}
	if err := record(lines); err != nil {
		return nil, err
	}
	var stayed []*Line
	for _, l := range lines {
		permit, _ := b.permit(l.From, true, false) // it was given above
		if err := permit.Remove(l.From.Path); err != nil {
			l.Outcome, l.Detail, stayed = Failed, Reason(err), append(stayed, l)
		}
	}
	if len(stayed) > 0 {
		err = record(stayed)
	}
	return lines, err
}
