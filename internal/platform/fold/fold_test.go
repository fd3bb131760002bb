package fold

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "",
		"  Hello,   World! ":              "hello world",
		"Amélie":                          "amelie",
		"Don't Don’t Don‘t Don`t Don´t":   "dont dont dont dont dont",
		"Straße Ærø Łódź Þór Œuvre":       "strasse aero lodz thor oeuvre",
		"İSTANBUL ıstanbul":               "istanbul istanbul",
		"ΟΔΥΣΣΕΎΣ Οδυσσεύς":               "οδυσσευσ οδυσσευσ",
		"Ёлка":                            "елка",
		"שָׁלוֹם":                         "שלום",
		"ＡＫＩＲＡ　２":                         "akira 2",
		"ｶﾞﾝﾀﾞﾑ":                          "ガンダム",
		"기생충":                             "기생충",
		"हिंदी":                           "हिंदी",
		"葛\U000E0100城":                    "葛城",
		"ﬁn Alien³":                       "fin alien3",
		"8½":                              "8 1 2",
		"Tetris™ Effect":                  "tetris effect",
		"bad\xffbytes and\x00a null ❤️ x": "bad bytes and a null x",
	} {
		testenv.Equal(t, text, Text(text), want)
	}
}

func TestKeyJoinsSpellingsOfOneName(t *testing.T) {
	seen := map[string]string{}
	for _, spellings := range [][]string{
		{"AC/DC", "ACDC", "ac-dc"},
		{"The Beatles", "Beatles, The", "BEATLES, THE ", "beatles"},
		{"Simon & Garfunkel", "Simon and Garfunkel", "Simon&Garfunkel"},
		{"J. R. R. Tolkien", "JRR Tolkien"},
		{"Björk", "Bjo\u0308rk", "Bjork"},
		{"The The", "The, The"},
		{"Theatre"}, {"Atre"}, {"!!!", " !!! "}, {"+/-"}, {"カラス"}, {"ガラス"},
	} {
		key := Key(spellings[0])
		if other, taken := seen[key]; taken {
			t.Errorf("%q and %q share the key %q", spellings[0], other, key)
		}
		seen[key] = spellings[0]
		for _, spelling := range spellings {
			testenv.Equal(t, spelling, Key(spelling), key)
		}
	}
}

func TestSortKeyOrdersAShelf(t *testing.T) {
	shelf := []string{
		"!!!", "007", "8½", "12 Angry Men", "2001", "A", "The Abyss", "An Education", "Élan", "Ember",
		"Part 2", "Part 02b", "Part 10", "Part Two", "Partners", "Theatre", "A Zoo", "千と千尋",
	}
	for i := 1; i < len(shelf); i++ {
		if SortKey(shelf[i-1]) >= SortKey(shelf[i]) {
			t.Errorf("%q does not come before %q", shelf[i-1], shelf[i])
		}
	}
}

func TestSortKeyIsShortAndWhole(t *testing.T) {
	for title, want := range map[string]string{
		strings.Repeat("星", 5000): strings.Repeat("星", 170),
		strings.Repeat("★", 5000): strings.Repeat("★", 170),
		"!\xff":                   "!",
	} {
		testenv.Equal(t, "key", SortKey(title), want)
	}
}

func TestUnspaced(t *testing.T) {
	for _, r := range "千とカー기ก" {
		testenv.Equal(t, string(r), Unspaced(r), true)
	}
	for _, r := range "aЖ1ệ ह" {
		testenv.Equal(t, string(r), Unspaced(r), false)
	}
}

func anyText() *rapid.Generator[string] {
	return rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }),
		rapid.StringOf(rapid.RuneFrom([]rune(" '-"), unicode.Latin, unicode.Katakana, unicode.Hangul, unicode.Devanagari, unicode.Mn)))
}

func TestFoldedTextIsPlainWordsAndFoldsToItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		folded := Text(anyText().Draw(t, "text"))
		odd := func(r rune) bool { return r != ' ' && !unicode.In(r, unicode.L, unicode.Nd, unicode.M) }
		if !utf8.ValidString(folded) || strings.ContainsFunc(folded, odd) || strings.Join(strings.Fields(folded), " ") != folded {
			t.Fatalf("%+q is not plain words", folded)
		}
		if again := Text(folded); again != folded {
			t.Fatalf("%+q folds again to %+q", folded, again)
		}
	})
}

func TestFoldingIsBlindToCaseAndComposition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune(" '1ςΣάΐ"), unicode.Latin, unicode.Cyrillic, unicode.Hiragana)).Draw(t, "text")
		for _, other := range []string{strings.ToUpper(text), strings.ToLower(text), norm.NFD.String(text), norm.NFC.String(text)} {
			if Text(other) != Text(text) {
				t.Fatalf("%+q folds to %+q, but %+q to %+q", text, Text(text), other, Text(other))
			}
		}
	})
}

func TestNumbersSortByValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := rapid.Uint64().Draw(t, "a"), rapid.Uint64().Draw(t, "b")
		padded := fmt.Sprintf("Part %0*d of it", rapid.IntRange(0, 25).Draw(t, "width"), a)
		if strings.Compare(SortKey(padded), SortKey(fmt.Sprintf("Part %d of it", b))) != cmp.Compare(a, b) {
			t.Fatalf("%d and %d are out of order", a, b)
		}
	})
}
