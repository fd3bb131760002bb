package artwork

import (
	"fmt"
	"image"
	"math"

	"github.com/alcove-library/alcove/internal/format/raster"
)

// Palette is a picture's colours, as #rrggbb.
type Palette struct {
	Primary   string `json:"primary" doc:"The colour that it is mostly."`
	Secondary string `json:"secondary" doc:"The next that differs from that."`
	Accent    string `json:"accent" doc:"Its most vivid."`
}

// swatch is a group of like pixels, by their mean colour from 0 to 1.
type swatch struct{ r, g, b, pixels float64 }

func (s swatch) chroma() float64 { return max(s.r, s.g, s.b) - min(s.r, s.g, s.b) }

func (s swatch) distance(other swatch) float64 {
	return math.Hypot(math.Hypot(s.r-other.r, s.g-other.g), s.b-other.b)
}

func (s swatch) hex() string {
	level := func(channel float64) int { return int(math.Round(channel * 255)) }
	return fmt.Sprintf("#%02x%02x%02x", level(s.r), level(s.g), level(s.b))
}

func paletteOf(picture image.Image) Palette {
	const sampleEdge, levelBits, greyBelow = 48, 3, 0.05
	var bins [1 << (3 * levelBits)]swatch
	pixels := raster.Shrink(picture, sampleEdge).Pix
	for i := 0; i < len(pixels); i += 4 {
		r, g, b := int(pixels[i]), int(pixels[i+1]), int(pixels[i+2])
		const shift = 8 - levelBits
		bin := &bins[r>>shift<<(2*levelBits)|g>>shift<<levelBits|b>>shift]
		*bin = swatch{bin.r + float64(r)/255, bin.g + float64(g)/255, bin.b + float64(b)/255, bin.pixels + 1}
	}
	best := func(score func(swatch) float64) (winner swatch) {
		highest := -1.0
		for _, bin := range bins {
			mean := swatch{bin.r / bin.pixels, bin.g / bin.pixels, bin.b / bin.pixels, bin.pixels}
			if bin.pixels > 0 && score(mean) > highest {
				winner, highest = mean, score(mean)
			}
		}
		return winner
	}
	// A white margin or a black ground is large, but it is not what a cover is remembered by.
	presence := func(s swatch) float64 { return s.pixels * (0.15 + s.chroma()) }
	primary := best(presence)
	secondary := best(func(s swatch) float64 { return presence(s) * math.Pow(min(s.distance(primary), 0.4), 3) })
	accent := best(func(s swatch) float64 { return math.Sqrt(s.pixels) * math.Pow(s.chroma(), 3) })
	if accent.chroma() < greyBelow {
		accent = primary
	}
	return Palette{primary.hex(), secondary.hex(), accent.hex()}
}
