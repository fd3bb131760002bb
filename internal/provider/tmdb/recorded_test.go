package tmdb

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

func recording(t *testing.T, name string) string {
	return providertest.Recording(t, "tmdb/"+name+".json")
}

// appended joins a recording to another, as append_to_response does.
func appended(body, name, part string) string {
	return `{"` + name + `":` + part + "," + strings.TrimSpace(body)[1:]
}

func TestRecordedSearches(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	for _, c := range []struct {
		name  string
		query provider.Query
		count int
		first string
	}{
		{"search-movie-empty", providertest.ByTitle(provider.Film, "Meen of Stal"), 0, ""},
		{"search-movie-man-of-steel-2013", providertest.ByTitle(provider.Film, "Man of Steel"), 1, "49521 Man of Steel (2013)"},
		{"search-movie-matrix-reloaded-2003", providertest.ByTitle(provider.Film, "the matrix reloaded"), 1, "604 The Matrix Reloaded (2003)"},
		{"search-movie-the-matrix", providertest.ByTitle(provider.Film, "The Matrix"), 20, "603 The Matrix (1999)"},
		{"search-tv-big-bang-theory", providertest.ByTitle(provider.Show, "The Big Bang Theory"), 2, "1418 The Big Bang Theory (2007)"},
		{"search-tv-breaking-bad", providertest.ByTitle(provider.Show, "Breaking Bad"), 5, "1396 Breaking Bad (2008)"},
		{"search-tv-dallas-ambiguous", providertest.ByTitle(provider.Show, "dallas"), 20, "40 Dallas (1978)"},
		{"find-tt0436992-doctor-who", providertest.ByID(provider.Show, format.IMDbID, "tt0436992"), 1, "57243 Doctor Who (2005)"},
		{"find-tt0827573-movie-and-episode", providertest.ByID(provider.Film, format.IMDbID, "tt0827573"), 1, "282758 Doctor Who: The Runaway Bride (2006)"},
		{"find-tt0827573-movie-and-episode", providertest.ByID(provider.Show, format.IMDbID, "tt0827573"), 0, ""},
		{"find-tt0903747-breaking-bad", providertest.ByID(provider.Show, format.IMDbID, "tt0903747"), 1, "1396 Breaking Bad (2008)"},
		{"find-tt10751754-empty", providertest.ByID(provider.Film, format.IMDbID, "tt10751754"), 0, ""},
		{"find-tt1375666-inception", providertest.ByID(provider.Film, format.IMDbID, "tt1375666"), 1, "27205 Inception (2010)"},
	} {
		endpoint := "/" + strings.Join(strings.Split(c.name, "-")[:2], "/") + "?"
		found := providertest.Search(t, Client{stage.Play(providertest.On(endpoint, recording(t, c.name)))}, c.query, c.count)
		testenv.Equal(t, c.name, providertest.Outline(found[:min(c.count, 1)]...), c.first)
	}
}

func TestRecordedTitles(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	all := map[string]provider.Record{}
	for name, want := range map[string]string{
		"movie-27205-inception":      "27205 Inception (2010); 148 min; tt1375666 Q25188; Legendary Pictures",
		"movie-282758-runaway-bride": "282758 Doctor Who: The Runaway Bride (2006); 60 min; tt0827573 ; BBC Cymru Wales",
		"movie-47964-die-hard-5":     "47964 A Good Day to Die Hard (2013); 98 min; tt1606378 ; Mid Atlantic Films",
		"movie-49521-man-of-steel":   "49521 Man of Steel (2013); 143 min; tt0770828 Q622769; DC Entertainment",
		"movie-603-the-matrix":       "603 The Matrix (1999); 136 min; tt0133093 ; Village Roadshow Pictures",
		"movie-604-matrix-reloaded":  "604 The Matrix Reloaded (2003); 138 min; tt0234215 ; Village Roadshow Pictures",
		"tv-1396-breaking-bad":       "1396 Breaking Bad (2008); 0 min;  ; AMC",
		"tv-1418-big-bang-theory":    "1418 The Big Bang Theory (2007); 0 min; tt0898266 Q8539; CBS",
		"tv-57243-doctor-who":        "57243 Doctor Who (2005); 0 min; tt0436992 ; BBC One",
	} {
		words := strings.Split(name, "-")
		kind := map[string]provider.Kind{"movie": provider.Film, "tv": provider.Show}[words[0]]
		r := providertest.Get(t, Client{stage.Play(providertest.On("/"+words[0]+"/"+words[1]+"?", recording(t, name)))}, kind, words[1])
		testenv.Equal(t, name, fmt.Sprintf("%s; %v min; %s %s; %s", providertest.Outline(r), r.DurationSeconds/60, r.IDs[format.IMDbID], r.IDs[format.WikidataID], r.Publisher), want)
		all[r.Key] = r
	}
	inception, matrix := all["27205"], all["603"]
	testenv.Equal(t, "credits", []any{inception.Names(format.Director), len(inception.Names(format.CastMember)), inception.Names(format.CastMember)[0]},
		[]any{[]string{"Christopher Nolan"}, 20, "Leonardo DiCaprio"})
	testenv.Equal(t, "The Matrix", []any{matrix.Series, matrix.SeriesKey, matrix.Tagline, matrix.Genres, matrix.Rating, matrix.Language, matrix.CoverURL},
		[]any{"The Matrix Collection", "2344", "Welcome to the Real World.", []string{"Action", "Science Fiction"}, 7.9, "", "https://image.tmdb.org/t/p/w780/hEpWvX6Bp79eLxY1kX5ZZJcme5U.jpg"})
	testenv.Equal(t, "another title", all["604"].AlternateTitles[0], "The Matrix 2")
	testenv.Equal(t, "a TVDB id", all["57243"].IDs[format.TVDBID], "78804")

	_, err := Client{stage.Play(providertest.On("", recording(t, "error-not-found")).As(http.StatusNotFound))}.Get(t.Context(), provider.Film, "999999999")
	testenv.Equal(t, "a film that it lacks", err, provider.ErrAbsent)
	testenv.Must(t, Client{stage.Play(providertest.On("/configuration?", recording(t, "configuration")))}.Test(t.Context()))
}

