package tagwrite

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/opf"
)

const (
	dublinCore   = "http://purl.org/dc/elements/1.1/"
	opfNamespace = "http://www.idpf.org/2007/opf"
)

// packageDocument is the description of a book, in the manner of EPUB 2 or 3.
type packageDocument struct {
	*document
	metadata *node
	modern   bool
	// own is the book's identifier, which never changes: scrambled fonts are keyed to it.
	own *node
	// refining lists the elements that say more of the one with an id.
	refining map[string][]*node
	// fields gives the field that each element holds or refines, if it is one that is written.
	fields map[*node]Field
}

// parsePackage is told the series that is read from it, since the book may be in others too.
func parsePackage(b []byte, series string) (*packageDocument, error) {
	d, err := parseXML(b)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(d.root.children, func(n *node) bool { return n.is("metadata") })
	if i < 0 {
		return nil, errIllFormed
	}
	p := &packageDocument{d, d.root.children[i], strings.HasPrefix(d.root.attr("version"), "3"), nil, map[string][]*node{}, map[*node]Field{}}
	unique := d.root.attr("unique-identifier")
	for _, n := range p.metadata.children {
		// Where the package names none that is there, readers take the first.
		if n.is("identifier") && (p.own == nil || unique != "" && n.attr("id") == unique) {
			p.own = n
		}
		if id := strings.TrimPrefix(n.attr("refines"), "#"); id != "" {
			p.refining[id] = append(p.refining[id], n)
		}
	}
	var title *node
	for _, n := range p.metadata.children {
		if n.is("title") && n.line() != "" && (title == nil || p.property(n, "title-type") == "main" && p.property(title, "title-type") != "main") {
			title = n
		}
		if field := p.fieldOf(n, series); field != "" {
			for _, part := range p.withRefinements(n) {
				p.fields[part] = field
			}
		}
	}
	if title != nil {
		p.fields[title] = Title
	}
	return p, nil
}

func (p *packageDocument) withRefinements(n *node) []*node {
	return append([]*node{n}, p.refining[n.attr("id")]...)
}

func (p *packageDocument) property(n *node, name string) string {
	value := n.attr(name)
	for _, refinement := range p.refining[n.attr("id")] {
		if strings.EqualFold(refinement.attr("property"), name) {
			value = cmp.Or(value, refinement.line())
		}
	}
	return strings.ToLower(value)
}

var relators = map[Field]string{
	Field(format.Author): "aut", Field(format.Narrator): "nrt", Field(format.Translator): "trl", Field(format.Illustrator): "ill",
}

func (p *packageDocument) fieldOf(n *node, series string) Field {
	switch name := strings.ToLower(n.Name.Local); name {
	case "description", "publisher":
		return Field(name)
	case "subject":
		return Genre
	case "date":
		if event := strings.ToLower(n.attr("event")); event == "" || event == "publication" {
			return Year
		}
	case "creator", "contributor":
		role := p.property(n, "role")
		for field, relator := range relators {
			if role == relator || role == string(field) || role == "" && name == "creator" && relator == "aut" {
				return field
			}
		}
	case "identifier":
		if n != p.own {
			return Field(opf.IdentifierType(n.attr("scheme"), n.attr("id"), n.line()))
		}
	case "meta":
		kind := p.property(n, "collection-type")
		switch property := strings.ToLower(cmp.Or(n.attr("property"), n.attr("name"))); {
		case n.attr("refines") != "":
		case property == "calibre:series", property == "calibre:series_index",
			property == "belongs-to-collection" && (kind == "series" || kind == "") && Series.same([]string{n.line()}, []string{series}):
			return Series
		}
	}
	return ""
}

// holding returns the elements of a field, with or without those that refine them.
func (p *packageDocument) holding(field Field, refinements bool) (all []*node) {
	for _, n := range p.metadata.children {
		if p.fields[n] == field && (refinements || n.attr("refines") == "") {
			all = append(all, n)
		}
	}
	return all
}

func (p *packageDocument) edited(edit Edit) []byte {
	w := packageWriter{p, p.revise(p.metadata), map[string]bool{}}
	for _, field := range edit.fields() {
		values, old := edit[field], p.holding(field, false)
		switch {
		case field == Title && len(values) == 0: // a book must have one
		case len(old) > 0 && len(values) > 0 && (field == Title || field == Year || field == Description || field == Publisher):
			w.replace(old[:1], p.withText(old[0], values[0]))
		case field == Series:
			w.replace(p.holding(field, true), w.series(first(values), first(edit[Position]))...)
		case field.isID():
			w.replace(p.holding(field, true))
			at := p.placeOfIdentifier()
			w.before[at] = append(w.before[at], w.elements(field, values)...)
		default:
			w.replace(p.holding(field, true), w.elements(field, values)...)
		}
	}
	return w.bytes()
}

