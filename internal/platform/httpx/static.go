package httpx

import (
	"bytes"
	"io/fs"
	"net/http"
	"strings"
	"time"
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
		if !found || name == indexName {
			serveIndex(w, r, files)
			return
		}
		http.ServeFileFS(w, r, files, name)
	})
}

const indexName = "index.html"

// serveIndex points the page's base, on which the app builds every address, at the base path.
func serveIndex(w http.ResponseWriter, r *http.Request, files fs.FS) {
	page, err := fs.ReadFile(files, indexName)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	page = bytes.Replace(page, []byte(`<base href="/"`), []byte(`<base href="`+SiteOf(r).BasePath+`/"`), 1)
	http.ServeContent(w, r, indexName, time.Time{}, bytes.NewReader(page))
}
