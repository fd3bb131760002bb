package metadata

import (
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format"
)

// theFile stands in a list for whatever the title's own files say.
const theFile Source = "file"

// Priorities is the cascade's second tier: for some fields, whose word to take first.
type Priorities struct {
	// ByMediaType is asked before Global. Its keys are catalog.Type.MediaType.
	ByMediaType map[string]map[Field][]Source
	Global      map[Field][]Source
}

// DefaultPriorities names the provider that is best at each thing.
func DefaultPriorities() Priorities {
	const (
		apple       Source = "apple"
		audnexus    Source = "audnexus"
		comicVine   Source = "comic_vine"
		musicBrainz Source = "musicbrainz"
		openLibrary Source = "open_library"
		tmdb        Source = "tmdb"
		tvMaze      Source = "tvmaze"
		wikipedia   Source = "wikipedia"
	)
	music := []Source{musicBrainz, apple}
	file := []Source{theFile}
	descriptions := []Source{wikipedia, apple, audnexus, tmdb, tvMaze, comicVine, openLibrary}
	return Priorities{
		ByMediaType: map[string]map[Field][]Source{
			catalog.Track.MediaType(): {
				Title: music, Field(format.Artist): music, Field(format.AlbumArtist): music, Year: music, Genre: {apple},
			},
			// A catalogue lists a cast by billing, and Wikidata in no order.
			catalog.Movie.MediaType():   {Field(format.CastMember): {tmdb}},
			catalog.Episode.MediaType(): {Field(format.CastMember): {tmdb, tvMaze}},
			catalog.Comic.MediaType(): {
				Field(format.Author): file, Field(format.Illustrator): file, Field(format.Translator): file,
			},
		},
		Global: map[Field][]Source{
			Description:    descriptions,
			DescriptionURL: descriptions,
			// Wikidata's genres are too fine to browse by.
			Genre:         {theFile, tmdb, tvMaze, apple, audnexus, musicBrainz},
			Rating:        {apple, tmdb},
			Tagline:       {tmdb},
			ContentRating: {tmdb},
		},
	}
}

func (p Priorities) listFor(t catalog.Type, field Field) []Source {
	return slices.Concat(p.ByMediaType[t.MediaType()][field], p.Global[field])
}
