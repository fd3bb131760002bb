package scan

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/format/lore"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// readerVersion is part of every digest. Raising it makes the next scan read all
// files again, as it should when a release learns to get more out of them.
const readerVersion = 1

// listing is a directory as the survey found it.
type listing struct {
	titles.Directory
	folder    *folderScan
	known     library.Directory
	playlists []titles.Entry
	lore      []titles.Entry
	children  []string
	// faults are entries that cannot be followed, or the directory itself under "".
	faults map[string]string

	signature, sidecars int64
}

// ancestry is what a directory passes down to those inside it.
type ancestry struct {
	directory *titles.Directory
	digest    uint64
	ignored   library.IgnoreRules
}

// survey lists every directory of the folder, and sends on those that have changed.
// It opens no media file, and never relies on a directory's own time.
func (f *folderScan) survey(ctx context.Context, changed chan<- *listing) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads())
	var visit func(dir string, above ancestry) error
	visit = func(dir string, above ancestry) error {
		if err := ctx.Err(); err != nil || f.abandoned.Load() {
			return err
		}
		l, below := f.list(dir, above)
		children := l.children
		if f.needsReading(l) {
			if err := send(ctx, changed, l); err != nil {
				return err
			}
		}
		for _, name := range children {
			child := func() error { return visit(path.Join(dir, name), below) }
			if group.TryGo(child) {
				continue
			}
			if err := child(); err != nil {
				return err
			}
		}
		return nil
	}
	// A folder that becomes another kind must be read again.
	group.Go(func() error {
		return visit(".", ancestry{digest: xxh3.HashString(fmt.Sprint(readerVersion, f.LibraryID))})
	})
	return group.Wait()
}

// needsReading compares a listing with what is stored, and counts its files. A
// directory that now holds nothing is left unseen, like one that has gone.
func (f *folderScan) needsReading(l *listing) bool {
	if l.signature == 0 {
		return false
	}
	f.mutex.Lock()
	l.known = f.unseen[l.Path]
	delete(f.unseen, l.Path)
	if l.unlistable() {
		// What cannot be looked at has not been seen to go.
		maps.DeleteFunc(f.unseen, func(dir string, _ library.Directory) bool {
			return l.Path == "." || strings.HasPrefix(dir, l.Path+"/")
		})
	}
	f.mutex.Unlock()

	if l.known.ID.IsZero() && !f.InVault && f.strays.among(l.Media) {
		return false
	}
	f.counts.found.Add(int64(len(l.Media)))
	if l.signature == l.known.Signature || f.busy.unsettled(f.absolute(l.Path)) {
		f.counts.done.Add(int64(len(l.Media)))
		f.counts.unchanged.Add(int64(l.known.Files))
		f.counts.failed.Add(int64(l.known.Failed))
		return false
	}
	if l.ID = l.known.ID; l.ID.IsZero() {
		l.ID = db.NewID()
	}
	return true
}

func (l *listing) unlistable() bool { return l.faults[""] != "" }

func (f *folderScan) list(dir string, above ancestry) (*listing, ancestry) {
	l := &listing{folder: f, Directory: titles.Directory{Folder: f.Folder, Root: f.root, Path: dir, Parent: above.directory}}
	entries, err := library.ReadDir(f.root, dir)
	if err != nil {
		entries = nil
		if !errors.Is(err, fs.ErrNotExist) {
			l.fault("", fmt.Sprintf("The folder cannot be read: %v.", problem.Cause(err)))
		}
	}
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	ignored, skipAll := above.ignored.With(f.root, dir, entries)
	for _, entry := range entries {
		if !skipAll && !library.IsLitter(entry.Name()) && !ignored.Match(dir, entry.Name(), entry.IsDir()) {
			l.add(entry)
		}
	}

	l.dropExcluded()
	l.sidecars = int64(digest(above.digest, l.Sidecars) | 1)
	if len(l.Media)+len(l.playlists)+len(l.lore)+len(l.faults) > 0 {
		signature := digest(digest(digest(uint64(l.sidecars), l.Media), l.playlists), l.lore)
		for name := range l.faults {
			signature ^= xxh3.HashString(name)
		}
		l.signature = int64(signature | 1) // zero means nothing
	}
	if len(l.children) == 0 {
		return l, ancestry{}
	}
	shared := slices.DeleteFunc(slices.Clone(l.Sidecars), func(e titles.Entry) bool { return !titles.ReachesDown(e.Name) })
	return l, ancestry{
		directory: &titles.Directory{Folder: f.Folder, Path: dir, Sidecars: shared, Parent: above.directory},
		digest:    digest(above.digest, shared), ignored: ignored,
	}
}

