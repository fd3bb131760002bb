package identify_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/browse"
	"github.com/alcove-library/alcove/internal/feature/editor"
	"github.com/alcove-library/alcove/internal/feature/identify"
	"github.com/alcove-library/alcove/internal/feature/universe"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

const novel = "P31=Q7725634"

// shelve writes a book that Open Library and Wikidata know as number n.
func shelve(a *apptest.Alcove, w *providertest.World, n int, title, author string, facts ...string) {
	id := fmt.Sprintf("OL%dW", n)
	apptest.TeachBook(w, id, title, author, 1990+n)
	w.Invent(fmt.Sprint("Q", n), title, append(facts, novel, "P648="+id)...)
	a.Write("Books/"+title+".epub", apptest.Novel(author, title))
}

func TestATieBetweenSeriesGoesToReviewUnlessOneHoldsTheOther(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online()
	w.Invent("Q100", "Tides", "P31=Q277759")
	w.Invent("Q101", "Herons", "P31=Q277759")
	w.Invent("Q102", "The Young Tides", "P31=Q277759", "P179=Q100")
	w.Invent("Q103", "Best Books", "P31=Q13406463", "P527=Q3")
	w.Invent("Q104", "Tide Tales", novel, "P179=Q100;P1545=9", "P527=Q4;P1545=1")
	shelve(a, w, 1, "Ebb", "Ada Marsh", "P179=Q100;P1545=1", "P179=Q101;P1545=7")
	shelve(a, w, 2, "Flow", "Ada Marsh", "P179=Q100;P1545=2", "P179=Q102;P1545=1")
	shelve(a, w, 3, "Neap", "Ada Marsh", "P179=Q103")
	shelve(a, w, 4, "Slack", "Ada Marsh")
	a.Scan()
	a.LookUp()
	places := func() (lines []string) {
		for _, book := range a.Works("") {
			if book.Series != nil && book.Position != nil {
				book.Title += fmt.Sprint(" ", book.Series.Title, " ", *book.Position)
			} else if book.Series != nil {
				book.Title += " " + book.Series.Title
			}
			lines = append(lines, book.Title)
		}
		return lines
	}
	apptest.Equal(t, "places", places(), []string{"Ebb", "Flow The Young Tides 1", "Neap", "Slack Tides"})
	review := reviews(a.Client)[0]
	apptest.Equal(t, "the review", []any{review.Reason, review.Candidates[0].Note, review.Candidates[1].Title}, []any{identify.SeriesTie, "Number 1 of 3", "Herons"})
	apptest.Equal(t, "a number past all that is known of the Series", review.Candidates[1].Note, "Number 7")
	a.Act("POST", "reviews/"+review.ID.String()+"/resolution", body{"provider": "wikidata", "key": "Q100"})
	a.Refresh()
	apptest.Equal(t, "answered", []any{places()[0], len(reviews(a.Client))}, []any{"Ebb Tides 1", 0})
	apptest.Equal(t, "the manifest", manifestOf(a.Client, a.Find("book", "Ebb")),
		[]string{"1 Ebb MainSequence 1", "2 Flow MainSequence 1", "9 Tide Tales MainSequence 0", "- Slack CollectedContent 1", "2 of 3 from Wikidata"})
	apptest.Equal(t, "the broader Series is the Universe", a.Titles("universe="+a.Find("book", "Flow").Universe.ID.String()+"&sort=title"), []string{"Ebb", "Flow", "Slack"})
}

