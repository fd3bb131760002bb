package organize

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/sidecar"
)

// tree is a folder as it is on disk, with the names that a plan adds. Each directory is listed
// once. No name that is in use is given out, even if its file is to move, so no move waits for another.
type tree struct {
	root *os.Root
	dirs map[string]*directory
}

type directory struct {
	entries []fs.DirEntry
	// spelled holds every name, there or planned, by its filing.Fold.
	spelled   map[string]string
	namesakes map[string][]string
	// sheets holds the cue sheets that name a file, by its filing.StemKey.
	sheets  map[string][]string
	ignored library.IgnoreRules
	// shut is true of one that cannot be listed, or that scans pass over.
	shut bool
}

func (t *tree) dir(name string) *directory {
	if d := t.dirs[name]; d != nil {
		return d
	}
	d := &directory{spelled: map[string]string{}}
	t.dirs[name] = d
	var err error
	if name != "." {
		above := t.dir(path.Dir(name))
		d.ignored, d.shut = above.ignored, above.shut || above.ignored.Match(path.Dir(name), path.Base(name), true)
		if _, there := above.entry(path.Base(name)); !there {
			return d
		}
	}
	d.entries, err = library.ReadDir(t.root, name)
	slices.SortFunc(d.entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	var files []string
	for _, entry := range d.entries {
		d.spelled[filing.Fold(entry.Name())] = entry.Name()
		if entry.Type().IsRegular() && !library.IsLitter(entry.Name()) {
			files = append(files, entry.Name())
		}
	}
	d.sheets = t.readSheets(name, files)
	var skipped bool
	d.ignored, skipped = d.ignored.With(t.root, name, d.entries)
	d.namesakes, d.shut = filing.Namesakes(files), d.shut || skipped || (err != nil && !errors.Is(err, fs.ErrNotExist))
	return d
}

// readSheets goes by stems, since a sheet often still names the WAV from which a file was made.
func (t *tree) readSheets(dir string, files []string) (sheets map[string][]string) {
	const longestSheet = 1 << 20
	for _, name := range files {
		if mediafile.Extension(name) != "cue" {
			continue
		}
		file, _, err := library.OpenIn(t.root, path.Join(dir, name))
		if err != nil {
			continue // a scan could not read it either
		}
		text, _ := io.ReadAll(io.LimitReader(file, longestSheet))
		_ = file.Close() // it was only read
		sheet, _ := sidecar.CUE(text)
		if sheets == nil {
			sheets = map[string][]string{}
		}
		for _, listed := range sheet.Files {
			if key := filing.StemKey(strings.ReplaceAll(listed.Name, `\`, "/")); !slices.Contains(sheets[key], name) {
				sheets[key] = append(sheets[key], name)
			}
		}
	}
	return sheets
}

func (t *tree) sheetsOf(file string) []string {
	return t.dir(path.Dir(file)).sheets[filing.StemKey(file)]
}

func (d *directory) entry(name string) (fs.DirEntry, bool) {
	i, found := slices.BinarySearchFunc(d.entries, name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
	if !found {
		return nil, false
	}
	return d.entries[i], true
}

// spell returns a path as the names that are in use have it, and whether all of it is in use. Two names
// that differ only in case would be one on a share.
func (t *tree) spell(name string) (spelled string, used bool) {
	if name == "." {
		return name, true
	}
	above, used := t.spell(path.Dir(name))
	base := path.Base(name)
	if used {
		d := t.dir(above)
		if _, used = d.entry(base); !used {
			var other string
			if other, used = d.spelled[filing.Fold(base)]; used {
				base = other
			}
		}
	}
	return path.Join(above, base), used
}

// take marks a path that spell has given as in use.
func (t *tree) take(name string) {
	for ; name != "."; name = path.Dir(name) {
		t.dir(path.Dir(name)).spelled[filing.Fold(path.Base(name))] = path.Base(name)
	}
}

// scanned reports whether a scan would find a file there.
func (t *tree) scanned(file string) bool {
	d := t.dir(path.Dir(file))
	return !d.shut && !d.ignored.Match(path.Dir(file), path.Base(file), false)
}
