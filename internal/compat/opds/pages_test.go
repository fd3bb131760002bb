package opds_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/format"
)

func TestStreamedPagesMoveThePlaceOnlyWhenSomeoneIsReading(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		const length = 20
		a := apptest.New(t)
		a.Write("Comics/Ebb.cbz", comic(format.Facts{Title: "Ebb"}, length))
		a.Write("Books/Weir.epub", apptest.Novel("Ada Marsh", "Weir"))
		a.Scan()
		work := a.Find("comic", "Ebb").ID
		stream := func(r reader) link { return r.open("/opds/titles", "Ebb").Links.of(pageStream)[0] }
		r := connect(t, a, a.Client)
		offered := stream(r)
		address := func(index string) string { return strings.Replace(offered.Href, "{pageNumber}", index, 1) }
		apptest.Equal(t, "unread", []any{offered.Count, offered.LastRead, offered.LastReadDate}, []any{length, 0, ""})
		apptest.Equal(t, "streams of an EPUB", len(r.open("/opds/titles", "Weir").Links.of(pageStream)), 0)
		for _, index := range []string{"-1", "20", "x", "99999999999999999999"} {
			r.Expect(http.StatusNotFound, http.MethodGet, address(index), nil)
		}

		// A script has the pages asked for, counted from 1; "." for ten seconds' look; "night"; and "head" before a HEAD.
		for _, c := range []struct {
			what, script string
			saved, want  int
		}{
			{"reading from the start", "1 . 2 . 3", 0, 3},
			{"a cover", "1 . 1", 12, 12},
			{"a cover of what is unread", "1", 0, 0},
			{"resuming, by way of the first page", "1 12 . 13", 12, 13},
			{"a look at the last page", "1 . 20", 5, 5},
			{"a jump, and reading on", "5 . 15 . 16", 5, 16},
			{"two pages at a time", "1 . 2 3 . 4 5", 0, 5},
			{"flicking past the credits", "1 2 3 4 .", 0, 4},
			{"opening in the middle", "7", 0, 7},
			{"fetching it all", "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20", 5, 5},
			{"fetching the rest while reading", "5 . 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20", 5, 9},
			{"an app that always opens at the start", "1 . 2 . 3", 12, 12},
			{"reading it again", "1 . 2 . 3 . 4", 12, 4},
			{"a glance at what is finished", "1 . 2", length, length},
			{"flicking through the last pages", "17 . 18 19 20", 17, length},
			{"asking for headers", "5 . head 6 . head 7", 5, 5},
			{"turning back the next day", "10 . 11 . 12 . 13 . 14 night 13", 10, 14},
		} {
			a.Report(work, apptest.Body{"finished": false})
			if c.saved > 0 {
				a.Report(work, apptest.Body{"page": c.saved})
			}
			r, method := connect(t, a, a.Client), http.MethodGet
			for step := range strings.FieldsSeq(c.script) {
				switch page, _ := strconv.Atoi(step); step {
				case ".":
					time.Sleep(10 * time.Second)
				case "night":
					time.Sleep(8 * time.Hour)
				case "head":
					method = http.MethodHead
				default:
					got := r.Expect(http.StatusOK, method, address(strconv.Itoa(page-1)), nil)
					apptest.Equal(t, "page "+step+" is that page", method == http.MethodHead || got == string(pageOf(page)), true)
					method = http.MethodGet
				}
			}
			inWeb, inFeed := apptest.Get[progress.Progress](a.Client, "works/"+work.String()+"/progress"), stream(r)
			apptest.Equal(t, c.what, []any{inFeed.LastRead, inWeb.Percent, inWeb.Finished}, []any{c.want, 100 * float64(c.want) / length, c.want == length})
			if c.want > 0 {
				apptest.Equal(t, c.what+": the date", inFeed.LastReadDate, inWeb.UpdatedAt.UTC().Format(time.RFC3339))
			}
		}

		a.Report(work, apptest.Body{"finished": true})
		apptest.Equal(t, "marked as finished", stream(r).LastRead, length)
		before := r.feed("/opds/titles").text
		time.Sleep(time.Hour)
		apptest.Equal(t, "the feed an hour later", r.feed("/opds/titles").text, before)
	})
}
