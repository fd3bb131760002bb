package overlay

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"regexp"
	"slices"
	"strings"

	htmltree "golang.org/x/net/html"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/cfi"
)

const xmlHeader = `<?xml version="1.0" encoding="UTF-8"?>` + "\n"

// A token is a tag, one character of text, or anything else that a page holds.
type token struct {
	written string
	// depth is 1 for a start tag and -1 for an end tag.
	depth int
}

// A page is a section as well-formed XHTML.
type page struct {
	tokens []token
	// marks has the token of each mark. See package cfi.
	marks []int
	// properties are those that EPUB 3 has a manifest declare of such a page.
	properties []string
}

var (
	namedEntity = regexp.MustCompile(`&[A-Za-z][A-Za-z0-9]*;`)
	// encodingMeta may name an encoding that the page no longer has, or do so in a way that EPUB 3 forbids.
	encodingMeta = regexp.MustCompile(`(?i)^<meta\s[^>]*charset\s*=[^>]*/>$`)
)

func propertyOf(tag xml.StartElement) string {
	switch tag.Name.Local {
	case "svg":
		return "svg"
	case "math":
		return "mathml"
	case "script":
		isData := func(a xml.Attr) bool {
			return a.Name.Local == "type" && !strings.HasSuffix(a.Value, "script") && a.Value != "module"
		}
		if !slices.ContainsFunc(tag.Attr, isData) {
			return "scripted"
		}
	}
	return ""
}

// parsePage mends a section that is only HTML in the way that a browser does.
func parsePage(text string) (page, error) {
	// EPUB 3 has no document type that declares HTML's entities.
	p, err := parseXML(namedEntity.ReplaceAllStringFunc(text, func(entity string) string { return html.EscapeString(html.UnescapeString(entity)) }))
	if err == nil {
		return p, nil
	}
	var mended strings.Builder
	tree, err := htmltree.ParseWithOptions(strings.NewReader(text), htmltree.ParseOptionEnableScripting(false))
	if err != nil {
		return p, format.Damaged("a section cannot be read as HTML: %v", err)
	}
	for root := range tree.ChildNodes() {
		if root.Type == htmltree.ElementNode {
			root.Attr = append(slices.DeleteFunc(root.Attr, func(a htmltree.Attribute) bool { return a.Key == "xmlns" }),
				htmltree.Attribute{Key: "xmlns", Val: "http://www.w3.org/1999/xhtml"})
			err = htmltree.Render(&mended, root)
		}
	}
	if err == nil {
		p, err = parseXML(mended.String())
	}
	if err != nil {
		return p, format.Damaged("a section cannot be written as XHTML: %v", err)
	}
	return p, nil
}

func parseXML(text string) (p page, err error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	// counts says, for each open element, whether its text is marks.
	counts := []bool{false}
	for {
		from := decoder.InputOffset()
		next, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return p, nil
		} else if err != nil {
			return p, err
		}
		written, counted := text[from:decoder.InputOffset()], counts[len(counts)-1]
		switch next := next.(type) {
		case xml.StartElement:
			name := cfi.LocalName(next.Name.Local)
			if property := propertyOf(next); property != "" && !slices.Contains(p.properties, property) {
				p.properties = append(p.properties, property)
			}
			if !counted && encodingMeta.MatchString(written) {
				written = ""
			}
			isMark, closed := cfi.MarkOf(name)
			if isMark && counted {
				p.marks = append(p.marks, len(p.tokens))
			}
			counts = append(counts, counted && !closed || name == "body" && len(counts) == 2)
			p.tokens = append(p.tokens, token{written, 1})
		case xml.EndElement:
			counts, p.tokens = counts[:len(counts)-1], append(p.tokens, token{written, -1})
		case xml.CharData:
			if !counted {
				p.tokens = append(p.tokens, token{written: written})
				continue
			}
			for _, r := range string(next) {
				if cfi.IsMark(r) {
					p.marks = append(p.marks, len(p.tokens))
				}
				p.tokens = append(p.tokens, token{written: escaped(r)})
			}
		case xml.Comment:
			p.tokens = append(p.tokens, token{written: written})
		}
	}
}

func escaped(r rune) string {
	if r == '&' || r == '<' || r == '>' {
		return html.EscapeString(string(r))
	}
	return string(r)
}

// A run is tokens that one span can go round, and how many marks they hold.
type run struct{ from, to, marks int }

// runs covers the marks between two counts. It takes several where an element that began before them ends among them, or the reverse.
func (p page) runs(fromMark, toMark int) (runs []run) {
	if toMark > len(p.marks) {
		return nil
	}
	from, to := p.marks[fromMark], p.marks[toMark-1]+1
	var opened, unpaired []int
	for i := from; i < to; i++ {
		switch depth := p.tokens[i].depth; {
		case depth > 0:
			opened = append(opened, i)
		case depth < 0 && len(opened) > 0:
			opened = opened[:len(opened)-1]
		case depth < 0:
			unpaired = append(unpaired, i)
		}
	}
	// A tag just outside, as when the first word is in italics, is taken in.
	for len(unpaired) > 0 && p.tokens[from-1].depth > 0 {
		from, unpaired = from-1, unpaired[1:]
	}
	for len(opened) > 0 && p.tokens[to].depth < 0 {
		to, opened = to+1, opened[:len(opened)-1]
	}
	for _, cut := range append(append(unpaired, opened...), to) {
		first, _ := slices.BinarySearch(p.marks, from)
		if last, _ := slices.BinarySearch(p.marks, cut); last > first {
			runs = append(runs, run{from, cut, last - first})
		}
		from = cut + 1
	}
	return runs
}

func spanID(number int) string { return fmt.Sprintf("alcove-%d", number) }

// withSpans writes the page with a span round each run, numbered from 0.
func (p page) withSpans(runs []run) []byte {
	var out bytes.Buffer
	out.WriteString(xmlHeader + "<!DOCTYPE html>")
	next := 0
	for i, t := range p.tokens {
		if next < len(runs) && runs[next].from == i {
			fmt.Fprintf(&out, `<span id="%s">`, spanID(next))
		}
		if t.written == "</head>" {
			out.WriteString(`<style>.` + activeClass + ` { background: #f5c54266; }</style>`)
		}
		if out.WriteString(t.written); next < len(runs) && runs[next].to == i+1 {
			out.WriteString("</span>")
			next++
		}
	}
	return out.Bytes()
}
