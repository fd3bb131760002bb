package scan_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/browse"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/format"
)

// Every name and title in these tests is invented.

// outline describes the Works of a list, one to a line, with those below them.
func outline(a *apptest.Alcove, query string) []string {
	lines := []string{}
	for _, w := range a.Works(query) {
		line := w.Title
		if w.Position != nil {
			line = fmt.Sprintf("%g %s", *w.Position, line)
		}
		if w.Disc != nil {
			line = fmt.Sprintf("%d-%s", *w.Disc, line)
		}
		if len(w.Creators) > 0 {
			line += " by " + strings.Join(w.Creators, " + ")
		}
		if w.Edition != nil {
			line += " [" + *w.Edition + "]"
		}
		if w.Type.Container() {
			line += ": " + strings.Join(outline(a, "parent="+w.ID.String()), ", ")
		}
		lines = append(lines, line)
	}
	return lines
}

func fileNames(work browse.WorkDetail) (names []string) {
	for _, file := range work.Files {
		names = append(names, file.Name)
	}
	return names
}

func TestOneAlbumTitleWithManyArtistsIsOneCompilation(t *testing.T) {
	a := apptest.New(t)
	for i, artist := range []string{"Ada Vell", "Bo Marsh", "Cy Tolland"} {
		tags := apptest.Song(artist, "Summer Hits", i+1, fmt.Sprint("Song ", i+1))
		tags.Year = 1990 + i
		a.Write(fmt.Sprintf("Music/Hits/%d.mp3", i), apptest.MP3(tags))
	}
	a.Scan()
	apptest.Equal(t, "albums", outline(a, "type=album"),
		[]string{"Summer Hits by Various Artists: 1 Song 1 by Ada Vell, 2 Song 2 by Bo Marsh, 3 Song 3 by Cy Tolland"})
	apptest.Equal(t, "a track keeps its own year", *a.Find("track", "Song 1").Year, 1990)
}

func TestGuestsDoNotMakeACompilationButClashingNumbersMakeTwoAlbums(t *testing.T) {
	a := apptest.New(t)
	a.Write("Music/a/1.mp3", apptest.MP3(apptest.Song("Ada Vell", "Tide", 1, "Ebb")))
	a.Write("Music/a/2.mp3", apptest.MP3(apptest.Song("Ada Vell feat. Bo Marsh", "Tide", 2, "Flow")))
	for _, artist := range []string{"Bo Marsh", "Cy Tolland"} {
		a.Write("Music/heap/"+artist+"1.mp3", apptest.MP3(apptest.Song(artist, "Best Of", 1, artist+" One")))
		a.Write("Music/heap/"+artist+"2.mp3", apptest.MP3(apptest.Song(artist, "Best Of", 2, artist+" Two")))
	}
	a.Scan()
	var owners []string
	for _, album := range a.Works("type=album") {
		owners = append(owners, album.Title+" by "+album.Creators[0])
	}
	apptest.Equal(t, "albums", owners, []string{"Best Of by Bo Marsh", "Best Of by Cy Tolland", "Tide by Ada Vell"})
}

func TestACompilationFiledUnderEachArtistIsOneAlbum(t *testing.T) {
	a := apptest.New(t)
	for i, artist := range []string{"Ada Vell", "Bo Marsh"} {
		tags := apptest.Song(artist, "Night Drive", i+1, "By "+artist)
		tags.Compilation = true
		a.Write("Music/"+artist+"/Night Drive/song.mp3", apptest.MP3(tags))
	}
	a.Scan()
	apptest.Equal(t, "albums", outline(a, "type=album"),
		[]string{"Night Drive by Various Artists: 1 By Ada Vell by Ada Vell, 2 By Bo Marsh by Bo Marsh"})
}

