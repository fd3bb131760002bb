package search_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/search"
	"github.com/alcove-library/alcove/internal/format"
)

func find(a *apptest.Alcove, text string, more ...string) search.SearchResults {
	return apptest.Get[search.SearchResults](a.Client, "search?q="+url.QueryEscape(text)+"&"+strings.Join(more, "&"))
}

func titles(a *apptest.Alcove, text string, more ...string) []string {
	return apptest.TitlesOf(find(a, text, more...).Items)
}

func withBooks(t *testing.T, names ...string) *apptest.Alcove {
	a := apptest.New(t)
	for i, name := range names {
		a.Write(fmt.Sprintf("Books/%d.epub", i), apptest.Novel("Zed Quill", name))
	}
	a.Scan()
	return a
}

func TestWhatIsTypedFindsItsTitle(t *testing.T) {
	t.Parallel()
	queries := map[string][]string{
		"Café Société":        {"cafe societe", "CAFÉ", "cafe\u0301", "soc caf", "ｃａｆｅ", "  café,  ", "ciet"},
		"Straße nach Łódź":    {"strasse", "lodz", "STRAßE"},
		"Don't Look Back":     {"dont look", "don’t", "back look"},
		"Heron-Man":           {"heronman", "heron man", "heronm"},
		"Nightjar":            {"night jar"},
		"Pepper & Vinegar":    {"pepper and vinegar", "pepper and vin", "pepper & vinegar"},
		"Moth and Flame":      {"moth & flame", "moth and flame", "moth and"},
		"Северный ветер":      {"СЕВЕРНЫЙ", "вет", "се", "северныи"},
		"Οδός Ονείρων":        {"οδος", "ΟΝΕΙΡΩΝ"},
		"夜空の星と海":              {"夜", "星", "海", "星と", "空の星", "夜空の星と海"},
		"하늘의 별빛":              {"하", "빛", "별빛"},
		"X":                   {"x"},
		"Up":                  {"u", "up"},
		"1917":                {"1917", "19"},
		"Either OR, NOT Near": {"OR", "NOT", "NEAR(", `"either" OR*`},
	}
	var names []string
	for name := range queries {
		names = append(names, name)
	}
	a := withBooks(t, names...)
	for name, typed := range queries {
		for _, text := range typed {
			if found := titles(a, text); len(found) == 0 || found[0] != name {
				t.Errorf("%q finds %q, want %q first", text, found, name)
			}
		}
		for end := range name + " " {
			if found := titles(a, name[:end], "limit=50"); end > 0 && !slices.Contains(found, name) {
				t.Errorf("typed as far as %q, %q is not among %q", name[:end], name, found)
			}
		}
	}
	for _, text := range []string{"", "  ", "walrus", "cafe walrus", "海星", "?"} {
		apptest.Equal(t, "what "+text+" finds", find(a, text).Groups, []string{})
	}
}

func TestTheBestComeFirst(t *testing.T) {
	t.Parallel()
	a := withBooks(t, "Basalt", "Sea Salt", "Saltmarsh Days", "Salt Road", "Salt", "Pepper")
	a.Write("Books/the.epub", apptest.Novel("Ira Penn", "The Salt"))
	a.Write("Books/by.epub", apptest.Novel("Ida Salter", "Crossing"))
	a.Write("Books/about.epub", apptest.Book(format.Facts{Title: "Brine", Description: "A history of salt."}, nil))
	a.Scan()
	apptest.Equal(t, "order", titles(a, "salt"),
		[]string{"Salt", "The Salt", "Salt Road", "Saltmarsh Days", "Sea Salt", "Crossing", "Basalt", "Brine"})
	apptest.Equal(t, "with a limit", titles(a, "salt", "limit=2"), []string{"Salt", "The Salt"})
	apptest.Equal(t, "by title and author together", titles(a, "crossing ida"), []string{"Crossing"})
}

