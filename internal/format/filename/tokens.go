package filename

import (
	"slices"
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

// A phrase is one file or folder name in tokens. Its methods take token
// indexes and accept any, so that a rule can look around without checking bounds.
type phrase struct {
	text   string
	tokens []token
}

func tokenise(text string) phrase {
	p := phrase{text: text, tokens: make([]token, 0, len(text)/3+1)}
	var bracket rune
	depth := 0
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		end := at + size
		switch {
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
		case r == '第': // "number", which Chinese and Japanese write with no space before it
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

func (p phrase) len() int       { return len(p.tokens) }
func (p phrase) has(i int) bool { return i >= 0 && i < len(p.tokens) }

// word returns token i in lower case.
func (p phrase) word(i int) string {
	if !p.has(i) {
		return ""
	}
	return p.tokens[i].word
}

func (p phrase) is(i int, words ...string) bool { return slices.Contains(words, p.word(i)) }

// written returns the tokens from up to but excluding to, exactly as in the name.
func (p phrase) written(from, to int) string {
	if !p.has(from) || !p.has(to-1) || from >= to {
		return ""
	}
	return p.text[p.tokens[from].start:p.tokens[to-1].end]
}

// gap returns the spaces and punctuation before token i; at len, the last ones.
func (p phrase) gap(i int) string {
	if i < 0 || i > p.len() {
		return ""
	}
	start, end := 0, len(p.text)
	if i > 0 {
		start = p.tokens[i-1].end
	}
	if i < p.len() {
		end = p.tokens[i].start
	}
	return p.text[start:end]
}

// glued reports that token i touches the one before it.
func (p phrase) glued(i int) bool      { return i > 0 && p.has(i) && p.gap(i) == "" }
func (p phrase) startsWord(i int) bool { return p.has(i) && !p.glued(i) }

// wordEnd returns the index after the tokens that are glued to token i.
func (p phrase) wordEnd(i int) int {
	for i++; p.glued(i); {
		i++
	}
	return i
}

// wordStart returns the first of the glued tokens that token i is among.
func (p phrase) wordStart(i int) int {
	for p.glued(i) {
		i--
	}
	return i
}

// wholeWord returns token i and those glued to it, such as "x264", in lower case.
func (p phrase) wholeWord(i int) string {
	if !p.glued(i + 1) {
		return p.word(i)
	}
	return strings.ToLower(p.written(i, p.wordEnd(i)))
}

// near reports that only light punctuation parts token i from the one before.
func (p phrase) near(i int) bool {
	gap := p.gap(i)
	return p.has(i) && len(gap) <= 2 && (gap == "" || consistsOf(gap, " ._-#:"))
}

// afterDash reports a dash before token i that parts fields, unlike a hyphen.
func (p phrase) afterDash(i int) bool {
	gap := p.gap(i)
	return len(gap) > 1 && strings.ContainsAny(gap, dashes)
}

func (p phrase) bracket(i int) rune {
	if !p.has(i) {
		return 0
	}
	return p.tokens[i].bracket
}

func (p phrase) inBracket(i int) bool { return p.bracket(i) != 0 }

func (p phrase) opensBracket(i int) bool {
	return p.has(i) && strings.ContainsAny(p.gap(i), openers)
}

// bracketEnd returns the index after the bracket that token i is in.
func (p phrase) bracketEnd(i int) int {
	for i++; p.inBracket(i) && !(strings.ContainsAny(p.gap(i), closers) && p.opensBracket(i)); {
		i++
	}
	return i
}

// fillsBracket reports that the tokens from up to to have a bracket to themselves.
func (p phrase) fillsBracket(from, to int) bool {
	return p.opensBracket(from) && strings.ContainsAny(p.gap(to), closers)
}

// find returns the first index from up to to that matches, or else to.
func (p phrase) find(from, to int, matches func(i int) bool) int {
	for i := from; i < to; i++ {
		if matches(i) {
			return i
		}
	}
	return to
}

// shouted reports a word in capitals. Release groups leave the i small: LiMiTED.
func (p phrase) shouted(i int) bool {
	word := p.written(i, i+1)
	return len(word) > 1 && !strings.ContainsFunc(word, func(r rune) bool { return r != 'i' && !unicode.IsUpper(r) })
}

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

// count reads token i as a number in digits or in English words.
func (p phrase) count(i int) (int, bool) {
	if value, ok := p.number(i); ok {
		return value, true
	}
	value := spelledNumber(p.word(i))
	return value, value > 0
}

// decimal reads a number such as 12 or 12.5, and returns the index after it.
func (p phrase) decimal(i int) (value float64, end int, ok bool) {
	if !p.isNumber(i) {
		return 0, i, false
	}
	end = i + 1
	if p.gap(end) == "." && p.isNumber(end) && len(p.word(end)) <= 2 && !p.padded(end) {
		end++
	}
	value, err := strconv.ParseFloat(p.written(i, end), 64)
	return value, end, err == nil
}

// skipTotal steps over an "of 6" at token i.
func (p phrase) skipTotal(i int) int {
	if isOfWord(p.word(i)) && p.isNumber(i+1) {
		return i + 2
	}
	return i
}

// skipPrefix returns the index after prefix if the phrase starts with it, however
// punctuated, and otherwise from.
func (p phrase) skipPrefix(from int, prefix string) int {
	rest := key(prefix)
	for i := from; p.has(i) && rest != ""; i++ {
		var ok bool
		if rest, ok = strings.CutPrefix(rest, key(p.word(i))); !ok {
			break
		}
		if rest == "" {
			return i + 1
		}
	}
	return from
}
