package galleries

import (
	"archive/zip"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

var errNoDownloads = problem.Forbidden("This link does not allow downloads.")

// leftOutName is the file in a zip that names what is missing from it, since a reply that has begun can report nothing.
const leftOutName = "Left out.txt"

func (d door) zip(ctx context.Context, call *access.Call, in *access.ByID) error {
	visit, err := d.enter(ctx, call, in.ID)
	if err != nil || !visit.Downloads {
		return cmp.Or(err, error(errNoDownloads))
	}
	read := visit.Viewer.Read(ctx)
	gallery, err := describe(ctx, visit)
	ids, failure := db.Column[db.ID](view.InGallery(visit).Query(read, `i.id`, `ORDER BY i.captured_at, i.id`))
	found, another := view.Items(read, ids)
	if err = cmp.Or(err, failure, another); err != nil {
		return err
	}
	items, err := present(ctx, visit, found...)
	if err != nil {
		return err
	}
	httpx.Attachment(call.Response.Header(), gallery.Name+".zip", "application/zip")
	if d.writeZip(ctx, zip.NewWriter(call.Response), visit, items) != nil {
		panic(http.ErrAbortHandler) // some of the photos must not pass for all
	}
	return nil
}

func (d door) writeZip(ctx context.Context, archive *zip.Writer, visit access.Visit, items []GalleryItem) error {
	taken, leftOut := map[string]bool{}, []string{}
	for _, item := range items {
		base := httpx.FileName(item.FileName)
		name := base
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = fmt.Sprintf("%s (%d)%s", view.StemOf(base), n, path.Ext(base))
		}
		taken[strings.ToLower(name)] = true
		if err := ctx.Err(); err != nil {
			return err
		}
		if contents, err := d.open(ctx, visit, item); err != nil {
			leftOut = append(leftOut, name)
		} else if err := cmp.Or(addTo(archive, name, item.CapturedAt, contents), contents.Close()); err != nil {
			return err
		}
	}
	if len(leftOut) > 0 {
		words := "These could not be read, or could not be copied without their details:\n\n" + strings.Join(leftOut, "\n") + "\n"
		if err := addTo(archive, leftOutName, items[len(items)-1].CapturedAt, strings.NewReader(words)); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (d door) open(ctx context.Context, visit access.Visit, item GalleryItem) (io.ReadCloser, error) {
	if !item.Details {
		return d.stripper.Open(ctx, visit.Viewer, item.ViewItem)
	}
	handle, err := visit.Viewer.ItemFile(ctx, item.ID, string(photo.Primary))
	if err != nil {
		return nil, err
	}
	file, _, err := handle.Open()
	return file, err
}

func addTo(archive *zip.Writer, name string, modified time.Time, contents io.Reader) error {
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: modified})
	if err == nil {
		_, err = io.Copy(entry, contents)
	}
	return err
}
