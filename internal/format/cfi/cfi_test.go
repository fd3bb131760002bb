package cfi_test

import (
	"testing"

	"github.com/alcove-library/alcove/internal/format/cfi"
	rt "github.com/alcove-library/alcove/internal/format/readertest"
)

func TestACFIIsReadAsItsStart(t *testing.T) {
	for written, want := range map[string]string{
		"epubcfi(/6/4!/4/10/3:12)":                        "epubcfi(/6/4!/4/10/3:12)",
		"epubcfi(/6/4)":                                   "epubcfi(/6/4)",
		"epubcfi(/6/4[c^]1,/2]!/4[b]/2/1:3[one,two;s=b])": "epubcfi(/6/4!/4/2/1:3)",
		"epubcfi(/6/4!/4,/2/1:5,/10/1:80)":                "epubcfi(/6/4!/4/2/1:5)",
		"epubcfi(/6/4!/4/2/1,:5,:9)":                      "epubcfi(/6/4!/4/2/1:5)",
		"epubcfi(/6/4!/4/2,,/8/1:9)":                      "epubcfi(/6/4!/4/2)",
		"epubcfi(/6/4!,/4/2,/4/8)":                        "epubcfi(/6/4!/4/2)",
		"epubcfi(/6/4!/4/2~23.5@5:9)":                     "epubcfi(/6/4!/4/2)",
		"epubcfi(/6/4!/4/2!/4/1:7)":                       "epubcfi(/6/4!/4/2)",
	} {
		point, err := cfi.Parse(written)
		rt.Must(t, err)
		rt.Equal(t, written, point.String(), want)
	}
	for _, written := range []string{"", "/6/4", "epubcfi()", "epubcfi(6/4)", "epubcfi(/6/-4)", "epubcfi(/6/4!/x)", "epubcfi(/6/4!/1:)", "epubcfi(/99999999999)"} {
		_, err := cfi.Parse(written)
		rt.Is(t, written, err, cfi.ErrMalformed)
	}
}

func TestASectionIsReadAsXMLOnlyWhereABrowserWould(t *testing.T) {
	// By the rules of HTML the empty div holds what follows it, and the table gains a tbody.
	const head, body = `<html xmlns="http://www.w3.org/1999/xhtml"><head/><body>`, `<div/><table><tr><td>x</td></tr></table>`
	const doctype = `<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.1//EN" "xhtml11.dtd">`
	asXML, asHTML := []int{4, 4, 2, 2, 1}, []int{4, 2, 2, 2, 2, 2, 1}
	for name, c := range map[string]struct {
		start, more, mediaType string
		want                   []int
	}{
		"well formed":                  {head, "", "application/xhtml+xml", asXML},
		"in another encoding":          {`<?xml version="1.0" encoding="latin1"?>` + head, "", "application/xhtml+xml", asXML},
		"a declared entity":            {doctype + head, "&nbsp;", "application/xhtml+xml", asXML},
		"an undeclared entity":         {"<!DOCTYPE html>" + head, "&nbsp;", "application/xhtml+xml", asHTML},
		"an undeclared prefix":         {head, `<a epub:type="note"/>`, "application/xhtml+xml", asHTML},
		"an attribute twice":           {head, `<a id="a" id="b"/>`, "application/xhtml+xml", asHTML},
		"an unclosed tag":              {head, "<br>", "application/xhtml+xml", asHTML},
		"space before the declaration": {` <?xml version="1.0"?>` + head, "", "application/xhtml+xml", asHTML},
		"no namespace":                 {"<html><head/><body>", "", "application/xhtml+xml", asHTML},
		"called HTML":                  {head, "", "text/html", asHTML},
	} {
		document, err := cfi.ParseDocument(c.start+body+c.more+"</body></html>", c.mediaType)
		rt.Must(t, err)
		rt.Equal(t, name, document.PathTo(0).Steps, c.want)
	}
}

func TestMarksAreCountedUpToAnyPlace(t *testing.T) {
	document, err := cfi.ParseDocument(`<title>no</title><p>a 😀<!-- -->b</p><script>no</script><p><img>c</p>`, "text/html")
	rt.Must(t, err)
	rt.Equal(t, "marks", document.Len(), 5)
	for path, want := range map[string]int{
		"": 0, "/2/2/1:1": 0, "/4/2/1:2": 1, "/4/2/1:3": 1, "/4/2/1:4": 2, "/4/2/1:99": 3, "/4/4/1:1": 3,
		"/4/6/0": 3, "/4/6/2": 3, "/4/6/3:0": 4, "/4/6/4": 5, "/4/6/40/1:7": 3,
	} {
		point, err := cfi.Parse("epubcfi(/6/2!" + path + ")")
		rt.Must(t, err)
		rt.Equal(t, path, document.MarksBefore(point.Path), want)
	}
}
