package importfolder

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// run is one go of the job.
type run struct {
	*Importer
	operation   db.ID
	folder      filing.Place
	permit      safefile.Permit
	done, total int
}

// carry moves one file that has been planned. What the disk refuses is that file's failure, and no error.
func (r *run) carry(ctx context.Context, f *file) error {
	if r.done++; f.state != Moving {
		return nil
	}
	return r.Filer.Holding(ctx, func(ctx context.Context) error {
		var still bool // a recovery may have finished it, or a person chosen another library
		err := r.Store.WriteBehind(ctx, func(tx *db.Tx) (err error) {
			operations.Progress(tx, r.operation, r.done-1, r.total, "Moving "+f.path)
			still, err = tx.Query(`SELECT 1 FROM import_files WHERE id = ? AND state = 'moving'`, f.id).Exists()
			return err
		})
		if !still || err != nil {
			return err
		}
		move, err := r.moveFor(ctx, f)
		if err != nil {
			f.state, f.reason = Failed, filing.Reason(err)
		}
		if f.state == Moving {
			lines, err := r.Filer.Carry(ctx, r.operation, []filing.Move{move})
			if err != nil || lines[0].Done() {
				return err
			}
			f.state, f.reason = Failed, lines[0].Detail
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return r.record(ctx, f)
	})
}

// moveFor decides, as the destination now stands, what is done with a file. If nothing is, it changes the file's state.
func (r *run) moveFor(ctx context.Context, f *file) (move filing.Move, err error) {
	move.From = r.folder.At(f.path)
	if info, err := r.Filer.Stat(ctx, move.From); err != nil {
		return move, err
	} else if info == nil || stampOf(info) != f.stamp {
		f.arrivesAgain()
		return move, nil
	}
	if !isMedia(f.path) {
		return r.moveForSidecar(ctx, f, move)
	}
	folders, err := library.Folders(r.Store.Read(ctx))
	i := slices.IndexFunc(folders, func(other library.Folder) bool { return other.ID == f.folder && other.Managed })
	if i < 0 {
		f.stays(Ready, "") // its destination has gone, so it is planned again
		return move, err
	}
	var ofLibrary []db.ID
	for _, other := range folders {
		if other.LibraryID == folders[i].LibraryID && !other.Removed && !folders[i].KeepsCopies {
			ofLibrary = append(ofLibrary, other.ID)
		}
	}
	var isCopy bool
	if move.To, isCopy, err = r.Filer.ExactCopy(ctx, move.From, ofLibrary); !isCopy && err == nil {
		move.To, isCopy, err = r.Filer.Vacancy(ctx, move.From, filing.Place{Folder: f.folder, Path: f.target}, folders[i].KeepsCopies)
	}
	switch {
	case isCopy:
		move.Action, move.Detail = filing.Discard, exactCopy
	case move.To.Path != f.target:
		move.Outcome, move.Detail = filing.MovedUniqueName, "Another file has its name, so it was given a number."
	case f.reason != "":
		move.Outcome, move.Detail = filing.MovedUniqueName, f.reason
	}
	return move, err
}

func (r *run) moveForSidecar(ctx context.Context, f *file, move filing.Move) (_ filing.Move, err error) {
	var hasCompany bool
	if move.To = (filing.Place{Folder: f.folder, Path: f.target}); f.target == "" {
		move.To, hasCompany, err = r.followOwner(ctx, f)
	} else {
		hasCompany, err = r.joinsMedia(ctx, f)
	}
	if f.state != Moving || err != nil {
		return move, err
	}
	taken, err := r.Filer.Stat(ctx, move.To)
	same := false
	if taken != nil {
		same, err = r.Filer.Same(ctx, move.From, move.To)
	}
	switch {
	case same:
		move.Action, move.Detail = filing.Discard, exactCopy
	case taken != nil:
		f.stays(Ignored, "The library has a different file of this name, which is never replaced.")
	case !hasCompany:
		f.stays(Ignored, "What it goes with is in the library already, in a place where this cannot join it.")
	default:
		move.Outcome = filing.SidecarMoved
	}
	return move, err
}

// followOwner finds the file that a sidecar is named after, though that may have left days ago, and the place beside it.
func (r *run) followOwner(ctx context.Context, f *file) (to filing.Place, hasCompany bool, err error) {
	// Every file that it could be named after starts as it does.
	dir, name := path.Split(f.path)
	start := dir + name[:max(strings.IndexAny(name, ".-_"), 0)]
	above, inSubs := filing.AboveSubs(f.path)
	if inSubs {
		start = strings.TrimPrefix(above+"/", "./")
	} else {
		above = path.Dir(f.path)
	}
	others, err := files(r.Store.Read(ctx), `path COLLATE NOCASE BETWEEN ? AND ? ORDER BY `+hasLeft+`, updated_at DESC`, start, start+"\xff")
	others = slices.DeleteFunc(others, func(other *file) bool { return !isMedia(other.path) || path.Dir(other.path) != above })
	var names []string
	for _, other := range others {
		names = append(names, path.Base(other.path))
	}
	if inSubs {
		slices.Sort(names)
		_, name = filing.Beside(f.path, slices.Compact(names), !isLoose(path.Join(above, name)))
	}
	namesakes := filing.Namesakes(append(names, name))
	i := slices.IndexFunc(others, func(other *file) bool { return len(namesakes[filing.StemKey(other.path)]) > 0 })
	if i < 0 {
		f.stays(Ignored, "No film, song or book came with it.")
		return to, false, err
	}
	owner := others[i]
	switch owner.state {
	case Imported, Duplicate:
	case Ready, Moving, Arriving:
		f.arrivesAgain()
		return to, false, nil
	default:
		f.stays(owner.state, owner.reason)
		return to, false, nil
	}
	to = filing.Place{Folder: owner.folder, Path: filing.Following(owner.path, []string{name}, owner.target)[0].To}
	if owner.folder.IsZero() {
		f.stays(Ignored, "The file that it goes with is no longer in the library.")
		return to, false, nil
	}
	there, err := r.Filer.Stat(ctx, to.At(owner.target))
	_, refusal := r.Permits.Permit(r.Store.Read(ctx), owner.folder)
	return to, there != nil && refusal == nil, err
}

// joinsMedia reports whether any media has gone to where a folder's own sidecar is bound. It waits for those that failed.
func (r *run) joinsMedia(ctx context.Context, f *file) (bool, error) {
	dir := strings.TrimPrefix(path.Dir(f.target)+"/", "./")
	bound, err := files(r.Store.Read(ctx), `target_folder_id = ? AND target_path >= ? AND target_path < ?`, f.folder, dir, dir+"\xff")
	bound = slices.DeleteFunc(bound, func(other *file) bool { return !isMedia(other.path) })
	if slices.ContainsFunc(bound, func(other *file) bool { return other.state == Imported || other.state == Duplicate }) {
		return true, err
	}
	if i := slices.IndexFunc(bound, func(other *file) bool { return other.state == Failed }); i >= 0 {
		f.state, f.reason = Failed, bound[i].reason
	}
	return false, err
}

// settled records that a file has left, in the transaction in which the ledger does. Nothing else reports success.
func settled(tx *db.Tx, l filing.Line) error {
	if l.From.Outside == "" || !l.Done() {
		return nil
	}
	state := Imported
	if l.Action == filing.Discard {
		state = Duplicate
	}
	operations.Unflag(tx, l.Operation, l.From.Path)
	tx.Exec(`
		UPDATE import_files SET state = ?, reason = ?, due_at = NULL, target_folder_id = (SELECT id FROM library_folders WHERE id = ?), target_path = ?, updated_at = ?
		WHERE path = ? AND `+isPresent, state, l.Detail, l.To.Folder, l.To.Path, tx.Now, l.From.Path)
	return nil
}

// tidy removes the directories that the run has emptied, but never a sub-folder that says what its files are.
func (r *run) tidy(ctx context.Context) error {
	lines, err := filing.Lines(r.Store.Read(ctx), `operation_id = ? AND outcome = intended AND action IN ('rename', 'discard')`, r.operation)
	if err != nil {
		return err
	}
	var dirs []string
	for _, l := range lines {
		for name := l.From.Path; !isLoose(name); name = path.Dir(name) {
			dirs = append(dirs, path.Dir(name))
		}
	}
	slices.Sort(dirs)
	for _, dir := range slices.Backward(slices.Compact(dirs)) {
		var names []string
		// A directory that cannot be listed, or removed, does no harm by staying.
		_ = r.permit.Read(dir, func(opened *os.File) (err error) {
			names, err = opened.Readdirnames(-1)
			return err
		})
		if slices.ContainsFunc(names, func(name string) bool { return !isClutter(name) }) {
			continue
		}
		for _, name := range names {
			_ = r.permit.Remove(path.Join(dir, name))
		}
		if r.permit.IsEmptyFolder(dir) {
			_ = r.permit.Remove(dir)
		}
	}
	return nil
}
