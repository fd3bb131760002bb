package db

import (
	"errors"
	"fmt"

	"github.com/ncruces/go-sqlite3"
)

// ErrNoRows is what Scan returns for a query that finds nothing.
var ErrNoRows = errors.New("no such row")

// Reader runs queries: on the read-only pool, or inside a transaction.
type Reader interface {
	Query(query string, args ...any) Rows
}

// Rows is a query that runs when its results are asked for, and has given its
// connection back by the time they are returned. There is nothing to close.
type Rows func(visit func(Row) error) error

// Row is the current row of a query.
type Row struct{ stmt *sqlite3.Stmt }

// Scan reads every column, in order.
func (r Row) Scan(dest ...any) error {
	if columns := r.stmt.ColumnCount(); columns != len(dest) {
		return fmt.Errorf("%d columns for %d destinations", columns, len(dest))
	}
	for column, d := range dest {
		if err := scan(r.stmt, column, d); err != nil {
			return fmt.Errorf("column %s: %w", r.stmt.ColumnName(column), err)
		}
	}
	return nil
}

// Each visits every row. The pool is small, so visit must not query it.
func (r Rows) Each(visit func(Row) error) error { return r(visit) }

var errEnough = errors.New("no more rows are needed")

// Find scans the first row and reports whether there was one.
func (r Rows) Find(dest ...any) (bool, error) {
	err := r(func(row Row) error {
		if err := row.Scan(dest...); err != nil {
			return err
		}
		return errEnough
	})
	if errors.Is(err, errEnough) {
		return true, nil
	}
	return false, err
}

// Scan scans the first row, or returns ErrNoRows.
func (r Rows) Scan(dest ...any) error {
	found, err := r.Find(dest...)
	if err == nil && !found {
		return ErrNoRows
	}
	return err
}

// Exists reports whether a query of one column finds a row.
func (r Rows) Exists() (bool, error) { return r.Find(new(string)) }

// Collect returns a value for each row, never nil. fields lists where the columns go.
func Collect[T any](rows Rows, fields func(*T) []any) ([]T, error) {
	all := []T{}
	err := rows(func(row Row) error {
		var value T
		if err := row.Scan(fields(&value)...); err != nil {
			return err
		}
		all = append(all, value)
		return nil
	})
	return all, err
}

// Column returns the values of a query of one column, never nil.
func Column[T any](rows Rows) ([]T, error) {
	return Collect(rows, func(value *T) []any { return []any{value} })
}
