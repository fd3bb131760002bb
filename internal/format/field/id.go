package field

import (
	"strings"

	"github.com/alcove-library/alcove/internal/format"
)

// SetID records an identifier in its usual form. The first of each type stands,
// and a value that cannot be of its type is passed over.
func SetID(facts *format.Facts, kind format.IDType, value string) {
	if value = normalID(kind, Line(value)); value == "" || facts.IDs[kind] != "" {
		return
	}
	if facts.IDs == nil {
		facts.IDs = map[format.IDType]string{}
	}
	facts.IDs[kind] = value
}

func normalID(kind format.IDType, value string) string {
	const upperCase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	valid := !strings.Contains(value, " ")
	switch kind {
	case format.ISBN:
		return isbn(value)
	case format.ASIN:
		value = strings.ToUpper(value)
		valid = len(value) == 10 && madeOf(value, digits+upperCase)
	case format.IMDbID:
		value = strings.ToLower(value)
		number, prefixed := strings.CutPrefix(value, "tt")
		valid = prefixed && isSerial(number)
	case format.WikidataID:
		value = strings.ToUpper(value)
		number, prefixed := strings.CutPrefix(value, "Q")
		valid = prefixed && isSerial(number)
	case format.TMDBID, format.TVDBID, format.GoodreadsID, format.ComicVineID:
		valid = isSerial(value)
	case format.MusicBrainzRecordingID, format.MusicBrainzReleaseID, format.MusicBrainzReleaseGroup:
		value = strings.ToLower(value)
		valid = len(value) == 36 && madeOf(value, digits+"abcdef-")
	}
	if !valid {
		return ""
	}
	return value
}

func madeOf(value, characters string) bool { return strings.Trim(value, characters) == "" }

func isSerial(value string) bool { return madeOf(value, digits) && !madeOf(value, "0") }

// isbn returns value without label or hyphens, or nothing if its check digit is wrong.
func isbn(value string) string {
	value = strings.ToUpper(value[strings.LastIndexByte(value, ':')+1:])
	value = strings.Map(func(r rune) rune {
		if strings.ContainsRune("- ‐‑–", r) {
			return -1
		}
		return r
	}, value)
	value = strings.TrimPrefix(value, "ISBN")
	sum := 0
	switch {
	case len(value) == 13 && isSerial(value) && (value[:3] == "978" || value[:3] == "979"):
		for i, digit := range value {
			sum += int(digit-'0') * (1 + i%2*2)
		}
		sum %= 10
	case len(value) == 10 && isSerial(strings.TrimSuffix(value, "X")):
		for i, digit := range value {
			sum += strings.IndexRune(digits+"X", digit) * (10 - i)
		}
		sum %= 11
	default:
		return ""
	}
	if sum != 0 {
		return ""
	}
	return value
}
