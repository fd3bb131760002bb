package wikidata

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

// The replies in this file are invented, in the shapes of real ones.
const inventedBook = `{"id":"Q10","lastrevid":77,
"labels":{"de":{"value":"Die Salzstraße"},"en":{"value":"The Salt  Road"},"fr":{"value":"La Route du sel"}},
"descriptions":{"en":{"value":"novel"}},"aliases":{"en":[{"value":"Salt Road"},{"value":"Die Salzstraße"}]},
"sitelinks":{"dewiki":{"title":"Die Salzstraße (Roman)"}},"claims":{
"P31":[{"rank":"normal","mainsnak":{"datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":571}}}},
	{"rank":"deprecated","mainsnak":{"datavalue":{"type":"wikibase-entityid","value":{"id":"Q5"}}}},
	{"rank":"preferred","mainsnak":{"datavalue":{"type":"wikibase-entityid","value":{"id":"Q8261"}}}},
	{"rank":"normal","mainsnak":{"datavalue":{"type":"wikibase-entityid","value":{"id":"Q571"}}}}],
"P50":[{"mainsnak":{"snaktype":"somevalue"}}],
"P856":[{"mainsnak":{"datatype":"url","datavalue":{"type":"string","value":"https://example.org"}}}],
"P1104":[{"mainsnak":{"datavalue":{"type":"quantity","value":{"amount":"+412"}}}}],
"P1476":[{"mainsnak":{"datavalue":{"type":"monolingualtext","value":{"text":"Saltvägen","language":"sv"}}},
	"qualifiers":{"P1545":[{"datavalue":{"type":"string","value":"2"}}],"P155":[{"snaktype":"novalue"}]}}]}}`

func entitiesOf(members ...string) string { return `{"entities":{` + strings.Join(members, ",") + `}}` }

func bare(id string) string {
	return fmt.Sprintf(`%q:{"id":%[1]q,"labels":{"mul":{"value":"Name of %[1]s"}},"aliases":[],"claims":[]}`, id)
}

func TestAnEntityIsReducedToStrings(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	line := stage.Play(providertest.On("ids=Q10&languages=de|mul|en", entitiesOf(`"Q10":`+inventedBook)))
	line.Language = "de"
	found, err := Client{line}.Entities(t.Context(), "Q10", "Q10", "P31", "Q0", "Q1|Q2", "")
	testenv.Must(t, err)
	book := found["Q10"]
	testenv.Equal(t, "the entity", book, Entity{
		ID: "Q10", Revision: 77, Label: "Die Salzstraße", LabelLanguage: "de", Description: "novel",
		Aliases: []string{"The Salt Road", "Salt Road"}, Article: "Die Salzstraße (Roman)",
		Statements: map[string][]Statement{
			"P31": {{Value: "Q8261"}, {Value: "Q571"}, {Value: "Q571"}}, "P1104": {{Value: "412"}},
			"P1476": {{"Saltvägen", "sv", map[string][]string{"P1545": {"2"}}}},
		},
	})
	testenv.Equal(t, "values", book.Values("P31"), []string{"Q8261", "Q571"})
	testenv.Equal(t, "firsts", []string{book.First("P31"), book.First("P50")}, []string{"Q8261", ""})
	testenv.Equal(t, "classes", []bool{book.Is("Q1", "Q571"), book.Is("Q5")}, []bool{true, false})
	testenv.Equal(t, "qualifier", book.Statements["P1476"][0].Qualifier("P1545"), "2")
	testenv.Equal(t, "page", PageURL(book.ID), "https://www.wikidata.org/wiki/Q10")

	line = stage.Keeping()
	line.Language = "de"
	again, err := Client{line}.Entities(t.Context(), "Q10")
	testenv.Must(t, err)
	testenv.Equal(t, "what was kept", again, found)
	testenv.Equal(t, "requests", stage.Asked("maxlag"), []string{""})
}

