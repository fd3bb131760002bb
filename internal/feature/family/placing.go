package family

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// namedFolders holds the folders that contributors have named, each a source of its own.
const namedFolders = "Folders"

// unfitForAFolder matches a name that some file system would refuse, or a scan pass over.
var unfitForAFolder = regexp.MustCompile(`(?i)[/\\:*?"<>|\pC]|^\.|\.$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

func folderName(wanted string) (string, error) {
	name := strings.Join(strings.Fields(wanted), " ")
	if name != "" && unfitForAFolder.MatchString(name) {
		return "", problem.Invalid(`A folder cannot be called %s. Its name may not start or end with a dot, or have any of / \ : * ? " < > |.`, name)
	}
	return name, nil
}

// place decides where the copies go: beside an exact copy that is there already, or else where the contribution asks.
func (f *Family) place(ctx context.Context, t *transfer) error {
	read := f.Store.Read(ctx)
	item, files, err := t.originals(read)
	if err != nil {
		return err
	}
	twin, err := t.twin(read, files[0])
	if err != nil {
		return err
	}
	top, stem := twin.RelativePath, view.StemOf(twin.Name)
	if t.IsNew = twin.ID.IsZero(); t.IsNew {
		if top, err = f.chooseFolder(ctx, t, item); err == nil {
			stem, err = view.UnusedStem(f.Root, path.Join(top, string(t.Dir)), view.StemOf(string(t.Copies[0].Name)))
		}
	} else {
		t.Source, t.Dir, t.Copies[0].ending = twin.Source, view.JournalPath(twin.Dir), path.Ext(twin.Name)
	}
	if err == nil {
		err = f.nameCopies(t, top, stem)
	}
	if err != nil {
		return err
	}
	for _, file := range slices.Backward(files) { // a primary file is the last to go
		if file.Managed() {
			t.Originals = append(t.Originals, managedOriginal{file.ID, view.JournalPath(file.BelowRoot()), file.RelativePath})
		}
	}
	return f.journal(ctx, t, transferring, func(tx *db.Tx) error {
		_, _, err := t.originals(tx)
		return err
	})
}

// chooseFolder files a new item under its day, or in the folder that its contributor named. It returns the top of that source.
func (f *Family) chooseFolder(ctx context.Context, t *transfer, item view.ViewItem) (top string, err error) {
	folder, wanted := "Contributions", view.Source{Space: t.space(), Name: "Contributions", Kind: library.Mixed, InTimeline: true}
	if t.Dir = view.JournalPath(view.FilingFolder(item.CapturedAt)); t.folder != "" {
		folder, wanted.Name, t.Dir = path.Join(namedFolders, t.folder), t.folder, "."
	}
	err = f.Store.Write(ctx, "", func(tx *db.Tx) error {
		sources, err := view.Sources(tx)
		if err != nil {
			return err
		}
		for _, s := range sources { // two spellings are one folder, as they would be on a disk that ignores case
			if below, ours := strings.CutPrefix(s.RelativePath, view.FolderOf(t.space())+"/"); ours && view.NameKey(below) == view.NameKey(folder) {
				folder = below
			}
		}
		s, err := view.ManagedSource(tx, f.Root, folder, wanted)
		t.Source, top = s.ID, s.RelativePath
		return err
	})
	return top, err
}

// nameCopies gives each copy a name with that stem, which is free or is that of the same bytes.
func (f *Family) nameCopies(t *transfer, top, stem string) error {
	taken := map[string]bool{}
	for i, c := range t.Copies {
		// A different file of the same name, such as a second sidecar, is kept under a number.
		for n := 1; ; n++ {
			name := string(c.Name)
			if c.ending != "" {
				name = stem + c.ending
			}
			if n > 1 {
				name = view.StemOf(name) + " (other " + strconv.Itoa(n) + ")" + path.Ext(name)
			}
			there, err := f.Root.Permit().Digest(path.Join(top, string(t.Dir), name))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			} else if !taken[strings.ToLower(name)] && (err != nil || there == c.Digest) {
				t.Copies[i].Name, taken[strings.ToLower(name)] = view.JournalPath(name), true
				break
			}
		}
	}
	return nil
}

// twin finds a file of the Shared Library that is the same as the primary one. It is zero if there is none.
func (t *transfer) twin(read db.Reader, primary view.StoredFile) (view.StoredFile, error) {
	twins, err := view.Twins(read, t.household, primary.Size, primary.Sample)
	for _, twin := range twins {
		files, err := view.StoredFiles(read, twin.Item)
		if err != nil {
			return view.StoredFile{}, err
		}
		for _, set := range view.SetsOf(files) {
			if digest, err := set[0].Digest(); err == nil && digest == t.Copies[0].Digest && set[0].Managed() {
				return set[0], nil
			}
		}
	}
	return view.StoredFile{}, err
}
