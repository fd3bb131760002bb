package scan

import (
	"context"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

const (
	// missingKeptFor is how long a lost file's title, and everyone's place in it, waits for it.
	missingKeptFor = 90 * 24 * time.Hour
	forgetAtOnce   = 500
)

// loss is the files that a directory no longer has.
type loss struct {
	files   []catalog.KnownFile
	outcome *outcome
}

// settleLosses marks as missing the lost files that were not found elsewhere.
func (r *run) settleLosses(ctx context.Context) error {
	for _, f := range r.folders {
		// A drive that went away in the middle of the scan has lost nothing.
		lostSome := slices.ContainsFunc(r.losses, func(l loss) bool { return l.outcome.folder == f && len(l.files) > 0 })
		if lostSome && !library.Present(f.Path, true) {
			f.abandoned.Store(true)
		}
	}
	var steps []step
	for _, l := range slices.DeleteFunc(r.losses, func(l loss) bool { return l.outcome.folder.abandoned.Load() }) {
		for _, file := range l.files {
			steps = append(steps, func(tx *db.Tx) error { return r.lose(tx, l.outcome, file) })
		}
		steps = append(steps, func(tx *db.Tx) error {
			l.outcome.folder.touch(tx)
			return l.outcome.store(tx)
		})
	}
	return writeEach(ctx, r.store, steps, func(tx *db.Tx, s step) error { return s(tx) })
}

func (r *run) lose(tx *db.Tx, from *outcome, file catalog.KnownFile) error {
	works, err := catalog.Lose(tx, file)
	if _, failed := from.problems[file.Name]; len(works) > 0 && !failed {
		from.folder.counts.missing.Add(1)
	}
	for _, work := range works {
		if err == nil {
			err = r.keeper.Tidy(tx, work, db.ID{})
		}
		if err == nil {
			err = r.passToReplacement(tx, work)
		}
	}
	return err
}

// passToReplacement notices when an album or audiobook has gone because another
// copy, in another folder, has replaced it, and hands over what people did with it.
func (r *run) passToReplacement(tx *db.Tx, id db.ID) error {
	gone, _, err := catalog.Get(tx, id)
	if track := gone; err == nil && track.Type == catalog.Track {
		if gone, _, err = catalog.Get(tx, track.ParentID); err == nil && gone.Ready && !track.Ready {
			return r.passToBetterCopy(tx, track, gone)
		}
	}
	if err != nil || gone.Ready || (gone.Type != catalog.Album && gone.Type != catalog.Audiobook) {
		return err
	}
	variants, err := catalog.Variants(tx, gone.LibraryID, gone.MatchKey)
	variants = slices.DeleteFunc(variants, func(v catalog.Entry) bool { return !v.Ready })
	if err != nil || len(variants) != 1 {
		return err
	}
	if err := r.catalog.HandOver(tx, gone.ID, variants[0].ID); err != nil {
		return err
	}
	tracks, err := catalog.Children(tx, gone.ID)
	for _, track := range tracks {
		heir, found, err := catalog.Find(tx, gone.LibraryID, variants[0].ID, track.MatchKey)
		if found {
			err = r.catalog.HandOver(tx, track.ID, heir.ID)
		}
		if err != nil {
			return err
		}
	}
	return err
}

// passToBetterCopy does the same for one song, while the rest of its album stays where it was.
func (r *run) passToBetterCopy(tx *db.Tx, track, album catalog.Entry) error {
	variants, err := catalog.Variants(tx, album.LibraryID, album.MatchKey)
	for _, other := range variants {
		heir, _, err := catalog.Find(tx, album.LibraryID, other.ID, track.MatchKey)
		if err != nil {
			return err
		}
		if heir.Ready && fold.Key(heir.Title) == fold.Key(track.Title) {
			return r.catalog.HandOver(tx, track.ID, heir.ID)
		}
	}
	return err
}

// forget takes files out of the catalogue until next finds no more. They stay on disk.
func (s *Scanner) forget(ctx context.Context, next func(db.Reader) ([]catalog.KnownFile, error)) error {
	for {
		files, err := next(s.store.Read(ctx))
		if err != nil || len(files) == 0 {
			return err
		}
		err = writeEach(ctx, s.store, files, func(tx *db.Tx, file catalog.KnownFile) error {
			works, err := catalog.Detach(tx, file)
			for _, work := range works {
				if err == nil {
					err = s.keeper.Tidy(tx, work, db.ID{})
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
}

// ForgetMissing gives up on the files that had been missing for 90 days at now.
func (s *Scanner) ForgetMissing(ctx context.Context, now time.Time) error {
	return s.forget(ctx, func(read db.Reader) ([]catalog.KnownFile, error) {
		return catalog.FilesMissingSince(read, now.Add(-missingKeptFor), forgetAtOnce)
	})
}

// ForgetRemovedFolders takes the titles of the removed folders out of the catalogue.
func (s *Scanner) ForgetRemovedFolders(ctx context.Context) error {
	folders, err := library.Folders(s.store.Read(ctx))
	folders = slices.DeleteFunc(folders, func(f library.Folder) bool { return !f.Removed })
	if err != nil || len(folders) == 0 {
		return err
	}
	for _, folder := range folders {
		err := s.forget(ctx, func(read db.Reader) ([]catalog.KnownFile, error) {
			return catalog.FilesOfFolder(read, folder.ID, forgetAtOnce)
		})
		if err != nil {
			return err
		}
	}
	err = s.store.WriteBehind(ctx, func(tx *db.Tx) error {
		for _, folder := range folders {
			directories, err := library.Directories(tx, folder.ID)
			if err != nil {
				return err
			}
			for path, directory := range directories {
				emptied := outcome{folder: &folderScan{Folder: folder}, path: path, directory: library.Directory{ID: directory.ID}}
				if err := emptied.store(tx); err != nil {
					return err
				}
			}
		}
		return library.Forget(tx)
	})
	if err != nil {
		return err
	}
	return s.changed(ctx)
}
