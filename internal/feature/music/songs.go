package music

import (
	"cmp"
	"path"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Song is a track, or one file of an audiobook.
type Song struct {
	// ID is the track's, or the file's.
	ID db.ID
	// WorkID is the title that keeps the place and the marks: the track, or the audiobook.
	WorkID, AlbumID, ArtworkID db.ID
	Title, Album               string
	Creators, AlbumCreators    []string
	Artists, AlbumArtists      []Credit
	Genres                     []string
	Year, Number, Disc         int
	Seconds                    float64
	// Start is the second of its title's place at which it begins.
	Start     float64
	AddedAt   time.Time
	Audiobook bool
	File      File
	Marks
}

// File is where a Song's sound is.
type File struct {
	ID db.ID
	// Path is within the library.
	Path, Container string
	Bytes           int64
	Seconds         float64
	Streams         []format.Stream
	ReplayGain      *format.ReplayGain
	// Shared means that a CUE sheet cuts it into several songs. This one runs from its Start.
	Shared bool
}

// Songs returns those with these ids, in that order. Any that is hidden or absent is left out.
func (s *Shelf) Songs(ids ...db.ID) ([]Song, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	songs := make([]Song, 0, len(ids))
	// With min, the other column is that of the first edition, and nothing is sorted.
	err := s.read.Query(`
		SELECT coalesce(part.id, w.id), w.id, album.id, coalesce(w.artwork_id, album.artwork_id), iif(part.id IS NULL, w.title, part.part_title), album.title,
			w.creators, nullif(album.creators, w.creators), `+creditsOf("w")+`, CASE WHEN album.creators <> w.creators THEN `+creditsOf("album")+` END, `+genresOf("album")+`,
			w.year, w.position, w.disc, coalesce(part.duration_sec, w.duration_sec), cut.start_seconds, w.created_at, part.id IS NOT NULL,
			a.id, d.path || '/' || a.file_name, a.container, a.file_size_bytes, a.duration_sec, a.streams, a.replay_gain, cut.work_id IS NOT NULL,
			m.liked_at, m.rating, plays.last_played_at, plays.play_count
		FROM json_each(?2) wanted
		LEFT JOIN main.media_assets part ON part.id = unhex(wanted.value) AND +part.missing_since IS NULL
		CROSS JOIN works w ON w.id = coalesce((SELECT work_id FROM main.editions WHERE id = part.edition_id), unhex(wanted.value))
		CROSS JOIN main.works album ON album.id = coalesce(w.parent_id, w.id)
		CROSS JOIN main.media_assets a ON a.id = coalesce(part.id,
			(SELECT id FROM (SELECT own.id, min(e.sort_order) FROM main.editions e CROSS JOIN main.media_assets own ON own.edition_id = e.id
				WHERE e.work_id = w.id AND +own.missing_since IS NULL)),
			(SELECT c.asset_id FROM main.media_asset_coverage c CROSS JOIN main.media_assets whole ON whole.id = c.asset_id
				WHERE c.work_id = w.id AND +whole.missing_since IS NULL))
		CROSS JOIN main.library_directories d ON d.id = a.directory_id
		LEFT JOIN main.media_asset_coverage cut ON cut.asset_id = a.id AND cut.work_id = w.id
		LEFT JOIN main.user_marks m ON m.profile_id = ?1 AND m.work_id = w.id
		LEFT JOIN main.music_play_stats plays ON plays.profile_id = ?1 AND plays.work_id = w.id
		WHERE +w.work_type = iif(part.id IS NULL, 'track', 'audiobook') ORDER BY wanted.rowid`,
		s.viewer.Profile.ID, db.IDs(ids)).Each(func(row db.Row) error {
		songs = append(songs, Song{})
		o := &songs[len(songs)-1]
		f := &o.File
		var artists, albumArtists, genres string
		err := row.Scan(&o.ID, &o.WorkID, &o.AlbumID, &o.ArtworkID, &o.Title, &o.Album,
			db.JSON(&o.Creators), db.JSON(&o.AlbumCreators), &artists, &albumArtists, &genres,
			&o.Year, &o.Number, &o.Disc, &o.Seconds, &o.Start, &o.AddedAt, &o.Audiobook,
			&f.ID, &f.Path, &f.Container, &f.Bytes, &f.Seconds, db.JSON(&f.Streams), db.JSON(&f.ReplayGain), &f.Shared,
			&o.LikedAt, &o.Rating, &o.PlayedAt, &o.Plays)
		o.Artists, o.AlbumArtists, o.Genres = parseCredits(artists), parseCredits(albumArtists), parseGenres(genres)
		if o.AlbumCreators == nil { // as for most songs, they are its own
			o.AlbumCreators, o.AlbumArtists = o.Creators, o.Artists
		}
		f.Path = strings.ToValidUTF8(strings.TrimPrefix(f.Path, "./"), "\uFFFD")
		return err
	})
	if err != nil {
		return nil, err
	}
	return songs, s.numberParts(songs)
}

const inPlayingOrder = `a.part_order, (SELECT path FROM main.library_directories WHERE id = a.directory_id), a.file_name`

// numberParts gives each file of an audiobook its number and Start within its edition, and a title.
func (s *Shelf) numberParts(songs []Song) error {
	var files []db.ID
	for _, song := range songs {
		if song.Audiobook {
			files = append(files, song.ID)
		}
	}
	if len(files) == 0 {
		return nil
	}
	type place struct {
		number, of int
		start      float64
	}
	places := map[db.ID]place{}
	err := s.read.Query(`
		SELECT a.id, row_number() OVER parts, count(*) OVER (PARTITION BY a.edition_id),
			total(a.duration_sec) OVER (parts ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
		FROM main.media_assets a WHERE +a.missing_since IS NULL AND a.edition_id IN (
			SELECT edition_id FROM main.media_assets WHERE id IN (SELECT unhex(value) FROM json_each(?)))
		WINDOW parts AS (PARTITION BY a.edition_id ORDER BY `+inPlayingOrder+`)`, db.IDs(files)).Each(func(row db.Row) error {
		var id db.ID
		var p place
		err := row.Scan(&id, &p.number, &p.of, &p.start)
		places[id] = p
		return err
	})
	for i := range songs {
		if song, p := &songs[i], places[songs[i].ID]; song.Audiobook {
			name := path.Base(song.File.Path)
			song.Number, song.Disc, song.Start = p.number, 0, p.start
			if song.Title = cmp.Or(song.Title, strings.TrimSuffix(name, path.Ext(name))); p.of == 1 {
				song.Title = song.Album
			}
		}
	}
	return err
}

func (s *Shelf) songsFrom(rows db.Rows) ([]Song, error) {
	ids, err := db.Column[db.ID](rows)
	if err != nil {
		return nil, err
	}
	return s.Songs(ids...)
}

// songsOfWanted lists the songs of the titles in a table "wanted" of key and id, in its order: a track is its own song.
const songsOfWanted = `
	SELECT coalesce(a.id, t.id, w.id) FROM wanted CROSS JOIN works w ON w.id = wanted.id
	LEFT JOIN works t ON t.parent_id = w.id AND +t.work_type = 'track'
	LEFT JOIN main.media_assets a ON a.edition_id = CASE w.work_type WHEN 'audiobook' THEN ` + mainEdition + ` END AND +a.missing_since IS NULL
	ORDER BY wanted.key, t.ordinal_sort, t.sort_title, t.id, ` + inPlayingOrder

// SongsOf lists the songs of albums, audiobooks and tracks, in playing order.
func (s *Shelf) SongsOf(works ...db.ID) ([]Song, error) {
	return s.songsFrom(s.read.Query(`WITH wanted AS (SELECT key, unhex(value) AS id FROM json_each(?)) `+songsOfWanted, db.IDs(works)))
}

// EverySong returns a Window of them all: tracks in their order of arrival, and then the audiobooks' files.
func (s *Shelf) EverySong(w Window) ([]Song, error) {
	ids, err := s.inOrder(order{listed: "listed_by_added", keys: []string{"added_at"}}, []catalog.Type{catalog.Track}, w)
	if err != nil {
		return nil, err
	} else if len(ids) == w.Count {
		return s.Songs(ids...)
	}
	tracks, err := s.CountTracks()
	if err != nil {
		return nil, err
	}
	parts, err := db.Column[db.ID](s.read.Query(`
		WITH wanted AS (SELECT w.id AS key, w.id FROM listed_by_added w WHERE w.work_type = 'audiobook' AND `+onShelf+`) `+songsOfWanted+inWindow,
		db.IDs(s.Libraries()), w.Count-len(ids), max(w.Offset-tracks, 0)))
	if err != nil {
		return nil, err
	}
	return s.Songs(append(ids, parts...)...)
}

// CountTracks leaves audiobooks out.
func (s *Shelf) CountTracks() (count int, err error) {
	err = s.read.Query(`SELECT count(*) FROM listed_by_year w WHERE w.work_type = 'track' AND `+onShelf, db.IDs(s.Libraries())).Scan(&count)
	return count, err
}

// SongsOfGenre returns a Window of them, album by album.
func (s *Shelf) SongsOfGenre(genre string, w Window) ([]Song, error) {
	// Every album has a song, so no later one can reach the Window.
	albums, err := s.albumIDs(OfGenre, Filter{Genre: genre}, Window{Count: w.End()})
	if err != nil {
		return nil, err
	}
	return s.songsFrom(s.read.Query(`WITH wanted AS (SELECT key, unhex(value) AS id FROM json_each(?)) `+songsOfWanted+inWindow, db.IDs(albums), w.Count, w.Offset))
}

// RandomTracks never picks from an audiobook. A year of 0 sets no bound.
func (s *Shelf) RandomTracks(f Filter, count int) ([]Song, error) {
	from, args := `listed_by_year w WHERE w.work_type = 'track'`, []any{}
	if f.Genre != "" {
		from, args = `works w WHERE +w.work_type = 'track' AND w.parent_id IN (`+ofGenre+`)`, []any{f.Genre}
	}
	return s.songsFrom(s.read.Query(`SELECT w.id FROM `+from+` AND w.year BETWEEN ? AND ? AND `+onShelf+` ORDER BY random()`+inWindow,
		append(args, f.FromYear, cmp.Or(f.ToYear, 9999), db.IDs(s.Libraries()), count, 0)...))
}

// TracksLike picks at random among an artist's tracks and those of their genres.
func (s *Shelf) TracksLike(artist db.ID, count int) ([]Song, error) {
	return s.songsFrom(s.read.Query(`
		SELECT w.id FROM works w WHERE +w.work_type = 'track' AND w.id IN (
			SELECT id FROM main.works WHERE parent_id IN (`+inGenresOfArtist+`)
			UNION ALL SELECT work_id FROM main.person_roles WHERE person_id = ?1 AND role = 'artist')
		ORDER BY random()`+inWindow, artist, count, 0))
}

// FavouritesBy lists an artist's tracks, those that the Viewer has played most or rated best first.
func (s *Shelf) FavouritesBy(artist db.ID, count int) ([]Song, error) {
	return s.songsFrom(s.read.Query(`
		SELECT w.id FROM main.person_roles r CROSS JOIN works w ON w.id = r.work_id
		LEFT JOIN music_play_stats p ON p.work_id = w.id LEFT JOIN user_marks m ON m.work_id = w.id
		WHERE r.person_id = ? AND r.role = 'artist' AND +w.work_type = 'track'
		ORDER BY p.play_count DESC, m.rating DESC, m.liked_at DESC, w.id`+inWindow, artist, count, 0))
}

// LikedTracks lists them, the latest first.
func (s *Shelf) LikedTracks() ([]Song, error) {
	return s.songsFrom(s.read.Query(`
		SELECT w.id FROM user_marks m CROSS JOIN works w ON w.id = m.work_id
		WHERE m.liked_at IS NOT NULL AND +w.work_type = 'track' AND `+onShelf+` ORDER BY m.liked_at DESC, w.id`, db.IDs(s.Libraries())))
}

// Lyrics names one text of a Song.
type Lyrics struct {
	TextTrackID db.ID
	Language    string
}

// LyricsOf lists those that nobody has rejected, the file's own first.
func (s *Shelf) LyricsOf(song Song) ([]Lyrics, error) {
	return db.Collect(s.read.Query(`
		SELECT t.id, t.language FROM text_tracks t WHERE t.asset_id = ? AND t.kind = 'lyrics' AND NOT ? AND NOT EXISTS (
			SELECT 1 FROM main.text_track_rejections r WHERE (r.asset_id, r.kind, r.provider, r.source_id) = (t.asset_id, t.kind, t.provider, t.source_id))
		ORDER BY t.provider <> 'file', t.source_id DESC`, song.File.ID, song.File.Shared),
		func(l *Lyrics) []any { return []any{&l.TextTrackID, &l.Language} })
}
