package koreader

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/cfi"
	"github.com/alcove-library/alcove/internal/format/ebook"
)

// shareTolerance is how far KOReader's share of the pages may plausibly be from a share of the markup.
const shareTolerance = 0.1

// Book translates places in one EPUB, FB2 or MOBI file. It reads only the section that it is asked about.
type Book struct{ ebook.Contents }

// Open lists the sections of a book.
func Open(file io.ReaderAt, size int64) (Book, error) {
	contents, err := ebook.ReadContents(file, size)
	if err == nil && len(contents.Sections) == 0 {
		err = format.Damaged("the book has no text")
	}
	return Book{contents}, err
}

// Place is where KOReader says that it is.
type Place struct {
	XPointer string
	// Share is how much of the book lies before it, from 0 to 1.
	Share float64
	// SameCopy is true if KOReader is known to hold these very bytes.
	SameCopy bool
}

// CFI translates a place in an EPUB. It returns "" where the share is the better guide: in any
// other format, and where the XPointer has no section here, or one that is far from its share.
func (b Book) CFI(place Place) string {
	p, ok := parseXPointer(place.XPointer)
	if !ok || b.Container != "epub" || len(p.steps) < 2 || p.steps[1].name != "docfragment" {
		return ""
	}
	within := xpointer{p.steps[min(3, len(p.steps)):], p.offset}
	best, bestMarks, bestScore := -1, 0, -1
	for _, index := range b.sectionsNumbered(p.steps[1].index) {
		from, to := b.extent(index)
		near := !b.Sections[index].Linear || place.Share >= from-shareTolerance && place.Share <= to+shareTolerance
		section, err := b.tree(index)
		if err != nil || !near && !place.SameCopy {
			continue
		}
		marks, whole := section.marksBefore(within)
		score := 0
		if whole {
			score += 2
		}
		if near {
			score++
		}
		if score > bestScore {
			best, bestMarks, bestScore = index, marks, score
		}
	}
	if best < 0 {
		return ""
	}
	document, err := b.document(best)
	if err != nil {
		return ""
	}
	return cfi.Point{Section: b.Sections[best].Steps, Path: document.PathTo(bestMarks)}.String()
}

// sectionsNumbered returns the sections that a DocFragment may be. Every item of the spine is one,
// but in a book that was first opened before 2024, only those that are XHTML.
func (b Book) sectionsNumbered(number int) (indexes []int) {
	if number <= len(b.Sections) {
		indexes = append(indexes, number-1)
	}
	for i, section := range b.Sections {
		if section.MediaType != "application/xhtml+xml" {
			continue
		}
		if number--; number == 0 {
			indexes = append(indexes, i)
		}
	}
	return slices.Compact(indexes)
}

// XPointer translates a CFI or, where that is empty or not of this book, a share of the book.
func (b Book) XPointer(written string, share float64) (string, error) {
	index := -1
	point, err := cfi.Parse(written)
	if err == nil {
		index = slices.IndexFunc(b.Sections, func(s ebook.Section) bool { return slices.Equal(s.Steps, point.Section) })
	}
	if index < 0 {
		return b.xpointerAt(share)
	}
	document, err := b.document(index)
	section, treeErr := b.tree(index)
	if cmp.Or(err, treeErr) != nil {
		return b.bodyOf(index) + ".0", nil
	}
	return b.bodyOf(index) + section.pathTo(document.MarksBefore(point.Path)), nil
}

func (b Book) xpointerAt(share float64) (string, error) {
	index, within := 0, 0.0
	for i, passed, whole := 0, 0.0, weightOf(b.Sections); i < len(b.Sections) && passed <= share*whole; i++ {
		if weight := weightOf(b.Sections[i : i+1]); weight > 0 {
			index, within, passed = i, (share*whole-passed)/weight, passed+weight
		}
	}
	section, err := b.tree(index)
	switch {
	case err != nil:
		return "", err
	case b.Container == "epub":
		return b.bodyOf(index) + section.pathTo(int(within*float64(section.length))), nil
	case len(section.marked) == 0:
		return "", format.Damaged("the book has no text")
	}
	// The engine mends and adds to the text of these formats, so the paragraph is as near as is safe.
	n := section.nodeAt(int(within * float64(section.length)))
	for above := n.parent; above != nil && above != section.root; above = above.parent {
		if n.name == textStep || b.Container == "mobi" && above.name != "div" && above.name != "blockquote" {
			n = above
		}
	}
	if section.bodyImplied {
		return b.bodyOf(index) + "/body" + n.path() + ".0", nil
	}
	return b.bodyOf(index) + n.path() + ".0", nil
}

// weightOf measures sections as the web app does for its percentage.
func weightOf(sections []ebook.Section) (bytes float64) {
	for _, section := range sections {
		if section.Linear {
			bytes += float64(section.Size)
		}
	}
	return bytes
}

func (b Book) extent(index int) (from, to float64) {
	whole := max(weightOf(b.Sections), 1)
	return weightOf(b.Sections[:index]) / whole, weightOf(b.Sections[:index+1]) / whole
}

func (b Book) bodyOf(index int) string {
	switch b.Container {
	case "epub":
		return fmt.Sprintf("/body/DocFragment[%d]/body", index+1)
	case "fb2":
		return "/FictionBook/body"
	default:
		return "/html/body"
	}
}

func (b Book) tree(index int) (*tree, error) {
	text, err := b.Sections[index].Text()
	if err != nil {
		return nil, err
	}
	return parseBody(text, b.Container == "mobi")
}

func (b Book) document(index int) (*cfi.Document, error) {
	text, err := b.Sections[index].Text()
	if err != nil {
		return nil, err
	}
	return cfi.ParseDocument(text, b.Sections[index].MediaType)
}