func TestTwoEditionsNeverMixTheirDiscs(t *testing.T) {
	a := apptest.New(t)
	for folder, discs := range map[string]int{"Stones (2CD)": 2, "Stones (4CD)": 4} {
		for disc := 1; disc <= discs; disc++ {
			a.Write(fmt.Sprintf("Music/Ada Vell/%s/CD%d/01.mp3", folder, disc), apptest.MP3(apptest.Song("Ada Vell", "Stones", 1, fmt.Sprint("D", disc))))
		}
	}
	a.Scan()
	editions := map[string][]string{}
	for _, album := range a.Works("type=album") {
		editions[*album.Edition] = a.Titles("parent=" + album.ID.String())
	}
	apptest.Equal(t, "editions", editions, map[string][]string{"2CD": {"D1", "D2"}, "4CD": {"D1", "D2", "D3", "D4"}})
}

func TestASlashDoesNotSplitAnArtist(t *testing.T) {
	a := apptest.New(t)
	a.Write("Music/a/1.mp3", apptest.MP3(apptest.Song("K/DA", "One", 1, "First")))
	a.Write("Music/b/1.flac", apptest.FLAC(apptest.Song("22/7", "Two", 1, "Second")))
	a.Scan()
	apptest.Equal(t, "tracks", outline(a, "type=track"), []string{"1 First by K/DA", "1 Second by 22/7"})
}

func TestSpellingsOfOneArtistAreOnePerson(t *testing.T) {
	a := apptest.New(t)
	for i, spelling := range []string{"The Émber & Ash", "ember and ash", "Ember & Ash, The"} {
		a.Write(fmt.Sprintf("Music/%d/1.mp3", i), apptest.MP3(apptest.Song(spelling, fmt.Sprint("Album ", i), 1, "Song")))
	}
	a.Scan()
	person := a.Find("album", "Album 0").Credits[0].PersonID
	apptest.Equal(t, "their albums", a.Titles("type=album&person="+person.String()), []string{"Album 0", "Album 1", "Album 2"})
}

func TestUntaggedMusicGoesByItsFolders(t *testing.T) {
	a := apptest.New(t)
	a.Write("Music/Ada Vell/Tide (1999)/02 - Flow.mp3", apptest.MP3(format.Facts{}))
	a.Write("Music/Ada Vell/Tide (1999)/10 - Neap.mp3", apptest.MP3(format.Facts{}))
	a.Scan()
	apptest.Equal(t, "albums", outline(a, "type=album"), []string{"Tide by Ada Vell: 2 Flow by Ada Vell, 10 Neap by Ada Vell"})
	apptest.Equal(t, "year", *a.Find("track", "Flow").Year, 1999)
}

func TestDiscFoldersAreOneAudiobookInOrder(t *testing.T) {
	a := apptest.New(t)
	for _, disc := range []int{2, 1} {
		for _, track := range []int{2, 1} {
			tags := apptest.Song("Ira Penn", fmt.Sprintf("Long Road (Disc %02d)", disc), track, fmt.Sprintf("D%dT%d", disc, track))
			tags.Credits = append(tags.Credits, apptest.By(format.Composer, "Nell Reed")...)
			a.Write(fmt.Sprintf("Audiobooks/Ira Penn/Long Road (Disc %02d)/z%d.mp3", disc, 3-track), apptest.MP3(tags))
		}
	}
	a.Scan()
	apptest.Equal(t, "audiobooks", outline(a, "type=audiobook"), []string{"Long Road by Ira Penn"})
	book := a.Find("audiobook", "Long Road")
	var chapters []string
	for _, chapter := range book.Chapters {
		chapters = append(chapters, fmt.Sprintf("%s at %.0f", chapter.Title, chapter.StartSeconds))
	}
	apptest.Equal(t, "chapters", chapters, []string{"D1T1 at 0", "D1T2 at 10", "D2T1 at 20", "D2T2 at 30"})
	apptest.Equal(t, "length", int(*book.DurationSeconds), 40)
	apptest.Equal(t, "narrator", book.Credits[1].Name+" "+string(book.Credits[1].Role), "Nell Reed narrator")
}

