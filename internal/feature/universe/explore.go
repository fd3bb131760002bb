package universe

import (
	"cmp"
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider/wikidata"
)

// adaptationsAtMost bounds the links of a Universe with long runs of comics.
const adaptationsAtMost = 300

func listUniverses(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[shelf.Universe], error) {
	return shelf.ListUniverses(call.Read(ctx), in.Paging)
}

// UniverseDetail is a Universe's page. Its titles are a list of works, by universe.
type UniverseDetail struct { //nolint:revive // its name in the API
	shelf.Universe
	Description string        `json:"description"`
	Source      string        `json:"source" enum:"wikidata,lore,person"`
	PageURL     string        `json:"page_url,omitempty"`
	Adaptations []Adaptation  `json:"adaptations"`
	Words       UniverseWords `json:"words" doc:"What people have called it. One that is empty follows its source."`
	SourceWords UniverseWords `json:"source_words" doc:"What its source calls it."`

	qid string
}

// Adaptation is a story, in the formats in which it is owned, and the owned titles that adapt it.
type Adaptation struct {
	Originals []shelf.Work `json:"originals"`
	Adapted   []shelf.Work `json:"adapted"`
}

func find(read db.Reader, id db.ID) (d UniverseDetail, err error) {
	found, err := shelf.Universes(read, []db.ID{id})
	if len(found) == 0 {
		return d, cmp.Or(err, problem.ErrNotFound)
	}
	var source story.Source
	err = read.Query(`
		SELECT r.qid, coalesce(o.description, r.description), r.source_provider, r.label, r.description,
			iif(r.source_provider = 'person', r.label, o.label), iif(r.source_provider = 'person', r.description, o.description)
		FROM collections c JOIN main.narrative_roots r ON r.qid = c.universe_qid LEFT JOIN main.narrative_root_user_overrides o USING (qid)
		WHERE c.id = ?`, id).Scan(&d.qid, &d.Description, &source, &d.SourceWords.Title, &d.SourceWords.Description, &d.Words.Title, &d.Words.Description)
	if d.Universe, d.Source = found[0], source.Sort(); wikidata.IsQID(d.qid) {
		d.PageURL = wikidata.PageURL(d.qid)
	}
	return d, err
}

func getUniverse(ctx context.Context, call *access.Call, in *access.ByID) (d UniverseDetail, err error) {
	read := call.Read(ctx)
	if d, err = find(read, in.ID); err != nil {
		return d, err
	}
	// The formats of one story have the same adaptations, and so make one row.
	rows, err := db.Collect(read.Query(`
		SELECT json_group_array(lower(hex(original))), adapted FROM (
			SELECT o.id AS original, o.year, o.work_type, (
				SELECT json_group_array(lower(hex(id))) FROM (
					SELECT w.id FROM work_links l CROSS JOIN works w ON w.id = l.work_id WHERE l.other_work_id = o.id AND l.link_type = 'adaptation'
					ORDER BY w.year, w.ordinal_sort, w.sort_title, w.id LIMIT 50)) AS adapted
			FROM collection_items i CROSS JOIN works o ON o.id = i.work_id WHERE i.collection_id = ?1
			ORDER BY o.year, o.work_type DESC, o.ordinal_sort, o.id)
		WHERE adapted <> '[]' GROUP BY adapted ORDER BY min(year), adapted LIMIT CAST(?2 AS INTEGER)`, in.ID, adaptationsAtMost),
		func(sides *[2][]db.ID) []any { return []any{db.JSON(&sides[0]), db.JSON(&sides[1])} })
	if err != nil {
		return d, err
	}
	var ids []db.ID
	for _, sides := range rows {
		ids = slices.Concat(ids, sides[0], sides[1])
	}
	works, err := shelf.Works(read, ids)
	pick := func(ids []db.ID) (picked []shelf.Work) {
		for _, id := range ids {
			if i := slices.IndexFunc(works, func(w shelf.Work) bool { return w.ID == id }); i >= 0 {
				picked = append(picked, works[i])
			}
		}
		return picked
	}
	d.Adaptations = make([]Adaptation, len(rows))
	for i, sides := range rows {
		d.Adaptations[i] = Adaptation{pick(sides[0]), pick(sides[1])}
	}
	return d, err
}

func worksIn(read db.Reader, universe db.ID) ([]db.ID, error) {
	return db.Column[db.ID](read.Query(`SELECT work_id FROM collection_items WHERE collection_id = ?`, universe))
}

type graphRequest struct {
	ID       db.ID `path:"id"`
	Spoilers bool  `query:"spoilers" doc:"Go past your boundary, this once."`
}

