package comic

import (
	"cmp"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"
)

// comparePages orders pages as a person would: folder by folder, with a
// folder's own pages before its sub-folders, 2 before 10, and blind to letter
// case. Extensions are left out so that "01.jpg" comes before "01-a.jpg".
func comparePages(a, b string) int {
	a, b = strings.TrimSuffix(a, path.Ext(a)), strings.TrimSuffix(b, path.Ext(b))
	for {
		firstA, restA, aIsFolder := strings.Cut(a, "/")
		firstB, restB, bIsFolder := strings.Cut(b, "/")
		switch {
		case !aIsFolder && !bIsFolder:
			return cmp.Or(compareNaturally(a, b), strings.Compare(a, b))
		case !aIsFolder:
			return -1
		case !bIsFolder:
			return 1
		case firstA != firstB:
			return cmp.Or(compareNaturally(firstA, firstB), strings.Compare(firstA, firstB))
		}
		a, b = restA, restB
	}
}

func compareNaturally(a, b string) int {
	for a != "" && b != "" {
		var order int
		if isDigit(a[0]) && isDigit(b[0]) {
			var numberA, numberB string
			numberA, a = cutNumber(a)
			numberB, b = cutNumber(b)
			order = cmp.Or(cmp.Compare(len(numberA), len(numberB)), strings.Compare(numberA, numberB))
		} else {
			runeA, sizeA := utf8.DecodeRuneInString(a)
			runeB, sizeB := utf8.DecodeRuneInString(b)
			a, b = a[sizeA:], b[sizeB:]
			order = cmp.Compare(rank(runeA), rank(runeB))
		}
		if order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}

// rank puts an underscore before the digits, as file managers do: "_cover" is named to come first.
func rank(r rune) rune {
	if r == '_' {
		return ' '
	}
	return unicode.ToLower(r)
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// cutNumber returns the leading digits of text, without zeros in front, and the rest.
func cutNumber(text string) (number, rest string) {
	end := 0
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return strings.TrimLeft(text[:end], "0"), text[end:]
}
