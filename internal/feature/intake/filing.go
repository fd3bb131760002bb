package intake

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"time"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/resumable"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// file takes an entry that has arrived to its end, from wherever a stop left it. Its caller has it alone.
// What is about to happen is recorded first, and each step on disk can be repeated.
func (in *Intake) file(ctx context.Context, e *entry) error {
	there, err := in.Root.Permit().Exists(e.path)
	if err != nil {
		return err
	}
	// What a file is a copy of may have gone since it was judged, so it is judged again.
	undecided := there && (e.state != filing || e.outcome == duplicate)
	if !there && e.state != filing {
		return in.forget(ctx, e) // it has been taken back out of the Import area
	}
	var facts photo.Facts
	if undecided {
		if facts, err = in.examine(e); err != nil {
			return err
		}
	}
	err = in.Indexer.Hold(ctx, func(index func(view.Source, string) error) error {
		if undecided {
			if err := errors.Join(in.decide(ctx, e, facts), in.Root.Permit().Step("decide")); err != nil {
				return err
			}
			if err := in.save(ctx, e); err != nil || e.state == stray {
				return err
			}
		}
		return in.carryOut(ctx, e, there, index)
	})
	if err != nil || isSidecar(e.name) || e.state == rejected {
		return err
	}
	sidecars, err := in.sidecarsAwaiting(ctx, e)
	for _, sidecar := range sidecars {
		err = errors.Join(err, in.resume(ctx, sidecar.id, stray, rejected))
	}
	return err
}

func (in *Intake) sidecarsAwaiting(ctx context.Context, e *entry) ([]entry, error) {
	return entries(in.Store.Read(ctx), `owner_profile_id = ? AND group_key = ? AND sent_folder = ? AND (+state = 'stray' OR (+state = 'rejected' AND reason_code = ?))`,
		e.owner, groupKey(e.name), e.folder, noPhoto)
}

// resume files an entry if it is still in one of those states, and in nobody's hands.
func (in *Intake) resume(ctx context.Context, id db.ID, from ...state) error {
	return in.ifStill(ctx, id, from, func(e *entry) error { return in.file(ctx, e) })
}

func (in *Intake) ifStill(ctx context.Context, id db.ID, states []state, work func(*entry) error) error {
	err := in.holds.Alone(id, func() error {
		found, err := entries(in.Store.Read(ctx), `id = ? AND +state IN (SELECT value FROM json_each(?))`, id, db.JSON(states))
		if len(found) == 0 {
			return err
		}
		return work(&found[0])
	})
	if errors.Is(err, resumable.ErrBusy) {
		return nil
	}
	return err
}

func (in *Intake) open(name string) (*os.File, fs.FileInfo, error) {
	root, err := os.OpenRoot(in.Root.Path)
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	return library.OpenIn(root, name)
}

// examine reads the whole file, so it is done before the Indexer is held. A damaged picture only has no facts.
func (in *Intake) examine(e *entry) (facts photo.Facts, err error) {
	file, info, err := in.open(e.path)
	if err != nil {
		return facts, err
	}
	defer file.Close()
	digest, err := safefile.DigestOf(io.NewSectionReader(file, 0, info.Size()))
	if err != nil {
		return facts, err
	}
	e.size, e.sha256, e.modifiedNS = digest.Size, digest.SHA256, info.ModTime().UnixNano()
	if isPhotoOrVideo(e.name) && !e.isDocument() {
		facts, _ = photo.Read(file, e.size)
	}
	if e.contentID = facts.ContentID; facts.Taken.Source == photo.FromCamera {
		e.taken = facts.Taken.Time
	}
	e.sample, err = library.SampleHash(file, e.size)
	return facts, err
}

// decide sets the outcome, and the target if it has one. It changes nothing on disk.
func (in *Intake) decide(ctx context.Context, e *entry, facts photo.Facts) error {
	before := e.state
	e.state, e.outcome, e.target, e.reason = filing, duplicate, "", ""
	if why := unfit(e); why != "" {
		return in.reject(e, why)
	}
	if known, err := in.isKnown(ctx, e); known || err != nil {
		return err
	}
	wanted, err := in.besidePartner(ctx, e)
	if err != nil {
		return err
	}
	alone := wanted == ""
	policy, err := view.PolicyOf(in.Store.Read(ctx), e.owner)
	switch {
	case err != nil:
		return err
	case !alone:
	case isSidecar(e.name) && before == rejected:
		e.outcome, e.target, e.reason = rejected, e.path, noPhoto
		return nil
	case isSidecar(e.name):
		e.state, e.outcome, e.expires = stray, "", time.Now().Add(strayFor)
		return nil
	case !allows(policy, e):
		return in.reject(e, kindIsOff)
	default:
		folder, _ := e.source()
		wanted = path.Join(e.within(folder), view.FilingFolder(in.takenAt(ctx, e, facts)), e.name)
	}
	// Only primary files have twins, so this is how a copy of any other is known.
	if file, info, err := in.open(wanted); err == nil {
		defer file.Close()
		if info.Size() == e.size {
			if digest, err := safefile.DigestOf(file); err != nil || digest.SHA256 == e.sha256 {
				return err
			}
		}
	}
	e.outcome = filed
	e.target, err = in.freeName(wanted, alone)
	return err
}

