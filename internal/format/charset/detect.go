package charset

import (
	"math"
	"slices"
	"unicode/utf8"
)

// codePage is one way to read legacy bytes.
type codePage interface {
	decode(b []byte) string
	// cost says, in bits, how surprising b would be as text in this code page.
	// It may give up, with any higher figure, once the cost has passed limit.
	cost(b []byte, limit float64) float64
}

// Costs, in bits, that all code pages share.
const (
	impossibleCost = 30
	// mixedScriptCost is for an ASCII letter that touches one of another script.
	mixedScriptCost = 7
)

func likeliestCodePage(b []byte) codePage {
	const sampleBytes = 16 << 10
	first := slices.IndexFunc(b, func(c byte) bool { return c >= utf8.RuneSelf })
	b = b[max(first-2, 0):]
	b = b[:min(len(b), sampleBytes)]

	var best codePage
	lowest := math.Inf(1)
	for _, page := range codePages() {
		if cost := page.cost(b, lowest); cost < lowest {
			best, lowest = page, cost
		}
	}
	return best
}

// byteAt treats the text as surrounded by spaces.
func byteAt(b []byte, i int) byte {
	if i < 0 || i >= len(b) {
		return ' '
	}
	return b[i]
}

func isASCIILetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
