package typeset

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// run is a text with the places at which a line may start.
type run struct {
	glyphs []glyph
	// offsets holds the left edge of each glyph.
	offsets []float64
	// starts holds indexes into glyphs, and ends with their count.
	starts []int
}

// newRun allows a break inside a word only where the word is wider than widest ems.
func newRun(glyphs []glyph, widest float64) run {
	r := run{glyphs: glyphs, offsets: make([]float64, len(glyphs))}
	for i := 1; i < len(glyphs); i++ {
		r.offsets[i] = r.offsets[i-1] + glyphs[i-1].width + glyphs[i-1].gap
	}
	word := 0
	for i := 1; i <= len(glyphs); i++ {
		if i < len(glyphs) && !mayBreak(glyphs[i-1].char, glyphs[i].char) {
			continue
		}
		r.starts = append(r.starts, word)
		if r.width(word, i) > widest {
			for inside := word + 1; inside < i-1; inside++ {
				r.starts = append(r.starts, inside)
			}
		}
		word = i
	}
	r.starts = append(r.starts, len(glyphs))
	return r
}

func mayBreak(before, after rune) bool {
	switch {
	case after == ' ' || strings.ContainsRune("-–—/,.:;!?…、。，！？：・ー々ぁぃぅぇぉゃゅょっァィゥェォャュョッ", after) || unicode.Is(unicode.Pe, after):
		return false
	case unicode.Is(unicode.Ps, before):
		return false
	}
	return strings.ContainsRune(" -–—/_、。，：・", before) || isWide(before) || isWide(after)
}

// trim returns end, moved back over a space.
func (r run) trim(start, end int) int {
	if end-1 > start && r.glyphs[end-1].char == ' ' {
		return end - 1
	}
	return end
}

func (r run) width(start, end int) float64 {
	last := r.trim(start, end) - 1
	return r.offsets[last] - r.offsets[start] + r.glyphs[last].width
}

// balance returns the most even way to make one line, two lines and so on up to
// most, each as the starts of its lines followed by the end of the text.
func (r run) balance(most int) [][]int {
	type way struct {
		cost   float64
		starts []int
	}
	best := make([]way, len(r.starts))
	for i := range best {
		best[i].cost = math.Inf(1)
	}
	best[0] = way{0, []int{0}}
	var ways [][]int
	for range min(most, len(r.starts)-1) {
		for end := len(r.starts) - 1; end >= 0; end-- {
			cost, from := math.Inf(1), 0
			for start := range end {
				// A high power makes the widest line count for most, as it sets the size.
				w := r.width(r.starts[start], r.starts[end])
				if c := best[start].cost + w*w*w*w; c < cost {
					cost, from = c, start
				}
			}
			best[end] = way{cost, append(slices.Clip(best[from].starts), r.starts[end])}
		}
		ways = append(ways, best[len(best)-1].starts)
	}
	return ways
}

// fill returns how many glyphs fit on lines of at most width, leaving spare room on the last.
func (r run) fill(lines int, width, spare float64) int {
	at := 0
	for line := range lines {
		if line == lines-1 {
			width -= spare
		}
		start := r.starts[at]
		for at+1 < len(r.starts) && r.width(start, r.starts[at+1]) <= width {
			at++
		}
	}
	return r.starts[at]
}
