// Package overlay reads and writes the media overlays of EPUB 3, which tie a book's text to a recording.
package overlay

import (
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/format/archive"
	"github.com/alcove-library/alcove/internal/format/ebook"
	"github.com/alcove-library/alcove/internal/format/markup"
	"github.com/alcove-library/alcove/internal/format/prose"
)

// Clip is a passage, and when it is read in one sound file.
type Clip struct {
	prose.Sentence
	// Sound is an index among the sound files.
	Sound int
	// End is zero for the end of the file.
	Begin, End float64
}

// Has reports whether a book has overlays.
func Has(book ebook.Contents) bool {
	return slices.ContainsFunc(book.Sections, func(s ebook.Section) bool { return s.Overlay != "" })
}

// Read returns a book's clips in reading order, and the sound files that they name. One whose text or sound is not in the book is passed over.
func Read(book ebook.Contents) (clips []Clip, sounds []*archive.Entry, err error) {
	for index, section := range book.Sections {
		if section.Overlay == "" {
			continue
		}
		files := book.Files
		smil, document := files.Follow(files.Package, section.Overlay), files.Follow(files.Package, section.Link)
		if smil == nil || document == nil {
			continue
		}
		root, err := parse(smil)
		if err != nil {
			return nil, nil, err
		}
		page, err := prose.Open(book, index)
		if err != nil {
			return nil, nil, err
		}
		extents := page.Extents()
		for par := range root.Descendants() {
			text, audio := par.Child("text").Attr("src"), par.Child("audio")
			_, id, _ := strings.Cut(text, "#")
			extent := extents[id]
			if par.Name != "par" || audio == nil || extent[1] == extent[0] || files.Follow(smil, text) != document {
				continue
			}
			if sound := files.Follow(smil, audio.Attr("src")); sound != nil {
				if !slices.Contains(sounds, sound) {
					sounds = append(sounds, sound)
				}
				clips = append(clips, Clip{
					page.Sentence(extent[0], extent[1]), slices.Index(sounds, sound), seconds(audio.Attr("clipbegin")), seconds(audio.Attr("clipend")),
				})
			}
		}
	}
	return clips, sounds, nil
}

func parse(entry *archive.Entry) (*markup.Element, error) {
	written, err := entry.Bytes()
	if err != nil {
		return nil, err
	}
	return markup.Parse(written)
}

// seconds reads a SMIL clock value: "1:02:03.5", "02:03", "90", "1.5h", "3min", "90s" or "250ms". Anything else is zero.
func seconds(clock string) (total float64) {
	const longest = 1e7
	number := strings.TrimRight(clock, "hmins")
	unit := map[string]float64{"": 1, "s": 1, "ms": 0.001, "min": 60, "h": 3600}[clock[len(number):]]
	for field := range strings.SplitSeq(strings.TrimPrefix(number, "npt="), ":") {
		value, err := strconv.ParseFloat(field, 64)
		if total = 60*total + value; err != nil || !(value >= 0 && total < longest) {
			return 0
		}
	}
	return total * unit
}
