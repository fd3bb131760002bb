// Package figures finds the date that a letter or a bill bears, and the amount that it asks for,
// in English, German, French or Spanish text. Each is told from other numbers by the words before it.
package figures

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// Locale settles what a text leaves open. Its zero value reads the day first, and has no currency.
type Locale struct {
	// MonthFirst reads 3/10/2016 as the tenth of March.
	MonthFirst bool
	// Currency is the ISO 4217 code of an amount that names none.
	Currency string
}

// LocaleOf takes a BCP 47 tag, such as en-GB.
func LocaleOf(tag string) (l Locale, known bool) {
	parsed, err := language.Parse(tag)
	region, _ := parsed.Region()
	if unit, found := currency.FromRegion(region); found {
		l.Currency = unit.String()
	}
	base, _ := parsed.Base()
	l.MonthFirst = slices.Contains([]string{"US", "PH", "PR", "GU", "AS", "VI", "MP", "FM", "MH", "PW", "PA"}, region.String()) ||
		(region.String() == "CA" && base.String() == "en")
	return l, err == nil && region.IsCountry()
}

// endBytes is how much of each end of a long text is read. Dates and totals are not in the middle of a book.
const endBytes = 32 << 10

// linesOf returns the lines that are not blank, in lower case, without accents, and with one kind of space and of dash.
func linesOf(text string) (lines []string) {
	if len(text) > 2*endBytes {
		head, tail := text[:endBytes], text[len(text)-endBytes:]
		// Half a number is another number.
		text = strings.TrimRightFunc(head, isFigure) + "\n" + strings.TrimLeftFunc(tail, isFigure)
	}
	plain := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsMark(r):
			return -1
		case r == '\n', r == '\r', r == '\f':
			return '\n'
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Dash, r):
			return '-'
		case r == '’':
			return '\''
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(strings.ToValidUTF8(text, " ")))
	for line := range strings.Lines(plain) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func isFigure(r rune) bool { return unicode.IsDigit(r) || strings.ContainsRune(".,/-' ", r) }

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

func isAlphanumeric(b byte) bool { return isDigit(b) || (b >= 'a' && b <= 'z') }

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// otherOnes are the words that turn a label into that of another bill.
var otherOnes = strings.Fields(`previous prior last next past
	letzte letzter letztes nachste nachster nachstes ancien dernier derniere prochain prochaine ultima ultimo proxima proximo`)

// labels ranks the phrases that may stand before a figure.
type labels map[string]int

const longestLabel = 4

func labelled(byRank map[int]string) labels {
	all := labels{}
	for rank, phrases := range byRank {
		for phrase := range strings.SplitSeq(phrases, ",") {
			all[strings.Join(strings.Fields(phrase), " ")] = rank
		}
	}
	return all
}

// ending returns the rank and the length of the longest label that words end with.
func (l labels) ending(words []string) (rank, length int) {
	for length = min(longestLabel, len(words)); length > 0; length-- {
		if rank, found := l[strings.Join(words[len(words)-length:], " ")]; found {
			return rank, length
		}
	}
	return 0, 0
}
