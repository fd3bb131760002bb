package httpx

import "net/http"

// appPolicy also governs the blob: frames in which books are shown, which is
// what keeps a book's scripts from running and its pictures from calling out.
const appPolicy = "default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline' blob:; " +
	"img-src 'self' blob: data:; font-src 'self' blob: data:; media-src 'self' blob:; " +
	"connect-src 'self' blob: data:; frame-src blob:; object-src 'none'; base-uri 'self'; " +
	"form-action 'self'; frame-ancestors 'self'"

// Protect refuses changes that another site asks a browser to make, and tells
// the browser to let no other site frame, embed or sniff a reply.
func Protect(next http.Handler) http.Handler {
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
		header.Set("Cache-Control", "no-store")
		guarded.ServeHTTP(w, r)
	})
}

// Inert marks a reply that carries a library file's bytes, so that a browser
// sent straight to it runs nothing in it.
func Inert(header http.Header) {
	header.Set("Content-Security-Policy", "default-src 'none'; media-src 'self'; img-src 'self'; sandbox allow-downloads allow-same-origin")
}
