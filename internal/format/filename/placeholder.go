package filename

import (
	"strings"
	"unicode"
)

// IsPlaceholder reports a title that says nothing, such as "Track 01",
// "VTS_01_1", "untitled", a bare hash or only punctuation. A bare number is a
// title, as in "1917", unless it has a leading zero.
func IsPlaceholder(title string) bool {
	p := tokenise(readable(title))
	if p.len() == 0 || isHash(p.text) {
		return true
	}
	sure := p.padded(0) && p.word(0) != "007"
	for i, t := range p.tokens {
		switch {
		case isPlaceholderWord(t.word):
			sure = true
		case isCountedWord(t.word):
			sure = sure || p.isNumber(i+1)
		case allDigits(t.word), i > 0 && p.is(i, "t", "ts", "of", "artist", "album", "author", "book"):
		case t.word == "no" && p.is(i+1, "title"):
		default:
			return false
		}
	}
	return sure
}

func isPlaceholderWord(word string) bool {
	switch word {
	case "untitled", "unknown", "unnamed", "title", "track", "audiotrack", "vts", "bdmv", "avseq", "video", "movie",
		"audio", "audiofile", "audiobook", "ebook", "file", "stream", "default", "null", "output":
		return true
	}
	return false
}

// isCountedWord says nothing when a number follows it.
func isCountedWord(word string) bool {
	switch word {
	case "piste", "pista", "spur", "titel", "traccia", "faixa", "дорожка", "трек", "img", "dsc", "mvi", "vid":
		return true
	}
	return isDiscWord(word)
}

// isHash recognises hexadecimal digests, UUIDs and the random names of obfuscated downloads.
func isHash(text string) bool {
	if len(text) < 12 || !consistsOf(text, asciiLetters+digits+"-") || !strings.ContainsAny(text, digits) {
		return false
	}
	if consistsOf(text, digits+"abcdefABCDEF-") {
		return len(text) >= 16 && !consistsOf(text, digits+"-")
	}
	// Random text keeps changing between letters and digits; a title does so once or twice.
	p := tokenise(text)
	_, numbered := p.seasonAndEpisode()
	return p.len()-strings.Count(text, "-") >= 7 && !p.hasRelease() && !numbered
}

// isCryptic recognises the file names inside scene releases: "grp-abc.720p".
func isCryptic(text string) bool {
	if strings.Contains(text, " ") {
		return false
	}
	first, _, _ := strings.Cut(text, ".")
	lowerCase := !strings.ContainsFunc(text, unicode.IsUpper)
	return isHash(first) || lowerCase && (strings.Contains(first, "-") || first == text) ||
		first == text && strings.ContainsAny(text, digits)
}
