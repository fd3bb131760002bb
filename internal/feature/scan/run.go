package scan

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// run is one scan.
type run struct {
	*Scanner
	folders []*folderScan
	offline []library.Folder

	running, walking atomic.Bool
	reading          atomic.Pointer[whereabouts]

	// The rest belongs to the writer.

	libraries map[library.Kind]db.ID
	// losses are held back to the end, as their files may yet turn up elsewhere.
	losses []loss
}

// folderScan is one folder's share of a run.
type folderScan struct {
	library.Folder
	root *os.Root
	// elsewhere holds the absolute paths below it that are not its to read.
	elsewhere map[string]bool
	strays    strays
	excluded  map[string]library.Exclusion
	change    *kindChange
	busy      *activity
	counts    counters
	abandoned atomic.Bool
	// These belong to the writer.
	announced bool
	lastHeard time.Time

	mutex sync.Mutex
	// unseen starts as every known directory, and ends as those that have gone.
	unseen map[string]library.Directory
	// revisions are those of its exclusions.
	revisions []step
}

// begin finds out which folders are there before any file is looked at, so that
// a file on an absent drive is never taken to have moved.
func (s *Scanner) begin(ctx context.Context, id db.ID) (*run, error) {
	if err := s.releaseHolds(ctx); err != nil {
		return nil, err
	}
	all, err := s.adoptSubfolders(ctx, id)
	if err != nil {
		return nil, err
	}
	strayed, err := findStrays(s.store.Read(ctx), all)
	if err != nil {
		return nil, err
	}
	r := &run{Scanner: s, libraries: map[library.Kind]db.ID{}}
	r.running.Store(true)
	r.walking.Store(true)
	private, err := view.Sources(s.store.Read(ctx))
	if err != nil {
		return nil, err
	}
	elsewhere := map[string]bool{s.dataDir: true, s.viewRoot.Path: true}
	for _, source := range private {
		elsewhere[source.Path] = true
	}
	for _, folder := range all {
		elsewhere[folder.Path] = true
	}
	for _, folder := range chosen(all, id) {
		known, err := library.Directories(s.store.Read(ctx), folder.ID)
		excluded, failure := library.Exclusions(s.store.Read(ctx), folder.ID)
		change, fault := latestKindChange(s.store.Read(ctx), folder)
		if err = errors.Join(err, failure, fault); err != nil {
			r.close()
			return nil, err
		}
		f := &folderScan{Folder: folder, elsewhere: elsewhere, strays: strayed, excluded: excluded, change: change, busy: s.unsettled.Load(), unseen: known}
		if library.Present(folder.Path, holdsFiles(known)) {
			f.root, _ = os.OpenRoot(folder.Path) // nil if it has gone this instant
		}
		if f.root != nil {
			r.folders = append(r.folders, f)
		} else {
			r.offline = append(r.offline, folder)
		}
	}
	newlyOffline := slices.DeleteFunc(slices.Clone(r.offline), func(f library.Folder) bool { return f.Offline })
	err = writeEach(ctx, s.store, newlyOffline, func(tx *db.Tx, folder library.Folder) error {
		library.MarkOffline(tx, folder.ID)
		return announceFailure(tx, folder, "offline")
	})
	if err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

// adoptSubfolders makes libraries of the familiar sub-folders that have appeared
// in mixed folders, and returns every folder.
func (s *Scanner) adoptSubfolders(ctx context.Context, id db.ID) ([]library.Folder, error) {
	all, err := library.Folders(s.store.Read(ctx))
	if err != nil {
		return nil, err
	}
	var appeared []library.Addition
	for _, folder := range chosen(all, id) {
		if folder.Kind == library.Mixed {
			appeared = append(appeared, library.FamiliarSubfolders(folder.Path)...)
		}
	}
	private, err := view.Sources(s.store.Read(ctx))
	appeared = slices.DeleteFunc(appeared, func(a library.Addition) bool {
		return slices.ContainsFunc(all, func(f library.Folder) bool { return f.Path == a.Path }) ||
			slices.ContainsFunc(private, func(source view.Source) bool { return source.Path == a.Path })
	})
	if len(appeared) == 0 || err != nil {
		return all, err
	}
	err = s.store.WriteBehind(ctx, func(tx *db.Tx) error {
		owner, err := household.Owner(tx)
		_, failure := library.Add(tx, appeared)
		if err = errors.Join(err, failure, view.LinkPlanned(tx, s.viewRoot, owner, appeared), s.indexView(ctx, tx)); err != nil {
			return err
		}
		all, err = library.Folders(tx)
		return err
	})
	return all, err
}

func holdsFiles(known map[string]library.Directory) bool {
	for _, directory := range known {
		if directory.Files > 0 {
			return true
		}
	}
	return false
}

func (r *run) close() {
	for _, f := range r.folders {
		f.root.Close()
		f.unseen, f.excluded, f.revisions = nil, nil, nil
	}
	r.losses = nil
	r.running.Store(false)
}

func (f *folderScan) absolute(path string) string {
	return filepath.Join(f.Path, filepath.FromSlash(path))
}

// finish deals with what has gone, and records that the folders were scanned.
func (r *run) finish(ctx context.Context) error {
	for _, f := range r.folders {
		if err := errors.Join(r.noteVanished(ctx, f), r.reviseExclusions(ctx, f)); err != nil {
			return err
		}
	}
	if err := r.settleLosses(ctx); err != nil {
		return err
	}
	changed := slices.ContainsFunc(r.folders, func(f *folderScan) bool { return f.announced })
	if err := r.matchPlaylists(ctx, changed); err != nil {
		return err
	}
	// The first scan of a process may be finishing one that was killed before it got here.
	if !r.followedUp.Swap(true) || changed {
		if err := r.changed(ctx); err != nil {
			return err
		}
	}
	return r.store.WriteBehind(ctx, func(tx *db.Tx) error {
		for _, f := range r.folders {
			if f.abandoned.Load() {
				continue
			}
			library.MarkScanned(tx, f.ID)
			if f.announced || f.Offline {
				library.DropEmptyDirectories(tx, f.ID)
				if err := announceEnd(tx, f.Folder, f.counts.snapshot()); err != nil {
					return err
				}
			}
		}
		if !changed {
			return nil
		}
		return r.queue.Enqueue(ctx, tx, fingerprintJob{})
	})
}

// noteVanished counts the files of the directories that the survey did not meet as lost.
func (r *run) noteVanished(ctx context.Context, f *folderScan) error {
	if f.abandoned.Load() {
		return nil
	}
	for path, directory := range f.unseen {
		files, err := catalog.FilesIn(r.store.Read(ctx), directory.ID)
		if err != nil {
			return err
		}
		files = slices.DeleteFunc(files, func(file catalog.KnownFile) bool { return file.Missing })
		if len(files) > 0 || directory != (library.Directory{ID: directory.ID}) {
			r.losses = append(r.losses, loss{files: files, outcome: &outcome{
				folder: f, path: path, directory: library.Directory{ID: directory.ID},
			}})
		}
	}
	return nil
}

func (r *run) reportFailure(ctx context.Context) {
	if ctx.Err() != nil {
		return
	}
	// The scan's own error is the one to report; this may well fail the same way.
	_ = r.store.WriteBehind(ctx, func(tx *db.Tx) error {
		for _, f := range r.folders {
			if err := announceFailure(tx, f.Folder, "error"); err != nil {
				return err
			}
		}
		return nil
	})
}
