package browse_test

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/browse"
	"github.com/alcove-library/alcove/internal/feature/playlists"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// paged reads a list to its end, limit items at a time.
func paged[T any](t *testing.T, c *apptest.Client, list string, limit int) []T {
	t.Helper()
	all := []T{}
	for cursor := new(""); cursor != nil; {
		page := apptest.Get[httpx.Page[T]](c, fmt.Sprintf("%s&limit=%d&cursor=%s", list, limit, *cursor))
		if len(page.Items) > limit || (page.NextCursor != nil && len(page.Items) < limit) || len(all) > 500 {
			t.Fatalf("%s gave a page of %d after %d, with a limit of %d", list, len(page.Items), len(all), limit)
		}
		all, cursor = append(all, page.Items...), page.NextCursor
	}
	return all
}

func idsOf(works []shelf.Work) []db.ID {
	ids := []db.ID{}
	for _, work := range works {
		ids = append(ids, work.ID)
	}
	return ids
}

func TestPagingGivesEachTitleOnceInEveryOrder(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	// Titles, years, times and positions all tie, some are absent, and the ratings spread them over the index.
	facts := map[string]format.Facts{}
	for i := range 30 {
		f := format.Facts{
			Title: []string{"Ebb", "The Ebb", "Écluse", "Weir 2", "Weir 10", `"Quoted" \ 夜`}[i%6], Year: []int{0, 1999, 2001, 2001}[i%4],
			Description: fmt.Sprint(i), ContentRating: []string{"", "G", "Teen"}[i%3],
			Genres: []string{[]string{"Saga", "saga", "Farce"}[i%3]}, Credits: apptest.By(format.Author, fmt.Sprint("Writer ", i)),
		}
		if i%5 > 0 {
			f.Series, f.Volume, f.Position = "Tides", new(float64(i%2+1)), new(float64(i)/3+0.1)
		}
		if i%2 == 0 {
			f.Credits = append(f.Credits, apptest.By(format.Illustrator, "Ada Marsh")...)
		}
		if facts[f.Description] = f; i%7 == 0 {
			a.Write(fmt.Sprintf("Books/%d.epub", i), apptest.Book(f, nil))
		} else {
			a.Write(fmt.Sprintf("Comics/%d.cbz", i), apptest.Comic(f))
		}
		if i%10 == 9 {
			a.Scan()
		}
	}
	for i, work := range a.Works("")[:14] {
		a.Report(work.ID, map[string]any{"percent": 50 * (1 + i%2)})
	}
	a.Exec(`UPDATE user_states SET updated_at = (SELECT min(updated_at) FROM user_states) WHERE finished`)

	var everything []browse.WorkDetail
	for _, work := range a.Works("") {
		everything = append(everything, a.Detail(work.ID))
	}
	apptest.Equal(t, "titles", len(everything), 30)
	sample := everything[slices.IndexFunc(everything, func(d browse.WorkDetail) bool {
		return d.Type == "comic" && d.Series != nil && d.Series.Title == "Tides" && len(d.Credits) == 2
	})]
	filters := map[string]func(browse.WorkDetail) bool{
		"":                                     func(browse.WorkDetail) bool { return true },
		"type=book":                            func(d browse.WorkDetail) bool { return d.Type == "book" },
		"library=" + sample.LibraryID.String(): func(d browse.WorkDetail) bool { return d.Type == "comic" },
		"series=" + sample.Series.ID.String():  func(d browse.WorkDetail) bool { return d.Series != nil && *d.Series == *sample.Series },
		"person=" + sample.Credits[1].PersonID.String(): func(d browse.WorkDetail) bool { return len(d.Credits) == 2 },
		"genre=SAGA":             func(d browse.WorkDetail) bool { return strings.EqualFold(d.Genres[0], "saga") },
		"genre=Farce&type=comic": func(d browse.WorkDetail) bool { return d.Genres[0] == "Farce" && d.Type == "comic" },
		"decade=2000":            func(d browse.WorkDetail) bool { return facts[*d.Description].Year == 2001 },
		"folder=.":               func(browse.WorkDetail) bool { return true },
		"state=unstarted":        func(d browse.WorkDetail) bool { return d.Progress == nil },
		"state=in_progress":      func(d browse.WorkDetail) bool { return d.Progress != nil && !d.Progress.Finished },
		"state=finished":         func(d browse.WorkDetail) bool { return d.Progress != nil && d.Progress.Finished },
	}
	year := func(w shelf.Work) int { return *cmp.Or(w.Year, new(0)) }
	played := func(w shelf.Work) int64 {
		if w.Progress == nil {
			return 0
		}
		return w.Progress.UpdatedAt.UnixMilli()
	}
	alphabetical := map[string]int{"Ebb": 0, "The Ebb": 0, "Écluse": 1, `"Quoted" \ 夜`: 2, "Weir 2": 3, "Weir 10": 4}
	orders := map[string]func(a, b shelf.Work) int{
		"title":    func(a, b shelf.Work) int { return alphabetical[a.Title] - alphabetical[b.Title] },
		"added":    func(a, b shelf.Work) int { return b.AddedAt.Compare(a.AddedAt) },
		"year":     func(a, b shelf.Work) int { return year(b) - year(a) },
		"played":   func(a, b shelf.Work) int { return cmp.Compare(played(b), played(a)) },
		"position": nil,
	}
	for filter, wanted := range filters {
		want := []db.ID{}
		for _, d := range everything {
			if wanted(d) {
				want = append(want, d.ID)
			}
		}
		slices.SortFunc(want, db.ID.Compare)
		apptest.Equal(t, filter+" is worth paging", len(want) > 3, true)
		for sort, order := range orders {
			query := filter + "&sort=" + sort
			whole := a.Works(query)
			apptest.Equal(t, query, slices.SortedFunc(slices.Values(idsOf(whole)), db.ID.Compare), want)
			if order != nil && !slices.IsSortedFunc(whole, order) {
				t.Errorf("%s is out of order: %q", query, apptest.TitlesOf(whole))
			}
			apptest.Equal(t, query+" one by one", idsOf(paged[shelf.Work](t, a.Client, "works?"+query, 1)), idsOf(whole))
			slices.Reverse(whole)
			apptest.Equal(t, query+" backwards", idsOf(paged[shelf.Work](t, a.Client, "works?reverse=true&"+query, 4)), idsOf(whole))
		}
	}
}

