package importfolder

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
)

// keepTitlesWhole mends the names of each album and audiobook as a whole, which were given a directory at a time.
func (p *planning) keepTitlesWhole(ctx context.Context, from filing.Place, parcel []*file) {
	byHome := map[filing.Place][]*file{}
	for _, f := range parcel {
		if home := p.named[f].Home; home != "" && (f.kind == library.Music || f.kind == library.Audiobooks) {
			byHome[filing.Place{Folder: f.folder, Path: home}] = append(byHome[filing.Place{Folder: f.folder, Path: home}], f)
		}
	}
	for home, parts := range byHome {
		hasDiscs := slices.ContainsFunc(parts, func(f *file) bool { return filing.IsPartOfTitle(path.Dir(f.target)) })
		for _, f := range parts {
			if name := p.named[f]; hasDiscs && path.Dir(name.Path) == name.Home {
				name.Path = path.Join(name.Home, "Disc 1", path.Base(name.Path))
				p.named[f] = name
			}
		}
		nth := 1
		for p.holdsAnotherRecording(ctx, from, home, parts, nth) {
			nth++
		}
		for _, f := range parts {
			p.named[f] = p.named[f].Nth(nth)
			f.target = p.named[f].Path
		}
	}
}

// holdsAnotherRecording keeps two recordings of one title out of one directory, where they would play as one.
// A disk that cannot be read counts as empty here: the move then reports it.
func (p *planning) holdsAnotherRecording(ctx context.Context, from, home filing.Place, parts []*file, nth int) (clashes bool) {
	for _, f := range parts {
		to := home.At(p.named[f].Nth(nth).Path)
		if same, _ := p.Filer.Same(ctx, from.At(f.path), to); same {
			return false
		}
		if f.kind == library.Audiobooks {
			names, _ := p.Filer.Names(ctx, to.At(path.Dir(to.Path)))
			clashes = clashes || slices.ContainsFunc(names, isMedia)
		} else if taken, _ := p.Filer.Stat(ctx, to); taken != nil {
			clashes = true
		}
	}
	return clashes
}

// planOthers sees to what is not media. A sidecar of one file gets no target here, since it follows that file wherever that ends up.
func (p *planning) planOthers(dir string, parcel []*file) {
	var names []string
	for _, f := range p.byDirectory[dir] {
		names = append(names, path.Base(f.path))
	}
	owned := map[string]bool{}
	for _, sidecars := range filing.Namesakes(names) {
		for _, name := range sidecars {
			owned[name] = true
		}
	}
	for i, f := range p.byDirectory[dir] {
		switch {
		case isMedia(f.path):
		case !isSidecar(f.path):
			f.stays(Ignored, "It is no film, song or book, nor anything that Alcove keeps beside one.")
		case owned[names[i]] || dir == "." || !isFolderSidecar(names[i]):
			f.stays(Moving, "")
		default:
			p.planFolderSidecar(f, parcel)
		}
	}
}

// isFolderSidecar leaves out subtitles and lyrics, which mean nothing apart from the file that they are named after.
func isFolderSidecar(name string) bool {
	return !slices.Contains([]string{".srt", ".ass", ".ssa", ".vtt", ".sub", ".idx", ".sup", ".lrc"}, strings.ToLower(path.Ext(name)))
}

// planFolderSidecar sends such a file as cover.jpg or tvshow.nfo along, if the media in and below its directory are one title.
func (p *planning) planFolderSidecar(sidecar *file, parcel []*file) {
	var lead, staying *file
	oneTitle := true
	for _, f := range parcel {
		switch {
		case !isMedia(f.path) || !strings.HasPrefix(f.path, path.Dir(sidecar.path)+"/"):
		case f.state != Moving:
			staying = cmp.Or(staying, f)
		default:
			lead = cmp.Or(lead, f)
			oneTitle = oneTitle && f.folder == lead.folder && p.named[f].Home == p.named[lead].Home
		}
	}
	name, isNamed := p.named[lead]
	switch sidecar.stays(Moving, ""); {
	case lead == nil && staying != nil:
		sidecar.state, sidecar.reason, sidecar.due = staying.state, staying.reason, staying.due
	case lead == nil: // it may yet turn out to be of a file that left earlier
	case !isNamed:
		sidecar.folder, sidecar.target = lead.folder, filing.LegalPath(p.within(sidecar))
	case oneTitle && name.Home != "":
		sidecar.folder, sidecar.target = lead.folder, name.ForFolderSidecar(sidecar.path)
	default:
		sidecar.stays(Ignored, "It is of its whole folder, whose files do not go to one folder of their own.")
	}
}
