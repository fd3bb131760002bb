package documents

import (
	"cmp"
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// mostCounted keeps counting as cheap in a large library as in a small one.
const mostCounted = 5000

// DocumentFacets counts what a filter finds. Each list has the most common first, but years run from the latest.
type DocumentFacets struct {
	Count          int             `json:"count"`
	Partial        bool            `json:"partial" doc:"There are more, and only the latest added are counted: 500 of a search, else 5,000. What only the others may have is listed with 0."`
	Correspondents []DocumentFacet `json:"correspondents"`
	Types          []DocumentFacet `json:"document_types"`
	Tags           []DocumentFacet `json:"tags"`
	Years          []DocumentFacet `json:"years"`
}

// DocumentFacet is how many documents have a name.
type DocumentFacet struct {
	DocumentLabel
	Count int `json:"count"`
}

func facets(ctx context.Context, call *access.Call, in *struct{ DocumentFilter }) (f DocumentFacets, err error) {
	read := call.Read(ctx)
	found, err := in.find(read, call.Viewer, byAdded, false)
	if err != nil {
		return f, err
	}
	var ids []db.ID
	named, years := map[db.ID]int{}, map[string]int{}
	err = found.rows(read, `d.item_id, d.correspondent_id, d.doc_type_id, substr(d.document_date, 1, 4)`, `ORDER BY d.item_id DESC LIMIT CAST(? AS INTEGER)`, mostCounted+1).
		Each(func(row db.Row) error {
			var id, from, ofType db.ID
			var year string
			err := row.Scan(&id, &from, &ofType, &year)
			if found.partial = found.partial || len(ids) == mostCounted; len(ids) < mostCounted {
				ids = append(ids, id)
				named[from]++
				named[ofType]++
				years[year]++
			}
			return err
		})
	if err != nil {
		return f, err
	}
	f.Count, f.Partial = len(ids), found.partial
	if f.Tags, err = countTags(read, found, ids); err != nil {
		return f, err
	}
	f.Correspondents, f.Types, f.Years = []DocumentFacet{}, []DocumentFacet{}, []DocumentFacet{}
	err = read.Query(`SELECT id, kind, name, color FROM doc_names WHERE space_id = ? AND kind IN ('correspondent', 'document_type') ORDER BY match_key`, found.space.ID).
		Each(func(row db.Row) error {
			var id db.ID
			var kind nameKind
			var facet DocumentFacet
			err := row.Scan(&id, &kind, &facet.Name, &facet.Color)
			if facet.Count = named[id]; facet.Count > 0 || f.Partial {
				into := map[nameKind]*[]DocumentFacet{correspondent: &f.Correspondents, documentType: &f.Types}[kind]
				*into = append(*into, facet)
			}
			return err
		})
	if err == nil && f.Partial {
		err = addYears(read, found.space.ID, years)
	}
	for year, count := range years {
		if year != "" {
			f.Years = append(f.Years, DocumentFacet{DocumentLabel{Name: year}, count})
		}
	}
	slices.SortFunc(f.Years, func(a, b DocumentFacet) int { return cmp.Compare(b.Name, a.Name) })
	for _, list := range [][]DocumentFacet{f.Correspondents, f.Types, f.Tags} {
		slices.SortStableFunc(list, func(a, b DocumentFacet) int { return cmp.Compare(b.Count, a.Count) })
	}
	return f, err
}

// countTags takes ids that were found through read.
func countTags(read db.Reader, found finding, ids []db.ID) ([]DocumentFacet, error) {
	return db.Collect(read.Query(`
		SELECT coalesce(n.name, min(used.name)), n.color, sum(used.count) FROM (
			SELECT (SELECT match_key FROM main.tags WHERE id = l.tag_id) AS match_key, min(l.name) AS name, count(*) AS count
			FROM json_each(?1) counted CROSS JOIN main.local_item_tag_links l ON l.item_id = unhex(counted.value) WHERE l.source <> 'removed' GROUP BY l.tag_id
			UNION ALL SELECT match_key, name, 0 FROM doc_names WHERE ?3 AND space_id = ?2 AND kind = 'tag') used
		LEFT JOIN main.doc_names n ON n.space_id = ?2 AND n.kind = 'tag' AND n.match_key = used.match_key
		GROUP BY used.match_key ORDER BY used.match_key`, db.IDs(ids), found.space.ID, found.partial),
		func(f *DocumentFacet) []any { return []any{&f.Name, &f.Color, &f.Count} })
}

// addYears steps through the index from one year to the next.
func addYears(read db.Reader, space db.ID, years map[string]int) error {
	for year := "0"; ; {
		more, err := read.Query(`
			SELECT substr(document_date, 1, 4) FROM doc_item_details WHERE space_id = ? AND document_date > ? ORDER BY document_date LIMIT 1`, space, year+"~").Find(&year)
		if !more {
			return err
		} else if _, counted := years[year]; !counted {
			years[year] = 0
		}
	}
}
