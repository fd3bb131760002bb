package raster_test

import (
	"encoding/base64"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/alcove-library/alcove/internal/format/raster"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestShrinkFitsKeepsColourAndLaysGlassOverWhite(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		side := rapid.IntRange(1, 300)
		width, height, longEdge, corner := side.Draw(t, "width"), side.Draw(t, "height"), side.Draw(t, "long edge"), side.Draw(t, "corner")
		original, want := image.NewNRGBA(image.Rect(corner, -corner, corner+width, height-corner)), color.RGBA{255, 255, 255, 255}
		if rapid.Bool().Draw(t, "opaque") {
			want = color.RGBA{10, 120, 240, 255}
			draw.Draw(original, original.Rect, image.NewUniform(want), image.Point{}, draw.Src)
		}
		shrunk := raster.Shrink(original, longEdge)
		size := shrunk.Rect.Size()
		if skew := size.X*height - size.Y*width; max(size.X, size.Y) != min(longEdge, max(width, height)) || max(skew, -skew) > max(width, height) {
			t.Fatalf("shrunk to %v", size)
		}
		if first, last := shrunk.RGBAAt(0, 0), shrunk.RGBAAt(size.X-1, size.Y-1); first != want || last != want {
			t.Fatalf("the corners are %v and %v", first, last)
		}
	})
}

// lettered is three pixels by two: abc over def.
func lettered() *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, 3, 2))
	for i, letter := range []byte("abcdef") {
		picture.Pix[4*i] = letter
	}
	return picture
}

func letters(picture *image.RGBA) (rows string) {
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			rows += string(rune(picture.RGBAAt(x, y).R))
		}
		rows += "/"
	}
	return rows
}

func TestOrientationsAreThoseOfEXIFAndCompose(t *testing.T) {
	for o, want := range []string{"abc/def/", "abc/def/", "cba/fed/", "fed/cba/", "def/abc/", "ad/be/cf/", "da/eb/fc/", "fc/eb/da/", "cf/be/ad/"} {
		orientation := raster.Orientation(o)
		upright := orientation.Apply(lettered())
		testenv.Equal(t, "upright", letters(upright), want)
		testenv.Equal(t, "size", image.Pt(orientation.Size(3, 2)), upright.Rect.Size())
		testenv.Equal(t, "then turned", letters(orientation.Turned(-1).Apply(lettered())), letters(raster.Orientation(8).Apply(upright)))
		testenv.Equal(t, "then mirrored", letters(orientation.Mirrored().Apply(lettered())), letters(raster.Orientation(2).Apply(upright)))
	}
}

// displayP3 is a profile with only the tags that say what its colours are.
func displayP3() []byte {
	numbers := func(head string, values ...float64) []byte {
		b := []byte(head)
		for _, value := range values {
			b = binary.BigEndian.AppendUint32(b, uint32(int32(value*65536)))
		}
		return b
	}
	const xyz = "XYZ \x00\x00\x00\x00"
	curve := numbers("para\x00\x00\x00\x00\x00\x03\x00\x00", 2.4, 1/1.055, 0.055/1.055, 1/12.92, 0.04045)
	tags := [][]byte{numbers(xyz, 0.5151, 0.2412, -0.0011), numbers(xyz, 0.292, 0.6922, 0.0419), numbers(xyz, 0.1571, 0.0666, 0.7841), curve, curve, curve}
	profile, at := binary.BigEndian.AppendUint32(make([]byte, 128), 6), 132+6*12
	for i, name := range []string{"rXYZ", "gXYZ", "bXYZ", "rTRC", "gTRC", "bTRC"} {
		profile = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(append(profile, name...), uint32(at)), uint32(len(tags[i])))
		at += len(tags[i])
	}
	return append(profile, slices.Concat(tags...)...)
}

func TestDisplayP3BecomesSRGB(t *testing.T) {
	// The first is how Display P3 writes sRGB's purest green.
	for stored, want := range map[color.RGBA]color.RGBA{{117, 251, 76, 255}: {0, 255, 0, 255}, {90, 90, 90, 255}: {90, 90, 90, 255}} {
		picture := image.NewRGBA(image.Rect(0, 0, 1, 1))
		picture.SetRGBA(0, 0, stored)
		raster.ToSRGB(picture, displayP3())
		for i, level := range []uint8{want.R, want.G, want.B, want.A} {
			if off := int(picture.Pix[i]) - int(level); off*off > 16 {
				t.Errorf("%v became %v, want %v", stored, picture.Pix, want)
			}
		}
	}
}

func FuzzToSRGB(f *testing.F) {
	f.Add(displayP3())
	f.Fuzz(func(t *testing.T, profile []byte) {
		picture := &image.RGBA{Pix: []uint8{0, 128, 255, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
		raster.ToSRGB(picture, profile)
		testenv.Equal(t, "opacity", picture.Pix[3], 255)
	})
}

// The answers are those of rgbaToThumbHash in the npm package thumbhash 0.1.1.
func TestPlaceholderIsAThumbHash(t *testing.T) {
	for size, want := range map[image.Point]string{{32, 24}: "XJUKXYxgd3iHeHiIh4eHh4CBCLaE", {11, 32}: "FWQGYghwmJiHiIiIhYBIB7Y=", {32, 32}: "XIYKZwxQeHd3eYiXhoiHiIiHGAd3Rg0G"} {
		picture := image.NewRGBA(image.Rectangle{Max: size})
		for i := range size.X * size.Y {
			x, y := i%size.X, i/size.X
			picture.SetRGBA(x, y, color.RGBA{uint8(x*7 + y*y/9), uint8(x * y / 4), uint8(250 - y*5 - x*x/13), 255})
		}
		testenv.Equal(t, size.String(), base64.StdEncoding.EncodeToString(raster.Placeholder(picture)), want)
	}
}
