package access

import (
	"net/http"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Policy says who may call a route. There is no default.
type Policy int

// The policies.
const (
	// Anyone may call; a caller without a credential has a Viewer that sees no title.
	Anyone Policy = iota + 1
	// Arriving also lets in a session that has yet to pick a profile or choose a password. It sees no title.
	Arriving
	SignedIn
	// InPerson is for a session, and no key or app.
	InPerson
	// AccountHolders is for a session that is in its own account's profile.
	AccountHolders
	// Devices is for a paired device, and nobody else.
	Devices
	// Curators may change what everyone sees of a title.
	Curators
	// Monitors are administrators, and those of their keys that an application holds to less but gives Monitor.
	Monitors
	HouseholdAdministrators
	Administrators
	// OtherApps is for an app password, and is the policy of every Protocol's routes and of no other.
	OtherApps
)

// The refusals that a caller can do something about.
var (
	errSignIn         = problem.New(http.StatusUnauthorized, "Sign in first.")
	errChoosePassword = problem.Needs("password", "Choose a password of your own first.")
	errPickProfile    = problem.Needs("profile", "Pick a profile first.")
	errAdminLocked    = problem.Needs("admin_pin", "Enter your PIN to administer Alcove.")
	// ErrUnproven asks the account's holder to show again who they are.
	ErrUnproven = problem.Needs("confirmation", "Confirm that it is you first.")
)

// ErrNotInPerson refuses a key or an app what only a person may do.
var ErrNotInPerson = problem.Forbidden("Only someone who has signed in may do that, not a key or an app.")

func (p Policy) refusal(v *Viewer) error {
	inPerson := !v.Session.ID.IsZero()
	switch {
	case p == Anyone, p == Arriving && inPerson, p == Monitors && v.monitors:
		return nil
	case p == Monitors:
		return Administrators.refusal(v)
	case v.Session.MustChangePassword:
		return errChoosePassword
	case v.Session.ProfilePending:
		return errPickProfile
	case !v.SignedIn():
		return errSignIn
	case (p == InPerson || p == AccountHolders) && !inPerson:
		return ErrNotInPerson
	case p == AccountHolders && v.Profile.ID != v.Session.OwnProfile:
		return problem.Forbidden("This sign-in belongs to another profile. Switch to that one first.")
	case p == Devices && v.App.Device.IsZero():
		return problem.Forbidden("Only a paired device may do that.")
	case p == Curators && !v.Curates():
		return problem.Forbidden("That changes the title for everyone, so only an administrator or a curator may do it.")
	case p == HouseholdAdministrators && !v.Rights.Administers(), p == Administrators && v.Role != Administrator:
		return problem.Forbidden("Only an administrator may do that.")
	case (p == HouseholdAdministrators || p == Administrators) && v.Session.AdminLocked:
		return errAdminLocked
	}
	return nil
}

// Meets returns the refusal that a route with that policy would give the Viewer, if any.
func (v *Viewer) Meets(p Policy) error { return p.refusal(v) }

func (p Policy) description() string {
	return map[Policy]string{
		InPerson:                "For a session, not a key.",
		AccountHolders:          "For a session in its own account's profile.",
		Devices:                 "For a paired device.",
		Curators:                "For curators and administrators.",
		HouseholdAdministrators: "For the administrators of a household, and of the server.",
		Administrators:          "For administrators.",
	}[p]
}

// RequireProof refuses a sensitive change unless the person has lately shown who
// they are. An administrator's key has nobody to ask, and is trusted as the console is.
// An application's key is not, or it could make itself a way in that the application does not cap.
func (v *Viewer) RequireProof() error {
	switch {
	case !v.App.ID.IsZero():
		return problem.Forbidden("An application's key may not do that, as it could gain more than the application has.")
	case v.Session.ID.IsZero() && v.Rights.Administers():
		return nil
	case v.SignedIn() && v.Profile.ID != v.Session.OwnProfile: // a housemate's password proves nothing of this profile
		return problem.Forbidden("For that, %s must sign in with their own email.", v.Profile.Name)
	case !v.Session.Proven:
		return ErrUnproven
	}
	return nil
}
