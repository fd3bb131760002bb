package cfi

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
)

// Unspoken stands in a Passage for each mark that a narrator passes over.
const Unspoken = '\ufffc'

// Passage is a paragraph, a heading or a line of verse.
type Passage struct {
	// Start counts the marks before it.
	Start   int
	Text    string
	Heading bool
}

func (n *node) note(attribute, value string) {
	switch LocalName(attribute) {
	case "id":
		n.id = value
	case "hidden":
		n.aside = true
	case "type", "role":
		for word := range strings.FieldsSeq(value) {
			switch strings.TrimPrefix(word, "doc-") {
			case "footnote", "footnotes", "endnote", "endnotes", "rearnote", "rearnotes", "noteref", "pagebreak", "toc", "landmarks", "index":
				n.aside = true
			}
		}
	}
}

func (n *node) isUnspoken() bool {
	isMark, _ := MarkOf(n.name)
	linksToNote := n.name == "sup" && n.child("a") != nil || n.name == "a" && n.child("sup") != nil
	return n.aside || isMark && n.end-n.start == 1 || linksToNote || n.name == "rt" || n.name == "rp"
}

func endsPassage(element string) bool {
	switch element {
	case "address", "article", "aside", "blockquote", "br", "caption", "center", "dd", "div", "dt", "figcaption", "figure", "footer",
		"h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "nav", "p", "pre", "section", "td", "th":
		return true
	}
	return false
}

// Passages returns the running text. Every mark from a passage's start to its end is one character of its text.
func (d *Document) Passages() (passages []Passage) {
	var text strings.Builder
	start := 0
	flush := func(next int, heading bool) {
		if next > start {
			passages = append(passages, Passage{start, text.String(), heading})
		}
		text.Reset()
		start = next
	}
	var walk func(n *node, heading bool)
	walk = func(n *node, heading bool) {
		if endsPassage(n.name) {
			flush(n.start, heading)
			heading = heading || len(n.name) == 2 && n.name[0] == 'h'
			defer flush(n.end, heading)
		}
		if n.isUnspoken() {
			text.WriteString(strings.Repeat(string(Unspoken), n.end-n.start))
			return
		}
		if isMark, _ := MarkOf(n.name); isMark {
			text.WriteRune(Unspoken)
		}
		text.Write(n.text)
		for _, child := range n.children {
			walk(child, heading)
		}
	}
	walk(d.root, false)
	flush(d.length, false)
	return passages
}

// Extents returns, for each element with an id, the marks before its start and its end.
func (d *Document) Extents() map[string][2]int {
	extents := map[string][2]int{}
	var walk func(n *node)
	walk = func(n *node) {
		if _, taken := extents[n.id]; n.id != "" && !taken {
			extents[n.id] = [2]int{n.start, n.end}
		}
		for _, child := range n.children {
			walk(child)
		}
	}
	walk(d.root)
	return extents
}

// PathAfter returns the place just after the last of so many marks. Where that is a picture, it stands for the place.
func (d *Document) PathAfter(marks int) Path {
	path := d.PathTo(marks - 1)
	n := d.root
	for _, step := range path.Steps {
		n = n.children[step-1]
	}
	offset := 0
	for _, r := range string(n.text) {
		if offset += utf16.RuneLen(r); offset > path.Offset {
			break
		}
	}
	return Path{path.Steps, offset}
}

// Through returns the CFI of the range from p to a later place in its section.
func (p Point) Through(end Path) string {
	shared := 0
	for shared < min(len(p.Steps), len(end.Steps))-1 && p.Steps[shared] == end.Steps[shared] {
		shared++
	}
	if shared == 0 {
		return p.String()
	}
	text := []byte(strings.TrimSuffix(Point{p.Section, Path{Steps: p.Steps[:shared]}}.String(), ")"))
	for _, path := range []Path{p.Path, end} {
		text = append(text, ',')
		for _, step := range path.Steps[shared:] {
			text = fmt.Appendf(text, "/%d", step)
		}
		if path.Steps[len(path.Steps)-1]%2 == 1 {
			text = fmt.Appendf(text, ":%d", path.Offset)
		}
	}
	return string(text) + ")"
}

// Key returns bytes that sort as places do in a book.
func (p Point) Key() (key []byte) {
	numbers := slices.Concat(p.Section, p.Steps)
	if len(p.Steps) > 0 && p.Steps[len(p.Steps)-1]%2 == 1 {
		numbers = append(numbers, p.Offset)
	}
	for _, number := range numbers {
		key = binary.BigEndian.AppendUint32(key, uint32(number))
	}
	return key
}
