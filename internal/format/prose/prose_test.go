package prose

import (
	"bytes"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/cfi"
	"github.com/alcove-library/alcove/internal/format/ebook"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func piecesOf(body string) (page Page, pieces []piece, err error) {
	page.steps = []int{6, 2}
	page.Document, err = cfi.ParseDocument(`<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">`+
		`<head><title>No</title></head><body>`+body+`</body></html>`, "application/xhtml+xml")
	if err != nil {
		return page, nil, err
	}
	for _, passage := range page.Passages() {
		pieces = append(pieces, split(passage)...)
	}
	return page, pieces, nil
}

func TestSentencesAreWhatANarratorSays(t *testing.T) {
	for body, want := range map[string]string{
		`<p>Mr. J. Smith paid 3.50 for it. “Why?” she asked. “No!” So did I. Then…</p>`:                      `Mr. J. Smith paid 3.50 for it.|“Why?” she asked.|“No!”|So did I.|Then…`,
		`<p>One <i>word. Two</i> words</p><p>* * *</p><p>A line,<br/>and another</p>`:                        `One word.|Two words|A line,|and another`,
		`<p>It fell.<a epub:type="noteref">1</a> It rose<sup><a href="#n">2</a></sup> again.</p>`:            `It fell.|It rose again.`,
		`<p>Be<span role="doc-pagebreak">12</span>fore.</p><aside epub:type="footnote"><p>Note.</p></aside>`: `Before.`,
		`<h1>Chapter XIV</h1><h2>IV. Storm</h2><h2>I Am Born</h2>`:                                           `Chapter 14|4.|Storm|I Am Born`,
		`<p>雨だ。<ruby>傘<rt>かさ</rt></ruby>はない！</p>`:                                                            `雨だ。|傘はない！`,
	} {
		_, pieces, err := piecesOf(body)
		testenv.Must(t, err)
		var got []string
		for _, p := range pieces {
			got = append(got, p.text)
		}
		testenv.Equal(t, body, strings.Join(got, "|"), want)
	}
}

func TestASentenceHasTheRangeOfItsText(t *testing.T) {
	page, pieces, err := piecesOf(`<p><img src="a"/>Go 𝔞. <i>Stop</i> now.</p>`)
	testenv.Must(t, err)
	testenv.Equal(t, "the first", page.Sentence(pieces[0].from, pieces[0].to).CFI, "epubcfi(/6/2!/4/2,/3:0,/3:6)")
	testenv.Equal(t, "the second", page.Sentence(pieces[1].from, pieces[1].to).CFI, "epubcfi(/6/2!/4/2,/4/1:0,/5:5)")
}

func TestBackMatterIsKnownByItsHeading(t *testing.T) {
	epub := synth.EPUB(format.Facts{}, nil, []synth.Chapter{{Title: "Notes from a Cellar"}, {Title: "Notes"}, {Title: "Appendix B: Maps"}})
	book, err := ebook.ReadContents(bytes.NewReader(epub), int64(len(epub)))
	testenv.Must(t, err)
	all, err := Read(book)
	testenv.Must(t, err)
	testenv.Equal(t, "extra", []bool{all[0].Extra, all[1].Extra, all[2].Extra}, []bool{false, true, true})
}

func FuzzSentences(f *testing.F) {
	f.Add(`<p>One. <b>Two<img/>!</b> <math>x</math>Three<sup><a>1</a></sup></p>` + strings.Repeat("long ", 400))
	f.Fuzz(func(t *testing.T, body string) {
		page, pieces, _ := piecesOf(body) // only nesting past the limit fails
		last := 0
		for _, p := range pieces {
			point, err := cfi.Parse(page.Sentence(p.from, p.to).CFI)
			if err != nil || p.from < last || p.to <= p.from || p.to > page.Len() || page.MarksBefore(point.Path) != p.from {
				t.Fatalf("%+v follows %d of %d marks, and starts at %v (%v)", p, last, page.Len(), point, err)
			}
			last = p.to
		}
	})
}
