// Package scan keeps the catalogue true to the folders.
//
// A scan surveys every directory and compares a digest of its listing with the
// one stored. Only those that differ are read, in parallel; one writer stores
// what they hold, in batches. A directory's digest is stored last, so a scan that
// is killed at any moment simply carries on when it is run again.
package scan

import (
	"context"
	"log/slog"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/placement"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

const (
	// surveyAhead lets the survey finish early, so that progress has a total.
	surveyAhead = 1 << 14
	stepsAhead  = 32
)

// Scanner scans folders, one scan at a time.
type Scanner struct {
	store    *db.Store
	catalog  *catalog.Catalog
	resolver *metadata.Resolver
	keeper   *placement.Keeper
	changed  func(context.Context) error
	reader   *mediafile.Reader
	queue    *jobs.Queue
	log      *slog.Logger
	// dataDir is never scanned, should it lie inside a folder.
	dataDir   string
	viewRoot  library.ViewRoot
	indexView func(context.Context, *db.Tx) error
	filer     *filing.Filer
	lookups   Lookups
	written   func(db.Reader) (titles.Written, error)

	latest atomic.Pointer[run]
	// shown is the latest that was not of the Vault alone.
	shown      atomic.Pointer[run]
	followedUp atomic.Bool
	// unsettled, while the watcher runs, knows the directories still being written to.
	unsettled atomic.Pointer[activity]
}

// Config is what a Scanner works with.
type Config struct {
	Store    *db.Store
	Catalog  *catalog.Catalog
	Resolver *metadata.Resolver
	Reader   *mediafile.Reader
	Queue    *jobs.Queue
	Log      *slog.Logger
	DataDir  string
	ViewRoot library.ViewRoot
	// Filer moves no file while a scan runs.
	Filer   *filing.Filer
	Lookups Lookups
	// Written returns what Alcove has written into files, or nil for nothing.
	Written func(db.Reader) (titles.Written, error)
	// IndexView queues a look at View's folders, which are watched and rescanned with the catalogue's.
	IndexView func(context.Context, *db.Tx) error
	// Changed is called after a scan, or the removal of a folder, has changed the catalogue.
	Changed func(context.Context) error
}

// New returns a Scanner.
func New(c Config) *Scanner {
	c.Filer.OnSettled(followPlaylist)
	return &Scanner{
		store: c.Store, catalog: c.Catalog, resolver: c.Resolver, reader: c.Reader, queue: c.Queue, log: c.Log,
		dataDir: c.DataDir, keeper: placement.New(c.Catalog, c.Resolver), changed: c.Changed, viewRoot: c.ViewRoot, indexView: c.IndexView,
		filer: c.Filer, lookups: c.Lookups, written: c.Written,
	}
}

// Result is what a scan did outside the Vault.
type Result struct {
	Counts
	// Offline lists the folders that could not be reached, and so were left as they were.
	Offline []string
	Elapsed time.Duration
}

// Scan brings the catalogue up to date with one folder and those inside it, or
// with all of them if folder is zero.
func (s *Scanner) Scan(ctx context.Context, folder db.ID) (result Result, err error) {
	err = s.filer.Holding(ctx, func(ctx context.Context) error {
		result, err = s.scan(ctx, folder)
		return err
	})
	return result, err
}

func (s *Scanner) scan(ctx context.Context, folder db.ID) (Result, error) {
	began := time.Now()
	r, err := s.begin(ctx, folder)
	if err != nil {
		return Result{}, err
	}
	defer r.close()
	s.latest.Store(r)
	if slices.ContainsFunc(r.folders, func(f *folderScan) bool { return !f.InVault }) || slices.ContainsFunc(r.offline, outsideVault) {
		s.shown.Store(r)
	}
	if err = r.readChanges(ctx); err == nil {
		err = r.finish(ctx)
	}
	if err != nil {
		r.reportFailure(ctx)
	}
	result := Result{Counts: r.status(outsideVault).Counts, Elapsed: time.Since(began)}
	for _, f := range r.offline {
		if !f.InVault {
			result.Offline = append(result.Offline, f.Path)
		}
	}
	return result, err
}

// readChanges runs the survey, the readers and the writer side by side.
func (r *run) readChanges(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	changed, steps := make(chan *listing, surveyAhead), make(chan step, stepsAhead)
	group.Go(func() error {
		defer close(changed)
		defer r.walking.Store(false)
		for _, f := range r.folders {
			if err := f.survey(ctx, changed); err != nil {
				return err
			}
		}
		return nil
	})
	group.Go(func() error {
		defer close(steps)
		readers, ctx := errgroup.WithContext(ctx)
		for range parallelReads() {
			readers.Go(func() error {
				for l := range changed {
					if err := r.readDirectory(ctx, l, steps); err != nil {
						return err
					}
				}
				return nil
			})
		}
		return readers.Wait()
	})
	group.Go(func() error { return write(ctx, r.store, steps) })
	return group.Wait()
}

// parallelReads is more than the cores, since a reader mostly waits for its disk.
func parallelReads() int { return max(4, runtime.NumCPU()) }

// chosen returns the folders that a scan of one, or of all, takes in.
func chosen(all []library.Folder, id db.ID) []library.Folder {
	outer := slices.IndexFunc(all, func(f library.Folder) bool { return f.ID == id })
	return slices.DeleteFunc(slices.Clone(all), func(f library.Folder) bool {
		return f.Removed || (!id.IsZero() && f.ID != id && (outer < 0 || !all[outer].Contains(f.Path)))
	})
}
