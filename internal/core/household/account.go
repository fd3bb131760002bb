package household

import (
	"cmp"
	"net/mail"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const maxEmailLengthBytes = 254

// Account is a way of signing in as a profile.
type Account struct {
	ID        db.ID
	ProfileID db.ID
	Email     string
	Name      string
	// PasswordHash is empty for an account that is entered by a printed link, or is only invited.
	PasswordHash string
	// TemporaryUntil is set while the password is one that an administrator was given.
	TemporaryUntil time.Time
}

// NormalizeEmail returns the form in which emails are compared.
func NormalizeEmail(email string) string { return strings.ToUpper(strings.TrimSpace(email)) }

// CheckEmail refuses what is not a bare email address.
func CheckEmail(email string) error {
	address, err := mail.ParseAddress(email)
	if err != nil || address.Address != email || len(email) > maxEmailLengthBytes {
		return problem.Invalid("That is not an email address. It should look like name@example.com.")
	}
	return nil
}

// AnyAccount reports whether setup has been done.
func AnyAccount(read db.Reader) (bool, error) { return read.Query(`SELECT 1 FROM accounts`).Exists() }

// CreateAccount gives a profile its account. With no email it has no password
// either, and can be entered only from this computer.
func CreateAccount(tx *db.Tx, profile db.ID, email string) Account {
	account := Account{ID: db.NewID(), ProfileID: profile, Email: email}
	tx.Exec(`
		INSERT INTO accounts (id, profile_id, email, normalized_email, this_computer_only, created_at, updated_at)
		VALUES (?1, ?2, ?3, ?4, ?3 IS NULL, ?5, ?5)`,
		account.ID, profile, db.OrNull(email), db.OrNull(NormalizeEmail(email)), tx.Now)
	return account
}

// CheckEmailIsFree refuses what is not an email, or is that of another profile's account.
func CheckEmailIsFree(read db.Reader, email string, profile db.ID) error {
	taken, err := read.Query(`SELECT 1 FROM accounts WHERE normalized_email = ? AND profile_id <> ?`, NormalizeEmail(email), profile).Exists()
	if taken {
		return problem.Conflict("That email cannot be used here. Choose another.")
	}
	return cmp.Or(err, CheckEmail(email))
}

// SetEmail changes what an account signs in with. One that had none must be given a password too.
func SetEmail(tx *db.Tx, account db.ID, email string) {
	tx.Exec(`UPDATE accounts SET email = ?, normalized_email = ?, this_computer_only = 0, updated_at = ? WHERE id = ?`,
		email, NormalizeEmail(email), tx.Now, account)
}

// SetEnabled lets a member's account sign in, or stops it.
func SetEnabled(tx *db.Tx, m Member, enabled bool) error {
	tx.Exec(`UPDATE accounts SET is_enabled = ?, updated_at = ? WHERE profile_id = ?`, enabled, tx.Now, m.ID)
	return m.mayStepDown(tx)
}

// DeleteAccount takes a member's sign-in away, and leaves the profile.
func DeleteAccount(tx *db.Tx, m Member) error {
	tx.Exec(`DELETE FROM accounts WHERE profile_id = ?`, m.ID)
	return m.mayStepDown(tx)
}

// MakePasswordTemporary has an account's password changed by a certain time, and before anything else is done.
func MakePasswordTemporary(tx *db.Tx, account db.ID, until time.Time) {
	tx.Exec(`UPDATE accounts SET temporary_password_expires_at = ? WHERE id = ?`, until, account)
}

// SetPassword stores a hash made by secrets.HashPassword.
func SetPassword(tx *db.Tx, account db.ID, hash string) {
	tx.Exec(`UPDATE accounts SET temporary_password_expires_at = NULL WHERE id = ?`, account)
	tx.Exec(`
		INSERT INTO account_credentials (account_id, credential_kind, secret_hash, created_at, updated_at)
		VALUES (?1, 'Password', ?2, ?3, ?3)
		ON CONFLICT DO UPDATE SET secret_hash = ?2, updated_at = ?3`, account, hash, tx.Now)
}

// AccountByEmail finds an account that may sign in.
func AccountByEmail(read db.Reader, email string) (Account, bool, error) {
	return findAccount(read, `a.normalized_email = ?`, NormalizeEmail(email))
}

// AccountOf finds the account of a profile, if it has one that may sign in.
func AccountOf(read db.Reader, profile db.ID) (Account, bool, error) {
	return findAccount(read, `a.profile_id = ?`, profile)
}

// AccountByID finds an account that may sign in.
func AccountByID(read db.Reader, id db.ID) (Account, bool, error) {
	return findAccount(read, `a.id = ?`, id)
}

func findAccount(read db.Reader, condition string, value any) (a Account, found bool, err error) {
	found, err = read.Query(`
		SELECT a.id, a.profile_id, a.email, p.display_name, c.secret_hash, a.temporary_password_expires_at
		FROM accounts a
		JOIN profiles p ON p.id = a.profile_id
		LEFT JOIN account_credentials c ON c.account_id = a.id
		WHERE a.is_enabled AND `+condition, value).Find(&a.ID, &a.ProfileID, &a.Email, &a.Name, &a.PasswordHash, &a.TemporaryUntil)
	return a, found, err
}
