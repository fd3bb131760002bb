package synth

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
)

// Chapter is a chapter of a book, in plain text.
type Chapter struct {
	Title      string
	Paragraphs []string
}

const (
	epubContainer = xmlHeader + `<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="EPUB/package.opf" media-type="application/oebps-package+xml"/></rootfiles>
</container>
`
	epubStyle = `h1 { font-size: 1.6em; font-weight: normal; margin: 2em 0 1.2em; text-align: center; }
p { margin: 0; }
p + p { text-indent: 1.4em; }
`
)

// EPUB returns an EPUB 3 book with a table of contents. Without chapters it has
// one page, bearing its title. The cover, a JPEG or PNG file, may be nil.
func EPUB(facts format.Facts, cover []byte, chapters []Chapter) []byte {
	if len(chapters) == 0 {
		chapters = []Chapter{{Title: facts.Title}}
	}
	language := cmp.Or(facts.Language, "und")
	entries := []entry{
		{"mimetype", []byte("application/epub+zip")},
		{"META-INF/container.xml", []byte(epubContainer)},
		{"EPUB/style.css", []byte(epubStyle)},
	}
	var manifest, spine, contents strings.Builder
	manifest.WriteString(`<item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>
<item id="style" href="style.css" media-type="text/css"/>
`)
	if len(cover) > 0 {
		mediaType, extension := pictureType(cover)
		entries = append(entries, entry{"EPUB/cover." + extension, cover})
		fmt.Fprintf(&manifest, `<item id="cover" href="cover.%s" media-type="%s" properties="cover-image"/>`+"\n", extension, mediaType)
	}
	for i, chapter := range chapters {
		id := fmt.Sprintf("chapter%d", i+1)
		label := cmp.Or(chapter.Title, fmt.Sprintf("Chapter %d", i+1))
		var body strings.Builder
		body.WriteString(element("h1", chapter.Title))
		for _, paragraph := range chapter.Paragraphs {
			body.WriteString(element("p", paragraph))
		}
		entries = append(entries, entry{"EPUB/" + id + ".xhtml", xhtml(label, language, body.String())})
		fmt.Fprintf(&manifest, `<item id="%s" href="%[1]s.xhtml" media-type="application/xhtml+xml"/>`+"\n", id)
		fmt.Fprintf(&spine, `<itemref idref="%s"/>`+"\n", id)
		fmt.Fprintf(&contents, `<li><a href="%s.xhtml">%s</a></li>`+"\n", id, escape(label))
	}
	direction := "ltr"
	if facts.RightToLeft {
		direction = "rtl"
	}
	packageDocument := xmlHeader + `<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="id">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
` + epubMetadata(facts, language) + "</metadata>\n<manifest>\n" + manifest.String() + "</manifest>\n" +
		`<spine page-progression-direction="` + direction + `">` + "\n" + spine.String() + "</spine>\n</package>\n"
	return zipFile(append(entries,
		entry{"EPUB/nav.xhtml", xhtml("Contents", language, `<nav epub:type="toc"><ol>`+"\n"+contents.String()+"</ol></nav>\n")},
		entry{"EPUB/package.opf", []byte(packageDocument)}))
}

func epubMetadata(facts format.Facts, language string) string {
	var metadata strings.Builder
	add := func(opening, text string) { metadata.WriteString(element(opening, text)) }
	refine := func(id, property, text string) {
		add(fmt.Sprintf(`meta refines="#%s" property="%s"`, id, property), text)
	}

	sum := sha256.Sum256(fmt.Append(nil, facts.Title, facts.Credits, facts.Year))
	add(`dc:identifier id="id"`, fmt.Sprintf("urn:uuid:%x-%x-8%03x-8%03x-%x", sum[:4], sum[4:6], sum[6], sum[7], sum[8:14]))
	for _, id := range []struct {
		prefix string
		kind   format.IDType
	}{{"urn:isbn:", format.ISBN}, {"amazon:", format.ASIN}, {"goodreads:", format.GoodreadsID}} {
		if value := facts.IDs[id.kind]; value != "" {
			add("dc:identifier", id.prefix+value)
		}
	}
	if facts.Title != "" {
		add(`dc:title id="title"`, facts.Title)
		refine("title", "file-as", facts.SortTitle)
	}
	relators := map[format.Role]string{
		format.Author: "aut", format.Translator: "trl", format.Illustrator: "ill", format.Narrator: "nrt",
	}
	for i, credit := range facts.Credits {
		if relator, ok := relators[credit.Role]; ok {
			id := fmt.Sprintf("creator%d", i+1)
			add(`dc:creator id="`+id+`"`, credit.Name)
			add(`meta refines="#`+id+`" property="role" scheme="marc:relators"`, relator)
		}
	}
	add("dc:language", language)
	add("dc:date", nonZero(facts.Year))
	add("dc:publisher", facts.Publisher)
	add("dc:description", facts.Description)
	for _, genre := range facts.Genres {
		add("dc:subject", genre)
	}
	if facts.Series != "" {
		add(`meta id="series" property="belongs-to-collection"`, facts.Series)
		refine("series", "collection-type", "series")
		refine("series", "group-position", decimal(facts.Position))
	}
	add(`meta property="dcterms:modified"`, "2020-01-01T00:00:00Z")
	return metadata.String()
}

func xhtml(title, language, body string) []byte {
	return fmt.Appendf(nil, `%s<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops" lang="%s" xml:lang="%[2]s">
<head><title>%s</title><link rel="stylesheet" href="style.css"/></head>
<body>
%s</body>
</html>
`, xmlHeader, escape(language), escape(title), body)
}
