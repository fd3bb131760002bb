package home_test

import (
	"fmt"
	"image/color"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/preferences"
	"github.com/alcove-library/alcove/internal/feature/home"
	"github.com/alcove-library/alcove/internal/format"
)

// outline returns the hero and each row as a line.
func outline(c *apptest.Client) []string {
	page := apptest.Get[home.Home](c, "home")
	var slides []string
	for _, slide := range page.Hero {
		if slide.Resume != nil {
			slide.Work.Title += " at " + slide.Resume.Title
		}
		slides = append(slides, slide.Work.Title)
	}
	lines := []string{"hero: " + strings.Join(slides, ", ")}
	for _, row := range page.Rows {
		titles := apptest.TitlesOf(row.Items)
		for _, series := range row.Series {
			titles = append(titles, series.Title)
		}
		lines = append(lines, row.ID+": "+strings.Join(titles, ", "))
	}
	return lines
}

// add scans one file, so that it is newer than all before it.
func add(a *apptest.Alcove, path string, contents []byte) {
	apptest.Later()
	a.Write(path, contents)
	a.Scan()
}

func play(a *apptest.Alcove, workType, title string, percent int) {
	apptest.Later()
	a.Report(a.Find(workType, title).ID, map[string]any{"percent": percent})
}

func cover() []byte { return apptest.Picture(color.RGBA{R: 90, A: 255}) }

func TestAnEmptyHomeHasListsRatherThanNulls(t *testing.T) {
	t.Parallel()
	apptest.Equal(t, "Home", apptest.Get[home.Home](apptest.New(t).Client, "home"), home.Home{Hero: []home.Slide{}, Rows: []home.Row{}, Types: []catalog.Type{}})
}

func TestHomeLeadsWithWhatIsInProgressAndThenTheNewest(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	add(a, "Books/Ash.epub", apptest.Book(format.Facts{Title: "Ash", Series: "Trees", Description: "Of trees."}, cover()))
	add(a, "Books/Plain.epub", apptest.Book(format.Facts{Title: "Plain", Series: "Trees"}, nil))
	apptest.Equal(t, "with books alone", outline(a.Client), []string{"hero: Ash", "recently_added: Plain, Ash", "read: Plain, Ash", "series: Trees"})
	apptest.Equal(t, "its description", *apptest.Get[home.Home](a.Client, "home").Hero[0].Description, "Of trees.")

	a.Write("TV/Coast/poster.jpg", cover())
	a.Write("TV/Coast/Season 1/S01E01 - Ebb.mp4", apptest.Film(format.Facts{}))
	add(a, "TV/Coast/Season 1/S01E02 - Flood.mp4", apptest.Film(format.Facts{}))
	a.Write("Music/Tides/cover.jpg", cover())
	add(a, "Music/Tides/1.mp3", apptest.MP3(apptest.Song("Herons", "Tides", 1, "Shanty")))
	add(a, "Audiobooks/Ada Marsh/Weir/1.mp3", apptest.MP3(apptest.Song("Ada Marsh", "Weir", 1, "Dawn")))
	rows := []string{"recently_added: Weir, Tides, Coast, Plain, Ash", "watch: Coast", "read: Plain, Ash", "listen: Weir, Tides", "series: Trees"}
	untouched := append([]string{"hero: Tides at Shanty, Coast at Ebb, Ash"}, rows...)
	apptest.Equal(t, "with every area", outline(a.Client), untouched)
	apptest.Equal(t, "types", apptest.Get[home.Home](a.Client, "home").Types, []catalog.Type{"show", "album", "audiobook", "book"})

	play(a, "episode", "Ebb", 100)
	play(a, "book", "Ash", 30)
	play(a, "book", "Plain", 30)
	apptest.Equal(t, "once started", outline(a.Client),
		append([]string{"hero: Ash, Coast at Flood, Tides at Shanty", "continue: Plain, Ash", "next_up: Flood"}, rows...))
	apptest.Equal(t, "for someone else", outline(a.Member("Kit")), untouched)

	play(a, "episode", "Flood", 100)
	play(a, "book", "Ash", 100)
	apptest.Equal(t, "once finished", outline(a.Client)[1], "continue: Plain")
	add(a, "TV/Coast/Season 2/S02E01 - Neap.mp4", apptest.Film(format.Facts{}))
	apptest.Equal(t, "with a new episode", outline(a.Client)[:4],
		[]string{"hero: Coast at Neap, Tides at Shanty, Ash", "continue: Plain", "next_up: Neap", "recently_added: Coast, Weir, Tides, Plain, Ash"})
}

func TestTheHeroAndRowsAreBounded(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for i := range 25 {
		a.Write(fmt.Sprintf("Books/%d.epub", i), apptest.Book(format.Facts{Title: fmt.Sprint("Tale ", i)}, cover()))
	}
	a.Scan()
	for _, book := range a.Works("") {
		a.Report(book.ID, map[string]any{"percent": 5})
	}
	page := apptest.Get[home.Home](a.Client, "home")
	apptest.Equal(t, "lengths", []int{len(page.Hero), len(page.Rows[0].Items), len(page.Rows[1].Items)}, []int{5, 20, 20})
}

func TestNextUpFollowsASeriesAndMyListHasItsRow(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for i, title := range []string{"Oak", "Ash", "Elm"} {
		add(a, "Books/"+title+".epub", apptest.Book(format.Facts{Title: title, Series: "Trees", Position: new(float64(i + 1))}, nil))
	}
	a.Expect(200, "PATCH", "/api/v1/works/"+a.Find("book", "Elm").ID.String()+"/marks", map[string]any{"listed": true})
	play(a, "book", "Oak", 100)
	apptest.Equal(t, "after the first", outline(a.Client)[1:3], []string{"next_up: Ash", "my_list: Elm"})
	play(a, "book", "Ash", 10)
	apptest.Equal(t, "within the second", outline(a.Client)[1:3], []string{"continue: Ash", "my_list: Elm"})
}

func TestHeroSettingsOnlyNarrow(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for _, title := range []string{"Oak", "Ash"} {
		add(a, "Books/"+title+".epub", apptest.Book(format.Facts{Title: title}, cover()))
	}
	a.Write("Movies/Weir (2001)/poster.jpg", cover())
	add(a, "Movies/Weir (2001)/Weir (2001).mp4", apptest.Film(format.Facts{}))
	play(a, "book", "Oak", 10)
	for want, hero := range map[string]preferences.Hero{
		"Oak, Weir, Ash": {Enabled: true, SlideCount: 5, Watch: true, Read: true},
		"Oak, Weir":      {Enabled: true, SlideCount: 2, Watch: true, Read: true},
		"Weir":           {Enabled: true, SlideCount: 5, Watch: true},
		"Oak":            {Enabled: true, SlideCount: 5, Watch: true, Read: true, ContinuedOnly: true},
		"":               {SlideCount: 5, Watch: true, Read: true},
	} {
		a.Expect(200, "PATCH", "/api/v1/preferences", map[string]any{"hero": hero})
		apptest.Equal(t, fmt.Sprintf("%+v", hero), outline(a.Client)[0], "hero: "+want)
	}
}
