package scan

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// filesAtOnce keeps each step short in a directory of thousands of films or books.
const filesAtOnce = 48

// reading is the work on one changed directory.
type reading struct {
	*run
	*listing
	before      map[string]catalog.KnownFile
	oldProblems map[string]fileProblem
	outcome     *outcome
	// stillThere holds the known files that are not lost.
	stillThere map[string]bool
	// retry is set when the disk, not a file, was at fault.
	retry bool
}

// readDirectory reads what has changed in a directory, and sends the steps that store it.
func (r *run) readDirectory(ctx context.Context, l *listing, steps chan<- step) error {
	if l.folder.abandoned.Load() {
		return nil
	}
	r.reading.Store(&whereabouts{l.Folder.ID, l.folder.absolute(l.Path)})
	d := &reading{run: r, listing: l, stillThere: map[string]bool{}, outcome: &outcome{
		folder: l.folder, path: l.Path, isNew: l.known.ID.IsZero(), problems: map[string]fileProblem{},
		directory: library.Directory{ID: l.ID, Signature: l.signature, Sidecars: l.sidecars},
	}}
	if err := d.recall(ctx); err != nil {
		return err
	}
	err := send(ctx, steps, step(func(tx *db.Tx) error {
		l.folder.touch(tx)
		if d.outcome.isNew {
			library.SaveDirectory(tx, l.Folder.ID, l.Path, library.Directory{ID: l.ID})
		}
		return nil
	}))
	if err != nil {
		return err
	}
	for _, batch := range inBatches(d.due()) {
		files, err := d.readFiles(ctx, batch)
		if err != nil {
			return err
		}
		for _, title := range titles.Group(&l.Directory, files) {
			if err := send(ctx, steps, step(func(tx *db.Tx) error { return d.place(tx, title) })); err != nil {
				return err
			}
		}
	}
	return send(ctx, steps, d.conclude())
}

func (d *reading) recall(ctx context.Context) (err error) {
	if d.Written, err = d.written(d.store.Read(ctx)); d.outcome.isNew || err != nil {
		return err
	}
	files, err := catalog.FilesIn(d.store.Read(ctx), d.ID)
	if err != nil {
		return err
	}
	d.before = make(map[string]catalog.KnownFile, len(files))
	for _, file := range files {
		d.before[file.Name] = file
	}
	d.oldProblems, err = problemsIn(d.store.Read(ctx), d.ID)
	return err
}

func (d *reading) unchanged(entry titles.Entry) bool {
	known, found := d.before[entry.Name]
	return found && !known.Missing && known.Size == entry.Size && known.ModifiedNS == entry.ModifiedNS
}

func (d *reading) failedAsItIs(entry titles.Entry) bool {
	known, found := d.oldProblems[entry.Name]
	return found && known.size != nil && *known.size == entry.Size && known.modifiedNS == entry.ModifiedNS
}

// due returns the files to read, and counts the others. A file is read if it has
// changed, if a sidecar has, or if a file that it is grouped with has.
func (d *reading) due() (due []titles.Entry) {
	touched := map[string]bool{}
	listed := map[string]bool{}
	for _, entry := range d.Media {
		listed[entry.Name] = true
		if !d.unchanged(entry) && !d.failedAsItIs(entry) {
			touched[batchKey(entry)] = true
		}
	}
	for name, known := range d.before {
		if !listed[name] && !known.Missing {
			touched[batchKey(titles.Entry{Name: name})] = true
		}
	}
	for _, entry := range d.Media {
		switch {
		case d.sidecars != d.known.Sidecars || touched[batchKey(entry)]:
			due = append(due, entry)
			continue
		case d.unchanged(entry):
			d.stillThere[entry.Name] = true
			d.outcome.directory.Files++
			d.folder.counts.unchanged.Add(1)
		default:
			d.fail(entry.Name, d.oldProblems[entry.Name])
		}
		d.folder.counts.done.Add(1)
	}
	return due
}

// batchKey is the same for files that must be read together: all of a directory's
// audio, and the formats of one book.
func batchKey(entry titles.Entry) string {
	if mediafile.FamilyByName(entry.Name) == mediafile.Audio {
		return "/audio"
	}
	return strings.ToLower(entry.Stem())
}

