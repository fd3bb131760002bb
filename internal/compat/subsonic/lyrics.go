package subsonic

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/feature/music"
	"github.com/alcove-library/alcove/internal/feature/search"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

type line struct {
	Start *int64 `json:"start,omitempty" xml:"start,attr,omitempty"`
	Value string `json:"value" xml:",chardata"`
}

type structuredLyrics struct {
	Language string `json:"lang" xml:"lang,attr"`
	Synced   bool   `json:"synced" xml:"synced,attr"`
	Artist   string `json:"displayArtist,omitempty" xml:"displayArtist,attr,omitempty"`
	Title    string `json:"displayTitle" xml:"displayTitle,attr"`
	Lines    []line `json:"line" xml:"line"`
}

// lyricsOf leaves out a text that cannot be read: the song plays without it.
func (s *server) lyricsOf(r *request, shelf *music.Shelf, song music.Song) ([]structuredLyrics, error) {
	texts, err := shelf.LyricsOf(song)
	all := []structuredLyrics{}
	for _, text := range texts {
		track, untimed, err := s.Streams.Text(r.ctx, r.Viewer, text.TextTrackID)
		if _, worded := errors.AsType[*problem.Problem](err); worded {
			continue
		} else if err != nil {
			return nil, err
		}
		lyrics := structuredLyrics{cmp.Or(text.Language, "und"), untimed == nil, strings.Join(song.Creators, ", "), song.Title, nil}
		for _, cue := range track.Cues {
			lyrics.Lines = append(lyrics.Lines, line{new(cue.Start.Milliseconds()), cue.Text})
		}
		if untimed != nil {
			for words := range strings.Lines(strings.TrimSpace(*untimed)) {
				lyrics.Lines = append(lyrics.Lines, line{Value: strings.TrimSpace(words)})
			}
		}
		if len(lyrics.Lines) > 0 {
			all = append(all, lyrics)
		}
	}
	return all, err
}

func (s *server) getLyricsBySongID(r *request) (*answer, error) {
	shelf, song, err := r.song("id")
	if err != nil {
		return nil, err
	}
	all, err := s.lyricsOf(r, shelf, song)
	return answering("lyricsList", struct {
		All []structuredLyrics `json:"structuredLyrics" xml:"structuredLyrics"`
	}{all}, err)
}

func (s *server) getLyrics(r *request) (*answer, error) {
	type lyrics struct {
		Artist string `json:"artist,omitempty" xml:"artist,attr,omitempty"`
		Title  string `json:"title,omitempty" xml:"title,attr,omitempty"`
		Value  string `json:"value" xml:",chardata"`
	}
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	title, artist := r.text("title"), r.text("artist")
	ids, err := r.pager(shelf, title+" "+artist, search.ByWord).Titles(maxInList, catalog.Track)
	songs, failure := shelf.Songs(ids...)
	for _, song := range slices.DeleteFunc(songs, func(song music.Song) bool { return fold.Key(song.Title) != fold.Key(title) }) {
		if all, err := s.lyricsOf(r, shelf, song); len(all) > 0 || err != nil {
			first, err := music.One(all, err)
			return answering("lyrics", lyrics{first.Artist, first.Title, strings.Join(each(first.Lines, func(l line) string { return l.Value }), "\n")}, err)
		}
	}
	return answering("lyrics", lyrics{}, cmp.Or(err, failure))
}
