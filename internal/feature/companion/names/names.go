// Package names finds the names of a story's cast in its text, by plain matching.
// A wrong find gives a character away and a missed one costs little, so whatever is in doubt is no find.
package names

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Bearer is someone or something with a name.
type Bearer struct {
	Label   string
	Aliases []string
	// Person lets a given name or a surname stand for the whole.
	Person bool
	// Guest is for one who is not known to be in this story. Only the whole label finds them, and they change no other's finds.
	Guest bool
}

// Sort is how a Form stands to its bearer's label. Greater tells more.
type Sort int

// The sorts.
const (
	// Guise is an alias with no word of the label in it, so that it may hide who is meant.
	Guise Sort = iota + 1
	// Part is a given name, a surname, or an alias that shares a word with the label.
	Part
	Whole
)

// Form is one way of naming a Bearer.
type Form struct {
	Text string
	Sort Sort

	words  []word
	bearer int
	// surname is true of the last word of a label, cut from it.
	surname bool
}

func (f Form) key() string {
	keys := make([]string, len(f.words))
	for i, w := range f.words {
		keys[i] = w.key
	}
	return strings.Join(keys, " ")
}

func formOf(text string, sort Sort) Form {
	words := split(text)
	if len(words) > 1 && isArticle(words[0].key) && (len(words) > 2 || (words[1].capital && !isCommon(words[1].key))) {
		words = words[1:]
	}
	if len(words) > 1 && isArticle(words[0].key) {
		words[0].capital = false
	}
	return Form{Text: text, Sort: sort, words: words}
}

// parts returns the given name and the surname, and nothing for a label that only describes, as "Pim's sister" does.
func (b Bearer) parts() (parts []string) {
	for i, part := range strings.FieldsFunc(b.Label, func(r rune) bool { return unicode.IsSpace(r) || r == '・' || r == '·' }) {
		words := split(part)
		switch {
		case len(words) == 0 || isTitle(words[0].key) || isParticle(words[0].key) || (len(words) == 1 && isInitial(words[0])):
		case i > 0 && (words[0].key == "of" || words[0].key == "the"): // "Anne of Cleves" is not called Cleves
			return parts[:min(len(parts), 1)]
		case words[0].small || isArticle(words[0].key) || strings.HasSuffix(part, "'s") || strings.HasSuffix(part, "’s"):
			return nil
		default:
			parts = append(parts, strings.Trim(part, `,"“”()`))
		}
	}
	if len(parts) > 2 {
		return []string{parts[0], parts[len(parts)-1]}
	}
	return parts
}

func (b Bearer) forms() []Form {
	whole := formOf(b.Label, Whole)
	forms := []Form{whole}
	if !b.Guest {
		for _, alias := range b.Aliases {
			form := formOf(alias, Guise)
			if slices.ContainsFunc(form.words, func(w word) bool {
				return !w.small && !isCommon(w.key) && slices.ContainsFunc(whole.words, func(own word) bool { return own.key == w.key })
			}) {
				form.Sort = Part
			}
			forms = append(forms, form)
		}
		for i, part := range b.parts() {
			if form := formOf(part, Part); b.Person {
				form.surname = i > 0
				forms = append(forms, form)
			}
		}
	}
	return slices.DeleteFunc(forms, func(f Form) bool { return utf8.RuneCountInString(f.key()) < 2 })
}

// FormOf says which of a Bearer's names a Mention's text is, if it still is one.
func (b Bearer) FormOf(written string) (Form, bool) {
	key := Form{words: split(written)}.key()
	for _, form := range b.forms() {
		if form.key() == key {
			return form, true
		}
	}
	return Form{}, false
}

// Mention is a name in a text.
type Mention struct {
	// Bearer is an index into those that the Finder was given.
	Bearer int
	// Start and End are in bytes.
	Start, End int
}

// Finder finds the mentions in one text, which it is given piece by piece and in order.
type Finder struct {
	// cast and guests are by first word, the longest first.
	cast, guests map[string][]Form
	// plain holds the words that the text also writes with a small letter.
	plain map[string]bool
	// introduced holds the bearers whose whole name has come.
	introduced map[int]bool
}

// nobody bears a name that two share.
const nobody = -1

// NewFinder learns from the whole text which names are ordinary words in its language.
func NewFinder(bearers []Bearer, text []string) *Finder {
	f := &Finder{cast: map[string][]Form{}, guests: map[string][]Form{}, plain: map[string]bool{}, introduced: map[int]bool{}}
	for _, piece := range text {
		for _, w := range split(piece) {
			if w.small {
				f.plain[w.key] = true
			}
		}
	}
	// owners has each whole form, and each word of a person's label, of the cast.
	owners := map[string]int{}
	claim := func(key string, bearer int) {
		if owner, taken := owners[key]; taken && owner != bearer {
			bearer = nobody
		}
		owners[key] = bearer
	}
	for i, b := range bearers {
		for _, form := range b.forms() {
			if !b.Guest {
				claim(form.key(), i)
			}
		}
		// "Pim's sister" describes, and takes nothing from Pim.
		for _, w := range split(b.Label) {
			if b.Person && !b.Guest && w.capital && len(b.parts()) > 0 {
				claim(w.key, i)
			}
		}
	}
	for i, b := range bearers {
		for _, form := range b.forms() {
			owner, taken := owners[form.key()]
			switch first := form.words[0].key; {
			case !b.Guest: // a shared one is kept, so that no shorter name is found inside it
				form.bearer = owner
				f.cast[first] = append(f.cast[first], form)
			case !taken:
				form.bearer = i
				f.guests[first] = append(f.guests[first], form)
			}
		}
	}
	for _, forms := range f.cast {
		slices.SortStableFunc(forms, func(a, b Form) int { return cmp.Compare(len(b.words), len(a.words)) })
	}
	return f
}

