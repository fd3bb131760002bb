package prose

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/alcove-library/alcove/internal/format/cfi"
)

// Past the first of these lengths a sentence ends at any clause, past the second at any space, and at the third anywhere.
const longClause, longRun, longest = 320, 600, 900

type piece struct {
	from, to int
	text     string
}

func split(passage cfi.Passage) (pieces []piece) {
	marks := passage.Start
	for rest := []rune(passage.Text); len(rest) > 0; {
		length := sentenceLength(rest)
		p := piece{from: -1, text: spoken(string(rest[:length]))}
		for _, r := range rest[:length] {
			if !cfi.IsMark(r) {
				continue
			}
			if marks++; r != cfi.Unspoken {
				if p.to = marks; p.from < 0 {
					p.from = marks - 1
				}
			}
		}
		if passage.Heading {
			p.text = withDigits(p.text)
		}
		if strings.ContainsFunc(p.text, isSaid) {
			pieces = append(pieces, p)
		}
		rest = rest[length:]
	}
	return pieces
}

func isSaid(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func spoken(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if r == cfi.Unspoken || r == '\u00ad' || r == '\ufeff' || r == '\u2060' {
			return -1
		}
		return r
	}, text)), " ")
}

func sentenceLength(text []rune) int {
	said := 0
	for i, r := range text {
		if isSaid(r) {
			said++
		}
		stops, wide := strings.ContainsRune(".!?…।؟։", r), strings.ContainsRune("。！？", r)
		pauses := said > longClause && strings.ContainsRune(";:,—，、", r) || said > longRun && unicode.IsSpace(r) || said > longest
		if !stops && !wide && !pauses || said == 0 {
			continue
		}
		end := i + 1
		for end < len(text) && (strings.ContainsRune(`.!?"'’”“»«)]」』`, text[end]) || text[end] == cfi.Unspoken) {
			end++
		}
		if wide || pauses {
			return end
		}
		next := slices.IndexFunc(text[end:min(end+80, len(text))], isSaid)
		if next > 0 && unicode.IsSpace(text[end]) && !unicode.IsLower(text[end+next]) && (r != '.' || !isAbbreviation(text[:i])) {
			return end
		}
	}
	return len(text)
}

// isAbbreviation reports whether a text ends in an initial or in a title that goes before a name.
func isAbbreviation(text []rune) bool {
	start := len(text)
	for start > 0 && unicode.IsLetter(text[start-1]) {
		start--
	}
	switch word := string(text[start:]); word {
	case "Mr", "Mrs", "Ms", "Dr", "St", "Prof", "Rev", "Capt", "Col", "Gen", "Lt", "Sgt", "Mt", "Messrs", "Mme", "Mlle", "Sr", "Sra", "Hr", "Fr", "vs":
		return true
	default:
		return len(text)-start == 1 && unicode.IsUpper(text[start]) && word != "I"
	}
}

// numbered finds the Roman numeral in "IV", "IV. The Storm" and "Chapter IV", but not the word in "I Am Born".
var numbered = regexp.MustCompile(`^(\pL+ )?([IVXLC]+)(?:$|[.:—])`)

// withDigits writes a heading's number as a narrator says it.
func withDigits(heading string) string {
	at := numbered.FindStringSubmatchIndex(heading)
	if at == nil {
		return heading
	}
	total, last := 0, 0
	for _, letter := range slices.Backward([]byte(heading[at[4]:at[5]])) {
		value := []int{1, 5, 10, 50, 100}[strings.IndexByte("IVXLC", letter)]
		if value < last {
			total -= value
		} else {
			total, last = total+value, value
		}
	}
	return heading[:at[4]] + strconv.Itoa(total) + heading[at[5]:]
}
