package typeset

import (
	"strings"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/alcove-library/alcove/internal/core/artwork/cover/paint"
)

const (
	// em is the size at which fonts are read. Much larger would overflow their 32-bit arithmetic.
	em = fixed.Int26_6(4096)
	// mostRunes is more than any cover can hold, and bounds the work.
	mostRunes = 400
)

// glyph is one character, measured in ems.
type glyph struct {
	char  rune
	font  *sfnt.Font
	index sfnt.GlyphIndex
	// width is the glyph's own; gap is the kerning and tracking before the next.
	width, gap float64
}

// shape finds a glyph for each character. It returns nil if the text cannot be
// set properly; symbols that no font has, such as emoji, are merely left out.
func shape(text string, style Style) []glyph {
	if runes := []rune(text); len(runes) > mostRunes {
		text = string(runes[:mostRunes]) + "…"
	}
	if style.Capitals {
		// Greek capitals drop their accents; the rule leaves other scripts alone.
		text = cases.Upper(language.Greek).String(text)
	}
	var buffer sfnt.Buffer
	var glyphs []glyph
	for _, word := range strings.Fields(norm.NFC.String(text)) {
		previous := ' '
		for _, char := range word {
			if unicode.In(char, unicode.C, unicode.Variation_Selector) || char == unicode.ReplacementChar {
				continue
			}
			if needsShaping(char) {
				return nil
			}
			g, found := find(&buffer, curl(char, previous), style)
			if !found {
				if unicode.IsSymbol(char) {
					continue
				}
				return nil
			}
			if previous == ' ' && len(glyphs) > 0 {
				space, _ := find(&buffer, ' ', style)
				glyphs = append(glyphs, space)
			}
			glyphs, previous = append(glyphs, g), char
		}
	}
	for i := 1; i < len(glyphs); i++ {
		if a, b := &glyphs[i-1], glyphs[i]; a.font == b.font {
			// A pair that the font does not kern gives an error and zero.
			kern, _ := a.font.Kern(&buffer, a.index, b.index, em, font.HintingNone)
			a.gap += ems(kern)
		}
	}
	return glyphs
}

// needsShaping reports whether char belongs to a script whose letters join,
// reorder, stack or run right to left.
func needsShaping(char rune) bool {
	return !isWide(char) && !unicode.In(char, unicode.Latin, unicode.Common, unicode.Greek, unicode.Cyrillic,
		unicode.Hangul, unicode.Armenian, unicode.Georgian)
}

// isWide reports whether char belongs to a script written without spaces.
func isWide(char rune) bool {
	return unicode.In(char, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Bopomofo)
}

// curl turns typewriter quotes into a printer's.
func curl(char, previous rune) rune {
	opens := previous == ' ' || previous == '('
	switch {
	case char == '"' && opens:
		return '“'
	case char == '"':
		return '”'
	case char == '\'' && opens:
		return '‘'
	case char == '\'':
		return '’'
	}
	return char
}

func find(buffer *sfnt.Buffer, char rune, style Style) (glyph, bool) {
	g, found := findIn(buffer, char, embeddedFonts()[style.Face], embeddedFonts()[Sans])
	if found {
		g.gap = style.Tracking
		return g, true
	}
	g, found = findIn(buffer, char, systemFonts()...)
	g.gap = max(style.Tracking, 0)
	return g, found
}

func findIn(buffer *sfnt.Buffer, char rune, fonts ...*sfnt.Font) (glyph, bool) {
	for _, f := range fonts {
		index, err := f.GlyphIndex(buffer, char)
		if err != nil || index == 0 {
			continue
		}
		if advance, err := f.GlyphAdvance(buffer, index, em, font.HintingNone); err == nil {
			return glyph{char: char, font: f, index: index, width: ems(advance)}, true
		}
	}
	return glyph{}, false
}

// outline returns the glyph in ems, with the origin on its baseline.
func (g glyph) outline(buffer *sfnt.Buffer) paint.Path {
	segments, err := g.font.LoadGlyph(buffer, g.index, em, nil)
	if err != nil {
		return nil
	}
	var path paint.Path
	var pen paint.Point
	for _, segment := range segments {
		var p [3]paint.Point
		for i, argument := range segment.Args {
			p[i] = paint.Pt(ems(argument.X), ems(argument.Y))
		}
		added := p[:1]
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			path = append(path, nil)
		case sfnt.SegmentOpQuadTo:
			added = bezier(pen, p[0], p[1])
		case sfnt.SegmentOpCubeTo:
			added = bezier(pen, p[0], p[1], p[2])
		}
		path[len(path)-1] = append(path[len(path)-1], added...)
		pen = added[len(added)-1]
	}
	return path
}

// bezier flattens a curve of three or four control points, leaving out its start.
func bezier(controls ...paint.Point) []paint.Point {
	return paint.Trace(2*len(controls), func(t float64) paint.Point {
		var p [4]paint.Point
		for n := copy(p[:], controls) - 1; n > 0; n-- {
			for i := range n {
				p[i] = paint.Pt(p[i].X+(p[i+1].X-p[i].X)*t, p[i].Y+(p[i+1].Y-p[i].Y)*t)
			}
		}
		return p[0]
	})[1:]
}

func ems(length fixed.Int26_6) float64 { return float64(length) / float64(em) }
