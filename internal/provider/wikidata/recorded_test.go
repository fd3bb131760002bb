package wikidata

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

// recorded reads one recorded entity, giving the wrapper to those that were saved without it.
func recorded(t *testing.T, stage *providertest.Stage, id string) Entity {
	t.Helper()
	body := providertest.Recording(t, "wikidata/entities/"+id+".json")
	var wrapper struct{ Entities json.RawMessage }
	if testenv.Must(t, json.Unmarshal([]byte(body), &wrapper)); wrapper.Entities == nil {
		body = entitiesOf(strconv.Quote(id) + ":" + body)
	}
	found, err := Client{stage.Play(providertest.On("ids="+id+"&", body))}.Entities(t.Context(), id)
	testenv.Must(t, err)
	return found[id]
}

func TestRecordedEntities(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	all := map[string]Entity{}
	for id, label := range map[string]string{
		"Q11424": "film", "Q128444": "Watchmen", "Q1299": "The Beatles", "Q166351": "Robert Jordan", "Q181677": "George R. R. Martin",
		"Q190192": "Dune", "Q205739": "Alan Moore", "Q210059": "Neil Gaiman", "Q24912110": "Wallace West", "Q2831": "Michael Jackson",
		"Q28753901": "Cluny MacPherson", "Q300370": "A Clash of Kings", "Q42": "Douglas Adams", "Q445765": "Dave Gibbons",
		"Q477994": "The Eye of the World", "Q482994": "album", "Q5136636": "Cluny Brown", "Q5480": "Bart Simpson", "Q5846": "Lisa Simpson",
		"Q675031": "Cluny Brown", "Q74287": "The Hobbit", "Q7725634": "literary work", "Q7810": "Homer Simpson", "Q7834": "Maggie Simpson",
		"Q7934": "Frank Herbert", "Q827099": "The Sandman", "Q892": "J. R. R. Tolkien",
	} {
		all[id] = recorded(t, stage, id)
		testenv.Equal(t, id, []string{all[id].ID, all[id].Label}, []string{id, label})
	}
	dune := all["Q190192"]
	testenv.Equal(t, "Dune", []any{dune.Revision, dune.Article, dune.Description, dune.Is("Q7725634")},
		[]any{int64(2485014270), "Dune (novel)", "1965 science fiction novel by Frank Herbert", true})
	testenv.Equal(t, "its series, less a valueless qualifier", dune.Statements["P179"][0],
		Statement{Value: "Q6095696", Qualifiers: map[string][]string{"P1545": {"1"}, "P156": {"Q437383"}}})
	testenv.Equal(t, "its date, pages and title", []string{dune.First("P577"), dune.First("P1104"), dune.First("P1476")}, []string{"1965", "412", "Dune"})
	testenv.Equal(t, "its works", dune.Values("P648"), []string{"OL893527W", "OL893415W", "OL893461W"})
	testenv.Equal(t, "its addresses", slices.Concat(dune.Values("P856"), dune.Values("P953")), nil)
	testenv.Equal(t, "a label in every language", all["Q7934"].LabelLanguage, "mul")
	testenv.Equal(t, "an alias", slices.Contains(all["Q7934"].Aliases, "Frank Patrick Herbert"), true)
	testenv.Equal(t, "a deprecated statement", all["Q477994"].First("P155"), "")
	testenv.Equal(t, "a birthday", all["Q892"].First("P569"), "1892-01-03")
	testenv.Equal(t, "an item given by number alone", all["Q2831"].First("P31"), "Q5")
	testenv.Equal(t, "a universe", all["Q74287"].First("P1434"), "Q81738")
	testenv.Equal(t, "an adaptation", all["Q675031"].First("P144"), "Q5136636")
}

func TestRecordedBatchAndLabels(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	found, err := Client{stage.Play(providertest.On("", providertest.Recording(t, "wikidata/wbgetentities-batch-10-michael-jackson.json")))}.
		Entities(t.Context(), "Q2831", "Q167877", "Q956149", "Q1308224", "Q7244161", "Q92948", "Q25158", "Q44376", "Q756785", "Q732826")
	testenv.Must(t, err)
	testenv.Equal(t, "the batch", []any{len(found), found["Q44376"].Label, found["Q44376"].First("P175")}, []any{10, "Invincible", "Q2831"})
	labels, err := Client{stage.Play(providertest.On("", providertest.Recording(t, "wikidata/wbgetentities-labels-Q1079.json")))}.Labels(t.Context(), "Q1079")
	testenv.Must(t, err)
	testenv.Equal(t, "labels", labels, map[string]string{"Q1079": "Breaking Bad"})
}

func TestRecordedSearches(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	play := func(when, name string) Client {
		return Client{stage.Play(providertest.On(when, providertest.Recording(t, "wikidata/"+name+".json")))}
	}
	for statement, want := range map[string]string{"P345=tt0111161": "Q172241", "P4983=1396": "Q1079", "P648=OL27482W": "Q74287"} {
		found, err := play("srsearch=haswbstatement:"+statement, "search-"+strings.Replace(statement, "=", "-", 1)).Having(t.Context(), 5, statement)
		testenv.Must(t, err)
		testenv.Equal(t, statement, found, []string{want})
	}
	found, err := play("", "search-many-hits").Having(t.Context(), 9, "P179=Q1")
	testenv.Must(t, err)
	testenv.Equal(t, "many, by number", found, []string{"Q28787", "Q632672", "Q52346040", "Q56876444", "Q60462338", "Q97365172", "Q104153367", "Q104161600", "Q112170063"})
	found, err = play("srsearch=michael jackson", "search-text-michael-jackson").SearchAmong(t.Context(), "Michael Jackson", 3)
	testenv.Must(t, err)
	testenv.Equal(t, "by text", found, []string{"Q2831", "Q167877", "Q956149"})
	found, err = play("search=Dune", "wbsearchentities-dune").Search(t.Context(), "Dune", 5)
	testenv.Must(t, err)
	testenv.Equal(t, "by name", found, []string{"Q60834962", "Q25391", "Q37272310", "Q109300883", "Q190192"})
	found, err = play("", "wbsearchentities-empty").Search(t.Context(), "some search string with no results", 5)
	testenv.Must(t, err)
	testenv.Equal(t, "by a name that nothing has", len(found), 0)
}

func TestRecordedErrors(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	for name, cause := range map[string]string{
		"error-invalid-id": "no-such-entity", "error-maxlag": "fewer requests", "wbgetentities-title-missing": "none of the items",
	} {
		_, err := Client{stage.Play(providertest.On("", providertest.Recording(t, "wikidata/"+name+".json")))}.Entities(t.Context(), "Q1")
		providertest.Failed(t, err, cause)
		stage.Restart()
	}
	_, err := Client{stage.Play(providertest.On("", providertest.Recording(t, "wikidata/error-search-empty-query.json")))}.SearchAmong(t.Context(), "dune", 5)
	providertest.Failed(t, err, "srnosearch")
}
