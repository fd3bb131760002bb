package removal

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// binDirectory is at the top of each managed folder, so a file gets there by a rename. Its dot keeps scans out.
const binDirectory = ".alcove-recycle"

// What the ledger calls a move into the bin, and out of it.
const (
	recycledLine filing.Outcome = "recycled"
	restoredLine filing.Outcome = "restored"
)

// binFile is a row of recycled_files.
type binFile struct {
	title, library db.ID
	root           string
	home           filing.Place
	size           int64
	travelsWith    string
	arrived        bool
	// excluded is the file as it was deleted, for as long as scans pass it over.
	excluded library.Exclusion
}

func (f binFile) inBin() filing.Place {
	return f.home.At(path.Join(binDirectory, f.title.String(), f.home.Path))
}

func (f binFile) absolute() string { return filepath.Join(f.root, filepath.FromSlash(f.home.Path)) }

// binFiles returns the rows, r, of the titles, t, that meet a condition. A sidecar comes after its file.
func binFiles(read db.Reader, condition string, args ...any) ([]binFile, error) {
	return db.Collect(read.Query(`
		SELECT t.id, t.library_id, f.path, f.id, r.relative_path, r.file_size, r.travels_with, r.recycled_at IS NOT NULL,
			e.source_id, coalesce(e.modified_ns, 0), e.content_hash
		FROM recycled_titles t JOIN recycled_files r ON r.recycled_title_id = t.id JOIN library_folders f ON f.id = r.source_id
		LEFT JOIN excluded_source_files e ON e.source_id = r.source_id AND e.relative_path = r.relative_path AND e.excluded_at = t.deleted_at
		WHERE `+condition+` ORDER BY t.id, f.id, coalesce(r.travels_with, r.relative_path), r.travels_with IS NOT NULL, r.relative_path`, args...),
		func(f *binFile) []any {
			return []any{
				&f.title, &f.library, &f.root, &f.home.Folder, &f.home.Path, &f.size, &f.travelsWith, &f.arrived,
				&f.excluded.FolderID, &f.excluded.ModifiedNS, &f.excluded.SHA256,
			}
		})
}

// together returns each file with its sidecars.
func together(files []binFile) (groups [][]binFile) {
	for _, f := range files {
		if last := len(groups) - 1; last >= 0 && groups[last][0].home == f.home.At(f.travelsWith) {
			groups[last] = append(groups[last], f)
		} else {
			groups = append(groups, []binFile{f})
		}
	}
	return groups
}

func dropRow(tx *db.Tx, title db.ID, home filing.Place) {
	tx.Exec(`DELETE FROM recycled_files WHERE recycled_title_id = ? AND source_id = ? AND relative_path = ?`, title, home.Folder, home.Path)
}

// pass is one run of an operation's job.
type pass struct {
	*Remover
	op      operations.Operation
	read    db.Reader
	permits map[db.ID]permitted
	flagged []operations.FlaggedFile
}

type permitted struct {
	safefile.Permit
	err error
}

// permit is leave to change a file's folder. One with no titles left looks to the gate the same whether
// or not its drive is there; here a file's absence counts for something, so a bare mount point is refused.
func (p *pass) permit(f binFile) (safefile.Permit, error) {
	given, asked := p.permits[f.home.Folder]
	if !asked {
		if given.Permit, given.err = p.Gate.Permit(p.read, f.home.Folder); given.err == nil && !library.Present(f.root, true) {
			if hasBin, _ := given.Exists(binDirectory); !hasBin {
				given.err = library.ErrAway
			}
		}
		p.permits[f.home.Folder] = given
	}
	return given.Permit, given.err
}

func (p *pass) flag(f binFile, reason string) {
	p.flagged = append(p.flagged, operations.FlaggedFile{Path: f.absolute(), Reason: reason, LibraryID: f.library})
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// carry makes the moves, each of which is that of one of leads.
func (p *pass) carry(ctx context.Context, leads []binFile, moves []filing.Move) error {
	lines, err := p.Filer.Carry(ctx, p.op.ID, moves)
	for i, line := range lines {
		if !line.Done() {
			p.flag(leads[i], line.Detail)
		}
	}
	return err
}

// recycle moves a deleted title's files to the bin. It leaves out one that has gone, and another that has taken its name.
func (p *pass) recycle(ctx context.Context) error {
	files, err := binFiles(p.read, `t.id = ? AND r.recycled_at IS NULL`, p.op.EntityID)
	if err != nil {
		return err
	}
	var leads, lapsed []binFile
	var moves []filing.Move
	for _, group := range together(files) {
		lead := group[0]
		permit, err := p.permit(lead)
		if err != nil {
			p.flag(lead, filing.Reason(err))
			continue
		}
		if lead.excluded.FolderID.IsZero() || lead.goneFrom(permit) {
			lapsed = append(lapsed, group...)
			continue
		}
		move := filing.Move{From: lead.home, To: lead.inBin(), Outcome: recycledLine}
		for _, sidecar := range group[1:] {
			if sidecar.goneFrom(permit) {
				lapsed = append(lapsed, sidecar)
			} else {
				move.Sidecars = append(move.Sidecars, filing.Sidecar{From: sidecar.home.Path, To: sidecar.inBin().Path})
			}
		}
		leads, moves = append(leads, lead), append(moves, move)
	}
	if len(lapsed) > 0 {
		err = p.Store.WriteBehind(ctx, func(tx *db.Tx) error {
			var err error
			for _, f := range lapsed {
				if dropRow(tx, f.title, f.home); !f.excluded.FolderID.IsZero() {
					library.Include(tx, f.home.Folder, f.home.Path)
					err = errors.Join(err, p.Scan(ctx, tx, f.home.Folder))
				}
			}
			return err
		})
	}
	defer p.tidyBins(leads) // a move that fails has made its directory
	return errors.Join(err, p.carry(ctx, leads, moves))
}

// goneFrom reports whether the file that the confirmation named has gone, or another has its name. A
// sidecar is known only by its size. Any other trouble is left for the move to report.
func (f binFile) goneFrom(permit safefile.Permit) bool {
	info, err := permit.Stat(f.home.Path)
	switch {
	case err != nil:
		return isAbsent(err)
	case info.Size() != f.size:
		return true
	case f.travelsWith != "" || info.ModTime().UnixNano() == f.excluded.ModifiedNS:
		return false
	case f.excluded.SHA256 == "":
		return true
	}
	now, err := permit.Digest(f.home.Path)
	return err != nil || now.SHA256 != f.excluded.SHA256
}

// restore moves them back. If a name has been taken since, the file and its sidecars are numbered.
func (p *pass) restore(ctx context.Context) error {
	files, err := binFiles(p.read, `t.id = ? AND r.recycled_at IS NOT NULL`, p.op.EntityID)
	if err != nil {
		return err
	}
	var leads []binFile
	var moves []filing.Move
	for _, group := range together(files) {
		if permit, err := p.permit(group[0]); err != nil {
			p.flag(group[0], filing.Reason(err))
		} else {
			leads, moves = append(leads, group[0]), append(moves, wayHome(permit, group))
		}
	}
	err = p.carry(ctx, leads, moves)
	p.tidyBins(files)
	return err
}

func wayHome(permit safefile.Permit, group []binFile) filing.Move {
	lead := group[0]
	taken := func(name string) bool {
		exists, _ := permit.Exists(name) // the move reports what is wrong
		return exists
	}
	for n := 1; ; n++ {
		move := filing.Move{From: lead.inBin(), To: lead.home.At(filing.Numbered(lead.home.Path, n)), Outcome: restoredLine}
		for _, f := range group[1:] {
			sidecar := filing.Sidecar{From: f.inBin().Path, To: f.home.Path}
			if n > 1 {
				sidecar.To = filing.Following(lead.home.Path, []string{path.Base(f.home.Path)}, move.To.Path)[0].To
			}
			move.Sidecars = append(move.Sidecars, sidecar)
		}
		if !taken(move.To.Path) && !slices.ContainsFunc(move.Sidecars, func(s filing.Sidecar) bool { return taken(s.To) }) {
			return move
		}
	}
}

// destroy removes the files whose time is up. Each row goes after its file, so none is ever left in a bin unlisted.
func (p *pass) destroy(ctx context.Context) error {
	files, err := binFiles(p.read, `t.expires_at <= ? AND NOT `+inHand, time.Now())
	if err != nil {
		return err
	}
	done := 0
	for batch := range slices.Chunk(files, 200) {
		var gone []binFile
		for _, f := range batch {
			permit, err := p.permit(f)
			if err == nil {
				err = permit.Remove(f.inBin().Path)
			}
			if err == nil || !f.arrived {
				gone = append(gone, f)
			} else {
				p.flag(f, filing.Reason(err))
			}
		}
		done += len(batch)
		err := p.Store.WriteBehind(ctx, func(tx *db.Tx) error {
			for _, f := range gone {
				dropRow(tx, f.title, f.home)
			}
			operations.Progress(tx, p.op.ID, done, len(files), "")
			return ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	p.tidyBins(files)
	return nil
}

// tidyBins removes the directories that files have left empty in a bin, and an empty bin. It reaches no other directory.
func (p *pass) tidyBins(files []binFile) {
	for _, f := range files {
		if permit, err := p.permit(f); err == nil {
			permit.RemoveEmptyFolders(path.Dir(f.inBin().Path), ".")
		}
	}
}

// settle keeps recycled_files true in the transaction that records a move, which may be a recovery's.
func (r *Remover) settle(tx *db.Tx, line filing.Line) error {
	absent := line.Outcome == filing.Skipped // a sidecar that was no longer there
	if title, home, found := whose(line.To); found && line.Done() {
		tx.Exec(`UPDATE recycled_files SET recycled_at = ? WHERE recycled_title_id = ? AND source_id = ? AND relative_path = ?`,
			tx.Now, title, home.Folder, home.Path)
		library.Include(tx, home.Folder, home.Path)
	} else if found && absent {
		dropRow(tx, title, home)
	}
	if title, home, found := whose(line.From); found && (line.Done() || absent) {
		dropRow(tx, title, home)
		return r.Scan(context.Background(), tx, home.Folder)
	}
	return nil
}

// whose is the reverse of inBin.
func whose(place filing.Place) (title db.ID, home filing.Place, found bool) {
	parts := strings.SplitN(place.Path, "/", 3)
	if len(parts) < 3 || parts[0] != binDirectory || title.UnmarshalText([]byte(parts[1])) != nil {
		return title, home, false
	}
	return title, place.At(parts[2]), true
}
