package metadata

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format"
)

// detailsOf turns a Work's values into what the catalogue lists it by. A Work
// with no year takes its parent's, and is never rated below its parent.
func detailsOf(t catalog.Type, claims []Claim, values Values, parent *catalog.Entry) catalog.Details {
	d := catalog.Details{
		Title:           cmp.Or(values.One(Title), "Untitled"),
		SortTitle:       values.One(SortTitle),
		OriginalTitle:   values.One(OriginalTitle),
		Description:     values.One(Description),
		Edition:         values.One(Edition),
		Series:          seriesNames(claims, values),
		AlternateTitles: values.All(AlternateTitle),
		Genres:          values.All(Genre),
		Moods:           slices.Concat(values.All(Vibe), values.All("mood")),
		QID:             values.One(Field(format.WikidataID)),
		Position:        values.Number(PositionField(t)),
		Volume:          values.Number(Volume),
		Disc:            values.Whole(DiscNumber),
		Year:            values.Whole(Year),
		RatingAge:       ratingAge(claims, values.Of(ContentRating)),
		Creators:        values.All(Field(CreatorRole(t))),
	}
	if values.Of(Title).Source == Person && values.Of(SortTitle).Source != Person {
		d.SortTitle = "" // it was the old title's
	}
	for _, role := range roles {
		credited := values.Of(Field(role))
		for i, name := range credited.Values {
			d.Credits = append(d.Credits, catalog.Credit{Role: role, Name: name, QID: credited.qid(i)})
		}
	}
	if parent != nil {
		d.Year = cmp.Or(d.Year, parent.Year)
		d.RatingAge = max(d.RatingAge, parent.RatingAge)
	}
	return d
}

// ratingAge is that of the strictest version, where files that are trusted alike differ: any of them can be played.
func ratingAge(claims []Claim, winner Value) int {
	age := access.Unrated
	for _, claim := range claims {
		if claim.Field == ContentRating && claim.Source == winner.Source && (winner.Source.fromFile() || claim.Value == winner.Values[0]) {
			age = max(age, access.RatingAge(claim.Value))
		}
	}
	return age
}

// PositionField is the field that numbers a Work of that type.
func PositionField(t catalog.Type) Field {
	switch t {
	case catalog.Season:
		return SeasonNumber
	case catalog.Episode:
		return EpisodeNumber
	case catalog.Track:
		return TrackNumber
	default:
		return SeriesPosition
	}
}

// CreatorRole is the credit that goes under a title on a shelf.
func CreatorRole(t catalog.Type) format.Role {
	switch t {
	case catalog.Album:
		return format.AlbumArtist
	case catalog.Track:
		return format.Artist
	case catalog.Movie, catalog.Episode:
		return format.Director
	default:
		return format.Author
	}
}

// Number returns a field's value as a number, or nil.
func (vs Values) Number(field Field) *float64 {
	text := vs.One(field)
	if text == "" {
		return nil
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(number) || math.Abs(number) > math.MaxInt32 {
		return nil
	}
	return &number
}

// Whole returns a field's value as a whole number, or 0.
func (vs Values) Whole(field Field) int {
	if number := vs.Number(field); number != nil {
		return int(*number)
	}
	return 0
}
