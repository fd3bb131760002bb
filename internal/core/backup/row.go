package backup

import (
	"encoding/hex"
	"strings"

	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/format/backupfile"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// row is one of any table, as row_json holds it.
type row struct {
	Table  string                      `json:"table"`
	Values map[string]backupfile.Value `json:"values"`
	// Children are the rows that hang off it.
	Children []*row `json:"children,omitempty"`
}

func newRow(table string, columns []string, values []any) *row {
	r := &row{Table: table, Values: make(map[string]backupfile.Value, len(columns))}
	for i, name := range columns {
		r.set(name, values[i])
	}
	return r
}

func (r *row) get(column string) any { return r.Values[column].V }

func (r *row) set(column string, value any) {
	if id, isID := value.(db.ID); isID && id.IsZero() {
		value = nil
	} else if isID {
		value = id[:]
	}
	r.Values[column] = backupfile.Value{V: value}
}

func (r *row) text(column string) string {
	text, _ := r.get(column).(string)
	return text
}

func (r *row) flag(column string) bool { return r.get(column) == int64(1) }

func (r *row) id(column string) db.ID {
	raw, _ := r.get(column).([]byte)
	return idOf(raw)
}

func idOf(raw []byte) (id db.ID) {
	if len(raw) == len(id) {
		copy(id[:], raw)
	}
	return id
}

// story returns the Work whose own story a column names, if it does.
func (r *row) story(column string) db.ID {
	digits, local := strings.CutPrefix(r.text(column), story.Local(""))
	if raw, err := hex.DecodeString(digits); local && err == nil {
		return idOf(raw)
	}
	return db.ID{}
}

// each visits the row, and then those that hang off it.
func (r *row) each(visit func(*row)) {
	visit(r)
	for _, child := range r.Children {
		child.each(visit)
	}
}

// insert stores a row and its children. A column that an upgrade has dropped since is passed over, and a new one takes its default.
func (s schema) insert(tx *db.Tx, r *row) {
	r.each(func(r *row) {
		var columns []string
		var values []any
		for _, c := range s[r.Table].columns {
			if value, given := r.Values[c.name]; given {
				columns, values = append(columns, c.name), append(values, value.V)
			}
		}
		tx.Exec(insertion(r.Table, columns), values...)
	})
}

// sameKey is the condition, with its arguments, that the stored row t has a row's primary key. It is empty if there is none.
func (t *table) sameKey(r *row) (condition string, args []any) {
	var equal []string
	for _, c := range t.columns {
		if c.inKey {
			equal, args = append(equal, "t."+quoted(c.name)+" = ?"), append(args, r.get(c.name))
		}
	}
	return strings.Join(equal, " AND "), args
}
