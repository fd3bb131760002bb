package httpx

import (
	"io"
	"net/http"
	"net/url"
	"strings"
)

// underBasePath takes base off each path that has it. Any other path is served as
// it is, since a proxy may have taken base off already; a redirect could loop.
func underBasePath(base string, next http.Handler) http.Handler {
	if base == "" {
		return next
	}
	stripped := http.StripPrefix(base, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch path := r.URL.EscapedPath(); {
		case path == base:
			target := url.URL{Path: base + "/", RawQuery: r.URL.RawQuery}
			http.Redirect(w, r, target.String(), http.StatusTemporaryRedirect)
		case strings.HasPrefix(path, base+"/"):
			stripped.ServeHTTP(basedWriter{w, base}, r)
		default:
			next.ServeHTTP(basedWriter{w, base}, r)
		}
	})
}

// basedWriter keeps redirects under the base path, such as those with which net/http tidies a path.
type basedWriter struct {
	http.ResponseWriter
	base string
}

func (w basedWriter) WriteHeader(status int) {
	target := w.Header().Get("Location")
	if strings.HasPrefix(target, "/") && !strings.HasPrefix(target, "//") && !strings.HasPrefix(target, w.base+"/") {
		w.Header().Set("Location", w.base+target)
	}
	w.ResponseWriter.WriteHeader(status)
}

// ReadFrom lets a file still go straight from disk to socket.
func (w basedWriter) ReadFrom(source io.Reader) (int64, error) {
	return io.Copy(w.ResponseWriter, source)
}

// FlushError and Flush are the two ways in which a handler asks for a flush.
func (w basedWriter) FlushError() error { return http.NewResponseController(w.ResponseWriter).Flush() }

func (w basedWriter) Flush() { _ = w.FlushError() } // fails only if the caller has gone

func (w basedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
