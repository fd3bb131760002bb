package app

import (
	"io"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzhttp"

	"github.com/alcove-library/alcove/internal/compat/kosync"
	"github.com/alcove-library/alcove/internal/compat/opds"
	"github.com/alcove-library/alcove/internal/compat/subsonic"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/feature/align"
	"github.com/alcove-library/alcove/internal/feature/bookmarks"
	"github.com/alcove-library/alcove/internal/feature/browse"
	"github.com/alcove-library/alcove/internal/feature/collections"
	"github.com/alcove-library/alcove/internal/feature/companion"
	"github.com/alcove-library/alcove/internal/feature/devices"
	"github.com/alcove-library/alcove/internal/feature/editor"
	"github.com/alcove-library/alcove/internal/feature/family"
	"github.com/alcove-library/alcove/internal/feature/home"
	"github.com/alcove-library/alcove/internal/feature/identify"
	"github.com/alcove-library/alcove/internal/feature/importfolder"
	"github.com/alcove-library/alcove/internal/feature/listen"
	"github.com/alcove-library/alcove/internal/feature/live"
	"github.com/alcove-library/alcove/internal/feature/network"
	"github.com/alcove-library/alcove/internal/feature/notices"
	"github.com/alcove-library/alcove/internal/feature/oversight"
	"github.com/alcove-library/alcove/internal/feature/personal"
	"github.com/alcove-library/alcove/internal/feature/playlists"
	"github.com/alcove-library/alcove/internal/feature/plugins"
	"github.com/alcove-library/alcove/internal/feature/profiles"
	"github.com/alcove-library/alcove/internal/feature/read"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/feature/search"
	"github.com/alcove-library/alcove/internal/feature/segments"
	"github.com/alcove-library/alcove/internal/feature/signin"
	"github.com/alcove-library/alcove/internal/feature/stream"
	"github.com/alcove-library/alcove/internal/feature/taste"
	"github.com/alcove-library/alcove/internal/feature/universe"
	"github.com/alcove-library/alcove/internal/feature/workers"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/web"
)

// Router returns every route. Event streams end when closing is closed.
func (a *App) Router(closing <-chan struct{}) *access.Router {
	r := access.NewRouter(a.Store, a.key, a.Log, a.Version)
	streams, keeper := stream.New(a.reader, a.pictures, a.Documents.Remember), personal.New(a.pictures, align.Carry, a.Log)
	a.signIn.AddRoutes(r)
	profiles.AddRoutes(r, a.pictures, a.Family.Leaving)
	notices.AddRoutes(r,
		a.Upkeep.DiskFull,
		a.Upkeep.DisksLow,
		a.Upkeep.TasksFailing,
		plugins.HeldBack,
		signin.Unsecured,
		identify.ReviewsWaiting,
		family.ReviewsWaiting,
		importfolder.Waiting,
		scan.ToolsMissing,
		network.ProxyUntrusted(a.Gate),
	)
	home.AddRoutes(r)
	a.addPluginDisplayRoutes(r)
	browse.AddRoutes(r, sourceNames())
	search.AddRoutes(r)
	a.AI.AddRoutes(r)
	taste.AddRoutes(r)
	streams.AddRoutes(r)
	a.converter.AddRoutes(r)
	a.copies.AddRoutes(r)
	devices.AddRoutes(r, a.key, a.Log)
	a.PluginServices.AddRoutes(r)
	a.Webhooks.AddRoutes(r)
	a.Notifications.AddRoutes(r)
	plugins.AddRoutes(r, a.Plugins)
	keeper.AddRoutes(r)
	listen.AddRoutes(r)
	playlists.AddRoutes(r)
	read.AddRoutes(r)
	a.Aligner.AddRoutes(r)
	kosync.AddRoutes(r, keeper)
	bookmarks.AddRoutes(r)
	segments.AddRoutes(r)
	live.AddRoutes(r, closing)
	a.Scanner.AddRoutes(r)
	oversight.AddRoutes(r, a.Operations)
	a.remover.AddRoutes(r)
	a.Organiser.AddRoutes(r)
	a.Identifier.AddRoutes(r)
	a.writeBack.AddRoutes(r)
	a.Importer.AddRoutes(r)
	a.merger.AddRoutes(r)
	a.Universes.AddRoutes(r)
	companion.AddRoutes(r, companion.Config{RequestTitle: a.StoryIndex.RequestTitle, Finished: universe.Finished, PlaceInText: align.PlaceInText})
	collections.AddRoutes(r)
	a.Vault.AddRoutes(r)
	a.addViewRoutes(r)
	network.AddRoutes(r, a.Gate)
	workers.AddRoutes(r, a.Workers)
	a.Upkeep.AddRoutes(r)
	a.Family.AddRoutes(r)
	a.Backups.AddRoutes(r)
	a.Declutter.AddRoutes(r)
	opds.AddRoutes(r, streams, keeper, a.Log)
	editor.AddRoutes(r, editor.Config{
		Catalog: a.catalog, Resolver: a.resolver, Pictures: a.pictures, ProviderNames: sourceNames(),
		Edited: a.afterEdit, Rescan: a.Scanner.RequestAll,
	})

	subsonic.AddRoutes(r, subsonic.Config{Version: a.Version, Streams: streams, Keeper: keeper, Converter: a.converter, Scanner: a.Scanner})

	r.Handle("GET /api/v1/openapi.json", access.Anyone, describeAPI(r))
	r.Handle("GET "+httpx.HealthPath, access.Anyone, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "ok\n") // fails only if the caller has gone
	}))
	// Without these, a mistyped route would be answered with the web app.
	for _, rest := range []string{"GET /api/", "GET /stream/", "/"} {
		r.Handle(rest, access.SignedIn, http.HandlerFunc(r.NoSuchRoute))
	}
	r.Handle("GET /", access.Anyone, httpx.SinglePageApp(web.Files()))
	return r
}

// OpenAPI returns the description of the API, for which no store is needed.
func OpenAPI(version string) ([]byte, error) {
	return (&App{Config: Config{Version: version}}).Router(nil).OpenAPI()
}

// Handler returns the whole of the HTTP server.
func (a *App) Handler(closing <-chan struct{}) (http.Handler, error) {
	routes, err := a.Router(closing).Handler()
	if err != nil {
		return nil, err
	}
	// At its quick setting, zstd leaves the web app a tenth larger than gzip does.
	compress, err := gzhttp.NewWrapper(gzhttp.EnableZstd(false))
	if err != nil {
		return nil, err
	}
	compressed := compress(routes)
	return a.Gate.Before(a.Upkeep.Measuring(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if staysUncompressed(r.URL.Path) {
			routes.ServeHTTP(w, r)
		} else {
			compressed.ServeHTTP(w, r)
		}
	}))), nil
}

// staysUncompressed is true of media, which is compressed already and goes straight from disk to socket, and of the event stream.
func staysUncompressed(path string) bool {
	return strings.HasPrefix(path, "/stream/") || strings.HasPrefix(path, opds.FilesPath) || subsonic.SendsMedia(path) || path == "/api/v1/events"
}
