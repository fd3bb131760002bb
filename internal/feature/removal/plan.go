package removal

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Fate is what becomes of one file.
type Fate string

const (
	recycled Fate = "recycled"
	stays    Fate = "stays"
	missing  Fate = "missing"
)

// Deletion is exactly what deleting a title would do.
type Deletion struct {
	Title        string        `json:"title"`
	Type         catalog.Type  `json:"type"`
	AlsoDeleted  []string      `json:"also_deleted" doc:"Other titles that would have no file left: those that share one with it, and what it is the last part of."`
	Files        []DeletedFile `json:"files"`
	KeptDays     int           `json:"kept_days" doc:"How long the recycle bin keeps a file."`
	Confirmation string        `json:"confirmation" doc:"To send back. It is refused if anything here has changed."`

	work catalog.Entry
	// assets are the files that the catalogue has, and works the titles that go.
	assets []asset
	works  []db.ID
}

// DeletedFile is a file of the title, or a sidecar that goes with one.
type DeletedFile struct {
	Path      string `json:"path"`
	SizeBytes int64  `json:"size_bytes"`
	Fate      Fate   `json:"fate" enum:"recycled,stays,missing" doc:"One that stays on disk is passed over by scans."`
	Reason    string `json:"reason,omitempty" doc:"Why it stays."`

	place     filing.Place
	exclusion library.ExclusionReason
	// of is nil for a sidecar, which travels with the file at another path.
	of          *asset
	travelsWith string
}

type asset struct {
	id, edition, folder   db.ID
	root, directory, name string
	size, modifiedNS      int64
	sha256                string
	missing               bool
}

func (a *asset) place() filing.Place {
	return filing.Place{Folder: a.folder, Path: path.Join(a.directory, a.name)}
}

// family selects the Work ?1 and those below it.
const family = `(
	SELECT ?1 UNION ALL SELECT id FROM main.works WHERE parent_id = ?1
	UNION ALL SELECT g.id FROM main.works c JOIN main.works g ON g.parent_id = c.id WHERE c.parent_id = ?1)`

// assetsOf returns the files that hold a Work or one below it, the lost ones too.
func assetsOf(read db.Reader, work db.ID) ([]asset, error) {
	return db.Collect(read.Query(`
		SELECT a.id, a.edition_id, f.id, f.path, d.path, a.file_name, a.file_size_bytes, a.modified_ns, a.fingerprint, a.missing_since IS NOT NULL
		FROM main.media_assets a
		JOIN main.library_directories d ON d.id = a.directory_id JOIN main.library_folders f ON f.id = d.folder_id
		WHERE a.id IN (
			SELECT o.id FROM main.editions e JOIN main.media_assets o ON o.edition_id = e.id WHERE e.work_id IN `+family+`
			UNION ALL SELECT asset_id FROM main.media_asset_coverage WHERE work_id IN `+family+`)
		ORDER BY f.path, d.path, a.file_name`, work),
		func(a *asset) []any {
			return []any{&a.id, &a.edition, &a.folder, &a.root, &a.directory, &a.name, &a.size, &a.modifiedNS, &a.sha256, &a.missing}
		})
}

func (r *Remover) preview(ctx context.Context, call *access.Call, in *access.ByID) (d Deletion, err error) {
	read := call.WithUnmatched().Read(ctx)
	work, found, err := catalog.Get(read, in.ID)
	if !found {
		return d, cmp.Or(err, problem.ErrNotFound)
	}
	if _, all := call.RatingAges(); !all {
		return d, problem.Forbidden("A profile with an age limit may not see all of a title, and so may not delete one.")
	}
	d = Deletion{Title: work.Title, Type: work.Type, AlsoDeleted: []string{}, Files: []DeletedFile{}, KeptDays: int(keptFor.Hours() / 24), work: work}
	if d.assets, err = assetsOf(read, work.ID); err == nil {
		err = d.findTitles(read)
	}
	for rest := d.assets; len(rest) > 0 && err == nil; {
		n := 1
		for n < len(rest) && rest[n].folder == rest[0].folder && rest[n].directory == rest[0].directory {
			n++
		}
		err, rest = d.addDirectory(r.Gate, read, rest[:n]), rest[n:]
	}
	digest := sha256.New()
	for _, file := range d.Files {
		fmt.Fprintf(digest, "%q %d %s\n", file.Path, file.SizeBytes, file.Fate)
	}
	fmt.Fprint(digest, d.works)
	d.Confirmation = fmt.Sprintf("%x", digest.Sum(nil)[:16])
	return d, err
}

