// Package photos is looking through a space's photos and home videos, and putting them in order.
package photos

import (
	"context"
	"errors"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

// Config is what Photos works with.
type Config struct {
	Store    *db.Store
	Queue    *jobs.Queue
	Root     library.ViewRoot
	Indexer  *view.Indexer
	Pictures *view.Pictures
}

// Photos has the feature's routes and jobs.
type Photos struct {
	Config
	converter view.Converter
	zips      tickets
}

// AddRoutes adds its routes.
func (p *Photos) AddRoutes(r *access.Router) {
	op := access.SignedIn.Operation
	access.Route(r, op("GET /api/v1/view", "get-view", "See which of your spaces are open, and what you may do"), overview)
	access.Action(r, op("PATCH /api/v1/view/preferences", "change-view-preferences", "Remember a space, or a density"), changePreferences)
	access.Route(r, op("GET /api/v1/view/items", "list-view-items", "List photos and home videos, the latest first"), listItems)
	access.Route(r, op("GET /api/v1/view/months", "list-view-months", "Count them by month"), listMonths)
	access.Route(r, op("GET /api/v1/view/facets", "list-view-facets", "Count them by year, place, camera, person and tag"), listFacets)
	access.Route(r, op("GET /api/v1/view/clusters", "list-view-clusters", "Count them by the squares of a map, the 500 fullest"), listClusters)
	access.Route(r, op("GET /api/v1/view/items/{id}", "get-view-item", "Get all that is known of one"), getItem)
	access.Action(r, op("PATCH /api/v1/view/items", "change-view-items", "Favourite, hide, archive, trash, tag, caption or date some"), changeItems)
	access.Stream(r, op("GET /stream/view/items/{id}/picture", "stream-view-picture", "Get an upright JPEG of one, with no metadata"), "image/jpeg", p.picture)
	access.Stream(r, op("GET /stream/view/items/{id}/original", "stream-view-original", "Get its file, or a range of it"), "application/octet-stream", original)
	access.Stream(r, op("GET /stream/view/items/{id}/motion", "stream-view-motion", "Get the video of a Live or motion photo"), "video/mp4", motion)
	access.Stream(r, op("GET /stream/view/items/{id}/converted", "stream-view-converted", "Get its video as any browser plays it"), "video/mp4", p.converted)
	access.Route(r, op("POST /api/v1/view/zips", "prepare-view-zip", "Check that some can be downloaded, and get a ticket for them"), p.prepareZip)
	access.Stream(r, op("GET /stream/view/zip", "stream-view-zip", "Get the files of some as one zip"), "application/zip", p.sendZip)

	access.Route(r, op("GET /api/v1/view/sources", "list-view-sources", "List the folders that a space comes from"), listSources)
	access.Route(r, access.Administrators.Operation("POST /api/v1/view/sources", "link-view-source", "Link a folder on the server, or make a managed one").Creating(), p.linkSource)
	access.Route(r, op("GET /api/v1/view/sources/{id}/folders", "list-view-folders", "List the folders within one"), listFolders)
	access.Action(r, op("PATCH /api/v1/view/sources/{id}", "change-view-source", "Rename one, or switch its timeline or sub-folders"), p.changeSource)
	access.Action(r, op("DELETE /api/v1/view/sources/{id}", "unlink-view-source", "Forget a linked one, leaving its files, or an empty managed one"), unlinkSource)
}

// IndexJob looks at one source, or at all if Source is nil.
type IndexJob struct {
	Source *db.ID `json:"source,omitempty"`
}

// Kind names the job.
func (IndexJob) Kind() string { return "view_index" }

// Lane is apart from the catalogue's, whose progress administrators see.
func (IndexJob) Lane() jobs.Lane { return jobs.View }

type thumbnailsJob struct{}

func (thumbnailsJob) Kind() string    { return "view_thumbnails" }
func (thumbnailsJob) Lane() jobs.Lane { return jobs.Thumbnails }

// HandleJobs gives the queue its handlers.
func (p *Photos) HandleJobs() {
	jobs.Handle(p.Queue, func(ctx context.Context, job IndexJob) error {
		var source db.ID
		if job.Source != nil {
			source = *job.Source
		}
		_, err := p.Indexer.Index(ctx, source)
		return errors.Join(err, p.Store.WriteBehind(ctx, func(tx *db.Tx) error {
			if job.Source == nil {
				view.Retry(tx)
			}
			return p.RequestThumbnails(ctx, tx)
		}))
	})
	jobs.Handle(p.Queue, func(ctx context.Context, _ thumbnailsJob) error { return p.Pictures.MakeAhead(ctx) })
}

// RequestIndex queues a look at one source, or at all if source is nil, as part of another change.
func (p *Photos) RequestIndex(ctx context.Context, tx *db.Tx, source *db.ID) error {
	return p.Queue.Enqueue(ctx, tx, IndexJob{source})
}

// RequestThumbnails queues the making of those that are lacking.
func (p *Photos) RequestThumbnails(ctx context.Context, tx *db.Tx) error {
	return p.Queue.Enqueue(ctx, tx, thumbnailsJob{})
}
