package ai

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/rules"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const (
	// candidatesOfEach bounds what one word of an Intent brings in, and with that the cost of the search.
	candidatesOfEach = 200
	mostResults      = 48

	// What it counts for that a title fits one word.
	personWeight, topicWeight, genreWeight, vibeWeight = 4, 3, 2, 2

	// These are word for word the conditions of the two indexes of canonical_value_arrays.
	isTag, isGenre = `key IN ('vibe', 'themes')`, `key = 'genre'`
)

// bounds is the condition on a Work, w, that every result meets.
func (i Intent) bounds() rules.Condition {
	return rules.Condition{
		SQL: `+w.work_type IN (SELECT value FROM json_each(?)) AND +w.year BETWEEN ? AND ? AND coalesce(w.duration_sec, 0) <= ?
			AND NOT (? AND EXISTS (SELECT 1 FROM user_states WHERE work_id = w.id))`,
		// A year of 0 is unknown, and so within no span that was asked for.
		Args: []any{db.JSON(i.types()), max(i.FromYear, min(i.ToYear, 1)), cmp.Or(i.ToYear, 9999), cmp.Or(60*i.MaxMinutes, 1<<30), i.Unstarted},
	}
}

func (i Intent) types() []catalog.Type {
	if len(i.Types) == 0 {
		return catalog.TopLevelTypes()
	}
	return i.Types
}

// spellings lists the ways in which catalogues write a genre.
func spellings(genre string) []string {
	for _, same := range [][]string{
		{"science fiction", "science-fiction", "sci-fi", "sci-fi & fantasy"}, {"fantasy", "sci-fi & fantasy"},
		{"action", "action & adventure"}, {"adventure", "action & adventure"}, {"comedy", "humour", "humor"},
		{"children", "kids", "family"}, {"hip hop", "hip-hop", "rap", "hip-hop/rap"}, {"non-fiction", "nonfiction"},
	} {
		if containsFolded(same, genre) {
			return same
		}
	}
	return []string{genre}
}

// matching gathers the visible titles that fit some word of an Intent.
type matching struct {
	read   db.Reader
	bounds rules.Condition
	// Each of words has a weight, and the titles known to fit it.
	words []word
	err   error
}

type word struct {
	weight int
	// A title also fits if it has one of tags under the condition key.
	key   string
	tags  []string
	works []db.ID
}

func (m *matching) gather(from, where string, arg any) []db.ID {
	ids, err := db.Column[db.ID](m.read.Query(`SELECT w.id FROM `+from+` WHERE `+where+` AND `+m.bounds.SQL+` LIMIT CAST(? AS INTEGER)`,
		slices.Concat([]any{arg}, m.bounds.Args, []any{candidatesOfEach})...))
	m.err = cmp.Or(m.err, err)
	return ids
}

func (m *matching) add(w word) {
	for _, tag := range w.tags {
		w.works = append(w.works, m.gather(`main.canonical_value_arrays CROSS JOIN works w ON w.id = entity_id`, w.key+` AND value = ? COLLATE NOCASE`, tag)...)
	}
	m.words = append(m.words, w)
}

// scores weighs each title that any word has brought in against all of them.
func (m *matching) scores() map[db.ID]int {
	var all []db.ID
	for _, w := range m.words {
		all = append(all, w.works...)
	}
	scores := map[db.ID]int{}
	for _, w := range m.words {
		fitting, err := db.Column[db.ID](m.read.Query(`
			SELECT w.id FROM works w WHERE w.id IN (SELECT unhex(value) FROM json_each(?)) AND (w.id IN (SELECT unhex(value) FROM json_each(?)) OR EXISTS (
				SELECT 1 FROM main.canonical_value_arrays t WHERE t.entity_id = w.id AND `+cmp.Or(w.key, "false")+`
					AND +t.value COLLATE NOCASE IN (SELECT value FROM json_each(?)))) AND `+m.bounds.SQL,
			append([]any{db.IDs(all), db.IDs(w.works), db.JSON(w.tags)}, m.bounds.Args...)...))
		m.err = cmp.Or(m.err, err)
		for _, id := range fitting {
			scores[id] += w.weight
		}
	}
	return scores
}

// find keeps to an Intent's bounds, and ranks by how many of its words a title fits.
func (a *AI) find(ctx context.Context, call *access.Call, i Intent) ([]shelf.Work, error) {
	m := &matching{read: call.Read(ctx), bounds: i.bounds()}
	search := func(text string, types []catalog.Type) []db.ID {
		ids, err := a.Search(ctx, call, text, types)
		m.err = cmp.Or(m.err, err)
		return ids
	}
	for _, vibe := range i.Vibes {
		m.add(word{weight: vibeWeight, key: isTag, tags: []string{vibe}})
	}
	for _, genre := range i.Genres {
		m.add(word{weight: genreWeight, key: isGenre, tags: spellings(genre)})
	}
	for _, topic := range i.Topics {
		m.add(word{topicWeight, isTag, []string{topic}, search(topic, i.types())})
	}
	for _, name := range i.People {
		people := search(name, nil)
		m.add(word{weight: personWeight, works: m.gather(`main.person_roles r CROSS JOIN works w ON w.id = r.work_id`,
			`r.person_id IN (SELECT unhex(value) FROM json_each(?))`, db.IDs(people))})
	}
	if len(m.words) == 0 {
		if len(i.Types)+i.FromYear+i.ToYear+i.MaxMinutes == 0 && !i.Unstarted {
			return []shelf.Work{}, nil
		}
		return shelf.First(m.read, shelf.Query{Types: i.Types, Rule: m.bounds, Sort: shelf.ByAdded}, mostResults)
	}
	scores := m.scores()
	if m.err != nil {
		return nil, m.err
	}
	ranked := slices.SortedFunc(maps.Keys(scores), func(a, b db.ID) int { return cmp.Or(scores[b]-scores[a], b.Compare(a)) })
	// What fits under half as well as the best would only pad the list.
	ranked = slices.DeleteFunc(ranked, func(id db.ID) bool { return 2*scores[id] < scores[ranked[0]] })
	return shelf.Works(m.read, ranked[:min(len(ranked), mostResults)])
}
