package backups

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/backup"
	"github.com/alcove-library/alcove/internal/feature/backups/destination"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/resumable"
)

const uploadWord = "uploaded"

var errNoUpload = problem.Conflict("The server does not have the earlier pieces of that file. Send it again.")

// Piece places a request's body in a file that is too large for a proxy to pass whole.
type Piece struct {
	SizeBytes int64  `query:"size_bytes" minimum:"0" doc:"Of the whole file. When absent, the body is all of it."`
	Name      string `query:"name" maxLength:"255" doc:"From the reply to the first piece."`
	Offset    int64  `query:"offset" minimum:"0" doc:"Where in the file this piece begins."`
}

// UploadedBackup names a backup, which joins the list with its last piece.
type UploadedBackup struct {
	Name string `json:"name"`
}

// upload keeps only what is a backup. Of an encrypted one that cannot be told until its passphrase is given.
func (b *Backups) upload(ctx context.Context, call *access.Call, piece *Piece) (UploadedBackup, error) {
	name := cmp.Or(piece.Name, newName(uploadWord, time.Now()))
	if piece.SizeBytes > resumable.MaxFileBytes {
		return UploadedBackup{}, resumable.ErrTooLarge
	} else if !isBackupName(name) || !strings.HasPrefix(name, uploadWord) {
		return UploadedBackup{}, errNoUpload
	}
	path := filepath.Join(b.Dir, name)
	received, err := b.receive(call, path+destination.Partial, *piece)
	if err != nil || received < piece.SizeBytes {
		return UploadedBackup{name}, resumable.OrDiskFull(err)
	}
	defer os.Remove(path + destination.Partial)
	resumable.NoDeadline(call.Response)
	file, err := os.Open(path + destination.Partial)
	if err == nil {
		_, err = b.Engine.Inspect(ctx, file, "")
		file.Close()
	}
	if err == nil || errors.Is(err, backup.ErrPassphrase) {
		err = os.Rename(path+destination.Partial, path)
	}
	return UploadedBackup{name}, err
}

// receive returns how much of the file is now there. A later piece that was cut short may be sent again.
func (b *Backups) receive(call *access.Call, path string, piece Piece) (received int64, err error) {
	flags := os.O_WRONLY
	if piece.Name == "" {
		b.clearUnfinished(resumable.AbandonAfter)
		flags |= os.O_CREATE
		if err := os.MkdirAll(b.Dir, 0o700); err != nil {
			return 0, err
		}
	}
	file, err := os.OpenFile(path, flags, 0o600)
	if errors.Is(err, os.ErrNotExist) {
		return 0, errNoUpload
	} else if err != nil {
		return 0, err
	}
	defer func() {
		if err = cmp.Or(err, file.Close()); err != nil && (piece.Name == "" || resumable.IsDiskFull(err)) {
			_ = os.Remove(path) // only room is lost
		}
	}()
	if had, err := file.Seek(0, io.SeekEnd); err != nil || had < piece.Offset {
		return 0, cmp.Or[error](err, errNoUpload)
	}
	body := resumable.Body(call.Response, call.Request, resumable.MaxFileBytes-piece.Offset, resumable.ErrTooLarge)
	received, err = io.Copy(io.NewOffsetWriter(file, piece.Offset), body)
	return piece.Offset + received, cmp.Or(err, file.Sync())
}

// clearUnfinished removes those of Alcove's half-written files that have lain for so long. Another program's stay.
func (b *Backups) clearUnfinished(idle time.Duration) {
	entries, _ := os.ReadDir(b.Dir) // there may be none yet
	for _, entry := range entries {
		name, isPartial := strings.CutSuffix(entry.Name(), destination.Partial)
		isOurs := isPartial && (strings.HasSuffix(name, backup.Extension) || strings.HasSuffix(name, backup.ExportExtension))
		if info, err := entry.Info(); isOurs && err == nil && (idle == 0 || time.Since(info.ModTime()) > idle) {
			_ = os.Remove(filepath.Join(b.Dir, entry.Name())) // only room is lost
		}
	}
}
