// Package music is the Listen area as a music app sees it: folders, artists, albums
// and songs, paged by offset. An audiobook is an album whose songs are its files.
package music

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Shelf is all that one Viewer may listen to, or one folder of it.
type Shelf struct {
	read    db.Reader
	viewer  *access.Viewer
	folders []Folder
}

// Folder is a library of music or audiobooks.
type Folder struct {
	ID   db.ID
	Name string
	Kind library.Kind
}

// Number stands for the id where a protocol wants an integer. It is the id's random end, so it tells nothing of other libraries.
func (f Folder) Number() int { return int(binary.BigEndian.Uint32(f.ID[12:])>>1) | 1 }

// Open returns a Viewer's Shelf, narrowed to the Folder with that number unless it is 0.
func Open(read db.Reader, viewer *access.Viewer, folder int) (s *Shelf, err error) {
	s = &Shelf{read: read, viewer: viewer}
	s.folders, err = db.Collect(s.read.Query(`SELECT id, name, kind FROM libraries WHERE area = 'listen' ORDER BY kind <> 'music', name, id`),
		func(f *Folder) []any { return []any{&f.ID, &f.Name, &f.Kind} })
	if err != nil || folder == 0 {
		return s, err
	}
	if s.folders = slices.DeleteFunc(s.folders, func(f Folder) bool { return f.Number() != folder }); len(s.folders) == 0 {
		return nil, problem.ErrNotFound
	}
	return s, nil
}

// Folders lists them, music first.
func (s *Shelf) Folders() []Folder { return s.folders }

// Libraries returns the Folders' ids.
func (s *Shelf) Libraries() []db.ID {
	ids := make([]db.ID, len(s.folders))
	for i, f := range s.folders {
		ids[i] = f.ID
	}
	return ids
}

// Window is a stretch of a list.
type Window struct{ Offset, Count int }

// End is how much of a list it takes to fill the Window.
func (w Window) End() int {
	if w.Count == 0 {
		return 0
	}
	return w.Offset + w.Count
}

// All is the whole of any list.
var All = Window{Count: 1 << 30}

// Cut returns a Window of a list that is in memory.
func Cut[T any](list []T, w Window) []T {
	list = list[min(w.Offset, len(list)):]
	return list[:min(w.Count, len(list))]
}

// Given a bare parameter as its limit, SQLite compiles a statement again for every run.
const inWindow = ` LIMIT CAST(? AS INTEGER) OFFSET CAST(? AS INTEGER)`

// onShelf takes db.IDs of the Libraries.
const onShelf = `+w.library_id IN (SELECT unhex(value) FROM json_each(?))`

// Marks is what the Viewer has made of something.
type Marks struct {
	LikedAt, PlayedAt time.Time
	Rating, Plays     int
}

// Credit names an artist.
type Credit struct {
	ID   db.ID
	Name string
}

// creditsOf selects the artists of a Work, for parseCredits. A page of a hundred albums cannot afford JSON for them.
func creditsOf(work string) string {
	return `(SELECT group_concat(hex(person.id) || person.name, char(31)) FROM main.person_roles r
		CROSS JOIN main.persons person INDEXED BY persons_names ON person.id = r.person_id WHERE r.work_id = ` + work + `.id AND +r.role IN ('artist', 'album_artist', 'author'))`
}

func parseCredits(selected string) (credits []Credit) {
	const digits = 2 * len(db.ID{})
	for one := range strings.SplitSeq(selected, "\x1f") {
		var id db.ID
		if n, _ := hex.Decode(id[:], []byte(one[:min(len(one), digits)])); n == len(id) {
			credits = append(credits, Credit{id, one[digits:]})
		}
	}
	return credits
}

func genresOf(album string) string {
	return `(SELECT group_concat(value, char(31)) FROM main.canonical_value_arrays WHERE entity_id = ` + album + `.id AND key = 'genre')`
}

func parseGenres(selected string) []string {
	return strings.FieldsFunc(selected, func(r rune) bool { return r == '\x1f' })
}

// One returns the only item of a list that was asked for by one id.
func One[T any](found []T, err error) (one T, _ error) {
	if err != nil || len(found) == 0 {
		return one, cmp.Or(err, problem.ErrNotFound)
	}
	return found[0], nil
}
