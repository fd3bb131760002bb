package signin

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

// Account is one's own sign-in.
type Account struct {
	Email             *string        `json:"email" doc:"Null until an account that is entered by a printed link is secured."`
	TwoStep           bool           `json:"two_step"`
	RecoveryCodesLeft int            `json:"recovery_codes_left"`
	Passkeys          []WayIn        `json:"passkeys"`
	LinkedSignIns     []LinkedSignIn `json:"linked_sign_ins"`
}

// WayIn is a passkey or a linked sign-in.
type WayIn struct {
	ID         db.ID      `json:"id"`
	Name       string     `json:"name"`
	CreatedAt  time.Time  `json:"created_at"`
	LastUsedAt *time.Time `json:"last_used_at"`
}

// LinkedSignIn is an identity at an OpenID provider.
type LinkedSignIn struct {
	WayIn
	Provider NamedProvider `json:"provider"`
}

func getAccount(ctx context.Context, call *access.Call, _ *struct{}) (a Account, err error) {
	read, id := call.Read(ctx), call.Session.AccountID
	var errs [3]error
	errs[0] = read.Query(`
		SELECT email, EXISTS (SELECT 1 FROM account_two_step WHERE account_id = ?1 AND enabled_at IS NOT NULL),
			(SELECT count(*) FROM password_recovery_codes WHERE account_id = ?1)
		FROM accounts WHERE id = ?1`, id).Scan(&a.Email, &a.TwoStep, &a.RecoveryCodesLeft)
	a.Passkeys, errs[1] = db.Collect(read.Query(`SELECT id, name, created_at, last_used_at FROM account_passkeys WHERE account_id = ? ORDER BY id`, id),
		func(w *WayIn) []any { return []any{&w.ID, &w.Name, &w.CreatedAt, &w.LastUsedAt} })
	a.LinkedSignIns, errs[2] = db.Collect(read.Query(`
		SELECT l.id, l.display_name, l.linked_at, l.last_login_at, p.id, p.name
		FROM account_external_logins l JOIN openid_providers p ON p.id = l.provider_id WHERE l.account_id = ? ORDER BY l.id`, id),
		func(l *LinkedSignIn) []any {
			return []any{&l.ID, &l.Name, &l.CreatedAt, &l.LastUsedAt, &l.Provider.ID, &l.Provider.Name}
		})
	return a, cmp.Or(errs[:]...)
}

func ownAccount(read db.Reader, call *access.Call) (household.Account, error) {
	account, found, err := household.AccountByID(read, call.Session.AccountID)
	if !found {
		return account, cmp.Or(err, access.ErrNotInPerson)
	}
	return account, nil
}

// mayAddProtection keeps the rest for an account that has a password to fall back on.
func mayAddProtection(call *access.Call) error {
	if call.Session.Email == "" {
		return problem.Conflict("Give your account an email and a password first.")
	}
	return call.RequireProof()
}

func removeOwn(table string) func(context.Context, *access.Call, *access.ByID) error {
	return func(ctx context.Context, call *access.Call, in *access.ByID) error {
		return sensitive(ctx, call, func(tx *db.Tx) error {
			if tx.Exec(`DELETE FROM `+table+` WHERE id = ? AND account_id = ?`, in.ID, call.Session.AccountID) == 0 {
				return problem.ErrNotFound
			}
			return nil
		})
	}
}

// NewPassword is a password to use from now on.
type NewPassword struct {
	Password string `json:"password" maxLength:"1024"`
}

func (s *SignIn) changePassword(ctx context.Context, call *access.Call, in *struct{ Body NewPassword }) error {
	account, err := ownAccount(call.Read(ctx), call)
	if err == nil && !call.Session.MustChangePassword {
		err = call.Meets(access.AccountHolders)
	}
	if err = cmp.Or(err, mayAddProtection(call)); err != nil {
		return err
	}
	hash, err := s.hashNew(ctx, account, in.Body.Password)
	if err != nil {
		return err
	}
	if call.Session.MustChangePassword && secrets.PasswordMatches(in.Body.Password, account.PasswordHash) {
		return problem.Invalid("That is the temporary password. Choose one that only you know.")
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		replacePassword(tx, account, hash, call.Session.ID)
		return nil
	})
}