// findTitles lists the Work, those below it, and every other that has no file but these.
func (d *Deletion) findTitles(read db.Reader) (err error) {
	if d.works, err = db.Column[db.ID](read.Query(`SELECT id FROM main.works WHERE id IN `+family+` ORDER BY id`, d.work.ID)); err != nil {
		return err
	}
	ids, going := d.assetIDs(), map[db.ID]bool{}
	for _, id := range ids {
		going[id] = true
	}
	others, err := db.Collect(read.Query(`
		WITH holders AS (
			SELECT e.work_id AS id FROM main.media_assets a JOIN main.editions e ON e.id = a.edition_id
			WHERE a.id IN (SELECT unhex(value) FROM json_each(?2))
			UNION SELECT work_id FROM main.media_asset_coverage WHERE asset_id IN (SELECT unhex(value) FROM json_each(?2))),
		parents AS (SELECT parent_id AS id FROM main.works WHERE id IN holders)
		SELECT id, title FROM main.works
		WHERE id IN (SELECT id FROM holders UNION SELECT id FROM parents UNION SELECT parent_id FROM main.works WHERE id IN parents)
			AND id NOT IN `+family+`
		ORDER BY parent_id IS NULL, work_type, ordinal_sort, id`, d.work.ID, db.IDs(ids)),
		func(e *catalog.Entry) []any { return []any{&e.ID, &e.Title} })
	for _, other := range others {
		theirs, err := assetsOf(read, other.ID)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(theirs, func(a asset) bool { return !going[a.id] }) {
			d.AlsoDeleted, d.works = append(d.AlsoDeleted, other.Title), append(d.works, other.ID)
		}
	}
	return err
}

func (d *Deletion) assetIDs() []db.ID {
	ids := make([]db.ID, len(d.assets))
	for i, a := range d.assets {
		ids[i] = a.id
	}
	return ids
}

// addDirectory settles the fate of the title's files in one directory, and of their sidecars.
func (d *Deletion) addDirectory(gate library.Gate, read db.Reader, assets []asset) error {
	permit, refusal := gate.Permit(read, assets[0].folder)
	if _, worded := errors.AsType[*problem.Problem](refusal); refusal != nil && !worded {
		return refusal
	}
	var going []DeletedFile
	for i := range assets {
		a := &assets[i]
		file := DeletedFile{SizeBytes: a.size, Fate: recycled, exclusion: library.NotDeleted, place: a.place(), of: a}
		file.Path = filepath.Join(a.root, filepath.FromSlash(file.place.Path))
		why := refusal
		if why == nil {
			why = permit.Allows(file.place.Path)
		}
		switch {
		case a.missing:
			file.Fate = missing
		case errors.Is(why, library.ErrReadOnly):
			file.Fate, file.exclusion, file.Reason = stays, library.InReadOnlyFolder, "Its folder is read-only."
		case errors.Is(why, library.ErrProtected):
			file.Fate, file.exclusion, file.Reason = stays, library.KeptByMerge, "It is an original that a merge left in place."
		case why != nil:
			file.Fate, file.Reason = stays, filing.Reason(why)
		default:
			going = append(going, file)
		}
		d.Files = append(d.Files, file)
	}
	if len(going) == 0 {
		return nil
	}
	// A directory that cannot be listed shows no sidecars, and so loses none.
	_ = permit.Inspect(func(folder fs.FS) error {
		entries, err := fs.ReadDir(folder, assets[0].directory)
		for _, sidecar := range sidecarsOf(folder, going, entries) {
			if permit.Allows(sidecar.place.Path) == nil {
				d.Files = append(d.Files, sidecar)
			}
		}
		return err
	})
	return nil
}
