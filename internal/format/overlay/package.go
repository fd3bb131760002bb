package overlay

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/archive"
	"github.com/alcove-library/alcove/internal/format/markup"
)

// The package document is edited as text, so that all else in it stays as its publisher wrote it.
var (
	xmlDeclaration = regexp.MustCompile(`^\s*<\?xml[^>]*>\s*`)
	packageVersion = regexp.MustCompile(`(<(?:\w+:)?package\b[^>]*?\sversion\s*=\s*)["'][^"']*["']`)
	manifestItem   = regexp.MustCompile(`<(?:\w+:)?item\s[^>]*>`)
	metadataEnd    = regexp.MustCompile(`</(\w+:)?metadata\s*>`)
	manifestEnd    = regexp.MustCompile(`</(\w+:)?manifest\s*>`)
	modifiedMeta   = regexp.MustCompile(`<(?:\w+:)?meta\s[^>]*["']dcterms:modified["'][^>]*>[^<]*</[^>]*>`)
	dublinCoreTag  = regexp.MustCompile(`<dc:\w+\s[^>]*>`)
	dateElement    = regexp.MustCompile(`<dc:date\b(?:[^>]*/>|[^>]*>[^<]*</dc:date\s*>)`)

	propertiesAttribute = regexp.MustCompile(`\sproperties\s*=`)
	// olderAttribute is one that EPUB 2 has and EPUB 3 forbids.
	olderAttribute = regexp.MustCompile(`\s\w+:(?:role|file-as|scheme|event|type)\s*=\s*(?:"[^"]*"|'[^']*')`)
)

func (e *Edition) rewritePackage() error {
	written, err := e.files.Package.Bytes()
	if err != nil {
		return err
	}
	text, err := markup.Decode(written)
	if err != nil {
		return err
	}
	var ncx *archive.Entry
	hasNav := false
	text = manifestItem.ReplaceAllStringFunc(text, func(tag string) string {
		parsed, _ := markup.ParseText(tag) // one tag is past no limit
		item := parsed.Child("item")
		hasNav = hasNav || strings.Contains(" "+item.Attr("properties")+" ", " nav ")
		if item.Attr("media-type") == "application/x-dtbncx+xml" {
			ncx = e.files.Follow(e.files.Package, item.Attr("href"))
		}
		// An item that has properties is of EPUB 3, and declares its own.
		if needed := e.properties[item.Attr("href")]; len(needed) > 0 && !propertiesAttribute.MatchString(tag) {
			tag = strings.Replace(tag, "item", `item properties="`+strings.Join(needed, " ")+`"`, 1)
		}
		if id := e.overlays[item.Attr("href")]; id != "" {
			return strings.Replace(tag, "item", `item media-overlay="`+id+`"`, 1)
		}
		return tag
	})
	if !hasNav {
		e.addNav(ncx)
	}
	fmt.Fprintf(&e.metadata, `<meta property="media:duration">%.3fs</meta>
<meta property="media:active-class">%s</meta>
<meta property="dcterms:modified">%s</meta>
`, e.seconds, activeClass, e.modified.UTC().Format("2006-01-02T15:04:05Z"))
	text = packageVersion.ReplaceAllString(modifiedMeta.ReplaceAllString(xmlDeclaration.ReplaceAllString(text, ""), ""), `$1"3.0"`)
	text = dublinCoreTag.ReplaceAllStringFunc(text, func(tag string) string { return olderAttribute.ReplaceAllString(tag, "") })
	dates := 0
	text = dateElement.ReplaceAllStringFunc(text, func(date string) string {
		if dates++; dates > 1 {
			return "" // EPUB 3 allows one
		}
		return date
	})
	for end, added := range map[*regexp.Regexp]string{metadataEnd: e.metadata.String(), manifestEnd: e.manifest.String()} {
		found := end.FindStringSubmatch(text)
		if found == nil {
			return format.Damaged("the package document lacks its metadata or its manifest")
		}
		added = strings.NewReplacer("</", "</"+found[1], "<", "<"+found[1]).Replace(added)
		text = strings.Replace(text, found[0], added+found[0], 1)
	}
	e.written[e.files.Package.Name] = []byte(xmlHeader + text)
	return nil
}

// addNav gives an EPUB 2 the table of contents that EPUB 3 demands, from its NCX if it has one.
func (e *Edition) addNav(ncx *archive.Entry) {
	var list func(parent *markup.Element) string
	list = func(parent *markup.Element) (items string) {
		for point := range parent.All("navpoint") {
			link := point.Child("content").Attr("src")
			target := e.files.Follow(ncx, link)
			if target == nil {
				continue
			}
			href, label := e.linkTo(target), cmp.Or(point.Child("navlabel").Value("text"), "Untitled")
			if _, fragment, found := strings.Cut(link, "#"); found {
				href += "#" + html.EscapeString(fragment)
			}
			items += `<li><a href="` + href + `">` + html.EscapeString(label) + "</a>" + list(point) + "</li>\n"
		}
		if items == "" {
			return ""
		}
		return "<ol>\n" + items + "</ol>"
	}
	contents := `<ol><li><a href="` + e.linkTo(e.first) + `">Start</a></li></ol>`
	if ncx != nil {
		root, _ := parse(ncx) // one that cannot be read is as good as none
		contents = cmp.Or(list(root.Find("navmap")), contents)
	}
	e.written[e.entryName("nav.xhtml")] = []byte(xmlHeader + `<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">
<head><title>Contents</title></head>
<body><nav epub:type="toc">` + contents + "</nav></body>\n</html>\n")
	e.list("alcove-nav", "nav.xhtml", "application/xhtml+xml", ` properties="nav"`)
}
