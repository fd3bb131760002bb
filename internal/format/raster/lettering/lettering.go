// Package lettering sets plain text on a sheet of paper.
package lettering

import (
	"image"
	"image/color"
	"image/draw"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Sheet returns an upright A4 sheet, height pixels high, with as much of text as fits in that many lines.
// A character that the typeface lacks is drawn as a grey block.
func Sheet(text string, height, lines int) *image.Gray {
	sheet := image.NewGray(image.Rect(0, 0, max(1, height*210/297), height))
	draw.Draw(sheet, sheet.Rect, image.White, image.Point{}, draw.Src)
	margin := height / 14
	leading := float64(height-2*margin) / float64(lines)
	typeface, _ := opentype.Parse(goregular.TTF) // it is built in, and sound
	face, _ := opentype.NewFace(typeface, &opentype.FaceOptions{Size: leading / 1.45, DPI: 72})
	pen := font.Drawer{Dst: sheet, Src: image.Black, Face: face}
	left, right, line := fixed.I(margin), fixed.I(sheet.Rect.Dx()-margin), 0
	nextLine := func() {
		line++
		pen.Dot = fixed.P(margin, margin+int(float64(line)*leading))
	}
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(text, "\t", "    "), "\n") {
		nextLine()
		for word := range strings.SplitAfterSeq(paragraph, " ") {
			if pen.Dot.X > left && pen.Dot.X+pen.MeasureString(word) > right {
				nextLine()
			}
			for _, r := range word {
				if pen.Dot.X > right {
					nextLine()
				}
				if line > lines {
					return sheet
				}
				if _, known := face.GlyphAdvance(r); known {
					pen.DrawString(string(r))
					continue
				}
				x, y, side := pen.Dot.X.Round(), pen.Dot.Y.Round(), max(1, int(leading/2))
				draw.Draw(sheet, image.Rect(x, y-side, x+side, y), image.NewUniform(color.Gray{Y: 170}), image.Point{}, draw.Src)
				pen.Dot.X += fixed.I(side) * 5 / 4
			}
		}
	}
	return sheet
}
