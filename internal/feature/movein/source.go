package movein

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// artist stands beside the types of Work, as the one thing with marks that is not a title.
const artist catalog.Type = "artist"

// Source is all that another server's database says of what its users did.
type Source struct {
	server string
	users  []*user
}

type user struct {
	name      string
	entries   []entry
	playlists []*playlist
}

// item is a title as the other server knows it. What it does not know is zero.
type item struct {
	kind     catalog.Type
	title    string
	creators []string
	year     int
	ids      map[format.IDType]string
	seconds  float64

	// album is a track's, and show an episode's. group is the disc or the season, and number the place in that.
	album         string
	show          *item
	group, number *int

	// path is its file, or the one of its files that holds the place. depth says how many of the path's last names lie within the library.
	path  string
	depth int
	size  int64
	// That file is fileSeconds long, and fileStart seconds into the title. Both are for a title in several files alone.
	fileStart, fileSeconds float64
	// mayBePart is true if the other server takes each file of such a title for a whole one.
	mayBePart bool

	// parts are the tracks of an album or an artist, or the episodes of a show.
	parts []*item
}

func (i *item) setID(kind format.IDType, value string) {
	facts := format.Facts{IDs: i.ids}
	field.SetID(&facts, kind, value)
	i.ids = facts.IDs
}

// name is what a person would call it.
func (i *item) name() string {
	switch {
	case i.show != nil && i.group != nil && i.number != nil:
		return fmt.Sprintf("%s S%02dE%02d – %s", i.show.title, *i.group, *i.number, i.title)
	case len(i.creators) > 0 && i.creators[0] != "":
		return i.creators[0] + " – " + i.title
	case i.year > 0:
		return fmt.Sprintf("%s (%d)", i.title, i.year)
	}
	return i.title
}

// entry is what one user did with one item.
type entry struct {
	*item
	plays             int
	playedAt, likedAt time.Time
	liked             bool
	rating            int
	place             *place
}

type place struct {
	seconds, percent float64
	cfi              string
	page             int
	finished         bool
	at               time.Time
	// undated is true if at is only a stand-in.
	undated bool
}

type playlist struct {
	key, title, comment string
	songs               []*item
	// leftOut is set for one that Alcove cannot take.
	leftOut Reason
}

// reader is what Alcove knows of one server's database.
type reader struct {
	server string
	// telltales are tables, any of which only that server has.
	telltales []string
	// versions says which are understood, and age how a database compares: below zero if it is older, above if it is newer.
	versions string
	age      func(read db.Reader, tables []string) (int, error)
	read     func(db.Reader) ([]*user, error)
}

// Read reads the database of a Navidrome, an Audiobookshelf or a Jellyfin, and leaves it as it is.
func Read(ctx context.Context, path string, allowNewer bool) (source *Source, err error) {
	err = db.ReadForeign(ctx, path, func(read db.Reader) error {
		tables, err := db.Column[string](read.Query(`SELECT name FROM sqlite_schema WHERE type = 'table'`))
		if err != nil {
			return err
		}
		for _, r := range []reader{navidrome(), audiobookshelf(), jellyfin()} {
			if slices.ContainsFunc(r.telltales, func(table string) bool { return slices.Contains(tables, table) }) {
				source, err = r.open(read, tables, allowNewer)
				return err
			}
		}
		return errors.New("that is not the database of Navidrome (navidrome.db), Audiobookshelf (absdatabase.sqlite) or Jellyfin (jellyfin.db)")
	})
	return source, err
}

func (r reader) open(read db.Reader, tables []string, allowNewer bool) (*Source, error) {
	var users []*user
	age, err := r.age(read, tables)
	switch {
	case err != nil:
	case age < 0:
		return nil, fmt.Errorf("that database is from an older %s than Alcove understands (%s); upgrade %[1]s, start it once, and try again", r.server, r.versions)
	case age > 0 && !allowNewer:
		return nil, fmt.Errorf("that database is from a newer %s than Alcove understands (%s); to try it anyway, add --allow-newer and --dry-run", r.server, r.versions)
	default:
		users, err = r.read(read)
	}
	if err != nil {
		return nil, fmt.Errorf("that database is not laid out as in %s %s: %w", r.server, r.versions, err)
	}
	return &Source{r.server, users}, nil
}

// readUsers takes a query of ids and names.
func readUsers(rows db.Rows) (users []*user, byID map[string]*user, err error) {
	byID = map[string]*user{}
	err = rows.Each(func(row db.Row) error {
		var id string
		u := &user{}
		err := row.Scan(&id, &u.name)
		users, byID[id] = append(users, u), u
		return err
	})
	return users, byID, err
}

// instant is SQL for a column of times, which each server writes in its own way, as the store would have it.
func instant(column string) string { return `strftime('%Y-%m-%dT%H:%M:%fZ', ` + column + `)` }

// outside compares a version with the oldest and the newest that are understood.
func outside(version, oldest, newest int) int {
	return min(version-oldest, 0) + max(version-newest, 0)
}

// names splits a path of any system.
func names(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
}
