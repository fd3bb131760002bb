package comicvine

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/provider"
)

const (
	pageSize = 100
	// maxPages is enough for the longest weeklies but a few, and spares the hour's allowance.
	maxPages = 30
	// maxRuns is how many runs of one name are looked into.
	maxRuns = 3
)

// Search goes by Comic Vine's id, or else finds the likeliest runs by name and
// the issue in each. No request names the issue, so that a whole run costs as
// much of the 200 requests an hour as one issue does.
func (c Client) Search(ctx context.Context, query provider.Query) ([]provider.Record, error) {
	if found, err := provider.Found(c.Get(ctx, query.Kind, query.IDs[format.ComicVineID])); err != nil || found != nil {
		return found, err
	}
	name := cmp.Or(query.Series, query.Title)
	words := provider.Words(name)
	if words == "" {
		return nil, nil
	}
	var runs volumes
	terms := url.Values{"query": {words}, "resources": {"volume"}, "limit": {strconv.Itoa(pageSize)}, "field_list": {volumeFields}}
	if err := c.ask(ctx, "/search/", terms, &envelope{into: &runs}); err != nil {
		return nil, err
	}
	number := issueNumber(query)
	var records []provider.Record
	for _, run := range likeliest(runs, name, query, number) {
		found, err := c.issues(ctx, run, &number)
		if err != nil {
			return nil, err
		}
		records = append(records, found...)
	}
	return records, nil
}

// startYear is the year that a tagger has put in place of a volume's number, if one has.
func startYear(query provider.Query) int {
	return provider.Year(strconv.Itoa(int(*cmp.Or(query.Volume, new(0.0)))))
}

// issueNumber follows the service, to which a collected volume is an issue and a book on its own is the first.
func issueNumber(query provider.Query) float64 {
	switch {
	case query.Position != nil:
		return *query.Position
	case query.Volume != nil && startYear(query) == 0:
		return *query.Volume
	}
	return 1
}

// likeliest keeps only the runs of exactly that name, if there are any. Among
// equals, the service's order stands.
func likeliest(runs volumes, name string, query provider.Query, number float64) volumes {
	key := fold.Key(name)
	if exact := slices.DeleteFunc(slices.Clone(runs), func(v volume) bool { return fold.Key(v.Name) != key }); len(exact) > 0 {
		runs = exact
	}
	const tooShort, tooLate = 100, 1000
	year := cmp.Or(startYear(query), query.Year)
	misfit := func(v volume) (points int) {
		// A run may carry on an older one's numbers, so a short one is only less likely.
		if float64(v.Issues) < number {
			points = tooShort
		}
		switch began := v.year(); {
		case year == 0:
		case began == 0 || began > year+1:
			points += tooLate
		case began == startYear(query):
			return -1
		default:
			points += max(year-began, began-year)
		}
		return points
	}
	slices.SortStableFunc(runs, func(a, b volume) int { return misfit(a) - misfit(b) })
	return runs[:min(len(runs), maxRuns)]
}

// issues returns all of a run's, or those with one number, reading no further than the page that has it.
func (c Client) issues(ctx context.Context, run volume, number *float64) ([]provider.Record, error) {
	var records []provider.Record
	for page := range maxPages {
		list := issuesOf{volumeID: run.ID}
		reply := envelope{into: &list}
		err := c.ask(ctx, "/issues/", url.Values{
			"filter": {"volume:" + provider.Serial(run.ID)}, "sort": {"id:asc"}, "field_list": {issueFields},
			"limit": {strconv.Itoa(pageSize)}, "offset": {strconv.Itoa(page * pageSize)},
		}, &reply)
		if err != nil {
			return nil, err
		}
		for _, one := range list.issues {
			if record := one.record(run); number == nil || (record.Position != nil && *record.Position == *number) {
				records = append(records, record)
			}
		}
		if len(list.issues) < pageSize || (page+1)*pageSize >= reply.Total || (number != nil && records != nil) {
			break
		}
	}
	return records, nil
}
