package avtest

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
)

// Files are built from strings, which join more easily than byte slices.

// BE spells a big-endian number.
func BE(width int, value int64) string {
	return string(binary.BigEndian.AppendUint64(nil, uint64(value))[8-width:])
}

// LE spells a little-endian number.
func LE(width int, value int64) string {
	return string(binary.LittleEndian.AppendUint64(nil, uint64(value))[:width])
}

// Zeros returns n zero bytes.
func Zeros(n int) string { return strings.Repeat("\x00", n) }

// Wide spells text in little-endian UTF-16, with a terminator.
func Wide(text string) (wide string) {
	for _, unit := range utf16.Encode([]rune(text + "\x00")) {
		wide += LE(2, int64(unit))
	}
	return wide
}

// Box builds an MP4 box.
func Box(name string, parts ...string) string {
	body := strings.Join(parts, "")
	return BE(4, int64(8+len(body))) + name + body
}

// Item builds an MP4 tag with one value of the given type: 1 is text, 21 a number.
func Item(name string, valueType int64, value string) string {
	return Box(name, Box("data", BE(4, valueType), Zeros(4), value))
}

// Freeform builds an MP4 tag that has a name of its own.
func Freeform(name, value string) string {
	return Box("----", Box("mean", Zeros(4), "com.apple.iTunes"), Box("name", Zeros(4), name), Box("data", BE(4, 1), Zeros(4), value))
}

// Movie builds the index of an MP4 file that lasts 90 seconds and has one track.
func Movie(handler, sampleEntry string, items ...string) string {
	times := Zeros(12) + BE(4, 1000) + BE(4, 90_000)
	table := Box("stbl", Box("stsd", BE(8, 1), sampleEntry))
	media := Box("mdia", Box("mdhd", times, "\x55\xc4"), Box("hdlr", Zeros(8), handler), Box("minf", table))
	return Box("moov", Box("mvhd", times), Box("trak", media), Box("udta", Box("meta", Zeros(4), Box("ilst", items...))))
}

// FileType opens an MP4 file.
const FileType = "\x00\x00\x00\x10ftypisom\x00\x00\x00\x00"
