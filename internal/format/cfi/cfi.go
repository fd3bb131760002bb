// Package cfi reads and writes EPUB Canonical Fragment Identifiers, and finds
// what they point at in a section as the web app's reader lays it out.
//
// Apart from any markup, a place in a section is a count of the marks before it.
// A mark is a character that is not white space, or a picture. Two programs that
// build different trees from one section still agree on that count, so it is what
// other kinds of position are translated to and from.
package cfi

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// ErrMalformed means that a text is not a CFI.
var ErrMalformed = errors.New("that is not an EPUB CFI")

// Point is a place in a book.
type Point struct {
	// Section is the steps through the package document to an item of the spine.
	Section []int
	Path
}

// Path is a place in a section. Its zero value is the start.
type Path struct {
	// Steps lead down from the root element. Even ones are elements, and odd ones the text between them.
	Steps []int
	// Offset is in UTF-16 code units, and applies where the last step is odd.
	Offset int
}

// Parse reads a CFI. Of a range it gives the start. Assertions, and offsets in time or space, are passed over.
func Parse(text string) (p Point, err error) {
	inner, opened := strings.CutPrefix(text, "epubcfi(")
	inner, closed := strings.CutSuffix(inner, ")")
	if !opened || !closed {
		return p, ErrMalformed
	}
	parent, ends, _ := strings.Cut(withoutAssertions(inner), ",")
	start, _, _ := strings.Cut(ends, ",")
	whole := parent + start
	if i := strings.IndexAny(whole, "~@"); i >= 0 {
		whole = whole[:i]
	}
	whole, offset, hasOffset := strings.Cut(whole, ":")
	section, within, _ := strings.Cut(whole, "!")
	// A second indirection leads into an embedded document, for which its element stands.
	within, _, embedded := strings.Cut(within, "!")
	if p.Section, err = parseSteps(section); err != nil || len(p.Section) == 0 {
		return Point{}, ErrMalformed
	}
	if p.Steps, err = parseSteps(within); err == nil && hasOffset && !embedded {
		p.Offset, err = parseNumber(offset)
	}
	if err != nil {
		return Point{}, ErrMalformed
	}
	return p, nil
}

func withoutAssertions(text string) string {
	var plain strings.Builder
	inside := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '^':
			i++
		case c == '[' || c == ']':
			inside = c == '['
		case !inside:
			plain.WriteByte(c)
		}
	}
	return plain.String()
}

func parseSteps(text string) (steps []int, err error) {
	parts := strings.Split(text, "/")
	if parts[0] != "" {
		return nil, ErrMalformed
	}
	for _, part := range parts[1:] {
		step, err := parseNumber(part)
		if err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func parseNumber(text string) (int, error) {
	number, err := strconv.ParseUint(text, 10, 31)
	return int(number), err
}

// String returns the CFI.
func (p Point) String() string {
	text := []byte("epubcfi(")
	for _, step := range p.Section {
		text = fmt.Appendf(text, "/%d", step)
	}
	for i, step := range p.Steps {
		if i == 0 {
			text = append(text, '!')
		}
		if text = fmt.Appendf(text, "/%d", step); i == len(p.Steps)-1 && step%2 == 1 {
			text = fmt.Appendf(text, ":%d", p.Offset)
		}
	}
	return string(text) + ")"
}
