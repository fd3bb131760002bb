package backup

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// parking takes a stage's rows to another store, where those that are about titles wait.
type parking struct {
	stage  *stage
	read   db.Reader
	schema schema
	write  func(change func(*db.Tx) error) error
	// apply stores a row that has nothing to wait for.
	apply func(*row) error

	restore db.ID
	now     time.Time
	// withheld has an entry for each title that has been described.
	withheld         map[db.ID]bool
	shelves          shelves
	applied, waiting int
}

func newParking(st *stage, read db.Reader, s schema, write func(func(*db.Tx) error) error) *parking {
	p := &parking{stage: st, read: read, schema: s, write: write, restore: db.NewID(), now: time.Now(), withheld: map[db.ID]bool{}}
	p.apply = func(r *row) error {
		return write(func(tx *db.Tx) error {
			s.insert(tx, r)
			return nil
		})
	}
	return p
}

// rows visits some of a table's, as a restore takes them. In where, the arguments start at ?2.
func (p *parking) rows(t *table, where string, visit func(*row) error, args ...any) error {
	columns := t.columnNames()
	return p.read.Query(`SELECT `+t.selection(t.restored)+` FROM `+quoted(t.name)+` t WHERE ?1 IS NOT NULL AND (`+where+`)`, append([]any{p.now}, args...)...).
		Each(func(found db.Row) error { return visit(newRow(t.name, columns, found.Values())) })
}

// place gives a row its children, and applies it or parks it.
func (p *parking) place(r *row) error {
	if err := p.gather(r); err != nil {
		return err
	}
	return p.park(r)
}

func (p *parking) gather(r *row) error {
	if r.Table == "entity_assets" {
		contents, err := p.stage.picture(r.text("source_path"))
		if contents != nil {
			r.set(pictureColumn, contents)
		}
		return err
	}
	for _, t := range p.schema[r.Table].hanging {
		key, _ := p.schema.hanger(t)
		var equal []string
		var args []any
		for i, column := range key.from {
			equal, args = append(equal, "t."+quoted(column)+" = ?"), append(args, r.get(key.to[i]))
		}
		err := p.rows(t, strings.Join(equal, " AND "), func(child *row) error {
			r.Children = append(r.Children, child)
			return p.gather(child)
		}, args...)
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *parking) park(r *row) error {
	var first db.ID
	var withheld bool
	for _, m := range p.schema.mentions(r) {
		known, err := p.describe(m.table, m.id)
		if err != nil {
			return err
		} else if known {
			first, withheld = cmp.Or(first, m.id), withheld || p.withheld[m.id]
		}
	}
	t := p.schema[r.Table]
	if first.IsZero() {
		if t.workColumn != "" && !t.outlasts {
			return nil
		}
		p.applied++
		return p.apply(r)
	}
	if !withheld {
		p.waiting++
	}
	if keys := slices.DeleteFunc(slices.Clone(t.columns), func(c column) bool { return !c.inKey }); len(keys) == 1 && keys[0].kind == "INTEGER" && len(r.Children) == 0 {
		delete(r.Values, keys[0].name) // the number may have been given to another by then
	}
	return p.write(func(tx *db.Tx) error {
		tx.Exec(`INSERT INTO waiting_personal_state (restore_id, title_id, table_name, profile_id, is_withheld, row_json, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)`,
			p.restore, first, r.Table, r.id("profile_id"), withheld, db.JSON(r), p.now)
		return nil
	})
}

// parkSeries parks each choice of a Series as a row of works, with the Series' name in place of its id.
func (p *parking) parkSeries() error {
	return p.read.Query(`
		SELECT w.id, c.match_key, c.title FROM works w LEFT JOIN collections c ON c.id = w.collection_id WHERE w.series_placement_locked`).
		Each(func(found db.Row) error {
			return p.park(newRow(works, []string{"id", "series_key", "series_title"}, found.Values()))
		})
}

// mention is a column of a row that names a title.
type mention struct {
	row               *row
	column, table     string
	id                db.ID
	optional, inStory bool
}

// mentions lists the titles that a row and its children name, the one that it is most about first.
func (s schema) mentions(top *row) (all []mention) {
	if top.Table == works {
		return []mention{{row: top, column: "id", table: works, id: top.id("id")}}
	}
	top.each(func(r *row) {
		for _, key := range s[r.Table].titleKeys() {
			all = append(all, mention{row: r, column: key.from[0], table: key.parent, id: r.id(key.from[0]), optional: key.optional})
		}
		for _, column := range s[r.Table].storyColumns {
			all = append(all, mention{row: r, column: column, table: works, id: r.story(column), inStory: true})
		}
	})
	return slices.DeleteFunc(all, func(m mention) bool { return m.id.IsZero() })
}
