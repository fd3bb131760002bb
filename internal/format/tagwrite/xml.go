package tagwrite

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/markup"
)

const errIllFormed Refusal = "Its description is not well-formed XML."

const maxElements = 500_000

// node is an element, with where it lies in its document. Documents are changed by
// splicing their text, so that comments, prefixes and layout stay as they are.
type node struct {
	xml.StartElement
	// start and end bound the element. inside and outside bound its content, and equal end if it is written as one tag.
	start, inside, outside, end int
	text                        string
	children                    []*node
}

type document struct {
	text string
	root *node
}

var declaredEncoding = regexp.MustCompile(`^(\x{feff}?\s*<\?xml[^>]*\sencoding\s*=\s*["'])([^"']*)`)

func parseXML(b []byte) (*document, error) {
	d := &document{text: string(b)}
	if !utf8.Valid(b) || slices.Contains(b, 0) {
		var err error
		if d.text, err = markup.Decode(b); err != nil {
			return nil, err
		}
	}
	if match := declaredEncoding.FindStringSubmatch(d.text); match != nil && !strings.EqualFold(match[2], "utf-8") {
		d.text = match[1] + "UTF-8" + d.text[len(match[0]):]
	}
	decoder := xml.NewDecoder(strings.NewReader(d.text))
	decoder.Entity = xml.HTMLEntity
	open := []*node{{}}
	for range maxElements {
		start, parent := int(decoder.InputOffset()), open[len(open)-1]
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && len(open) == 1 && len(parent.children) == 1 {
			d.root = parent.children[0]
			return d, nil
		} else if err != nil || len(open) > format.MaxNesting {
			break
		}
		switch token := token.(type) {
		case xml.StartElement:
			child := &node{StartElement: token.Copy(), start: start, inside: int(decoder.InputOffset())}
			parent.children, open = append(parent.children, child), append(open, child)
		case xml.EndElement:
			if len(open) == 1 || token.Name != parent.Name {
				return nil, errIllFormed
			}
			parent.outside, parent.end, open = start, int(decoder.InputOffset()), open[:len(open)-1]
		case xml.CharData:
			if len(parent.children) == 0 && len(parent.text) < 16<<10 {
				parent.text += string(token)
			}
		}
	}
	return nil, errIllFormed
}

func (n *node) is(name string) bool { return strings.EqualFold(n.Name.Local, name) }

func (n *node) line() string { return field.Line(n.text) }

func (n *node) attr(name string) string {
	for _, attr := range n.Attr {
		if strings.EqualFold(attr.Name.Local, name) && attr.Name.Space != "xmlns" {
			return strings.TrimSpace(attr.Value)
		}
	}
	return ""
}

func (n *node) qualified() string { return qualified(n.Name.Space, n.Name.Local) }

func qualified(prefix, name string) string { return strings.TrimPrefix(prefix+":"+name, ":") }

func escaped(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;").Replace(text)
}

// xmlElement writes one. attributes is as written, with its leading space.
func xmlElement(name, attributes, text string) string {
	if text == "" {
		return "<" + name + attributes + "/>"
	}
	return "<" + name + attributes + ">" + escaped(text) + "</" + name + ">"
}

func (d *document) source(n *node) string { return d.text[n.start:n.end] }

// withText returns an element as written, with other content.
func (d *document) withText(n *node, text string) string {
	return d.opening(n) + escaped(text) + "</" + n.qualified() + ">"
}

func (d *document) opening(n *node) string {
	if n.inside == n.end {
		return strings.TrimSuffix(d.text[n.start:n.inside], "/>") + ">"
	}
	return d.text[n.start:n.inside]
}

// revision is changes to the children of one element.
type revision struct {
	*document
	parent *node
	// before holds what is put ahead of a child or, under nil, after them all.
	before  map[*node][]string
	removed map[*node]bool
}

func (d *document) revise(parent *node) *revision {
	return &revision{d, parent, map[*node][]string{}, map[*node]bool{}}
}

// replace puts elements where the first of old was, or else at the end.
func (r *revision) replace(old []*node, elements ...string) {
	var at *node
	for _, n := range old {
		at, r.removed[n] = cmp.Or(at, n), true
	}
	r.before[at] = append(r.before[at], elements...)
}

func (r *revision) bytes() []byte {
	const blank = " \t\r\n"
	var written strings.Builder
	written.WriteString(r.text[:r.parent.start] + r.opening(r.parent))
	offset, indent := r.parent.inside, "\n  "
	put := func(elements []string) {
		for _, element := range elements {
			written.WriteString(indent + element)
		}
	}
	for _, child := range r.parent.children {
		gap := r.text[offset:child.start]
		comments := strings.TrimRight(gap, blank)
		written.WriteString(comments)
		indent, offset = gap[len(comments):], child.end
		if put(r.before[child]); !r.removed[child] {
			put([]string{r.source(child)})
		}
	}
	put(r.before[nil])
	written.WriteString(r.text[offset:r.parent.outside] + "</" + r.parent.qualified() + ">" + r.text[r.parent.end:])
	return []byte(written.String())
}

// inventory lists the document but for those children of parent that are edited.
func (d *document) inventory(parent *node, edited func(*node) bool, list *inventory) {
	list.bytes([]byte(d.text[:parent.start] + d.opening(parent) + d.text[parent.end:]))
	for _, child := range parent.children {
		if !edited(child) {
			list.bytes([]byte(d.source(child)))
		}
	}
}
