package httpx

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func send(handler http.Handler, method, target string, header ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(method, "http://alcove.test"+target, nil)
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
	}
	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, r)
	return reply
}

func TestAnotherSiteCannotMakeChanges(t *testing.T) {
	for _, c := range []struct {
		method  string
		header  []string
		allowed bool
	}{
		{http.MethodPost, nil, true}, // not a browser
		{http.MethodPost, []string{"Sec-Fetch-Site", "same-origin"}, true},
		{http.MethodPost, []string{"Origin", "http://alcove.test"}, true},
		{http.MethodGet, []string{"Sec-Fetch-Site", "cross-site"}, true},
		{http.MethodPost, []string{"Sec-Fetch-Site", "cross-site"}, false},
		{http.MethodPut, []string{"Sec-Fetch-Site", "same-site"}, false},
		{http.MethodDelete, []string{"Origin", "http://alcove.test:8080"}, false},
		{http.MethodPatch, []string{"Origin", "null"}, false},
	} {
		reached := false
		reply := send(Protect(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached = true })), c.method, "/", c.header...)
		what := c.method + " " + strings.Join(c.header, ": ")
		testenv.Equal(t, what, reached, c.allowed)
		if !c.allowed {
			testenv.Equal(t, what, []any{reply.Code, reply.Header().Get("Content-Type")}, []any{403, "application/problem+json"})
		}
	}
}

func TestRepliesProtectTheBrowser(t *testing.T) {
	header := send(Protect(http.NotFoundHandler()), http.MethodGet, "/").Header()
	for name, want := range map[string]string{
		"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin", "Cross-Origin-Resource-Policy": "same-origin",
		"Cross-Origin-Opener-Policy": "same-origin", "Cache-Control": "no-store", "Access-Control-Allow-Origin": "",
	} {
		testenv.Equal(t, name, header.Get(name), want)
	}
	policy := header.Get("Content-Security-Policy") + ";"
	for _, directive := range []string{"default-src 'self';", "script-src 'self';", "object-src 'none';", "frame-ancestors 'self';"} {
		testenv.Equal(t, directive, strings.Contains(policy, directive), true)
	}
	testenv.Equal(t, "the policy names another host", strings.ContainsAny(policy, "*.") || strings.Contains(policy, "http"), false)

	Inert(header)
	policy = header.Get("Content-Security-Policy")
	if !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "sandbox") || strings.Contains(policy, "script") {
		t.Errorf("a library file could run scripts under %s", policy)
	}
}

func TestSinglePageApp(t *testing.T) {
	app := SinglePageApp(fstest.MapFS{
		"index.html": {Data: []byte("shell")}, "icon.svg": {Data: []byte("icon")}, "assets/app-1a2b.js": {Data: []byte("script")},
	})
	shell := []string{"shell", "text/html; charset=utf-8", "no-cache"}
	for target, want := range map[string][]string{
		"/": shell, "/watch": shell, "/watch/": shell, "/works/1?tab=files": shell, "/assets": shell, "/search/Dr.%20No": shell, "/%ff": shell,
		"/icon.svg":           {"icon", "image/svg+xml", "no-cache"},
		"/assets/app-1a2b.js": {"script", "text/javascript; charset=utf-8", "public, max-age=31536000, immutable"},
	} {
		reply := send(app, http.MethodGet, target)
		testenv.Equal(t, target, []string{reply.Body.String(), reply.Header().Get("Content-Type"), reply.Header().Get("Cache-Control")}, want)
	}
	// A page from before an upgrade must not be handed the shell as its script.
	for _, target := range []string{"/assets/app-old.js", "/assets/", "/assets/../icon.svg"} {
		reply := send(app, http.MethodGet, target)
		testenv.Equal(t, target, []any{reply.Code, reply.Header().Get("Cache-Control")}, []any{404, ""})
	}
}
