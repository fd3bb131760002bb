package subsonic_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/format/synth"
)

func TestBrowsingByTags(t *testing.T) {
	t.Parallel()
	a, p := stocked(t)
	folders := p.ask("getMusicFolders").at("musicFolders.musicFolder")
	p.has(folders, "name", "Music|Audiobooks")
	p.has(p.ask("getArtists").at("artists.index"), "name", "A|E|G|V", "artist.name", "Ada Marsh|Émile Roux|The Gulls|Various Artists")
	p.has(p.ask("getArtists?musicFolderId=%s", folders.at("1.id")), "artists.index.artist.name", "Ada Marsh")
	p.has(p.ask("getArtist?id=%s", p.idOf("artist", "The Gulls")), "artist.albumCount", 1, "artist.album.name", "Tides")
	p.has(p.ask("getArtist?id=%s", p.idOf("artist", "Nell Guest")), "artist.albumCount", 1, "artist.album.name", "Shanties")

	tides := p.ask("getAlbum?id=%s", p.idOf("album", "Tides")).at("album")
	p.has(tides, "songCount", 2, "duration", 20, "year", 1999, "genre", "Folk", "artistId", p.idOf("artist", "The Gulls"), "id", a.Find("album", "Tides").ID,
		"song.title", "Ebb|Flood & <Foam>", "song.track", "1|2", "song.0.path", "The Gulls/Tides/01.mp3", "song.0.contentType", "audio/mpeg",
		"song.0.replayGain.trackGain", -3.5, "song.0.coverArt", tides.at("coverArt"), "song.0.duration", 10)
	p.has(p.ask("getSong?id=%s", p.idOf("song", "Shanty 2")).at("song"), "artist", "Nell Guest", "displayAlbumArtist", "Various Artists", "suffix", "flac", "bitDepth", 16)
	p.has(p.ask("getAlbum?id=%s", p.idOf("album", "The Weir")).at("album"), "songCount", 3, "duration", 30, "artist", "Ada Marsh",
		"song.title", "Source|Middle|Mouth", "song.track", "1|2|3", "song.type", "audiobook|audiobook|audiobook")
	p.has(p.ask("getGenres").at("genres.genre"), "value", "Folk|Jazz|Mystery", "albumCount", "2|1|1", "songCount", "5|1|3")
	p.has(p.ask("getSongsByGenre?genre=FOLK&offset=2&count=2"), "songsByGenre.song.title", "Shanty 3|Ebb")
	p.has(p.ask("getScanStatus"), "scanStatus.count", 6, "scanStatus.scanning", false)

	a.Expect(http.StatusOK, http.MethodPatch, "/api/v1/works/"+tides.at("id").String()+"/fields", apptest.Body{"set": apptest.Body{"description": []string{"Salt & <sand>"}}})
	p.has(p.ask("getAlbumInfo2?id=%s", p.idOf("song", "Ebb")), "albumInfo.notes", "Salt &amp; &lt;sand&gt;")
	p.has(p.ask("getArtistInfo2?id=%s", tides.at("id")), "artistInfo2.similarArtist.name", "Various Artists")
	apptest.Equal(t, "similar songs", sorted(p.ask("getSimilarSongs2?id=%s", tides.at("artistId")).at("similarSongs2.song.title")), "Ebb|Flood & <Foam>|Shanty 1|Shanty 2|Shanty 3")
	apptest.Equal(t, "random songs are never an audiobook's", sorted(p.ask("getRandomSongs?size=99&fromYear=2006").at("randomSongs.song.title")), "Tide Table")
	apptest.Equal(t, "random songs of a genre", sorted(p.ask("getRandomSongs?genre=folk&toYear=2000").at("randomSongs.song.title")), "Ebb|Flood & <Foam>")
}

func sorted(list node) string {
	return strings.Join(slices.Sorted(strings.SplitSeq(list.String(), "|")), "|")
}

func TestBrowsingByFolders(t *testing.T) {
	t.Parallel()
	a, p := stocked(t)
	top := p.ask("getIndexes").at("indexes.index.artist")
	p.has(top, "name", "Ada Marsh|Émile Roux|The Gulls|Shanties")
	gulls := p.ask("getMusicDirectory?id=%s", top.at("2.0.id")).at("directory")
	p.has(gulls, "child.title", "Tides", "child.isDir", true, "parent", "")
	tides := p.ask("getMusicDirectory?id=%s", gulls.at("child.0.id")).at("directory")
	p.has(tides, "name", "Tides", "parent", gulls.at("id"), "child.title", "Ebb|Flood & <Foam>", "child.0.parent", tides.at("id"))
	p.has(p.ask("getMusicDirectory?id=%s", p.idOf("album", "Tides")), "directory.child.id", tides.at("child.id"))
	p.has(p.ask("getMusicDirectory?id=%s", p.idOf("artist", "The Gulls")), "directory.child.title", "Tides")

	p.ask("star?id=%s&id=%s", tides.at("id"), gulls.at("id"))
	p.has(p.ask("getStarred").at("starred"), "album.title", "Tides", "artist.name", "The Gulls")
	apptest.Equal(t, "the server's own path shows", strings.Contains(p.send("search3?query=").Body.String(), a.Media), false)
}

