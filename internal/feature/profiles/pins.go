package profiles

import (
	"cmp"
	"context"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// leftOpenFor ends an unlock that was to end on leaving, if the page never says that it has left.
const leftOpenFor = time.Hour

// PINChange sets a PIN.
type PINChange struct {
	PIN        string `json:"pin" maxLength:"64" doc:"Empty removes it, and with it the admin PIN and a Vault mode that asks for it."`
	CurrentPIN string `json:"current_pin,omitempty" maxLength:"64" doc:"Needed for the profile that you are in, if it has one."`
}

func setPIN(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body PINChange
}) error {
	m, err := access.KnownMember(call.Read(ctx), in.ID)
	var hash string
	if err == nil && in.Body.PIN != "" {
		hash, err = household.HashPIN(in.Body.PIN)
	}
	switch own := m.ID == call.Profile.ID; {
	case err != nil:
		return err
	case own && m.Rights.Kids:
		return problem.Forbidden("Ask an administrator to change this PIN.")
	case own && m.HasPIN:
		return call.WithPIN(ctx, m.ID, in.Body.CurrentPIN, func(tx *db.Tx) error {
			call.ChangePIN(tx, m, hash)
			return nil
		})
	}
	// Or whoever found the screen unattended could give themselves a way back in.
	return ownOrManaged(ctx, call, m.ID, func(tx *db.Tx) error {
		call.ChangePIN(tx, m, hash)
		// Someone with no sign-in has their first PIN on the word of the housemate whose sign-in this is.
		signsIn, err := tx.Query(`SELECT 1 FROM accounts WHERE profile_id = ?`, m.ID).Exists()
		switch {
		case err != nil || signsIn || m.ID != call.Profile.ID:
			return cmp.Or(err, call.RequireProof())
		case !call.Session.Proven:
			return access.ErrUnproven
		}
		return nil
	})
}

// AdminPIN says when an administrator's own PIN is asked for before they administer.
type AdminPIN struct {
	Mode    string `json:"mode" enum:"off,fixed_duration,until_profile_switch,lock_on_leave"`
	Minutes int    `json:"minutes,omitempty" minimum:"1" maximum:"480" default:"15" doc:"For fixed_duration."`
}

func getAdminPIN(ctx context.Context, call *access.Call, _ *struct{}) (AdminPIN, error) {
	return adminPINOf(call.Read(ctx), call.Profile.ID)
}

func adminPINOf(read db.Reader, profile db.ID) (AdminPIN, error) {
	a := AdminPIN{Mode: "off"}
	_, err := read.Query(`SELECT unlock_mode, unlock_minutes FROM profile_admin_protections WHERE profile_id = ?`, profile).Find(&a.Mode, &a.Minutes)
	return a, err
}

func setAdminPIN(ctx context.Context, call *access.Call, in *struct{ Body AdminPIN }) error {
	if err := call.Meets(access.InPerson); err != nil {
		return err
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		m, err := access.KnownMember(tx, call.Profile.ID)
		if err == nil && !m.HasPIN && in.Body.Mode != "off" {
			return problem.Conflict("Give your profile a PIN first.")
		}
		if access.SetAdminPIN(tx, m.ID, in.Body.Mode, in.Body.Minutes) {
			in.Body.unlock(tx, call)
		}
		return err
	})
}

func (a AdminPIN) unlock(tx *db.Tx, call *access.Call) {
	var until time.Time
	switch a.Mode {
	case "fixed_duration":
		until = tx.Now.Add(time.Duration(a.Minutes) * time.Minute)
	case "lock_on_leave":
		until = tx.Now.Add(leftOpenFor)
	}
	call.UnlockAdmin(tx, until)
}

// PINEntry is a profile's PIN.
type PINEntry struct {
	PIN string `json:"pin" maxLength:"64"`
}

func unlockAdmin(ctx context.Context, call *access.Call, in *struct{ Body PINEntry }) error {
	return call.WithPIN(ctx, call.Profile.ID, in.Body.PIN, func(tx *db.Tx) error {
		a, err := adminPINOf(tx, call.Profile.ID)
		if a.Mode != "off" {
			a.unlock(tx, call)
		}
		return err
	})
}

func lockAdmin(ctx context.Context, call *access.Call, _ *struct{}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		call.LockAdmin(tx)
		return nil
	})
}
