package subsonic

import (
	"cmp"
	"strings"

	"github.com/alcove-library/alcove/internal/feature/music"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

func (*server) getGenres(r *request) (*answer, error) {
	type genre struct {
		Name   string `json:"value" xml:",chardata"`
		Albums int    `json:"albumCount" xml:"albumCount,attr"`
		Songs  int    `json:"songCount" xml:"songCount,attr"`
	}
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	genres, err := shelf.Genres()
	return answering("genres", struct {
		Genres []genre `json:"genre" xml:"genre"`
	}{each(genres, func(g music.Genre) genre { return genre(g) })}, err)
}

func (*server) getArtists(r *request) (*answer, error) {
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	artists, err := shelf.AlbumArtists()
	return answering("artists", struct {
		IgnoredArticles string  `json:"ignoredArticles" xml:"ignoredArticles,attr"`
		Indexes         []index `json:"index" xml:"index"`
	}{ignoredArticles, byInitial(each(artists, artistOf))}, err)
}

func (*server) getArtist(r *request) (*answer, error) {
	id := r.id("id")
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	found, err := music.One(shelf.Artists(id))
	albums, failure := shelf.AlbumsBy(id)
	a := artistOf(found)
	a.Albums = each(albums, albumOf)
	return answering("artist", a, cmp.Or(err, failure))
}

func (*server) getAlbum(r *request) (*answer, error) {
	id := r.id("id")
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	found, err := music.One(shelf.Albums(id))
	if err != nil {
		return nil, err
	}
	a := albumOf(found)
	a.Songs, err = songsOfAlbum(shelf, id)
	return answering("album", a, err)
}

func songsOfAlbum(shelf *music.Shelf, id db.ID) ([]child, error) {
	songs, err := shelf.SongsOf(id)
	if err != nil {
		return nil, err
	}
	return withBookmarks(shelf, songs)
}

func (*server) getSong(r *request) (*answer, error) {
	_, song, err := r.song("id")
	return answering("song", songOf(song), err)
}

// asHTML keeps text as text in the two fields that apps show as markup.
func asHTML(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
}

// getArtistInfo gives no picture addresses, which would have to carry the password. Apps use coverArt instead.
func (*server) getArtistInfo(r *request) (*answer, error) {
	count := r.count("count", 20, maxInList)
	shelf, about, err := r.subject()
	if err != nil {
		return nil, err
	}
	biography, err := shelf.Biography(about.artist)
	similar, failure := shelf.ArtistsLike(about.artist, count)
	return answering("artistInfo"+strings.TrimPrefix(r.method, "getArtistInfo"), struct {
		Biography string   `json:"biography,omitempty" xml:"biography,omitempty"`
		Similar   []artist `json:"similarArtist" xml:"similarArtist"`
	}{asHTML(biography), each(similar, artistOf)}, cmp.Or(err, failure))
}

func (*server) getAlbumInfo(r *request) (*answer, error) {
	shelf, about, err := r.subject()
	if err != nil || about.album.IsZero() {
		return nil, cmp.Or(err, problem.ErrNotFound)
	}
	notes, err := shelf.NotesOn(about.album)
	return answering("albumInfo", struct {
		Notes         string `json:"notes,omitempty" xml:"notes,omitempty"`
		MusicBrainzID string `json:"musicBrainzId,omitempty" xml:"musicBrainzId,omitempty"`
	}{asHTML(notes.Description), notes.MusicBrainzID}, err)
}
