// Package field turns values as people and tagging programs type them (names,
// lists, numbers, dates and identifiers) into the forms that format.Facts holds.
package field

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/format"
)

const (
	// maxListed bounds the credits or the genres kept from one file.
	maxListed = 1000
	// maxSplit bounds the items taken from one list.
	maxSplit = 100
	// maxLineBytes is far more than any title or name needs.
	maxLineBytes = 16 << 10
)

// Line returns text as one trimmed line of valid UTF-8, with runs of white space
// closed up and control characters dropped. The result shares no memory with
// text, so keeping it does not keep a whole document.
func Line(text string) string {
	var line strings.Builder
	line.Grow(min(len(text), maxLineBytes))
	gap := false
	for _, r := range text {
		switch {
		case line.Len() >= maxLineBytes:
			return line.String()
		case unicode.IsSpace(r):
			gap = line.Len() > 0
		case unicode.IsControl(r), r == '\ufeff', r == utf8.RuneError:
		default:
			if gap {
				line.WriteByte(' ')
				gap = false
			}
			line.WriteRune(r)
		}
	}
	return line.String()
}

// UnixLines returns text with Windows and old Macintosh line ends made "\n".
func UnixLines(text string) string {
	// A file converted to Windows line ends twice has two returns to a line.
	for _, ending := range []string{"\r\r\n", "\r\n", "\r"} {
		text = strings.ReplaceAll(text, ending, "\n")
	}
	return text
}

// Paragraphs tidies each line as Line does, and keeps at most one blank line between two.
func Paragraphs(text string) string {
	var tidy strings.Builder
	separator := ""
	for line := range strings.Lines(UnixLines(text)) {
		if line = Line(line); line != "" {
			tidy.WriteString(separator)
			tidy.WriteString(line)
			separator = "\n"
		} else if separator != "" {
			separator = "\n\n"
		}
	}
	return tidy.String()
}

// First returns the first of values that is not empty once tidied by Line.
func First(values ...string) string {
	for _, value := range values {
		if line := Line(value); line != "" {
			return line
		}
	}
	return ""
}

// Split cuts a list at any of the characters in separators. "Jr." and its like
// stay with the name that they follow.
func Split(list, separators string) []string {
	var items []string
	count := 0
	for item := range strings.FieldsFuncSeq(Line(list), func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if count++; count > maxSplit {
			break
		}
		item = strings.TrimSpace(item)
		switch {
		case len(items) > 0 && isNameSuffix(item):
			items[len(items)-1] += ", " + item
		case item != "":
			items = append(items, item)
		}
	}
	return items
}

// Authors splits a book's list of authors, at semicolons and at the ampersands by
// which Calibre joins full names. "Ann & Tom Reed" stays whole, as do commas,
// which more often turn one name round than part two.
func Authors(list string) []string {
	var authors []string
	for _, item := range Split(list, ";") {
		names := strings.Split(item, " & ")
		if slices.ContainsFunc(names, func(name string) bool { return !strings.Contains(name, " ") }) {
			names = []string{item}
		}
		authors = append(authors, names...)
	}
	return authors[:min(len(authors), maxSplit)]
}

func isNameSuffix(word string) bool {
	switch strings.ToLower(strings.TrimSuffix(word, ".")) {
	case "jr", "sr", "ii", "iii", "iv", "phd", "ph.d", "inc", "ltd":
		return true
	}
	return false
}

// Known returns text as Line does, or nothing if it is a program's word for a missing value.
func Known(text string) string {
	text = Line(text)
	if strings.EqualFold(text, "unknown") || strings.EqualFold(text, "n/a") {
		return ""
	}
	return text
}

// AddCredits credits each of names in role, once.
func AddCredits(facts *format.Facts, role format.Role, names ...string) {
	for _, name := range names {
		credit := format.Credit{Role: role, Name: Known(name)}
		if credit.Name != "" && len(facts.Credits) < maxListed && !slices.Contains(facts.Credits, credit) {
			facts.Credits = append(facts.Credits, credit)
		}
	}
}

// AddGenres adds each of genres, once.
func AddGenres(facts *format.Facts, genres ...string) {
	for _, genre := range genres {
		if genre = Known(genre); genre != "" && len(facts.Genres) < maxListed && !slices.Contains(facts.Genres, genre) {
			facts.Genres = append(facts.Genres, genre)
		}
	}
}
