package movein_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/feature/movein"
	"github.com/alcove-library/alcove/internal/feature/playlists"
	"github.com/alcove-library/alcove/internal/format"
)

const kitInNavidrome = `INSERT INTO library VALUES (1, '/music'); INSERT INTO user VALUES ('k', 'kit');`

func TestASongIsFoundByPathThenIdentifierThenTagsAndNeverGuessed(t *testing.T) {
	t.Parallel()
	const recording = "0b0e5e0a-0000-4000-8000-00000000000a"
	a := apptest.New(t)
	song := func(path, album string, number int, title string) {
		a.Write("Music/"+path, apptest.MP3(apptest.Song("Herons", album, number, title)))
	}
	song("Herons/Trees/Caf\u00e9.mp3", "Trees", 1, "Café")
	song("Herons/Trees/moved.mp3", "Trees", 2, "Birch")
	song("Herons/Trees/a.mp3", "Trees", 3, "Interlude")
	song("Herons/Trees/b.mp3", "Trees", 4, "Interlude")
	song("Herons/Hits/Disc 1/01.mp3", "Hits", 1, "Dawn")
	tagged := apptest.Song("Herons", "Trees", 5, "Elm")
	tagged.IDs = map[format.IDType]string{format.MusicBrainzRecordingID: recording}
	a.Write("Music/Herons/Trees/elm.flac", apptest.FLAC(tagged))
	a.Write("Music/Live/take.flac", apptest.FLAC(format.Facts{}))
	a.Write("Music/Live/take.cue", []byte("TITLE Live\nPERFORMER Herons\nFILE take.flac WAVE\n"+
		"TRACK 01 AUDIO\nTITLE Ebb\nINDEX 01 00:00:00\nTRACK 02 AUDIO\nTITLE Flow\nINDEX 01 00:05:00\n"))
	a.Scan()
	kit := a.Member("Kit")
	d := invent(t, "navidrome", kitInNavidrome+`
		INSERT INTO media_file (id, path, title, album, artist, track_number, duration, mbz_recording_id) VALUES
			(1, 'herons/trees/Cafe' || char(769) || '.mp3', 'Retagged', '', '', 0, 10, ''),
			(2, 'old/1.mp3', 'Ulmus', 'Latin', 'Herons', 0, 10, '`+recording+`'),
			(3, 'old/2.mp3', 'BIRCH', 'Trees', 'The Herons', 0, 10, ''),
			(4, 'old/3.mp3', 'Interlude', 'Trees', 'Herons', 0, 10, ''),
			(5, 'old/4.mp3', 'Interlude', 'Trees', 'Herons', 4, 10, ''),
			(6, 'Otters/Hits/Disc 1/01.mp3', 'Dawn', 'Hits', 'Otters', 1, 10, ''),
			(7, 'old/5.mp3', 'Birch', 'Trees', 'Herons', 2, 400, ''),
			(8, 'Live/take.flac', 'take', '', '', 0, 10, '');
		INSERT INTO annotation (user_id, item_id, play_count, play_date) SELECT 'k', id, id, '2024-05-06 09:08:07.123456789+02:00' FROM media_file;`)

	report := moveIn(t, a, d.path, movein.Options{})[0]
	const at = " 2024-05-06T07:08:07.123Z"
	apptest.Equal(t, "plays", plays(a, kit),
		[]string{"Live/Ebb 8" + at, "Live/Flow 8" + at, "Trees/Birch 3" + at, "Trees/Café 1" + at, "Trees/Elm 2" + at, "Trees/Interlude 5" + at})
	apptest.Equal(t, "which interlude", a.Strings(`SELECT position FROM works JOIN music_play_stats ON work_id = id WHERE play_count = 5`), []string{"4.0"})
	apptest.Equal(t, "unmatched", unmatched(report), []string{"ambiguous: Herons – Interlude", "not_found: Otters – Dawn", "not_found: Herons – Birch"})
}

