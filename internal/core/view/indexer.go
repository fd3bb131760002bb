package view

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
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/format/places"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	// readerVersion is part of every directory's signature. Raising it has every directory looked at again.
	readerVersion = 1
	announceEvery = 2 * time.Second
	// emptied is the signature of a directory that holds nothing now, and is kept for its missing files.
	emptied = 4
)

// Indexer keeps the items true to their sources' folders.
type Indexer struct {
	// Texts is told of each document that comes or changes.
	Texts *Texts

	store *db.Store
	root  library.ViewRoot
	// dataDir is never read, should it lie inside a source.
	dataDir string
	atlas   places.Atlas
	// turn is held while one directory is compared with its rows, and by whoever moves files.
	turn sync.Mutex
}

// NewIndexer returns an Indexer.
func NewIndexer(store *db.Store, root library.ViewRoot, dataDir string) *Indexer {
	return &Indexer{store: store, root: root, dataDir: dataDir}
}

// Counts is what became of the photos and videos that were looked at. Sidecars are not counted.
type Counts struct {
	Added, Changed, Moved, Unchanged, Missing, Failed int64
	// Offline lists the sources that could not be reached, and so were left as they were.
	Offline []string
}

// Index looks at one source, or at all if id is zero. A run that is killed carries on when it is repeated.
func (ix *Indexer) Index(ctx context.Context, id db.ID) (counts Counts, err error) {
	sources, err := Sources(ix.store.Read(ctx))
	for _, s := range sources {
		if !s.Removed && (id.IsZero() || id == s.ID) && err == nil {
			err = ix.indexSource(ctx, s, sources, &counts)
		}
	}
	// A file that was seen to go before it turned up elsewhere is no loss.
	counts.Missing = max(counts.Missing-counts.Moved, 0)
	return counts, err
}

// Hold keeps every scan waiting while change moves files, so that none sees them halfway.
// change is given the means to look at one directory of a source at once.
func (ix *Indexer) Hold(ctx context.Context, change func(index func(s Source, dir string) error) error) error {
	ix.turn.Lock()
	defer ix.turn.Unlock()
	return change(func(s Source, dir string) error {
		root, err := os.OpenRoot(s.Path)
		if err != nil {
			return err
		}
		defer root.Close()
		r := &run{Indexer: ix, Source: s, folder: root, counts: &Counts{}}
		l, _ := r.list(dir, nil)
		return errors.Join(r.update(ctx, l), r.announce(ctx))
	})
}

// run is one source's share of a scan.
type run struct {
	*Indexer
	Source
	folder *os.Root
	counts *Counts
	// elsewhere holds the absolute paths below it that are not its to read.
	elsewhere map[string]bool
	// unseen starts as every known directory, by path.
	unseen      map[string]directory
	unannounced bool
	announcedAt time.Time
	// rewritten, unless it is nil, gathers the directories whose changed documents are left until the rest has been seen.
	rewritten map[string]library.IgnoreRules
}

type directory struct {
	id        db.ID
	signature int64
	files     int64
}

func (ix *Indexer) indexSource(ctx context.Context, s Source, all []Source, counts *Counts) error {
	r := &run{Indexer: ix, Source: s, counts: counts, unseen: map[string]directory{}, elsewhere: map[string]bool{ix.dataDir: true, ix.root.Path: true}}
	folders, err := library.Folders(ix.store.Read(ctx))
	for _, f := range folders {
		r.elsewhere[f.Path] = !f.Removed || f.InVault
	}
	for _, other := range all {
		r.elsewhere[other.Path] = r.elsewhere[other.Path] || other.Kind == s.Kind ||
			(!other.Removed && (other.Space != s.Space || other.Kind == library.Documents || s.Kind == library.Documents))
	}
	var held int64
	err = errors.Join(err, ix.store.Read(ctx).Query(`SELECT path, id, signature, file_count FROM view_directories WHERE source_id = ?`, s.ID).Each(func(row db.Row) error {
		var dir string
		var d directory
		err := row.Scan(&dir, &d.id, &d.signature, &d.files)
		r.unseen[dir], held = d, held+d.files
		return err
	}))
	if err != nil {
		return err
	}
	// An empty mount point is a drive that is away, and not the loss of every photo.
	if library.Present(s.Path, held > 0 && !s.Managed()) {
		r.folder, _ = os.OpenRoot(s.Path) // nil if it has gone this instant
	}
	if r.folder == nil {
		if s.Managed() && held == 0 { // its folder comes with its first file
			return nil
		}
		counts.Offline = append(counts.Offline, s.Path)
		return r.mark(ctx, true)
	}
	defer r.folder.Close()
	r.rewritten = map[string]library.IgnoreRules{}
	if err := r.visit(ctx, ".", nil); err != nil {
		return err
	} else if err := r.takeRewritten(ctx); err != nil {
		return err
	}
	for _, dir := range slices.Sorted(maps.Keys(r.unseen)) {
		if r.unseen[dir].signature == emptied {
			continue
		}
		if err := r.inTurn(ctx, dir, nil, true); err != nil {
			return err
		}
	}
	return r.mark(ctx, false)
}

