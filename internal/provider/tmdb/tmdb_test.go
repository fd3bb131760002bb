package tmdb

import (
	"context"
	"net/http"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

// The replies in this file are invented, in the shapes of real ones.
const (
	inventedFilm = `{"id":7,"title":"The Salt Road","original_title":"Saltvägen","original_language":"sv","release_date":"1999-02-03","poster_path":"/../x.jpg",
"external_ids":{"imdb_id":"junk","wikidata_id":"P1"},"credits":{"crew":[{"name":"Ann Reed","job":"Director"},{"name":"Tom Hale","job":"Gaffer"}]},
"release_dates":{"results":[{"iso_3166_1":"US","release_dates":[{"certification":"NR","type":1},{"certification":"PG","type":3}]},
{"iso_3166_1":"DE","release_dates":[{"certification":"","type":3},{"certification":"12","type":5}]},{"iso_3166_1":"FR","release_dates":[{"certification":""}]}]}}`
	inventedList       = `{"results":[{"id":7,"title":"The Salt Road"}]}`
	inventedFind       = `{"movie_results":[{"id":7,"title":"The Salt Road"}],"tv_results":[{"id":8,"name":"Roads"}]}`
	inventedSeason     = `{"episodes":[{"id":80,"name":"Setting Out","episode_number":1,"air_date":"2001-01-01","runtime":null}]}`
	inventedCollection = `{"id":9,"name":"Roads","parts":[{"id":3,"title":"Announced","release_date":""},{"id":2,"title":"Later","release_date":"2002-01-01"},{"id":7,"title":"First","release_date":"1999-02-03"}]}`
	inventedPictures   = `{"posters":[{"file_path":"/sv.jpg","iso_639_1":"sv"},{"file_path":"/en.jpg","iso_639_1":"en"}],"backdrops":[{"file_path":"/en.jpg","iso_639_1":"en"},{"file_path":"/bare.jpg","iso_639_1":null}]}`
)

func inventedScript() []providertest.Answer {
	return []providertest.Answer{
		providertest.On("/configuration", `{"images":{"base_url":"x"}}`), providertest.On("/images", inventedPictures), providertest.On("/movie/7?", inventedFilm), providertest.On("/find/", inventedFind),
		providertest.On("year=", `{"results":[]}`), providertest.On("/search/", inventedList), providertest.On("/tv/8/season/0?", inventedSeason), providertest.On("/collection/9?", inventedCollection),
		providertest.On("", `{"status_code":34}`).As(http.StatusNotFound),
	}
}

func TestAFilmKeepsOnlyWhatIsWellFormed(t *testing.T) {
	line := providertest.NewStage(t, Service()).Play(inventedScript()...)
	testenv.Equal(t, "the film", providertest.Get(t, Client{line}, provider.Film, "7"), provider.Record{
		Key: "7", Kind: provider.Film, TextLanguage: "en", PageURL: "https://www.themoviedb.org/movie/7",
		Facts: format.Facts{
			Title: "The Salt Road", OriginalTitle: "Saltvägen", Year: 1999, ContentRating: "PG",
			IDs: providertest.IDs{format.TMDBID: "7"}, Credits: []format.Credit{{Role: format.Director, Name: "Ann Reed"}},
		},
	})
	for country, want := range map[string]string{"DE": "DE:12", "FR": "PG", "SE": "PG"} {
		line.Country = country
		testenv.Equal(t, "its rating in "+country, providertest.Get(t, Client{line}, provider.Film, "7").ContentRating, want)
	}
}

func TestSearchFallsBack(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	query := providertest.ByTitle(provider.Film, "The Salt Road")
	query.Year, query.IDs = 1998, providertest.IDs{format.TMDBID: "404", format.IMDbID: "../x"}
	providertest.Search(t, Client{stage.Play(inventedScript()...)}, query, 1)
	testenv.Equal(t, "years asked for", stage.Asked("year"), []string{"", "1998", ""})
	show := providertest.Search(t, Client{stage.Play(providertest.On("external_source=tvdb_id", inventedFind))}, providertest.ByID(provider.Show, format.TVDBID, "55"), 1)[0]
	testenv.Equal(t, "the show, and not the film", show.IDs, providertest.IDs{format.TMDBID: "8", format.TVDBID: "55"})
}

func TestSeasonsCollectionsAndPictures(t *testing.T) {
	client := Client{providertest.NewStage(t, Service()).Play(inventedScript()...)}
	specials, err := client.Season(t.Context(), "8", 0)
	testenv.Must(t, err)
	testenv.Equal(t, "specials", []any{providertest.Outline(specials...), specials[0].Season, specials[0].PageURL}, []any{"80 #1 Setting Out (2001)", new(0), "https://www.themoviedb.org/tv/8/season/0/episode/1"})
	none, err := client.Season(t.Context(), "8", 5)
	testenv.Must(t, err)
	testenv.Equal(t, "a season that it lacks", none, nil)
	_, err = client.Season(t.Context(), "8/x", 1)
	testenv.Equal(t, "a malformed show", err, provider.ErrAbsent)
	series, idType, err := client.Series(t.Context(), "9")
	testenv.Must(t, err)
	testenv.Equal(t, "the collection", []any{providertest.Outline(series.Parts...), idType, len(series.IDs)}, []any{"7 #1 First (1999)\n2 #2 Later (2002)\n3 #3 Announced (0)", format.TMDBID, 0})
	pictures, err := client.Pictures(t.Context(), provider.Film, "7")
	testenv.Must(t, err)
	const at = "https://image.tmdb.org/t/p/"
	testenv.Equal(t, "pictures", pictures, provider.Pictures{Covers: []string{at + "w780/en.jpg", at + "w780/sv.jpg"}, Backdrops: []string{at + "w1280/bare.jpg", at + "w1280/en.jpg"}})
}

func TestEitherKindOfKey(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	for key, want := range map[string][]string{"0123abcd": {"0123abcd", ""}, "eyJ.invented.token": {"", "Bearer eyJ.invented.token"}} {
		stage.Configure(provider.Change{Key: &key})
		testenv.Must(t, Client{stage.Play(inventedScript()...)}.Test(t.Context()))
		testenv.Equal(t, key, []string{stage.Asked("api_key")[0], stage.Heard()[0].Header.Get("Authorization")}, want)
	}
	providertest.Failed(t, Client{stage.Play(providertest.On("", `{"status_code":7}`).As(http.StatusUnauthorized))}.Test(t.Context()), "does not accept the key")
}

func TestFaults(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	dated := providertest.ByTitle(provider.Show, "Roads")
	dated.Year = 2001
	providertest.CheckCatalogue[Client](stage, inventedScript(), "7", providertest.ByID(provider.Film, format.TMDBID, "7"), providertest.ByID(provider.Film, format.IMDbID, "tt1"), dated)
	stage.CheckFaults(inventedScript(), map[string]providertest.Call{
		"Season": providertest.Calling(func(ctx context.Context, l *provider.Line) (any, error) { return Client{l}.Season(ctx, "8", 0) }),
		"Pictures": providertest.Calling(func(ctx context.Context, l *provider.Line) (any, error) {
			return Client{l}.Pictures(ctx, provider.Film, "7")
		}),
		"Series": func(ctx context.Context, l *provider.Line) error {
			_, _, err := Client{l}.Series(ctx, "9")
			return err
		},
	})
}
