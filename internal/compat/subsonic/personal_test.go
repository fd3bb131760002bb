package subsonic_test

import (
	"math"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/browse"
	"github.com/alcove-library/alcove/internal/feature/listen"
	"github.com/alcove-library/alcove/internal/platform/db"
)

func TestStarsAndRatingsAreTheWebApps(t *testing.T) {
	t.Parallel()
	a, p := stocked(t)
	ebb, gulls := p.idOf("song", "Ebb"), p.idOf("artist", "The Gulls")
	p.refused(70, "star?id=%s&id=gone", ebb)
	apptest.Equal(t, "after a refusal", a.Find("track", "Ebb").Marks, shelf.Marks{})
	p.ask("star?id=%s&artistId=%s&id=%s", ebb, gulls, p.idOf("song", "Middle"))
	p.ask("setRating?id=%s&rating=4", ebb)
	p.ask("setRating?id=%s&rating=2", gulls)
	apptest.Equal(t, "the song", a.Find("track", "Ebb").Marks, shelf.Marks{Liked: true, Rating: 4})
	person := apptest.Get[browse.PersonDetail](a.Client, "people/"+gulls)
	apptest.Equal(t, "the artist", []any{person.Liked, person.Rating}, []any{true, 2})
	p.has(p.ask("getStarred2").at("starred2"), "song.title", "Ebb", "song.userRating", 4, "artist.name", "The Gulls", "album.name", "The Weir")

	p.ask("unstar?id=%s", ebb)
	a.Act(http.MethodPatch, "people/"+gulls+"/marks", apptest.Body{"liked": false})
	p.has(p.ask("getStarred2").at("starred2"), "song", "", "artist", "")
	p.has(p.ask("getArtist?id=%s", gulls), "artist.userRating", 2)
}

func TestPlaylistsAreTheWebApps(t *testing.T) {
	t.Parallel()
	a, p := stocked(t)
	ebb, table, shanty := p.idOf("song", "Ebb"), p.idOf("song", "Tide Table"), p.idOf("song", "Shanty 1")
	made := p.ask("createPlaylist?name=Mix&songId=%s&songId=%s&songId=%[1]s", ebb, table).at("playlist")
	p.has(made, "entry.title", "Ebb|Tide Table|Ebb", "duration", 30, "owner", "owner", "readonly", false)
	id := made.at("id")
	p.refused(0, "updatePlaylist?playlistId=%s&name=Lost&songIndexToRemove=3", id)
	p.refused(0, "updatePlaylist?playlistId=%s&songIndexToRemove=0&songIdToAdd=gone", id)
	p.refused(50, "updatePlaylist?playlistId=%s&public=true", id)
	p.ask("updatePlaylist?playlistId=%s&public=false&comment=Salty&songIndexToRemove=0&songIndexToRemove=2&songIdToAdd=%s", id, shanty)
	apptest.Equal(t, "in the web app", apptest.TitlesOf(apptest.Items[shelf.Work](a.Client, "playlists/"+id.String()+"/items")), []string{"Tide Table", "Shanty 1"})
	p.ask("updatePlaylist?playlistId=%s&public=true&songIdToAdd=%s&songIndexToRemove=", id, ebb)
	p.has(p.ask("getPlaylist?id=%s", id).at("playlist"), "entry.title", "Tide Table|Shanty 1|Ebb", "public", false)
	p.ask("updatePlaylist?playlistId=%s&comment=Salt;sand", id)
	p.has(p.ask("createPlaylist?playlistId=%s&songId=%s", id, ebb).at("playlist"), "entry.title", "Ebb", "name", "Mix", "comment", "Salt;sand")

	a.Write("Music/Sea.m3u", []byte("Shanties/2.flac\n"))
	a.Scan()
	all := p.ask("getPlaylists").at("playlists.playlist")
	p.has(all, "name", "Mix|Sea", "readonly", "false|true", "songCount", "1|1")
	p.refused(50, "deletePlaylist?id=%s", all.at("1.id"))
	p.ask("deletePlaylist?id=%s", id)
	p.refused(70, "getPlaylist?id=%s", id)
}

