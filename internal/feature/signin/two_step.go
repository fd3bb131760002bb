package signin

import (
	"bytes"
	"cmp"
	"context"
	"crypto/subtle"
	"encoding/base64"
	"image/png"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

const (
	stepSeconds = 30
	qrPixels    = 264
)

var errWrongSecondStep = problem.Needs("code", "That code is wrong, or has been used. Wait for the next one.")

func twoStepPurpose(account db.ID) string { return "account_two_step " + account.String() }

// TwoStepKey is for an authenticator app.
type TwoStepKey struct {
	Secret string `json:"secret"`
	URI    string `json:"uri"`
	QRCode string `json:"qr_code" doc:"Of the URI, as a data: address."`
}

func (s *SignIn) beginTwoStep(ctx context.Context, call *access.Call, _ *struct{}) (k TwoStepKey, err error) {
	if err := mayAddProtection(call); err != nil {
		return k, err
	}
	key, err := totp.Generate(totp.GenerateOpts{Issuer: "Alcove", AccountName: call.Session.Email})
	if err != nil {
		return k, err
	}
	picture, err := key.Image(qrPixels, qrPixels)
	if err != nil {
		return k, err
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		return k, err
	}
	k = TwoStepKey{key.Secret(), key.URL(), "data:image/png;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes())}
	return k, call.Write(ctx, func(tx *db.Tx) error {
		account := call.Session.AccountID
		stored := tx.Exec(`
			INSERT INTO account_two_step (account_id, secret_protected) VALUES (?1, ?2)
			ON CONFLICT DO UPDATE SET secret_protected = ?2, failed_attempt_count = 0 WHERE enabled_at IS NULL`,
			account, s.Key.Seal(twoStepPurpose(account), []byte(k.Secret)))
		if stored == 0 {
			return problem.Conflict("Two-step codes are on already. Switch them off to use another app.")
		}
		return nil
	})
}

// TwoStepCode is what the app shows.
type TwoStepCode struct {
	Code string `json:"code" maxLength:"64"`
}

func (s *SignIn) enableTwoStep(ctx context.Context, call *access.Call, in *struct{ Body TwoStepCode }) (codes RecoveryCodes, err error) {
	account := call.Session.AccountID
	err = sensitive(ctx, call, func(tx *db.Tx) error {
		if tx.Exec(`UPDATE account_two_step SET enabled_at = ? WHERE account_id = ? AND enabled_at IS NULL`, tx.Now, account) == 0 {
			return problem.Conflict("No key is waiting for its first code. Start again.")
		}
		if right, err := s.useCode(tx, account, in.Body.Code); !right {
			return cmp.Or(err, problem.Invalid("That code is wrong. Check that the clock of the device with the app is right."))
		}
		codes = newRecoveryCodes(tx, account)
		return nil
	})
	return codes, err
}

func disableTwoStep(ctx context.Context, call *access.Call, _ *struct{}) error {
	return sensitive(ctx, call, func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM account_two_step WHERE account_id = ?`, call.Session.AccountID)
		return nil
	})
}

// checkSecondStep counts wrong codes by account alone: whoever gets this far has the password.
func (s *SignIn) checkSecondStep(ctx context.Context, call *access.Call, account db.ID, code string) error {
	var right bool
	err := call.Write(ctx, func(tx *db.Tx) error {
		var failures int
		on, err := tx.Query(`SELECT failed_attempt_count * (last_attempt_at > ?) FROM account_two_step WHERE account_id = ? AND enabled_at IS NOT NULL`,
			tx.Now.Add(-household.Lockout), account).Find(&failures)
		switch right = !on; {
		case !on:
			return err
		case code == "":
			return problem.Needs("code", "Enter the code from your authenticator app.")
		case useRecoveryCode(tx, account, code): // too long to be guessed
			right = true
		case failures >= household.MaxFailures:
			return problem.TooMany("Too many wrong codes. Try again in %.0f minutes, or use a recovery code.", household.Lockout.Minutes())
		default:
			right, err = s.useCode(tx, account, code)
		}
		tx.Exec(`UPDATE account_two_step SET failed_attempt_count = iif(?, 0, ?), last_attempt_at = ? WHERE account_id = ?`, right, failures+1, tx.Now, account)
		return err
	})
	if err == nil && !right {
		return errWrongSecondStep
	}
	return err
}

// useCode accepts the code of this step or of one beside it, if no later or equal one has been used.
func (s *SignIn) useCode(tx *db.Tx, account db.ID, code string) (bool, error) {
	var sealed string
	var used int64
	if err := tx.Query(`SELECT secret_protected, last_used_step FROM account_two_step WHERE account_id = ?`, account).Scan(&sealed, &used); err != nil {
		return false, err
	}
	secret, err := s.Key.Open(twoStepPurpose(account), sealed)
	if err != nil {
		return false, problem.Conflict("Your two-step key was sealed on another machine. Use a recovery code.")
	}
	now := tx.Now.Unix() / stepSeconds
	for step := max(now-1, used+1); step <= now+1; step++ {
		wanted, err := totp.GenerateCode(string(secret), time.Unix(step*stepSeconds, 0))
		if err != nil || subtle.ConstantTimeCompare([]byte(wanted), []byte(secrets.TidyCode(code))) == 1 {
			tx.Exec(`UPDATE account_two_step SET last_used_step = ? WHERE account_id = ?`, step, account)
			return err == nil, err
		}
	}
	return false, nil
}
