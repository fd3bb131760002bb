package movein

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Navidrome names its migrations by their dates. The first made paths relative to their library.
const oldestNavidrome, newestNavidrome = 20241026183640, 20260819204637

func navidrome() reader {
	return reader{
		server: "Navidrome", telltales: []string{"media_file"}, versions: "0.55 to 0.63", read: readNavidrome,
		age: func(read db.Reader, _ []string) (age int, err error) {
			err = read.Query(`SELECT (v > ?2) - (v < ?1) FROM (SELECT max(version_id) AS v FROM goose_db_version WHERE is_applied)`,
				int64(oldestNavidrome), int64(newestNavidrome)).Scan(&age)
			return age, err
		},
	}
}

// navidromeKey is how an annotation names an item: by its table and its id.
type navidromeKey struct{ table, id string }

func readNavidrome(read db.Reader) ([]*user, error) {
	users, byID, err := readUsers(read.Query(`SELECT id, user_name FROM user ORDER BY user_name`))
	if err != nil {
		return nil, err
	}
	items, err := navidromeItems(read)
	if err != nil {
		return nil, err
	}
	// An album's or an artist's plays are only the sum of its songs'.
	err = read.Query(`
		SELECT user_id, item_type, item_id, iif(item_type = 'media_file', play_count, 0), ` + instant("play_date") + `,
			starred, ` + instant("starred_at") + `, rating
		FROM annotation ORDER BY item_type DESC, item_id`).Each(func(row db.Row) error {
		var owner string
		var key navidromeKey
		var e entry
		err := row.Scan(&owner, &key.table, &key.id, &e.plays, &e.playedAt, &e.liked, &e.likedAt, &e.rating)
		if e.item = items[key]; e.item != nil && byID[owner] != nil {
			byID[owner].entries = append(byID[owner].entries, e)
		}
		return err
	})
	return users, cmp.Or(err, navidromePlaylists(read, byID, items))
}

func navidromeItems(read db.Reader) (map[navidromeKey]*item, error) {
	items := map[navidromeKey]*item{}
	err := read.Query(`
		SELECT 'album', id, name, album_artist, mbz_album_id FROM album
		UNION ALL SELECT 'artist', id, name, '', '' FROM artist`).Each(func(row db.Row) error {
		var key navidromeKey
		var by, release string
		i := &item{}
		err := row.Scan(&key.table, &key.id, &i.title, &by, &release)
		i.kind, i.creators, items[key] = catalog.Type(key.table), []string{by}, i
		i.setID(format.MusicBrainzReleaseID, release)
		return err
	})
	if err != nil {
		return nil, err
	}
	addTo := func(whole navidromeKey, song *item) {
		if items[whole] != nil && song != nil {
			items[whole].parts = append(items[whole].parts, song)
		}
	}
	err = read.Query(`
		SELECT f.id, f.album_id, l.path, f.path, f.size, f.duration, f.title, f.album, f.artist, f.album_artist,
			nullif(f.disc_number, 0), nullif(f.track_number, 0), f.mbz_recording_id
		FROM media_file f LEFT JOIN library l ON l.id = f.library_id`).Each(func(row db.Row) error {
		var id, album, root, recording string
		song := &item{kind: catalog.Track, creators: make([]string, 2)}
		err := row.Scan(&id, &album, &root, &song.path, &song.size, &song.seconds, &song.title, &song.album, &song.creators[0], &song.creators[1],
			&song.group, &song.number, &recording)
		song.depth, song.path = len(names(song.path)), strings.TrimRight(root, `/\`)+"/"+song.path
		song.setID(format.MusicBrainzRecordingID, recording)
		items[navidromeKey{"media_file", id}] = song
		addTo(navidromeKey{"album", album}, song)
		return err
	})
	if err != nil {
		return nil, err
	}
	return items, read.Query(`SELECT DISTINCT artist_id, media_file_id FROM media_file_artists`).Each(func(row db.Row) error {
		var by, id string
		err := row.Scan(&by, &id)
		song, credited := items[navidromeKey{"media_file", id}], items[navidromeKey{"artist", by}]
		if song != nil && credited != nil && !slices.Contains(song.creators, credited.title) {
			song.creators = append(song.creators, credited.title)
		}
		addTo(navidromeKey{"artist", by}, song)
		return err
	})
}

// navidromePlaylists keys each by when it was made, since Navidrome's upgrades rewrite ids and its users change names.
func navidromePlaylists(read db.Reader, users map[string]*user, items map[navidromeKey]*item) error {
	taken := map[[2]string]bool{}
	return read.Query(`
		SELECT id, owner_id, ` + instant("created_at") + `, name, comment, coalesce(rules, '') NOT IN ('', 'null'), sync AND path <> ''
		FROM playlist ORDER BY 3, name, id`).Each(func(row db.Row) error {
		var id, owner string
		var smart, isFile bool
		p := &playlist{}
		if err := row.Scan(&id, &owner, &p.key, &p.title, &p.comment, &smart, &isFile); err != nil || users[owner] == nil {
			return err
		}
		for taken[[2]string{owner, p.key}] {
			p.key += " " + p.title
		}
		taken[[2]string{owner, p.key}] = true
		if smart {
			p.leftOut = SmartPlaylist
		} else if isFile {
			p.leftOut = PlaylistFile
		}
		songs, err := db.Column[string](read.Query(`SELECT media_file_id FROM playlist_tracks WHERE playlist_id = ? ORDER BY id`, id))
		for _, id := range songs {
			if song := items[navidromeKey{"media_file", id}]; song != nil {
				p.songs = append(p.songs, song)
			}
		}
		users[owner].playlists = append(users[owner].playlists, p)
		return err
	})
}
