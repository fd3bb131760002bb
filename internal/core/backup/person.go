package backup

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"maps"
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

const (
	// maxImportBytes bounds what an export unpacks to, and maxImportedRows what one person may have waiting. Anyone may import.
	maxImportBytes  = 256 << 20
	maxImportedRows = 1_000_000
	changesAtOnce   = 200

	// withPerson gives the rules their `me`, and the Works that may be named.
	withPerson = `WITH me (id) AS (SELECT ?1), named (id) AS (SELECT unhex(value) FROM json_each(?2)) `
	isNamed    = ` IN (SELECT id FROM named)`
)

// Export writes what is one person's own, about the titles that they may see. Nothing of the Vault is in it, open or not.
func (e *Engine) Export(ctx context.Context, to io.Writer, viewer *access.Viewer) error {
	header, err := e.header(backupfile.Person)
	if err != nil {
		return err
	}
	file, err := backupfile.NewWriter(to, header, "")
	if err != nil {
		return err
	}
	err = e.Store.ReadApart(ctx, func(read db.Reader) error {
		s, err := e.readSchema(read)
		if err != nil {
			return err
		}
		named, err := s.worksToName(read, viewer)
		for _, t := range s.sorted() {
			where, instead := s.exportOf(t)
			if where == "" || err != nil {
				continue
			}
			if err = file.Table(backupfile.Table{Name: t.name, Columns: t.columnNames()}); err == nil {
				err = read.Query(withPerson+`SELECT `+t.selection(instead)+` FROM `+quoted(t.name)+` t WHERE `+where, viewer.Profile.ID, db.IDs(named)).
					Each(func(row db.Row) error { return file.Row(row.Values()) })
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	return file.Close()
}

// worksToName returns the visible Works that a person's rows are about, with those above and below them and those whose files they share.
func (s schema) worksToName(read db.Reader, viewer *access.Viewer) ([]db.ID, error) {
	var selects []string
	for _, t := range s.sorted() {
		for _, key := range t.titleKeys() {
			if t.own != "" && key.parent == works {
				selects = append(selects, `SELECT t.`+quoted(key.from[0])+` FROM `+quoted(t.name)+` t WHERE `+t.own)
			}
		}
	}
	ages, everyAge := viewer.RatingAges()
	return db.Column[db.ID](read.Query(`
		WITH RECURSIVE me (id) AS (SELECT ?1),
		visible AS NOT MATERIALIZED (
			SELECT id, parent_id FROM works WHERE +library_id IN (SELECT unhex(value) FROM json_each(?2))
				AND +library_id NOT IN (SELECT library_id FROM vault_libraries) AND (?3 OR +rating_age IN (SELECT value FROM json_each(?4)))),
		marked (id) AS (`+strings.Join(selects, " UNION ")+`),
		hosts (id) AS (
			SELECT e.work_id FROM marked CROSS JOIN visible w ON w.id = marked.id CROSS JOIN media_asset_coverage c ON c.work_id = w.id
			CROSS JOIN media_assets a ON a.id = c.asset_id CROSS JOIN editions e ON e.id = a.edition_id),
		used (id, parent_id) AS (SELECT id, parent_id FROM visible WHERE id IN (SELECT id FROM marked UNION SELECT id FROM hosts)),
		below (id) AS (SELECT id FROM used UNION SELECT w.id FROM below CROSS JOIN visible w ON w.parent_id = below.id),
		above (id) AS (SELECT parent_id FROM used UNION SELECT w.parent_id FROM above CROSS JOIN works w ON w.id = above.id)
		SELECT id FROM below UNION SELECT id FROM above WHERE id IS NOT NULL`,
		viewer.Profile.ID, db.IDs(viewer.LibraryIDs()), everyAge, db.JSON(ages)))
}

// exportOf says which of a table's rows an export has, and how. Besides the person's own there are
// only those that theirs refer to, blanked, so that it can be upgraded as a store is.
func (s schema) exportOf(t *table) (where string, instead map[string]string) {
	if t.own != "" {
		return s.ownAndNamed(t), t.exported
	}
	const (
		editions    = ` FROM editions WHERE work_id` + isNamed
		directories = `(SELECT directory_id FROM media_assets WHERE edition_id IN (SELECT id` + editions + `))`
		folders     = `(SELECT folder_id FROM library_directories WHERE id IN ` + directories + `)`
	)
	where = map[string]string{
		"profiles":   `t.id = (SELECT id FROM me)`,
		"households": `t.id = (SELECT household_id FROM profiles WHERE id = (SELECT id FROM me))`,
		"libraries": `t.id IN (SELECT library_id FROM works WHERE id` + isNamed + `
			UNION SELECT library_id FROM library_folders WHERE id IN ` + folders + `)`,
		"library_folders": `t.id IN ` + folders, "library_directories": `t.id IN ` + directories,
		works: `t.id` + isNamed, "editions": `t.work_id` + isNamed, files: `t.edition_id IN (SELECT id` + editions + `)`,
		"media_asset_coverage": `t.work_id` + isNamed, "bridge_ids": `t.entity_id` + isNamed,
		persons: `t.id IN (SELECT person_id FROM person_marks t WHERE ` + mine + `)`,
	}[t.name]
	if t.name == "bridge_ids" {
		return where, nil
	}
	instead = t.blanks()
	maps.Copy(instead, t.exported)
	return where, instead
}

func (s schema) ownAndNamed(t *table) string {
	where := t.own
	for _, key := range t.titleKeys() {
		if key.parent == works && !key.optional {
			where += ` AND t.` + quoted(key.from[0]) + isNamed
		}
	}
	if key, hangs := s.hanger(t); hangs {
		where += ` AND t.` + quoted(key.from[0]) + ` IN (SELECT t.` + quoted(key.to[0]) + ` FROM ` + quoted(key.parent) + ` t WHERE ` + s.ownAndNamed(s[key.parent]) + `)`
	}
	return where
}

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
	file.Limit = maxImportBytes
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
	vault, failure := im.read.Query(`SELECT 1 FROM vault_libraries`).Exists()
	if err = cmp.Or(err, failure); err != nil {
		return err
	} else if im.exporter = sole(profiles); im.exporter.IsZero() || vault {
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