func TestAScrobbleCountsOnePlay(t *testing.T) {
	t.Parallel()
	a, p := stocked(t)
	ebb := p.idOf("song", "Ebb")
	p.ask("scrobble?id=%s&submission=false", ebb)
	p.has(p.ask("getNowPlaying").at("nowPlaying.entry"), "title", "Ebb", "playerName", "Test app", "username", "owner", "playCount", "", "state", "playing")
	for range 2 { // the second is a retry
		p.ask("savePlayQueue?id=%s&current=%[1]s&position=9000", ebb)
		p.ask("scrobble?id=gone&time=1&id=%s&time=1700000000000", ebb)
	}
	p.has(p.ask("getSong?id=%s", ebb), "song.playCount", 1)
	apptest.Equal(t, "when it was played", p.ask("getSong?id=%s", ebb).at("song.played").String()[:16], "2023-11-14T22:13")
	history := apptest.Items[map[string]any](a.Client, "activity")
	apptest.Equal(t, "the history", []any{len(history), history[0]["device"]}, []any{1, "Test app"})

	p.ask("reportPlayback?mediaId=%s&mediaType=song&state=starting&positionMs=0&playbackRate=0.1", ebb)
	p.ask("reportPlayback?mediaId=%s&mediaType=song&state=paused&positionMs=9000", ebb)
	p.has(p.ask("getNowPlaying").at("nowPlaying.entry"), "state", "paused", "positionMs", 9000)
	p.ask("reportPlayback?mediaId=%s&mediaType=song&state=stopped&positionMs=9000", ebb)
	apptest.Equal(t, "what a webhook could hear", a.Strings(`
		SELECT concat_ws(' ', event_type, payload ->> 'title', payload ->> 'device', payload ->> 'position_seconds')
		FROM application_events WHERE event_type IN ('playback.started', 'playback.paused', 'playback.stopped') ORDER BY sequence`),
		[]string{"playback.started Ebb Test app", "playback.paused Ebb Test app 9", "playback.stopped Ebb Test app 9"})
	a.Report(a.Find("track", "Tide Table").ID, apptest.Body{"position_seconds": 2, "sitting": apptest.Body{"id": db.NewID(), "played_seconds": 2}})
	p.has(p.ask("getNowPlaying"), "nowPlaying.entry.title", "Tide Table")
}

func TestPlaysAreCountedByTheClock(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		a := apptest.New(t)
		a.Write("Music/Ebb.mp3", apptest.MP3(apptest.Song("The Gulls", "Tides", 1, "Ebb")))
		a.Scan()
		p := connect(t, a, a.Profile)
		ebb := p.idOf("song", "Ebb")
		plays := func(after string, want int) {
			apptest.Equal(t, "plays after "+after, a.Find("track", "Ebb").PlayCount, want)
		}
		play := func(lasting time.Duration, quietly bool) {
			const report = "reportPlayback?mediaId=%s&mediaType=song&ignoreScrobble=%t&state=%s&positionMs=%d"
			p.ask(report, ebb, quietly, "starting", 0)
			time.Sleep(3 * time.Second)
			p.has(p.ask("getNowPlaying").at("nowPlaying.entry"), "state", "starting", "positionMs", 0)
			p.ask(report, ebb, quietly, "playing", 0)
			time.Sleep(lasting)
			p.ask(report, ebb, quietly, "paused", 9000)
			p.ask(report, ebb, quietly, "stopped", 9000)
		}
		play(time.Second, false)
		plays("a seek to the end", 0)
		play(9*time.Second, true)
		plays("a report that is not to count", 0)
		play(9*time.Second, false)
		plays("listening", 1)

		ahead := time.Now().Add(time.Minute).UnixMilli()
		for range 2 {
			p.ask("scrobble?id=%s&time=%d", ebb, ahead)
			time.Sleep(time.Second)
		}
		plays("a retry from a clock that is ahead", 2)
		p.ask("scrobble?id=%s&time=", ebb)
		plays("a scrobble with no time", 3)
	})
}

func placeIn(a *apptest.Alcove) float64 {
	return math.Round(*a.Find("audiobook", "The Weir").Progress.PositionSeconds)
}

func TestAnAudiobooksBookmarkIsItsPlace(t *testing.T) {
	t.Parallel()
	a, p := stocked(t)
	source, middle, mouth := p.idOf("song", "Source"), p.idOf("song", "Middle"), p.idOf("song", "Mouth")
	bookmarks := func() node { return p.ask("getBookmarks").at("bookmarks.bookmark") }
	p.ask("createBookmark?id=%s&position=4000&comment=Here", middle)
	apptest.Equal(t, "the place in the web app", placeIn(a), 14.0)
	p.ask("scrobble?id=%s", mouth)
	p.ask("deleteBookmark?id=%s", source)
	p.has(bookmarks(), "entry.title", "Middle", "position", 4000, "comment", "Here")
	weir := p.idOf("album", "The Weir")
	p.has(p.ask("getAlbum?id=%s", weir), "album.song.bookmarkPosition", "|4000|")
	author := p.ask("getMusicDirectory?id=%s", p.ask("getIndexes").at("indexes.index.0.artist.0.id"))
	for _, folder := range []any{weir, author.at("directory.child.0.id")} {
		p.has(p.ask("getMusicDirectory?id=%s", folder), "directory.child.bookmarkPosition", "|4000|")
	}

	p.ask("deleteBookmark?id=%s", middle)
	p.has(bookmarks(), "entry.title", "")
	apptest.Equal(t, "the place, once its bookmark is deleted", placeIn(a), 14.0)
	a.Exec(`UPDATE resume_bookmarks SET updated_at = '2020-01-01T00:00:00.000Z'`)
	a.Report(a.Find("audiobook", "The Weir").ID, apptest.Body{"position_seconds": 25})
	a.Report(a.Find("track", "Ebb").ID, apptest.Body{"position_seconds": 5})
	p.has(bookmarks(), "entry.title", "Mouth", "comment", "")
	p.ask("reportPlayback?mediaId=%s&mediaType=song&state=paused&positionMs=3000&ignoreScrobble=true", source)
	apptest.Equal(t, "the place that a player reports", placeIn(a), 3.0)
}

