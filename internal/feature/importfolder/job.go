package importfolder

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/activity"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

// job imports the files that are ready. Those that become so meanwhile are the next one's.
type job struct {
	Operation db.ID `json:"operation"`
}

func (job) Kind() string    { return "import_folder_files" }
func (job) Lane() jobs.Lane { return jobs.Filing }

func (im *Importer) work(ctx context.Context, j job) error {
	var begun bool
	err := im.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		begun = operations.Begin(tx, j.Operation)
		return nil
	})
	if !begun || err != nil {
		return err
	}
	folder, permit, err := im.reach(ctx)
	if isRefusal(err) {
		return im.Store.WriteBehind(ctx, func(tx *db.Tx) error {
			operations.Fail(tx, j.Operation, filing.Reason(err))
			return nil
		})
	} else if err != nil {
		return err
	}
	r := &run{Importer: im, operation: j.Operation, folder: filing.Place{Outside: folder}, permit: permit}
	if err := im.Filer.Recover(ctx); err != nil {
		return err
	}
	present, err := files(im.Store.Read(ctx), isPresent+` ORDER BY path`)
	if err != nil {
		return err
	}
	batches := batchesOf(present)
	for _, batch := range batches {
		r.total += len(batch)
	}
	for _, key := range slices.Sorted(maps.Keys(batches)) {
		if err := r.importBatch(ctx, batches[key]); err != nil {
			return err
		}
	}
	if err := r.tidy(ctx); err != nil {
		return err
	}
	return im.Store.WriteBehind(ctx, func(tx *db.Tx) error { return errors.Join(r.conclude(ctx, tx), im.Considered(ctx, tx)) })
}

// batchesOf returns the files of each parcel that has one under way. The loose parcels of a
// sub-folder make one batch, with all the sidecars there, whose names may not show whose they are.
func batchesOf(present []*file) map[string][]*file {
	keyOf := func(f *file) string {
		if top, _, _ := subFolderOf(f.path); isLoose(f.path) {
			return top
		}
		return parcelOf(f.path)
	}
	parcels, batches := map[string]bool{}, map[string][]*file{}
	for _, f := range present {
		if f.isUnderWay() {
			parcels[parcelOf(f.path)], batches[keyOf(f)] = true, nil
		}
	}
	for _, f := range present {
		_, due := batches[keyOf(f)]
		if due && f.state != Arriving && f.isOrdinary() && (parcels[parcelOf(f.path)] || isSidecar(f.path)) {
			batches[keyOf(f)] = append(batches[keyOf(f)], f)
		}
	}
	return batches
}

func (r *run) importBatch(ctx context.Context, batch []*file) error {
	// A file whose move failed keeps its target, which the files that came with it went by.
	unplanned := slices.DeleteFunc(slices.Clone(batch), func(f *file) bool { return f.target != "" })
	if len(unplanned) > 0 {
		if err := r.plan(ctx, r.folder, unplanned); err != nil {
			return err
		}
		if err := r.record(ctx, unplanned...); err != nil {
			return err
		}
	}
	for _, media := range []bool{true, false} {
		for _, f := range batch {
			if isMedia(f.path) != media {
				continue
			}
			if err := r.carry(ctx, f); err != nil {
				return err
			}
		}
	}
	return nil
}

// record saves what has been found out about some files, and flags those that failed.
func (r *run) record(ctx context.Context, changed ...*file) error {
	return r.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		for _, f := range changed {
			if f.save(tx); f.state == Failed {
				operations.Flag(tx, r.operation, operations.FlaggedFile{Path: f.path, Reason: f.reason, EntityID: f.id})
			}
		}
		return nil
	})
}

// counts is what a run came to. Only media files count as imported or as copies.
type counts struct {
	Imported   int `json:"imported"`
	Duplicates int `json:"duplicates"`
	Failed     int `json:"failed"`
}

func (c counts) String() string {
	var parts []string
	for _, part := range []struct {
		count int
		words string
	}{{c.Imported, "imported"}, {c.Duplicates, "there already"}, {c.Failed, "not imported"}} {
		if part.count == 1 {
			parts = append(parts, "1 file "+part.words)
		} else if part.count > 1 {
			parts = append(parts, fmt.Sprintf("%d files %s", part.count, part.words))
		}
	}
	return strings.Join(parts, ", ") + "."
}

// conclude goes by the ledger, which also has what the run did before any stop.
func (r *run) conclude(ctx context.Context, tx *db.Tx) error {
	op, err := operations.Get(tx, r.operation)
	if err != nil {
		return err
	}
	lines, err := filing.Lines(tx, `operation_id = ? AND outcome = intended AND action IN ('rename', 'discard')`, op.ID)
	if err != nil {
		return err
	}
	c, given := counts{Failed: op.FlaggedFiles}, map[db.ID]int{}
	for _, l := range lines {
		switch {
		case l.Action == filing.Rename && isMedia(l.From.Path):
			c.Imported++
			given[l.To.Folder]++
		case l.Action == filing.Rename:
			given[l.To.Folder] += 0
		case isMedia(l.From.Path):
			c.Duplicates++
		}
	}
	for folder, count := range given {
		if err := r.Scan(ctx, tx, folder); err != nil {
			return err
		}
		if count > 0 {
			activity.Record(tx, activity.Entry{
				Action: "FilesImported", Category: activity.Added, Headline: "From the Import folder", Detail: counts{Imported: count}.String(),
				EntityType: activity.Folder, EntityID: folder,
			})
		}
	}
	if c == (counts{}) {
		operations.Forget(tx, op.ID)
		return nil
	}
	operations.Finish(tx, op.ID, c.String())
	message := notify.Message{Event: notify.IngestionCompleted, About: "import folder", Body: "Import folder: " + c.String(), Payload: c}
	if c.Failed > 0 {
		message.Event = notify.IngestionFailed
		activity.Record(tx, activity.Entry{
			Action: "ImportFailed", Category: activity.Problem, Headline: "In the Import folder", Detail: counts{Failed: c.Failed}.String(),
		})
	}
	return notify.Raise(tx, message)
}
