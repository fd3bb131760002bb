package story

import (
	"cmp"
	"maps"
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Presented is true of the Works w of a Root r, taken together, if they are worth a page.
// Listed is true if they are also worth a place among the Universes: they stand on two
// shelves or come in two formats, and are more than the formats of a story that stands alone.
const (
	Presented = `(r.level IN ('Universe', 'Franchise') OR ` + Listed + `)`
	Listed    = `(r.source_provider <> 'wikidata' OR count(DISTINCT coalesce(w.collection_id, w.wikidata_qid, w.id)) > 1
		OR (count(DISTINCT w.media_type) > 1 AND r.level <> 'Standalone'))`
)

// told is a Telling with where its Work stands.
type told struct {
	Telling
	source    Source
	mediaType string
}

// Arrange works out the links between titles, and each title's Universe. The
// outcome follows from the facts as they stand, never from the order in which
// they came. Its transaction must see every row.
func Arrange(tx *db.Tx, c *catalog.Catalog) error {
	all, err := db.Collect(tx.Query(`
		SELECT s.work_id, s.work_qid, s.root_qid, s.root_step, s.based_on, s.source_provider, w.media_type
		FROM work_stories s CROSS JOIN works w ON w.id = s.work_id ORDER BY s.source_provider, s.work_qid, s.work_id`),
		func(t *told) []any {
			return []any{&t.Work, &t.QID, &t.Root, &t.Step, db.JSON(&t.BasedOn), &t.source, &t.mediaType}
		})
	if err != nil {
		return err
	}
	linked, err := relink(tx, all)
	if err != nil {
		return err
	}
	g, err := loadGrouping(tx)
	if err != nil {
		return err
	}
	g.weigh(all, linked)
	return present(tx, c, g.members())
}

// bid is a Root with the step that gave it. The zero bid is none.
type bid struct {
	root string
	step Step
}

// stronger takes the earlier step, and within it the lower QID.
func stronger(a, b bid) bid {
	if a.root == "" || (b.root != "" && cmp.Or(cmp.Compare(b.step, a.step), compareQIDs(b.root, a.root)) < 0) {
		return b
	}
	return a
}

func compareQIDs(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

// grouping decides Universes by shelf: a Series, or a Work that stands in none.
//
// Only Wikidata's word, which is public, spreads from one title to another. A lore
// file or a person places just the titles that they name, so neither gives a hidden one away.
type grouping struct {
	// series gives the Series of each Work that has one; seriesKey gives its key.
	series    map[db.ID]db.ID
	seriesKey map[db.ID]string
	parents   map[string]string
	placed    map[db.ID]string
	byLore    map[db.ID]bid
	// bids is by shelf. above is by the QID of a Series or a story that is owned.
	bids  map[db.ID]bid
	above map[string]bid
}

func loadGrouping(read db.Reader) (*grouping, error) {
	g := &grouping{bids: map[db.ID]bid{}, above: map[string]bid{}, byLore: map[db.ID]bid{}}
	var errs [4]error
	g.series, errs[0] = pairs[db.ID, db.ID](read.Query(`
		SELECT id, collection_id FROM works WHERE collection_id IN (
			SELECT collection_id FROM works WHERE id IN (
				SELECT work_id FROM work_stories UNION SELECT work_id FROM work_links UNION SELECT other_work_id FROM work_links))`))
	g.seriesKey, errs[1] = pairs[db.ID, string](read.Query(`SELECT id, match_key FROM collections WHERE match_key GLOB 'Q*'`))
	g.parents, errs[2] = pairs[string, string](read.Query(`SELECT qid, parent_qid FROM narrative_roots WHERE parent_qid IN (SELECT qid FROM narrative_roots)`))
	g.placed, errs[3] = pairs[db.ID, string](read.Query(`SELECT work_id, universe_qid FROM universe_placements`))
	return g, cmp.Or(errs[:]...)
}

func pairs[K comparable, V any](rows db.Rows) (map[K]V, error) {
	all := map[K]V{}
	return all, rows.Each(func(row db.Row) error {
		var key K
		var value V
		err := row.Scan(&key, &value)
		all[key] = value
		return err
	})
}

func (g *grouping) shelf(work db.ID) db.ID { return cmp.Or(g.series[work], work) }

func (g *grouping) weigh(all []told, linked links) {
	all = slices.DeleteFunc(slices.Clone(all), func(t told) bool {
		if t.source != Wikidata {
			g.byLore[t.Work] = stronger(g.byLore[t.Work], bid{t.Root, t.Step})
		}
		return t.source != Wikidata
	})
	for _, t := range all {
		g.bids[g.shelf(t.Work)] = stronger(g.bids[g.shelf(t.Work)], bid{t.Root, t.Step})
	}
	for _, t := range all {
		shelf := g.shelf(t.Work)
		for _, qid := range []string{t.QID, g.seriesKey[shelf]} {
			g.above[qid] = stronger(g.above[qid], g.bids[shelf])
		}
	}
	// A format that nothing has placed goes with its twin.
	own := maps.Clone(g.bids)
	for both, l := range linked {
		for i, work := range both {
			if shelf := g.shelf(work); l.linkType == SameStory && own[shelf].root == "" {
				g.bids[shelf] = stronger(g.bids[shelf], own[g.shelf(both[1-i])])
			}
		}
	}
}

// top climbs from a Root to its Universe: that of the shelf which it names, if
// that is another, else its parent's. Of Roots that go round in a circle, the lowest is the top.
func (g *grouping) top(root string) string {
	var climbed []string
	for !slices.Contains(climbed, root) {
		climbed = append(climbed, root)
		next := g.above[root].root
		if next == "" || next == root {
			next = g.parents[root]
		}
		if next == "" {
			return root
		}
		root = next
	}
	return slices.MinFunc(climbed[slices.Index(climbed, root):], compareQIDs)
}

// members lists each Universe's Works, in the order of their ids.
func (g *grouping) members() map[string][]db.ID {
	universes, isSeries := map[db.ID]string{}, map[db.ID]bool{}
	for work, series := range g.series {
		universes[work], isSeries[series] = g.bids[series].root, true
	}
	for shelf, b := range g.bids {
		if !isSeries[shelf] {
			universes[shelf] = b.root
		}
	}
	for work, b := range g.byLore {
		universes[work] = b.root
	}
	maps.Copy(universes, g.placed)
	for work, root := range universes {
		if root != "" {
			universes[work] = g.top(root)
		}
	}
	members := map[string][]db.ID{}
	for _, work := range slices.SortedFunc(maps.Keys(universes), db.ID.Compare) {
		if root := universes[work]; root != "" {
			members[root] = append(members[root], work)
		}
	}
	return members
}

// present gives a shelf to each Universe that is worth one, and writes only what has changed.
func present(tx *db.Tx, c *catalog.Catalog, members map[string][]db.ID) error {
	type root struct {
		qid, title string
		// shelved is nil for one that has never had a shelf.
		shelved *string
		level   Level
	}
	roots, err := db.Collect(tx.Query(`
		SELECT r.qid, coalesce(o.label, r.label), c.title, r.level FROM narrative_roots r
		LEFT JOIN narrative_root_user_overrides o USING (qid) LEFT JOIN collections c ON c.universe_qid = r.qid ORDER BY r.qid`),
		func(r *root) []any { return []any{&r.qid, &r.title, &r.shelved, &r.level} })
	for _, r := range roots {
		works := members[r.qid]
		if r.shelved == nil && (len(works) == 0 || (len(works) == 1 && (r.level == Standalone || r.level == Series))) {
			continue
		}
		held, err := db.Column[db.ID](tx.Query(`
			SELECT work_id FROM collection_items WHERE collection_id = (SELECT id FROM collections WHERE universe_qid = ?) ORDER BY work_id`, r.qid))
		if err == nil && (r.shelved == nil || *r.shelved != r.title || !slices.Equal(held, works)) {
			err = c.SaveUniverse(tx, r.qid, r.title, works)
		}
		if err != nil {
			return err
		}
	}
	return err
}
