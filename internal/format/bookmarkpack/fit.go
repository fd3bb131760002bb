package bookmarkpack

import (
	"cmp"
	"math"

	"github.com/alcove-library/alcove/internal/platform/fold"
)

// Two cuts are the same if their lengths differ by no more than the larger of these.
const sameCutSeconds, sameCutShare = 2, 0.002

// Likeness is how sure it is that two titles are one.
type Likeness int

// The degrees of it.
const (
	// Different titles have different ids in one catalogue.
	Different Likeness = iota
	// Unknown titles share no catalogue, and their names differ.
	Unknown
	Same
)

// Compare goes by ids and, only where the two share no catalogue, by name and year.
func (t Title) Compare(other Title) Likeness {
	likeness := Unknown
	for catalogue, id := range t.IDs {
		if theirs := other.IDs[catalogue]; theirs != "" && id != "" {
			if theirs != id {
				return Different
			}
			likeness = Same
		}
	}
	if t.Year == other.Year && fold.Key(t.Name) == fold.Key(other.Name) {
		return Same
	}
	return likeness
}

// Cut is one version of a title.
type Cut struct {
	// Seconds is zero if it is not known.
	Seconds  float64
	Edition  string
	Chapters []Chapter
}

// Chapter runs until the next one starts.
type Chapter struct {
	Name  string
	Start float64
}

// ChapterAt returns the chapter that a second is in, or none.
func (c Cut) ChapterAt(second float64) (found Chapter) {
	for _, chapter := range c.Chapters {
		if chapter.Start <= second {
			found = chapter
		}
	}
	return found
}

// IsFor reports whether the pack was made on this cut.
func (p Pack) IsFor(c Cut) bool {
	if p.RunningSeconds == 0 || c.Seconds == 0 {
		return fold.Key(p.Edition) == fold.Key(c.Edition)
	}
	return math.Abs(p.RunningSeconds-c.Seconds) <= max(sameCutSeconds, sameCutShare*c.Seconds)
}

// Fit returns the bookmarks as they fall in a cut. On another cut than the
// pack's, each keeps its offset within the chapter of the same name. Any that has
// no such chapter, or would run out of it or of the cut, is left out.
func (p Pack) Fit(c Cut) (fitted []Bookmark) {
	length := cmp.Or(c.Seconds, math.Inf(1))
	for _, b := range p.Bookmarks {
		limit := length
		if !p.IsFor(c) {
			i := p.counterpart(b, c)
			if i < 0 {
				continue
			}
			if i+1 < len(c.Chapters) {
				limit = c.Chapters[i+1].Start
			}
			b = b.shifted(c.Chapters[i].Start - b.ChapterStart)
		}
		if b.End != nil {
			b.End = new(min(*b.End, length))
		}
		if b.Seconds < limit {
			fitted = append(fitted, b)
		}
	}
	return fitted
}

func (b Bookmark) shifted(by float64) Bookmark {
	b.Seconds, b.ChapterStart = b.Seconds+by, b.ChapterStart+by
	if b.End != nil {
		b.End = new(*b.End + by)
	}
	return b
}

// counterpart returns the index of a bookmark's chapter, or -1. Of several with
// one name, it takes that which is most nearly as far through the title.
func (p Pack) counterpart(b Bookmark, c Cut) int {
	expected := b.ChapterStart
	if p.RunningSeconds > 0 && c.Seconds > 0 {
		expected *= c.Seconds / p.RunningSeconds
	}
	best, name := -1, fold.Key(b.Chapter)
	for i, chapter := range c.Chapters {
		if name != "" && fold.Key(chapter.Name) == name && (best < 0 || math.Abs(chapter.Start-expected) < math.Abs(c.Chapters[best].Start-expected)) {
			best = i
		}
	}
	return best
}
