package provider

import (
	"strings"
	"unicode"

	"github.com/alcove-library/alcove/internal/format/markup"
)

const (
	maxTextRunes  = 500
	maxProseRunes = 5000
)

// Text makes a name from a reply fit to store: one line, of bounded length.
func Text(text string) string {
	return Shorten(strings.Join(strings.Fields(printable(text)), " "), maxTextRunes)
}

// Prose makes a description fit to store. Any markup goes, and paragraphs stay.
func Prose(text string) string {
	return Shorten(strings.TrimSpace(printable(markup.PlainText(strings.ToValidUTF8(text, "")))), maxProseRunes)
}

// Shorten cuts text to at most limit characters, at the end of a sentence if one is near.
func Shorten(text string, limit int) string {
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	kept := string(runes[:limit-1])
	if end := strings.LastIndex(kept, ". "); end > len(kept)/2 {
		return kept[:end+1]
	}
	return strings.TrimSpace(kept) + "…"
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, strings.ToValidUTF8(text, ""))
}
