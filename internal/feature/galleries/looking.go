package galleries

import (
	"cmp"
	"context"
	"errors"
	"mime"
	"net/http"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// door is one way into a Gallery. Each has the same routes, and none of them searches, so none can be asked about a hidden detail.
type door struct {
	path, name string
	policy     access.Policy
	enter      func(context.Context, *access.Call, db.ID) (access.Visit, error)
	pictures   *view.Pictures
	stripper   *view.Stripper
	converter  *view.Converter
}

func asPerson(ctx context.Context, call *access.Call, id db.ID) (access.Visit, error) {
	return view.VisitGallery(ctx, call.Viewer, id)
}

func (d door) addRoutes(r *access.Router) {
	op, api, stream := d.policy.Operation, "GET /api/v1/"+d.path+"/{id}/", "GET /stream/"+d.path+"/{id}/items/{item}/"
	access.Route(r, op(api+"months", "list-"+d.name+"-months", "Count a Gallery's items by month"), d.months)
	access.Route(r, op(api+"items", "list-"+d.name+"-items", "List a Gallery's items, the latest first or as they are arranged"), d.items)
	access.Route(r, op(api+"items/{item}", "get-"+d.name+"-item", "Get what may be told of one"), d.detail)
	access.Stream(r, op("GET /stream/"+d.path+"/{id}/zip", "stream-"+d.name+"-zip", "Get all of a Gallery, each item as its own download would be"), "application/zip", d.zip)
	access.Stream(r, op(stream+"picture", "stream-"+d.name+"-picture", "Get an upright JPEG of one, with no metadata"), "image/jpeg", d.picture)
	access.Stream(r, op(stream+"original", "stream-"+d.name+"-original", "Get its file or, with details hidden, a copy without them"), "application/octet-stream", d.original)
	access.Stream(r, op(stream+"motion", "stream-"+d.name+"-motion", "Get the video of a Live or motion photo"), "video/mp4", d.motion)
	access.Stream(r, op(stream+"converted", "stream-"+d.name+"-converted", "Get its video as any browser plays it, with no metadata"), "video/mp4", d.converted)
}

// GalleryItem is an item as one visitor may know it.
type GalleryItem struct {
	view.ViewItem
	Own     bool `json:"own" doc:"It is in the caller's own space."`
	Details bool `json:"details" doc:"Without them, file_name is made from its date."`
}

// present takes out of some items what a visitor may not know. What a guest has added never shows its details to others.
func present(ctx context.Context, visit access.Visit, items ...view.ViewItem) ([]GalleryItem, error) {
	ids, spaces := make([]db.ID, len(items)), map[db.ID]db.ID{}
	for i, item := range items {
		ids[i] = item.ID
	}
	err := visit.Viewer.Read(ctx).Query(`SELECT id, space_id FROM main.local_items WHERE id IN (SELECT unhex(value) FROM json_each(?))`, db.IDs(ids)).
		Each(func(row db.Row) error {
			var id, space db.ID
			err := row.Scan(&id, &space)
			spaces[id] = space
			return err
		})
	shown := make([]GalleryItem, len(items))
	for i, item := range items {
		own := !visit.Guest.IsZero() && spaces[item.ID] == visit.Guest
		details := own || (visit.Details && spaces[item.ID] == visit.Owner)
		if !own {
			item.Favorite, item.HasRaw, item.State = false, false, view.Timeline
		}
		if !details {
			layout := "Video 2006-01-02 15.04.05"
			extension := ".mp4"
			if item.Kind == library.Photos {
				layout, extension = "Photo 2006-01-02 15.04.05", ".jpg"
			}
			if item.FileName = item.CapturedAt.Format(layout) + extension; item.Problem != "" {
				item.Problem = errUnshown.Error()
			}
		}
		shown[i] = GalleryItem{item, own, details}
	}
	return shown, err
}

var errUnshown = problem.Invalid("It cannot be shown.")

func (d door) months(ctx context.Context, call *access.Call, in *access.ByID) (page httpx.Page[view.Month], err error) {
	visit, err := d.enter(ctx, call, in.ID)
	if err == nil {
		page.Items, err = view.Months(visit.Viewer.Read(ctx), view.InGallery(visit))
	}
	return page, err
}

func (d door) items(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	view.MonthPaging
}) (page httpx.Page[GalleryItem], err error) {
	visit, err := d.enter(ctx, call, in.ID)
	if err != nil {
		return page, err
	}
	found, err := listItems(visit.Viewer.Read(ctx), visit, in.MonthPaging)
	if page.NextCursor = found.NextCursor; err == nil {
		page.Items, err = present(ctx, visit, found.Items...)
	}
	return page, err
}

func listItems(read db.Reader, visit access.Visit, paging view.MonthPaging) (page httpx.Page[view.ViewItem], err error) {
	if !visit.Arranged || paging.Month != "" {
		return paging.List(read, view.InGallery(visit))
	}
	order, err := inOrder(read, visit)
	chosen, failure := httpx.PageOf(paging.Paging, order, db.ID.String)
	if err = cmp.Or(err, failure); err == nil {
		page.NextCursor = chosen.NextCursor
		page.Items, err = view.Items(read, chosen.Items)
	}
	return page, err
}

