package family

import (
	"context"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// SpaceNotice tells of a change after which someone else could have opened the caller's Personal Space.
type SpaceNotice struct {
	ID   db.ID        `json:"id"`
	Kind access.WayIn `json:"kind" enum:"pin,invitation,temporary_password,mailed_reset,console_reset"`
	By   string       `json:"by,omitempty" doc:"A name."`
	At   time.Time    `json:"at"`
}

// listSpaceNotices has no route beside it that dismisses one, since whoever came in would use that.
func listSpaceNotices(ctx context.Context, call *access.Call, _ *struct{}) (page httpx.Page[SpaceNotice], err error) {
	page.Items, err = db.Collect(call.Read(ctx).Query(`
		SELECT id, kind, actor_name, created_at FROM view_space_notices WHERE created_at > ? ORDER BY id DESC`, time.Now().AddDate(-1, 0, 0)),
		func(n *SpaceNotice) []any { return []any{&n.ID, &n.Kind, &n.By, &n.At} })
	return page, err
}
