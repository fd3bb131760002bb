package av

import (
	"bytes"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/format/charset"
)

const maxTagValues = 4096

// Tags collects the text of a file's tags. A file can hold several blocks of
// them; for each field, the first block that has it is believed.
type Tags struct {
	values []tagValue
	block  int
	// owner is, for each field, one more than the block that supplied it.
	owner [fieldCount]int
	// overruled counts the leading blocks that yield to later ones.
	overruled int
}

type tagValue struct {
	field Field
	owner int
	text  string
}

// NextBlock starts a block of tags that only fills the gaps in earlier ones.
func (t *Tags) NextBlock() { t.block++ }

// Overrule makes the blocks read so far yield to those that follow.
func (t *Tags) Overrule() { t.overruled = t.block }

// Wants reports whether a value for field would be kept.
func (t *Tags) Wants(field Field) bool {
	return field != Ignored && len(t.values) < maxTagValues && (t.owner[field] <= t.overruled || t.owner[field] == t.block+1)
}

// Add records a value, which is in UTF-8 or a legacy code page.
func (t *Tags) Add(field Field, text string) {
	if t.Wants(field) && strings.TrimFunc(text, isBlank) != "" {
		t.owner[field] = t.block + 1
		t.values = append(t.values, tagValue{field, t.block + 1, text})
	}
}

// AddList records each of the values that NULs separate in b.
func (t *Tags) AddList(field Field, b []byte) {
	for len(b) > 0 && t.Wants(field) {
		var value []byte
		value, b, _ = bytes.Cut(b, []byte{0})
		t.Add(field, string(value))
	}
}

func (t *Tags) reset() {
	clear(t.values)
	*t = Tags{values: t.values[:0]}
}

// decodeLegacy chooses one code page for all the values that need one.
func (t *Tags) decodeLegacy() {
	var whole []byte
	for _, value := range t.values {
		if !utf8.ValidString(value.text) {
			whole = append(append(whole, value.text...), '\n')
		}
	}
	if whole == nil {
		return
	}
	decode := charset.DecoderFor(whole)
	for i, value := range t.values {
		if !utf8.ValidString(value.text) {
			t.values[i].text = decode([]byte(value.text))
		}
	}
}

func (t *Tags) has(field Field) bool { return t.owner[field] != 0 }

func (t *Tags) all(field Field) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !t.has(field) {
			return
		}
		for _, value := range t.values {
			if value.field == field && value.owner == t.owner[field] && !yield(value.text) {
				return
			}
		}
	}
}

// first returns the first value of the first of fields that has one.
func (t *Tags) first(fields ...Field) string {
	for _, field := range fields {
		for text := range t.all(field) {
			return text
		}
	}
	return ""
}

func (t *Tags) line(fields ...Field) string { return Line(t.first(fields...)) }

func isBlank(r rune) bool { return r <= ' ' || r == '\ufeff' || unicode.IsSpace(r) }

// Line trims text and puts it on one line, free of control codes.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.TrimFunc(text, func(r rune) bool { return isBlank(r) || unicode.IsControl(r) }))
}
