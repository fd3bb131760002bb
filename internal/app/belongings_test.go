package app_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/listen"
	"github.com/alcove-library/alcove/internal/feature/personal"
	"github.com/alcove-library/alcove/internal/feature/playlists"
	"github.com/alcove-library/alcove/internal/format"
)

func queueAll(c *apptest.Client, works []shelf.Work) {
	entries := []listen.NewQueueEntry{}
	for place, work := range works {
		entries = append(entries, listen.NewQueueEntry{Place: place, WorkID: work.ID})
	}
	c.Expect(http.StatusNoContent, http.MethodPut, "/api/v1/queue", listen.NewQueue{Entries: entries, Transport: listen.Transport{Repeat: "off"}})
}

func TestWhatAPersonLeftInATitleIsHiddenWithIt(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit := a.Member("Kit")
	inOwnLibraries(t, `SELECT ?1, ?2`)(stock{a, "", "Secret", 1951, "PG"}, kit)
	a.Scan()
	kit.Furnish(kit.Playable())
	queueAll(kit, kit.Playable())
	film := kit.Works("type=movie")[0].ID.String() // a device may take any id
	kit.Expect(http.StatusOK, http.MethodPut, "/api/v1/players/"+film, apptest.Body{"state": "playing", "work_id": film})
	kit.Act(http.MethodPut, "companions/"+film, apptest.Body{"work_id": film})
	told := func() (routes []string) {
		w := newWalk(t, a)
		ids := w.ids()
		for _, r := range w.requests {
			for _, id := range append([]string{absentID}, ids[r.idSort]...) {
				own := strings.Contains(r.route, "playlists") || strings.Contains(r.route, "companions") // Kit's own stay, though empty
				if r.method == http.MethodGet && !costly.MatchString(r.route) {
					reply := r.call(kit, id)
					if strings.Contains(reply, "Secret") || (id != absentID && !own && strings.HasPrefix(reply, "200 ") && strings.Contains(r.route, "{id}")) {
						routes = append(routes, r.route)
						break
					}
				}
			}
		}
		return slices.Compact(routes)
	}
	before := told()
	for _, route := range []string{"activity", "queue", "home", "works/{id}/bookmarks", "works/{id}/highlights", "playlists/{id}/items", "copies", "players", "companions/{id}"} {
		apptest.Equal(t, route+" tells of them at first", slices.Contains(before, "GET /api/v1/"+route), true)
	}
	a.Exec(`INSERT INTO profile_library_hidden SELECT ?, id, created_at FROM libraries`, kit.Profile)
	apptest.Equal(t, "routes that still tell of them", told(), nil)
}

// belongings is all that a person has made of the library, without ids, which a move may change.
func belongings(c *apptest.Client) (lines []string) {
	for _, work := range c.Playable() {
		count := func(list string) int { return len(apptest.Items[any](c, "works/"+work.ID.String()+"/"+list)) }
		lines = append(lines, fmt.Sprint(work.Title, work.Progress != nil, work.Marks, work.PlayCount,
			count("progress/history"), count("bookmarks"), count("reader-bookmarks"), count("highlights")))
	}
	for _, list := range apptest.Items[playlists.Playlist](c, "playlists") {
		lines = append(lines, fmt.Sprint(list.Title, apptest.TitlesOf(apptest.Items[shelf.Work](c, "playlists/"+list.ID.String()+"/items"))))
	}
	for _, entry := range apptest.Get[listen.Queue](c, "queue").Entries {
		lines = append(lines, "queued "+entry.Work.Title)
	}
	for _, entry := range apptest.Items[personal.Activity](c, "activity") {
		lines = append(lines, fmt.Sprint(entry.Kind, entry.Title, entry.WorkID != nil))
	}
	return lines
}

func TestWhatPeopleLeftOutlastsMovesAndBetterCopies(t *testing.T) {
	song := func(number int) format.Facts {
		return apptest.Song("Herons", "Tides", number, fmt.Sprint("Song ", number))
	}
	for name, change := range map[string]func(*apptest.Alcove){
		"moved by hand": func(a *apptest.Alcove) {
			a.Move("Music/Tides", "Music/Herons/2001 Tides")
			a.Move("Movies/Weir (2001).mp4", "Movies/Old/Weir (2001)/Weir (2001).mp4")
			a.Move("Books/Road.epub", "Books/Marsh/The Road.epub")
		},
		"an MP3 replaced by a FLAC": func(a *apptest.Alcove) {
			a.Delete("Music/Tides/1.mp3")
			a.Write("Music/Tides/01 - Song 1.flac", apptest.FLAC(song(1)))
		},
		"one FLAC in another folder": func(a *apptest.Alcove) {
			a.Delete("Music/Tides/1.mp3")
			a.Write("Music/Tides [FLAC]/1.flac", apptest.FLAC(song(1)))
		},
		"the album replaced in another folder": func(a *apptest.Alcove) {
			a.Delete("Music/Tides")
			a.Write("Music/Tides [FLAC]/1.flac", apptest.FLAC(song(1)))
			a.Write("Music/Tides [FLAC]/2.flac", apptest.FLAC(song(2)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := apptest.New(t)
			a.Write("Music/Tides/1.mp3", apptest.MP3(song(1)))
			a.Write("Music/Tides/2.mp3", apptest.MP3(song(2)))
			a.Write("Music/Mix.m3u", []byte("Tides/2.mp3\nnowhere.mp3\nTides/1.mp3\n"))
			a.Write("Movies/Weir (2001).mp4", apptest.Film(format.Facts{}))
			a.Write("Books/Road.epub", apptest.Novel("Ada Marsh", "Road"))
			a.Scan()
			kit := a.Member("Kit")
			kit.Furnish(kit.Playable())
			queueAll(kit, kit.Playable())
			before := belongings(kit)
			apptest.Equal(t, "a song's line", before[1], "Song 1true {true true false 4} 1 0 0 0 0")

			change(a)
			a.Scan()
			apptest.Equal(t, "afterwards", belongings(kit), before)
		})
	}
}