// inOrder lists what a visitor sees of a Gallery, as its owner has arranged it.
func inOrder(read db.Reader, visit access.Visit) ([]db.ID, error) {
	return db.Column[db.ID](read.Query(`
		SELECT i.id FROM main.view_gallery_items m CROSS JOIN local_items i ON i.id = m.item_id WHERE m.gallery_id = ? ORDER BY m.position`, visit.Gallery))
}

// ItemPath is the input of a route for one item.
type ItemPath struct {
	access.ByID
	Item db.ID `path:"item"`
}

func (d door) find(ctx context.Context, call *access.Call, in ItemPath) (visit access.Visit, _ GalleryItem, err error) {
	if visit, err = d.enter(ctx, call, in.ID); err != nil {
		return visit, GalleryItem{}, err
	}
	item, err := view.Get(visit.Viewer.Read(ctx), in.Item)
	shown, failure := present(ctx, visit, item)
	return visit, shown[0], cmp.Or(err, failure)
}

// GalleryItemDetail is what is shared of an item with its details. Its tags, people and folders never are.
type GalleryItemDetail struct {
	GalleryItem
	Title       string   `json:"title"`
	Description string   `json:"description"`
	Camera      string   `json:"camera,omitempty"`
	Lens        string   `json:"lens,omitempty"`
	Latitude    *float64 `json:"latitude"`
	Longitude   *float64 `json:"longitude"`
	Town        string   `json:"town,omitempty" doc:"The nearest. Place names are from GeoNames, under CC BY 4.0."`
	Region      string   `json:"region,omitempty"`
	Country     string   `json:"country,omitempty"`
}

func (d door) detail(ctx context.Context, call *access.Call, in *ItemPath) (told GalleryItemDetail, err error) {
	visit, item, err := d.find(ctx, call, *in)
	if told.GalleryItem = item; err == nil && item.Details {
		err = visit.Viewer.Read(ctx).Query(`
			SELECT coalesce(i.title, m.title), coalesce(i.description, m.description), m.camera, m.lens, m.latitude, m.longitude, m.town, m.region, m.country
			FROM local_items i CROSS JOIN main.local_item_metadata m ON m.item_id = i.id WHERE i.id = ?`, item.ID).
			Scan(&told.Title, &told.Description, &told.Camera, &told.Lens, &told.Latitude, &told.Longitude, &told.Town, &told.Region, &told.Country)
	}
	return told, err
}

func (d door) picture(ctx context.Context, call *access.Call, in *struct {
	ItemPath
	Size view.Size `query:"size" enum:"small,large,full" default:"small" doc:"Without downloads, full is large."`
}) error {
	visit, item, err := d.find(ctx, call, in.ItemPath)
	if err != nil {
		return err
	}
	if in.Size == view.Full && !visit.Downloads {
		in.Size = view.Large
	}
	// With no version a browser asks each time, so that it stops showing what has been taken back.
	return discreetly(d.pictures.Send(ctx, call, visit.Viewer, item.ID, in.Size, ""))
}

// discreetly drops a decoder's own words for a damaged file, which may quote it.
func discreetly(err error) error {
	if refusal, refused := errors.AsType[*problem.Problem](err); refused && refusal.Status == http.StatusUnprocessableEntity {
		return errUnshown
	}
	return err
}

func (d door) original(ctx context.Context, call *access.Call, in *struct {
	ItemPath
	Download bool `query:"download" doc:"Have a browser save it."`
}) error {
	visit, item, err := d.find(ctx, call, in.ItemPath)
	switch {
	case err != nil:
		return err
	case !visit.Downloads && (in.Download || item.Kind == library.Photos):
		return errNoDownloads
	case visit.Downloads && item.Details:
		return view.SendOriginal(ctx, call, visit.Viewer, item.ID, photo.Primary, in.Download)
	case in.Download:
		call.Response.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": item.FileName}))
	}
	if item.Kind == library.Photos {
		return discreetly(d.stripper.SendPhoto(ctx, call, visit.Viewer, item.ViewItem))
	}
	return d.stripper.SendVideo(ctx, call, visit.Viewer, item.ViewItem)
}

func (d door) motion(ctx context.Context, call *access.Call, in *ItemPath) error {
	visit, item, err := d.find(ctx, call, *in)
	switch {
	case err != nil || !item.HasMotion:
		return cmp.Or(err, problem.ErrNotFound)
	case item.Details:
		return view.SendMotion(ctx, call, visit.Viewer, item.ID)
	}
	return d.stripper.SendVideo(ctx, call, visit.Viewer, item.ViewItem)
}

func (d door) converted(ctx context.Context, call *access.Call, in *struct {
	ItemPath
	view.Conversion
}) error {
	visit, item, err := d.find(ctx, call, in.ItemPath)
	if err != nil {
		return err
	}
	return d.converter.Send(ctx, call, visit.Viewer, item.ViewItem, in.Conversion)
}
