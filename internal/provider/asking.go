package provider

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/google/uuid"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
)

// CleanID returns an identifier in its usual form, or nothing if it cannot be of its type.
func CleanID(kind format.IDType, value string) string {
	var facts format.Facts
	field.SetID(&facts, kind, value)
	return facts.IDs[kind]
}

// IsSerial reports whether a key is a positive number, written plainly.
func IsSerial(key string) bool {
	number, err := strconv.ParseInt(key, 10, 64)
	return err == nil && number > 0 && Serial(number) == key
}

// Serial writes a number from a reply as a key.
func Serial(number int64) string { return strconv.FormatInt(number, 10) }

// MBID returns a MusicBrainz identifier in its usual form, or nothing if the service would call it malformed.
func MBID(value string) string {
	value = CleanID(format.MusicBrainzReleaseID, value)
	if id, err := uuid.Parse(value); err != nil || id == uuid.Nil {
		return ""
	}
	return value
}

// Words reduces text to lower-case words, in which no search engine can find an
// operator. Accents and inner apostrophes stay, since an index may tell them apart.
func Words(text string) string {
	var words []string
	for word := range strings.FieldsFuncSeq(strings.ReplaceAll(strings.ToLower(Text(text)), "’", "'"), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) && r != '\''
	}) {
		if word = strings.Trim(word, "'"); word != "" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// Lead is the first name credited in the first of roles to have one.
func (q Query) Lead(roles ...format.Role) string {
	for _, role := range roles {
		if names := q.Names(role); len(names) > 0 {
			return Text(names[0])
		}
	}
	return ""
}
