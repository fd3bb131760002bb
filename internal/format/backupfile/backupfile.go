// Package backupfile reads and writes the container of a backup or an export: lines of
// JSON, compressed, and encrypted if there is a passphrase. See docs/backup-format.md.
package backupfile

import (
	"errors"
	"time"
)

const (
	formatName = "alcove-backup"
	// Version is that of the container. What is in it is versioned by Header.Steps.
	Version = 1
)

// Kind says whose rows a file holds.
type Kind string

// The kinds.
const (
	Server Kind = "server"
	Person Kind = "person"
)

// Header is a file's first line.
type Header struct {
	Format    string    `json:"format"`
	Version   int       `json:"version"`
	Kind      Kind      `json:"kind"`
	CreatedAt time.Time `json:"created_at"`
	// Program is the version of Alcove that wrote it.
	Program string `json:"alcove_version"`
	// Steps are the fingerprints of the upgrade steps that its store had had.
	Steps []string `json:"steps"`
	// KeyCheck opens only under the machine key that sealed its secrets.
	KeyCheck string `json:"key_check,omitempty"`
	// MachineKey is that key. Only an encrypted file has it.
	MachineKey []byte `json:"machine_key,omitempty"`
}

// Table begins the rows of one.
type Table struct {
	Name    string   `json:"table"`
	Columns []string `json:"columns"`
}

// ending is a file's last line.
type ending struct {
	// SHA256 is of every byte before this line.
	SHA256 string `json:"sha256"`
}

// Why a file is refused.
var (
	ErrForeign         = errors.New("it is not an Alcove backup")
	ErrDamaged         = errors.New("it is cut short or has been altered")
	ErrNewer           = errors.New("it was made by a newer version of Alcove")
	ErrTooLarge        = errors.New("it is too large")
	ErrNeedsPassphrase = errors.New("it needs its passphrase")
	ErrWrongPassphrase = errors.New("the passphrase is wrong")
)

// gzipHeader has no name, time or other field that the checksum would not cover.
const gzipHeader = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x04\xff"