func TestAnIdleAppDoesNotUndoListeningElsewhere(t *testing.T) {
	t.Parallel()
	a, p := stocked(t)
	source, middle := p.idOf("song", "Source"), p.idOf("song", "Middle")
	listenTo := func(second int) {
		a.Report(a.Find("audiobook", "The Weir").ID, apptest.Body{"position_seconds": second})
	}
	const save, report = "savePlayQueue?id=%s&current=%[1]s&position=%d", "reportPlayback?mediaId=%s&mediaType=song&state=stopped&positionMs=%d"
	p.ask(save, source, 4000)
	listenTo(13)
	p.has(p.ask("getPlayQueue"), "playQueue.current", middle)
	listenTo(17)
	for _, call := range []string{save, report} {
		for what, place := range map[string][]any{"its own": {source, 4000}, "the one it was given": {middle, 3000}, "the start": {source, 0}, "the file's start": {middle, 0}} {
			p.ask(call, place...)
			apptest.Equal(t, "after "+call+" with "+what, placeIn(a), 17.0)
		}
	}
	p.ask(save, source, 6000)
	apptest.Equal(t, "once it has played on", placeIn(a), 6.0)
}

func TestTheQueueIsTheWebApps(t *testing.T) {
	t.Parallel()
	a, p := stocked(t)
	p.has(p.ask("getPlayQueue"), "playQueue.entry", "")
	ebb, source, middle := p.idOf("song", "Ebb"), p.idOf("song", "Source"), p.idOf("song", "Middle")
	p.ask("savePlayQueue?id=gone&id=%s&id=%s&id=%s&id=%[1]s&current=%[3]s&position=2000", ebb, source, middle)
	queue := apptest.Get[listen.Queue](a.Client, "queue")
	apptest.Equal(t, "in the web app", []any{len(queue.Entries), queue.Entries[queue.Current].Work.Title, placeIn(a)}, []any{3, "The Weir", 12.0})
	p.has(p.ask("getPlayQueue").at("playQueue"), "entry.title", "Ebb|Source|Middle|Mouth|Ebb", "current", middle, "position", 2000, "changedBy", "test")
	for _, current := range []string{source, middle} {
		p.ask("savePlayQueue?id=%s&id=%s&current=%s&position=0", source, middle, current)
		apptest.Equal(t, "the place, after an app has loaded the book", placeIn(a), 12.0)
	}

	p.ask("savePlayQueue?id=%s&id=%s&id=%s&id=%[2]s&id=%[1]s&current=%[3]s&position=2000", source, ebb, middle)
	p.has(p.ask("getPlayQueueByIndex").at("playQueueByIndex"), "entry.title", "Ebb|Source|Middle|Mouth|Ebb", "currentIndex", 2)
	p.ask("savePlayQueueByIndex?id=%s&id=gone&id=%[1]s&currentIndex=1", ebb)
	p.has(p.ask("getPlayQueueByIndex").at("playQueueByIndex"), "entry.title", "Ebb|Ebb", "currentIndex", 1)

	p.ask("savePlayQueueByIndex?id=%s&id=%[1]s&currentIndex=1&position=99000", ebb)
	p.has(p.ask("getPlayQueueByIndex").at("playQueueByIndex"), "currentIndex", 1, "entry.title", "Ebb|Ebb")
	a.Act(http.MethodPut, "queue", apptest.Body{"entries": []apptest.Body{{"place": 0, "work_id": ebb}}, "current": 0, "repeat": "all", "shuffled": false})
	p.has(p.ask("getPlayQueue").at("playQueue"), "current", ebb, "changedBy", "Alcove")
	p.ask("savePlayQueue")
	p.has(p.ask("getPlayQueueByIndex"), "playQueueByIndex.entry", "")
}