func TestResultsAreGroupedWithTheBestGroupFirst(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Movies/Blue Heron (2001).mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/title_t00.mp4", apptest.Film(format.Facts{}))
	a.Write("TV/Coast/Season 1/S01E01 - Ebb.mp4", apptest.Film(format.Facts{}))
	a.Write("Music/a/1.mp3", apptest.MP3(apptest.Song("Heron", "Tides", 1, "Heron Song")))
	for i, series := range []string{"Heron Tales", "Heron Tales", "Heron Alone"} {
		a.Write(fmt.Sprintf("Books/%d.epub", i), apptest.Book(format.Facts{Title: fmt.Sprint("Weir ", i), Series: series}, nil))
	}
	a.Scan()
	found := find(a, "heron")
	apptest.Equal(t, "groups", found.Groups, []string{"people", "series", "track", "movie", "album"})
	apptest.Equal(t, "people and Series", []any{len(found.People), found.People[0].Name, len(found.Series), found.Series[0].Title},
		[]any{1, "Heron", 1, "Heron Tales"})
	apptest.Equal(t, "films alone", find(a, "heron", "type=movie").Groups, []string{"movie"})
	apptest.Equal(t, "seasons are not found", titles(a, "season"), []string{})
	unmatched := find(a, "t00")
	apptest.Equal(t, "a file on no shelf", [][]string{unmatched.Groups, apptest.TitlesOf(unmatched.Unmatched)}, [][]string{{"unmatched"}, {"title_t00"}})

	a.Write("Books/0.epub", apptest.Novel("Zed Quill", "Sluice"))
	a.Delete("Books/1.epub")
	a.Scan()
	apptest.Equal(t, "after a change and a loss", [][]string{titles(a, "weir"), titles(a, "sluice")}, [][]string{{"Weir 2"}, {"Sluice"}})
}

func TestAnExactTitleIsFoundAmongManyMatches(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for i := range 450 {
		// Half are exact but for their article.
		title := []string{fmt.Sprint("Home ", i), "The Home"}[i%2]
		a.Write(fmt.Sprintf("Music/%d/%d.mp3", i/30, i), apptest.MP3(apptest.Song("Herons", fmt.Sprint("Set ", i/30), i%30+1, title)))
	}
	a.Scan()
	a.Write("Music/last/1.mp3", apptest.MP3(apptest.Song("Terns", "Last", 1, "Home")))
	a.Write("Movies/A Long Way Home (2001).mp4", apptest.Film(format.Facts{}))
	a.Scan()
	found := titles(a, "home")
	apptest.Equal(t, "the first, the last and how many", []any{found[0], found[len(found)-1], len(found)}, []any{"Home", "A Long Way Home", 13})
	apptest.Equal(t, "one of the crowd", titles(a, "home 448")[0], "Home 448")
}

func TestAnyTextIsASafeQuery(t *testing.T) {
	t.Parallel()
	a := withBooks(t, "Salt", "夜空の星")
	piece := rapid.OneOf(
		rapid.String(),
		rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }),
		rapid.SampledFrom([]string{
			`"`, `'`, "*", "(", ")", ":", "^", "-", "+", "{", "\x00", " ", " AND ", " OR ", " NOT ", " and ", "NEAR/2", "tokens:",
			"the ", "a ", "salt", "夜", "\u0301", "\u0e31", "\u3099", "\u200d", "ﷺ", "½", "㈱", "\u037e", "ʼ", strings.Repeat("ab", 20_000),
		}))
	rapid.Check(t, func(rt *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 8).Draw(rt, "pieces"), "")
		if reply := a.Do("GET", "/api/v1/search?q="+url.QueryEscape(text), nil); reply.Code != 200 {
			rt.Fatalf("status %d: %s", reply.Code, reply.Body)
		}
	})
}

func TestEveryTitleIsFoundByItself(t *testing.T) {
	t.Parallel()
	names := make([]string, 80)
	for i := range names {
		names[i] = rapid.StringMatching(`(The |A )?[\pL\pN][\pL\pM\pN\pP\pS ]{0,12}`).Example(i)
	}
	a := withBooks(t, names...)
	for _, title := range a.Titles("") {
		if found := titles(a, title, "limit=100"); !slices.Contains(found, title) {
			t.Errorf("%+q finds only %q", title, found)
		}
	}
}

func TestTheIndexIsCompactedWhenTheLibraryHasGrownByATenth(t *testing.T) {
	t.Parallel()
	a, books := apptest.New(t), 0
	grow := func(by int) (pieces []string) {
		for range by {
			books++
			a.Write(fmt.Sprintf("Books/%d.epub", books), apptest.Novel(fmt.Sprint("Quill ", books), fmt.Sprint("Salt ", books)))
		}
		a.Scan()
		apptest.Equal(t, "books found", len(titles(a, "salt", "limit=100")), books)
		return a.Strings(`SELECT count(DISTINCT segid) FROM search_index_idx UNION ALL SELECT count(DISTINCT segid) FROM person_search_index_idx`)
	}
	apptest.Equal(t, "pieces at first", grow(10), []string{"1", "1"})
	apptest.Equal(t, "pieces after a tenth more", grow(1), []string{"2", "2"})
	apptest.Equal(t, "pieces after more than that", grow(1), []string{"1", "1"})
}
