package backups

import (
	"context"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/backup"
	"github.com/alcove-library/alcove/internal/feature/backups/destination"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/resumable"
)

const maxExportBytes = 256 << 20

var errTooLarge = problem.New(http.StatusRequestEntityTooLarge, "An export may be %d MB at most.", maxExportBytes>>20)

// spooled passes bytes by way of a file, so that a slow browser never holds the store.
func (b *Backups) spooled(fill func(io.Writer) error, use func(*os.File) error) error {
	if err := os.MkdirAll(b.Dir, 0o700); err != nil {
		return resumable.OrDiskFull(err)
	}
	file, err := os.CreateTemp(b.Dir, "*"+backup.ExportExtension+destination.Partial)
	if err != nil {
		return resumable.OrDiskFull(err)
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err = fill(file); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return resumable.OrDiskFull(err)
	}
	return use(file)
}

func (b *Backups) export(ctx context.Context, call *access.Call, _ *struct{}) error {
	return b.spooled(func(to io.Writer) error { return b.Engine.Export(ctx, to, call.Viewer) }, func(file *os.File) error {
		httpx.Attachment(call.Response.Header(), call.Profile.Name+time.Now().Format(" 2006-01-02")+backup.ExportExtension, fileType)
		http.ServeContent(call.Response, call.Request, "", time.Time{}, file)
		return nil
	})
}

// PersonalImport does not say how many found their title, which would tell of titles that the caller may not see.
type PersonalImport struct {
	Entries int `json:"entries" doc:"How many places, bookmarks and the like were read."`
}

func (b *Backups) importOwn(ctx context.Context, call *access.Call, _ *struct{}) (imported PersonalImport, err error) {
	err = b.spooled(func(to io.Writer) error {
		_, err := io.Copy(to, resumable.Body(call.Response, call.Request, maxExportBytes, errTooLarge))
		resumable.NoDeadline(call.Response)
		return err
	}, func(file *os.File) (err error) {
		imported.Entries, err = b.Engine.Import(ctx, file, call.Profile.ID, call.Profile.Name+backup.ExportExtension)
		return err
	})
	return imported, err
}
