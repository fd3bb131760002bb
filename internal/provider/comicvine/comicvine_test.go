package comicvine

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

func wrapped(total int, results string) string {
	return fmt.Sprintf(`{"status_code":1,"number_of_total_results":%d,"results":%s}`, total, results)
}

// inventedIssues lists a run's issues from last down to first.
func inventedIssues(volumeID, first, last int) string {
	var list []string
	for n := last; n >= first; n-- {
		list = append(list, fmt.Sprintf(`{"id":%d,"name":null,"issue_number":"%d","volume":{"id":%d}}`, volumeID*1000+n, n, volumeID))
	}
	return "[" + strings.Join(list, ",") + "]"
}

// inventedScript has two runs of one name, of which the older needs two pages.
func inventedScript() []providertest.Answer {
	const older = `{"id":1,"name":"The Roads","start_year":"1980","count_of_issues":102,"publisher":{"name":"Salt"}}`
	runs := wrapped(3, `[{"id":3,"name":"Roads Annual","start_year":null},`+older+`,{"id":2,"name":"Roads","start_year":"2011","count_of_issues":5,"publisher":null}]`)
	page := func(volumeID, offset int) string {
		return fmt.Sprintf("volume:%d&format=json&limit=100&offset=%d&", volumeID, offset)
	}
	return []providertest.Answer{
		providertest.On("/search/", runs), providertest.On("/volumes/", runs), providertest.On("/volume/4050-1/", wrapped(1, older)),
		providertest.On(page(1, 0), wrapped(102, inventedIssues(1, 1, 100))), providertest.On(page(1, 100), wrapped(102, inventedIssues(1, 101, 102))), providertest.On(page(2, 0), wrapped(5, inventedIssues(2, 1, 5))),
		providertest.On("/issue/4000-1002/", wrapped(1, `{"id":1002,"issue_number":"2","volume":{"id":1},"image":{"super_url":"https://example.org/1-blank.png"},"deck":"On foot."}`)),
	}
}

func issueOf(series string, number float64, year int) provider.Query {
	return provider.Query{Kind: provider.Comic, Facts: format.Facts{Series: series, Position: &number, Year: year}}
}

func TestTheIssuesOfARunShareAnswers(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	stage.Play(inventedScript()...)
	client := Client{stage.Keeping()}
	testenv.Equal(t, "a recent issue", providertest.Outline(providertest.Search(t, client, issueOf("Roads", 2, 2012), 2)...), "2002 #2  (0)\n1002 #2  (0)")
	old := providertest.Search(t, client, issueOf("roads", 3, 1980), 2)[0]
	testenv.Equal(t, "an old issue", []any{old.Key, old.Series, old.SeriesKey, old.SeriesYear, old.Note}, []any{"1003", "The Roads", "1", 1980, "Salt, run of 1980"})
	byVolume := issueOf("Roads", 4, 2012)
	byVolume.Volume = new(1980.0)
	testenv.Equal(t, "an issue whose volume is a year", providertest.Search(t, client, byVolume, 2)[0].Key, "1004")
	collected := provider.Query{Kind: provider.Comic, Facts: format.Facts{Series: "Roads", Volume: new(5.0), Year: 2012}}
	testenv.Equal(t, "a collected volume", providertest.Search(t, client, collected, 2)[0].Key, "2005")
	testenv.Equal(t, "requests", len(stage.Heard()), 3)

	testenv.Equal(t, "an issue on the second page", providertest.Search(t, client, issueOf("Roads", 102, 0), 1)[0].Key, "1102")
	series, idType, err := client.Series(t.Context(), "1")
	testenv.Must(t, err)
	testenv.Equal(t, "the run", []any{providertest.Outline(series), series.PartCount, series.Parts[0].IDs[idType], series.Parts[101].Position}, []any{"1 The Roads (1980)", 102, "1001", new(102.0)})
	one := providertest.Get(t, client, provider.Comic, "1002")
	testenv.Equal(t, "an issue with no picture", []string{one.CoverURL, one.Description, one.PageURL}, []string{"", "On foot.", "https://comicvine.gamespot.com/issue/4000-1002/"})
	testenv.Equal(t, "requests in all", len(stage.Heard()), 6)
}

func recording(t *testing.T, name string) string {
	return providertest.Recording(t, "comicvine/"+name+".json")
}

