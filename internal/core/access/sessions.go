package access

import (
	"net/http"
	"time"

	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

const (
	sessionCookie   = "alcove_session"
	sessionLifetime = 14 * 24 * time.Hour
	maxSessions     = 20
	proofLasts      = 10 * time.Minute
)

// Session is a browser's sign-in. It is zero for any other credential.
type Session struct {
	ID, AccountID db.ID
	// OwnProfile is the account's. The session may be in another of the same household.
	OwnProfile db.ID
	Email      string
	// Either of these holds the session at the door, where it sees nothing.
	MustChangePassword, ProfilePending bool
	// Proven means that the person has lately shown who they are.
	Proven bool
	// AdminLocked means that the profile's PIN must be entered before it administers.
	AdminLocked bool
	// HasVaultMode means that the profile may open the Vault.
	HasVaultMode, VaultOpen bool
}

// StartSession signs an account in from where r came, and returns the cookie that
// carries the session. Past the limit, one that was never used ends, or else the least recently seen.
func StartSession(tx *db.Tx, account household.Account, method string, r *http.Request) *http.Cookie {
	tx.Exec(`
		UPDATE auth_sessions SET revoked_at = ?2, revoked_reason = 'session_limit'
		WHERE id IN (
			SELECT id FROM auth_sessions WHERE account_id = ?1 AND revoked_at IS NULL AND expires_at > ?2
			ORDER BY first_used_at IS NULL, last_seen_at DESC, id DESC LIMIT -1 OFFSET ?3)`, account.ID, tx.Now, maxSessions-1)
	token := secrets.NewToken()
	tx.Exec(`
		INSERT INTO auth_sessions (id, account_id, active_profile_id, token_hash, authentication_method,
			issued_ingress, device_name, authenticated_at, created_at, last_seen_at, expires_at, profile_pending)
		SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?8, ?8, ?9, count(*) > 1
		FROM profiles WHERE household_id = (SELECT household_id FROM profiles WHERE id = ?3)`,
		db.NewID(), account.ID, account.ProfileID, secrets.Digest(token), method,
		httpx.IngressOf(r), httpx.BrowserOf(r), tx.Now, tx.Now.Add(sessionLifetime))
	return httpx.Cookie(r, sessionCookie, token, sessionLifetime)
}

// NoteProof records that a session's person has just shown who they are.
func NoteProof(tx *db.Tx, session db.ID) {
	tx.Exec(`UPDATE auth_sessions SET authenticated_at = ? WHERE id = ?`, tx.Now, session)
}

// SessionsOfAccount is true of the sessions that the account ?1 may see and end: its own, and housemates' that are in its profile.
const SessionsOfAccount = `revoked_at IS NULL AND (account_id = ?1 OR active_profile_id = (SELECT profile_id FROM accounts WHERE id = ?1))`

// EndSession signs one of an account's sessions out, and reports whether it had such a one.
func EndSession(tx *db.Tx, account, session db.ID) bool {
	return tx.Exec(`UPDATE auth_sessions SET revoked_at = ?2, revoked_reason = 'signed_out' WHERE id = ?3 AND `+SessionsOfAccount, account, tx.Now, session) > 0
}

// NoSession returns the cookie that clears a session's.
func NoSession(r *http.Request) *http.Cookie { return httpx.Cookie(r, sessionCookie, "", -time.Second) }

// EndSessions signs an account out everywhere but in one session, which may be zero. Its paired devices and app passwords end too.
func EndSessions(tx *db.Tx, account, except db.ID, reason string) {
	tx.Exec(`UPDATE auth_sessions SET revoked_at = ?2, revoked_reason = ?3 WHERE id IS NOT ?4 AND `+SessionsOfAccount, account, tx.Now, reason, except)
	endDevices(tx, account, reason)
}

// ChangePIN is household.SetPIN, and puts out whoever else came into that profile by the old PIN or as
// a housemate. An administrator's screen that has been left in a child's profile stays there.
func (v *Viewer) ChangePIN(tx *db.Tx, m household.Member, hash string) {
	v.TakingOver(tx, m)
	household.SetPIN(tx, m.ID, hash)
	v.notePINSetter(tx, m)
	const own = `account_id IN (SELECT id FROM accounts WHERE profile_id = ?2)`
	// On the account's own sign-in they are asked again. Naming the profile locks what was unlocked.
	tx.Exec(`
		UPDATE auth_sessions SET active_profile_id = ?2, profile_pending = ?3, authenticated_at = NULL
		WHERE id IS NOT ?1 AND active_profile_id = ?2 AND entered_by_pin AND `+own, v.Session.ID, m.ID, hash != "")
	const visiting, outsider = `profile_id = ?2 AND (entered_by_pin OR NOT ` + own + `)`, `
		AND id IS NOT ?3 AND NOT (?4 AND account_id IN (
			SELECT a.id FROM accounts a JOIN profiles p ON p.id = a.profile_id WHERE p.is_server_admin OR p.is_household_admin))`
	const revoked = ` SET revoked_at = ?1, revoked_reason = 'pin_changed' WHERE revoked_at IS NULL AND `
	for _, statement := range []string{
		`UPDATE auth_sessions` + revoked + `active_profile_id = ?2 AND NOT ` + own,
		`UPDATE client_devices` + revoked + visiting,
		`DELETE FROM app_passwords WHERE account_id IS NOT NULL AND ` + visiting,
	} {
		tx.Exec(statement+outsider, tx.Now, m.ID, v.Session.ID, m.Rights.Kids)
	}
}

// PruneSessions forgets the sessions that have run out.
func PruneSessions(tx *db.Tx) { tx.Exec(`DELETE FROM auth_sessions WHERE expires_at < ?`, tx.Now) }
