// Package catalog stores what the household owns: Works, their Editions and
// files, the Series they stand in, the people credited, and which Works are Ready.
package catalog

import (
	"slices"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/library"
)

// Type is what a Work is.
type Type string

// The types of Work. A show holds seasons, a season episodes, an album tracks.
const (
	Movie     Type = "movie"
	Show      Type = "show"
	Season    Type = "season"
	Episode   Type = "episode"
	Video     Type = "video"
	Album     Type = "album"
	Track     Type = "track"
	Audiobook Type = "audiobook"
	Book      Type = "book"
	Comic     Type = "comic"
)

// AllTypes lists every type.
func AllTypes() []Type {
	return []Type{Movie, Show, Season, Episode, Video, Album, Track, Audiobook, Book, Comic}
}

// TopLevelTypes lists the types that stand on a shelf by themselves.
func TopLevelTypes() []Type { return []Type{Movie, Show, Video, Album, Audiobook, Book, Comic} }

// TypesOf lists the top-level types that a library of that kind holds.
func TypesOf(kind library.Kind) []Type {
	switch kind {
	case library.Movies:
		return []Type{Movie}
	case library.TV:
		return []Type{Show}
	case library.Music, library.OtherAudio:
		return []Type{Album}
	case library.Audiobooks:
		return []Type{Audiobook}
	case library.Books, library.Comics, library.OtherReading:
		return []Type{Book, Comic}
	default:
		return []Type{Video}
	}
}

// TypesIn lists the top-level types of an area.
func TypesIn(area household.Area) []Type {
	return slices.DeleteFunc(TopLevelTypes(), func(t Type) bool { return t.Area() != area })
}

// Area returns the part of Alcove in which the type is found.
func (t Type) Area() household.Area {
	switch t {
	case Album, Track, Audiobook:
		return household.Listen
	case Book, Comic:
		return household.Read
	default:
		return household.Watch
	}
}

// Container reports whether the type holds other Works rather than files to play.
func (t Type) Container() bool { return t == Show || t == Season || t == Album }

// MediaType returns the broader class within which Series are told apart.
func (t Type) MediaType() string {
	switch t {
	case Movie:
		return "Movies"
	case Show, Season, Episode:
		return "TV"
	case Album, Track:
		return "Music"
	case Audiobook:
		return "Audiobooks"
	case Book:
		return "Books"
	case Comic:
		return "Comics"
	default:
		return "Videos"
	}
}

// SeasonTitle is what a season of that number is called.
func SeasonTitle(number int) string {
	if number == 0 {
		return "Specials"
	}
	return "Season " + strconv.Itoa(number)
}

// Schema describes the type in the API.
func (Type) Schema(huma.Registry) *huma.Schema {
	schema := &huma.Schema{Type: huma.TypeString}
	for _, t := range AllTypes() {
		schema.Enum = append(schema.Enum, string(t))
	}
	return schema
}
