package wikitext_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	rt "github.com/alcove-library/alcove/internal/format/readertest"
	"github.com/alcove-library/alcove/internal/format/wikitext"
)

// The articles are invented.
const article = `{{Spoiler|Ebb}}__NOTOC__
{{Infobox_Character
| name = Wren
| image = [[File:Wren.png|200px]]
| Father = [[Finch_Marsh#Life|her father]]<ref>{{Cite|by=[[Ada Marsh]]}}</ref>
| siblings = {{Plainlist|
* [[Teal]]
* [[Tern]] }}
}}
:''For the bird, see [[Wren (bird)]].''
[[File:Ferry.png|thumb|The [[ferry]] at dusk]]
'''Wren''' ({{IPA|rɛn}}) is a [[ferry|ferrier]] of the [[Tideland]]s,<ref name="a"/> <!-- check -->
and keeps [https://example.org/log a log]&nbsp;of<br/>the ''tides''.

She later drowns.
== Life ==
[[Category:Characters]]`

func TestTheLeadIsTheFirstParagraphAndTheTemplates(t *testing.T) {
	rt.Equal(t, "lead", wikitext.ReadLead(article), wikitext.Lead{
		Paragraph: "Wren is a ferrier of the Tidelands, and keeps a log of the tides.",
		Templates: []wikitext.Template{
			{Name: "spoiler", Links: map[string][]string{}},
			{Name: "infobox character", Links: map[string][]string{"father": {"Finch Marsh"}, "siblings": {"Teal", "Tern"}}},
			{Name: "ipa", Links: map[string][]string{}},
		},
	})
}

func TestLinksAreToArticlesAlone(t *testing.T) {
	rt.Equal(t, "links", wikitext.Links(article+"[[#Life]] [[{{{1}}}]]"), []string{"Finch Marsh", "Teal", "Tern", "Wren (bird)", "ferry", "Tideland"})
}

func TestWhatIsNotProseIsLeftOut(t *testing.T) {
	for source, want := range map[string]string{
		"":                                      "",
		"== Life ==\nShe drowns.":               "",
		"{{Never closed\nText.":                 "",
		"{| class=a\n| cell\n|}\nText.":         "Text.",
		"[[de:Zaunkönig]][[Category:A]]\nText.": "Text.",
		"In [[Ebb: A Tale]] too.\r\n\r\nMore.":  "In Ebb: A Tale too.",
		"Wren ({{lang|cy|Dryw}}; born 12) rows": "Wren (born 12) rows",
		"2 < 3 and &lt;b&gt; stay":              "2 < 3 and <b> stay",
	} {
		rt.Equal(t, source, wikitext.ReadLead(source).Paragraph, want)
	}
}

func FuzzReadLead(f *testing.F) {
	f.Add(article)
	f.Fuzz(func(t *testing.T, source string) {
		if text := wikitext.ReadLead(source).Paragraph; !utf8.ValidString(text) || strings.Contains(text, "\n") {
			t.Errorf("%q is not one line of text", text)
		}
		if links := wikitext.Links(source); strings.Contains(strings.Join(links, ""), "|") {
			t.Errorf("one of %q would ask for two articles", links)
		}
	})
}

// Were each opener to be searched from afresh, these would take minutes.
func TestOpenersThatAreNeverClosedAreReadOnce(t *testing.T) {
	for _, opener := range []string{"<ref>__A__", "<gallery>__A__", "<includeonly>__A__", "<!--", "{{", "[[", "[//''"} {
		source := "[[Wren]] rows. " + strings.Repeat(opener, 100_000/len(opener))
		rt.Equal(t, opener, []any{wikitext.Links(source), wikitext.ReadLead(source).Paragraph[:10]}, []any{[]string{"Wren"}, "Wren rows."})
	}
}
