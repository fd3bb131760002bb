package artwork

import (
	"bytes"
	"context"
	"image/jpeg"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Measure is a picture's proportions and colours.
type Measure struct {
	Width   int     `json:"width" doc:"Of the small copy."`
	Height  int     `json:"height" doc:"Of the small copy."`
	Palette Palette `json:"palette"`
}

// Measure returns the proportions and palette of a picture that viewer sees.
func (c *Copies) Measure(ctx context.Context, viewer *access.Viewer, id db.ID) (Measure, error) {
	p, err := c.find(ctx, viewer, id)
	if err != nil || p.measured.Width > 0 {
		return p.measured, err
	}
	small, err := c.copyOf(ctx, viewer, &p, Small)
	if err != nil {
		return Measure{}, err
	}
	decoded, err := jpeg.Decode(bytes.NewReader(small.JPEG))
	if err != nil {
		return Measure{}, err
	}
	m := Measure{decoded.Bounds().Dx(), decoded.Bounds().Dy(), paletteOf(decoded)}
	if !small.Permanent {
		return m, nil
	}
	err = c.store.WriteBehind(ctx, func(tx *db.Tx) error {
		tx.Exec(`UPDATE entity_assets SET width_px = ?, height_px = ?, primary_hex = ?, secondary_hex = ?, accent_hex = ? WHERE id = ?`,
			m.Width, m.Height, m.Palette.Primary, m.Palette.Secondary, m.Palette.Accent, id)
		return nil
	})
	if err != nil && ctx.Err() == nil {
		c.log.Warn("a picture's colours could not be kept", "error", err)
	}
	return m, nil
}
