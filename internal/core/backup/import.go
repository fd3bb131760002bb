package backup

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/format/backupfile"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Anyone may import, so each of these is bounded: what an export unpacks to, one row of it, and the rows that one person has waiting.
const (
	maxImportBytes    = 256 << 20
	maxImportRowBytes = 4 << 20
	maxImportedRows   = 1_000_000
	changesAtOnce     = 200
)

// Import gives a profile what an export holds, and returns how many rows that is. It takes nothing but a person's own
// tables, whatever the file says, and importing it again adds nothing. How many found their titles is not told,
// since that would give hidden ones away.
func (e *Engine) Import(ctx context.Context, from io.Reader, profile db.ID, name string) (rows int, err error) {
	file, err := e.open(from, "", backupfile.Person)
	if errors.Is(err, backupfile.ErrNeedsPassphrase) {
		return 0, problem.Invalid("That is an encrypted backup, not a person's export.")
	} else if err != nil {
		return 0, refusal(err)
	}
	file.Limit, file.LineLimit = maxImportBytes, maxImportRowBytes
	e.importing.Lock()
	defer e.importing.Unlock()
	st := &stage{}
	if st.dir, err = e.scratch(); err != nil {
		return 0, err
	}
	im := &importing{Engine: e, ctx: ctx, profile: profile}
	if err = refusal(st.load(ctx, e.Site, file)); err == nil {
		err = st.store.ReadApart(ctx, func(read db.Reader) error { return im.run(st, read, file.Header, name) })
	}
	if err = cmp.Or(err, st.remove()); err != nil {
		return 0, err
	}
	return im.applied + im.waiting, e.attach(ctx, false, im.restore)
}

// importersSights gives the recogniser its sights, so that a title which is hidden from someone neither takes their rows
// nor, as a second candidate, keeps them from the one that they can see.
func (e *Engine) importersSights(ctx context.Context) (map[db.ID]string, error) {
	imports, err := db.Collect(e.Store.Read(ctx).Query(`SELECT id, profile_id FROM backup_restores r
		WHERE profile_id IS NOT NULL AND EXISTS (SELECT 1 FROM waiting_personal_state WHERE restore_id = r.id)`),
		func(ids *[2]db.ID) []any { return []any{&ids[0], &ids[1]} })
	sights := map[db.ID]string{}
	for _, ids := range imports {
		viewer, err := access.OnBehalfOf(ctx, e.Store, ids[1])
		if err != nil {
			return nil, err
		}
		var libraries []string
		for _, id := range viewer.LibraryIDs() {
			libraries = append(libraries, fmt.Sprintf("x'%x'", id[:]))
		}
		sights[ids[0]] = `+w.library_id IN (` + strings.Join(libraries, ", ") + `)`
		if ages, all := viewer.RatingAges(); !all {
			sights[ids[0]] += fmt.Sprintf(` AND +w.rating_age BETWEEN %d AND %d`, slices.Min(ages), slices.Max(ages))
		}
	}
	return sights, err
}

type importing struct {
	*Engine
	*parking
	ctx     context.Context
	profile db.ID
	// exporter is the profile's id in the file.
	exporter db.ID
	changes  []func(*db.Tx) error
}

