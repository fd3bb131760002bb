package tagwrite

import (
	"path"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/archive"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/source"
)

const (
	comicInfoName  = "ComicInfo.xml"
	emptyComicInfo = xmlDeclaration + "<ComicInfo>\n</ComicInfo>\n"
	wikidataPage   = "https://www.wikidata.org/wiki/"
)

type cbzFile struct {
	archive *zipFile
	name    string
	info    *document
}

func parseCBZ(file *source.File, _ *format.Facts) (layout, error) {
	c := &cbzFile{}
	var err error
	if c.archive, err = parseZip(file); err != nil {
		return nil, err
	}
	c.name, err = c.archive.only(func(name string) bool {
		return strings.EqualFold(path.Base(name), comicInfoName) && !strings.HasPrefix(name, "__MACOSX/")
	})
	if err != nil {
		return nil, err
	}
	text := []byte(emptyComicInfo)
	if c.name == "" {
		c.name = comicInfoName
	} else if text, err = readEntry(file, c.name); err != nil {
		return nil, err
	}
	if c.info, err = parseXML(text); err == nil && !c.info.root.is("ComicInfo") {
		err = errIllFormed
	}
	return c, err
}

func readEntry(file *source.File, name string) ([]byte, error) {
	contents, err := archive.Open(file, archive.Zip)
	if err != nil {
		return nil, err
	}
	if entry := contents.Find(name); entry != nil {
		return entry.Bytes()
	}
	return nil, errOddZip
}

func (c *cbzFile) retag(edit Edit) (pieces, error) {
	return c.archive.with(c.name, editedComicInfo(c.info, edit))
}

func (c *cbzFile) inventory(edit Edit, list *inventory) error {
	c.info.inventory(c.info.root, func(n *node) bool {
		return slices.ContainsFunc(edit.fields(), func(field Field) bool { return slices.ContainsFunc(comicElements(field), n.is) })
	}, list)
	return c.archive.inventory(c.name, list)
}

// comicElements names those that hold a field. A new value goes in the first.
func comicElements(field Field) []string {
	return strings.Fields(map[Field]string{
		Title: "Title", Series: "Series", Position: "Number", Description: "Summary", Year: "Year", Publisher: "Publisher", Genre: "Genre",
		Field(format.Author): "Writer", Field(format.Illustrator): "Penciller Inker Colorist CoverArtist",
		Field(format.Translator): "Translator", Field(format.ISBN): "GTIN", Field(format.WikidataID): "Web",
	}[field])
}

// comicInfoOrder is that of the schema, which wants its elements in sequence.
var comicInfoOrder = strings.Fields(`Title Series Number Count Volume AlternateSeries AlternateNumber AlternateCount Summary Notes
	Year Month Day Writer Penciller Inker Colorist Letterer CoverArtist Editor Translator Publisher Imprint Genre Tags Web PageCount
	LanguageISO Format BlackAndWhite Manga Characters Teams Locations ScanInformation StoryArc StoryArcNumber SeriesGroup AgeRating
	Pages CommunityRating MainCharacterOrTeam Review GTIN`)

func editedComicInfo(info *document, edit Edit) []byte {
	named := func(name string) []*node {
		return slices.DeleteFunc(slices.Clone(info.root.children), func(n *node) bool { return !n.is(name) })
	}
	texts := map[string]string{}
	for name, values := range edit {
		for element, text := range comicTexts(name, values, func(element string) string {
			if old := named(element); len(old) > 0 {
				return old[0].line()
			}
			return ""
		}) {
			texts[element] = text
		}
	}
	changes := info.revise(info.root)
	for rank, name := range comicInfoOrder {
		switch text, edited := texts[name]; {
		case !edited:
		case text == "":
			changes.replace(named(name))
		case len(named(name)) > 0:
			changes.replace(named(name), info.withText(named(name)[0], text))
		default:
			var later *node
			if i := slices.IndexFunc(info.root.children, func(n *node) bool { return slices.IndexFunc(comicInfoOrder, n.is) > rank }); i >= 0 {
				later = info.root.children[i]
			}
			changes.before[later] = append(changes.before[later], xmlElement(qualified(info.root.Name.Space, name), "", text))
		}
	}
	return changes.bytes()
}

// comicTexts returns the new text of each element that a field changes. now gives an element's present text.
func comicTexts(name Field, values []string, now func(element string) string) map[string]string {
	elements := comicElements(name)
	switch {
	case len(elements) == 0:
		return nil
	case name == Field(format.WikidataID):
		links := slices.DeleteFunc(strings.Fields(now("Web")), func(link string) bool { return strings.Contains(link, "wikidata.org/wiki/Q") })
		for _, id := range values {
			links = append(links, wikidataPage+id)
		}
		return map[string]string{"Web": strings.Join(links, " ")}
	}
	// Whoever is still named keeps their craft.
	texts, unplaced := map[string]string{}, slices.Clone(values)
	for _, craft := range elements[1:] {
		staying := slices.DeleteFunc(field.Split(now(craft), ",;"), func(person string) bool { return !slices.Contains(values, person) })
		unplaced = slices.DeleteFunc(unplaced, func(person string) bool {
			return slices.Contains(staying, person) && !slices.Contains(field.Split(now(elements[0]), ",;"), person)
		})
		texts[craft] = strings.Join(staying, ", ")
	}
	texts[elements[0]] = strings.Join(unplaced, ", ")
	return texts
}
