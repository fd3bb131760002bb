package metadata

import (
	"cmp"
	"math"
	"strconv"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format"
)

// detailsOf turns a Work's values into what the catalogue lists it by. A Work
// with no year takes its parent's, and is never rated below its parent.
func detailsOf(t catalog.Type, values Values, parent *catalog.Entry) catalog.Details {
	d := catalog.Details{
		Title:         cmp.Or(values.One(Title), "Untitled"),
		SortTitle:     values.One(SortTitle),
		OriginalTitle: values.One(OriginalTitle),
		Description:   values.One(Description),
		Edition:       values.One(Edition),
		Series:        values.One(Series),
		SeriesYear:    values.whole(SeriesYear),
		Position:      values.number(positionField(t)),
		Volume:        values.number(Volume),
		Disc:          values.whole(DiscNumber),
		Year:          values.whole(Year),
		RatingAge:     access.RatingAge(values.One(ContentRating)),
		Creators:      values.All(Field(creatorRole(t))),
	}
	for _, role := range roles {
		for _, name := range values.All(Field(role)) {
			d.Credits = append(d.Credits, format.Credit{Role: role, Name: name})
		}
	}
	if parent != nil {
		d.Year = cmp.Or(d.Year, parent.Year)
		d.RatingAge = max(d.RatingAge, parent.RatingAge)
	}
	return d
}

func positionField(t catalog.Type) Field {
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

// creatorRole is the credit that goes under a title on a shelf.
func creatorRole(t catalog.Type) format.Role {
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

func (vs Values) number(field Field) *float64 {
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

func (vs Values) whole(field Field) int {
	if number := vs.number(field); number != nil {
		return int(*number)
	}
	return 0
}
