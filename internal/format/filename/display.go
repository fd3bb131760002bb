package filename

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// display returns the tokens from up to but excluding to as a person would
// write them, with the punctuation that belongs to them: "¡Three Amigos!".
func (p phrase) display(from, to int) string {
	to = min(to, p.len())
	if from >= to {
		return ""
	}
	body := p.written(from, to)
	before, after := p.gap(from), p.gap(to)
	if from > 0 {
		before = before[len(strings.TrimRight(before, `'"‘“«¡¿#$([「`)):]
	}
	if bracket := strings.IndexAny(after, openers); bracket >= 0 {
		after = after[:bracket]
	}
	text := before + body + after
	spaced := strings.ContainsAny(body, " _") || !strings.Contains(body, ".") && strings.Contains(after, " ")
	switch {
	case consistsOf(body, digits+"."): // "2.5", "11.22.63"
		text = strings.Trim(text, ". ")
	case isSlug(p.text) && strings.ContainsAny(body, asciiLetters):
		text = strings.ReplaceAll(text, "-", " ")
	case !spaced || isDotted(body):
		text = dotsToSpaces(text)
	case to < p.len() && strings.HasSuffix(after, ".") && !endsInInitial(body):
		text = strings.TrimRight(text, ".")
	}
	return trim(text)
}

// displayText is display for the whole of a name.
func displayText(text string) string {
	p := tokenise(text)
	if p.len() == 0 {
		return trim(text)
	}
	return p.display(0, p.len())
}

// isSlug recognises "the-salt-road-2010".
func isSlug(text string) bool {
	return strings.Count(text, "-") >= 3 && consistsOf(text, asciiLetters[:26]+digits+"-")
}

// words is display without the punctuation around the tokens.
func (p phrase) words(from, to int) string { return displayText(p.written(from, to)) }

// isDotted recognises "Some.Dotted.Name (US)", where a space has crept in.
func isDotted(text string) bool {
	return strings.Count(text, ".")-strings.Count(text, ". ") > strings.Count(text, " ")+strings.Count(text, "_")+1
}

// dotsToSpaces keeps the dots of initials (S.W.A.T.) and versions (2.0).
func dotsToSpaces(text string) string {
	if !strings.Contains(text, ".") {
		return text
	}
	pieces := strings.Split(text, ".")
	var out strings.Builder
	for i, piece := range pieces[:len(pieces)-1] {
		next := pieces[i+1]
		out.WriteString(piece)
		switch {
		case isInitial(piece) && isInitial(next), len(piece) == 1 && allDigits(piece) && len(leadingDigits(next)) == 1:
			out.WriteByte('.')
		case isInitial(piece) && i > 0 && isInitial(pieces[i-1]):
			out.WriteString(". ")
		default:
			out.WriteByte(' ')
		}
	}
	return out.String() + pieces[len(pieces)-1]
}

func isInitial(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	return size == len(text) && unicode.IsUpper(r)
}

func endsInInitial(text string) bool {
	dot := strings.LastIndexByte(text, '.')
	return dot >= 0 && isInitial(text[dot+1:])
}

// trim squeezes spaces and removes what is left at the ends when a name is cut.
func trim(text string) string {
	if strings.Contains(text, "_") || strings.Contains(text, "  ") {
		text = strings.Join(strings.Fields(strings.ReplaceAll(text, "_", " ")), " ")
	}
	text = strings.TrimLeft(withoutStrayBrackets(text), " ,:;|=~"+dashes)
	return strings.TrimRight(text, " ,:;|=~#"+dashes)
}

func withoutStrayBrackets(text string) string {
	if !strings.ContainsAny(text, openers+closers) {
		return text
	}
	runes := []rune(text)
	var open []int
	for i, r := range runes {
		switch {
		case strings.ContainsRune(openers, r):
			open = append(open, i)
		case !strings.ContainsRune(closers, r):
		case len(open) > 0:
			open = open[:len(open)-1]
		default:
			runes[i] = ' '
		}
	}
	for _, i := range open {
		runes[i] = ' '
	}
	return strings.Join(strings.Fields(string(runes)), " ")
}

// key reduces a name to its letters and digits, without case or accents, for
// telling whether two spellings mean the same.
func key(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFD.String(text))
}

func sameName(a, b string) bool { return a != "" && key(a) == key(b) }

// contains reports that part is found in whole, however either is punctuated.
func contains(whole, part string) bool {
	part = key(part)
	return part != "" && strings.Contains(key(whole), part)
}
