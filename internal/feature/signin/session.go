package signin

import (
	"cmp"
	"context"
	"net/http"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/mail"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

var (
	errWrongPassword = problem.New(http.StatusUnauthorized, "That email and password do not match.")
	errNotYours      = problem.Forbidden("That is not your password.")
)

// Session is who is signed in.
type Session struct {
	Profile household.Profile `json:"profile" doc:"While a step is needed, the account's own."`
	Email   *string           `json:"email"`
	Role    access.Role       `json:"role" enum:"administrator,curator,consumer"`
	Areas   []household.Area  `json:"areas" enum:"watch,listen,read,view"`
	Version string            `json:"version" doc:"The server's."`

	Needs            string `json:"needs,omitempty" enum:"password,profile" doc:"What must be chosen before anything else will answer."`
	OwnProfile       bool   `json:"own_profile" doc:"The profile is the account's own, not a housemate's."`
	Kids             bool   `json:"kids"`
	ManagesHousehold bool   `json:"manages_household"`
	AdminLocked      bool   `json:"admin_locked" doc:"The administrators' routes wait for the profile's PIN."`
	Vault            string `json:"vault,omitempty" enum:"locked,open" doc:"Absent unless the profile has a Vault mode."`
}

func (s *SignIn) getSession(ctx context.Context, call *access.Call, _ *struct{}) (Session, error) {
	session := Session{
		Profile: call.Profile, Role: call.Role, Areas: call.Rights.Areas, Version: s.Version, OwnProfile: call.Profile.ID == call.Session.OwnProfile,
		Kids: call.Rights.Kids, ManagesHousehold: call.Rights.Administers(), AdminLocked: call.Session.AdminLocked,
	}
	if call.Session.VaultOpen {
		session.Vault = "open"
	} else if call.Session.HasVaultMode {
		session.Vault = "locked"
	}
	email := call.Session.Email
	if call.Session.ID.IsZero() {
		account, _, err := household.AccountOf(call.Read(ctx), call.Profile.ID)
		if email = account.Email; err != nil {
			return session, err
		}
	}
	if email != "" {
		session.Email = &email
	}
	if call.SignedIn() {
		return session, nil
	}
	own, err := access.KnownMember(call.Read(ctx), call.Session.OwnProfile)
	session.Profile, session.Role, session.Areas, session.OwnProfile = own.Profile, access.Consumer, []household.Area{}, true
	if session.Needs = "profile"; call.Session.MustChangePassword {
		session.Needs = "password"
	}
	return session, err
}

// enter starts a session for the account that choose returns, in one transaction with it.
func (s *SignIn) enter(ctx context.Context, call *access.Call, method string, choose func(*db.Tx) (household.Account, error)) (Session, error) {
	var cookie *http.Cookie
	err := call.Write(ctx, func(tx *db.Tx) error {
		account, err := choose(tx)
		switch {
		case err != nil:
			return err
		case !account.TemporaryUntil.IsZero() && account.TemporaryUntil.Before(tx.Now):
			return problem.New(http.StatusUnauthorized, "Your temporary password has run out. Ask an administrator for another.")
		}
		access.EndSession(tx, call.Session.AccountID, call.Session.ID) // the browser is about to lose its cookie
		cookie = access.StartSession(tx, account, method, call.Request)
		return nil
	})
	if err == nil {
		err = call.SwitchTo(ctx, cookie)
	}
	if err != nil {
		return Session{}, err
	}
	return s.getSession(ctx, call, nil)
}

// Credentials is an email and its password.
type Credentials struct {
	Email    string `json:"email" maxLength:"254"`
	Password string `json:"password" maxLength:"1024"`
}

// SignInRequest is sent again with a code, if the account turns out to need one.
type SignInRequest struct { //nolint:revive // its name in the API
	Credentials
	Code string `json:"code,omitempty" maxLength:"64" doc:"From an authenticator app, or a recovery code."`
}

func (s *SignIn) signIn(ctx context.Context, call *access.Call, in *struct{ Body SignInRequest }) (Session, error) {
	account, err := s.checkPassword(ctx, call, in.Body.Credentials, errWrongPassword)
	if err == nil {
		err = s.checkSecondStep(ctx, call, account.ID, in.Body.Code)
	}
	if err != nil {
		return Session{}, err
	}
	return s.enter(ctx, call, "Password", func(tx *db.Tx) (household.Account, error) {
		// The password may have been reset while it was being checked.
		now, _, err := household.AccountByID(tx, account.ID)
		if err == nil && now.PasswordHash != account.PasswordHash {
			err = errWrongPassword
		}
		return account, err
	})
}

func signOut(ctx context.Context, call *access.Call, _ *struct{}) error {
	if call.Session.ID.IsZero() {
		return problem.Invalid("A key has no session to end. Revoke it instead.")
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		access.EndSession(tx, call.Session.AccountID, call.Session.ID)
		http.SetCookie(call.Response, access.NoSession(call.Request))
		return nil
	})
}

