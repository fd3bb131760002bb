package tmdb

import (
	"cmp"
	"slices"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/provider"
)

// entry is what every list says of a film, a show or a collection.
type entry struct {
	ID                    int64
	Title, Name, Overview string
	OriginalTitle         string   `json:"original_title"`
	OriginalName          string   `json:"original_name"`
	Released              string   `json:"release_date"`
	FirstAired            string   `json:"first_air_date"`
	Poster                string   `json:"poster_path"`
	Backdrop              string   `json:"backdrop_path"`
	Rating                float64  `json:"vote_average"`
	Countries             []string `json:"origin_country"`
}

func (e *entry) Check() error { return provider.Expect(e.ID > 0 && e.Title+e.Name != "", "title") }

type entries []entry

func (list entries) check() error {
	return provider.Expect(list != nil && !slices.ContainsFunc(list, func(e entry) bool { return e.ID <= 0 }), "list of titles")
}

func (c Client) records(kind provider.Kind, list entries) []provider.Record {
	var records []provider.Record
	for _, e := range list {
		records = append(records, c.record(kind, e))
	}
	return records
}

// record leaves Language empty: the one in which a film was made says nothing of a copy's.
func (c Client) record(kind provider.Kind, e entry) provider.Record {
	key := provider.Serial(e.ID)
	record := provider.Record{
		Key: key, Kind: kind, TextLanguage: c.Line.Language, Rating: provider.OutOfTen(e.Rating, 10),
		Note: provider.Listed(e.Countries...), PageURL: site + sectionOf(kind) + "/" + key,
		CoverURL: pictureURL(coverSize, e.Poster), ThumbnailURL: pictureURL("w185", e.Poster), BackdropURL: pictureURL(backdropSize, e.Backdrop),
		Facts: format.Facts{
			Title: provider.Text(cmp.Or(e.Title, e.Name)), Description: provider.Prose(e.Overview), Year: provider.Year(e.Released, e.FirstAired),
		},
	}
	if original := provider.Text(cmp.Or(e.OriginalTitle, e.OriginalName)); original != record.Title {
		record.OriginalTitle = original
	}
	field.SetID(&record.Facts, format.TMDBID, key)
	return record
}
