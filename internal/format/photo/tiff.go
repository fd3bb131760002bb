package photo

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/charset"
	"github.com/alcove-library/alcove/internal/format/field"
)

// tiff is the structure of tagged values that TIFF files, most RAW files and EXIF blocks share.
type tiff struct {
	source *av.Source
	// span is what offsets count from, and may not leave.
	span  av.Span
	order binary.ByteOrder
}

// openTIFF also returns the offset of the first directory, which is zero if span holds no TIFF.
func openTIFF(source *av.Source, span av.Span) (t tiff, first int64) {
	t = tiff{source, span, binary.LittleEndian}
	switch header := source.Head(span, 8); {
	case len(header) < 8 || header[0] != header[1]:
	case header[0] == 'M':
		t.order = binary.BigEndian
		fallthrough
	case header[0] == 'I':
		first = int64(t.order.Uint32(header[4:]))
	}
	return t, first
}

const (
	entryBytes = 12
	maxEntries = 1024
)

// entry is one tag of a directory.
type entry struct {
	*tiff
	tag, valueType uint16
	count          int64
	// inline is the value if that fits, and otherwise its offset.
	inline [4]byte
}

func (t *tiff) table(offset int64) av.Span {
	count := t.source.Head(t.span.From(offset), 2)
	if offset <= 0 || len(count) < 2 {
		return av.Span{}
	}
	start := t.span.Start + offset + 2
	return av.Span{Start: start, End: min(start+entryBytes*int64(min(t.order.Uint16(count), maxEntries)), t.span.End)}
}

// entries yields the tags of the directory at offset.
func (t *tiff) entries(offset int64) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		// A copy, since fetching a value may move the source's window.
		for table := slices.Clone(t.source.All(t.table(offset))); len(table) >= entryBytes; table = table[entryBytes:] {
			if !yield(entry{t, t.order.Uint16(table), t.order.Uint16(table[2:]), int64(t.order.Uint32(table[4:])), [4]byte(table[8:])}) {
				return
			}
		}
	}
}

// next returns the offset of the directory after the one at offset, or zero.
func (t *tiff) next(offset int64) int64 {
	if table := t.table(offset); table.Len() > 0 {
		if link := t.source.Bytes(table.End, 4); len(link) == 4 {
			return int64(t.order.Uint32(link))
		}
	}
	return 0
}

// The types of value that are numbers.
const (
	typeByte           = 1
	typeShort          = 3
	typeLong           = 4
	typeRational       = 5
	typeSignedShort    = 8
	typeSignedLong     = 9
	typeSignedRational = 10
	typeDirectory      = 13
)

func (e *entry) unitBytes() int64 {
	switch e.valueType {
	case typeShort, typeSignedShort:
		return 2
	case typeLong, typeSignedLong, typeDirectory:
		return 4
	case typeRational, typeSignedRational:
		return 8
	}
	return 1
}

// place returns where a value that is not inline lies in the source.
func (e *entry) place() av.Span {
	start := e.span.Start + int64(e.order.Uint32(e.inline[:]))
	return av.Span{Start: start, End: min(start+e.count*e.unitBytes(), e.span.End)}
}

// bytes returns at most limit bytes of the value, valid until the source is next used.
func (e *entry) bytes(limit int64) []byte {
	if length := e.count * e.unitBytes(); length <= 4 {
		return e.inline[:length]
	}
	return e.source.Head(e.place(), limit)
}

const maxTextBytes = 16 << 10

func (e *entry) rawText() string { return charset.Decode(av.BeforeNUL(e.bytes(maxTextBytes))) }

func (e *entry) text() string { return field.Line(e.rawText()) }

// wideText reads the tags that Windows writes.
func (e *entry) wideText() string {
	return field.Line(charset.UTF16(e.bytes(maxTextBytes), binary.LittleEndian))
}

// number returns one of the value's numbers; NaN if there is none such.
func (e *entry) number(index int64) float64 {
	unit := e.unitBytes()
	b := e.bytes((index + 1) * unit)
	if int64(len(b)) < (index+1)*unit {
		return math.NaN()
	}
	switch b = b[index*unit:]; e.valueType {
	case typeByte:
		return float64(b[0])
	case typeShort:
		return float64(e.order.Uint16(b))
	case typeSignedShort:
		return float64(int16(e.order.Uint16(b)))
	case typeLong, typeSignedLong, typeDirectory:
		return float64(e.order.Uint32(b))
	case typeRational:
		return float64(e.order.Uint32(b)) / float64(e.order.Uint32(b[4:]))
	case typeSignedRational:
		return float64(int32(e.order.Uint32(b))) / float64(int32(e.order.Uint32(b[4:])))
	}
	return math.NaN()
}

// whole returns one of the value's numbers as a count or an offset; zero if it is none.
func (e *entry) whole(index int64) int64 {
	if value := e.number(index); value >= 0 && value <= math.MaxUint32 {
		return int64(value)
	}
	return 0
}

// sexagesimal reads degrees or hours, with their minutes and seconds. Some cameras write 0/0 for a part that they leave out.
func (e *entry) sexagesimal() float64 {
	value := e.number(0)
	for index, unit := range []float64{60, 3600} {
		if part := e.number(int64(index) + 1); !math.IsNaN(part) {
			value += part / unit
		}
	}
	return value
}
