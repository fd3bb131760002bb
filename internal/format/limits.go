package format

import (
	"errors"
	"fmt"
)

// Limits that every reader keeps to, whatever a file declares about itself.
const (
	// MaxDocumentBytes bounds a tag block, or one XML, JSON or subtitle document.
	MaxDocumentBytes = 64 << 20
	// MaxNesting bounds boxes within boxes and elements within elements.
	MaxNesting = 256
	// MaxArchiveEntries bounds the files in one archive.
	MaxArchiveEntries = 100_000
	// MaxArchiveEntryBytes bounds one file of an archive, unpacked.
	MaxArchiveEntryBytes = 1 << 30
	// MaxPicturePixels bounds a picture's width times its height.
	MaxPicturePixels = 250_000_000
)

// The ways in which a file can be unreadable. Readers wrap them with the cause,
// in words fit to show to the file's owner. Any other error came from the disk.
var (
	// ErrUnknownFormat means the bytes are not of a format this reader knows;
	// another reader may know them.
	ErrUnknownFormat = errors.New("the contents are not in a format that Alcove reads")
	ErrDamaged       = errors.New("the file is damaged")
	ErrProtected     = errors.New("the file is protected by a password or DRM")
	ErrOverLimit     = errors.New("the file is over a limit")
	// ErrNoCover is returned when a cover is asked of a file that embeds none.
	ErrNoCover = errors.New("the file has no cover picture")
)

// Damaged returns an ErrDamaged that names the cause.
func Damaged(cause string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(cause, args...))
}

// OverLimit returns an ErrOverLimit that names the limit.
func OverLimit(limit string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrOverLimit, fmt.Sprintf(limit, args...))
}
