package db

import (
	"bytes"
	"encoding/binary"
	"errors"
	"time"

	"github.com/google/uuid"
)

// ID is a time-ordered (version 7) UUID, stored as 16 bytes. The zero ID means
// "none" and is stored as NULL.
type ID [16]byte

// NewID returns an ID greater than every other that this process has made.
func NewID() ID { return ID(uuid.Must(uuid.NewV7())) }

// FirstIDAt sorts after every id that was made before t, and before the rest.
func FirstIDAt(t time.Time) (id ID) {
	binary.BigEndian.PutUint64(id[:], uint64(t.UnixMilli())<<16)
	return id
}

// IsZero reports whether id means "none".
func (id ID) IsZero() bool { return id == ID{} }

// Compare orders IDs as SQLite does.
func (id ID) Compare(other ID) int { return bytes.Compare(id[:], other[:]) }

func (id ID) String() string { return uuid.UUID(id).String() }

// MarshalText writes the usual hyphenated form.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText reads the usual hyphenated form.
func (id *ID) UnmarshalText(text []byte) error {
	parsed, err := uuid.ParseBytes(text)
	if err != nil {
		return errors.New("not a UUID")
	}
	*id = ID(parsed)
	return nil
}
