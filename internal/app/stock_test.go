package app_test

import (
	"fmt"
	"image/color"
	"path/filepath"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

// stock writes invented titles of every type. Two stocks share a person, a genre
// and their Series, so that a leak from one would change the other's counts and
// order, and each has a person, a genre, a decade and a Series of its own.
type stock struct {
	a    *apptest.Alcove
	root string
	// word is in the name of all that is this stock's own.
	word   string
	year   int
	rating string
}

func (s stock) write(path string, contents []byte) {
	s.a.Write(filepath.Join(s.root, filepath.FromSlash(s.fill(path))), contents)
}

func (s stock) text(path, contents string) { s.write(path, []byte(s.fill(contents))) }

func (s stock) fill(text string) string {
	return strings.NewReplacer("WORD", s.word, "YEAR", fmt.Sprint(s.year), "RATING", s.rating).Replace(text)
}

func (s stock) facts(title, series string, position float64) format.Facts {
	return format.Facts{
		Title: s.fill(title), Series: s.fill(series), Position: &position, Year: s.year, ContentRating: s.rating,
		Description: "Gulls over the harbour.", Genres: []string{"Drama", s.word + " Genre"},
		Credits: apptest.By(format.Author, "Ada Marsh", s.word+" Writer"),
	}
}

func picture() []byte { return apptest.Picture(color.RGBA{G: 160, A: 255}) }

func (s stock) films() {
	const film = "Movies/WORD Lights (YEAR)/WORD Lights (YEAR)"
	s.write(film+".mp4", apptest.Film(format.Facts{}))
	s.text(film+".en.srt", "1\n00:00:01,000 --> 00:00:02,000\nWORD words\n")
	s.text(film+".nfo", `<movie><title>WORD Lights</title><mpaa>RATING</mpaa><genre>Drama</genre><genre>WORD Genre</genre>
		<director>Ada Marsh</director><actor><name>WORD Actor</name></actor><set><name>Tides</name></set></movie>`)
	for _, part := range []string{"One", "Two"} {
		s.write("Movies/WORD Films/WORD "+part+" (YEAR).mp4", apptest.Film(format.Facts{}))
		s.text("Movies/WORD Films/WORD "+part+" (YEAR).nfo", `<movie><mpaa>RATING</mpaa><set><name>WORD Films</name></set></movie>`)
	}
	s.write("Movies/WORD Lights (YEAR)/poster.jpg", picture())
	s.write("Movies/WORD Lights (YEAR)/fanart.jpg", picture())
}

// show is rated, and its episodes are not.
func (s stock) show() {
	s.text("TV/WORD Coast/tvshow.nfo", `<tvshow><title>WORD Coast</title><mpaa>RATING</mpaa></tvshow>`)
	s.write("TV/WORD Coast/poster.jpg", picture())
	s.write("TV/WORD Coast/Season 1/S01E01 - WORD Ebb.mp4", apptest.Film(format.Facts{}))
	s.write("TV/WORD Coast/Season 1/S01E03-E04.mp4", apptest.Film(format.Facts{}))
}

func (s stock) comics() {
	s.write("Comics/WORD/1.cbz", apptest.Comic(s.facts("WORD Heron", "Tides", float64(s.year))))
	s.write("Comics/WORD/2.cbz", apptest.Comic(s.facts("WORD Tern", "WORD Saga", 1)))
	s.write("Comics/WORD/3.cbz", apptest.Comic(s.facts("WORD Skua", "WORD Saga", 2)))
}

// rated writes all that can carry a rating.
func (s stock) rated() {
	s.films()
	s.show()
	s.comics()
}

// lore gives each stock a Universe of its own, and a part in one that they share.
func (s stock) lore() {
	const titles = `"titles": [{"id": "Harbour", "title": "Harbour Lights"}, {"id": "Secret", "title": "Secret Lights", "adapts": "Harbour"},
		{"id": "comic", "title": "Secret Heron", "adapts": "Harbour"}]`
	s.text("Movies/Shared.lore.json", `{"version": 1, "universe": {"id": "shared", "name": "Shared"}, `+strings.NewReplacer(`"Harbour"`, `"a"`, `"Secret"`, `"b"`).Replace(titles)+`, "entities": [
		{"id": "pilot", "type": "character", "name": "Harbour Pilot", "appears": [{"in": "a"}, {"in": "b", "played_by": [{"name": "Secret Actor"}]}],
			"relations": [{"type": "father", "to": "spy"}, {"type": "mother", "to": "master"}, {"type": "enemy", "to": "master", "in": "b"}]},
		{"id": "master", "type": "character", "name": "Harbour Master", "appears": [{"in": "a", "played_by": [{"name": "Harbour Actor"}, {"name": "Secret Actor"}]}]},
		{"id": "spy", "type": "character", "name": "Secret Spy", "appears": [{"in": "b"}, {"in": "comic"}]}]}`)
}

// teach has the providers know this stock's book, its author and its world, and be unsure of its show.
func (s stock) teach(w *providertest.World) {
	qid := func(n int) string { return fmt.Sprintf("Q%d%d", s.year, n) }
	apptest.TeachBook(w, s.fill("OLYEARW"), s.fill("WORD Tale"), "Ada Marsh", s.year)
	w.Invent(qid(1), s.fill("WORD Tale"), "P31=Q7725634", s.fill("P648=OLYEARW"), "P1434="+qid(2), "P674="+qid(3), "P179="+qid(4), "P50=Q5")
	w.Invent(qid(2), s.fill("WORD World"), "P31=Q559618")
	w.Invent(qid(3), s.fill("WORD Hero"), "P31=Q95074")
	w.Invent(qid(4), s.fill("WORD Tales"), "P31=Q277759")
	w.Invent("Q5", "Ada Marsh", "P31=Q5", "P742=Secret Writer")
	show := s.fill(`{"id":YEAR,"name":"WORD Coast"}`)
	w.Teach("tvmaze", providertest.On(s.fill("q=WORD Coast"), `[{"show":`+show+`}]`), providertest.On(s.fill("/shows/YEAR?"), show))
}

func (s stock) watching() {
	s.films()
	s.show()
	s.write("Movies/title_t00.mp4", apptest.Film(format.Facts{}))
}

func (s stock) reading() {
	s.comics()
	s.write("Books/Ada Marsh/WORD/Road.epub", apptest.Book(s.facts("WORD Road", "Tides", float64(s.year)), picture()))
	s.write("Books/Ada Marsh/WORD/Weir.epub", apptest.Book(s.facts("WORD Weir", "Tides", 0.5), nil))
	s.write("Books/Ada Marsh/WORD/Tale.epub", apptest.Novel("Ada Marsh", s.fill("WORD Tale")))
	s.text("Books/WORD broken.epub", "not a book")
}

func (s stock) listening() {
	song := apptest.Song("Ada Marsh", s.fill("WORD Songs"), 1, s.fill("WORD Shanty"))
	song.Lyrics, song.Year = s.fill("WORD verses"), s.year
	s.write("Music/Ada Marsh/WORD Songs/01 WORD.mp3", apptest.MP3(song))
	// Whichever stock it is in, the list names a track of both.
	s.text("Music/WORD Mix.m3u", "Ada Marsh/Harbour Songs/01 Harbour.mp3\nAda Marsh/Secret Songs/01 Secret.mp3\n")
	s.write("Audiobooks/Ada Marsh/WORD Tale/1.mp3", apptest.MP3(apptest.Song("Ada Marsh", s.fill("WORD Tale"), 1, "Opening")))
}

// photos writes a Live Photo, a damaged photo and a home video into two folders below the root, and returns those.
func (s stock) photos() (pictures, videos string) {
	position := map[bool][2]float64{true: {48.86, 2.35}, false: {35.68, 139.69}}[s.word == "Harbour"]
	s.write("Own/WORD Trip/WORD.jpg", apptest.Photo(synth.Photo{
		Taken: time.Date(s.year, 6, 15, 12, 0, 0, 0, time.UTC), Model: s.word + " Camera", Latitude: position[0], Longitude: position[1],
		Keywords: []string{"Beach", s.word + " Tag"}, People: []string{"Ada Marsh", s.word + " Friend"},
	}))
	s.write("Own/WORD Trip/WORD.mov", apptest.Film(format.Facts{}))
	s.text("Own/WORD damaged.jpg", "WORD is not a picture")
	s.write("Clips/WORD.mp4", apptest.Film(format.Facts{}))
	return filepath.Join(s.root, "Own"), filepath.Join(s.root, "Clips")
}

func (s stock) everything() {
	s.watching()
	s.reading()
	s.listening()
}
