package jacket

import (
	"math"

	"github.com/alcove-library/alcove/internal/core/artwork/cover/paint"
)

// Look is what marks a character out.
type Look int

// The looks that can be drawn.
const (
	Bobbed Look = iota
	Bearded
	Curly
	Robot
	Hatted
)

// Character is someone in a comic. Colours are 0xRRGGBB.
type Character struct {
	Name             string
	Look             Look
	Skin, Hair, Coat uint32
}

// draw paints head and shoulders standing on (x, y), facing left if height is negative.
func (c Character) draw(canvas *paint.Canvas, x, y, height float64, speaking bool) {
	flat := func(shape paint.Path, colour paint.Colour) {
		canvas.Fill(shape.Map(func(p paint.Point) paint.Point {
			return paint.Pt(x+p.X*height/100, y+p.Y*math.Abs(height)/100)
		}), colour)
	}
	inked := func(shape paint.Path, colour paint.Colour) {
		for _, outline := range shape {
			flat(paint.Stroke(append(outline[:len(outline):len(outline)], outline[:2]...), 2.6), comicInk())
		}
		flat(shape, colour)
	}
	skin, hair, coat := paint.Hex(c.Skin), paint.Hex(c.Hair), paint.Hex(c.Coat)

	switch c.Look {
	case Bobbed, Hatted:
		inked(paint.Rounded(paint.Box{X: -26, Y: -88, W: 50, H: 52}, 18), hair)
	case Curly:
		inked(curls(-1, -66, 22, 0.36, 1.12, 10), hair)
	}
	inked(paint.Rounded(paint.Box{X: -36, Y: -31, W: 70, H: 70}, 24), coat)
	inked(paint.Rounded(paint.Box{X: -7, Y: -44, W: 14, H: 22}, 6), skin.Mix(comicInk(), 0.15))
	inked(paint.Join(paint.Leaf(paint.Pt(-15, -35), paint.Pt(1, -14), 11), paint.Leaf(paint.Pt(14, -35), paint.Pt(1, -14), 10)), coat.Mix(paint.White(), 0.3))
	flat(paint.Join(paint.Line(1, -14, 1, 0, 1.1), paint.Circle(6, -7, 1.5)), comicInk())

	if c.Look == Robot {
		inked(paint.Join(paint.Rect(-1, -94, 2, 14), paint.Circle(0, -95, 4), paint.Ellipse(-24, -60, 4, 8), paint.Ellipse(24, -60, 4, 8)), hair)
		inked(paint.Rounded(paint.Box{X: -23, Y: -82, W: 46, H: 43}, 12), skin)
		flat(paint.Rounded(paint.Box{X: -15, Y: -74, W: 34, H: 26}, 8), comicInk())
		flat(paint.Join(paint.Ellipse(-5, -64, 3, 4.4), paint.Ellipse(10, -64, 3, 4.4), paint.Stroke(paint.Arc(2.5, -60, 6, 0.14, 0.36), 1.4)), paint.Hex(0x7df0e0))
		return
	}

	inked(paint.Join(paint.Ellipse(0, -60, 19.5, 22.5), paint.Circle(-19, -58, 4)), skin)
	flat(paint.Join(paint.Ellipse(-8, -52, 4, 2.5), paint.Ellipse(14, -52, 3, 2.5)), paint.Hex(0xe2523a).Alpha(0.28))
	switch c.Look {
	case Bobbed:
		inked(paint.Join(paint.Leaf(paint.Pt(8, -84), paint.Pt(-23, -60), 17), paint.Leaf(paint.Pt(3, -84), paint.Pt(22, -65), 11)), hair)
	case Curly:
		flat(curls(0, -62, 20, 0.58, 0.93, 7), hair)
	case Bearded:
		inked(paint.Join(curls(1, -57, 16, 0.03, 0.48, 6.5), paint.Ellipse(3, -46, 11, 6)), hair)
		inked(paint.Ellipse(-1, -81, 23, 9), coat)
		inked(paint.Ellipse(6, -74, 20, 3.4), coat.Mix(comicInk(), 0.6))
	case Hatted:
		inked(paint.Rounded(paint.Box{X: -19, Y: -97, W: 37, H: 24}, 8), coat)
		flat(paint.Rect(-19, -83, 37, 6), comicInk())
		inked(paint.Ellipse(0, -75, 33, 4.6), coat)
	}
	mouth := paint.Stroke(paint.Arc(4, -52, 7, 0.15, 0.35), 1.2)
	if speaking {
		mouth = paint.Sector(4, -47.5, 4.2, 0, 0.5)
	}
	flat(paint.Join(mouth, paint.Ellipse(-4, -60, 1.9, 2.8), paint.Ellipse(11, -60, 1.9, 2.8),
		paint.Line(-8, -65.5, -1, -66.8, 1.2), paint.Line(8, -66.8, 14.5, -65.5, 1.2),
		paint.Stroke(paint.Arc(4, -54.5, 2.4, -0.15, 0.3), 1)), comicInk())
}

// curls returns discs along an arc.
func curls(x, y, radius, from, to, size float64) paint.Path {
	var path paint.Path
	for angle := from; angle <= to; angle += size / radius / 6.5 {
		at := paint.Pt(x, y).Polar(radius, angle)
		path = paint.Join(path, paint.Circle(at.X, at.Y, size))
	}
	return path
}
