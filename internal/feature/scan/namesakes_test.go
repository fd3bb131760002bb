package scan_test

import (
	"fmt"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
)

func TestTitlesOfOneNameStayApartWhenTheirEvidenceDiffers(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	film := func(path string) { a.Write(path, apptest.Film(format.Facts{})) }
	for folder, nfo := range map[string]string{"Kids": "<year>1994</year><mpaa>G</mpaa>", "Horror": "<year>2019</year><mpaa>R</mpaa>"} {
		film("Movies/" + folder + "/Frost/Frost.mp4")
		a.Write("Movies/"+folder+"/Frost/movie.nfo", []byte("<movie><title>Frost</title>"+nfo+"</movie>"))
	}
	for _, id := range []string{"1", "2"} {
		film("Movies/Noise (2007) {tmdb-" + id + "}.mp4")
		film("TV/Ghosts {tvdb-" + id + "}/Season 1/Ghosts S01E01.mp4")
		film("TV/Ghosts {tvdb-" + id + "}/Season 2/Ghosts S02E01.mp4")
	}
	film("TV/Ghosts (2021) {tvdb-3}/Season 1/S01E01.mp4")
	film("Movies/4K/Noise (2007) {tmdb-1}.mp4")
	for i := range 3 {
		a.Write(fmt.Sprintf("Music/Live/%c.mp3", 'a'+i), synth.MP3(apptest.Song("Herons", "Live", 0, "Interlude"), nil, float64(9*(i+1))))
		a.Write(fmt.Sprintf("Books/%d.epub", i), apptest.Book(format.Facts{
			Title: "Poems", Credits: apptest.By(format.Author, "Ada Marsh"), Series: "Collected", Position: new(float64(i%2 + 1)),
		}, nil))
	}
	a.Scan()
	counts := func() (all []int) {
		for _, workType := range []string{"movie", "show", "episode", "track", "book"} {
			all = append(all, len(a.Works("type="+workType)))
		}
		return all
	}
	apptest.Equal(t, "films, shows, episodes, tracks and books", counts(), []int{4, 3, 5, 3, 2})
	child := a.Member("Kit")
	a.Limit(child, 8, false)
	apptest.Equal(t, "files that a child can reach", len(child.Find("movie", "Frost").Files), 1)

	// Reading them all again, and correcting a sidecar, splits and joins nothing.
	before := child.Find("movie", "Frost").ID
	a.Write("Movies/Kids/Frost/movie.nfo", []byte("<movie><title>Frost</title><year>1995</year><mpaa>G</mpaa></movie>"))
	for _, id := range []string{"1", "2"} {
		film("TV/Ghosts {tvdb-" + id + "}/Season 1/Ghosts S01E01.mp4")
	}
	a.Scan()
	apptest.Equal(t, "afterwards", []any{counts(), child.Find("movie", "Frost").ID}, []any{[]int{4, 3, 5, 3, 2}, before})
}

func TestALoneTitleTagDoesNotBeatATidyName(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Movies/Weir (1975)/Weir (1975).mp4", apptest.Film(format.Facts{Title: "WEIR_DISC1"}))
	a.Write("Movies/Tide Returns (1996).mp4", apptest.Film(format.Facts{Title: "Tide: Returns"}))
	a.Write("TV/Coast/Coast - S01E01 - Ebb.mp4", apptest.Film(format.Facts{Title: "Coast"}))
	a.Scan()
	apptest.Equal(t, "titles", a.Titles("type=movie,episode"), []string{"Ebb", "Tide: Returns", "Weir"})
}

func TestADVDsLargestTitleSetPlaysAsOneFilm(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for _, name := range []string{"VIDEO_TS", "VTS_01_1", "VTS_02_0", "VTS_02_1", "VTS_02_2"} {
		a.Encode("Movies/Weir (1999)/VIDEO_TS/"+name+".VOB", "-f lavfi -i testsrc2=64x48 -t 1 -metadata title="+name+" -f vob")
	}
	a.Scan()
	film := a.Find("movie", "Weir")
	apptest.Equal(t, "its first files", []string{film.Files[0].Name, film.Files[1].Name, film.Files[2].Name}, []string{"VTS_02_1.VOB", "VTS_02_2.VOB", "VTS_01_1.VOB"})
	apptest.Equal(t, "the parts are one edition", film.Files[0].EditionID, film.Files[1].EditionID)
}
