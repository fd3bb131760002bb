package koreader_test

import (
	"bytes"
	"cmp"
	"crypto/md5"
	"encoding/hex"
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/alcove-library/alcove/internal/format/cfi"
	"github.com/alcove-library/alcove/internal/format/koreader"
	rt "github.com/alcove-library/alcove/internal/format/readertest"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func page(body string) string {
	return `<html xmlns="http://www.w3.org/1999/xhtml"><head><title>Invented</title></head><body>` + body + `</body></html>`
}

// epub returns a book whose spine is these files. One named notes is not linear, and one named absent is not in the manifest.
func epub(t testing.TB, namesAndContents ...string) koreader.Book {
	var manifest, spine string
	for file := range slices.Chunk(namesAndContents, 2) {
		name, linear := file[0], "yes"
		if name == "notes" {
			linear = "no"
		}
		if name != "absent" {
			mediaType := cmp.Or(map[string]string{".svg": "image/svg+xml"}[path.Ext(name)], "application/xhtml+xml")
			manifest += fmt.Sprintf(`<item id=%q href=%[1]q media-type=%q/>`, name, mediaType)
		}
		spine += fmt.Sprintf(`<itemref idref=%q linear=%q/>`, name, linear)
	}
	description := `<package><metadata/><manifest>` + manifest + `</manifest><spine>` + spine + `</spine></package>`
	return open(t, rt.Zip(t, append(namesAndContents, "mimetype", "application/epub+zip", "book.opf", description)...))
}

func open(t testing.TB, file []byte) koreader.Book {
	book, err := koreader.Open(bytes.NewReader(file), int64(len(file)))
	rt.Must(t, err)
	return book
}

func cfiOf(book koreader.Book, xpointer string) string {
	return book.CFI(koreader.Place{XPointer: xpointer, SameCopy: true})
}

func xpointerOf(t testing.TB, book koreader.Book, written string, share float64) string {
	t.Helper()
	xpointer, err := book.XPointer(written, share)
	rt.Must(t, err)
	return xpointer
}

func TestDigests(t *testing.T) {
	file := make([]byte, 16384+10)
	for i := range file {
		file[i] = byte(i % 251)
	}
	for size, sampled := range map[int][]byte{
		0: nil, 700: file[:700], 4096: file[:2048], len(file): slices.Concat(file[:2048], file[4096:5120], file[16384:]),
	} {
		got, err := koreader.ContentDigest(bytes.NewReader(file[:size]))
		rt.Must(t, err)
		want := md5.Sum(sampled)
		rt.Equal(t, fmt.Sprint(size, " bytes"), got, hex.EncodeToString(want[:]))
	}
}

func TestPlacesTranslateBothWays(t *testing.T) {
	for name, c := range map[string]struct{ body, xpointer, path string }{
		"an only child has no index":       {"<h1>a</h1><p>bc</p>", "/p/text().1", "/4/1:1"},
		"elements count by name":           {"<p>a</p><h2>b</h2><p>c</p>", "/p[2]/text().0", "/6/1:0"},
		"a run of space is one":            {"<p>a \n\t b</p>", "/p/text().2", "/2/1:5"},
		"code points against UTF-16":       {"<p>😀😀b</p>", "/p/text().2", "/2/1:4"},
		"an entity is one character":       {"<p>a&amp;&#160;b</p>", "/p/text().3", "/2/1:3"},
		"space that opens a block is gone": {"<p>\n<i>a</i> <b>b</b>c</p>", "/p/text()[2].0", "/2/5:0"},
		"space that opens a span stays":    {"<p><span> <b>a</b> c</span></p>", "/p/span/text()[2].1", "/2/2/3:1"},
		"space between blocks is gone":     {"\n<p>a</p>\n<p>b</p>\nc", "/text().1", "/5:1"},
		"a comment parts a text":           {"<p>a<!-- -->b<![CDATA[<c]]></p>", "/p/text()[3].1", "/2/1:3"},
		"preformatted":                     {"<pre>\n\ta  b</pre>", "/pre/text().10", "/2/1:5"},
		"a long text is cut":               {"<p>" + strings.Repeat("abcd ", 1638) + "efgh</p>", "/p/text()[2].1", "/2/1:8191"},
		"a picture":                        {"<p>a</p><div><img/></div><p>b</p>", "/div/img.0", "/4/2"},
		"a self-closed tag in XML":         {"<a/><p>b</p>", "/p/text().0", "/4/1:0"},
		"a self-closed tag in HTML":        {"&nbsp;<div/><p>b</p>", "/p/text().0", "/2/2/1:0"},
		"unclosed paragraphs":              {"<P>a<p>b<br>c", "/p/p/br/text().0", "/4/3:0"},
		"a table with no tbody in HTML":    {"<table><tr><td>a<td>b</table>", "/table/tr/td/td/text().0", "/2/2/2/4/1:0"},
		"a bare ampersand":                 {"<p>a & b</p>", "/p/text().2", "/2/1:4"},
	} {
		book := epub(t, "one", page(c.body))
		xpointer, written := "/body/DocFragment[1]/body"+c.xpointer, "epubcfi(/6/2!/4"+c.path+")"
		rt.Equal(t, name, cfiOf(book, xpointer), written)
		rt.Equal(t, name, xpointerOf(t, book, written, 0), xpointer)
	}
}

func TestOtherSpellingsAndPlacesThatAreNotThere(t *testing.T) {
	book := epub(t, "one", page("<h1>a</h1>b<div><p>c</p> <i>d</i> ef<p>g</p></div>"))
	for xpointer, want := range map[string]string{
		"/body[1]/DocFragment[1]/body[1]/div[1]/p[2]/text()[1].0": "epubcfi(/6/2!/4/4/6/1:0)",
		"/body/DocFragment/body/div/autoBoxing/text().2":          "epubcfi(/6/2!/4/4/5:2)",
		"/body/DocFragment/body/autoBoxing/text().0":              "epubcfi(/6/2!/4/3:0)",
		"/body/DocFragment/body/div/p[2]":                         "epubcfi(/6/2!/4/4/6/1:0)",
		"/body/DocFragment/body/div.1":                            "epubcfi(/6/2!/4/4/4/1:0)",
		"/body/DocFragment/body/div/p[2]/span[4]/text().9":        "epubcfi(/6/2!/4/4/6/1:0)",
		"/body/DocFragment/body/div/p[9]/text().9":                "epubcfi(/6/2!/4/4/2/1:0)",
		"/body/DocFragment.0":                                     "epubcfi(/6/2!/4/2/1:0)",
		"/body/DocFragment[2]/body/p":                             "",
		"/body/DocFragment[0]/body/p":                             "",
		"/FictionBook/body/p":                                     "",
		"12":                                                      "",
	} {
		rt.Equal(t, xpointer, cfiOf(book, xpointer), want)
	}
}

func TestATextWhoseNumberDependsOnStylesGivesWayToItsNeighbour(t *testing.T) {
	book := epub(t, "one", page(`<p><span class="line">a</span> <span class="line">b</span> and more</p>`))
	rt.Equal(t, "XPointer", xpointerOf(t, book, "epubcfi(/6/2!/4/2/5:5)", 0), "/body/DocFragment[1]/body/p/span[2].0")
}

func TestSectionsAreNumberedAsTheEngineDoes(t *testing.T) {
	book := epub(t, "absent", "", "cover.svg", "<svg/>", "one", page("<p>ab</p>"), "notes", page("<ol><li>n</li></ol>"), "two", page("<h1>c</h1>"))
	for xpointer, written := range map[string]string{
		"/body/DocFragment[1]/body.0":              "epubcfi(/6/4)",
		"/body/DocFragment[2]/body/p/text().1":     "epubcfi(/6/6!/4/2/1:1)",
		"/body/DocFragment[3]/body/ol/li/text().0": "epubcfi(/6/8!/4/2/2/1:0)",
		"/body/DocFragment[4]/body/h1/text().0":    "epubcfi(/6/10!/4/2/1:0)",
	} {
		rt.Equal(t, xpointer, cfiOf(book, xpointer), written)
		rt.Equal(t, written, xpointerOf(t, book, written, 0), xpointer)
	}
	rt.Equal(t, "an old engine, which skips the cover", cfiOf(book, "/body/DocFragment[3]/body/h1/text().0"), "epubcfi(/6/10!/4/2/1:0)")

	other := koreader.Place{XPointer: "/body/DocFragment[4]/body/h1/text().0", Share: 0.1}
	rt.Equal(t, "another copy, far from its share", book.CFI(other), "")
	other.Share = 0.6
	rt.Equal(t, "another copy, near it", book.CFI(other), "epubcfi(/6/10!/4/2/1:0)")

	rt.Equal(t, "by share", xpointerOf(t, book, "", 0.45), "/body/DocFragment[2]/body/p/text().1")
	rt.Equal(t, "by share, past the notes", xpointerOf(t, book, "epubcfi(/6/90!/4)", 0.6), "/body/DocFragment[4]/body/h1/text().0")
	rt.Equal(t, "the end", xpointerOf(t, book, "", 1), "/body/DocFragment[4]/body/h1/text().0")
}

func TestOtherFormatsGoByShare(t *testing.T) {
	book := open(t, []byte(`<FictionBook><description/><body><section><title><p>ab</p></title><p>cd</p></section>
		<section><p>ef</p><p>gh</p></section></body><body name="notes"><p>a long note</p></body></FictionBook>`))
	rt.Equal(t, "FB2", xpointerOf(t, book, "epubcfi(/6/2!/4)", 0.8), "/FictionBook/body/section[2]/p[2].0")
	rt.Equal(t, "no CFI", cfiOf(book, "/FictionBook/body/section[2]/p[2].0"), "")

	book = open(t, rt.Sample(t, "books/libmobi/sample-cp1252.mobi"))
	rt.Equal(t, "MOBI", xpointerOf(t, book, "", 0), "/html/body/body/h1.0")
	text, err := book.Sections[0].Text()
	rt.Must(t, err)
	rt.Equal(t, "its text is unpacked to the end", strings.HasSuffix(strings.TrimSpace(text), "</html>"), true)
}

// roundTrips fails unless some marks of each section come back from their XPointers. exactly is false
// for books with styles, where a place may give way to an element a little before it.
func roundTrips(t interface{ Fatalf(string, ...any) }, book koreader.Book, each int, exactly bool) (tried int) {
	for _, section := range book.Sections[:min(len(book.Sections), 6)] {
		text, _ := section.Text()
		document, err := cfi.ParseDocument(text, section.MediaType)
		if err != nil {
			t.Fatalf("%s: %v", section.Link, err)
		}
		for marks := 0; marks < document.Len(); marks += 1 + document.Len()/each {
			written := cfi.Point{Section: section.Steps, Path: document.PathTo(marks)}.String()
			xpointer, err := book.XPointer(written, 0)
			back, _ := cfi.Parse(cfiOf(book, xpointer))
			gaveWay := !exactly && !strings.Contains(xpointer, "text()") && document.MarksBefore(back.Path) <= marks
			if tried++; err != nil || !slices.Equal(back.Section, section.Steps) || back.String() != written && !gaveWay {
				t.Fatalf("%s became %s (%v), and then %s", written, xpointer, err, back)
			}
		}
	}
	return tried
}

func TestEveryPlaceComesBack(t *testing.T) {
	texts := []string{" ", "\n  ", "\t", "\r\n", "a", "two words", "😀", "灯", "&amp;", "&#233;", "&#160;", "<!-- c -->", "<br/>", "<img/>", "<svg><text>t</text></svg>"}
	faults := []string{"<p>", "</p>", "<br>", "</b>", "<div/>", "&nbsp;", "<B>"}
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		rt.Must(t, seed.Set("1"))
	}
	rapid.Check(t, func(r *rapid.T) {
		pieces := texts
		if rapid.Bool().Draw(r, "malformed") {
			pieces = slices.Concat(texts, faults)
		}
		var content func(depth int) string
		content = func(depth int) (markup string) {
			for range rapid.IntRange(0, 4).Draw(r, "children") {
				if depth < 3 && rapid.Bool().Draw(r, "element") {
					name := rapid.SampledFrom([]string{"p", "div", "span", "i", "pre", "li", "blockquote"}).Draw(r, "name")
					markup += "<" + name + ">" + content(depth+1) + "</" + name + ">"
				} else {
					markup += rapid.SampledFrom(pieces).Draw(r, "piece")
				}
			}
			return markup
		}
		body := content(0) + "<p>end</p>"
		roundTrips(r, epub(t, "one", page(body)), 40, !strings.Contains(body, "<img") && !strings.Contains(body, "<svg"))
	})
}