func TestAnotherRunAddsOnlyWhatIsNewAndUndoesNothing(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for i, title := range []string{"Ash", "Birch", "Cedar"} {
		a.Write("Music/Herons/Trees/"+title+".mp3", apptest.MP3(apptest.Song("Herons", "Trees", i+1, title)))
	}
	a.Scan()
	kit := a.Member("Kit")
	mark := func(title string, body apptest.Body) {
		kit.Expect(200, "PATCH", "/api/v1/works/"+kit.Find("track", title).ID.String()+"/marks", body)
	}
	mark("Cedar", apptest.Body{"rating": 1, "disliked": true})
	a.Exec(`INSERT INTO music_play_stats VALUES (?, ?, 2, '2025-01-01T00:00:00.000Z')`, kit.Profile, kit.Find("track", "Ash").ID)
	d := invent(t, "navidrome", kitInNavidrome+`
		INSERT INTO user VALUES ('g', 'guest');
		INSERT INTO artist VALUES ('h', 'Herons');
		INSERT INTO album (id, name, album_artist) VALUES ('t', 'Trees (remastered)', 'Herons');
		INSERT INTO media_file (id, path, album_id) VALUES ('a', 'Herons/Trees/Ash.mp3', 't'), ('b', 'Herons/Trees/Birch.mp3', 't'), ('c', 'Herons/Trees/Cedar.mp3', 't');
		INSERT INTO annotation VALUES
			('k', 'a', 'media_file', 5, '2024-01-01 00:00:00+00:00', 3, 1, NULL), ('k', 'b', 'media_file', 0, NULL, 3, 1, NULL),
			('k', 'c', 'media_file', 0, NULL, 5, 1, NULL), ('k', 't', 'album', 5, NULL, 0, 1, NULL), ('k', 'h', 'artist', 5, NULL, 2, 1, NULL),
			('g', 'a', 'media_file', 1, '2024-01-01 00:00:00+00:00', 0, 0, NULL);
		INSERT INTO playlist (id, name, owner_id, created_at, rules, path, sync) VALUES
			(1, 'Follows', 'k', '2024-01-01', NULL, '', 0), (2, 'Edited', 'k', '2024-01-01', NULL, '', 0), (3, 'Deleted', 'k', '2024-01-03', NULL, '', 0),
			(4, 'Smart', 'k', '2024-01-04', '{"all":[]}', '', 0), (5, 'File', 'k', '2024-01-05', NULL, '/music/File.m3u', 1);
		INSERT INTO playlist_tracks SELECT 10, id, 'a' FROM playlist UNION SELECT 9, id, 'b' FROM playlist;`)
	everything := func() []any {
		return []any{plays(a, kit), marks(a, kit), lists(kit), a.Strings(`SELECT count(*) FROM moved_in_titles`)}
	}
	events := func() []string {
		return a.Strings(`SELECT count(*) FROM application_events UNION ALL SELECT count(*) FROM river_job`)
	}
	before, told, files := everything(), events(), apptest.Imprint(t, filepath.Dir(d.path))

	dry := moveIn(t, a, d.path, movein.Options{DryRun: true})
	apptest.Equal(t, "after a dry run", everything(), before)
	first := moveIn(t, a, d.path, movein.Options{})
	apptest.Equal(t, "the dry run's report", dry, first)
	apptest.Equal(t, "a user with no namesake", first[0], movein.UserReport{Names: []string{"guest"}, Unmatched: []movein.Unmatched{}})
	apptest.Equal(t, "the report", []any{first[1].Added, first[1].Kept, unmatched(first[1])},
		[]any{movein.Counts{Plays: 5, Likes: 4, Ratings: 3, Playlists: 3}, 2, []string{"playlist_file: File", "smart_playlist: Smart"}})
	apptest.Equal(t, "plays", plays(a, kit), []string{"Trees/Ash 7 2025-01-01T00:00:00.000Z"})
	apptest.Equal(t, "marks", marks(a, kit), []string{"Herons liked 2", "Trees liked", "Trees/Ash liked 3", "Trees/Birch liked 3", "Trees/Cedar 1"})
	apptest.Equal(t, "events and jobs", events(), told)
	apptest.Equal(t, "their database and its log", apptest.Imprint(t, filepath.Dir(d.path)), files)

	before = everything()
	apptest.Equal(t, "added again", moveIn(t, a, d.path, movein.Options{})[1].Added, movein.Counts{})
	apptest.Equal(t, "after a second run", everything(), before)

	apptest.Later()
	mark("Birch", apptest.Body{"liked": false, "rating": 0})
	kit.Act("PATCH", "people/"+a.Strings(`SELECT lower(hex(id)) FROM persons`)[0]+"/marks", apptest.Body{"liked": false})
	for _, list := range apptest.Items[playlists.Playlist](kit, "playlists") {
		switch route := "/api/v1/playlists/" + list.ID.String(); list.Title {
		case "Edited":
			kit.Expect(200, "PATCH", route, apptest.Body{"title": "Mine"})
		case "Deleted":
			kit.Expect(204, "DELETE", route, nil)
		}
	}
	d.exec(`UPDATE annotation SET rating = 4 WHERE item_type = 'media_file' AND user_id = 'k'; UPDATE annotation SET play_count = 6 WHERE play_count = 5;
		INSERT INTO playlist_tracks SELECT 11, id, 'c' FROM playlist`)
	last := moveIn(t, a, d.path, movein.Options{Users: map[string]string{"Guest": "kit"}})
	apptest.Equal(t, "two users in one profile", []any{last[0].Names, last[0].Added}, []any{[]string{"guest", "kit"}, movein.Counts{Plays: 2, Ratings: 1, Playlists: 1}})
	apptest.Equal(t, "marks at last", marks(a, kit), []string{"Herons 2", "Trees liked", "Trees/Ash liked 4", "Trees/Cedar 1"})
	apptest.Equal(t, "playlists at last", lists(kit), map[string][]string{"Follows": {"Birch", "Ash", "Cedar"}, "Mine": {"Birch", "Ash"}})

	apptest.Equal(t, "a user who is left out", moveIn(t, a, d.path, movein.Options{Users: map[string]string{"kit": ""}})[1].Profile, nil)
	source, err := movein.Read(t.Context(), d.path, false)
	apptest.Must(t, err)
	for user, words := range map[string]string{"kat": `it has "guest", "kit"`, "kit": "No profile is called Nobody"} {
		if _, err := a.MoveIn(t.Context(), source, movein.Options{Users: map[string]string{user: "Nobody"}}); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s=Nobody: %v", user, err)
		}
	}
}

