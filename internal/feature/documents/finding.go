package documents

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// DocumentFilter is the input of every route that lists, counts or exports documents.
type DocumentFilter struct {
	InSpace
	State         string   `query:"state" enum:"inbox,filed,hidden,trashed" doc:"When absent, the Inbox and what is filed."`
	Text          string   `query:"q" maxLength:"500" doc:"Words, or phrases in double quotes, in the text or any detail."`
	Correspondent string   `query:"correspondent" maxLength:"400"`
	Type          string   `query:"document_type" maxLength:"400"`
	Tags          []string `query:"tag,explode" maxItems:"20" doc:"Repeat it for several, all of which are needed."`
	Year          string   `query:"year" pattern:"^\\d{4}$" doc:"Of the document's date."`
	SavedView     db.ID    `query:"saved_view"`
}

// Sort is an order of documents.
type Sort string

const byAdded Sort = "added"

// key is the column of the details d that comes before the id in this order.
func (s Sort) key() (column string, descending bool) {
	switch s {
	case "document_date":
		return "d.document_date", true
	case "title":
		return "d.title_key", false
	case "correspondent":
		return "d.correspondent_key", false
	}
	return "", true
}

// finding is what a filter finds, as the items i with their details d.
type finding struct {
	view.Selection
	space view.Space
	query view.Query
	join  string
	// partial means that a search has more matches than are taken.
	partial bool
}

const byItem = `CROSS JOIN main.doc_item_details d ON d.item_id = i.id`

func (f finding) rows(read db.Reader, columns, rest string, args ...any) db.Rows {
	return f.Joined(read, columns, f.join, rest, args...)
}

// find takes a search's latest matches, or with everything all of them. Any other list is read in order from an index.
func (f DocumentFilter) find(read db.Reader, viewer *access.Viewer, sort Sort, everything bool) (found finding, err error) {
	if found.space, err = f.open(read, viewer); err != nil {
		return found, err
	}
	space, putAway := found.space.ID, f.State == string(view.Hidden) || f.State == string(view.Trashed)
	found.Selection, found.query, found.join = view.DocumentsIn(space), view.ParseQuery(f.Text), byItem
	if putAway {
		found.Selection = view.DocumentsIn(space, view.State(f.State))
	}
	if !f.SavedView.IsZero() {
		if found.Selection, err = inSavedView(read, found.Selection, space, f.SavedView); err != nil {
			return found, err
		}
	}
	details, args := f.onDetails(space)
	switch {
	case !found.query.IsEmpty() && !everything:
		if len(args) > 1 {
			found.Selection = found.Where(`EXISTS (SELECT 1 FROM main.doc_item_details d WHERE d.item_id = i.id AND `+details+`)`, args...)
		}
		found.Selection, found.partial, err = found.Search(read, space, found.query)
		return found, err
	case !found.query.IsEmpty():
		found.Selection = found.Containing(found.query)
	case !putAway:
		found.join = `JOIN main.doc_item_details d INDEXED BY doc_item_details_by_` + string(sort) + ` ON i.id = +d.item_id`
	}
	found.Selection = found.Where(details, args...)
	return found, nil
}

func (f DocumentFilter) onDetails(space db.ID) (condition string, args []any) {
	conditions, args := []string{`d.space_id = ?`}, []any{space}
	add := func(condition string, more ...any) {
		conditions, args = append(conditions, condition), append(args, more...)
	}
	const named = ` = (SELECT id FROM main.doc_names WHERE space_id = ? AND kind = ? AND match_key = ?)`
	if f.State == inbox || f.State == filed {
		add(`d.filing_state = ?`, f.State)
	}
	if f.Correspondent != "" {
		add(`+d.correspondent_id`+named, space, correspondent, view.NameKey(f.Correspondent))
	}
	if f.Type != "" {
		add(`+d.doc_type_id`+named, space, documentType, view.NameKey(f.Type))
	}
	if f.Year != "" {
		add(`d.document_date > ? AND d.document_date < ?`, f.Year, f.Year+"~")
	}
	for _, name := range f.Tags {
		add(`EXISTS (SELECT 1 FROM main.local_item_tag_links l
			WHERE l.item_id = d.item_id AND l.tag_id = (SELECT id FROM main.tags WHERE match_key = ?) AND l.source <> 'removed')`, view.NameKey(name))
	}
	return strings.Join(conditions, " AND "), args
}

// place is what a cursor holds.
type place struct {
	Key string `json:"k"`
	ID  db.ID  `json:"id"`
}

func list(ctx context.Context, call *access.Call, in *struct {
	DocumentFilter
	Sort Sort `query:"sort" enum:"added,document_date,title,correspondent" doc:"When absent, the order that you have set. Dates run from the latest."`
	httpx.Paging
}) (page httpx.Page[Document], err error) {
	read := call.Read(ctx)
	if in.Sort == "" {
		if in.Sort, err = preferredSort(read); err != nil {
			return page, err
		}
	}
	found, err := in.find(read, call.Viewer, in.Sort, false)
	var after place
	resuming, failure := in.After(&after)
	if err = cmp.Or(err, failure); err != nil {
		return page, err
	}
	key, descending := in.Sort.key()
	beyond, direction := ">", ""
	if descending {
		beyond, direction = "<", " DESC"
	}
	order := `d.item_id` + direction
	if key != "" {
		order = key + direction + `, ` + order
	}
	if resuming && key == "" {
		found.Selection = found.Where(`d.item_id `+beyond+` ?`, after.ID)
	} else if resuming {
		found.Selection = found.Where(`(`+key+`, d.item_id) `+beyond+` (?, ?)`, after.Key, after.ID)
	}
	places, err := db.Collect(found.rows(read, cmp.Or(key, `''`)+`, d.item_id`, `ORDER BY `+order+` LIMIT CAST(? AS INTEGER)`, in.Limit+1),
		func(p *place) []any { return []any{&p.Key, &p.ID} })
	if err != nil {
		return page, err
	}
	chosen := httpx.NewPage(in.Paging, places, func(p place) any { return p })
	ids := make([]db.ID, len(chosen.Items))
	for i, p := range chosen.Items {
		ids[i] = p.ID
	}
	page.NextCursor = chosen.NextCursor
	if page.Items, err = load(read, ids); err != nil || found.query.IsEmpty() {
		return page, err
	}
	snippets, err := view.Snippets(read, ids, found.query)
	for i, d := range page.Items {
		if snippet, has := snippets[d.ID]; has {
			page.Items[i].Snippet = &snippet
		}
	}
	return page, err
}

// mostCounted keeps counting as cheap in a large library as in a small one.
const mostCounted = 5000

// DocumentFacets counts what a filter finds. Each list has the most common first, but years run from the latest.
type DocumentFacets struct {
	Count          int             `json:"count"`
	Partial        bool            `json:"partial" doc:"There are more, and only the latest added are counted: 1,000 of a search, else 5,000. What only the others may have is listed with 0."`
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