func (r *run) mark(ctx context.Context, offline bool) error {
	return r.store.WriteBehind(ctx, func(tx *db.Tx) error {
		tx.Exec(`UPDATE view_sources SET offline_since = iif(?2, coalesce(offline_since, ?3), NULL), last_scanned_at = iif(?2, last_scanned_at, ?3) WHERE id = ?1`,
			r.ID, offline, tx.Now)
		if r.unannounced || offline != r.Offline {
			Announce(tx, r.Space.ID)
		}
		return nil
	})
}

func (r *run) announce(ctx context.Context) error {
	if !r.unannounced || time.Since(r.announcedAt) < announceEvery {
		return nil
	}
	r.unannounced, r.announcedAt = false, time.Now()
	return r.store.WriteBehind(ctx, func(tx *db.Tx) error {
		Announce(tx, r.Space.ID)
		return nil
	})
}

func (r *run) visit(ctx context.Context, dir string, above library.IgnoreRules) error {
	l, ignored := r.list(dir, above)
	known := r.unseen[dir]
	delete(r.unseen, dir)
	if l.problem != "" { // what cannot be looked at has not been seen to go
		maps.DeleteFunc(r.unseen, func(inner string, _ directory) bool { return dir == "." || strings.HasPrefix(inner, dir+"/") })
	}
	if l.signature == known.signature && l.signature != 0 {
		r.counts.Unchanged += known.files
	} else if l.signature != 0 || (!known.id.IsZero() && known.signature != emptied) {
		if err := r.inTurn(ctx, dir, above, false); err != nil {
			return err
		} else if _, waits := r.rewritten[dir]; waits {
			r.rewritten[dir] = above
		}
	}
	// The newest folders most often sort last, and are what a person looks for first.
	for _, name := range slices.Backward(l.children) {
		if err := errors.Join(ctx.Err(), r.visit(ctx, path.Join(dir, name), ignored)); err != nil {
			return err
		}
	}
	return nil
}

// inTurn lists the directory afresh, since files may have been moved while it waited. One that the scan did not reach
// is emptied, unless it is a managed one that has been made since.
func (r *run) inTurn(ctx context.Context, dir string, above library.IgnoreRules, unreached bool) error {
	r.turn.Lock()
	defer r.turn.Unlock()
	l := listing{path: dir}
	if !unreached || r.Managed() {
		l, _ = r.list(dir, above)
	}
	return errors.Join(r.update(ctx, l), r.announce(ctx))
}

// listing is a directory as it is on disk.
type listing struct {
	path     string
	files    map[string]stamp
	children []string
	problem  string
	// signature is zero if it holds nothing of interest.
	signature int64
}

type stamp struct{ size, modifiedNS int64 }

// list never follows a link.
func (r *run) list(dir string, above library.IgnoreRules) (listing, library.IgnoreRules) {
	l := listing{path: dir, files: map[string]stamp{}}
	entries, err := library.ReadDir(r.folder, dir)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			l.problem, l.signature = fmt.Sprintf("The folder cannot be read: %v.", problem.Cause(err)), 1
		}
		return l, nil
	}
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	ignored, skipAll := above.With(r.folder, dir, entries)
	digested := []byte{readerVersion}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case skipAll || library.IsLitter(name) || ignored.Match(dir, name, entry.IsDir()):
		case entry.IsDir():
			if r.Recursive && !r.elsewhere[filepath.Join(r.Path, filepath.FromSlash(dir), name)] {
				l.children = append(l.children, name)
			}
		case entry.Type().IsRegular() && (photo.SortByName(name) != photo.NotAPhoto || IsDocument(r.Kind, name)):
			if info, err := entry.Info(); err == nil {
				l.files[name] = stamp{info.Size(), info.ModTime().UnixNano()}
				digested = binary.AppendVarint(binary.AppendVarint(append(append(digested, name...), 0), info.Size()), info.ModTime().UnixNano())
			}
		}
	}
	if len(l.files) > 0 {
		l.signature = int64(xxh3.Hash(digested) | 2)
	}
	return l, ignored
}
