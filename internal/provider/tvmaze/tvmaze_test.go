package tvmaze

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

const (
	inventedShow = `{"id":8,"url":"https://example.org","name":"Roads","premiered":"2001-01-01","summary":"<p>On <b>foot</b>.</p>","image":null,"network":null,
"webChannel":{"name":"Stream","country":null},"externals":{"thetvdb":55,"imdb":null},"_embedded":{"cast":[{"person":{"name":"Ann Reed"}}]}}`
	inventedEpisodes = `[{"id":80,"name":"Out","season":1,"number":1},{"id":81,"name":"Yule","season":1,"number":null},{"id":82,"name":"Back","season":2,"number":1}]`
)

func inventedScript() []providertest.Answer {
	return []providertest.Answer{
		providertest.On("/episodes?specials=1", inventedEpisodes), providertest.On("q=Roads", `[{"score":1,"show":`+inventedShow+`}]`), providertest.On("/search/", `[]`),
		providertest.On("imdb=tt404", "").As(http.StatusNotFound), providertest.Redirect("thetvdb=55", http.StatusMovedPermanently, "/shows/8"), providertest.On("/shows", inventedShow),
	}
}

func TestRecordedShows(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	flash := providertest.Get(t, Client{stage.Play(providertest.On("/shows/13?", providertest.Recording(t, "tvmaze/show-13-the-flash.json")))}, provider.Show, "13")
	testenv.Equal(t, "the show", []any{providertest.Outline(flash), flash.IDs, flash.Note, flash.Rating, flash.Description[:28], flash.CoverURL}, []any{
		"13 The Flash (2014)", providertest.IDs{format.TVmazeID: "13", format.TVDBID: "279121", format.IMDbID: "tt3107288"}, "US, The CW", 7.9,
		"After a particle accelerator", "http://static.tvmaze.com/uploads/images/original_untouched/210/527217.jpg",
	})
	// A show has one shape, however it was found.
	for name, want := range map[string]string{"big-bang-theory": "66 The Big Bang Theory (2007)", "doctor-who": "210 Doctor Who (2005)", "firefly": "180 Firefly (2002)"} {
		line := stage.Play(providertest.On("/search/shows?q="+name, `[{"show":`+providertest.Recording(t, "tvmaze/singlesearch-"+name+".json")+`}]`))
		testenv.Equal(t, name, providertest.Outline(providertest.Search(t, Client{line}, providertest.ByTitle(provider.Show, name), 1)...), want)
	}
	_, err := Client{stage.Play(providertest.On("", providertest.Recording(t, "tvmaze/error-unknown-episode.json")).As(http.StatusNotFound))}.Get(t.Context(), provider.Show, "14")
	testenv.Equal(t, "what it lacks", err, provider.ErrAbsent)
}

func TestRecordedEpisodes(t *testing.T) {
	var list []string
	for _, name := range []string{"13-s01e01", "180-s01e13", "210-s02e03", "66-s09e09"} {
		list = append(list, providertest.Recording(t, "tvmaze/episode-"+name+".json"))
	}
	client := Client{providertest.NewStage(t, Service()).Play(providertest.On("/shows/249/", providertest.Recording(t, "tvmaze/episodesbydate-249.json")), providertest.On("", "["+strings.Join(list, ",")+"]"))}
	for number, want := range map[int]string{
		1: "592 #1 City of Heroes (2014)\n13007 #13 Trash (0)", 2: "13872 #3 School Reunion (2006)", 9: "409180 #9 The Platonic Permutation (2015)",
	} {
		found, err := client.Season(t.Context(), "13", number)
		testenv.Must(t, err)
		testenv.Equal(t, "episodes", providertest.Outline(found...), want)
	}
	found, err := client.Season(t.Context(), "249", 2012)
	testenv.Must(t, err)
	testenv.Equal(t, "a season that is a year", providertest.Outline(found...), "20471 #73 Michael Fassbender (2012)")
}

func TestInventedShow(t *testing.T) {
	client := Client{providertest.NewStage(t, Service()).Play(inventedScript()...)}
	query := provider.Query{Kind: provider.Show, Facts: format.Facts{IDs: providertest.IDs{format.IMDbID: "tt404", format.TVDBID: "55"}}}
	testenv.Equal(t, "the show", providertest.Search(t, client, query, 1)[0], provider.Record{
		Key: "8", Kind: provider.Show, TextLanguage: "en", Note: "Stream", PageURL: "https://www.tvmaze.com/shows/8",
		Facts: format.Facts{
			Title: "Roads", Year: 2001, Description: "On foot.", Publisher: "Stream",
			IDs: providertest.IDs{format.TVmazeID: "8", format.TVDBID: "55"}, Credits: []format.Credit{{Role: format.CastMember, Name: "Ann Reed"}},
		},
	})
	providertest.Search(t, client, providertest.ByTitle(provider.Show, "Nothing"), 0)
}

func TestSeasonsShareOneAnswer(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	stage.Play(inventedScript()...)
	for number, want := range []string{"81 Yule (0)", "80 #1 Out (0)", "82 #1 Back (0)", ""} {
		found, err := Client{stage.Keeping()}.Season(t.Context(), "8", number)
		testenv.Must(t, err)
		testenv.Equal(t, "episodes", providertest.Outline(found...), want)
	}
	testenv.Equal(t, "requests", len(stage.Heard()), 1)
}

func TestFaults(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	providertest.CheckCatalogue[Client](stage, inventedScript(), "8",
		providertest.ByTitle(provider.Show, "Roads"), providertest.ByID(provider.Show, format.IMDbID, "tt1"), providertest.ByID(provider.Show, format.TVmazeID, "8"))
	stage.CheckFaults(inventedScript(), map[string]providertest.Call{
		"Season": providertest.Calling(func(ctx context.Context, l *provider.Line) (any, error) { return Client{l}.Season(ctx, "8", 1) }),
	})
}
