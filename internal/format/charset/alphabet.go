package charset

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// script says how an alphabet's upper half is used.
type script int

const (
	latin    script = iota // a few letters among ASCII ones
	cased                  // whole words, with capitals and vowels
	caseless               // whole words, with neither
)

// traits is what spelling rules need to know of a character.
type traits uint16

const (
	letter traits = 1 << iota
	upper
	lower
	vowel
	consonant
	stressed
	onlyFinal
	neverFinal
	neverInitial
	// separate is a symbol that does not belong inside a word.
	separate
)

func (t traits) has(wanted traits) bool { return t&wanted != 0 }

// alphabet is a code page of one byte to a character.
type alphabet struct {
	table  *charmap.Charmap
	script script
	prior  float64
	traits [256]traits
	// languages holds, for each language, the cost of every byte.
	languages [][256]float32
}

func newAlphabet(table *charmap.Charmap, kind script, prior float64, languages ...string) *alphabet {
	a := &alphabet{table: table, script: kind, prior: prior, languages: make([][256]float32, len(languages))}
	for c := range 256 {
		r := table.DecodeByte(byte(c))
		a.traits[c] = traitsOf(r)
		for i, letters := range languages {
			a.languages[i][c] = float32(characterCost(r, []rune(letters)))
		}
	}
	return a
}

func traitsOf(r rune) traits {
	if strings.ContainsRune("ªºµƒˆˇ", r) || !unicode.In(r, unicode.L, unicode.Mn) {
		if r < utf8.RuneSelf || strings.ContainsRune("’‘´`·–—…\u00a0\u00ad", r) {
			return 0
		}
		return separate
	}
	found, small := letter, unicode.ToLower(r)
	mark := func(trait traits, letters string) {
		if strings.ContainsRune(letters, small) {
			found |= trait
		}
	}
	mark(vowel, "aeiouyàáâãäåæèéêëìíîïòóôõöøùúûüýÿœăąęěőűůıāēīūėįų"+"аеёиоуыэюяіїє"+"αεηιουωάέήίόύώϊϋΐΰ")
	mark(stressed, "άέήίόύώΐΰ")
	mark(onlyFinal, "ςךםןףץةى")
	mark(neverInitial, "ьыъςðğßąęěůńňةىךםןףץ")
	if strings.ContainsRune("σכמנ", r) {
		found |= neverFinal
	}
	if !found.has(vowel) && !strings.ContainsRune("ьъй", small) {
		found |= consonant
	}
	if unicode.IsUpper(r) {
		found |= upper
	} else if unicode.IsLower(r) && r != 'ß' {
		found |= lower
	}
	return found
}

// characterCost estimates a letter's frequency from its rank alone, by the
// Gusein-Zade law, which fits most alphabets.
func characterCost(r rune, ranked []rune) float64 {
	if r == 'İ' {
		r = 'ı'
	}
	if rank := slices.Index(ranked, unicode.ToLower(r)); rank >= 0 && r >= utf8.RuneSelf {
		n := float64(len(ranked))
		return -math.Log2(math.Log((n+1)/float64(rank+1)) / n)
	}
	switch {
	case r < utf8.RuneSelf:
		return 0
	case r == utf8.RuneError || unicode.IsControl(r):
		return impossibleCost
	case strings.ContainsRune("’‘“”„–—…«»´°©®™·•¡¿ºª€£²³№،؟\u00a0", r):
		return 5
	case strings.ContainsRune("½¼¾¹×§±µ¢¥†", r):
		return 8
	}
	return 12
}

func (a *alphabet) decode(b []byte) string {
	var text strings.Builder
	text.Grow(len(b) + len(b)/4)
	for _, c := range b {
		text.WriteRune(a.table.DecodeByte(c))
	}
	return text.String()
}

func (a *alphabet) cost(b []byte, limit float64) float64 {
	total := a.prior
	for i := 0; i < len(b) && total < limit; i++ {
		if b[i] >= utf8.RuneSelf {
			total += a.spellingCost(b, i)
		}
	}
	if total >= limit {
		return total
	}
	lowest := math.Inf(1)
	for i := range a.languages {
		var sum float32
		for _, c := range b {
			sum += a.languages[i][c]
		}
		lowest = min(lowest, float64(sum))
	}
	return total + lowest
}

