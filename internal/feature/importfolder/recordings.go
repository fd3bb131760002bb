package importfolder

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format/mediafile"
)

// recording is an album or audiobook as it came: the files of one directory, with its discs, that a template gives one home.
// A directory is what makes it one in the library, so it must neither be parted nor share one with another.
type recording struct {
	dir  string
	home filing.Place
}

func dirOfRecording(name string) string {
	dir := path.Dir(name)
	if filing.IsPartOfTitle(dir) {
		return path.Dir(dir)
	}
	return dir
}

// keepRecordingsWhole mends the names of each as a whole, which were given a directory at a time.
func (p *planning) keepRecordingsWhole(ctx context.Context, from filing.Place, parcel []*file) error {
	var inOrder []recording
	partsOf := map[recording][]*file{}
	for _, f := range parcel {
		if home := p.named[f].Home; home != "" && (f.kind == library.Music || f.kind == library.Audiobooks) {
			r := recording{dirOfRecording(f.path), filing.Place{Folder: f.folder, Path: home}}
			if partsOf[r] = append(partsOf[r], f); len(partsOf[r]) == 1 {
				inOrder = append(inOrder, r)
			}
		}
	}
	planned := map[filing.Place]*file{}
	for _, r := range inOrder {
		parts := partsOf[r]
		nth, earlier, err := p.begunIn(ctx, r, parts[0])
		if err != nil {
			return err
		}
		p.giveEachADisc(parts, earlier)
		if nth == 0 || (!p.numberLateChapters(parts, earlier) && p.clashes(ctx, from, parts, nth, planned, true)) {
			for nth = 1; p.clashes(ctx, from, parts, nth, planned, false); {
				nth++
			}
		}
		for _, f := range parts {
			p.named[f] = p.named[f].Nth(nth)
			if f.target = p.named[f].Path; nth > 1 {
				f.reason = "Another recording has its folder's name, so the folder was given a number."
			}
			planned[r.home.At(seatOf(f.target))] = f
		}
	}
	return nil
}

// begunIn returns the parts that have left before these, and which of the numbered homes they went to. That is 0 if there are none.
func (p *planning) begunIn(ctx context.Context, r recording, part *file) (nth int, earlier []*file, err error) {
	left, err := files(p.Store.Read(ctx), `target_folder_id = ? AND target_path >= ? AND target_path < ? AND `+hasLeft+` ORDER BY updated_at DESC`,
		r.home.Folder, r.home.Path, r.home.Path+"0")
	left = slices.DeleteFunc(left, func(f *file) bool {
		return dirOfRecording(f.path) != r.dir || mediafile.Extension(f.path) != mediafile.Extension(part.path)
	})
	const mostRecordings = 20
	for _, latest := range left {
		for nth = 1; nth <= mostRecordings; nth++ {
			if home := p.named[part].Nth(nth).Home + "/"; strings.HasPrefix(latest.target, home) {
				return nth, slices.DeleteFunc(left, func(f *file) bool { return !strings.HasPrefix(f.target, home) }), err
			}
		}
	}
	return 0, nil, err
}

// giveEachADisc puts the first disc in a directory too, where another disc has one, unless some of it has left without.
func (p *planning) giveEachADisc(parts, earlier []*file) {
	hasDisc := func(f *file) bool { return filing.IsPartOfTitle(path.Dir(f.target)) }
	if !slices.ContainsFunc(slices.Concat(parts, earlier), hasDisc) || slices.ContainsFunc(earlier, func(f *file) bool { return !hasDisc(f) }) {
		return
	}
	for _, f := range parts {
		if name := p.named[f]; path.Dir(name.Path) == name.Home {
			name.Path = path.Join(name.Home, "Disc 1", path.Base(name.Path))
			p.named[f] = name
		}
	}
}

// numberLateChapters reports whether parts go on from the earlier ones of an audiobook. If so it gives them their own numbers,
// since a template would count them from 1. Without tags it is the names that keep the order, so they must come after all others.
func (p *planning) numberLateChapters(parts, earlier []*file) bool {
	names := make([]string, len(parts))
	for i, f := range parts {
		tags, own := p.tags[f], path.Base(f.path)
		number, _ := strconv.Atoi(anyNumber.FindString(filing.StemKey(own))) // 0 if it has none
		if tags.Position != nil {
			number = int(*tags.Position)
		} else if number <= len(earlier) || len(earlier) < 2 {
			return false
		}
		if f.kind != library.Audiobooks || number < 2 || slices.ContainsFunc(earlier, func(other *file) bool { return other.path == f.path }) {
			return false
		}
		digits := max(2, len(trackNumber.FindString(path.Base(earlier[0].target))))
		names[i] = filing.Legal(fmt.Sprintf("%0*d %s", digits, number, cmp.Or(tags.Title, strings.TrimSuffix(own, path.Ext(own))))) + strings.ToLower(path.Ext(own))
	}
	for i, f := range parts {
		name := p.named[f]
		name.Path = path.Join(path.Dir(name.Path), names[i])
		p.named[f] = name
	}
	return true
}

var (
	anyNumber   = regexp.MustCompile(`\d+`)
	trackNumber = regexp.MustCompile(`^\d{1,3}([-.]\d{1,3})?\b`)
)

// seatOf is the same for two files that claim one place in a recording, whatever their formats and titles.
func seatOf(name string) string {
	dir, base := path.Split(name)
	if number := trackNumber.FindString(base); number != "" {
		return dir + number
	}
	return dir + filing.StemKey(base)
}

// clashes reports whether the nth home has, or is to have, another recording. Songs may fill the gaps in an album, but chapters
// only those in the audiobook that they continue. A disk that cannot be read counts as empty here: the move then reports it.
func (p *planning) clashes(ctx context.Context, from filing.Place, parts []*file, nth int, planned map[filing.Place]*file, continues bool) (clashes bool) {
	seated := map[string]map[string]string{}
	for _, f := range parts {
		to := filing.Place{Folder: f.folder, Path: p.named[f].Nth(nth).Path}
		dir := path.Dir(to.Path)
		if seated[dir] == nil {
			seated[dir] = map[string]string{}
			names, _ := p.Filer.Names(ctx, to.At(dir))
			for _, name := range slices.DeleteFunc(names, func(name string) bool { return !isMedia(name) }) {
				seated[dir][seatOf(name)] = name
			}
		}
		var rival filing.Place
		if name, taken := seated[dir][seatOf(path.Base(to.Path))]; taken {
			rival = to.At(path.Join(dir, name))
		} else if other := planned[to.At(seatOf(to.Path))]; other != nil {
			rival = from.At(other.path)
		}
		if rival.Path == "" {
			clashes = clashes || (f.kind == library.Audiobooks && !continues && len(seated[dir]) > 0)
		} else if same, _ := p.Filer.Same(ctx, from.At(f.path), rival); same {
			return false
		} else {
			clashes = true
		}
	}
	return clashes
}