func TestUntaggedPartsPlayInNaturalOrder(t *testing.T) {
	a := apptest.New(t)
	for _, part := range []string{"part 10", "part 2", "part 1"} {
		a.Write("Audiobooks/Ira Penn/Long Road/"+part+".mp3", apptest.MP3(format.Facts{}))
	}
	a.Scan()
	apptest.Equal(t, "files", fileNames(a.Find("audiobook", "Long Road")), []string{"part 1.mp3", "part 2.mp3", "part 10.mp3"})
}

func TestATitleThatLooksLikeARangeIsOneEpisode(t *testing.T) {
	a := apptest.New(t)
	a.Write("TV/Far Voyage/Season 05/S05E23 11-59.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	apptest.Equal(t, "shows", outline(a, "type=show"), []string{"Far Voyage: 5 Season 5: 23 11-59"})
}

func TestConsecutiveNumbersAreAbsoluteEpisodes(t *testing.T) {
	a := apptest.New(t)
	for n := 678; n <= 680; n++ {
		a.Write(fmt.Sprintf("TV/Grand Line/Grand Line - %d [1080p].mp4", n), apptest.Film(format.Facts{}))
	}
	a.Scan()
	apptest.Equal(t, "shows", outline(a, "type=show"),
		[]string{"Grand Line: 1 Season 1: 678 Episode 678, 679 Episode 679, 680 Episode 680"})
}

func TestOneShowOverTwoDrives(t *testing.T) {
	for _, folders := range [][2]string{{"Harbour", "Harbour (2019)"}, {"Harbour (2019)", "Harbour"}} {
		a := apptest.New(t)
		drive := apptest.RealTempDir(t)
		a.AddFolder(drive, "tv")
		a.Write("TV/"+folders[0]+"/Season 1/Harbour S01E01.mp4", apptest.Film(format.Facts{}))
		a.Scan()
		a.Write("Movies/Later (2020).mp4", apptest.Film(format.Facts{}))
		a.Scan()
		a.Write(drive+"/"+folders[1]+"/Season 2/Harbour S02E01.mp4", apptest.Film(format.Facts{}))
		a.Scan()
		apptest.Equal(t, "shows", outline(a, "type=show"), []string{"Harbour: 1 Season 1: 1 Episode 1, 2 Season 2: 1 Episode 1"})
		apptest.Equal(t, "recently added", a.Titles("sort=added"), []string{"Harbour", "Later"})
	}
}

func TestARemakeIsAnotherShow(t *testing.T) {
	a := apptest.New(t)
	a.Write("TV/Harbour (1974)/Season 1/S01E01.mp4", apptest.Film(format.Facts{}))
	a.Write("TV/Harbour (2019)/Season 1/S01E01.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	apptest.Equal(t, "shows", a.Titles("type=show"), []string{"Harbour", "Harbour"})
}

func TestSpecialsAndDatedEpisodesKeepTheirOrder(t *testing.T) {
	a := apptest.New(t)
	a.Write("TV/Harbour/Specials/Harbour - S00E01 - Yule.mp4", apptest.Film(format.Facts{}))
	a.Write("TV/Harbour/Season 1/Harbour - S01E01 - Pilot.mp4", apptest.Film(format.Facts{}))
	a.Write("TV/Late News/Late News - 2021-11-02 - Arctic.mp4", apptest.Film(format.Facts{}))
	a.Write("TV/Late News/Late News - 2021-03-09 - Zebra.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	apptest.Equal(t, "shows", outline(a, "type=show"),
		[]string{"Harbour: 1 Season 1: 1 Pilot, 0 Specials: 1 Yule", "Late News: 2021 Season 2021: Zebra, Arctic"})
}

func TestAFileOfTwoEpisodesCoversBoth(t *testing.T) {
	a := apptest.New(t)
	a.Write("TV/Harbour/Harbour - S01E01-E02.mp4",
		apptest.Film(format.Facts{Chapters: []format.Chapter{{Title: "Arrival"}, {Title: "Departure", StartSeconds: 4}}}))
	apptest.Equal(t, "counts", a.Scan(), scan.Counts{Added: 1})
	first, second := a.Find("episode", "Arrival"), a.Find("episode", "Departure")
	apptest.Equal(t, "one file", second.Files[0].ID, first.Files[0].ID)
	apptest.Equal(t, "stretches", []float64{*first.Files[0].WorkEndSeconds, *second.Files[0].WorkStartSeconds, *second.DurationSeconds}, []float64{4, 4, 6})

	a.Move("TV/Harbour/Harbour - S01E01-E02.mp4", "TV/Harbour/Harbour - S01E01.mp4")
	a.Scan()
	apptest.Equal(t, "once it is named as one", len(a.Works("type=episode")), 1)
}

func TestVersionsPartsAndExtrasAreOneFilm(t *testing.T) {
	a := apptest.New(t)
	for _, name := range []string{
		"Salt (2001) {edition-Director's Cut}.mp4", "Salt (2001) - cd2.mp4", "Salt (2001) - cd1.mp4", "Extras/Making Salt.mp4",
	} {
		a.Write("Movies/Salt (2001)/"+name, apptest.Film(format.Facts{}))
	}
	a.Write("Movies/Pepper (2002)/Pepper (2002)-trailer.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	apptest.Equal(t, "a trailer alone is no film", a.Titles("type=movie"), []string{"Salt"})
	film := a.Find("movie", "Salt")
	apptest.Equal(t, "files", fileNames(film),
		[]string{"Salt (2001) - cd1.mp4", "Salt (2001) - cd2.mp4", "Salt (2001) {edition-Director's Cut}.mp4", "Making Salt.mp4"})
	apptest.Equal(t, "editions", []any{len(film.Editions), *film.Editions[1].Title, film.Editions[2].IsExtra}, []any{3, "Director's Cut", true})
	apptest.Equal(t, "length of both parts", *film.DurationSeconds, 20)
}

func TestAReleaseNameInTheTagsIsNotTheTitle(t *testing.T) {
	a := apptest.New(t)
	a.Write("Movies/Salt (2001).mp4", apptest.Film(format.Facts{Title: "Salt.2001.1080p.BluRay.x264-GRP"}))
	a.Write("Movies/Salt - Again (2003).mp4", apptest.Film(format.Facts{Title: "Salt: Again"}))
	a.Scan()
	apptest.Equal(t, "films", a.Titles("type=movie"), []string{"Salt", "Salt: Again"})
}

func TestANumberInASeriesNameIsNoIssue(t *testing.T) {
	a := apptest.New(t)
	a.Write("Comics/Metro 2019 - Volume 2.cbz", apptest.Comic(format.Facts{}))
	a.Scan()
	comic := a.Find("comic", "Metro 2019 Vol. 2")
	apptest.Equal(t, "series and place", []any{comic.Series.Title, *comic.Position}, []any{"Metro 2019", 2.0})
}

func TestASeriesKeepsFractionalOrderAndCountsFormatsOnce(t *testing.T) {
	a := apptest.New(t)
	volume := func(title string, position float64) []byte {
		return apptest.Book(format.Facts{Title: title, Series: "The Weir", Position: &position, Credits: apptest.By(format.Author, "Ira Penn")}, nil)
	}
	a.Write("Books/a.epub", volume("Tenth", 10))
	a.Write("Books/b.epub", volume("Second", 2))
	a.Write("Books/elsewhere/b.epub", volume("Second", 2))
	a.Write("Books/c.epub", volume("Interlude", 2.5))
	a.Write("Books/d.epub", apptest.Book(format.Facts{Title: "Only", Series: "Lonely", Position: new(1.0)}, nil))
	a.Scan()
	series := apptest.Items[shelf.Series](a.Client, "series")
	apptest.Equal(t, "Series with two titles or more", []any{len(series), series[0].Title, series[0].WorkCount}, []any{1, "The Weir", 3})
	apptest.Equal(t, "order", a.Titles("series="+series[0].ID.String()), []string{"Second", "Interlude", "Tenth"})
	apptest.Equal(t, "next", a.Find("book", "Second").Next.Title, "Interlude")
}

func TestOneBookInSeveralFormats(t *testing.T) {
	a := apptest.New(t)
	a.Write("Books/Weir.fb2", []byte(`<?xml version="1.0"?><FictionBook xmlns="http://www.gribuser.ru/xml/fictionbook/2.0">
		<description><title-info><book-title>weir_final</book-title></title-info></description><body/></FictionBook>`))
	a.Write("Books/Weir.epub", apptest.Novel("Ira Penn", "The Weir"))
	a.Scan()
	apptest.Equal(t, "books", outline(a, "type=book"), []string{"The Weir by Ira Penn"})
	apptest.Equal(t, "formats", fileNames(a.Find("book", "The Weir")), []string{"Weir.epub", "Weir.fb2"})
}

func TestAMixedFolderIsSortedByWhatItsFilesAre(t *testing.T) {
	a := apptest.New(t)
	spoken := apptest.Song("Ira Penn", "Long Road", 1, "One")
	spoken.Genres = []string{"Audiobook"}
	a.Write("stuff/song.mp3", apptest.MP3(apptest.Song("Ada Vell", "Tide", 1, "Ebb")))
	a.Write("stuff/spoken/one.mp3", apptest.MP3(spoken))
	a.Write("stuff/Salt (2001).mp4", apptest.Film(format.Facts{}))
	a.Write("stuff/Harbour S01E01.mp4", apptest.Film(format.Facts{}))
	a.Write("stuff/birthday.mp4", apptest.Film(format.Facts{}))
	a.Write("stuff/really a comic.epub", apptest.Comic(format.Facts{Title: "Panels"}))
	a.Write("stuff/really a book.mp3", apptest.Novel("Ira Penn", "The Weir"))
	a.Write("stuff/bank statement.pdf", []byte("%PDF-1.4"))
	a.Write("Photos/clip.mp4", apptest.Film(format.Facts{}))
	a.Write("stuff/DOCUMENTS/diary.epub", apptest.Novel("Me", "Diary"))
	apptest.Equal(t, "counts", a.Scan(), scan.Counts{Added: 7})
	var got []string
	for _, w := range a.Works("") {
		got = append(got, string(w.Type)+" "+w.Title)
	}
	apptest.Equal(t, "titles", got, []string{
		"video birthday", "show Harbour", "audiobook Long Road", "comic Panels", "movie Salt", "album Tide", "book The Weir",
	})
}

func TestPlainVideosAreSeriesByFolderAndBrowseByFolder(t *testing.T) {
	a := apptest.New(t)
	drive := apptest.RealTempDir(t)
	a.AddFolder(drive, "other_videos")
	for _, path := range []string{"Pottery/2. Glazing/1. Mixing.mp4", "Pottery/1. Throwing/10. Bowls.mp4", "Pottery/1. Throwing/2. Cups.mp4", "loose.mp4"} {
		a.Write(drive+"/"+path, apptest.Film(format.Facts{}))
	}
	a.Scan()
	cups := a.Find("video", "Cups")
	apptest.Equal(t, "the course", a.Titles("series="+cups.Series.ID.String()), []string{"Cups", "Bowls", "Mixing"})
	library := cups.LibraryID.String()
	apptest.Equal(t, "top", apptest.Items[browse.Subfolder](a.Client, "libraries/"+library+"/folders"), []browse.Subfolder{{Name: "Pottery", Path: "Pottery"}})
	apptest.Equal(t, "inside", apptest.Items[browse.Subfolder](a.Client, "libraries/"+library+"/folders?path=Pottery"),
		[]browse.Subfolder{{Name: "1. Throwing", Path: "Pottery/1. Throwing"}, {Name: "2. Glazing", Path: "Pottery/2. Glazing"}})
	apptest.Equal(t, "titles at the top", a.Titles("folder=.&library="+library), []string{"loose"})
	apptest.Equal(t, "titles inside", a.Titles("folder=Pottery/1.+Throwing&library="+library), []string{"Cups", "Bowls"})
}

func TestYouTubeVideosGroupByChannel(t *testing.T) {
	a := apptest.New(t)
	a.Write("YouTube/x/Kilns [aaaaaaaaaA1].mp4", apptest.Film(format.Facts{}))
	a.Write("YouTube/x/Kilns [aaaaaaaaaA1].info.json", []byte(`{"id":"aaaaaaaaaA1","title":"Kilns: a tour","channel":"Clay Days","extractor":"youtube"}`))
	a.Write("YouTube/Clay Days/Wedging.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	video := a.Find("video", "Kilns: a tour")
	apptest.Equal(t, "channel", a.Titles("sort=title&series="+video.Series.ID.String()), []string{"Kilns: a tour", "Wedging"})
	apptest.Equal(t, "without an id", a.Titles("unmatched=true"), []string{"Wedging"})
}

func TestAFileWithNoIdentityIsOnNoShelfButPlays(t *testing.T) {
	a := apptest.New(t)
	contents := apptest.Film(format.Facts{})
	a.Write("Movies/title_t00.mp4", contents)
	a.Scan()
	apptest.Equal(t, "shelves", a.Titles(""), []string{})
	unmatched := a.Works("unmatched=true")
	apptest.Equal(t, "unmatched", apptest.TitlesOf(unmatched), []string{"title_t00"})
	apptest.Equal(t, "count", apptest.Items[browse.Library](a.Client, "libraries")[0].UnmatchedCount, 1)
	played := a.Expect(http.StatusOK, "GET", "/stream/files/"+a.Detail(unmatched[0].ID).Files[0].ID.String(), nil)
	apptest.Equal(t, "it plays", bytes.Equal([]byte(played), contents), true)

	a.Move("Movies/title_t00.mp4", "Movies/Salt (2001).mp4")
	a.Scan()
	apptest.Equal(t, "once named, it is the same Work", a.Find("movie", "Salt").ID, unmatched[0].ID)
	apptest.Equal(t, "unmatched", a.Titles("unmatched=true"), []string{})
}

func TestAnAuthorFiledSurnameFirstIsTheSamePerson(t *testing.T) {
	a := apptest.New(t)
	for title, c := range map[string]struct{ tagged, want []string }{
		"Both":     {[]string{"Ira Penn", "Penn, Ira"}, []string{"Ira Penn"}},
		"Particle": {[]string{"de Vere, Ada K."}, []string{"Ada K. de Vere"}},
		"Junior":   {[]string{"Sam Reed, Jr."}, []string{"Sam Reed, Jr."}},
		"Company":  {[]string{"Heron, Inc."}, []string{"Heron, Inc."}},
		"List":     {[]string{"Ira Penn, Sam Reed"}, []string{"Ira Penn, Sam Reed"}},
	} {
		a.Write("Books/"+title+".epub", apptest.Book(format.Facts{Title: title, Credits: apptest.By(format.Author, c.tagged...)}, nil))
		a.Scan()
		apptest.Equal(t, title, a.Find("book", title).Creators, c.want)
	}
}

func TestAnUnidentifiedFileKeepsItsLengthWhenItIsReadAgain(t *testing.T) {
	a := apptest.New(t)
	a.Write("Movies/title_t00.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	a.Write("Movies/title_t00.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	apptest.Equal(t, "length", a.Strings(`SELECT round(duration_sec) FROM works`), []string{"10.0"})
}

func TestAShowIsNotPicturedByAnEpisodeRatedAboveIt(t *testing.T) {
	a := apptest.New(t)
	a.Write("TV/Tides/tvshow.nfo", []byte("<tvshow><mpaa>TV-PG</mpaa></tvshow>"))
	a.Write("TV/Tides/S01E01.nfo", []byte("<episodedetails><mpaa>TV-MA</mpaa></episodedetails>"))
	a.Write("TV/Tides/S01E01.mp4", apptest.Film(format.Facts{}))
	a.Write("TV/Tides/S01E02.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	apptest.Equal(t, "the show's frames", a.Strings(`
		SELECT DISTINCT source_path FROM entity_assets WHERE source = 'frame' AND entity_id = ?`, a.Find("show", "Tides").ID),
		[]string{"Tides/S01E02.mp4"})
}
