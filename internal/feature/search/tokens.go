// Package search finds titles, people and Series as someone types.
//
// Text is folded and cut into tokens here, never by SQLite, so any text is a safe
// query. A bounded set of visible candidates is drawn from the index and ranked
// on its own merits: hidden titles can change neither the results nor their order.
package search

import (
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// A token's first letter says what the rest of it is.
const (
	exactToken     = "x" // a digest of the whole name
	startToken     = "s" // the first letters of the name
	firstWordToken = "f"
	wordToken      = "w"
	// Tracks and episodes outnumber all else, so their words are listed apart.
	partWordToken    = "v"
	prefixToken      = "p" // the first letters of a word
	gramToken        = "g" // letters from inside a word
	descriptionToken = "d"
	libraryToken     = "l"
	ratingToken      = "r"
	typeToken        = "t"
)

const (
	// shortPrefix letters have tokens of their own, as too many words start with
	// them to merge those words' lists for every keystroke.
	shortPrefix = 2
	gramLength  = 3
)

// document collects the tokens of one row.
type document struct {
	strings.Builder
	ofPart bool
}

func wordTokenOf(part bool) string {
	if part {
		return partWordToken
	}
	return wordToken
}

func (d *document) add(kind, text string) {
	d.WriteString(kind)
	d.WriteString(text)
	d.WriteByte(' ')
}

// addName indexes what a thing is called, which can be found by any part of it.
func (d *document) addName(name string) {
	if name == "" {
		return
	}
	folded := fold.Text(name)
	d.add(exactToken, digest(name, folded))
	words := strings.Fields(folded)
	if bare := strings.Fields(fold.WithoutArticle(folded)); len(bare) > 0 {
		for _, start := range prefixes(bare[0]) {
			d.add(startToken, start)
		}
		d.add(firstWordToken, bare[0])
	}
	d.addWords(words)
	for _, word := range words {
		// A gram at the very start would only repeat what the word's own token finds.
		if _, first := utf8.DecodeRuneInString(word); !unspaced(word) {
			for _, gram := range grams(word[first:], gramLength) {
				d.add(gramToken, gram)
			}
		}
	}
	// "ACDC" finds "AC/DC", and "spiderman" "Spider-Man".
	if len(words) > 1 && len(strings.Fields(name)) < len(words) {
		d.add(wordTokenOf(d.ofPart), strings.Join(words, ""))
	}
}

func (d *document) addWords(words []string) {
	for _, word := range words {
		d.add(wordTokenOf(d.ofPart), word)
		for _, prefix := range prefixes(word) {
			d.add(prefixToken, prefix)
		}
		if unspaced(word) {
			for _, gram := range slices.Concat(grams(word, 1), grams(word, 2)) {
				d.add(gramToken, gram)
			}
		}
	}
}

// digest is the same for a name with and without its article. One made only of
// symbols, such as "!!!", folds to nothing and is taken as it is.
func digest(name, folded string) string {
	if folded == "" {
		folded = strings.TrimSpace(name)
	}
	return strconv.FormatUint(xxh3.HashString(fold.WithoutArticle(folded))>>24, 36)
}

// prefixes returns the word's first letter, its first two, and so on up to shortPrefix.
func prefixes(word string) []string {
	found := make([]string, 0, shortPrefix)
	for end := 0; end < len(word) && len(found) < shortPrefix; {
		_, size := utf8.DecodeRuneInString(word[end:])
		end += size
		found = append(found, word[:end])
	}
	return found
}

// grams returns every run of n letters in word.
func grams(word string, n int) []string {
	starts := make([]int, 0, len(word)+1)
	for i := range word {
		starts = append(starts, i)
	}
	starts = append(starts, len(word))
	found := make([]string, 0, len(starts))
	for i := 0; i+n < len(starts); i++ {
		found = append(found, word[starts[i]:starts[i+n]])
	}
	return found
}

func unspaced(word string) bool { return strings.ContainsFunc(word, fold.Unspaced) }

func libraryText(id db.ID) string { return hex.EncodeToString(id[10:]) } // the random end

func ratingText(age int) string { return strconv.Itoa(age + 1) } // a token has no minus sign
