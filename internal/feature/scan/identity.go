package scan

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// recognise gives a file its id: the one it had at this path, the one it had
// before it was moved, or a new one.
func (p *placing) recognise(file *titles.File) (err error) {
	counts := &p.folder.counts
	counter := &counts.added
	var candidates []catalog.KnownFile
	if before, known := p.before[file.Name]; known {
		candidates, err = catalog.FileByID(p.tx, before.ID)
		// Since the directory was listed, a missing file may have been found elsewhere.
		candidates = slices.DeleteFunc(candidates, func(f catalog.KnownFile) bool { return f.DirectoryID != p.ID || f.Name != file.Name })
		counter = &counts.changed
		if p.unchanged(titles.Entry{Name: file.Name, Size: file.Size, ModifiedNS: file.ModifiedNS}) {
			counter = &counts.unchanged
		} else if before.Missing {
			counter = &counts.added
		}
	}
	if len(candidates) == 0 && err == nil {
		candidates, err = p.movedHere(file)
		if len(candidates) > 0 {
			counter = &counts.moved
		}
	}
	if len(candidates) > 0 {
		file.ID, p.former[file] = candidates[0].ID, &candidates[0]
		p.taken[file.ID] = true
	} else {
		file.ID = db.NewID()
	}
	counter.Add(1)
	counts.done.Add(1)
	return err
}

// movedHere returns the known files that have the same contents and have left
// their place, likeliest first. Inode numbers are never used: drives reuse them.
func (p *placing) movedHere(file *titles.File) ([]catalog.KnownFile, error) {
	alike, err := catalog.FilesLike(p.tx, file.SampleHash, p.folder.InVault)
	if len(alike) == 0 {
		return nil, err
	}
	here := filepath.Join(p.folder.absolute(p.Path), file.Name)
	alike = slices.DeleteFunc(alike, func(f catalog.KnownFile) bool {
		return f.Size != file.Size || p.taken[f.ID] || (absolutePath(f) != here && !departed(f))
	})
	if i := slices.IndexFunc(alike, func(f catalog.KnownFile) bool { return f.Name == file.Name }); i > 0 {
		alike[0], alike[i] = alike[i], alike[0]
	}
	return alike, err
}

func absolutePath(f catalog.KnownFile) string {
	return filepath.Join(f.Folder, filepath.FromSlash(f.Directory), f.Name)
}

