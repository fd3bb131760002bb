package access

import (
	"net/http"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

const (
	sessionCookie   = "alcove_session"
	sessionLifetime = 14 * 24 * time.Hour
	maxSessions     = 20
	keyPrefix       = "alcove_"
)

// StartSession signs an account in from where r came, and returns the cookie
// that carries the session. Past the limit, the least recently seen one ends.
func StartSession(tx *db.Tx, account household.Account, method string, r *http.Request) *http.Cookie {
	tx.Exec(`
		UPDATE auth_sessions SET revoked_at = ?2, revoked_reason = 'session_limit'
		WHERE id IN (
			SELECT id FROM auth_sessions WHERE account_id = ?1 AND revoked_at IS NULL AND expires_at > ?2
			ORDER BY last_seen_at DESC, id DESC LIMIT -1 OFFSET ?3)`, account.ID, tx.Now, maxSessions-1)
	token := secrets.NewToken()
	tx.Exec(`
		INSERT INTO auth_sessions (id, account_id, active_profile_id, token_hash, authentication_method,
			issued_ingress, created_at, last_seen_at, expires_at)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7, ?8)`,
		db.NewID(), account.ID, account.ProfileID, secrets.Digest(token), method,
		httpx.IngressOf(r), tx.Now, tx.Now.Add(sessionLifetime))
	return newCookie(r, token, int(sessionLifetime.Seconds()))
}

// EndSession signs one session out, and returns the cookie that clears it.
func EndSession(tx *db.Tx, session db.ID, r *http.Request) *http.Cookie {
	tx.Exec(`UPDATE auth_sessions SET revoked_at = ?, revoked_reason = 'signed_out' WHERE id = ?`, tx.Now, session)
	return newCookie(r, "", -1)
}

// EndAllSessions signs an account out everywhere.
func EndAllSessions(tx *db.Tx, account db.ID, reason string) {
	tx.Exec(`UPDATE auth_sessions SET revoked_at = ?, revoked_reason = ? WHERE account_id = ? AND revoked_at IS NULL`,
		tx.Now, reason, account)
}

// PruneSessions forgets the sessions that have run out.
func PruneSessions(tx *db.Tx) { tx.Exec(`DELETE FROM auth_sessions WHERE expires_at < ?`, tx.Now) }

func newCookie(r *http.Request, token string, maxAge int) *http.Cookie {
	return &http.Cookie{
		Name: sessionCookie, Value: token, Path: httpx.SiteOf(r).BasePath + "/", MaxAge: maxAge,
		HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: httpx.SiteOf(r).Secure(),
	}
}

// Key describes an API key. The key itself is shown once and never stored.
type Key struct {
	ID         db.ID      `json:"id"`
	Label      string     `json:"label"`
	Role       Role       `json:"role"`
	CreatedAt  time.Time  `json:"created_at"`
	LastUsedAt *time.Time `json:"last_used_at"`
}

// CreateKey returns a new API key that acts as profile, with at most role.
func CreateKey(tx *db.Tx, profile db.ID, label string, role Role) (string, error) {
	if label = strings.TrimSpace(label); label == "" {
		return "", problem.Invalid("A key needs a label that says what uses it.")
	}
	key := keyPrefix + secrets.NewToken()
	tx.Exec(`INSERT INTO api_keys (id, profile_id, key_hash, label, role, created_at) VALUES (?, ?, ?, ?, ?, ?)`,
		db.NewID(), profile, secrets.Digest(key), label, role, tx.Now)
	return key, nil
}

// Keys lists the keys that still work.
func Keys(read db.Reader) ([]Key, error) {
	return db.Collect(
		read.Query(`SELECT id, label, role, created_at, last_used_at FROM api_keys WHERE revoked_at IS NULL ORDER BY id`),
		func(k *Key) []any { return []any{&k.ID, &k.Label, &k.Role, &k.CreatedAt, &k.LastUsedAt} })
}

// RevokeKey stops a key from working, at once.
func RevokeKey(tx *db.Tx, id db.ID) error {
	if tx.Exec(`UPDATE api_keys SET revoked_at = ? WHERE id = ? AND revoked_at IS NULL`, tx.Now, id) == 0 {
		return problem.Invalid("No working key has the id %s.", id)
	}
	return nil
}
