package documents

import (
	"cmp"
	"context"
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

func (f DocumentFilter) putAway() bool {
	return f.State == string(view.Hidden) || f.State == string(view.Trashed)
}

// narrow applies all of a filter but its words, which are left in the finding's query.
func (f DocumentFilter) narrow(read db.Reader, viewer *access.Viewer) (found finding, err error) {
	if found.space, err = f.open(read, viewer); err != nil {
		return found, err
	}
	space := found.space.ID
	found.Selection, found.query, found.join = view.DocumentsIn(space), view.ParseQuery(f.Text), byItem
	if f.putAway() {
		found.Selection = view.DocumentsIn(space, view.State(f.State))
	}
	if !f.SavedView.IsZero() {
		if found.Selection, err = inSavedView(read, found.Selection, space, f.SavedView); err != nil {
			return found, err
		}
	}
	if details, args := f.onDetails(space); found.query.IsEmpty() {
		found.Selection = found.Where(details, args...)
	} else if len(args) > 1 { // the search's own query has no d
		found.Selection = found.Where(`EXISTS (SELECT 1 FROM main.doc_item_details d WHERE d.item_id = i.id AND `+details+`)`, args...)
	}
	return found, nil
}

// find takes a search's latest matches, or with everything all of them. Any other list is read in order from an index.
func (f DocumentFilter) find(read db.Reader, viewer *access.Viewer, sort Sort, everything bool) (finding, error) {
	found, err := f.narrow(read, viewer)
	switch {
	case err != nil:
	case !found.query.IsEmpty() && !everything:
		found.Selection, found.partial, err = found.Search(read, found.space.ID, found.query)
	case !found.query.IsEmpty():
		found.Selection = found.Containing(found.query)
	case !f.putAway():
		found.join = `JOIN main.doc_item_details d INDEXED BY doc_item_details_by_` + string(sort) + ` ON i.id = +d.item_id`
	}
	return found, err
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

// latest reads a search only as far as one page needs, so it reaches every match.
func (f DocumentFilter) latest(read db.Reader, viewer *access.Viewer, after place, limit int) ([]place, error) {
	found, err := f.narrow(read, viewer)
	if err != nil {
		return nil, err
	}
	ids, err := found.Latest(read, found.space.ID, found.query, after.ID, limit)
	places := make([]place, len(ids))
	for i, id := range ids {
		places[i].ID = id
	}
	return places, err
}

func (f DocumentFilter) sorted(read db.Reader, viewer *access.Viewer, sort Sort, after place, limit int) ([]place, error) {
	found, err := f.find(read, viewer, sort, false)
	if err != nil {
		return nil, err
	}
	key, descending := sort.key()
	beyond, direction := ">", ""
	if descending {
		beyond, direction = "<", " DESC"
	}
	order := `d.item_id` + direction
	if key != "" {
		order = key + direction + `, ` + order
	}
	if resuming := !after.ID.IsZero(); resuming && key == "" {
		found.Selection = found.Where(`d.item_id `+beyond+` ?`, after.ID)
	} else if resuming {
		found.Selection = found.Where(`(`+key+`, d.item_id) `+beyond+` (?, ?)`, after.Key, after.ID)
	}
	return db.Collect(found.rows(read, cmp.Or(key, `''`)+`, d.item_id`, `ORDER BY `+order+` LIMIT CAST(? AS INTEGER)`, limit),
		func(p *place) []any { return []any{&p.Key, &p.ID} })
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
	var after place
	if _, err := in.After(&after); err != nil {
		return page, err
	}
	query := view.ParseQuery(in.Text)
	var places []place
	if in.Sort == byAdded && !query.IsEmpty() {
		places, err = in.latest(read, call.Viewer, after, in.Limit+1)
	} else {
		places, err = in.sorted(read, call.Viewer, in.Sort, after, in.Limit+1)
	}
	if err != nil {
		return page, err
	}
	chosen := httpx.NewPage(in.Paging, places, func(p place) any { return p })
	ids := make([]db.ID, len(chosen.Items))
	for i, p := range chosen.Items {
		ids[i] = p.ID
	}
	page.NextCursor = chosen.NextCursor
	if page.Items, err = load(read, ids); err != nil || query.IsEmpty() {
		return page, err
	}
	snippets, err := view.Snippets(read, ids, query)
	for i, d := range page.Items {
		if snippet, has := snippets[d.ID]; has {
			page.Items[i].Snippet = &snippet
		}
	}
	return page, err
}
