package filename_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/alcove-library/alcove/internal/format/filename"
)

// checkSeeded runs the same cases every time, unless -rapid.seed asks for others.
func checkSeeded(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

func plainWords() []string {
	return []string{"Salt", "Heron", "Brüne", "Élan", "Дорога", "夜空海", "하늘별", "Pier", "Marsh"}
}

// trickyWords mean something to the parser elsewhere in a name.
func trickyWords() []string {
	return append(plainWords(), "French", "Remux", "Proper", "Bluray", "Web", "Season", "Episode", "Part", "Disc",
		"Trailer", "Sample", "Tome", "Chapter", "Complete", "Limited", "Extras", "Hulu", "Theme", "Title")
}

func drawTitle(t *rapid.T, label string, words []string) string {
	shape := rapid.SampledFrom([]string{"%", "% %", "The % %", "% of the %", "% & %", "%'s %", "% - %", "%, %!"}).Draw(t, label)
	for strings.Contains(shape, "%") {
		shape = strings.Replace(shape, "%", rapid.SampledFrom(words).Draw(t, label), 1)
	}
	return shape
}

func wantName(t *rapid.T, kind, path, want string) {
	if got := describe(parse(kind, path)); got != want {
		t.Fatalf("%s\n got %s\nwant %s", path, got, want)
	}
}

func TestTidyNamesKeepEveryWord(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		title, parent := drawTitle(t, "title", trickyWords()), drawTitle(t, "parent", trickyWords())
		year := rapid.IntRange(1900, 2030).Draw(t, "year")
		season, number := rapid.IntRange(0, 40).Draw(t, "season"), rapid.IntRange(1, 99).Draw(t, "number")
		dated := fmt.Sprintf("%s (%d)", parent, year)

		wantName(t, "movies", dated+"/"+dated+".mkv", fmt.Sprintf("%s | %d", parent, year))
		wantName(t, "tv", fmt.Sprintf("%s/Season %02d/%s - S%02dE%02d - %s.mkv", dated, season, dated, season, number, title),
			fmt.Sprintf("%s | in %s | %d | season %d | episodes [%d]", title, parent, year, season, number))
		wantName(t, "music", fmt.Sprintf("Ada Marsh/%s/%02d - %s.flac", dated, number, title),
			fmt.Sprintf("%s | on %s | %d | #%d | by Ada Marsh", title, parent, year, number))
		wantName(t, "audiobooks", fmt.Sprintf("Ada Marsh/%s/%s - Part %02d.mp3", title, title, number), title+" | by Ada Marsh")
	})
}

func TestComposedNamesParseBack(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		title := strings.Join(rapid.SliceOfN(rapid.SampledFrom(plainWords()), 1, 4).Draw(t, "title"), " ")
		series := drawTitle(t, "series", plainWords()) + " Tales"
		year := rapid.IntRange(1900, 2030).Draw(t, "year")
		season, number := rapid.IntRange(1, 40).Draw(t, "season"), rapid.IntRange(1, 99).Draw(t, "number")
		release := rapid.SampledFrom([]string{"720p HDTV x264-GRP", "PROPER 1080p WEB-DL", "FRENCH DVDRip XviD", "2160p UHD BluRay"}).Draw(t, "release")
		separator := rapid.SampledFrom([]string{" ", ".", "_"}).Draw(t, "separator")
		scene := func(layout string, values ...any) string {
			return strings.ReplaceAll(fmt.Sprintf(layout, values...), " ", separator)
		}

		wantName(t, "movies", scene("%s %d %s.mkv", title, year, release), fmt.Sprintf("%s | %d", title, year))
		wantName(t, "tv", scene("%s S%02dE%02d-E%02d %s.mkv", title, season, number, number+1, release),
			fmt.Sprintf("in %s | season %d | episodes [%d %d]", title, season, number, number+1))
		wantName(t, "comics", scene("%s v%02d c%03d.cbz", title, season, number), fmt.Sprintf("in %s | volume %d | #%d", title, season, number))
		wantName(t, "comics", fmt.Sprintf("%s (%d)/%s %03d (%d).cbz", series, year, series, number, year),
			fmt.Sprintf("in %s | %d | #%d", series, year, number))
		wantName(t, "books", fmt.Sprintf("Ada Marsh/%s/%d - %s (%d).epub", series, number, title, year),
			fmt.Sprintf("%s | in %s | %d | #%d | by Ada Marsh", title, series, year, number))
	})
}

