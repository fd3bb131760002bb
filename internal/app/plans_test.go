package app_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type query struct {
	text string
	args []any
}

// queriesOf returns the reads that one request makes.
func queriesOf(a *apptest.Alcove, c *apptest.Client, path string) (queries []query) {
	a.OnQuery(func(text string, args []any) { queries = append(queries, query{text, slices.Clone(args)}) })
	defer a.OnQuery(nil)
	c.Expect(http.StatusOK, http.MethodGet, "/api/v1/"+path, nil)
	return queries
}

func (q query) plan(t *testing.T, a *apptest.Alcove) string {
	lines, err := db.Collect(a.Store.Read(t.Context()).Query("EXPLAIN QUERY PLAN "+q.text, q.args...),
		func(line *string) []any { return []any{new(int), new(int), new(int), line} })
	apptest.Must(t, err)
	return strings.Join(lines, "\n")
}

// steps runs the query again and counts SQLite's instructions, which unlike its
// time are the same on every machine. It fails on a pass over a large table,
// and on a statement that cannot be kept compiled.
func (q query) steps(t *testing.T, a *apptest.Alcove, conn *sqlite3.Conn) int {
	statement, _, err := conn.Prepare(q.text)
	apptest.Must(t, err)
	defer statement.Close()
	for i, arg := range q.args {
		var storedAs, value string
		apptest.Must(t, a.Store.Read(t.Context()).Query(`SELECT typeof(?1), ?1`, arg).Scan(&storedAs, &value))
		switch number, _ := strconv.ParseFloat(value, 64); storedAs {
		case "text":
			err = statement.BindText(i+1, value)
		case "blob":
			err = statement.BindBlob(i+1, []byte(value))
		case "integer":
			err = statement.BindInt64(i+1, int64(number))
		case "real":
			err = statement.BindFloat(i+1, number)
		}
		apptest.Must(t, err)
	}
	apptest.Must(t, statement.Exec())
	if rows := statement.Status(sqlite3.STMTSTATUS_FULLSCAN_STEP, false) + statement.Status(sqlite3.STMTSTATUS_AUTOINDEX, false); rows > 100 {
		t.Errorf("…%s passes over %d rows:\n%s", q.text[max(len(q.text)-200, 0):], rows, q.plan(t, a))
	}
	if statement.Status(sqlite3.STMTSTATUS_REPREPARE, false) > 0 {
		t.Errorf("…%s is compiled again for its arguments", q.text[max(len(q.text)-200, 0):])
	}
	return statement.Status(sqlite3.STMTSTATUS_VM_STEP, false)
}

// grow adds a book and a one-track album for each number, with real covers.
func grow(a *apptest.Alcove, from, to int) {
	cover := picture()
	for i := from; i < to; i++ {
		name, author := fmt.Sprintf("Common %d", i), fmt.Sprintf("Writer %d", i/5)
		a.Write(fmt.Sprintf("Books/%d/%d.epub", i/50, i), apptest.Book(format.Facts{
			Title: name, Year: 1960 + i%60, Genres: []string{"Saga"}, Credits: apptest.By(format.Author, author),
			Series: fmt.Sprintf("Run %d", i/5), Position: new(float64(i % 5)),
		}, cover))
		a.Write(fmt.Sprintf("Music/%d/1.mp3", i), synth.MP3(apptest.Song(author, name, 1, name), cover, 1))
	}
	a.Scan()
}

