package cfi

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/alcove-library/alcove/internal/format"
)

const (
	xhtmlNamespace = "http://www.w3.org/1999/xhtml"
	xmlNamespace   = "http://www.w3.org/XML/1998/namespace"
)

// ParseDocument builds the tree that a browser does: XHTML that is well formed is read as XML, and all else by
// the rules of HTML, which add, close and move elements. A section that is only a picture has no marks.
func ParseDocument(text, mediaType string) (*Document, error) {
	if strings.HasPrefix(mediaType, "image/") {
		return &Document{root: &node{}}, nil
	}
	if strings.Contains(mediaType, "xml") {
		if root := parseXHTML(text); root != nil && root.child("head") != nil && root.child("body") != nil {
			return newDocument(root), nil
		}
	}
	parsed, err := html.ParseWithOptions(strings.NewReader(text), html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil, format.Damaged("a section cannot be read as HTML: %v", err)
	}
	top := &node{children: []*node{{}}}
	copyChildren(top, parsed)
	return newDocument(top.child("html")), nil
}

func copyChildren(into *node, from *html.Node) {
	for child := range from.ChildNodes() {
		switch child.Type {
		case html.ElementNode:
			element := into.addElement(child.Data)
			for _, attribute := range child.Attr {
				element.note(attribute.Key, attribute.Val)
			}
			copyChildren(element, child)
		case html.TextNode:
			into.addText([]byte(child.Data))
		}
	}
}

// parseXHTML returns the root element, or nil for a text that a browser refuses as XHTML.
func parseXHTML(text string) *node {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	top := &node{children: []*node{{}}}
	namespaces := map[string]bool{"": true, "xmlns": true, xmlNamespace: true}
	for open, depth := top, 0; depth <= format.MaxNesting; {
		atStart := decoder.InputOffset() == 0
		next, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return top.child("html")
		} else if err != nil {
			return nil
		}
		switch token := next.(type) {
		case xml.ProcInst:
			if token.Target == "xml" && !atStart {
				return nil
			}
		case xml.Directive:
			// HTML's entities are known only under a document type that declares them.
			if bytes.Contains(token, []byte("DTD XHTML")) || bytes.Contains(token, []byte("<!ENTITY")) {
				decoder.Entity = xml.HTMLEntity
			}
		case xml.StartElement:
			if !hasSoundNames(token, namespaces) || open == top && (len(top.children) > 1 || token.Name.Space != xhtmlNamespace) {
				return nil
			}
			open, depth = open.addElement(token.Name.Local), depth+1
			for _, attribute := range token.Attr {
				open.note(attribute.Name.Local, attribute.Value)
			}
		case xml.EndElement:
			open, depth = open.parent, depth-1
		case xml.CharData:
			if open == top && len(bytes.TrimSpace(token)) > 0 {
				return nil
			}
			open.addText(token)
		}
	}
	return nil
}

// hasSoundNames finds what encoding/xml lets pass: a prefix that was never declared, and an attribute given twice.
func hasSoundNames(element xml.StartElement, namespaces map[string]bool) bool {
	seen := map[xml.Name]bool{}
	for _, attribute := range element.Attr {
		if seen[attribute.Name] = true; attribute.Name.Space == "xmlns" || attribute.Name.Local == "xmlns" {
			namespaces[attribute.Value] = true
		}
	}
	return len(seen) == len(element.Attr) && namespaces[element.Name.Space] &&
		!slices.ContainsFunc(element.Attr, func(a xml.Attr) bool { return !namespaces[a.Name.Space] })
}
