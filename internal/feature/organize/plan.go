package organize

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

const titlesBetweenReports = 250

var (
	errStopped = errors.New("the run was paused or cancelled")
	// several stands for the title of a directory that holds more than one.
	several = db.ID{1}
)

// file is one that the catalogue has in the folder.
type file struct {
	id, work, title  db.ID
	path             string
	size, sampleHash int64
	extra            bool
	// held is why it is not to be named yet: the outcome and the reason.
	held   filing.Outcome
	reason string

	subject filing.Subject
	// plainName is the path that it would have had, were that free.
	plainName string
	// move is nil for a file that stays.
	move *filing.Move
}

// entry is a move, or else a note, for the ledger.
type entry struct {
	move *filing.Move
	note filing.Line
}

func (e entry) store(tx *db.Tx, run db.ID) {
	if e.move != nil {
		filing.Plan(tx, run, *e.move)
	} else {
		filing.Note(tx, run, e.note)
	}
}

func (e entry) waits() bool {
	return e.note.Outcome == filing.NeedsReview || e.note.Outcome == filing.QueuedForIdentification
}

// planner works out a folder's moves, a title at a time. It changes nothing.
type planner struct {
	tree
	read     db.Reader
	folder   library.Folder
	template filing.Template
	permit   safefile.Permit
	// wanted picks the files to plan for. It is nil for all.
	wanted func(db.ID) bool

	titles [][]*file
	// holder has each file by its path, and by the one planned for it.
	holder map[string]*file
	// beside and below give the title whose files are in a directory, and in or under it.
	beside, below map[string]db.ID
	// homes holds the directories that have been given to a title.
	homes map[string]bool
	// given counts, for a directory's name, how many of its numbers from the first on are in homes.
	given   map[string]int
	entries []entry
}

func (o *Organiser) newPlanner(ctx context.Context, folder db.ID, wanted func(db.ID) bool) (p *planner, err error) {
	p = &planner{
		tree: tree{dirs: map[string]*directory{}}, read: o.Store.Read(ctx), wanted: wanted,
		holder: map[string]*file{}, beside: map[string]db.ID{}, below: map[string]db.ID{}, homes: map[string]bool{}, given: map[string]int{},
	}
	if p.folder, err = library.FolderByID(p.read, folder); err != nil {
		return nil, err
	}
	var named bool
	if p.template, named, err = filing.TemplateOf(p.read, p.folder.LibraryID); !named {
		return p, err // it has become another kind, and there is nothing to plan
	}
	if p.permit, err = o.Gate.Permit(p.read, folder); err != nil {
		return nil, err
	}
	p.permit = p.permit.Batch()
	return p, p.load()
}

// load reads the folder's files in one query, and sorts them into titles.
func (p *planner) load() error {
	enrolling, err := jobs.Busy(p.read, jobs.Lookups)
	if err != nil {
		return err
	}
	var files []*file
	err = p.read.Query(`
		SELECT a.id, w.id, coalesce(up.parent_id, up.id, w.id), iif(d.path = '.', '', d.path || '/') || a.file_name,
			a.file_size_bytes, a.sample_hash, e.is_extra, w.ready_at IS NULL OR u.asset_id IS NOT NULL, w.library_id IS ?2,
			iif(s.enabled, coalesce(j.outcome, iif(iif(j.work_id IS NULL, ?3, j.next_retry_at IS NOT NULL AND j.last_tried_at IS NULL), 'queued', '')), '')
		FROM library_directories d CROSS JOIN media_assets a ON a.directory_id = d.id
		CROSS JOIN editions e ON e.id = a.edition_id CROSS JOIN works w ON w.id = e.work_id LEFT JOIN works up ON up.id = w.parent_id
		LEFT JOIN unmatched_assets u ON u.asset_id = a.id LEFT JOIN lookup_settings s
		LEFT JOIN identity_jobs j ON j.work_id = coalesce(up.parent_id, up.id, w.id)
		WHERE d.folder_id = ?1 AND a.missing_since IS NULL`, p.folder.ID, p.folder.LibraryID, enrolling).Each(func(row db.Row) error {
		f := &file{}
		var unknown, ours bool
		var lookup string
		err := row.Scan(&f.id, &f.work, &f.title, &f.path, &f.size, &f.sampleHash, &f.extra, &unknown, &ours, &lookup)
		switch {
		case !ours:
			f.held, f.reason = filing.Skipped, "Its title is in another library."
		case unknown:
			f.held, f.reason = filing.NeedsReview, "Nothing says what it is."
		case lookup == "no_match":
			f.held, f.reason = filing.NeedsReview, "It is unmatched. Match it, or keep it as it is, first."
		case lookup == "needs_review":
			f.held, f.reason = filing.NeedsReview, "Its match needs review."
		case lookup == "queued":
			f.held, f.reason = filing.QueuedForIdentification, "It has not been looked up yet."
		}
		files = append(files, f)
		return err
	})
	slices.SortFunc(files, func(a, b *file) int { return strings.Compare(a.path, b.path) })
	place := map[db.ID]int{}
	own := func(owners map[string]db.ID, dir string, title db.ID) {
		if owner := owners[dir]; !owner.IsZero() && owner != title {
			title = several
		}
		owners[dir] = title
	}
	for _, f := range files {
		i, known := place[f.title]
		if !known {
			i, place[f.title], p.titles = len(p.titles), len(p.titles), append(p.titles, nil)
		}
		p.titles[i], p.holder[f.path] = append(p.titles[i], f), f
		own(p.beside, path.Dir(f.path), f.title)
		for dir := f.path; dir != "."; {
			dir = path.Dir(dir)
			own(p.below, dir, f.title)
		}
	}
	return err
}

