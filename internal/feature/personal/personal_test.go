package personal_test

import (
	"cmp"
	"fmt"
	"image/jpeg"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/preferences"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/personal"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type body = map[string]any

func library(t *testing.T) *apptest.Alcove {
	t.Parallel()
	a := apptest.New(t)
	for i, seconds := range []int{200, 20} {
		a.Write(fmt.Sprintf("Music/Tides/%d.mp3", i), synth.MP3(apptest.Song("Herons", "Tides", i+1, fmt.Sprint(seconds, " seconds")), nil, float64(seconds)))
	}
	a.Write("Audiobooks/Ada Marsh/Weir/1.mp3", apptest.MP3(apptest.Song("Ada Marsh", "Weir", 1, "Dawn")))
	a.Write("Books/Road.epub", apptest.Novel("Ada Marsh", "Road"))
	a.Write("TV/Coast/Season 2/S02E05 - Ebb.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	a.Exec(`UPDATE media_assets SET duration_sec = 36000 WHERE file_name = '1.mp3' AND duration_sec < 11`)
	return a
}

func sitting(id db.ID, seconds float64) body { return body{"id": id, "played_seconds": seconds} }

func activity(c *apptest.Client) []personal.Activity {
	return apptest.Items[personal.Activity](c, "activity")
}

func TestTheNewestRealListeningWinsAndEarlierPlacesComeBack(t *testing.T) {
	a := library(t)
	id := a.Find("audiobook", "Weir").ID
	route := "works/" + id.String() + "/progress"
	place := func() float64 { return *apptest.Get[progress.Progress](a.Client, route).PositionSeconds }
	earlier := func() (seconds []float64) {
		for _, p := range apptest.Items[progress.Progress](a.Client, route+"/history") {
			seconds = append(seconds, *p.PositionSeconds)
		}
		return seconds
	}
	a.Report(id, body{"position_seconds": 25_190})
	a.Report(id, body{"position_seconds": 25_200, "age_seconds": 3})
	apptest.Equal(t, "carrying on", []any{place(), earlier()}, []any{25_200.0, []float64(nil)})

	a.Report(id, body{"position_seconds": 2, "age_seconds": 86_400})
	a.Refused(422, "past the end", "PUT", route, body{"position_seconds": 40_000})
	apptest.Equal(t, "after a stale device", []any{place(), earlier()}, []any{25_200.0, []float64{2}})

	a.Report(id, body{"position_seconds": 2})
	apptest.Equal(t, "after really starting over", []any{place(), earlier()}, []any{2.0, []float64{25_200, 2}})

	for i := range 30 {
		a.Report(id, body{"position_seconds": 100 * (i + 1)})
	}
	apptest.Equal(t, "places kept, and the furthest", []any{len(earlier()), slices.Max(earlier())}, []any{20, 25_200.0})
	a.Report(id, body{"finished": false})
	apptest.Equal(t, "a place that was forgotten", slices.Contains(earlier(), 3000), true)
	apptest.Equal(t, "someone else's", len(apptest.Items[any](a.Member("Kit"), route+"/history")), 0)
}

func TestAPlayIsThirtySecondsOfListeningOrHalfAShortSong(t *testing.T) {
	a := library(t)
	long, short := a.Find("track", "200 seconds").ID, a.Find("track", "20 seconds").ID
	first, second := db.NewID(), db.NewID()
	for _, step := range []struct {
		what          string
		song, sitting db.ID
		at, played    float64
		plays         int
	}{
		{"a seek far in", long, first, 150, 2, 0},
		{"just short", long, first, 177, 29, 0},
		{"thirty seconds", long, first, 178, 30, 1},
		{"the same report again", long, first, 178, 30, 1},
		{"to the end", long, first, 200, 52, 1},
		{"once more", long, second, 31, 31, 2},
		{"under half", short, second, 9, 9, 0},
		{"half", short, second, 11, 11, 1},
	} {
		a.Report(step.song, body{"position_seconds": step.at, "sitting": sitting(step.sitting, step.played)})
		apptest.Equal(t, "plays after "+step.what, a.Detail(step.song).PlayCount, step.plays)
	}
	apptest.Equal(t, "someone else's", a.Member("Kit").Detail(long).PlayCount, 0)
}

func TestWithoutASittingOnlyStepsThatTimeExplainsCount(t *testing.T) {
	a := library(t)
	song := a.Find("track", "200 seconds").ID
	for _, report := range [][2]int{{0, 100}, {20, 80}, {150, 75}, {159, 66}} {
		a.Report(song, body{"position_seconds": report[0], "age_seconds": report[1]})
	}
	apptest.Equal(t, "plays after 20 seconds, a seek and 9 more", a.Detail(song).PlayCount, 0)
	a.Report(song, body{"position_seconds": 164, "age_seconds": 61})
	apptest.Equal(t, "plays, and sittings, after 5 more", []int{a.Detail(song).PlayCount, len(activity(a.Client))}, []int{1, 1})
}

func TestSongsShareASessionUntilAGapOrSomethingElse(t *testing.T) {
	a := library(t)
	song, book := a.Find("track", "200 seconds").ID, a.Find("book", "Road").ID
	for _, play := range []struct {
		work       db.ID
		minutesAgo int
	}{{song, 200}, {song, 175}, {song, 140}, {book, 130}, {song, 120}} {
		a.Report(play.work, body{"percent": 50, "age_seconds": play.minutesAgo * 60, "sitting": sitting(db.NewID(), 60)})
	}
	numbers, got := map[db.ID]int{{}: 0}, []int{}
	for _, entry := range slices.Backward(activity(a.Client)) {
		session := *cmp.Or(entry.MusicSessionID, &db.ID{})
		if _, seen := numbers[session]; !seen {
			numbers[session] = len(numbers)
		}
		got = append(got, numbers[session])
	}
	apptest.Equal(t, "sessions", got, []int{1, 1, 2, 0, 3})
	apptest.Equal(t, "listening in all", apptest.Get[personal.ActivitySummary](a.Client, "activity/summary").Listen.Seconds, 240)
	apptest.Equal(t, "reading alone", len(apptest.Items[any](a.Client, "activity?kind=read")), 1)
}

func TestHistoryOutlivesItsTitleUntilAnAdministratorDeletesIt(t *testing.T) {
	a := library(t)
	kit := a.Member("Kit")
	kit.Header.Set("User-Agent", "Mozilla/5.0 (Android 15; Mobile; rv:140.0) Gecko/140.0 Firefox/140.0")
	kit.Report(a.Find("episode", "Ebb").ID, body{"percent": 100, "sitting": sitting(db.NewID(), 10)})
	a.Write("TV/Dunes/S01E01.mp4", apptest.Film(format.Facts{Title: "Sand"})) // or the folder would pass for an unplugged drive
	a.Delete("TV/Coast")
	a.Scan()
	apptest.Must(t, a.Scanner.ForgetMissing(t.Context(), time.Now().AddDate(1, 0, 0)))

	e := activity(kit)[0]
	apptest.Equal(t, "the entry", []any{e.Kind, e.Title, *e.Subtitle, e.Finished, e.Device, e.WorkID == nil},
		[]any{"watch", "Coast", "S2 E5 · Ebb", true, "Firefox on Android", true})
	cover := "/stream/activity/" + e.ID.String() + "/artwork"
	size, err := jpeg.DecodeConfig(strings.NewReader(kit.Expect(200, "GET", cover, nil)))
	apptest.Must(t, err)
	apptest.Equal(t, "its cover is small", max(size.Width, size.Height) <= 240, true)
	a.Expect(404, "GET", cover, nil)
	apptest.Equal(t, "what the administrator sees", len(activity(a.Client)), 0)

	before := func(t time.Time) string {
		return "/api/v1/activity?profile=" + kit.Profile.String() + "&before=" + t.UTC().Format(time.RFC3339)
	}
	kit.Expect(403, "DELETE", before(time.Now().Add(time.Hour)), nil)
	a.Expect(200, "DELETE", before(time.Now().Add(-time.Hour)), nil)
	apptest.Equal(t, "newer entries", len(activity(kit)), 1)
	a.Expect(200, "DELETE", before(time.Now().Add(time.Hour)), nil)
	apptest.Equal(t, "entries and pictures left", []int{len(activity(kit)), len(a.Strings(`SELECT key FROM personal_activity_artwork`))}, []int{0, 0})
}

func TestReadingTimeAddsUpOverSittings(t *testing.T) {
	a := library(t)
	book, first := a.Find("book", "Road").ID, db.NewID()
	for _, s := range []body{sitting(first, 40), sitting(first, 100), sitting(first, 70), sitting(db.NewID(), 20)} {
		a.Report(book, body{"percent": 10, "sitting": s})
	}
	got := apptest.Get[personal.ReadingStatistics](a.Client, "works/"+book.String()+"/reading-statistics")
	apptest.Equal(t, "seconds and sittings", []any{got.TotalSeconds, got.SessionCount}, []any{120.0, 2})
}

func TestMarksChangeOneAtATimeAndListByWhenTheyWereMade(t *testing.T) {
	a := library(t)
	mark := func(workType, title string, change body) shelf.Marks {
		apptest.Later()
		return apptest.Ask[shelf.Marks](a.Client, 200, "PATCH", "works/"+a.Find(workType, title).ID.String()+"/marks", change)
	}
	mark("book", "Road", body{"listed": true, "rating": 3})
	mark("episode", "Ebb", body{"listed": true})
	mark("track", "20 seconds", body{"liked": true})
	apptest.Equal(t, "the book's", mark("book", "Road", body{"liked": true, "listed": true}), shelf.Marks{Listed: true, Liked: true, Rating: 3})
	apptest.Equal(t, "My list", a.Titles("marked=listed&sort=added"), []string{"Ebb", "Road"})
	apptest.Equal(t, "the likes", a.Titles("marked=liked&sort=added"), []string{"Road", "20 seconds"})
	apptest.Equal(t, "additions in the history", len(activity(a.Client)), 2)
	apptest.Equal(t, "someone else's list", a.Member("Kit").Titles("marked=listed"), []string{})

	mark("book", "Road", body{"liked": false, "listed": false, "rating": 0})
	apptest.Equal(t, "cleared", []any{a.Find("book", "Road").Marks, a.Titles("marked=listed")}, []any{shelf.Marks{}, []string{"Ebb"}})
	a.Refused(422, "rating", "PATCH", "works/"+a.Find("book", "Road").ID.String()+"/marks", body{"rating": 6})
}

func TestPreferencesAreEachPersonsOwnAndChangeInParts(t *testing.T) {
	a := library(t)
	want := apptest.Get[preferences.Preferences](a.Client, "preferences")
	untouched := want
	want.Languages, want.Grids = preferences.Languages{Audio: "ja", Subtitles: "en"}, []preferences.Grid{{Grid: "liked", Sort: "year"}, {Grid: "read", Sort: "added"}}
	for _, change := range []body{{"languages": want.Languages}, {"grids": want.Grids[:1]}, {"grids": want.Grids[1:]}} {
		a.Expect(200, "PATCH", "/api/v1/preferences", change)
	}
	a.Refused(422, "grid", "PATCH", "preferences", body{"grids": []body{{"grid": "other", "sort": "year"}}})
	apptest.Equal(t, "one's own", apptest.Get[preferences.Preferences](a.Client, "preferences"), want)
	apptest.Equal(t, "another's", apptest.Get[preferences.Preferences](a.Member("Kit"), "preferences"), untouched)
}
