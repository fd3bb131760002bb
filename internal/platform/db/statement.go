package db

import (
	"fmt"
	"reflect"

	"github.com/ncruces/go-sqlite3"
)

// statement is a prepared statement that knows what its parameters hold. SQLite
// keeps them from one run to the next, and a batch repeats most of its ids and times.
type statement struct {
	*sqlite3.Stmt
	// bound starts as nil throughout, as the parameters start as NULL.
	bound []any
}

// unknown stands in bound for a value that may have changed since it was given.
type unknown struct{}

func (s *statement) bindAll(args []any) error {
	if len(args) != len(s.bound) {
		return fmt.Errorf("%d arguments for %d parameters", len(args), len(s.bound))
	}
	for i, arg := range args {
		if arg == s.bound[i] {
			continue
		}
		s.bound[i] = unknown{}
		if err := bind(s.Stmt, i+1, arg); err != nil {
			return err
		}
		kind := reflect.ValueOf(arg).Kind()
		if _, isJSON := arg.(jsonValue); !isJSON && kind != reflect.Pointer && kind != reflect.Slice {
			s.bound[i] = arg
		}
	}
	return nil
}

func (s *statement) close() {
	if s != nil {
		_ = s.Close() // repeats the error that Step has reported
	}
}
