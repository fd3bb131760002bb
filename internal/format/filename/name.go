// Package filename works out what a file is from its path alone.
//
// A path is slash-separated, relative to its library folder, and may hold any
// bytes. Results are valid UTF-8 and fit to display: case and punctuation are
// kept, and dots and underscores become spaces where they separate words.
//
// Every parser works the same way. It splits a name into tokens (tokens.go),
// looks for landmarks such as a year, S01E02 or a release word (vocabulary.go),
// takes the text before the first landmark as the title (display.go), and lets
// the folders supply what the file's own name lacks.
package filename

import "github.com/alcove-library/alcove/internal/format"

// Name is what a path says. A zero field means that the path does not say.
type Name struct {
	// Title is that of the film, book, episode, issue or track.
	Title string
	// Series is the show, comic series or book series, without its year.
	Series string
	// Year is the film's, book's, comic's or album's; for an episode, the show's.
	Year int

	// Season is 0 for specials.
	Season *int
	// Episodes lists every episode that the file covers, with ranges expanded.
	Episodes []int
	// Absolute reports that Episodes count from the start of the show.
	Absolute bool
	// AirDate is YYYY-MM-DD.
	AirDate string

	// Position is the issue, chapter, place in a series or track number.
	Position *float64
	// Volume is a comic's.
	Volume *float64
	// Part is the number of a stacked file or of a disc.
	Part int
	// Edition is spelled as in the path.
	Edition string

	// Extra marks a trailer, sample, featurette or the like, called ExtraTitle.
	// Title, Year and Series then name the film or show that it belongs to.
	Extra      bool
	ExtraTitle string

	// Creators are authors or artists, given name first.
	Creators  []string
	Narrators []string
	Album     string

	// IDs are the film's, show's, book's or video's in outside catalogues.
	IDs map[format.IDType]string
}

// addIDs keeps an identifier that is already known, so the nearest one wins.
func (n *Name) addIDs(ids map[format.IDType]string) {
	for kind, id := range ids {
		n.addID(kind, id)
	}
}

func (n *Name) addID(kind format.IDType, id string) {
	if n.IDs == nil {
		n.IDs = map[format.IDType]string{}
	}
	if n.IDs[kind] == "" {
		n.IDs[kind] = id
	}
}
