package stream

import (
	"archive/zip"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// Zip sends all of an album, a show, a season or a title in parts as one zip.
// The files go in as they are, so it costs no more than reading them.
func (s *Streams) Zip(ctx context.Context, call *access.Call, in *access.ByID) error {
	viewer := call.WithUnmatched()
	work, err := shelf.Get(viewer.Read(ctx), in.ID)
	if err != nil {
		return err
	}
	ids, err := db.Column[db.ID](viewer.Read(ctx).Query(`
		WITH family AS (
			SELECT ?1 AS id UNION SELECT id FROM works WHERE parent_id = ?1
			UNION SELECT e.id FROM works s CROSS JOIN works e ON e.parent_id = s.id WHERE s.parent_id = ?1)
		SELECT a.id FROM family CROSS JOIN editions e ON e.work_id = family.id CROSS JOIN media_assets a ON a.edition_id = e.id
		UNION SELECT c.asset_id FROM family CROSS JOIN media_asset_coverage c ON c.work_id = family.id`, in.ID))
	if err != nil {
		return err
	}
	// Once the reply has begun, a drive that is away can no longer be reported.
	handles := make([]access.Handle, len(ids))
	for i, id := range ids {
		if handles[i], err = viewer.File(ctx, id); err != nil {
			return err
		}
		file, info, err := handles[i].Open()
		if err != nil {
			return err
		}
		if work.Type.Area() == household.Read {
			s.sending(ctx, viewer, id, file, info)
		}
		file.Close()
	}
	httpx.Attachment(call.Response.Header(), work.Title+".zip", "application/zip")
	archive, taken := zip.NewWriter(call.Response), map[string]bool{}
	for _, handle := range handles {
		err = cmp.Or(err, ctx.Err())
		if err == nil {
			err = addToZip(archive, handle, unusedName(handle.Name(), taken))
		}
	}
	if err != nil || archive.Close() != nil {
		panic(http.ErrAbortHandler) // part of an album must not pass for the whole
	}
	return nil
}

// unusedName numbers a name that has come before, as the tracks of two discs may.
func unusedName(name string, taken map[string]bool) string {
	name = httpx.FileName(name)
	stem, extension := strings.TrimSuffix(name, path.Ext(name)), path.Ext(name)
	for n := 2; taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s (%d)%s", stem, n, extension)
	}
	taken[strings.ToLower(name)] = true
	return name
}

func addToZip(archive *zip.Writer, handle access.Handle, name string) error {
	file, info, err := handle.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: info.ModTime()})
	if err == nil {
		_, err = io.Copy(entry, file)
	}
	return err
}
