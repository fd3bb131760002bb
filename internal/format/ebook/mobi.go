package ebook

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/archive"
	"github.com/alcove-library/alcove/internal/format/charset"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/language"
	"github.com/alcove-library/alcove/internal/format/markup"
	"github.com/alcove-library/alcove/internal/format/source"
)

// A MOBI or AZW3 book is a Palm database: a header, a table of offsets, and records.
const (
	palmTypeAt  = 60
	palmCountAt = 76
	palmTableAt = 78
	palmRowSize = 8
)

// Offsets in the first record, which describes the book.
const (
	mobiEncryptionAt = 12
	mobiMagicAt      = 16
	mobiLengthAt     = 20
	mobiEncodingAt   = 28
	mobiVersionAt    = 36
	mobiNameAt       = 84
	mobiNameLengthAt = 88
	mobiLocaleAt     = 92
	mobiFirstImageAt = 108
)

// The types of EXTH record, the tagged values that follow the MOBI header.
const (
	exthAuthor      = 100
	exthPublisher   = 101
	exthDescription = 103
	exthISBN        = 104
	exthSubject     = 105
	exthDate        = 106
	exthASIN        = 113
	exthCover       = 201
	exthThumbnail   = 202
	exthTitle       = 503
	exthOtherASIN   = 504
	exthSortTitle   = 508
	exthLanguage    = 524
	exthDirection   = 527
)

func isMOBI(head []byte) bool { return string(slice(head, palmTypeAt, 8)) == "BOOKMOBI" }

func openMOBI(file *source.File) (book, error) {
	count := file.Bytes(palmCountAt, 2)
	if len(count) < 2 {
		return book{}, format.Damaged("the book is cut short")
	}
	records := palmRecords{file: file, count: int64(binary.BigEndian.Uint16(count))}
	if last, _ := records.span(records.count - 1); last > file.Size() {
		return book{}, format.Damaged("the book is cut short")
	}
	header, err := records.read(0)
	if err != nil {
		return book{}, err
	}
	if len(header) < mobiVersionAt+4 || string(slice(header, mobiMagicAt, 4)) != "MOBI" {
		return book{}, format.Damaged("the book's MOBI header is missing")
	}
	m := mobi{header: header, values: exthValues(header)}
	b := book{facts: m.facts(), protected: binary.BigEndian.Uint16(header[mobiEncryptionAt:]) != 0}
	b.sections = func() []Section { return m.sections(records) }
	for _, kind := range []int64{exthCover, exthThumbnail} {
		if len(m.values[kind]) == 0 {
			continue
		}
		index := m.field(mobiFirstImageAt) + uint32At(m.values[kind][0], 0)
		if start, end := records.span(index); archive.PictureType(file.Bytes(start, min(end-start, archive.HeadBytes))) != "" {
			b.cover = func() ([]byte, error) { return records.read(index) }
			break
		}
	}
	return b, nil
}

type palmRecords struct {
	file  *source.File
	count int64
}

// span returns where a record starts and ends; it is empty if there is no such record.
func (p palmRecords) span(index int64) (start, end int64) {
	if index < 0 || index >= p.count {
		return 0, 0
	}
	rows := p.file.Bytes(palmTableAt+index*palmRowSize, 2*palmRowSize)
	if index == p.count-1 {
		return uint32At(rows, 0), p.file.Size()
	}
	return uint32At(rows, 0), min(uint32At(rows, palmRowSize), p.file.Size())
}

func (p palmRecords) read(index int64) ([]byte, error) {
	start, end := p.span(index)
	if end-start > format.MaxDocumentBytes {
		return nil, format.OverLimit("a book's header or cover may hold %d MB", format.MaxDocumentBytes>>20)
	}
	return p.file.Bytes(start, end-start), nil
}

type mobi struct {
	header []byte
	values map[int64][][]byte
}

