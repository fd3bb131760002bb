package signin

import (
	"net/http"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	maxFailures = 5
	lockout     = 15 * time.Minute
	// maxEmailsPerMinute stops one caller from trying a password on many accounts.
	maxEmailsPerMinute = 10
)

// attempt is one try at a password. It counts as a failure from before the
// password is checked until it succeeds, so parallel guesses gain nothing.
type attempt struct{ origin, emailHash string }

func (a attempt) reserve(tx *db.Tx) error {
	tx.Exec(`DELETE FROM sign_in_attempts WHERE origin = ? AND last_attempt_at < ?`, a.origin, tx.Now.Add(-lockout))
	var failures, recentEmails int
	err := tx.Query(`
		SELECT sum(failed_attempt_count) FILTER (WHERE email_hash = ?2), count(*) FILTER (WHERE last_attempt_at > ?3)
		FROM sign_in_attempts WHERE origin = ?1`, a.origin, a.emailHash, tx.Now.Add(-time.Minute)).Scan(&failures, &recentEmails)
	switch {
	case err != nil:
		return err
	case failures >= maxFailures:
		return problem.New(http.StatusTooManyRequests, "Too many wrong passwords. Try again in %.0f minutes.", lockout.Minutes())
	case recentEmails >= maxEmailsPerMinute:
		return problem.New(http.StatusTooManyRequests, "Too many attempts. Try again in a minute.")
	}
	tx.Exec(`
		INSERT INTO sign_in_attempts (origin, email_hash, failed_attempt_count, last_attempt_at) VALUES (?1, ?2, 1, ?3)
		ON CONFLICT DO UPDATE SET failed_attempt_count = failed_attempt_count + 1, last_attempt_at = ?3`,
		a.origin, a.emailHash, tx.Now)
	return nil
}

func (a attempt) succeed(tx *db.Tx) {
	tx.Exec(`DELETE FROM sign_in_attempts WHERE origin = ? AND email_hash = ?`, a.origin, a.emailHash)
}
