package movein

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const (
	// Jellyfin names its migrations by their dates. The first is the last of 10.11.0, which moved progress into jellyfin.db.
	oldestJellyfin, newestJellyfin = "20250925203415", "20260815063607"
	ticksInASecond                 = 1e7
)

func jellyfin() reader {
	return reader{
		server: "Jellyfin", telltales: []string{"BaseItems", "TypedBaseItems", "ItemDisplayPreferences"}, versions: "10.11 to 12.0", read: readJellyfin,
		age: func(read db.Reader, tables []string) (age int, err error) {
			if !slices.Contains(tables, "BaseItems") {
				return -1, nil
			}
			err = read.Query(`SELECT (v > ?2) - (v < ?1) FROM (SELECT max(substr(MigrationId, 1, 14)) AS v FROM __EFMigrationsHistory)`,
				oldestJellyfin, newestJellyfin).Scan(&age)
			return age, err
		},
	}
}

func readJellyfin(read db.Reader) ([]*user, error) {
	users, byID, err := readUsers(read.Query(`SELECT Id, Username FROM Users ORDER BY Username`))
	if err != nil {
		return nil, err
	}
	items, err := jellyfinItems(read)
	if err != nil {
		return nil, err
	}
	// An item has a row for each key that it ever had. The one under its own id is never left behind.
	return users, read.Query(`
		SELECT d.UserId, d.ItemId, d.IsFavorite, d.Played, d.PlayCount, d.PlaybackPositionTicks,
			` + instant("d.LastPlayedDate") + `, ` + instant("i.DateCreated") + `
		FROM (
			SELECT *, row_number() OVER (PARTITION BY ItemId, UserId ORDER BY lower(CustomDataKey) <> lower(ItemId), LastPlayedDate DESC) AS preference
			FROM UserData) d
		JOIN BaseItems i ON i.Id = d.ItemId WHERE d.preference = 1 ORDER BY d.ItemId`).Each(func(row db.Row) error {
		var owner, id string
		var e entry
		var played bool
		var ticks float64
		var added time.Time
		err := row.Scan(&owner, &id, &e.liked, &played, &e.plays, &ticks, &e.playedAt, &added)
		if e.item = items[id]; err != nil || e.item == nil || byID[owner] == nil {
			return err
		}
		if e.kind == catalog.Book { // its ticks are a reader's own affair
			ticks = 0
		}
		if e.kind != catalog.Track {
			e.plays = 0
			if !e.kind.Container() && (played || ticks > 0) {
				// What was seen before and is part way again has both.
				e.place = &place{seconds: ticks / ticksInASecond, finished: ticks <= 0, at: cmp.Or(e.playedAt, added), undated: e.playedAt.IsZero()}
			}
		}
		byID[owner].entries = append(byID[owner].entries, e)
		return nil
	})
}

// jellyfinItems leaves out trailers and other extras, and what has no file.
func jellyfinItems(read db.Reader) (map[string]*item, error) {
	kinds := map[string]catalog.Type{
		"Movies.Movie": catalog.Movie, "TV.Series": catalog.Show, "TV.Episode": catalog.Episode, "Video": catalog.Video, "MusicVideo": catalog.Video,
		"Audio.MusicAlbum": catalog.Album, "Audio.Audio": catalog.Track, "AudioBook": catalog.Audiobook, "Book": catalog.Book,
	}
	items := map[string]*item{}
	err := read.Query(`
		SELECT Id, Type, coalesce(SeriesId, ParentId), Name, Album, concat_ws('|', Artists, AlbumArtists), ProductionYear,
			ParentIndexNumber, IndexNumber, iif(IsFolder, NULL, Path), Size, RunTimeTicks
		FROM BaseItems WHERE NOT IsVirtualItem AND ExtraType IS NULL ORDER BY NOT IsFolder`).Each(func(row db.Row) error {
		var id, class, parent, artists string
		i := &item{}
		err := row.Scan(&id, &class, &parent, &i.title, &i.album, &artists, &i.year, &i.group, &i.number, &i.path, &i.size, &i.seconds)
		if i.kind = kinds[strings.TrimPrefix(class, "MediaBrowser.Controller.Entities.")]; i.kind == "" {
			return err
		}
		i.seconds, i.mayBePart = i.seconds/ticksInASecond, i.kind == catalog.Audiobook
		i.creators, items[id] = strings.FieldsFunc(artists, func(r rune) bool { return r == '|' }), i
		if whole := items[parent]; whole != nil && whole.kind.Container() && !i.kind.Container() {
			if whole.parts = append(whole.parts, i); whole.kind == catalog.Show {
				i.show = whole
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	idTypes := map[string]format.IDType{
		"imdb": format.IMDbID, "tmdb": format.TMDBID, "tvdb": format.TVDBID, "isbn": format.ISBN,
		"musicbrainzrecording": format.MusicBrainzRecordingID, "musicbrainzalbum": format.MusicBrainzReleaseID,
	}
	return items, read.Query(`SELECT ItemId, lower(ProviderId), ProviderValue FROM BaseItemProviders`).Each(func(row db.Row) error {
		var id, provider, value string
		err := row.Scan(&id, &provider, &value)
		if items[id] != nil && idTypes[provider] != "" {
			items[id].setID(idTypes[provider], value)
		}
		return err
	})
}
