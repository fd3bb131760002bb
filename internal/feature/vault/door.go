package vault

import (
	"cmp"
	"context"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// VaultMember is someone with their Vault mode.
type VaultMember struct { //nolint:revive // its name in the API
	household.Member
	access.VaultMode
}

// listModes is the same whether or not the Vault holds anything.
func listModes(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (page httpx.Page[VaultMember], err error) {
	members, err := access.KnownMembers(call.Read(ctx))
	all := make([]VaultMember, len(members))
	for i := 0; i < len(members) && err == nil; i++ {
		all[i].Member = members[i]
		all[i].VaultMode, err = access.VaultModeOf(call.Read(ctx), members[i].ID)
	}
	if err != nil {
		return page, err
	}
	return httpx.PageOf(in.Paging, all, func(m VaultMember) string { return m.ID.String() })
}

func setMode(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body access.VaultMode
}) error {
	if err := call.RequireProof(); err != nil {
		return err
	}
	return call.Manage(ctx, in.ID, func(tx *db.Tx, m household.Member) error { return access.SetVaultMode(tx, m, in.Body) })
}

// VaultDoor is how the Vault stands in one session.
type VaultDoor struct { //nolint:revive // its name in the API
	access.VaultMode
	Open        bool     `json:"open"`
	SecondsLeft *float64 `json:"seconds_left" doc:"Until it locks, unless a heartbeat comes. Null if it never will."`
}

func getDoor(ctx context.Context, call *access.Call, _ *struct{}) (door VaultDoor, err error) {
	if !call.Session.HasVaultMode {
		return door, problem.ErrNotFound
	}
	var until time.Time
	_, failure := call.Read(ctx).Query(`SELECT expires_at FROM nsfw_session_unlocks WHERE session_id = ?`, call.Session.ID).Find(&until)
	if door.Open = call.Session.VaultOpen; door.Open && !until.IsZero() {
		door.SecondsLeft = new(max(time.Until(until).Seconds(), 0))
	}
	door.VaultMode, err = access.VaultModeOf(call.Read(ctx), call.Profile.ID)
	return door, cmp.Or(err, failure)
}

// VaultKey is what opens it.
type VaultKey struct { //nolint:revive // its name in the API
	PIN string `json:"pin,omitempty" maxLength:"64" doc:"The profile's, if its mode asks for it."`
}

func unlock(ctx context.Context, call *access.Call, in *struct{ Body VaultKey }) error {
	return call.UnlockVault(ctx, in.Body.PIN)
}

func lock(ctx context.Context, call *access.Call, _ *struct{}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		call.LockVault(tx)
		return nil
	})
}

// heartbeat is the only thing that puts off the idle lock.
func heartbeat(ctx context.Context, call *access.Call, _ *struct{}) error {
	if !call.Session.VaultOpen {
		return problem.ErrNotFound
	}
	return call.Write(ctx, call.KeepVaultOpen)
}
