package db

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"reflect"
	"time"
	"unicode/utf8"

	"github.com/ncruces/go-sqlite3"
)

// timeLayout has a fixed width, so times sort as text. The zero time is NULL.
const timeLayout = "2006-01-02T15:04:05.000Z"

// FormatTime returns t as it is stored.
func FormatTime(t time.Time) string { return t.UTC().Format(timeLayout) }

type jsonValue struct{ value any }

// JSON stores an argument as JSON text, or scans such text into a pointer.
func JSON(value any) any { return jsonValue{value} }

// OrNull stores the zero value as NULL.
func OrNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

// IDs is an argument for `IN (SELECT unhex(value) FROM json_each(?))`, which
// keeps the statement the same however many there are.
func IDs(ids []ID) any {
	encoded := make([]string, len(ids))
	for i, id := range ids {
		encoded[i] = hex.EncodeToString(id[:])
	}
	return JSON(encoded)
}

func bind(stmt *sqlite3.Stmt, param int, arg any) error {
	switch value := arg.(type) {
	case nil:
		return stmt.BindNull(param)
	case ID:
		if value.IsZero() {
			return stmt.BindNull(param)
		}
		return stmt.BindBlob(param, value[:])
	case string:
		return stmt.BindText(param, value)
	case []byte:
		return stmt.BindBlob(param, value)
	case time.Time:
		if value.IsZero() {
			return stmt.BindNull(param)
		}
		return stmt.BindText(param, FormatTime(value))
	case jsonValue:
		text, err := json.Marshal(value.value)
		if err != nil {
			return err
		}
		return stmt.BindRawText(param, text)
	}
	switch value := reflect.ValueOf(arg); {
	case value.Kind() == reflect.Pointer && value.IsNil():
		return stmt.BindNull(param)
	case value.Kind() == reflect.Pointer:
		return bind(stmt, param, value.Elem().Interface())
	case value.Kind() == reflect.String:
		return stmt.BindText(param, value.String())
	case value.Kind() == reflect.Bool:
		return stmt.BindBool(param, value.Bool())
	case value.CanInt():
		return stmt.BindInt64(param, value.Int())
	case value.CanFloat():
		return stmt.BindFloat(param, value.Float())
	}
	return fmt.Errorf("cannot store a %T", arg)
}

// scan reads one column. NULL gives the zero value, or nil for a pointer.
func scan(stmt *sqlite3.Stmt, column int, dest any) (err error) {
	switch dest := dest.(type) {
	case *ID:
		*dest = ID{}
		copy(dest[:], stmt.ColumnRawBlob(column))
		return nil
	case *string:
		*dest = stmt.ColumnText(column)
		return nil
	case *[]byte:
		*dest = stmt.ColumnBlob(column, nil)
		return nil
	case *time.Time:
		*dest = time.Time{}
		if text := stmt.ColumnText(column); text != "" {
			*dest, err = time.Parse(time.RFC3339, text)
		}
		return err
	case jsonValue:
		return scanJSON(stmt.ColumnRawText(column), dest.value)
	}
	switch value := reflect.ValueOf(dest).Elem(); {
	case value.Kind() == reflect.Pointer && stmt.ColumnType(column) == sqlite3.NULL:
		value.SetZero()
	case value.Kind() == reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		return scan(stmt, column, value.Interface())
	case value.Kind() == reflect.String:
		value.SetString(stmt.ColumnText(column))
	case value.Kind() == reflect.Bool:
		value.SetBool(stmt.ColumnBool(column))
	case value.CanInt():
		value.SetInt(stmt.ColumnInt64(column))
	case value.CanFloat():
		value.SetFloat(stmt.ColumnFloat(column))
	default:
		return fmt.Errorf("cannot scan into a %T", dest)
	}
	return nil
}

// scanJSON spares the decoder for a list of one plain name, which nearly every row of a list has.
func scanJSON(text []byte, dest any) error {
	if len(text) == 0 {
		return nil
	}
	name, opens := bytes.CutPrefix(text, []byte(`["`))
	name, closes := bytes.CutSuffix(name, []byte(`"]`))
	if names, isList := dest.(*[]string); isList && opens && closes && !bytes.ContainsAny(name, `"\`) && utf8.Valid(name) {
		*names = []string{string(name)}
		return nil
	}
	return json.Unmarshal(text, dest)
}
