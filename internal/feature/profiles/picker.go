package profiles

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// ProfileChoice is a housemate in the picker.
type ProfileChoice struct {
	household.Profile
	Kids   bool        `json:"kids"`
	HasPIN bool        `json:"has_pin"`
	Own    bool        `json:"own" doc:"It is the account's own."`
	Asks   access.Gate `json:"asks" enum:"nothing,pin,confirmation,shut" doc:"What entering it takes. One that is shut has no PIN, and more rights than this sign-in."`
}

func listChoices(ctx context.Context, call *access.Call, _ *struct{}) (page httpx.Page[ProfileChoice], err error) {
	if call.Session.ID.IsZero() {
		return page, access.ErrNotInPerson
	}
	members, err := call.Housemates(call.Read(ctx))
	for _, m := range members {
		gate, err := call.GateTo(call.Read(ctx), m)
		if err != nil {
			return page, err
		}
		page.Items = append(page.Items, ProfileChoice{m.Profile, m.Rights.Kids, m.HasPIN, m.ID == call.Session.OwnProfile, gate})
	}
	return page, err
}

// Switch picks a profile.
type Switch struct {
	ProfileID db.ID  `json:"profile_id"`
	PIN       string `json:"pin,omitempty" maxLength:"64"`
}

func switchProfile(ctx context.Context, call *access.Call, in *struct{ Body Switch }) error {
	return call.Enter(ctx, in.Body.ProfileID, in.Body.PIN)
}
