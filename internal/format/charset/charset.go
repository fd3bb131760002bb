// Package charset turns text in an undeclared encoding into valid UTF-8.
//
// Unicode is recognised by its marks and structure. Anything else is read in
// each legacy code page, and the reading that looks most like a language wins.
// Windows-1252 starts ahead, so text that is too short to tell stays Western.
package charset

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Decode returns b as valid UTF-8, without a byte order mark.
func Decode(b []byte) string {
	if text, ok := decodeUnicode(b); ok {
		return text
	}
	return likeliestCodePage(b).decode(b)
}

// DecoderFor returns a Decode for the pieces of a longer text, such as the
// fields of a tag. The whole decides the legacy code page, except for a piece
// that reads far better in another.
func DecoderFor(whole []byte) func(piece []byte) string {
	const dissentCost = 15
	page := likeliestCodePage(whole)
	return func(piece []byte) string {
		if text, ok := decodeUnicode(piece); ok {
			return text
		}
		own := likeliestCodePage(piece)
		if limit := own.cost(piece, math.Inf(1)) + dissentCost; page.cost(piece, limit) >= limit {
			return own.decode(piece)
		}
		return page.decode(piece)
	}
}

// UTF16 decodes b, whose byte order mark, if it has one, overrides order.
func UTF16(b []byte, order binary.ByteOrder) string {
	if rest, ok := bytes.CutPrefix(b, []byte("\xff\xfe")); ok {
		b, order = rest, binary.LittleEndian
	} else if rest, ok := bytes.CutPrefix(b, []byte("\xfe\xff")); ok {
		b, order = rest, binary.BigEndian
	}
	var text strings.Builder
	text.Grow(len(b) / 2)
	for ; len(b) >= 2; b = b[2:] {
		r := rune(order.Uint16(b))
		if utf16.IsSurrogate(r) && len(b) >= 4 {
			if r = utf16.DecodeRune(r, rune(order.Uint16(b[2:]))); r != utf8.RuneError {
				b = b[2:]
			}
		}
		text.WriteRune(r)
	}
	return text.String()
}

func decodeUnicode(b []byte) (string, bool) {
	switch {
	case bytes.HasPrefix(b, []byte("\xef\xbb\xbf")):
		// Editors have been known to put this mark before legacy text.
		return Decode(bytes.TrimLeft(b, "\ufeff")), true
	case bytes.HasPrefix(b, []byte("\xff\xfe\x00\x00")) && len(b) > 4:
		return utf32(b[4:], binary.LittleEndian), true
	case bytes.HasPrefix(b, []byte("\x00\x00\xfe\xff")):
		return utf32(b[4:], binary.BigEndian), true
	case bytes.HasPrefix(b, []byte("\xff\xfe")), bytes.HasPrefix(b, []byte("\xfe\xff")):
		return UTF16(b, binary.LittleEndian), true
	}
	if order := unmarkedUTF16Order(b); order != nil {
		return UTF16(b, order), true
	}
	if utf8.Valid(b) {
		return string(b), true
	}
	return flawedUTF8(b)
}

func utf32(b []byte, order binary.ByteOrder) string {
	var text strings.Builder
	for ; len(b) >= 4; b = b[4:] {
		text.WriteRune(rune(order.Uint32(b)))
	}
	return text.String()
}

// unmarkedUTF16Order looks for the high bytes of Latin, Greek, Cyrillic, Hebrew
// and Arabic letters: control codes, which fall on every second byte.
func unmarkedUTF16Order(b []byte) binary.ByteOrder {
	const sampleBytes, longText = 4096, 32
	sample := bytes.TrimRight(b[:min(len(b), sampleBytes)], "\x00")
	units := len(sample) / 2
	if len(b) < 4 || units == 0 || (units < longText && len(b)%2 == 1) {
		return nil
	}
	var controls [2]int
	for i, c := range sample {
		if c < '\t' {
			controls[i%2]++
		}
	}
	most, least := max(controls[0], controls[1]), min(controls[0], controls[1])
	if needed := min(units*3, units+longText*2); most*4 < needed || least*4 > most {
		return nil
	}
	if controls[0] > controls[1] {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// flawedUTF8 accepts UTF-8 that a fixed-width field cut in mid-letter, or that
// holds a few stray bytes, which are taken for Windows-1252.
func flawedUTF8(b []byte) (string, bool) {
	good, stray, end := 0, 0, len(b)
	for i := 0; i < len(b); {
		if !utf8.FullRune(b[i:]) {
			end = i
			break
		}
		_, width := utf8.DecodeRune(b[i:])
		if width > 1 {
			good++
		} else if b[i] >= utf8.RuneSelf {
			stray++
		}
		i += width
	}
	if good < 2 || good < stray*8 {
		return "", false
	}
	var text strings.Builder
	for b = b[:end]; len(b) > 0; {
		r, width := utf8.DecodeRune(b)
		if width == 1 {
			r = western.DecodeByte(b[0])
		}
		text.WriteRune(r)
		b = b[width:]
	}
	return text.String(), true
}
