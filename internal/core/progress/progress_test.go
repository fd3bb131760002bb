package progress_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type report = map[string]any

func placeIn(c *apptest.Client, work db.ID) progress.Progress {
	return apptest.Get[progress.Progress](c, "works/"+work.String()+"/progress")
}

// state words a place for comparing.
func state(c *apptest.Client, work db.ID) string {
	switch p := placeIn(c, work); {
	case p.UpdatedAt == nil:
		return "unstarted"
	case p.Finished:
		return "finished"
	default:
		return fmt.Sprintf("%.0f%%", p.Percent)
	}
}

func TestAPlaceIsKeptForEachPerson(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Audiobooks/Ada Marsh/Weir/1.mp3", apptest.MP3(apptest.Song("Ada Marsh", "Weir", 1, "Dawn")))
	a.Write("Audiobooks/Ada Marsh/Weir/2.mp3", apptest.MP3(apptest.Song("Ada Marsh", "Weir", 2, "Dusk")))
	a.Write("Comics/Heron.cbz", apptest.Comic(format.Facts{Title: "Heron"}))
	a.Write("Books/Ash.epub", apptest.Novel("Ada Marsh", "Ash"))
	a.Scan()
	heard, comic, book := a.Find("audiobook", "Weir").ID, a.Find("comic", "Heron").ID, a.Find("book", "Ash").ID
	for _, step := range []struct {
		work   db.ID
		report report
		want   string
	}{
		{heard, report{"position_seconds": 15}, "75%"},
		{heard, report{"position_seconds": 22}, "finished"},
		{heard, report{"position_seconds": 5}, "25%"},
		{comic, report{"page": 4, "finished": false}, "100%"},
		{comic, report{"page": 4}, "finished"},
		{comic, report{"finished": false}, "unstarted"},
		{book, report{"cfi": "epubcfi(/6/2)", "percent": 99.4}, "99%"},
		{book, report{"cfi": "epubcfi(/6/4)", "percent": 99.5}, "finished"},
		{book, report{"cfi": "epubcfi(/6/6)", "percent": 10}, "10%"},
		{book, report{"cfi": "epubcfi(/6/8)"}, "10%"},
	} {
		a.Report(step.work, step.report)
		apptest.Equal(t, fmt.Sprint("after ", step.report), state(a.Client, step.work), step.want)
	}
	apptest.Equal(t, "the places", []any{*placeIn(a.Client, heard).PositionSeconds, *placeIn(a.Client, book).CFI}, []any{5.0, "epubcfi(/6/8)"})

	member := a.Member("Kit")
	apptest.Equal(t, "another person's", state(member, book), "unstarted")
	member.Report(book, report{"finished": true})
	member.Report(heard, report{"finished": false})
	apptest.Equal(t, "untouched by another", []string{state(a.Client, book), state(a.Client, heard), state(member, book)}, []string{"10%", "25%", "finished"})
}

func TestAnImpossiblePlaceIsRefusedAndTheOldOneKept(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Music/a/1.mp3", apptest.MP3(apptest.Song("Herons", "Tides", 1, "Ebb")))
	a.Write("Comics/Heron.cbz", apptest.Comic(format.Facts{Title: "Heron"}))
	a.Scan()
	track, comic := a.Find("track", "Ebb"), a.Find("comic", "Heron")
	a.Report(track.ID, report{"position_seconds": 4})
	for _, c := range []struct {
		work   db.ID
		report report
		reason string
	}{
		{track.ID, report{"position_seconds": 60}, "past the end"},
		{track.ID, report{"position_seconds": -1}, "position_seconds"},
		{track.ID, report{"percent": 101}, "percent"},
		{track.ID, report{}, "Say where you are"},
		{track.ID, report{"percent": 5, "file_id": comic.Files[0].ID}, "not one of this title's"},
		{comic.ID, report{"page": 5}, "past the end"},
		{comic.ID, report{"page": 0}, "page"},
		{*track.ParentID, report{"percent": 5}, "can only be marked"},
	} {
		if refusal := a.Expect(http.StatusUnprocessableEntity, "PUT", "/api/v1/works/"+c.work.String()+"/progress", c.report); !strings.Contains(refusal, c.reason) {
			t.Errorf("%v was refused with %s", c.report, refusal)
		}
	}
	apptest.Equal(t, "places", []string{state(a.Client, track.ID), state(a.Client, comic.ID)}, []string{"40%", "unstarted"})
}

func withShow(t *testing.T) *apptest.Alcove {
	a := apptest.New(t)
	a.Write("TV/Coast/tvshow.nfo", []byte(`<tvshow><title>Coast</title><mpaa>TV-G</mpaa></tvshow>`))
	for _, name := range []string{"Season 1/S01E01 - Ash", "Season 1/S01E02 - Bay", "Season 2/S02E01 - Cove", "Season 2/S02E02 - Dune"} {
		a.Write("TV/Coast/"+name+".mp4", apptest.Film(format.Facts{}))
	}
	a.Write("TV/Coast/Season 1/S01E02 - Bay.nfo", []byte(`<episodedetails><mpaa>TV-MA</mpaa></episodedetails>`))
	a.Scan()
	return a
}

