// Package comicinfo reads ComicInfo.xml, both inside a comic and beside one.
package comicinfo

import (
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/language"
	"github.com/alcove-library/alcove/internal/format/markup"
)

// Parse returns what a ComicInfo document says. The page count is left out, as
// only the archive knows it. Where the document is cut short or its date is
// unclear, the facts that could be read come with the error.
func Parse(b []byte) (format.Facts, error) {
	document, err := markup.Parse(b)
	if err != nil {
		return format.Facts{}, err
	}
	info := document.Find("comicinfo")
	if info == nil {
		return format.Facts{}, format.ErrUnknownFormat
	}
	facts := format.Facts{
		Title:         info.Value("title"),
		SortTitle:     info.Value("titlesort"),
		Series:        info.Value("series"),
		Position:      issueNumber(info.Value("number")),
		Volume:        volumeNumber(info.Value("volume")),
		Description:   info.Child("summary").Prose(),
		Publisher:     field.Known(info.Value("publisher", "imprint")),
		Language:      language.Primary(info.Value("languageiso")),
		ContentRating: field.Known(info.Value("agerating")),
		RightToLeft:   strings.EqualFold(info.Value("manga"), "YesAndRightToLeft"),
	}
	field.AddGenres(&facts, field.Split(info.Value("genre"), ",;")...)
	field.AddCredits(&facts, format.Author, field.Split(info.Value("writer"), ",;")...)
	for _, craft := range []string{"penciller", "inker", "colorist", "coverartist"} {
		field.AddCredits(&facts, format.Illustrator, field.Split(info.Value(craft), ",;")...)
	}
	field.AddCredits(&facts, format.Translator, field.Split(info.Value("translator"), ",;")...)
	field.SetID(&facts, format.ISBN, info.Value("gtin", "isbn"))
	if web := info.Value("web"); strings.Contains(web, "comicvine") {
		field.SetID(&facts, format.ComicVineID, numberAfter(web, "/4000-"))
	}
	field.SetID(&facts, format.ComicVineID, numberAfter(info.Value("notes"), "[CVDB"))
	if number := numberAfter(info.Value("web"), "wikidata.org/wiki/Q"); number != "" {
		field.SetID(&facts, format.WikidataID, "Q"+number)
	}
	facts.Year, err = field.Year(info.Value("year"))
	if info.Unfinished {
		err = format.Damaged("the ComicInfo document is cut short")
	}
	return facts, err
}

func issueNumber(text string) *float64 {
	if text == "1/2" {
		text = "½"
	}
	return field.Number(text)
}

// volumeNumber passes over a year, which taggers put here to tell one run of a series from another.
func volumeNumber(text string) *float64 {
	const firstYear = 1800
	if volume := field.Count(text); volume != nil && *volume < firstYear {
		return volume
	}
	return nil
}

func numberAfter(text, marker string) string {
	_, after, _ := strings.Cut(text, marker)
	return after[:len(after)-len(strings.TrimLeft(after, "0123456789"))]
}
