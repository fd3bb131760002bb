package scan_test

import (
	"archive/zip"
	"bytes"
	"image/color"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/browse"
	"github.com/alcove-library/alcove/internal/feature/playlists"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestAnNFOBeatsTagsUntilItGoes(t *testing.T) {
	a := apptest.New(t)
	a.Write("Movies/Salt (2001)/Salt (2001) [imdbid-tt0000001].mp4", apptest.Film(format.Facts{Title: "Tagged Salt", Genres: []string{"Drama"}}))
	a.Scan()
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(
		"<movie>\r\n<title>Sel de Mer</title><plot>Grains.</plot><mpaa>Rated PG-13</mpaa><genre>Drame</genre>" +
			"<director>Ira Penn</director><set><name>Spices</name></set></movie>")
	apptest.Must(t, err)
	a.Write("Movies/Salt (2001)/MOVIE.NFO", []byte(utf16))
	apptest.Equal(t, "the film itself is unchanged", a.Scan(), scan.Counts{Unchanged: 1})
	film := a.Find("movie", "Sel de Mer")
	apptest.Equal(t, "details", []any{*film.Description, *film.ContentRating, film.Genres, film.Creators, film.Series.Title, film.Identifiers},
		[]any{"Grains.", "PG-13", []string{"Drame"}, []string{"Ira Penn"}, "Spices", []browse.Identifier{{Type: "imdb_id", Value: "tt0000001"}}})

	a.Delete("Movies/Salt (2001)/MOVIE.NFO")
	a.Scan()
	film = a.Find("movie", "Tagged Salt")
	apptest.Equal(t, "without it", []any{film.Description == nil, film.Series == nil, len(film.Credits)}, []any{true, true, 0})
}

func TestAShowsNFOReachesItsSeasonsAndABrokenOneIsReported(t *testing.T) {
	a := apptest.New(t)
	a.Write("TV/Harbour/Season 1/S01E01.mp4", apptest.Film(format.Facts{}))
	a.Write("TV/Harbour/Season 1/S01E01.nfo", []byte(`<episodedetails><title>Pilot</title><aired>01/04/99</aired></episodedetails>`))
	a.Write("TV/Harbour/Season 1/release.nfo", []byte("ASCII art"))
	a.Scan()
	a.Write("TV/Harbour/tvshow.nfo", []byte(`<tvshow><title>The Harbour</title></tvshow>`))
	a.Scan()
	apptest.Equal(t, "shows", outline(a, "type=show"), []string{"The Harbour: 1 Season 1: 1 Pilot"})
	expectProblem(t, a, "/TV/Harbour/Season 1/S01E01.nfo", "01/04/99")
	apptest.Equal(t, "problems", len(problems(a)), 1)
}

func TestCalibresOPFDescribesItsBook(t *testing.T) {
	a := apptest.New(t)
	a.Write("Books/Ira Penn/Weir (12)/Weir - Ira Penn.epub", apptest.Novel("penn", "weir_v2"))
	a.Write("Books/Ira Penn/Weir (12)/metadata.opf", []byte(`<package xmlns="http://www.idpf.org/2007/opf">
		<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>The Weir</dc:title><dc:creator>Ira Penn</dc:creator>
		<meta name="calibre:series" content="Rivers"/><meta name="calibre:series_index" content="1.5"/></metadata></package>`))
	a.Scan()
	apptest.Equal(t, "books", outline(a, "type=book"), []string{"1.5 The Weir by Ira Penn"})
}

func TestACueSheetCutsOneFileIntoTracks(t *testing.T) {
	a := apptest.New(t)
	sheet, err := charmap.Windows1251.NewEncoder().String(strings.Join([]string{
		`PERFORMER "Северный ветер"`, `TITLE "Долгая дорога"`, `FILE "CDImage.wav" WAVE`,
		`TRACK 01 AUDIO`, `TITLE "Утро"`, `INDEX 01 00:00:00`, `TRACK 02 AUDIO`, `TITLE "Вечер"`, `INDEX 01 00:04:00`,
	}, "\r\n"))
	apptest.Must(t, err)
	a.Write("Music/rip/CDImage.flac", apptest.FLAC(format.Facts{}))
	a.Scan()
	a.Write("Music/rip/CDImage.cue", []byte(sheet))
	a.Scan()
	apptest.Equal(t, "albums", outline(a, "type=album"),
		[]string{"Долгая дорога by Северный ветер: 1 Утро by Северный ветер, 2 Вечер by Северный ветер"})
	second := a.Find("track", "Вечер")
	apptest.Equal(t, "stretch", []float64{*second.Files[0].WorkStartSeconds, *second.DurationSeconds}, []float64{4, 6})

	a.Report(second.ID, map[string]any{"position_seconds": 7})
	apptest.Equal(t, "percent of the stretch", a.Detail(second.ID).Progress.Percent, 50)
	a.Move("Music/rip", "Music/tidy")
	a.Scan()
	apptest.Equal(t, "place after a move", secondsInto(a, second.ID), 7)
}

func TestSubtitlesAndLyricsAreFoundAndServedInUTF8(t *testing.T) {
	a := apptest.New(t)
	greek, err := charmap.Windows1253.NewEncoder().String("1\r\n00:00:01,000 --> 00:00:02,000\r\nΚαλημέρα, τι κάνεις σήμερα;\r\n")
	apptest.Must(t, err)
	a.Write("Movies/Salt (2001).mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/Salt (2001).el.forced.SRT", []byte(greek))
	a.Write("Movies/Salt (2001) Returns.en.srt", []byte(greek))
	sung := apptest.Song("Ada Vell", "Tide", 1, "Ebb")
	sung.Lyrics = "Out goes the sea"
	a.Write("Music/1.mp3", apptest.MP3(sung))
	a.Write("Music/2.mp3", apptest.MP3(apptest.Song("Ada Vell", "Tide", 2, "Flow")))
	a.Write("Music/2.lrc", []byte("[00:01.00]In it comes"))
	a.Scan()
	for _, c := range [][4]string{
		{"movie", "Salt", "el", "Καλημέρα"}, {"track", "Ebb", "", "Out goes the sea"}, {"track", "Flow", "", "00:01.000"},
	} {
		tracks := a.Find(c[0], c[1]).Files[0].TextTracks
		if len(tracks) != 1 || tracks[0].Language != c[2] {
			t.Fatalf("%s has the text tracks %+v", c[1], tracks)
		}
		if text := a.Expect(http.StatusOK, "GET", "/stream/text-tracks/"+tracks[0].ID.String(), nil); !strings.Contains(text, c[3]) {
			t.Errorf("%s has the text %q", c[1], text)
		}
	}
}

func TestPlaylistEntriesResolveOrAreListed(t *testing.T) {
	a := apptest.New(t)
	a.Write("Music/Ada Vell/Tide/"+norm.NFD.String("01 Marée.mp3"), apptest.MP3(apptest.Song("Ada Vell", "Tide", 1, "Marée")))
	a.Write("Music/Bo Marsh/Reeds/01 Wind.mp3", apptest.MP3(apptest.Song("Bo Marsh", "Reeds", 1, "Wind")))
	a.Write("Music/Bo Marsh/Reeds/Reeds.m3u", []byte("01 Wind.mp3"))
	a.Write("Music/Lists/Evening.m3u", []byte(strings.Join([]string{
		"#EXTM3U", `D:\Users\me\Music\BO MARSH\Reeds\01 Wind.mp3`, "../Ada Vell/Tide/01 Marée.mp3", `..\Cy Tolland\Later.mp3`,
		"../Bo Marsh/Reeds/01 Wind.mp3",
	}, "\r\n")))
	a.Scan()
	lists := apptest.Items[playlists.Playlist](a.Client, "playlists")
	if len(lists) != 1 || lists[0].Title != "Evening" {
		t.Fatalf("an album's own list is no playlist, but there are %+v", lists)
	}
	tracks := func() []string {
		return apptest.TitlesOf(apptest.Items[shelf.Work](a.Client, "playlists/"+lists[0].ID.String()+"/items"))
	}
	apptest.Equal(t, "tracks", tracks(), []string{"Wind", "Marée", "Wind"})
	expectProblem(t, a, "/Music/Lists/Evening.m3u", `Cy Tolland\Later.mp3`)

	a.Write("Music/Cy Tolland/Later.mp3", apptest.MP3(apptest.Song("Cy Tolland", "Soon", 1, "Later")))
	a.Scan()
	apptest.Equal(t, "once the last has arrived", tracks(), []string{"Wind", "Marée", "Later", "Wind"})
	apptest.Equal(t, "problems", problems(a), map[string]string{})

	a.Move("Music/Cy Tolland/Later.mp3", "Music/Soon/1.mp3")
	a.Scan()
	apptest.Equal(t, "after a move", tracks(), []string{"Wind", "Marée", "Later", "Wind"})
	a.Delete("Music/Lists")
	a.Scan()
	apptest.Equal(t, "once the file has gone", apptest.Items[playlists.Playlist](a.Client, "playlists"), []playlists.Playlist{})
}

func zipOf(t *testing.T, namesAndContents ...string) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for i := 0; i < len(namesAndContents); i += 2 {
		file, err := w.Create(namesAndContents[i])
		apptest.Must(t, err)
		_, err = file.Write([]byte(namesAndContents[i+1]))
		apptest.Must(t, err)
	}
	apptest.Must(t, w.Close())
	return archive.Bytes()
}

