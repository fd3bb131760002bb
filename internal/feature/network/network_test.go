package network_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/network"
	"github.com/alcove-library/alcove/internal/feature/signin"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

var ada = signin.Credentials{Email: "ada@example.com", Password: "salt marsh heron"}

func setupRequest(a *apptest.Alcove) signin.SetupRequest {
	request := signin.SetupRequest{Name: "Ada", Credentials: ada}
	a.Change(func(tx *db.Tx) (err error) {
		request.Code, err = signin.NewSetupCode(tx)
		return err
	})
	return request
}

func relayed(a *apptest.Alcove, forwardedFor string) *apptest.Client {
	c := a.Stranger()
	c.From = "192.168.1.2:50000"
	c.Header.Set("X-Forwarded-For", forwardedFor)
	return c
}

func TestAnUntrustedProxyAtHomeGivesNoHomeRightsAndIsReported(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	apptest.Equal(t, "proxies at first", len(apptest.Get[network.Network](a.Client, "network").UntrustedProxies), 0)
	outside, atHome, setup := relayed(a, "192.168.1.9"), a.Stranger(), setupRequest(a)
	outside.Refused(http.StatusForbidden, "not through a proxy", "POST", "setup", setup)
	atHome.From = "192.168.1.9:50000"
	atHome.Expect(http.StatusOK, "POST", "/api/v1/setup", setup)
	outside.Cookie = atHome.Cookie
	outside.Expect(http.StatusUnauthorized, "GET", "/api/v1/session", nil)

	told := apptest.Get[network.Network](atHome, "network")
	apptest.Equal(t, "at home", told.Visit,
		network.Visit{Ingress: httpx.HomeNetwork, Address: "192.168.1.9", Peer: "192.168.1.9", Route: "direct", Origin: "http://example.com"})
	proxy := told.UntrustedProxies[0]
	apptest.Equal(t, "the advice", []any{len(told.UntrustedProxies), proxy.Address, proxy.Flags, proxy.Port},
		[]any{1, "192.168.1.2", "--proxy-listen :7421 --trusted-proxy 192.168.1.2", "7421"})

	outside.Expect(http.StatusOK, "POST", "/api/v1/session", ada)
	apptest.Equal(t, "through the proxy", apptest.Get[network.Network](outside, "network").Visit,
		network.Visit{Ingress: httpx.Remote, Address: "192.168.1.2", Peer: "192.168.1.2", Route: "untrusted_proxy", Origin: "http://example.com"})
}

func TestBehindATrustedProxyAStrangerLocksOutOnlyThemselves(t *testing.T) {
	t.Parallel()
	a := apptest.New(t, func(c *app.Config) { c.Reach.ProxyListen, c.Reach.TrustedProxies = ":7421", []string{"192.168.1.2"} })
	a.Stranger().Expect(http.StatusOK, "POST", "/api/v1/setup", setupRequest(a))
	handler, err := a.Handler(nil)
	apptest.Must(t, err)
	from := func(forwardedFor string) *apptest.Client {
		return relayed(a, forwardedFor).Through(httpx.OnProxyPort(handler))
	}

	wrong := signin.Credentials{Email: ada.Email, Password: "not the password"}
	for _, invented := range strings.Fields("10.0.0.1 10.0.0.2 127.0.0.1 192.168.1.2 198.51.100.7") {
		from(invented+", 203.0.113.5").Expect(http.StatusUnauthorized, "POST", "/api/v1/session", wrong)
	}
	from("10.0.0.6, 203.0.113.5").Expect(http.StatusTooManyRequests, "POST", "/api/v1/session", ada)

	owner := from("198.51.100.7")
	owner.Header.Set("X-Forwarded-Proto", "https")
	owner.Expect(http.StatusOK, "POST", "/api/v1/session", ada)
	apptest.Equal(t, "the cookie is for HTTPS alone", owner.Cookie.Secure, true)
	apptest.Equal(t, "the report", apptest.Get[network.Network](owner, "network"), network.Network{
		Visit:            network.Visit{Ingress: httpx.Remote, Address: "198.51.100.7", Peer: "192.168.1.2", Route: "trusted_proxy", Origin: "https://example.com"},
		Settings:         network.Reachability{ProxyListen: ":7421", TrustedProxies: []string{"192.168.1.2"}, AllowedHosts: []string{"example.com"}},
		UntrustedProxies: []httpx.UntrustedProxy{},
	})
}

func TestEverythingIsServedUnderASubPath(t *testing.T) {
	t.Parallel()
	a := apptest.New(t, func(c *app.Config) { c.Reach.PublicURL = "https://example.com/alcove" })
	book := apptest.Book(format.Facts{Title: "Ash"}, nil)
	a.Write("Books/Ash.epub", book)
	a.Scan()
	browser := a.Stranger()
	browser.Expect(http.StatusOK, "POST", "/alcove/api/v1/setup", setupRequest(a))
	apptest.Equal(t, "the cookie's path", browser.Cookie.Path, "/alcove/")

	for path, want := range map[string]string{
		"/titles/1":       `<base href="/alcove/"`,
		"/api/v1/network": `"public_url":"https://example.com/alcove","base_path":"/alcove"`,
		"/healthz":        "ok",
		"/stream/files/" + a.Find("book", "Ash").Files[0].ID.String(): string(book),
	} {
		for _, prefix := range []string{"/alcove", ""} {
			apptest.Equal(t, prefix+path, strings.Contains(browser.Expect(http.StatusOK, "GET", prefix+path, nil), want), true)
		}
	}
	described := apptest.Get[struct {
		Servers []struct{ URL string }
		Paths   map[string]any
	}](browser, "openapi.json")
	apptest.Equal(t, "the API's description", []any{described.Servers[0].URL, described.Paths["/api/v1/network"] != nil}, []any{"/alcove", true})
}
