package devices_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/oauth2"
	"pgregory.net/rapid"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/feature/devices"
)

const (
	longAgo = "2001-01-01T00:00:00.000Z"
	outside = "203.0.113.9:50000" // only ever a request's claimed origin
)

type body = apptest.Body

func approval(code string, scopes ...access.Permission) body {
	return body{"code": code, "approve": true, "scopes": scopes}
}

func TestAnOAuthLibraryPairsAndRefreshes(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Books/Road.epub", apptest.Novel("Ada Marsh", "Road"))
	a.Scan()
	kit := a.Member("Kit")
	handler, err := a.Handler(nil)
	apptest.Must(t, err)
	server := httptest.NewServer(handler)
	defer server.Close()
	get := func(client *http.Client, path string, into any) {
		reply, err := client.Get(server.URL + path)
		apptest.Must(t, err)
		defer reply.Body.Close()
		apptest.Equal(t, path, reply.StatusCode, http.StatusOK)
		apptest.Must(t, json.NewDecoder(reply.Body).Decode(into))
	}
	var about struct {
		Issuer string
		Begin  string `json:"device_authorization_endpoint"`
		Token  string `json:"token_endpoint"`
	}
	get(server.Client(), "/.well-known/oauth-authorization-server", &about)
	apptest.Equal(t, "the issuer", about.Issuer, server.URL)

	config := oauth2.Config{ClientID: "alcove", Scopes: []string{"browse", "play"}, Endpoint: oauth2.Endpoint{DeviceAuthURL: about.Begin, TokenURL: about.Token}}
	begin := func() *oauth2.DeviceAuthResponse {
		codes, err := config.DeviceAuth(t.Context(), oauth2.SetAuthURLParam("device_name", "Kitchen"))
		apptest.Must(t, err)
		apptest.Equal(t, "the interval and the link", []any{codes.Interval, codes.VerificationURIComplete}, []any{int64(5), server.URL + "/pair?code=" + codes.UserCode})
		codes.Interval = 1
		a.Exec(`UPDATE device_pairing_requests SET poll_interval_seconds = 1`)
		return codes
	}
	codes := begin()
	var token *oauth2.Token
	var polling sync.WaitGroup
	polling.Go(func() { token, err = config.DeviceAccessToken(t.Context(), codes) })
	apptest.Eventually(t, "it was told to wait", func() bool {
		return len(a.Strings(`SELECT 1 FROM device_pairing_requests WHERE last_polled_at IS NOT NULL`)) > 0
	})
	asking := apptest.Ask[devices.PairingRequest](kit, http.StatusOK, http.MethodPost, "pairing-checks", body{"code": strings.ToLower(codes.UserCode)})
	apptest.Equal(t, "what asks", []any{asking.Name, asking.Scopes}, []any{"Kitchen", []access.Permission{access.Browse, access.Play}})
	kit.Act(http.MethodPost, "pairing-decisions", approval(codes.UserCode, access.Browse, access.Offline))
	polling.Wait()
	apptest.Must(t, err)
	apptest.Equal(t, "the scope and lifetime", []any{token.Extra("scope"), token.ExpiresIn}, []any{"browse", int64(600)})

	a.Exec(`UPDATE device_tokens SET expires_at = ? WHERE kind = 'access'`, longAgo)
	token.Expiry = time.Now().Add(-time.Hour)
	var works struct{ Items []struct{ Title string } }
	get(config.Client(t.Context(), token), "/api/v1/works", &works)
	apptest.Equal(t, "what it sees, once refreshed", works.Items[0].Title, "Road")

	stored := strings.Join(a.Strings(`SELECT token_hash FROM device_tokens UNION SELECT device_code_hash || user_code_hash FROM device_pairing_requests`), " ")
	for _, secret := range []string{token.AccessToken, token.RefreshToken, codes.DeviceCode, strings.ReplaceAll(codes.UserCode, "-", "")} {
		apptest.Equal(t, "a secret is stored as it is", strings.Contains(stored, secret), false)
	}

	codes = begin()
	kit.Act(http.MethodPost, "pairing-decisions", body{"code": codes.UserCode, "approve": false})
	_, err = config.DeviceAccessToken(t.Context(), codes)
	if refused, _ := errors.AsType[*oauth2.RetrieveError](err); refused == nil || refused.ErrorCode != "access_denied" {
		t.Errorf("a refused pairing ended with %v", err)
	}
}

