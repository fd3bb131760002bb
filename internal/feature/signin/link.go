package signin

import (
	"context"
	"net/http"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

const linkLifetime = 24 * time.Hour

var errBadLink = problem.New(http.StatusUnauthorized,
	"That link does not work. It lasts a day, and only on the computer that printed it.")

// NewOwnerLink returns the token of a link that enters the Owner's account from
// this computer. It makes that account, with no password, if there is none.
func NewOwnerLink(tx *db.Tx) (string, error) {
	owner, err := household.Owner(tx)
	if err != nil {
		return "", err
	}
	account, found, err := household.AccountOf(tx, owner)
	switch {
	case err != nil:
		return "", err
	case !found:
		if err := notSetUp(tx); err != nil { // their sign-in has been switched off or removed, and must stay so
			return "", err
		}
		account = household.CreateAccount(tx, owner, "")
	case account.Email != "":
		return "", ErrSetUp
	}
	token := secrets.NewToken()
	tx.Exec(`INSERT INTO sign_in_links (token_hash, account_id, expires_at) VALUES (?, ?, ?)`,
		secrets.Digest(token), account.ID, tx.Now.Add(linkLifetime))
	return token, nil
}

// LinkRequest carries the token of a printed link.
type LinkRequest struct {
	Token string `json:"token" maxLength:"256"`
}

func (s *SignIn) signInByLink(ctx context.Context, call *access.Call, in *struct{ Body LinkRequest }) (Session, error) {
	if httpx.IngressOf(call.Request) != httpx.ThisComputer {
		return Session{}, errBadLink
	}
	return s.enter(ctx, call, "Link", func(tx *db.Tx) (account household.Account, err error) {
		found, err := tx.Query(`
			SELECT a.id, a.profile_id FROM sign_in_links l JOIN accounts a ON a.id = l.account_id
			WHERE l.token_hash = ? AND l.expires_at > ? AND a.is_enabled AND a.this_computer_only`,
			secrets.Digest(in.Body.Token), tx.Now).Find(&account.ID, &account.ProfileID)
		if err == nil && !found {
			err = errBadLink
		}
		return account, err
	})
}
