// Package resumable receives files in pieces, by tus. Whoever uses it keeps the record of each upload, and its bytes.
package resumable

import (
	"net/http"
	"path"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/disk"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	// MaxFileBytes is the size of the largest file that may be sent.
	MaxFileBytes = 50 << 30
	// MaxPathBytes is the length of the longest path that a file may be sent under.
	MaxPathBytes = 2048
	// AbandonAfter is how long an upload is kept when no more of it arrives.
	AbandonAfter = 24 * time.Hour
	// SilentFor is how long a sender may send nothing, before its file is free for another attempt.
	SilentFor = 30 * time.Second

	// maxNameBytes leaves room, in the 255 that disks allow, for a number and a sidecar's extension.
	maxNameBytes = 220
)

// The refusals.
var (
	ErrTooLarge = problem.New(http.StatusRequestEntityTooLarge, "A file may be %d GB at most.", MaxFileBytes>>30)
	ErrDiskFull = problem.New(http.StatusInsufficientStorage, "The server's disk is full. Nothing of this file was kept: send it again once there is room.")
	errBadName  = problem.Invalid("A file needs a name, in a path of at most %d bytes.", MaxPathBytes)
)

// UnfinishedUpload is one that tus can carry on with, by its id.
type UnfinishedUpload struct {
	ID            db.ID     `json:"id"`
	FileName      string    `json:"file_name"`
	SizeBytes     int64     `json:"size_bytes"`
	ReceivedBytes int64     `json:"received_bytes"`
	ModifiedAt    time.Time `json:"modified_at,omitzero" required:"false" doc:"The file's own time, if that was sent."`
	ExpiresAt     time.Time `json:"expires_at" doc:"When it will be removed, if no more arrives."`
}

// IsDiskFull knows a full disk or quota, whether a file or the store met it.
func IsDiskFull(err error) bool { return disk.IsFull(err) || db.IsFull(err) }

// OrDiskFull puts ErrDiskFull in place of an error that means it.
func OrDiskFull(err error) error {
	if IsDiskFull(err) {
		return ErrDiskFull
	}
	return err
}

// NoDeadline is for a request whose file has arrived, since a large one takes minutes to file.
func NoDeadline(w http.ResponseWriter) {
	socket := http.NewResponseController(w)
	_, _ = socket.SetReadDeadline(time.Time{}), socket.SetWriteDeadline(time.Time{}) // one that is not on a socket has none
}

// Split parts a path as it was sent into its folder, which begins and ends with a slash, and a name that any disk takes.
func Split(sent string) (folder, name string, err error) {
	folder, name = path.Split(path.Clean("/" + strings.ToValidUTF8(sent, "_")))
	name = strings.TrimRight(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`<>:"\|?*`, r) {
			return '_'
		}
		return r
	}, norm.NFC.String(name)), ". ")
	if name == "" || len(sent) > MaxPathBytes {
		return "", "", errBadName
	}
	if len(name) > maxNameBytes {
		const kept = 24 // of its end, where the extensions are
		name = strings.ToValidUTF8(name[:maxNameBytes-kept]+name[len(name)-kept:], "")
	}
	return folder, name, nil
}
