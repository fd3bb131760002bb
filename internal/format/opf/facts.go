package opf

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/language"
	"github.com/alcove-library/alcove/internal/format/markup"
)

// Facts returns what the document says of its book. The only error wraps
// field.ErrUnclearDate, and comes with all the other facts.
func (p Package) Facts() (format.Facts, error) {
	m := index(p.root.Child("metadata"))
	facts := format.Facts{
		Publisher: field.Known(m.first("publisher").Text()),
		Language:  language.Primary(m.first("language").Text()),
		RightToLeft: strings.EqualFold(p.root.Child("spine").Attr("page-progression-direction"), "rtl") ||
			strings.HasSuffix(m.named["primary-writing-mode"], "-rl"),
		Description: m.first("description").Prose(),
	}
	m.readTitle(&facts)
	m.readCredits(&facts)
	m.readSeries(&facts)
	for _, identifier := range m.elements["identifier"] {
		readIdentifier(&facts, identifier)
	}
	for _, subject := range m.elements["subject"] {
		field.AddGenres(&facts, field.Split(subject.Text(), ";")...)
	}
	var err error
	facts.Year, err = field.Year(m.dates()...)
	return facts, err
}

// metadata hides the differences between EPUB 2, which qualifies an element by
// attributes, and EPUB 3, which does so by meta elements that refine it.
type metadata struct {
	elements    map[string][]*markup.Element
	people      []*markup.Element
	collections []*markup.Element
	named       map[string]string
	refinements map[refinement][]string
}

// maxMetadata bounds the elements read. A book that times each of its pages has a few thousand.
const maxMetadata = 5000

type refinement struct{ id, property string }

func index(root *markup.Element) metadata {
	m := metadata{elements: map[string][]*markup.Element{}, named: map[string]string{}, refinements: map[refinement][]string{}}
	count := 0
	for element := range root.Descendants() {
		if count++; count > maxMetadata {
			break
		}
		switch element.Name {
		case "creator", "contributor":
			m.people = append(m.people, element)
		case "meta":
			m.addMeta(element)
		default:
			m.elements[element.Name] = append(m.elements[element.Name], element)
		}
	}
	return m
}

func (m *metadata) addMeta(meta *markup.Element) {
	property := strings.ToLower(cmp.Or(meta.Attr("property"), meta.Attr("name")))
	value := field.First(meta.Attr("content"), meta.Text())
	switch id := strings.TrimPrefix(meta.Attr("refines"), "#"); {
	case id != "":
		const maxRefinements = 4
		if key := (refinement{id, property}); len(m.refinements[key]) < maxRefinements {
			m.refinements[key] = append(m.refinements[key], value)
		}
	case property == "belongs-to-collection":
		m.collections = append(m.collections, meta)
	case m.named[property] == "":
		m.named[property] = value
	}
}

func (m *metadata) first(name string) *markup.Element {
	for _, element := range m.elements[name] {
		if element.Text() != "" {
			return element
		}
	}
	return nil
}

func (m *metadata) properties(element *markup.Element, property string) []string {
	if value := element.Attr(property); value != "" {
		return []string{value}
	}
	return m.refinements[refinement{element.Attr("id"), property}]
}

func (m *metadata) property(element *markup.Element, property string) string {
	return field.First(m.properties(element, property)...)
}

func (m *metadata) readTitle(facts *format.Facts) {
	title := m.first("title")
	for _, candidate := range m.elements["title"] {
		if strings.EqualFold(m.property(candidate, "title-type"), "main") && candidate.Text() != "" {
			title = candidate
			break
		}
	}
	facts.Title = field.Known(title.Text())
	facts.SortTitle = field.Known(cmp.Or(m.property(title, "file-as"), m.named["calibre:title_sort"]))
}

func (m *metadata) readCredits(facts *format.Facts) {
	var editors format.Facts
	for _, person := range m.people {
		names := field.Authors(person.Text())
		relators := m.properties(person, "role")
		if len(relators) == 0 && person.Name == "creator" {
			relators = []string{"aut"}
		}
		for _, relator := range relators {
			switch strings.ToLower(relator) {
			case "aut", "cre", "author":
				field.AddCredits(facts, format.Author, names...)
			case "trl", "translator":
				field.AddCredits(facts, format.Translator, names...)
			case "ill", "art", "illustrator":
				field.AddCredits(facts, format.Illustrator, names...)
			case "nrt", "narrator":
				field.AddCredits(facts, format.Narrator, names...)
			case "edt", "editor":
				if person.Name == "creator" {
					field.AddCredits(&editors, format.Author, names...)
				}
			}
		}
	}
	// An anthology is shelved under its editors.
	if len(facts.Names(format.Author)) == 0 {
		field.AddCredits(facts, format.Author, editors.Names(format.Author)...)
	}
}

func (m *metadata) readSeries(facts *format.Facts) {
	calibreSeries, calibrePosition := m.named["calibre:series"], field.Number(m.named["calibre:series_index"])
	for _, collection := range m.collections {
		// A "set" is a publisher's list, and a collection of no type yields to Calibre's series.
		kind := strings.ToLower(m.property(collection, "collection-type"))
		if name := collection.Text(); name != "" && (kind == "series" || kind == "" && calibreSeries == "" && facts.Series == "") {
			facts.Series, facts.Position = name, field.Number(m.property(collection, "group-position"))
			if kind == "series" {
				break
			}
		}
	}
	if calibreSeries != "" && (facts.Series == "" || facts.Series == calibreSeries && facts.Position == nil) {
		facts.Series, facts.Position = calibreSeries, calibrePosition
	}
}

// dates returns the dates that may be of publication, the surest first.
func (m *metadata) dates() []string {
	var published, others []string
	for _, date := range m.elements["date"] {
		switch strings.ToLower(date.Attr("event")) {
		case "", "publication", "original-publication":
			published = append(published, date.Text())
		case "modification", "conversion":
		default:
			others = append(others, date.Text())
		}
	}
	return slices.Concat(published, []string{m.named["dcterms:issued"]}, others)
}

func readIdentifier(facts *format.Facts, identifier *markup.Element) {
	setIdentifier(facts, identifier.Attr("scheme"), identifier.Attr("id"), identifier.Text())
}

// IdentifierType says what an identifier element with those attributes and that text holds, or "".
func IdentifierType(scheme, id, value string) format.IDType {
	var facts format.Facts
	setIdentifier(&facts, scheme, id, value)
	for kind := range facts.IDs {
		return kind
	}
	return ""
}

func setIdentifier(facts *format.Facts, scheme, id, value string) {
	scheme = strings.ToLower(scheme)
	if prefix, rest, found := strings.Cut(strings.TrimPrefix(strings.ToLower(value), "urn:"), ":"); found {
		scheme, value = cmp.Or(scheme, prefix), rest
	}
	switch {
	case scheme == "" || strings.Contains(scheme, "isbn") || scheme == "ean":
		// One in eleven numbers of ten digits passes for an ISBN, so a bare one needs a hint.
		if scheme != "" || len(value) != 10 || strings.Contains(strings.ToLower(id), "isbn") {
			field.SetID(facts, format.ISBN, value)
		}
	case scheme == "asin" || scheme == "mobi-asin" || strings.HasPrefix(scheme, "amazon"):
		field.SetID(facts, format.ASIN, value)
	case scheme == "wikidata":
		field.SetID(facts, format.WikidataID, value)
	case scheme == "goodreads":
		field.SetID(facts, format.GoodreadsID, value)
	}
}
