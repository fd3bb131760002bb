package synth

import (
	"fmt"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
)

// CBZ returns a comic archive with a ComicInfo.xml. Pages are JPEG or PNG
// files, and the first is the cover.
func CBZ(facts format.Facts, pages [][]byte) []byte {
	var entries []entry
	for i, page := range pages {
		_, extension := pictureType(page)
		entries = append(entries, entry{fmt.Sprintf("%04d.%s", i+1, extension), page})
	}
	manga := ""
	if facts.RightToLeft {
		manga = "YesAndRightToLeft"
	}
	info := xmlHeader + "<ComicInfo>\n" +
		element("Title", facts.Title) +
		element("Series", facts.Series) +
		element("Number", decimal(facts.Position)) +
		element("Volume", decimal(facts.Volume)) +
		element("Summary", facts.Description) +
		element("Year", nonZero(facts.Year)) +
		element("Writer", strings.Join(facts.Names(format.Author), ", ")) +
		element("Penciller", strings.Join(facts.Names(format.Illustrator), ", ")) +
		element("Translator", strings.Join(facts.Names(format.Translator), ", ")) +
		element("Publisher", facts.Publisher) +
		element("Genre", strings.Join(facts.Genres, ", ")) +
		element("PageCount", nonZero(len(pages))) +
		element("LanguageISO", facts.Language) +
		element("Manga", manga) +
		element("AgeRating", facts.ContentRating) +
		element("GTIN", facts.IDs[format.ISBN]) +
		"</ComicInfo>\n"
	return zipFile(append(entries, entry{"ComicInfo.xml", []byte(info)}))
}
