package access

import (
	"cmp"
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

// Housemates lists the Viewer's household, the Viewer too.
func (v *Viewer) Housemates(read db.Reader) ([]household.Member, error) {
	return household.Members(read, "known_profiles", `p.household_id = ?`, v.sight.household)
}

// KnownMembers lists the household of the Viewer whose Reader this is or, for a server administrator, everyone.
func KnownMembers(read db.Reader) ([]household.Member, error) {
	return household.Members(read, "known_profiles", `true`)
}

// KnownMember finds one of those.
func KnownMember(read db.Reader, id db.ID) (household.Member, error) {
	found, err := household.Members(read, "known_profiles", `p.id = ?`, id)
	if len(found) == 0 {
		return household.Member{}, cmp.Or(err, problem.ErrNotFound)
	}
	return found[0], nil
}

// Manages reports whether the Viewer, who knows of a member, looks after them.
func (v *Viewer) Manages(m household.Member) bool {
	return v.Rights.ServerAdmin || (v.Rights.HouseholdAdmin && !m.Rights.Administers())
}

// Manage makes a change to someone whom the Viewer looks after.
func (v *Viewer) Manage(ctx context.Context, id db.ID, change func(*db.Tx, household.Member) error) error {
	return v.Write(ctx, func(tx *db.Tx) error {
		m, err := KnownMember(tx, id)
		if err = cmp.Or(HouseholdAdministrators.refusal(v), err); err != nil {
			return err
		}
		if !v.Manages(m) {
			return problem.Forbidden("Only a server administrator may change an administrator.")
		}
		return change(tx, m)
	})
}

// WithPIN makes a change if pin is the profile's. Each wrong one counts towards its lockout.
func (v *Viewer) WithPIN(ctx context.Context, profile db.ID, pin string, change func(*db.Tx) error) error {
	if pin == "" {
		return problem.Needs("pin", "Enter the PIN.")
	}
	var hash string
	err := v.Write(ctx, func(tx *db.Tx) (err error) {
		hash, err = household.ReservePINTry(tx, profile)
		return err
	})
	if err != nil {
		return err
	}
	wrong := problem.Needs("pin", "That PIN is wrong.")
	if !secrets.PasswordMatches(pin, hash) {
		return wrong
	}
	return v.Write(ctx, func(tx *db.Tx) error {
		if !household.AcceptPINTry(tx, profile, hash) {
			return wrong
		}
		return change(tx)
	})
}

// Gate is what a session must give to enter a profile.
type Gate string

// The gates.
const (
	Open      Gate = "nothing"
	AsksPIN   Gate = "pin"
	AsksProof Gate = "confirmation"
	Shut      Gate = "shut"
)

// GateTo says what stands before a housemate's profile. Without a PIN, nobody gains by
// switching: only the account's holder gets back what they had, and nobody gets more.
func (v *Viewer) GateTo(read db.Reader, target household.Member) (Gate, error) {
	if target.HasPIN && target.ID != v.Profile.ID {
		return AsksPIN, nil
	}
	present := cmp.Or(v.Profile.ID, v.Session.OwnProfile)
	// Or an admin PIN would be got round through another administrator.
	guarded, err := read.Query(`SELECT 1 FROM profile_admin_protections WHERE profile_id = ?`, present).Exists()
	free, failure := covers(read, present, target)
	if err = cmp.Or(err, failure); err != nil || (free && (!guarded || !target.Rights.Administers() || present == target.ID)) {
		return Open, err
	}
	if v.Session.ID.IsZero() { // a device has no way to confirm
		return Shut, nil
	}
	if regained, err := covers(read, v.Session.OwnProfile, target); regained || err != nil {
		return AsksProof, err
	}
	return Shut, nil
}

// covers reports whether a housemate's profile has nothing that another's lacks.
func covers(read db.Reader, profile db.ID, target household.Member) (bool, error) {
	from, err := household.Members(read, "profiles", `p.id = ?`, profile)
	if len(from) == 0 || profile == target.ID || !from[0].Rights.Covers(target.Rights) {
		return profile == target.ID, err
	}
	ours, err := librariesOf(read, from[0])
	theirs, failure := librariesOf(read, target)
	if err = cmp.Or(err, failure); err != nil || !holdsAll(ours, theirs) {
		return false, err
	}
	opensVault, err := read.Query(`SELECT 1 FROM main.profile_nsfw_settings WHERE profile_id = ?`, target.ID).Exists()
	return !opensVault, err
}

// mayStay asks again of someone who entered a housemate's profile with no PIN, since the rights
// of either may have changed. visitor is their own profile, and zero if this is no such visit.
func mayStay(read db.Reader, visitor, profile db.ID) (bool, error) {
	if visitor.IsZero() {
		return true, nil
	}
	host, err := household.Members(read, "profiles", `p.id = ?`, profile)
	if len(host) == 0 {
		return false, err
	}
	return covers(read, visitor, host[0])
}

func holdsAll[T comparable](ours, theirs []T) bool {
	return !slices.ContainsFunc(theirs, func(one T) bool { return !slices.Contains(ours, one) })
}

// Enter puts the Viewer's session in a housemate's profile.
func (v *Viewer) Enter(ctx context.Context, profile db.ID, pin string) error {
	if v.Session.ID.IsZero() {
		return ErrNotInPerson
	} else if v.Session.MustChangePassword {
		return errChoosePassword
	}
	if profile == v.Profile.ID {
		return nil
	}
	return v.passGate(ctx, profile, pin, func(tx *db.Tx, byPIN bool) error {
		// Whoever has the browser next is not the one who signed in.
		tx.Exec(`
			UPDATE auth_sessions SET active_profile_id = ?1, profile_pending = 0, authenticated_at = iif(?1 = ?2, authenticated_at, NULL), entered_by_pin = ?4
			WHERE id = ?3`, profile, v.Session.OwnProfile, v.Session.ID, byPIN)
		return nil
	})
}

// passGate calls enter if the Viewer gets past what stands before a housemate's profile.
func (v *Viewer) passGate(ctx context.Context, profile db.ID, pin string, enter func(tx *db.Tx, byPIN bool) error) error {
	target, err := KnownMember(v.Read(ctx), profile)
	if err != nil || target.HouseholdID != v.sight.household {
		return cmp.Or(err, problem.ErrNotFound)
	}
	switch gate, err := v.GateTo(v.Read(ctx), target); {
	case err != nil:
		return err
	case gate == AsksPIN:
		return v.WithPIN(ctx, profile, pin, func(tx *db.Tx) error { return enter(tx, true) })
	case gate == AsksProof && !v.Session.Proven:
		return ErrUnproven
	case gate == Shut:
		return problem.Forbidden("%s has no PIN, so that profile cannot be opened from this sign-in.", target.Name)
	}
	return v.Write(ctx, func(tx *db.Tx) error { return enter(tx, false) })
}
