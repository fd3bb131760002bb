package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

const (
	// stateCookie ties a provider's answer to the browser that asked for it.
	stateCookie = "alcove_openid"
	visiting    = "visit a provider"
)

var (
	errNotLinked       = errors.New("not_linked")
	errLinkedElsewhere = errors.New("linked_elsewhere")
)

// visit is what is kept while the browser is at the provider.
type visit struct {
	Provider        db.ID
	Nonce, Verifier string
	// Session is set if the identity is to be linked to that session's account.
	Session db.ID
}

// ProviderChoice names an OpenID provider.
type ProviderChoice struct {
	ProviderID db.ID `json:"provider_id"`
}

// Departure is where to send the browser. It comes back to /sign-in or, when linking, to /you/security; on a
// failure with ?problem=not_linked, linked_elsewhere or failed.
type Departure struct {
	URL string `json:"url"`
}

func (s *SignIn) signInByOpenID(ctx context.Context, call *access.Call, in *struct{ Body ProviderChoice }) (Departure, error) {
	if err := s.limiter.Admit(call.Request); err != nil {
		return Departure{}, err
	}
	return s.depart(ctx, call, visit{Provider: in.Body.ProviderID})
}

func (s *SignIn) beginLink(ctx context.Context, call *access.Call, in *struct{ Body ProviderChoice }) (Departure, error) {
	if err := mayAddProtection(call); err != nil {
		return Departure{}, err
	}
	return s.depart(ctx, call, visit{Provider: in.Body.ProviderID, Session: call.Session.ID})
}

func (s *SignIn) depart(ctx context.Context, call *access.Call, v visit) (Departure, error) {
	_, client, err := s.connect(ctx, call, v.Provider)
	if err != nil {
		return Departure{}, err
	}
	v.Nonce, v.Verifier = secrets.NewToken(), oauth2.GenerateVerifier()
	state, err := beginCeremony(ctx, call, visiting, v)
	http.SetCookie(call.Response, httpx.Cookie(call.Request, stateCookie, state, ceremonyLifetime))
	// A provider that remembered a parent would let in the child who has their browser.
	afresh := oauth2.SetAuthURLParam("prompt", "login")
	return Departure{client.AuthCodeURL(state, afresh, oidc.Nonce(v.Nonce), oauth2.S256ChallengeOption(v.Verifier))}, err
}

func (s *SignIn) returnFromProvider(ctx context.Context, call *access.Call) {
	var v visit
	err := errors.New("the answer is not to this browser's request")
	if cookie, absent := call.Request.Cookie(stateCookie); absent == nil && cookie.Value == call.Request.URL.Query().Get("state") {
		if err = finishCeremony(ctx, call, visiting, cookie.Value, &v); err == nil {
			if err = s.welcome(ctx, call, v); err != nil && !errors.Is(err, errNotLinked) {
				s.Log.Warn("a sign-in through an OpenID provider failed", "error", err)
			}
		}
	}
	page := "/sign-in"
	if !v.Session.IsZero() {
		page = "/you/security"
	}
	for _, known := range []error{errNotLinked, errLinkedElsewhere} {
		if errors.Is(err, known) {
			page, err = page+"?problem="+known.Error(), nil
		}
	}
	if err != nil {
		page += "?problem=failed"
	}
	http.Redirect(call.Response, call.Request, httpx.SiteOf(call.Request).BasePath+page, http.StatusSeeOther)
}

// welcome signs in, or links, whoever the provider vouches for. It goes by their subject alone: an email proves nothing.
func (s *SignIn) welcome(ctx context.Context, call *access.Call, v visit) error {
	subject, name, err := s.identify(ctx, call, v)
	if err != nil {
		return err
	}
	if v.Session.IsZero() {
		_, err := s.enter(ctx, call, "OpenID", func(tx *db.Tx) (household.Account, error) {
			var id db.ID
			_, err := tx.Query(`UPDATE account_external_logins SET last_login_at = ? WHERE provider_id = ? AND subject = ? RETURNING account_id`,
				tx.Now, v.Provider, subject).Find(&id)
			account, found, failure := household.AccountByID(tx, id)
			if !found {
				return account, cmp.Or(err, failure, errNotLinked)
			}
			return account, nil
		})
		return err
	}
	if call.Session.ID != v.Session || call.Meets(access.AccountHolders) != nil {
		return errors.New("the session that asked for the link has changed")
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		linked := tx.Exec(`
			INSERT INTO account_external_logins VALUES (?1, ?2, ?3, ?4, ?5, ?6, NULL)
			ON CONFLICT DO UPDATE SET display_name = ?5 WHERE account_id = ?2`, db.NewID(), call.Session.AccountID, v.Provider, subject, name, tx.Now)
		if linked == 0 {
			return errLinkedElsewhere
		}
		return nil
	})
}

func (s *SignIn) identify(ctx context.Context, call *access.Call, v visit) (subject, name string, err error) {
	answer := call.Request.URL.Query()
	if refusal := answer.Get("error"); refusal != "" {
		return "", "", fmt.Errorf("the provider answered %.100q", refusal)
	}
	provider, client, err := s.connect(ctx, call, v.Provider)
	if err != nil {
		return "", "", err
	}
	tokens, err := client.Exchange(s.withClient(ctx), answer.Get("code"), oauth2.VerifierOption(v.Verifier))
	if err != nil {
		return "", "", err
	}
	signed, _ := tokens.Extra("id_token").(string)
	identity, err := provider.Verifier(&oidc.Config{ClientID: client.ClientID}).Verify(s.withClient(ctx), signed)
	if err != nil {
		return "", "", err
	}
	if identity.Nonce != v.Nonce || identity.Subject == "" {
		return "", "", errors.New("the identity was issued for another request")
	}
	var claims struct {
		Email, Name string
		Username    string `json:"preferred_username"`
	}
	_ = identity.Claims(&claims) // they are only for showing
	return identity.Subject, fmt.Sprintf("%.200s", cmp.Or(claims.Email, claims.Username, claims.Name, "Linked")), nil
}
