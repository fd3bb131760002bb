package view

import (
	"cmp"
	"strconv"
	"time"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// State is where an item is found. Each hides it from those after it.
type State string

// The states.
const (
	Trashed  State = "trashed"
	Hidden   State = "hidden"
	Archived State = "archived"
	Timeline State = "timeline"
	// InFolders is for an item whose sources are all kept out of the timeline.
	InFolders State = "folders"
)

// ViewItem is a photo, a home video or a document as it appears in any list.
type ViewItem struct { //nolint:revive // its name in the API
	ID              db.ID        `json:"id"`
	Kind            library.Kind `json:"kind" enum:"photos,personal_videos,documents"`
	FileName        string       `json:"file_name"`
	CapturedAt      time.Time    `json:"captured_at" doc:"With the offset that it was taken in, so its date is the day on the spot."`
	Width           int          `json:"width" doc:"As displayed. It is 0 if the file could not be read."`
	Height          int          `json:"height"`
	DurationSeconds *float64     `json:"duration_seconds"`
	HasMotion       bool         `json:"has_motion" doc:"A Live or motion photo."`
	HasRaw          bool         `json:"has_raw"`
	Favorite        bool         `json:"favorite"`
	State           State        `json:"state" enum:"timeline,folders,archived,hidden,trashed"`
	Placeholder     []byte       `json:"placeholder,omitempty" doc:"A ThumbHash, once its thumbnail has been made."`
	Problem         string       `json:"problem,omitempty" doc:"Why it cannot be shown."`
	Version         string       `json:"version" doc:"Changes with its file. Send it as v, and a browser may keep its pictures."`
	Shared          bool         `json:"shared" doc:"It is in the Shared Library."`
}

const itemColumns = `i.id, i.content_kind, i.primary_file_name, i.captured_at, i.captured_offset, i.width_px, i.height_px, i.duration_sec,
	i.has_motion, i.has_raw, i.favorite, i.state, i.placeholder, i.problem, i.version,
	(SELECT household_id IS NOT NULL FROM main.view_spaces WHERE id = i.space_id)`

// Items returns those with these ids, in that order. Any that is hidden from read, or absent, is left out.
func Items(read db.Reader, ids []db.ID) ([]ViewItem, error) {
	items := make([]ViewItem, 0, len(ids))
	err := read.Query(`
		SELECT `+itemColumns+` FROM json_each(?) wanted CROSS JOIN local_items i ON i.id = unhex(wanted.value) ORDER BY wanted.rowid`, db.IDs(ids)).
		Each(func(row db.Row) error {
			var i ViewItem
			var offset int
			var version int64
			err := row.Scan(&i.ID, &i.Kind, &i.FileName, &i.CapturedAt, &offset, &i.Width, &i.Height, &i.DurationSeconds,
				&i.HasMotion, &i.HasRaw, &i.Favorite, &i.State, &i.Placeholder, &i.Problem, &version, &i.Shared)
			i.CapturedAt, i.Version = i.CapturedAt.In(time.FixedZone("", offset*60)), strconv.FormatUint(uint64(version), 36)
			items = append(items, i)
			return err
		})
	return items, err
}

// Get returns one, which must be there.
func Get(read db.Reader, id db.ID) (ViewItem, error) {
	items, err := Items(read, []db.ID{id})
	if len(items) == 0 {
		return ViewItem{}, cmp.Or(err, problem.ErrNotFound)
	}
	return items[0], err
}

// place is what a cursor holds.
type place struct {
	Day string `json:"d"`
	At  string `json:"t"`
	ID  db.ID  `json:"id"`
}

// List returns a page, the latest day first, and within a day the latest instant.
func List(read db.Reader, s Selection, paging httpx.Paging) (page httpx.Page[ViewItem], err error) {
	var after place
	if resuming, err := paging.After(&after); err != nil {
		return page, err
	} else if resuming {
		s = s.Where(`(i.captured_day, i.captured_at, i.id) < (?, ?, ?)`, after.Day, after.At, after.ID)
	}
	places, err := db.Collect(s.Query(read, `i.captured_day, i.captured_at, i.id`,
		`ORDER BY i.captured_day DESC, i.captured_at DESC, i.id DESC LIMIT CAST(? AS INTEGER)`, paging.Limit+1),
		func(p *place) []any { return []any{&p.Day, &p.At, &p.ID} })
	if err != nil {
		return page, err
	}
	chosen := httpx.NewPage(paging, places, func(p place) any { return p })
	ids := make([]db.ID, len(chosen.Items))
	for i, p := range chosen.Items {
		ids[i] = p.ID
	}
	page.NextCursor = chosen.NextCursor
	page.Items, err = Items(read, ids)
	return page, err
}

// Month is how many items were taken in one.
type Month struct {
	Month string `json:"month" example:"2024-06"`
	Count int    `json:"count"`
}

// Months counts a Selection, the latest month first.
func Months(read db.Reader, s Selection) ([]Month, error) {
	return db.Collect(s.Query(read, `substr(i.captured_day, 1, 7), count(*)`, `GROUP BY 1 ORDER BY 1 DESC`),
		func(m *Month) []any { return []any{&m.Month, &m.Count} })
}
