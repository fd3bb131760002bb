package tmdb

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/provider"
)

// Season returns the episodes of one season of a show.
func (c Client) Season(ctx context.Context, showKey string, number int) ([]provider.Record, error) {
	if !provider.IsSerial(showKey) {
		return nil, provider.ErrAbsent
	}
	if number < 0 {
		return nil, nil
	}
	var reply season
	below := "/season/" + strconv.Itoa(number)
	if err := c.askAbout(ctx, "/tv", showKey, below, url.Values{}, &reply); err != nil {
		return nil, provider.UnlessAbsent(err)
	}
	var records []provider.Record
	for _, e := range reply.Episodes {
		record := c.record(provider.Episode, e.entry)
		record.Season, record.Position = new(number), new(float64(e.Number))
		record.Year, record.DurationSeconds = provider.Year(e.Aired), max(e.Runtime, 0)*60
		record.PageURL = site + "/tv/" + showKey + below + "/episode/" + strconv.Itoa(e.Number)
		record.CoverURL, record.ThumbnailURL = pictureURL("original", e.Still), pictureURL("w300", e.Still)
		credit(&record, e.Crew, e.Guests)
		records = append(records, record)
	}
	return records, nil
}

type season struct{ Episodes []episode }

func (s *season) Check() error {
	return provider.Expect(s.Episodes != nil && !slices.ContainsFunc(s.Episodes, func(e episode) bool { return e.ID <= 0 }), "list of episodes")
}

type episode struct {
	entry
	Number  int    `json:"episode_number"`
	Aired   string `json:"air_date"`
	Still   string `json:"still_path"`
	Runtime float64
	Crew    []person
	Guests  []person `json:"guest_stars"`
}

// Series returns a collection, with its films in order of release. Those with no date yet come last.
func (c Client) Series(ctx context.Context, key string) (provider.Record, format.IDType, error) {
	var reply collection
	if err := c.askAbout(ctx, "/collection", key, "", url.Values{}, &reply); err != nil {
		return provider.Record{}, "", err
	}
	series := c.record(provider.Film, reply.entry)
	// Collections are numbered apart from films, so its number is no film's identifier.
	series.IDs, series.PageURL = nil, site+"/collection/"+series.Key
	const undated = "9999"
	slices.SortStableFunc(reply.Parts, func(a, b entry) int { return cmp.Compare(cmp.Or(a.Released, undated), cmp.Or(b.Released, undated)) })
	series.Parts = c.records(provider.Film, reply.Parts)
	for i := range series.Parts {
		part := &series.Parts[i]
		part.Series, part.SeriesKey, part.Position = series.Title, series.Key, new(float64(i+1))
	}
	series.PartCount = len(series.Parts)
	return series, format.TMDBID, nil
}

type collection struct {
	entry
	Parts entries
}

func (c *collection) Check() error { return cmp.Or(c.entry.Check(), c.Parts.check()) }
