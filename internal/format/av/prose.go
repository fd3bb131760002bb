package av

import (
	"html"
	"regexp"
	"strings"
	"unicode"
)

// Shops and podcast feeds put HTML in descriptions. Only its usual elements are
// removed, so that "<untitled>" and "a < b" survive.
var (
	breakingElement = regexp.MustCompile(`(?i)\s*(<br\s*/?>|</(p|div|li|h[1-6])>)\s*`)
	otherElement    = regexp.MustCompile(`(?i)</?(p|div|span|a|b|i|u|em|strong|ul|ol|li|h[1-6]|font|img|blockquote|sup|sub)(\s[^<>]*)?/?>`)
)

func withoutMarkup(text string) string {
	if !strings.ContainsAny(text, "<&") {
		return text
	}
	return html.UnescapeString(otherElement.ReplaceAllString(breakingElement.ReplaceAllString(text, "\n"), ""))
}

// paragraphs trims text and keeps, of its control codes, only plain line ends.
func paragraphs(text string) string {
	return strings.TrimFunc(strings.Map(func(r rune) rune {
		switch {
		case r == '\r' || r == '\n':
			return '\n'
		case unicode.IsControl(r):
			return ' '
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n")), isBlank)
}
