// Package notices gathers what needs someone's attention, and remembers what they have waved away.
package notices

import (
	"cmp"
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Source returns one feature's notice for the caller.
type Source func(context.Context, *access.Call) (access.Notice, error)

type sources []Source

// AddRoutes adds the routes for the notices of these sources.
func AddRoutes(r *access.Router, all ...Source) {
	op := access.InPerson.Operation
	access.Route(r, op("GET /api/v1/notices", "list-notices", "List what needs your attention"), sources(all).list)
	access.Action(r, op("DELETE /api/v1/notices/{key}", "dismiss-notice", "Dismiss a notice until there is something new"), sources(all).dismiss)
}

func (all sources) list(ctx context.Context, call *access.Call, _ *struct{}) (page httpx.Page[access.Notice], err error) {
	page.Items = []access.Notice{}
	for _, source := range all {
		notice, err := source(ctx, call)
		isNew, failure := call.Read(ctx).Query(`
			SELECT value FROM json_each(?) WHERE value IS NOT NULL EXCEPT
			SELECT value FROM profile_notice_dismissals, json_each(fingerprint) WHERE notice_key = ?`, db.JSON(notice.About), notice.Key).Exists()
		if err = cmp.Or(err, failure); err != nil {
			return page, err
		}
		if isNew {
			page.Items = append(page.Items, notice)
		}
	}
	return page, nil
}

func (all sources) dismiss(ctx context.Context, call *access.Call, in *struct {
	Key string `path:"key"`
}) error {
	for _, source := range all {
		notice, err := source(ctx, call)
		if err != nil {
			return err
		}
		if notice.Key == in.Key {
			return call.Write(ctx, func(tx *db.Tx) error {
				tx.Exec(`INSERT OR REPLACE INTO main.profile_notice_dismissals VALUES (?, ?, ?)`, call.Profile.ID, in.Key, db.JSON(notice.About))
				return nil
			})
		}
	}
	return problem.ErrNotFound
}
