package movein_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/movein"
)

const navidromePassword = "invented-password"

type realNavidrome struct {
	t         *testing.T
	url, data string
}

func startNavidrome(t *testing.T, program, music string) *realNavidrome {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	apptest.Must(t, err)
	n := &realNavidrome{t, "http://" + free.Addr().String(), t.TempDir()}
	apptest.Must(t, free.Close())
	server := exec.Command(program)
	server.Dir, server.Stderr = n.data, t.Output()
	server.Env = []string{
		"PATH=" + os.Getenv("PATH"), "ND_ADDRESS=127.0.0.1", fmt.Sprint("ND_PORT=", free.Addr().(*net.TCPAddr).Port), "ND_MUSICFOLDER=" + music, "ND_DATAFOLDER=" + n.data,
		"ND_ENABLEEXTERNALSERVICES=false", "ND_ENABLEINSIGHTSCOLLECTOR=false", "ND_PLUGINS_ENABLED=false", "ND_DEVEXTERNALSCANNER=false", "ND_LOGLEVEL=error",
	}
	apptest.Must(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait() // reports the kill
	})
	apptest.Eventually(t, "Navidrome listens", func() bool {
		reply, err := http.Get(n.url + "/ping")
		return err == nil && reply.Body.Close() == nil
	})
	var admin struct{ Token string }
	n.send("POST", "/auth/createAdmin", "", apptest.Body{"username": "admin", "password": navidromePassword}, &admin)
	n.send("POST", "/api/user", admin.Token, apptest.Body{"userName": "kit", "name": "Kit", "password": navidromePassword, "isAdmin": true}, new(any))
	return n
}

func (n *realNavidrome) send(method, path, token string, body, into any) {
	n.t.Helper()
	encoded, err := json.Marshal(body)
	apptest.Must(n.t, err)
	request, err := http.NewRequestWithContext(n.t.Context(), method, n.url+path, bytes.NewReader(encoded))
	apptest.Must(n.t, err)
	request.Header.Set("X-Nd-Authorization", "Bearer "+token)
	reply, err := http.DefaultClient.Do(request)
	apptest.Must(n.t, err)
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	if err != nil || reply.StatusCode != http.StatusOK || bytes.Contains(text, []byte(`"status":"failed"`)) || json.Unmarshal(text, into) != nil {
		n.t.Fatalf("%s: %d %s %v", path, reply.StatusCode, text, err)
	}
}

type subsonicItem struct{ ID, Name, Title, Album string }

type subsonicReply struct {
	SearchResult3 struct{ Artist, Album, Song []subsonicItem }
	ScanStatus    struct{ Scanning bool }
	Playlist      subsonicItem
}

func (n *realNavidrome) ask(user, method, query string, args ...any) subsonicReply {
	n.t.Helper()
	var reply struct {
		Body subsonicReply `json:"subsonic-response"`
	}
	n.send("GET", "/rest/"+method+"?v=1.16.1&c=test&f=json&u="+user+"&p="+navidromePassword+"&"+fmt.Sprintf(query, args...), "", nil, &reply)
	return reply.Body
}