// samplePaths gives a typical path for each kind of library.
func samplePaths() [][2]string {
	return [][2]string{
		{"movies", "Salt Road (2010) {tmdb-12}/Salt.Road.2010.Extended.1080p.BluRay.x264-GRP.cd1.mkv"},
		{"tv", "Tides (2019)/Season 01/Tides (2019) - S01E02-E03 - Low Water [WEBDL-1080p].mkv"},
		{"comics", "Heron (2016)/Heron Vol. 2 Ch. 013.5 - The Pier (2017) (Digital).cbz"},
		{"books", "Marsh, Ada/Tides/02 - The Salt Road (2010) [9780000000002].epub"},
		{"audiobooks", "Ada Marsh/Tides/Book 2 - The Salt Road {Sam Reed}/CD1/01.mp3"},
		{"music", "The Herons/Low Tides (1999)/03 - The Salt Road.flac"},
		{"other_videos", "Channel/20240131 - How tides work [aB3dEfgH1jk].mp4"},
	}
}

func FuzzAnyPathGivesADisplayableName(f *testing.F) {
	for _, sample := range samplePaths() {
		f.Add(sample[1])
	}
	for _, path := range []string{"[Grp] Tides - 679v2 [E1F2A3B4].mkv", "第二季/第3集 \xff.mp4", "a/Extras/b-trailer.x", "www.a.com - (/)"} {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, path string) { checkDisplayable(t, path) })
}

// Random bytes seldom spell a marker, so this jumbles the pieces that rules look for.
func TestJumbledMarkersGiveADisplayableName(t *testing.T) {
	pieces := append(strings.Fields(`S E x v c t cd part Disc Season Episode Cap Vol Book of and to The OVA NCOP SP
		1 2 5 01 02 101 679 2010 2011 20190304 May 720p x264 3D FRENCH Extended Cut edition imdb tt0000012 tmdb isbn
		trailer sample Extras Specials www com by Ada Marsh Salt No Annual Omnibus 第 二 季 巻 Том é
		( ) [ ] { } （ ） . . _ - # , & ~ ' / / .m4b .mkv`), " ", " ", " ", " - ", " (", ") ", "\xff")
	checkSeeded(t, func(t *rapid.T) {
		for range 20 {
			checkDisplayable(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 3, 24).Draw(t, "pieces"), ""))
		}
	})
}

func checkDisplayable(t rapid.TB, path string) {
	names := []filename.Name{filename.Episode(path, filename.NewSiblings(strings.Split(path, "/")))}
	for _, sample := range samplePaths() {
		names = append(names, parse(sample[0], path))
	}
	rest, _, _ := filename.DiscFolder(path)
	texts := []string{rest}
	for _, n := range names {
		texts = slices.Concat(texts, []string{n.Title, n.Series, n.Album, n.Edition, n.ExtraTitle}, n.Creators, n.Narrators)
		if !slices.IsSorted(n.Episodes) || len(n.Episodes) > 50 || n.Absolute && n.Episodes == nil {
			t.Errorf("%q gave impossible episodes: %s", path, describe(n))
		}
	}
	for _, text := range texts {
		if !utf8.ValidString(text) || strings.Trim(text, " ") != text || strings.ContainsFunc(text, unicode.IsControl) {
			t.Errorf("%q gave %q, which is not fit to display", path, text)
		}
	}
	// These answer yes or no, so all that can go wrong here is a panic.
	filename.LooksLikeEpisode(path)
	filename.LooksLikeRelease(path)
	filename.IsPlaceholder(path)
}

func BenchmarkParse(b *testing.B) {
	for _, sample := range samplePaths() {
		b.Run(sample[0], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				parse(sample[0], sample[1])
			}
		})
	}
}
