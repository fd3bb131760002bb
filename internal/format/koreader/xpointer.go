package koreader

import (
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// xpointer is a place such as /body/DocFragment[3]/body/div/p[7]/text()[2].15.
type xpointer struct {
	steps []step
	// offset counts code points in a text, and children in an element.
	offset int
}

// A step leads to the child that is the index-th of its name, from 1.
type step struct {
	name  string
	index int
}

var (
	offsetPattern = regexp.MustCompile(`\.(\d{1,9})$`)
	stepPattern   = regexp.MustCompile(`^([^\[\]]+)(?:\[([1-9]\d{0,8})\])?$`)
)

func parseXPointer(written string) (p xpointer, ok bool) {
	if offset := offsetPattern.FindStringSubmatch(written); offset != nil {
		p.offset, _ = strconv.Atoi(offset[1]) // the pattern admits only what fits
		written = strings.TrimSuffix(written, offset[0])
	}
	if written, ok = strings.CutPrefix(written, "/"); !ok {
		return p, false
	}
	for part := range strings.SplitSeq(written, "/") {
		match := stepPattern.FindStringSubmatch(part)
		if match == nil {
			return p, false
		}
		index, _ := strconv.Atoi(match[2]) // it is left out for an only child
		p.steps = append(p.steps, step{strings.ToLower(match[1]), max(index, 1)})
	}
	return p, true
}

// marksBefore follows steps from the body. Where one leads nowhere, the last element reached stands for the place, which is then not whole.
func (t *tree) marksBefore(p xpointer) (marks int, whole bool) {
	n := t.root
	for _, s := range p.steps {
		children := n.named(s.name)
		if s.name == "autoboxing" {
			children = n.boxes()
		}
		if s.index > len(children) {
			return n.start, false
		}
		n = children[s.index-1]
	}
	switch {
	case n.name == textStep:
		return n.start + n.text.marksBefore(p.offset), true
	case p.offset > 0 && len(n.children) > 0:
		return n.children[min(p.offset, len(n.children)-1)].start, true
	}
	return n.start, true
}

func (n *node) named(name string) []*node {
	return slices.DeleteFunc(slices.Clone(n.children), func(c *node) bool { return c.name != name })
}

// boxes returns the elements in which the engine wraps each run of inline content that stands among
// blocks. They are in the XPointers of books that were first opened before 2020.
func (n *node) boxes() (boxes []*node) {
	var box *node
	for _, child := range n.children {
		if isBlock(child.name) {
			box = nil
			continue
		}
		if box == nil {
			box = &node{start: child.start}
			boxes = append(boxes, box)
		}
		box.children = append(box.children, child)
	}
	return boxes
}

// nodeAt returns the node that holds the mark with so many before it, or the nearest earlier one.
func (t *tree) nodeAt(marks int) *node {
	if after := sort.Search(len(t.marked), func(i int) bool { return t.marked[i].start > marks }); after > 0 {
		return t.marked[after-1]
	}
	return t.root
}

// pathTo returns the end of an XPointer, from below the body, for the mark that has so many before it.
// KOReader takes one that leads nowhere as the first page, so a text whose number is unsure gives way to the inline element before it.
func (t *tree) pathTo(marks int) string {
	n := t.nodeAt(marks)
	if n.unsure {
		siblings := n.parent.children
		for _, before := range slices.Backward(siblings[:slices.Index(siblings, n)]) {
			if isBlock(before.name) {
				break
			} else if before.name != textStep {
				return before.path() + ".0"
			}
		}
	}
	return fmt.Sprintf("%s.%d", n.path(), n.text.offsetOf(marks-n.start))
}

func (n *node) path() string {
	if n.parent == nil {
		return ""
	}
	if alike := n.parent.named(n.name); len(alike) > 1 {
		return fmt.Sprintf("%s/%s[%d]", n.parent.path(), n.name, slices.Index(alike, n)+1)
	}
	return n.parent.path() + "/" + n.name
}
