// Package taste learns what a person likes from their own history, and finds titles
// that are like a title or like that taste. It needs no model and sends nothing anywhere.
//
// Both searches draw a bounded set of visible candidates from an index, and rank them
// by what they share with the title or the taste. Nothing is counted across the library
// or the household, so neither a hidden title nor another person can change an answer.
package taste

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// Group is a sort of thing that titles can have in common.
type Group string

// The groups. A person may override those from Genre on.
const (
	Story     Group = "story"
	Series    Group = "series"
	Universe  Group = "universe"
	Creator   Group = "creator"
	Performer Group = "performer"
	Genre     Group = "genre"
	Mood      Group = "mood"
	Era       Group = "era"

	// strandEra is only for finding titles: an era within one strand, so that albums cannot crowd out films.
	strandEra Group = "decade"
)

// broad is true of the groups whose traits many titles have, and personal of those that are people.
func (g Group) broad() bool    { return g == Genre || g == Mood || g == Era }
func (g Group) personal() bool { return g == Creator || g == Performer }

// trait is one such thing: its group, a colon and a key.
type trait string

func traitOf(group Group, name string) trait { return trait(string(group) + ":" + fold.Key(name)) }

func traitOfID(group Group, id db.ID) trait { return trait(string(group) + ":" + string(id[:])) }

func (t trait) group() Group {
	group, _, _ := strings.Cut(string(t), ":")
	return Group(group)
}

func (t trait) key() string { return string(t[len(t.group())+1:]) }

// named is a trait as one title spells it.
type named struct {
	trait
	name string
}

// strand is a part of a history that is weighed by itself, so that one in which titles go by quickly cannot drown the rest.
type strand string

const (
	watching strand = "watching"
	reading  strand = "reading"
	music    strand = "music"
)

func strandOf(t catalog.Type) strand {
	switch t {
	case catalog.Album:
		return music
	case catalog.Book, catalog.Comic, catalog.Audiobook:
		return reading
	default:
		return watching
	}
}

func (s strand) during(era string) trait { return traitOf(strandEra, string(s)+era) }

// eraOf is empty for an unknown year.
func eraOf(year int) string {
	if year <= 0 {
		return ""
	}
	return strconv.Itoa(year/10*10) + "s"
}

const spotsInYear = 1 << 16

// spotOf shuffles a year's titles by name, or the neighbours of one would all be issues of the same comic.
func spotOf(year int, title string) int64 {
	return int64(year)*spotsInYear + int64(xxh3.HashString(title)%spotsInYear)
}

// genresIn gives the genres that a name stands for. Catalogues of films, shows and books have different words for the same.
func genresIn(name string) []string {
	const scienceFiction = "Science Fiction"
	switch fold.Key(name) {
	case "general", "other", "unknown", "misc", "fiction", "fictionandliterature":
		return nil
	case "scifi", "sf":
		return []string{scienceFiction}
	case "scifiandfantasy", "sciencefictionandfantasy":
		return []string{scienceFiction, "Fantasy"}
	case "actionandadventure":
		return []string{"Action", "Adventure"}
	case "mysteriesandthrillers", "mysterythrillerandsuspense":
		return []string{"Mystery", "Thriller"}
	case "warandpolitics":
		return []string{"War", "Politics"}
	default:
		return []string{name}
	}
}

// groupOf is empty for a credit that says little of what a title is like.
func groupOf(credit catalog.Credit) Group {
	switch credit.Role {
	case format.Author, format.AlbumArtist, format.Director, format.Illustrator, format.Screenwriter:
		if !slices.Contains([]string{"variousartists", "various", "unknown", "unknownartist", "anonymous"}, fold.Key(credit.Name)) {
			return Creator
		}
	case format.CastMember, format.Narrator:
		return Performer
	}
	return ""
}

// IndexWork keeps the traits of a Work that is new or has changed. Parts have none: a song is known by its album.
func IndexWork(tx *db.Tx, work catalog.Entry, details catalog.Details) {
	tx.Exec(`DELETE FROM work_traits WHERE work_id = ?`, work.ID) // even of a part: an episode may have been a film
	if !work.ParentID.IsZero() {
		return
	}
	room, spot := map[Group]int{Genre: 6, Mood: 6, Creator: 4, Performer: 3, strandEra: 1}, spotOf(work.Year, work.Title)
	add := func(t trait, name string) {
		if room[t.group()] > 0 {
			room[t.group()] -= tx.Exec(`INSERT OR IGNORE INTO work_traits VALUES (?, ?, ?, ?, ?, ?)`, work.ID, t, name, work.LibraryID, work.RatingAge, spot)
		}
	}
	for _, spelled := range details.Genres {
		for _, genre := range genresIn(spelled) {
			add(traitOf(Genre, genre), genre)
		}
	}
	for _, mood := range details.Moods {
		add(traitOf(Mood, mood), mood)
	}
	for _, credit := range details.Credits {
		add(traitOf(groupOf(credit), credit.Name), credit.Name)
	}
	if era := eraOf(work.Year); era != "" {
		add(strandOf(work.Type).during(era), era)
	}
}

// title is a top-level Work with all its traits.
type title struct {
	id, series, universe db.ID
	workType             catalog.Type
	name                 string
	year                 int
	traits               []named
}

func (t *title) has(wanted trait) bool {
	return slices.ContainsFunc(t.traits, func(n named) bool { return n.trait == wanted })
}

func (t *title) spot() int64 { return spotOf(t.year, t.name) }

// titlesWith returns the visible titles among ids, in that order.
func titlesWith(read db.Reader, ids []db.ID) (titles []*title, err error) {
	// What hangs off a Work is read unscoped: the visible Work is what makes it visible.
	err = read.Query(`
		SELECT w.id, w.work_type, w.title, w.year, w.collection_id, (SELECT title FROM main.collections WHERE id = w.collection_id),
			(SELECT u.id FROM main.collection_items i CROSS JOIN main.collections u ON u.id = i.collection_id
				WHERE i.work_id = w.id AND +u.collection_type = 'Universe'),
			(SELECT json_group_array(json_array(trait, name)) FROM main.work_traits WHERE work_id = w.id)
		FROM json_each(?) wanted CROSS JOIN works w ON w.id = unhex(wanted.value)
		ORDER BY wanted.rowid`, db.IDs(ids)).Each(func(row db.Row) error {
		var t title
		var seriesName string
		var stored [][2]string
		err := row.Scan(&t.id, &t.workType, &t.name, &t.year, &t.series, &seriesName, &t.universe, db.JSON(&stored))
		t.traits = append(make([]named, 0, len(stored)+3), named{trait: traitOfID(Story, t.id)})
		if !t.series.IsZero() {
			t.traits = append(t.traits, named{traitOfID(Series, t.series), seriesName})
		}
		if !t.universe.IsZero() {
			t.traits = append(t.traits, named{trait: traitOfID(Universe, t.universe)})
		}
		for _, pair := range stored {
			n := named{trait(pair[0]), pair[1]}
			if n.group() == strandEra {
				n.trait = traitOf(Era, n.name)
			}
			t.traits = append(t.traits, n)
		}
		titles = append(titles, &t)
		return err
	})
	return titles, err
}
