package organize

import (
	"context"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// previewHolds is how long arrivals wait for someone who may be reading a preview, which their moves would outdate.
const previewHolds = time.Hour

// planArrivals makes a run for each folder that files what arrives, and has something to move.
func (o *Organiser) planArrivals(ctx context.Context) error {
	folders, err := db.Column[db.ID](o.Store.Read(ctx).Query(`
		SELECT id FROM library_folders f WHERE files_arrivals_since IS NOT NULL
			AND NOT EXISTS (SELECT 1 FROM organise_runs r WHERE r.folder_id = f.id AND r.stage <> 'ended'
				AND (r.stage <> 'previewed' OR r.created_at > ?))`, time.Now().Add(-previewHolds)))
	for _, folder := range folders {
		if err == nil {
			err = o.Filer.Holding(ctx, func(ctx context.Context) error { return o.planArrivalsIn(ctx, folder) })
		}
	}
	return err
}

func (o *Organiser) planArrivalsIn(ctx context.Context, id db.ID) error {
	read, looked := o.Store.Read(ctx), time.Now()
	folder, refusal := readyFolder(read, id)
	if refusal == nil {
		_, refusal = o.Gate.Permit(read, id)
	}
	if refusal != nil || canOrganise(folder) != nil {
		return nil //nolint:nilerr // they wait for the next scan or lookup
	}
	// A file that has refused once is on the Operations page, and waits for Retry.
	arrivals := map[db.ID]time.Time{}
	err := read.Query(`
		SELECT a.id, a.ingested_at FROM library_folders f CROSS JOIN library_directories d ON d.folder_id = f.id
		CROSS JOIN media_assets a ON a.directory_id = d.id
		WHERE f.id = ?1 AND a.ingested_at >= f.files_arrivals_since AND NOT a.is_filed AND a.missing_since IS NULL AND a.id NOT IN (
			SELECT l.asset_id FROM organise_runs r CROSS JOIN folder_organise_log l ON l.operation_id = r.id
			WHERE r.folder_id = ?1 AND r.is_automatic AND l.outcome IN ('failed', 'not_moved') AND l.asset_id IS NOT NULL)`, id).Each(func(row db.Row) error {
		var file db.ID
		var arrived time.Time
		err := row.Scan(&file, &arrived)
		arrivals[file] = arrived
		return err
	})
	if len(arrivals) == 0 || err != nil {
		return err
	}
	p, err := o.newPlanner(ctx, id, func(file db.ID) bool { return !arrivals[file].IsZero() })
	if err == nil {
		err = p.planAll(ctx, func(int, int) (bool, error) { return true, nil })
	}
	if err != nil {
		return err
	}
	// What waits for a lookup or a review is looked at again.
	for _, e := range p.entries {
		if arrived := arrivals[e.note.Asset]; e.waits() && arrived.Before(looked) {
			looked = arrived
		}
	}
	moves := slices.DeleteFunc(p.entries, func(e entry) bool { return e.move == nil })
	return o.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		if library.NoteArrivalsFiled(tx, id, looked); len(moves) == 0 {
			return nil
		}
		r := OrganiseRun{ID: db.NewID(), FolderID: id, Stage: moving, Automatic: true}
		addRun(tx, r)
		announce(tx, r, folder, "File what is new in")
		for _, move := range moves {
			move.store(tx, r.ID)
		}
		return dropPreviews(tx, `folder_id = ?`, id)
	})
}
