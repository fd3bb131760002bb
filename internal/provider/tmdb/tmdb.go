// Package tmdb is the client of The Movie Database, a catalogue of films and shows.
package tmdb

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/provider"
)

// ID names the service.
const ID = "tmdb"

const site = "https://www.themoviedb.org"

// Service describes TMDB.
func Service() provider.Service {
	return provider.Service{
		ID: ID, Name: "TMDB", Home: site, BaseURL: "https://api.themoviedb.org/3", KeyURL: site + "/settings/api",
		Gives:     "Identifies films, shows and episodes, with descriptions, cast, age ratings and artwork.",
		Sends:     "A film's or show's catalogue number, or its title and year, and your language and country.",
		Credit:    "This product uses the TMDB API but is not endorsed or certified by TMDB.",
		FileHosts: []string{"image.tmdb.org"},
		Gap:       100 * time.Millisecond, KeepFor: 3 * 24 * time.Hour,
	}
}

// Client asks TMDB, with either its API key or its read access token.
type Client struct{ Line *provider.Line }

var (
	_ provider.Catalogue    = Client{}
	_ provider.Seasons      = Client{}
	_ provider.SeriesLister = Client{}
	_ provider.Gallery      = Client{}
)

// Kinds has films and shows.
func (Client) Kinds() []provider.Kind { return []provider.Kind{provider.Film, provider.Show} }

// Test makes one small request, which needs the key.
func (c Client) Test(ctx context.Context) error {
	return Client{c.Line.Fresh()}.ask(ctx, "/configuration", url.Values{}, &configuration{})
}

type configuration struct {
	Images struct {
		BaseURL string `json:"base_url"`
	}
}

func (c *configuration) Check() error {
	return provider.Expect(c.Images.BaseURL != "", "configuration")
}

func (c Client) ask(ctx context.Context, endpoint string, terms url.Values, reply provider.Reply, absent ...int) error {
	request := provider.Request{Path: endpoint, Query: terms, Absent: absent}
	terms.Set("language", c.Line.Language+"-"+c.Line.Country)
	// A token has parts joined by dots, and a key is hexadecimal.
	if strings.Contains(c.Line.Key, ".") {
		request.Header = http.Header{"Authorization": {"Bearer " + c.Line.Key}}
	} else {
		terms.Set("api_key", c.Line.Key)
	}
	return c.Line.Ask(ctx, request, reply)
}

// askAbout asks for an entry, or for something below it.
func (c Client) askAbout(ctx context.Context, section, key, below string, terms url.Values, reply provider.Reply) error {
	if !provider.IsSerial(key) {
		return provider.ErrAbsent
	}
	return c.ask(ctx, section+"/"+key+below, terms, reply, http.StatusNotFound)
}

// sectionOf is where a kind is, both in the API and on the site.
func sectionOf(kind provider.Kind) string {
	if kind == provider.Show {
		return "/tv"
	}
	return "/movie"
}

var picturePattern = regexp.MustCompile(`^/[\w-]+\.\w+$`)

func pictureURL(size, file string) string {
	if !picturePattern.MatchString(file) {
		return ""
	}
	return "https://image.tmdb.org/t/p/" + size + file
}
