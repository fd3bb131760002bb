package tmdb

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/wikidata"
)

const (
	maxCast = 20
	// homeCountry's ratings are written bare, and stand in where another country has none.
	homeCountry = "US"
)

// Get returns a film or a show, in one request.
func (c Client) Get(ctx context.Context, kind provider.Kind, key string) (provider.Record, error) {
	ratings := "release_dates"
	if kind == provider.Show {
		ratings = "content_ratings"
	}
	var d details
	terms := url.Values{"append_to_response": {"external_ids,credits,alternative_titles," + ratings}}
	if err := c.askAbout(ctx, sectionOf(kind), key, "", terms, &d); err != nil {
		return provider.Record{}, err
	}
	record := c.record(kind, d.entry)
	record.Tagline, record.DurationSeconds = provider.Text(d.Tagline), max(d.Runtime, 0)*60
	record.ContentRating = cmp.Or(d.contentRating(c.Line.Country), d.contentRating(homeCountry))
	if makers := slices.Concat(d.Networks, d.Companies); len(makers) > 0 {
		record.Publisher = provider.Text(makers[0].Name)
	}
	if d.Collection.ID > 0 {
		record.Series, record.SeriesKey = provider.Text(d.Collection.Name), provider.Serial(d.Collection.ID)
	}
	field.SetID(&record.Facts, format.IMDbID, cmp.Or(d.IMDb, d.External.IMDb))
	field.SetID(&record.Facts, format.TVDBID, provider.Serial(d.External.TVDB))
	if wikidata.IsQID(d.External.Wikidata) {
		field.SetID(&record.Facts, format.WikidataID, d.External.Wikidata)
	}
	for _, genre := range d.Genres {
		record.AddGenres(genre.Name)
	}
	for _, other := range slices.Concat(d.Alternatives.Titles, d.Alternatives.Results) {
		record.AddAlternateTitle(other.Title)
	}
	credit(&record, d.Credits.Crew, d.Credits.Cast)
	return record, nil
}

type details struct {
	entry
	Tagline          string
	Runtime          float64
	IMDb             string `json:"imdb_id"`
	Genres, Networks []named
	Companies        []named `json:"production_companies"`
	Collection       named   `json:"belongs_to_collection"`
	Credits          struct{ Cast, Crew []person }
	External         struct {
		IMDb     string `json:"imdb_id"`
		TVDB     int64  `json:"tvdb_id"`
		Wikidata string `json:"wikidata_id"`
	} `json:"external_ids"`
	// A film's are under Titles, and a show's under Results.
	Alternatives struct{ Titles, Results []struct{ Title string } } `json:"alternative_titles"`
	FilmRatings  struct{ Results []countryRating }                  `json:"release_dates"`
	ShowRatings  struct{ Results []countryRating }                  `json:"content_ratings"`
}

type named struct {
	ID   int64
	Name string
}

type person struct{ Name, Job string }

type countryRating struct {
	Country  string `json:"iso_3166_1"`
	Rating   string
	Releases []struct {
		Certification string
		Type          int
	} `json:"release_dates"`
}

// contentRating prefers that of the cinema release, since a disc's may be for another cut.
func (d *details) contentRating(country string) string {
	const inCinemas = 3
	rating := ""
	for _, r := range slices.Concat(d.FilmRatings.Results, d.ShowRatings.Results) {
		if r.Country != country {
			continue
		}
		cinema, other := "", provider.Text(r.Rating)
		for _, release := range r.Releases {
			certification := provider.Text(release.Certification)
			if other = cmp.Or(other, certification); release.Type == inCinemas {
				cinema = cmp.Or(cinema, certification)
			}
		}
		rating = cmp.Or(rating, cinema, other)
	}
	if rating == "" || country == homeCountry {
		return rating
	}
	return country + ":" + rating
}

func credit(record *provider.Record, crew, cast []person) {
	for _, p := range crew {
		switch p.Job {
		case "Director":
			record.AddCredits(format.Director, p.Name)
		case "Screenplay", "Writer", "Teleplay":
			record.AddCredits(format.Screenwriter, p.Name)
		case "Producer":
			record.AddCredits(format.Producer, p.Name)
		case "Original Music Composer":
			record.AddCredits(format.Composer, p.Name)
		}
	}
	for _, p := range cast[:min(len(cast), maxCast)] {
		record.AddCredits(format.CastMember, p.Name)
	}
}
