package cfi

import (
	"strings"
)

// Block is a heading, a paragraph, or other text that stands on lines of its own.
type Block struct {
	// Text has U+FFFC for a picture, so that its marks are the section's.
	Text string
	// Marks is how many come before it.
	Marks int
	// Heading is 1 to 6, or 0 for other text.
	Heading int
	// Linked is true if it is a link, or mostly so, as an entry of the contents is.
	Linked bool
}

// Blocks returns the section's text in reading order.
func (d *Document) Blocks() (blocks []Block) {
	var text strings.Builder
	var open Block
	marks, linked := 0, 0
	finish := func() {
		if marks > open.Marks {
			open.Text, open.Linked = text.String(), 2*linked > marks-open.Marks
			blocks = append(blocks, open)
		}
		text.Reset()
		open, linked = Block{Marks: marks}, 0
	}
	var walk func(n *node, heading int, inLink bool)
	walk = func(n *node, heading int, inLink bool) {
		if len(n.name) == 2 && n.name[0] == 'h' && n.name[1] >= '1' && n.name[1] <= '6' {
			heading = int(n.name[1] - '0')
		}
		apart := standsApart(n.name)
		if apart {
			finish()
		}
		if isMark, _ := MarkOf(n.name); isMark {
			text.WriteRune('\ufffc')
			marks++
		} else if n.name == "br" {
			text.WriteByte('\n')
		} else if text.Write(n.text); n.name == "" && n.end > n.start {
			if marks, open.Heading = n.end, heading; inLink {
				linked += n.end - n.start
			}
		}
		for _, child := range n.children {
			walk(child, heading, inLink || n.name == "a" || n.name == "nav")
		}
		if apart {
			finish()
		}
	}
	if body := d.root.child("body"); body != nil {
		walk(body, 0, false)
	}
	return blocks
}

func standsApart(element string) bool {
	switch element {
	case "body", "section", "article", "aside", "nav", "header", "footer", "div", "p", "blockquote", "pre", "hr",
		"h1", "h2", "h3", "h4", "h5", "h6", "li", "dt", "dd", "td", "th", "figcaption":
		return true
	}
	return false
}
