package taste

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// Similar returns the titles that are most like a Work, or like the show or album that it is part of.
// The person's taste has no part in it, except that what they marked Not for me is left out.
func Similar(read db.Reader, work db.ID) ([]Recommendation, error) {
	ids, err := db.Column[db.ID](read.Query(`
		SELECT coalesce(above.parent_id, above.id, w.id) FROM works w LEFT JOIN main.works above ON above.id = w.parent_id WHERE w.id = ?`, work))
	found, failure := titlesWith(read, ids)
	if err = cmp.Or(err, failure); len(found) == 0 || err != nil {
		return nil, err
	}
	from, wanted, relations := found[0], leaning{}, map[db.ID]string{}
	s := search{welcome: notDisliked, from: from.id, series: []db.ID{from.series}, universes: []db.ID{from.universe}}
	for _, n := range from.traits {
		switch wanted[n.trait] = 1; n.group() {
		case Genre, Mood, Creator, Performer:
			s.probes = append(s.probes, probe{n.trait, from.spot()})
		case Era:
			s.probes = append(s.probes, probe{strandOf(from.workType).during(n.name), from.spot()})
		}
	}
	links, err := linksFrom(read, ids, notDisliked)
	if err != nil {
		return nil, err
	}
	for _, l := range links {
		wanted[traitOfID(Story, l.to)], relations[l.to], s.linked = 1, l.relation, append(s.linked, l.to)
	}
	candidates, err := s.run(read)
	if err != nil {
		return nil, err
	}
	candidates = slices.DeleteFunc(candidates, func(t *title) bool { return t.id == from.id })
	return present(read, wanted.choose(candidates, 0), func(p pick) string { return likeness(from, p, relations[p.id]) })
}

func likeness(from *title, p pick, relation string) string {
	switch p.lead.group() {
	case Story:
		return map[string]string{"same_story": "The same story", "original": "The original", "adaptation": "An adaptation"}[relation]
	case Series:
		return "Next in " + p.lead.name
	case Universe:
		return "In the same Universe"
	case Creator:
		return "Also by " + p.lead.name
	case Performer:
		return "Also with " + p.lead.name
	case Era:
		return "Also from the " + p.lead.name
	}
	shared := []string{p.lead.name}
	for _, n := range p.traits {
		if (n.group() == Genre || n.group() == Mood) && n != p.lead && from.has(n.trait) && len(shared) < 2 {
			shared = append(shared, n.name)
		}
	}
	return "Also " + strings.Join(shared, " and ")
}
