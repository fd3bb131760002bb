// Package opf reads the package document that describes a book, both inside an
// EPUB and as the metadata.opf that Calibre keeps beside one.
package opf

import (
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/markup"
)

// Package is a parsed package document.
type Package struct{ root *markup.Element }

// Parse reads a package document of any version.
func Parse(b []byte) (Package, error) {
	document, err := markup.Parse(b)
	if err != nil {
		return Package{}, err
	}
	root := document.Find("package")
	switch {
	case root == nil:
		return Package{}, format.ErrUnknownFormat
	case root.Unfinished:
		return Package{}, format.Damaged("the OPF document is cut short")
	}
	return Package{root}, nil
}

// CoverLinks returns the links that may lead to the cover, the surest first.
// Each is as written, and leads to a picture or to a page that shows one.
func (p Package) CoverLinks() []string {
	named := ""
	for meta := range p.root.Child("metadata").Descendants() {
		if named == "" && meta.Name == "meta" && strings.EqualFold(meta.Attr("name"), "cover") {
			named = meta.Attr("content")
		}
	}
	var declared, byMeta, byGuide, byName []string
	firstPage := p.root.Child("spine").Child("itemref").Attr("idref")
	for item := range p.root.Child("manifest").All("item") {
		id, link := item.Attr("id"), item.Attr("href")
		switch {
		case slices.Contains(strings.Fields(strings.ToLower(item.Attr("properties"))), "cover-image"):
			declared = append(declared, link)
		case named != "" && (id == named || link == named):
			byMeta = append(byMeta, link)
		case (namesCover(id) || namesCover(link)) && (id == firstPage || strings.HasPrefix(item.Attr("media-type"), "image/")):
			byName = append(byName, link)
		}
	}
	for reference := range p.root.Child("guide").All("reference") {
		if strings.EqualFold(reference.Attr("type"), "cover") {
			byGuide = append(byGuide, reference.Attr("href"))
		}
	}
	const maxLinks = 8
	links := slices.Concat(declared, byMeta, byGuide, byName)
	return links[:min(len(links), maxLinks)]
}

func namesCover(name string) bool {
	name = strings.ToLower(name[strings.LastIndexByte(name, '/')+1:])
	return (strings.HasPrefix(name, "cover") || strings.HasPrefix(name, "frontcover")) && !strings.Contains(name, "back")
}

// SpineItem is one entry of the reading order.
type SpineItem struct {
	// Steps lead to it from the package element, as in a CFI.
	Steps           []int
	Link, MediaType string
	// Linear is false of notes and other matter that is read out of turn.
	Linear bool
	// Overlay is the link to its media overlay, if it has one.
	Overlay string
}

// Spine returns the reading order, without the entries that name nothing in the manifest.
func (p Package) Spine() (items []SpineItem) {
	spine := p.root.Child("spine")
	if spine == nil {
		return nil
	}
	manifest := map[string]*markup.Element{}
	for item := range p.root.Child("manifest").All("item") {
		if id := item.Attr("id"); manifest[id] == nil {
			manifest[id] = item
		}
	}
	spineStep := 2 * (slices.Index(p.root.Children, spine) + 1)
	for i, reference := range spine.Children {
		if item := manifest[reference.Attr("idref")]; item != nil && reference.Name == "itemref" {
			listed := SpineItem{Steps: []int{spineStep, 2 * (i + 1)}, Link: item.Attr("href"), MediaType: item.Attr("media-type"), Linear: reference.Attr("linear") != "no"}
			if id := item.Attr("media-overlay"); id != "" {
				listed.Overlay = manifest[id].Attr("href")
			}
			items = append(items, listed)
		}
	}
	return items
}
