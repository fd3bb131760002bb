// Package identify asks the providers what each title is.
//
// A lookup has two stages. The first finds the title in a catalogue and scores the
// candidates; the second follows its identifiers to Wikidata, which gives its
// Series, its Universe and who is in it. A lookup only adds claims, so it never
// takes a title off the shelves, and one that fails changes nothing and is tried again.
package identify

import (
	"context"
	"log/slog"
	"slices"

	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/placement"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/apple"
	"github.com/alcove-library/alcove/internal/provider/audnexus"
	"github.com/alcove-library/alcove/internal/provider/comicvine"
	"github.com/alcove-library/alcove/internal/provider/commons"
	"github.com/alcove-library/alcove/internal/provider/coverart"
	"github.com/alcove-library/alcove/internal/provider/lrclib"
	"github.com/alcove-library/alcove/internal/provider/musicbrainz"
	"github.com/alcove-library/alcove/internal/provider/openlibrary"
	"github.com/alcove-library/alcove/internal/provider/opensubtitles"
	"github.com/alcove-library/alcove/internal/provider/tmdb"
	"github.com/alcove-library/alcove/internal/provider/tvmaze"
	"github.com/alcove-library/alcove/internal/provider/wikidata"
	"github.com/alcove-library/alcove/internal/provider/wikipedia"
	"github.com/alcove-library/alcove/internal/provider/youtube"
)

// Services lists every provider, in the order in which they are asked at first.
func Services() []provider.Service {
	return []provider.Service{
		audnexus.Service(), openlibrary.Service(), musicbrainz.Service(), apple.Service(), tmdb.Service(), tvmaze.Service(),
		comicvine.Service(), youtube.Service(), wikidata.Service(), wikipedia.Service(), commons.Service(), coverart.Service(),
		lrclib.Service(), opensubtitles.Service(),
	}
}

type client interface{ Test(context.Context) error }

func clientOn(line *provider.Line) client {
	return map[string]client{
		audnexus.ID: audnexus.Client{Line: line}, openlibrary.ID: openlibrary.Client{Line: line},
		musicbrainz.ID: musicbrainz.Client{Line: line}, apple.ID: apple.Client{Line: line},
		tmdb.ID: tmdb.Client{Line: line}, tvmaze.ID: tvmaze.Client{Line: line},
		comicvine.ID: comicvine.Client{Line: line}, youtube.ID: youtube.Client{Line: line},
		wikidata.ID: wikidataCatalogue{wikidata.Client{Line: line}}, wikipedia.ID: wikipedia.Client{Line: line},
		commons.ID: commons.Client{Line: line}, coverart.ID: coverart.Client{Line: line},
		lrclib.ID: lrclib.Client{Line: line}, opensubtitles.ID: opensubtitles.Client{Line: line},
	}[line.ID]
}

// catalogue is a provider in which titles are found, with the Line that it is on.
type catalogue struct {
	provider.Catalogue
	line *provider.Line
}

// cataloguesFor returns those that have titles of that kind, in the administrator's order.
func cataloguesFor(lines provider.Lines, kind provider.Kind) (all []catalogue) {
	for _, line := range lines {
		if c, is := clientOn(line).(provider.Catalogue); is && slices.Contains(c.Kinds(), kind) {
			all = append(all, catalogue{c, line})
		}
	}
	return all
}

func catalogueCalled(lines provider.Lines, kind provider.Kind, id string) (catalogue, bool) {
	for _, c := range cataloguesFor(lines, kind) {
		if c.line.ID == id {
			return c, true
		}
	}
	return catalogue{}, false
}

// Config is what an Identifier works with.
type Config struct {
	Store    *db.Store
	Exchange *provider.Exchange
	Catalog  *catalog.Catalog
	Resolver *metadata.Resolver
	Pictures *artwork.Copies
	Queue    *jobs.Queue
	Log      *slog.Logger
	// Learned is called in a transaction that has stored subtitles, or who is in some titles.
	Learned func(context.Context, *db.Tx) error
}

// Identifier looks titles up, one at a time.
type Identifier struct {
	store    *db.Store
	exchange *provider.Exchange
	catalog  *catalog.Catalog
	resolver *metadata.Resolver
	keeper   *placement.Keeper
	pictures *artwork.Copies
	queue    *jobs.Queue
	log      *slog.Logger
	learned  func(context.Context, *db.Tx) error
}

// New returns an Identifier.
func New(c Config) *Identifier {
	return &Identifier{c.Store, c.Exchange, c.Catalog, c.Resolver, placement.New(c.Catalog, c.Resolver), c.Pictures, c.Queue, c.Log, c.Learned}
}
