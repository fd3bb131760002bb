package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/mail"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

const (
	recoveryCodes      = 10
	recoveryCodeLength = 16
	resetLifetime      = 30 * time.Minute
	// resetsAtOnce keeps strangers from filling someone's inbox.
	resetsAtOnce = 3
)

// RecoveryCodes each work once, in place of a two-step code or to set a new password. They are shown only now.
type RecoveryCodes struct {
	Codes []string `json:"codes"`
}

// grouped makes a code easier to copy by hand.
func grouped(code string, size int) string {
	if len(code) <= size {
		return code
	}
	return code[:size] + "-" + grouped(code[size:], size)
}

func newRecoveryCodes(tx *db.Tx, account db.ID) (made RecoveryCodes) {
	tx.Exec(`DELETE FROM password_recovery_codes WHERE account_id = ?`, account)
	for range recoveryCodes {
		code := secrets.NewCode(recoveryCodeLength)
		tx.Exec(`INSERT INTO password_recovery_codes VALUES (?, ?)`, account, secrets.Digest(code))
		made.Codes = append(made.Codes, grouped(code, 4))
	}
	return made
}

func useRecoveryCode(tx *db.Tx, account db.ID, code string) bool {
	return tx.Exec(`DELETE FROM password_recovery_codes WHERE account_id = ? AND code_hash = ?`, account, secrets.Digest(secrets.TidyCode(code))) > 0
}

func replaceRecoveryCodes(ctx context.Context, call *access.Call, _ *struct{}) (codes RecoveryCodes, err error) {
	if err := mayAddProtection(call); err != nil {
		return codes, err
	}
	err = call.Write(ctx, func(tx *db.Tx) error {
		codes = newRecoveryCodes(tx, call.Session.AccountID)
		return nil
	})
	return codes, err
}

// ResetRequest is answered alike whether or not the email has an account.
type ResetRequest struct {
	Email string `json:"email" maxLength:"254"`
}

// mailResetJob holds no token: that is made as the message is sent.
type mailResetJob struct {
	Account db.ID `json:"account"`
}

func (mailResetJob) Kind() string    { return "mail_password_reset" }
func (mailResetJob) Lane() jobs.Lane { return jobs.Messages }

func (s *SignIn) requestReset(ctx context.Context, call *access.Call, in *struct{ Body ResetRequest }) error {
	if server, err := mail.Settings(call.Read(ctx)); server == nil {
		return cmp.Or(err, mail.ErrNotSetUp)
	}
	if err := s.limiter.Admit(call.Request); err != nil {
		return err
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		// A job is queued for nobody too, so that the reply takes as long.
		account, _, err := household.AccountByEmail(tx, in.Body.Email)
		return cmp.Or(err, s.Queue.Enqueue(ctx, tx, mailResetJob{account.ID}))
	})
}

func (s *SignIn) mailReset(ctx context.Context, job mailResetJob) error {
	account, _, err := household.AccountByID(s.Store.Read(ctx), job.Account)
	server, failure := mail.Settings(s.Store.Read(ctx))
	if err = cmp.Or(err, failure); err != nil || server == nil || account.PasswordHash == "" {
		return err
	}
	token, issued := secrets.NewToken(), false
	err = s.Store.Write(ctx, "", func(tx *db.Tx) error {
		issued = tx.Exec(`
			INSERT INTO password_reset_challenges SELECT ?1, ?2, ?3
			WHERE (SELECT count(*) FROM password_reset_challenges WHERE account_id = ?2 AND expires_at > ?4) < ?5`,
			secrets.Digest(token), account.ID, tx.Now.Add(resetLifetime), tx.Now, resetsAtOnce) > 0
		return nil
	})
	if err != nil || !issued {
		return err
	}
	err = s.Mailer.Send(ctx, s.Store.Read(ctx), account.Email, "Reset your Alcove password", fmt.Sprintf(
		"To choose a new password, open this link within %.0f minutes:\n\n%s/reset-password?token=%s\n\n"+
			"If you did not ask for this, do nothing. Your password stays as it is.\n", resetLifetime.Minutes(), server.LinkAddress, token))
	if err == nil {
		return nil
	}
	return errors.Join(err, s.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM password_reset_challenges WHERE token_hash = ?`, secrets.Digest(token))
		return nil
	}))
}

// Reset takes either a token, or an email with a recovery code. It signs nobody in, so a second step is still asked for.
type Reset struct {
	Token        string `json:"token,omitempty" maxLength:"256" doc:"From the mailed link."`
	Email        string `json:"email,omitempty" maxLength:"254"`
	RecoveryCode string `json:"recovery_code,omitempty" maxLength:"64"`
	NewPassword
}

// holder returns the account that a Reset is good for.
func (r Reset) holder(read db.Reader) (household.Account, error) {
	rows := read.Query(`SELECT account_id FROM password_reset_challenges WHERE token_hash = ? AND expires_at > ?`, secrets.Digest(r.Token), time.Now())
	wrong := problem.Forbidden("That link has been used, or is too old. Ask for another.")
	if r.Token == "" {
		rows = read.Query(`SELECT a.id FROM password_recovery_codes JOIN accounts a ON a.id = account_id WHERE a.normalized_email = ? AND code_hash = ?`,
			household.NormalizeEmail(r.Email), secrets.Digest(secrets.TidyCode(r.RecoveryCode)))
		wrong = problem.Forbidden("That email and recovery code do not match, or the code has been used.")
	}
	var id db.ID
	_, err := rows.Find(&id)
	account, found, failure := household.AccountByID(read, id)
	if !found {
		return account, cmp.Or(err, failure, wrong)
	}
	return account, nil
}

func (s *SignIn) reset(ctx context.Context, call *access.Call, in *struct{ Body Reset }) error {
	if err := s.limiter.Admit(call.Request); err != nil {
		return err
	}
	account, err := in.Body.holder(call.Read(ctx))
	if err != nil {
		return err
	}
	hash, err := s.hashNew(ctx, account, in.Body.Password)
	if err != nil {
		return err
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		if _, err := in.Body.holder(tx); err != nil { // it may have been used meanwhile
			return err
		}
		if in.Body.Token != "" {
			access.NoteWayIn(tx, account.ProfileID, access.ByMailedReset, "")
		}
		useRecoveryCode(tx, account.ID, in.Body.RecoveryCode)
		replacePassword(tx, account, hash, db.ID{})
		return nil
	})
}
