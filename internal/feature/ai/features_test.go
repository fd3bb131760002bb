package ai_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/feature/ai"
	"github.com/alcove-library/alcove/internal/feature/browse"
	"github.com/alcove-library/alcove/internal/feature/importfolder"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/provider/chat/chattest"
)

// hear has a source make claims, given as fields and values in turn.
func (h house) hear(id db.ID, source metadata.Source, fieldsAndValues ...string) {
	var said metadata.Statement
	for pair := range slices.Chunk(fieldsAndValues, 2) {
		said.Claims = append(said.Claims, metadata.Claim{Field: metadata.Field(pair[0]), Value: pair[1], Source: source, Confidence: 0.6})
	}
	apptest.Later()
	h.Change(func(tx *db.Tx) error {
		work, _, _ := catalog.Get(tx, id)
		return h.AI.Resolver.Hear(tx, &work, said)
	})
}

func TestNameCleaning(t *testing.T) {
	h := newHouse(t, chattest.Ollama)
	h.Write("Books/grp-thesaltroad1974scan.epub", apptest.Book(format.Facts{}, nil))
	h.Write("Books/xx99.epub", apptest.Book(format.Facts{}, nil))
	h.Write("Books/Tidy Enough.epub", apptest.Book(format.Facts{}, nil))
	h.Write("Books/tagged_77.epub", apptest.Novel("Ada Marsh", "catch_77"))
	h.model.Say(`{"title": "The Salt Road", "year": 1974}`)
	h.switchTo(true, "name_cleaning")
	h.Scan()
	h.workOff()
	heard := h.heard()
	apptest.Equal(t, "what was asked about", []any{strings.Count(heard, "Name: "), strings.Contains(heard, "thesaltroad1974scan.epub")}, []any{2, true})
	book := h.Find("book", "The Salt Road") // and not xx99, whose name has no such words
	apptest.Equal(t, "the page", []any{*book.Year, book.FromLocalAI, book.Sources},
		[]any{1974, []metadata.Field{"title", "year"}, []browse.Source{{ID: "local_ai", Name: "Local AI"}}})
	forFiles, err := metadata.Unguessed(h.Store.Read(t.Context()), book.ID)
	apptest.Must(t, err)
	apptest.Equal(t, "what files are named and tagged by", []any{forFiles.Of(metadata.Title).Source, forFiles.One(metadata.Year)}, []any{metadata.FileName, ""})

	h.Write("Music/Herons/01.mp3", apptest.MP3(apptest.Song("The Waders", "Herons", 1, "Grey")))
	h.Scan()
	h.Act(http.MethodPut, "works/"+h.Find("track", "Grey").ID.String()+"/placement", apptest.Body{"new_album": "MIX 2020", "position": 1})
	apptest.Equal(t, "questions about a name that a person typed", h.asks("name_cleaning"), 0)

	world := h.Online()
	apptest.TeachBook(world, "OL77W", "The Salt Road", "Ada Marsh", 1974)
	h.Edit(book.ID, "author", "Ada Marsh")
	h.LookUp()
	book = h.Detail(book.ID)
	apptest.Equal(t, "once it has been looked up by that name", []any{book.Description, book.FromLocalAI}, []any{new("All about The Salt Road."), []metadata.Field(nil)})
}

func TestTypeGuessing(t *testing.T) {
	h := newHouse(t, chattest.LlamaCpp)
	h.Write("Odds/Winter Tales/01.mp3", apptest.MP3(apptest.Song("Ada Marsh", "Winter Tales", 1, "Chapter 1")))
	h.Write("Music/Herons/01.mp3", apptest.MP3(apptest.Song("The Waders", "Herons", 1, "Grey")))
	h.Scan()
	h.model.Answer(func(r chattest.Request) string {
		if strings.Contains(r.Text, "Winter Tales/01.mp3") {
			return `{"type": "audiobook"}`
		}
		return `{"type": "other video"}`
	})
	h.switchTo(true, "type_guessing")
	album := h.Find("album", "Winter Tales")
	apptest.Equal(t, "the page", []any{album.LikelyType, album.FromLocalAI}, []any{catalog.Audiobook, []metadata.Field{"likely_type"}})

	folder := apptest.RealTempDir(t)
	h.UseImportFolder(folder)
	h.Write(filepath.Join(folder, "At the Fair.mp4"), apptest.Film(format.Facts{}))
	h.LetImportsSettle()
	h.Work()
	h.workOff()
	waiting := apptest.Items[importfolder.ImportFile](h.Client, "import-folder/files")[0]
	apptest.Equal(t, "in the Import folder", []any{waiting.State, waiting.GuessedKind}, []any{importfolder.Undecided, library.OtherVideos})
}