func TestReadsDoNotGrowWithTheLibrary(t *testing.T) {
	t.Parallel()
	a := stocked(t)
	child := a.Member("Kit")
	a.Limit(child, 10, true)
	// This one sees none of what is added, and must not have to wade through it.
	strict := a.Member("Wren")
	a.Limit(strict, 10, false)
	viewers := map[string]*apptest.Client{"the Owner": a.Client, "a child": child, "a child who sees little": strict}
	show, episode, comic := a.Find("show", "Harbour Coast"), a.Find("episode", "Harbour Ebb"), a.Find("comic", "Harbour Tern")
	film := a.Find("movie", "Harbour Lights")
	for _, c := range viewers {
		c.Report(episode.ID, map[string]any{"percent": 40})
		c.Report(comic.ID, map[string]any{"page": 2})
		c.Report(film.ID, map[string]any{"finished": true})
	}
	// This leads every taste, and the search for titles like the film, to the books that are added.
	a.Edit(film.ID, "genre", "Harbour Genre", "Saga")
	// Each path has the index that must serve it.
	hot := map[string]string{
		"home":                                               "works_by_added",
		"works?limit=20":                                     "works_by_title",
		"works?limit=20&type=track&reverse=true":             "works_by_title",
		"works?limit=20&type=book&sort=added":                "works_by_added",
		"works?limit=20&sort=added&reverse=true":             "works_by_added",
		"works?limit=20&type=book,album&sort=year":           "works_by_year",
		"works?limit=20&sort=year&decade=1970":               "works_by_year",
		"works?limit=20&sort=played":                         "user_states_recent",
		"works?limit=20&state=unstarted":                     "works_by_title",
		"works?limit=20&genre=Harbour+Genre":                 "canonical_genres",
		"works?state=in_progress":                            "",
		"works?type=episode&parent=" + show.ID.String():      "works_children",
		"works?series=" + comic.Series.ID.String():           "",
		"works?person=" + comic.Credits[0].PersonID.String(): "person_roles_person",
		"works/" + show.ID.String():                          "works_children",
		"works/" + episode.ID.String():                       "media_assets_edition",
		"works/" + comic.ID.String():                         "media_assets_edition",
		"people/" + comic.Credits[0].PersonID.String():       "person_roles_person",
		"series/" + comic.Series.ID.String():                 "works_in_series",
		"universes":                                          "collections_by_title",
		"universes/" + film.Universe.ID.String():             "work_links_other",
		"universes/" + film.Universe.ID.String() + "/graph":  "entity_relationships_subject",
		"works/" + film.ID.String():                          "work_links_other",
		"works/" + film.ID.String() + "/characters":          "collection_items_work",
		"works/" + film.ID.String() + "/similar":             "work_traits_by_trait",
		"recommendations":                                    "work_traits_by_trait",
		"taste":                                              "works_by_added",
		"works/" + episode.ID.String() + "/segments":         "media_segments_asset",
		"search?q=common":                                    "search_index",
		"search/lines?q=harbour+words":                       "VIRTUAL TABLE INDEX",
		"search?q=c":                                         "search_index",
		"search?q=mmon":                                      "search_index",
		"search?q=harbour":                                   "search_index",
	}
	conn, err := sqlite3.OpenFlags(app.StorePath(a.DataDir), sqlite3.OPEN_READONLY)
	apptest.Must(t, err)
	defer conn.Close()
	apptest.Must(t, fts5.Register(conn))
	measure := func() map[string]int {
		costs := map[string]int{}
		for who, c := range viewers {
			for path := range hot {
				if path == "recommendations" || path == "taste" { // so that learning is measured too
					a.Exec(`DELETE FROM user_taste_profiles`)
				}
				for _, q := range queriesOf(a, c, path) {
					costs[path+" for "+who] += q.steps(t, a, conn)
				}
			}
		}
		return costs
	}
	// The smaller library already fills every page and every search's candidates.
	grow(a, 0, 250)
	small := measure()
	grow(a, 250, 1000)
	for what, steps := range measure() {
		if steps > small[what]*3/2 {
			t.Errorf("%s took %d steps, and %d in a library a quarter of the size", what, steps, small[what])
		}
	}

	for who, c := range viewers {
		for path, index := range hot {
			var plans string
			for _, q := range queriesOf(a, c, path) {
				plans += q.plan(t, a)
			}
			if !strings.Contains(plans, index) {
				t.Errorf("%s for %s does not use %s", path, who, index)
			}
		}
	}
	// A genre this common is walked for, rather than gathered.
	common := queriesOf(a, a.Client, "works?genre=saga")
	apptest.Equal(t, "a common genre walks the shelf", strings.Contains(common[len(common)-2].plan(t, a), "works_by_title"), true)
	apptest.Equal(t, "its titles", a.Titles("genre=saga&decade=1970"), a.Titles("type=book&decade=1970"))
	for _, list := range []string{"works?type=track", "works?type=book&sort=year", "series?", "search?q=common&type=book"} {
		apptest.Equal(t, "queries for 90 of "+list+", as for 2",
			len(queriesOf(a, a.Client, list+"&limit=90")), len(queriesOf(a, a.Client, list+"&limit=2")))
	}
}