// placeOfIdentifier returns the element ahead of which a new one goes, or nil for the end. The first of
// a kind is the one that is read, but a book's own must stay first if nothing else marks it out.
func (p *packageDocument) placeOfIdentifier() *node {
	all := p.metadata.children
	i := slices.IndexFunc(all, func(n *node) bool { return n.is("identifier") })
	if unique := p.root.attr("unique-identifier"); i >= 0 && (unique == "" || p.own.attr("id") != unique) {
		i++
	}
	if i < 0 || i == len(all) {
		return nil
	}
	return all[i]
}

// packageWriter makes the new elements of one revision.
type packageWriter struct {
	p *packageDocument
	*revision
	ids map[string]bool
}

// elements keeps the element of a value that stays, with all that is said of it.
func (w packageWriter) elements(field Field, values []string) (written []string) {
	old := w.p.holding(field, false)
	for _, value := range values {
		i := slices.IndexFunc(old, func(n *node) bool { return n.line() == value })
		if i < 0 {
			written = append(written, w.element(field, value)...)
			continue
		}
		for _, n := range w.p.withRefinements(old[i]) {
			written = append(written, w.source(n))
		}
	}
	return written
}

func (w packageWriter) element(field Field, value string) []string {
	dc, declared := w.prefix(dublinCore, "dc")
	one := func(name, attributes, text string) []string {
		return []string{xmlElement(dc+":"+name, declared+attributes, text)}
	}
	prefix, opfDeclared := w.prefix(opfNamespace, "opf")
	older := func(name, value string) string { return opfDeclared + " " + prefix + ":" + name + `="` + value + `"` }
	switch relator := relators[field]; {
	case relator != "":
		name := "contributor"
		if field == Field(format.Author) {
			name = "creator"
		}
		if !w.p.modern {
			return one(name, older("role", relator), value)
		}
		id := w.newID(name)
		return append(one(name, ` id="`+id+`"`, value), w.meta(` refines="#`+id+`" property="role" scheme="marc:relators"`, relator))
	case field == Field(format.ISBN), field == Field(format.ASIN), field == Field(format.WikidataID):
		scheme := strings.TrimSuffix(string(field), "_id")
		if w.p.modern {
			return one("identifier", "", "urn:"+scheme+":"+value)
		}
		return one("identifier", older("scheme", strings.ToUpper(scheme)), value)
	}
	if name := map[Field]string{Title: "title", Year: "date", Description: "description", Publisher: "publisher", Genre: "subject"}[field]; name != "" {
		return one(name, "", value)
	}
	return nil
}

// series is written in Calibre's way, which most readers know, and in EPUB 3's where that is allowed.
func (w packageWriter) series(name, position string) (written []string) {
	if name == "" {
		return nil
	}
	written = append(written, w.meta(` name="calibre:series" content="`+escaped(name)+`"`, ""))
	if position != "" {
		written = append(written, w.meta(` name="calibre:series_index" content="`+escaped(position)+`"`, ""))
	}
	if w.p.modern {
		id := w.newID("series")
		written = append(written, w.meta(` property="belongs-to-collection" id="`+id+`"`, name), w.meta(` refines="#`+id+`" property="collection-type"`, "series"))
		if position != "" {
			written = append(written, w.meta(` refines="#`+id+`" property="group-position"`, position))
		}
	}
	return written
}

func (w packageWriter) meta(attributes, text string) string {
	return xmlElement(qualified(w.parent.Name.Space, "meta"), attributes, text)
}

// prefix returns the one that the document has for a namespace, or else usual and the attribute that declares it.
func (w packageWriter) prefix(namespace, usual string) (prefix, declaration string) {
	for _, attr := range slices.Concat(w.parent.Attr, w.root.Attr) {
		if attr.Name.Space == "xmlns" && attr.Value == namespace {
			return attr.Name.Local, ""
		}
	}
	return usual, ` xmlns:` + usual + `="` + namespace + `"`
}

func (w packageWriter) newID(stem string) string {
	for n := 1; ; n++ {
		if id := stem + "-" + strconv.Itoa(n); !w.ids[id] && !strings.Contains(w.text, id) {
			w.ids[id] = true
			return id
		}
	}
}
