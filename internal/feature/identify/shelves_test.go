package identify_test

import (
	"fmt"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/universe"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

// All that the providers say in these tests is invented.

func places(a *apptest.Alcove) (lines []string) {
	for _, b := range a.Works("sort=title") {
		l := b.Title
		if b.Series != nil {
			l += "@" + b.Series.Title
		}
		if b.Position != nil {
			l += fmt.Sprint("#", *b.Position)
		}
		lines = append(lines, l)
	}
	return lines
}

func bookInSeries(title, author, series string, n float64) []byte {
	return apptest.Book(format.Facts{Title: title, Credits: apptest.By(format.Author, author), Series: series, Position: &n}, nil)
}

func TestTheSeriesThatAFileNamesBeatsOneInsideIt(t *testing.T) {
	for _, order := range [][]int{{1, 2}, {2, 1}} {
		a := apptest.New(t)
		w := a.Online()
		w.Invent("Q100", "Discworld", "P31=Q277759")
		w.Invent("Q101", "City Watch", "P31=Q277759", "P179=Q100")
		w.Invent("Q102", "Witches", "P31=Q277759", "P179=Q100")
		apptest.TeachBook(w, "OL1W", "Guards Guards", "Terry P", 1989)
		apptest.TeachBook(w, "OL2W", "Equal Rites", "Terry P", 1987)
		w.Invent("Q1", "Guards Guards", novel, "P648=OL1W", "P179=Q100;P1545=8", "P179=Q101;P1545=1")
		w.Invent("Q2", "Equal Rites", novel, "P648=OL2W", "P179=Q100;P1545=3", "P179=Q102;P1545=1")
		a.Write("Books/u.epub", bookInSeries("Small Gods", "Terry P", "Discworld", 13))
		a.Write("Books/l.epub", apptest.Novel("Terry P", "Mort"))
		a.Scan()
		a.Act("PUT", route(a.Find("book", "Mort").ID, "placement"), body{"series": "Discworld", "position": 4})
		for _, n := range order {
			a.Write(fmt.Sprintf("Books/%d.epub", n), [][]byte{nil, bookInSeries("Guards Guards", "Terry P", "Discworld", 8), bookInSeries("Equal Rites", "Terry P", "Discworld", 3)}[n])
			a.Scan()
			a.LookUp()
		}
		apptest.Equal(t, "shelves", places(a), []string{"Equal Rites@Discworld#3", "Guards Guards@Discworld#8", "Mort@Discworld#4", "Small Gods@Discworld#13"})
	}
}

func TestAPublishersListDoesNotFollowOneBookIntoItsSeries(t *testing.T) {
	a := apptest.New(t)
	w := a.Online()
	w.Invent("Q100", "Herons", "P31=Q277759")
	apptest.TeachBook(w, "OL1W", "Ebb", "Ada Marsh", 1989)
	w.Invent("Q1", "Ebb", novel, "P648=OL1W", "P179=Q100;P1545=2")
	a.Write("Books/1.epub", bookInSeries("Ebb", "Ada Marsh", "SF Masterworks", 71))
	a.Write("Books/2.epub", bookInSeries("Ubik", "Phil Dick", "SF Masterworks", 26))
	apptest.TeachBook(w, "OL2W", "Ubik", "Phil Dick", 1969)
	w.Invent("Q2", "Ubik", novel, "P648=OL2W")
	a.Scan()
	a.LookUp()
	apptest.Equal(t, "shelves", places(a), []string{"Ebb@Herons#2", "Ubik@SF Masterworks#26"})
}

func TestAnItemNamedInTwoCapacitiesLeadsToOneUniverse(t *testing.T) {
	for _, order := range [][]int{{1, 2}, {2, 1}} {
		a := apptest.New(t)
		w := a.Online()
		w.Invent("Q100", "The Coast", "P31=Q3895768", "P8345=Q101")
		w.Invent("Q101", "Big Franchise", "P31=Q196600")
		for _, n := range order {
			shelve(a, w, n, []string{"", "Ebb", "Flow"}[n], "Ada Marsh", []string{"", "P1434=Q100", "P8345=Q100"}[n])
			a.Scan()
			a.LookUp()
		}
		apptest.Equal(t, "Universe", a.Find("book", "Ebb").Universe.Title, "Big Franchise")
	}
}

func TestATitlePlacedByHandGoesWithItsUniverseIntoABroaderOne(t *testing.T) {
	a := apptest.New(t)
	w := a.Online()
	w.Invent("Q100", "Tides", "P31=Q277759")
	w.Invent("Q101", "The Coast", "P31=Q559618")
	w.Invent("Q9", "Ebb Film", "P31=Q11424", "P577=@2001", "P144=Q1")
	a.Write("Movies/Ebb Film (2001).mp4", apptest.Film(format.Facts{}))
	shelve(a, w, 1, "Ebb", "Ada Marsh", "P179=Q100;P1545=1")
	a.Write("Books/x.epub", apptest.Novel("Fan", "Atlas"))
	a.Scan()
	a.LookUp()
	u := a.Find("book", "Ebb").Universe
	a.Act("POST", "universes/"+u.ID.String()+"/works", body{"add": []any{a.Find("book", "Atlas").ID}})
	shelve(a, w, 2, "Flow", "Ada Marsh", "P179=Q100;P1545=2", "P1434=Q101")
	a.Scan()
	a.LookUp()
	apptest.Equal(t, "Universe", a.Find("book", "Atlas").Universe.Title, "The Coast")
}

func TestBeingRelatedDoesNotGiveAwayAHiddenCharacter(t *testing.T) {
	a := apptest.New(t)
	w := a.Online()
	w.Invent("Q100", "Coast", "P31=Q559618")
	w.Invent("Q60", "Wren", "P31=Q95074", "P22=Q61")
	w.Invent("Q61", "Secret Father", "P31=Q95074")
	shelve(a, w, 1, "Ebb", "Ada Marsh", "P1434=Q100", "P674=Q60")
	shelve(a, w, 2, "Flow", "Ada Marsh", "P1434=Q100", "P674=Q60", "P674=Q61;P7528=Q2")
	a.Scan()
	a.LookUp()
	ebb := a.Find("book", "Ebb")
	a.Report(ebb.ID, body{"finished": true})
	g := apptest.Get[universe.Graph](a.Client, "universes/"+ebb.Universe.ID.String()+"/graph")
	apptest.Equal(t, "shown, hidden, related", []int{len(g.Entities), g.HiddenCount, len(g.Relationships)}, []int{1, 1, 0})
}

func teachRun(w *providertest.World) {
	issue := func(n int) string {
		return fmt.Sprintf(`{"id":%d,"issue_number":"%d","name":"Part %[2]d","cover_date":"2001-0%[2]d-01","volume":{"id":9,"name":"Tern"}}`, 90+n, n)
	}
	ok := func(when, results string) providertest.Answer {
		return providertest.On(when, `{"status_code":1,"number_of_total_results":3,"results":`+results+`}`)
	}
	issues := "[" + issue(1) + "," + issue(2) + "," + issue(3) + "]"
	w.Teach("comic_vine", ok("/search/", `[{"id":9,"name":"Tern","start_year":"2001","count_of_issues":3}]`), ok("/issues/", issues),
		ok("/issue/4000-91", issue(1)), ok("/issue/4000-92", issue(2)), ok("/issue/4000-93", issue(3)),
		ok("/volume/4050-9", `{"id":9,"name":"Tern","start_year":"2001","issues":`+issues+`}`))
	w.Invent("Q100", "The Tidelands", "P31=Q559618")
	w.Invent("Q1", "Tern", "P31=Q14406742", "P5905=4050-9", "P1434=Q100", "P674=Q60;P7528=Q1")
	w.Invent("Q60", "Final Villain", "P31=Q95074")
}

func TestAComicInAReadingOrderIsMatchedByItsOwnNumber(t *testing.T) {
	a := apptest.New(t)
	teachRun(a.Online("comic_vine"))
	a.Write("Comics/Tern 003 (2001).cbz", apptest.Comic(format.Facts{}))
	a.Scan()
	id := a.Works("")[0].ID
	a.Act("PUT", route(id, "placement"), body{"series": "Big Crossover", "position": 1})
	a.LookUp()
	apptest.Equal(t, "shelves", places(a), []string{"Part 3@Big Crossover#1"})
}

func TestOneIssueDoesNotFinishARun(t *testing.T) {
	a := apptest.New(t)
	teachRun(a.Online("comic_vine"))
	for n := 1; n <= 3; n++ {
		a.Write(fmt.Sprintf("Comics/Tern 00%d (2001).cbz", n), apptest.Comic(format.Facts{Description: fmt.Sprint(n)}))
	}
	a.Scan()
	a.LookUp()
	first := a.Find("comic", "Part 1")
	a.Report(first.ID, body{"finished": true})
	met := func() int {
		return len(apptest.Get[universe.Graph](a.Client, "universes/"+first.Universe.ID.String()+"/graph").Entities)
	}
	apptest.Equal(t, "after one issue", met(), 0)
	for _, issue := range a.Works("") {
		a.Report(issue.ID, body{"finished": true})
	}
	apptest.Equal(t, "after all", met(), 1)
}

func TestAFilmOfARareClassIsConnectedByItsOriginalsWord(t *testing.T) {
	a := apptest.New(t)
	w := a.Online("tmdb")
	teachRatedFilm(w, "1", "Weir", "2001", "G")
	w.Invent("Q9", "Weir", "P31=Q20650540", "P4947=1")
	shelve(a, w, 1, "Ebb", "Ada Marsh", "P4969=Q9")
	a.Write("Movies/Weir (2001).mp4", apptest.Film(format.Facts{}))
	a.Scan()
	a.LookUp()
	apptest.Equal(t, "links", a.Strings(`SELECT link_type FROM work_links`), []string{"adaptation"})
}
