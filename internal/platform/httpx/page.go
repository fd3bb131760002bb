package httpx

import (
	"encoding/base64"
	"encoding/json"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

// ErrBadCursor refuses a cursor that this list did not give out.
var ErrBadCursor = problem.Invalid("The cursor is not one that this list gave out. Start again from the first page.")

// Paging is the input that every list takes.
type Paging struct {
	Limit  int    `query:"limit" minimum:"1" maximum:"500" default:"100"`
	Cursor string `query:"cursor" maxLength:"8192" doc:"The next_cursor of the page before."`
}

// After decodes the cursor into place, and reports whether there was one.
func (p Paging) After(place any) (bool, error) {
	if p.Cursor == "" {
		return false, nil
	}
	encoded, err := base64.RawURLEncoding.DecodeString(p.Cursor)
	if err != nil || json.Unmarshal(encoded, place) != nil {
		return false, ErrBadCursor
	}
	return true, nil
}

// Page is the reply that every list gives.
type Page[T any] struct {
	Items      []T     `json:"items"`
	NextCursor *string `json:"next_cursor" doc:"Null on the last page."`
}

// NewPage makes a page from rows, which holds one more than the limit if there
// is another page. place returns what After will decode to carry on from a row.
func NewPage[T any](paging Paging, rows []T, place func(T) any) Page[T] {
	if len(rows) == 0 {
		return Page[T]{Items: []T{}} // never null
	}
	if len(rows) <= paging.Limit {
		return Page[T]{Items: rows}
	}
	encoded, _ := json.Marshal(place(rows[paging.Limit-1])) // places are ids, text and numbers
	cursor := base64.RawURLEncoding.EncodeToString(encoded)
	return Page[T]{Items: rows[:paging.Limit], NextCursor: &cursor}
}

// PageOf pages a short list that is already in memory. key tells its items apart.
func PageOf[T any](paging Paging, all []T, key func(T) string) (Page[T], error) {
	var last []byte // a key may be a file name that is not UTF-8, which JSON text would spoil
	resuming, err := paging.After(&last)
	for resuming && len(all) > 0 {
		resuming, all = key(all[0]) != string(last), all[1:]
	}
	if resuming || err != nil {
		return Page[T]{}, ErrBadCursor
	}
	return NewPage(paging, all, func(item T) any { return []byte(key(item)) }), nil
}
