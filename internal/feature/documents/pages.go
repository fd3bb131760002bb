package documents

import (
	"cmp"
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// PagePath is the input of a route for one page.
type PagePath struct {
	access.ByID
	Number int `path:"number" minimum:"1"`
}

// Sought is the input of a route that marks a search's words.
type Sought struct {
	Text string `query:"q" maxLength:"500"`
}

func (d *Documents) page(ctx context.Context, call *access.Call, in *struct {
	PagePath
	Sought
}) (view.DocumentPage, error) {
	return d.Texts.Page(ctx, call.Viewer, in.ID, in.Number, view.ParseQuery(in.Text))
}

func (d *Documents) pagePicture(ctx context.Context, call *access.Call, in *struct {
	PagePath
	Size    view.Size `query:"size" enum:"small,large,full" default:"large"`
	Version string    `query:"v" doc:"The document's version."`
}) error {
	return d.Pictures.SendPage(ctx, call, call.Viewer, in.ID, in.Number, in.Size, in.Version)
}

func matchingPages(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Sought
}) (httpx.Page[int], error) {
	read := call.Read(ctx)
	if _, err := one(read, in.ID); err != nil {
		return httpx.Page[int]{}, err
	}
	pages, err := view.MatchingPages(read, in.ID, view.ParseQuery(in.Text))
	return httpx.Page[int]{Items: append([]int{}, pages...)}, err
}

func (d *Documents) readAgain(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		_, absent := one(tx, in.ID)
		if _, err := holding(tx, call.Viewer, "local_items", in.ID); absent != nil || err != nil {
			return cmp.Or(absent, err)
		}
		return d.Texts.ReadAgain(ctx, tx, in.ID)
	})
}