func TestPlacesComeBackInRealBooks(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(testenv.Shared(t, "samples"), "*", "*", "*.epub"))
	rt.Must(t, err)
	tried := 0
	for _, file := range files {
		contents, err := os.ReadFile(file)
		rt.Must(t, err)
		t.Run(filepath.Base(file), func(t *testing.T) { tried += roundTrips(t, open(t, contents), 3, false) })
	}
	if tried < 50 {
		t.Errorf("only %d places were tried", tried)
	}
}

func FuzzTranslation(f *testing.F) {
	f.Add(page("<p>a <i>b</i> &amp; c</p><pre>\n\td</pre>"), "/body/DocFragment/body/p/text()[2].1", "epubcfi(/6/2!/4,/2/1:0,/4/1:2)")
	f.Add("<body><svg><p>a & b<![CDATA[c]]><img>d</svg></p>", "/body/DocFragment[1]/body/autoBoxing.3", "epubcfi(/6/2[a^]]!/4/0)")
	f.Fuzz(func(t *testing.T, section, xpointer, written string) {
		book := epub(t, "one", section)
		if translated := cfiOf(book, xpointer); translated != "" {
			_, err := cfi.Parse(translated)
			rt.Must(t, err)
		}
		if translated, err := book.XPointer(written, 0.5); err == nil && !strings.HasPrefix(translated, "/body/DocFragment[1]/body") {
			t.Errorf("%q became %q", written, translated)
		}
	})
}
