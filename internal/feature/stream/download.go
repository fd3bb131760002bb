package stream

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/zipstream"
)

// Zip sends all of an album, a show, a season or a title in parts as one zip.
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
	zipstream.Send(call.Response, work.Title, func(archive zipstream.Archive) error {
		names := zipstream.Names{} // the tracks of two discs may share one
		for _, handle := range handles {
			if err := archive.AddFile(ctx, names.Give(handle.Name()), handle.Open); err != nil {
				return err
			}
		}
		return nil
	})
	return nil
}
