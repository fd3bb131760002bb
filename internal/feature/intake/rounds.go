package intake

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/resumable"
)

// settledAfter is how long a dropped file must stay as it is, to be taken for whole.
const settledAfter = 30 * time.Second

type stamp struct{ size, modifiedNS int64 }

// stampOf is zero for a file that is not there.
func (in *Intake) stampOf(name string) stamp {
	file, info, err := in.open(name)
	if err != nil {
		return stamp{}
	}
	file.Close()
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

type sighting struct {
	stamp
	since time.Time
	taken bool
}

// Sweep finishes what a stop or a failure left half done, and removes what has run out by now.
func (in *Intake) Sweep(ctx context.Context, now time.Time) error {
	due, failures := entries(in.Store.Read(ctx), `state IN ('receiving', 'waiting', 'filing', 'stray') OR expires_at <= ?`, now)
	var remembered []db.ID
	for _, listed := range due {
		if listed.state == filed || listed.state == duplicate {
			remembered = append(remembered, listed.id)
			continue
		}
		failures = errors.Join(failures, in.ifStill(ctx, listed.id, []state{listed.state}, func(e *entry) error { return in.sweep(ctx, e, now) }))
	}
	if len(remembered) > 0 {
		failures = errors.Join(failures, in.Store.WriteBehind(ctx, func(tx *db.Tx) error {
			tx.Exec(`DELETE FROM view_intake_files WHERE state IN ('filed', 'duplicate') AND expires_at <= ?`, now)
			return nil
		}))
	}
	return failures
}

func (in *Intake) sweep(ctx context.Context, e *entry, now time.Time) error {
	expired := !e.expires.After(now)
	switch {
	case e.state == receiving && e.origin != fromWebDAV && e.size > 0 && in.stampOf(e.path).size == e.size:
		return in.complete(ctx, e)
	case e.state == receiving || e.state == rejected:
		if expired {
			return in.discard(ctx, e)
		}
		return nil
	}
	if err := in.file(ctx, e); err != nil || e.state != stray || !expired {
		return err
	}
	return in.Indexer.Hold(ctx, func(index func(view.Source, string) error) error {
		if err := in.reject(e, noPhoto); err != nil {
			return err
		}
		if err := in.save(ctx, e); err != nil {
			return err
		}
		return in.carryOut(ctx, e, true, index)
	})
}

// Import files what has lain unchanged in an Import area since an earlier call, long enough before now. Calls must not overlap.
func (in *Intake) Import(ctx context.Context, now time.Time) error {
	owners, failures := db.Column[db.ID](in.Store.Read(ctx).Query(`SELECT id FROM profiles`))
	seen := map[string]sighting{}
	for _, owner := range owners {
		area := (&entry{owner: owner}).within(importFolder)
		// An area that is not there, or cannot be read just now, has nothing to take.
		_ = in.Root.Permit().Inspect(func(root fs.FS) error {
			return fs.WalkDir(root, area, func(name string, file fs.DirEntry, err error) error {
				switch {
				case err == nil && library.IsLitter(file.Name()) && file.IsDir():
					return fs.SkipDir
				case err != nil || library.IsLitter(file.Name()) || !file.Type().IsRegular():
					return ctx.Err()
				}
				s := in.dropped[name]
				if current := in.stampOf(name); s.stamp != current || s.since.IsZero() {
					s = sighting{stamp: current, since: now}
				}
				if !s.taken && now.Sub(s.since) >= settledAfter {
					s.taken = true
					failures = errors.Join(failures, in.take(ctx, owner, area, name))
					if in.stampOf(name) != s.stamp { // whatever comes next under this name is new
						return ctx.Err()
					}
				}
				seen[name] = s
				return ctx.Err()
			})
		})
	}
	in.dropped = seen
	return failures
}

func (in *Intake) take(ctx context.Context, owner db.ID, area, name string) error {
	known, err := in.Store.Read(ctx).Query(`SELECT 1 FROM view_intake_files WHERE state IN ('waiting', 'filing', 'stray') AND owner_profile_id = ? AND path = ?`, owner, name).Exists()
	if known || err != nil {
		return err
	}
	e := &entry{id: db.NewID(), owner: owner, origin: fromImport, state: waiting, path: name, expires: time.Now().Add(keepFor)}
	if e.folder, e.name, err = resumable.Split(strings.TrimPrefix(name, area)); err != nil {
		return err
	}
	if err := in.save(ctx, e); err != nil {
		return err
	}
	if top, _, _ := strings.Cut(e.folder[1:], "/"); isDocumentsFolder(top) { // a scanner is pointed at it
		area = path.Join(area, top)
	}
	defer in.Root.Permit().RemoveEmptyFolders(path.Dir(name), area)
	return in.resume(ctx, e.id, waiting)
}

// ImportArea is a folder on the server whose files are moved into a Personal Space.
type ImportArea struct {
	Path string `json:"path"`
}

// ImportAreaOwner says whose.
type ImportAreaOwner struct {
	ProfileID db.ID `json:"profile_id,omitzero" required:"false" doc:"Your own, when absent."`
}

func (in *Intake) openImportArea(ctx context.Context, call *access.Call, input *struct{ Body ImportAreaOwner }) (ImportArea, error) {
	owner, err := access.KnownMember(call.Read(ctx), cmp.Or(input.Body.ProfileID, call.Profile.ID))
	if err != nil {
		return ImportArea{}, err
	}
	area := (&entry{owner: owner.ID}).within(importFolder)
	return ImportArea{filepath.Join(in.Root.Path, filepath.FromSlash(area))}, in.Root.Permit().MakeFolder(area)
}
