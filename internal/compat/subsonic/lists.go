package subsonic

import (
	"cmp"
	"errors"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/feature/music"
	"github.com/alcove-library/alcove/internal/feature/search"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

func (r *request) filter() music.Filter {
	return music.Filter{Genre: r.text("genre"), FromYear: r.count("fromYear", 0, 9999), ToYear: r.count("toYear", 0, 9999)}
}

func (r *request) albumList() music.List {
	r.require("type")
	switch r.text("type") {
	case "alphabeticalByName":
		return music.ByTitle
	case "alphabeticalByArtist":
		return music.ByArtist
	case "newest":
		return music.Newest
	case "random":
		return music.Random
	case "highest":
		return music.BestRated
	case "frequent":
		return music.MostPlayed
	case "recent":
		return music.LastPlayed
	case "starred":
		return music.Liked
	case "byYear":
		r.require("fromYear", "toYear")
		return music.ByYear
	case "byGenre":
		r.require("genre")
		return music.OfGenre
	}
	r.note(fail(generic, "The protocol has no album list of that type."))
	return 0
}

func (*server) getAlbumList(r *request) (*answer, error) {
	list, filter, window := r.albumList(), r.filter(), r.window("size", 10, maxInList, "offset")
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	albums, err := shelf.ListAlbums(list, filter, window)
	return answering("albumList"+strings.TrimPrefix(r.method, "getAlbumList"), struct {
		Albums any `json:"album" xml:"album"`
	}{albumsFor(r, albums)}, err)
}

func (*server) getRandomSongs(r *request) (*answer, error) {
	filter, count := r.filter(), r.count("size", 10, maxInList)
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	songs, err := shelf.RandomTracks(filter, count)
	return listing("randomSongs", songs, err)
}

func (*server) getSongsByGenre(r *request) (*answer, error) {
	r.require("genre")
	window := r.window("count", 10, maxInList, "offset")
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	songs, err := shelf.SongsOfGenre(r.text("genre"), window)
	return listing("songsByGenre", songs, err)
}

func (*server) getSimilarSongs(r *request) (*answer, error) {
	count := r.count("count", 50, maxInList)
	shelf, about, err := r.subject()
	if err != nil {
		return nil, err
	}
	songs, err := shelf.TracksLike(about.artist, count)
	return listing("similarSongs"+strings.TrimPrefix(r.method, "getSimilarSongs"), songs, err)
}

func (*server) getTopSongs(r *request) (*answer, error) {
	count, id := r.count("count", 50, maxInList), parseID(r.text("id"))
	if r.text("id") == "" {
		r.require("artist")
	}
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	if r.text("id") == "" {
		called, err := shelf.ArtistCalled(r.text("artist"))
		if id = called.ID; err != nil && !errors.Is(err, problem.ErrNotFound) { // an unknown name has no songs
			return nil, err
		}
	}
	songs, err := shelf.FavouritesBy(id, count)
	return listing("topSongs", songs, err)
}

type results struct {
	Artists []artist `json:"artist" xml:"artist"`
	Albums  any      `json:"album" xml:"album"`
	Songs   []child  `json:"song" xml:"song"`
}

func resultsOf(r *request, artists []music.Artist, albums []music.Album, songs []music.Song) results {
	return results{each(artists, artistOf), albumsFor(r, albums), each(songs, songOf)}
}

func (*server) getStarred(r *request) (*answer, error) {
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	artists, artistsErr := shelf.LikedArtists()
	albums, albumsErr := shelf.ListAlbums(music.Liked, music.Filter{}, music.All)
	songs, err := shelf.LikedTracks()
	return answering("starred"+strings.TrimPrefix(r.method, "getStarred"), resultsOf(r, artists, albums, songs), cmp.Or(artistsErr, albumsErr, err))
}

// search lists everything for an empty query, which apps also spell as two quote marks or a star.
func (*server) search(r *request) (*answer, error) {
	of := func(kind string) music.Window { return r.window(kind+"Count", 20, maxInSearch, kind+"Offset") }
	artistWindow, albumWindow, songWindow := of("artist"), of("album"), of("song")
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	name, text := "searchResult"+strings.TrimPrefix(r.method, "search"), strings.Trim(r.text("query"), `"'* `)
	if text == "" {
		artists, artistsErr := shelf.EveryArtist(artistWindow)
		albums, albumsErr := shelf.ListAlbums(music.Oldest, music.Filter{}, albumWindow)
		songs, err := shelf.EverySong(songWindow)
		return answering(name, resultsOf(r, artists, albums, songs), cmp.Or(artistsErr, albumsErr, err))
	}
	var people, albumIDs, songIDs []db.ID
	// Only what no word begins with is looked for inside words.
	for _, sweep := range []search.Sweep{search.ByWord, search.ByPart} {
		var peopleErr, albumsErr error
		pager := r.pager(shelf, text, sweep)
		people, peopleErr = pager.Musicians(artistWindow.End())
		albumIDs, albumsErr = pager.Titles(albumWindow.End(), catalog.Album, catalog.Audiobook)
		songIDs, err = pager.Titles(songWindow.End(), catalog.Track)
		if err = cmp.Or(peopleErr, albumsErr, err); err != nil || len(people)+len(albumIDs)+len(songIDs) > 0 {
			break
		}
	}
	artists, artistsErr := shelf.Artists(music.Cut(people, artistWindow)...)
	albums, albumsErr := shelf.Albums(music.Cut(albumIDs, albumWindow)...)
	songs, songsErr := shelf.Songs(music.Cut(songIDs, songWindow)...)
	return answering(name, resultsOf(r, artists, albums, songs), cmp.Or(err, artistsErr, albumsErr, songsErr))
}

func (r *request) pager(shelf *music.Shelf, text string, sweep search.Sweep) search.Pager {
	return search.Pager{Read: r.read, Viewer: r.Viewer, Libraries: shelf.Libraries(), Text: text, Sweep: sweep}
}
