package signin

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/webauthn"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const maxPasskeys = 20

var errBadPasskey = problem.Forbidden("That passkey does not work here. It may have been removed.")

// relyingParty asks for a passkey that knows its account and checks its holder, since it stands in for both steps.
func relyingParty(r *http.Request) (*webauthn.WebAuthn, error) {
	site, err := ownAddress(r, "Passkeys")
	origin, failure := url.Parse(site.Origin)
	if err = cmp.Or(err, failure); err != nil {
		return nil, err
	}
	party, err := webauthn.New(&webauthn.Config{
		RPID: origin.Hostname(), RPDisplayName: "Alcove", RPOrigins: []string{site.Origin},
		AuthenticatorSelection: protocol.AuthenticatorSelection{
			ResidentKey: protocol.ResidentKeyRequirementRequired, RequireResidentKey: protocol.ResidentKeyRequired(), UserVerification: protocol.VerificationRequired,
		},
	})
	if err != nil || (!site.Secure() && origin.Hostname() != "localhost") {
		return nil, problem.Conflict("Passkeys need Alcove to be reached by name over HTTPS, or at localhost.")
	}
	return party, nil
}

type passkeyHolder struct {
	household.Account
	passkeys []webauthn.Credential
}

func (h passkeyHolder) WebAuthnID() []byte                         { return h.ID[:] }
func (h passkeyHolder) WebAuthnName() string                       { return h.Email }
func (h passkeyHolder) WebAuthnDisplayName() string                { return h.Name }
func (h passkeyHolder) WebAuthnCredentials() []webauthn.Credential { return h.passkeys }

func loadHolder(read db.Reader, account db.ID) (h passkeyHolder, err error) {
	var found bool
	if h.Account, found, err = household.AccountByID(read, account); !found {
		return h, cmp.Or(err, errBadPasskey)
	}
	h.passkeys, err = db.Collect(read.Query(`SELECT data_json FROM account_passkeys WHERE account_id = ?`, account),
		func(c *webauthn.Credential) []any { return []any{db.JSON(c)} })
	return h, err
}

// PasskeyQuestion is for the browser to put to an authenticator.
type PasskeyQuestion struct {
	Ceremony string `json:"ceremony"`
	Options  any    `json:"options" doc:"WebAuthn's creation or request options, in their JSON form."`
}

// PasskeyAnswer is what the authenticator said.
type PasskeyAnswer struct {
	Ceremony   string         `json:"ceremony" maxLength:"256"`
	Credential map[string]any `json:"credential" doc:"The PublicKeyCredential, in its JSON form."`
}

func (a PasskeyAnswer) encoded() []byte {
	encoded, _ := json.Marshal(a.Credential) // it came from JSON
	return encoded
}

func adding(call *access.Call) string { return "add a passkey " + call.Session.ID.String() }

const usingPasskey = "use a passkey"

func beginPasskey(ctx context.Context, call *access.Call, _ *struct{}) (q PasskeyQuestion, err error) {
	party, err := relyingParty(call.Request)
	holder, failure := loadHolder(call.Read(ctx), call.Session.AccountID)
	if err = cmp.Or(err, failure, mayAddProtection(call)); err != nil {
		return q, err
	}
	if len(holder.passkeys) >= maxPasskeys {
		return q, problem.Conflict("An account holds %d passkeys at most. Remove one first.", maxPasskeys)
	}
	creation, state, err := party.BeginRegistration(holder, webauthn.WithExclusions(webauthn.Credentials(holder.passkeys).CredentialDescriptors()))
	if err != nil {
		return q, err
	}
	token, err := beginCeremony(ctx, call, adding(call), state)
	return PasskeyQuestion{token, creation.Response}, err
}

// NewPasskey is an answer, with a name for it.
type NewPasskey struct {
	PasskeyAnswer
	Name string `json:"name,omitempty" maxLength:"60" doc:"The browser's, when absent."`
}

func addPasskey(ctx context.Context, call *access.Call, in *struct{ Body NewPasskey }) error {
	var state webauthn.SessionData
	party, err := relyingParty(call.Request)
	holder, failure := loadHolder(call.Read(ctx), call.Session.AccountID)
	if err = cmp.Or(err, failure, finishCeremony(ctx, call, adding(call), in.Body.Ceremony, &state)); err != nil {
		return err
	}
	var passkey *webauthn.Credential
	answer, err := protocol.ParseCredentialCreationResponseBytes(in.Body.encoded())
	if err == nil {
		passkey, err = party.CreateCredential(holder, state, answer)
	}
	if err != nil {
		return problem.Invalid("That passkey cannot be used: %v.", err)
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		name := cmp.Or(strings.TrimSpace(in.Body.Name), httpx.BrowserOf(call.Request))
		if tx.Exec(`INSERT OR IGNORE INTO account_passkeys VALUES (?, ?, ?, ?, ?, ?, NULL)`, db.NewID(), passkey.ID, holder.ID, name, db.JSON(passkey), tx.Now) == 0 {
			return problem.Conflict("That passkey has been added already.")
		}
		return nil
	})
}

func (s *SignIn) askForPasskey(ctx context.Context, call *access.Call, _ *struct{}) (q PasskeyQuestion, err error) {
	party, err := relyingParty(call.Request)
	if err = cmp.Or(err, s.limiter.Admit(call.Request)); err != nil {
		return q, err
	}
	request, state, err := party.BeginDiscoverableLogin()
	if err != nil {
		return q, err
	}
	token, err := beginCeremony(ctx, call, usingPasskey, state)
	return PasskeyQuestion{token, request.Response}, err
}

// checkPasskey returns the account whose passkey has answered.
func checkPasskey(ctx context.Context, call *access.Call, given PasskeyAnswer) (account db.ID, err error) {
	var state webauthn.SessionData
	party, err := relyingParty(call.Request)
	if err = cmp.Or(err, finishCeremony(ctx, call, usingPasskey, given.Ceremony, &state)); err != nil {
		return account, err
	}
	answer, err := protocol.ParseCredentialRequestResponseBytes(given.encoded())
	if err != nil {
		return account, errBadPasskey
	}
	passkey, err := party.ValidateDiscoverableLogin(func(_, handle []byte) (webauthn.User, error) {
		copy(account[:], handle)
		return loadHolder(call.Read(ctx), account)
	}, state, answer)
	// A counter that has gone back means that the passkey has been copied.
	if err != nil || passkey.Authenticator.CloneWarning {
		return account, errBadPasskey
	}
	return account, call.Write(ctx, func(tx *db.Tx) error {
		if tx.Exec(`UPDATE account_passkeys SET data_json = ?, last_used_at = ? WHERE credential_id = ?`, db.JSON(passkey), tx.Now, passkey.ID) == 0 {
			return errBadPasskey
		}
		return nil
	})
}

func (s *SignIn) signInByPasskey(ctx context.Context, call *access.Call, in *struct{ Body PasskeyAnswer }) (Session, error) {
	account, err := checkPasskey(ctx, call, in.Body)
	if err != nil {
		return Session{}, err
	}
	return s.enter(ctx, call, "Passkey", func(tx *db.Tx) (household.Account, error) {
		holder, err := loadHolder(tx, account)
		return holder.Account, err
	})
}