// planAll fills entries. report says whether to go on.
func (p *planner) planAll(ctx context.Context, report func(done, total int) (bool, error)) (err error) {
	if p.root, err = os.OpenRoot(p.folder.Path); err != nil {
		return err
	}
	defer p.root.Close()
	defer p.permit.Flush() // it has only looked
	if p.wanted == nil {   // arrivals are not worth listing every directory for
		p.holdLinked(".")
	}
	for i, files := range p.titles {
		if i%titlesBetweenReports == 0 {
			if goOn, err := report(i, len(p.titles)); !goOn {
				return cmp.Or(err, errStopped)
			}
		}
		if err := p.planTitle(ctx, files); err != nil {
			return err
		}
	}
	p.explainChains()
	return nil
}

// holdLinked keeps in place the files to which links in or below a directory lead.
func (p *planner) holdLinked(dir string) {
	d := p.dir(dir)
	if d.shut {
		return
	}
	for _, entry := range d.entries {
		switch name := path.Join(dir, entry.Name()); {
		case library.IsLitter(entry.Name()):
		case entry.IsDir():
			p.holdLinked(name)
		case entry.Type()&os.ModeSymlink != 0:
			// A link that leads nowhere, or out of the folder, holds nothing.
			resolved, _ := filepath.EvalSymlinks(filepath.Join(p.folder.Path, filepath.FromSlash(name)))
			within, _ := filepath.Rel(p.folder.Path, resolved)
			if target := p.holder[filepath.ToSlash(within)]; target != nil {
				target.held, target.reason = filing.Skipped, "A link in this folder leads to it, and would be broken."
			}
		}
	}
}

// explainChains tells which numbered names are needed only until this run has freed the plain ones.
func (p *planner) explainChains() {
	for _, f := range slices.Concat(p.titles...) {
		if other := p.holder[f.plainName]; other != nil && other.path == f.plainName && other.move != nil && f.move != nil && f.move.Outcome == filing.MovedUniqueName {
			f.move.Detail = "The file that has its name is moving too. Organise again afterwards, and it loses the number."
		}
	}
}

func (p *planner) at(name string) filing.Place { return filing.Place{Folder: p.folder.ID, Path: name} }

func (p *planner) note(f *file, name string, outcome filing.Outcome, detail string) {
	p.entries = append(p.entries, entry{note: filing.Line{Asset: f.id, From: p.at(name), Outcome: outcome, Detail: detail}})
}

func (p *planner) planTitle(ctx context.Context, all []*file) (err error) {
	subjects := filing.NewSubjects(p.read)
	var files []*file
	for _, f := range all {
		if p.wanted != nil && !p.wanted(f.id) {
			continue
		}
		if f.held != "" {
			p.note(f, f.path, f.held, f.reason)
			continue
		}
		if f.subject, err = subjects.Of(f.id); err != nil {
			return err
		}
		f.subject.Cut = f.subject.Cut || len(p.sheetsOf(f.path)) > 0
		files = append(files, f)
	}
	if len(files) == 0 {
		return nil
	}
	// The title itself takes its name, and its directory's sidecars, before any extra does.
	slices.SortStableFunc(files, func(a, b *file) int { return compareBool(a.extra, b.extra) })
	home, nth := p.homeOf(files[0], all)
	company := newCompany(p)
	for _, f := range files {
		if err := p.planFile(ctx, f, p.template.Name(f.subject, nth), company); err != nil {
			return err
		}
	}
	company.share(all)
	p.bringTheRest(all, files, home)
	for _, f := range files {
		f.subject = filing.Subject{} // or every title's details would be held to the end
	}
	return nil
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	default:
		return -1
	}
}

