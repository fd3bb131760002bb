package app

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// CreateAppPassword makes one for the profile with that name or id, or for the Owner if there is none.
func (a *App) CreateAppPassword(ctx context.Context, profile string, wanted access.NewAppPassword) (made access.IssuedAppPassword, err error) {
	err = a.Store.Write(ctx, "", func(tx *db.Tx) error {
		member, err := household.Named(tx, profile)
		if err == nil {
			made, err = access.CreateAppPassword(tx, a.key, member.Profile, wanted)
		}
		return err
	})
	return made, err
}
