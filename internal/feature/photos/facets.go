package photos

import (
	"cmp"
	"context"
	"encoding/hex"
	"maps"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// ViewFacets is the ways in which some items can be narrowed. Years come the latest first, and the rest the commonest first.
type ViewFacets struct {
	Years     []ViewFacet `json:"years"`
	Countries []ViewFacet `json:"countries"`
	Towns     []ViewFacet `json:"towns"`
	Cameras   []ViewFacet `json:"cameras"`
	People    []ViewFacet `json:"people"`
	Tags      []ViewFacet `json:"tags"`
}

// ViewFacet is one value, with how many of the items have it.
type ViewFacet struct {
	Name  string         `json:"name"`
	Count int            `json:"count"`
	Cover *view.ViewItem `json:"cover,omitempty" doc:"A favourite among them, or else the latest. Only the first 12 values have one."`

	coverRank string
}

const (
	coveredFacets = 12
	// bestRank prefers what can be shown, then a favourite, then the latest. It ends with that item's id.
	bestRank     = `max((i.problem IS NULL) || i.favorite || i.captured_at || hex(i.id))`
	coverOfGroup = `unhex(substr(` + bestRank + `, -32))`
	withMetadata = `CROSS JOIN main.local_item_metadata m ON m.item_id = i.id`
)

// tally adds up one facet, by name.
type tally map[string]ViewFacet

func (t tally) add(name string, count int, rank string) {
	if name != "" {
		t[name] = ViewFacet{Name: name, Count: t[name].Count + count, coverRank: max(t[name].coverRank, rank)}
	}
}

// first returns its leading values, with their covers.
func (t tally) first(read db.Reader, limit int, order func(a, b ViewFacet) int) ([]ViewFacet, error) {
	values := slices.AppendSeq([]ViewFacet{}, maps.Values(t))
	slices.SortFunc(values, order)
	values = values[:min(len(values), limit)]
	covers := make([]db.ID, min(len(values), coveredFacets))
	for i := range covers {
		rank := values[i].coverRank
		if _, err := hex.Decode(covers[i][:], []byte(rank[len(rank)-32:])); err != nil {
			return nil, err
		}
	}
	return values, setCovers(read, covers, func(i int, cover *view.ViewItem) { values[i].Cover = cover })
}

func latestFirst(a, b ViewFacet) int { return cmp.Compare(b.Name, a.Name) }

func commonestFirst(a, b ViewFacet) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) }

// tallyDescribed counts four facets in one pass over the items.
func tallyDescribed(read db.Reader, s view.Selection, years, countries, towns, cameras tally) error {
	return s.Joined(read, `substr(i.captured_day, 1, 4), m.country, m.town, m.camera, count(*), `+bestRank, withMetadata, `GROUP BY 1, 2, 3, 4`).
		Each(func(row db.Row) error {
			var year, country, town, camera, rank string
			var count int
			err := row.Scan(&year, &country, &town, &camera, &count, &rank)
			years.add(year, count, rank)
			countries.add(country, count, rank)
			towns.add(town, count, rank)
			cameras.add(camera, count, rank)
			return err
		})
}

// tallyNames counts people or tags. key is the same for one name in any letter case.
func tallyNames(read db.Reader, s view.Selection, table, key string, into tally) error {
	return s.Joined(read, `min(n.name), count(*), `+bestRank, `CROSS JOIN main.`+table+` n ON n.item_id = i.id AND n.source <> 'removed'`, `GROUP BY n.`+key).
		Each(func(row db.Row) error {
			var value ViewFacet
			err := row.Scan(&value.Name, &value.Count, &value.coverRank)
			into[value.Name] = value
			return err
		})
}

func listFacets(ctx context.Context, call *access.Call, in *struct {
	view.Filter
	Only  []string `query:"only" enum:"years,countries,towns,cameras,people,tags" doc:"Leaves the others empty."`
	Limit int      `query:"limit" minimum:"1" maximum:"500" default:"100" doc:"The most values of each."`
}) (facets ViewFacets, err error) {
	read := call.Read(ctx)
	selection, err := selectFor(read, call.Viewer, in.Filter)
	wanted := func(names ...string) bool {
		return in.Only == nil || slices.ContainsFunc(names, func(name string) bool { return slices.Contains(in.Only, name) })
	}
	years, countries, towns, cameras, people, tags := tally{}, tally{}, tally{}, tally{}, tally{}, tally{}
	if err == nil && wanted("years", "countries", "towns", "cameras") {
		err = tallyDescribed(read, selection, years, countries, towns, cameras)
	}
	if err == nil && wanted("people") {
		err = tallyNames(read, selection, "local_item_annotations", "match_key", people)
	}
	if err == nil && wanted("tags") {
		err = tallyNames(read, selection, "local_item_tag_links", "tag_id", tags)
	}
	listed := func(name string, t tally, order func(a, b ViewFacet) int) []ViewFacet {
		values := []ViewFacet{}
		if err == nil && wanted(name) {
			values, err = t.first(read, in.Limit, order)
		}
		return values
	}
	facets = ViewFacets{
		Years: listed("years", years, latestFirst), Countries: listed("countries", countries, commonestFirst),
		Towns: listed("towns", towns, commonestFirst), Cameras: listed("cameras", cameras, commonestFirst),
		People: listed("people", people, commonestFirst), Tags: listed("tags", tags, commonestFirst),
	}
	return facets, err
}

// setCovers reads some items in one query, and hands each to set with its place in ids.
func setCovers(read db.Reader, ids []db.ID, set func(int, *view.ViewItem)) error {
	items, err := view.Items(read, ids)
	byID := make(map[db.ID]*view.ViewItem, len(items))
	for i := range items {
		byID[items[i].ID] = &items[i]
	}
	for i, id := range ids {
		set(i, byID[id])
	}
	return err
}