func (l *listing) add(entry os.DirEntry) {
	name := entry.Name()
	if entry.IsDir() {
		if !l.belongsElsewhere(name, l.folder.absolute(path.Join(l.Path, name))) {
			l.children = append(l.children, name)
		}
		return
	}
	var list *[]titles.Entry
	switch {
	case titles.Wanted(l.Folder.Kind, name):
		list = &l.Media
	case lore.IsLoreFile(name):
		list = &l.lore
	case titles.IsSidecar(name):
		list = &l.Sidecars
	case isPlaylist(l.Folder.Kind, name) && !l.Folder.InVault:
		list = &l.playlists
	}
	info, err := entry.Info()
	if entry.Type()&fs.ModeSymlink != 0 {
		info, err = l.follow(name, list == &l.Media), nil
	}
	if list != nil && err == nil && info != nil && info.Mode().IsRegular() {
		*list = append(*list, titles.Entry{Name: name, Size: info.Size(), ModifiedNS: info.ModTime().UnixNano()})
	}
}

// belongsElsewhere is true of another folder, of Alcove's own data, and of the
// photos and documents in a mixed folder, which are private.
func (l *listing) belongsElsewhere(name, absolute string) bool {
	return l.folder.elsewhere[absolute] || (l.Folder.Kind == library.Mixed && library.KindOfFolder(name).Personal())
}

// follow returns the file that a link leads to, or nil if it is not to be read.
// A linked directory never is: inside the folder it is scanned where it really
// lies, and outside it is beyond what was granted.
func (l *listing) follow(name string, isMedia bool) fs.FileInfo {
	link := path.Join(l.Path, name)
	target, err := filepath.EvalSymlinks(l.folder.absolute(link))
	if err != nil {
		if isMedia {
			l.fault(name, "It is a link that leads nowhere.")
		}
		return nil
	}
	info, err := os.Stat(target)
	isDir := err == nil && info.IsDir()
	inside := l.Folder.Contains(target)
	switch here := l.folder.absolute(l.Path); {
	case isDir && (target == here || library.Folder{Path: target}.Contains(here)):
		l.fault(name, "It is a link to a folder that contains it, which would be a loop, so it was not followed.")
	case (isDir && l.belongsElsewhere(name, target)) || (!isDir && !isMedia && !inside):
	case !inside:
		l.fault(name, "It is a link that leads out of the folder, so it was not followed. Add the folder that it leads to.")
	case isDir || (isMedia && titles.Wanted(l.Folder.Kind, target)):
	default:
		if info, err = l.Root.Stat(filepath.FromSlash(link)); err == nil {
			return info
		}
		if isMedia {
			l.fault(name, "It is a link by absolute path, which is not followed. Make it a relative one.")
		}
	}
	return nil
}

func (l *listing) fault(name, reason string) {
	if l.faults == nil {
		l.faults = map[string]string{}
	}
	l.faults[name] = reason
}

func digest(seed uint64, entries []titles.Entry) uint64 {
	if len(entries) == 0 {
		return seed
	}
	encoded := make([]byte, 0, 64*len(entries))
	for _, entry := range entries {
		encoded = append(append(encoded, entry.Name...), 0)
		encoded = binary.LittleEndian.AppendUint64(encoded, uint64(entry.Size))
		encoded = binary.LittleEndian.AppendUint64(encoded, uint64(entry.ModifiedNS))
	}
	return xxh3.HashSeed(encoded, seed)
}