func TestNothingArrivesOnWhatIsHiddenAndNothingIsToldOfTheVault(t *testing.T) {
	t.Parallel()
	a, elsewhere := apptest.New(t), apptest.RealTempDir(t)
	a.Write("Music/Herons/Trees/Ash.mp3", apptest.MP3(apptest.Song("Herons", "Trees", 1, "Ash")))
	a.Scan()
	a.Write(elsewhere+"/Loud/Otters/Banks/Mud.mp3", apptest.MP3(apptest.Song("Otters", "Banks", 1, "Mud")))
	a.Write(elsewhere+"/Private/Secret/Secrets/Secret one.mp3", apptest.MP3(apptest.Song("Secret", "Secrets", 1, "Secret one")))
	a.Exec(`UPDATE libraries SET access_mode = 'selected' WHERE id = ?`, a.AddLibrary(elsewhere+"/Loud", library.Music, "Loud"))
	a.Keyholder().AddToVault(elsewhere+"/Private", library.Music)
	a.Scan()
	kit := a.Member("Kit")
	d := invent(t, "navidrome", kitInNavidrome+`
		INSERT INTO user VALUES ('o', 'root');
		INSERT INTO media_file (id, path, title, album_id) VALUES ('a', 'Herons/Trees/Ash.mp3', 'Ash', ''), ('m', 'Otters/Banks/Mud.mp3', 'Mud', '');
		INSERT INTO annotation (user_id, item_id, play_count, play_date) SELECT u.id, f.id, 1, '2024-01-01' FROM user u, media_file f;
		INSERT INTO playlist (id, name, owner_id, created_at) SELECT id, 'Mixed', id, '2024-01-01' FROM user;
		INSERT INTO playlist_tracks SELECT f.rowid, p.id, f.id FROM playlist p, media_file f;`)
	options := movein.Options{Users: map[string]string{"root": a.Profile.String()}, DryRun: true}
	without := moveIn(t, a, d.path, options)

	d.exec(`
		INSERT INTO artist VALUES ('s', 'Secret');
		INSERT INTO album (id, name, album_artist) VALUES ('s', 'Secrets', 'Secret');
		INSERT INTO media_file (id, path, title, album_id) VALUES
			('s1', 'Secret/Secrets/Secret one.mp3', 'Secret one', 's'), ('s2', 'Private/not scanned yet.mp3', 'Secret two', ''), ('s3', 'renamed.mp3', 'Secret one', '');
		INSERT INTO media_file_artists VALUES ('s1', 's', 'artist');
		INSERT INTO annotation (user_id, item_id, item_type, play_count, starred)
			SELECT u.id, f.id, 'media_file', 1, 1 FROM user u, media_file f WHERE f.id LIKE 's%'
			UNION SELECT id, 's', 'album', 0, 1 FROM user UNION SELECT id, 's', 'artist', 0, 1 FROM user;
		INSERT INTO playlist (id, name, owner_id, created_at) VALUES ('s', 'Secret list', 'o', '2024-02-02');
		INSERT INTO playlist_tracks SELECT f.rowid, p.id, f.id FROM playlist p, media_file f WHERE f.id LIKE 's%';`)
	options.DryRun = false
	report := moveIn(t, a, d.path, options)
	told, err := json.Marshal(report)
	apptest.Must(t, err)
	apptest.Equal(t, "the report "+string(told), report, without)
	apptest.Equal(t, "Kit's report", unmatched(report[0]), []string{"not_allowed: Mud"})
	const once = " 1 2024-01-01T00:00:00.000Z"
	apptest.Equal(t, "Kit's", []any{plays(a, kit), lists(kit)}, []any{[]string{"Trees/Ash" + once}, map[string][]string{"Mixed": {"Ash"}}})
	apptest.Equal(t, "the Owner's", []any{plays(a, a.Client), marks(a, a.Client), lists(a.Client)},
		[]any{[]string{"Banks/Mud" + once, "Trees/Ash" + once}, []string{}, map[string][]string{"Mixed": {"Ash", "Mud"}}})
	apptest.Equal(t, "the songs stored in playlists", a.Strings(`SELECT count(*) FROM collection_items`), []string{"3"})
}

