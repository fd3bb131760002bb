package organize_test

import (
	"fmt"
	"image/color"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/organize"
	"github.com/alcove-library/alcove/internal/format"
)

func film() []byte            { return apptest.Film(format.Facts{}) }
func untagged() []byte        { return apptest.MP3(format.Facts{}) }
func picture(of uint8) []byte { return apptest.Picture(color.RGBA{G: of, A: 255}) }

func subtitles(words string) []byte {
	return []byte("1\n00:00:01,000 --> 00:00:02,000\n" + words + "\n")
}

// untidy is an invented file, where it is, and where it belongs. An empty to means that it stays, and "-" that it goes.
type untidy struct {
	from, to string
	contents []byte
}

func untidyHousehold() []untidy {
	song := func(album string, n int, title string) []byte {
		tags := apptest.Song("The Gulls", album, n, title)
		tags.Year = 1999
		return apptest.MP3(tags)
	}
	twice := film()
	const lights, coast, tide = "Movies/Harbour Lights (2001)/", "TV/Salt Coast/", "Music/The Gulls/Low Tide (1999)/"
	return []untidy{
		{"Movies/dl/Harbour.Lights.2001.1080p.x264-GRP.MP4", lights + "Harbour Lights (2001).mp4", film()},
		{"Movies/dl/Harbour.Lights.2001.1080p.x264-GRP.en.forced.srt", lights + "Harbour Lights (2001).en.forced.srt", subtitles("Ahoy")},
		{"Movies/dl/movie.nfo", lights + "movie.nfo", []byte(`<movie><title>Harbour Lights</title><plot>By hand.</plot></movie>`)},
		{"Movies/dl/fanart.jpg", lights + "fanart.jpg", picture(1)},
		{"Movies/dl/Subs/English.idx", lights + "Subs/English.idx", []byte("index")},
		{"Movies/dl/Harbour.Lights.2001-trailer.mp4", lights + "Harbour.Lights.2001-trailer.mp4", film()},
		{"Movies/Ferry 1990 cd1.mp4", "Movies/Ferry (1990)/Ferry (1990) - cd1.mp4", film()},
		{"Movies/Ferry 1990 cd2.mp4", "Movies/Ferry (1990)/Ferry (1990) - cd2.mp4", film()},
		{"Movies/Ferry 1990 Director's Cut.mp4", "Movies/Ferry (1990)/Ferry (1990) {edition-Director's Cut}.mp4", film()},
		{"Movies/Heron 2005 [tmdbid-77].mp4", "Movies/Heron (2005) {tmdb-77}/Heron (2005).mp4", film()},
		{"Movies/a/Tern 2010.mp4", "Movies/Tern (2010)/Tern (2010).mp4", twice},
		{"Movies/b/Tern 2010.mp4", "-", twice},
		{"Movies/b/Tern 2010.fr.srt", "Movies/Tern (2010)/Tern (2010).fr.srt", subtitles("Ohé")},
		{"Movies/c/Tern 2010.mp4", "Movies/Tern (2010)/Tern (2010) (2).mp4", film()},
		{"Movies/Skua (2012)/Skua (2012).mp4", "", film()},
		{"Movies/title_t00.mp4", "", film()},
		{"Movies/notes.txt", "", []byte("mine")},

		{"TV/salt.coast/tvshow.nfo", coast + "tvshow.nfo", []byte(`<tvshow><title>Salt Coast</title><mpaa>TV-MA</mpaa></tvshow>`)},
		{"TV/salt.coast/season02-poster.jpg", coast + "season02-poster.jpg", picture(2)},
		{"TV/salt.coast/S1/Salt.Coast.S01E01.Ebb.mp4", coast + "Season 01/Salt Coast - s01e01 - Ebb.mp4", film()},
		{"TV/salt.coast/S1/Salt.Coast.S01E02E03.mp4", coast + "Season 01/Salt Coast - s01e02-e03.mp4", film()},
		{"TV/salt.coast/S1/poster.jpg", coast + "Season 01/poster.jpg", picture(3)},
		{"TV/salt.coast/S2/Salt.Coast.2x01.mp4", coast + "Season 02/Salt Coast - s02e01.mp4", film()},

		{"Music/rip/CD1/a.mp3", tide + "Disc 1/01 - What - Why.mp3", song("Low Tide", 1, "What: Why?")},
		{"Music/rip/CD1/a.lrc", tide + "Disc 1/01 - What - Why.lrc", []byte("[00:01.00]Words")},
		{"Music/rip/CD2/a.mp3", tide + "Disc 2/01 - AC-DC.mp3", song("Low Tide", 1, "AC/DC")},
		{"Music/rip/cover.jpg", tide + "cover.jpg", picture(4)},
		{"Music/x/1.mp3", "Music/The Gulls/Nul (1999)/01 - One.mp3", song("Nul", 1, "One")},
		{"Music/y/1.mp3", "Music/The Gulls/Nul (1999) (2)/01 - One.mp3", song("Nul", 1, "One")},
		{"Music/Tom Reed/1987 - Mud/2. Flats.mp3", "Music/Tom Reed/Mud (1987)/02 - Flats.mp3", untagged()},
		{"Music/Mix.m3u", "", []byte("x/1.mp3\nrip/CD2/a.mp3\n")},
		{"Music/loose.mp3", "Music/The Gulls/Single (1999)/03 - Loose.mp3", song("Single", 3, "Loose")},

		{"Audiobooks/Ada Marsh/Tides/02 - Neap {Tom Reed}/part 9.mp3", "Audiobooks/Ada Marsh/Neap [Tides #2] {Tom Reed}/01 part 9.mp3", untagged()},
		{"Audiobooks/Ada Marsh/Tides/02 - Neap {Tom Reed}/part 10.mp3", "Audiobooks/Ada Marsh/Neap [Tides #2] {Tom Reed}/02 part 10.mp3", untagged()},

		{"Books/1.epub", "Books/Ada Marsh/_CON/_CON.epub", apptest.Novel("Ada Marsh", "CON")},
		{"Books/1.jpg", "Books/Ada Marsh/_CON/_CON.jpg", picture(5)},
		{"Books/ada marsh2/\xff.epub", "Books/Ada Marsh/=Sum(A1)/=Sum(A1).epub", apptest.Novel("Ada Marsh", "=Sum(A1)")},

		{"Comics/Chapter 63 - The Promise.cbz", "", apptest.Comic(format.Facts{})},
		{"Comics/Wader 5 (2019).cbz", "Comics/Wader/Wader - 005 (2019).cbz", apptest.Comic(format.Facts{})},
		{"Comics/Wader #6 - The Storm (2019).cbz", "Comics/Wader/Wader #6 - The Storm (2019).cbz", apptest.Comic(format.Facts{})},
	}
}