func TestTimesAreCutToTheirPrecision(t *testing.T) {
	for _, c := range []struct {
		time      string
		precision int64
		want      string
	}{
		{"+1965-08-01T00:00:00Z", 11, "1965-08-01"}, {"+1965-08-01T00:00:00Z", 10, "1965-08"}, {"+1965-01-01T00:00:00Z", 9, "1965"},
		{"+1965-00-00T00:00:00Z", 11, "1965"}, {"-0700-00-00T00:00:00Z", 7, "-0700"}, {"+00000001965-08-01T00:00:00Z", 14, "1965-08-01"}, {"soon", 9, ""},
	} {
		testenv.Equal(t, c.time, cutTime(c.time, c.precision), c.want)
	}
}

func TestOnlyUnknownEntitiesAreAskedForInFifties(t *testing.T) {
	var ids, members []string
	for n := range 61 {
		ids = append(ids, fmt.Sprint("Q", n+1))
		members = append(members, bare(ids[n]))
	}
	stage := providertest.NewStage(t, Service())
	stage.Play(providertest.On("", entitiesOf(members...)))
	client := Client{stage.Keeping()}
	_, err := client.Entities(t.Context(), "Q1")
	testenv.Must(t, err)
	found, err := client.Entities(t.Context(), ids...)
	testenv.Must(t, err)
	testenv.Equal(t, "found", len(found), 61)
	testenv.Equal(t, "batches", stage.Asked("ids"), []string{"Q1", strings.Join(ids[1:51], "|"), strings.Join(ids[51:], "|")})
}

func TestMissingRedirectedAndUnansweredEntities(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	stage.Play(
		providertest.On("ids=Q1|Q2|Q3|Q4|Q99&", `{"error":{"code":"no-such-entity","id":"Q99"}}`),
		providertest.On("ids=Q1|Q2|Q3|Q4&", entitiesOf(`"Q1":{"id":"Q1","missing":""}`, `"Q2":{"id":"Q7","redirects":{"from":"Q2","to":"Q7"},"labels":{"en":{"value":"Seven"}}}`)),
		providertest.On("ids=Q3|Q4&", entitiesOf(bare("Q3"), `"Q4":{"id":"Q4","labels":[]}`)))
	client, ids := Client{stage.Keeping()}, []string{"Q1", "Q2", "Q3", "Q4", "Q99"}
	for range 2 {
		labels, err := client.Labels(t.Context(), ids...)
		testenv.Must(t, err)
		testenv.Equal(t, "labels", labels, map[string]string{"Q2": "Seven", "Q3": "Name of Q3"})
	}
	testenv.Equal(t, "what was asked for", stage.Asked("props"), []string{"labels", "labels", "labels"})
	found, err := client.Entities(t.Context(), ids...)
	testenv.Must(t, err)
	testenv.Equal(t, "keys", slices.Sorted(maps.Keys(found)), []string{"Q2", "Q3", "Q4"})
	testenv.Equal(t, "the redirect's target", found["Q2"].ID, "Q7")
	testenv.Equal(t, "requests, since a label is not an entity", len(stage.Heard()), 6)
}

const inventedHits = `{"query":{"search":[{"title":"Q100"},{"title":"Property:P5"},{"title":"Q20"}]}}`

func TestHavingSplitsLongQueriesAndSendsNoSyntax(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	statements := []string{"P1=a b", "P1=*", `P1=a|P2=b`, "nothing"}
	for n := range 20 {
		statements = append(statements, fmt.Sprintf("P212=978-0-00-0000%02d-0", n))
	}
	found, err := Client{stage.Play(providertest.On("list=search", inventedHits))}.Having(t.Context(), 5, statements...)
	testenv.Must(t, err)
	testenv.Equal(t, "found", found, []string{"Q20", "Q100"})
	testenv.Equal(t, "queries", stage.Asked("srsearch"), []string{
		"haswbstatement:" + strings.Join(statements[4:16], "|"), "haswbstatement:" + strings.Join(statements[16:], "|"),
	})
}

