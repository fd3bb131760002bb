package filing

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"syscall"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// batch is some moves that are journalled together.
type batch struct {
	*Filer
	read    db.Reader
	groups  []group
	permits map[permitKey]permitted
	// claimed holds the names that its moves are to have, and the directories above them.
	claimed map[Place]bool
	made    []Line
}

type permitKey struct {
	folder           Place
	changes, merging bool
}

type permitted struct {
	safefile.Permit
	err error
}

func (f *Filer) newBatch(ctx context.Context, groups []group) *batch {
	return &batch{
		Filer: f, read: f.store.Read(context.WithoutCancel(ctx)), groups: groups,
		permits: map[permitKey]permitted{}, claimed: map[Place]bool{},
	}
}

func (b *batch) permit(place Place, changes, merging bool) (safefile.Permit, error) {
	key := permitKey{place.At(""), changes, merging}
	p, asked := b.permits[key]
	if !asked {
		switch {
		case place.Folder.IsZero():
			p.Permit, p.err = b.gate.Outside(b.read, place.Outside)
		case !changes:
			p.Permit, p.err = b.gate.Look(b.read, place.Folder)
		case merging:
			p.Permit, p.err = b.gate.PermitMerging(b.read, place.Folder)
		default:
			p.Permit, p.err = b.gate.Permit(b.read, place.Folder)
		}
		p.Permit = p.Batch()
		b.permits[key] = p
	}
	return p.Permit, p.err
}

// ends returns leave for what a line does at each of its ends.
func (b *batch) ends(l *Line) (from, to safefile.Permit, err error) {
	if from, err = b.permit(l.From, l.Action != Copy, l.Merging); err == nil {
		to, err = b.permit(l.To, l.Action != Discard, l.Merging)
	}
	return from, to, err
}

func (b *batch) flush() (err error) {
	for _, p := range b.permits {
		err = errors.Join(err, p.Flush())
	}
	return err
}

