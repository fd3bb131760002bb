package filing

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/filename"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// fact is one thing that a path says.
type fact struct {
	what, said string
	// known is the catalogue's value for it.
	known metadata.Value
}

// loses names a fact that the catalogue has from a file's present path alone, and that a scan would not read in the new one.
func (t Template) loses(s Subject, to string) string {
	if s.Pinned || to == s.Path {
		return ""
	}
	after := t.factsIn(s, to)
	for i, before := range t.factsIn(s, s.Path) {
		if before.said == "" || before.known.Source != metadata.FileName {
			continue
		}
		now := fold.Key(after[i].said)
		if now != fold.Key(before.said) && (now == "" || now != fold.Key(strings.Join(before.known.Values, " "))) {
			return before.what
		}
	}
	return ""
}

// factsIn reads a path as a scan does. For one Subject it returns the same facts, in the same order, whatever the path.
func (t Template) factsIn(s Subject, file string) []fact {
	whole := func(n int) string { return strings.TrimPrefix(strconv.Itoa(n), "0") }
	number := func(n *float64) string {
		if n == nil {
			return ""
		}
		return strconv.FormatFloat(*n, 'f', -1, 64)
	}
	// A name always has the say in these.
	named := metadata.Value{Source: metadata.FileName}
	ofVideo := func(n filename.Name) []fact {
		if s.Edition.Extra {
			return []fact{{"standing as an extra", strconv.FormatBool(n.Extra), named}}
		}
		return []fact{{"standing as the title itself", strconv.FormatBool(n.Extra), named}, {"edition", n.Edition, named}, {"part", whole(n.Part), named}}
	}
	var n filename.Name
	var facts []fact
	switch t.Kind {
	case library.Movies:
		n = filename.Film(file)
		facts = append(ofVideo(n), fact{"title", n.Title, s.Top.Of(metadata.Title)})
	case library.TV:
		n = filename.Episode(file, filename.NewSiblings([]string{path.Base(file)}))
		facts = append(ofVideo(n), fact{"show", n.Series, s.Top.Of(metadata.Title)}, fact{"date", n.AirDate, named})
		if !s.Edition.Extra {
			season := "1"
			if n.Season != nil {
				season = strconv.Itoa(*n.Season)
			} else if n.AirDate != "" || len(n.Episodes) == 0 {
				season = ""
			}
			numbered := s.Own.Of(metadata.EpisodeNumber)
			numbered.Values = []string{fmt.Sprint(s.Episodes)}
			facts = append(facts, fact{"episode", strings.Trim(fmt.Sprint(n.Episodes), "[]"), numbered}, fact{"title", n.Title, s.Own.Of(metadata.Title)},
				fact{"season", season, metadata.Value{Source: metadata.FileName, Values: []string{s.Season}}})
		}
	case library.Music:
		n = filename.Track(file)
		facts = []fact{
			{"title", n.Title, s.Own.Of(metadata.Title)}, {"album", n.Album, s.Top.Of(metadata.Title)},
			{"track number", number(n.Position), s.Own.Of(metadata.TrackNumber)},
			{"artist", strings.Join(n.Creators, " "), s.Own.Of(metadata.Field(format.Artist))},
		}
	case library.Comics:
		n = filename.Comic(file)
		facts = []fact{
			{"series", n.Series, s.Own.Of(metadata.Series)}, {"issue", number(n.Position), s.Own.Of(metadata.SeriesPosition)},
			{"volume", number(n.Volume), s.Own.Of(metadata.Volume)}, {"title", n.Title, s.Own.Of(metadata.Title)},
		}
	default:
		if n = filename.Book(file); t.Kind == library.Audiobooks {
			n = filename.Audiobook(file)
		}
		facts = []fact{
			{"title", n.Title, s.Own.Of(metadata.Title)}, {"authors", strings.Join(n.Creators, " "), s.Own.Of(metadata.Field(format.Author))},
			{"narrator", strings.Join(n.Narrators, " "), s.Own.Of(metadata.Field(format.Narrator))},
			{"series", n.Series, s.Own.Of(metadata.Series)}, {"place in its series", number(n.Position), s.Own.Of(metadata.SeriesPosition)},
		}
	}
	facts = append(facts, fact{"year", whole(n.Year), s.Top.Of(metadata.Year)})
	for _, id := range []format.IDType{format.IMDbID, format.TMDBID, format.TVDBID, format.ISBN, format.ASIN} {
		facts = append(facts, fact{"identifier", n.IDs[id], s.Top.Of(metadata.Field(id))})
	}
	return facts
}
