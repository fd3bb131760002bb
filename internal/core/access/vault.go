package access

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// VaultMode says whether and how a profile opens the Vault.
type VaultMode struct {
	Mode        string `json:"mode" enum:"off,pin,allowed" doc:"pin asks for the profile's PIN; allowed asks for nothing."`
	IdleMinutes int    `json:"idle_lock_minutes" enum:"0,5,15,30,60" doc:"0 is never, for allowed alone."`
}

// VaultModeOf returns a profile's mode.
func VaultModeOf(read db.Reader, profile db.ID) (VaultMode, error) {
	m := VaultMode{"off", 60}
	_, err := read.Query(`SELECT access_mode, idle_lock_minutes FROM profile_nsfw_settings WHERE profile_id = ?`, profile).Find(&m.Mode, &m.IdleMinutes)
	return m, err
}

// SetVaultMode gives a member a mode. If it is news, their sessions lock.
func SetVaultMode(tx *db.Tx, m household.Member, to VaultMode) error {
	switch {
	case to.Mode == "off":
		tx.Exec(`DELETE FROM profile_nsfw_settings WHERE profile_id = ?`, m.ID)
		return nil
	case m.Rights.Kids || m.Rights.ContentLimit != nil:
		return problem.Invalid("%s has a content limit, and so cannot open the Vault.", m.Name)
	case to.Mode == "pin" && !m.HasPIN:
		return problem.Invalid("%s has no PIN. Give the profile one first.", m.Name)
	case to.Mode == "pin" && to.IdleMinutes == 0:
		return problem.Invalid("A Vault that asks for a PIN must lock when left alone. Choose 5, 15, 30 or 60 minutes.")
	}
	tx.Exec(`
		INSERT INTO profile_nsfw_settings VALUES (?1, ?2, ?3)
		ON CONFLICT DO UPDATE SET access_mode = ?2, idle_lock_minutes = ?3 WHERE access_mode <> ?2 OR idle_lock_minutes <> ?3`,
		m.ID, to.Mode, to.IdleMinutes)
	return nil
}

// TakingOver is for a change, such as a new PIN, that lets the Viewer into someone else's profile.
// Only a server administrator gives a way into the Vault, so from anyone else it costs the member theirs.
func (v *Viewer) TakingOver(tx *db.Tx, m household.Member) {
	if !v.Rights.ServerAdmin && m.ID != v.Profile.ID && m.ID != v.Session.OwnProfile {
		tx.Exec(`DELETE FROM profile_nsfw_settings WHERE profile_id = ?`, m.ID)
	}
}

func (m VaultMode) locksAt(now time.Time) time.Time {
	if m.IdleMinutes == 0 {
		return time.Time{}
	}
	return now.Add(time.Duration(m.IdleMinutes) * time.Minute)
}

// UnlockVault opens the Vault in the Viewer's session. pin is needed only if the mode asks for it.
func (v *Viewer) UnlockVault(ctx context.Context, pin string) error {
	m, err := VaultModeOf(v.Read(ctx), v.Profile.ID)
	unlock := func(tx *db.Tx) error {
		// The mode or the session's profile may have changed while the PIN was checked.
		unlocked := tx.Exec(`
			INSERT OR REPLACE INTO nsfw_session_unlocks
			SELECT s.id, m.profile_id, ?5, ?6 FROM auth_sessions s JOIN profile_nsfw_settings m ON m.profile_id = s.active_profile_id
			WHERE s.id = ?1 AND m.profile_id = ?2 AND m.access_mode = ?3 AND m.idle_lock_minutes = ?4`,
			v.Session.ID, v.Profile.ID, m.Mode, m.IdleMinutes, tx.Now, m.locksAt(tx.Now))
		if unlocked == 0 {
			return problem.ErrNotFound
		}
		return nil
	}
	switch {
	case err != nil:
		return err
	case m.Mode == "pin":
		return v.WithPIN(ctx, v.Profile.ID, pin, unlock)
	}
	return v.Write(ctx, unlock)
}

// KeepVaultOpen starts the idle time afresh. It never opens a Vault that has locked.
func (v *Viewer) KeepVaultOpen(tx *db.Tx) error {
	m, err := VaultModeOf(tx, v.Profile.ID)
	if err == nil {
		tx.Exec(`UPDATE nsfw_session_unlocks SET expires_at = ?1 WHERE session_id = ?2 AND profile_id = ?3 AND expires_at > ?4`,
			m.locksAt(tx.Now), v.Session.ID, v.Profile.ID, tx.Now)
	}
	return err
}

// LockVault undoes UnlockVault.
func (v *Viewer) LockVault(tx *db.Tx) {
	tx.Exec(`DELETE FROM nsfw_session_unlocks WHERE session_id = ?`, v.Session.ID)
}

func vaultLibrariesOf(read db.Reader, m household.Member) ([]db.ID, error) {
	return db.Column[db.ID](read.Query(`
		SELECT l.id FROM main.vault_libraries v JOIN main.libraries l ON l.id = v.library_id
		WHERE l.area IN (SELECT value FROM json_each(?)) ORDER BY l.id`, db.JSON(m.Rights.Areas)))
}

// InVault returns the Viewer that sees the Vault and nothing else. While it is locked there is no such thing.
func (v *Viewer) InVault() (*Viewer, error) {
	if !v.Session.VaultOpen {
		return nil, problem.ErrNotFound
	}
	return v.seeing(func(s *sight) { s.libraries, s.vault, s.inside = s.vault, nil, true }), nil
}

// Beside returns the Viewer for a title's side of the Vault's wall, for listing its parts and neighbours.
func (v *Viewer) Beside(ctx context.Context, work db.ID) (*Viewer, error) {
	if len(v.sight.vault) == 0 {
		return v, nil
	}
	var library db.ID
	if _, err := v.Read(ctx).Query(`SELECT library_id FROM main.works WHERE id = ?`, work).Find(&library); !slices.Contains(v.sight.vault, library) {
		return v, err
	}
	return v.InVault()
}

// Console returns the Viewer for what commands print: all but the Vault, which only a session opens.
func Console(ctx context.Context, store *db.Store) (*Viewer, error) {
	libraries, err := db.Column[db.ID](store.Read(ctx).Query(ordinaryLibraries))
	return Everything(store).seeing(func(s *sight) { *s = sight{libraries: libraries, administers: true, curates: true, unmatched: true} }), err
}

// LetKeep says how a browser may keep a reply made from a media file. While the Vault is open, it may not.
func (c *Call) LetKeep(cacheControl string) {
	if !c.Session.VaultOpen {
		c.Response.Header().Set("Cache-Control", cacheControl)
	}
}

// discreet takes the path out of an error that is bound for the log, if it may be a Vault file's.
func (c *Call) discreet(err error) error {
	_, worded := errors.AsType[*problem.Problem](err)
	if failure, hasPath := errors.AsType[*fs.PathError](err); hasPath && !worded && c.Session.VaultOpen {
		return failure.Err
	}
	return err
}
