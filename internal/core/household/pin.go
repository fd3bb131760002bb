package household

import (
	"cmp"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

// After MaxFailures wrong tries at a secret, there are none for the time of Lockout.
const (
	MaxFailures = 5
	Lockout     = 15 * time.Minute
)

// HashPIN refuses what is no PIN.
func HashPIN(pin string) (string, error) {
	if len(pin) < 4 || len(pin) > 12 || strings.Trim(pin, "0123456789") != "" {
		return "", problem.Invalid("A PIN needs 4 to 12 digits.")
	}
	return secrets.HashPassword(pin), nil
}

// SetPIN stores a hash made by HashPIN, or removes the PIN if that is empty.
func SetPIN(tx *db.Tx, profile db.ID, hash string) {
	if hash == "" {
		tx.Exec(`DELETE FROM profile_credentials WHERE profile_id = ?`, profile)
		return
	}
	tx.Exec(`
		INSERT INTO profile_credentials (profile_id, secret_hash, updated_at) VALUES (?1, ?2, ?3)
		ON CONFLICT DO UPDATE SET secret_hash = ?2, failed_attempt_count = 0, updated_at = ?3`, profile, hash, tx.Now)
}

// ReservePINTry counts a try as wrong before it is checked, so that parallel guesses
// gain nothing. It returns the hash to check it against.
func ReservePINTry(tx *db.Tx, profile db.ID) (hash string, err error) {
	var failures int
	found, err := tx.Query(`SELECT secret_hash, failed_attempt_count * (last_attempt_at > ?) FROM profile_credentials WHERE profile_id = ?`,
		tx.Now.Add(-Lockout), profile).Find(&hash, &failures)
	switch {
	case !found:
		return "", cmp.Or(err, problem.Conflict("This profile has no PIN."))
	case failures >= MaxFailures:
		return "", problem.TooMany("Too many wrong PINs. Try again in %.0f minutes.", Lockout.Minutes())
	}
	tx.Exec(`UPDATE profile_credentials SET failed_attempt_count = ?, last_attempt_at = ? WHERE profile_id = ?`, failures+1, tx.Now, profile)
	return hash, nil
}

// AcceptPINTry forgets the wrong tries, and reports whether that hash is still the PIN's.
func AcceptPINTry(tx *db.Tx, profile db.ID, hash string) bool {
	return tx.Exec(`UPDATE profile_credentials SET failed_attempt_count = 0 WHERE profile_id = ? AND secret_hash = ?`, profile, hash) > 0
}
