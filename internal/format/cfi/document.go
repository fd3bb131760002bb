package cfi

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf16"
)

// IsMark reports whether a character counts as a mark.
func IsMark(r rune) bool { return r > ' ' && r != '\ufeff' && !unicode.IsSpace(r) }

// MarkOf says whether an element is itself a mark, and whether what it holds is left uncounted.
func MarkOf(element string) (isMark, closed bool) {
	switch element {
	case "img":
		return true, false // where its tag is left open, some parsers put the text that follows in it
	case "svg", "math", "video", "audio", "object", "iframe":
		return true, true
	case "script", "style", "template", "noscript", "noembed", "noframes":
		return false, true
	}
	return false, false
}

// LocalName returns a tag's name as MarkOf takes it: in lower case, with no prefix.
func LocalName(tag string) string { return strings.ToLower(tag[strings.LastIndexByte(tag, ':')+1:]) }

// A node is an element, or all the text between two.
type node struct {
	name   string
	text   []byte
	parent *node
	step   int
	// children are text and elements by turns, starting and ending with text, so that each stands at its step less one.
	children []*node
	// start and end count the marks before its beginning and its end.
	start, end int
	id         string
	// aside is true of a note, its marker, a page number and whatever else is no part of the running text.
	aside bool
}

func (n *node) addElement(name string) *node {
	element := &node{name: LocalName(name), parent: n, step: len(n.children) + 1}
	element.children = []*node{{parent: element, step: 1}}
	n.children = append(n.children, element, &node{parent: n, step: element.step + 1})
	return element
}

func (n *node) addText(text []byte) {
	last := n.children[len(n.children)-1]
	last.text = append(last.text, text...)
}

func (n *node) child(name string) *node {
	if i := slices.IndexFunc(n.children, func(c *node) bool { return c.name == name }); i >= 0 {
		return n.children[i]
	}
	return nil
}

// Document is one section of a book.
type Document struct {
	root *node
	// marked holds the texts that have marks and the elements that are one, in order.
	marked []*node
	length int
}

func newDocument(root *node) *Document {
	d := &Document{root: root}
	for _, n := range root.children {
		if n.name == "body" {
			d.count(n)
		} else {
			*n = node{name: n.name, start: d.length, end: d.length}
		}
	}
	return d
}

func (d *Document) count(n *node) {
	n.start = d.length
	isMark, closed := MarkOf(n.name)
	if isMark {
		d.length++
	}
	for _, r := range string(n.text) {
		if IsMark(r) {
			d.length++
		}
	}
	if d.length > n.start {
		d.marked = append(d.marked, n)
	}
	if closed {
		n.children = nil
	}
	for _, child := range n.children {
		d.count(child)
	}
	n.end = d.length
}

// Len returns the number of marks.
func (d *Document) Len() int { return d.length }

// MarksBefore returns the number of marks before a place. Where a step leads nowhere, the last element reached stands for it.
func (d *Document) MarksBefore(path Path) int {
	n := d.root
	for _, step := range path.Steps {
		switch {
		case n.children != nil && step == len(n.children)+1: // the step that means "after the last child"
			return n.end
		case step < 1 || step > len(n.children):
			return n.start
		}
		n = n.children[step-1]
	}
	marks, offset := n.start, 0
	for _, r := range string(n.text) {
		if offset += utf16.RuneLen(r); offset > path.Offset {
			break
		}
		if IsMark(r) {
			marks++
		}
	}
	return marks
}

// PathTo returns the place of the mark that has so many before it, or of the last.
func (d *Document) PathTo(marks int) (path Path) {
	if d.length == 0 {
		return path
	}
	marks = min(max(marks, 0), d.length-1)
	n := d.marked[sort.Search(len(d.marked), func(i int) bool { return d.marked[i].start > marks })-1]
	marks -= n.start
	for _, r := range string(n.text) {
		if IsMark(r) {
			if marks--; marks < 0 {
				break
			}
		}
		path.Offset += utf16.RuneLen(r)
	}
	for ; n != d.root; n = n.parent {
		path.Steps = append(path.Steps, n.step)
	}
	slices.Reverse(path.Steps)
	return path
}