func TestTwoItemsOfOneNameGoToReviewAndAnothersBookIsNeverTaken(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online()
	w.Invent("Q50", "Ada Marsh", "P31=Q5")
	w.Invent("Q51", "Tom Hale", "P31=Q5")
	w.Invent("Q1", "Ebb", novel, "P50=Q50", "P577=@1970")
	w.Invent("Q2", "Ebb", novel, "P50=Q50", "P577=@1980")
	w.Invent("Q3", "Flow", novel, "P50=Q51")
	w.Invent("Q4", "Neap, first edition", "P31=Q3331189", "P629=Q5", "P212=978-0-306-40615-7")
	w.Invent("Q5", "Neap Tide", novel)
	for n, title := range []string{"Ebb", "Flow", "Neap"} {
		apptest.TeachBook(w, fmt.Sprintf("OL%dW", n+1), title, "Ada Marsh", 1999)
		tags := format.Facts{Title: title, Credits: apptest.By(format.Author, "Ada Marsh")}
		if title == "Neap" {
			tags.IDs = map[format.IDType]string{format.ISBN: "0306406152"}
		}
		a.Write("Books/"+title+".epub", apptest.Book(tags, nil))
	}
	a.Scan()
	a.LookUp()
	asked := reviews(a.Client)
	apptest.Equal(t, "questions", []any{len(asked), asked[0].Work.Title, asked[0].Reason}, []any{1, "Ebb", identify.UncertainIdentity})
	a.Act("POST", "reviews/"+asked[0].ID.String()+"/resolution", body{"provider": "wikidata", "key": "Q2"})
	a.LookUp()
	apptest.Equal(t, "items", a.Strings(`SELECT concat_ws(' ', title, year, wikidata_qid) FROM works ORDER BY 1`), []string{"Ebb 1980 Q2", "Flow 1999", "Neap Tide 1999 Q5"})
}

func TestPeopleAreToldApartMergedAndLinkedToTheirPenNames(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online()
	w.Invent("Q50", "Ada Marsh", "P31=Q5", "alias=Adeline Marsh", "P742=Rex Fen", "P569=@1950-03-04", "P19=Q60", "P18=Ada.jpg", "article=Ada Marsh")
	w.Invent("Q51", "Ada Marsh", "P31=Q5")
	w.Invent("Q52", "Tom Hale", "P31=Q5", "P106=Q36180", "P800=Q5")
	w.Invent("Q53", "Eve Reed", "P31=Q5", "P106=Q36180")
	w.Invent("Q60", "Saltby")
	w.Teach("wikipedia", providertest.On("/Ada", `{"type":"standard","title":"Ada Marsh","extract":"A novelist."}`))
	w.Teach("commons", providertest.On("File:Ada.jpg", `{"query":{"pages":{"7":{"pageid":7,"imageinfo":[{"url":"https://upload.wikimedia.org/a.jpg",
		"extmetadata":{"Artist":{"value":"Ann Reed"},"LicenseShortName":{"value":"CC0"}}}]}}}}`))
	shelve(a, w, 1, "Ebb", "Ada Marsh", "P50=Q50")
	a.Scan()
	a.LookUp()
	shelve(a, w, 2, "Flow", "Adeline Marsh", "P50=Q50")
	shelve(a, w, 3, "Neap", "Rex Fen", "P50=Q50")
	shelve(a, w, 4, "Soil Science", "Ada Marsh", "P50=Q51")
	shelve(a, w, 5, "Slack", "Tom Hale")
	shelve(a, w, 6, "Spring", "Eve Reed")
	a.Write("Books/Diary.epub", apptest.Novel("Our Granny", "Diary"))
	a.Scan()
	a.LookUp()
	apptest.Equal(t, "requests to Wikidata about someone whom no provider knows", count(w.Heard("wikidata"), "Granny"), 0)
	apptest.Equal(t, "people", a.Strings(`
		SELECT concat_ws(' ', name, wikidata_qid, (SELECT group_concat(w.title, '+' ORDER BY w.title) FROM person_roles r JOIN works w ON w.id = r.work_id WHERE person_id = p.id))
		FROM persons p ORDER BY 1`),
		[]string{"Ada Marsh Q50 Ebb+Flow", "Ada Marsh Q51 Soil Science", "Eve Reed Spring", "Our Granny Diary", "Rex Fen Neap", "Tom Hale Q52 Slack"})
	page := func(title string) browse.PersonDetail {
		return apptest.Get[browse.PersonDetail](a.Client, "people/"+a.Find("book", title).Credits[0].PersonID.String())
	}
	ada, rex := page("Flow"), page("Neap")
	apptest.Equal(t, "her page", []any{ada.Description, ada.BirthDate, ada.BirthPlace, ada.HasPortrait, ada.PortraitCredit, ada.Related, rex.Related},
		[]any{
			"A novelist.", "1950-03-04", "Saltby", true, "Ann Reed, CC0",
			[]browse.RelatedPerson{{ID: rex.ID, Name: "Rex Fen", Relation: "pen_name"}}, []browse.RelatedPerson{{ID: ada.ID, Name: "Ada Marsh", Relation: "pen_name_of"}},
		})
	apptest.Equal(t, "her portrait", a.Member("Kit").Do("GET", "/stream/artwork/"+ada.ArtworkID.String(), nil).Header().Get("Cache-Control"), "private, max-age=604800, immutable")
	apptest.Equal(t, "found by her other name", apptest.Get[struct{ People []shelf.Person }](a.Client, "search?q=adeline").People[0].ID, ada.ID)

	a.Exec(`UPDATE persons SET last_enriched_at = '2001-01-01T00:00:00.000Z' WHERE wikidata_qid = 'Q50'`)
	a.LookUp()
	heard := w.Heard("")
	apptest.Equal(t, "a month on, with nothing changed", []int{len(heard), count(heard, "prop=revisions")}, []int{1, 1})
}

