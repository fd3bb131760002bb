package filename

import (
	"slices"
	"strings"
	"unicode"
)

// A phrase is one file or folder name in tokens. Its methods take token
// indexes and accept any, so that a rule can look around without checking bounds.
type phrase struct {
	text   string
	tokens []token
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
	return p.find(i+1, p.len(), func(j int) bool {
		return !p.inBracket(j) || strings.ContainsAny(p.gap(j), closers) && p.opensBracket(j)
	})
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

// before returns the phrase up to token i.
func (p phrase) before(i int) phrase {
	if !p.has(i) {
		return p
	}
	return phrase{text: p.text[:p.tokens[i].start], tokens: p.tokens[:i]}
}

// endsField reports that a dash, colon, bracket, "of 6" or the end of the name comes at token i.
func (p phrase) endsField(i int) bool {
	return i >= p.len() || p.afterDash(i) || p.opensBracket(i) || p.is(i, "of") && p.isNumber(i+1) || strings.Contains(p.gap(i), ":")
}
