package photos

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// ViewOverview is what View holds for the caller.
type ViewOverview struct {
	Spaces      []OpenSpace     `json:"spaces"`
	Policy      view.Policy     `json:"policy"`
	Preferences ViewPreferences `json:"preferences"`
	Opening     view.SpaceName  `json:"opening,omitempty" enum:"mine,shared" doc:"The space to show first."`
}

// OpenSpace is one that the caller may look into.
type OpenSpace struct {
	Name       view.SpaceName `json:"name" enum:"mine,shared"`
	Changeable bool           `json:"changeable"`
	HasItems   bool           `json:"has_items"`
}

func overview(ctx context.Context, call *access.Call, _ *struct{}) (o ViewOverview, err error) {
	read := call.Read(ctx)
	o.Spaces = []OpenSpace{}
	for _, name := range []view.SpaceName{view.Mine, view.Shared} {
		space, err := view.SpaceOf(read, call.Viewer, name)
		if errors.Is(err, problem.ErrNotFound) {
			continue
		}
		hasItems, failure := read.Query(`SELECT 1 FROM local_items WHERE space_id = ?`, space.ID).Exists()
		if err = cmp.Or(err, failure); err != nil {
			return o, err
		}
		o.Spaces = append(o.Spaces, OpenSpace{name, space.ChangeableBy(call.Viewer), hasItems})
	}
	if o.Preferences, err = preferencesOf(read, call.Profile.ID); err != nil {
		return o, err
	}
	o.Opening = opening(o.Spaces, o.Preferences.Space)
	o.Policy, err = view.PolicyOf(read, call.Profile.ID)
	return o, err
}

func listItems(ctx context.Context, call *access.Call, in *struct {
	view.Filter
	httpx.Paging
}) (page httpx.Page[view.ViewItem], err error) {
	selection, err := selectFor(call.Read(ctx), call.Viewer, in.Filter)
	if err != nil {
		return page, err
	}
	return view.List(call.Read(ctx), selection, in.Paging)
}

func listMonths(ctx context.Context, call *access.Call, in *struct{ view.Filter }) (page httpx.Page[view.Month], err error) {
	selection, err := selectFor(call.Read(ctx), call.Viewer, in.Filter)
	if err == nil {
		page.Items, err = view.Months(call.Read(ctx), selection)
	}
	return page, err
}

// ViewItemDetail is all that is known of an item.
type ViewItemDetail struct {
	view.ViewItem
	Title           string     `json:"title"`
	Description     string     `json:"description"`
	CapturedSource  string     `json:"captured_source" enum:"person,xmp_sidecar,camera,takeout_sidecar,name,last_edit,file_time" doc:"Where its date comes from."`
	OffsetAssumed   bool       `json:"offset_assumed" doc:"Nothing gave its time zone, so it has the server's."`
	MIMEType        string     `json:"mime_type"`
	Camera          string     `json:"camera,omitempty"`
	Lens            string     `json:"lens,omitempty"`
	ExposureSeconds float64    `json:"exposure_seconds,omitempty"`
	Aperture        float64    `json:"aperture,omitempty"`
	ISO             int        `json:"iso,omitempty"`
	FocalLengthMM   float64    `json:"focal_length_mm,omitempty"`
	Latitude        *float64   `json:"latitude"`
	Longitude       *float64   `json:"longitude"`
	Town            string     `json:"town,omitempty" doc:"The nearest. Place names are from GeoNames, under CC BY 4.0."`
	Region          string     `json:"region,omitempty"`
	Country         string     `json:"country,omitempty"`
	AddedBy         string     `json:"added_by,omitempty" doc:"The name of a housemate."`
	Tags            []string   `json:"tags"`
	People          []string   `json:"people"`
	Files           []ViewFile `json:"files" doc:"An item with exact copies has a primary file for each."`
}

// ViewFile is one of an item's files.
type ViewFile struct {
	ID        db.ID  `json:"id"`
	Name      string `json:"name"`
	Role      string `json:"role" enum:"primary,live_photo_video,raw,sidecar"`
	SizeBytes int64  `json:"size_bytes"`
	SourceID  db.ID  `json:"source_id"`
	Source    string `json:"source"`
	Folder    string `json:"folder" doc:"Within its source."`
	Offline   bool   `json:"offline"`
}

func getItem(ctx context.Context, call *access.Call, in *access.ByID) (d ViewItemDetail, err error) {
	read := call.Read(ctx)
	if d.ViewItem, err = view.Get(read, in.ID); err != nil {
		return d, err
	}
	err = read.Query(`
		SELECT coalesce(i.title, m.title), coalesce(i.description, m.description), i.captured_source, i.offset_assumed, i.primary_mime_type,
			m.camera, m.lens, m.exposure_seconds, m.aperture, m.iso, m.focal_length_mm, m.latitude, m.longitude, m.town, m.region, m.country,
			(SELECT display_name FROM known_profiles WHERE id = i.added_by_profile_id),
			(SELECT json_group_array(name ORDER BY name) FROM local_item_tag_links WHERE item_id = i.id),
			(SELECT json_group_array(name ORDER BY name) FROM local_item_annotations WHERE item_id = i.id)
		FROM local_items i CROSS JOIN main.local_item_metadata m ON m.item_id = i.id WHERE i.id = ?`, in.ID).
		Scan(&d.Title, &d.Description, &d.CapturedSource, &d.OffsetAssumed, &d.MIMEType,
			&d.Camera, &d.Lens, &d.ExposureSeconds, &d.Aperture, &d.ISO, &d.FocalLengthMM, &d.Latitude, &d.Longitude, &d.Town, &d.Region, &d.Country,
			&d.AddedBy, db.JSON(&d.Tags), db.JSON(&d.People))
	if err != nil {
		return d, err
	}
	d.Files, err = db.Collect(read.Query(`
		SELECT f.id, f.file_name, f.role, f.file_size_bytes, s.id, s.name, d.path, s.offline_since IS NOT NULL
		FROM local_files f CROSS JOIN main.view_directories d ON d.id = f.directory_id CROSS JOIN main.view_sources s ON s.id = d.source_id
		WHERE f.item_id = ? ORDER BY f.role <> 'primary', f.id`, in.ID),
		func(f *ViewFile) []any {
			return []any{&f.ID, &f.Name, &f.Role, &f.SizeBytes, &f.SourceID, &f.Source, &f.Folder, &f.Offline}
		})
	for i, f := range d.Files {
		d.Files[i].Name = strings.ToValidUTF8(f.Name, "\uFFFD")
	}
	return d, err
}
