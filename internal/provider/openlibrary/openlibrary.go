// Package openlibrary is the client of Open Library, a catalogue of books.
package openlibrary

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/provider"
)

// ID names the service.
const ID = "open_library"

// Service describes Open Library.
func Service() provider.Service {
	return provider.Service{
		ID: ID, Name: "Open Library", Home: "https://openlibrary.org", BaseURL: "https://openlibrary.org",
		Gives:     "Identifies books and audiobooks, with descriptions and covers.",
		Sends:     "A book's ISBN, or its title and author.",
		Credit:    "Book data and covers from Open Library, a project of the Internet Archive.",
		FileHosts: []string{"covers.openlibrary.org", "archive.org", ".archive.org"},
		Gap:       time.Second, KeepFor: 7 * 24 * time.Hour, Throttled: []int{http.StatusForbidden},
	}
}

// Client asks Open Library. Its keys are the ids of works.
type Client struct{ Line *provider.Line }

var _ provider.Catalogue = Client{}

// Kinds has audiobooks, each of which is found as its book.
func (Client) Kinds() []provider.Kind { return []provider.Kind{provider.Book, provider.Audiobook} }

// Test makes one small request.
func (c Client) Test(ctx context.Context) error {
	_, err := Client{c.Line.Fresh()}.find(ctx, url.Values{"q": {"isbn:9780441013593"}})
	return err
}

var (
	workPattern   = regexp.MustCompile(`^OL[1-9][0-9]{0,11}W$`)
	authorPattern = regexp.MustCompile(`^/authors/OL[1-9][0-9]{0,11}A$`)
)

// workID returns the id in a key such as "/works/OL1W", or nothing if it is not a work's.
func workID(key string) string { return workPattern.FindString(strings.TrimPrefix(key, "/works/")) }

func newRecord(kind provider.Kind, id, title string) provider.Record {
	record := provider.Record{Key: id, Kind: kind, PageURL: "https://openlibrary.org/works/" + id}
	record.Title = provider.Text(title)
	field.SetID(&record.Facts, format.OpenLibraryID, id)
	return record
}

// setCover takes the first of covers that has not been withdrawn, which -1 marks.
func setCover(record *provider.Record, covers ...int64) {
	if i := slices.IndexFunc(covers, func(id int64) bool { return id > 0 }); i >= 0 {
		// Without the query, a missing cover is a blank picture.
		const address = "https://covers.openlibrary.org/b/id/%d-%s.jpg?default=false"
		record.CoverURL, record.ThumbnailURL = fmt.Sprintf(address, covers[i], "L"), fmt.Sprintf(address, covers[i], "M")
	}
}