func TestPollingIsPacedAndACodeWorksOnce(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit, device := a.Member("Kit"), a.Stranger()
	codes := device.OAuth("device-authorization", "")
	pollAfter := func(wait time.Duration) string {
		a.Exec(`UPDATE device_pairing_requests SET last_polled_at = ?`, time.Now().Add(-wait))
		return device.Poll(codes.DeviceCode, "").Error
	}
	apptest.Equal(t, "the first poll", device.Poll(codes.DeviceCode, "").Error, "authorization_pending")
	apptest.Equal(t, "one on time", pollAfter(5*time.Second), "authorization_pending")
	apptest.Equal(t, "one that is early", pollAfter(-time.Minute), "slow_down")
	apptest.Equal(t, "the interval since", a.Strings(`SELECT poll_interval_seconds FROM device_pairing_requests`), []string{"10"})

	kit.Refused(422, "at least one", http.MethodPost, "pairing-decisions", body{"code": codes.UserCode, "approve": true})
	kit.Act(http.MethodPost, "pairing-decisions", approval(codes.UserCode, access.Browse))
	kit.Refused(404, "No device is waiting", http.MethodPost, "pairing-decisions", approval(codes.UserCode, access.Browse))
	register(a, "other", access.Browse)
	apptest.Equal(t, "as another application", device.Poll(codes.DeviceCode, "client_id=other").Error, "invalid_grant")
	apptest.Equal(t, "once approved", device.Poll(codes.DeviceCode, "").Scope, "browse")
	apptest.Equal(t, "a second time", device.Poll(codes.DeviceCode, "").Error, "invalid_grant")

	codes = device.OAuth("device-authorization", "")
	a.Exec(`UPDATE device_pairing_requests SET expires_at = ?`, time.Now().Add(-time.Second))
	apptest.Equal(t, "too late", device.Poll(codes.DeviceCode, "").Error, "expired_token")
	kit.Refused(404, "No device is waiting", http.MethodPost, "pairing-checks", body{"code": codes.UserCode})
}

func TestBadFormsGetOAuthsErrors(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	register(a, "reader", access.Browse, access.Administer)
	for _, c := range []struct{ route, form, want string }{
		{"device-authorization", "client_id=", "invalid_request"},
		{"device-authorization", "client_id=nobody", "invalid_client"},
		{"device-authorization", "scope=browse&scope=play", "invalid_request"},
		{"device-authorization", "client_id=reader&scope=administer", "invalid_scope"},
		{"device-authorization", "client_id=reader&scope=play", "invalid_scope"},
		{"device-authorization", "device_class=toaster", "invalid_request"},
		{"device-authorization", "device_name=a%0Ab", "invalid_request"},
		{"device-authorization", "device_name=%FF", "invalid_request"},
		{"device-authorization", "padding=" + strings.Repeat("x", 9000), "invalid_request"},
		{"token", "grant_type=password", "unsupported_grant_type"},
		{"token", "grant_type=refresh_token", "invalid_request"},
		{"token", "grant_type=refresh_token&refresh_token=wrong", "invalid_grant"},
	} {
		reply := a.Stranger().Elsewhere().OAuth(c.route, c.form)
		apptest.Equal(t, c.form[:min(len(c.form), 50)], []any{reply.Status, reply.Error}, []any{400, c.want})
	}
	a.Stranger().Refused(400, "Send a form", http.MethodPost, "oauth/token", body{"client_id": "alcove"})
}