func (im *importing) run(st *stage, read db.Reader, header backupfile.Header, name string) error {
	s, err := im.readSchema(read)
	if err != nil {
		return err
	}
	im.parking = newParking(st, read, s, im.later)
	im.apply = func(r *row) error {
		if len(s.mentions(r)) > 0 {
			return nil
		}
		return im.later(func(tx *db.Tx) error {
			_, err := s.store(tx, r)
			return err
		})
	}
	if err := im.check(); err != nil {
		return err
	}
	im.changes = append(im.changes, func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM backup_restores WHERE profile_id = ? AND backup_created_at = ?`, im.profile, db.FormatTime(header.CreatedAt))
		tx.Exec(`INSERT INTO backup_restores (id, profile_id, restored_at, settled_at, backup_file_name, backup_created_at) VALUES (?1, ?2, ?3, ?3, ?4, ?5)`,
			im.restore, im.profile, tx.Now, filepath.Base(name), db.FormatTime(header.CreatedAt))
		return nil
	})
	im.attaching.Lock() // a pass would forget the titles whose rows are yet to come
	defer im.attaching.Unlock()
	// By name, each parent comes before the rows that are applied with it.
	for _, t := range s.sorted() {
		if _, hangs := s.hanger(t); t.own == "" || hangs {
			continue
		}
		err := read.Query(withPerson+`SELECT `+t.selection(t.exported)+` FROM `+quoted(t.name)+` t WHERE `+t.own, im.exporter, db.IDs(nil)).
			Each(func(found db.Row) error {
				r := newRow(t.name, t.columnNames(), found.Values())
				if err := im.gather(r); err != nil {
					return err
				}
				if err := im.adopt(r); err != nil {
					return err
				}
				return im.park(r)
			})
		if err != nil {
			return err
		}
	}
	return im.flush()
}

// check refuses what no export holds.
func (im *importing) check() error {
	profiles, err := db.Column[db.ID](im.read.Query(`SELECT id FROM profiles`))
	// A Work has at most two above it. A longer chain is followed by recursion.
	odd, failure := im.read.Query(`
		SELECT 1 FROM vault_libraries
		UNION ALL SELECT 1 FROM works w CROSS JOIN works p ON p.id = w.parent_id CROSS JOIN works g ON g.id = p.parent_id WHERE g.parent_id IS NOT NULL`).Exists()
	if err = cmp.Or(err, failure); err != nil {
		return err
	} else if im.exporter = sole(profiles); im.exporter.IsZero() || odd {
		return refusal(backupfile.ErrDamaged)
	}
	var waiting int
	if err := im.Store.Read(im.ctx).Query(`
		SELECT count(*) FROM backup_restores r CROSS JOIN waiting_personal_state w ON w.restore_id = r.id WHERE r.profile_id = ?`, im.profile).Scan(&waiting); err != nil {
		return err
	} else if waiting >= maxImportedRows {
		return problem.Conflict("Too much of what you imported before is still waiting for its titles.")
	}
	return nil
}

// adopt makes a row the importer's. Each id becomes one that can be nobody else's, unless it is theirs already.
func (im *importing) adopt(top *row) (err error) {
	top.each(func(r *row) {
		t := im.schema[r.Table]
		if !t.fits(r) {
			err = refusal(backupfile.ErrDamaged)
		}
		if t.has("profile_id") {
			r.set("profile_id", im.profile)
		}
		rename := func(column string, owner *table) {
			id, failure := im.ownID(owner, r.id(column))
			r.set(column, id)
			err = cmp.Or(err, failure)
		}
		if t.has("id") {
			rename("id", t)
		}
		for _, key := range t.keys {
			if parent := im.schema[key.parent]; parent.own != "" && slices.Equal(key.to, []string{"id"}) {
				rename(key.from[0], parent)
			}
		}
	})
	return err
}

// fits reports whether each value is of its column's sort, which SQLite does not demand.
func (t *table) fits(r *row) bool {
	return !slices.ContainsFunc(t.columns, func(c column) bool {
		switch value := r.get(c.name).(type) {
		case []byte:
			return c.kind != "BLOB" || len(value) != len(db.ID{})
		case string:
			_, err := time.Parse(time.RFC3339, value)
			return c.kind != "TEXT" || (strings.HasSuffix(c.name, "_at") && err != nil)
		case float64:
			return c.kind != "REAL" || math.IsInf(value, 0)
		case int64:
			return c.kind != "INTEGER"
		}
		return false
	})
}

// ownID keeps the time and the version of an id, so that rows stay in their order.
func (im *importing) ownID(t *table, id db.ID) (db.ID, error) {
	theirs, err := im.Store.Read(im.ctx).Query(withPerson+`SELECT 1 FROM `+quoted(t.name)+` t WHERE t.id = ?3 AND `+t.own, im.profile, db.IDs(nil), id).Exists()
	if !theirs {
		sum := sha256.Sum256(slices.Concat(im.profile[:], id[:]))
		copy(id[9:], sum[:])
	}
	return id, err
}

func (im *importing) later(change func(*db.Tx) error) error {
	if im.changes = append(im.changes, change); len(im.changes) < changesAtOnce {
		return nil
	}
	return im.flush()
}

func (im *importing) flush() error {
	changes := im.changes
	im.changes = nil
	return im.Store.Write(im.ctx, "", func(tx *db.Tx) (err error) {
		for _, change := range changes {
			err = cmp.Or(err, change(tx))
		}
		return err
	})
}
