package universe

import (
	"cmp"
	"slices"

	"github.com/alcove-library/alcove/internal/platform/db"
)

const (
	pathHops = 4
	// generations is how far a family tree goes up, and down.
	generations = 3
)

// path returns the relationships along a shortest way between two entities, in either direction, or none.
func (g Graph) path(from, to db.ID) []Relationship {
	ways, frontier := map[db.ID][]Relationship{from: {}}, []db.ID{from}
	for range pathHops {
		var next []db.ID
		for _, r := range g.Relationships {
			for _, step := range [][2]db.ID{{r.SubjectID, r.ObjectID}, {r.ObjectID, r.SubjectID}} {
				if _, reached := ways[step[1]]; !reached && slices.Contains(frontier, step[0]) {
					ways[step[1]], next = append(slices.Clone(ways[step[0]]), r), append(next, step[1])
				}
			}
		}
		frontier = next
	}
	return append([]Relationship{}, ways[to]...)
}

// Relative is one of a family.
type Relative struct {
	EntityID   db.ID   `json:"entity_id"`
	Generation int     `json:"generation" doc:"0 is that of the character asked about, and parents are at -1."`
	ParentIDs  []db.ID `json:"parent_ids" doc:"Those in this tree."`
	PartnerIDs []db.ID `json:"partner_ids" doc:"Those in this tree."`
}

// kin is who is whose, whichever of the two it was said of.
type kin struct{ parents, children, partners, siblings map[db.ID][]db.ID }

func (g Graph) kin() kin {
	k := kin{map[db.ID][]db.ID{}, map[db.ID][]db.ID{}, map[db.ID][]db.ID{}, map[db.ID][]db.ID{}}
	join := func(forth, back map[db.ID][]db.ID, a, b db.ID) {
		if !slices.Contains(forth[a], b) {
			forth[a], back[b] = append(forth[a], b), append(back[b], a)
		}
	}
	for _, r := range g.Relationships {
		switch r.Type {
		case "father", "mother":
			join(k.parents, k.children, r.SubjectID, r.ObjectID)
		case "child":
			join(k.parents, k.children, r.ObjectID, r.SubjectID)
		case "spouse", "partner":
			join(k.partners, k.partners, r.SubjectID, r.ObjectID)
		case "sibling":
			join(k.siblings, k.siblings, r.SubjectID, r.ObjectID)
		}
	}
	return k
}

// family returns a character's forebears, siblings and descendants, with their partners, oldest generation first.
func (g Graph) family(of db.ID) []Relative {
	k, tree := g.kin(), []Relative{{EntityID: of}}
	inTree := func(id db.ID) bool {
		return slices.ContainsFunc(tree, func(r Relative) bool { return r.EntityID == id })
	}
	// add returns those who were not in the tree, so that a story in which someone is their own forebear ends.
	add := func(from []db.ID, by map[db.ID][]db.ID, generation int) (added []db.ID) {
		for _, id := range from {
			for _, other := range by[id] {
				if !inTree(other) {
					tree, added = append(tree, Relative{EntityID: other, Generation: generation}), append(added, other)
				}
			}
		}
		return added
	}
	up, down := []db.ID{of}, []db.ID{of}
	for generation := 1; generation <= generations; generation++ {
		up, down = add(up, k.parents, -generation), add(down, k.children, generation)
	}
	add(k.parents[of], k.children, 0)
	add([]db.ID{of}, k.siblings, 0)
	for _, r := range slices.Clone(tree) {
		if add([]db.ID{r.EntityID}, k.partners, r.Generation); r.Generation > 0 {
			add([]db.ID{r.EntityID}, k.parents, r.Generation-1)
		}
	}
	within := func(ids []db.ID) []db.ID {
		return slices.DeleteFunc(append([]db.ID{}, ids...), func(id db.ID) bool { return !inTree(id) })
	}
	for i, r := range tree {
		tree[i].ParentIDs, tree[i].PartnerIDs = within(k.parents[r.EntityID]), within(k.partners[r.EntityID])
	}
	slices.SortStableFunc(tree, func(a, b Relative) int { return cmp.Compare(a.Generation, b.Generation) })
	return tree
}
