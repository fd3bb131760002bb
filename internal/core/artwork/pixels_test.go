package artwork

import (
	"errors"
	"image"
	"image/color"
	"image/draw"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/raster"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestPictureOverALimitIsRefusedFromItsHeader(t *testing.T) {
	pixels, err := raster.CountPixels(synth.PNGHeader(20_000, 12_500))
	testenv.Must(t, err)
	testenv.Equal(t, "pixels at the limit", pixels, 250_000_000)
	for says, header := range map[string][]byte{
		"250 megapixels":            synth.PNGHeader(20_000, 12_501),
		"65535 pixels along a side": synth.PNGHeader(200_000_000, 1),
	} {
		if _, err := raster.CountPixels(header); !errors.Is(err, format.ErrOverLimit) || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %s", err, says)
		}
	}
}

// stripes is a picture 48 pixels square, made of upright bands of these widths.
func stripes(bands map[int]color.Color) image.Image {
	picture, left := image.NewRGBA(image.Rect(0, 0, 48, 48)), 0
	for width, fill := range bands {
		draw.Draw(picture, image.Rect(left, 0, left+width, 48), image.NewUniform(fill), image.Point{}, draw.Src)
		left += width
	}
	return picture
}

func TestPalette(t *testing.T) {
	navy, teal, orange := color.RGBA{0x20, 0x30, 0x70, 255}, color.RGBA{0x30, 0xa0, 0x90, 255}, color.RGBA{0xff, 0x80, 0, 255}
	for name, c := range map[string]struct {
		bands map[int]color.Color
		want  Palette
	}{
		"one colour":         {map[int]color.Color{48: navy}, Palette{"#203070", "#203070", "#203070"}},
		"three":              {map[int]color.Color{32: navy, 14: teal, 2: orange}, Palette{"#203070", "#30a090", "#ff8000"}},
		"in a white margin":  {map[int]color.Color{30: color.White, 18: teal}, Palette{"#30a090", "#ffffff", "#30a090"}},
		"with nothing vivid": {map[int]color.Color{47: color.Gray{0xc0}, 1: color.Black}, Palette{"#c0c0c0", "#000000", "#c0c0c0"}},
	} {
		testenv.Equal(t, name, paletteOf(stripes(c.bands)), c.want)
	}
}
