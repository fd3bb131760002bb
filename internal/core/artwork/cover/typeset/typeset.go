// Package typeset sets short texts, such as titles, as large as a space allows
// and on evenly filled lines.
//
// It embeds fonts for Latin, Greek and Cyrillic, and turns to installed ones
// for Chinese, Japanese and Korean. Text that it cannot set properly comes out
// empty, never as boxes or unjoined letters. It is safe for concurrent use.
package typeset

import (
	"slices"

	"golang.org/x/image/font/sfnt"

	"github.com/alcove-library/alcove/internal/core/artwork/cover/paint"
)

// capHeight is the height of a capital in ems, near enough for every face.
const capHeight = 0.72

// Align places lines within their width.
type Align float64

// The usual alignments.
const (
	Left   Align = 0
	Centre Align = 0.5
	Right  Align = 1
)

// Style says how text is set.
type Style struct {
	Face Face
	// Size is the largest em to use, in canvas units. Text shrinks to fit, down
	// to Smallest, and past that is cut short with an ellipsis.
	Size, Smallest float64
	// Leading is the distance between baselines and Tracking the extra space
	// between letters, both in ems. Leading defaults to 1.1.
	Leading, Tracking float64
	Capitals          bool
	Align             Align
}

// Block is text that has been set. Its zero value is empty.
type Block struct {
	// Width is that of the widest line. Height runs from the top of the first
	// line's capitals to the last baseline.
	Width, Height float64

	run        run
	starts     []int
	size, room float64
	style      Style
}

// Fit sets text in a space of the given width and height.
func Fit(text string, style Style, width, height float64) Block {
	if style.Leading == 0 {
		style.Leading = 1.1
	}
	if style.Smallest == 0 {
		style.Smallest = style.Size / 4
	}
	glyphs := shape(text, style)
	if len(glyphs) == 0 {
		return Block{}
	}
	if slices.ContainsFunc(glyphs, func(g glyph) bool { return isWide(g.char) || g.char >= '가' && g.char <= '힣' }) {
		// These characters fill their em, where Latin letters leave room above and below.
		style.Leading = max(style.Leading, 1.2)
	}
	measure := width / style.Smallest
	lines := 1 + max(0, int((height/style.Smallest-capHeight)/style.Leading))
	r := newRun(glyphs, measure)
	if r.fill(lines, measure, 0) < len(glyphs) {
		ellipsis := shape("…", style)
		kept := r.fill(lines, measure, ellipsis[0].width+max(style.Tracking, 0))
		if kept > 0 {
			kept = r.trim(0, kept)
		}
		r = newRun(append(glyphs[:kept], ellipsis...), measure)
	}

	var best Block
	for _, starts := range r.balance(lines) {
		widest := 0.0
		for i := 1; i < len(starts); i++ {
			widest = max(widest, r.width(starts[i-1], starts[i]))
		}
		tall := capHeight + style.Leading*float64(len(starts)-2)
		// Another line must earn its place with clearly larger type.
		if size := min(style.Size, width/widest, height/tall); size > best.size*1.08 || best.size < style.Smallest && size > best.size {
			best = Block{Width: widest * size, Height: tall * size, run: r, starts: starts, size: size, room: width, style: style}
		}
	}
	return best
}

// Empty reports whether there is nothing to draw.
func (b Block) Empty() bool { return len(b.starts) == 0 }

// Lines returns the text as it was broken.
func (b Block) Lines() []string {
	var lines []string
	for i := 1; i < len(b.starts); i++ {
		var line []rune
		for _, g := range b.run.glyphs[b.starts[i-1]:b.run.trim(b.starts[i-1], b.starts[i])] {
			line = append(line, g.char)
		}
		lines = append(lines, string(line))
	}
	return lines
}

// Path returns the letters' outlines, with the top left of the space given to Fit at (x, y).
func (b Block) Path(x, y float64) paint.Path {
	var buffer sfnt.Buffer
	var path paint.Path
	for line := range len(b.starts) - 1 {
		start, end := b.starts[line], b.starts[line+1]
		left := x + float64(b.style.Align)*(b.room-b.size*b.run.width(start, end))
		baseline := y + b.size*(capHeight+b.style.Leading*float64(line))
		for i := start; i < end; i++ {
			offset := b.size * (b.run.offsets[i] - b.run.offsets[start])
			path = append(path, b.run.glyphs[i].outline(&buffer).Place(left+offset, baseline, b.size)...)
		}
	}
	return path
}
