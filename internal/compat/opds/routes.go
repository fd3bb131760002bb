// Package opds lets reading apps browse, fetch and stream the household's books and
// comics. Each feed is made once, and written as OPDS 1.2 or as OPDS 2.0.
package opds

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/feature/personal"
	"github.com/alcove-library/alcove/internal/feature/stream"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// The two versions share all that is not a feed.
const (
	atomRoot = "/opds"
	jsonRoot = "/opds/v2"
	// FilesPath begins the path of every download and page.
	FilesPath          = "/opds/files/"
	artworkPath        = "/opds/artwork/"
	openSearchPath     = "/opds/opensearch.xml"
	authenticationPath = "/opds/authentication"
)

// AddRoutes adds both catalogues.
func AddRoutes(r *access.Router, streams *stream.Streams, keeper *personal.Keeper, log *slog.Logger) {
	basic := access.Protocol{Proof: basicProof, Refuse: refuse}
	for path, build := range map[string]func(*visit) (feed, error){
		"":                (*visit).start,
		"/{$}":            (*visit).start,
		"/libraries/{id}": (*visit).oneLibrary,
		continuePath:      (*visit).started,
		myListPath:        (*visit).myList,
		recentPath:        (*visit).recent,
		titlesPath:        (*visit).allTitles,
		seriesPath:        (*visit).allSeries,
		"/series/{id}":    (*visit).oneSeries,
		peoplePath:        (*visit).authors,
		"/people/{id}":    (*visit).oneAuthor,
		searchPath:        (*visit).search,
	} {
		r.HandleProtocol("GET "+atomRoot+path, basic, serveFeed(build, writeAtom))
		r.HandleProtocol("GET "+jsonRoot+path, basic, serveFeed(build, writeJSON))
	}
	m := &media{streams: streams, keeper: keeper, log: log, turns: &turns{byApp: map[db.ID]run{}}}
	r.HandleProtocol("GET "+FilesPath+"{id}/{name}", basic, m.download)
	r.HandleProtocol("GET "+FilesPath+"{id}/pages/{number}", basic, m.page)
	r.HandleProtocol("GET "+artworkPath+"{id}", basic, m.artwork)
	// Without this, a mistyped address would be answered with the web app.
	r.HandleProtocol("GET "+atomRoot+"/", basic, func(context.Context, *access.Call) error { return problem.ErrNotFound })

	// Neither tells anything of the library. Moon+ Reader asks for the first without signing in.
	r.Handle("GET "+openSearchPath, access.Anyone, http.HandlerFunc(describeSearch))
	r.Handle("GET "+authenticationPath, access.Anyone, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		describeSignIn(w, r, http.StatusOK, errSignIn.Error())
	}))
}

// serveFeed sends no Last-Modified, by which KOReader would keep a feed whose places have moved on.
func serveFeed(build func(*visit) (feed, error), write func(w http.ResponseWriter, address string, f feed) error) func(context.Context, *access.Call) error {
	return func(ctx context.Context, call *access.Call) error {
		f, err := build(&visit{ctx: ctx, call: call, read: call.Read(ctx), query: call.Request.URL.Query()})
		if err != nil {
			return err
		}
		return write(call.Response, addressOf(call.Request), f)
	}
}

// addressOf is what links begin with. An app that came straight to the server is kept
// at that address, since its password may work only at home.
func addressOf(r *http.Request) string {
	site := httpx.SiteOf(r)
	if arrival := httpx.ArrivalOf(r); arrival.OnProxyPort || arrival.Forwarded {
		return site.Address()
	}
	return site.Origin + site.BasePath
}

func parseID(text string) (id db.ID, err error) {
	if id.UnmarshalText([]byte(text)) != nil || id.IsZero() {
		return id, problem.ErrNotFound
	}
	return id, nil
}
