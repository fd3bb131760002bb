package ebook

import (
	"bytes"
	"fmt"
	"io"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/archive"
	"github.com/alcove-library/alcove/internal/format/markup"
	"github.com/alcove-library/alcove/internal/format/opf"
	"github.com/alcove-library/alcove/internal/format/source"
)

// maxSectionBytes is lower than the limit of other documents, since a tree of every element is built from a section.
const maxSectionBytes = 16 << 20

// Contents is a book's text, in reading order.
type Contents struct {
	Container string
	// Sections are an EPUB's spine. An FB2 or MOBI book is one, and an AZW3 book has none that are read.
	Sections []Section
	// Language is as in format.Facts.
	Language string
	// Files is nil for any book but an EPUB.
	Files *Files
}

// Files is what an EPUB holds.
type Files struct {
	*archive.Archive
	// Package is its package document.
	Package *archive.Entry
}

// Follow returns the entry to which a link in another leads, or nil.
func (f *Files) Follow(from *archive.Entry, link string) *archive.Entry {
	return epub{Archive: f.Archive}.follow(from.Name, link)
}

// Section is one document of a book.
type Section struct {
	opf.SpineItem
	// Size is in bytes, unpacked.
	Size int64
	read func() (string, error)
}

// Text returns the section's markup. The book's file must still be open.
func (s Section) Text() (string, error) { return s.read() }

// ReadContents lists a book's sections, and reads none of them yet.
func ReadContents(r io.ReaderAt, size int64) (Contents, error) {
	file := source.New(r, size)
	b, err := open(file)
	if err == nil && b.protected {
		err = fmt.Errorf("%w: the book's text is locked by DRM", format.ErrProtected)
	}
	if err = file.Blame(err); err != nil {
		return Contents{}, err
	}
	return Contents{b.facts.Container, b.sections(), b.facts.Language, b.files}, nil
}

func sectionTooLarge() error {
	return format.OverLimit("a section of a book may hold %d MB", maxSectionBytes>>20)
}

func onlySection(size int64, read func() (string, error)) []Section {
	return []Section{{opf.SpineItem{Linear: true}, size, read}}
}

func (e epub) sections(packageName string, description opf.Package) (sections []Section) {
	for _, item := range description.Spine() {
		section := Section{SpineItem: item, read: func() (string, error) { return "", nil }}
		if entry := e.follow(packageName, item.Link); entry != nil {
			section.Size = int64(min(entry.Size, format.MaxArchiveEntryBytes))
			section.read = func() (string, error) { return textOf(entry) }
		}
		sections = append(sections, section)
	}
	return sections
}

func textOf(entry *archive.Entry) (string, error) {
	if entry.IsPicture() {
		return "", nil
	} else if entry.Size > maxSectionBytes {
		return "", sectionTooLarge()
	}
	document, err := entry.Bytes()
	if err != nil {
		return "", err
	}
	return markup.Decode(document)
}

// Offsets in a MOBI book's first record, and the ways in which its text is packed.
const (
	mobiPackingAt     = 0
	mobiTextLengthAt  = 4
	mobiTextRecordsAt = 8
	mobiTrailersAt    = 240

	unpacked, palmDOC = 1, 2
)

func (m mobi) sections(records palmRecords) []Section {
	if m.facts().Container != "mobi" {
		return nil
	}
	return onlySection(uint32At(m.header, mobiTextLengthAt), func() (string, error) {
		var text []byte
		packing := uint32At(m.header, mobiPackingAt) >> 16
		if packing != unpacked && packing != palmDOC {
			return "", format.ErrUnknownFormat
		}
		for i := range uint32At(m.header, mobiTextRecordsAt) >> 16 {
			record, err := records.read(i + 1)
			if err != nil {
				return "", err
			}
			if record = m.withoutTrailers(record); packing == palmDOC {
				text = unpackPalmDOC(text, record)
			} else {
				text = append(text, record...)
			}
			if len(text) > maxSectionBytes {
				return "", sectionTooLarge()
			}
		}
		return markup.Decode(bytes.ReplaceAll(text, []byte{0}, nil))
	})
}

// withoutTrailers cuts off what follows the text of a record. A bit in the header announces each trailer, and each ends in its own length.
func (m mobi) withoutTrailers(record []byte) []byte {
	if mobiMagicAt+uint32At(m.header, mobiLengthAt) < mobiTrailersAt+4 {
		return record
	}
	announced := uint32At(m.header, mobiTrailersAt) & 0xffff
	for bits := announced >> 1; bits != 0; bits &= bits - 1 {
		length := 0
		for _, b := range record[max(len(record)-4, 0):] {
			if b&0x80 != 0 {
				length = 0
			}
			length = length<<7 | int(b&0x7f)
		}
		record = record[:max(len(record)-length, 0)]
	}
	// The last trailer repeats the rest of a character that the record's end has cut.
	if announced&1 != 0 && len(record) > 0 {
		record = record[:max(len(record)-int(record[len(record)-1]&3)-1, 0)]
	}
	return record
}

func unpackPalmDOC(text, packed []byte) []byte {
	for i := 0; i < len(packed) && len(text) <= maxSectionBytes; i++ {
		switch code := packed[i]; {
		case code >= 0xc0: // a space and a letter
			text = append(text, ' ', code&0x7f)
		case code >= 0x80 && i+1 < len(packed): // a repeat of earlier text
			i++
			pair := int(code&0x3f)<<8 | int(packed[i])
			for distance, left := pair>>3, pair&7+3; left > 0 && distance > 0 && distance <= len(text); left-- {
				text = append(text, text[len(text)-distance])
			}
		case code >= 1 && code <= 8: // so many bytes as they are
			text = append(text, slice(packed, int64(i+1), int64(code))...)
			i += int(code)
		default:
			text = append(text, code)
		}
	}
	return text
}
