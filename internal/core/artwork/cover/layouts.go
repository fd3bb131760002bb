package cover

import (
	"math/rand/v2"

	"github.com/alcove-library/alcove/internal/core/artwork/cover/paint"
	"github.com/alcove-library/alcove/internal/core/artwork/cover/typeset"
)

// sheet is a cover being drawn, with the choices made for it.
type sheet struct {
	Design
	canvas  *paint.Canvas
	random  *rand.Rand
	palette palette
	motif   motif
	style   typeset.Style
}

func titleStyles() []typeset.Style {
	return []typeset.Style{
		{Face: typeset.Serif, Size: 13, Leading: 1.1, Tracking: -0.015},
		{Face: typeset.Serif, Size: 12, Leading: 1.1, Tracking: -0.015},
		{Face: typeset.SerifItalic, Size: 13.5, Leading: 1.1, Tracking: -0.01},
		{Face: typeset.Sans, Size: 12, Leading: 1.08, Tracking: -0.03},
		{Face: typeset.Serif, Size: 10, Leading: 1.18, Tracking: 0.04, Capitals: true},
	}
}

func layouts() []func(sheet) {
	return []func(sheet){sheet.titleFirst, sheet.titleFirst, sheet.motifFirst, sheet.labelled, sheet.windowed}
}

// titleFirst sets the title flush left, above or beside a motif that runs off the edges.
func (s sheet) titleFirst() {
	text, art := s.split(0.54)
	words := s.set(text.Inset(s.margin()), typeset.Left)
	if s.Shape != Wide {
		// The motif takes whatever room a short title leaves.
		_, art = s.split(max(0.33, (words.height()+2.2*s.margin())/paint.Height))
	}
	s.drawMotif(art)
	words.draw(s.canvas, 0, s.palette.ink)
}

// motifFirst centres the title below or beside the motif.
func (s sheet) motifFirst() {
	art, text := s.split(0.5)
	s.drawMotif(art)
	s.set(text.Inset(s.margin()), typeset.Centre).draw(s.canvas, 0.5, s.palette.ink)
}

// labelled pastes a ruled label on a cover that is all pattern.
func (s sheet) labelled() {
	s.motif = pick(s.random, patterns())
	s.drawMotif(s.canvas.Bounds())
	width := min(s.canvas.W*0.8, 116)
	room := paint.Box{X: (s.canvas.W - width) / 2, Y: 14, W: width, H: 72}
	if s.Shape == Portrait {
		room.Y, room.H = 13, 50
	}
	padding := 0.85 * s.margin()
	words := s.set(room.Inset(padding), typeset.Centre)
	label := room
	label.H = min(room.H, words.height()+2.6*padding)
	label.Y += (room.H - label.H) / 2
	s.canvas.Fill(label.Path(), s.palette.ground)
	rule := label.Inset(padding / 4)
	s.canvas.Fill(rule.Path().Without(rule.Inset(padding/20).Path()), s.palette.ink.Alpha(0.55))
	words.draw(s.canvas, 0.5, s.palette.ink)
}

// windowed shows the motif through an arch.
func (s sheet) windowed() {
	art, text := s.split(0.56)
	window := art.Inset(s.margin())
	if s.Shape == Wide {
		art, text = s.split(0.44)
		window = art.Inset(s.margin())
		window.X += s.margin() / 2
	} else {
		window.H += s.margin()
		width := min(window.W, 1.25*window.H)
		window.X, window.W = (s.canvas.W-width)/2, width
	}
	s.drawMotif(window.Inset(-1))
	s.canvas.Fill(window.Inset(-3).Path().Without(paint.Arch(window)), s.palette.ground)
	s.set(text.Inset(s.margin()), typeset.Centre).draw(s.canvas, 0.5, s.palette.ink)
}

// overBackdrop sets the title at the foot of a picture, which is darkened enough for any picture.
func (s sheet) overBackdrop() {
	s.style = titleStyles()[1]
	room := s.canvas.Bounds().Inset(s.margin())
	room.Y, room.H = room.Y+room.H-36, 36
	words := s.set(room, typeset.Left)
	if words.title.Empty() {
		return
	}
	top := room.Y + room.H - words.height()
	s.canvas.Wash(paint.Scrim(top-34, top+10, paint.Hex(0x0b0c12).Alpha(0.8)))
	words.draw(s.canvas, 1, paint.White())
}

// split cuts the cover in two: across if it is upright, down if it is wide.
func (s sheet) split(share float64) (first, second paint.Box) {
	first, second = s.canvas.Bounds(), s.canvas.Bounds()
	if s.Shape == Wide {
		first.W *= share
		second.X, second.W = first.W, second.W-first.W
	} else {
		first.H *= share
		second.Y, second.H = first.H, second.H-first.H
	}
	return first, second
}

// scale enlarges type and margins on the shapes that are shown less tall.
func (s sheet) scale() float64 {
	switch s.Shape {
	case Square:
		return 1.2
	case Wide:
		return 1.55
	default:
		return 1
	}
}

func (s sheet) margin() float64 { return 6.2 * s.scale() }

func (s sheet) drawMotif(box paint.Box) {
	window := s.canvas.Window(box)
	window.Wash(s.palette.field)
	// The proportion comes from the design and not from pixels, which round differently at each size.
	s.motif(field{window, paint.Height * box.W / box.H, s.palette, s.random})
}

// caption is a title with its creator beneath.
type caption struct {
	title, creator typeset.Block
	room           paint.Box
	gap            float64
}

func (s sheet) set(room paint.Box, align typeset.Align) caption {
	scale := s.scale()
	c := caption{room: room, creator: typeset.Fit(s.Creator, typeset.Style{
		Face: typeset.Sans, Size: 3.3 * scale, Smallest: 2.5 * scale, Leading: 1.35, Tracking: 0.1, Capitals: true, Align: align,
	}, room.W, 6*scale)}
	if !c.creator.Empty() {
		c.gap = 5 * scale
	}
	style := s.style
	style.Size, style.Smallest, style.Align = style.Size*scale, 3.6*scale, align
	c.title = typeset.Fit(s.Title, style, room.W, room.H-c.gap-c.creator.Height)
	return c
}

func (c caption) height() float64 { return c.title.Height + c.gap + c.creator.Height }

// draw places the caption at the top of its room for a drop of 0, and at the bottom for 1.
func (c caption) draw(canvas *paint.Canvas, drop float64, ink paint.Colour) {
	y := c.room.Y + drop*(c.room.H-c.height())
	canvas.Fill(c.title.Path(c.room.X, y), ink)
	canvas.Fill(c.creator.Path(c.room.X, y+c.title.Height+c.gap), ink.Alpha(0.86))
}
