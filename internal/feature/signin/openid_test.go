package signin_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/oauth2-proxy/mockoidc"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/signin"
)

func TestAnOpenIDSignInWorksOnlyOnceLinked(t *testing.T) {
	t.Parallel()
	provider, err := mockoidc.Run()
	apptest.Must(t, err)
	t.Cleanup(func() { apptest.Must(t, provider.Shutdown()) })
	a, c := owner(t)
	register := func(issuer string) body {
		return body{"name": "Invented ID", "issuer": issuer, "client_id": provider.ClientID, "client_secret": provider.ClientSecret}
	}
	c.Refused(422, "https", "POST", "openid-providers", register("ftp://id.example.com"))
	c.Refused(502, "does not answer", "POST", "openid-providers", register(provider.Addr()+"/elsewhere"))
	c.Act("POST", "openid-providers", register(provider.Issuer()))
	choice := body{"provider_id": apptest.Get[signin.Methods](a.Stranger(), "sign-in-methods").Providers[0].ID}

	// visit goes to the provider as someone, and returns the request with which the browser is sent back.
	visit := func(browser *apptest.Client, route, subject string) *http.Request {
		provider.QueueUser(&mockoidc.MockUser{Subject: subject, Email: email, EmailVerified: true})
		left := browser.Do("POST", "/api/v1/"+route, choice)
		var departure signin.Departure
		apptest.Must(t, json.Unmarshal(left.Body.Bytes(), &departure))
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, departure.URL, nil)
		apptest.Must(t, err)
		answer, err := http.DefaultTransport.RoundTrip(request)
		apptest.Must(t, err)
		defer answer.Body.Close()
		back := browser.Request("GET", answer.Header.Get("Location"), nil)
		state, err := http.ParseSetCookie(left.Header().Get("Set-Cookie"))
		apptest.Must(t, err)
		back.AddCookie(state)
		return back
	}
	lands := func(browser *apptest.Client, back *http.Request) string {
		return browser.Send(back).Header().Get("Location")
	}

	browser := a.Stranger()
	apptest.Equal(t, "with the same email, unlinked", lands(browser, visit(browser, "session/openid", "ada")), "/sign-in?problem=not_linked")
	apptest.Equal(t, "linking", lands(c, visit(c, "account/linked-sign-ins", "ada")), "/you/security")
	kit := a.Member("Kit")
	apptest.Equal(t, "linking it to another account", lands(kit, visit(kit, "account/linked-sign-ins", "ada")), "/you/security?problem=linked_elsewhere")

	back, other := visit(browser, "session/openid", "ada"), a.Stranger()
	apptest.Equal(t, "the answer, in another browser", lands(other, other.Request("GET", back.URL.String(), nil)), "/sign-in?problem=failed")
	apptest.Equal(t, "in its own, twice", []string{lands(browser, back), lands(other, back)}, []string{"/sign-in", "/sign-in?problem=failed"})
	apptest.Equal(t, "signed in", []any{apptest.Get[signin.Session](browser, "session").Profile.Name, signedIn(other)}, []any{"Ada", false})

	link := "account/linked-sign-ins/" + apptest.Get[signin.Account](c, "account").LinkedSignIns[0].ID.String()
	kit.Expect(404, "DELETE", "/api/v1/"+link, nil)
	c.Act("DELETE", link, nil)
	apptest.Equal(t, "unlinked", lands(other, visit(other, "session/openid", "ada")), "/sign-in?problem=not_linked")
}