// NewEmail is an email to sign in with from now on.
type NewEmail struct {
	Email    string `json:"email" maxLength:"254"`
	Password string `json:"password,omitempty" maxLength:"1024" doc:"The first password of an account that has none."`
}

func (s *SignIn) changeEmail(ctx context.Context, call *access.Call, in *struct{ Body NewEmail }) error {
	account, err := ownAccount(call.Read(ctx), call)
	var hash string
	if account.Email = strings.TrimSpace(in.Body.Email); err == nil && account.PasswordHash == "" {
		hash, err = s.hashNew(ctx, account, in.Body.Password)
	}
	if err != nil {
		return err
	}
	return sensitive(ctx, call, func(tx *db.Tx) error {
		if err := household.CheckEmailIsFree(tx, account.Email, account.ProfileID); err != nil {
			return err
		}
		household.SetEmail(tx, account.ID, account.Email)
		tx.Exec(`DELETE FROM password_reset_challenges WHERE account_id = ?`, account.ID)
		if hash != "" {
			replacePassword(tx, account, hash, call.Session.ID)
			access.NoteProof(tx, call.Session.ID)
		}
		return nil
	})
}

// Unsecured reminds someone whose account has no password.
func Unsecured(_ context.Context, call *access.Call) (access.Notice, error) {
	n := access.Notice{Key: "secure-account", Text: "Your account has no password, so it works only on this computer."}
	if call.Session.OwnProfile == call.Profile.ID && call.Session.Email == "" {
		n.About = []string{"password"}
	}
	return n, nil
}

// SignedInPlace is a session, as its account's holder sees it.
type SignedInPlace struct {
	ID         db.ID         `json:"id"`
	Device     string        `json:"device"`
	Method     string        `json:"method" enum:"password,link,passkey,openid"`
	Ingress    httpx.Ingress `json:"ingress" enum:"this_computer,home_network,remote" doc:"Where it was made."`
	Profile    string        `json:"profile" doc:"The name of the one that it is in."`
	CreatedAt  time.Time     `json:"created_at"`
	LastSeenAt time.Time     `json:"last_seen_at"`
	Current    bool          `json:"current"`
	Housemate  string        `json:"housemate,omitempty" doc:"The name of whoever signed in, if it is someone else who is in your profile."`
}

func listSessions(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (page httpx.Page[SignedInPlace], err error) {
	all, err := db.Collect(call.Read(ctx).Query(`
		SELECT s.id, s.device_name, lower(s.authentication_method), s.issued_ingress, p.display_name, s.created_at, s.last_seen_at, s.id = ?2,
			(SELECT display_name FROM accounts a JOIN profiles guest ON guest.id = a.profile_id WHERE a.id = s.account_id AND a.id <> ?1)
		FROM auth_sessions s JOIN profiles p ON p.id = s.active_profile_id
		WHERE `+access.SessionsOfAccount+` AND s.expires_at > ?3 ORDER BY 8 DESC, s.last_seen_at DESC, s.id`,
		call.Session.AccountID, call.Session.ID, time.Now()),
		func(p *SignedInPlace) []any {
			return []any{&p.ID, &p.Device, &p.Method, &p.Ingress, &p.Profile, &p.CreatedAt, &p.LastSeenAt, &p.Current, &p.Housemate}
		})
	if err != nil {
		return page, err
	}
	return httpx.PageOf(in.Paging, all, func(p SignedInPlace) string { return p.ID.String() })
}

func endSession(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		if !access.EndSession(tx, call.Session.AccountID, in.ID) {
			return problem.ErrNotFound
		}
		return nil
	})
}

func endOtherSessions(ctx context.Context, call *access.Call, _ *struct{}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		access.EndSessions(tx, call.Session.AccountID, call.Session.ID, "signed_out")
		return nil
	})
}
