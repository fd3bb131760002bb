// Package signin is how people get in, and stay the only ones who can: setup,
// invitations, passwords, second steps, passkeys, OpenID providers and the ways back in.
package signin

import (
	"context"
	"log/slog"
	"net/http"
	"runtime"

	"golang.org/x/sync/semaphore"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/mail"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

const callsPerMinute = 10

// Config is what SignIn works with.
type Config struct {
	Store  *db.Store
	Key    *secrets.MachineKey
	Mailer *mail.Mailer
	Queue  *jobs.Queue
	// Transport carries requests to OpenID providers. It is Go's own, when nil.
	Transport http.RoundTripper
	Log       *slog.Logger
	Version   string
}

// SignIn holds the routes for accounts.
type SignIn struct {
	Config
	// hashing bounds the memory that a crowd of sign-ins can take.
	hashing *semaphore.Weighted
	limiter httpx.Limiter
}

// New returns a SignIn, and gives the queue its handler.
func New(c Config) *SignIn {
	s := &SignIn{Config: c, hashing: semaphore.NewWeighted(int64(runtime.NumCPU())), limiter: httpx.Limiter{PerMinute: callsPerMinute}}
	jobs.Handle(c.Queue, s.mailReset)
	return s
}

// AddRoutes adds the routes for signing in and for looking after accounts.
func (s *SignIn) AddRoutes(r *access.Router) {
	open := access.Anyone.Operation
	access.Route(r, open("GET /api/v1/setup", "get-setup", "Ask whether setup is still to do"), getSetup)
	access.Route(r, open("POST /api/v1/setup", "set-up", "Make the first account, and sign in"), s.setUp)
	access.Route(r, open("GET /api/v1/sign-in-methods", "get-sign-in-methods", "List the ways in"), getMethods)
	access.Route(r, open("POST /api/v1/session", "sign-in", "Sign in with a password"), s.signIn)
	access.Route(r, open("POST /api/v1/session/link", "sign-in-by-link", "Sign in with a printed link"), s.signInByLink)
	access.Route(r, open("POST /api/v1/session/passkey-options", "ask-for-passkey", "Begin to sign in, or confirm, with a passkey"), s.askForPasskey)
	access.Route(r, open("POST /api/v1/session/passkey", "sign-in-by-passkey", "Sign in with a passkey"), s.signInByPasskey)
	access.Route(r, open("POST /api/v1/session/openid", "sign-in-by-openid", "Begin to sign in at an OpenID provider"), s.signInByOpenID)
	r.Handle("GET "+callbackPath, access.Anyone, access.HandlerOf(s.returnFromProvider))
	access.Route(r, open("POST /api/v1/invitation-checks", "check-invitation", "Ask whom an invitation is for"), s.checkInvitation)
	access.Route(r, open("POST /api/v1/session/invitation", "accept-invitation", "Accept an invitation, and sign in"), s.acceptInvitation)
	access.Action(r, open("POST /api/v1/password-reset-requests", "request-password-reset", "Have a reset link mailed"), s.requestReset)
	access.Action(r, open("POST /api/v1/password-resets", "reset-password", "Set a password with a mailed link or a recovery code"), s.reset)

	arriving := access.Arriving.Operation
	access.Route(r, arriving("GET /api/v1/session", "get-session", "Ask who is signed in"), s.getSession)
	access.Action(r, arriving("DELETE /api/v1/session", "sign-out", "Sign out"), signOut)
	access.Action(r, arriving("POST /api/v1/session/confirmation", "confirm", "Show again that it is you"), s.confirm)
	access.Action(r, arriving("PUT /api/v1/account/password", "change-password", "Change your password"), s.changePassword)
	access.Action(r, arriving("POST /api/v1/account/pin-removal", "remove-forgotten-pin", "Remove your own PIN with your password"), s.removeForgottenPIN)

	own := access.AccountHolders.Operation
	access.Route(r, own("GET /api/v1/account", "get-account", "Get your sign-in and what protects it"), getAccount)
	access.Action(r, own("PUT /api/v1/account/email", "change-email", "Change your email, or secure an account that has none"), s.changeEmail)
	access.Route(r, own("GET /api/v1/account/sessions", "list-sessions", "List where you are signed in"), listSessions)
	access.Action(r, own("DELETE /api/v1/account/sessions", "end-other-sessions", "Sign out everywhere else"), endOtherSessions)
	access.Action(r, own("DELETE /api/v1/account/sessions/{id}", "end-session", "Sign out somewhere"), endSession)
	access.Route(r, own("POST /api/v1/account/two-step", "begin-two-step", "Get a key for an authenticator app"), s.beginTwoStep)
	access.Route(r, own("PUT /api/v1/account/two-step", "enable-two-step", "Switch two-step codes on, with a first code"), s.enableTwoStep)
	access.Action(r, own("DELETE /api/v1/account/two-step", "disable-two-step", "Switch two-step codes off"), disableTwoStep)
	access.Route(r, own("POST /api/v1/account/recovery-codes", "make-recovery-codes", "Replace your recovery codes"), replaceRecoveryCodes)
	access.Route(r, own("POST /api/v1/account/passkey-options", "begin-passkey", "Begin to add a passkey"), beginPasskey)
	access.Action(r, own("POST /api/v1/account/passkeys", "add-passkey", "Add a passkey"), addPasskey)
	access.Action(r, own("DELETE /api/v1/account/passkeys/{id}", "remove-passkey", "Remove a passkey"), removeOwn("account_passkeys"))
	access.Route(r, own("POST /api/v1/account/linked-sign-ins", "link-sign-in", "Begin to link an OpenID provider"), s.beginLink)
	access.Action(r, own("DELETE /api/v1/account/linked-sign-ins/{id}", "unlink-sign-in", "Unlink one"), removeOwn("account_external_logins"))

	managing := access.HouseholdAdministrators.Operation
	access.Route(r, managing("POST /api/v1/profiles/{id}/invitation", "invite", "Invite someone to sign in as a profile"), s.invite)
	access.Route(r, managing("POST /api/v1/profiles/{id}/temporary-password", "issue-temporary-password", "Give someone a password that they must change"), s.issueTemporaryPassword)
	access.Action(r, managing("PATCH /api/v1/profiles/{id}/account", "enable-account", "Let someone sign in, or stop them"), enableAccount)
	access.Action(r, managing("DELETE /api/v1/profiles/{id}/account", "delete-account", "Take away a sign-in, and keep its profile"), deleteAccount)

	admin := access.Administrators.Operation
	access.Route(r, admin("GET /api/v1/mail", "get-mail", "Get the mail settings"), getMail)
	access.Action(r, admin("PUT /api/v1/mail", "set-mail", "Set mail up"), s.setMail)
	access.Action(r, admin("DELETE /api/v1/mail", "remove-mail", "Switch mail off"), removeMail)
	access.Action(r, admin("POST /api/v1/mail/test", "test-mail", "Send a test message"), s.testMail)
	access.Route(r, admin("GET /api/v1/openid-providers", "list-openid-providers", "List the OpenID providers"), listProviders)
	access.Route(r, admin("POST /api/v1/openid-providers", "add-openid-provider", "Add an OpenID provider").Creating(), s.addProvider)
	access.Action(r, admin("PUT /api/v1/openid-providers/{id}", "change-openid-provider", "Change its name or client"), s.changeProvider)
	access.Action(r, admin("DELETE /api/v1/openid-providers/{id}", "remove-openid-provider", "Remove one, with every link to it"), removeProvider)
}

// sensitive makes a change for which the caller must lately have shown who they are.
func sensitive(ctx context.Context, call *access.Call, change func(*db.Tx) error) error {
	if err := call.RequireProof(); err != nil {
		return err
	}
	return call.Write(ctx, change)
}

// Prune forgets the codes, links and failed attempts that have run out.
func Prune(tx *db.Tx) {
	for _, table := range []string{"setup_codes", "sign_in_links", "sign_in_ceremonies", "password_reset_challenges"} {
		tx.Exec(`DELETE FROM `+table+` WHERE expires_at < ?`, tx.Now)
	}
	tx.Exec(`DELETE FROM sign_in_attempts WHERE last_attempt_at < ?`, tx.Now.Add(-household.Lockout))
}
