// Package tvmaze is the client of TVmaze, a catalogue of shows that needs no key.
package tvmaze

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/provider"
)

// ID names the service.
const ID = "tvmaze"

const site = "https://www.tvmaze.com"

// Service describes TVmaze.
func Service() provider.Service {
	return provider.Service{
		ID: ID, Name: "TVmaze", Home: site, BaseURL: "https://api.tvmaze.com",
		Gives:     "Identifies shows and episodes, with posters and descriptions in English.",
		Sends:     "A show's catalogue number or its title.",
		Credit:    "Television data from TVmaze, under the CC BY-SA licence.",
		FileHosts: []string{"static.tvmaze.com"},
		Gap:       600 * time.Millisecond, KeepFor: 24 * time.Hour,
	}
}

// Client asks TVmaze.
type Client struct{ Line *provider.Line }

var (
	_ provider.Catalogue = Client{}
	_ provider.Seasons   = Client{}
)

// Kinds has shows alone.
func (Client) Kinds() []provider.Kind { return []provider.Kind{provider.Show} }

// Test makes one small request.
func (c Client) Test(ctx context.Context) error {
	return c.Line.Fresh().Ask(ctx, provider.Request{Path: "/shows/1"}, &show{})
}

// Search goes by TVmaze's id, then IMDb's or TVDB's, then title.
func (c Client) Search(ctx context.Context, query provider.Query) ([]provider.Record, error) {
	if found, err := provider.Found(c.Get(ctx, query.Kind, query.IDs[format.TVmazeID])); err != nil || found != nil {
		return found, err
	}
	for _, by := range []struct {
		idType    format.IDType
		parameter string
	}{{format.IMDbID, "imdb"}, {format.TVDBID, "thetvdb"}} {
		if id := provider.CleanID(by.idType, query.IDs[by.idType]); id != "" {
			if found, err := provider.Found(c.show(ctx, "/lookup/shows", url.Values{by.parameter: {id}})); err != nil || found != nil {
				return found, err
			}
		}
	}
	title := provider.Text(query.Title)
	if title == "" {
		return nil, nil
	}
	var reply hits
	if err := c.Line.Ask(ctx, provider.Request{Path: "/search/shows", Query: url.Values{"q": {title}}}, &reply); err != nil {
		return nil, err
	}
	var records []provider.Record
	for _, h := range reply {
		records = append(records, h.Show.record())
	}
	return records, nil
}

// Get returns a show with its cast.
func (c Client) Get(ctx context.Context, _ provider.Kind, key string) (provider.Record, error) {
	if !provider.IsSerial(key) {
		return provider.Record{}, provider.ErrAbsent
	}
	return c.show(ctx, "/shows/"+key, url.Values{"embed": {"cast"}})
}

func (c Client) show(ctx context.Context, endpoint string, terms url.Values) (provider.Record, error) {
	var reply show
	if err := c.Line.Ask(ctx, provider.Request{Path: endpoint, Query: terms, Absent: []int{http.StatusNotFound}}, &reply); err != nil {
		return provider.Record{}, err
	}
	return reply.record(), nil
}

// Season picks from one answer that serves all of a show's seasons. The service
// does not number specials, so they have no Position.
func (c Client) Season(ctx context.Context, showKey string, number int) ([]provider.Record, error) {
	if !provider.IsSerial(showKey) {
		return nil, provider.ErrAbsent
	}
	var reply episodes
	request := provider.Request{Path: "/shows/" + showKey + "/episodes", Query: url.Values{"specials": {"1"}}, Absent: []int{http.StatusNotFound}}
	if err := c.Line.Ask(ctx, request, &reply); err != nil {
		return nil, provider.UnlessAbsent(err)
	}
	var records []provider.Record
	for _, e := range reply {
		if e.Number == nil {
			e.Season = 0
		}
		if e.Season == number {
			records = append(records, e.record())
		}
	}
	return records, nil
}
