package provider

import (
	"context"

	"github.com/alcove-library/alcove/internal/format"
)

// Kind is a sort of title that can be looked up. The values are those of catalog.Type.
type Kind string

// The kinds.
const (
	Film      Kind = "movie"
	Show      Kind = "show"
	Episode   Kind = "episode"
	Video     Kind = "video"
	Album     Kind = "album"
	Track     Kind = "track"
	Audiobook Kind = "audiobook"
	Book      Kind = "book"
	Comic     Kind = "comic"
)

// Query is what a title says of itself. A comic's Series and Position are its run
// and issue; an album's artist is credited as format.AlbumArtist.
type Query struct {
	Kind Kind
	format.Facts
	// PartCount is how many tracks of an album are owned.
	PartCount int
}

// Record is one entry of a catalogue. Its text has been through Text or Prose.
type Record struct {
	// Key is what the catalogue's Get takes.
	Key  string
	Kind Kind
	// Facts has every identifier that the reply gives. DurationSeconds is the whole running time.
	format.Facts
	AlternateTitles []string
	// TextLanguage is that of the title and description, where the service says or was told.
	TextLanguage string
	// Rating is the audience's, out of ten.
	Rating float64
	// Note tells it from its namesakes to a person: a country, a format, an edition.
	Note    string
	PageURL string
	// The pictures' addresses are untrusted, and only for Line.Download.
	CoverURL, ThumbnailURL, BackdropURL string
	// SeriesKey is the catalogue's key for Facts.Series, if it has one. SeriesYear is when a comic's run began.
	SeriesKey  string
	SeriesYear int
	// PartCount is an album's number of tracks. Parts lists them, after Get.
	PartCount int
	Parts     []Record
}

// Catalogue is a service in which titles are found.
type Catalogue interface {
	// Kinds lists what it has. It is asked about no other.
	Kinds() []Kind
	// Search returns likely entries, which may lack details. If an identifier of
	// the query finds one, that is all, and it has that identifier among its IDs, unless it has been merged since.
	// Finding nothing is no error.
	Search(ctx context.Context, query Query) ([]Record, error)
	// Get returns the whole of an entry, or ErrAbsent. A person may have typed the key.
	Get(ctx context.Context, kind Kind, key string) (Record, error)
}

// Seasons is a Catalogue that lists a show's episodes.
type Seasons interface {
	// Season returns those of one season, where 0 is the specials. A season that it does not have is empty.
	Season(ctx context.Context, showKey string, number int) ([]Record, error)
}

// SeriesLister is a Catalogue whose records may have a SeriesKey.
type SeriesLister interface {
	// Series returns the Series itself, whose Parts are its entries in order,
	// each with its Position, if it has one, and the identifier of that type.
	Series(ctx context.Context, key string) (series Record, idType format.IDType, err error)
}

// Pictures lists the addresses of a title's other artwork, best first.
type Pictures struct{ Covers, Backdrops []string }

// Gallery is a Catalogue that has several pictures of a title.
type Gallery interface {
	Pictures(ctx context.Context, kind Kind, key string) (Pictures, error)
}