// spellingCost charges b[i] for the company that it keeps.
func (a *alphabet) spellingCost(b []byte, i int) (cost float64) {
	previous, next := byteAt(b, i-1), byteAt(b, i+1)
	earlier, before, this, after := a.traits[byteAt(b, i-2)], a.traits[previous], a.traits[b[i]], a.traits[next]
	charge := func(bits float64, applies bool) {
		if applies {
			cost += bits
		}
	}
	if !this.has(letter) {
		charge(8, this.has(separate) && before.has(letter) && after.has(letter))
		charge(4, this.has(separate) && before.has(separate) && previous != b[i])
		// Polish, Slovak and Romanian letters fall on these Western signs.
		sign := a.table.DecodeByte(b[i])
		charge(6, after.has(lower) && strings.ContainsRune("¹³¾£º", sign))
		charge(6, before.has(letter) && strings.ContainsRune("¿¡±", sign))
		return cost
	}
	charge(8, this.has(upper) && before.has(lower))
	charge(8, this.has(lower) && after.has(upper) && next < utf8.RuneSelf)
	charge(6, this.has(lower) && before.has(upper) && earlier.has(upper))
	charge(8, this.has(onlyFinal) && after.has(letter))
	charge(6, this.has(neverFinal) && before.has(letter) && !after.has(letter))
	charge(6, this.has(neverInitial) && !before.has(letter))
	if a.script == latin {
		charge(7, isMisplaced(unicode.ToLower(a.table.DecodeByte(b[i])), byteAt(b, i-2)|0x20, previous|0x20, next|0x20, byteAt(b, i+2)|0x20))
		accented := previous >= utf8.RuneSelf && before.has(letter)
		charge(2.5, accented)
		charge(5, accented && byteAt(b, i-2) >= utf8.RuneSelf)
		charge(3, accented && !earlier.has(letter) && !after.has(letter))
		charge(3, (this & before & after).has(vowel|consonant))
		return cost
	}
	charge(mixedScriptCost, isASCIILetter(previous))
	charge(mixedScriptCost, isASCIILetter(next))
	if a.script == cased {
		charge(2, i == 0 && this.has(lower))
		charge(1, this.has(upper) && before.has(upper))
		charge(2.5, (this & before & after).has(vowel|consonant))
		charge(-0.7, this.has(vowel) && before.has(consonant))
		charge(5, this.has(stressed) && (before|earlier).has(stressed))
	}
	return cost
}

// isMisplaced knows where Latin letters do not stand in their own languages,
// which is where another code page's letters show through: "Toèka" is Točka.
// The neighbours are in lower case if they are ASCII letters.
func isMisplaced(r rune, earlier, previous, next, following byte) bool {
	among := func(c byte, letters string) bool { return strings.IndexByte(letters, c) >= 0 }
	const vowels, consonants = "aeiou", "bcdfghjklmnpqrstvwxz"
	switch r {
	case 'è':
		return among(next, vowels+"k") || (among(previous, "aeo") && isASCIILetter(next))
	case 'æ':
		return among(previous, "aiou") || (among(next, "aei") && !among(previous, "bdglmnprstv"))
	case 'ø':
		return among(next, "au") || (among(previous, vowels) && next != 'y')
	case 'ì', 'ù':
		return among(next, consonants)
	case 'ñ':
		return !among(next, vowels) && next < utf8.RuneSelf
	case 'õ':
		return among(previous, vowels) || !isASCIILetter(next)
	case 'ê':
		return among(next, "dkg") || previous == 'j' || (previous == 'i' && !among(next, "nt"))
	case 'ç':
		return among(previous, "dtv")
	case 'œ':
		return !among(next, "iu")
	case 'þ':
		return isASCIILetter(previous) && (previous != 'l' || !isASCIILetter(next))
	case 'ı':
		return among(earlier, "eiou") || among(next, vowels) || (among(next, consonants) && among(following, "ei"))
	case 'ğ':
		return among(previous, consonants) || among(next, "bstv")
	}
	return false
}
