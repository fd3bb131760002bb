package filename

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	digits       = "0123456789"
	asciiLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	openers      = "([{【（「"
	closers      = ")]}】）」"
	dashes       = "-–—"
)

// A token is a run of letters or a run of digits, so "S01E02" is four tokens.
type token struct {
	word       string // in lower case
	start, end int    // in the phrase's text
	bracket    rune   // the outermost bracket that is open here, or 0
}

func tokenise(text string) phrase {
	p := phrase{text: text, tokens: make([]token, 0, len(text)/3+1)}
	var bracket rune
	depth := 0
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		end := at + size
		switch {
		case r == '第': // "number", which Chinese and Japanese write with no space around it
			p.tokens = append(p.tokens, token{"第", at, end, bracket})
			if value, length := hanNumber(text[end:]); length > 0 {
				p.tokens = append(p.tokens, token{strconv.Itoa(value), end, end + length, bracket})
				end += length
			}
		case isDigit(r) || isLetter(r):
			end = tokenEnd(text, at)
			p.tokens = append(p.tokens, token{strings.ToLower(text[at:end]), at, end, bracket})
		case strings.ContainsRune(openers, r):
			if depth++; depth == 1 {
				bracket = r
			}
		case strings.ContainsRune(closers, r) && depth > 0:
			if depth--; depth == 0 {
				bracket = 0
			}
		}
		at = end
	}
	return p
}

func tokenEnd(text string, start int) int {
	if number := leadingDigits(text[start:]); number != "" {
		return start + len(number)
	}
	for offset, r := range text[start:] {
		at := start + offset
		switch {
		case offset == 0:
		case r == '第', isGluedMarker(text[:at], text[at:]):
			return at
		case r == '\'' || r == '’' || r == '´':
			if next, _ := utf8.DecodeRuneInString(text[at+utf8.RuneLen(r):]); !isLetter(next) {
				return at
			}
		case !isLetter(r):
			return at
		}
	}
	return len(text)
}

// isGluedMarker reports that a marker begins where two texts meet, though no
// separator says so: "ShowS01E02", "SeriesCh01", "系列卷2".
func isGluedMarker(before, after string) bool {
	switch first, size := utf8.DecodeRuneInString(after); first {
	case 's', 'S':
		return len(after) > 4 && allDigits(after[1:3]) && (after[3] == 'e' || after[3] == 'E') && isDigit(rune(after[4]))
	case '卷', '册':
		return leadingDigits(after[size:]) != ""
	case 'C', 'V':
		previous, _ := utf8.DecodeLastRuneInString(before)
		for _, marker := range []string{"Chapter", "Ch", "Volume", "Vol"} {
			if rest, ok := strings.CutPrefix(after, marker); ok {
				return unicode.IsLower(previous) && leadingDigits(rest) != ""
			}
		}
	}
	return false
}

func isDigit(r rune) bool  { return r >= '0' && r <= '9' }
func isLetter(r rune) bool { return unicode.IsLetter(r) || r >= utf8.RuneSelf && unicode.IsMark(r) }

func leadingDigits(text string) string {
	end := 0
	for end < len(text) && isDigit(rune(text[end])) {
		end++
	}
	return text[:end]
}

func allDigits(text string) bool { return text != "" && leadingDigits(text) == text }

func consistsOf(text, characters string) bool {
	return text != "" && strings.Trim(text, characters) == ""
}
