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
	// Disabled providers are passed over in the lists.
	Disabled []Source
}

// DefaultPriorities names the provider that is best at each thing.
func DefaultPriorities() Priorities {
	const (
		apple       Source = "apple"
		comicVine   Source = "comic_vine"
		musicBrainz Source = "musicbrainz"
		openLibrary Source = "open_library"
		tmdb        Source = "tmdb"
		tvMaze      Source = "tvmaze"
		wikipedia   Source = "wikipedia"
	)
	music, appleOnly := []Source{musicBrainz, apple}, []Source{apple}
	tv, file := []Source{tvMaze, tmdb, Wikidata}, []Source{theFile}
	return Priorities{
		ByMediaType: map[string]map[Field][]Source{
			catalog.Track.MediaType(): {
				Title: music, Field(format.Artist): music, Field(format.AlbumArtist): music, Year: music,
				TrackNumber: appleOnly, DiscNumber: appleOnly, Genre: appleOnly,
			},
			catalog.Movie.MediaType():   {Series: {tmdb, Wikidata}, SeriesPosition: {tmdb, Wikidata}},
			catalog.Episode.MediaType(): {SeasonNumber: tv, EpisodeNumber: tv},
			catalog.Comic.MediaType(): {
				SeriesPosition:       {comicVine, Wikidata},
				Field(format.Author): file, Field(format.Illustrator): file, Field(format.Translator): file,
			},
		},
		Global: map[Field][]Source{
			Description:   {wikipedia, apple, tmdb, tvMaze, comicVine, openLibrary},
			Cover:         {apple, tmdb, musicBrainz},
			Rating:        {apple, tmdb},
			Tagline:       {tmdb},
			ContentRating: {tmdb},
		},
	}
}

func (p Priorities) listFor(t catalog.Type, field Field) []Source {
	return slices.DeleteFunc(slices.Concat(p.ByMediaType[t.MediaType()][field], p.Global[field]),
		func(source Source) bool { return slices.Contains(p.Disabled, source) })
}
