// Package cover designs a cover for a title that has no artwork.
//
// The title picks a palette, a motif, a layout and a typeface, so that one
// title always looks the same and a shelf of them looks like a publisher's list.
package cover

import (
	"hash/fnv"
	"image"
	"math/rand/v2"

	"golang.org/x/image/draw"

	"github.com/alcove-library/alcove/internal/core/artwork/cover/paint"
	"github.com/alcove-library/alcove/internal/core/artwork/cover/typeset"
)

// Shape is the proportion of a cover.
type Shape int

// The shapes of a book or poster (2:3), an album, and a video frame (16:9).
const (
	Portrait Shape = iota
	Square
	Wide
)

// Design says what a cover is for.
type Design struct {
	Title, Creator string
	Shape          Shape
	// Backdrop, if set, is cropped to fill the cover, and the title is set over it.
	Backdrop image.Image
}

// Draw returns the cover with longEdge pixels on its longer side. The design is
// the same at every size. A title that cannot be set properly, for want of a
// font or of shaping, leaves it without type. Draw is safe for concurrent use.
func Draw(design Design, longEdge int) image.Image {
	canvas := paint.New(design.Shape.size(max(longEdge, 2)))
	hash := fnv.New64a()
	hash.Write([]byte(design.Title))
	random := rand.New(rand.NewPCG(hash.Sum64(), 1))
	s := sheet{
		Design: design, canvas: canvas, random: random,
		palette: pick(random, palettes()), motif: pick(random, motifs()), style: pick(random, titleStyles()),
	}
	switch {
	case design.Backdrop != nil && !design.Backdrop.Bounds().Empty():
		cropToFill(canvas.Image(), design.Backdrop)
		s.overBackdrop()
	case s.set(canvas.Bounds(), typeset.Left).title.Empty():
		s.drawMotif(canvas.Bounds())
	default:
		canvas.Wash(s.palette.ground)
		pick(random, layouts())(s)
	}
	return canvas.Image()
}

func (s Shape) size(longEdge int) (width, height int) {
	switch s {
	case Square:
		return longEdge, longEdge
	case Wide:
		return longEdge, (longEdge*9 + 8) / 16
	default:
		return (longEdge*2 + 1) / 3, longEdge
	}
}

func cropToFill(target *image.RGBA, source image.Image) {
	have, want := source.Bounds().Size(), target.Rect.Size()
	crop := image.Pt(max(1, min(have.X, have.Y*want.X/want.Y)), max(1, min(have.Y, have.X*want.Y/want.X)))
	corner := source.Bounds().Min.Add(have.Sub(crop).Div(2))
	draw.Draw(target, target.Rect, image.Black, image.Point{}, draw.Src)
	draw.BiLinear.Scale(target, target.Rect, source, image.Rectangle{Min: corner, Max: corner.Add(crop)}, draw.Over, nil)
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }
