package filename

import (
	"slices"
	"strings"
	"unicode"
)

// people splits a list of names and puts given names first. It reads
// "A B and C D", "A B; C D", "A B, C D" and "B, A, D, C".
func people(text string) []string {
	var names []string
	text = strings.ReplaceAll(text, "_", " ")
	for _, separator := range []string{" & ", " and ", "、"} {
		text = strings.ReplaceAll(text, separator, ";")
	}
	for list := range strings.SplitSeq(text, ";") {
		var pieces []string
		for piece := range strings.SplitSeq(list, ",") {
			switch piece = trim(piece); {
			case isNameSuffix(piece) && len(pieces) > 0:
				pieces[len(pieces)-1] += " " + piece
			case key(piece) != "" && key(piece) != "etal":
				pieces = append(pieces, piece)
			}
		}
		for i := 0; i < len(pieces); i++ {
			name := pieces[i]
			if i+1 < len(pieces) && (isSurname(name) || isGivenName(pieces[i+1]) && len(pieces) == 2) {
				i++
				name = pieces[i] + " " + name
			}
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// GivenNameFirst turns one writer's "Marsh, Ada" into "Ada Marsh". Any other name,
// a list or a company's among them, is returned as it is.
func GivenNameFirst(name string) string {
	_, rest, _ := strings.Cut(name, ",")
	if rest == "" || isNameSuffix(rest) || slices.Contains([]string{"inc", "ltd", "llc", "the", "etal"}, key(rest)) {
		return name
	}
	if names := people(name); len(names) == 1 {
		return names[0]
	}
	return name
}

// isSurname reports one word after any particles: "Smith", "von Mises", "Le Guin".
// Chinese, Japanese and Korean names are whole without a space.
func isSurname(name string) bool {
	words := strings.Fields(name)
	for len(words) > 1 && isParticle(words[0]) {
		words = words[1:]
	}
	return len(words) == 1 && !isCJK(name)
}

// isGivenName reports one word, or words that end in an initial: "Gabriel", "Ursula K.".
func isGivenName(name string) bool {
	last := name[strings.LastIndexByte(name, ' ')+1:]
	return !isCJK(name) && (last == name || isInitial(strings.TrimSuffix(last, ".")))
}

func isCJK(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool {
		return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
	})
}

func isParticle(word string) bool {
	switch strings.ToLower(word) {
	case "von", "van", "de", "der", "den", "del", "della", "di", "da", "dos", "du", "la", "le", "ter", "al", "bin", "st.":
		return true
	}
	return false
}

func isNameSuffix(word string) bool {
	switch key(word) {
	case "jr", "sr", "ii", "iii", "phd", "md":
		return true
	}
	return false
}

// looksLikePeople reports names of two to four capitalised words, none of which
// is typical of titles.
func looksLikePeople(text string) bool {
	names := people(text)
	for _, name := range names {
		words := strings.Fields(name)
		if len(words) < 2 || len(words) > 4 || isArticle(strings.ToLower(words[0])) || strings.ContainsAny(name, digits+"!?:([") {
			return false
		}
		for _, word := range words {
			isTitleWord := strings.HasSuffix(word, "'s") || slices.Contains([]string{"Of", "The", "In", "To", "For"}, word)
			if isTitleWord || !unicode.IsUpper([]rune(word)[0]) && !isParticle(word) {
				return false
			}
		}
	}
	return len(names) > 0
}

// samePeople reports that two lists open with the same person, in either order of
// names. One word proves too little in a list: "Salt" and "Salt & Pepper".
func samePeople(a, b string) bool {
	first, second := people(a), people(b)
	return len(first) > 0 && len(second) > 0 && sameName(first[0], second[0]) &&
		(len(first) == len(second) || strings.Contains(first[0], " "))
}
