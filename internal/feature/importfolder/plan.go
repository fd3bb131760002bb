package importfolder

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/filename"
	"github.com/alcove-library/alcove/internal/format/mediafile"
)

// planning works out what is to become of files that lie below one sub-folder. It changes their records, and nothing on disk.
type planning struct {
	*Importer
	homes *destinations
	// top is the sub-folder, or ".", and root is that, open. Names are read from there down, as a library's are.
	top       string
	suggested library.Kind
	root      *os.Root

	byDirectory   map[string][]*file
	directories   map[string]*titles.Directory
	amongEpisodes bool
	// named has the files that a template names.
	named map[*file]filing.Name
	tags  map[*file]*format.Facts
}

func isMedia(name string) bool { return mediafile.FamilyByName(name) != mediafile.NotMedia }

func isSidecar(name string) bool { return filing.Travels(path.Base(name)) }

func (im *Importer) plan(ctx context.Context, folder filing.Place, parcel []*file) error {
	p := &planning{
		Importer: im, homes: newDestinations(im.Config),
		byDirectory: map[string][]*file{}, directories: map[string]*titles.Directory{}, named: map[*file]filing.Name{},
		tags: map[*file]*format.Facts{},
	}
	if p.top, p.suggested, _ = subFolderOf(parcel[0].path); p.suggested.Personal() {
		for _, f := range parcel {
			f.stays(Ignored, "Photos, home videos and documents belong to one person, so they are added in View instead.")
		}
		return nil
	}
	whole, err := os.OpenRoot(folder.Outside)
	if err == nil {
		defer whole.Close()
		p.root, err = whole.OpenRoot(p.top)
	}
	if err != nil {
		for _, f := range parcel {
			f.stays(Failed, mediafile.Reason(err))
		}
		return nil
	}
	defer p.root.Close()
	for _, f := range parcel {
		dir := path.Dir(p.within(f))
		p.byDirectory[dir] = append(p.byDirectory[dir], f)
		if mediafile.FamilyByName(f.path) == mediafile.Video && !isLoose(f.path) && filename.LooksLikeEpisode(p.within(f)) {
			p.amongEpisodes = true
		}
	}
	dirs := slices.Sorted(maps.Keys(p.byDirectory))
	for _, dir := range dirs {
		if err := p.planMedia(ctx, dir); err != nil {
			return err
		}
	}
	if err := p.keepRecordingsWhole(ctx, folder, parcel); err != nil {
		return err
	}
	for _, dir := range dirs {
		p.planOthers(dir, parcel)
	}
	return nil
}

func (p *planning) within(f *file) string { return strings.TrimPrefix(f.path, p.top+"/") }

func (p *planning) directory(dir string) *titles.Directory {
	if known := p.directories[dir]; known != nil {
		return known
	}
	// A folder with a familiar name adds nothing to what a path says, as the Import folder's own name must not.
	d := &titles.Directory{Folder: library.Folder{Path: filepath.Join(p.root.Name(), subFolders[library.Books])}, Root: p.root, Path: dir}
	if dir != "." {
		d.Parent = p.directory(path.Dir(dir))
	}
	for _, f := range p.byDirectory[dir] {
		if isMedia(f.path) {
			d.Media = append(d.Media, f.entry())
		} else if titles.IsSidecar(f.entry().Name) {
			d.Sidecars = append(d.Sidecars, f.entry())
		}
	}
	p.directories[dir] = d
	return d
}

func (f *file) entry() titles.Entry {
	return titles.Entry{Name: path.Base(f.path), Size: f.size, ModifiedNS: f.modifiedNS}
}

// read returns nil for a file that cannot be read, whose record then says why.
func (p *planning) read(ctx context.Context, d *titles.Directory, f *file) *titles.File {
	here, err := p.root.OpenRoot(filepath.FromSlash(d.Path))
	var read *titles.File
	if err == nil {
		defer here.Close()
		asking := *d
		if family := mediafile.FamilyByName(f.path); family != mediafile.Audio && family != mediafile.Video {
			asking.Folder.Kind = library.Books // a mixed folder passes over PDFs
		}
		read, err = titles.Read(ctx, p.Reader, &asking, here, f.entry())
	}
	if info, gone := p.root.Lstat(filepath.FromSlash(p.within(f))); errors.Is(gone, fs.ErrNotExist) || (gone == nil && stampOf(info) != f.stamp) {
		f.arrivesAgain()
		return nil
	}
	isArchive := mediafile.FamilyByName(f.path) == mediafile.Archive
	switch {
	case isArchive && (mediafile.FileAtFault(err) || (err == nil && p.suggested != library.Comics && f.chosen.IsZero())):
		f.stays(Ignored, "Alcove does not unpack archives. Unpack it here, or put it in Comics if it is a comic.")
	case errors.Is(err, titles.ErrPassedOver):
		f.stays(Failed, "It is not the sort of file that its name says.")
	case err != nil:
		f.stays(Failed, mediafile.Reason(err))
	default:
		return read
	}
	return nil
}

func (f *file) arrivesAgain() {
	f.stays(Arriving, stillArriving)
	f.due = time.Now().Add(quietFor)
}

func (p *planning) planMedia(ctx context.Context, dir string) error {
	d, records := p.directory(dir), map[*titles.File]*file{}
	var all []*titles.File
	for _, f := range p.byDirectory[dir] {
		if !isMedia(f.path) {
			continue
		}
		if read := p.read(ctx, d, f); read != nil {
			all, records[read] = append(all, read), f
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	homes := map[*titles.File]destination{}
	for i, guessed := range guessAll(d, all, p.suggested, p.amongEpisodes) {
		read, f := all[i], records[all[i]]
		if f.kind = guessed.kind; f.chosen.IsZero() && guessed.confidence < acceptFrom {
			if guessed.confidence >= offerFrom {
				guessed.doubt += " Is it " + kindWords[guessed.kind] + "?"
			}
			f.stays(Undecided, guessed.doubt)
			continue
		}
		home, err := p.homes.of(ctx, f.kind, f.chosen)
		switch {
		case err != nil:
			return err
		case home.lack != "":
			f.stays(Homeless, home.lack)
		case home.folder.Kind.Area() != f.kind.Area() || !titles.Wanted(home.folder.Kind, read.Name):
			f.stays(Undecided, "The library that it would go to does not hold this sort of file.")
		default:
			read.Kind, f.kind, homes[read] = home.folder.Kind, home.folder.Kind, home
		}
	}
	going := slices.DeleteFunc(all, func(read *titles.File) bool { return homes[read].folder.ID.IsZero() })
	for _, title := range titles.Group(d, going) {
		for _, read := range title.Files() {
			p.name(records[read], homes[read], title, read)
		}
	}
	return nil
}

func (p *planning) name(f *file, home destination, title *titles.Title, read *titles.File) {
	if read.Unmatched != "" && f.chosen.IsZero() {
		f.stays(Undecided, "Neither its name nor its tags say which title it is. Rename it, or choose a library to file it under the name that it has.")
		return
	}
	f.state, f.reason, f.due, f.folder, f.target = Moving, "", time.Time{}, home.folder.ID, filing.LegalPath(p.within(f))
	if home.named && read.Unmatched == "" {
		if name := filing.NameOfTitle(home.template, title, read, p.within(f)); name.Refusal == "" {
			f.target, p.named[f], p.tags[f] = name.Path, name, read.Facts
		}
	}
}
