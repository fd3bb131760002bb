package provider

import (
	"errors"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/language"
)

// Expect is the usual Check: a reply that lacks what every real one has is Nonsense.
func Expect(present bool, what string) error {
	if !present {
		return Nonsense("it has no %s", what)
	}
	return nil
}

// Found makes the outcome of a Get into that of a Search, for which ErrAbsent is no error.
func Found(record Record, err error) ([]Record, error) {
	if err != nil {
		return nil, UnlessAbsent(err)
	}
	return []Record{record}, nil
}

// UnlessAbsent returns err, or nil if it is ErrAbsent.
func UnlessAbsent(err error) error {
	if errors.Is(err, ErrAbsent) {
		return nil
	}
	return err
}

// Year is that of the first of dates to show one, or zero.
func Year(dates ...string) int {
	year, _ := field.Year(dates...) // an unclear date is no date
	return year
}

// Subtag returns the two-letter subtag of a language, however named, or nothing if it has none.
func Subtag(name string) string {
	if subtag := language.Primary(name); len(subtag) == 2 {
		return subtag
	}
	return ""
}

// AddCredits credits each of names from a reply in role, once.
func (r *Record) AddCredits(role format.Role, names ...string) {
	for _, name := range names {
		field.AddCredits(&r.Facts, role, Text(name))
	}
}

// AddGenres adds each of genres from a reply, once.
func (r *Record) AddGenres(genres ...string) {
	for _, genre := range genres {
		field.AddGenres(&r.Facts, Text(genre))
	}
}

// AddAlternateTitle keeps a title from a reply, unless the record has it already.
func (r *Record) AddAlternateTitle(title string) {
	const most = 50
	if title = Text(title); title != "" && title != r.Title && len(r.AlternateTitles) < most && !slices.Contains(r.AlternateTitles, title) {
		r.AlternateTitles = append(r.AlternateTitles, title)
	}
}

// PlaceInSeries names a book's series, and puts its position where that kind of book keeps it.
func (r *Record) PlaceInSeries(name, position string) {
	switch r.Series = Text(name); {
	case r.Series == "":
	case r.Kind == Audiobook:
		r.SeriesPosition = field.Count(position)
	default:
		r.Position = field.Count(position)
	}
}

// Listed joins those of parts that are not blank with commas, each once.
func Listed(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part = Text(part); part != "" && !slices.Contains(kept, part) {
			kept = append(kept, part)
		}
	}
	return Text(strings.Join(kept, ", "))
}

// OutOfTen rescales a rating whose best is top. One off the scale is none.
func OutOfTen(rating, top float64) float64 {
	if rating > 0 && rating <= top {
		return rating * (10 / top)
	}
	return 0
}