func graphOf(c *apptest.Client, d browse.WorkDetail) (lines []string) {
	g := apptest.Get[universe.Graph](c, "universes/"+d.Universe.ID.String()+"/graph")
	names := map[string]string{}
	for _, e := range g.Entities {
		if names[e.ID.String()] = e.Name; e.NameOnly {
			e.Name += "?"
		}
		lines = append(lines, e.Type+" "+e.Name)
	}
	for _, r := range g.Relationships {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(names[r.SubjectID.String()], " ", r.Type, " ", names[r.ObjectID.String()], " ", r.From)))
	}
	return append(lines, fmt.Sprint(g.HiddenCount, " hidden"))
}

func TestAStorysEntitiesAreFollowedTwoHopsAndRefreshedByRevision(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online()
	const character = "P31=Q95074"
	w.Invent("Q100", "The Tidelands", "P31=Q559618")
	w.Invent("Q10", "Wren", character, "P22=Q11", "P170=Q50", "P26=Q15;P7528=Q2", "P463=Q16;P580=@1201")
	w.Invent("Q11", "Old Wren", character, "P22=Q12")
	w.Invent("Q12", "Older Wren", character, "P22=Q13")
	w.Invent("Q13", "Oldest Wren", character)
	w.Invent("Q14", "London", "P31=Q515")
	w.Invent("Q15", "Finch", character)
	w.Invent("Q16", "The Guild", "P1080=Q100")
	w.Invent("Q17", "The Flood", "P31=Q14136353", "P1441=Q1", "P585=@1200")
	w.Invent("Q50", "Ada Marsh", "P31=Q5")
	shelve(a, w, 1, "Ebb", "Ada Marsh", "P1434=Q100", "P674=Q10", "P674=Q15", "P840=Q14")
	a.Scan()
	a.LookUp()
	book := a.Find("book", "Ebb")
	apptest.Equal(t, "unread", graphOf(a.Client, book), []string{"character Finch?", "character Wren?", "4 hidden"})
	a.Report(book.ID, body{"finished": true})
	apptest.Equal(t, "finished, but for the sequel", graphOf(a.Client, book), []string{
		"character Finch", "event The Flood", "group The Guild", "character Old Wren", "character Older Wren", "character Wren",
		"Wren father Old Wren", "Wren member_of The Guild 1201", "Old Wren father Older Wren", "0 hidden",
	})

	at := "universes/" + book.Universe.ID.String()
	changed := func(what string) int {
		return apptest.Ask[identify.LoreDelta](a.Client, 200, "POST", at+"/"+what, nil).Changed
	}
	apptest.Equal(t, "changed", changed("comparison"), 0)
	finch := apptest.Get[universe.Graph](a.Client, at+"/graph").Entities[0].ID
	a.Expect(200, "PUT", "/api/v1/entities/"+finch.String(), body{"type": "character", "name": "Our Finch", "appearances": []any{}, "relations": []any{}})
	w.Invent("Q15", "Goldfinch", character)
	w.Invent("Q16", "The Old Guild", "P1080=Q100")
	apptest.Equal(t, "changed since", []int{changed("comparison"), changed("refresh")}, []int{2, 2})
	a.LookUp()
	lines := graphOf(a.Client, book)
	apptest.Equal(t, "refreshed", []any{count(lines, "group The Old Guild"), count(lines, "Our Finch"), changed("comparison")}, []any{1, 1, 0})

	w.Invent("Q100", "Tidelands", "P31=Q559618")
	a.Exec(`UPDATE narrative_roots SET refreshed_at = '2001-01-01T00:00:00.000Z'`)
	if _, err := a.Identifier.Sweep(t.Context()); err != nil {
		t.Fatal(err)
	}
	a.LookUp()
	apptest.Equal(t, "after the nightly sweep", a.Detail(book.ID).Universe.Title, "Tidelands")
}

