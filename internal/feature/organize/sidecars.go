package organize

import (
	"path"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/format/filename"
	"github.com/alcove-library/alcove/internal/format/lore"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// company plans the sidecars that are named after one title's files. Two formats of a book may share one.
type company struct {
	*planner
	// source has the sidecar that is to have each path.
	source map[string]string
	// firstEntry is where the title's entries begin.
	firstEntry int
}

func newCompany(p *planner) *company { return &company{p, map[string]string{}, len(p.entries)} }

func (c *company) sidecarsOf(f *file, to string) []filing.Sidecar {
	namesakes := c.dir(path.Dir(f.path)).namesakes[filing.StemKey(f.path)]
	sidecars := filing.Following(f.path, namesakes, to)
	for _, sheet := range c.sheetsOf(f.path) {
		if !slices.Contains(namesakes, sheet) {
			sidecars = append(sidecars, filing.Sidecar{From: path.Join(path.Dir(f.path), sheet), To: path.Join(path.Dir(to), sheet)})
		}
	}
	return sidecars
}

// fits reports whether the names of a file's sidecars are free beside to.
func (c *company) fits(f *file, to string) bool {
	return !slices.ContainsFunc(c.sidecarsOf(f, to), func(s filing.Sidecar) bool {
		spelled, used := c.spell(s.To)
		return used && spelled != s.From && c.source[spelled] != s.From
	})
}

// follow gives a file's move its sidecars. Those of a removed copy go to the one that is kept, or stay if it has its own.
func (c *company) follow(f *file) {
	for _, s := range c.sidecarsOf(f, f.move.To.Path) {
		to, used := c.spell(s.To)
		switch {
		case to == s.From || c.source[to] == s.From:
		case used || c.permit.Allows(s.From) != nil:
			c.note(f, s.From, filing.NotMoved, "Its name is taken there, or it is protected.")
		default:
			c.take(to)
			c.source[to] = s.From
			f.move.Sidecars = append(f.move.Sidecars, filing.Sidecar{From: s.From, To: to, Action: filing.Rename})
		}
	}
}

// share makes a copy of each sidecar that a file which stays, or one that moves later, still needs.
func (c *company) share(all []*file) {
	beside := func(name string) string { return path.Join(path.Dir(name), filing.StemKey(name)) }
	staying := map[string]bool{}
	for _, f := range all {
		if f.move == nil || beside(f.move.To.Path) == beside(f.path) {
			staying[beside(f.path)] = true
		}
	}
	needed := map[string]bool{}
	for _, e := range slices.Backward(c.entries[c.firstEntry:]) {
		if e.move == nil {
			continue
		}
		for i, s := range e.move.Sidecars {
			if needed[s.From] || staying[beside(e.move.From.Path)] {
				e.move.Sidecars[i].Action = filing.Copy
			}
			needed[s.From] = true
		}
	}
}

// bringTheRest sends along what lies in a title's own directories and is named after none of its files:
// its cover and movie.nfo, a folder of scans, a show's poster. home is its new directory, or empty.
func (p *planner) bringTheRest(all, planned []*file, home string) {
	// A directory is left behind only if no file of the title stays in or under it.
	occupied := map[string]bool{}
	for _, f := range all {
		for dir := f.path; f.move == nil && dir != "."; {
			dir = path.Dir(dir)
			occupied[dir] = true
		}
	}
	done := map[string]bool{}
	bring := func(f *file, from, to string) {
		if !done[from] && from != to {
			p.bringDirectory(f, from, to, occupied[from])
		}
		done[from] = true
	}
	for _, f := range planned {
		from := path.Dir(f.path)
		if f.move == nil || home == "" || p.beside[from] != f.title {
			continue
		}
		switch old := p.oldHome(f); {
		case old == from && f.extra && !done[from]: // it may be the extras' own directory
			bring(f, from, path.Dir(f.move.To.Path))
		case old == from:
			bring(f, from, home)
		default:
			bring(f, old, home)
			bring(f, from, path.Dir(f.move.To.Path))
		}
	}
}

// oldHome is the directory whose sidecars speak for a file's whole title: its own, or the one above a disc or a season.
func (p *planner) oldHome(f *file) string {
	dir := path.Dir(f.path)
	above := path.Dir(dir)
	if dir == "." || p.below[above] != f.title {
		return dir
	}
	if p.folder.Kind != library.TV {
		if rest, _, isDisc := filename.DiscFolder(path.Base(dir)); isDisc && rest == "" {
			return above
		}
		return dir
	}
	describes := func(dir string) bool { return p.dir(dir).spelled["tvshow.nfo"] != "" }
	show := fold.Key(filename.Episode(f.path, filename.NewSiblings(nil)).Series)
	named := func(dir string) bool { return show != "" && strings.HasPrefix(fold.Key(path.Base(dir)), show) }
	if describes(dir) || (named(dir) && !named(above) && !describes(above)) {
		return dir
	}
	return above
}

// bringDirectory adds a directory's loose files to the move of f. Where the title keeps files
// there, or shares it with others, only what a scan reads goes, and in the first case as a copy.
func (p *planner) bringDirectory(f *file, from, to string, occupied bool) {
	d, whole := p.dir(from), from != "." && !occupied && p.below[from] == f.title
	attached := map[string]bool{}
	for stem, names := range d.namesakes {
		for _, name := range slices.Concat(names, d.sheets[stem]) {
			attached[name] = true
		}
	}
	for _, entry := range d.entries {
		name, source := entry.Name(), path.Join(from, entry.Name())
		speaks := titles.ReachesDown(name) || strings.EqualFold(name, "ComicInfo.xml") || mediafile.Extension(name) == "cue"
		if attached[name] || library.IsLitter(name) || (!whole && !speaks) || !p.below[source].IsZero() || p.permit.Allows(source) != nil {
			continue
		}
		target, used := p.spell(path.Join(to, name))
		if mediafile.Extension(name) == "cue" && from == path.Dir(f.path) { // a disc's, which may be below the title's directory
			target, used = p.spell(path.Join(path.Dir(f.move.To.Path), name))
		}
		switch {
		case entry.IsDir():
			if !p.dir(source).shut && !strings.HasPrefix(to+"/", source+"/") {
				p.bringLoose(f, source, target)
			}
		case !entry.Type().IsRegular() || titles.Wanted(p.folder.Kind, name) || lore.IsLoreFile(name):
		case used && occupied:
		case used:
			p.note(f, source, filing.NotMoved, "Its name is taken in the title's new folder.")
		default:
			p.take(target)
			sidecar := filing.Sidecar{From: source, To: target, Action: filing.Rename}
			if occupied {
				sidecar.Action = filing.Copy
			}
			f.move.Sidecars = append(f.move.Sidecars, sidecar)
		}
	}
}

// bringLoose is bringDirectory for one that holds no file of the library's.
func (p *planner) bringLoose(f *file, from, to string) {
	p.below[from] = f.title
	p.bringDirectory(f, from, to, false)
	delete(p.below, from)
}
