package access

import (
	"context"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// OnBehalfOf returns what a profile may see now, for something that acts for it with no credential. Like a key,
// it never has the Vault open, and sees nothing once the profile has gone or its sign-in is switched off.
func OnBehalfOf(ctx context.Context, store *db.Store, profile db.ID) (*Viewer, error) {
	off, err := store.Read(ctx).Query(`SELECT 1 FROM accounts WHERE profile_id = ? AND NOT is_enabled`, profile).Exists()
	if err != nil {
		return nil, err
	}
	if off {
		profile = db.ID{}
	}
	return viewerFor(ctx, store, grant{profile: profile, role: Administrator})
}
