// Package profiles is the people of a household: who is using a screen, how each
// looks, and what each may see.
package profiles

import (
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork"
)

const maxPhotoBytes = 20 << 20

// AddRoutes adds the routes for households and their profiles.
func AddRoutes(r *access.Router, pictures *artwork.Copies, leaving Leaving) {
	arriving := access.Arriving.Operation
	access.Route(r, arriving("GET /api/v1/session/profiles", "list-housemates", "List the profiles that there are to pick"), listChoices)
	access.Action(r, arriving("PUT /api/v1/session/profile", "switch-profile", "Pick a profile"), switchProfile)
	access.Stream(r, arriving("GET /stream/avatars/{id}", "stream-avatar", "Get a profile's photo"), "image/jpeg", sendPhoto)

	own := access.InPerson.Operation
	access.Action(r, own("PUT /api/v1/profiles/{id}/look", "set-look", "Set the name and avatar of your profile, or of one that you look after"), setLook)
	access.Action(r, own("PUT /api/v1/profiles/{id}/photo", "set-photo", "Give it a photo").Taking(maxPhotoBytes), photos{pictures}.set)
	access.Action(r, own("DELETE /api/v1/profiles/{id}/photo", "remove-photo", "Remove its photo"), removePhoto)
	access.Action(r, own("PUT /api/v1/profiles/{id}/pin", "set-pin", "Set or remove its PIN"), setPIN)
	access.Route(r, own("GET /api/v1/admin-pin", "get-admin-pin", "Ask whether your PIN guards administering"), getAdminPIN)
	access.Action(r, own("POST /api/v1/session/admin-unlock", "unlock-admin", "Enter your PIN to administer"), unlockAdmin)
	access.Action(r, own("DELETE /api/v1/session/admin-unlock", "lock-admin", "Have it asked for again"), lockAdmin)

	managing := access.HouseholdAdministrators.Operation
	access.Action(r, managing("PUT /api/v1/admin-pin", "set-admin-pin", "Have your PIN guard administering, or not"), setAdminPIN)
	access.Route(r, managing("GET /api/v1/households", "list-households", "List the households that you look after, with their people"), listHouseholds)
	access.Action(r, managing("PATCH /api/v1/households/{id}", "rename-household", "Rename a household"), renameHousehold)
	access.Route(r, managing("POST /api/v1/profiles", "add-profile", "Add someone").Creating(), addProfile)
	access.Action(r, managing("PUT /api/v1/profiles/{id}/access", "set-access", "Set what someone may see and do"), setAccess)
	access.Action(r, managing("DELETE /api/v1/profiles/{id}", "delete-profile", "Delete someone, with all that is their own"), leaving.deleteProfile)

	admin := access.Administrators.Operation
	access.Route(r, admin("GET /api/v1/libraries/{id}/audience", "get-audience", "Ask whom a library is for"), getAudience)
	access.Action(r, admin("PUT /api/v1/libraries/{id}/audience", "set-audience", "Say whom a library is for"), setAudience)
}
