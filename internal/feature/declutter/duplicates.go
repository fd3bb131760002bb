package declutter

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// DuplicatedItem is one that lies on disk more than once.
type DuplicatedItem struct {
	Item   view.ViewItem `json:"item"`
	Copies []ExactCopy   `json:"copies"`
}

// ExactCopy is one of its primary files.
type ExactCopy struct {
	FileID    db.ID  `json:"file_id"`
	Source    string `json:"source"`
	Path      string `json:"path" doc:"Within its source."`
	SizeBytes int64  `json:"size_bytes"`
	Managed   bool   `json:"managed" doc:"One that is not is never deleted."`
}

const copiesOfI = `(SELECT count(*) FROM main.local_files WHERE item_id = i.id AND +role = 'primary' AND missing_since IS NULL)`

func listDuplicates(ctx context.Context, call *access.Call, in *struct {
	Space view.SpaceName `query:"space" enum:"mine,shared" default:"mine"`
	httpx.Paging
}) (page httpx.Page[DuplicatedItem], err error) {
	read := call.Read(ctx)
	space, err := view.SpaceOf(read, call.Viewer, in.Space)
	if page.Items = []DuplicatedItem{}; err != nil || !space.ChangeableBy(call.Viewer) { // there is nothing for them to clean up
		return page, err
	}
	items, err := view.List(read, view.In(space.ID, view.Timeline, view.InFolders, view.Archived).
		Where(copiesOfI+` > coalesce((SELECT dismissed_count FROM main.view_duplicate_groups WHERE item_id = i.id), 1)`), in.Paging)
	page.NextCursor = items.NextCursor
	for _, item := range items.Items {
		copies, failure := db.Collect(read.Query(`
			SELECT f.id, s.name, iif(d.path = '.', '', d.path || '/') || f.file_name, f.file_size_bytes, s.relative_path IS NOT NULL
			FROM local_files f CROSS JOIN main.view_directories d ON d.id = f.directory_id CROSS JOIN main.view_sources s ON s.id = d.source_id
			WHERE f.item_id = ? AND +f.role = 'primary' ORDER BY 2, 3`, item.ID),
			func(c *ExactCopy) []any { return []any{&c.FileID, &c.Source, &c.Path, &c.SizeBytes, &c.Managed} })
		page.Items, err = append(page.Items, DuplicatedItem{item, copies}), cmp.Or(err, failure)
	}
	return page, err
}

func dismiss(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		_, err := view.Changeable(tx, call.Viewer, []db.ID{in.ID})
		tx.Exec(`INSERT OR REPLACE INTO view_duplicate_groups SELECT i.id, max(1, `+copiesOfI+`) FROM local_items i WHERE i.id = ?`, in.ID)
		return err
	})
}

// CleanedDuplicates is what a clean-up did.
type CleanedDuplicates struct {
	RemovedCount int `json:"removed_count"`
	KeptCount    int `json:"kept_count" doc:"Managed copies that differ after all, or have a video, RAW file or sidecar that the chosen one lacks."`
}

// CopyToKeep names one of an item's primary files.
type CopyToKeep struct {
	KeepFileID db.ID `json:"keep_file_id"`
}

func (d *Declutter) cleanUp(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Body CopyToKeep
}) (cleaned CleanedDuplicates, err error) {
	ctx = context.WithoutCancel(ctx)
	spaces, err := view.Changeable(call.Read(ctx), call.Viewer, []db.ID{in.ID})
	if err != nil {
		return cleaned, err
	}
	err = d.hold(ctx, func() error {
		read := call.Read(ctx)
		if busy, err := read.Query(`SELECT 1 FROM local_items i WHERE i.id = ? AND `+view.InFlight, in.ID).Exists(); busy || err != nil {
			return cmp.Or(err, errInFlight)
		}
		files, err := view.StoredFiles(read, in.ID)
		sets := view.SetsOf(files)
		chosen := slices.IndexFunc(sets, func(set view.FileSet) bool { return set[0].ID == in.Body.KeepFileID })
		if chosen < 0 {
			return cmp.Or(err, problem.Conflict("That copy is no longer there. Nothing was deleted."))
		}
		kept, err := digestsOf(sets[chosen])
		if err != nil {
			return problem.Conflict("The copy to keep has changed, or cannot be read. Nothing was deleted.")
		}
		for i, set := range sets {
			switch {
			case i == chosen || !set[0].Managed():
			case !isSpare(set, sets[chosen], kept):
				cleaned.KeptCount++
			default:
				if err := d.removeSet(ctx, spaces[0], in.ID, set); err != nil {
					return problem.Cause(err)
				}
				cleaned.RemovedCount++
			}
		}
		return nil
	})
	return cleaned, err
}

func digestsOf(set view.FileSet) (digests []safefile.Digest, err error) {
	for _, f := range set {
		digest, failure := f.Digest()
		digests, err = append(digests, digest), errors.Join(err, failure)
	}
	return digests, err
}

// isSpare reads every byte afresh. One file that is reached by two paths is not two copies.
func isSpare(set, chosen view.FileSet, kept []safefile.Digest) bool {
	digests, err := digestsOf(set)
	ours, failure := set[0].Stat()
	theirs, another := chosen[0].Stat()
	return cmp.Or(err, failure, another) == nil && !os.SameFile(ours, theirs) &&
		!slices.ContainsFunc(digests, func(digest safefile.Digest) bool { return !slices.Contains(kept, digest) })
}

// removeSet needs no journal: whatever a stop leaves is a spare copy still, and a scan sees what has gone.
func (d *Declutter) removeSet(ctx context.Context, space view.Space, item db.ID, set view.FileSet) error {
	for _, f := range slices.Backward(set) {
		if err := d.Root.Permit().Remove(f.BelowRoot()); err != nil {
			return err
		}
	}
	d.Root.Permit().RemoveEmptyFolders(path.Dir(set[0].BelowRoot()), set[0].RelativePath)
	return d.journal(ctx, func(tx *db.Tx) (err error) {
		for _, f := range set {
			err = cmp.Or(err, view.DropFile(tx, f.ID))
		}
		tx.Exec(`DELETE FROM view_duplicate_groups WHERE item_id = ?`, item)
		view.Announce(tx, space.ID)
		return err
	})
}
