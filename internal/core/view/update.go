package view

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// readAtOnce bounds the memory that one huge directory takes.
const readAtOnce = 500

// NotSeenSinceRestore is the time of a file that is only missing because no scan has looked for it yet.
const NotSeenSinceRestore = -1

// knownFile is a row of local_files.
type knownFile struct {
	item db.ID
	role photo.Role
	stamp
	sample  int64
	missing bool
}

// reading is one item's files in one directory, and what they say.
type reading struct {
	photo.Item
	kind    library.Kind
	samples []int64
	facts   photo.Facts
	problem string
	// unreadable is the disk's fault and not the file's, so it is tried again.
	unreadable bool

	item db.ID
	// isNew and isCopy say what item is to it. If neither, it is the same one, changed or moved.
	isNew, isCopy bool
}

func (r *run) kindOf(name string) library.Kind {
	if IsDocument(r.Kind, name) {
		return library.Documents
	}
	if photo.SortByName(name) == photo.Video {
		return library.PersonalVideos
	}
	return library.Photos
}

// update makes the store agree with a listing. The signature goes in last.
func (r *run) update(ctx context.Context, l listing) error {
	dir, known, err := r.knownIn(ctx, l.path)
	if err != nil {
		return err
	}
	var skipped, files int
	var changed []*reading
	var unfinished bool
	// claimed holds the items that a group of this directory has.
	claimed, kept := map[db.ID]bool{}, map[string]bool{}
	sizes := map[db.ID]int{}
	for _, f := range known {
		sizes[f.item]++
	}
	for _, group := range r.groupsIn(l) {
		kind := r.kindOf(group.Files[0].Name)
		if r.Kind != library.Mixed && r.Kind != kind {
			skipped++
			continue
		}
		item, media := known[group.Files[0].Name].item, mediaFilesOf(group)
		same := !slices.ContainsFunc(group.Files, func(m photo.Member) bool {
			f := known[m.Name]
			return f.item != item || f.missing || f.role != m.Role || f.stamp != l.files[m.Name]
		})
		for _, m := range group.Files {
			kept[m.Name] = true
		}
		// Having fewer files than before, it has lost one, or has a copy beside it. Either way it is read again.
		if files += media; same && !item.IsZero() && sizes[item] == len(group.Files) {
			claimed[item], r.counts.Unchanged = true, r.counts.Unchanged+int64(media)
		} else if name := group.Files[0].Name; kind == library.Documents && r.rewritten != nil && !item.IsZero() && known[name].stamp != l.files[name] {
			r.rewritten[l.path], unfinished = nil, true
		} else {
			changed = append(changed, &reading{Item: group, kind: kind})
		}
	}
	write := func(change func(*db.Tx) error) error {
		return r.store.WriteBehind(ctx, func(tx *db.Tx) error {
			// The source may have been removed since the scan began.
			if live, err := tx.Query(`SELECT 1 FROM view_sources WHERE id = ? AND removed_at IS NULL`, r.ID).Exists(); !live {
				changed = nil
				return err
			}
			tx.Exec(`INSERT INTO view_directories (id, source_id, path) VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET signature = 0`, dir, r.ID, l.path)
			r.unannounced = true
			return change(tx)
		})
	}
	signature := iif(unfinished, 0, cmp.Or(l.signature, emptied))
	for len(changed) > 0 {
		batch := changed[:min(len(changed), readAtOnce)]
		changed = changed[len(batch):]
		if err := errors.Join(r.readAll(ctx, l, batch), r.identify(ctx, l, known, claimed, batch)); err != nil {
			return err
		}
		if slices.ContainsFunc(batch, func(one *reading) bool { return one.unreadable }) {
			signature = 0
		}
		for stored := true; len(batch) > 0 && stored; {
			stored = false
			err := write(func(tx *db.Tx) (err error) {
				for ; len(batch) > 0 && err == nil && (!stored || !tx.ShouldYield()); batch, stored = batch[1:], true {
					err = r.storeReading(tx, dir, l, known, batch[0])
				}
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return write(func(tx *db.Tx) error {
		if l.problem != "" {
			tx.Exec(`UPDATE view_directories SET signature = ?, problem = ? WHERE id = ?`, signature, l.problem, dir)
			return nil
		}
		for name, f := range known {
			if !kept[name] && !f.missing {
				r.lose(tx, dir, name, f)
			}
		}
		tx.Exec(`UPDATE view_directories SET signature = ?, file_count = ?, skipped_file_count = ?, problem = NULL WHERE id = ?`, signature, files, skipped, dir)
		return nil
	})
}

func mediaFilesOf(group photo.Item) (count int) {
	for _, m := range group.Files {
		if m.Role != photo.Sidecar {
			count++
		}
	}
	return count
}

func (r *run) knownIn(ctx context.Context, dir string) (id db.ID, known map[string]knownFile, err error) {
	read := r.store.Read(ctx)
	if found, err := read.Query(`SELECT id FROM view_directories WHERE source_id = ? AND path = ?`, r.ID, dir).Find(&id); !found {
		return db.NewID(), nil, err
	}
	known = map[string]knownFile{}
	err = read.Query(`
		SELECT file_name, item_id, role, file_size_bytes, modified_ns, sample_hash, missing_since IS NOT NULL FROM local_files WHERE directory_id = ?`, id).
		Each(func(row db.Row) error {
			var name string
			var f knownFile
			err := row.Scan(&name, &f.item, &f.role, &f.size, &f.modifiedNS, &f.sample, &f.missing)
			known[name] = f
			return err
		})
	return id, known, err
}

// lose keeps a primary file's row, by which its item is known again wherever the file turns up.
func (r *run) lose(tx *db.Tx, dir db.ID, name string, f knownFile) {
	if f.role != photo.Sidecar {
		r.counts.Missing++
	}
	tx.Exec(`DELETE FROM local_files WHERE directory_id = ? AND file_name = ? AND role <> 'primary'`, dir, name)
	tx.Exec(`UPDATE local_files SET missing_since = ? WHERE directory_id = ? AND file_name = ?`, tx.Now, dir, name)
	Settle(tx, f.item)
}

func (r *run) readAll(ctx context.Context, l listing, batch []*reading) error {
	var group errgroup.Group
	group.SetLimit(max(4, runtime.NumCPU())) // a reader mostly waits for its disk
	for _, one := range batch {
		group.Go(func() error {
			r.read(l, one)
			return ctx.Err()
		})
	}
	return group.Wait()
}

// read never fails: a file that cannot be read is an item all the same, with its reason.
func (r *run) read(l listing, one *reading) {
	primary := one.Files[0].Name
	evidence := photo.Evidence{Name: primary, Modified: time.Unix(0, l.files[primary].modifiedNS)}
	if one.kind == library.Documents {
		r.readDocument(l, one, evidence)
		return
	}
	members := one.Files
	if one.Borrowed != "" {
		members = append(slices.Clip(members), photo.Member{Name: one.Borrowed, Role: photo.Sidecar})
	}
	for i, m := range members {
		facts, sample, err := r.readFile(path.Join(l.path, m.Name), m.Role)
		switch one.samples = append(one.samples, sample); {
		case err != nil && i == 0:
			one.problem, one.unreadable = fmt.Sprintf("It cannot be read: %v.", problem.Cause(err)), true
			if mediafile.FileAtFault(err) {
				one.problem, one.unreadable = fmt.Sprintf("It cannot be shown: %v.", err), false
			}
		case err != nil:
		case i == 0:
			evidence.File = facts
		case m.Role == photo.Sidecar:
			evidence.Sidecars = append(evidence.Sidecars, facts)
		default:
			evidence.Companions = append(evidence.Companions, facts)
		}
	}
	one.facts = photo.Settle(evidence, photo.Zones{At: r.atlas.Zone, Home: time.Local})
}

func (r *run) readFile(name string, role photo.Role) (facts photo.Facts, sample int64, err error) {
	file, info, err := library.OpenIn(r.folder, name)
	if err != nil {
		return facts, 0, err
	}
	defer file.Close()
	if sample, err = library.SampleHash(file, info.Size()); err != nil {
		return facts, 0, err
	}
	if role != photo.Sidecar {
		facts, err = photo.Read(file, info.Size())
		return facts, sample, err
	}
	contents, err := format.ReadDocument(file, info.Size())
	if err == nil {
		facts, err = photo.ReadSidecar(contents)
	}
	return facts, sample, err
}

// identify finds each reading's item: the one that its files were, one that has moved here, one that it is an exact copy of, or a new one.
func (r *run) identify(ctx context.Context, l listing, known map[string]knownFile, claimed map[db.ID]bool, batch []*reading) error {
	read := r.store.Read(ctx)
	earlier := map[int64][]Twin{}
	for _, one := range batch {
		name, sample := one.Files[0].Name, one.samples[0]
		if before := known[name]; before.role == photo.Primary && (before.sample == sample || one.unreadable) {
			one.item = before.item
		}
		// A change to one of several copies makes it an item of its own.
		for _, m := range one.Files {
			if before := known[m.Name]; one.item.IsZero() && !before.item.IsZero() && !before.missing && m.Role != photo.Sidecar && !claimed[before.item] {
				var primaries int
				if err := read.Query(`SELECT count(*) FROM local_files WHERE item_id = ? AND role = 'primary' AND missing_since IS NULL`, before.item).Scan(&primaries); err != nil {
					return err
				} else if primaries == 1 {
					one.item = before.item
				}
			}
		}
		here := Twin{Folder: r.Path, Path: path.Join(l.path, name), IsDocument: one.kind == library.Documents}
		if one.item.IsZero() && !one.unreadable && l.files[name].size > 0 {
			twins, err := Twins(read, r.Space.ID, l.files[name].size, sample)
			if err != nil {
				return err
			}
			for i, twin := range twins {
				twins[i].Missing = twin.Missing || (twin.IsDocument && twin.replaced(sample))
			}
			// The same picture may be a photo in one folder, and a document in another.
			twins = slices.DeleteFunc(append(twins, earlier[sample]...), func(t Twin) bool { return t.IsDocument != here.IsDocument })
			one.item, one.isCopy = among(twins, here)
		}
		// It was edited after the backup was made, as far as anyone can tell.
		if before := known[name]; one.item.IsZero() && before.missing && before.modifiedNS == NotSeenSinceRestore && !claimed[before.item] {
			one.item = before.item
		}
		if one.isNew = one.item.IsZero(); one.isNew {
			one.item = db.NewID()
		}
		here.Item, claimed[one.item] = one.item, true
		earlier[sample] = append(earlier[sample], here)
	}
	return nil
}

// Twin is a primary file that may be the same as another: it has the same size and sampled blocks.
type Twin struct {
	Item         db.ID
	Folder, Path string
	// Missing is true if it has been seen to go.
	Missing    bool
	IsDocument bool
}

// Twins lists those in a space. read must be unscoped.
func Twins(read db.Reader, space db.ID, size, sample int64) ([]Twin, error) {
	return db.Collect(read.Query(`
		SELECT f.item_id, s.path, d.path || '/' || f.file_name, f.missing_since IS NOT NULL,
			(SELECT content_kind = 'documents' FROM local_items WHERE id = f.item_id)
		FROM local_files f CROSS JOIN view_directories d ON d.id = f.directory_id CROSS JOIN view_sources s ON s.id = d.source_id
		WHERE f.role = 'primary' AND f.sample_hash = ? AND +f.file_size_bytes = ? AND s.space_id = ? ORDER BY +f.id`, sample, size, space),
		func(t *Twin) []any { return []any{&t.Item, &t.Folder, &t.Path, &t.Missing, &t.IsDocument} })
}

// Digest reads the whole file. The error is fs.ErrNotExist only if the file has gone from a folder that is there.
func (t Twin) Digest() (safefile.Digest, error) {
	root, err := os.OpenRoot(t.Folder)
	if err != nil || !library.Present(t.Folder, true) {
		return safefile.Digest{}, errAway
	}
	defer root.Close()
	file, _, err := library.OpenIn(root, t.Path)
	if err != nil {
		return safefile.Digest{}, err
	}
	defer file.Close()
	return safefile.DigestOf(file)
}

var errAway = errors.New("its drive is away")

// among returns the item of a twin with the same SHA-256 or, failing that, of one that has gone.
// A whole source that has been moved looks like a drive that is away, so there the same name will do.
func among(twins []Twin, here Twin) (item db.ID, isCopy bool) {
	var own safefile.Digest
	for _, twin := range twins {
		theirs, err := safefile.Digest{}, fs.ErrNotExist
		if !twin.Missing {
			theirs, err = twin.Digest()
		}
		if errors.Is(err, fs.ErrNotExist) || (errors.Is(err, errAway) && path.Base(twin.Path) == path.Base(here.Path)) {
			item = cmp.Or(item, twin.Item)
		}
		if err == nil && own.SHA256 == "" {
			own, err = here.Digest()
		}
		if err == nil && theirs == own {
			return twin.Item, true
		}
	}
	return item, false
}

func (r *run) storeReading(tx *db.Tx, dir db.ID, l listing, known map[string]knownFile, one *reading) error {
	if !one.isNew {
		// It may have been emptied from the Trash meanwhile.
		there, err := tx.Query(`SELECT 1 FROM local_items WHERE id = ?`, one.item).Exists()
		if one.isNew = !there; err != nil {
			return err
		}
	}
	if one.isNew && !r.Managed() {
		if gone, err := discarded(tx, r.ID, one.samples[0], l.files[one.Files[0].Name].modifiedNS); gone || err != nil {
			return err
		}
	}
	if one.isNew || !one.isCopy {
		r.describe(tx, one)
	}
	for i, m := range one.Files {
		before, now := known[m.Name], l.files[m.Name]
		tx.Exec(`
			INSERT INTO local_files VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, NULL)
			ON CONFLICT (directory_id, file_name) DO UPDATE SET item_id = ?2, role = ?5, file_size_bytes = ?6, modified_ns = ?7, sample_hash = ?8, missing_since = NULL`,
			db.NewID(), one.item, dir, m.Name, m.Role, now.size, iif(one.unreadable, 0, now.modifiedNS), one.samples[i])
		if !before.item.IsZero() && before.item != one.item {
			Settle(tx, before.item)
		}
		switch {
		case m.Role == photo.Sidecar:
		case one.problem != "" && i == 0:
			r.counts.Failed++
		case !before.item.IsZero() && before.stamp == now && !before.missing:
			r.counts.Unchanged++
		case !before.item.IsZero():
			r.counts.Changed++
		case one.isNew || one.isCopy || !known[one.Files[0].Name].item.IsZero():
			r.counts.Added++
		default:
			r.counts.Moved++
		}
	}
	Settle(tx, one.item)
	if name := one.Files[0].Name; one.kind == library.Documents {
		if err := r.Texts.noteFile(tx, one, !known[name].item.IsZero() && known[name].stamp != l.files[name]); err != nil {
			return err
		}
	}
	return Reindex(tx, one.item)
}

func iif[T any](condition bool, then, otherwise T) T {
	if condition {
		return then
	}
	return otherwise
}
