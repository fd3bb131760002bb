package httpx

import (
	"net/http"
	"slices"
	"strings"
)

// appPolicy also governs the blob: frames in which books are shown, which is
// what keeps a book's scripts from running and its pictures from calling out.
const appPolicy = "default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline' blob:; " +
	"img-src 'self' blob: data:; font-src 'self' blob: data:; media-src 'self' blob:; " +
	"connect-src 'self' blob: data:; frame-src blob:; object-src 'none'; base-uri 'self'; " +
	"form-action 'self'; frame-ancestors 'self'"

// unusedPowers are switched off. All that is not named, such as passkeys, full screen,
// picture-in-picture, the wake lock and autoplay, stays open to the app's own pages.
const unusedPowers = "camera=(), microphone=(), geolocation=(), display-capture=(), payment=(), usb=(), serial=(), hid=(), midi=()"

// httpsOnly lasts 180 days, and leaves the household's other names alone.
const httpsOnly = "max-age=15552000"

// Protect refuses changes that another site asks a browser to make, and tells
// the browser to let no other site frame, embed or sniff a reply. The paths under
// open are for any site's pages to call, so they must take no notice of cookies.
func Protect(next http.Handler, open ...string) http.Handler {
	crossOrigin := http.NewCrossOriginProtection()
	crossOrigin.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		WriteProblem(w, newProblem(http.StatusForbidden, "Another site may not make changes here."))
	}))
	guarded := crossOrigin.Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", appPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Permissions-Policy", unusedPowers)
		header.Set("Cache-Control", "no-store")
		site := SiteOf(r)
		// On localhost it would bind every other program's port too, and browsers ignore it for an address.
		if site.Secure() {
			if name, _, _ := splitHost(r.Host); !isLocalhost(name) && !isAddress(name) {
				header.Set("Strict-Transport-Security", httpsOnly)
			}
		}
		switch {
		case slices.ContainsFunc(open, func(prefix string) bool { return strings.HasPrefix(r.URL.Path, prefix) }):
			toAnySite(w, r, next)
		case isFromPublicPage(r, site):
			next.ServeHTTP(w, r)
		default:
			guarded.ServeHTTP(w, r)
		}
	})
}

func toAnySite(w http.ResponseWriter, r *http.Request, next http.Handler) {
	header := w.Header()
	header.Set("Access-Control-Allow-Origin", "*")
	header.Set("Cross-Origin-Resource-Policy", "cross-origin")
	if r.Method != http.MethodOptions {
		next.ServeHTTP(w, r)
		return
	}
	header.Set("Access-Control-Allow-Headers", "Content-Type, Range")
	header.Set("Access-Control-Max-Age", "86400")
	w.WriteHeader(http.StatusNoContent)
}

// isFromPublicPage recognises the app's own requests behind a proxy that replaces the Host.
// It matters where a browser sends only Origin, as all do over plain HTTP.
func isFromPublicPage(r *http.Request, site Site) bool {
	return site.Public != "" && r.Header.Get("Sec-Fetch-Site") == "" &&
		r.Header.Get("Origin") == strings.TrimSuffix(site.Public, site.BasePath)
}

// Inert marks a reply that carries a library file's bytes, so that a browser
// sent straight to it runs nothing in it.
func Inert(header http.Header) {
	header.Set("Content-Security-Policy", "default-src 'none'; media-src 'self'; img-src 'self'; sandbox allow-downloads allow-same-origin")
}
