package browse_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

func TestAnAudiobooksChaptersRunAcrossItsParts(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	middle := apptest.Song("Ada Marsh", "The Weir", 2, "Part Two")
	middle.Chapters = []format.Chapter{{Title: "Dusk"}, {Title: "Night", StartSeconds: 4}}
	a.Write("Audiobooks/Ada Marsh/The Weir/c.mp3", apptest.MP3(apptest.Song("Ada Marsh", "The Weir", 1, "Dawn")))
	a.Write("Audiobooks/Ada Marsh/The Weir/b.mp3", apptest.MP3(middle))
	a.Write("Audiobooks/Ada Marsh/The Weir/a.mp3", apptest.MP3(apptest.Song("Ada Marsh", "The Weir", 10, "Morning")))
	a.Scan()
	book := a.Find("audiobook", "The Weir")
	var timeline []string
	for _, file := range book.Files {
		timeline = append(timeline, fmt.Sprintf("%s at %.0f", file.Name, file.StartSeconds))
	}
	for _, chapter := range book.Chapters {
		timeline = append(timeline, fmt.Sprintf("%s at %.0f", chapter.Title, chapter.StartSeconds))
	}
	apptest.Equal(t, "files and chapters", timeline,
		[]string{"c.mp3 at 0", "b.mp3 at 10", "a.mp3 at 20", "Dawn at 0", "Dusk at 10", "Night at 14", "Morning at 20"})
	apptest.Equal(t, "length and editions", []any{math.Round(*book.DurationSeconds), len(book.Editions)}, []any{30.0, 1})
}

func TestEachEditionOfAFilmHasItsOwnTimelineAndExtrasComeLast(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for _, ending := range []string{"-trailer", " {edition-Long Cut}", " - part2", " - part1"} {
		a.Write("Movies/Salt (2001)/Salt (2001)"+ending+".mp4", apptest.Film(format.Facts{}))
	}
	a.Scan()
	film := a.Find("movie", "Salt")
	var files []string
	for _, file := range film.Files {
		files = append(files, fmt.Sprintf("%s at %.0f", file.Name, file.StartSeconds))
	}
	apptest.Equal(t, "files", files, []string{
		"Salt (2001) - part1.mp4 at 0", "Salt (2001) - part2.mp4 at 10", "Salt (2001) {edition-Long Cut}.mp4 at 0", "Salt (2001)-trailer.mp4 at 0",
	})
	apptest.Equal(t, "editions", []any{len(film.Editions), *film.Editions[1].Title, film.Editions[2].IsExtra}, []any{3, "Long Cut", true})
}

func TestEpisodesFollowOneAnotherAcrossSeasons(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for _, name := range []string{"Season 10/S10E01 - Last", "Specials/S00E01 - Special", "Season 2/S02E10 - Third", "Season 2/S02E02 - Second", "Season 1/S01E05 - First"} {
		a.Write("TV/Coast/"+name+".mp4", apptest.Film(format.Facts{}))
	}
	a.Scan()
	show, want := a.Find("show", "Coast"), []string{"First", "Second", "Third", "Last", "Special"}
	apptest.Equal(t, "listed", apptest.TitlesOf(paged[shelf.Work](t, a.Client, "works?type=episode&parent="+show.ID.String(), 2)), want)
	apptest.Equal(t, "seasons", a.Titles("parent="+show.ID.String()), []string{"Season 1", "Season 2", "Season 10", "Specials"})
	var followed []string
	for episode := show.Resume; episode != nil && len(followed) < 10; episode = a.Detail(episode.ID).Next {
		followed = append(followed, episode.Title)
		apptest.Equal(t, "its show and parent", []db.ID{episode.Show.ID, *episode.ParentID}, []db.ID{show.ID, episode.Parent.ID})
	}
	apptest.Equal(t, "followed", followed, want)
}

func TestASeriesIsInFractionalOrder(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	write := func(title, series string, position *float64) {
		a.Write("Books/"+title+".epub", apptest.Book(format.Facts{Title: title, Series: series, Position: position, Credits: apptest.By(format.Author, "Ada Marsh")}, nil))
	}
	for title, position := range map[string]*float64{"Ash": new(10.0), "Bay": new(2.0), "Cove": new(1.5), "Dune": new(1.0), "Ebb": new(0.5), "Aside": nil} {
		write(title, "Tides", position)
	}
	write("Gale", "The Winds", new(1.0))
	write("Gust", "The Winds", new(2.0))
	write("Only", "Alone", new(1.0))
	a.Scan()
	first, want := a.Find("book", "Ebb"), []string{"Ebb", "Dune", "Cove", "Bay", "Ash", "Aside"}
	apptest.Equal(t, "listed", a.Titles("series="+first.Series.ID.String()), want)
	var followed []string
	for book := &first.Work; book != nil && len(followed) < 10; book = a.Detail(book.ID).Next {
		followed = append(followed, book.Title)
	}
	apptest.Equal(t, "followed", followed, want)

	all := paged[shelf.Series](t, a.Client, "series?", 1)
	apptest.Equal(t, "those with two titles or more", []any{len(all), all[1].Title}, []any{2, "The Winds"})
	apptest.Equal(t, "the first", all[0], shelf.Series{
		ID: first.Series.ID, Title: "Tides", Type: "book", WorkCount: 6, Creators: []string{"Ada Marsh"},
		ArtworkIDs: []db.ID{first.ArtworkID, a.Find("book", "Dune").ArtworkID, a.Find("book", "Cove").ArtworkID},
	})
	apptest.Equal(t, "by id", apptest.Get[shelf.Series](a.Client, "series/"+all[0].ID.String()), all[0])
	apptest.Equal(t, "of comics", apptest.Items[shelf.Series](a.Client, "series?type=comic"), []shelf.Series{})
}

func TestAPersonGathersTitlesOfEveryType(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Books/1.epub", apptest.Novel("Ada Marsh", "Ash"))
	a.Write("Books/2.epub", apptest.Novel("Ada Marsh", "Bay"))
	a.Write("Books/3.epub", apptest.Novel("Ira Penn", "Cove"))
	a.Scan()
	a.Write("Comics/4.cbz", apptest.Comic(format.Facts{Title: "Dune", Credits: apptest.By(format.Illustrator, "ADA MARSH")}))
	a.Scan()
	id := a.Find("comic", "Dune").Credits[0].PersonID.String()
	person := apptest.Get[shelf.Person](a.Client, "people/"+id)
	apptest.Equal(t, "the person", []any{person.Name, person.Roles, person.ArtworkID != nil},
		[]any{"Ada Marsh", []format.Role{format.Author, format.Illustrator}, true})
	apptest.Equal(t, "their titles", a.Titles("person="+id), []string{"Ash", "Bay", "Dune"})
}
