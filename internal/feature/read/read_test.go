package read_test

import (
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/read"
	"github.com/alcove-library/alcove/internal/format"
)

type body = map[string]any

func TestHighlightsComeInReadingOrderAndExportAsPlainText(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Books/Road.epub", apptest.Novel("Ada Marsh", "The *Road*"))
	a.Scan()
	id := a.Works("")[0].ID.String()
	add := func(cfi, chapter, text string) string {
		return "/api/v1/highlights/" + apptest.Ask[read.Highlight](a.Client, 201, "POST", "works/"+id+"/highlights",
			body{"cfi": "epubcfi(" + cfi + ")", "percent": 5, "chapter_title": chapter, "text": text, "color": "#f5c542"}).ID.String()
	}
	add("/6/10!/4/2,/1:0,/1:5", "Two", "<script>[a](b)</script>")
	noted := add("/6/4[c/99]!/4/2,/1:100,/1:105", "One", "1. First line\n# Second")
	add("/6/4!/4/2,/1:20,/1:500", "One", "Early")
	gone := add("/6/2!/4/2,/1:0,/1:5", "", "Gone")

	a.Expect(200, "PATCH", noted, body{"note": "Worth\nkeeping"})
	changed := apptest.Ask[read.Highlight](a.Client, 200, "PATCH", strings.TrimPrefix(noted, "/api/v1/"), body{"color": "#62a8ea"})
	apptest.Equal(t, "colour and note", []string{changed.Color, changed.Note}, []string{"#62a8ea", "Worth\nkeeping"})
	a.Member("Kit").Expect(404, "DELETE", gone, nil)
	a.Expect(204, "DELETE", gone, nil)
	a.Refused(422, "color", "PATCH", noted, body{"color": "red"})

	apptest.Equal(t, "the export", a.Expect(200, "GET", "/stream/works/"+id+"/highlights", nil), `# The \*Road\*

Ada Marsh

## One

> Early

> 1\. First line
>
> \# Second

Worth

keeping

## Two

> \<script\>\[a\](b)\</script\>
`)
}

func TestABookmarkIsAPageOrAPlaceInTheText(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Comics/Tern 1.cbz", apptest.Comic(format.Facts{Title: "Tern"}))
	a.Write("Movies/Weir (2001).mp4", apptest.Film(format.Facts{}))
	a.Scan()
	route := "works/" + a.Find("comic", "Tern").ID.String() + "/reader-bookmarks"
	late := apptest.Ask[read.ReaderBookmark](a.Client, 201, "POST", route, body{"page": 3, "percent": 75})
	early := apptest.Ask[read.ReaderBookmark](a.Client, 201, "POST", route, body{"page": 1, "percent": 25, "label": "Cover"})
	apptest.Equal(t, "the list", apptest.Items[read.ReaderBookmark](a.Client, route), []read.ReaderBookmark{early, late})

	a.Refused(422, "past the end", "POST", route, body{"page": 5, "percent": 100})
	a.Refused(422, "either a cfi or a page", "POST", route, body{"percent": 100})
	a.Refused(422, "not one of this title's", "POST", route, body{"page": 1, "percent": 1, "file_id": a.Find("movie", "Weir").Files[0].ID})
	a.Refused(422, "books and comics", "POST", "works/"+a.Find("movie", "Weir").ID.String()+"/reader-bookmarks", body{"page": 1, "percent": 1})
	a.Expect(204, "DELETE", "/api/v1/reader-bookmarks/"+early.ID.String(), nil)
	apptest.Equal(t, "what is left", apptest.Items[read.ReaderBookmark](a.Client, route), []read.ReaderBookmark{late})
}
