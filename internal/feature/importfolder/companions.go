package importfolder

import (
	"cmp"
	"path"
	"strings"

	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/format/mediafile"
)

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
	return !filing.IsSubtitle(name) && mediafile.Extension(name) != "lrc"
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
