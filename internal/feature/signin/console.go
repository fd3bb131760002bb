package signin

import (
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

// ResetPassword gives an account a new password, signs it out everywhere, and
// lifts its lockouts. The password is then its only way in. With no email it is the Owner's account.
func ResetPassword(tx *db.Tx, email, password string) (household.Account, error) {
	account, found, err := household.AccountByEmail(tx, email)
	if email == "" && err == nil {
		var owner db.ID
		if owner, err = household.Owner(tx); err == nil {
			account, found, err = household.AccountOf(tx, owner)
		}
	}
	switch {
	case err != nil:
		return account, err
	case !found && email != "":
		return account, problem.Invalid("No account has the email %s.", email)
	case !found:
		return account, problem.Invalid("There is no account yet. `alcove admin setup-code` prints a code for making one.")
	case account.Email == "":
		return account, problem.Invalid("The Owner's account has no password. `alcove serve` prints a link that signs in to it.")
	}
	if err := household.CheckPassword(password, account.Email, account.Name); err != nil {
		return account, err
	}
	replacePassword(tx, account, secrets.HashPassword(password), db.ID{})
	leaveOnlyPassword(tx, account.ID)
	access.NoteWayIn(tx, account.ProfileID, access.ByConsoleReset, "")
	return account, nil
}