// run records the intent, moves, and records the outcome. What the end of ctx leaves untouched is marked unreached.
func (b *batch) run(ctx context.Context, unreached Outcome) error {
	defer b.flush() // settle has reported it, if anything was moved
	for _, g := range b.groups {
		g.mark(Moving)
		if culprit, err := b.check(g); err != nil {
			g.fail(culprit, err)
		}
	}
	if err := b.gate.Step("record intent"); err != nil {
		return err
	}
	err := b.store.Write(ctx, "", func(tx *db.Tx) error {
		for _, made := range b.made {
			made.store(tx)
		}
		for _, g := range b.groups {
			if g.store(tx); g[0].Outcome != Moving {
				if err := b.tell(tx, g); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	b.groups = slices.DeleteFunc(slices.Clone(b.groups), func(g group) bool { return g[0].Outcome != Moving })
	for _, g := range b.groups {
		if ctx.Err() == nil {
			b.carry(ctx, g, false)
		}
		if ctx.Err() != nil && g[0].Outcome != g[0].Intended && (g[0].Cause == nil || errors.Is(g[0].Cause, ctx.Err()) && g[0].Outcome == Failed) {
			for _, l := range g {
				l.Outcome, l.Detail, l.Cause = unreached, "", nil
			}
		}
	}
	return b.settle(ctx)
}

// resume finishes moves whose intent is all that is on record.
func (b *batch) resume(ctx context.Context) error {
	defer b.flush() // settle has reported it
	for _, g := range b.groups {
		if ctx.Err() == nil {
			b.carry(ctx, g, true)
		}
	}
	return b.settle(ctx)
}

// check finds what would stop a move before anything is touched. It leaves a name
// that is in use out of the journal, so that a recovery can take what it finds at To for its own.
func (b *batch) check(g group) (culprit *Line, err error) {
	if err := b.outdated(g[0]); err != nil {
		return g[0], err
	}
	for i, l := range g {
		from, to, err := b.ends(l)
		if err != nil {
			return l, err
		}
		info, err := from.Stat(l.From.Path)
		switch {
		case l.Action == Copy && l.Stamp != (safefile.Stamp{}): // its source may be about to be put back
		case isAbsent(err) && i > 0:
			l.Outcome, l.Detail = Skipped, Reason(err)
			continue
		case err != nil:
			return l, err
		case !info.Mode().IsRegular():
			return l, safefile.ErrLink
		default:
			l.Stamp = safefile.StampOf(info)
		}
		if l.Action == Discard {
			continue
		}
		if _, err := to.Stat(l.To.Path); err == nil || b.claimed[l.To] {
			return l, fs.ErrExist
		} else if !errors.Is(err, fs.ErrNotExist) {
			return l, err
		}
		b.claimed[l.To] = true
		for dir := l.To.dir(); dir.Path != "." && !b.claimed[dir]; dir = dir.dir() {
			b.claimed[dir] = true
			if _, err := to.Stat(dir.Path); !errors.Is(err, fs.ErrNotExist) {
				break
			}
			b.made = append(b.made, Line{Operation: l.Operation, Action: makeFolder, From: dir.At(""), To: dir, Outcome: FolderMade, Intended: FolderMade})
		}
	}
	return nil, nil
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// carry makes all of a group's changes, or takes back those that it made. If it can
// do neither the group stays Moving.
func (b *batch) carry(ctx context.Context, g group, resuming bool) {
	moving := slices.DeleteFunc(slices.Clone(g), func(l *Line) bool { return l.Outcome != Moving })
	for i, l := range moving {
		err := b.perform(ctx, l, resuming)
		if err == nil {
			continue
		}
		g[0].Cause = err
		// In a recovery the lines after this one may have been done too.
		takenBack := b.untouched(l, err) && !errors.Is(err, library.ErrAway) && !errors.Is(err, library.ErrHeld) && (!resuming || ctx.Err() == nil)
		for j, other := range slices.Backward(moving) {
			if takenBack && (j < i || (j > i && resuming && !b.untouched(other, nil))) {
				takenBack = b.perform(context.WithoutCancel(ctx), other.reversed(), true) == nil
			}
		}
		if takenBack {
			g.fail(l, err)
		}
		return
	}
	for _, l := range moving {
		l.Outcome = l.Intended
	}
}

func (b *batch) perform(ctx context.Context, l *Line, resuming bool) error {
	from, to, err := b.ends(l)
	if err != nil {
		return err
	}
	var left, arrived bool
	if resuming {
		_, errFrom := from.Stat(l.From.Path)
		_, errTo := to.Stat(l.To.Path)
		left, arrived = isAbsent(errFrom), errTo == nil
		if l.Action != Discard {
			if err := to.RemoveDraft(l.To.Path); err != nil {
				return err
			}
		}
	}
	switch {
	case left && (arrived || l.Action == Discard), arrived && l.Action == Copy:
	case arrived || l.Action == Discard:
		return from.RemoveCopy(l.From.Path, to, l.To.Path)
	case l.Action == Copy:
		err = from.CopyTo(ctx, l.From.Path, to, l.To.Path, l.Stamp)
	default:
		err = from.MoveTo(ctx, l.From.Path, to, l.To.Path)
	}
	if err == nil && l.From.Folder != l.To.Folder {
		if info, _ := to.Stat(l.To.Path); info != nil && info.ModTime().UnixNano() != l.Stamp.ModifiedNS {
			l.arrivedNS = info.ModTime().UnixNano()
		}
	}
	return err
}

// untouched reports whether a line has certainly left nothing half done, having failed with cause.
func (b *batch) untouched(l *Line, cause error) bool {
	from, errFrom := b.permit(l.From, false, false)
	to, errTo := b.permit(l.To, false, false)
	if err := errors.Join(errFrom, errTo); err != nil {
		return errors.Is(err, library.ErrReadOnly) // a folder has been removed, and nothing more can be done
	}
	_, errFrom = from.Stat(l.From.Path)
	_, errTo = to.Stat(l.To.Path)
	return isAbsent(errTo) || (errFrom == nil && (l.Action == Discard || errors.Is(cause, fs.ErrExist) || errors.Is(cause, safefile.ErrDiffers)))
}

func (g group) fail(culprit *Line, cause error) {
	for _, l := range g {
		l.Outcome, l.Cause, l.Detail = NotMoved, cause, "It stays with its file."
	}
	culprit.Outcome, culprit.Detail = Failed, Reason(cause)
	if culprit != g[0] {
		g[0].Outcome, g[0].Detail = Failed, fmt.Sprintf("%s could not go with it. %s", path.Base(culprit.From.Path), culprit.Detail)
	}
}

// Reason puts in a sentence why a file could not be changed.
func Reason(err error) string {
	if refusal, is := errors.AsType[*problem.Problem](err); is {
		return refusal.Sentence
	}
	if reason := safefile.Reason(err); reason != "" {
		return reason
	}
	return fmt.Sprintf("The disk reported: %v.", problem.Cause(err))
}

// settle puts the changes on disk, and then on record.
func (b *batch) settle(ctx context.Context) error {
	if err := errors.Join(b.flush(), b.gate.Step("record outcome")); err != nil {
		return err
	}
	err := b.store.WriteBehind(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		for _, g := range b.groups {
			if g[0].Outcome == Moving {
				continue
			}
			g.store(tx)
			if err := errors.Join(follow(tx, g), b.tell(tx, g)); err != nil {
				return err
			}
		}
		return nil
	})
	for _, g := range b.groups {
		if g[0].Outcome == Moving && g[0].Cause != nil {
			g[0].Detail = Reason(g[0].Cause)
		}
	}
	return errors.Join(err, ctx.Err())
}

func (b *batch) tell(tx *db.Tx, g group) error {
	for _, l := range g {
		for _, hook := range b.settled {
			if l.Outcome == Planned {
				break
			}
			if err := hook(tx, *l); err != nil {
				return err
			}
		}
	}
	return nil
}
