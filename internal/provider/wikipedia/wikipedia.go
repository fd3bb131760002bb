// Package wikipedia is the client of Wikipedia, from which the openings of articles come.
package wikipedia

import (
	"context"
	"net/http"
	"time"

	"github.com/alcove-library/alcove/internal/provider"
)

// ID names the service.
const ID = "wikipedia"

const (
	summaryPath     = "/api/rest_v1/page/summary/"
	maxSummaryRunes = 1000
)

// Service describes Wikipedia.
func Service() provider.Service {
	return provider.Service{
		ID: ID, Name: "Wikipedia", Home: "https://www.wikipedia.org", BaseURL: "https://{language}.wikipedia.org",
		Gives:  "Short descriptions of titles, people and fictional worlds.",
		Sends:  "The names of articles.",
		Credit: "Text from Wikipedia, under the CC BY-SA licence.",
		// One language's site may redirect to another's name for it.
		FileHosts: []string{".wikipedia.org"},
		// A quarter of the 200 requests a minute that Wikimedia allows over all its sites.
		Gap: 1200 * time.Millisecond, KeepFor: 7 * 24 * time.Hour,
	}
}

// Client asks the Wikipedia of the lookup language.
type Client struct{ Line *provider.Line }

// Summary is the opening of an article, and the address by which to credit it.
type Summary struct{ Text, URL string }

// Test makes one small request.
func (c Client) Test(ctx context.Context) error {
	return provider.UnlessAbsent(c.Line.Fresh().Ask(ctx, provider.Request{Path: summaryPath + "Wikipedia"}, &page{}))
}

// Summary returns at most 1,000 characters of an article. A disambiguation page is ErrAbsent.
func (c Client) Summary(ctx context.Context, article string) (Summary, error) {
	if !provider.IsWikiTitle(article) {
		return Summary{}, provider.ErrAbsent
	}
	var reply page
	name := provider.WikiPath(article)
	if err := c.Line.Ask(ctx, provider.Request{Path: summaryPath + name, Absent: []int{http.StatusNotFound}}, &reply); err != nil {
		return Summary{}, err
	}
	text := provider.Shorten(provider.Prose(*reply.Extract), maxSummaryRunes)
	if text == "" {
		return Summary{}, provider.ErrAbsent
	}
	return Summary{text, "https://" + c.Line.Language + ".wikipedia.org/wiki/" + name}, nil
}

type page struct {
	Type    string
	Extract *string
}

func (p *page) Check() error {
	switch p.Type {
	case "disambiguation", "no-extract", "mainpage":
		return provider.ErrAbsent
	}
	return provider.Expect(p.Extract != nil, "summary")
}
