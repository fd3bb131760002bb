// Package apple is the client of Apple's store search, a catalogue of books,
// audiobooks and albums. Its artwork is licensed only to promote the store, so
// no record has a picture.
package apple

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/provider"
)

// ID names the service.
const ID = "apple"

// Service describes Apple's store search.
func Service() provider.Service {
	return provider.Service{
		ID: ID, Name: "Apple", Home: "https://www.apple.com/itunes/", BaseURL: "https://itunes.apple.com",
		Gives:  "Identifies books, audiobooks and albums, with descriptions and genres.",
		Sends:  "A book's ISBN, or a title and its author or artist, and your country.",
		Credit: "Data from Apple Books and Apple Music.",
		Gap:    3 * time.Second, KeepFor: 7 * 24 * time.Hour, Throttled: []int{http.StatusForbidden},
	}
}

// Client asks the store of the lookup country.
type Client struct{ Line *provider.Line }

var _ provider.Catalogue = Client{}

// Kinds lists what the store has.
func (Client) Kinds() []provider.Kind {
	return []provider.Kind{provider.Book, provider.Audiobook, provider.Album}
}

// Test makes one small request.
func (c Client) Test(ctx context.Context) error {
	_, err := Client{c.Line.Fresh()}.rows(ctx, "/search", url.Values{"term": {"alice"}, "media": {"ebook"}, "limit": {"1"}})
	return err
}

// Search goes by Apple's id, then a book's ISBN, then title and creator.
func (c Client) Search(ctx context.Context, query provider.Query) ([]provider.Record, error) {
	if found, err := provider.Found(c.Get(ctx, query.Kind, query.IDs[format.AppleID])); err != nil || found != nil {
		return found, err
	}
	if isbn := provider.CleanID(format.ISBN, query.IDs[format.ISBN]); isbn != "" && query.Kind == provider.Book {
		rows, err := c.rows(ctx, "/lookup", url.Values{"isbn": {thirteenDigits(isbn)}})
		if err != nil {
			return nil, err
		}
		if books := c.records(query.Kind, rows); books != nil {
			field.SetID(&books[0].Facts, format.ISBN, isbn)
			return books[:1], nil
		}
	}
	title := provider.Text(query.Title)
	if title == "" {
		return nil, nil
	}
	terms := url.Values{"term": {provider.Text(title + " " + query.Lead(format.Author, format.AlbumArtist, format.Artist))}, "limit": {"15"}}
	switch query.Kind {
	case provider.Album:
		terms["media"], terms["entity"] = []string{"music"}, []string{"album"}
	case provider.Audiobook:
		terms.Set("media", "audiobook")
	default:
		terms.Set("media", "ebook")
	}
	rows, err := c.rows(ctx, "/search", terms)
	return c.records(query.Kind, rows), err
}

// Get returns an entry, and an album's songs. One of another kind is absent.
func (c Client) Get(ctx context.Context, kind provider.Kind, key string) (provider.Record, error) {
	if !provider.IsSerial(key) {
		return provider.Record{}, provider.ErrAbsent
	}
	terms := url.Values{"id": {key}}
	if kind == provider.Album {
		terms["entity"], terms["limit"] = []string{"song"}, []string{"200"}
	}
	rows, err := c.rows(ctx, "/lookup", terms)
	records := c.records(kind, rows)
	if records == nil {
		return provider.Record{}, cmp.Or(err, provider.ErrAbsent)
	}
	record := records[0]
	if record.Parts = c.records(provider.Track, rows); record.Parts != nil {
		// The store's own count takes in videos and booklets.
		record.PartCount = len(record.Parts)
	}
	for _, part := range record.Parts {
		record.DurationSeconds += part.DurationSeconds
	}
	return record, nil
}

func (c Client) rows(ctx context.Context, endpoint string, terms url.Values) ([]row, error) {
	terms.Set("country", strings.ToLower(c.Line.Country))
	var reply rowsReply
	if err := c.Line.Ask(ctx, provider.Request{Path: endpoint, Query: terms}, &reply); err != nil {
		return nil, err
	}
	return reply.Results, nil
}

// thirteenDigits gives the only form of an ISBN that the store knows.
func thirteenDigits(isbn string) string {
	if len(isbn) == 13 {
		return isbn
	}
	stem, sum := "978"+isbn[:9], 0
	for i, digit := range stem {
		sum += int(digit-'0') * (1 + i%2*2)
	}
	return stem + strconv.Itoa((10-sum%10)%10)
}