func TestAShowFollowsItsEpisodes(t *testing.T) {
	t.Parallel()
	a := withShow(t)
	show := a.Find("show", "Coast").ID
	for _, step := range []struct {
		workType, title string
		report          report
		want            string
	}{
		{"episode", "Ash", report{"position_seconds": 4}, "0%, on with Ash"},
		{"episode", "Ash", report{"finished": true}, "25%, on with Bay"},
		{"episode", "Cove", report{"finished": true}, "50%, on with Dune"},
		{"episode", "Bay", report{"finished": true}, "75%, on with Dune"},
		{"season", "Season 2", report{"finished": false}, "50%, on with Cove"},
		{"season", "Season 2", report{"finished": true}, "finished, on with Ash"},
		{"episode", "Dune", report{"finished": false}, "75%, on with Dune"},
		{"show", "Coast", report{"finished": false}, "unstarted, on with Ash"},
		{"show", "Coast", report{"finished": true}, "finished, on with Ash"},
	} {
		apptest.Later()
		a.Report(a.Find(step.workType, step.title).ID, step.report)
		apptest.Equal(t, fmt.Sprint("after ", step.title, step.report), state(a.Client, show)+", on with "+a.Detail(show).Resume.Title, step.want)
	}
	apptest.Equal(t, "finished with the show", len(a.Works("type=season,episode&state=finished")), 6)
}

func TestHiddenEpisodesAreNeitherCountedNorMarked(t *testing.T) {
	t.Parallel()
	a := withShow(t)
	child, show := a.Member("Kit"), a.Find("show", "Coast").ID
	a.Limit(child, 10, false)
	child.Report(child.Find("episode", "Ash").ID, report{"finished": true})
	apptest.Equal(t, "after one of three", []string{state(child, show), child.Detail(show).Resume.Title, child.Find("episode", "Ash").Next.Title},
		[]string{"33%", "Cove", "Cove"})
	child.Report(show, report{"finished": true})
	a.Limit(child, 17, false)
	apptest.Equal(t, "once older", child.Titles("type=episode&state=unstarted"), []string{"Bay"})
}

func TestAnAlbumGoesOnWithTheNextTrackThoughItWasHeardBefore(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for i, title := range []string{"Ash", "Bay", "Cove"} {
		a.Write("Music/a/"+title+".mp3", apptest.MP3(apptest.Song("Herons", "Tides", i+1, title)))
	}
	a.Scan()
	a.Report(a.Find("track", "Bay").ID, report{"finished": true})
	apptest.Later()
	a.Report(a.Find("track", "Ash").ID, report{"finished": true})
	apptest.Equal(t, "next", a.Find("album", "Tides").Resume.Title, "Bay")
}

func TestATracksShareIsOfItsOwnStretchOfAFile(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Music/rip/disc.flac", apptest.FLAC(format.Facts{}))
	a.Write("Music/rip/disc.cue", []byte("PERFORMER \"Herons\"\nTITLE \"Tides\"\nFILE \"disc.flac\" WAVE\n"+
		"TRACK 01 AUDIO\nTITLE \"Ash\"\nINDEX 01 00:00:00\nTRACK 02 AUDIO\nTITLE \"Bay\"\nINDEX 01 00:06:00\n"))
	a.Scan()
	first, second := a.Find("track", "Ash").ID, a.Find("track", "Bay").ID
	a.Report(first, report{"position_seconds": 3})
	a.Report(second, report{"position_seconds": 7})
	apptest.Equal(t, "shares", []string{state(a.Client, first), state(a.Client, second)}, []string{"50%", "25%"})
}

func TestWhenTwoTitlesMergeEachPersonsLaterPlaceStands(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Books/Ash.epub", apptest.Novel("Ada Marsh", "Ash"))
	a.Write("Books/Bay.epub", apptest.Novel("Ada Marsh", "Bay"))
	a.Scan()
	from, into, kit, wren := a.Find("book", "Ash").ID, a.Find("book", "Bay").ID, a.Member("Kit"), a.Member("Wren")
	a.Report(into, report{"percent": 10})
	kit.Report(from, report{"percent": 20})
	apptest.Later()
	a.Report(from, report{"percent": 30})
	kit.Report(into, report{"percent": 40})
	wren.Report(from, report{"percent": 50})
	a.Change(func(tx *db.Tx) error {
		progress.Merge(tx, from, into)
		return nil
	})
	apptest.Equal(t, "places", []string{state(a.Client, into), state(kit, into), state(wren, into)}, []string{"30%", "40%", "50%"})
}