func TestSearchAmongSendsPlainWords(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	client := Client{stage.Play(providertest.On("list=search", inventedHits))}
	found, err := client.SearchAmong(t.Context(), `L’Été: "NOT" insource:/x/ -y*`, 5, "Q571", "bad", "Q8261")
	testenv.Must(t, err)
	testenv.Equal(t, "found", found, []string{"Q100", "Q20"})
	found, err = client.SearchAmong(t.Context(), "?!", 5, "Q571")
	testenv.Must(t, err)
	testenv.Equal(t, "found without words", found, nil)
	testenv.Equal(t, "queries", stage.Asked("srsearch"), []string{"l'été not insource x y haswbstatement:P31=Q571|P31=Q8261"})
	_, err = client.SearchAmong(t.Context(), strings.Repeat("word ", 90), 5, "Q571")
	testenv.Must(t, err)
	testenv.Equal(t, "a long query", stage.Asked("srsearch")[1], strings.Repeat("word ", 55)+"haswbstatement:P31=Q571")
}

const inventedRevisions = `{"query":{"redirects":[{"from":"Q2","to":"Q7"}],"pages":{
"-1":{"title":"Q3","missing":""},"5":{"title":"Q1","revisions":[{"revid":11}]},"6":{"title":"Q7","revisions":[{"revid":70}]}}}}`

func TestRevisionsAreNeverKept(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	stage.Play(providertest.On("prop=revisions", inventedRevisions))
	for range 2 {
		revisions, err := Client{stage.Keeping()}.Revisions(t.Context(), "Q1", "Q2", "Q3", "Main Page")
		testenv.Must(t, err)
		testenv.Equal(t, "revisions", revisions, map[string]int64{"Q1": 11, "Q2": 70})
	}
	testenv.Equal(t, "requests", stage.Asked("titles"), []string{"Q1|Q2|Q3", "Q1|Q2|Q3"})
}

func TestFaults(t *testing.T) {
	providertest.NewStage(t, Service()).CheckFaults([]providertest.Answer{
		providertest.On("wbgetentities", entitiesOf(`"Q10":`+inventedBook)), providertest.On("list=search", inventedHits),
		providertest.On("wbsearchentities", `{"search":[{"id":"Q10"}]}`), providertest.On("prop=revisions", inventedRevisions),
	}, map[string]providertest.Call{
		"Test":     func(ctx context.Context, l *provider.Line) error { return Client{l}.Test(ctx) },
		"Entities": providertest.Calling(func(ctx context.Context, l *provider.Line) (any, error) { return Client{l}.Entities(ctx, "Q10") }),
		"Labels":   providertest.Calling(func(ctx context.Context, l *provider.Line) (any, error) { return Client{l}.Labels(ctx, "Q10") }),
		"Having":   providertest.Calling(func(ctx context.Context, l *provider.Line) (any, error) { return Client{l}.Having(ctx, 5, "P1=a") }),
		"Search":   providertest.Calling(func(ctx context.Context, l *provider.Line) (any, error) { return Client{l}.Search(ctx, "salt", 5) }),
		"SearchAmong": providertest.Calling(func(ctx context.Context, l *provider.Line) (any, error) {
			return Client{l}.SearchAmong(ctx, "salt", 5, "Q571")
		}),
		"Revisions": providertest.Calling(func(ctx context.Context, l *provider.Line) (any, error) { return Client{l}.Revisions(ctx, "Q1") }),
	})
}

func FuzzEntities(f *testing.F) {
	f.Add(entitiesOf(`"Q10":` + inventedBook))
	f.Add(entitiesOf(bare("Q10")))
	f.Add(`{"entities":{"Q10":{"id":"Q10","claims":{"P577":[{"mainsnak":{"datavalue":{"type":"time","value":{"time":"-0700-01-02T","precision":10}}}}]}}}}`)
	f.Fuzz(func(t *testing.T, body string) {
		reply := entitiesReply{asked: []string{"Q10"}}
		if json.Unmarshal([]byte(body), &reply) != nil || reply.Check() != nil {
			return
		}
		entity, settled := reply.entities("de")["Q10"]
		testenv.Equal(t, "whether a sound reply settles the id", settled, true)
		for property := range entity.Statements {
			for _, value := range entity.Values(property) {
				if value == "" || !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl) {
					t.Errorf("%s has the value %q", property, value)
				}
			}
		}
		encoded, err := json.Marshal(entity)
		testenv.Must(t, err)
		var kept Entity
		testenv.Must(t, json.Unmarshal(encoded, &kept))
		testenv.Equal(t, "the entity after being kept", kept, entity)
	})
}
