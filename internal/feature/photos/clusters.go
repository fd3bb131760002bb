package photos

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// ViewCluster is the items that lie in one square of a map.
type ViewCluster struct {
	Latitude  float64        `json:"latitude" doc:"Their middle."`
	Longitude float64        `json:"longitude"`
	Bounds    []float64      `json:"bounds" minItems:"4" maxItems:"4" doc:"As a filter, it gives exactly these items."`
	Count     int            `json:"count"`
	Place     string         `json:"place,omitempty" doc:"The smallest named place that they share."`
	Cover     *view.ViewItem `json:"cover,omitempty"`
}

const (
	// squaresPerTile makes a square 128 pixels wide, on a map whose tiles have 256.
	squaresPerTile = 2
	mostClusters   = 500
)

func listClusters(ctx context.Context, call *access.Call, in *struct {
	view.Filter
	Zoom int `query:"zoom" minimum:"0" maximum:"20" doc:"As on a web map: at 0 the world is one tile, and each step doubles its width."`
}) (page httpx.Page[ViewCluster], err error) {
	read := call.Read(ctx)
	selection, err := selectFor(read, call.Viewer, in.Filter)
	if err != nil {
		return page, err
	}
	const shared = `CASE WHEN min(coalesce(m.town, '')) = max(m.town) THEN min(m.town) WHEN min(coalesce(m.region, '')) = max(m.region) THEN min(m.region)
		WHEN min(coalesce(m.country, '')) = max(m.country) THEN min(m.country) END`
	squares := squaresPerTile << in.Zoom
	var covers []db.ID
	page.Items = []ViewCluster{}
	err = selection.Where(`m.latitude IS NOT NULL`).Joined(read,
		`count(*), avg(m.latitude), avg(m.longitude), min(m.longitude), min(m.latitude), max(m.longitude), max(m.latitude), `+shared+`, `+coverOfGroup, withMetadata,
		`GROUP BY floor(m.longitude / 360 * ?), floor(asinh(tan(radians(max(-85, min(85, m.latitude))))) / (2 * pi()) * ?)
		ORDER BY 1 DESC, 2, 3 LIMIT CAST(? AS INTEGER)`, squares, squares, mostClusters).
		Each(func(row db.Row) error {
			c, cover := ViewCluster{Bounds: make([]float64, 4)}, db.ID{}
			err := row.Scan(&c.Count, &c.Latitude, &c.Longitude, &c.Bounds[0], &c.Bounds[1], &c.Bounds[2], &c.Bounds[3], &c.Place, &cover)
			page.Items, covers = append(page.Items, c), append(covers, cover)
			return err
		})
	if err != nil {
		return page, err
	}
	return page, setCovers(read, covers, func(i int, cover *view.ViewItem) { page.Items[i].Cover = cover })
}
