package signin

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

const (
	setupCodeLength = 8
	// SetupCodeLifetime is how long a setup code works.
	SetupCodeLifetime = 30 * time.Minute

	usableCode = `consumed_at IS NULL AND invalidated_at IS NULL AND expires_at > ?1`
)

var (
	// ErrSetUp means that the first account has been made.
	ErrSetUp = problem.Conflict("Alcove is already set up. Sign in, or run `alcove admin reset-password` on the server.")

	errWrongCode = problem.Forbidden("That setup code is wrong, used or too old. `alcove admin setup-code` prints a new one.")
)

// NewSetupCode returns a code with which the first account can be made, and
// retires any earlier one.
func NewSetupCode(tx *db.Tx) (string, error) {
	if err := notSetUp(tx); err != nil {
		return "", err
	}
	code := secrets.NewCode(setupCodeLength)
	tx.Exec(`UPDATE setup_codes SET invalidated_at = ?1 WHERE `+usableCode, tx.Now)
	tx.Exec(`INSERT INTO setup_codes (id, code_hash, created_at, expires_at) VALUES (?, ?, ?, ?)`,
		db.NewID(), secrets.Digest(code), tx.Now, tx.Now.Add(SetupCodeLifetime))
	return code, nil
}

func notSetUp(read db.Reader) error {
	done, err := household.AnyAccount(read)
	if done {
		return ErrSetUp
	}
	return err
}

// SetupState says whether the first account is still to be made.
type SetupState struct {
	Needed bool `json:"needed"`
}

func getSetup(ctx context.Context, call *access.Call, _ *struct{}) (SetupState, error) {
	done, err := household.AnyAccount(call.Read(ctx))
	return SetupState{Needed: !done}, err
}

// SetupRequest makes the first account.
type SetupRequest struct {
	Code string `json:"code" maxLength:"64" doc:"From the link that the server printed."`
	Name string `json:"name" maxLength:"1024"`
	Credentials
}

// CheckSetupCode refuses a caller who may not set the server up. It counts a wrong code, and does not use up the right one.
func CheckSetupCode(ctx context.Context, call *access.Call, code string) error {
	if httpx.IngressOf(call.Request) == httpx.Remote {
		return problem.Forbidden("Setup works only on the server itself or on the home network, and not through a proxy.")
	}
	code = secrets.Digest(secrets.TidyCode(code))
	// The code is tried in a transaction of its own, so that a wrong try is counted and not rolled back.
	var right bool
	err := call.Write(ctx, func(tx *db.Tx) (err error) {
		if err := notSetUp(tx); err != nil {
			return err
		}
		if right, err = tx.Query(`SELECT 1 FROM setup_codes WHERE `+usableCode+` AND code_hash = ?2`, tx.Now, code).Exists(); !right {
			tx.Exec(`
				UPDATE setup_codes SET failed_attempts = failed_attempts + 1, invalidated_at = iif(failed_attempts + 1 >= ?2, ?1, NULL)
				WHERE `+usableCode, tx.Now, household.MaxFailures)
		}
		return err
	})
	if err == nil && !right {
		return errWrongCode
	}
	return err
}

func (s *SignIn) setUp(ctx context.Context, call *access.Call, in *struct{ Body SetupRequest }) (Session, error) {
	code, email := secrets.Digest(secrets.TidyCode(in.Body.Code)), strings.TrimSpace(in.Body.Email)
	err := CheckSetupCode(ctx, call, in.Body.Code)
	if err == nil {
		err = errors.Join(household.CheckEmail(email), household.CheckPassword(in.Body.Password, email, in.Body.Name))
	}
	if err != nil {
		return Session{}, err
	}
	hash := secrets.HashPassword(in.Body.Password)
	return s.enter(ctx, call, "Password", func(tx *db.Tx) (account household.Account, err error) {
		if tx.Exec(`UPDATE setup_codes SET consumed_at = ?1 WHERE `+usableCode+` AND code_hash = ?2`, tx.Now, code) == 0 {
			return account, errWrongCode
		}
		owner, err := household.Owner(tx)
		if err != nil {
			return account, err
		}
		account = household.CreateAccount(tx, owner, email)
		household.SetPassword(tx, account.ID, hash)
		return account, household.Rename(tx, owner, in.Body.Name)
	})
}
