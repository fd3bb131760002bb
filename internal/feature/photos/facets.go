package photos

import (
	"cmp"
	"context"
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
}

const (
	coveredFacets = 12
	// coverOfGroup prefers what can be shown, then a favourite, then the latest.
	coverOfGroup = `unhex(substr(max((i.problem IS NULL) || i.favorite || i.captured_at || hex(i.id)), -32))`
	withMetadata = `CROSS JOIN main.local_item_metadata m ON m.item_id = i.id`
)

func listFacets(ctx context.Context, call *access.Call, in *struct {
	view.Filter
	Only  []string `query:"only" enum:"years,countries,towns,cameras,people,tags" doc:"Leaves the others empty."`
	Limit int      `query:"limit" minimum:"1" maximum:"500" default:"100" doc:"The most values of each."`
}) (facets ViewFacets, err error) {
	read := call.Read(ctx)
	selection, err := selectFor(read, call.Viewer, in.Filter)
	if err != nil {
		return facets, err
	}
	const commonest = `2 DESC, 1`
	for _, facet := range []struct {
		into                      *[]ViewFacet
		name, value, joins, order string
		// key is what makes two values the same, if that is not their spelling.
		key string
	}{
		{&facets.Years, "years", `substr(i.captured_day, 1, 4)`, ``, `1 DESC`, ``},
		{&facets.Countries, "countries", `m.country`, withMetadata, commonest, ``},
		{&facets.Towns, "towns", `m.town`, withMetadata, commonest, ``},
		{&facets.Cameras, "cameras", `m.camera`, withMetadata, commonest, ``},
		{&facets.People, "people", `n.name`, `CROSS JOIN main.local_item_annotations n ON n.item_id = i.id AND n.source <> 'removed'`, commonest, `n.match_key`},
		{&facets.Tags, "tags", `n.name`, `CROSS JOIN main.local_item_tag_links n ON n.item_id = i.id AND n.source <> 'removed'`, commonest, `n.tag_id`},
	} {
		*facet.into = []ViewFacet{}
		if in.Only != nil && !slices.Contains(in.Only, facet.name) {
			continue
		}
		var covers []db.ID
		err := selection.Where(facet.value+` IS NOT NULL`).Joined(read, `min(`+facet.value+`), count(*), `+coverOfGroup, facet.joins,
			`GROUP BY `+cmp.Or(facet.key, facet.value)+` ORDER BY `+facet.order+` LIMIT CAST(? AS INTEGER)`, in.Limit).
			Each(func(row db.Row) error {
				var value ViewFacet
				var cover db.ID
				err := row.Scan(&value.Name, &value.Count, &cover)
				*facet.into, covers = append(*facet.into, value), append(covers, cover)
				return err
			})
		if err == nil {
			err = setCovers(read, covers[:min(len(covers), coveredFacets)], func(i int, cover *view.ViewItem) { (*facet.into)[i].Cover = cover })
		}
		if err != nil {
			return facets, err
		}
	}
	return facets, nil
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