func TestABookWithAnAbsentCoverIsAdded(t *testing.T) {
	a := apptest.New(t)
	a.Write("Books/weir.epub", zipOf(t, "mimetype", "application/epub+zip",
		"META-INF/container.xml", `<container><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>`,
		"book.opf", `<package xmlns:dc="http://purl.org/dc/elements/1.1/"><metadata><dc:title>The Weir</dc:title></metadata><manifest>
			<item id="c" href="absent.jpg" media-type="image/jpeg" properties="cover-image"/>
			<item id="s" href="s.css" media-type="text/css"/><item id="s" href="s.css" media-type="text/css"/>
			<item id="t" href="t.xhtml" media-type="application/xhtml+xml"/></manifest><spine><itemref idref="t"/></spine></package>`,
		"s.css", "", "t.xhtml", "<html><body>Text</body></html>"))
	apptest.Equal(t, "counts", a.Scan(), scan.Counts{Added: 1})
	book := a.Find("book", "The Weir")
	a.Expect(http.StatusOK, "GET", "/stream/artwork/"+book.ArtworkID.String()+"?size=tiny", nil)
	a.Expect(http.StatusOK, "GET", "/stream/files/"+book.Files[0].ID.String(), nil)
}

func TestComicPagesComeInNaturalOrder(t *testing.T) {
	a := apptest.New(t)
	first, second, tenth := string(apptest.Picture(color.White)), string(apptest.Picture(color.Black)), string(apptest.Picture(color.Gray{Y: 128}))
	a.Write("Comics/Metro 001.cbz", zipOf(t, "10.jpg", tenth, "2.jpg", second, "__MACOSX/._1.jpg", "litter", "1.jpg", first))
	a.Scan()
	comic := a.Find("comic", "Metro #1")
	pages := "/stream/files/" + comic.Files[0].ID.String() + "/pages/"
	for number, want := range map[string]string{"1": first, "2": second, "3": tenth} {
		apptest.Equal(t, "page "+number, a.Expect(http.StatusOK, "GET", pages+number, nil) == want, true)
	}
	a.Expect(http.StatusNotFound, "GET", pages+"4", nil)
	a.Expect(http.StatusNotFound, "GET", pages+"0", nil)
	palette := apptest.Get[struct{ Palette struct{ Primary string } }](a.Client, "artwork/"+comic.ArtworkID.String()).Palette
	apptest.Equal(t, "the cover is the first page", palette.Primary, "#ffffff")
}

