package app_test

import (
	"crypto/md5"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/compat/subsonic"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/feature/music"
	"github.com/alcove-library/alcove/internal/format/koreader"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// The other apps' protocols have no OpenAPI document of ours, so these tables say how to call them.
var (
	// protocolParameters goes by the end of a path.
	protocolParameters = map[string][]string{"/search": {"query"}, "/recent": {"library"}, "/titles": {"library"}, "/series": {"library"}, "/people": {"library"}}
	// subsonicCalls has each method's queries. A word in braces is the sort of id that goes there.
	subsonicCalls = map[string][]string{
		"ping": {""}, "getLicense": {""}, "tokenInfo": {""}, "getUser": {"username=wren", ""}, "getScanStatus": {""},
		"getMusicFolders": {""}, "getGenres": {""}, "getPlaylists": {""}, "getBookmarks": {""}, "getNowPlaying": {""},
		"getPlayQueue": {""}, "getPlayQueueByIndex": {""}, "getStarred": {""}, "getStarred2": {""},
		"getIndexes":        {"", "musicFolderId={music folder}"},
		"getArtists":        {"", "musicFolderId={music folder}"},
		"getMusicDirectory": {"id={directory}", "id={work}", "id={person}"},
		"getArtist":         {"id={person}"}, "getAlbum": {"id={work}"}, "getSong": {"id={work}", "id={file}"},
		"getArtistInfo": {"id={directory}"}, "getArtistInfo2": {"id={person}"}, "getAlbumInfo": {"id={directory}"}, "getAlbumInfo2": {"id={work}"},
		"getAlbumList": {"type=newest"},
		"getAlbumList2": {
			"type=alphabeticalByName", "type=alphabeticalByArtist&offset=1", "type=newest&size=1", "type=highest", "type=frequent", "type=recent",
			"type=starred", "type=byYear&fromYear=0&toYear=3000", "type=byGenre&genre=Drama", "type=random&musicFolderId={music folder}",
		},
		// The stock has one visible song and one album to a folder, so what is random is the same each time.
		"getRandomSongs": {"", "genre=Secret+Genre"}, "getSimilarSongs": {"id={work}"}, "getSimilarSongs2": {"id={person}"},
		"getSongsByGenre": {"genre=Drama", "genre=Secret+Genre"}, "getTopSongs": {"artist=Ada+Marsh", "id={person}"},
		"search2": {"query=s"}, "search3": {"query=", "query=secret", "query=ada", "query=&songOffset=1&albumOffset=1&artistOffset=1"},
		"stream": {"id={work}", "id={file}"}, "download": {"id={work}", "id={file}", "id={directory}"},
		"getCoverArt": {"size=96&id={picture}", "size=96&id={work}", "size=96&id={person}", "size=96&id={collection}", "size=96&id={directory}"},
		"getLyrics":   {"title=Harbour+Shanty", "title=Secret+Shanty"}, "getLyricsBySongId": {"id={work}"},
		"getPlaylist": {"id={collection}"},
	}
	// subsonicChanges are sent by POST, so the walk gives them only ids that the caller must not be able to use.
	subsonicChanges = map[string][]string{
		"createPlaylist": {"name=Walked&songId={work}", "playlistId={collection}"}, "deletePlaylist": {"id={collection}"},
		"updatePlaylist": {"name=Walked&playlistId={collection}"},
		"star":           {"id={work}", "id={file}", "artistId={person}", "id={directory}"}, "unstar": {"albumId={work}"},
		"setRating": {"rating=3&id={work}"}, "scrobble": {"id={work}"}, "reportPlayback": {"state=paused&positionMs=1&mediaId={work}"},
		"createBookmark": {"position=1&id={file}"}, "deleteBookmark": {"id={work}"},
		// These two pass over an unknown id and empty the queue, so they are refused before that here.
		"savePlayQueue": {"position=never&id={work}"}, "savePlayQueueByIndex": {"id={work}"},
	}
)

func (w *walk) addProtocol(route, method, path string) {
	if !strings.HasPrefix(path, "/rest/") {
		// Any page but the first would move the reader's place.
		target := strings.NewReplacer("{$}", "", "{path...}", "", "{name}", "file", "{number}", "0", "{document}", "{id}").Replace(path)
		var op operation
		for _, name := range protocolParameters[path[strings.LastIndex(path, "/"):]] {
			op.Parameters = append(op.Parameters, parameter{Name: name, In: "query"})
		}
		w.add(request{route: route, method: method, target: target, via: w}, op)
		return
	}
	for _, name := range subsonic.Methods() {
		queries := subsonicCalls[name]
		if queries == nil && subsonicChanges[name] == nil {
			w.t.Fatalf("the walk does not know how to call %s", name)
		} else if method == http.MethodPost {
			queries = subsonicChanges[name]
		}
		for _, query := range queries {
			query, sort, hasID := strings.Cut(strings.TrimSuffix(query, "}"), "{")
			if hasID {
				query += idMark
			}
			w.requests = append(w.requests, request{route: method + " /rest/" + name, method: method, target: "/rest/" + name + "?f=json&" + query, idSort: sort, via: w})
		}
	}
}

// protocolIDs adds the ids that only a protocol has.
func (w *walk) protocolIDs(all map[string][]string) {
	directories, err := db.Collect(w.a.Store.Read(w.t.Context()).Query(`
		SELECT DISTINCT w.library_id, d.path FROM works w JOIN editions e ON e.work_id = w.id JOIN media_assets a ON a.edition_id = e.id
		JOIN library_directories d ON d.id = a.directory_id`), func(d *music.Directory) []any { return []any{&d.Library, &d.Path} })
	apptest.Must(w.t, err)
	apptest.Must(w.t, w.a.Documents.Digest(w.t.Context()))
	all["document"] = w.a.Strings(`SELECT DISTINCT document FROM ereader_documents`)
	// No digest is kept of a file in the Vault.
	for _, name := range w.a.Strings(`SELECT file_name FROM media_assets WHERE file_name GLOB 'Secret*'`) {
		all["document"] = append(all["document"], koreader.NameDigest(name))
	}
	for _, d := range directories {
		all["directory"] = append(all["directory"], subsonic.DirectoryID(d))
		if number := fmt.Sprint(music.Folder{ID: d.Library}.Number()); !slices.Contains(all["music folder"], number) {
			all["music folder"] = append(all["music folder"], number)
		}
	}
}

// absent is an id of that sort that nothing has.
func absent(sort, id string) string {
	if id == absentID && sort == "music folder" {
		return "2"
	}
	return id
}

// ownRequests leaves the protocols out, where no role or scope counts.
func (w *walk) ownRequests() []request {
	return slices.DeleteFunc(slices.Clone(w.requests), func(r request) bool { return r.via != nil })
}

// connectApps gives each profile an app password, and uses it, so that no list changes during the walk.
func (w *walk) connectApps() {
	w.apps = map[db.ID]*apptest.App{}
	profiles, err := db.Column[db.ID](w.a.Store.Read(w.t.Context()).Query(`SELECT id FROM profiles`))
	apptest.Must(w.t, err)
	for _, profile := range profiles {
		w.apps[profile] = w.a.ConnectBackupApp(profile)
		w.apps[profile].Header.Set("X-Auth-User", w.apps[profile].User)
		w.apps[profile].Header.Set("X-Auth-Key", fmt.Sprintf("%x", md5.Sum([]byte(w.apps[profile].Password))))
		w.a.Expect(http.StatusOK, http.MethodGet, "/rest/ping?apiKey="+w.apps[profile].Password, nil)
	}
}

// asApp returns the caller and target by which c's profile would make a protocol's request. A stranger stays one.
func (w *walk) asApp(c *apptest.Client, target string) (*apptest.Client, string) {
	app := w.apps[c.Profile]
	if app == nil {
		return c, target
	} else if strings.HasPrefix(target, "/rest/") {
		target += "&apiKey=" + app.Password
	}
	return app.Client, target
}

// refused reports whether a protocol's reply is an error, which Subsonic sends with the status 200.
func refused(reply string) bool {
	return !strings.HasPrefix(reply, "2") && !strings.HasPrefix(reply, "303 ") || strings.Contains(reply, `"status":"failed"`)
}

func TestOnlyAnAppPasswordOpensAProtocol(t *testing.T) {
	t.Parallel()
	a := stocked(t)
	w, session := newWalk(t, a), a.SignIn(a.Profile)
	revoked := w.apps[a.Profile]
	a.Exec(`DELETE FROM app_passwords`)
	ids := w.ids()
	for who, caller := range map[string]*apptest.Client{
		"a stranger": a.Stranger(), "a session": session, "a key": a.Client, "a device": a.Pair(session, "", access.Scopes()...).Client, "a revoked app": revoked.Client,
	} {
		if w.apps = nil; caller == revoked.Client {
			w.apps = map[db.ID]*apptest.App{a.Profile: revoked}
		}
		for _, r := range w.requests {
			if r.via == nil {
				continue
			}
			refusal := r.call(caller, absentID)
			for _, id := range append([]string{absentID}, ids[r.idSort][:min(len(ids[r.idSort]), 3)]...) {
				if reply := r.call(caller, id); reply != refusal || !strings.HasPrefix(reply, "401 ") && !strings.HasPrefix(reply, "402 ") && !signInCode.MatchString(reply) {
					t.Fatalf("%s %s answered %s with %.300s", r.method, r.target, who, reply)
				}
			}
		}
	}
}

var signInCode = regexp.MustCompile(`"code":(10,"message":"Sign in|44)`)