// departed reports that a file is certainly no longer where it was recorded.
func departed(f catalog.KnownFile) bool {
	if f.Missing || f.Offline {
		return f.Missing
	}
	_, err := os.Lstat(absolutePath(f))
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// locate finds a title's Work: the one that has its key, else the one that it was
// before a rename or retagging changed the key, else a new one. moved reports
// that a known Work has been given another key or place.
func (p *placing) locate(title *titles.Title, parent *catalog.Entry, parentIsNew bool) (work *catalog.Entry, moved bool, err error) {
	target := catalog.Entry{LibraryID: p.library, Type: title.Type, MatchKey: title.Key}
	if parent != nil {
		target.ParentID = parent.ID
	}
	known, found, err := p.filedSelf(title, &target)
	if found || err != nil {
		moved = found && known.MatchKey != target.MatchKey
		known.MatchKey, p.taken[known.ID] = target.MatchKey, true
		return &known, moved, err
	}
	if !parentIsNew {
		known, found, err = catalog.Find(p.tx, target.LibraryID, target.ParentID, target.MatchKey)
	}
	if merged := found && known.MatchKey != title.Key; len(title.Identity) > 0 && !merged && err == nil {
		known, found, err = p.amongNamesakes(title, &target, known)
	}
	if !found && err == nil {
		known, found, err = p.formerSelf(title, &target)
		moved = found
	}
	switch {
	case err != nil:
		return nil, false, err
	case !found:
		target.ID = db.NewID()
		p.taken[target.ID] = true
		return &target, false, nil
	case moved:
		if known.ParentID != target.ParentID {
			p.vacated = append(p.vacated, succession{known.ParentID, target.ParentID})
		}
		known.LibraryID, known.ParentID, known.Type, known.MatchKey = target.LibraryID, target.ParentID, target.Type, target.MatchKey
	}
	p.taken[known.ID] = true
	return &known, moved, nil
}

// filedSelf returns the Work of a title whose files Alcove has named, since such a name cannot
// make it another. It leaves in target the key that the Work is to have: the new one if that is
// free and no file still answers to the old.
func (p *placing) filedSelf(title *titles.Title, target *catalog.Entry) (none catalog.Entry, found bool, err error) {
	if len(p.former) == 0 {
		return none, false, nil
	}
	files := title.Files()
	i := slices.IndexFunc(files, func(file *titles.File) bool { return p.former[file] != nil })
	if i < 0 || !p.former[files[i]].Filed || !p.unchanged(titles.Entry{Name: files[i].Name, Size: files[i].Size, ModifiedNS: files[i].ModifiedNS}) {
		return none, false, nil
	}
	former, err := p.formerWorks(title)
	if len(former) == 0 || former[0].Type != target.Type || former[0].ParentID != target.ParentID || former[0].LibraryID != target.LibraryID {
		return none, false, err
	}
	work := former[0]
	if work.MatchKey == target.MatchKey {
		return work, true, nil
	}
	_, taken, err := catalog.Find(p.tx, target.LibraryID, target.ParentID, target.MatchKey)
	if err != nil {
		return none, false, err
	}
	all, err := catalog.FilesUnder(p.tx, work.ID)
	if taken || slices.ContainsFunc(all, func(f catalog.KnownFile) bool { return !f.Filed && !f.Pinned && !f.Missing }) {
		target.MatchKey = work.MatchKey
	}
	return work, true, err
}

// amongNamesakes keeps a title apart from another that has its key and another
// identity, by changing target's key. holder is the Work with the key, or zero.
func (p *placing) amongNamesakes(title *titles.Title, target *catalog.Entry, holder catalog.Entry) (catalog.Entry, bool, error) {
	apart := title.Identity.Apart(title.Key)
	if known, found, err := catalog.Find(p.tx, target.LibraryID, target.ParentID, apart); found || err != nil {
		target.MatchKey = apart
		return known, found, err
	}
	if holder.ID.IsZero() {
		return holder, false, nil
	}
	if differs, err := p.contradicts(title, holder.ID); !differs {
		return holder, true, err
	}
	// If it has no files but ours, it is this title, and someone has corrected its sidecar.
	files, err := catalog.FilesUnder(p.tx, holder.ID)
	if own := p.formerIDs(title); !slices.ContainsFunc(files, func(f catalog.KnownFile) bool { return !own[f.ID] }) {
		return holder, true, err
	}
	target.MatchKey, p.taken[holder.ID] = apart, true
	return catalog.Entry{}, false, err
}

func (p *placing) contradicts(title *titles.Title, work db.ID) (bool, error) {
	values, err := metadata.Own(p.tx, work, false)
	return title.Identity.Contradicts(titles.IdentityOf(title.Type, title.Key, values.One)), err
}

// formerSelf finds a Work that title can take over, keeping its id: one that its
// files came from, or a variant of it, provided that no file of that Work's stays behind.
func (p *placing) formerSelf(title *titles.Title, target *catalog.Entry) (catalog.Entry, bool, error) {
	candidates, err := p.formerWorks(title)
	if err != nil {
		return catalog.Entry{}, false, err
	}
	if target.ParentID.IsZero() {
		variants, err := catalog.Variants(p.tx, target.LibraryID, target.MatchKey)
		if err != nil {
			return catalog.Entry{}, false, err
		}
		// "Show" on one drive and "Show (2019)" on another are one show, while there is no other.
		if title.Type == catalog.Show && len(variants) == 1 {
			only := variants[0]
			switch differs, err := p.contradicts(title, only.ID); {
			case err != nil:
				return only, false, err
			case differs:
			case strings.HasSuffix(only.MatchKey, catalog.KeyVariant):
				return only, true, nil
			case strings.HasSuffix(target.MatchKey, catalog.KeyVariant):
				target.MatchKey = only.MatchKey
				return only, true, nil
			}
		}
		if title.Type != catalog.Show {
			candidates = append(candidates, variants...)
		}
	}
	for _, candidate := range candidates {
		if p.taken[candidate.ID] {
			continue
		}
		files, err := catalog.FilesUnder(p.tx, candidate.ID)
		if err != nil {
			return catalog.Entry{}, false, err
		}
		// A file that a person has put there goes wherever the Work does, but is no reason to take it.
		own := p.formerIDs(title)
		if !slices.ContainsFunc(files, func(f catalog.KnownFile) bool { return own[f.ID] }) &&
			slices.ContainsFunc(files, func(f catalog.KnownFile) bool { return f.Pinned && !departed(f) }) {
			continue
		}
		if !slices.ContainsFunc(files, func(f catalog.KnownFile) bool { return !own[f.ID] && !f.Pinned && !departed(f) }) {
			return candidate, true, nil
		}
	}
	return catalog.Entry{}, false, nil
}

func (p *placing) formerIDs(title *titles.Title) map[db.ID]bool {
	ids := map[db.ID]bool{}
	for _, file := range title.Files() {
		ids[file.ID] = true
	}
	return ids
}

// formerWorks returns the Work, at the title's level, to which the first of its
// known files belonged.
func (p *placing) formerWorks(title *titles.Title) ([]catalog.Entry, error) {
	if len(p.former) == 0 {
		return nil, nil
	}
	files := title.Files()
	i := slices.IndexFunc(files, func(file *titles.File) bool { return p.former[file] != nil })
	if i < 0 {
		return nil, nil
	}
	for id := p.former[files[i]].WorkID; !id.IsZero(); {
		work, _, err := catalog.Get(p.tx, id)
		if err != nil {
			return nil, err
		}
		if work.Type == title.Type || (!work.Type.Container() && !title.Type.Container() && len(files) == 1) {
			return []catalog.Entry{work}, nil
		}
		id = work.ParentID
	}
	return nil, nil
}