var kinds = []string{"Movies", "TV", "Music", "Audiobooks", "Books", "Comics"}

// managed returns an Alcove that has scanned the files, and may change the folders that they are in.
func managed(t *testing.T, files ...untidy) *apptest.Alcove {
	t.Helper()
	a := apptest.New(t)
	stock(a, files)
	return a
}

func stock(a *apptest.Alcove, files []untidy) {
	for _, f := range files {
		a.Write(f.from, f.contents)
	}
	a.Scan()
	for _, kind := range kinds {
		if slices.ContainsFunc(files, func(f untidy) bool { return strings.HasPrefix(f.from, kind+"/") }) {
			a.Manage(a.Path(kind))
		}
	}
}

// tree is all that can be told of a folder: each directory's mode, and each file's mode, time and contents.
func tree(t *testing.T, folder string) (lines []string) {
	t.Helper()
	apptest.Must(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		line := fmt.Sprint(strings.TrimPrefix(path, folder), " ", info.Mode())
		if contents, _ := os.ReadFile(path); info.Mode().IsRegular() {
			line = fmt.Sprint(line, " ", info.ModTime().UnixNano(), " ", apptest.Fingerprint(contents))
		}
		lines = append(lines, line)
		return err
	}))
	return lines
}

func names(t *testing.T, folder string) []string {
	t.Helper()
	return slices.Sorted(maps.Keys(apptest.FilesBelow(t, folder)))
}

// sameLines reports only the lines that differ.
func sameLines(t *testing.T, what string, got, want []string) {
	t.Helper()
	for _, line := range got {
		if !slices.Contains(want, line) {
			t.Errorf("%s has %q", what, line)
		}
	}
	for _, line := range want {
		if !slices.Contains(got, line) {
			t.Errorf("%s lacks %q", what, line)
		}
	}
}

func ledger(a *apptest.Alcove, run organize.OrganiseRun, show string) (lines []string) {
	query := "?limit=500"
	if show != "" {
		query += "&show=" + show
	}
	for _, l := range apptest.Items[organize.LedgerLine](a.Client, "ledgers/"+run.ID.String()+query) {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprint(l.Outcome, " ", l.From, " > ", l.To, " ", l.Detail)), " "))
	}
	return lines
}