func TestAProvidersLibraryLimitHoldsForPeopleAndUniversesToo(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online()
	w.Invent("Q100", "The Tidelands", "P31=Q559618")
	w.Invent("Q10", "Wren", "P31=Q95074")
	w.Invent("Q50", "Ada Marsh", "P31=Q5", "P18=Ada.jpg", "article=Ada Marsh")
	shelve(a, w, 1, "Ebb", "Ada Marsh", "P50=Q50", "P1434=Q100", "P674=Q10")
	a.Scan()
	home, elsewhere := a.Find("book", "Ebb").LibraryID, a.AddLibrary(apptest.RealTempDir(t), "books", "Shelf")
	limit := func(provider string, to ...any) {
		a.Act("PUT", "providers/"+provider+"/libraries", body{"library_ids": append([]any{}, to...)})
		a.LookUp()
	}
	for _, provider := range []string{"wikidata", "wikipedia", "commons"} {
		a.Act("PUT", "providers/"+provider+"/libraries", body{"library_ids": []any{elsewhere}})
	}
	a.LookUp()
	apptest.Equal(t, "requests to Wikidata", len(w.Heard("wikidata")), 0)

	limit("wikidata", elsewhere, home)
	heard := w.Heard("")
	apptest.Equal(t, "requests to Wikipedia and Commons", count(heard, "wikipedia")+count(heard, "commons"), 0)
	apptest.Equal(t, "her item, once Wikidata has her library", a.Strings(`SELECT wikidata_qid FROM persons WHERE last_revision_id > 0`), []string{"Q50"})

	// The person, the Universe, and the nightly sweep.
	compared := func() int {
		const long = `'2001-01-01T00:00:00.000Z'`
		w.Heard("")
		a.Exec(`UPDATE persons SET last_enriched_at = ` + long)
		a.Exec(`UPDATE narrative_roots SET refreshed_at = ` + long)
		a.Exec(`UPDATE fictional_entities SET refreshed_at = ` + long)
		a.LookUp()
		a.Expect(200, "POST", "/api/v1/universes/"+a.Find("book", "Ebb").Universe.ID.String()+"/comparison", nil)
		_, err := a.Identifier.Sweep(t.Context())
		apptest.Must(t, err)
		return count(w.Heard("wikidata"), "prop=revisions")
	}
	apptest.Equal(t, "comparisons within its limit", compared(), 3)
	limit("wikidata", elsewhere)
	apptest.Equal(t, "and outside it", compared(), 0)
}