func TestRecordedRatings(t *testing.T) {
	show := appended(recording(t, "tv-1396-breaking-bad"), "content_ratings", recording(t, "tv-1396-content-ratings"))
	line := providertest.NewStage(t, Service()).Play(
		providertest.On("release_dates", appended(recording(t, "movie-47964-die-hard-5"), "release_dates", recording(t, "movie-47964-release-dates"))),
		providertest.On("content_ratings", appended(show, "credits", recording(t, "tv-1396-credits"))))
	for country, want := range map[string][]string{"US": {"R", "TV-MA"}, "GB": {"GB:12A", "GB:18"}, "DE": {"DE:16", "DE:16"}, "AR": {"R", "TV-MA"}} {
		line.Country = country
		film, show := providertest.Get(t, Client{line}, provider.Film, "47964"), providertest.Get(t, Client{line}, provider.Show, "1396")
		testenv.Equal(t, country, []string{film.ContentRating, show.ContentRating}, want)
		testenv.Equal(t, "the lead", show.Names(format.CastMember)[0], "Bryan Cranston")
	}
}

func TestRecordedSeasonsCollectionAndPictures(t *testing.T) {
	// An episode on its own has the shape that it has in its season.
	seasonOf := func(name string) string { return `{"episodes":[` + recording(t, name) + `]}` }
	stage := providertest.NewStage(t, Service())
	for _, c := range []struct {
		body, show    string
		number, count int
		first         string
	}{
		{recording(t, "tv-1396-season-1"), "1396", 1, 7, "#1 Pilot (2008)"}, {recording(t, "tv-57243-season-4"), "57243", 4, 13, "#1 Partners in Crime (2008)"},
		{seasonOf("tv-1396-s01e01"), "1396", 1, 1, "#1 Pilot (2008)"}, {seasonOf("tv-1418-s07e05"), "1418", 7, 1, "#5 The Workplace Proximity (2013)"},
		{seasonOf("tv-57243-s00e04-runaway-bride"), "57243", 0, 1, "#4 The Runaway Bride (2006)"}, {seasonOf("tv-57243-s04e01"), "57243", 4, 1, "#1 Partners in Crime (2008)"},
	} {
		found, err := Client{stage.Play(providertest.On(fmt.Sprintf("/tv/%s/season/%d?", c.show, c.number), c.body))}.Season(t.Context(), c.show, c.number)
		testenv.Must(t, err)
		_, first, _ := strings.Cut(providertest.Outline(found[0]), " ")
		testenv.Equal(t, c.first, []any{len(found), first, len(found[0].Names(format.Director))}, []any{c.count, c.first, 1})
	}
	client := Client{stage.Play(providertest.On("/collection/264?", recording(t, "collection-264-back-to-the-future")), providertest.On("/movie/603/images?", recording(t, "movie-603-images")))}
	series, _, err := client.Series(t.Context(), "264")
	testenv.Must(t, err)
	testenv.Equal(t, "the collection", []string{series.Title, providertest.Outline(series.Parts...)}, []string{
		"Back to the Future Collection", "105 #1 Back to the Future (1985)\n165 #2 Back to the Future Part II (1989)\n196 #3 Back to the Future Part III (1990)",
	})
	pictures, err := client.Pictures(t.Context(), provider.Film, "603")
	testenv.Must(t, err)
	testenv.Equal(t, "pictures", []any{len(pictures.Covers), path.Base(pictures.Covers[0]), path.Base(pictures.Backdrops[0])}, []any{20, "hEpWvX6Bp79eLxY1kX5ZZJcme5U.jpg", "7u3pxc0K1wx32IleAkLv78MKgrw.jpg"})
}
