package music

import (
	"time"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Album is an album or an audiobook.
type Album struct {
	ID, ArtworkID    db.ID
	Title, Edition   string
	Creators, Genres []string
	Artists          []Credit
	Year, Songs      int
	Seconds          float64
	AddedAt          time.Time
	Audiobook        bool
	Marks
}

var albumTypes = []catalog.Type{catalog.Album, catalog.Audiobook}

const isAlbum = `+w.work_type IN ('album', 'audiobook')`

// mainEdition selects the edition that plays, of the Work w.
const mainEdition = `(SELECT e.id FROM main.editions e
	WHERE e.work_id = w.id AND EXISTS (SELECT 1 FROM main.media_assets WHERE edition_id = e.id AND +missing_since IS NULL)
	ORDER BY e.is_extra, e.sort_order, e.title, e.id LIMIT 1)`

// sizeOfAlbum selects how many songs the album w has, times sizeUnit, plus their milliseconds: a subquery
// gives one value, and a second would walk the tracks again.
const (
	sizeUnit    = 1 << 40
	sizeOfAlbum = `CASE w.work_type
		WHEN 'album' THEN (SELECT (count(*) << 40) + CAST(1000 * total(duration_sec) AS INTEGER) FROM tracks_of_visible_album WHERE parent_id = w.id)
		ELSE (SELECT (count(*) << 40) + CAST(1000 * total(duration_sec) AS INTEGER) FROM main.media_assets
			WHERE edition_id = ` + mainEdition + ` AND +missing_since IS NULL) END`
)

// playsOfAlbum is asked only of an album that has been started, as most of a page has not.
const playsOfAlbum = `(SELECT sum(p.play_count) FROM works t CROSS JOIN music_play_stats p ON p.work_id = t.id WHERE t.parent_id = w.id)`

// Albums returns those with these ids, in that order. Any that is hidden or absent is left out.
func (s *Shelf) Albums(ids ...db.ID) ([]Album, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	albums := make([]Album, 0, len(ids))
	err := s.read.Query(`
		SELECT w.id, w.artwork_id, w.title, w.edition_label, w.creators, w.year, w.added_at, w.work_type = 'audiobook',
			`+creditsOf("w")+`, `+genresOf("w")+`, `+sizeOfAlbum+`,
			m.liked_at, m.rating, s.updated_at, CASE WHEN s.updated_at IS NOT NULL THEN `+playsOfAlbum+` END
		FROM json_each(?2) wanted CROSS JOIN works w ON w.id = unhex(wanted.value)
		LEFT JOIN main.user_marks m ON m.profile_id = ?1 AND m.work_id = w.id
		LEFT JOIN main.user_states s ON s.profile_id = ?1 AND s.work_id = w.id
		WHERE `+isAlbum+` ORDER BY wanted.rowid`, s.viewer.Profile.ID, db.IDs(ids)).Each(func(row db.Row) error {
		albums = append(albums, Album{})
		a := &albums[len(albums)-1]
		var credits, genres string
		var size int64
		err := row.Scan(&a.ID, &a.ArtworkID, &a.Title, &a.Edition, db.JSON(&a.Creators), &a.Year, &a.AddedAt, &a.Audiobook,
			&credits, &genres, &size, &a.LikedAt, &a.Rating, &a.PlayedAt, &a.Plays)
		a.Artists, a.Genres, a.Songs, a.Seconds = parseCredits(credits), parseGenres(genres), int(size/sizeUnit), float64(size%sizeUnit)/1000
		return err
	})
	return albums, err
}

// List is a way to choose and order albums.
type List int

// The lists.
const (
	ByTitle List = iota
	ByArtist
	Newest
	// Oldest is the order of arrival, in which a new album moves no other.
	Oldest
	ByYear
	OfGenre
	Random
	BestRated
	MostPlayed
	LastPlayed
	Liked
)

// Filter narrows ByYear, OfGenre and random songs. ByYear runs backwards if FromYear is the later.
type Filter struct {
	Genre            string
	FromYear, ToYear int
}

const ofGenre = `SELECT entity_id FROM main.canonical_value_arrays WHERE key = 'genre' AND value = ? COLLATE NOCASE`

// ListAlbums returns a Window of a List.
func (s *Shelf) ListAlbums(list List, f Filter, w Window) ([]Album, error) {
	ids, err := s.albumIDs(list, f, w)
	if err != nil {
		return nil, err
	}
	return s.Albums(ids...)
}

func (s *Shelf) albumIDs(list List, f Filter, w Window) ([]db.ID, error) {
	sorted := func(from, sort string, args ...any) ([]db.ID, error) {
		return db.Column[db.ID](s.read.Query(`SELECT w.id FROM `+from+` AND `+isAlbum+` AND `+onShelf+` ORDER BY `+sort+`, w.sort_title, w.id`+inWindow,
			append(args, db.IDs(s.Libraries()), w.Count, w.Offset)...))
	}
	const marked, started = `user_marks m CROSS JOIN works w WHERE w.id = m.work_id`, `user_states s CROSS JOIN works w WHERE w.id = s.work_id`
	switch list {
	case ByTitle:
		return s.inOrder(order{listed: "listed_by_title", keys: []string{"sort_title"}}, albumTypes, w)
	case ByArtist:
		return s.inOrder(order{listed: "listed_by_creator", keys: []string{"sort_creator", "sort_title"}}, albumTypes, w)
	case Newest, Oldest:
		return s.inOrder(order{listed: "listed_by_added", keys: []string{"added_at"}, descending: list == Newest}, albumTypes, w)
	case ByYear:
		return s.inOrder(order{
			listed: "listed_by_year", keys: []string{"year"}, descending: f.FromYear > f.ToYear,
			condition: ` AND year BETWEEN ? AND ?`, args: []any{min(f.FromYear, f.ToYear), max(f.FromYear, f.ToYear)},
		}, albumTypes, w)
	case OfGenre:
		return sorted(`works w WHERE w.id IN (`+ofGenre+`)`, `w.sort_title`, f.Genre)
	case BestRated:
		return sorted(marked+` AND m.rating > 0`, `m.rating DESC`)
	case Liked:
		return sorted(marked+` AND m.liked_at IS NOT NULL`, `m.liked_at DESC`)
	case MostPlayed:
		return sorted(started+` AND `+playsOfAlbum+` > 0`, playsOfAlbum+` DESC`)
	case LastPlayed:
		return sorted(started, `s.updated_at DESC`)
	default: // the offset means nothing in a new order, but ends the list for an app that pages until it is empty
		return db.Column[db.ID](s.read.Query(`
			SELECT w.id FROM listed_by_year w WHERE w.work_type IN ('album', 'audiobook') AND `+onShelf+` ORDER BY random()`+inWindow,
			db.IDs(s.Libraries()), w.Count, w.Offset))
	}
}

// Notes is what is known of an album or an artist besides their name.
type Notes struct{ Description, MusicBrainzID string }

// NotesOn returns those of an album that is known to be visible.
func (s *Shelf) NotesOn(album db.ID) (n Notes, err error) {
	err = s.read.Query(`
		SELECT (SELECT value FROM canonical_values WHERE entity_id = ?1 AND field_key = 'description'),
			(SELECT value FROM canonical_values WHERE entity_id = ?1 AND field_key = 'musicbrainz_release_id')`, album).Scan(&n.Description, &n.MusicBrainzID)
	return n, err
}

// Genre counts what has one genre. A song has its album's.
type Genre struct {
	Name          string
	Albums, Songs int
}

// Genres lists them by name.
func (s *Shelf) Genres() ([]Genre, error) {
	return db.Collect(s.read.Query(`
		SELECT min(g.value), count(*), sum((`+sizeOfAlbum+`) >> 40)
		FROM listed_by_year w CROSS JOIN main.canonical_value_arrays g ON g.entity_id = w.id AND g.key = 'genre'
		WHERE w.work_type IN ('album', 'audiobook') AND `+onShelf+` GROUP BY g.value COLLATE NOCASE ORDER BY g.value COLLATE NOCASE`, db.IDs(s.Libraries())),
		func(g *Genre) []any { return []any{&g.Name, &g.Albums, &g.Songs} })
}