func TestAShowsCharacterIsHiddenUntilTheirFirstEpisode(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online()
	const show = `{"id":1,"name":"Coast","premiered":"2001-01-01","externals":{"imdb":"tt0000007"}}`
	w.Teach("tvmaze", providertest.On("/search/", `[{"show":`+show+`}]`), providertest.On("/shows/1?", show))
	w.Invent("Q100", "The Tidelands", "P31=Q559618")
	w.Invent("Q1", "Coast", "P31=Q5398426", "P345=tt0000007", "P1434=Q100", "P674=Q10", "P674=Q11")
	w.Invent("Q2", "Season 2", "P179=Q1;P1545=2")
	w.Invent("Q3", "The Stranger", "P4908=Q2;P1545=2")
	w.Invent("Q10", "Wren", "P31=Q95074")
	w.Invent("Q11", "Finch", "P31=Q95074", "P4584=Q3")
	for _, code := range []string{"S01E01", "S02E01", "S02E02"} {
		a.Write("TV/Coast (2001)/"+code+".mp4", apptest.Film(format.Facts{}))
	}
	a.Scan()
	a.LookUp()
	coast := a.Find("show", "Coast")
	episodes := a.Works("type=episode&parent=" + coast.ID.String())
	a.Report(episodes[1].ID, body{"finished": true})
	apptest.Equal(t, "an episode short", graphOf(a.Client, coast), []string{"character Wren?", "1 hidden"})
	a.Report(episodes[2].ID, body{"percent": 5})
	apptest.Equal(t, "reached", graphOf(a.Client, coast), []string{"character Finch", "character Wren?", "0 hidden"})
}

func TestAComicTakesItsRunsListAndItem(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online("comic_vine")
	issue := func(n int) string {
		return fmt.Sprintf(`{"id":%d,"issue_number":"%d","name":"Part %[2]d","cover_date":"2001-0%[2]d-01","volume":{"id":9,"name":"Tern"}}`, 90+n, n)
	}
	ok := func(when, results string) providertest.Answer {
		return providertest.On(when, `{"status_code":1,"number_of_total_results":3,"results":`+results+`}`)
	}
	issues := "[" + issue(1) + "," + issue(2) + "," + issue(3) + "]"
	w.Teach("comic_vine", ok("/search/", `[{"id":9,"name":"Tern","start_year":"2001","count_of_issues":3}]`), ok("/issues/", issues), ok("/issue/4000-92", issue(2)),
		ok("/volume/4050-9", `{"id":9,"name":"Tern","start_year":"2001","issues":`+issues+`}`))
	w.Invent("Q100", "The Tidelands", "P31=Q559618")
	w.Invent("Q1", "Tern", "P31=Q14406742", "P5905=4050-9", "P1434=Q100")
	a.Write("Comics/Tern 002 (2001).cbz", apptest.Comic(format.Facts{}))
	a.Scan()
	a.LookUp()
	comic := a.Detail(a.Works("")[0].ID)
	apptest.Equal(t, "the comic", []any{comic.Title, comic.Universe.Title, identifier(comic, "wikidata_id"), a.Strings(`SELECT value FROM canonical_values WHERE field_key = 'series_qid'`)},
		[]any{"Part 2", "The Tidelands", "", []string{"Q1"}})
	apptest.Equal(t, "its run", manifestOf(a.Client, comic), []string{"1 Part 1 MainSequence 0", "2 Part 2 MainSequence 1", "3 Part 3 MainSequence 0", "1 of 3 from Comic Vine"})
}

