// Package wikidata is the client of Wikidata, which links works to their series, people and worlds.
package wikidata

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/provider"
)

// ID names the service.
const ID = "wikidata"

// batchSize is the most ids or titles that one call may name.
const batchSize = 50

// Service describes Wikidata.
func Service() provider.Service {
	return provider.Service{
		ID: ID, Name: "Wikidata", Home: "https://www.wikidata.org", BaseURL: "https://www.wikidata.org",
		Gives:  "Links titles to their series, people, adaptations and fictional worlds.",
		Sends:  "Catalogue numbers, and sometimes a title or a name.",
		Credit: "Data from Wikidata, which is in the public domain (CC0).",
		// Wikimedia allows 200 requests a minute over all its sites, and this is half.
		Gap: 600 * time.Millisecond, KeepFor: 7 * 24 * time.Hour,
	}
}

// Client asks Wikidata.
type Client struct{ Line *provider.Line }

// Test makes one small request.
func (c Client) Test(ctx context.Context) error {
	_, err := Client{c.Line.Fresh()}.Search(ctx, "book", 1)
	return err
}

func request(query url.Values) provider.Request {
	query.Set("format", "json")
	return provider.Request{Path: "/w/api.php", Query: query}
}

var qidPattern = regexp.MustCompile(`^Q[1-9][0-9]{0,9}$`)

// IsQID reports whether id could name an item.
func IsQID(id string) bool { return qidPattern.MatchString(id) }

// CompareQIDs orders items by number, which is by age.
func CompareQIDs(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

// PageURL is where a person can read an item.
func PageURL(qid string) string { return "https://www.wikidata.org/wiki/" + url.PathEscape(qid) }

// wellFormed returns the QIDs among ids, in order and each once.
func wellFormed(ids []string) []string {
	return distinct(slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !IsQID(id) }))
}

// distinct removes repeats in place.
func distinct(values []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(values, func(value string) bool {
		repeat := seen[value]
		seen[value] = true
		return repeat
	})
}
