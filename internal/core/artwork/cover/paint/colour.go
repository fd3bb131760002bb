package paint

import "math"

// Ink is what a shape is filled with: a Colour or a Gradient.
type Ink interface {
	// At returns the colour at height y.
	At(y float64) Colour
}

// Colour has sRGB channels and an opacity, each from 0 to 1, not premultiplied.
type Colour struct{ R, G, B, A float64 }

// Hex returns the opaque colour 0xRRGGBB.
func Hex(rgb uint32) Colour {
	return Colour{float64(rgb>>16&0xff) / 255, float64(rgb>>8&0xff) / 255, float64(rgb&0xff) / 255, 1}
}

// Black returns opaque black.
func Black() Colour { return Hex(0) }

// White returns opaque white.
func White() Colour { return Hex(0xffffff) }

// At returns c, which is the same at every height.
func (c Colour) At(float64) Colour { return c }

// Alpha returns c with the given opacity.
func (c Colour) Alpha(opacity float64) Colour {
	c.A = unit(opacity)
	return c
}

// Mix returns c moved towards other by a share from 0 to 1.
func (c Colour) Mix(other Colour, share float64) Colour {
	t := unit(share)
	return Colour{c.R + (other.R-c.R)*t, c.G + (other.G-c.G)*t, c.B + (other.B-c.B)*t, c.A + (other.A-c.A)*t}
}

// Contrast returns the WCAG contrast ratio of two opaque colours, from 1 to 21.
func (c Colour) Contrast(other Colour) float64 {
	a, b := c.luminance()+0.05, other.luminance()+0.05
	return max(a, b) / min(a, b)
}

func (c Colour) luminance() float64 {
	linear := func(channel float64) float64 {
		if channel <= 0.04045 {
			return channel / 12.92
		}
		return math.Pow((channel+0.055)/1.055, 2.4)
	}
	return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B)
}

// Gradient runs through evenly spaced colours, and keeps the first and last beyond its ends.
type Gradient struct {
	from, to float64
	colours  []Colour
}

// Fade returns a gradient of two or more colours between two heights.
func Fade(from, to float64, colours ...Colour) Gradient { return Gradient{from, to, colours} }

// At returns the colour at height y.
func (g Gradient) At(y float64) Colour {
	if g.from == g.to {
		return g.colours[0]
	}
	position := unit((y-g.from)/(g.to-g.from)) * float64(len(g.colours)-1)
	i := min(int(position), len(g.colours)-2)
	return g.colours[i].Mix(g.colours[i+1], position-float64(i))
}

// Scrim returns a gradient that eases from nothing at height from to c at height to.
func Scrim(from, to float64, c Colour) Gradient {
	colours := make([]Colour, 9)
	for i := range colours {
		t := float64(i) / 8
		colours[i] = c.Alpha(c.A * t * t * (3 - 2*t))
	}
	return Fade(from, to, colours...)
}

func unit(value float64) float64 { return min(max(value, 0), 1) }