func (in *Intake) reject(e *entry, why Reason) (err error) {
	e.state, e.outcome, e.reason = filing, rejected, why
	e.target, err = in.freeName(path.Join(e.within(rejectedFolder), e.name), false)
	return err
}

// isKnown reports whether the space has an exact copy or, for a backup, has ever had one.
func (in *Intake) isKnown(ctx context.Context, e *entry) (bool, error) {
	read := in.Store.Read(ctx)
	if isSidecar(e.name) { // two photos may well have sidecars that are alike
		return false, nil
	}
	if e.origin.isBackup() && !e.isDocument() {
		if had, err := read.Query(`SELECT 1 FROM view_received_files WHERE owner_profile_id = ? AND sha256 = ?`, e.owner, e.sha256).Exists(); had || err != nil {
			return had, err
		}
	}
	twins, err := view.Twins(read, e.owner, e.size, e.sample)
	for _, twin := range twins {
		if digest, err := twin.Digest(); twin.Missing || twin.IsDocument != e.isDocument() || err != nil || digest.SHA256 != e.sha256 {
			continue
		}
		if e.origin.isBackup() {
			return true, nil
		}
		return true, in.Store.Write(ctx, "", func(tx *db.Tx) error {
			view.BringBack(tx, e.owner, twin.Item)
			return nil
		})
	}
	return false, err
}

// takenAt dates a file as the Indexer will, with the sidecars that have come before it.
func (in *Intake) takenAt(ctx context.Context, e *entry, facts photo.Facts) time.Time {
	evidence := photo.Evidence{Name: e.name, Modified: time.Unix(0, e.modifiedNS), File: facts}
	sidecars, _ := in.sidecarsAwaiting(ctx, e) // without them the folder is a worse guess, and no more
	for _, sidecar := range sidecars {
		if len(groupOf(e.name, []string{sidecar.name})) < 2 {
			continue
		}
		if file, info, err := in.open(sidecar.path); err == nil {
			contents, _ := format.ReadDocument(file, info.Size())
			if said, err := photo.ReadSidecar(contents); err == nil {
				evidence.Sidecars = append(evidence.Sidecars, said)
			}
			file.Close()
		}
	}
	return photo.Settle(evidence, in.Indexer.Zones()).Taken.Time
}

var errChanged = errors.New("it changed while it was being filed")

func (in *Intake) carryOut(ctx context.Context, e *entry, there bool, index func(view.Source, string) error) (err error) {
	permit := in.Root.Permit()
	switch {
	case !there || e.target == e.path:
	case e.outcome != duplicate:
		err = permit.Move(e.path, e.target)
	case in.stampOf(e.path) != (stamp{e.size, e.modifiedNS}):
		err = errChanged
	default:
		err = permit.Remove(e.path)
	}
	if errors.Is(err, fs.ErrExist) || errors.Is(err, errChanged) {
		e.state = waiting
		return errors.Join(err, in.save(ctx, e))
	}
	if err = errors.Join(err, permit.Step("index")); err != nil {
		return err
	}
	if e.outcome == filed {
		var source view.Source
		err := in.Store.Write(ctx, "", func(tx *db.Tx) (err error) {
			folder, wanted := e.source()
			source, err = view.ManagedSource(tx, in.Root, folder, wanted)
			return err
		})
		if err == nil {
			err = index(source, path.Dir(e.target[len(source.RelativePath)+1:]))
		}
		if err != nil {
			return err
		}
	}
	if err := permit.Step("finish"); err != nil {
		return err
	}
	return in.Store.Write(ctx, "", func(tx *db.Tx) error {
		if e.target != "" {
			e.path = e.target
		}
		if e.outcome == filed && !e.origin.isBackup() { // it may have taken the place of a lost file whose item is in the Trash
			if err := view.BringBackAt(tx, e.owner, e.path); err != nil {
				return err
			}
		}
		e.state, e.outcome, e.target, e.expires = e.outcome, "", "", tx.Now.Add(keepFor)
		if e.store(tx); e.state == rejected {
			view.Announce(tx, e.owner)
			return nil
		}
		tx.Exec(`INSERT OR IGNORE INTO view_received_files SELECT ?, ? WHERE NOT ?`, e.owner, e.sha256, e.isDocument())
		return in.Filed(ctx, tx)
	})
}