func TestPagingCarriesOnWhenTheLibraryChanges(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	long := "Bay " + strings.Repeat("夜空の星 ", 1500)
	for i, title := range []string{"Ash", long, "Cove", "Dune"} {
		a.Write(fmt.Sprintf("Books/%d.epub", i), apptest.Novel("Ada Marsh", title))
	}
	a.Scan()
	first := apptest.Get[httpx.Page[shelf.Work]](a.Client, "works?limit=2")
	a.Delete("Books/1.epub")
	a.Write("Books/before.epub", apptest.Novel("Ada Marsh", "Alder"))
	a.Write("Books/after.epub", apptest.Novel("Ada Marsh", "Creek"))
	a.Scan()
	apptest.Equal(t, "after a title that has gone", a.Titles("cursor="+*first.NextCursor), []string{"Cove", "Creek", "Dune"})
}

func TestBadListRequestsAreRefusedByName(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Books/1.epub", apptest.Novel("Ada Marsh", "Ash"))
	a.Write("Books/2.epub", apptest.Novel("Ada Marsh", "Bay"))
	a.Scan()
	byTitle := *apptest.Get[httpx.Page[shelf.Work]](a.Client, "works?limit=1").NextCursor
	forged := func(place string) string { return "cursor=" + base64.RawURLEncoding.EncodeToString([]byte(place)) }
	for named, queries := range map[string][]string{
		"limit": {"limit=0", "limit=501", "limit=-1", "limit=many"},
		"sort":  {"sort=colour"}, "type": {"type=book,vinyl"}, "decade": {"decade=1995"}, "state": {"state=bored"}, "parent": {"parent=7"},
		"cursor": {
			"cursor=!!", forged(`[]`), forged(`null`), forged(`{"o":"title","s":1,"k":["a"]}`), forged(`{"o":"title","s":-1,"k":["a"]}`),
			forged(`{"o":"title","k":[{}]}`), forged(`{"o":"title","k":["a","b"]}`), "sort=added&cursor=" + byTitle, "reverse=true&cursor=" + byTitle,
		},
	} {
		for _, query := range queries {
			if reply := a.Do("GET", "/api/v1/works?"+query, nil); reply.Code != http.StatusUnprocessableEntity || !strings.Contains(reply.Body.String(), named) {
				t.Errorf("%s: status %d: %s", query, reply.Code, reply.Body)
			}
		}
	}
	for _, list := range []string{"series", "libraries", "playlists"} {
		a.Expect(http.StatusUnprocessableEntity, "GET", "/api/v1/"+list+"?cursor=!!", nil)
	}
}

