package titles

import (
	"maps"
	"slices"
	"strconv"

	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/filename"
)

// How far each sort of evidence is trusted. Someone wrote a sidecar on purpose;
// tags come with the file; a name is a guess.
const (
	sidecarConfidence = 0.96
	firmTagConfidence = 0.95
	tagConfidence     = 0.90
	nameConfidence    = 0.50
)

// say claims values for a field. Sources must speak strongest first: once one has,
// a weaker claim from the same file could never win, and is not kept.
func (e *Evidence) say(source metadata.Source, field metadata.Field, values ...string) {
	if len(values) == 0 || e.value(field) != "" {
		return
	}
	confidence := tagConfidence
	switch {
	case source == metadata.Sidecar:
		confidence = sidecarConfidence
	case source == metadata.FileName:
		confidence = nameConfidence
	case field == creditField(format.Author) || field.Bridge():
		confidence = firmTagConfidence
	}
	for _, value := range values {
		if field == creditField(format.Author) || field == creditField(format.Translator) {
			value = filename.GivenNameFirst(value) // as catalogues write them
		}
		if value != "" {
			e.Claims = append(e.Claims, metadata.Claim{Field: field, Value: value, Source: source, Confidence: confidence})
		}
	}
}

// value returns what has been said first of a field, or "".
func (e *Evidence) value(field metadata.Field) string {
	for i := range e.Claims {
		if e.Claims[i].Field == field {
			return e.Claims[i].Value
		}
	}
	return ""
}

// sayAbout claims the descriptive facts, which mean the same for any type of title.
func (e *Evidence) sayAbout(source metadata.Source, facts *format.Facts) {
	e.say(source, metadata.Description, facts.Description)
	e.say(source, metadata.Tagline, facts.Tagline)
	e.say(source, metadata.Year, whole(facts.Year))
	e.say(source, metadata.Language, facts.Language)
	e.say(source, metadata.Publisher, facts.Publisher)
	e.say(source, metadata.ContentRating, facts.ContentRating)
	e.say(source, metadata.Genre, facts.Genres...)
	if facts.RightToLeft {
		e.say(source, metadata.ReadingDirection, metadata.RightToLeft)
	}
}

// sayAll claims all that facts say of the title itself, but not its place among others.
func (e *Evidence) sayAll(source metadata.Source, facts *format.Facts) {
	if facts == nil {
		return
	}
	if title := usable(facts.Title); title != "" && e.value(metadata.Title) == "" {
		e.say(source, metadata.Title, title)
		e.say(source, metadata.SortTitle, facts.SortTitle)
	}
	e.say(source, metadata.OriginalTitle, facts.OriginalTitle)
	e.sayAbout(source, facts)
	for _, credit := range facts.Credits {
		e.say(source, creditField(credit.Role), facts.Names(credit.Role)...)
	}
	e.sayIDs(source, facts.IDs)
}

func (e *Evidence) sayIDs(source metadata.Source, ids map[format.IDType]string) {
	for _, idType := range slices.Sorted(maps.Keys(ids)) {
		e.say(source, metadata.Field(idType), ids[idType])
	}
}

// saySeries claims a Series and the place in it together, since one source's
// number means nothing in another's Series.
func (e *Evidence) saySeries(source metadata.Source, series string, position *float64) {
	if series != "" && e.value(metadata.Series) == "" {
		e.say(source, metadata.Series, series)
		e.say(source, metadata.SeriesPosition, number(position))
	}
}

// usable returns a title, or "" if it says nothing.
func usable(title string) string {
	if title == "" || filename.IsPlaceholder(title) {
		return ""
	}
	return title
}

func whole(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func number(n *float64) string {
	if n == nil {
		return ""
	}
	return strconv.FormatFloat(*n, 'f', -1, 64)
}
