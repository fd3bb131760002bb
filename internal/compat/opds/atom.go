package opds

import (
	"encoding/xml"
	"net/http"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/core/shelf"
)

const openSearchType = "application/opensearchdescription+xml"

// The prefixes are spelt out in the names, since apps look for the usual ones and encoding/xml would make up its own.
type atomFeed struct {
	XMLName    xml.Name    `xml:"http://www.w3.org/2005/Atom feed"`
	Namespaces []xml.Attr  `xml:",any,attr"`
	ID         string      `xml:"id"`
	Title      string      `xml:"title"`
	Updated    string      `xml:"updated"`
	Author     atomAuthor  `xml:"author"`
	Links      []link      `xml:"link"`
	Entries    []atomEntry `xml:"entry"`
}

type atomEntry struct {
	ID         string         `xml:"id"`
	Title      string         `xml:"title"`
	Updated    string         `xml:"updated"`
	Authors    []atomAuthor   `xml:"author"`
	Identifier string         `xml:"dcterms:identifier,omitempty"`
	Languages  []string       `xml:"dcterms:language"`
	Publishers []string       `xml:"dcterms:publisher"`
	Issued     *int           `xml:"dcterms:issued"`
	Series     *atomSeries    `xml:"schema:Series"`
	Categories []atomCategory `xml:"category"`
	Content    atomText       `xml:"content"`
	Links      []atomLink     `xml:"link"`
}

type atomAuthor struct {
	Name string `xml:"name"`
}

type atomCategory struct {
	Term  string `xml:"term,attr"`
	Label string `xml:"label,attr"`
}

type atomText struct {
	Type string `xml:"type,attr"`
	Text string `xml:",chardata"`
}

type atomSeries struct {
	Name     string `xml:"schema:name,attr"`
	Position string `xml:"schema:position,attr,omitempty"`
	URL      string `xml:"schema:url,attr"`
}

type atomLink struct {
	link
	Titles       int    `xml:"thr:count,attr,omitempty"`
	Pages        int    `xml:"pse:count,attr,omitempty"`
	LastRead     int    `xml:"pse:lastRead,attr,omitempty"`
	LastReadDate string `xml:"pse:lastReadDate,attr,omitempty"`
}

func atomType(k kind) string { return "application/atom+xml;profile=opds-catalog;kind=" + string(k) }

func atomLinkTo(address, rel string, to target) link {
	return link{Rel: rel, Href: address + atomRoot + to.path, Type: atomType(to.kind)}
}

// atomID is the same at every address of the server.
func atomID(at target) string { return "urn:alcove:opds" + at.path }

func writeAtom(w http.ResponseWriter, address string, f feed) error {
	out := atomFeed{
		Namespaces: []xml.Attr{
			{Name: xml.Name{Local: "xmlns:dcterms"}, Value: "http://purl.org/dc/terms/"},
			{Name: xml.Name{Local: "xmlns:pse"}, Value: "http://vaemendis.net/opds-pse/ns"},
			{Name: xml.Name{Local: "xmlns:schema"}, Value: "http://schema.org"},
			{Name: xml.Name{Local: "xmlns:thr"}, Value: "http://purl.org/syndication/thread/1.0"},
		},
		ID: atomID(f.at), Title: f.title, Updated: timestamp(f.updated), Author: atomAuthor{catalogueName},
	}
	for _, r := range f.relations() {
		out.Links = append(out.Links, atomLinkTo(address, r.rel, r.to))
	}
	out.Links = append(out.Links, link{Rel: "search", Href: address + openSearchPath, Type: openSearchType})
	for _, s := range f.signposts {
		entry := atomEntry{ID: atomID(s.to), Title: s.title, Updated: out.Updated, Content: atomText{"text", s.note}}
		entry.Links = []atomLink{{link: atomLinkTo(address, s.relation(), s.to), Titles: s.count}}
		entry.add(pictureLinks(address, s.picture)...)
		out.Entries = append(out.Entries, entry)
	}
	for _, p := range f.publications {
		out.Entries = append(out.Entries, atomPublication(address, p))
	}
	return writeXML(w, atomType(f.at.kind), out)
}

func (e *atomEntry) add(links ...link) {
	for _, l := range links {
		e.Links = append(e.Links, atomLink{link: l})
	}
}

func atomPublication(address string, p shelf.Publication) atomEntry {
	e := atomEntry{
		ID: "urn:uuid:" + p.ID.String(), Title: p.Title, Updated: timestamp(p.AddedAt),
		Languages: p.Languages, Publishers: p.Publishers, Issued: p.Year, Content: atomText{"text", p.Description},
	}
	if p.ISBN != "" {
		e.Identifier = "urn:isbn:" + p.ISBN
	}
	for _, name := range p.Creators {
		e.Authors = append(e.Authors, atomAuthor{name})
	}
	for _, genre := range p.Genres {
		e.Categories = append(e.Categories, atomCategory{genre, genre})
	}
	e.add(downloadLinks(address, p.Files)...)
	e.add(pictureLinks(address, p.ArtworkID)...)
	if file, lastRead := streamed(p); file.Pages > 0 {
		pages := atomLink{Pages: file.Pages, LastRead: lastRead, link: link{
			Rel: "http://vaemendis.net/opds-pse/stream", Href: address + FilesPath + file.ID.String() + "/pages/{pageNumber}", Type: "image/jpeg",
		}}
		if lastRead > 0 {
			pages.LastReadDate = timestamp(*p.Progress.UpdatedAt)
		}
		e.Links = append(e.Links, pages)
	}
	if p.Series != nil {
		e.placeInSeries(address, p)
	}
	return e
}

// placeInSeries says it in the description too, as Atom has no word for a Series that every app knows.
func (e *atomEntry) placeInSeries(address string, p shelf.Publication) {
	related, line := atomLinkTo(address, "related", seriesTarget(p.Series.ID)), p.Series.Title
	related.Title = p.Series.Title
	e.add(related)
	e.Series = &atomSeries{Name: p.Series.Title, URL: related.Href}
	if p.Position != nil {
		e.Series.Position = strconv.FormatFloat(*p.Position, 'f', -1, 64)
		line += " #" + e.Series.Position
	}
	e.Content.Text = strings.TrimSpace(line + "\n\n" + e.Content.Text)
}

// describeSearch sends the OpenSearch description.
func describeSearch(w http.ResponseWriter, r *http.Request) {
	type template struct {
		Type     string `xml:"type,attr"`
		Template string `xml:"template,attr"`
	}
	_ = writeXML(w, openSearchType, struct { // it is all text, which cannot fail to encode
		XMLName                               xml.Name `xml:"http://a9.com/-/spec/opensearch/1.1/ OpenSearchDescription"`
		ShortName, Description, InputEncoding string
		URL                                   template `xml:"Url"`
	}{
		ShortName: catalogueName, Description: "Search books and comics", InputEncoding: "UTF-8",
		URL: template{atomType(acquisition), addressOf(r) + atomRoot + searchPath + "?query={searchTerms}"},
	})
}

// decimalReferences respells the only hexadecimal references that encoding/xml writes. KOReader cannot parse them.
var decimalReferences = strings.NewReplacer("&#x9;", "&#9;", "&#xA;", "&#10;", "&#xD;", "&#13;")

func writeXML(w http.ResponseWriter, mediaType string, document any) error {
	encoded, err := xml.Marshal(document)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", mediaType+";charset=utf-8")
	_, _ = decimalReferences.WriteString(w, xml.Header+string(encoded)) // fails only if the caller has gone
	return nil
}
