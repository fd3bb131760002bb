package view

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func FuzzMarkingLosesNoText(f *testing.F) {
	f.Add("Die Straße, l'assur\u00ADance, 東京都 ½ ﬁn "+strings.Repeat("é", 200), `strasse "assurance" 京都 2 FIN`)
	f.Fuzz(func(t *testing.T, text, typed string) {
		text = strings.ToValidUTF8(text, "")
		q, joined := ParseQuery(typed), ""
		for _, span := range q.Mark(text) {
			joined += span.Text
		}
		testenv.Equal(t, "the spans together", joined, text)
		for _, word := range Words(typed) {
			if word == "" || strings.ContainsAny(word, `"§ *`) {
				t.Errorf("%q is no token for the index", word)
			}
		}
		hits := q.hitsIn(text)
		if at, terms := q.densest(hits); terms > 0 {
			for _, span := range excerpt(text, hits, at) {
				testenv.Equal(t, "a snippet is whole characters", utf8.ValidString(span.Text), true)
			}
		}
	})
}
