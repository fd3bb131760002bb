package apptest

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// PublicURL is where an Alcove that is BehindProxy is reached from outside.
const PublicURL = "https://books.example.org:8443/shelf"

// BehindProxy is an adjustment for New.
func BehindProxy(config *app.Config) {
	config.Reach = httpx.Reach{
		ProxyListen: "127.0.0.1:7421", TrustedProxies: []string{"127.0.0.1"}, AllowedHosts: []string{"example.com", "books.example.org"},
		BasePath: "/shelf", PublicURL: PublicURL,
	}
}

// ByProxy returns a Client with c's credential whose requests come by the proxy's port.
// A reply whose headers would fill half of the 4 KB that nginx has for them fails the test.
func (a *Alcove) ByProxy(c *Client) *Client {
	const mostHeaderBytes = 2000
	return c.Through(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Host, r.TLS = "127.0.0.1:7421", nil
		httpx.OnProxyPort(c.handler).ServeHTTP(w, r)
		var header bytes.Buffer
		if Must(a.t, w.Header().Write(&header)); header.Len() >= mostHeaderBytes {
			a.t.Errorf("%s answered with %d bytes of headers", r.URL.Path, header.Len())
		}
	}))
}

// BehindCap serves Alcove as it now is, under a sub-path, behind a proxy that refuses large requests.
func (a *Alcove) BehindCap(cappedAt int64) (address string, stop func()) {
	handler, err := a.Handler(a.t.Context().Done())
	Must(a.t, err)
	server := httptest.NewServer(httpx.OnProxyPort(handler))
	target, err := url.Parse(server.URL)
	Must(a.t, err)
	forward := &httputil.ReverseProxy{ErrorLog: log.New(io.Discard, "", 0), Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength > cappedAt {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
			return
		}
		forward.ServeHTTP(w, r)
	}))
	return proxy.URL, func() {
		proxy.Close()
		server.Close()
	}
}
