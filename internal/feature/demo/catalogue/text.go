package catalogue

import (
	_ "embed"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format/synth"
)

// Both texts have a paragraph a line, and open each chapter with "# ".
var (
	//go:embed text/story.txt
	storyText string
	//go:embed text/journey.txt
	journeyText string
)

// Lore is the lore file of Story's Universe.
//
//go:embed text/story.lore.json
var Lore string

// Chapters returns the book's text. Story has its own. The others share the
// incidents of one journey, in an order set by seed and under their own names.
func (b Book) Chapters(seed uint64) []synth.Chapter {
	if b.Title == Story {
		return parseChapters(storyText)
	}
	names := strings.NewReplacer("HERO", b.Hero, "COMPANION", b.Companion, "TOWN", b.Town)
	chapters := parseChapters(names.Replace(journeyText))
	middle := chapters[1 : len(chapters)-1]
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(middle), func(i, j int) { middle[i], middle[j] = middle[j], middle[i] })
	return chapters
}

// ChapterTitles returns the chapters in each part of the recording, which are those of the ebook if there is one.
func (a Audiobook) ChapterTitles(seed uint64) [][]string {
	titles := []string{"Chapter One", "Chapter Two", "Chapter Three", "Chapter Four"}
	if slices.ContainsFunc(Books(), func(b Book) bool { return b.Title == a.Title }) {
		titles = nil
		for _, chapter := range a.Chapters(seed) {
			titles = append(titles, chapter.Title)
		}
	}
	return slices.Collect(slices.Chunk(titles, (len(titles)+a.Parts-1)/a.Parts))
}

func parseChapters(text string) []synth.Chapter {
	var chapters []synth.Chapter
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if title, ok := strings.CutPrefix(line, "# "); ok {
			chapters = append(chapters, synth.Chapter{Title: title})
		} else if line != "" {
			last := &chapters[len(chapters)-1]
			last.Paragraphs = append(last.Paragraphs, line)
		}
	}
	return chapters
}
