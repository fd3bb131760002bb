package family

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// The states of a transfer. While it is planned, its copies are made where no scan looks. Only verified
// copies are named in the library, while it is transferring; and only then do managed originals go.
const (
	planned        = "planned"
	transferring   = "transferring"
	cleanupPending = "cleanup_pending"
	completed      = "completed"
	failed         = "failed"
)

// refusal is why an item cannot be transferred, in words that name no path.
type refusal string

func (r refusal) Error() string { return string(r) }

const (
	errWithdrawn refusal = "It was hidden, trashed or removed after it was sent."
	errChanged   refusal = "It was changed after it was sent."
	errNoPlace   refusal = "Another file took its place in the Shared Library."
)

type transfer struct {
	id, contribution, item, contributor, household db.ID
	state, snapshot, folder                        string
	manifest
}

type manifest struct {
	// Source and Dir say where the copies go, the primary one first.
	Source db.ID            `json:"source"`
	Dir    view.JournalPath `json:"dir"`
	Copies []fileCopy       `json:"copies"`
	// IsNew is false if the Shared Library had an exact copy already.
	IsNew bool `json:"is_new"`
	// Originals are the managed ones.
	Originals []managedOriginal `json:"originals"`
}

type fileCopy struct {
	safefile.Digest
	Name view.JournalPath `json:"name"`
	// ending follows the stem in its name. It is empty for one that must keep the name that it has.
	ending string
}

type managedOriginal struct {
	File db.ID            `json:"file"`
	Path view.JournalPath `json:"path"`
	Top  string           `json:"top"`
}

type indexFunc = func(view.Source, string) error

func (t *transfer) space() view.Space { return view.Space{ID: t.household, Shared: true} }

func (t *transfer) workFolder() string {
	return path.Join(view.FolderOf(t.space()), ".alcove-transfers", t.id.String())
}

func (t *transfer) staged(c fileCopy) string { return path.Join(t.workFolder(), c.SHA256) }

// Transfer brings every accepted item into its Shared Library, or records why it cannot be.
func (f *Family) Transfer(ctx context.Context) error {
	return f.carryOn(ctx, planned, transferring, cleanupPending)
}

// Recover finishes the transfers that a stop left halfway. It comes before any scan.
func (f *Family) Recover(ctx context.Context) error {
	return f.carryOn(ctx, transferring, cleanupPending)
}

func (f *Family) carryOn(ctx context.Context, states ...string) error {
	f.transferring.Lock()
	defer f.transferring.Unlock()
	all, err := db.Collect(f.Store.Read(ctx).Query(`
		SELECT t.id, c.id, s.item_id, c.contributor_profile_id, c.household_id, t.state, s.snapshot, c.destination_folder, coalesce(t.manifest, '{}')
		FROM view_shared_transfers t CROSS JOIN view_shared_contribution_items s ON s.id = t.id CROSS JOIN view_shared_contributions c ON c.id = s.contribution_id
		WHERE t.state IN (SELECT value FROM json_each(?)) ORDER BY t.state = 'planned', t.id`, db.JSON(states)),
		func(t *transfer) []any {
			return []any{&t.id, &t.contribution, &t.item, &t.contributor, &t.household, &t.state, &t.snapshot, &t.folder, db.JSON(&t.manifest)}
		})
	for i := 0; i < len(all) && ctx.Err() == nil; i++ {
		err = cmp.Or(err, problem.Cause(f.carry(ctx, &all[i]))) // without its path
	}
	return cmp.Or(ctx.Err(), err)
}

func (f *Family) carry(ctx context.Context, t *transfer) (err error) {
	if t.state == planned {
		err = f.stage(ctx, t)
	}
	if err == nil {
		err = f.Indexer.Hold(ctx, func(index indexFunc) (err error) {
			if t.state == planned {
				err = f.place(ctx, t)
			}
			if err == nil && t.state == transferring {
				err = f.publish(ctx, t, index)
			}
			if err != nil {
				return err
			}
			return f.cleanUp(ctx, t)
		})
	}
	reason, refused := errors.AsType[refusal](err)
	switch {
	case err == nil, ctx.Err() != nil, t.state != planned && !refused: // what is halfway is tried again
		return err
	case errors.Is(err, view.ErrChanged):
		reason = errChanged
	case !refused:
		reason = refusal(fmt.Sprintf("It could not be copied: %v.", problem.Cause(err)))
	}
	if err := view.RemoveWorkFolder(f.Root, t.workFolder(), "."); err != nil {
		return err
	}
	return f.journal(ctx, t, failed, func(tx *db.Tx) error {
		tx.Exec(`UPDATE view_shared_transfers SET error = ? WHERE id = ?`, string(reason), t.id)
		return nil
	})
}