func TestSeriesOrder(t *testing.T) {
	h := newHouse(t, chattest.Ollama)
	h.writeBook("Ebb", format.Facts{Series: "Tides", Position: new(1.0)})
	h.writeBook("Flood", format.Facts{Series: "Tides"})
	h.writeBook("Slack", format.Facts{Series: "Tides"})
	h.writeBook("Wreck", format.Facts{Series: "Tides"})
	h.Scan()
	h.Edit(h.Find("book", "Wreck").ID, "content_rating", "18")
	series := "series=" + h.Find("book", "Ebb").Series.ID.String()
	h.model.Say(`{"A": 1, "B": 2}`)
	h.switchTo(true, "series_order")
	apptest.Equal(t, "of a number that is taken", h.outcomes(h.Client), []string{
		"library_background series_order failed The answer was dropped: it gave two titles one number.",
	})
	apptest.Equal(t, "the question, with no title that a child could not see", h.heard(), "Series: Tides\nNumber 1: Ebb\nA: Flood\nB: Slack\n")

	h.Exec(`UPDATE ai_asked_titles SET asked_at = '2001' || substr(asked_at, 5)`)
	h.model.Say(`{"A": 3, "B": 2}`)
	apptest.Equal(t, "a week later", h.asks("series_order"), 1)
	apptest.Equal(t, "the shelf", h.Titles(series), []string{"Ebb", "Slack", "Flood", "Wreck"})
	apptest.Equal(t, "the page", h.Find("book", "Slack").FromLocalAI, []metadata.Field{"series_position"})
	apptest.Equal(t, "its own numbers raise no new question", h.asks("series_order"), 0)
}

func TestVibesAndInsights(t *testing.T) {
	h := newHouse(t, chattest.Ollama)
	h.writeBook("The Last Light", format.Facts{Description: blurb})
	h.writeBook("Locked", format.Facts{Description: blurb})
	h.writeBook("Blank", format.Facts{})
	h.Scan()
	h.Edit(h.Find("book", "Locked").ID, "themes", "duty")
	h.model.Answer(byForm(map[string]string{"vibes": cosy, "summary": insights}))
	h.switchTo(true, "vibe_tags", "description_insights")
	book := h.Find("book", "The Last Light")
	apptest.Equal(t, "the page", book.Insights, browse.Insights{
		Summary: "A keeper shelters a stranger.", Vibes: []string{"cosy", "gentle", "hopeful"}, Themes: []string{"memory", "the sea"},
		ContentWarnings: []string{"death"}, FromLocalAI: []metadata.Field{"content_warnings", "summary", "themes", "vibe"},
	})
	apptest.Equal(t, "under a lock", h.Find("book", "Locked").Themes, []string{"duty"})
	apptest.Equal(t, "a title of which nothing is known was asked about", strings.Contains(h.heard(), "Blank"), false)

	apptest.Later()
	h.Edit(book.ID, "publisher", "Marsh House")
	apptest.Equal(t, "after an edit that changes no question", h.asks("vibe_tags"), 0)
	apptest.Later()
	h.Edit(book.ID, "description", "A short, grim tale.")
	h.model.Say(`{"vibes": ["bleak", "dark", "tense"]}`)
	h.run("vibe_tags")
	h.run("description_insights")
	apptest.Equal(t, "after one that does", h.Detail(book.ID).Insights, browse.Insights{Vibes: []string{"bleak", "dark", "tense"}, FromLocalAI: []metadata.Field{"vibe"}})

	h.Refused(http.StatusConflict, "Switch it off first", http.MethodDelete, "local-ai/features/vibe_tags/claims", nil)
	h.switchTo(false, "vibe_tags")
	h.Expect(http.StatusAccepted, http.MethodDelete, "/api/v1/local-ai/features/vibe_tags/claims", nil)
	h.workOff()
	apptest.Equal(t, "once the vibes are taken back", h.Find("book", "Locked").FromLocalAI, []metadata.Field{"content_warnings", "summary"})
}

