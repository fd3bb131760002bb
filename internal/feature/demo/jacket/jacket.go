// Package jacket sets type over the demo's illustrations, as each medium does:
// posters, record sleeves, book jackets and comics.
package jacket

import (
	"image"
	"strings"

	"github.com/alcove-library/alcove/internal/core/artwork/cover/paint"
	"github.com/alcove-library/alcove/internal/core/artwork/cover/typeset"
	"github.com/alcove-library/alcove/internal/feature/demo/scene"
)

// Lettering is the manner in which a title is set.
type Lettering int

// The manners, from a plain serif to heavy capitals.
const (
	Classic Lettering = iota
	Italic
	Engraved
	Airy
	Modern
	Block
)

func (l Lettering) style(align typeset.Align) typeset.Style {
	style := [...]typeset.Style{
		Classic:  {Face: typeset.Serif, Size: 10.5, Leading: 1.02, Tracking: -0.02},
		Italic:   {Face: typeset.SerifItalic, Size: 11, Leading: 1.02, Tracking: -0.015},
		Engraved: {Face: typeset.Serif, Size: 8, Leading: 1.12, Tracking: 0.09, Capitals: true},
		Airy:     {Face: typeset.SansLight, Size: 7.6, Leading: 1.25, Tracking: 0.24, Capitals: true},
		Modern:   {Face: typeset.Sans, Size: 10.5, Leading: 1, Tracking: -0.025},
		Block:    {Face: typeset.SansBlack, Size: 12, Leading: 0.92, Tracking: 0.005, Capitals: true},
	}[l]
	style.Align = align
	return style
}

// Art is a title's illustration and lettering. Its zero value means no artwork.
type Art struct {
	scene.Scene
	Lettering Lettering
}

// Jacket is art with the words to go on it.
type Jacket struct {
	Art
	// Seed chooses the lie of the land.
	Seed           uint64
	Title, Creator string
	// Note is a tagline, a place in a series or a narrator.
	Note string
}

// Poster returns a film's poster, with its cast along the top.
func (j Jacket) Poster(cast []string) image.Image {
	p := j.page(640, 960)
	p.shadeFoot(65)
	ink := p.clearHead()
	p.line(strings.Join(cast, "   ·   "), 4.5, 1.7, ink)
	if j.Seed%3 == 0 {
		p.title(paint.Box{X: 6, Y: 10, W: p.W - 12, H: 18}, ink)
		p.motto(85, p.paper)
	} else {
		p.motto(12, ink)
		p.title(paint.Box{X: 6, Y: 77.5, W: p.W - 12, H: 13}, p.paper)
	}
	p.line("A film by "+j.Creator, 94, 1.7, p.accent)
	return p.Image()
}

// ShowPoster returns a show's poster, with its network at the foot.
func (j Jacket) ShowPoster() image.Image {
	p := j.page(640, 960)
	p.shadeFoot(74)
	p.title(paint.Box{X: 6, Y: 7, W: p.W - 12, H: 20}, p.clearHead())
	p.motto(85, p.paper)
	p.line("A "+j.Creator+" series", 94, 1.7, p.accent)
	return p.Image()
}

// Backdrop returns the scene alone, with its subject to the right of where a page puts its words.
func (j Jacket) Backdrop() image.Image {
	canvas := paint.New(1600, 900)
	j.Draw(canvas, j.Seed, 0.68)
	return canvas.Image()
}

// Frame returns the scene alone.
func (j Jacket) Frame(width, height int) image.Image { return j.page(width, height).Image() }

// TitleFrame returns the opening frame of a film or episode.
func (j Jacket) TitleFrame(width, height int) image.Image {
	p := j.page(width, height)
	ink := p.clearHead()
	p.title(paint.Box{X: 30, Y: 9, W: p.W - 60, H: 12}, ink)
	p.line(j.Note, 24, 2.8, ink)
	return p.Image()
}