// Find returns the mentions in the next piece of the text.
func (f *Finder) Find(piece string) (found []Mention) {
	words := split(piece)
	shouted := strings.ToUpper(piece) == piece
	mention := func(form Form, at int) {
		if form.bearer != nobody {
			found = append(found, Mention{form.bearer, words[at].start, words[at+len(form.words)-1].end})
			f.introduced[form.bearer] = f.introduced[form.bearer] || len(form.words) > 1
		}
	}
	for at, free := 0, 0; at < len(words); at++ {
		for _, form := range f.guests[words[at].key] {
			if f.fits(form, words, at, shouted) {
				mention(form, at)
			}
		}
		for _, form := range f.cast[words[at].key] {
			if at >= free && f.fits(form, words, at, shouted) {
				mention(form, at)
				free = at + len(form.words)
			}
		}
	}
	return found
}

func (f *Finder) ordinary(w word) bool { return f.plain[w.key] || isCommon(w.key) }

func (f *Finder) fits(form Form, words []word, at int, shouted bool) bool {
	if at+len(form.words) > len(words) {
		return false
	}
	for i, wanted := range form.words {
		if w := words[at+i]; w.key != wanted.key || (wanted.capital && w.small) || (i > 0 && wanted.joined && !w.joined) || (wanted.clipped && !w.clipped) {
			return false
		}
	}
	w, end := words[at], at+len(form.words)
	if (at > 0 && runsOn(words[at-1], w)) || (end < len(words) && runsOn(words[end-1], words[end])) {
		return false
	}
	if len(form.words) > 1 || form.words[0].small || !w.capital {
		return true
	}
	titled := w.joined && isTitle(words[at-1].key)
	switch {
	case isDate(w.key) && !titled && !f.introduced[form.bearer]:
		return false
	case f.ordinary(w) && (shouted || (w.opens && !titled)):
		return false
	case shouted:
		return true
	}
	// Beside another name it is part of someone else's.
	if w.joined && !titled && words[at-1].capital && !isSelf(words[at-1].key) && (!words[at-1].opens || (form.surname && !f.ordinary(words[at-1]))) {
		return false
	}
	return at+1 == len(words) || !words[at+1].joined || !words[at+1].capital || isSelf(words[at+1].key)
}

var sentenceEnd = regexp.MustCompile(`[.!?…]["”’]?\s+|[。！？]`)

// Secrets is the words of names that have not been said.
type Secrets map[string]bool

// NewSecrets holds the words of all these names but those that are in the ones told.
func NewSecrets(bearers []Bearer, told []string) Secrets {
	secrets := Secrets{}
	for _, b := range bearers {
		for _, name := range append([]string{b.Label}, b.Aliases...) {
			words := split(name)
			for i, w := range words {
				// The capital of "Night watchman" is only that of a first word.
				describes := i == 0 && len(words) > 1 && words[1].small && isCommon(w.key)
				if !w.small && !isArticle(w.key) && !isTitle(w.key) && !describes {
					secrets[w.key] = true
				}
			}
		}
	}
	for _, w := range split(strings.Join(told, ", ")) {
		delete(secrets, w.key)
	}
	return secrets
}

// Guises is the words that only a Bearer's guises have. Beside who they are, any of them would unmask them.
func (b Bearer) Guises() Secrets {
	var guises Bearer
	for _, form := range b.forms() {
		if form.Sort == Guise {
			guises.Aliases = append(guises.Aliases, form.Text)
		}
	}
	return NewSecrets([]Bearer{guises}, []string{b.Label})
}

// Mask returns a heading with an ellipsis for each run of them.
func (s Secrets) Mask(heading string) string {
	var masked strings.Builder
	from := 0
	for _, w := range split(heading) {
		if s[w.key] && !w.small {
			if between := heading[from:w.start]; from == 0 || strings.TrimSpace(between) != "" {
				masked.WriteString(between + "…")
			}
			from = w.end
		}
	}
	return masked.String() + heading[from:]
}

// In reports whether a text has any of them, written as a name.
func (s Secrets) In(text string) bool {
	return slices.ContainsFunc(split(text), func(w word) bool { return s[w.key] && !w.small })
}

// Censor returns a description up to the first sentence that has any of them, as those after it may lean on that one.
func (s Secrets) Censor(description string) string {
	from := 0
	for _, end := range append(sentenceEnd.FindAllStringIndex(description, -1), []int{0, len(description)}) {
		if words := split(description[from:end[1]]); end[1] < len(description) && len(words) > 0 && isTitle(words[len(words)-1].key) {
			continue
		}
		if s.In(description[from:end[1]]) {
			break
		}
		from = end[1]
	}
	return strings.TrimSpace(description[:from])
}
