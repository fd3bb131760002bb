package editor_test

import (
	"fmt"
	"image/color"
	"net/http"
	"slices"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/editor"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type body = apptest.Body

func route(work db.ID, rest string) string { return "works/" + work.String() + "/" + rest }

func field(c *apptest.Client, work db.ID, name string) string {
	items := apptest.Get[editor.Fields](c, route(work, "fields")).Items
	f := items[slices.IndexFunc(items, func(f editor.EditableField) bool { return string(f.Name) == name })]
	told := fmt.Sprint(f.Values, " ", f.Locked, " ", f.SourceName)
	for _, claim := range f.Claims {
		told += fmt.Sprint("; ", claim.Source, claim.Values)
	}
	return told
}

func TestAFieldIsLockedKeptBlankAndHandedBack(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Books/a.epub", apptest.Book(format.Facts{Title: "Ebb", SortTitle: "Aaa", Description: "Blurb.", Credits: apptest.By(format.Author, "Ada Marsh")}, nil))
	a.Write("Books/b.epub", apptest.Novel("Ada Marsh", "Middle"))
	a.Scan()
	book := a.Find("book", "Ebb").ID
	apptest.Equal(t, "at first", field(a.Client, book, "title"), "[Ebb] false The file's tags; tags[Ebb]")
	a.Edit(book, "title", "  Zenith \n Tide ")
	a.Edit(book, "description")
	a.Edit(book, "author", "Tom Hale", "", "Ada Marsh")
	a.Edit(book, "isbn", "978-0-306-40615-7")
	apptest.Equal(t, "edited", []string{field(a.Client, book, "title"), field(a.Client, book, "description"), field(a.Client, book, "isbn")},
		[]string{"[Zenith Tide] true Edited by hand; person[Zenith Tide]; tags[Ebb]", "[] true Edited by hand; person[]; tags[Blurb.]", "[9780306406157] true Edited by hand; person[9780306406157]"})
	apptest.Equal(t, "on the shelf, and in search", [][]string{a.Titles(""), a.Detail(book).Creators, apptest.TitlesOf(apptest.Items[shelf.Work](a.Client, "search?q=zenith"))},
		[][]string{{"Middle", "Zenith Tide"}, {"Tom Hale", "Ada Marsh"}, {"Zenith Tide"}})
	a.Expect(200, "PATCH", "/api/v1/"+route(book, "fields"), body{"unlock": []string{"title", "description"}})
	apptest.Equal(t, "handed back", []string{a.Detail(book).Title, *a.Detail(book).Description}, []string{"Ebb", "Blurb."})
}

func TestABadValueIsRefusedByNameAndNothingChanges(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Books/a.epub", apptest.Novel("Ada Marsh", "Ebb"))
	a.Scan()
	before := a.Find("book", "Ebb")
	for words, set := range map[string]body{
		"cannot be blank": {"title": []string{" "}}, "takes one value": {"title": []string{"A", "B"}}, "a year such as": {"year": []string{"19x9"}},
		"a rating that Alcove knows": {"content_rating": []string{"Fine"}}, "ISBN: ": {"isbn": []string{"9780306406158"}}, "such as Q42": {"wikidata_id": []string{"42"}},
		"has no field": {"series_key": []string{"Q1"}}, "such as 3 or 1.5": {"series_position": []string{"-1"}}, "ordinary characters": {"genre": []string{"a\x00"}},
	} {
		set["description"] = []string{"A good one."}
		a.Refused(422, words, "PATCH", route(before.ID, "fields"), body{"set": set})
	}
	a.Member("Kit").Refused(http.StatusForbidden, "", "PATCH", route(before.ID, "fields"), body{})
	apptest.Equal(t, "the title", a.Detail(before.ID), before)
}

func TestAnEditedRatingHidesAShowAndItsEpisodesAtOnce(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("TV/Coast/S01E01.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	kit := a.Member("Kit")
	a.Limit(kit, 10, true)
	apptest.Equal(t, "before", len(kit.Works("type=show,episode")), 2)
	a.Edit(a.Find("show", "Coast").ID, "content_rating", "TV-MA")
	apptest.Equal(t, "after", len(kit.Works("type=show,episode")), 0)
}

func TestABulkEditIsMadeToAllOrToNone(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Books/a.epub", apptest.Book(format.Facts{Title: "Ebb", Genres: []string{"Junk", "Drama"}}, nil))
	a.Write("Books/b.epub", apptest.Book(format.Facts{Title: "Flow"}, nil))
	a.Write("Movies/Weir (2001).mp4", apptest.Film(format.Facts{}))
	a.Scan()
	ebb, flow, weir := a.Find("book", "Ebb").ID, a.Find("book", "Flow").ID, a.Find("movie", "Weir").ID
	a.Refused(422, "no field", "POST", "bulk-edits", body{"work_ids": []db.ID{ebb, weir}, "set": body{"author": []string{"Ada Marsh"}}})
	apptest.Equal(t, "after a refusal", a.Detail(ebb).Creators, []string{})
	a.Act("POST", "bulk-edits", body{
		"work_ids": []db.ID{flow, ebb}, "add": body{"genre": []string{"Sea", "drama"}}, "remove": body{"genre": []string{"junk"}},
		"placement": body{"series": "Tides", "position": 1},
	})
	apptest.Equal(t, "afterwards", [][]string{a.Detail(ebb).Genres, a.Detail(flow).Genres, a.Titles("series=" + a.Detail(ebb).Series.ID.String())},
		[][]string{{"Drama", "Sea"}, {"Sea", "drama"}, {"Flow", "Ebb"}})
}

func TestArtworkIsUploadedChosenAndRemoved(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Movies/Weir (2001)/Weir (2001).mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/Weir (2001)/poster.jpg", apptest.Picture(color.White))
	a.Scan()
	film := a.Find("movie", "Weir")
	at := route(film.ID, "artwork")
	a.Refused(422, "cannot be read as", "POST", at, []byte("<svg/>"))
	a.Act("POST", at, append(apptest.Picture(color.Black), make([]byte, 2<<20)...))
	uploaded := a.Detail(film.ID).ArtworkID
	a.Write("Movies/Weir (2001)/poster.jpg", apptest.Picture(color.Gray{Y: 99}))
	a.Scan()
	apptest.Equal(t, "after a scan", []any{a.Detail(film.ID).ArtworkID, uploaded != film.ArtworkID}, []any{uploaded, true})
	kit, pictures := a.Member("Kit"), apptest.Items[editor.Picture](a.Client, at)
	own := pictures[slices.IndexFunc(pictures, func(p editor.Picture) bool { return p.Source == "folder" })].ID
	kit.Expect(200, "GET", "/stream/artwork/"+uploaded.String(), nil)
	kit.Expect(404, "GET", "/stream/artwork/"+own.String(), nil)
	a.Refused(422, "does not delete", "DELETE", "artwork/"+own.String(), nil)
	a.Refused(422, "not one of this title's", "PUT", at, body{"slot": "backdrop", "artwork_id": own})
	a.Act("PUT", at, body{"slot": "cover"})
	apptest.Equal(t, "left to Alcove", a.Detail(film.ID).ArtworkID, own)
	a.Act("DELETE", "artwork/"+uploaded.String(), nil)
	apptest.Equal(t, "pictures", len(apptest.Items[editor.Picture](a.Client, at)), len(pictures)-1)
}
