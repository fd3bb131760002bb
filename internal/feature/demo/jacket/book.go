package jacket

import (
	"image"

	"github.com/alcove-library/alcove/internal/core/artwork/cover/paint"
)

// Book returns a book's cover. The lettering decides the binding, so that the
// books of a series match.
func (j Jacket) Book() image.Image {
	p := j.blank(640, 960)
	switch j.Lettering {
	case Engraved:
		p.clothbound()
	case Modern:
		p.banded()
	default:
		j.Draw(p.Canvas, j.Seed, 0.5)
		p.shadeFoot(76)
		p.title(paint.Box{X: 6, Y: 7, W: p.W - 12, H: 21}, p.clearHead())
		p.line(j.Creator, 87, 3.6, p.paper)
		p.motto(92.5, p.accent)
	}
	return p.Image()
}

// clothbound shows the scene through a gilt arch between sprays of leaves.
func (p page) clothbound() {
	cloth, gilt := p.colours.Middle.Mix(p.colours.Near, 0.45), paint.Hex(0xeccb85)
	window := paint.Box{X: 14, Y: 33, W: p.W - 28, H: 51}
	p.Wash(cloth)
	p.Draw(p.Window(window), p.Seed, 0.5)
	p.Fill(window.Inset(-1).Path().Without(paint.Arch(window)), cloth)
	p.Fill(paint.Arch(window.Inset(-1.2)).Without(paint.Arch(window.Inset(-0.8))), gilt)
	border := p.Bounds().Inset(2.6)
	p.Fill(border.Path().Without(border.Inset(0.35).Path()), gilt)
	for _, x := range []float64{8, p.W - 8} {
		p.Fill(paint.Join(paint.Line(x, 84, x, 40, 0.25), paint.Circle(x, 38.5, 0.8)), gilt)
		for y := 82.0; y > 42; y -= 3.9 {
			stem := paint.Pt(x, y)
			p.Fill(paint.Join(paint.Leaf(stem, stem.Polar(3.9, 0.63), 1.3), paint.Leaf(stem, stem.Polar(3.9, 0.87), 1.3)), gilt)
		}
	}
	p.line(p.Note, 6.5, 1.7, p.paper)
	p.title(paint.Box{X: 8, Y: 11.5, W: p.W - 16, H: 16.5}, gilt)
	p.line(p.Creator, 89.5, 3, p.paper)
}

// banded is a paperback with its words on a plain band above the picture.
func (p page) banded() {
	p.Wash(p.paper)
	p.Draw(p.Window(paint.Box{Y: 35, W: p.W, H: 65}), p.Seed, 0.5)
	p.line(p.Creator, 5, 2.7, p.colours.Middle)
	p.title(paint.Box{X: 6, Y: 10.5, W: p.W - 12, H: 17.5}, p.colours.Near)
	p.motto(30, p.colours.Middle)
}
