package sidecar

import (
	"regexp"
	"sync"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
)

// titleLink has one group for each catalogue. It is compiled at first use and never changed.
var titleLink = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)imdb\.[a-z.]{2,6}/(?:[a-z-]{2,5}/)?title(?:/tt|\?)(\d+)` +
		`|themoviedb\.org/(?:movie|tv)/(\d+)` +
		`|thetvdb\.com/(?:dereferrer/series/|(?:index\.php)?\?tab=series&(?:amp;)?id=)(\d+)`)
})

// readLinks records the first link to each catalogue.
func readLinks(facts *format.Facts, text string) {
	// Release notes are a few pages long, and a search is slow enough to need a bound.
	const maxSearchedBytes, maxLinks = 1 << 20, 20
	for _, link := range titleLink().FindAllStringSubmatch(text[:min(len(text), maxSearchedBytes)], maxLinks) {
		field.SetID(facts, format.IMDbID, "tt"+link[1])
		field.SetID(facts, format.TMDBID, link[2])
		field.SetID(facts, format.TVDBID, link[3])
	}
}
