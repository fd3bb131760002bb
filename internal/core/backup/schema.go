package backup

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// The tables whose rows a scan makes anew, and by which the others' references are recognised.
const (
	works      = "works"
	files      = "media_assets"
	persons    = "persons"
	performers = "vault_performers"
	studios    = "vault_studios"
)

func recognisable(table string) bool {
	return slices.Contains([]string{works, files, persons, performers, studios}, table)
}

// schema is a store's tables, as SQLite describes them, with the rule for each.
type schema map[string]*table

type table struct {
	rule
	name    string
	kept    bool
	columns []column
	keys    []foreignKey
	// hanging lists the tables whose hanger leads here.
	hanging []*table
}

type column struct {
	name, kind string
	required   bool
	// fallback is its default, as SQL.
	fallback string
	inKey    bool
}

type foreignKey struct {
	parent   string
	from, to []string
	// optional is true if the row outlasts its parent.
	optional bool
}

func (s Site) readSchema(read db.Reader) (schema, error) {
	names, err := db.Column[string](read.Query(`
		SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite%'`))
	all, rules := schema{}, rules()
	for _, name := range names {
		t := &table{name: name, rule: rules[name], kept: s.keeps(name)}
		var failure error
		t.columns, failure = db.Collect(read.Query(`SELECT name, type, "notnull" OR pk, dflt_value, pk FROM pragma_table_info(?)`, name),
			func(c *column) []any { return []any{&c.name, &c.kind, &c.required, &c.fallback, &c.inKey} })
		err = cmp.Or(err, failure)
		t.keys, failure = db.Collect(read.Query(`
			SELECT f."table", json_group_array(f."from" ORDER BY f.seq),
				json_group_array(coalesce(f."to", (SELECT name FROM pragma_table_info(f."table") WHERE pk = f.seq + 1)) ORDER BY f.seq),
				f.on_delete = 'SET NULL'
			FROM pragma_foreign_key_list(?) f GROUP BY f.id ORDER BY f.id DESC`, name),
			func(k *foreignKey) []any { return []any{&k.parent, db.JSON(&k.from), db.JSON(&k.to), &k.optional} })
		all[name], err = t, cmp.Or(err, failure)
	}
	if err != nil {
		return nil, err
	}
	for _, t := range all.sorted() {
		if key, hangs := all.hanger(t); hangs {
			all[key.parent].hanging = append(all[key.parent].hanging, t)
		}
	}
	return all, nil
}

func (s schema) sorted() []*table {
	return slices.SortedFunc(maps.Values(s), func(a, b *table) int { return cmp.Compare(a.name, b.name) })
}

func (t *table) columnNames() []string {
	names := make([]string, len(t.columns))
	for i, c := range t.columns {
		names[i] = c.name
	}
	return names
}

func (t *table) column(name string) (column, bool) {
	if i := slices.IndexFunc(t.columns, func(c column) bool { return c.name == name }); i >= 0 {
		return t.columns[i], true
	}
	return column{}, false
}

func (t *table) has(name string) bool {
	_, found := t.column(name)
	return found
}

// references returns the foreign keys, and the columns that name a Work without one.
func (t *table) references() []foreignKey {
	keys := slices.Clip(t.keys)
	if t.workColumn != "" {
		keys = append(keys, foreignKey{parent: works, from: []string{t.workColumn}, to: []string{"id"}})
	}
	return keys
}

// titleKeys returns the references to what must be recognised, those that a row cannot do without first.
func (t *table) titleKeys() (keys []foreignKey) {
	for _, optional := range []bool{false, true} {
		for _, key := range t.references() {
			if recognisable(key.parent) && key.optional == optional {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// bound reports whether a table's rows are about titles, or hang off rows that are.
func (s schema) bound(t *table) bool {
	_, hangs := s.hanger(t)
	return hangs || len(t.titleKeys()) > 0
}

// hanger returns the key by which each of a table's rows belongs to one that is about a title, and so waits with it.
func (s schema) hanger(t *table) (foreignKey, bool) {
	for _, key := range t.keys {
		parent := s[key.parent]
		if from, _ := t.column(key.from[0]); from.required && parent != t && t.kept && parent.kept && s.bound(parent) {
			return key, true
		}
	}
	return foreignKey{}, false
}

// joins is the condition that the row child refers to the row parent.
func (k foreignKey) joins(child, parent string) string {
	equal := make([]string, len(k.from))
	for i := range k.from {
		equal[i] = parent + "." + quoted(k.to[i]) + " = " + child + "." + quoted(k.from[i])
	}
	return strings.Join(equal, " AND ")
}

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func literal(text string) string { return `'` + strings.ReplaceAll(text, `'`, `''`) + `'` }

// selection lists a table's columns, with these expressions in place of some.
func (t *table) selection(instead map[string]string) string {
	selected := make([]string, len(t.columns))
	for i, c := range t.columns {
		selected[i] = cmp.Or(instead[c.name], "t."+quoted(c.name))
	}
	return strings.Join(selected, ", ")
}

func insertion(table string, columns []string) string {
	names := make([]string, len(columns))
	for i, name := range columns {
		names[i] = quoted(name)
	}
	return `INSERT INTO ` + quoted(table) + ` (` + strings.Join(names, ", ") + `) VALUES (?` + strings.Repeat(", ?", len(names)-1) + `)`
}

// mend does what deleting each absent parent would have done, so that a part of a store is a sound store.
func (s schema) mend(tx *db.Tx) error {
	for mended := true; mended; {
		broken, err := db.Column[string](tx.Query(`SELECT DISTINCT "table" FROM pragma_foreign_key_check`))
		if mended = false; err != nil {
			return err
		}
		for _, name := range broken {
			for _, key := range s[name].keys {
				first := quoted(key.from[0])
				orphans := ` WHERE ` + first + ` IS NOT NULL AND NOT EXISTS (SELECT 1 FROM ` + quoted(key.parent) + ` p WHERE ` + key.joins("t", "p") + `)`
				statement := `DELETE FROM ` + quoted(name) + ` AS t`
				if key.optional {
					statement = `UPDATE ` + quoted(name) + ` AS t SET ` + first + ` = NULL`
				}
				mended = tx.Exec(statement+orphans) > 0 || mended
			}
		}
	}
	return tx.Err()
}