func TestAnyFormIsTakenOrRefusedCleanly(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	words := rapid.SampledFrom([]string{"browse", "play", "curate", "administer", "none", "mobile", ""})
	value := rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOf(words), func(w []string) string { return strings.Join(w, " ") }))
	rapid.Check(t, func(t *rapid.T) {
		form := url.Values{}
		for name, text := range rapid.MapOf(rapid.SampledFrom([]string{"scope", "device_name", "device_class", "client_name"}), value).Draw(t, "form") {
			form.Set(name, text)
		}
		reply := a.Stranger().Elsewhere().OAuth("device-authorization", form.Encode())
		if (reply.UserCode != "") == slices.Contains([]string{"invalid_request", "invalid_scope"}, reply.Error) {
			t.Fatalf("answered %+v", reply)
		}
	})
	apptest.Equal(t, "scopes that no device may have", a.Strings(`
		SELECT value FROM device_pairing_requests, json_each(requested_scopes) WHERE value IN ('curate', 'administer', 'none')`), []string{})
}

func TestAskingAndGuessingAreLimited(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit, device := a.Member("Kit"), a.Stranger()
	// The count starts afresh each minute, so there is room here for one such start.
	for what, try := range map[string]func() int{
		"asking for codes": func() int { return device.OAuth("device-authorization", "").Status },
		"looking codes up": func() int { return kit.Do(http.MethodPost, "/api/v1/pairing-checks", body{"code": "WRONG"}).Code },
		"approving codes": func() int {
			return kit.Do(http.MethodPost, "/api/v1/pairing-decisions", approval("WRONG", access.Play)).Code
		},
		"polling": func() int {
			for range 11 {
				device.Poll("wrong", "")
			}
			return device.Poll("wrong", "").Status
		},
	} {
		limited := false
		for i := 0; i < 21 && !limited; i++ {
			limited = try() == http.StatusTooManyRequests
		}
		apptest.Equal(t, what+" is limited", limited, true)
	}
}

func TestASpentRefreshTokenEndsItsDevice(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit := a.Member("Kit")
	device, other := a.Pair(kit, "", access.Browse), a.Pair(kit, "", access.Browse)
	thief := &apptest.Device{Client: a.Stranger(), RefreshToken: device.RefreshToken}
	apptest.Equal(t, "the first use", []any{device.Refresh(), device.LetIn()}, []any{"", true})
	apptest.Equal(t, "the second", thief.Refresh(), "invalid_grant")
	apptest.Equal(t, "the device since", []any{device.LetIn(), device.Refresh(), other.LetIn()}, []any{false, "invalid_grant", true})

	thief.Key, thief.RefreshToken = other.RefreshToken, other.Key
	apptest.Equal(t, "each token in the other's place", []any{thief.LetIn(), thief.Refresh()}, []any{false, "invalid_grant"})
	a.Exec(`UPDATE device_tokens SET expires_at = ?`, longAgo)
	apptest.Equal(t, "once they have run out", []any{other.LetIn(), other.Refresh()}, []any{false, "invalid_grant"})
}

func TestADevicePairedAtHomeWorksOnlyThere(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit := a.Member("Kit")
	device := a.Pair(kit, "", access.Browse)
	device.From = outside
	apptest.Equal(t, "outside", []any{device.LetIn(), device.Refresh()}, []any{false, "access_denied"})
	device.From = "192.168.1.20:50000"
	apptest.Equal(t, "back home", []any{device.LetIn(), device.Refresh()}, []any{true, ""})

	away := &apptest.Device{Client: a.Stranger()}
	away.From = outside
	fromHome, fromOutside := device.OAuth("device-authorization", ""), away.OAuth("device-authorization", "")
	kit.Act(http.MethodPost, "pairing-decisions", approval(fromHome.UserCode, access.Browse))
	kit.Act(http.MethodPost, "pairing-decisions", approval(fromOutside.UserCode, access.Browse))
	apptest.Equal(t, "a code from home, outside", away.Poll(fromHome.DeviceCode, "").Error, "access_denied")
	away.Key = away.Poll(fromOutside.DeviceCode, "").AccessToken
	apptest.Equal(t, "one paired outside", away.LetIn(), true)

	a.Exec(`UPDATE accounts SET this_computer_only = 1`)
	apptest.Equal(t, "with an account for this computer alone", device.LetIn(), false)
	kit.Refused(409, "no password", http.MethodPost, "pairing-decisions", approval(device.OAuth("device-authorization", "").UserCode, access.Browse))
}
