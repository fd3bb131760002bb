package search

import (
	"errors"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// rankedAtOnce is how many candidates are ranked among themselves. It is fixed, so that
// asking for more results only adds to the end of the list, and pages never overlap.
const rankedAtOnce = 40

// Titles returns the first titles of some types, in some libraries, whose name or creators match a text.
func Titles(read db.Reader, viewer *access.Viewer, libraries []db.ID, types []catalog.Type, text string, wanted int) ([]db.ID, error) {
	if len(libraries) == 0 {
		return nil, nil
	}
	var tokens []string
	for _, t := range types {
		tokens = append(tokens, token(typeToken, string(t)))
	}
	among := allOf(sightOf(viewer, libraries), anyOf(tokens...))
	return ranked(newQuery(text), wanted, func(p probe) db.Rows { return works.candidates(read, allOf(p.match, among), "", -1) })
}

// Musicians is Titles for the people who have a song, an album or an audiobook in some libraries.
func Musicians(read db.Reader, libraries []db.ID, text string, wanted int) ([]db.ID, error) {
	return ranked(newQuery(text), wanted, func(p probe) db.Rows {
		return people.candidates(read, p.match, ` AND EXISTS (SELECT 1 FROM main.person_roles r CROSS JOIN works w ON w.id = r.work_id
			WHERE r.person_id = o.id AND r.role IN ('album_artist', 'artist', 'author') AND +w.library_id IN (SELECT unhex(value) FROM json_each(?)))`,
			-1, db.IDs(libraries))
	})
}

var errEnough = errors.New("enough has been found")

func ranked(q query, wanted int, ask func(probe) db.Rows) (ids []db.ID, err error) {
	var batch []candidate
	seen := map[db.ID]bool{}
	flush := func() error {
		slices.SortFunc(batch, better)
		for _, c := range batch {
			ids = append(ids, c.id)
		}
		if batch = batch[:0]; len(ids) >= wanted {
			return errEnough
		}
		return nil
	}
	for _, p := range q.probes() {
		if p.title != "" || p.worstRank == inDescription {
			continue
		}
		if flush() != nil {
			break
		}
		err = ask(p).Each(func(row db.Row) error {
			c, err := q.judge(row, p, func(id db.ID) bool { return seen[id] })
			if err != nil || c.rank == noMatch {
				return err
			}
			if seen[c.id], batch = true, append(batch, c); len(batch) == rankedAtOnce {
				return flush()
			}
			return nil
		})
		if err != nil && !errors.Is(err, errEnough) {
			return nil, err
		}
	}
	_ = flush() // there is no more either way
	return ids[:min(len(ids), wanted)], nil
}
