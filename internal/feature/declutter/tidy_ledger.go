package declutter

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// refile writes the moves of one primary file and its companions in the ledger, and makes them.
func (d *Declutter) refile(ctx context.Context, source view.Source, s stray) error {
	// The ledger holds one item's plan at a time.
	if err := d.finishMoves(ctx); err != nil {
		return err
	}
	files, err := view.StoredFiles(d.Store.Read(ctx), s.item)
	sets := view.SetsOf(files)
	i := slices.IndexFunc(sets, func(set view.FileSet) bool { return set[0].ID == s.file })
	if i < 0 || sets[i][0].Dir == s.To { // it has gone, or been moved, since it was listed
		return err
	}
	set := sets[i]
	stem, err := view.UnusedStem(d.Root, path.Join(source.RelativePath, s.To), view.StemOf(set[0].Name))
	if err != nil {
		return err
	}
	var targets []string
	for _, f := range set {
		name := f.Name
		if ending, named := set.Ending(f); stem != view.StemOf(set[0].Name) {
			if name = stem + ending; !named { // it would lose this sidecar
				return fs.ErrExist
			}
		}
		_, err := f.Stat()
		if taken, failure := d.Root.Permit().Exists(path.Join(source.RelativePath, s.To, name)); taken || cmp.Or(err, failure) != nil {
			return cmp.Or(err, failure, fs.ErrExist)
		}
		targets = append(targets, path.Join(s.To, name))
	}
	err = d.journal(ctx, func(tx *db.Tx) error {
		for i, f := range set {
			tx.Exec(`INSERT INTO view_tidy_moves VALUES (?, ?, ?, ?, ?, 'planned')`, db.NewID(), source.ID, f.ID, path.Join(f.Dir, f.Name), targets[i])
		}
		return nil
	})
	if err != nil {
		return err
	}
	return d.finishMoves(ctx)
}

type move struct {
	id, source, file db.ID
	top, from, to    string
}

// finishMoves makes the moves that the ledger plans. If one of them cannot be made, it undoes the others, so that an item is never split.
func (d *Declutter) finishMoves(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	moves, err := db.Collect(d.Store.Read(ctx).Query(`
		SELECT m.id, m.source_id, m.file_id, s.relative_path, m.from_path, m.to_path
		FROM view_tidy_moves m INDEXED BY view_tidy_moves_planned CROSS JOIN view_sources s ON s.id = m.source_id WHERE m.state = 'planned' ORDER BY +m.id`),
		func(m *move) []any { return []any{&m.id, &m.source, &m.file, &m.top, &m.from, &m.to} })
	if len(moves) == 0 {
		return err
	}
	permit := d.Root.Permit()
	for _, m := range moves {
		from, to := path.Join(m.top, m.from), path.Join(m.top, m.to)
		err := permit.Move(from, to)
		if errors.Is(err, fs.ErrNotExist) {
			if arrived, failure := permit.Exists(to); arrived {
				continue
			} else if failure != nil { // the drive is away, and the plan waits for it
				return failure
			}
		}
		if err != nil {
			return cmp.Or(d.undo(ctx, moves), err)
		}
	}
	for _, m := range moves {
		permit.RemoveEmptyFolders(path.Dir(path.Join(m.top, m.from)), m.top)
	}
	return d.journal(ctx, func(tx *db.Tx) (err error) {
		for _, m := range moves {
			err = cmp.Or(err, view.Relocate(tx, m.file, m.source, m.to))
			tx.Exec(`UPDATE view_tidy_moves SET state = 'moved' WHERE id = ?`, m.id)
		}
		tx.Exec(`UPDATE view_tidy_jobs SET moved_count = moved_count + 1 WHERE source_id = ?`, moves[0].source)
		return err
	})
}

func (d *Declutter) undo(ctx context.Context, moves []move) error {
	for _, m := range moves {
		// One that never left is not there, or finds its own name taken.
		if err := d.Root.Permit().Move(path.Join(m.top, m.to), path.Join(m.top, m.from)); err != nil {
			if home, _ := d.Root.Permit().Exists(path.Join(m.top, m.from)); !home && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return d.journal(ctx, func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM view_tidy_moves WHERE state = 'planned'`)
		return nil
	})
}

// Prune forgets the moves that Tidy made over a year ago.
func Prune(tx *db.Tx) {
	tx.Exec(`DELETE FROM view_tidy_moves WHERE state = 'moved' AND id < ?`, db.FirstIDAt(tx.Now.AddDate(-1, 0, 0)))
}
