package tagwrite

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
)

// Field names a part of format.Facts. Each format.Role and format.IDType is one too.
type Field string

// The fields besides roles and identifiers.
const (
	Title          Field = "title"
	Album          Field = "album"
	Year           Field = "year"
	Genre          Field = "genre"
	Description    Field = "description"
	Publisher      Field = "publisher"
	Series         Field = "series"
	SeriesPosition Field = "series_position"
	Position       Field = "position"
	Season         Field = "season"
	Disc           Field = "disc"
)

func (f Field) isID() bool {
	return strings.HasSuffix(string(f), "_id") || slices.Contains([]format.IDType{format.ISBN, format.ASIN, format.ISRC}, format.IDType(f))
}

// place points to where facts keep the field, or is nil for a role or an identifier.
func (f Field) place(facts *format.Facts) any {
	return map[Field]any{
		Title: &facts.Title, Album: &facts.Album, Description: &facts.Description, Publisher: &facts.Publisher, Series: &facts.Series,
		Year: &facts.Year, Disc: &facts.Disc, Season: &facts.Season, Genre: &facts.Genres,
		Position: &facts.Position, SeriesPosition: &facts.SeriesPosition,
	}[f]
}

// Of returns the field's values as text, or none.
func (f Field) Of(facts *format.Facts) []string {
	var text string
	switch place := f.place(facts).(type) {
	case *[]string:
		return slices.Clone(*place)
	case *string:
		text = *place
	case *int:
		if *place != 0 {
			text = strconv.Itoa(*place)
		}
	case **int:
		if *place != nil {
			text = strconv.Itoa(**place)
		}
	case **float64:
		if *place != nil {
			text = strconv.FormatFloat(**place, 'f', -1, 64)
		}
	default:
		if !f.isID() {
			return facts.Names(format.Role(f))
		}
		text = facts.IDs[format.IDType(f)]
	}
	if text == "" {
		return nil
	}
	return []string{text}
}

// Set is the reverse of Of. It changes no slice or map that facts may share.
func (f Field) Set(facts *format.Facts, values []string) {
	text := first(values)
	number, err := strconv.ParseFloat(text, 64)
	switch place := f.place(facts).(type) {
	case *[]string:
		*place = append([]string(nil), values...)
	case *string:
		*place = text
	case *int:
		*place = int(number)
	case **int:
		if *place = nil; err == nil {
			*place = new(int(number))
		}
	case **float64:
		if *place = nil; err == nil {
			*place = &number
		}
	default:
		if f.isID() {
			setID(facts, format.IDType(f), text)
			return
		}
		others := slices.DeleteFunc(slices.Clone(facts.Credits), func(c format.Credit) bool { return c.Role == format.Role(f) })
		for _, name := range values {
			others = append(others, format.Credit{Role: format.Role(f), Name: name})
		}
		facts.Credits = append([]format.Credit(nil), others...)
	}
}

func setID(facts *format.Facts, kind format.IDType, value string) {
	ids := map[format.IDType]string{}
	maps.Copy(ids, facts.IDs)
	if ids[kind] = value; value == "" {
		delete(ids, kind)
	}
	if facts.IDs = ids; len(ids) == 0 {
		facts.IDs = nil
	}
}

// same allows for white space, which each format treats in its own way.
func (f Field) same(a, b []string) bool {
	if f == Field(format.Illustrator) { // ComicInfo lists them craft by craft
		a, b = slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b))
	}
	return slices.EqualFunc(a, b, func(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) })
}

// Edit gives fields their new values. No values removes a field.
type Edit map[Field][]string

func (e Edit) has(field Field) bool {
	_, found := e[field]
	return found
}

// fields puts a series before the place in it, which means nothing alone.
func (e Edit) fields() []Field {
	fields := slices.Sorted(maps.Keys(e))
	if i := slices.Index(fields, Series); i > 0 {
		fields = slices.Insert(slices.Delete(fields, i, i+1), 0, Series)
	}
	return fields
}

// Changes returns the part of the edit that differs from facts, as text that every format can hold.
func (e Edit) Changes(facts *format.Facts) Edit {
	changes := Edit{}
	for name, given := range e {
		var values []string
		for _, value := range given {
			if value = tidy(name, value); value != "" && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
		if !name.same(values, name.Of(facts)) {
			changes[name] = values
		}
	}
	return changes
}

func tidy(name Field, value string) string {
	value = strings.Map(func(r rune) rune {
		if r == 0xfffe || r == 0xffff || r == 0xfeff || unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, value)
	if name == Description {
		return field.Paragraphs(field.UnixLines(value))
	}
	return field.Line(value)
}

// explains reports whether the edit, and nothing else, is what sets after apart from before.
func (e Edit) explains(before, after format.Facts) bool {
	for field, values := range e {
		if !field.same(field.Of(&after), values) {
			return false
		}
		field.Set(&before, nil)
		field.Set(&after, nil)
	}
	for _, facts := range []*format.Facts{&before, &after} {
		facts.Credits = slices.SortedStableFunc(slices.Values(facts.Credits), func(a, b format.Credit) int {
			return strings.Compare(string(a.Role), string(b.Role))
		})
	}
	return reflect.DeepEqual(before, after)
}

func first(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return values[0]
}