func TestEveryAlbumList(t *testing.T) {
	t.Parallel()
	_, p := stocked(t)
	p.ask("setRating?rating=3&id=%s", p.idOf("album", "Aubade"))
	p.ask("setRating?rating=5&id=%s", p.idOf("album", "Tides"))
	p.ask("star?albumId=%s", p.idOf("album", "Shanties"))
	p.ask("scrobble?id=%s&time=1700000000000&id=%[1]s&time=1700000100000&id=%s&time=1700000200000", p.idOf("song", "Ebb"), p.idOf("song", "Tide Table"))
	audiobooks := p.ask("getMusicFolders").at("musicFolders.musicFolder.1.id").String()
	for list, want := range map[string]string{
		"alphabeticalByName":                   "Aubade|Shanties|Tides|The Weir",
		"alphabeticalByName&offset=2&size=1":   "Tides",
		"alphabeticalByName&offset=4":          "",
		"alphabeticalByName&musicFolderId=-1":  "Aubade|Shanties|Tides|The Weir",
		"alphabeticalByArtist":                 "The Weir|Aubade|Tides|Shanties",
		"newest":                               "The Weir|Shanties|Aubade|Tides",
		"newest&musicFolderId=" + audiobooks:   "The Weir",
		"random&musicFolderId=" + audiobooks:   "The Weir",
		"random&offset=4":                      "",
		"byYear&fromYear=1999&toYear=2010":     "Tides|Shanties|Aubade",
		"byYear&fromYear=2020&toYear=2005":     "The Weir|Aubade|Shanties",
		"byGenre&genre=Folk":                   "Shanties|Tides",
		"highest":                              "Tides|Aubade",
		"starred":                              "Shanties",
		"frequent":                             "Tides|Aubade",
		"recent":                               "Aubade|Tides",
		"frequent&musicFolderId=" + audiobooks: "",
	} {
		apptest.Equal(t, list, p.ask("getAlbumList2?type=%s", list).at("albumList2.album.name").String(), want)
		apptest.Equal(t, list+", as folders", p.ask("getAlbumList?type=%s", list).at("albumList.album.title").String(), want)
	}
	p.has(p.ask("getAlbumList2?type=frequent"), "albumList2.album.playCount", "2|1", "albumList2.album.userRating", "5|3")
	p.has(p.ask("getTopSongs?artist=the+gulls&count=1"), "topSongs.song.title", "Ebb")
	p.has(p.ask("getTopSongs?artist=Nobody"), "topSongs.song", "")
}

func TestAListIsInOrderAcrossManyLibraries(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	var want []string
	for i := range 26 {
		title, folder := fmt.Sprint("Album ", 26-i), apptest.RealTempDir(t)
		a.Write(folder+"/1.mp3", apptest.MP3(apptest.Song("The Gulls", title, 1, "Ebb")))
		a.AddLibrary(folder, "music", title)
		if want = slices.Insert(want, 0, title); i == 3 || i == 25 { // the one merged, the other sorted
			a.Scan()
			p := connect(t, a, a.Profile)
			p.has(p.ask("getAlbumList2?type=alphabeticalByName&offset=1&size=50"), "albumList2.album.name", strings.Join(want[1:], "|"))
		}
	}
}

func TestSearching(t *testing.T) {
	t.Parallel()
	_, p := stocked(t)
	p.has(p.ask("search3?query=tide").at("searchResult3"), "album.name", "Tides", "song.title", "Tide Table", "artist", "")
	p.has(p.ask("search3?query=%%22emile*%%22").at("searchResult3"), "artist.name", "Émile Roux", "album.name", "Aubade", "song.title", "Tide Table")
	p.has(p.ask("search2?query=weir&songCount=0").at("searchResult2"), "album.title", "The Weir", "album.isDir", true)
	p.has(p.ask("search3?query=harbour").at("searchResult3"), "album", "", "song", "")
	music := p.ask("getMusicFolders").at("musicFolders.musicFolder.0.id")
	p.has(p.ask("search3?query=marsh&musicFolderId=%s", music).at("searchResult3"), "artist", "", "album", "")
}