func TestNothingOfTMDBOrTheVaultIsSentAndNoQuestionIsKept(t *testing.T) {
	h := newHouse(t, chattest.LlamaCpp)
	const theirs = "BARRED words from a catalogue of films, which go on for long enough to be well worth summing up, were that only allowed by its terms."
	for _, title := range []string{"Matched", "Quoted", "Scraped", "Encyclopedic"} {
		h.Write("Movies/"+title+" (2001)/"+title+" (2001).mp4", apptest.Film(format.Facts{Genres: []string{"Drama"}}))
	}
	h.Write("Movies/Scraped (2001)/movie.nfo", []byte(`<movie><title>BARRED</title><director>BARRED</director><plot>`+theirs+`</plot><uniqueid type="tmdb">77</uniqueid></movie>`))
	secret := apptest.RealTempDir(t)
	for _, name := range []string{"BARRED_1", "BARRED_2"} {
		h.Write(filepath.Join(secret, name+".epub"), apptest.Book(format.Facts{Description: theirs, Series: "BARRED"}, nil))
	}
	h.Keyholder().AddToVault(secret, library.Books)
	h.Scan()
	quoted, encyclopedic := h.Find("movie", "Quoted").ID, h.Find("movie", "Encyclopedic").ID
	for _, id := range []db.ID{h.Find("movie", "Matched").ID, quoted, encyclopedic} {
		h.hear(id, "tmdb", "title", "BARRED title", "description", theirs, "director", "BARRED person", "genre", "BARRED genre", "series", "BARRED saga")
	}
	h.Edit(quoted, "description", strings.Replace(theirs, "catalogue", "list", 1))
	h.Edit(quoted, "genre", "BARRED genre")
	h.hear(encyclopedic, "open_library", "description", blurb)

	h.model.Answer(byForm(map[string]string{"vibes": cosy, "summary": insights}))
	h.switchTo(true, "name_cleaning", "type_guessing", "series_order", "vibe_tags", "description_insights")
	heard := h.heard()
	apptest.Equal(t, "what the model was told: "+heard, []int{strings.Count(heard, "BARRED"), strings.Count(heard, "Genres: Drama"), strings.Count(heard, blurb)}, []int{0, 3, 2})
	for _, table := range []string{"ai_usage_records", "ai_asked_titles", "scheduled_task_runs", "system_activity"} {
		columns := h.Strings(`SELECT 'quote(' || name || ')' FROM pragma_table_info(?)`, table)
		for _, row := range h.Strings(`SELECT concat(` + strings.Join(columns, ", ") + `) FROM ` + table) {
			if strings.Contains(row, "keeper") {
				t.Errorf("%s holds %s", table, row)
			}
		}
	}
}

func TestSearchByIntent(t *testing.T) {
	h := newHouse(t, chattest.Ollama)
	h.writeBook("Hearth", format.Facts{Year: 1984, Genres: []string{"Sci-Fi"}, Description: blurb})
	h.writeBook("Orbit", format.Facts{Year: 1999, Genres: []string{"Science Fiction"}, Credits: apptest.By(format.Author, "Ada Marsh")})
	h.writeBook("Scones", format.Facts{Genres: []string{"Cookery"}})
	h.writeBook("Grown Up", format.Facts{Year: 1985, Genres: []string{"Sci-Fi"}})
	h.Write("Movies/Kettle (1982).mp4", apptest.Film(format.Facts{}))
	h.Scan()
	for _, work := range h.Works("") {
		if work.Title != "Orbit" {
			h.Edit(work.ID, "vibe", "cosy")
		}
	}
	h.Edit(h.Find("book", "Grown Up").ID, "content_rating", "18")
	child := h.Member("Kit")
	h.Limit(child, 12, true)
	child.Report(h.Find("book", "Hearth").ID, apptest.Body{"finished": true})
	search := func() ai.IntentResults { return apptest.Get[ai.IntentResults](child, "search/intent?q=something+snug") }
	apptest.Equal(t, "while it is off", []any{search().Available, h.heard()}, []any{false, ""})

	h.switchTo(true, "intent_search")
	for understood, want := range map[string][]string{
		`{}`: {},
		`{"types": ["book"], "vibes": ["cosy"], "genres": ["science fiction"]}`: {"Hearth", "Orbit", "Scones"},
		`{"vibes": ["cosy"], "from_year": 1989, "to_year": 1980}`:               {"Hearth", "Kettle"},
		`{"vibes": ["cosy"], "to_year": 1983}`:                                  {"Kettle"},
		`{"genres": ["sci-fi"], "unstarted": true}`:                             {"Orbit"},
		`{"topics": ["storms", " "]}`:                                           {"Hearth"},
		`{"people": ["marsh"]}`:                                                 {"Orbit"},
		`{"types": ["movie"], "max_minutes": 5}`:                                {"Kettle"},
	} {
		var answer, given apptest.Body
		apptest.Must(t, json.Unmarshal([]byte(`{"types": [], "vibes": [], "genres": [], "topics": [], "people": [],
			"from_year": 0, "to_year": 0, "max_minutes": 0, "unstarted": false}`), &answer))
		apptest.Must(t, json.Unmarshal([]byte(understood), &given))
		maps.Copy(answer, given)
		words, _ := json.Marshal(answer)
		h.model.Say(string(words))
		got := apptest.TitlesOf(search().Items)
		if len(got) == 3 {
			apptest.Equal(t, "the best fit", got[0], "Hearth")
		}
		slices.Sort(got)
		apptest.Equal(t, understood, got, want)
		apptest.Equal(t, "what the model was told", h.heard(), "something snug\n")
	}
	h.model.Say("Try a nice book.")
	child.Refused(http.StatusBadGateway, "could not make sense", http.MethodGet, "search/intent?q=snug", nil)
	h.model.Load(true)
	child.Refused(http.StatusServiceUnavailable, "not answering", http.MethodGet, "search/intent?q=snug", nil)
}
