// Package signin is how people get in: first-run setup, passwords, and the links
// that the console prints.
package signin

import (
	"context"
	"net/http"
	"runtime"

	"golang.org/x/sync/semaphore"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

var errWrongPassword = problem.New(http.StatusUnauthorized, "That email and password do not match.")

type routes struct {
	version string
	// hashing bounds the memory that a crowd of sign-ins can take.
	hashing *semaphore.Weighted
}

// AddRoutes adds the routes for setup and for signing in and out.
func AddRoutes(r *access.Router, version string) {
	s := routes{version, semaphore.NewWeighted(int64(runtime.NumCPU()))}
	op := func(route, id, summary string, policy access.Policy) access.Operation {
		return access.Operation{Route: route, ID: id, Summary: summary, Policy: policy}
	}
	access.Route(r, op("GET /api/v1/setup", "get-setup", "Ask whether setup is still to do", access.Anyone), getSetup)
	access.Route(r, op("POST /api/v1/setup", "set-up", "Make the first account, and sign in", access.Anyone), s.setUp)
	access.Route(r, op("POST /api/v1/session", "sign-in", "Sign in with a password", access.Anyone), s.signIn)
	access.Route(r, op("POST /api/v1/session/link", "sign-in-by-link", "Sign in with a printed link", access.Anyone), s.signInByLink)
	access.Route(r, op("GET /api/v1/session", "get-session", "Ask who is signed in", access.SignedIn), s.getSession)
	access.Action(r, op("DELETE /api/v1/session", "sign-out", "Sign out", access.SignedIn), signOut)
}

// Session is who is signed in.
type Session struct {
	Profile household.Profile `json:"profile"`
	Email   *string           `json:"email"`
	Role    access.Role       `json:"role" enum:"administrator,curator,consumer"`
	Areas   []household.Area  `json:"areas" enum:"watch,listen,read,view"`
	Version string            `json:"version" doc:"The server's."`
}

func (s routes) getSession(_ context.Context, call *access.Call, _ *struct{}) (Session, error) {
	session := Session{Profile: call.Profile, Role: call.Role, Areas: call.Areas, Version: s.version}
	if call.Email != "" {
		session.Email = &call.Email
	}
	return session, nil
}

// enter starts a session for the account that choose returns, in one transaction with it.
func (s routes) enter(ctx context.Context, call *access.Call, method string, choose func(*db.Tx) (household.Account, error)) (Session, error) {
	var cookie *http.Cookie
	err := call.Write(ctx, func(tx *db.Tx) error {
		account, err := choose(tx)
		if err == nil {
			cookie = access.StartSession(tx, account, method, call.Request)
		}
		return err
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

func (s routes) signIn(ctx context.Context, call *access.Call, in *struct{ Body Credentials }) (Session, error) {
	try := attempt{httpx.Origin(call.Request), secrets.Digest(household.NormalizeEmail(in.Body.Email))}
	if err := call.Write(ctx, try.reserve); err != nil {
		return Session{}, err
	}
	account, _, err := household.AccountByEmail(call.Read(ctx), in.Body.Email)
	if err != nil {
		return Session{}, err
	}
	if err := s.hashing.Acquire(ctx, 1); err != nil {
		return Session{}, err
	}
	matches := secrets.PasswordMatches(in.Body.Password, account.PasswordHash)
	s.hashing.Release(1)
	if !matches {
		return Session{}, errWrongPassword
	}
	return s.enter(ctx, call, "Password", func(tx *db.Tx) (household.Account, error) {
		try.succeed(tx)
		// The password may have been reset while it was being checked.
		now, _, err := household.AccountByEmail(tx, in.Body.Email)
		if err == nil && now.PasswordHash != account.PasswordHash {
			err = errWrongPassword
		}
		return account, err
	})
}

func signOut(ctx context.Context, call *access.Call, _ *struct{}) error {
	if call.SessionID.IsZero() {
		return problem.Invalid("An API key has no session to end. Revoke it with `alcove admin key revoke`.")
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		http.SetCookie(call.Response, access.EndSession(tx, call.SessionID, call.Request))
		return nil
	})
}

// ResetPassword gives an account a new password, signs it out everywhere and
// lifts its lockouts. With no email it is the Owner's account.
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
	household.SetPassword(tx, account.ID, secrets.HashPassword(password))
	access.EndAllSessions(tx, account.ID, "password_reset")
	tx.Exec(`DELETE FROM sign_in_attempts WHERE email_hash = ?`, secrets.Digest(household.NormalizeEmail(account.Email)))
	return account, nil
}

// Prune forgets the codes, links and failed attempts that have run out.
func Prune(tx *db.Tx) {
	tx.Exec(`DELETE FROM setup_codes WHERE expires_at < ?`, tx.Now)
	tx.Exec(`DELETE FROM sign_in_links WHERE expires_at < ?`, tx.Now)
	tx.Exec(`DELETE FROM sign_in_attempts WHERE last_attempt_at < ?`, tx.Now.Add(-lockout))
}
