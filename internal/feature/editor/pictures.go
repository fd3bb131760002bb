package editor

import (
	"cmp"
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const maxUploadBytes = 20 << 20

func slotCalled(name string) artwork.Slot {
	if name == "backdrop" {
		return artwork.Backdrop
	}
	return artwork.Cover
}

// Picture is one that a title could be shown by.
type Picture struct {
	ID           db.ID  `json:"id"`
	Slot         string `json:"slot" enum:"cover,backdrop"`
	Source       string `json:"source" enum:"upload,folder,embedded,provider,frame,generated"`
	ProviderName string `json:"provider_name,omitempty"`
	InUse        bool   `json:"in_use"`
	Chosen       bool   `json:"chosen" doc:"A person picked it, so nothing replaces it."`
}

func (e editor) listPictures(ctx context.Context, call *access.Call, in *struct {
	ID db.ID `path:"id"`
	httpx.Paging
}) (page httpx.Page[Picture], err error) {
	read := call.ListingUnmatched().Read(ctx)
	if err := read.Query(`SELECT id FROM works WHERE id = ?`, in.ID).Scan(&in.ID); err != nil {
		return page, err
	}
	all, err := db.Collect(read.Query(`
		SELECT a.id, iif(a.asset_type = 'CoverArt', 'cover', 'backdrop'), a.source, a.provider_id,
			a.id IS w.artwork_id OR a.id IS w.backdrop_id, a.is_user_override
		FROM works w CROSS JOIN entity_assets a ON a.entity_id = w.id WHERE w.id = ? ORDER BY a.id`, in.ID),
		func(p *Picture) []any { return []any{&p.ID, &p.Slot, &p.Source, &p.ProviderName, &p.InUse, &p.Chosen} })
	if err != nil {
		return page, err
	}
	for i := range all {
		all[i].ProviderName = e.ProviderNames[all[i].ProviderName]
	}
	return httpx.PageOf(in.Paging, all, func(p Picture) string { return p.ID.String() })
}

// PictureChoice picks the picture for a slot.
type PictureChoice struct {
	Slot      string `json:"slot" enum:"cover,backdrop"`
	ArtworkID *db.ID `json:"artwork_id,omitempty" doc:"When absent, Alcove chooses again."`
}

func (e editor) choosePicture(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body PictureChoice
}) error {
	slot, picture := slotCalled(in.Body.Slot), *cmp.Or(in.Body.ArtworkID, &db.ID{})
	offered, err := call.ListingUnmatched().Read(ctx).Query(`SELECT 1 FROM entity_assets WHERE id = ? AND entity_id = ? AND asset_type = ?`, picture, in.ID, slot).Exists()
	if err != nil {
		return err
	}
	return e.change(ctx, call, []db.ID{in.ID}, func(tx *db.Tx, work *catalog.Entry) error {
		if !offered && !picture.IsZero() {
			return problem.Invalid("That is not one of this title's pictures for its %s.", in.Body.Slot)
		}
		return artwork.Prefer(tx, work, slot, picture)
	})
}

func (e editor) upload(ctx context.Context, call *access.Call, in *struct {
	ID      db.ID  `path:"id"`
	Slot    string `query:"slot" enum:"cover,backdrop" default:"cover"`
	RawBody []byte `contentType:"image/*"`
}) error {
	if err := call.ListingUnmatched().Read(ctx).Query(`SELECT id FROM works WHERE id = ?`, in.ID).Scan(&in.ID); err != nil {
		return err
	}
	name, err := e.Pictures.Keep(ctx, in.RawBody)
	if err != nil {
		return artwork.ExplainUpload(err)
	}
	return e.change(ctx, call, []db.ID{in.ID}, func(tx *db.Tx, work *catalog.Entry) error {
		return artwork.AddUpload(tx, work, slotCalled(in.Slot), name)
	})
}

func (e editor) removePicture(ctx context.Context, call *access.Call, in *access.ByID) error {
	var owner db.ID
	var source artwork.Source
	if err := call.ListingUnmatched().Read(ctx).Query(`SELECT entity_id, source FROM entity_assets WHERE id = ?`, in.ID).Scan(&owner, &source); err != nil {
		return err
	}
	if source != artwork.Upload && source != artwork.Provider {
		return problem.Invalid("That picture comes from your own files, which Alcove does not delete. Choose another instead.")
	}
	return e.change(ctx, call, []db.ID{owner}, func(tx *db.Tx, work *catalog.Entry) error { return artwork.Remove(tx, work, in.ID) })
}
