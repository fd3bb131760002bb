// Package paint draws flat, smooth-edged illustration on opaque pictures.
//
// A canvas is 100 units high whatever its pixels, so that one drawing serves
// every size. A canvas belongs to one goroutine.
package paint

import (
	"encoding/binary"
	"image"
	"math"
)

// Height is the height of every canvas, in its own units.
const Height = 100.0

// Canvas is a picture being drawn.
type Canvas struct {
	// W is the width, in the units of which the height has 100.
	W float64

	picture       *image.RGBA
	width, height int
	scale         float64
	raster        *raster
}

// New returns a canvas of the given size in pixels. Wash it before anything else.
func New(width, height int) *Canvas {
	return on(image.NewRGBA(image.Rect(0, 0, width, height)), new(raster))
}

func on(picture *image.RGBA, r *raster) *Canvas {
	size := picture.Rect.Size()
	scale := float64(max(size.Y, 1)) / Height
	return &Canvas{W: float64(size.X) / scale, picture: picture, width: size.X, height: size.Y, scale: scale, raster: r}
}

// Image returns the pixels themselves, not a copy.
func (c *Canvas) Image() *image.RGBA { return c.picture }

// Bounds returns the whole canvas.
func (c *Canvas) Bounds() Box { return Box{0, 0, c.W, Height} }

// Window returns a canvas, with units of its own, that draws on one part of c and never outside it.
func (c *Canvas) Window(b Box) *Canvas {
	part := image.Rect(c.pixel(b.X), c.pixel(b.Y), c.pixel(b.X+b.W), c.pixel(b.Y+b.H)).Add(c.picture.Rect.Min)
	return on(c.picture.SubImage(part).(*image.RGBA), c.raster)
}

// Wash covers the whole canvas.
func (c *Canvas) Wash(ink Ink) {
	for y := range c.height {
		blend(c.row(y), pack(ink.At(c.middleOf(y))), 256)
	}
}

// Fill paints the inside of path.
func (c *Canvas) Fill(path Path, ink Ink) {
	top, bottom := c.raster.trace(path, c.scale, c.width, c.height)
	for y := top; y < bottom; y++ {
		c.raster.paintRow(y, c.row(y), pack(ink.At(c.middleOf(y))))
	}
}

// Glow paints light that is strongest at (x, y) and has died away at radius.
func (c *Canvas) Glow(x, y, radius float64, colour Colour) {
	// The table is indexed by the square of the distance, which spares a root for each pixel.
	var falloff [2048]uint16
	x, y, radius = x*c.scale, y*c.scale, radius*c.scale
	entries := min(len(falloff), int(radius*radius)+1)
	for i := range entries {
		nearness := 1 - math.Sqrt(float64(i)/float64(entries))
		falloff[i] = uint16(256 * colour.A * nearness * nearness)
	}
	ink, perSquare := pack(colour), float64(entries)/(radius*radius)
	for py := max(0, int(y-radius)); py < min(c.height, int(y+radius)+1); py++ {
		row, dy := c.row(py), float64(py)+0.5-y
		reach := math.Sqrt(max(0, radius*radius-dy*dy))
		for px := max(0, int(x-reach)); px < min(c.width, int(x+reach)+1); px++ {
			dx := float64(px) + 0.5 - x
			if i := int((dx*dx + dy*dy) * perSquare); i < entries {
				ink.over(row[4*px:], uint64(falloff[i]))
			}
		}
	}
}

// Reflect mirrors what lies above a waterline onto all that lies below it, in
// ripples that widen to sway units at the bottom.
func (c *Canvas) Reflect(waterline, sway float64) {
	line := c.pixel(waterline)
	for y := max(line, 1); y < c.height; y++ {
		depth := float64(y-line) / float64(c.height-line)
		phase := 130 * math.Sqrt(depth+0.02)
		shift := c.pixel(sway * (0.15 + depth) * (math.Sin(phase) + 0.6*math.Sin(2.3*phase+1)))
		shift = 4 * min(max(shift, -c.width), c.width)
		row, source := c.row(y), c.row(max(0, 2*line-1-y))
		copy(row, source)
		copy(row[max(shift, 0):], source[max(-shift, 0):])
	}
}

func (c *Canvas) pixel(units float64) int { return int(math.Round(units * c.scale)) }

func (c *Canvas) middleOf(row int) float64 { return (float64(row) + 0.5) / c.scale }

func (c *Canvas) row(y int) []byte {
	if c.width == 0 {
		return nil
	}
	return c.picture.Pix[y*c.picture.Stride:][:4*c.width]
}

// packed is a colour with each channel in 16 bits of one word, so that one
// multiplication blends them all. Its opacity runs to 256.
type packed struct {
	pixel             uint32
	channels, opacity uint64
}

func pack(c Colour) packed {
	pixel := uint32(c.R*255+0.5) | uint32(c.G*255+0.5)<<8 | uint32(c.B*255+0.5)<<16 | 0xff<<24
	return packed{pixel, spread(pixel), uint64(c.A*256 + 0.5)}
}

const lowBytes, halves = 0x00ff00ff00ff00ff, 0x0080008000800080

func spread(pixel uint32) uint64 { return (uint64(pixel) | uint64(pixel)<<24) & lowBytes }

func (p packed) over(pixel []byte, opacity uint64) {
	mixed := (p.channels*opacity + spread(binary.LittleEndian.Uint32(pixel))*(256-opacity) + halves) >> 8 & lowBytes
	binary.LittleEndian.PutUint32(pixel, uint32(mixed|mixed>>24))
}

// blend paints a run of pixels, of which the ink covers coverage parts in 256.
func blend(pixels []byte, ink packed, coverage uint64) {
	switch opacity := ink.opacity * coverage >> 8; {
	case opacity == 0 || len(pixels) == 0:
	case opacity == 256:
		binary.LittleEndian.PutUint32(pixels, ink.pixel)
		for done := 4; done < len(pixels); done *= 2 {
			copy(pixels[done:], pixels[:done])
		}
	default:
		for ; len(pixels) >= 4; pixels = pixels[4:] {
			ink.over(pixels, opacity)
		}
	}
}
