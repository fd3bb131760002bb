package httpx

import (
	"io/fs"
	"net/http"
	"strings"
)

// SinglePageApp serves the files of a built web app, and its index for every
// other address, so that each screen can be bookmarked.
func SinglePageApp(files fs.FS) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/")
		info, err := fs.Stat(files, name)
		found := err == nil && !info.IsDir()
		switch hashed := strings.HasPrefix(name, "assets/"); {
		case hashed && !found:
			http.NotFound(w, r)
			return
		case hashed:
			w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
		default:
			w.Header().Set("Cache-Control", "no-cache")
		}
		if !found {
			name = "index.html"
		}
		http.ServeFileFS(w, r, files, name)
	})
}
