package koreader

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/cfi"
)

// A node is an element or a text in the tree that crengine, KOReader's layout engine, builds. That is not a browser's
// tree: tags close only where they say so, a comment parts a text in two, and white space between blocks is gone.
type node struct {
	// name is textStep for a text.
	name     string
	parent   *node
	children []*node
	text     text
	// start counts the marks before it. See package cfi.
	start int
	// styled is true of an inline element that the book's style sheets may well make a block.
	styled bool
	// unsure is true of a text whose number depends on such an element.
	unsure bool
}

const textStep = "text()"

type tree struct {
	root *node
	// marked holds the texts that have marks and the elements that are one, in order.
	marked []*node
	length int
	// bodyImplied is true if something before the body has no place in a head, as the guide of most MOBI books.
	// Reading HTML, the engine opens a body for it, within which the real one then lies.
	bodyImplied bool
}

type builder struct {
	tree
	// impliedEnds is for HTML, in which some elements close without being told to.
	impliedEnds bool
	open        []*node
	// uncounted and preformatted are how many of the open elements make their contents so.
	uncounted, preformatted int
}

// parseBody returns the tree of a document's first body, which is empty if there is none.
func parseBody(document string, impliedEnds bool) (*tree, error) {
	b := builder{tree: tree{root: &node{name: "body"}}, impliedEnds: impliedEnds}
	tokens := html.NewTokenizer(strings.NewReader(document))
	tokens.AllowCDATA(true)
	for begun := false; !begun || len(b.open) > 0; {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			b.closeFrom(0)
			return &b.tree, nil
		case html.StartTagToken, html.SelfClosingTagToken:
			tag := tokens.Token()
			name := cfi.LocalName(tag.Data)
			if kind == html.SelfClosingTagToken || name != "script" && name != "style" {
				tokens.NextIsNotRawText()
			}
			if begun {
				b.start(name, tag.Attr, kind == html.SelfClosingTagToken)
			} else if begun = name == "body"; begun {
				b.open = []*node{b.root}
			} else if impliedEnds && !belongsInHead(name) {
				b.bodyImplied = true
			}
		case html.EndTagToken:
			name, _ := tokens.TagName()
			b.end(cfi.LocalName(string(name)))
		case html.TextToken:
			if begun {
				b.addText(string(tokens.Raw()))
			}
		}
		if len(b.open) > format.MaxNesting {
			return nil, format.OverLimit("elements may be nested %d deep", format.MaxNesting)
		}
	}
	return &b.tree, nil
}

func (b *builder) add(n *node, marks int) {
	n.parent, n.start = b.open[len(b.open)-1], b.length
	if b.uncounted > 0 {
		return
	}
	b.length += marks
	if n.name == textStep && !holdsText(n.parent.name) {
		return
	}
	if n.parent.children = append(n.parent.children, n); marks > 0 {
		b.marked = append(b.marked, n)
	}
}

func (b *builder) start(name string, attributes []html.Attribute, empty bool) {
	if b.impliedEnds {
		if isBlock(name) {
			b.end("p")
		}
		empty = empty || name == "br" || name == "hr" || name == "img" || name == "pagebreak"
	}
	isMark, closed := cfi.MarkOf(name)
	n := &node{name: name}
	n.styled = !isBlock(name) && (isMark || slices.ContainsFunc(attributes, func(a html.Attribute) bool { return a.Key == "class" || a.Key == "style" }))
	if isMark {
		b.add(n, 1)
	} else {
		b.add(n, 0)
	}
	if b.open = append(b.open, n); closed {
		b.uncounted++
	}
	if isPreformatted(name) {
		b.preformatted++
	}
	if empty {
		b.closeFrom(len(b.open) - 1)
	}
}

// end closes the nearest open element of that name, with all that are open in it.
func (b *builder) end(name string) {
	for depth, n := range slices.Backward(b.open) {
		if n.name == name {
			b.closeFrom(depth)
			return
		}
	}
}

func (b *builder) closeFrom(depth int) {
	for _, n := range b.open[depth:] {
		if _, closed := cfi.MarkOf(n.name); closed {
			b.uncounted--
		}
		if isPreformatted(n.name) {
			b.preformatted--
		}
		n.dropIdleSpace()
	}
	b.open = b.open[:depth]
}

func (b *builder) addText(raw string) {
	t := text{preformatted: b.preformatted > 0}
	if raw, t.literal = strings.CutPrefix(raw, "<![CDATA["); t.literal {
		raw = strings.TrimSuffix(raw, "]]>")
	}
	if parent := b.open[len(b.open)-1]; len(parent.children) == 0 && (parent.name == "pre" || parent.name == "textarea") {
		raw, t.afterNewline = strings.CutPrefix(strings.TrimPrefix(raw, "\r"), "\n")
	}
	for raw != "" {
		t.raw, raw = cutLongText(raw)
		b.add(&node{name: textStep, text: t}, t.marksBefore(endOfText))
	}
}

// dropIdleSpace removes the texts of white space alone that would not be drawn.
func (n *node) dropIdleSpace() {
	mixed := slices.ContainsFunc(n.children, func(c *node) bool { return isBlock(c.name) })
	var kept []*node
	unsure := false
	for i := 0; i < len(n.children); {
		if c := n.children[i]; !c.isSpace() {
			c.unsure = unsure && c.name == textStep
			kept, i = append(kept, c), i+1
			continue
		}
		from := i
		for i < len(n.children) && n.children[i].isSpace() {
			i++
		}
		first, last := from == 0, i == len(n.children)
		byBlock := !first && isBlock(n.children[from-1].name) || !last && isBlock(n.children[i].name)
		if atEdge := isBlock(n.name) && (first || last && mixed); !byBlock && !atEdge {
			kept = append(kept, n.children[from:i]...)
			unsure = unsure || first && n.styled || !first && n.children[from-1].styled || !last && n.children[i].styled
		}
	}
	n.children = kept
}

func (n *node) isSpace() bool { return n.name == textStep && !n.text.preformatted && n.text.isBlank() }

// isBlock goes by the engine's own style sheet. The book's are not read.
func isBlock(name string) bool {
	switch name {
	case "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dir", "div", "dl", "dt",
		"fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hgroup", "hr",
		"legend", "li", "main", "menu", "nav", "ol", "p", "pre", "section", "summary", "table", "tbody", "td", "tfoot", "th",
		"thead", "title", "tr", "ul":
		return true
	}
	return false
}

func belongsInHead(name string) bool {
	return slices.Contains([]string{"html", "head", "title", "meta", "link", "base", "style", "script"}, name)
}

func isPreformatted(name string) bool {
	return name == "pre" || name == "textarea" || name == "listing" || name == "xmp"
}

func holdsText(name string) bool {
	switch name {
	case "table", "thead", "tbody", "tfoot", "tr", "colgroup", "col", "img", "image", "embed", "input", "link", "meta",
		"annotation", "epigraph", "poem", "stanza":
		return false
	}
	return true
}
