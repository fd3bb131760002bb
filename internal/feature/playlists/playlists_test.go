package playlists_test

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/playlists"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type body = map[string]any

func library(t *testing.T) (*apptest.Alcove, map[string]db.ID) {
	t.Parallel()
	a := apptest.New(t)
	for i, title := range []string{"Ash", "Birch", "Café"} {
		a.Write("Music/Herons/Trees/"+title+".mp3", apptest.MP3(apptest.Song("Herons", "Trees", i+1, title)))
	}
	a.Write("Music/#1 Live/take.flac", apptest.FLAC(format.Facts{}))
	a.Write("Music/#1 Live/take.cue", []byte("TITLE Live\nPERFORMER Herons\nFILE take.flac WAVE\n"+
		"TRACK 01 AUDIO\nTITLE Dawn\nINDEX 01 00:00:00\nTRACK 02 AUDIO\nTITLE Dusk\nINDEX 01 00:05:00\n"))
	a.Write("Music/Shared.m3u", []byte("Herons/Trees/Ash.mp3\n"))
	a.Scan()
	ids := map[string]db.ID{}
	for _, work := range a.Works("type=track,album") {
		ids[work.Title] = work.ID
	}
	return a, ids
}

func songs(c *apptest.Client, list db.ID) []string {
	return apptest.TitlesOf(apptest.Items[shelf.Work](c, "playlists/"+list.String()+"/items"))
}

func TestAPlaylistIsMadeChangedAndDeletedByItsOwnerAlone(t *testing.T) {
	a, ids := library(t)
	kit := a.Member("Kit")
	list := apptest.Ask[playlists.PlaylistDetail](kit, 201, "POST", "playlists", body{"title": "  Rainy\ndays "})
	route := "/api/v1/playlists/" + list.ID.String()
	apptest.Equal(t, "new", list.Playlist, playlists.Playlist{ID: list.ID, Title: "Rainy days", Own: true, ArtworkIDs: []db.ID{}, CreatedAt: list.CreatedAt, ChangedAt: list.CreatedAt})

	kit.Expect(200, "POST", route+"/items", body{"work_ids": []db.ID{ids["Café"], ids["Trees"]}})
	apptest.Equal(t, "a song and an album", songs(kit, list.ID), []string{"Café", "Ash", "Birch", "Café"})
	kit.Refused(422, "Item 2 is not a song", "POST", route+"/items", body{"work_ids": []db.ID{ids["Ash"], db.NewID()}})
	kit.Refused(422, "needs a name", "PATCH", route, body{"title": " "})

	// A song that is away while the list is rearranged is still there when it returns.
	a.Move("Music/Herons/Trees/Ash.mp3", "Music/Herons/Trees/Ash.away")
	a.Scan()
	kit.Expect(200, "PATCH", route, body{"work_ids": []db.ID{ids["Birch"], ids["Café"]}})
	a.Move("Music/Herons/Trees/Ash.away", "Music/Herons/Trees/Ash.mp3")
	a.Scan()
	apptest.Equal(t, "rearranged", songs(kit, list.ID), []string{"Birch", "Ash", "Café"})

	// A page that has not seen the latest songs changes only the one that it names.
	kit.Expect(200, "PATCH", route, body{"move": body{"work_id": ids["Birch"], "place": 0, "to": 1}})
	kit.Refused(409, "changed elsewhere", "PATCH", route, body{"remove": body{"work_id": ids["Birch"], "place": 0}})
	kit.Refused(409, "changed elsewhere", "PATCH", route, body{"move": body{"work_id": ids["Birch"], "place": 3, "to": 0}})
	apptest.Equal(t, "moved", songs(kit, list.ID), []string{"Ash", "Birch", "Café"})
	kit.Expect(200, "PATCH", route, body{"remove": body{"work_id": ids["Birch"], "place": 1}})
	apptest.Equal(t, "removed", songs(kit, list.ID), []string{"Ash", "Café"})

	for _, method := range []string{"GET", "DELETE"} {
		a.Expect(404, method, route, nil)
	}
	shared := apptest.Items[playlists.Playlist](a.Client, "playlists")
	apptest.Equal(t, "what the administrator sees", []any{len(shared), shared[0].Own}, []any{1, false})
	a.Refused(409, "Make a copy", "DELETE", "playlists/"+shared[0].ID.String(), nil)

	kit.Expect(204, "DELETE", route, nil)
	kit.Expect(201, "POST", "/api/v1/playlists", body{"title": "Left behind", "work_ids": []db.ID{ids["Ash"]}})
	a.Exec(`DELETE FROM profile_playlists`)
	apptest.Equal(t, "lists that outlive their owner", a.Strings(`SELECT title FROM collections`), []string{"Shared"})
}

func TestAnM3UGoesOutAndComesBackTheSame(t *testing.T) {
	a, ids := library(t)
	list := apptest.Ask[playlists.PlaylistDetail](a.Client, 201, "POST", "playlists", body{"title": "A/B", "work_ids": []db.ID{ids["Dusk"], ids["Café"], ids["Dawn"]}})
	reply := a.Do("GET", "/stream/playlists/"+list.ID.String(), nil)
	apptest.Equal(t, "its name", reply.Header().Get("Content-Disposition"), "attachment; filename=A_B.m3u8")
	apptest.Equal(t, "it shows a path of the server", strings.Contains(reply.Body.String(), a.Media), false)

	again := apptest.Ask[playlists.PlaylistDetail](a.Client, 201, "POST", "playlist-imports", reply.Body.Bytes())
	apptest.Equal(t, "imported", []any{again.Title, songs(a.Client, again.ID)}, []any{"A/B", []string{"Dusk", "Café", "Dawn"}})
}

func TestAnM3UFromAnotherComputerResolvesAndListsTheRest(t *testing.T) {
	a, _ := library(t)
	const file = "D:\\Tunes\\Herons\\Trees\\CAFE\u0301.mp3\r\nE:\\Lost.mp3\r\nfile:///home/x/Trees/Birch.mp3\r\n"
	wide := []byte{0xff, 0xfe}
	for _, r := range file {
		wide = binary.LittleEndian.AppendUint16(wide, uint16(r))
	}
	for _, contents := range [][]byte{[]byte(file), wide} {
		list := apptest.Ask[playlists.PlaylistDetail](a.Client, 201, "POST", "playlist-imports?title=Old", contents)
		apptest.Equal(t, "the list", []any{list.Title, songs(a.Client, list.ID), list.Unresolved}, []any{"Old", []string{"Café", "Birch"}, []string{`E:\Lost.mp3`}})
	}
	a.Refused(422, "None of this file's 1 entries", "POST", "playlist-imports", []byte("nothing.mp3"))
	a.Refused(422, "cannot be read", "POST", "playlist-imports", []byte("#EXTM3U\n#EXT-X-TARGETDURATION:6\n"))
}
