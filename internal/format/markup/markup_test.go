package markup_test

import (
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/markup"
	rt "github.com/alcove-library/alcove/internal/format/readertest"
)

func TestFaultsThatRealFilesHave(t *testing.T) {
	for document, want := range map[string]string{
		`<X:Title>a</x:TITLE >`: "a",
		`<title>Rock&reggae & co &amp; &#233;&eacute;&#xE9;</title>`: "Rock&reggae & co & ééé",
		`<title>&notanentity; &amp;amp;</title>`:                     "&notanentity; &amp;",
		`<title>1 < 2 <3</title>`:                                    "1 < 2 <3",
		`<title><![CDATA[<b> &amp;]]>!</title>`:                      "<b> &amp;!",
		`<!-- <title>no</title> -- --><title>a<!--b-->c</title>`:     "ac",
		`<title note="a > b">c</title>`:                              "c",
		`<title note="unclosed>c</title>`:                            "c",
		`<r></stray><title>a<i>b</title></r>`:                        "ab",
		`<!DOCTYPE r [<!ENTITY e "expanded">]><title>&e;</title>`:    "&e;",
		"<title>a\x01\n  b</title>":                                  "a b",
		`<title>cut sho`:                                             "",
	} {
		root, err := markup.ParseText(document)
		rt.Must(t, err)
		rt.Equal(t, document, root.Find("title").Text(), want)
	}
}

func TestAttributes(t *testing.T) {
	root, err := markup.ParseText(`<a xmlns:role="no" bare OPF:Role = 'x="y"' href=b&amp;c id="d"/>`)
	rt.Must(t, err)
	a := root.Child("a")
	rt.Equal(t, "values", []string{a.Attr("role"), a.Attr("href"), a.Attr("id"), a.Attr("x")}, []string{`x="y"`, "b&c", "d", ""})
}

func TestProse(t *testing.T) {
	for content, want := range map[string]string{
		"One\nTwo\n\n\nThree":                                             "One\nTwo\n\nThree",
		"Wrapped by\n    a formatter.":                                    "Wrapped by a formatter.",
		"&lt;p&gt;A &amp;amp;\nB&lt;br&gt;C&lt;/p&gt;&lt;p&gt;D":          "A & B\nC\n\nD",
		"<![CDATA[<ul><li>A</li><li><b>B</b>!</li></ul>]]>":               "A\nB!",
		"<p>A</p><style>p{}</style><script>run()</script><p>1 &lt; 2</p>": "A\n\n1 < 2",
		"By &lt;Anonymous&gt;":                                            "By <Anonymous>",
	} {
		root, err := markup.ParseText("<d>" + content + "</d>")
		rt.Must(t, err)
		rt.Equal(t, content, root.Child("d").Prose(), want)
	}
}

func TestLimits(t *testing.T) {
	_, err := markup.ParseText(strings.Repeat("<a>", format.MaxNesting))
	rt.Must(t, err)
	for name, document := range map[string]string{
		"deep":  strings.Repeat("<a>", format.MaxNesting+1),
		"stray": strings.Repeat("</a>", 4<<20),
		"wide":  strings.Repeat("<a/>", 4<<20),
	} {
		rt.AllocatesAtMost(t, 64, func() {
			_, err := markup.ParseText(document)
			rt.Is(t, name, err, format.ErrOverLimit)
		})
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`<?xml version="1.0" encoding="koi8-r"?><a b='c'><![CDATA[d]]>&amp;<p>e<br></p><!--f--></a>`))
	f.Fuzz(func(t *testing.T, document []byte) {
		root, err := markup.Parse(document)
		rt.CheckOutcome(t, nil, err)
		for element := range root.Descendants() {
			rt.CheckOutcome(t, []string{element.Text(), element.Prose(), element.Attr("b")}, nil)
		}
	})
}
