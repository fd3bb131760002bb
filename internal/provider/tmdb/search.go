package tmdb

import (
	"cmp"
	"context"
	"net/url"
	"strconv"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/provider"
)

// Search goes by TMDB's id, then IMDb's or TVDB's, then title and year, then title alone.
func (c Client) Search(ctx context.Context, query provider.Query) ([]provider.Record, error) {
	if found, err := provider.Found(c.Get(ctx, query.Kind, query.IDs[format.TMDBID])); err != nil || found != nil {
		return found, err
	}
	for _, idType := range []format.IDType{format.IMDbID, format.TVDBID} {
		if found, err := c.find(ctx, query.Kind, idType, query.IDs[idType]); err != nil || found != nil {
			return found, err
		}
	}
	title := provider.Text(query.Title)
	if title == "" {
		return nil, nil
	}
	found, err := c.named(ctx, query.Kind, title, query.Year)
	if err == nil && found == nil && query.Year > 0 {
		return c.named(ctx, query.Kind, title, 0)
	}
	return found, err
}

func (c Client) find(ctx context.Context, kind provider.Kind, idType format.IDType, id string) ([]provider.Record, error) {
	if id = provider.CleanID(idType, id); id == "" {
		return nil, nil
	}
	source := "imdb_id"
	if idType == format.TVDBID {
		source = "tvdb_id"
	}
	var reply findReply
	if err := c.ask(ctx, "/find/"+id, url.Values{"external_source": {source}}, &reply); err != nil {
		return nil, err
	}
	list := reply.Films
	if kind == provider.Show {
		list = reply.Shows
	}
	records := c.records(kind, list)
	for i := range records {
		field.SetID(&records[i].Facts, idType, id)
	}
	return records, nil
}

func (c Client) named(ctx context.Context, kind provider.Kind, title string, year int) ([]provider.Record, error) {
	terms := url.Values{"query": {title}}
	switch {
	case year <= 0:
	case kind == provider.Show:
		terms.Set("first_air_date_year", strconv.Itoa(year))
	default:
		terms.Set("year", strconv.Itoa(year))
	}
	var reply searchReply
	if err := c.ask(ctx, "/search"+sectionOf(kind), terms, &reply); err != nil {
		return nil, err
	}
	return c.records(kind, reply.Results), nil
}

type searchReply struct{ Results entries }

func (r *searchReply) Check() error { return r.Results.check() }

type findReply struct {
	Films entries `json:"movie_results"`
	Shows entries `json:"tv_results"`
}

func (r *findReply) Check() error { return cmp.Or(r.Films.check(), r.Shows.check()) }
