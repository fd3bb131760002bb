// Package lrclib is the client of LRCLIB, a library of lyrics.
package lrclib

import (
	"cmp"
	"context"
	"math"
	"net/url"
	"regexp"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/provider"
)

// ID names the service.
const ID = "lrclib"

const (
	// slackSeconds is how far two copies of one recording may differ in length.
	slackSeconds = 3
	// maxLyricsBytes is far more than any song needs.
	maxLyricsBytes = 64 << 10
)

// Service describes LRCLIB.
func Service() provider.Service {
	return provider.Service{
		ID: ID, Name: "LRCLIB", Home: "https://lrclib.net", BaseURL: "https://lrclib.net/api",
		Gives:  "Lyrics for songs, often timed to the music.",
		Sends:  "A song's title and artist.",
		Credit: "Lyrics from LRCLIB.",
		Gap:    500 * time.Millisecond, KeepFor: 24 * time.Hour,
	}
}

// Client asks LRCLIB.
type Client struct{ Line *provider.Line }

// Lyrics is one version of a song's words. Text is LRC if it is Timed.
type Lyrics struct {
	ID, Text string
	Timed    bool
}

// Test makes one small request.
func (c Client) Test(ctx context.Context) error {
	_, err := Client{c.Line.Fresh()}.Find(ctx, "Amazing Grace", "Judy Collins", "", 0)
	return err
}

// Find returns the lyrics that fit a song: timed ones first, then those of its
// album, then the nearest in length. Zero seconds is an unknown length.
func (c Client) Find(ctx context.Context, title, artist, album string, seconds float64) ([]Lyrics, error) {
	if title, artist = provider.Text(title), provider.Text(artist); title == "" || artist == "" {
		return nil, nil
	}
	var reply songs
	// The album is left out, since one recording is on many.
	if err := c.Line.Ask(ctx, provider.Request{Path: "/search", Query: url.Values{"track_name": {title}, "artist_name": {artist}}}, &reply); err != nil {
		return nil, err
	}
	distance := func(s song) float64 {
		if seconds <= 0 {
			return 0
		}
		return math.Abs(s.Duration - seconds)
	}
	elsewhere := func(s song) int {
		if fold.Key(s.AlbumName) == fold.Key(album) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(reply, func(a, b song) int { return cmp.Or(elsewhere(a)-elsewhere(b), cmp.Compare(distance(a), distance(b))) })
	var timed, plain []Lyrics
	seen := map[string]bool{}
	for _, s := range reply {
		lyrics := s.lyrics()
		if s.Instrumental || lyrics.Text == "" || seen[lyrics.Text] || distance(s) > slackSeconds || !s.is(title, artist) {
			continue
		}
		if seen[lyrics.Text] = true; lyrics.Timed {
			timed = append(timed, lyrics)
		} else {
			plain = append(plain, lyrics)
		}
	}
	return slices.Concat(timed, plain), nil
}

type songs []song

func (list *songs) Check() error {
	return provider.Expect(*list != nil && !slices.ContainsFunc(*list, func(s song) bool { return s.ID <= 0 }), "list of songs")
}

type song struct {
	ID                               int64
	TrackName, ArtistName, AlbumName string
	Duration                         float64
	Instrumental                     bool
	PlainLyrics, SyncedLyrics        string
}

// lyrics are not Prose, which would cut a long song short and take the timings of words for markup.
func (s song) lyrics() Lyrics {
	timed := field.Paragraphs(s.SyncedLyrics)
	text := cmp.Or(timed, field.Paragraphs(s.PlainLyrics))
	if len(text) > maxLyricsBytes {
		return Lyrics{}
	}
	return Lyrics{provider.Serial(s.ID), text, timed != ""}
}

var (
	// asidePattern finds what is added to a title without making it another song.
	asidePattern = regexp.MustCompile(`(?i)\s*[(\[][^)\]]*\b(?:remaster|feat\b|ft\b|explicit|mono\b|stereo\b)[^)\]]*[)\]]| - [^-]*remaster.*$`)
	// guestsPattern finds where the first artist of several ends.
	guestsPattern = regexp.MustCompile(`(?i)[,;/]| (?:&|and|with|feat\.?|ft\.?|featuring) `)
)

func (s song) is(title, artist string) bool {
	bare := func(name string) string { return fold.Key(asidePattern.ReplaceAllString(name, "")) }
	lead := func(names string) string { return fold.Key(guestsPattern.Split(names, 2)[0]) }
	return bare(s.TrackName) == bare(title) && (fold.Key(s.ArtistName) == fold.Key(artist) || lead(s.ArtistName) == lead(artist))
}