// Sleeve returns an album's cover.
func (j Jacket) Sleeve() image.Image {
	p := j.page(720, 720)
	ink := p.clearHead()
	align := typeset.Left
	if j.Lettering == Airy || j.Lettering == Engraved {
		align = typeset.Centre
	}
	p.Fill(typeset.Fit(j.Creator, smallCapitals(3.4, align), 86, 4).Path(7, 7), ink.Alpha(0.9))
	p.Fill(typeset.Fit(j.Title, j.Lettering.style(align), 86, 12).Path(7, 13.5), ink)
	return p.Image()
}

// Audiobook returns a square cover with the narrator on a band along the foot.
func (j Jacket) Audiobook() image.Image {
	p := j.page(720, 720)
	p.shadeFoot(70)
	p.title(paint.Box{X: 8, Y: 7, W: 84, H: 20}, p.clearHead())
	p.line(j.Creator, 81, 4.6, p.paper)
	p.Fill(paint.Rect(0, 90, 100, 10), p.accent)
	p.line(j.Note, 93.9, 3, p.colours.Near)
	return p.Image()
}

// page is a jacket being lettered.
type page struct {
	Jacket
	*paint.Canvas
	colours       scene.Colours
	paper, accent paint.Colour
}

func (j Jacket) blank(width, height int) page {
	colours, paper := j.Light.Colours(), paint.Hex(0xfdf6e6)
	return page{j, paint.New(width, height), colours, paper, colours.Sky[3].Mix(paper, 0.25)}
}

func (j Jacket) page(width, height int) page {
	p := j.blank(width, height)
	j.Draw(p.Canvas, j.Seed, 0.5)
	return p
}

// clearHead readies the head of the page for type, and returns the ink to use:
// dark on a pale sky, and otherwise light, on a sky deepened to bear it.
func (p page) clearHead() paint.Colour {
	if p.paper.Contrast(p.meanColour(2)) < 3 {
		return p.colours.Near
	}
	depth := 0.5
	if p.paper.Contrast(p.meanColour(20)) < 3.5 {
		depth = 0.85
	}
	p.Wash(paint.Scrim(39, 9, p.colours.Sky[0].Mix(p.colours.Middle, 0.3).Mix(p.colours.Near, 0.25).Alpha(depth)))
	return p.paper
}

func (p page) meanColour(y int) paint.Colour {
	size := p.Image().Rect.Size()
	var mean paint.Colour
	for x := range size.X {
		pixel := p.Image().RGBAAt(x, size.Y*y/paint.Height)
		mean = mean.Mix(paint.Hex(uint32(pixel.R)<<16|uint32(pixel.G)<<8|uint32(pixel.B)), 1/float64(x+1))
	}
	return mean
}

func (p page) shadeFoot(from float64) { p.Wash(paint.Scrim(from, from+24, p.colours.Near.Alpha(0.92))) }

// title centres the title in box.
func (p page) title(box paint.Box, ink paint.Colour) {
	block := typeset.Fit(p.Title, p.Lettering.style(typeset.Centre), box.W, box.H)
	p.Fill(block.Path(box.X, box.Y+(box.H-block.Height)/2), ink)
}

// line centres one line of small capitals.
func (p page) line(text string, y, size float64, ink paint.Colour) {
	p.Fill(typeset.Fit(text, smallCapitals(size, typeset.Centre), p.W-12, size).Path(6, y), ink)
}

// motto centres the note in italics.
func (p page) motto(y float64, ink paint.Colour) {
	style := typeset.Style{Face: typeset.SerifItalic, Size: 2.9, Leading: 1.3, Align: typeset.Centre}
	p.Fill(typeset.Fit(p.Note, style, p.W-14, 7).Path(7, y), ink)
}

func smallCapitals(size float64, align typeset.Align) typeset.Style {
	return typeset.Style{Face: typeset.Sans, Size: size, Tracking: 0.16, Capitals: true, Align: align}
}