// homeOf finds the first of a title's numbered directories that is no other title's.
func (p *planner) homeOf(first *file, all []*file) (home string, nth int) {
	name := p.template.Name(first.subject, 1)
	if name.Home == "" {
		return "", 1
	}
	key := filing.Fold(name.Home)
	for nth = p.given[key] + 1; ; nth++ {
		home, _ = p.spell(name.Nth(nth).Home)
		isThere := func(f *file) bool { return strings.HasPrefix(f.path, home+"/") }
		free := !p.homes[filing.Fold(home)] && (p.below[home].IsZero() || slices.ContainsFunc(all, isThere))
		if free {
			p.homes[filing.Fold(home)] = true
		}
		if nth == p.given[key]+1 && p.homes[filing.Fold(home)] {
			p.given[key] = nth
		}
		if free {
			return home, nth
		}
	}
}

func (p *planner) planFile(ctx context.Context, f *file, name filing.Name, company *company) error {
	if name.Refusal != "" {
		p.note(f, f.path, filing.NotMoved, name.Refusal)
		return nil
	}
	move := &filing.Move{From: p.at(f.path), Asset: f.id}
	for n := 1; move.To.Path == ""; n++ {
		to, used := p.spell(filing.Numbered(name.Path, n))
		f.plainName = cmp.Or(f.plainName, to)
		if to == f.path || (used && p.holder[to] == f) {
			p.note(f, f.path, filing.AlreadyCorrect, "")
			return nil
		}
		if !used && company.fits(f, to) {
			move.To = p.at(to)
			if n > 1 {
				move.Outcome, move.Detail = filing.MovedUniqueName, cmp.Or(move.Detail, "A different file has the name that it would have had.")
			}
		} else if twin := p.holder[to]; twin != nil {
			spare, why, err := p.isSpare(ctx, f, twin)
			if move.Detail = cmp.Or(why, move.Detail); err != nil {
				return err
			}
			if spare {
				move.To, move.Action = p.at(to), filing.Discard
			}
		}
	}
	if refusal := p.refusal(move); refusal != "" {
		p.note(f, f.path, filing.Skipped, refusal)
		return nil
	}
	if f.move = move; move.Action != filing.Discard {
		p.take(move.To.Path)
		p.holder[move.To.Path] = f
	}
	company.follow(f)
	p.entries = append(p.entries, entry{move: move})
	return nil
}

// refusal says now what would stop a move later.
func (p *planner) refusal(move *filing.Move) string {
	if entry, there := p.dir(path.Dir(move.From.Path)).entry(path.Base(move.From.Path)); !there {
		return filing.Reason(os.ErrNotExist)
	} else if !entry.Type().IsRegular() {
		return filing.Reason(safefile.ErrLink)
	}
	if err := cmp.Or(p.permit.Allows(move.From.Path), p.permit.Allows(move.To.Path)); err != nil {
		return filing.Reason(err)
	}
	if !p.scanned(move.To.Path) {
		return "Its new place cannot be read, or is one that an ignore file hides."
	}
	return ""
}

func (p *planner) areOneFile(a, b *file) bool {
	infoA, errA := p.permit.Stat(a.path)
	infoB, errB := p.permit.Stat(b.path)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// isSpare reports whether a file can go because twin is an exact copy. why is empty if it is no copy.
func (p *planner) isSpare(ctx context.Context, f, twin *file) (spare bool, why string, err error) {
	if f.work != twin.work || f.size != twin.size || f.sampleHash != twin.sampleHash || f.subject.Parts > 1 {
		return false, "", nil
	}
	if p.areOneFile(f, twin) {
		return false, "It is a second name of the same file, which takes no room and may be another program's, so both are kept.", nil
	}
	own, errOwn := p.permit.Digest(f.path)
	other, errOther := p.permit.Digest(twin.path)
	if errOwn != nil || errOther != nil || own != other {
		return false, "", ctx.Err() // what cannot be read is not known to be a copy
	}
	if p.folder.KeepsCopies {
		return false, "It is an exact copy, and this folder keeps both.", nil
	}
	marked, err := filing.IsMarked(p.read, f.id)
	if marked || err != nil {
		return false, "It is an exact copy, but someone has a place or a mark in it, so both are kept.", err
	}
	return true, "It is an exact copy, by SHA-256, of the file that has this name.", nil
}
