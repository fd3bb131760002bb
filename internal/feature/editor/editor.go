// Package editor is correcting titles by hand: their fields, pictures and places.
// What a person sets is locked, and no file on disk is touched here.
package editor

import (
	"cmp"
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/placement"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Config is what the editor works with.
type Config struct {
	Catalog  *catalog.Catalog
	Resolver *metadata.Resolver
	Pictures *artwork.Copies
	// ProviderNames gives each provider's name by its id.
	ProviderNames map[string]string
	// Edited queues what follows from any edit. Rescan queues a scan.
	Edited, Rescan func(context.Context, *db.Tx) error
}

type editor struct {
	Config
	keeper *placement.Keeper
}

// AddRoutes adds the editor's routes.
func AddRoutes(r *access.Router, config Config) {
	e, op := editor{config, placement.New(config.Catalog, config.Resolver)}, access.Curators.Operation
	access.Route(r, op("GET /api/v1/works/{id}/fields", "get-fields", "Get a title's fields, with where each came from"), e.getFields)
	access.Route(r, op("PATCH /api/v1/works/{id}/fields", "edit-fields", "Set and lock fields, or unlock them"), e.editFields)
	access.Action(r, op("POST /api/v1/bulk-edits", "bulk-edit", "Make one edit to many titles"), e.bulkEdit)

	access.Action(r, op("PUT /api/v1/works/{id}/placement", "place-work", "Move a title into a Series, an album or a season"), e.place)
	access.Action(r, op("DELETE /api/v1/works/{id}/placement", "hand-back", "Undo a title's moves, merges and splits"), e.handBack)
	access.Action(r, op("POST /api/v1/works/{id}/merge", "merge-works", "Merge other titles into this one"), e.merge)
	access.Route(r, op("POST /api/v1/works/{id}/split", "split-work", "Make one of a title's versions a title of its own").Creating(), e.split)

	access.Route(r, op("GET /api/v1/works/{id}/artwork", "list-artwork", "List the pictures that a title could be shown by"), e.listPictures)
	access.Action(r, op("PUT /api/v1/works/{id}/artwork", "choose-artwork", "Choose a title's cover or backdrop"), e.choosePicture)
	access.Action(r, op("POST /api/v1/works/{id}/artwork", "upload-artwork", "Upload a cover or a backdrop").Taking(maxUploadBytes), e.upload)
	access.Action(r, op("DELETE /api/v1/artwork/{id}", "remove-artwork", "Remove an uploaded or fetched picture"), e.removePicture)
}

// change runs edit on the first of some titles, all of which the caller must see.
func (e editor) change(ctx context.Context, call *access.Call, ids []db.ID, edit func(*db.Tx, *catalog.Entry) error) error {
	return call.Curate(ctx, ids, func(tx *db.Tx) error { return cmp.Or(with(tx, ids[0], edit), e.Edited(ctx, tx)) })
}

// with loads a Work afresh, since an earlier step may have moved it.
func with(tx *db.Tx, id db.ID, edit func(*db.Tx, *catalog.Entry) error) error {
	work, found, err := catalog.Get(tx, id)
	if !found {
		return cmp.Or(err, db.ErrNoRows)
	}
	return edit(tx, &work)
}
