package importfolder

import (
	"context"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

const (
	lookEvery = 4 * time.Second
	// restFor, times the length of a look, keeps a large folder or a slow share from being listed all the time.
	restFor = 30
	// quietFor is how long a file must stay as it is, to be taken for whole.
	quietFor = 30 * time.Second
	// sendingFor is how long after its last piece an upload holds back the files that came with it.
	sendingFor = 10 * time.Minute
)

// Watch looks at the folder until ctx ends. It polls, since the folder is often a network share, which announces nothing.
func (im *Importer) Watch(ctx context.Context) error {
	for {
		began := time.Now()
		im.note(ctx, im.Look(ctx, began))
		select {
		case <-ctx.Done():
			return nil
		case <-im.nudged:
		case <-time.After(max(lookEvery, restFor*time.Since(began))):
		}
	}
}

// Look brings the records up to date with the folder as it is at now, and queues the job if any file is ready for it.
func (im *Importer) Look(ctx context.Context, now time.Time) error {
	im.looking.Lock()
	defer im.looking.Unlock()
	folder, permit, err := im.reach(ctx)
	if err != nil {
		return err
	}
	// The records are read first, so a file that leaves meanwhile is never taken for a new one.
	known, err := files(im.Store.Read(ctx), isPresent)
	if err != nil {
		return err
	}
	seen, err := survey(ctx, folder, permit)
	if err != nil {
		return err
	}
	changes, err := im.differences(ctx, permit, known, seen, now)
	for len(changes) > 0 && err == nil {
		err = im.Store.WriteBehind(ctx, func(tx *db.Tx) error {
			for ; len(changes) > 0 && !tx.ShouldYield(); changes = changes[1:] {
				changes[0](tx)
			}
			return nil
		})
	}
	if err != nil {
		return err
	}
	return im.release(ctx, now)
}

func (im *Importer) differences(
	ctx context.Context, permit safefile.Permit, known []*file, seen map[string]sighting, now time.Time,
) (changes []func(*db.Tx), err error) {
	homes := newDestinations(im.Config)
	for _, f := range known {
		s, there := seen[f.path]
		switch {
		case f.state == Moving:
		case !there:
			changes = append(changes, func(tx *db.Tx) {
				tx.Exec(`DELETE FROM import_files WHERE id = ? AND state <> 'moving' AND `+isPresent, f.id)
			})
		case s.stamp != f.stamp:
			continue
		case f.state == Arriving && !f.due.After(now) && permit.IsBeingWritten(f.path):
			f.reason, f.due = "Another program has it open for writing, as when a download has paused.", now.Add(quietFor)
			changes = append(changes, func(tx *db.Tx) { f.save(tx) })
		case f.state == Homeless && f.kind != library.Mixed:
			home, err := homes.of(ctx, f.kind, f.chosen)
			if err != nil {
				return nil, err
			}
			if home.lack != f.reason {
				f.stays(Ready, "")
				changes = append(changes, func(tx *db.Tx) { f.save(tx) })
			}
		}
		delete(seen, f.path)
	}
	for name, s := range seen {
		changes = append(changes, func(tx *db.Tx) {
			if arrive(tx, name, s.stamp, now.Add(quietFor)); s.fault != "" {
				tx.Exec(`UPDATE import_files SET state = 'ignored', reason = ?, due_at = NULL WHERE path = ? AND state = 'arriving' AND `+isPresent, s.fault, name)
			}
		})
	}
	return changes, nil
}

// release marks as ready the files that are due, if nothing that came with them is still arriving.
func (im *Importer) release(ctx context.Context, now time.Time) error {
	read := im.Store.Read(ctx)
	present, err := files(read, isPresent)
	if err != nil {
		return err
	}
	busy, err := busyParcels(read, present, now)
	if err != nil {
		return err
	}
	var ready []db.ID
	for _, f := range present {
		if !f.due.IsZero() && !f.due.After(now) && !busy[parcelOf(f.path)] {
			ready = append(ready, f.id)
		}
	}
	open, err := operations.Open(read, OperationKind)
	if err != nil || (len(ready) == 0 && (len(open) > 0 || !slices.ContainsFunc(present, (*file).isUnderWay))) {
		return err
	}
	return im.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		for _, id := range ready {
			tx.Exec(`UPDATE import_files SET state = 'ready', reason = '', due_at = NULL WHERE id = ? AND due_at <= ?`, id, now)
		}
		open, err := operations.Open(tx, OperationKind)
		if err != nil {
			return err
		}
		if len(open) > 0 {
			return im.Queue.Enqueue(ctx, tx, job{open[0].ID})
		}
		return im.Queue.Enqueue(ctx, tx, job{operations.Add(tx, operations.Operation{Kind: OperationKind, Title: "Import new files"})})
	})
}

// busyParcels returns those of which a part is still being written, downloaded or uploaded.
func busyParcels(read db.Reader, present []*file, now time.Time) (map[string]bool, error) {
	busy := map[string]bool{}
	for _, f := range present {
		if isUnfinished(f.path) || (f.state == Arriving && f.due.After(now)) {
			busy[parcelOf(f.path)] = true
		}
	}
	sending, err := uploads(read, `state = 'open' AND last_piece_at > ?`, now.Add(-sendingFor))
	for _, u := range sending {
		busy[parcelOf(u.wanted)] = true
	}
	return busy, err
}

// Prune forgets the files that left the folder long ago.
func Prune(tx *db.Tx) {
	const rememberedFor = 30 * 24 * time.Hour
	tx.Exec(`DELETE FROM import_files WHERE `+hasLeft+` AND updated_at < ?`, tx.Now.Add(-rememberedFor))
}
