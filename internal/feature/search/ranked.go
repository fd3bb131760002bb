package search

import (
	"errors"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// rankedAtOnce is how many candidates are ranked among themselves. It is fixed, so that
// asking for more results only adds to the end of the list, and pages never overlap.
const rankedAtOnce = 20

// Sweep is how far a search goes.
type Sweep int

// ByWord matches the starts of words. ByPart also matches inside them, at several times the cost.
const (
	ByWord Sweep = iota
	ByPart
)

// Pager finds the first results of a search, for a protocol that pages them by offset. Descriptions are not searched.
type Pager struct {
	Read      db.Reader
	Viewer    *access.Viewer
	Libraries []db.ID
	Text      string
	Sweep     Sweep
}

const amongLibraries = `.library_id IN (SELECT unhex(value) FROM json_each(?))`

// Titles matches their names and creators. The types must be of one area, and all parts or none.
func (p Pager) Titles(wanted int, types ...catalog.Type) ([]db.ID, error) {
	if wanted == 0 || len(p.Libraries) == 0 {
		return nil, nil
	}
	narrowing, err := sightOf(p.Read, p.Viewer, p.Libraries, types[0].Area())
	if err != nil {
		return nil, err
	}
	var names []string
	for _, t := range types {
		names = append(names, "'"+string(t)+"'")
	}
	condition, args := ` AND +o.work_type IN (`+strings.Join(names, ",")+`)`, []any{}
	if len(narrowing) > 0 {
		condition, args = condition+` AND +o`+amongLibraries, []any{db.IDs(p.Libraries)}
	}
	return p.ranked(wanted, isPart(types[0]), func(match string) db.Rows {
		return works.candidates(p.Read, allOf(append([]string{match}, narrowing...)...), condition, -1, args...)
	})
}

// Musicians finds those who have a song, an album or an audiobook.
func (p Pager) Musicians(wanted int) ([]db.ID, error) {
	if wanted == 0 || len(p.Libraries) == 0 {
		return nil, nil
	}
	return p.ranked(wanted, false, func(match string) db.Rows {
		return people.candidates(p.Read, match, ` AND EXISTS (SELECT 1 FROM main.person_roles r CROSS JOIN works w ON w.id = r.work_id
			WHERE r.person_id = o.id AND r.role IN ('album_artist', 'artist', 'author') AND +w`+amongLibraries+`)`, -1, db.IDs(p.Libraries))
	})
}

// ranked goes through the probes from the narrowest. It tries a wider one first:
// if that finds less than a batch, it has found all that those before it would.
func (p Pager) ranked(wanted int, parts bool, ask func(match string) db.Rows) ([]db.ID, error) {
	q := newQuery(p.Text)
	probes := slices.DeleteFunc(q.probes(wordTokenOf(parts)), func(one probe) bool {
		return one.title != "" || one.worstRank == inDescription || (one.sweep > p.Sweep && !unspaced(q.folded))
	})
	tried, seen := len(probes)-1, map[db.ID]bool{}
	if parts { // among so many, the widest would seldom be short
		tried = min(tried, 1)
	}
	ids, err := q.batches(probes[tried], ask, seen, 1)
	if len(ids) < rankedAtOnce {
		probes = probes[tried+1:]
	} else {
		ids = nil
		clear(seen)
	}
	for ; len(probes) > 0 && len(ids) < wanted && err == nil; probes = probes[1:] {
		var more []db.ID
		more, err = q.batches(probes[0], ask, seen, wanted-len(ids))
		ids = append(ids, more...)
	}
	return ids[:min(len(ids), wanted)], err
}

var errEnough = errors.New("enough has been found")

// batches returns whole batches of a probe's new finds, each in order of rank, until there are enough.
func (q query) batches(p probe, ask func(match string) db.Rows, seen map[db.ID]bool, wanted int) (ids []db.ID, err error) {
	var found []candidate
	err = ask(p.match).Each(func(row db.Row) error {
		c, err := q.judge(row, p, func(id db.ID) bool { return seen[id] })
		if err != nil || c.rank == noMatch {
			return err
		}
		if seen[c.id], found = true, append(found, c); len(found)%rankedAtOnce == 0 && len(found) >= wanted {
			return errEnough
		}
		return nil
	})
	for batch := range slices.Chunk(found, rankedAtOnce) {
		slices.SortFunc(batch, better)
		for _, c := range batch {
			ids = append(ids, c.id)
		}
	}
	if errors.Is(err, errEnough) {
		err = nil
	}
	return ids, err
}