func exthValues(header []byte) map[int64][][]byte {
	const blockHead, recordHead, maxRecords = 12, 8, 10_000
	values := map[int64][][]byte{}
	at := mobiMagicAt + uint32At(header, mobiLengthAt)
	if string(slice(header, at, 4)) != "EXTH" {
		return values
	}
	count := min(uint32At(header, at+8), maxRecords)
	at += blockHead
	for range count {
		kind, length := uint32At(header, at), uint32At(header, at+4)
		value := slice(header, at+recordHead, length-recordHead)
		if value == nil {
			break
		}
		values[kind] = append(values[kind], value)
		at += length
	}
	return values
}

// field returns a number from the MOBI header, or zero if this book's header is too short to have it.
func (m mobi) field(offset int64) int64 {
	if offset+4 > mobiMagicAt+uint32At(m.header, mobiLengthAt) {
		return 0
	}
	return uint32At(m.header, offset)
}

func (m mobi) facts() format.Facts {
	const kindleFormat8 = 8
	name := m.decode(slice(m.header, m.field(mobiNameAt), m.field(mobiNameLengthAt)))
	facts := format.Facts{
		Container:   "mobi",
		Title:       field.Known(field.First(m.line(exthTitle), markup.Unescape(name))),
		SortTitle:   m.line(exthSortTitle),
		Publisher:   field.Known(m.line(exthPublisher)),
		Language:    language.Primary(field.First(m.line(exthLanguage), windowsLanguage(m.field(mobiLocaleAt)))),
		RightToLeft: m.line(exthDirection) == "rtl",
	}
	if m.field(mobiVersionAt) >= kindleFormat8 {
		facts.Container = "azw3"
	}
	if descriptions := m.values[exthDescription]; len(descriptions) > 0 {
		facts.Description = markup.PlainText(m.decode(descriptions[0]))
	}
	for _, author := range m.values[exthAuthor] {
		field.AddCredits(&facts, format.Author, field.Authors(markup.Unescape(m.decode(author)))...)
	}
	for _, subject := range m.values[exthSubject] {
		field.AddGenres(&facts, field.Split(markup.Unescape(m.decode(subject)), ";")...)
	}
	// An unclear date costs the book its year and nothing more.
	facts.Year, _ = field.Year(m.line(exthDate))
	field.SetID(&facts, format.ISBN, m.line(exthISBN))
	field.SetID(&facts, format.ASIN, m.line(exthASIN))
	field.SetID(&facts, format.ASIN, m.line(exthOtherASIN))
	return facts
}

func (m mobi) line(kind int64) string {
	if len(m.values[kind]) == 0 {
		return ""
	}
	return field.Line(markup.Unescape(m.decode(m.values[kind][0])))
}

func (m mobi) decode(b []byte) string {
	const westernCodePage = 1252
	if utf8.Valid(b) {
		return string(b)
	}
	if m.field(mobiEncodingAt) == westernCodePage {
		if text, err := charmap.Windows1252.NewDecoder().Bytes(b); err == nil {
			return string(text)
		}
	}
	return charset.Decode(b)
}

// windowsLanguage names the language of a Windows locale number, whose low byte counts through this list.
func windowsLanguage(locale int64) string {
	const codes = "ar bg ca zh cs da de el en es fi fr he hu is it ja ko nl no pl pt rm ro ru hr sk sq sv th tr ur id uk be sl et lv lt tg fa vi"
	if known, index := strings.Fields(codes), int(locale&0xff)-1; index >= 0 && index < len(known) {
		return known[index]
	}
	return ""
}

// slice returns length bytes of b from offset, or nil if they are not all there.
func slice(b []byte, offset, length int64) []byte {
	if length < 0 || offset+length > int64(len(b)) {
		return nil
	}
	return b[offset : offset+length]
}

func uint32At(b []byte, offset int64) int64 {
	if b = slice(b, offset, 4); b == nil {
		return 0
	}
	return int64(binary.BigEndian.Uint32(b))
}
