package profiles

import (
	"cmp"
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Access is all that someone is given.
type Access struct {
	household.Rights
	HiddenLibraryIDs []db.ID `json:"hidden_library_ids" maxItems:"1000"`
}

func setAccess(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body Access
}) error {
	return call.Manage(ctx, in.ID, func(tx *db.Tx, m household.Member) error { return give(tx, call, m, in.Body, false) })
}

// give holds a household's administrator to what they have themselves, or the member already had.
func give(tx *db.Tx, call *access.Call, m household.Member, a Access, isNew bool) error {
	changesRoles := a.ServerAdmin != m.Rights.ServerAdmin || a.HouseholdAdmin != m.Rights.HouseholdAdmin
	if !call.Administers() {
		held := call.Rights
		held.Areas = slices.Concat(held.Areas, m.Rights.Areas)
		if !isNew && sameLimit(a.Rights, m.Rights) {
			held.ContentLimit = nil
		}
		switch {
		case changesRoles:
			return problem.Forbidden("Only a server administrator may make an administrator.")
		case !held.Covers(a.Rights):
			return problem.Forbidden("You cannot give more than you have yourself.")
		}
	}
	if changesRoles {
		if err := call.RequireProof(); err != nil {
			return err
		}
	}
	if !call.Administers() { // or a new area would bring with it a library that the caller lacks
		call.HideWhatIsHidden(tx, m.ID)
	}
	return cmp.Or(access.HideLibraries(tx, m.ID, a.HiddenLibraryIDs), household.Grant(tx, m, a.Rights))
}

func sameLimit(a, b household.Rights) bool {
	none := new(-1)
	return *cmp.Or(a.ContentLimit, none) == *cmp.Or(b.ContentLimit, none) && a.AllowUnrated == b.AllowUnrated
}

// Audience is whom a library is for. Server administrators see it regardless.
type Audience struct {
	Selected   bool    `json:"selected" doc:"Only those listed see it. Otherwise everyone with its area does, unless it is hidden from them."`
	ProfileIDs []db.ID `json:"profile_ids" maxItems:"1000"`
}

func getAudience(ctx context.Context, call *access.Call, in *access.ByID) (a Audience, err error) {
	read := call.Read(ctx)
	if err := read.Query(`SELECT access_mode = 'selected' FROM libraries WHERE id = ?`, in.ID).Scan(&a.Selected); err != nil {
		return a, err
	}
	a.ProfileIDs, err = db.Column[db.ID](read.Query(`SELECT profile_id FROM library_profile_grants WHERE library_id = ? ORDER BY 1`, in.ID))
	return a, err
}

func setAudience(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body Audience
}) error {
	return call.Write(ctx, func(tx *db.Tx) error { return access.SelectAudience(tx, in.ID, in.Body.Selected, in.Body.ProfileIDs) })
}
