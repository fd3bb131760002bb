package identify_test

import (
	"fmt"
	"image/color"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/browse"
	"github.com/alcove-library/alcove/internal/feature/identify"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

// Every title, person and answer in this file, and in the others but recorded_test.go, is invented.

type body = apptest.Body

func count(all []string, part string) int {
	return len(slices.DeleteFunc(slices.Clone(all), func(s string) bool { return !strings.Contains(s, part) }))
}

func route(work db.ID, rest string) string { return "works/" + work.String() + "/" + rest }

func matchOf(c *apptest.Client, work db.ID) identify.Match {
	return apptest.Get[identify.Match](c, route(work, "match"))
}

func reviews(c *apptest.Client) []identify.Review {
	return apptest.Items[identify.Review](c, "reviews")
}

// teachFilms has TMDB answer any search with these films, each an id, a title and a year.
func teachFilms(w *providertest.World, films ...[3]string) {
	var all []string
	for _, f := range films {
		film := fmt.Sprintf(`{"id":%s,"title":%q,"release_date":"%s-01-01","overview":"Film %[1]s.","tagline":"Line %[1]s.","poster_path":"/p%[1]s.jpg","backdrop_path":"/b%[1]s.jpg"}`, f[0], f[1], f[2])
		w.Teach("tmdb", providertest.On("/movie/"+f[0]+"?", film))
		all = append(all, film)
	}
	w.Teach("tmdb", providertest.On("/search/movie", `{"results":[`+strings.Join(all, ",")+`]}`))
}

type countingTransport struct{ requests atomic.Int64 }

func (c *countingTransport) RoundTrip(*http.Request) (*http.Response, error) {
	c.requests.Add(1)
	return nil, os.ErrPermission
}

func TestWithLookupsOffNothingLeavesTheMachine(t *testing.T) {
	t.Parallel()
	wire := &countingTransport{}
	a := apptest.New(t, func(c *app.Config) { c.Transport = wire })
	a.Point(providertest.NewWorld(t), "tmdb", "comic_vine", "opensubtitles")
	a.Write("Movies/Weir (2001).mp4", apptest.Film(format.Facts{}))
	a.Write("TV/Coast/S01E01.mp4", apptest.Film(format.Facts{}))
	a.Write("Music/Tides/1.mp3", apptest.MP3(apptest.Song("Herons", "Tides", 1, "Ebb")))
	a.Write("Books/Road.epub", apptest.Novel("Ada Marsh", "Road"))
	a.Write("Comics/Tern 1.cbz", apptest.Comic(format.Facts{}))
	a.Run(apptest.Brisk())
	quiet := func() bool {
		return !slices.ContainsFunc([]jobs.Lane{jobs.Scanning, jobs.Lookups}, func(lane jobs.Lane) bool {
			busy, _ := jobs.Busy(a.Store.Read(t.Context()), lane)
			return busy
		})
	}
	a.Act(http.MethodPost, "system/scheduled-tasks/refresh_lore/runs", nil)
	apptest.Eventually(t, "all is scanned, and the daily lookups have run", func() bool {
		return len(a.Works("")) == 5 && len(a.Strings(`SELECT 1 FROM river_job WHERE queue = 'lookups'`)) >= 2 && quiet()
	})
	film := a.Find("movie", "Weir").ID
	apptest.Equal(t, "exempt", matchOf(a.Client, film).Exempt, false)
	a.Edit(film, "title", "The Weir")
	for _, r := range [][2]string{{"POST", "match-search"}, {"POST", "lookup"}, {"POST", "artwork-search"}, {"POST", "text-tracks"}} {
		a.Refused(http.StatusConflict, "Lookups are off", r[0], route(film, r[1]), body{})
	}
	a.Refused(http.StatusConflict, "Lookups are off", "PUT", route(film, "match"), body{"provider": "tmdb", "key": "1"})
	a.Refused(http.StatusConflict, "until lookups are on", "POST", "providers/wikidata/test", nil)
	a.Refused(http.StatusNotFound, "", "GET", "/stream/provider-pictures?provider=tmdb&address=https://image.tmdb.org/a.jpg", nil)
	apptest.Eventually(t, "the jobs end", quiet)
	apptest.Equal(t, "requests", wire.requests.Load(), 0)

	a.Expect(http.StatusOK, "PATCH", "/api/v1/lookups", body{"enabled": true})
	apptest.Eventually(t, "switching on is what lets the same server ask", func() bool { return wire.requests.Load() > 0 })
}

func TestPlainLibrariesAndTheVaultAreNeverLookedUp(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online()
	plain, vault := apptest.RealTempDir(t), apptest.RealTempDir(t)
	a.Write(plain+"/Diary.epub", apptest.Novel("Ada Marsh", "Diary"))
	a.Write(vault+"/Secret.epub", apptest.Novel("Ada Marsh", "Secret"))
	a.AddLibrary(plain, library.OtherReading, "Plain")
	a.Keyholder().AddToVault(vault, library.Books)
	a.Scan()
	a.LookUp()
	a.Refused(http.StatusConflict, "never looked up", "POST", route(a.Find("book", "Diary").ID, "match-search"), body{})
	apptest.Equal(t, "requests", w.Heard(""), []string{})
	a.Expect(200, "PATCH", "/api/v1/lookups", body{"enabled": false})
	apptest.Equal(t, "exempt, even while lookups are off", matchOf(a.Client, a.Find("book", "Diary").ID).Exempt, true)
}

func TestAProviderAtFaultChangesNothingAndIsTriedAgain(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online()
	apptest.TeachBook(w, "OL1W", "The Salt Road", "Ada Marsh", 1999)
	a.Write("Books/a.epub", apptest.Novel("Ada Marsh", "The Salt Road"))
	a.Scan()
	book := a.Find("book", "The Salt Road")
	faults := []providertest.Answer{
		{Status: 500}, {Status: 404, Body: "<html>"}, {Status: providertest.HangUp}, {Body: "{}"}, {Body: "<html>"}, {Body: `{"docs":7}`},
	}
	try := func(before browse.WorkDetail, outcome identify.Outcome, services ...string) {
		for _, service := range services {
			for _, fault := range faults {
				w.Break(service, fault)
				a.Refresh()
				m := matchOf(a.Client, book.ID)
				if fault.Status == 404 && outcome == identify.Matched && service == "open_library" {
					continue // its entry has gone, and what it said stands
				}
				apptest.Equal(t, fmt.Sprint(service, fault), []any{m.Outcome, m.LastError != "", m.NextRetryAt.Before(time.Now().Add(6 * time.Minute))}, []any{outcome, true, true})
				apptest.Equal(t, "the title", a.Detail(book.ID), before)
			}
			w.Mend()
		}
	}
	try(book, "", "open_library")
	apptest.Equal(t, "unmatched", a.Titles("unmatched=true"), []string{})

	w.Invent("Q1", "The Salt Road", "P31=Q7725634", "P648=OL1W", "P179=Q2;P1545=1")
	w.Invent("Q2", "Roads", "P31=Q277759")
	a.Refresh()
	matched := a.Detail(book.ID)
	apptest.Equal(t, "once it answers", []any{*matched.Year, matched.Series.Title, matchOf(a.Client, book.ID).LastError}, []any{1999, "Roads", ""})
	try(matched, identify.Matched, "open_library", "wikidata")

	w.Break("open_library", providertest.Answer{Status: 429, Header: http.Header{"Retry-After": {"3600"}}})
	a.Refresh()
	apptest.Equal(t, "it is left for as long as it asks", matchOf(a.Client, book.ID).NextRetryAt.After(time.Now().Add(59*time.Minute)), true)
	w.Heard("")
	a.Refresh()
	apptest.Equal(t, "requests meanwhile", w.Heard("open_library"), []string{})
	apptest.Equal(t, "a job waits to carry on", a.Strings(`SELECT kind FROM river_job WHERE state = 'scheduled'`), []string{"look_up_titles"})
}

func TestNamesakesGoToReviewUntilAPersonPicksOne(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online("tmdb")
	teachFilms(w, [3]string{"1", "Weir", "1961"}, [3]string{"2", "Weir", "2001"}, [3]string{"3", "Something Else", "2001"})
	a.Write("Movies/Weir.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	a.LookUp()
	film, review := a.Find("movie", "Weir"), reviews(a.Client)[0]
	apptest.Equal(t, "the review", []any{review.Reason, review.FileName, len(review.Candidates), review.Candidates[1].Year, film.Description},
		[]any{identify.UncertainMatch, "Weir.mp4", 2, 2001, (*string)(nil)})
	apptest.Equal(t, "a candidate's picture", a.Do("GET", review.Candidates[0].PicturePath, nil).Header().Get("Content-Type"), "image/jpeg")
	a.Refresh()
	apptest.Equal(t, "asked again, it is the same question", reviews(a.Client)[0].ID, review.ID)
	apptest.Equal(t, "what is told of it", a.Strings(`
		SELECT event_type FROM application_events WHERE event_type LIKE '%review%' UNION ALL SELECT event_id || ' ×' || occurrence_count FROM notifications`),
		[]string{"metadata.review_required", "review.waiting", "review.waiting ×1"})

	resolution := "reviews/" + review.ID.String() + "/resolution"
	a.Refused(http.StatusUnprocessableEntity, "not one of the candidates", "POST", resolution, body{"provider": "tmdb", "key": "3"})
	a.Act("POST", resolution, body{"provider": "tmdb", "key": "2"})
	apptest.Equal(t, "at once", []any{*a.Detail(film.ID).Description, len(reviews(a.Client))}, []any{"Film 2.", 0})
	a.Refresh()
	chosen := a.Detail(film.ID)
	apptest.Equal(t, "after a refresh", []any{*chosen.Year, matchOf(a.Client, film.ID).Chosen, len(reviews(a.Client)), chosen.ArtworkID != film.ArtworkID}, []any{2001, true, 0, true})

	found := apptest.Ask[identify.Candidates](a.Client, 200, "POST", route(film.ID, "match-search"), body{"title": "Weir", "year": 1961})
	a.Act("PUT", route(film.ID, "match"), body{"provider": found.Items[0].Provider, "key": found.Items[0].Key})
	a.LookUp()
	again := a.Detail(film.ID)
	apptest.Equal(t, "matched again", []any{*again.Year, identifier(again, "tmdb_id"), a.Strings(`SELECT count(*) FROM entity_assets WHERE source_url LIKE '%2.jpg'`)[0]}, []any{1961, "1", "0"})

	a.Act("DELETE", route(film.ID, "match"), nil)
	a.Refresh()
	apptest.Equal(t, "kept as it is", a.Detail(film.ID), film)
}

func TestASimilarCoverSettlesANearMatch(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online()
	apptest.TeachBook(w, "OL1W", "The Long Salt Road Home Again", "Ada Marsh", 1999)
	w.Teach("open_library", providertest.On("title=", `{"docs":[{"key":"/works/OL1W","title":"The Long Salt Road Home Again","author_name":["Ada Marsh"],"cover_i":1}]}`),
		providertest.On("/files/", string(providertest.Poster("theirs"))))
	a.Write("Books/a.epub", apptest.Book(format.Facts{Title: "Long Salt Road", Credits: apptest.By(format.Author, "Ada Marsh")}, providertest.Poster("theirs")))
	a.Write("Books/b.epub", apptest.Book(format.Facts{Title: "Salt Road Home", Credits: apptest.By(format.Author, "Ada Marsh")}, providertest.Poster("another")))
	a.Scan()
	a.LookUp()
	apptest.Equal(t, "outcomes", []identify.Outcome{matchOf(a.Client, a.Find("book", "Long Salt Road").ID).Outcome, matchOf(a.Client, a.Find("book", "Salt Road Home").ID).Outcome},
		[]identify.Outcome{identify.Matched, identify.NeedsReview})
}

func TestUnmatchedStaysOnTheShelvesAndIsRetriedUnlessKept(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online()
	a.Write("Books/a.epub", apptest.Novel("Ada Marsh", "Ebb"))
	a.Write("Books/b.epub", apptest.Novel("Ada Marsh", "Flow"))
	a.Write("Movies/title_t00.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	a.LookUp()
	listed := func(query string) (lines []string) {
		for _, u := range apptest.Items[identify.Unmatched](a.Client, "unmatched"+query) {
			lines = append(lines, fmt.Sprint(u.Work.Title, " ", u.Reason, " ", u.NextRetryAt != nil && time.Until(*u.NextRetryAt) > 6*24*time.Hour))
		}
		return slices.Sorted(slices.Values(lines))
	}
	apptest.Equal(t, "unmatched", listed(""), []string{"Ebb no_match true", "Flow no_match true", "title_t00 no_identity false"})
	apptest.Equal(t, "on the shelves", a.Titles(""), []string{"Ebb", "Flow"})

	flow := a.Find("book", "Flow").ID
	a.Act("DELETE", route(flow, "match"), nil)
	a.Act("DELETE", route(a.Works("unmatched=true&type=movie")[0].ID, "match"), nil)
	a.Write("Movies/title_t00.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	apptest.TeachBook(w, "OL1W", "Ebb", "Ada Marsh", 1999)
	apptest.TeachBook(w, "OL2W", "Flow", "Ada Marsh", 2001)
	a.Refresh()
	apptest.Equal(t, "after a retry", [][]string{listed(""), listed("?kept=true"), a.Titles("")},
		[][]string{nil, {"Flow kept_as_is false", "title_t00 kept_as_is false"}, {"Ebb", "Flow", "title_t00"}})
	a.Act("POST", route(flow, "lookup"), body{})
	a.LookUp()
	apptest.Equal(t, "asked again", *a.Detail(flow).Year, 2001)
}

func TestTheFirstCheckPausesAFolderOfTheWrongThings(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online()
	for n := range 55 {
		a.Write(fmt.Sprintf("Books/%d.epub", n), apptest.Novel("The Board", fmt.Sprint("Minutes of meeting ", n)))
	}
	a.Scan()
	check := func() identify.FirstCheck { return apptest.Items[identify.FirstCheck](a.Client, "first-checks")[0] }
	w.Break("open_library", providertest.Answer{Status: 500})
	a.LookUp()
	apptest.Equal(t, "failures are no evidence", []any{check().State, check().Tried}, []any{"checking", 0})
	w.Mend()
	w.Heard("")
	a.Refresh()
	apptest.Equal(t, "paused", []any{check().State, check().Tried, check().Unmatched, len(w.Heard("open_library"))}, []any{"paused", 50, 50, 50})
	a.Act("POST", "folders/"+check().FolderID.String()+"/keep-going", nil)
	a.LookUp()
	apptest.Equal(t, "kept going", []any{check().State, len(w.Heard("open_library"))}, []any{"kept_going", 5})
}

// A title with a hand-written NFO, its own backdrop and a locked field is refreshed.
func TestARefreshHonoursTheSidecarTheBackdropAndTheLock(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online("tmdb")
	teachFilms(w, [3]string{"2", "Weir", "2001"})
	w.Invent("Q1", "The Weir of Wikidata", "P31=Q11424", "P4947=2", "article=Weir", "P179=Q2;P1545=4")
	w.Invent("Q2", "Waterworks", "P31=Q24856")
	w.Teach("wikipedia", providertest.On("/Weir", `{"type":"standard","title":"Weir","extract":"From the encyclopaedia."}`))
	const nfo = `<movie><title>Weir</title><year>2001</year><plot>Our own words.</plot><set><name>Sunday Films</name></set></movie>`
	a.Write("Movies/Weir/Weir.mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/Weir/Weir.nfo", []byte(nfo))
	a.Write("Movies/Weir/fanart.jpg", apptest.Picture(color.White))
	a.Scan()
	before := a.Find("movie", "Weir")
	a.Edit(before.ID, "tagline", "Mine.")
	a.LookUp()
	a.Refresh()
	after := a.Detail(before.ID)
	apptest.Equal(t, "the film", []any{after.Title, *after.Description, after.Series.Title, after.Position, *after.Tagline, after.BackdropID, identifier(after, "wikidata_id")},
		[]any{"Weir", "Our own words.", "Sunday Films", (*float64)(nil), "Mine.", before.BackdropID, "Q1"})
	onDisk, err := os.ReadFile(a.Path("Movies/Weir/Weir.nfo"))
	apptest.Equal(t, "the file", []any{string(onDisk), err}, []any{nfo, nil})

	a.Delete("Movies/Weir/Weir.nfo")
	a.Move("Movies/Weir", "Movies/Weir (2001)")
	a.Scan()
	a.LookUp()
	after = a.Detail(before.ID)
	apptest.Equal(t, "without the NFO", []any{after.Title, *after.Description, *after.DescriptionSource, after.Series.Title},
		[]any{"The Weir of Wikidata", "From the encyclopaedia.", browse.Source{ID: "wikipedia", Name: "Wikipedia", URL: "https://en.wikipedia.org/wiki/Weir"}, "Waterworks"})
}

func TestALookupUnderWayDoesNotUndoAPersonsDecision(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online()
	apptest.TeachBook(w, "OL1W", "Ebb", "Ada Marsh", 1999)
	a.Write("Books/a.epub", apptest.Novel("Ada Marsh", "Ebb"))
	a.Scan()
	book := a.Find("book", "Ebb")
	w.During(func(address string) {
		if strings.Contains(address, "/works/OL1W.json") {
			a.Do("DELETE", "/api/v1/"+route(book.ID, "match"), nil)
		}
	})
	a.LookUp()
	apptest.Equal(t, "the title", []any{a.Detail(book.ID), matchOf(a.Client, book.ID).Outcome}, []any{book, identify.KeptAsIs})
}

func TestARetaggedFileIsMatchedAgainButARenamedTitleIsNot(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online()
	apptest.TeachBook(w, "OL1W", "Ebb", "Ada Marsh", 1999)
	apptest.TeachBook(w, "OL2W", "Flow", "Ada Marsh", 2001)
	a.Write("Books/a.epub", apptest.Novel("Ada Marsh", "Ebb"))
	a.Scan()
	a.LookUp()
	book := a.Find("book", "Ebb").ID
	apptest.Later()
	a.Edit(book, "title", "Gran's favourite")
	a.LookUp()
	apptest.Equal(t, "renamed", matchOf(a.Client, book).Key, "OL1W")
	a.Write("Books/a.epub", apptest.Novel("Ada Marsh", "Flow"))
	a.Expect(200, "PATCH", "/api/v1/"+route(book, "fields"), body{"unlock": []string{"title"}})
	apptest.Later()
	a.Scan()
	a.LookUp()
	apptest.Equal(t, "retagged", []any{matchOf(a.Client, book).Key, *a.Detail(book).Description}, []any{"OL2W", "All about Flow."})
}

func TestABookInAnotherLanguageKeepsItsNameAndIsFoundByEvery(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online()
	apptest.TeachBook(w, "OL1W", "Die Salzstraße", "Ada Marsh", 1999)
	w.Invent("Q1", "The Salt Road", "P31=Q7725634", "P648=OL1W", "alias=Halite Highway")
	a.Write("Books/a.epub", apptest.Book(format.Facts{Title: "Die Salzstraße", Language: "de", Credits: apptest.By(format.Author, "Ada Marsh")}, nil))
	a.Scan()
	a.LookUp()
	for _, query := range []string{"salzstrasse", "salt+road", "halite"} {
		apptest.Equal(t, query, apptest.TitlesOf(apptest.Get[struct{ Items []shelf.Work }](a.Client, "search?q="+query).Items), []string{"Die Salzstraße"})
	}
	apptest.Equal(t, "claims' languages", a.Strings(`SELECT DISTINCT source_language FROM metadata_claims WHERE value = 'The Salt Road'`), []string{"en"})
}

func TestWhatAProviderSendsIsNotTrusted(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w, elsewhere := a.Online(), providertest.NewWorld(t)
	show := func(id, name, picture string) string {
		return fmt.Sprintf(`{"id":%s,"name":%q,"premiered":"2001-01-01","summary":"<p>On <script>alert(1)</script><b>foot</b>.</p>","image":{"original":%q}}`, id, name, picture)
	}
	for id, s := range map[string][2]string{"1": {"Coast", elsewhere.URL + "/x/files/a.jpg"}, "2": {"Marsh", "https://static.tvmaze.com/junk.jpg"}} {
		w.Teach("tvmaze", providertest.On("q="+s[0], `[{"show":`+show(id, s[0], s[1])+`}]`), providertest.On("/shows/"+id+"?", show(id, s[0], s[1])),
			providertest.On("/episodes", `[{"id":5,"name":"Out","season":1,"number":1}]`), providertest.On("junk.jpg", "<svg onload=alert(1)>"))
		a.Write("TV/"+s[0]+"/S01E01.mp4", apptest.Film(format.Facts{}))
	}
	a.Scan()
	a.LookUp()
	coast := a.Find("show", "Coast")
	apptest.Equal(t, "the show", []any{*coast.Description, matchOf(a.Client, coast.ID).LastError, a.Titles("type=episode")}, []any{"On foot.", "", []string{"Out", "Out"}})
	apptest.Equal(t, "pictures kept", a.Strings(`SELECT source_url FROM entity_assets WHERE source = 'provider'`), []string{})
	a.Refused(404, "", "GET", "/stream/provider-pictures?provider=tvmaze&address="+elsewhere.URL+"/x/files/a.jpg", nil)
	apptest.Equal(t, "requests to a host that is not the provider's", elsewhere.Heard(""), []string{})

	apptest.Later()
	w.Teach("tvmaze", providertest.On("/episodes", `[{"id":5,"name":"Out","season":1,"number":1},{"id":6,"name":"Back","season":1,"number":2}]`))
	a.Exec(`DELETE FROM provider_response_cache`)
	a.Write("TV/Coast/S01E02.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	a.LookUp()
	apptest.Equal(t, "a later episode", a.Titles("type=episode&parent="+coast.ID.String()), []string{"Out", "Back"})
}

func TestSettings(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online("tmdb")
	reply := a.Expect(200, "PATCH", "/api/v1/providers/apple", body{"position": 0})
	apptest.Equal(t, "the key is shown, or stored in the clear", strings.Contains(reply+a.Strings(`SELECT sealed_key FROM metadata_providers WHERE id = 'tmdb'`)[0], providertest.Key), false)
	a.Expect(200, "PATCH", "/api/v1/lookups", body{"language": "de", "country": "DE", "contact": "ada@example.com"})
	a.Refused(422, "not an address", "PATCH", "providers/apple", body{"base_url": "ftp://x"})
	a.Refused(422, "takes no key", "PATCH", "providers/apple", body{"key": "x"})
	a.Refused(404, "", "PATCH", "providers/nobody", body{})
	a.Write("Books/a.epub", apptest.Novel("Ada Marsh", "Ebb"))
	a.Scan()
	a.LookUp()
	heard := w.Heard("")
	apptest.Equal(t, "asked in order, for that country", []int{count(heard[:1], "/apple/"), count(heard[:1], "country=de") + count(heard[:1], "country=DE"), count(heard, "lang=de")}, []int{1, 1, 1})

	test := func() identify.ProviderTest {
		return apptest.Ask[identify.ProviderTest](a.Client, 200, "POST", "providers/tmdb/test", nil)
	}
	w.Teach("tmdb", providertest.On("/configuration", `{"images":{"base_url":"x"}}`))
	apptest.Equal(t, "a test", test().OK, true)
	w.Break("tmdb", providertest.Answer{Status: 401})
	apptest.Equal(t, "a test with a bad key", test(), identify.ProviderTest{Detail: "TMDB does not accept the key."})
	moved := apptest.Ask[identify.Lookups](a.Client, 200, "PATCH", "providers/tmdb", body{"base_url": w.URL + "/elsewhere"})
	tmdb := moved.Providers[slices.IndexFunc(moved.Providers, func(p identify.Provider) bool { return p.ID == "tmdb" })]
	apptest.Equal(t, "its history, and its key once it has another address", []any{tmdb.Health[0].Status, tmdb.Health[1].Status, tmdb.HasKey}, []any{"unavailable", "healthy", false})
}
