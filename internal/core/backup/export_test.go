package backup

import (
	"context"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// AttachDuringScan is the pass that Run makes while a scan goes on.
func (e *Engine) AttachDuringScan(ctx context.Context) error { return e.attach(ctx, true, db.ID{}) }
