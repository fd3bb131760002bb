package db

import (
	"errors"

	"github.com/ncruces/go-sqlite3"
)

// IsFull reports whether a change failed because the store's disk has no room.
func IsFull(err error) bool { return errors.Is(err, sqlite3.FULL) }
