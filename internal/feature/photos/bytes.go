package photos

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/format/photo"
)

func (p *Photos) picture(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Size    view.Size `query:"size" enum:"small,large,full" default:"small" doc:"480, 2048 or 8192 pixels on the longer side, at most."`
	Version string    `query:"v" doc:"The item's version."`
}) error {
	return p.Pictures.Send(ctx, call, call.Viewer, in.ID, in.Size, in.Version)
}

func original(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Role     photo.Role `query:"role" enum:"primary,raw,live_photo_video" default:"primary"`
	Download bool       `query:"download" doc:"Have a browser save it."`
}) error {
	return view.SendOriginal(ctx, call, call.Viewer, in.ID, in.Role, in.Download)
}

func motion(ctx context.Context, call *access.Call, in *access.ByID) error {
	return view.SendMotion(ctx, call, call.Viewer, in.ID)
}

func (p *Photos) converted(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	view.Conversion
}) error {
	item, err := view.Get(call.Read(ctx), in.ID)
	if err != nil {
		return err
	}
	return p.converter.Send(ctx, call, call.Viewer, item, in.Conversion)
}
