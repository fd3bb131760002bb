package provider

import (
	"encoding/json"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

// WikiFault is the error that MediaWiki's API puts in a reply whose status is 200.
type WikiFault struct {
	Code string
	// ID is the entity at fault, if one is.
	ID string
}

// Err returns the Failure that it stands for, or nil if there is no fault.
func (f *WikiFault) Err() error {
	switch {
	case f == nil:
		return nil
	case f.Code == "maxlag", f.Code == "ratelimited":
		return Throttled()
	default:
		return Refused("refused the request (" + Shorten(Text(f.Code), 60) + ")")
	}
}

// WikiMap is an object from MediaWiki, which may write an empty one as a list.
type WikiMap[T any] map[string]T

// UnmarshalJSON takes "[]" for "{}".
func (m *WikiMap[T]) UnmarshalJSON(data []byte) error {
	if string(data) == "[]" {
		return nil
	}
	return json.Unmarshal(data, (*map[string]T)(m))
}

// IsWikiTitle reports whether a page could be called so. A bar would ask for two pages, and dots climb a path.
func IsWikiTitle(title string) bool {
	const maxBytes = 255
	return strings.Trim(title, ". _") != "" && len(title) <= maxBytes && utf8.ValidString(title) &&
		!strings.ContainsAny(title, "#<>[]|{}") && !strings.ContainsFunc(title, unicode.IsControl)
}

// WikiPath escapes a page's title as one segment of a path.
func WikiPath(title string) string { return url.PathEscape(strings.ReplaceAll(title, " ", "_")) }
