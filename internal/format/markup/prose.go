package markup

import (
	"strings"

	"github.com/alcove-library/alcove/internal/format/field"
)

// maxProseBytes is far more than any description needs.
const maxProseBytes = 1 << 20

// Prose returns a description as plain paragraphs, whether the element holds
// plain text, HTML elements, or HTML that was escaped.
func (e *Element) Prose() string {
	if e == nil {
		return ""
	}
	content := e.content[:min(len(e.content), maxProseBytes)]
	if len(e.Children) > 0 {
		return fromHTML(content)
	}
	return PlainText(characters(content))
}

// PlainText returns text, which may or may not be HTML, as plain paragraphs.
func PlainText(text string) string {
	text = text[:min(len(text), maxProseBytes)]
	for next := range tokens(text) {
		// A start tag alone proves nothing: it may be words in angle brackets.
		if next.kind == endTag || next.kind == emptyTag || next.name == "br" || next.name == "p" {
			return fromHTML(text)
		}
	}
	return field.Paragraphs(unwrap(field.UnixLines(Unescape(text))))
}

// unwrap joins the lines that an XML formatter broke, which it also indented.
func unwrap(text string) string {
	var joined strings.Builder
	afterWords := false
	for line := range strings.SplitSeq(text, "\n") {
		words := strings.TrimSpace(line) != ""
		if wrapped := afterWords && words && (line[0] == ' ' || line[0] == '\t'); !wrapped {
			joined.WriteByte('\n')
		}
		joined.WriteString(line)
		afterWords = words
	}
	return joined.String()
}

func fromHTML(html string) string {
	var text strings.Builder
	hiddenBy := ""
	for next := range tokens(html) {
		switch {
		case hiddenBy != "":
			if next.kind == endTag && next.name == hiddenBy {
				hiddenBy = ""
			}
		case next.kind == escapedText:
			text.WriteString(strings.Map(flatten, Unescape(next.body)))
		case next.kind == literalText:
			text.WriteString(strings.Map(flatten, next.body))
		case next.kind == startTag && (next.name == "script" || next.name == "style" || next.name == "head"):
			hiddenBy = next.name
		default:
			text.WriteString(breakAt(next))
		}
	}
	return field.Paragraphs(text.String())
}

func flatten(r rune) rune {
	if r == '\n' || r == '\r' {
		return ' '
	}
	return r
}

// breakAt returns the white space that a tag of HTML or FictionBook stands for.
func breakAt(tag token) string {
	switch tag.name {
	case "p", "div", "blockquote", "ul", "ol", "dl", "table", "hr", "section", "pre",
		"h1", "h2", "h3", "h4", "h5", "h6", "empty-line", "subtitle", "stanza":
		return "\n\n"
	case "br", "li", "tr", "dt", "dd", "v":
		if tag.kind != endTag {
			return "\n"
		}
	case "td", "th":
		return " "
	}
	return ""
}
