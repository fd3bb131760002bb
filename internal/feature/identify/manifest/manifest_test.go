package manifest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider/wikidata"
)

// entity makes an invented novel from "Label P179=S;P1545=1 P577=1999". Its label is its id.
func entity(text string) wikidata.Entity {
	words := strings.Fields(text)
	e := wikidata.Entity{ID: words[0], Label: words[0], Statements: map[string][]wikidata.Statement{"P31": {{Value: "novel"}}}}
	for _, fact := range words[1:] {
		parts := strings.Split(fact, ";")
		property, value, _ := strings.Cut(parts[0], "=")
		s := wikidata.Statement{Value: value, Qualifiers: map[string][]string{}}
		for _, qualifier := range parts[1:] {
			name, given, _ := strings.Cut(qualifier, "=")
			s.Qualifiers[name] = []string{given}
		}
		if property == "P31" {
			delete(e.Statements, property)
		}
		e.Statements[property] = append(e.Statements[property], s)
	}
	return e
}

func TestOrderScopesAndWarnings(t *testing.T) {
	for name, c := range map[string]struct {
		series  string
		members []string
		want    string
	}{
		"ordinals, never renumbered":   {"S", []string{"A P179=S;P1545=10", "B P179=S;P1545=2,5", "C P179=S;P1545=0"}, "C0 B2.5 A10"},
		"the Series' own list":         {"S P527=A;P1545=2 P527=B;P1545=1", []string{"A", "B"}, "B1 A2"},
		"an ordinal in another Series": {"S", []string{"A P179=T;P1545=1 P179=S;P1545=5", "B P179=S;P1545=2"}, "B2 A5"},
		"a chain before dates":         {"S", []string{"A P179=S;P155=B P577=1990", "B P179=S P577=1995", "C P179=S P156=B P577=1999"}, "C1 B2 A3"},
		"dates, then labels":           {"S", []string{"A P179=S", "B P179=S P577=1995", "C P179=S P577=1990"}, "C1 B2 A3"},
		"a link between ordinals":      {"S", []string{"A P179=S;P1545=1", "B P179=S;P155=A", "C P179=S;P1545=2"}, "A1 B C2 | B has no number."},
		"no place while others have":   {"S", []string{"A P179=S", "B P179=S;P1545=1", "C P361=S"}, "B1 A:Unpositioned C:Supplementary | A has no number."},
		"an anthology's contents":      {"S", []string{"A P179=S;P1545=1 P527=B;P1545=7 P527=C", "B", "C P179=S;P1545=2"}, "A1 C2 B:CollectedContent"},
		"the franchise, and a game":    {"S", []string{"A P8345=S", "B P179=S P31=game"}, "A:BroaderContext"},
		"a clash":                      {"S", []string{"A P179=S;P1545=1", "B P179=S;P1545=1"}, "A1 B1 | A and B are both number 1."},
		"a broken chain":               {"S", []string{"A P179=S;P1545=1;P156=Z"}, "A1 | What follows A is not where it should be."},
		"a chain in a circle":          {"S", []string{"A P179=S;P155=B", "B P179=S;P155=A"}, "A1 B2"},
	} {
		around := map[string]wikidata.Entity{}
		for _, member := range c.members {
			around[entity(member).ID] = entity(member)
		}
		m := Build(entity(c.series), around, []string{"novel"})
		var got []string
		for _, item := range m.Items {
			if item.Ordinal != nil {
				item.Label += fmt.Sprint(*item.Ordinal)
			}
			if item.Scope != MainSequence {
				item.Label += ":" + string(item.Scope)
			}
			got = append(got, item.Label)
		}
		testenv.Equal(t, name, strings.Join(append([]string{strings.Join(got, " ")}, m.Warnings...), " | "), c.want)
	}
}
