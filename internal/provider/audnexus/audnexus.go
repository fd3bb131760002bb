// Package audnexus is the client of Audnexus, which describes Audible's audiobooks by their ASINs.
package audnexus

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/provider"
)

// ID names the service.
const ID = "audnexus"

const homeRegion = "us"

// Service describes Audnexus.
func Service() provider.Service {
	return provider.Service{
		ID: ID, Name: "Audnexus", Home: "https://audnex.us", BaseURL: "https://api.audnex.us",
		Gives:     "Narrators, series and covers for audiobooks that have an Audible number (ASIN).",
		Sends:     "An audiobook's ASIN, and your country.",
		Credit:    "Audiobook data from Audnexus.",
		FileHosts: []string{"m.media-amazon.com", "images-na.ssl-images-amazon.com"},
		Gap:       time.Second, KeepFor: 7 * 24 * time.Hour,
	}
}

// Client asks Audnexus. Its keys are ASINs.
type Client struct{ Line *provider.Line }

var _ provider.Catalogue = Client{}

// Kinds has audiobooks alone.
func (Client) Kinds() []provider.Kind { return []provider.Kind{provider.Audiobook} }

// Test makes one small request.
func (c Client) Test(ctx context.Context) error {
	return c.Line.Fresh().Ask(ctx, provider.Request{Path: "/books/B08G9PRS1K"}, &book{})
}

// Search goes by ASIN, as the service has no other way.
func (c Client) Search(ctx context.Context, query provider.Query) ([]provider.Record, error) {
	return provider.Found(c.Get(ctx, query.Kind, query.IDs[format.ASIN]))
}

// Get looks in the lookup country's shop and then the American one, since an ASIN belongs to one shop.
func (c Client) Get(ctx context.Context, _ provider.Kind, key string) (provider.Record, error) {
	asin := provider.CleanID(format.ASIN, key)
	if asin == "" {
		return provider.Record{}, provider.ErrAbsent
	}
	for _, region := range slices.Compact([]string{regionOf(c.Line.Country), homeRegion}) {
		var reply book
		// The service is stricter about what an ASIN looks like, and says so with a 400.
		err := c.Line.Ask(ctx, provider.Request{
			Path: "/books/" + asin, Query: url.Values{"region": {region}}, Absent: []int{http.StatusBadRequest, http.StatusNotFound},
		}, &reply)
		if err == nil {
			return reply.record(asin, region), nil
		}
		if !errors.Is(err, provider.ErrAbsent) {
			return provider.Record{}, err
		}
	}
	return provider.Record{}, provider.ErrAbsent
}

func regionOf(country string) string {
	switch country {
	case "GB":
		return "uk"
	case "AU", "CA", "DE", "ES", "FR", "IN", "IT", "JP":
		return strings.ToLower(country)
	}
	return homeRegion
}

type book struct {
	ASIN, ISBN, Title, Summary, Description, Image           string
	Language, PublisherName, ReleaseDate, FormatType, Rating string
	RuntimeLengthMin                                         float64
	Authors, Narrators                                       []struct{ Name string }
	Genres                                                   []struct{ Name, Type string }
	SeriesPrimary                                            struct{ Name, Position string }
}

func (b *book) Check() error { return provider.Expect(b.ASIN != "" && b.Title != "", "audiobook") }

func (b *book) record(asin, region string) provider.Record {
	record := provider.Record{
		Key: asin, Kind: provider.Audiobook, Note: provider.Text(b.FormatType), CoverURL: b.Image,
		TextLanguage: provider.Subtag(b.Language), PageURL: "https://api.audnex.us/books/" + asin + "?region=" + region,
		Facts: format.Facts{
			Title: provider.Text(b.Title), Description: provider.Prose(cmp.Or(b.Summary, b.Description)),
			Year: provider.Year(b.ReleaseDate), Language: provider.Subtag(b.Language),
			Publisher: provider.Text(b.PublisherName), DurationSeconds: max(b.RuntimeLengthMin, 0) * 60,
		},
	}
	field.SetID(&record.Facts, format.ASIN, asin)
	field.SetID(&record.Facts, format.ISBN, b.ISBN)
	record.PlaceInSeries(b.SeriesPrimary.Name, b.SeriesPrimary.Position)
	if stars := field.Count(b.Rating); stars != nil {
		record.Rating = provider.OutOfTen(*stars, 5)
	}
	for _, author := range b.Authors {
		record.AddCredits(format.Author, author.Name)
	}
	for _, narrator := range b.Narrators {
		record.AddCredits(format.Narrator, narrator.Name)
	}
	for _, genre := range b.Genres {
		if genre.Type == "genre" {
			record.AddGenres(genre.Name)
		}
	}
	return record
}