func inBatches(entries []titles.Entry) (batches [][]titles.Entry) {
	slices.SortStableFunc(entries, func(a, b titles.Entry) int { return strings.Compare(batchKey(a), batchKey(b)) })
	for len(entries) > 0 {
		n := min(filesAtOnce, len(entries))
		for n < len(entries) && batchKey(entries[n]) == batchKey(entries[n-1]) {
			n++
		}
		batches, entries = append(batches, entries[:n]), entries[n:]
	}
	return batches
}

// readFiles returns the files that could be read, and notes the others as problems.
func (d *reading) readFiles(ctx context.Context, entries []titles.Entry) ([]*titles.File, error) {
	files, errs := make([]*titles.File, len(entries)), make([]error, len(entries))
	here, openErr := d.Root.OpenRoot(filepath.FromSlash(d.Path))
	if openErr == nil {
		defer here.Close()
	}
	var readers errgroup.Group
	// Directories are read side by side already; only a large one needs more.
	workers := min(parallelReads(), 1+len(entries)/(filesAtOnce/2))
	for worker := range workers {
		readers.Go(func() error {
			for i := worker; i < len(entries) && ctx.Err() == nil; i += workers {
				if errs[i] = openErr; openErr == nil {
					files[i], errs[i] = titles.Read(ctx, d.reader, &d.Directory, here, entries[i])
				}
			}
			return ctx.Err()
		})
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	for i, entry := range entries {
		switch err := errs[i]; {
		case err == nil:
			d.stillThere[entry.Name] = true
			d.outcome.directory.Files++
			continue
		case errors.Is(err, titles.ErrPassedOver):
		case errors.Is(err, fs.ErrNotExist):
			d.stillThere[entry.Name], d.retry = true, true // gone since the survey; the next one will tell
		case mediafile.FileAtFault(err):
			d.fail(entry.Name, fileProblem{mediafile.Reason(err), &entry.Size, entry.ModifiedNS})
		default:
			d.stillThere[entry.Name], d.retry = true, true
			d.fail(entry.Name, fileProblem{reason: mediafile.Reason(err)})
		}
		files[i] = nil
		d.folder.counts.done.Add(1)
	}
	return slices.DeleteFunc(files, func(file *titles.File) bool { return file == nil }), nil
}

func (d *reading) fail(name string, p fileProblem) {
	d.outcome.problems[name] = p
	d.outcome.directory.Failed++
	d.folder.counts.failed.Add(1)
}

// conclude returns the step that ends the directory, or defers that to the end
// of the scan if it has lost files.
func (d *reading) conclude() step {
	o := d.outcome
	o.playlists, o.lore = d.readPlaylists(), d.readLore()
	for name, reason := range d.faults {
		o.problems[name] = fileProblem{reason: reason}
	}
	if d.sidecars == d.known.Sidecars {
		// Only some sidecars were read this time, and the rest are as they were.
		for name, old := range d.oldProblems {
			if titles.IsSidecar(name) {
				o.problems[name] = old
			}
		}
	}
	for name, err := range d.Faults {
		o.problems[name] = fileProblem{reason: mediafile.Reason(err)}
		if !mediafile.FileAtFault(err) {
			o.directory.Signature, o.directory.Sidecars = 0, 0
		}
	}
	if d.retry {
		o.directory.Signature = 0
	}
	var lost []catalog.KnownFile
	if d.unlistable() {
		o.directory = library.Directory{ID: d.ID, Files: d.known.Files}
	} else {
		for _, name := range slices.Sorted(maps.Keys(d.before)) {
			if file := d.before[name]; !d.stillThere[name] && !file.Missing {
				lost = append(lost, file)
			}
		}
	}
	return func(tx *db.Tx) error {
		if len(lost) > 0 {
			d.losses = append(d.losses, loss{lost, o})
			return nil
		}
		return o.store(tx)
	}
}

// outcome is how the reading of a directory ended.
type outcome struct {
	folder    *folderScan
	path      string
	isNew     bool
	directory library.Directory
	problems  map[string]fileProblem
	playlists []playlistFile
	lore      loreFiles
}

func (o *outcome) store(tx *db.Tx) error {
	library.SaveDirectory(tx, o.folder.ID, o.path, o.directory)
	if o.isNew && len(o.problems)+len(o.playlists)+len(o.lore) == 0 {
		return nil
	}
	if err := storePlaylistFiles(tx, o.directory.ID, o.playlists); err != nil {
		return err
	}
	if err := o.lore.store(tx, o.directory.ID); err != nil {
		return err
	}
	return storeProblems(tx, o.directory.ID, o.problems)
}
