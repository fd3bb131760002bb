package music

import (
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// Artist is someone with an album, an audiobook or a song.
type Artist struct {
	Credit
	// ArtworkID is their portrait, or else the cover of one of their Albums.
	ArtworkID db.ID
	Albums    int
	Marks
}

// An artist's albums are those in their name or, for someone who has none, those that they appear on. Each takes the Libraries as ?1.
const (
	ownAlbums = ` FROM main.person_roles r CROSS JOIN works w ON w.id = r.work_id
		WHERE r.person_id = p.id AND r.role IN ('album_artist', 'author') AND ` + isAlbum + ` AND +w.library_id IN shelved`
	guestAlbums = ` FROM works w WHERE w.id IN (SELECT t.parent_id FROM main.person_roles r CROSS JOIN works t ON t.id = r.work_id
		WHERE r.person_id = p.id AND r.role = 'artist') AND ` + isAlbum + ` AND +w.library_id IN shelved`
	withShelved = `WITH shelved AS MATERIALIZED (SELECT unhex(value) FROM json_each(?1)) `
)

// Artists returns those with these ids, in that order. Anyone with nothing on the Shelf is left out.
func (s *Shelf) Artists(ids ...db.ID) ([]Artist, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	artists, err := db.Collect(s.read.Query(withShelved+`
		SELECT p.id, p.name, coalesce(p.artwork_id, (SELECT w.artwork_id`+ownAlbums+`), (SELECT w.artwork_id`+guestAlbums+`)),
			coalesce(nullif((SELECT count(DISTINCT w.id)`+ownAlbums+`), 0), (SELECT count(*)`+guestAlbums+`)), m.liked_at, m.rating
		FROM json_each(?2) wanted CROSS JOIN main.persons p ON p.id = unhex(wanted.value)
		LEFT JOIN main.person_marks m ON m.profile_id = ?3 AND m.person_id = p.id ORDER BY wanted.rowid`,
		db.IDs(s.Libraries()), db.IDs(ids), s.viewer.Profile.ID),
		func(a *Artist) []any { return []any{&a.ID, &a.Name, &a.ArtworkID, &a.Albums, &a.LikedAt, &a.Rating} })
	return slices.DeleteFunc(artists, func(a Artist) bool { return a.Albums == 0 }), err
}

func (s *Shelf) artistsFrom(rows db.Rows) ([]Artist, error) {
	ids, err := db.Column[db.ID](rows)
	if err != nil {
		return nil, err
	}
	return s.Artists(ids...)
}

// AlbumArtists lists everyone with an album or audiobook in their own name.
func (s *Shelf) AlbumArtists() ([]Artist, error) {
	return s.artistsFrom(s.read.Query(`
		SELECT DISTINCT r.person_id FROM listed_by_year w CROSS JOIN main.person_roles r ON r.work_id = w.id
		WHERE w.work_type IN ('album', 'audiobook') AND +r.role IN ('album_artist', 'author') AND `+onShelf, db.IDs(s.Libraries())))
}

// EveryArtist returns a Window of them all, guests too, in an order in which a new one moves no other.
func (s *Shelf) EveryArtist(w Window) ([]Artist, error) {
	return s.artistsFrom(s.read.Query(withShelved+`
		SELECT p.id FROM main.persons p WHERE EXISTS (SELECT 1`+ownAlbums+`) OR EXISTS (SELECT 1`+guestAlbums+`) ORDER BY p.id`+inWindow,
		db.IDs(s.Libraries()), w.Count, w.Offset))
}

// LikedArtists lists them, the latest first.
func (s *Shelf) LikedArtists() ([]Artist, error) {
	return s.artistsFrom(s.read.Query(`SELECT person_id FROM person_marks WHERE liked_at IS NOT NULL ORDER BY liked_at DESC, person_id`))
}

// AlbumsBy lists an artist's albums, the earliest first.
func (s *Shelf) AlbumsBy(artist db.ID) ([]Album, error) {
	for _, albums := range []string{ownAlbums, guestAlbums} {
		ids, err := db.Column[db.ID](s.read.Query(withShelved+`
			SELECT w.id`+strings.ReplaceAll(albums, "p.id", "?2")+` GROUP BY w.id ORDER BY w.year, w.sort_title, w.id`, db.IDs(s.Libraries()), artist))
		if err != nil {
			return nil, err
		} else if len(ids) > 0 {
			return s.Albums(ids...)
		}
	}
	return nil, nil
}

// Biography is that of an artist who is known to be visible.
func (s *Shelf) Biography(artist db.ID) (text string, err error) {
	err = s.read.Query(`SELECT description FROM persons WHERE id = ?`, artist).Scan(&text)
	return text, err
}

// ArtistCalled finds one by any spelling of their name.
func (s *Shelf) ArtistCalled(name string) (Artist, error) {
	return One(s.artistsFrom(s.read.Query(`
		SELECT id FROM main.persons WHERE match_key = ?1 UNION ALL SELECT person_id FROM main.person_aliases WHERE match_key = ?1`, fold.Key(name))))
}

// ArtistsLike lists those with the most albums in an artist's genres.
func (s *Shelf) ArtistsLike(artist db.ID, count int) ([]Artist, error) {
	return s.artistsFrom(s.read.Query(`
		SELECT r.person_id FROM works w CROSS JOIN main.person_roles r ON r.work_id = w.id
		WHERE w.id IN (`+inGenresOfArtist+`) AND +w.work_type = 'album' AND +r.role = 'album_artist' AND r.person_id <> ?1
		GROUP BY r.person_id ORDER BY count(*) DESC, r.person_id`+inWindow, artist, count, 0))
}

// inGenresOfArtist selects whatever shares a genre with a visible album of the artist ?1.
const inGenresOfArtist = `
	SELECT entity_id FROM main.canonical_value_arrays WHERE key = 'genre' AND value COLLATE NOCASE IN (
		SELECT g.value FROM main.person_roles r CROSS JOIN works theirs ON theirs.id = r.work_id
		CROSS JOIN main.canonical_value_arrays g ON g.entity_id = coalesce(theirs.parent_id, theirs.id) AND g.key = 'genre'
		WHERE r.person_id = ?1 AND r.role IN ('album_artist', 'artist'))`
