package home_test

import (
	"fmt"
	"image/color"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/catalog"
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
		append([]string{"hero: Ash, Coast at Flood, Tides at Shanty", "continue: Plain, Ash, Flood"}, rows...))
	apptest.Equal(t, "for someone else", outline(a.Member("Kit")), untouched)

	play(a, "episode", "Flood", 100)
	play(a, "book", "Ash", 100)
	apptest.Equal(t, "once finished", outline(a.Client)[1], "continue: Plain")
	add(a, "TV/Coast/Season 2/S02E01 - Neap.mp4", apptest.Film(format.Facts{}))
	apptest.Equal(t, "with a new episode", outline(a.Client)[:3],
		[]string{"hero: Coast at Neap, Tides at Shanty, Ash", "continue: Neap, Plain", "recently_added: Coast, Weir, Tides, Plain, Ash"})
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
