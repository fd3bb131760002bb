package filing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format/filename"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// look is leave to read a place's folder.
func (f *Filer) look(ctx context.Context, place Place) (safefile.Permit, error) {
	if place.Folder.IsZero() {
		return f.gate.Outside(f.store.Read(ctx), place.Outside)
	}
	return f.gate.Look(f.store.Read(ctx), place.Folder)
}

// Stat describes what is at a place. It is nil if nothing is.
func (f *Filer) Stat(ctx context.Context, place Place) (fs.FileInfo, error) {
	permit, err := f.look(ctx, place)
	if err != nil {
		return nil, err
	}
	info, err := permit.Stat(place.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return info, err
}

// Names lists what a directory holds besides other directories. One that is not there holds nothing.
func (f *Filer) Names(ctx context.Context, dir Place) (names []string, err error) {
	permit, err := f.look(ctx, dir)
	if err != nil {
		return nil, err
	}
	err = permit.Read(dir.Path, func(opened *os.File) error {
		entries, err := opened.ReadDir(-1)
		for _, entry := range entries {
			if entry.Type().IsRegular() && !library.IsLitter(entry.Name()) {
				names = append(names, entry.Name())
			}
		}
		return err
	})
	if isAbsent(err) {
		return nil, nil
	}
	return names, err
}

// Same reports whether two ordinary files have one size and one SHA-256.
func (f *Filer) Same(ctx context.Context, a, b Place) (bool, error) {
	infoA, errA := f.Stat(ctx, a)
	infoB, errB := f.Stat(ctx, b)
	if infoA == nil || infoB == nil || !infoA.Mode().IsRegular() || !infoB.Mode().IsRegular() || infoA.Size() != infoB.Size() {
		return false, cmp.Or(errA, errB)
	}
	var digests [2]safefile.Digest
	for i, place := range []Place{a, b} {
		permit, err := f.look(ctx, place)
		if err == nil {
			digests[i], err = permit.Digest(place.Path)
		}
		if err != nil {
			return false, err
		}
	}
	return digests[0] == digests[1], nil
}

// Alike lists the catalogued files of some folders that have a size and sampled contents. That does not make them copies.
func Alike(read db.Reader, folders []db.ID, size, sampleHash int64) (alike []Place, err error) {
	all, err := db.Collect(read.Query(`
		SELECT d.folder_id, iif(d.path = '.', '', d.path || '/') || a.file_name
		FROM media_assets a CROSS JOIN library_directories d ON d.id = a.directory_id
		WHERE a.sample_hash = ? AND +a.file_size_bytes = ? AND +a.missing_since IS NULL ORDER BY +a.id`, sampleHash, size),
		func(p *Place) []any { return []any{&p.Folder, &p.Path} })
	for _, folder := range folders {
		for _, place := range all {
			if place.Folder == folder {
				alike = append(alike, place)
			}
		}
	}
	return alike, err
}

// ExactCopy finds a file's exact copy among those catalogued in some folders. One whose drive is away does not count.
func (f *Filer) ExactCopy(ctx context.Context, of Place, folders []db.ID) (twin Place, found bool, err error) {
	permit, err := f.look(ctx, of)
	if err != nil {
		return twin, false, err
	}
	var alike []Place
	err = permit.Read(of.Path, func(opened *os.File) error {
		size, err := opened.Seek(0, io.SeekEnd)
		if err != nil {
			return err
		}
		sample, err := library.SampleHash(opened, size)
		if err == nil {
			alike, err = Alike(f.store.Read(ctx), folders, size, sample)
		}
		return err
	})
	for _, twin := range alike {
		if same, err := f.Same(ctx, of, twin); same || (err != nil && !errors.Is(err, library.ErrAway)) {
			return twin, same, err
		}
	}
	return twin, false, err
}

// Vacancy returns wanted, or the first numbered name after it, that is free. Unless copies
// are kept it stops sooner at one that holds what from does, which no scan need have seen.
func (f *Filer) Vacancy(ctx context.Context, from, wanted Place, keepsCopies bool) (to Place, isCopy bool, err error) {
	for n := 1; ; n++ {
		to = wanted.At(Numbered(wanted.Path, n))
		info, err := f.Stat(ctx, to)
		if info == nil {
			return to, false, err
		}
		excluded, err := library.Excluded(f.store.Read(ctx), to.Folder, to.Path, info.Size(), info.ModTime().UnixNano())
		if err == nil && !excluded && !keepsCopies {
			isCopy, err = f.Same(ctx, from, to)
		}
		if isCopy || err != nil {
			return to, isCopy, err
		}
	}
}

// Nth is the name in the nth directory of its Home's name.
func (n Name) Nth(nth int) Name {
	if n.Home == "" || nth < 2 {
		return n
	}
	home := fmt.Sprintf("%s (%d)", n.Home, nth)
	n.Home, n.Path = home, home+strings.TrimPrefix(n.Path, n.Home)
	return n
}

// IsPartOfTitle knows the directories that hold one disc or one season.
func IsPartOfTitle(dir string) bool {
	rest, _, isDisc := filename.DiscFolder(path.Base(dir))
	return (isDisc && rest == "") || filename.LooksLikeEpisode(path.Base(dir)+"/01.mkv")
}

// ForFolderSidecar returns where such a file as cover.jpg or tvshow.nfo goes, given the name of a file in or below its directory.
func (n Name) ForFolderSidecar(sidecar string) string {
	if base := path.Base(sidecar); IsPartOfTitle(path.Dir(sidecar)) && !strings.EqualFold(base, "tvshow.nfo") {
		return path.Join(path.Dir(n.Path), base)
	}
	return path.Join(n.Home, path.Base(sidecar))
}

// LegalPath is Legal for each name of a path.
func LegalPath(name string) string {
	names := strings.Split(name, "/")
	for i, one := range names {
		if names[i] = Legal(one); i == len(names)-1 && path.Ext(one) != "" {
			names[i] = Legal(stemOf(one)) + "." + Legal(path.Ext(one)[1:])
		}
	}
	return path.Join(names...)
}
