package synth

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	openXML          = "http://schemas.openxmlformats.org/"
	openXMLRelations = openXML + "officeDocument/2006/relationships"
	openXMLType      = "application/vnd.openxmlformats-officedocument."
)

// part is a file of an Office Open XML package.
type part struct{ name, mediaType, xml string }

// relations links a part to others, each given as its sort and its name. Their ids are r1, r2 and so on.
func relations(name string, sortsAndTargets ...string) part {
	links := ""
	for i := 0; i < len(sortsAndTargets); i += 2 {
		links += fmt.Sprintf(`<Relationship Id="r%d" Type="%s/%s" Target="%s"/>`, i/2+1, openXMLRelations, sortsAndTargets[i], sortsAndTargets[i+1])
	}
	return part{name, "", `<Relationships xmlns="` + openXML + `package/2006/relationships">` + links + `</Relationships>`}
}

// openXMLFile packs parts, the first of which is the main one.
func openXMLFile(parts ...part) []byte {
	types := `<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>`
	var entries []entry
	for _, p := range append(parts, relations("_rels/.rels", "officeDocument", parts[0].name)) {
		if entries = append(entries, entry{p.name, []byte(p.xml)}); p.mediaType != "" {
			types += `<Override PartName="/` + p.name + `" ContentType="` + openXMLType + p.mediaType + `+xml"/>`
		}
	}
	return zipFile(append([]entry{{"[Content_Types].xml", []byte(`<Types xmlns="` + openXML + `package/2006/content-types">` + types + `</Types>`)}}, entries...))
}

func eachLine(text, before, after string) (xml string) {
	for line := range strings.SplitSeq(text, "\n") {
		xml += before + escape(line) + after
	}
	return xml
}

// DOCX returns it as one.
func (d Document) DOCX() []byte {
	var pages []string
	for _, page := range d.Pages {
		pages = append(pages, eachLine(page.Text, `<w:p><w:r><w:t xml:space="preserve">`, `</w:t></w:r></w:p>`))
	}
	return openXMLFile(part{"word/document.xml", "wordprocessingml.document.main", `<w:document xmlns:w="` + openXML + `wordprocessingml/2006/main"><w:body>` +
		strings.Join(pages, `<w:p><w:r><w:br w:type="page"/></w:r></w:p>`) + `</w:body></w:document>`})
}

// XLSX returns it as one, with sheets named Sheet1, Sheet2 and so on.
func (d Document) XLSX() []byte {
	const namespaces = ` xmlns="` + openXML + `spreadsheetml/2006/main" xmlns:r="` + openXMLRelations + `"`
	var sheets string
	var links []string
	var parts []part
	for i, page := range d.Pages {
		rows := ""
		for line := range strings.SplitSeq(page.Text, "\n") {
			rows += "<row>"
			for cell := range strings.SplitSeq(line, "\t") {
				if number, err := strconv.Atoi(cell); err == nil && strconv.Itoa(number) == cell {
					rows += `<c><v>` + cell + `</v></c>`
				} else {
					rows += `<c t="inlineStr"><is><t>` + escape(cell) + `</t></is></c>`
				}
			}
			rows += "</row>"
		}
		name := fmt.Sprintf("worksheets/sheet%d.xml", i+1)
		sheets, links = sheets+fmt.Sprintf(`<sheet name="Sheet%d" sheetId="%[1]d" r:id="r%[1]d"/>`, i+1), append(links, "worksheet", name)
		parts = append(parts, part{"xl/" + name, "spreadsheetml.worksheet", `<worksheet` + namespaces + `><sheetData>` + rows + `</sheetData></worksheet>`})
	}
	return openXMLFile(append([]part{
		{"xl/workbook.xml", "spreadsheetml.sheet.main", `<workbook` + namespaces + `><sheets>` + sheets + `</sheets></workbook>`},
		relations("xl/_rels/workbook.xml.rels", links...),
	}, parts...)...)
}

// PPTX returns its slides' text as one. It has no master slide, without which PowerPoint would not open it.
func (d Document) PPTX() []byte {
	const namespaces = ` xmlns:p="` + openXML + `presentationml/2006/main" xmlns:a="` + openXML + `drawingml/2006/main" xmlns:r="` + openXMLRelations + `"`
	var slides string
	var links []string
	var parts []part
	for i, page := range d.Pages {
		name := fmt.Sprintf("slides/slide%d.xml", i+1)
		slides, links = slides+fmt.Sprintf(`<p:sldId id="%d" r:id="r%d"/>`, 256+i, i+1), append(links, "slide", name)
		parts = append(parts, part{"ppt/" + name, "presentationml.slide", `<p:sld` + namespaces + `><p:cSld><p:spTree><p:sp><p:txBody>` +
			eachLine(page.Text, `<a:p><a:r><a:t>`, `</a:t></a:r></a:p>`) + `</p:txBody></p:sp></p:spTree></p:cSld></p:sld>`})
	}
	return openXMLFile(append([]part{
		{"ppt/presentation.xml", "presentationml.presentation.main", `<p:presentation` + namespaces + `><p:sldIdLst>` + slides + `</p:sldIdLst></p:presentation>`},
		relations("ppt/_rels/presentation.xml.rels", links...),
	}, parts...)...)
}

// ODT returns it as one.
func (d Document) ODT() []byte {
	const mediaType, namespace = "application/vnd.oasis.opendocument.text", "urn:oasis:names:tc:opendocument:xmlns:"
	var pages []string
	for _, page := range d.Pages {
		pages = append(pages, eachLine(page.Text, `<text:p>`, `</text:p>`))
	}
	return zipFile([]entry{
		{"mimetype", []byte(mediaType)},
		{"META-INF/manifest.xml", []byte(`<m:manifest xmlns:m="` + namespace + `manifest:1.0"><m:file-entry m:full-path="/" m:media-type="` + mediaType +
			`"/><m:file-entry m:full-path="content.xml" m:media-type="text/xml"/></m:manifest>`)},
		{"content.xml", []byte(`<office:document-content xmlns:office="` + namespace + `office:1.0" xmlns:text="` + namespace + `text:1.0"><office:body><office:text>` +
			strings.Join(pages, `<text:soft-page-break/>`) + `</office:text></office:body></office:document-content>`)},
	})
}
