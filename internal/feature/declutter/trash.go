package declutter

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/activity"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/disk"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

const (
	stagingFolder = ".alcove-staging"
	// manifestName lists where each parked file came from. A file is parked under its place in that list.
	manifestName = "manifest.json"
)

// TrashToEmpty is all of a space's Trash, or some of it.
type TrashToEmpty struct {
	Space   view.SpaceName `json:"space" enum:"mine,shared"`
	ItemIDs []db.ID        `json:"item_ids,omitempty" minItems:"1" maxItems:"2000" doc:"All, when absent."`
}

// EmptiedTrash is what goes, or has gone.
type EmptiedTrash struct {
	ItemCount       int           `json:"item_count"`
	FileCount       int           `json:"file_count" doc:"The managed files, which are deleted."`
	SizeBytes       int64         `json:"size_bytes" doc:"Of those."`
	LinkedFileCount int           `json:"linked_file_count" doc:"These stay on disk, and are no longer shown."`
	Skipped         []SkippedItem `json:"skipped"`
}

// SkippedItem stays in the Trash.
type SkippedItem struct {
	FileName string `json:"file_name"`
	Reason   string `json:"reason"`
}

var (
	errInFlight = problem.Conflict("It is being sent to the Shared Library, or tidied.")
	errRestored = problem.Conflict("It has been taken out of the Trash.")
	errChanged  = problem.Conflict("Its file has changed since the last scan.")
	errOffline  = problem.Conflict("Its folder cannot be reached.")
)

// eachTrashed adds up what becomes of each of the items that are asked for.
func eachTrashed(ctx context.Context, call *access.Call, wanted TrashToEmpty, do func(view.Space, db.ID) ([]view.StoredFile, error)) (e EmptiedTrash, err error) {
	space, err := keptSpace(ctx, call, wanted.Space)
	if err != nil {
		return e, err
	}
	selection, ids := view.In(space.ID, view.Trashed), slices.Compact(slices.SortedFunc(slices.Values(wanted.ItemIDs), db.ID.Compare))
	if wanted.ItemIDs != nil {
		selection = selection.Where(`i.id IN (SELECT unhex(value) FROM json_each(?))`, db.IDs(ids))
	}
	type trashed struct {
		id   db.ID
		name string
	}
	items, err := db.Collect(selection.Query(call.Read(ctx), `i.id, i.primary_file_name`, ``), func(t *trashed) []any { return []any{&t.id, &t.name} })
	if err != nil || len(items) < len(ids) {
		return e, cmp.Or(err, problem.ErrNotFound)
	}
	e.Skipped = []SkippedItem{}
	for _, item := range items {
		files, err := do(space, item.id)
		if refusal, refused := errors.AsType[*problem.Problem](err); refused {
			e.Skipped = append(e.Skipped, SkippedItem{item.name, refusal.Sentence})
			continue
		} else if err != nil {
			e.Skipped = append(e.Skipped, SkippedItem{item.name, fmt.Sprintf("It could not be deleted: %v.", problem.Cause(err))})
			continue
		}
		e.ItemCount++
		for _, f := range files {
			if f.Managed() {
				e.FileCount, e.SizeBytes = e.FileCount+1, e.SizeBytes+f.Size
			} else {
				e.LinkedFileCount++
			}
		}
	}
	return e, nil
}

// discardable returns an item's files, if it may go now.
func discardable(read db.Reader, item db.ID) ([]view.StoredFile, error) {
	var inFlight bool
	if trashed, err := read.Query(`SELECT `+view.InFlight+` FROM main.local_items i WHERE i.id = ? AND +i.state = 'trashed'`, item).Find(&inFlight); !trashed {
		return nil, cmp.Or(err, errRestored)
	} else if inFlight {
		return nil, errInFlight
	}
	return view.StoredFiles(read, item)
}

func previewTrash(ctx context.Context, call *access.Call, in *struct{ Body TrashToEmpty }) (EmptiedTrash, error) {
	return eachTrashed(ctx, call, in.Body, func(_ view.Space, item db.ID) ([]view.StoredFile, error) { return discardable(call.Read(ctx), item) })
}