func TestFiltersLibrariesAndFoldersShowWhatThereIs(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Books/Shelf 10/a.epub", apptest.Book(format.Facts{Title: "Ash", Year: 1999, Genres: []string{"Saga", "Farce"}}, nil))
	a.Write("Books/Shelf 2/Été/b.epub", apptest.Book(format.Facts{Title: "Bay", Year: 1990, Genres: []string{"Saga"}}, nil))
	a.Write("Books/Shelf 2/Été/夜/c.epub", apptest.Book(format.Facts{Title: "Cove"}, nil))
	a.Write("Books/Empty/notes.txt", nil)
	a.Write("Comics/d.cbz", apptest.Comic(format.Facts{Title: "Dune", Year: 2021, Genres: []string{"Noir"}}))
	a.Scan()
	apptest.Equal(t, "all filters", apptest.Get[browse.Filters](a.Client, "filters"),
		browse.Filters{Genres: []string{"Farce", "Noir", "Saga"}, Decades: []int{2020, 1990}})
	libraries := paged[browse.Library](t, a.Client, "libraries?", 1)
	apptest.Equal(t, "libraries", []any{len(libraries), libraries[0].Name, libraries[0].TitleCount, libraries[1].TitleCount}, []any{2, "Books", 3, 1})
	books := libraries[0].ID.String()
	for _, query := range []string{"type=book", "library=" + books} {
		apptest.Equal(t, query, apptest.Get[browse.Filters](a.Client, "filters?"+query), browse.Filters{Genres: []string{"Farce", "Saga"}, Decades: []int{1990}})
	}
	for path, want := range map[string][]browse.Subfolder{
		"":            {{Name: "Shelf 2", Path: "Shelf 2"}, {Name: "Shelf 10", Path: "Shelf 10"}},
		"../Shelf+2/": {{Name: "Été", Path: "Shelf 2/Été"}},
		"Shelf+2/Été": {{Name: "夜", Path: "Shelf 2/Été/夜"}},
		"Shelf":       {},
	} {
		apptest.Equal(t, "within "+path, paged[browse.Subfolder](t, a.Client, "libraries/"+books+"/folders?path="+path, 1), want)
	}
	apptest.Equal(t, "a folder's own titles", a.Titles("library="+books+"&folder=Shelf+2/Été"), []string{"Bay"})
}

func TestAPlaylistKeepsItsOrderAndItsRepeats(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Music/a/1.mp3", apptest.MP3(apptest.Song("Herons", "Tides", 1, "Ebb")))
	a.Write("Music/b/2.mp3", apptest.MP3(apptest.Song("Terns", "Winds", 1, "Gale")))
	a.Write("Music/Mix.m3u", []byte("b/2.mp3\na/1.mp3\ngone.mp3\nb/2.mp3\n"))
	a.Scan()
	mix := apptest.Items[playlists.Playlist](a.Client, "playlists")[0]
	apptest.Equal(t, "by id", apptest.Get[playlists.Playlist](a.Client, "playlists/"+mix.ID.String()), playlists.Playlist{
		DurationSeconds: 3 * *a.Find("track", "Ebb").DurationSeconds, CreatedAt: mix.CreatedAt, ChangedAt: mix.ChangedAt,
		ID: mix.ID, Title: "Mix", WorkCount: 3, ArtworkIDs: []db.ID{a.Find("album", "Winds").ArtworkID, a.Find("album", "Tides").ArtworkID},
	})
	apptest.Equal(t, "tracks", apptest.TitlesOf(paged[shelf.Work](t, a.Client, "playlists/"+mix.ID.String()+"/items?", 2)), []string{"Gale", "Ebb", "Gale"})
	unresolved := func(c *apptest.Client) []string {
		return apptest.Get[playlists.PlaylistDetail](c, "playlists/"+mix.ID.String()).Unresolved
	}
	apptest.Equal(t, "unresolved, to the Owner and to a member", [][]string{unresolved(a.Client), unresolved(a.Member("Kit"))}, [][]string{{"gone.mp3"}, {}})
	a.Expect(http.StatusNotFound, "GET", "/api/v1/series/"+mix.ID.String(), nil)
}