func TestPlaysAreNotCountedAgainAfterTitlesAreMerged(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Music/Herons/Trees/Ash.mp3", apptest.MP3(apptest.Song("Herons", "Trees", 1, "Ash")))
	a.Write("Music/Herons/Woods/Ash.mp3", apptest.MP3(apptest.Song("Herons", "Woods", 1, "Ash")))
	a.Scan()
	kit := a.Member("Kit")
	d := invent(t, "navidrome", kitInNavidrome+`
		INSERT INTO media_file (id, path) VALUES (1, 'Herons/Trees/Ash.mp3'), (2, 'Herons/Woods/Ash.mp3');
		INSERT INTO annotation (user_id, item_id, play_count, play_date) SELECT 'k', id, id, '2024-01-01' FROM media_file;`)
	moveIn(t, a, d.path, movein.Options{})
	a.Act("POST", "works/"+a.Find("album", "Trees").ID.String()+"/merge", apptest.Body{"work_ids": []any{a.Find("album", "Woods").ID}})
	apptest.Equal(t, "added again", moveIn(t, a, d.path, movein.Options{})[0].Added, movein.Counts{})
	apptest.Equal(t, "plays", plays(a, kit), []string{"Trees/Ash 3 2024-01-01T00:00:00.000Z"})
}
