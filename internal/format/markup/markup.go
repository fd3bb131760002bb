// Package markup reads XML and HTML as they are found in real collections: in
// any encoding and letter case, with bare ampersands, undeclared entities and
// unclosed tags, all of which encoding/xml refuses. It keeps to the limits of
// package format, never expands a declared entity and never opens another file.
package markup

import (
	"bytes"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/charset"
	"github.com/alcove-library/alcove/internal/format/field"
)

// maxElements leaves room for a book that lists every entry of the largest archive twice.
const maxElements = 3 * format.MaxArchiveEntries

// Element is one element of a document. Names are asked for in lower case and
// without a namespace prefix. A nil Element is an empty one, so lookups chain.
type Element struct {
	Name     string
	Children []*Element
	// Unfinished is set when the document ends before the element does.
	Unfinished bool

	attributes string
	content    string
}

// Decode returns the text of a document, or an error if it is over the size limit.
// A declared encoding is believed only where the bytes are not Unicode, since
// editors save files anew without changing the declaration.
func Decode(b []byte) (string, error) {
	if len(b) > format.MaxDocumentBytes {
		return "", TooLarge()
	}
	declaration, _, _ := bytes.Cut(b[:min(len(b), 200)], []byte("?>"))
	if declaration = bytes.TrimSpace(declaration); bytes.HasPrefix(declaration, []byte("<?")) && !utf8.Valid(b) {
		if declared, err := htmlindex.Get(attribute(string(declaration), "encoding")); err == nil {
			if name, _ := htmlindex.Name(declared); !strings.HasPrefix(name, "utf-") {
				if text, err := declared.NewDecoder().Bytes(b); err == nil {
					return string(text), nil
				}
			}
		}
	}
	return charset.Decode(b), nil
}

// TooLarge returns the error for a document of more than format.MaxDocumentBytes.
func TooLarge() error {
	return format.OverLimit("a document may hold %d MB", format.MaxDocumentBytes>>20)
}

// Parse decodes and parses a document. It fails only at a limit.
func Parse(b []byte) (*Element, error) {
	document, err := Decode(b)
	if err != nil {
		return nil, err
	}
	return ParseText(document)
}

// ParseText returns a nameless element whose children are the document's
// outermost elements. It fails only at a limit.
func ParseText(document string) (*Element, error) {
	type opened struct {
		*Element
		contentStart int
	}
	root := &Element{content: document}
	open := []opened{{Element: root}}
	count := 0
	for next := range tokens(document) {
		switch next.kind {
		case startTag, emptyTag:
			count++
			if len(open) > format.MaxNesting {
				return nil, format.OverLimit("elements may be nested %d deep", format.MaxNesting)
			}
			element, parent := &Element{Name: next.name, attributes: next.body}, open[len(open)-1]
			parent.Children = append(parent.Children, element)
			if next.kind == startTag && next.name != "br" && next.name != "hr" && next.name != "img" {
				open = append(open, opened{element, next.end})
			}
		case endTag:
			depth := len(open) - 1
			for depth > 0 && open[depth].Name != next.name {
				depth--
			}
			if depth > 0 {
				for _, element := range open[depth:] {
					element.content = document[element.contentStart:next.start]
				}
				open = open[:depth]
			} else {
				// A stray end tag has cost a search, so it counts as well.
				count++
			}
		}
		if count > maxElements {
			return nil, format.OverLimit("a document may hold %d elements", maxElements)
		}
	}
	// The text of an unfinished element may stop in mid-word, so it is given none.
	for _, element := range open[1:] {
		element.Unfinished = true
	}
	return root, nil
}

// Child returns the first child of the given name, or nil.
func (e *Element) Child(name string) *Element {
	for child := range e.All(name) {
		return child
	}
	return nil
}

// All yields the children of the given name.
func (e *Element) All(name string) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		if e == nil {
			return
		}
		for _, child := range e.Children {
			if child.Name == name && !yield(child) {
				return
			}
		}
	}
}

// Descendants yields every element within e, in document order.
func (e *Element) Descendants() iter.Seq[*Element] {
	return func(yield func(*Element) bool) { e.walk(yield) }
}

func (e *Element) walk(yield func(*Element) bool) bool {
	if e == nil {
		return true
	}
	for _, child := range e.Children {
		if !yield(child) || !child.walk(yield) {
			return false
		}
	}
	return true
}

// Find returns the first element of the given name at any depth, or nil.
func (e *Element) Find(name string) *Element {
	for element := range e.Descendants() {
		if element.Name == name {
			return element
		}
	}
	return nil
}

// Attr returns the trimmed value of an attribute.
func (e *Element) Attr(name string) string {
	if e == nil {
		return ""
	}
	return strings.TrimSpace(attribute(e.attributes, name))
}

// Attrs yields the name and value of each attribute.
func (e *Element) Attrs() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		if e != nil {
			yieldAttributes(e.attributes, func(name, value string) bool { return yield(name, Unescape(value)) })
		}
	}
}

// Text returns the element's characters as one line.
func (e *Element) Text() string {
	if e == nil {
		return ""
	}
	const maxTextBytes = 16 << 10
	return field.Line(characters(e.content[:min(len(e.content), maxTextBytes)]))
}

// Value returns the text of the first child that has any, trying names in order.
func (e *Element) Value(names ...string) string {
	for _, name := range names {
		for child := range e.All(name) {
			if text := child.Text(); text != "" {
				return text
			}
		}
	}
	return ""
}

func characters(content string) string {
	if !strings.Contains(content, "<") {
		return Unescape(content)
	}
	var text strings.Builder
	for next := range tokens(content) {
		switch next.kind {
		case escapedText:
			text.WriteString(Unescape(next.body))
		case literalText:
			text.WriteString(next.body)
		}
	}
	return text.String()
}
