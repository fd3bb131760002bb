package merge

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// mergeFile takes one file over. What the disk refuses is that file's failure, and no error.
func (r *run) mergeFile(ctx context.Context, f file) error {
	move, isCopy, err := r.moveFor(ctx, f)
	reason := ""
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		reason = filing.Reason(err)
	case isCopy:
		reason, err = r.passOver(ctx, move)
		if reason == "" {
			return err
		}
	default:
		if reason, err = r.carry(ctx, move); reason == "" {
			return err
		}
	}
	return r.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		operations.Flag(tx, r.operation, operations.FlaggedFile{Path: f.path, Reason: reason, EntityID: f.id})
		return nil
	})
}

// carry returns why a move failed, if it did.
func (r *run) carry(ctx context.Context, move filing.Move) (reason string, err error) {
	lines, err := r.Filer.Carry(ctx, r.operation, []filing.Move{move})
	if err != nil || lines[0].Done() {
		return "", err
	}
	return lines[0].Detail, nil
}

func (r *run) moveFor(ctx context.Context, f file) (move filing.Move, isCopy bool, err error) {
	move = filing.Move{From: filing.Place{Folder: r.source.ID, Path: f.path}, Asset: f.id, Action: filing.Rename, Merging: true}
	if !r.target.KeepsCopies {
		move.To, isCopy, err = r.Filer.ExactCopy(ctx, move.From, []db.ID{r.target.ID})
	}
	if !isCopy && err == nil {
		move.To, isCopy, err = r.Filer.Vacancy(ctx, move.From, filing.Place{Folder: r.target.ID, Path: f.name.Path}, r.target.KeepsCopies)
	}
	if err != nil {
		return move, false, err
	}
	numbered := filing.MovedUniqueName
	if r.mode == ByCopy {
		move.Action, numbered = filing.Copy, filing.CopiedUniqueName
	}
	switch {
	case isCopy:
	case f.unnameable:
		move.Outcome, move.Detail = filing.MergedForReview, "It cannot be named yet, so it keeps the path that it had."
	case move.To.Path != f.name.Path:
		move.Outcome, move.Detail = numbered, "Another file has its name, so it was given a number."
	}
	move.Sidecars, err = r.sidecarsFor(ctx, f, move)
	return move, isCopy, err
}

// sidecarsFor lists the file's own sidecars, and those of a directory that is its title's alone. One
// whose name the target has stays behind, unless this is a move and the two are the same.
func (r *run) sidecarsFor(ctx context.Context, f file, move filing.Move) (going []filing.Sidecar, err error) {
	var all []filing.Sidecar
	name := filing.Name{Path: move.To.Path, Home: f.name.Home}
	for dir := path.Dir(f.path); ; dir = path.Dir(dir) {
		listed, err := r.list(ctx, move.From.At(dir))
		if err != nil {
			return nil, err
		}
		if dir == path.Dir(f.path) {
			all = filing.Following(f.path, listed.namesakes[filing.StemKey(f.path)], move.To.Path)
			for _, subtitle := range listed.subs[filing.StemKey(f.path)] {
				all = append(all, filing.Sidecar{From: subtitle.From, To: filing.Following(f.path, []string{subtitle.To}, move.To.Path)[0].To})
			}
		}
		for _, other := range listed.unowned {
			switch from := path.Join(dir, other); {
			case !r.named:
				all = append(all, filing.Sidecar{From: from, To: filing.LegalPath(from)})
			case f.unnameable:
				all = append(all, filing.Sidecar{From: from, To: path.Join(r.forReview(), filing.LegalPath(from))})
			case name.Home != "" && r.titleIn[dir] == f.top:
				all = append(all, filing.Sidecar{From: from, To: name.ForFolderSidecar(from)})
			}
		}
		if dir == "." || path.Dir(dir) == "." || (r.named && !filing.IsPartOfTitle(dir)) {
			break
		}
	}
	for _, sidecar := range all {
		var taken fs.FileInfo
		if left, err := r.Filer.Stat(ctx, move.From.At(sidecar.From)); left == nil && err == nil {
			continue // it has gone with another file
		}
		if taken, err = r.Filer.Stat(ctx, move.To.At(sidecar.To)); taken != nil && r.mode == ByMove {
			var same bool
			if same, err = r.Filer.Same(ctx, move.From.At(sidecar.From), move.To.At(sidecar.To)); same {
				sidecar.Action, taken = filing.Discard, nil
			}
		}
		if err != nil {
			return nil, err
		}
		if taken == nil && !slices.ContainsFunc(going, func(other filing.Sidecar) bool { return other.To == sidecar.To }) {
			sidecar.Action = cmp.Or(sidecar.Action, move.Action)
			going = append(going, sidecar)
		}
	}
	return going, nil
}

// listing is the sidecars of a directory: those named after a file, and the rest.
type listing struct {
	namesakes map[string][]string
	unowned   []string
	// subs has, by the same keys, those in a folder such as Subs, with the names that they would have beside their videos.
	subs map[string][]filing.Sidecar
}

// list reads each directory once, since one may hold thousands of titles.
func (r *run) list(ctx context.Context, dir filing.Place) (listing, error) {
	if known, found := r.listings[dir.Path]; found {
		return known, nil
	}
	names, err := r.Filer.Names(ctx, dir)
	if err != nil {
		return listing{}, err
	}
	slices.Sort(names)
	listed, owned := listing{namesakes: filing.Namesakes(names), subs: map[string][]filing.Sidecar{}}, map[string]bool{}
	for _, sidecars := range listed.namesakes {
		for _, name := range sidecars {
			owned[name] = true
		}
	}
	for _, name := range names {
		if !owned[name] && filing.Travels(name) && !isPlaylist(name) {
			listed.unowned = append(listed.unowned, name)
		}
	}
	subtitles, err := r.Filer.Subs(ctx, dir)
	if err != nil {
		return listing{}, err
	}
	for _, subtitle := range subtitles {
		if video, name := filing.Beside(subtitle, names, !r.titleIn[dir.Path].IsZero()); video != "" {
			listed.subs[filing.StemKey(video)] = append(listed.subs[filing.StemKey(video)], filing.Sidecar{From: subtitle, To: name})
		}
	}
	r.listings[dir.Path] = listed
	return listed, nil
}

