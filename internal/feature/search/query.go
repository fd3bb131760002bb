package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/platform/fold"
)

const (
	maxQueryBytes = 2000
	maxQueryWords = 12
	maxWordGrams  = 24
)

// query is what someone typed, folded.
type query struct {
	typed, folded, key string
	words              []string
}

func newQuery(typed string) query {
	typed = strings.TrimSpace(typed[:min(len(typed), maxQueryBytes)])
	q := query{typed: typed, folded: fold.Text(typed), key: fold.Key(typed)}
	words := strings.Fields(q.folded)
	for i, word := range words {
		// Between two words it may stand for an ampersand, which folding drops.
		if word != "and" || i == 0 || i == len(words)-1 {
			q.words = append(q.words, word)
		}
	}
	q.words = q.words[:min(len(q.words), maxQueryWords)]
	return q
}

// Folded text has only letters, digits and marks, so a token can never close its quotes.
func token(kind, text string) string { return `"` + kind + text + `"` }

func allOf(terms ...string) string { return "(" + strings.Join(terms, " AND ") + ")" }
func anyOf(terms ...string) string { return "(" + strings.Join(terms, " OR ") + ")" }

// probe is one way of asking the index, and the worst rank that its finds can have.
type probe struct {
	match     string
	worstRank rank
	// title, if set, takes only the Works that are called just that.
	title string
	sweep Sweep
}

// probes goes from the narrowest to the widest, so that the best matches are
// among the candidates however many lesser ones there are. It looks for words of these kinds of token.
func (q query) probes(kinds ...string) []probe {
	// The index takes "Home" and "The Home" for one name, and either could crowd out the other.
	named := token(exactToken, digest(q.typed, q.folded))
	probes := []probe{{match: named, worstRank: noMatch, title: q.typed}, {match: named, worstRank: noMatch}}
	if len(q.words) == 0 {
		return probes
	}
	var whole, byWord, byPart, described []string
	for _, word := range q.words {
		starts := startsWith(kinds, word)
		whole = append(whole, ofAnyKind(kinds, word, ""))
		byWord, described = append(byWord, starts), append(described, token(descriptionToken, word))
		if inside := containing(word); inside != "" {
			starts = anyOf(starts, inside)
		}
		byPart = append(byPart, starts)
	}
	// FTS5 copies a prefix's whole list of rows some thirty times over, so the short lists go first.
	bare := strings.Fields(fold.WithoutArticle(q.folded))[0]
	opening := []string{token(firstWordToken, bare) + "*"}
	if utf8.RuneCountInString(bare) <= shortPrefix {
		opening[0] = token(startToken, bare)
	}
	for i, word := range q.words {
		if word != bare {
			opening = append(opening, byWord[i])
		}
	}
	probes = append(probes,
		probe{match: allOf(opening...), worstRank: substring},
		probe{match: allOf(whole...), worstRank: substring},
		probe{match: allOf(byWord...), worstRank: substring})
	if !slices.Equal(byPart, byWord) {
		probes = append(probes, probe{match: allOf(byPart...), worstRank: noMatch, sweep: ByPart})
	}
	if utf8.RuneCountInString(q.folded) > gramLength {
		probes = append(probes, probe{match: allOf(described...), worstRank: inDescription})
	}
	return probes
}

func ofAnyKind(kinds []string, word, suffix string) string {
	var terms []string
	for _, kind := range kinds {
		terms = append(terms, token(kind, word)+suffix)
	}
	return anyOf(terms...)
}

func startsWith(kinds []string, word string) string {
	if utf8.RuneCountInString(word) <= shortPrefix {
		return token(prefixToken, word)
	}
	return ofAnyKind(kinds, word, "*")
}

// containing asks for the word's grams, in any order: rank checks that they are in a row.
func containing(word string) string {
	length := gramLength
	if unspaced(word) {
		length = min(2, utf8.RuneCountInString(word))
	}
	var terms []string
	for _, gram := range grams(word, length) {
		terms = append(terms, token(gramToken, gram))
	}
	if len(terms) == 0 {
		return ""
	}
	return allOf(terms[:min(len(terms), maxWordGrams)]...)
}

// rank is how well a name answers a query. Lower is better.
type rank int

const (
	exact rank = iota
	exactButArticle
	prefix
	wordsOfName
	wordsOfCredit
	substring
	inDescription
	noMatch
)

func (q query) rank(name string, creators []string) rank {
	folded := fold.Text(name)
	bare, bareQuery := fold.WithoutArticle(folded), fold.WithoutArticle(q.folded)
	switch {
	case name == "" || (q.folded == "" && strings.TrimSpace(name) != q.typed):
		return noMatch
	case folded == q.folded:
		return exact
	case bare == bareQuery || fold.Key(name) == q.key:
		return exactButArticle
	case strings.HasPrefix(folded, q.folded) || strings.HasPrefix(bare, q.folded):
		return prefix
	}
	all := func(fits func(word string) bool) bool {
		return !slices.ContainsFunc(q.words, func(word string) bool { return !fits(word) })
	}
	named := " " + folded
	credited := named + " " + fold.Text(strings.Join(creators, " "))
	switch {
	case all(func(word string) bool { return strings.Contains(named, " "+word) }):
		return wordsOfName
	case all(func(word string) bool { return strings.Contains(credited, " "+word) }):
		return wordsOfCredit
	case all(func(word string) bool { return strings.Contains(credited, word) }):
		return substring
	default:
		return noMatch
	}
}