// journal records a new state, on disk, together with a change.
func (f *Family) journal(ctx context.Context, t *transfer, state string, change func(*db.Tx) error) error {
	if err := f.Root.Permit().Step("journal " + state); err != nil {
		return err
	}
	err := f.Store.Write(ctx, "", func(tx *db.Tx) error {
		err := change(tx)
		tx.Exec(`UPDATE view_shared_transfers SET state = ?, manifest = ? WHERE id = ?`, state, db.JSON(t.manifest), t.id)
		return cmp.Or(err, finishIfDone(tx, t.contribution))
	})
	if err == nil {
		t.state = state
	}
	return err
}

// originals returns the item's files, if it is still what was sent.
func (t *transfer) originals(read db.Reader) (item view.ViewItem, files []view.StoredFile, err error) {
	item, err = view.Get(read, t.item)
	if errors.Is(err, problem.ErrNotFound) || slices.Contains([]view.State{view.Hidden, view.Trashed, "missing"}, item.State) {
		return item, nil, errWithdrawn
	}
	files, failure := view.StoredFiles(read, t.item)
	if err = cmp.Or(err, failure); err == nil && snapshotOf(files) != t.snapshot {
		err = errChanged
	}
	return item, files, err
}

// stage makes one verified copy of each different file that the item has.
func (f *Family) stage(ctx context.Context, t *transfer) error {
	_, files, err := t.originals(f.Store.Read(ctx))
	if err = cmp.Or(err, view.RemoveWorkFolder(f.Root, t.workFolder(), ".")); err != nil {
		return err
	}
	for _, set := range view.SetsOf(files) {
		for i, file := range set {
			digest, err := file.Digest()
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			} else if i == 0 && len(t.Copies) > 0 && digest != t.Copies[0].Digest {
				return errChanged
			}
			c := fileCopy{Digest: digest, Name: view.JournalPath(file.Name)}
			if c.ending, _ = set.Ending(file); slices.ContainsFunc(t.Copies, func(other fileCopy) bool { return other.Digest == digest }) {
				continue
			}
			contents, _, err := file.Open()
			if err != nil {
				return err
			}
			if err := cmp.Or(f.Root.Permit().Put(t.staged(c), contents, digest), contents.Close()); err != nil {
				return err
			}
			t.Copies = append(t.Copies, c)
		}
	}
	return nil
}

func (t *transfer) destination(s view.Source, c fileCopy) string {
	return path.Join(s.RelativePath, string(t.Dir), string(c.Name))
}

func (f *Family) publish(ctx context.Context, t *transfer, index indexFunc) error {
	permit := f.Root.Permit()
	source, err := view.SourceByID(f.Store.Read(ctx), t.Source)
	if err != nil {
		return err
	}
	for _, c := range t.Copies {
		// It may be there already, from before a stop or as an exact copy. What is read back decides.
		if err := permit.Move(t.staged(c), t.destination(source, c)); err != nil && !errors.Is(err, fs.ErrExist) && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if there, err := permit.Digest(t.destination(source, c)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		} else if there != c.Digest {
			return errNoPlace
		}
	}
	if err := permit.Step("index"); err != nil {
		return err
	} else if err := index(source, string(t.Dir)); err != nil {
		return err
	}
	return f.journal(ctx, t, cleanupPending, func(tx *db.Tx) error {
		var shared db.ID
		if found, err := tx.Query(`
			SELECT f.item_id FROM view_directories d CROSS JOIN local_files f ON f.directory_id = d.id WHERE d.source_id = ? AND d.path = ? AND f.file_name = ?`,
			t.Source, string(t.Dir), string(t.Copies[0].Name)).Find(&shared); !found {
			return cmp.Or[error](err, refusal("The Shared Library does not read a file of that name."))
		}
		view.Announce(tx, t.household)
		return cmp.Or(view.CarryOver(tx, t.item, shared, t.contributor, t.IsNew), f.Published(ctx, tx))
	})
}

// cleanUp removes each managed original of which the Shared Library has an exact copy at this moment. Any other stays.
func (f *Family) cleanUp(ctx context.Context, t *transfer) error {
	permit := f.Root.Permit()
	source, err := view.SourceByID(f.Store.Read(ctx), t.Source)
	if err = cmp.Or(err, view.RemoveWorkFolder(f.Root, t.workFolder(), ".")); err != nil {
		return err
	}
	var gone []db.ID
	for _, o := range t.Originals {
		digest, err := permit.Digest(string(o.Path))
		if err == nil {
			if !slices.ContainsFunc(t.Copies, func(c fileCopy) bool {
				if c.Digest != digest {
					return false
				}
				there, err := permit.Digest(t.destination(source, c))
				return err == nil && there == digest
			}) {
				continue
			}
			err = permit.Remove(string(o.Path))
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		gone = append(gone, o.File)
		permit.RemoveEmptyFolders(path.Dir(string(o.Path)), o.Top)
	}
	err = f.journal(ctx, t, completed, func(tx *db.Tx) (err error) {
		for _, file := range gone {
			err = cmp.Or(err, view.DropFile(tx, file))
		}
		view.Announce(tx, t.contributor)
		return err
	})
	if _, absent := view.Get(f.Store.Read(ctx), t.item); errors.Is(absent, problem.ErrNotFound) {
		f.Pictures.Forget(t.item)
	}
	return err
}
