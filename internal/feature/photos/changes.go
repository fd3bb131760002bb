package photos

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
)

func changeItems(ctx context.Context, call *access.Call, in *struct {
	Body struct {
		ItemIDs []db.ID `json:"item_ids" minItems:"1" maxItems:"2000"`
		view.ItemChange
	}
}) error {
	return call.Write(ctx, func(tx *db.Tx) error { return view.Change(tx, call.Viewer, in.Body.ItemIDs, in.Body.ItemChange) })
}
