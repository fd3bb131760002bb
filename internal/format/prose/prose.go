// Package prose cuts an EPUB into the sentences that a narrator would read, each with its place.
package prose

import (
	"path"
	"regexp"
	"strings"

	"github.com/alcove-library/alcove/internal/format/cfi"
	"github.com/alcove-library/alcove/internal/format/ebook"
)

// Sentence is a sentence, a heading, a line of verse, or a clause of a very long sentence.
type Sentence struct {
	// Section is an index into the spine. From and To count the marks there before its start and its end.
	Section, From, To int
	// CFI is its range, and EndKey the cfi.Point.Key of its end.
	CFI    string
	EndKey []byte
	// Percent is how much of the book lies before it, measured as the web app's reader does.
	Percent float64
	// Text is what is said.
	Text string
	// Extra is true in the front and back matter that audiobooks leave out as a rule.
	Extra bool
}

// extraMatter finds such matter by its heading or its file's name, which is in English in books of many languages.
var extraMatter = regexp.MustCompile(`(?i)^[\d\W_]*(?:` +
	`(?:(?:table of )?contents|toc|copyright|imprint|colophon|uncopyright|(?:end|foot)?notes|index|references|sources)[\d\W_]*$|` +
	`(?:select(?:ed)? )?bibliography|glossary|appendi[xc]|acknowledge?ment|about the (?:author|publisher)|also by|further reading|` +
	`(?:an )?excerpt|the full project gutenberg)`)

// Read returns the sentences in reading order. Notes, and sections that are read out of turn, are left out.
func Read(book ebook.Contents) (all []Sentence, err error) {
	for index, section := range book.Sections {
		if !section.Linear {
			continue
		}
		page, err := Open(book, index)
		if err != nil {
			return nil, err
		}
		// A book that was made from a web page has all its text in files called "index".
		name := strings.TrimSuffix(path.Base(section.Link), path.Ext(section.Link))
		headed, named := false, !strings.HasPrefix(name, "index") && extraMatter.MatchString(name)
		for _, passage := range page.Passages() {
			// Such a heading holds until the next, which in a book of one file may be a chapter's.
			if passage.Heading {
				headed = extraMatter.MatchString(spoken(passage.Text))
			}
			for _, piece := range split(passage) {
				sentence := page.Sentence(piece.from, piece.to)
				sentence.Text, sentence.Extra = piece.text, named || headed
				all = append(all, sentence)
			}
		}
	}
	return all, nil
}

// Page is one section of a book, parsed.
type Page struct {
	*cfi.Document
	index int
	steps []int
	// before and share are percentages of the book.
	before, share float64
}

// Open parses a section.
func Open(book ebook.Contents, index int) (Page, error) {
	page, whole := Page{index: index, steps: book.Sections[index].Steps}, 0.0
	for i, section := range book.Sections {
		if i == index {
			page.before = whole
		}
		if section.Linear {
			whole += float64(section.Size)
		}
	}
	page.before, page.share = 100*page.before/max(whole, 1), 100*float64(book.Sections[index].Size)/max(whole, 1)
	text, err := book.Sections[index].Text()
	if err == nil {
		page.Document, err = cfi.ParseDocument(text, book.Sections[index].MediaType)
	}
	return page, err
}

// Sentence returns the place of the text between two counts of marks.
func (p Page) Sentence(from, to int) Sentence {
	end := p.PathAfter(to)
	return Sentence{
		Section: p.index, From: from, To: to,
		CFI:     cfi.Point{Section: p.steps, Path: p.PathTo(from)}.Through(end),
		EndKey:  cfi.Point{Section: p.steps, Path: end}.Key(),
		Percent: min(p.before+p.share*float64(from)/float64(max(p.Len(), 1)), 100),
	}
}
