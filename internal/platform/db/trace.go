package db

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"
)

// traceKeeps is how many rows transaction_log holds, and so the most that one transaction can add.
const traceKeeps = 100_000

// Trace says what is written to transaction_log.
type Trace struct {
	// Tables are the only ones that are watched.
	Tables []string
	// Censor is handed a transaction's changes as it is about to commit, and returns what may be kept of them.
	Censor func(*Tx, []Change) []Change
}

// Change is what became of one row.
type Change struct {
	Table string
	// Old is nil for a new row, and New for a deleted one. A BLOB of 16 bytes is an ID, and any other is hex.
	Old, New map[string]any
}

// Row is the row as it was last.
func (c Change) Row() map[string]any {
	if c.New != nil {
		return c.New
	}
	return c.Old
}

func (c Change) operation() string {
	switch {
	case c.Old == nil:
		return "INSERT"
	case c.New == nil:
		return "DELETE"
	}
	return "UPDATE"
}

// tracer gathers the changes on the writing connection, those of triggers and cascades too.
type tracer struct {
	Trace
	columns, keys map[string][]string
	changes       []Change
}

func (t *tracer) attach(c *conn) (err error) {
	t.columns, t.keys = map[string][]string{}, map[string][]string{}
	for _, table := range t.Tables {
		// Generated columns that are not stored have no values here.
		if t.columns[table], err = Column[string](c.Query(`SELECT iif(hidden = 2, '', name) FROM pragma_table_xinfo(?) ORDER BY cid`, table)); err != nil {
			return err
		}
		if t.keys[table], err = Column[string](c.Query(`SELECT name FROM pragma_table_xinfo(?) WHERE pk ORDER BY pk`, table)); err != nil {
			return err
		}
		if slices.Contains(t.columns[table], "id") {
			t.keys[table] = []string{"id"}
		}
	}
	c.raw.PreUpdateHook(t.note)
	return nil
}

func (t *tracer) note(update sqlite3.PreUpdateData) {
	columns := t.columns[update.Table]
	if columns == nil || update.Schema != "main" || len(t.changes) >= traceKeeps {
		return
	}
	change := Change{Table: update.Table}
	if update.Op != sqlite3.AUTH_INSERT {
		change.Old = valuesOf(columns, update.Old)
	}
	if update.Op != sqlite3.AUTH_DELETE {
		change.New = valuesOf(columns, update.New)
	}
	t.changes = append(t.changes, change)
}

func valuesOf(columns []string, valueAt func(int) (sqlite3.Value, error)) map[string]any {
	row := map[string]any{}
	for i, column := range columns {
		if column == "" {
			continue
		}
		if value, err := valueAt(i); err == nil {
			row[column] = plain(value)
		}
	}
	return row
}

func plain(value sqlite3.Value) any {
	switch value.Type() {
	case sqlite3.INTEGER:
		return value.Int64()
	case sqlite3.FLOAT:
		return value.Float()
	case sqlite3.TEXT:
		return value.Text()
	case sqlite3.BLOB:
		if bytes := value.RawBlob(); len(bytes) == len(ID{}) {
			return ID(bytes)
		}
		return hex.EncodeToString(value.RawBlob())
	default:
		return nil
	}
}

// begin forgets what a transaction that rolled back had changed.
func (t *tracer) begin() {
	if t != nil {
		t.changes = nil
	}
}

// record adds the transaction's changes to it, so that they are logged if and only if they are made.
func (t *tracer) record(tx *Tx) {
	if t == nil || len(t.changes) == 0 || tx.err != nil {
		return
	}
	tx.scope = ""
	kept := t.Censor(tx, t.changes)
	t.changes = nil
	asJSON := func(row map[string]any) any {
		if row == nil {
			return nil
		}
		return JSON(row)
	}
	for _, change := range kept {
		var key []string
		for _, column := range t.keys[change.Table] {
			key = append(key, fmt.Sprint(change.Row()[column]))
		}
		tx.Exec(`INSERT INTO transaction_log (table_name, row_id, operation, old_values, new_values, created_at) VALUES (?, ?, ?, ?, ?, ?)`,
			change.Table, strings.Join(key, " "), change.operation(), asJSON(change.Old), asJSON(change.New), tx.Now)
	}
	tx.Exec(`DELETE FROM transaction_log WHERE id <= (SELECT max(id) FROM transaction_log) - ?`, traceKeeps)
}

// PruneTrace forgets the writes that were traced over a week ago.
func PruneTrace(tx *Tx) {
	tx.Exec(`DELETE FROM transaction_log WHERE created_at < ?`, tx.Now.AddDate(0, 0, -7))
}
