package backup

import (
	"context"
	"io"
	"maps"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/format/backupfile"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const (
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
