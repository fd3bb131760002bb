package bookmarks_test

import (
	"cmp"
	"fmt"
	"image/color"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/bookmarks"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
)

type body = map[string]any

// server has one film, whose chapters are given as name and start.
func server(t *testing.T, name string, seconds int, chapters ...format.Chapter) (a *apptest.Alcove, id string) {
	a = apptest.New(t)
	a.Write("Movies/"+name+".mp4", synth.MP4(format.Facts{Chapters: chapters}, nil, synth.Still(synth.Plain(32, 18, color.RGBA{A: 255}), float64(seconds))))
	a.Scan()
	return a, a.Works("")[0].ID.String()
}

func chapter(title string, start float64) format.Chapter {
	return format.Chapter{Title: title, StartSeconds: start}
}

func outline(c *apptest.Client, id string) (lines []string) {
	for _, b := range apptest.Items[bookmarks.Bookmark](c, "works/"+id+"/bookmarks") {
		lines = append(lines, fmt.Sprint(b.Note, " at ", b.PositionSeconds, "-", *cmp.Or(b.EndSeconds, new(0.0)), " in ", *cmp.Or(b.ChapterTitle, new(""))))
	}
	return lines
}

func TestBookmarksArePersonalUnlessAnAdministratorSharesThem(t *testing.T) {
	t.Parallel()
	a, id := server(t, "Weir (2001)", 100, chapter("Dawn", 0), chapter("Dusk", 50))
	kit, route := a.Member("Kit"), "works/"+id+"/bookmarks"
	add := func(c *apptest.Client, draft body) string {
		return "/api/v1/bookmarks/" + apptest.Ask[bookmarks.Bookmark](c, 201, "POST", route, draft).ID.String()
	}
	shared := add(a.Client, body{"position_seconds": 60, "end_seconds": 70, "note": "Shared", "global": true})
	private := add(a.Client, body{"position_seconds": 5, "note": "Private"})
	own := add(kit, body{"position_seconds": 80, "note": "Own"})
	kit.Expect(200, "PUT", own, body{"position_seconds": 10, "note": "Moved"})
	apptest.Equal(t, "Kit's", outline(kit, id), []string{"Moved at 10-0 in Dawn", "Shared at 60-70 in Dusk"})
	apptest.Equal(t, "the Owner's", outline(a.Client, id), []string{"Private at 5-0 in Dawn", "Shared at 60-70 in Dusk"})

	kit.Refused(403, "Only an administrator", "POST", route, body{"position_seconds": 1, "global": true})
	kit.Expect(403, "PUT", shared, body{"position_seconds": 1})
	kit.Expect(403, "DELETE", shared, nil)
	kit.Expect(404, "DELETE", private, nil)
	kit.Refused(422, "outside this title", "POST", route, body{"position_seconds": 500})
	kit.Refused(422, "end after it starts", "POST", route, body{"position_seconds": 5, "end_seconds": 5})
	a.Expect(204, "DELETE", shared, nil)
	apptest.Equal(t, "once deleted", outline(kit, id), []string{"Moved at 10-0 in Dawn"})
}

func packFrom(t *testing.T, name string) []byte {
	a, id := server(t, name, 100, chapter("Dawn", 0), chapter("Dropped", 20), chapter("Storm", 30), chapter("Dusk", 70))
	for note, at := range map[string]int{"Gull": 5, "Cut": 25, "Wave": 35, "Trimmed": 65, "Lamp": 90} {
		a.Expect(201, "POST", "/api/v1/works/"+id+"/bookmarks", body{"position_seconds": at, "end_seconds": at + 2, "note": note})
	}
	return []byte(a.Expect(200, "GET", "/stream/works/"+id+"/bookmark-pack?name=Favourites", nil))
}

func TestAPackFromOneCutLandsInTheRightChaptersOfALongerOne(t *testing.T) {
	t.Parallel()
	pack := packFrom(t, "Weir (2001) {imdb-tt0000001}")
	a, id := server(t, "Das Wehr (2001) {imdb-tt0000001}", 160,
		chapter("Prologue", 0), chapter("DAWN", 15), chapter("Storm", 60), chapter("Calm", 90), chapter("Dusk", 120))
	route := "works/" + id + "/bookmark-packs"
	added := apptest.Ask[bookmarks.ImportedPack](a.Client, 201, "POST", route, pack)
	apptest.Equal(t, "the pack", []any{added.Name, added.Author == nil, added.Aligned, added.Count, added.LeftOut}, []any{"Favourites", true, true, 3, 2})
	apptest.Equal(t, "its bookmarks", outline(a.Client, id), []string{"Gull at 20-22 in DAWN", "Wave at 65-67 in Storm", "Lamp at 140-142 in Dusk"})
	apptest.Equal(t, "for someone else", outline(a.Member("Kit"), id), nil)
	a.Refused(422, "already", "POST", route, pack)
	a.Expect(404, "DELETE", "/api/v1/bookmarks/"+apptest.Items[bookmarks.Bookmark](a.Client, "works/"+id+"/bookmarks")[0].ID.String(), nil)

	a.Expect(200, "PATCH", "/api/v1/bookmark-packs/"+added.ID.String(), body{"enabled": false})
	apptest.Equal(t, "switched off", []int{len(outline(a.Client, id)), len(apptest.Items[any](a.Client, route))}, []int{0, 1})
	a.Expect(204, "DELETE", "/api/v1/bookmark-packs/"+added.ID.String(), nil)
	apptest.Equal(t, "rows left", len(a.Strings(`SELECT note FROM bookmark_pack_items`)), 0)
}

func TestAPackIsForOneTitleAndIsRefusedWhole(t *testing.T) {
	t.Parallel()
	pack := packFrom(t, "Weir (2001) {imdb-tt0000001}")
	for _, c := range []struct {
		film, query string
		seconds     int
		file        []byte
		status      int
		words       string
	}{
		{"Weir (2001)", "", 101, pack, 201, `"aligned":false`},
		{"Weir (2001) {imdb-tt0000002}", "?anyway=true", 100, pack, 422, "another title"},
		{"Other (1999)", "", 100, pack, 409, "cannot tell"},
		{"Other (1999)", "?anyway=true", 100, pack, 201, `"count":5`},
		{"Weir (2001)", "", 130, pack, 422, "none of its bookmarks"},
		{"Weir (2001)", "", 100, pack[:len(pack)/2], 422, "cut short"},
	} {
		a, id := server(t, c.film, c.seconds)
		a.Refused(c.status, c.words, "POST", "works/"+id+"/bookmark-packs"+c.query, c.file)
		apptest.Equal(t, c.words+": something was added", len(a.Strings(`SELECT name FROM bookmark_packs`)) > 0, c.status == 201)
	}
}