func TestLyricsAndSubtitlesAreFoundAndAWrongOneNeverReturns(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online("opensubtitles")
	w.Teach("lrclib", providertest.On("/search", `[{"id":1,"trackName":"Ebb","artistName":"Herons","duration":10,"syncedLyrics":"[00:01.00] Wrong words"},
		{"id":2,"trackName":"Ebb","artistName":"Herons","duration":10,"plainLyrics":"Right words"}]`))
	w.Teach("opensubtitles", providertest.On("/files/", "1\n00:00:01,000 --> 00:00:02,000\nGuten Tag\n"),
		providertest.On("/download", `{"link":"https://www.opensubtitles.com/get/7.srt"}`),
		providertest.On("languages=de", `{"data":[{"attributes":{"language":"de","feature_details":{"feature_type":"Movie","title":"Weir","year":2001},"files":[{"file_id":7}]}}]}`))
	a.Write("Music/Tides/1.mp3", apptest.MP3(apptest.Song("Herons", "Tides", 1, "Ebb")))
	a.Write("Movies/Weir (2001).mp4", apptest.Film(format.Facts{}))
	a.Scan()
	find := func(work browse.WorkDetail, asked body) (catalog.TextTrack, string) {
		track := apptest.Ask[catalog.TextTrack](a.Client, http.StatusCreated, "POST", route(work.ID, "text-tracks"), asked)
		return track, a.Expect(200, "GET", "/stream/text-tracks/"+track.ID.String(), nil)
	}
	song, film := a.Find("track", "Ebb"), a.Find("movie", "Weir")
	wrong, text := find(song, body{})
	apptest.Equal(t, "the first", strings.HasPrefix(text, "WEBVTT") && strings.Contains(text, "Wrong words"), true)
	a.Act("PATCH", "text-tracks/"+wrong.ID.String(), body{"rejected": true})
	_, text = find(song, body{})
	apptest.Equal(t, "the next", text, "Right words")
	a.Refused(404, "No other lyrics", "POST", route(song.ID, "text-tracks"), body{})
	a.Write("Music/Tides/1.lrc", []byte("[00:01.00] Our own"))
	a.Scan()
	tracks := a.Detail(song.ID).Files[0].TextTracks
	apptest.Equal(t, "after a scan, a file of one's own comes first", []any{len(tracks), tracks[0].Provider, tracks[1].Provider}, []any{2, "", "lrclib"})

	german, text := find(film, body{"language": "de"})
	apptest.Equal(t, "subtitles", []any{german.Language, strings.Contains(text, "Guten Tag")}, []any{"de", true})
	a.Refused(404, "subtitles in that language", "POST", route(film.ID, "text-tracks"), body{"language": "fr"})
}

func TestMorePicturesAreOfferedButOnlyAChoiceChangesTheCover(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online("tmdb")
	teachFilms(w, [3]string{"2", "Weir", "2001"})
	w.Teach("tmdb", providertest.On("/images", `{"posters":[{"file_path":"/p2.jpg"},{"file_path":"/other.jpg"}],"backdrops":[]}`))
	a.Write("Movies/Weir (2001).mp4", apptest.Film(format.Facts{}))
	a.Scan()
	a.LookUp()
	film := a.Find("movie", "Weir")
	apptest.Equal(t, "added", apptest.Ask[identify.FoundPictures](a.Client, 200, "POST", route(film.ID, "artwork-search"), nil).Added, 1)
	apptest.Equal(t, "the cover", a.Detail(film.ID).ArtworkID, film.ArtworkID)
	offered := slices.DeleteFunc(apptest.Items[editor.Picture](a.Client, route(film.ID, "artwork")), func(p editor.Picture) bool { return p.InUse || p.ProviderName != "TMDB" })
	a.Act("PUT", route(film.ID, "artwork"), body{"slot": "cover", "artwork_id": offered[0].ID})
	a.Act("POST", route(film.ID, "lookup"), body{"afresh": true})
	a.LookUp()
	apptest.Equal(t, "the choice outlasts a new match", a.Detail(film.ID).ArtworkID, offered[0].ID)
}
