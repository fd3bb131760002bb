// Package fold reduces text to the forms in which it is compared, searched and
// sorted: blind to case, accents, width and punctuation.
package fold

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// apart deals with the signs that Unicode would spell into the word before them:
// "8½" is not "81/2", and "Tetris™" is not "TetrisTM".
var apart = strings.NewReplacer("™", " ", "℠", " ", "´", "'", "¼", " ¼", "½", " ½", "¾", " ¾", "⅓", " ⅓", "⅔", " ⅔")

// Text returns the words of text in lower case, without accents or
// punctuation, joined by single spaces. Apostrophes vanish, so "Don't" is one word.
func Text(text string) string {
	plain := isASCII(text)
	if !plain {
		text = norm.NFKD.String(apart.Replace(strings.ToValidUTF8(text, " ")))
	}
	var folded strings.Builder
	folded.Grow(len(text))
	var base rune
	gap := false
	for _, r := range text {
		switch {
		case r == '\'' || r == '`' || r == '’' || r == '‘' || r == 'ʼ':
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			if gap && folded.Len() > 0 {
				folded.WriteByte(' ')
			}
			base, gap = r, false
			if r >= utf8.RuneSelf {
				r = unicode.ToUpper(r) // some capitals have two small forms, as Σ has σ and ς
			}
			writeLetter(&folded, unicode.ToLower(r))
		case unicode.IsMark(r):
			if !gap && marksChangeMeaning(base) && !unicode.Is(unicode.Variation_Selector, r) {
				folded.WriteRune(r)
			}
		default:
			gap = true
		}
	}
	if plain {
		return folded.String()
	}
	return norm.NFC.String(folded.String())
}

// Key is the same for spellings of one name: "AC/DC" and "ACDC", "Beatles, The"
// and "The Beatles", "Simon & Garfunkel" and "Simon and Garfunkel". A name made
// only of symbols is its own key.
func Key(name string) string {
	const movedArticle = ", the"
	name = strings.TrimSpace(name)
	if end := len(name) - len(movedArticle); end > 0 && strings.EqualFold(name[end:], movedArticle) {
		name = name[:end]
	}
	folded := Text(strings.ReplaceAll(name, "&", " and "))
	if folded == "" {
		return name
	}
	return strings.ReplaceAll(strings.TrimPrefix(folded, "the "), " ", "")
}

// WithoutArticle drops a leading English article from folded text.
func WithoutArticle(folded string) string {
	for _, article := range [...]string{"the ", "a ", "an "} {
		if rest, found := strings.CutPrefix(folded, article); found {
			return rest
		}
	}
	return folded
}

// maxSortKeyBytes keeps a junk title from making a cursor too long to send back.
const maxSortKeyBytes = 512

// SortKey orders titles as a shelf does when compared as bytes: articles are
// ignored and 2 comes before 10.
func SortKey(title string) string {
	folded := WithoutArticle(Text(title))
	if folded == "" {
		return shortened(title)
	}
	var key strings.Builder
	for folded != "" {
		start := strings.IndexFunc(folded, isDigit)
		if start < 0 {
			key.WriteString(folded)
			break
		}
		key.WriteString(folded[:start])
		rest := strings.TrimLeftFunc(folded[start:], isDigit)
		digits := strings.TrimLeft(folded[start:len(folded)-len(rest)], "0")
		// The count of digits goes first, so that longer numbers sort later, yet before letters.
		key.WriteByte('0' + byte(min(len(digits), 'a'-'0'-1)))
		key.WriteString(digits)
		folded = rest
	}
	return shortened(key.String())
}

// shortened returns whole characters, which a cursor's JSON carries unchanged.
func shortened(key string) string {
	return strings.ToValidUTF8(key[:min(len(key), maxSortKeyBytes)], "")
}

// Unspaced reports whether r belongs to a script in which words are not
// reliably set apart by spaces.
func Unspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// writeLetter spells out the letters that Unicode does not split into a base and an accent.
func writeLetter(folded *strings.Builder, r rune) {
	switch r {
	case 'ß':
		folded.WriteString("ss")
	case 'æ':
		folded.WriteString("ae")
	case 'œ':
		folded.WriteString("oe")
	case 'þ':
		folded.WriteString("th")
	case 'ø':
		folded.WriteByte('o')
	case 'đ', 'ð':
		folded.WriteByte('d')
	case 'ł':
		folded.WriteByte('l')
	default:
		folded.WriteRune(r)
	}
}

// marksChangeMeaning is false for the scripts whose accents people leave out when typing.
func marksChangeMeaning(base rune) bool {
	return unicode.IsLetter(base) &&
		!unicode.In(base, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Hebrew, unicode.Arabic)
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