func getGraph(ctx context.Context, call *access.Call, in *graphRequest) (Graph, error) {
	read := call.Read(ctx)
	if _, err := find(read, in.ID); err != nil {
		return Graph{}, err
	}
	works, err := worksIn(read, in.ID)
	if err != nil {
		return Graph{}, err
	}
	return graphOf(read, works, in.Spoilers)
}

// graphWith is getGraph, which must hold these entities. One that has not been reached is as absent as any other.
func graphWith(ctx context.Context, call *access.Call, universe db.ID, entities ...db.ID) (Graph, error) {
	g, err := getGraph(ctx, call, &graphRequest{ID: universe})
	for _, id := range entities {
		if !slices.ContainsFunc(g.Entities, func(e Entity) bool { return e.ID == id }) {
			return g, cmp.Or(err, problem.ErrNotFound)
		}
	}
	return g, err
}

// Family is a family tree.
type Family struct {
	Items []Relative `json:"items" doc:"Up to three generations each way, the oldest first."`
}

func getFamily(ctx context.Context, call *access.Call, in *struct {
	ID     db.ID `path:"id"`
	Entity db.ID `query:"entity" required:"true"`
}) (Family, error) {
	g, err := graphWith(ctx, call, in.ID, in.Entity)
	return Family{g.family(in.Entity)}, err
}

// Path is the way between two entities.
type Path struct {
	Items []Relationship `json:"items" doc:"In order, each either way round. Empty if there is no way in four steps."`
}

func getPath(ctx context.Context, call *access.Call, in *struct {
	ID     db.ID `path:"id"`
	Entity db.ID `query:"entity" required:"true"`
	Other  db.ID `query:"other" required:"true"`
}) (Path, error) {
	g, err := graphWith(ctx, call, in.ID, in.Entity, in.Other)
	return Path{g.path(in.Entity, in.Other)}, err
}

// Characters is some of a Graph's characters, with only the appearances that were asked about.
type Characters struct {
	Items []Entity `json:"items"`
}

func (g Graph) characters(keep func(*Appearance) bool) Characters {
	found := Characters{[]Entity{}}
	for _, e := range g.Entities {
		var kept []Appearance
		for _, a := range e.Appearances {
			if keep(&a) {
				kept = append(kept, a)
			}
		}
		if e.Appearances = kept; len(kept) > 0 && e.Type == "character" {
			found.Items = append(found.Items, e)
		}
	}
	return found
}

// graphAround takes in the rest of the Works' Universes, since whoever was met in another title has been met.
// It also returns the Universe of each Work that has one.
func graphAround(read db.Reader, works []db.ID) (g Graph, universeOf map[db.ID]*db.ID, err error) {
	ids, err := db.Column[db.ID](read.Query(`
		SELECT DISTINCT c.id FROM json_each(?) wanted CROSS JOIN collection_items i ON i.work_id = unhex(wanted.value)
		CROSS JOIN main.collections c ON c.id = i.collection_id AND +c.collection_type = 'Universe'`, db.IDs(works)))
	universes, failure := shelf.Universes(read, ids)
	if err = cmp.Or(err, failure); err != nil {
		return g, nil, err
	}
	universeOf = map[db.ID]*db.ID{}
	for _, u := range universes {
		members, err := worksIn(read, u.ID)
		if err != nil {
			return g, nil, err
		}
		for _, work := range members {
			universeOf[work] = &u.ID
		}
		works = append(works, members...)
	}
	slices.SortFunc(works, db.ID.Compare)
	g, err = graphOf(read, slices.Compact(works), false)
	return g, universeOf, err
}

func listCharacters(ctx context.Context, call *access.Call, in *access.ByID) (Characters, error) {
	if _, err := shelf.Get(call.WithUnmatched().Read(ctx), in.ID); err != nil {
		return Characters{}, err
	}
	g, _, err := graphAround(call.Read(ctx), []db.ID{in.ID})
	return g.characters(func(a *Appearance) bool { return a.WorkID == in.ID }), err
}

func listPartsPlayed(ctx context.Context, call *access.Call, in *access.ByID) (Characters, error) {
	read := call.Read(ctx)
	if err := read.Query(`SELECT id FROM persons WHERE id = ?`, in.ID).Scan(&in.ID); err != nil {
		return Characters{}, err
	}
	works, err := db.Column[db.ID](read.Query(`SELECT DISTINCT work_id FROM person_roles WHERE person_id = ? AND role IN ('cast_member', 'narrator')`, in.ID))
	if err != nil {
		return Characters{}, err
	}
	g, universeOf, err := graphAround(read, works)
	return g.characters(func(a *Appearance) bool {
		a.UniverseID = universeOf[a.WorkID]
		return slices.ContainsFunc(a.Performers, func(p Performer) bool { return p.PersonID != nil && *p.PersonID == in.ID })
	}), err
}
