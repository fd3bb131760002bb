package view

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// JournalPath is a path in the file system's own bytes, which JSON would otherwise mend.
type JournalPath string

// MarshalText escapes it as in a URL.
func (p JournalPath) MarshalText() ([]byte, error) {
	return []byte(strings.ReplaceAll(url.PathEscape(string(p)), "%2F", "/")), nil
}

// UnmarshalText undoes MarshalText.
func (p *JournalPath) UnmarshalText(text []byte) error {
	plain, err := url.PathUnescape(string(text))
	*p = JournalPath(plain)
	return err
}

// StoredFile is one of an item's files, as the last scan saw it.
type StoredFile struct {
	ID, Source db.ID
	// Folder is its source's Path, and RelativePath its source's too.
	Folder, RelativePath     string
	Dir, Name                string
	Role                     photo.Role
	Size, ModifiedNS, Sample int64
	Offline                  bool
}

// StoredFiles lists those of an item that the caller has found in its scope, the primary ones first.
func StoredFiles(read db.Reader, item db.ID) ([]StoredFile, error) {
	return db.Collect(read.Query(`
		SELECT f.id, s.id, s.path, s.relative_path, d.path, f.file_name, f.role, f.file_size_bytes, f.modified_ns, f.sample_hash, s.offline_since IS NOT NULL
		FROM main.local_files f CROSS JOIN main.view_directories d ON d.id = f.directory_id CROSS JOIN main.view_sources s ON s.id = d.source_id
		WHERE f.item_id = ? AND f.missing_since IS NULL ORDER BY f.role <> 'primary', f.id`, item),
		func(f *StoredFile) []any {
			return []any{&f.ID, &f.Source, &f.Folder, &f.RelativePath, &f.Dir, &f.Name, &f.Role, &f.Size, &f.ModifiedNS, &f.Sample, &f.Offline}
		})
}

// Managed reports whether Alcove may move or delete it.
func (f StoredFile) Managed() bool { return f.RelativePath != "" }

// BelowRoot is a managed file's path, as the View root's Permit takes it.
func (f StoredFile) BelowRoot() string { return path.Join(f.RelativePath, f.Dir, f.Name) }

// ErrChanged means that a file is no longer what the last scan saw.
var ErrChanged = errors.New("the file has changed")

// Open opens it for reading, unless it has changed.
func (f StoredFile) Open() (*os.File, fs.FileInfo, error) {
	root, err := os.OpenRoot(f.Folder)
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	file, info, err := library.OpenIn(root, path.Join(f.Dir, f.Name))
	if err == nil && (info.Size() != f.Size || info.ModTime().UnixNano() != f.ModifiedNS) {
		return nil, nil, cmp.Or(file.Close(), ErrChanged)
	}
	return file, info, err
}

// Stat is Open without the reading.
func (f StoredFile) Stat() (fs.FileInfo, error) {
	file, info, err := f.Open()
	if err != nil {
		return nil, err
	}
	return info, file.Close()
}

// Digest reads all of it, unless it has changed.
func (f StoredFile) Digest() (safefile.Digest, error) {
	file, _, err := f.Open()
	if err != nil {
		return safefile.Digest{}, err
	}
	defer file.Close()
	return safefile.DigestOf(file)
}

// FileSet is a primary file, and then those that lie beside it and belong with it.
type FileSet []StoredFile

// SetsOf sorts one item's files into a FileSet for each exact copy.
func SetsOf(files []StoredFile) (sets []FileSet) {
	for _, f := range files {
		if f.Role == photo.Primary {
			sets = append(sets, FileSet{f})
			continue
		}
		home := -1
		for i, set := range sets {
			if _, named := set.Ending(f); set[0].Source == f.Source && set[0].Dir == f.Dir && (named || home < 0) {
				home = i
			}
		}
		if home >= 0 {
			sets[home] = append(sets[home], f)
		}
	}
	return sets
}

// StemOf is a file's name without its extension.
func StemOf(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// Ending is what follows the primary file's stem in a file's name. An export's sidecar may have a shortened one, and then ok is false.
func (s FileSet) Ending(f StoredFile) (ending string, ok bool) {
	stem := StemOf(s[0].Name) + "."
	if len(f.Name) < len(stem) || !strings.EqualFold(f.Name[:len(stem)], stem) {
		return "", false
	}
	return f.Name[len(stem)-1:], true
}

// UnusedStem returns stem, or that with a number, such that nothing in a directory below the root
// has it. Sharing one would make a stranger's video part of a photo.
func UnusedStem(root library.ViewRoot, dir, stem string) (string, error) {
	entries, err := EntriesBelow(root, dir)
	for n, tried := 2, stem; ; n, tried = n+1, fmt.Sprintf("%s (%d)", stem, n) {
		start := strings.ToLower(tried) + "."
		if !slices.ContainsFunc(entries, func(name string) bool { return strings.HasPrefix(strings.ToLower(name), start) }) {
			return tried, err
		}
	}
}

// EntriesBelow lists the names in a directory below the root. One that is not there has none.
func EntriesBelow(root library.ViewRoot, dir string) (names []string, err error) {
	top, err := os.OpenRoot(root.Path)
	if err != nil {
		return nil, err
	}
	defer top.Close()
	entries, err := library.ReadDir(top, dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}

// RemoveWorkFolder deletes one of Alcove's own folders below the root, and the files in it. The one named last outlasts the others.
func RemoveWorkFolder(root library.ViewRoot, dir, last string) error {
	names, err := EntriesBelow(root, dir)
	for _, name := range append(slices.DeleteFunc(names, func(name string) bool { return name == last }), last, ".") {
		if err == nil {
			err = root.Permit().Remove(path.Join(dir, name))
		}
	}
	return err
}
