package plugin

import (
	"context"
	"math"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/sdk"
)

// Source returns the id under which a metadata source has its library limits and its Activity. No plugin's id has a colon.
func Source(name string) string { return "source:" + name }

// LoggedActivity is an Activity as it is shown.
type LoggedActivity struct {
	ID           int64            `json:"id"`
	OccurredAt   time.Time        `json:"occurred_at"`
	Version      string           `json:"version,omitempty" doc:"Of the plugin at the time."`
	Kind         sdk.ActivityKind `json:"kind" enum:"run,failure,skipped,note"`
	Cause        sdk.Cause        `json:"cause,omitempty" doc:"Of a failure or a skip: one of the plugin contract's causes."`
	WorkID       *db.ID           `json:"work_id,omitempty" doc:"Never a title of the Vault."`
	WorkTitle    string           `json:"work_title,omitempty"`
	ItemsChanged int              `json:"items_changed"`
	Summary      string           `json:"summary"`
	Detail       string           `json:"detail,omitempty"`
}

// ListActivity returns a page of the Activity of a plugin or a Source that v may see, newest first.
func ListActivity(ctx context.Context, v *access.Viewer, id string, paging httpx.Paging) (page httpx.Page[LoggedActivity], err error) {
	before := int64(math.MaxInt64)
	if _, err := paging.After(&before); err != nil {
		return page, err
	}
	rows, err := db.Collect(v.Read(ctx).Query(`
		SELECT a.id, a.occurred_at, a.plugin_version, a.kind, a.reason, a.item_id, (SELECT title FROM works WHERE id = a.item_id),
			a.items_changed, a.summary, a.detail
		FROM plugin_activity a WHERE a.plugin_id = ? AND a.id < ? AND (? OR NOT a.in_vault)
		ORDER BY a.id DESC LIMIT CAST(? AS INTEGER)`, id, before, v.Session.VaultOpen, paging.Limit+1),
		func(a *LoggedActivity) []any {
			return []any{&a.ID, &a.OccurredAt, &a.Version, &a.Kind, &a.Cause, &a.WorkID, &a.WorkTitle, &a.ItemsChanged, &a.Summary, &a.Detail}
		})
	return httpx.NewPage(paging, rows, func(a LoggedActivity) any { return a.ID }), err
}
