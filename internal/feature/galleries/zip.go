package galleries

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/zipstream"
)

var errNoDownloads = problem.Forbidden("This link does not allow downloads.")

// leftOutName is the file in a zip that names what is missing from it, since a reply that has begun can report nothing.
const leftOutName = "Left out.txt"

func (d door) zip(ctx context.Context, call *access.Call, in *access.ByID) error {
	visit, err := d.enter(ctx, call, in.ID)
	if err != nil || !visit.Downloads {
		return cmp.Or(err, errNoDownloads)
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
	zipstream.Send(call.Response, gallery.Name, func(archive zipstream.Archive) error { return d.fillZip(ctx, archive, visit, items) })
	return nil
}

func (d door) fillZip(ctx context.Context, archive zipstream.Archive, visit access.Visit, items []GalleryItem) error {
	names, leftOut := zipstream.Names{}, []string{}
	for _, item := range items {
		name := names.Give(item.FileName)
		if contents, err := d.open(ctx, visit, item); err != nil {
			leftOut = append(leftOut, name)
		} else if err := cmp.Or(archive.Add(ctx, name, item.CapturedAt, contents), contents.Close()); err != nil {
			return err
		}
	}
	if len(leftOut) == 0 {
		return nil
	}
	words := "These could not be read, or could not be copied without their details:\n\n" + strings.Join(leftOut, "\n") + "\n"
	return archive.Add(ctx, leftOutName, items[len(items)-1].CapturedAt, strings.NewReader(words))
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