func TestPagingASearchGivesEverythingOnceInOneOrder(t *testing.T) {
	t.Parallel()
	a, p := stocked(t)
	for i := range 90 {
		title := []string{"Rain", "Rain Song", "The Rain", "In the Rain", "Terrain"}[i%5] + strings.Repeat(" again", i%3)
		a.Write(fmt.Sprintf("Music/Rain/%d/%d.mp3", i/10, i), synth.MP3(apptest.Song(fmt.Sprint("Rain ", i/10), fmt.Sprint("Rain ", i/10), i, title), nil, 1))
	}
	a.Scan()
	pages := func(query, kind string, size int) (ids []string) {
		for {
			page := p.ask("search3?query=%s&artistCount=0&albumCount=0&songCount=0&%[2]sOffset=%[3]d", query, kind, len(ids))
			p.has(page, "searchResult3."+kind, "")
			found := p.ask("search3?query=%s&%[2]sCount=%[3]d&%[2]sOffset=%[4]d", query, kind, size, len(ids)).at("searchResult3." + kind + ".id").String()
			if found == "" {
				return ids
			}
			ids = append(ids, strings.Split(found, "|")...)
		}
	}
	for _, c := range []struct {
		query, kind string
		count       int
	}{{"", "song", 99}, {"%22%22", "song", 99}, {"", "album", 13}, {"%22%22", "artist", 15}, {"rain", "song", 90}, {"errain", "song", 18}, {"rain", "artist", 9}} {
		whole := pages(c.query, c.kind, 500)
		apptest.Equal(t, fmt.Sprint(c, ": distinct ids"), len(slices.Compact(slices.Sorted(slices.Values(whole)))), c.count)
		apptest.Equal(t, fmt.Sprint(c, ": in pages of 7"), pages(c.query, c.kind, 7), whole)
	}
}

func TestARestrictedProfileGetsTheWebsRules(t *testing.T) {
	t.Parallel()
	a, owner := stocked(t)
	kit := a.Member("Kit")
	p := connect(t, a, kit.Profile)
	ebb, tides, weir, source := p.idOf("song", "Ebb"), p.idOf("album", "Tides"), p.idOf("album", "The Weir"), p.idOf("song", "Source")
	cover := p.ask("getAlbum?id=%s", weir).at("album.coverArt")
	private := owner.ask("createPlaylist?name=Private&songId=%s", ebb).at("playlist.id")
	owner.ask("scrobble?submission=false&id=%s", ebb)
	for _, call := range []string{"getPlaylist?id=%s", "deletePlaylist?id=%s", "updatePlaylist?name=Mine&playlistId=%s", "createPlaylist?playlistId=%s", "getCoverArt?id=%s"} {
		p.refused(70, call, private)
	}
	p.has(p.ask("getPlaylists"), "playlists.playlist", "")
	p.has(p.ask("getNowPlaying"), "nowPlaying.entry", "")

	a.Exec(`INSERT INTO profile_library_hidden SELECT ?, library_id, created_at FROM works WHERE work_type = 'audiobook'`, kit.Profile)
	a.Exec(`UPDATE works SET rating_age = 18 WHERE title = 'Ebb'`)
	a.Limit(kit, 10, true)
	for _, id := range []any{weir, source, ebb, cover} {
		for _, call := range []string{"getAlbum", "getSong", "stream", "download", "getCoverArt", "star", "scrobble", "getLyricsBySongId", "getMusicDirectory"} {
			p.refused(70, call+"?id=%s", id)
		}
	}
	p.has(p.ask("getAlbum?id=%s", tides).at("album"), "songCount", 1, "duration", 10, "song.title", "Flood & <Foam>")
	p.has(p.ask("getMusicFolders"), "musicFolders.musicFolder.name", "Music")
	for _, query := range []string{"", "%22%22"} {
		p.has(p.ask("search3?query=%s", query).at("searchResult3"), "album.name", "Tides|Aubade|Shanties", "artist.name", owner.ask("search3?query=&artistCount=5").at("searchResult3.artist.name"))
		for page, titles := range []string{"Flood & <Foam>|Tide Table", "Shanty 1|Shanty 2", "Shanty 3", ""} {
			p.has(p.ask("search3?query=%s&songCount=2&songOffset=%d", query, 2*page), "searchResult3.song.title", titles)
		}
	}
	p.ask("savePlayQueue?id=%s&id=%s&id=%s&current=%[1]s&position=1000", ebb, source, p.idOf("song", "Tide Table"))
	apptest.Equal(t, "what is kept of hidden songs", a.Strings(`
		SELECT title FROM works WHERE id IN (SELECT work_id FROM player_queue_items UNION SELECT work_id FROM user_states)`), []string{"Tide Table"})

	a.Exec(`DELETE FROM profile_feature_grants WHERE profile_id = ?`, kit.Profile)
	for _, query := range []string{"", "gulls"} {
		p.has(p.ask("search3?query=%s", query).at("searchResult3"), "artist", "", "album", "", "song", "")
	}
}