func (d *Declutter) emptyTrash(ctx context.Context, call *access.Call, in *struct{ Body TrashToEmpty }) (EmptiedTrash, error) {
	ctx = context.WithoutCancel(ctx) // closing the page must not leave a file parked
	var changed db.ID
	emptied, err := eachTrashed(ctx, call, in.Body, func(space view.Space, item db.ID) (files []view.StoredFile, err error) {
		err = d.hold(ctx, func() (err error) {
			staging := path.Join(view.FolderOf(space), stagingFolder, item.String())
			if err := d.settle(ctx, staging, item); err != nil { // what an earlier try may have left
				return err
			}
			if files, err = d.discard(ctx, staging, item); err == nil {
				changed = space.ID
			}
			_ = d.settle(ctx, staging, item) // the next start has another try
			return err
		})
		return files, err
	})
	if changed.IsZero() {
		return emptied, err
	}
	return emptied, call.Write(ctx, func(tx *db.Tx) error {
		if view.Announce(tx, changed); changed != call.Profile.ID {
			activity.Record(tx, activity.Entry{
				Action: "PersonalTrashEmptied", Category: activity.Changed, EntityType: activity.SharedLibrary, EntityID: changed, ProfileID: call.Profile.ID,
				Headline: activity.Count(emptied.ItemCount, "item"), Detail: "Deleted from the Shared Library’s Trash, which freed " + disk.InWords(emptied.SizeBytes) + ".",
				Facts: map[string]any{"item_count": emptied.ItemCount, "size_bytes": emptied.SizeBytes, "skipped_count": len(emptied.Skipped)},
			})
		}
		return err
	})
}

// discard parks an item's managed files and then forgets it, so that a stop leaves all of it or none.
func (d *Declutter) discard(ctx context.Context, staging string, item db.ID) ([]view.StoredFile, error) {
	files, err := discardable(d.Store.Read(ctx), item)
	if err != nil {
		return nil, err
	}
	var managed []view.JournalPath
	for _, f := range files {
		if !f.Managed() {
			continue
		}
		switch _, err := f.Stat(); {
		case f.Offline || !library.Present(f.Folder, false): // no scan may have noticed yet
			return nil, errOffline
		case errors.Is(err, view.ErrChanged):
			return nil, errChanged
		case err == nil:
			managed = append(managed, view.JournalPath(f.BelowRoot()))
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		}
	}
	if err := d.park(staging, managed); err != nil {
		return nil, err
	}
	err = d.journal(ctx, func(tx *db.Tx) error {
		_, err := discardable(tx, item)
		view.Discard(tx, item, files)
		return err
	})
	if err != nil {
		return nil, err
	}
	d.Pictures.Forget(item)
	for _, f := range files {
		if f.Managed() {
			d.Root.Permit().RemoveEmptyFolders(path.Dir(f.BelowRoot()), f.RelativePath)
		}
	}
	return files, nil
}

func (d *Declutter) park(staging string, files []view.JournalPath) error {
	if len(files) == 0 {
		return nil
	}
	manifest, err := json.Marshal(files)
	digest, failure := safefile.DigestOf(bytes.NewReader(manifest))
	err = cmp.Or(err, failure, d.Root.Permit().Put(path.Join(staging, manifestName), bytes.NewReader(manifest), digest))
	for i := 0; i < len(files) && err == nil; i++ {
		err = d.Root.Permit().Move(string(files[i]), path.Join(staging, strconv.Itoa(i)))
	}
	return err
}

// settle puts an item's parked files back if it still exists, and deletes them if it does not.
func (d *Declutter) settle(ctx context.Context, staging string, item db.ID) error {
	if parked, err := d.Root.Permit().Exists(staging); !parked {
		return err
	}
	exists, err := d.Store.Read(ctx).Query(`SELECT 1 FROM local_items WHERE id = ?`, item).Exists()
	if exists {
		err = d.putBack(staging)
	}
	if err != nil {
		return err
	}
	return view.RemoveWorkFolder(d.Root, staging, manifestName)
}

func (d *Declutter) putBack(staging string) error {
	manifest, err := fs.ReadFile(os.DirFS(d.Root.Path), path.Join(staging, manifestName))
	if errors.Is(err, fs.ErrNotExist) { // nothing is parked before it is written
		return nil
	}
	var files []view.JournalPath
	if err = cmp.Or(err, json.Unmarshal(manifest, &files)); err != nil {
		return err
	}
	for i, file := range files {
		name := path.Join(staging, strconv.Itoa(i))
		parked, err := d.Root.Permit().Exists(name)
		if parked {
			err = d.Root.Permit().Move(name, string(file))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sweep settles every staging folder.
func (d *Declutter) sweep(ctx context.Context) error {
	folders, err := fs.Glob(os.DirFS(d.Root.Path), path.Join("*", "*", stagingFolder, "*"))
	for _, staging := range folders {
		var item db.ID
		if item.UnmarshalText([]byte(path.Base(staging))) == nil {
			err = cmp.Or(err, d.settle(ctx, staging, item))
		}
	}
	return err
}
