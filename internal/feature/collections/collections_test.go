package collections_test

import (
	"net/http"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/collections"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type body = apptest.Body

func stocked(t *testing.T) *apptest.Alcove {
	a := apptest.New(t)
	a.Write("Books/a.epub", apptest.Book(format.Facts{
		Title: "Ebb", Year: 1999, Series: "Tides", Genres: []string{"Mystère"}, Publisher: "Tern", Language: "fr", Credits: apptest.By(format.Author, "Ada Marsh"),
	}, nil))
	a.Write("Movies/Weir (2001).mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/Weir (2001).nfo", []byte(`<movie><mpaa>PG</mpaa></movie>`))
	a.Scan()
	return a
}

func rule(field, op, value string) body {
	return body{"version": 1, "groups": []body{{"match_mode": "all", "conditions": []body{{"field": field, "op": op, "value": value}}}}}
}

func titles(c *apptest.Client, id db.ID) []string {
	return apptest.TitlesOf(apptest.Items[shelf.Work](c, "collections/"+id.String()+"/items"))
}

func TestEveryFieldPicks(t *testing.T) {
	t.Parallel()
	a := stocked(t)
	book, film := a.Find("book", "Ebb"), a.Find("movie", "Weir")
	a.Edit(book.ID, "rating", "8.5")
	a.Report(book.ID, body{"percent": 5})
	a.Expect(200, "PATCH", "/api/v1/works/"+book.ID.String()+"/marks", body{"liked": true, "rating": 4})
	a.Expect(201, "POST", "/api/v1/universes", body{"title": "Tidelands", "work_ids": []db.ID{book.ID}})
	a.Exec(`UPDATE works SET created_at = '2001-01-01T00:00:00.000Z' WHERE id = ?`, film.ID)
	onlyTheBook := map[string][2]string{
		"media_type": {"eq", "book"}, "title": {"contains", "eb"}, "people": {"eq", "ada marsh"}, "genre": {"eq", "mystere"}, "year": {"lt", "2000"},
		"series": {"eq", "Tides"}, "universe": {"known"}, "publisher": {"eq", "Tern"}, "language": {"eq", "fr"}, "minutes": {"unknown"}, "age": {"neq", "8"},
		"audience_score": {"gt", "8"}, "added_date": {"within", "last_7_days"}, "library": {"eq", book.LibraryID.String()},
		"state": {"eq", "in_progress"}, "favorite": {"eq", "true"}, "stars": {"gte", "4"},
	}
	for _, field := range apptest.Get[collections.RuleFields](a.Client, "collection-fields").Items {
		test := onlyTheBook[field.Name]
		picked := apptest.Ask[struct{ Items []shelf.Work }](a.Client, 200, "POST", "collection-previews", rule(field.Name, test[0], test[1]))
		apptest.Equal(t, field.Name, apptest.TitlesOf(picked.Items), []string{"Ebb"})
	}
	unknownKey := rule("year", "eq", "1")
	unknownKey["colour"] = "red"
	a.Refused(422, "colour", "POST", "collection-previews", unknownKey)
}

func TestASmartCollectionFollowsTheLibraryAndEachViewer(t *testing.T) {
	t.Parallel()
	a := stocked(t)
	kit := a.Member("Kit")
	a.Limit(kit, 10, false)
	create := func(title string, rule body) db.ID {
		return apptest.Ask[collections.Collection](a.Client, 201, "POST", "collections", body{"title": title, "rule": rule}).ID
	}
	old, books := create("Old", rule("year", "lt", "2005")), create("Books", rule("library", "eq", a.Find("book", "Ebb").LibraryID.String()))
	a.Write("Movies/Dam (1950).mp4", apptest.Film(format.Facts{}))
	a.Scan()
	apptest.Equal(t, "titles", [][]string{titles(a.Client, old), titles(kit, old), titles(a.Client, books)}, [][]string{{"Dam", "Ebb", "Weir"}, {"Weir"}, {"Ebb"}})
	seen := apptest.Items[collections.Collection](kit, "collections")
	apptest.Equal(t, "what Kit is told", []any{len(seen), seen[0].Smart, seen[0].Rule == nil}, []any{1, true, true})
	kit.Refused(404, "", "GET", "collections/"+books.String(), nil)
	kit.Refused(http.StatusForbidden, "", "DELETE", "collections/"+old.String(), nil)
	a.Refused(422, "picked by its rule", "PATCH", "collections/"+old.String(), body{"add": []db.ID{old}})
	a.Expect(200, "PATCH", "/api/v1/collections/"+old.String(), body{"title": "Older"})
	apptest.Equal(t, "renamed", len(titles(a.Client, old)), 3)
}

func TestACollectionByHandKeepsWhatItsEditorCannotSee(t *testing.T) {
	t.Parallel()
	a := stocked(t)
	book, film := a.Find("book", "Ebb"), a.Find("movie", "Weir")
	a.Refused(422, "needs a name", "POST", "collections", body{"title": " "})
	made := apptest.Ask[collections.Collection](a.Client, 201, "POST", "collections", body{"title": "Sunday", "add": []db.ID{film.ID, book.ID, film.ID}})
	at := "collections/" + made.ID.String()
	apptest.Equal(t, "titles", titles(a.Member("Kit"), made.ID), []string{"Ebb", "Weir"})
	a.Exec(`UPDATE works SET ready_at = NULL WHERE id = ?`, book.ID)
	a.Expect(200, "PATCH", "/api/v1/"+at, body{"remove": []db.ID{film.ID}})
	a.Exec(`UPDATE works SET ready_at = first_ready_at WHERE id = ?`, book.ID)
	apptest.Equal(t, "afterwards", titles(a.Client, made.ID), []string{"Ebb"})
	a.Act("DELETE", at, nil)
	apptest.Equal(t, "once deleted", []int{len(apptest.Items[any](a.Client, "collections")), len(a.Works(""))}, []int{0, 2})
}
