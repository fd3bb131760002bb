package subsonic

import (
	"cmp"
	"context"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/feature/music"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const (
	// maxInList is the protocol's limit.
	maxInList = 500
	// maxInSearch is higher, since apps copy the whole library through a search.
	maxInSearch = 10_000
)

// request is one call. Reading a parameter that is missing or unfit notes a fault, which check and shelf return.
type request struct {
	*access.Call
	ctx    context.Context
	method string
	read   db.Reader
	form   url.Values
	fault  error
}

func (r *request) check() error { return r.fault }

func (r *request) note(err error) { r.fault = cmp.Or(r.fault, err) }

// byTags reports whether it is the later form of a call, which answers with artists and albums rather than folders.
func (r *request) byTags() bool {
	return r.method == "search3" || (r.method != "search2" && strings.HasSuffix(r.method, "2"))
}

func (r *request) text(name string) string { return strings.ToValidUTF8(r.form.Get(name), "\uFFFD") }

// optional is nil if the parameter is absent.
func (r *request) optional(name string) *string {
	if !r.form.Has(name) {
		return nil
	}
	return new(r.text(name))
}

func (r *request) require(names ...string) {
	for _, name := range names {
		if r.form.Get(name) == "" {
			r.note(fail(missingParameter, "The parameter %s is missing.", name))
		}
	}
}

func (r *request) parseNumber(name, text string) float64 {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.Abs(value) > 1e15 {
		r.note(fail(generic, "The parameter %s must be a number.", name))
		return 0
	}
	return value
}

func (r *request) number(name string, otherwise float64) float64 {
	if r.form.Get(name) == "" {
		return otherwise
	}
	return r.parseNumber(name, r.form.Get(name))
}

// count is a whole number, held between 0 and most.
func (r *request) count(name string, otherwise, most int) int {
	return int(min(max(r.number(name, float64(otherwise)), 0), float64(most)))
}

func (r *request) flag(name string, otherwise bool) bool {
	value, err := strconv.ParseBool(cmp.Or(r.form.Get(name), strconv.FormatBool(otherwise)))
	if err != nil {
		r.note(fail(generic, "The parameter %s must be true or false.", name))
	}
	return value
}

func (r *request) window(count string, otherwise, most int, offset string) music.Window {
	return music.Window{Count: r.count(count, otherwise, most), Offset: r.count(offset, 0, music.All.Count)}
}

// parseID gives what is not an id one that nothing has, since the zero ID would mean "any".
func parseID(text string) (id db.ID) {
	if id.UnmarshalText([]byte(text)) != nil || id.IsZero() {
		return db.ID{1}
	}
	return id
}

func (r *request) id(name string) db.ID {
	r.require(name)
	return parseID(r.form.Get(name))
}

// list passes over empty values, by which some apps send an empty list.
func (r *request) list(name string) []string {
	return slices.DeleteFunc(slices.Clone(r.form[name]), func(text string) bool { return text == "" })
}

func (r *request) ids(name string) []db.ID { return each(r.list(name), parseID) }

// shelf is what the caller may listen to, in the folder that they have named. Some apps name "all" by 0 or -1.
func (r *request) shelf() (*music.Shelf, error) {
	folder := r.count("musicFolderId", 0, math.MaxInt32)
	if r.fault != nil {
		return nil, r.fault
	}
	return music.Open(r.read, r.Viewer, folder)
}

// song is the one that a parameter names.
func (r *request) song(name string) (*music.Shelf, music.Song, error) {
	id := r.id(name)
	shelf, err := r.shelf()
	if err != nil {
		return nil, music.Song{}, err
	}
	song, err := music.One(shelf.Songs(id))
	return shelf, song, err
}

// subject is whatever an id names. Apps that browse by folder give a folder's, or a song's, where an album's or an artist's is meant.
type subject struct {
	// work is the track, album or audiobook. It is zero for an artist.
	work, album, artist, artwork db.ID
}

func subjectOf(shelf *music.Shelf, text string) (subject, error) {
	if directory, isDirectory := parseDirectory(text); isDirectory {
		song, own, err := shelf.FirstSongIn(directory)
		if !own {
			return subject{artist: firstID(song.AlbumArtists), artwork: song.ArtworkID}, err
		}
		return subject{song.AlbumID, song.AlbumID, firstID(song.AlbumArtists), song.ArtworkID}, err
	}
	id := parseID(text)
	if songs, err := shelf.Songs(id); len(songs) > 0 || err != nil {
		song, err := music.One(songs, err)
		return subject{song.WorkID, song.AlbumID, firstID(song.Artists), song.ArtworkID}, err
	}
	if albums, err := shelf.Albums(id); len(albums) > 0 || err != nil {
		album, err := music.One(albums, err)
		return subject{id, id, firstID(album.Artists), album.ArtworkID}, err
	}
	artist, err := music.One(shelf.Artists(id))
	return subject{artist: id, artwork: artist.ArtworkID}, err
}

func (r *request) subject() (*music.Shelf, subject, error) {
	r.require("id")
	shelf, err := r.shelf()
	if err != nil {
		return nil, subject{}, err
	}
	about, err := subjectOf(shelf, r.text("id"))
	return shelf, about, err
}

func firstID(credits []music.Credit) db.ID {
	if len(credits) == 0 {
		return db.ID{}
	}
	return credits[0].ID
}
