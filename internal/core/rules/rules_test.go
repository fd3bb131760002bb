package rules

import (
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db/dbtest"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

const things = `WITH thing (name, size, day, liked, tags) AS (VALUES
	('a', 1, '2024-03-31', 1, '["Été", "sea"]'), ('b', 2, '2024-03-24', 0, '["sea"]'), ('c', NULL, '2023-12-31', 0, '[]'))`

func fields() []RuleField {
	return []RuleField{
		NewField("name", "Name", Choice, `SELECT name AS value`, RuleChoice{"a", "A"}, RuleChoice{"b", "B"}, RuleChoice{"c", "C"}),
		NewField("size", "Size", Number, `SELECT size AS value`), NewField("day", "Day", Date, `SELECT day AS value`),
		NewField("liked", "Liked", Flag, `SELECT liked AS value`), NewField("tags", "Tags", Text, `SELECT value FROM json_each(tags)`),
	}
}

// parse reads "size gt 1 & tags known OR name eq a | name eq b".
func parse(text string) Rule {
	rule := Rule{Version: 1}
	for n, part := range strings.Split(strings.NewReplacer(" OR ", "\nor ", " AND ", "\nand ").Replace(text), "\n") {
		group := RuleGroup{MatchMode: "all"}
		if n > 0 {
			group.JoinWithPrevious, part, _ = strings.Cut(part, " ")
		}
		if strings.Contains(part, "|") {
			group.MatchMode = "any"
		}
		for _, test := range strings.FieldsFunc(part, func(r rune) bool { return r == '&' || r == '|' }) {
			words := append(strings.Fields(test), "")
			group.Conditions = append(group.Conditions, RuleCondition{words[0], Operator(words[1]), words[2], words[2 : len(words)-1]})
		}
		rule.Groups = append(rule.Groups, group)
	}
	return rule
}

func TestWhatRulesPick(t *testing.T) {
	store, today := dbtest.New(t), time.Date(2024, 3, 31, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"size eq 1": "a", "size neq 1": "bc", "size gt 1": "b", "size gte 1": "ab", "size lt 2": "a", "size lte 2": "ab",
		"size between 2 9": "b", "size known": "ab", "size unknown": "c", "name in a c": "ac", "liked eq true": "a", "liked neq true": "bc",
		"tags eq ETE": "a", "tags contains e": "ab", "tags neq sea": "c", "tags in ete sky": "a", "tags all sea ete": "a", "tags unknown": "c",
		"tags contains %": "", "tags eq ');--": "",
		"day within last_7_days": "a", "day within last_30_days": "ab", "day within this_month": "ab", "day within last_year": "c",
		"day within this_year": "ab", "day lt 2024-01-01": "c",
		"size known & tags eq ete": "a", "size unknown | tags eq ete": "ac",
		"name eq a OR name eq b AND size gt 1": "ab", "name eq a AND size gt 1 OR name eq c": "c",
	} {
		condition, err := parse(text).Compile(fields(), today)
		testenv.Must(t, err)
		testenv.Equal(t, text, strings.Join(store.Strings(things+` SELECT name FROM thing WHERE `+condition.SQL, condition.Args...), ""), want)
	}
}

func TestAFaultIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"colour eq red": `no field called "colour"`, "liked gt 1": `Liked cannot be tested with "gt"`, "size eq": "needs a value",
		"size eq NaN": "is a number", "size between 1": "missing a value", "day eq 31/3/2024": "is a date", "day within ages": "not a period",
		"name eq z": "not one of the choices", "liked eq yes": "true or false", "tags in " + strings.Repeat("x", 513): "at most 512",
		"tags eq " + strings.Repeat("x", 70_000): "64 KB",
	} {
		if _, err := parse(text).Compile(fields(), time.Now()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: %v, which does not say %s", text, err, want)
		}
	}
}

func TestTheLargestRuleRuns(t *testing.T) {
	group := strings.Repeat("tags all sea & ", 29) + "size known"
	condition, err := parse(strings.Repeat(group+" AND ", 19)+group).Compile(fields(), time.Now())
	testenv.Must(t, err)
	testenv.Equal(t, "picked", dbtest.New(t).Strings(things+` SELECT name FROM thing WHERE `+condition.SQL, condition.Args...), []string{"a", "b"})
}
