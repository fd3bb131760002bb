package signin

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

// attempt is one try at a secret. It counts as a failure from before the secret
// is checked until it succeeds, so parallel guesses gain nothing.
type attempt struct{ origin, emailHash string }

func emailHash(email string) string { return secrets.Digest(household.NormalizeEmail(email)) }

// begin reserves a try at the secrets of an email, whether or not it has an account.
func (s *SignIn) begin(ctx context.Context, call *access.Call, email string) (attempt, error) {
	a := attempt{httpx.Origin(call.Request), emailHash(email)}
	if err := s.limiter.Admit(call.Request); err != nil {
		return a, err
	}
	return a, call.Write(ctx, a.reserve)
}

func (a attempt) reserve(tx *db.Tx) error {
	tx.Exec(`DELETE FROM sign_in_attempts WHERE origin = ? AND last_attempt_at < ?`, a.origin, tx.Now.Add(-household.Lockout))
	counted := tx.Exec(`
		INSERT INTO sign_in_attempts (origin, email_hash, failed_attempt_count, last_attempt_at) VALUES (?1, ?2, 1, ?3)
		ON CONFLICT DO UPDATE SET failed_attempt_count = failed_attempt_count + 1, last_attempt_at = ?3 WHERE failed_attempt_count < ?4`,
		a.origin, a.emailHash, tx.Now, household.MaxFailures)
	if counted == 0 {
		return problem.TooMany("Too many wrong tries. Try again in %.0f minutes.", household.Lockout.Minutes())
	}
	return nil
}

func (a attempt) succeed(tx *db.Tx) {
	tx.Exec(`DELETE FROM sign_in_attempts WHERE origin = ? AND email_hash = ?`, a.origin, a.emailHash)
}

// checkPassword returns the account of that email if the password is its own, or else wrong.
func (s *SignIn) checkPassword(ctx context.Context, call *access.Call, given Credentials, wrong error) (account household.Account, err error) {
	try, err := s.begin(ctx, call, given.Email)
	if err == nil {
		account, _, err = household.AccountByEmail(call.Read(ctx), given.Email)
	}
	if err == nil {
		err = s.hashing.Acquire(ctx, 1)
	}
	if err != nil {
		return account, err
	}
	matches := secrets.PasswordMatches(given.Password, account.PasswordHash)
	s.hashing.Release(1)
	if !matches {
		return account, wrong
	}
	return account, call.Write(ctx, func(tx *db.Tx) error {
		try.succeed(tx)
		return nil
	})
}

// hashNew refuses a poor password.
func (s *SignIn) hashNew(ctx context.Context, account household.Account, password string) (string, error) {
	if err := household.CheckPassword(password, account.Email, account.Name); err != nil {
		return "", err
	}
	if err := s.hashing.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer s.hashing.Release(1)
	return secrets.HashPassword(password), nil
}

// replacePassword also ends all that the old one could have begun, but for one session, and lifts the lockouts.
func replacePassword(tx *db.Tx, account household.Account, hash string, keptSession db.ID) {
	household.SetPassword(tx, account.ID, hash)
	access.EndSessions(tx, account.ID, keptSession, "password_changed")
	tx.Exec(`DELETE FROM password_reset_challenges WHERE account_id = ?`, account.ID)
	tx.Exec(`DELETE FROM account_invitations WHERE account_id = ?`, account.ID)
	tx.Exec(`DELETE FROM sign_in_attempts WHERE email_hash = ?`, emailHash(account.Email))
}

// leaveOnlyPassword removes all that someone who had been in the account could have added to it.
func leaveOnlyPassword(tx *db.Tx, account db.ID) {
	for _, table := range []string{"account_two_step", "password_recovery_codes", "account_passkeys", "account_external_logins"} {
		tx.Exec(`DELETE FROM `+table+` WHERE account_id = ?`, account)
	}
}