// Proof is one of the account's password and a passkey.
type Proof struct {
	Password string         `json:"password,omitempty" maxLength:"1024"`
	Passkey  *PasskeyAnswer `json:"passkey,omitempty"`
}

func (s *SignIn) check(ctx context.Context, call *access.Call, proof Proof) error {
	switch {
	case call.Session.ID.IsZero():
		return access.ErrNotInPerson
	case call.Session.Email == "" && call.Session.Proven:
		return nil
	case call.Session.Email == "":
		return problem.Conflict("This sign-in has no password. Open the link that the server printed.")
	case proof.Passkey == nil:
		_, err := s.checkPassword(ctx, call, Credentials{call.Session.Email, proof.Password}, errNotYours)
		return err
	}
	account, err := checkPasskey(ctx, call, *proof.Passkey)
	if err == nil && account != call.Session.AccountID {
		return problem.Forbidden("That passkey is for another account.")
	}
	return err
}

func (s *SignIn) confirm(ctx context.Context, call *access.Call, in *struct{ Body Proof }) error {
	if err := s.check(ctx, call, in.Body); err != nil {
		return err
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		access.NoteProof(tx, call.Session.ID)
		return nil
	})
}

// removeForgottenPIN takes no earlier proof, since the picker is left open on screens that others use.
func (s *SignIn) removeForgottenPIN(ctx context.Context, call *access.Call, in *struct{ Body Proof }) error {
	if err := s.check(ctx, call, in.Body); err != nil {
		return err
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		own, err := access.KnownMember(tx, call.Session.OwnProfile)
		if own.Rights.Kids || call.Session.MustChangePassword {
			return problem.Forbidden("Ask an administrator to change this PIN.")
		}
		call.ChangePIN(tx, own, "")
		access.NoteProof(tx, call.Session.ID)
		return err
	})
}

// Methods is the ways in besides a password.
type Methods struct {
	Passkeys    bool            `json:"passkeys" doc:"They work at this address."`
	ResetByMail bool            `json:"reset_by_mail"`
	Providers   []NamedProvider `json:"providers" doc:"The OpenID providers."`

	WhyNoPasskeys string `json:"why_no_passkeys,omitempty" doc:"A sentence to show, where they do not work."`
}

// NamedProvider is an OpenID provider as anyone may know it.
type NamedProvider struct {
	ID   db.ID  `json:"id"`
	Name string `json:"name"`
}

func getMethods(ctx context.Context, call *access.Call, _ *struct{}) (m Methods, err error) {
	if _, unusable := relyingParty(call.Request); unusable != nil {
		m.WhyNoPasskeys = unusable.Error()
	}
	server, err := mail.Settings(call.Read(ctx))
	providers, failure := db.Collect(call.Read(ctx).Query(`SELECT id, name FROM openid_providers ORDER BY id`),
		func(p *NamedProvider) []any { return []any{&p.ID, &p.Name} })
	return Methods{m.WhyNoPasskeys == "", server != nil, providers, m.WhyNoPasskeys}, cmp.Or(err, failure)
}
