package identify_test

import (
	"fmt"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

// All that the providers say in these tests is invented.

func teachRatedFilm(w *providertest.World, id, title, year, rating string) {
	film := fmt.Sprintf(`{"id":%s,"title":%q,"release_date":"%s-01-01","release_dates":{"results":[{"iso_3166_1":"US","release_dates":[{"certification":%q,"type":3}]}]}}`, id, title, year, rating)
	w.Teach("tmdb", providertest.On("/movie/"+id+"?", film), providertest.On("/search/movie", `{"results":[`+film+`]}`))
}

func TestNotRatedDoesNotLiftAFilesRating(t *testing.T) {
	a := apptest.New(t)
	w := a.Online("tmdb")
	teachRatedFilm(w, "1", "Weir", "2001", "NR")
	a.Write("Movies/Weir (2001).mp4", apptest.Film(format.Facts{ContentRating: "R"}))
	a.Scan()
	kid := a.Member("Kid")
	a.Limit(kid, 8, true)
	a.LookUp()
	apptest.Equal(t, "the child sees", kid.Titles(""), []string{})
}

func TestSearchingAfreshDuringAnOutageKeepsTheRating(t *testing.T) {
	a := apptest.New(t)
	w := a.Online("tmdb")
	teachRatedFilm(w, "1", "Weir", "2001", "R")
	a.Write("Movies/Weir (2001).mp4", apptest.Film(format.Facts{}))
	a.Scan()
	a.LookUp()
	kid := a.Member("Kid")
	a.Limit(kid, 8, true)
	a.Exec(`DELETE FROM provider_response_cache`)
	w.Break("tmdb", providertest.Answer{Status: 500})
	a.Act("POST", route(a.Find("movie", "Weir").ID, "lookup"), body{"afresh": true})
	a.LookUp()
	apptest.Equal(t, "the child sees", kid.Titles(""), []string{})
}

func TestAPickedMatchCorrectsTheAuthor(t *testing.T) {
	a := apptest.New(t)
	w := a.Online()
	apptest.TeachBook(w, "OL1W", "Ebb", "Ada Marsh", 1999)
	w.Invent("Q50", "Ada Marsh", "P31=Q5")
	w.Invent("Q1", "Ebb", novel, "P648=OL1W", "P50=Q50")
	a.Write("Books/a.epub", apptest.Novel("Scanner Bob", "Ebb"))
	a.Scan()
	id := a.Find("book", "Ebb").ID
	a.Act("PUT", route(id, "match"), body{"provider": "open_library", "key": "OL1W"})
	a.LookUp()
	apptest.Equal(t, "author after the lookup", a.Detail(id).Creators, []string{"Ada Marsh"})
}

func TestASequelIsNotTakenForTheFirstBook(t *testing.T) {
	a := apptest.New(t)
	w := a.Online()
	apptest.TeachBook(w, "OL1W", "He Who Fights with Monsters", "Ada Marsh", 2021)
	w.Invent("Q1", "He Who Fights with Monsters", novel, "P648=OL1W")
	apptest.TeachBook(w, "OL2W", "Mistborn", "Ada Marsh", 2006)
	w.Invent("Q2", "Mistborn", novel, "P648=OL2W")
	a.Write("Books/a.epub", apptest.Novel("Ada Marsh", "He Who Fights with Monsters 10"))
	a.Write("Books/b.epub", bookInSeries("Mistborn: The Well of Ascension", "Ada Marsh", "Mistborn", 2))
	a.Scan()
	a.LookUp()
	apptest.Equal(t, "titles", places(a), []string{"He Who Fights with Monsters 10", "Mistborn: The Well of Ascension@Mistborn#2"})
}

func TestOnePersonWhoFailsDoesNotHoldUpTheRest(t *testing.T) {
	a := apptest.New(t)
	w := a.Online()
	for n := 1; n <= 4; n++ {
		name := []string{"", "Ada Marsh", "Bo Reed", "Cy Hale", "Di Finch"}[n]
		w.Invent(fmt.Sprint("Q5", n), name, "P31=Q5", "article="+name)
		shelve(a, w, n, []string{"", "Aebb", "Bflow", "Cneap", "Dslack"}[n], name, fmt.Sprint("P50=Q5", n))
	}
	w.Teach("wikipedia", providertest.Answer{When: "Marsh", Status: 500})
	a.Scan()
	a.LookUp()
	for range 5 {
		a.Act("POST", "lookups/retry", nil)
		a.LookUp()
	}
	apptest.Equal(t, "described", a.Strings(`SELECT name FROM persons WHERE description IS NOT NULL ORDER BY 1`), []string{"Bo Reed", "Cy Hale", "Di Finch"})
}

func TestRetryAsksAgain(t *testing.T) {
	a := apptest.New(t)
	w := a.Online()
	a.Write("Books/a.epub", apptest.Novel("Ada Marsh", "Ebb"))
	a.Scan()
	a.LookUp()
	id := a.Find("book", "Ebb").ID
	apptest.TeachBook(w, "OL1W", "Ebb", "Ada Marsh", 1999)
	a.Act("POST", "lookups/retry", nil)
	a.LookUp()
	apptest.Equal(t, "outcome", string(matchOf(a.Client, id).Outcome), "matched")
}

func TestTheLaterOfAPickAndATypedIdentifierHolds(t *testing.T) {
	a := apptest.New(t)
	w := a.Online("tmdb")
	teachFilms(w, [3]string{"1", "Weir", "2001"}, [3]string{"2", "Weir", "2001"})
	a.Write("Movies/Weir (2001).mp4", apptest.Film(format.Facts{}))
	a.Scan()
	id := a.Find("movie", "Weir").ID
	a.Act("PUT", route(id, "match"), body{"provider": "tmdb", "key": "1"})
	a.LookUp()
	apptest.Later()
	a.Edit(id, "tmdb_id", "2")
	a.LookUp()
	apptest.Equal(t, "key", matchOf(a.Client, id).Key, "2")
	a.Act("PUT", route(id, "match"), body{"provider": "tmdb", "key": "1"})
	a.LookUp()
	apptest.Equal(t, "key, picked again", matchOf(a.Client, id).Key, "1")
}

func TestATypedIdentifierMatchesWhateverTheFileIsCalled(t *testing.T) {
	a := apptest.New(t)
	w := a.Online("tmdb")
	teachFilms(w, [3]string{"603", "The Matrix", "1999"})
	w.Teach("tmdb", providertest.On("/search/movie", `{"results":[]}`))
	a.Write("Movies/Disc Rip.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	id := a.Works("")[0].ID
	a.Edit(id, "tmdb_id", "603")
	a.LookUp()
	apptest.Equal(t, "title", a.Detail(id).Title, "The Matrix")
}

func TestAReviewOutlastsItsProvider(t *testing.T) {
	a := apptest.New(t)
	w := a.Online("tmdb")
	teachFilms(w, [3]string{"1", "Weir", "2001"}, [3]string{"2", "Weir", "2001"})
	a.Write("Movies/Weir (2001).mp4", apptest.Film(format.Facts{}))
	a.Scan()
	a.LookUp()
	a.Expect(200, "PATCH", "/api/v1/providers/tmdb", body{"enabled": false})
	a.Expect(200, "PATCH", "/api/v1/providers/wikidata", body{"enabled": false})
	a.LookUp()
	apptest.Equal(t, "reviews", len(reviews(a.Client)), 1)
}
