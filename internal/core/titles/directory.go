// Package titles works out which titles the files of one directory are: it reads
// their tags, sidecars and names, groups them into films, shows, albums and
// books, and says what each file claims. It never touches the store.
package titles

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Entry is a file as its directory lists it.
type Entry struct {
	Name       string
	Size       int64
	ModifiedNS int64
}

// Stem is the name without its extension.
func (e Entry) Stem() string { return strings.TrimSuffix(e.Name, path.Ext(e.Name)) }

// Directory is one directory of a library folder.
type Directory struct {
	ID     db.ID
	Folder library.Folder
	// Root is the folder, open.
	Root *os.Root
	// Path is within the folder, with slashes; "." is the folder itself.
	Path     string
	Media    []Entry
	Sidecars []Entry
	// Parent is nil for the folder itself. Only its Path and Sidecars are needed.
	Parent *Directory

	// Faults collects the sidecars that could not be read, by name.
	Faults map[string]error

	// Written, if set, keeps what Alcove has put in files from counting as their own word.
	Written Written

	byLowerName map[string]Entry
}

// Written knows what Alcove has written into files and beside them. None of it is evidence:
// it would outrank the next correction, and could make a file another title.
type Written interface {
	// Undo gives a file the Facts that it had before, and its Pictured.
	Undo(file *File) error
	// OwnsSidecar reports whether Alcove wrote just those contents.
	OwnsSidecar(contents []byte) (bool, error)
}

// located is a sidecar with the directory that it lies in.
type located struct {
	Entry
	path string
}

// find returns the first of the names, given in lower case, that is a sidecar here.
func (d *Directory) find(names ...string) (located, bool) {
	for _, name := range names {
		entry, found := d.byLowerName[name]
		if d.byLowerName == nil {
			if i := slices.IndexFunc(d.Sidecars, func(e Entry) bool { return strings.EqualFold(e.Name, name) }); i >= 0 {
				entry, found = d.Sidecars[i], true
			}
		}
		if found {
			return located{entry, path.Join(d.Path, entry.Name)}, true
		}
	}
	return located{}, false
}

// index speeds up find. A Parent is shared between readers, and is never indexed.
func (d *Directory) index() {
	d.byLowerName = make(map[string]Entry, len(d.Sidecars))
	for _, entry := range slices.Backward(d.Sidecars) {
		d.byLowerName[strings.ToLower(entry.Name)] = entry
	}
}

// Document returns the whole of a sidecar or playlist, by its path within the folder.
func (d *Directory) Document(path string) ([]byte, error) {
	file, info, err := library.OpenIn(d.Root, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return format.ReadDocument(file, info.Size())
}

// name is the directory's own name, which for "." is the folder's.
func (d *Directory) name() string {
	if d.Parent == nil {
		return text(filepath.Base(d.Folder.Path))
	}
	return text(path.Base(d.Path))
}

// FromMerge is where a merge puts the files that it cannot name, below their old folder's name. Neither name says anything of them.
const FromMerge = "From merge"

func (d *Directory) locationOf(name string) string { return path.Join(d.Path, name) }

// pathOf returns the path by which a file's name is read. Where someone added the
// folder of a single title, the folder's name is part of what the path says.
func (d *Directory) pathOf(name string, withFolder bool) string {
	if rest, merged := strings.CutPrefix(d.locationOf(name), FromMerge+"/"); merged && strings.Contains(rest, "/") {
		_, rest, _ = strings.Cut(rest, "/")
		return rest
	}
	if base := filepath.Base(d.Folder.Path); withFolder && library.KindOfFolder(base) == library.Mixed {
		return path.Join(base, d.Path, name)
	}
	return d.locationOf(name)
}

// text makes a name from the disk fit to show.
func text(name string) string { return strings.ToValidUTF8(name, "\uFFFD") }