func TestWhatWasDoneInARealNavidromeArrivesOnTheRightTracks(t *testing.T) {
	program := os.Getenv("NAVIDROME")
	if program == "" {
		t.Skip("NAVIDROME does not name a Navidrome program")
	}
	a, music := apptest.New(t), t.TempDir()
	songs := []struct{ artist, album, title, there, here string }{
		{"Herons", "Trees", "Ash", "Herons/Trees/01.mp3", "Music/Herons/Trees/01.mp3"},
		{"Herons", "Trees", "Café", "Herons/Trees/02 Café.mp3", "Music/Herons/Trees/02 Café.mp3"},
		{"Herons", "Trees", "Elm", "Herons/Trees/03.mp3", "Music/Herons/Trees/renamed since.mp3"},
		{"Herons", "Live", "Ash", "Herons/Live/01.mp3", "Music/Herons/Live/01.mp3"},
		{"Otters", "Trees", "Oak", "Otters/Trees/01.mp3", "Music/Otters/Trees/01.mp3"},
		{"Otters", "Banks", "Sold", "Otters/Banks/09.mp3", ""},
	}
	for i, song := range songs {
		file, path := apptest.MP3(apptest.Song(song.artist, song.album, i+1, song.title)), filepath.Join(music, song.there)
		apptest.Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		apptest.Must(t, os.WriteFile(path, file, 0o644))
		if song.here != "" {
			a.Write(song.here, file)
		}
	}
	apptest.Must(t, os.WriteFile(filepath.Join(music, "Shared.m3u"), []byte("Herons/Trees/01.mp3\n"), 0o644))
	a.Scan()
	kit := a.Member("Kit")

	n := startNavidrome(t, program, music)
	id := map[string]string{}
	apptest.Eventually(t, "Navidrome has scanned", func() bool {
		found := n.ask("admin", "search3", "query=").SearchResult3
		for _, song := range found.Song {
			id[song.Album+"/"+song.Title] = song.ID
		}
		for _, whole := range append(found.Album, found.Artist...) {
			id[whole.Name] = whole.ID
		}
		return len(found.Song) == len(songs) && id["Otters"] != "" && !n.ask("admin", "getScanStatus", "").ScanStatus.Scanning
	})
	const newYear, day = int64(1735689600000), int64(86400000)
	for i, song := range []string{"Trees/Ash", "Trees/Ash", "Trees/Ash", "Live/Ash", "Trees/Elm", "Banks/Sold"} {
		n.ask("admin", "scrobble", "id=%s&time=%d", id[song], newYear+int64(i)*day)
	}
	n.ask("kit", "scrobble", "id=%s&time=%d", id["Trees/Oak"], newYear)
	n.ask("admin", "star", "id=%s&id=%s&albumId=%s&artistId=%s", id["Trees/Café"], id["Trees/Oak"], id["Live"], id["Otters"])
	n.ask("admin", "unstar", "id=%s", id["Trees/Oak"])
	n.ask("admin", "setRating", "id=%s&rating=4", id["Trees/Café"])
	n.ask("kit", "star", "id=%s", id["Live/Ash"])
	list := n.ask("kit", "createPlaylist", "name=Rain&songId=%s&songId=%s&songId=%s&songId=%[1]s", id["Trees/Oak"], id["Banks/Sold"], id["Trees/Elm"]).Playlist

	database, options := filepath.Join(n.data, "navidrome.db"), movein.Options{Users: map[string]string{"admin": a.Profile.String()}}
	report := moveIn(t, a, database, options)
	apptest.Equal(t, "added", []movein.Counts{report[0].Added, report[1].Added}, []movein.Counts{{Plays: 5, Likes: 3, Ratings: 1}, {Plays: 1, Likes: 1, Playlists: 1}})
	apptest.Equal(t, "unmatched", unmatched(report[1]), []string{"not_found: Otters – Sold"})
	apptest.Equal(t, "the Owner's plays", plays(a, a.Client),
		[]string{"Live/Ash 1 2025-01-04T00:00:00.000Z", "Trees/Ash 3 2025-01-03T00:00:00.000Z", "Trees/Elm 1 2025-01-05T00:00:00.000Z"})
	apptest.Equal(t, "the Owner's marks", marks(a, a.Client), []string{"Live liked", "Otters liked", "Trees/Café liked 4"})
	apptest.Equal(t, "Kit's", []any{plays(a, kit), marks(a, kit)}, []any{[]string{"Trees/Oak 1 2025-01-01T00:00:00.000Z"}, []string{"Live/Ash liked"}})
	apptest.Equal(t, "playlists", []any{lists(a.Client), lists(kit)},
		[]any{map[string][]string{}, map[string][]string{"Rain": {"Oak", "Elm", "Oak", "? Otters – Sold"}}})

	n.ask("kit", "scrobble", "id=%s&time=%d", id["Trees/Oak"], newYear+day)
	n.ask("kit", "updatePlaylist", "playlistId=%s&name=Storm&songIndexToRemove=1&songIdToAdd=%s", list.ID, id["Trees/Café"])
	report = moveIn(t, a, database, options)
	apptest.Equal(t, "added later", []movein.Counts{report[0].Added, report[1].Added}, []movein.Counts{{}, {Plays: 1, Playlists: 1}})
	apptest.Equal(t, "Kit's, later", []any{plays(a, kit), lists(kit)},
		[]any{[]string{"Trees/Oak 2 2025-01-02T00:00:00.000Z"}, map[string][]string{"Storm": {"Oak", "Elm", "Oak", "Café"}}})
}
