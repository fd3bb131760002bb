package httpx

import (
	"cmp"
	"context"
	"net/http"
	"strings"
)

// Site is where the caller of a request finds Alcove.
type Site struct {
	// Origin is the scheme and host in the caller's address bar, such as "https://media.example.com".
	Origin string
	// BasePath is empty, or has a slash before it and none after.
	BasePath string
	// Public is the address that the administrator has given for the server, with BasePath and no closing slash. It may be empty.
	Public string
}

// Secure reports whether the caller's connection is encrypted.
func (s Site) Secure() bool { return strings.HasPrefix(s.Origin, "https:") }

// Address is the one to give to others: the public one or, failing that, the caller's. It has no closing slash.
func (s Site) Address() string { return cmp.Or(s.Public, s.Origin+s.BasePath) }

type siteKey struct{}

// WithSite returns r as seen at that Site.
func WithSite(r *http.Request, site Site) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), siteKey{}, site))
}

// SiteOf returns the Site at which r was made.
func SiteOf(r *http.Request) Site {
	if site, known := r.Context().Value(siteKey{}).(Site); known {
		return site
	}
	if r.TLS != nil {
		return Site{Origin: "https://" + r.Host}
	}
	return Site{Origin: "http://" + r.Host}
}
