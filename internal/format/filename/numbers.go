package filename

import (
	"strconv"
	"strings"
)

// number reads token i as a whole number.
func (p phrase) number(i int) (int, bool) {
	word := p.word(i)
	if len(word) > 8 || !allDigits(word) {
		return 0, false
	}
	value, err := strconv.Atoi(word)
	return value, err == nil
}

func (p phrase) isNumber(i int) bool { return allDigits(p.word(i)) && len(p.word(i)) <= 8 }

// padded reports a number with a leading zero, which a title hardly ever has.
func (p phrase) padded(i int) bool {
	return p.isNumber(i) && len(p.word(i)) > 1 && p.word(i)[0] == '0'
}

// count reads token i as a number in digits, English words or Roman numerals.
func (p phrase) count(i int) (int, bool) {
	if value, ok := p.number(i); ok {
		return value, true
	}
	value := max(spelledNumber(p.word(i)), romanNumber(p.word(i)))
	return value, value > 0 && !p.glued(i+1)
}

// decimal reads a number such as 12 or 12.5, and returns the index after it.
func (p phrase) decimal(i int) (value float64, end int, ok bool) {
	if !p.isNumber(i) {
		return 0, i, false
	}
	text, end := p.word(i), i+1
	if p.gap(end) == "." && p.isNumber(end) && len(p.word(end)) <= 2 && !p.padded(end) {
		text, end = text+"."+p.word(end), end+1
	}
	value, err := strconv.ParseFloat(text, 64)
	return value, end, err == nil
}

// skipTotal steps over an "of 6" at token i.
func (p phrase) skipTotal(i int) int {
	if isOfWord(p.word(i)) && p.isNumber(i+1) {
		return i + 2
	}
	return i
}

// hanNumber reads the Chinese numeral below 100 that opens text, and returns its length in bytes.
func hanNumber(text string) (value, length int) {
	const numerals = "一二三四五六七八九"
	for _, r := range text {
		switch at := strings.IndexRune(numerals, r); {
		case r == '十' && value < 10:
			value = max(value, 1) * 10
		case at >= 0 && value%10 == 0:
			value += 1 + at/len("一")
		default:
			return value, length
		}
		length += len("一")
	}
	return value, length
}
