package view

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/format/document"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

const (
	// shortestStart is how many characters must be typed to find the words that start with them.
	shortestStart = 3
	// longestWord is the bytes by which a word is known.
	longestWord     = 64
	maxPhraseLength = 64
)

// token is a folded word, and the bytes of the text that it was.
type token struct {
	word       string
	start, end int
}

// tokensOf cuts a text into words. An apostrophe ends one, so that "l'assurance" holds "assurance".
// In a script without spaces each character is a word, and what is typed is found as a phrase.
func tokensOf(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		start, ascii, alone := -1, true, false
		finish := func(end int) bool {
			from := start
			if start = -1; from < 0 {
				return true
			}
			if ascii {
				return yield(token{strings.ToLower(text[from:min(end, from+longestWord)]), from, end})
			}
			whole := strings.Map(func(r rune) rune { return iif(document.IsSoftHyphen(r), -1, r) }, text[from:end])
			for word := range strings.FieldsSeq(fold.Text(whole)) {
				if !yield(token{strings.ToValidUTF8(word[:min(len(word), longestWord)], ""), from, end}) {
					return false
				}
			}
			return true
		}
		for at, r := range text {
			inWord := unicode.IsLetter(r) || unicode.IsNumber(r)
			if start >= 0 && (document.IsSoftHyphen(r) || r == '\uFF9E' || r == '\uFF9F' || (!inWord && r >= utf8.RuneSelf && unicode.IsMark(r))) {
				ascii = false
				continue
			}
			unspaced := inWord && fold.Unspaced(r)
			if (!inWord || unspaced || alone) && !finish(at) {
				return
			}
			if inWord && start < 0 {
				start, ascii = at, true
			}
			ascii, alone = ascii && r < utf8.RuneSelf, unspaced
		}
		finish(len(text))
	}
}

// Words folds a text as the index of documents does.
func Words(text string) (words []string) {
	for t := range tokensOf(text) {
		words = append(words, t.word)
	}
	return words
}

// Query is what a person has typed to find documents. A document must hold every term of it.
type Query struct {
	terms []term
	typed bool
}

// term is words in a row. If it is open, the last may be only the start of one.
type term struct {
	words []string
	open  bool
}

var typedTerm = regexp.MustCompile(`["“”„«»]([^"“”„«»]*)["“”„«»]?|[^\s\pZ"“”„«»]+`)

// ParseQuery takes any text. Words in quotes must stand together, just so, and so must the parts of "INV-2024-17".
func ParseQuery(text string) Query {
	q := Query{typed: strings.TrimSpace(text) != ""}
	for _, typed := range typedTerm.FindAllStringSubmatch(text, -1) {
		if words := Words(typed[0]); len(words) > 0 && len(q.terms) < maxWords {
			words = words[:min(len(words), maxPhraseLength)]
			last := words[len(words)-1]
			first, _ := utf8.DecodeRuneInString(last)
			q.terms = append(q.terms, term{words, typed[1] == "" && utf8.RuneCountInString(last) >= shortestStart && !fold.Unspaced(first)})
		}
	}
	return q
}

// IsEmpty is true if nothing was typed. Punctuation alone is something, and finds nothing.
func (q Query) IsEmpty() bool { return !q.typed }

// hit is where one of a Query's terms stands in a text.
type hit struct{ start, end, term int }

// hitsIn lists them in order. They may overlap.
func (q Query) hitsIn(text string) (hits []hit) {
	if len(q.terms) == 0 {
		return nil
	}
	tokens := slices.Collect(tokensOf(text))
	for i := range tokens {
		for n, t := range q.terms {
			if t.standsAt(tokens[i:]) {
				hits = append(hits, hit{tokens[i].start, tokens[i+len(t.words)-1].end, n})
			}
		}
	}
	return hits
}

func (t term) standsAt(tokens []token) bool {
	if len(tokens) < len(t.words) {
		return false
	}
	for i, word := range t.words {
		if tokens[i].word != word && (!t.open || i < len(t.words)-1 || !strings.HasPrefix(tokens[i].word, word)) {
			return false
		}
	}
	return true
}

// runsOf joins the hits that overlap.
func runsOf(hits []hit) (runs [][2]int) {
	for _, h := range hits {
		if last := len(runs) - 1; last >= 0 && h.start <= runs[last][1] {
			runs[last][1] = max(runs[last][1], h.end)
		} else {
			runs = append(runs, [2]int{h.start, h.end})
		}
	}
	return runs
}

// Span is a stretch of plain text, never markup.
type Span struct {
	Text  string `json:"text"`
	Match bool   `json:"match,omitempty" doc:"It is what was looked for."`
}

// Mark cuts a text where the Query matches it.
func (q Query) Mark(text string) []Span { return spansOf(text, q.hitsIn(text), 0, len(text)) }

func spansOf(text string, hits []hit, from, to int) []Span {
	spans := []Span{}
	add := func(end int, match bool) {
		if end = min(end, to); end > from {
			spans, from = append(spans, Span{text[from:end], match}), end
		}
	}
	for _, run := range runsOf(hits) {
		add(run[0], false)
		add(run[1], true)
	}
	add(to, false)
	return spans
}

// The bytes that a snippet shows before its first hit, and from there on.
const snippetBefore, snippetAfter = 50, 170

// densest returns the hit from which a snippet would show the most terms, and how many.
func (q Query) densest(hits []hit) (best hit, terms int) {
	for i, first := range hits {
		var seen [maxWords]bool
		count := 0
		for _, h := range hits[i:] {
			if h.start > first.start+snippetAfter {
				break
			} else if !seen[h.term] {
				seen[h.term], count = true, count+1
			}
		}
		if count > terms {
			best, terms = first, count
		}
		if terms == len(q.terms) {
			break
		}
	}
	return best, terms
}

var whiteSpace = regexp.MustCompile(`\s+`)

// excerpt is one line of text around a hit, cut between words where there are any.
func excerpt(text string, hits []hit, at hit) []Span {
	from, to := max(0, at.start-snippetBefore), min(len(text), max(at.end, at.start+snippetAfter))
	if gap := strings.IndexAny(text[from:at.start], " \n\t"); from > 0 && gap >= 0 {
		from += gap + 1
	}
	if gap := strings.LastIndexAny(text[at.end:to], " \n\t"); to < len(text) && gap >= 0 {
		to = at.end + gap
	}
	for !utf8.RuneStart(text[from]) {
		from++
	}
	for to < len(text) && !utf8.RuneStart(text[to]) {
		to--
	}
	spans := spansOf(text, hits, from, to)
	for i, span := range spans {
		spans[i].Text = whiteSpace.ReplaceAllString(span.Text, " ")
	}
	if from > 0 {
		spans = slices.Insert(spans, 0, Span{Text: "… "})
	}
	if to < len(text) {
		spans = append(spans, Span{Text: " …"})
	}
	return spans
}