func TestRecordedIssues(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	client := Client{stage.Play(
		providertest.On("/issue/4000-441467/?api_key="+providertest.Key, recording(t, "issue-441467-attack-on-titan")), providertest.On("/issue/4000-768300/", recording(t, "issue-768300-death-metal")),
		providertest.On("/volume/4050-49866/", recording(t, "volume-49866-attack-on-titan")), providertest.On("", recording(t, "error-object-not-found")))}
	titan := providertest.Search(t, client, providertest.ByID(provider.Comic, format.ComicVineID, "441467"), 1)[0]
	testenv.Equal(t, "an issue", []any{providertest.Outline(titan), titan.Series, titan.SeriesKey, titan.SeriesYear, titan.Publisher, titan.Description[:17], titan.CoverURL}, []any{
		"441467 #10 Fortress Of Blood (2014)", "Attack on Titan", "49866", 2012, "Kodansha Comics USA", "FORTRESS OF BLOOD",
		"https://comicvine.gamespot.com/a/uploads/scale_large/6/67663/3556541-10.jpg",
	})
	testenv.Equal(t, "its maker", titan.Credits, []format.Credit{{Role: format.Author, Name: "Hajime Isayama"}, {Role: format.Illustrator, Name: "Hajime Isayama"}})
	metal := providertest.Get(t, client, provider.Comic, "768300")
	testenv.Equal(t, "one whose run is not found", []any{metal.Series, metal.SeriesYear, strings.Contains(metal.Description, "List of covers")}, []any{"Dark Nights: Death Metal", 0, false})
	testenv.Equal(t, "its makers", metal.Credits, []format.Credit{{Role: format.Illustrator, Name: "Greg Capullo"}, {Role: format.Author, Name: "Scott Snyder"}})

	_, err := client.Get(t.Context(), provider.Comic, "1")
	testenv.Equal(t, "one that it lacks", err, provider.ErrAbsent)
	_, err = client.Search(t.Context(), issueOf("Roads", 1, 0))
	providertest.Failed(t, err, "101")
	providertest.Failed(t, Client{stage.Play(providertest.On("", recording(t, "error-invalid-api-key")))}.Test(t.Context()), "does not accept the key")
}

// ofVolume does to a recorded list of issues what the service's filter would.
func ofVolume(t *testing.T, name string, id int64) string {
	var list struct{ Results []json.RawMessage }
	testenv.Must(t, json.Unmarshal([]byte(recording(t, name)), &list))
	kept := slices.DeleteFunc(list.Results, func(raw json.RawMessage) bool {
		var one issue
		testenv.Must(t, json.Unmarshal(raw, &one))
		return one.Volume.ID != id
	})
	encoded, err := json.Marshal(kept)
	testenv.Must(t, err)
	return wrapped(len(kept), string(encoded))
}

func TestRecordedLists(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	series, _, err := Client{stage.Play(
		providertest.On("/volume/", recording(t, "volume-49866-attack-on-titan")), providertest.On("/issues/", ofVolume(t, "search-issue-attack-on-titan", 49866)))}.Series(t.Context(), "49866")
	testenv.Must(t, err)
	testenv.Equal(t, "a run", []any{providertest.Outline(series), series.Parts[0].Key, series.Parts[1].Key}, []any{"49866 Attack on Titan (2012)", "424591", "441467"})
	found := providertest.Search(t, Client{stage.Play(
		providertest.On("/search/", wrapped(1, `[{"id":1487,"name":"Chamber of Chills Magazine"}]`)), providertest.On("/issues/", ofVolume(t, "issues-list-100", 1487)))}, issueOf("Chamber of Chills", 13, 0), 1)
	testenv.Equal(t, "an issue", providertest.Outline(found...), "6 #13 The Lost Race (1952)")

	client := Client{stage.Play(providertest.On("/volume/", recording(t, "volume-1153-manhunt")), providertest.On("/issues/", recording(t, "issues-list-100")))}
	run, err := client.volume(t.Context(), "1153")
	testenv.Must(t, err)
	testenv.Equal(t, "a run with no description", []string{providertest.Outline(run.record()), run.record().Publisher}, []string{"1153 Manhunt (1947)", "Magazine Enterprises"})
	_, _, err = client.Series(t.Context(), "1153")
	providertest.Failed(t, err, "the volume's issues")
}

func TestFaults(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	providertest.CheckCatalogue[Client](stage, inventedScript(), "1002", issueOf("Roads", 2, 0), providertest.ByID(provider.Comic, format.ComicVineID, "1002"))
	stage.CheckFaults(inventedScript(), map[string]providertest.Call{"Series": func(ctx context.Context, l *provider.Line) error {
		_, _, err := Client{l}.Series(ctx, "1")
		return err
	}})
	providertest.Failed(t, Client{stage.Play(providertest.On("", `{"status_code":107,"results":[]}`))}.Test(t.Context()), "fewer requests")
}