func TestARareFormatWaitsForFFprobeAndCatchesUp(t *testing.T) {
	ffmpeg := testenv.Tool(t, "ffmpeg")
	a := apptest.New(t)
	apptest.Must(t, os.MkdirAll(a.Path("Movies"), 0o755))
	apptest.Must(t, exec.Command(ffmpeg, "-v", "error", "-f", "lavfi", "-i", "testsrc=s=64x48:d=2", a.Path("Movies/Salt (2001).flv")).Run())
	a.Write("Movies/Broken (2002).flv", []byte("FLV\x01 and then nothing of use"))
	path := os.Getenv("PATH")
	t.Setenv("PATH", t.TempDir())

	apptest.Equal(t, "counts", a.Scan(), scan.Counts{Added: 2})
	apptest.Equal(t, "it waits", *a.Find("movie", "Salt").Files[0].WaitingForTool, "ffprobe")
	tool := apptest.Items[scan.Tool](a.Client, "tools")[1]
	apptest.Equal(t, "the tool", []any{tool.Name, tool.Installed, tool.WaitingFiles}, []any{"ffprobe", false, 2})
	notices := apptest.Items[access.Notice](a.SignIn(a.Profile), "notices")
	apptest.Equal(t, "the banner leaves out what nothing waits for", notices[len(notices)-1].Text, "Some files cannot be read or played until the server has ffmpeg and ffprobe.")

	t.Setenv("PATH", path)
	a.Run(apptest.Brisk())
	apptest.Eventually(t, "both were inspected", func() bool { return apptest.Items[scan.Tool](a.Client, "tools")[1].WaitingFiles == 0 })
	apptest.Equal(t, "its size", *a.Find("movie", "Salt").Files[0].Width, 64)
	apptest.Eventually(t, "the broken one was reported", func() bool { return len(problems(a)) == 1 })
}

func TestNoProcessIsStartedForTheUsualFormats(t *testing.T) {
	testenv.Tool(t, "sh")
	a := apptest.New(t)
	programs, witness := t.TempDir(), filepath.Join(t.TempDir(), "ran")
	for _, name := range []string{"ffmpeg", "ffprobe"} {
		apptest.Must(t, os.WriteFile(filepath.Join(programs, name), []byte("#!/bin/sh\n: > "+witness+"\n"), 0o755))
	}
	t.Setenv("PATH", programs)
	a.Write("a.mp3", apptest.MP3(apptest.Song("Ada Vell", "Tide", 1, "Ebb")))
	a.Write("b.flac", apptest.FLAC(apptest.Song("Ada Vell", "Tide", 2, "Flow")))
	a.Write("Salt (2001).mp4", apptest.Film(format.Facts{}))
	a.Write("broken.mkv", []byte("rubbish"))
	apptest.Equal(t, "counts", a.Scan(), scan.Counts{Added: 3, Failed: 1})
	if _, err := os.Stat(witness); err == nil {
		t.Error("the scan started ffmpeg or ffprobe")
	}
}