// isPlaylist is true of a file that lists others by the paths that they are about to lose.
func isPlaylist(name string) bool {
	return slices.Contains([]string{".m3u", ".m3u8"}, filing.Fold(path.Ext(name)))
}

// passOver sees to a file that the target has an exact copy of. Its sidecars go first, since once it has no row it is not looked at again.
func (r *run) passOver(ctx context.Context, move filing.Move) (reason string, err error) {
	for _, sidecar := range move.Sidecars {
		alone := filing.Move{From: move.From.At(sidecar.From), To: move.To.At(sidecar.To), Action: sidecar.Action, Merging: true}
		alone.Outcome = map[filing.Action]filing.Outcome{filing.Copy: filing.SidecarCopied, filing.Rename: filing.SidecarMoved, filing.Discard: sidecarRemoved}[alone.Action]
		if reason, err = r.carry(ctx, alone); reason != "" || err != nil {
			return reason, err
		}
	}
	const detail = "The target has an exact copy."
	if r.mode == ByMove {
		return r.carry(ctx, filing.Move{From: move.From, To: move.To, Action: filing.Discard, Detail: detail, Merging: true})
	}
	info, err := r.Filer.Stat(ctx, move.From)
	if info == nil {
		return filing.Reason(cmp.Or(err, fs.ErrNotExist)), nil
	}
	return "", r.Store.Write(ctx, "", func(tx *db.Tx) error {
		filing.Note(tx, r.operation, filing.Line{Asset: move.Asset, From: move.From, To: move.To, Outcome: filing.DuplicateSkipped, Detail: detail, Merging: true})
		if err := exclude(tx, move.Asset, move.From, info.ModTime().UnixNano()); err != nil {
			return err
		}
		return r.giveWay(tx, move.From, move.To)
	})
}

const sidecarRemoved filing.Outcome = "sidecar_removed"

// settled runs in the transaction that records a move's outcome, after a recovery too.
func (m *Merger) settled(tx *db.Tx, l filing.Line) error {
	if !l.Merging || !l.Done() || l.Lead != 0 {
		return nil
	}
	operations.Unflag(tx, l.Operation, l.From.Path)
	switch {
	case l.Action == filing.Copy && !l.Asset.IsZero():
		return exclude(tx, l.Asset, l.From, l.Stamp.ModifiedNS)
	case l.Outcome == filing.DuplicateRemoved:
		return m.giveWay(tx, l.From, l.To)
	}
	return nil
}

// exclude keeps scans off an original, which would otherwise come back as a second file of its title.
func exclude(tx *db.Tx, asset db.ID, original filing.Place, modifiedNS int64) error {
	e := library.Exclusion{FolderID: original.Folder, Path: original.Path, ModifiedNS: modifiedNS, Reason: library.Merged}
	found, err := tx.Query(`
		SELECT a.file_size_bytes, a.fingerprint, w.title FROM media_assets a JOIN editions e ON e.id = a.edition_id JOIN works w ON w.id = e.work_id
		WHERE a.id = ?`, asset).Find(&e.Size, &e.SHA256, &e.Title)
	if found {
		library.Exclude(tx, e)
	}
	return err
}

// giveWay puts a file's exact copy in its place. What people did with a title that is left with no file passes to the copy's.
func (m *Merger) giveWay(tx *db.Tx, from, to filing.Place) error {
	id, err := catalog.FileAt(tx, from.Folder, path.Dir(from.Path), path.Base(from.Path))
	twin, failure := catalog.FileAt(tx, to.Folder, path.Dir(to.Path), path.Base(to.Path))
	known, fault := catalog.FileByID(tx, id)
	if err = cmp.Or(err, failure, fault); err != nil || len(known) == 0 {
		return err
	}
	if _, err := library.NoteMove(tx, from.Folder, path.Dir(from.Path), -1); err != nil {
		return err
	}
	if twin.IsZero() { // no scan has seen the copy
		directory, err := library.NoteMove(tx, to.Folder, path.Dir(to.Path), 1)
		catalog.Refile(tx, id, directory, path.Base(to.Path), 0)
		return err
	}
	// Playlists find a track by the paths that the ledger says it has had.
	tx.Exec(`
		UPDATE folder_organise_log SET asset_id = ?1
		WHERE old_path = ?2 COLLATE NOCASE AND old_path = ?2 AND +source_id = ?3 AND outcome IN ('duplicate_skipped', 'duplicate_removed')`,
		twin, from.Path, from.Folder)
	const inOrder = `SELECT o.work_id FROM work_owned_assets o JOIN works w ON w.id = o.work_id WHERE o.asset_id = ? ORDER BY w.position, w.id`
	works, err := db.Column[db.ID](tx.Query(inOrder, id))
	heirs, failure := db.Column[db.ID](tx.Query(inOrder, twin))
	_, fault = catalog.Detach(tx, known[0])
	if err = cmp.Or(err, failure, fault); err != nil || len(heirs) == 0 {
		return err
	}
	for i, work := range works {
		if err := m.Keeper.Tidy(tx, work, heirs[min(i, len(heirs)-1)]); err != nil {
			return err
		}
	}
	return nil
}
