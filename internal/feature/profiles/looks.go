package profiles

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// Look is how a profile is shown.
type Look struct {
	Name        string `json:"name" maxLength:"1024"`
	AvatarColor string `json:"avatar_color" pattern:"^#[0-9a-fA-F]{6}$"`
	AvatarIcon  string `json:"avatar_icon,omitempty" enum:"cat,fox,owl,bear,panda,penguin,robot,rocket,planet,moon,crown,ghost"`
}

// ownOrManaged makes a change to the caller's profile, or to one that they look after.
func ownOrManaged(ctx context.Context, call *access.Call, id db.ID, change func(*db.Tx) error) error {
	if id == call.Profile.ID {
		return call.Write(ctx, change)
	}
	return call.Manage(ctx, id, func(tx *db.Tx, _ household.Member) error { return change(tx) })
}

func setLook(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body Look
}) error {
	return ownOrManaged(ctx, call, in.ID, func(tx *db.Tx) error {
		household.SetAvatar(tx, in.ID, in.Body.AvatarColor, in.Body.AvatarIcon)
		return household.Rename(tx, in.ID, in.Body.Name)
	})
}

type photos struct{ pictures *artwork.Copies }

// set keeps only a small copy that it has drawn itself, so nothing of where the photo was taken.
func (p photos) set(ctx context.Context, call *access.Call, in *struct {
	ID      db.ID  `path:"id"`
	RawBody []byte `contentType:"image/*"`
}) error {
	small, err := p.pictures.Thumbnail(ctx, in.RawBody)
	if err != nil {
		return artwork.ExplainUpload(err)
	}
	return ownOrManaged(ctx, call, in.ID, func(tx *db.Tx) error {
		household.SetPhoto(tx, in.ID, small)
		return nil
	})
}

func removePhoto(ctx context.Context, call *access.Call, in *access.ByID) error {
	return ownOrManaged(ctx, call, in.ID, func(tx *db.Tx) error {
		household.SetPhoto(tx, in.ID, nil)
		return nil
	})
}

func sendPhoto(ctx context.Context, call *access.Call, in *access.ByID) error {
	var image []byte
	if err := call.Read(ctx).Query(`SELECT image FROM profile_photos WHERE id = ?`, in.ID).Scan(&image); err != nil {
		return err
	}
	header := call.Response.Header()
	httpx.Inert(header)
	header.Set("Content-Type", "image/jpeg")
	header.Set("Cache-Control", "private, max-age=31536000, immutable")
	_, _ = call.Response.Write(image) // fails only if the caller has gone
	return nil
}
