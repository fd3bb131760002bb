package filename_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format/filename"
)

// Every title and person in this package's tests is invented.

func parse(kind, path string) filename.Name {
	switch kind {
	case "movies":
		return filename.Film(path)
	case "tv":
		return filename.Episode(path, nil)
	case "comics":
		return filename.Comic(path)
	case "audiobooks":
		return filename.Audiobook(path)
	case "books":
		return filename.Book(path)
	case "music":
		return filename.Track(path)
	}
	return filename.Video(path)
}

// describe spells out every field that is set, so a table row also says what must be absent.
func describe(n filename.Name) string {
	var fields []string
	add := func(isSet bool, layout string, value any) {
		if isSet {
			fields = append(fields, fmt.Sprintf(layout, value))
		}
	}
	add(n.Title != "", "%s", n.Title)
	add(n.Series != "", "in %s", n.Series)
	add(n.Album != "", "on %s", n.Album)
	add(n.Year != 0, "%d", n.Year)
	if n.Season != nil {
		add(true, "season %d", *n.Season)
	}
	add(n.Episodes != nil && !n.Absolute, "episodes %v", n.Episodes)
	add(n.Absolute, "absolute %v", n.Episodes)
	add(n.AirDate != "", "aired %s", n.AirDate)
	if n.Volume != nil {
		add(true, "volume %g", *n.Volume)
	}
	if n.Position != nil {
		add(true, "#%g", *n.Position)
	}
	add(n.Part != 0, "part %d", n.Part)
	add(n.Edition != "", "edition %s", n.Edition)
	add(n.Extra, "extra %s", n.ExtraTitle)
	add(n.Creators != nil, "by %s", strings.Join(n.Creators, " + "))
	add(n.Narrators != nil, "read by %s", strings.Join(n.Narrators, " + "))
	for _, kind := range slices.Sorted(maps.Keys(n.IDs)) {
		add(true, "%s", string(kind)+" "+n.IDs[kind])
	}
	return strings.Join(fields, " | ")
}

type row struct{ path, want string }

func check(t *testing.T, kind string, rows []row) {
	t.Helper()
	for _, r := range rows {
		if got := describe(parse(kind, r.path)); got != r.want {
			t.Errorf("%s\n got %s\nwant %s", r.path, got, r.want)
		}
	}
}

func checkPredicate(t *testing.T, predicate func(string) bool, yes, no []string) {
	t.Helper()
	for _, text := range slices.Concat(yes, no) {
		if got := predicate(text); got != slices.Contains(yes, text) {
			t.Errorf("%q gave %t", text, got)
		}
	}
}

func TestNamesAreReadableHoweverTheDiskSpellsThem(t *testing.T) {
	check(t, "movies", []row{
		{"Caf\xe9 Noir (2010).mkv", "Café Noir | 2010"},
		{"Cafe\u0301 Noir (2010).mkv", "Café Noir | 2010"},
		{"Salt\tRoad\u00a0(2010).MKV", "Salt Road | 2010"},
		{"塩の道（２０１０）.mkv", "塩の道 | 2010"},
		{"", ""},
	})
}

func TestDiscFolder(t *testing.T) {
	for name, want := range map[string]string{
		"CD1":                      " 1",
		"disk 002":                 " 2",
		"Disc Two":                 " 2",
		"CD 1 of 3":                " 1",
		"Disc 3 - The Late Years":  " 3",
		"Salt Road (Disc 02)":      "Salt Road 2",
		"Salt Road (2010) - CD2":   "Salt Road (2010) 2",
		"Salt Road [Диск 4]":       "Salt Road 4",
		"Disco 2000":               "no",
		"Discography":              "no",
		"The Golden Disc (1958)":   "no",
		"ABCD 2":                   "no",
		"Disc 1 Jockeys Never Die": "no",
	} {
		got := "no"
		if rest, disc, ok := filename.DiscFolder(name); ok {
			got = fmt.Sprintf("%s %d", rest, disc)
		}
		if got != want {
			t.Errorf("%s gave %q, want %q", name, got, want)
		}
	}
}

func TestLooksLikeRelease(t *testing.T) {
	checkPredicate(t, filename.LooksLikeRelease, []string{
		"Salt.Road.2010.1080p.BluRay.x264-GRP", "Salt Road 720p", "Salt.Road.2010", "Tides.S01E02.Ebb", "Salt Road DVDRip",
		"Encoded by someone", "www.example.org", "https://example.test/films", "Visit example.com", "saltroad.mkv",
	}, []string{
		"Salt Road", "Salt Road (2010)", "The French Proper", "Dr. Marsh vs. Mr. Reed", "S.A.L.T.", "2010", "Web of Salt", "",
	})
}

func TestIsPlaceholder(t *testing.T) {
	checkPredicate(t, filename.IsPlaceholder, []string{
		"VTS_01_1", "title_t00", "Track 01", "untitled", "Unknown", "Unknown Artist", "AudioTrack 12", "00001", "Piste 3",
		"No Title", "VIDEO_TS", "9f86d081884c7d659a2feaa0c55ad015", "123e4567-e89b-12d3-a456-426614174000",
		"q7Rk2mZp9Lw4Xc8Tb", "---", " ", "",
	}, []string{
		"Salt Road", "1917", "Track of the Heron", "The Unknown Shore", "Chapter 1: Ebb", "塩", "Disc", "X",
	})
}
