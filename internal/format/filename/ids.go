package filename

import (
	"strings"

	"github.com/alcove-library/alcove/internal/format"
)

// readLabels takes identifiers and a Plex "{edition-...}" out of a name, puts
// them in n, and returns the rest in tokens.
func (n *Name) readLabels(text string) phrase {
	p := tokenise(text)
	var rest strings.Builder
	kept := 0
	for i := 0; i < p.len(); i++ {
		end := n.readLabel(p, i)
		if end == i {
			continue
		}
		from, to := p.tokens[i].start, p.tokens[end-1].end
		if p.fillsBracket(i, end) {
			from = strings.LastIndexAny(text[:from], openers)
			to = len(text) - len(strings.TrimLeft(text[to:], closers))
		}
		rest.WriteString(text[kept:max(kept, from)])
		kept, i = to, end-1
	}
	if kept == 0 {
		return p
	}
	return tokenise(strings.TrimSpace(rest.String() + text[kept:]))
}

// readLabel returns the index after a label at token i, or else i.
func (n *Name) readLabel(p phrase, i int) int {
	if !p.startsWord(i) {
		return i
	}
	value := i + 1
	if p.is(value, "id") {
		value++
	}
	switch word := strings.TrimSuffix(p.word(i), "id"); {
	case word == "edition" && p.bracket(i) == '{' && p.opensBracket(i):
		end := p.bracketEnd(i)
		n.Edition = p.display(i+1, end)
		return end
	case word == "imdb" && p.is(value, "tt") && p.isNumber(value+1):
		n.addID(format.IMDbID, "tt"+p.word(value+1))
		return value + 2
	case p.is(i, "tt") && p.glued(i+1) && p.isNumber(i+1) && len(p.word(i+1)) >= 7 && !p.glued(i+2):
		n.addID(format.IMDbID, p.wholeWord(i))
		return i + 2
	case word == "tmdb" && p.isNumber(value):
		n.addID(format.TMDBID, p.word(value))
		return value + 1
	case word == "tvdb" && p.isNumber(value):
		n.addID(format.TVDBID, p.word(value))
		return value + 1
	case p.opensBracket(i) || word == "isbn" || word == "asin":
		return n.readBookID(p, i)
	}
	return i
}

func (n *Name) readBookID(p phrase, i int) int {
	value := i
	if p.is(i, "isbn", "asin") {
		value++
	}
	end := p.find(value+1, p.len(), func(j int) bool { return !p.glued(j) && (p.gap(j) != "-" || !p.isNumber(j-1)) })
	id := strings.ToUpper(strings.ReplaceAll(p.written(value, end), "-", ""))
	switch {
	case value == i && !p.fillsBracket(i, end):
		return i
	case isISBN(id):
		n.addID(format.ISBN, id)
	case len(id) == 10 && strings.HasPrefix(id, "B0"):
		n.addID(format.ASIN, id)
	default:
		return i
	}
	return end
}

// isISBN checks the last digit, which tells an ISBN from any other long number.
func isISBN(id string) bool {
	sum := 0
	switch {
	case len(id) == 13 && allDigits(id) && strings.HasPrefix(id, "97"):
		for i, digit := range id {
			sum += int(digit-'0') * (1 + 2*(i%2))
		}
		return sum%10 == 0
	case len(id) == 10 && allDigits(strings.TrimSuffix(id, "X")):
		for i, digit := range id {
			sum += min(int(digit-'0'), 10) * (10 - i)
		}
		return sum%11 == 0
	}
	return false
}
