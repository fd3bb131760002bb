package jacket

import (
	"image"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/core/artwork/cover/paint"
	"github.com/alcove-library/alcove/internal/core/artwork/cover/typeset"
)

const comicWidth, comicHeight = 720, 1080

func comicInk() paint.Colour { return paint.Hex(0x15131c) }

// Comic returns the cover and pages of an issue. The jacket's title is the
// series and its note the title. Each line of the script is one panel:
// "Name: speech" for one of the cast, and anything else a caption.
func (j Jacket) Comic(number int, cast []Character, script []string) []image.Image {
	pages := []image.Image{j.comicCover(number, cast)}
	grids := [][][]float64{{{1}, {0.5, 0.5}}, {{0.56, 0.44}, {0.44, 0.56}}, {{1}, {1}}, {{0.5, 0.5}, {1}}}
	for panel := 0; panel < len(script); {
		p := j.blank(comicWidth, comicHeight)
		p.Wash(p.paper)
		for _, box := range panelBoxes(p.Bounds().Inset(2.4), grids[(len(pages)-1)%len(grids)]) {
			if panel < len(script) {
				p.panel(box, j.Seed+uint64(panel), cast, script[panel])
				panel++
			}
		}
		p.line(strconv.Itoa(len(pages)), 97.7, 1.3, comicInk())
		pages = append(pages, p.Image())
	}
	return pages
}

func (j Jacket) comicCover(number int, cast []Character) image.Image {
	p := j.page(comicWidth, comicHeight)
	cast[(number+1)%len(cast)].draw(p.Canvas, 53, 101, -27, false)
	cast[number%len(cast)].draw(p.Canvas, 14, 101, 32, false)

	logo := typeset.Fit(j.Title, j.Lettering.style(typeset.Centre), p.W-11, 18).Path(0, 0).Map(func(q paint.Point) paint.Point {
		return paint.Pt(q.X+6.5-q.Y*0.1, q.Y+13-q.X*0.05)
	})
	for i := range 12 {
		around := paint.Pt(0.15, 0.3).Polar(0.65, float64(i)/12)
		p.Fill(logo.Place(around.X, around.Y, 1), comicInk())
	}
	p.Fill(logo, paint.Fade(10, 30, p.paper, paint.Hex(0xffc93c)))

	p.Fill(paint.Rect(0, 0, p.W, 6.5), comicInk())
	p.Fill(paint.Rect(0, 0, 10, 6.5), paint.Hex(0xe2412e))
	p.Fill(typeset.Fit("#"+strconv.Itoa(number), typeset.Style{Face: typeset.SansBlack, Size: 4.6, Align: typeset.Centre}, 10, 4).Path(0, 1.6), p.paper)
	p.Fill(typeset.Fit(j.Note, smallCapitals(2.3, typeset.Left), 32, 2).Path(12.5, 2.4), p.paper)
	p.Fill(typeset.Fit(j.Creator, smallCapitals(1.4, typeset.Right), 18, 1.2).Path(p.W-20, 2.8), p.accent)
	return p.Image()
}

// panelBoxes divides a page into rows of equal height, each split by its shares of the width.
func panelBoxes(page paint.Box, rows [][]float64) []paint.Box {
	var boxes []paint.Box
	height := (page.H - 0.6) / float64(len(rows))
	for i, shares := range rows {
		x := page.X
		for _, share := range shares {
			boxes = append(boxes, paint.Box{X: x, Y: page.Y + float64(i)*height, W: share * page.W, H: height}.Inset(0.7))
			x += share * page.W
		}
	}
	return boxes
}

func (p page) panel(box paint.Box, seed uint64, cast []Character, line string) {
	p.Fill(box.Inset(-0.3).Path(), comicInk())
	window := p.Window(box)
	name, speech, _ := strings.Cut(line, ": ")
	for i, character := range cast {
		if character.Name != name {
			continue
		}
		// Each of the cast keeps to one side, and faces the other.
		facing := float64(1 - 2*(i%2))
		x := window.W * (0.5 - 0.17*facing)
		backdrop := p.Scene
		if window.W < 100 {
			backdrop.Subject = nil
		}
		backdrop.Draw(window, seed, 0.5+0.25*facing)
		character.draw(window, x, 101, facing*float64(54+seed%3*5), true)
		balloon(window, speech, x, facing)
		return
	}
	p.Draw(window, seed, 0.55)
	text := typeset.Fit(line, comicLettering(typeset.Left), min(window.W-14, 80), 22)
	caption := paint.Box{X: 4, Y: 4, W: text.Width + 6, H: text.Height + 6}
	window.Fill(caption.Inset(-0.5).Path(), comicInk())
	window.Fill(caption.Path(), paint.Hex(0xffe9a8))
	window.Fill(text.Path(7, 7), comicInk())
}

// balloon letters speech at the top of a panel, with a tail towards the speaker at x.
func balloon(window *paint.Canvas, speech string, x, facing float64) {
	room := min(window.W-16, 62)
	text := typeset.Fit(speech, comicLettering(typeset.Centre), room, 20)
	width := max(text.Width, 16) + 9
	body := paint.Box{X: min(max(x+8*facing-width/2, 3), window.W-width-3), Y: 6, W: width, H: text.Height + 9}
	root, foot := min(max(x+10*facing, body.X+9), body.X+body.W-9), body.Y+body.H
	for i, colour := range []paint.Colour{comicInk(), paint.White()} {
		edge := 0.55 * float64(1-i)
		window.Fill(paint.Join(paint.Rounded(body.Inset(-edge), 5.5+edge),
			paint.Polygon(root-3-edge, foot-1, root+3+edge, foot-1, root-2*facing, foot+7+3*edge)), colour)
	}
	window.Fill(text.Path(body.X+(width-room)/2, body.Y+4.5), comicInk())
}

func comicLettering(align typeset.Align) typeset.Style {
	return typeset.Style{Face: typeset.Sans, Size: 3.9, Leading: 1.25, Tracking: 0.02, Capitals: true, Align: align}
}
