// Package rules is the engine behind smart lists. A rule is checked against the
// fields of whoever uses it, and becomes a condition for their query.
package rules

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

const maxRuleBytes = 64 << 10

// Rule is groups of conditions. Between groups, "and" binds tighter than "or".
type Rule struct {
	Version int         `json:"version" minimum:"1" maximum:"1"`
	Groups  []RuleGroup `json:"groups" minItems:"1" maxItems:"20"`
}

// RuleGroup is conditions of which all, or any, must hold.
type RuleGroup struct {
	ID               string          `json:"id,omitempty" maxLength:"64" doc:"Yours, to tell groups apart."`
	MatchMode        string          `json:"match_mode" enum:"all,any"`
	JoinWithPrevious string          `json:"join_with_previous,omitempty" enum:"and,or" doc:"And, when absent."`
	Conditions       []RuleCondition `json:"conditions" minItems:"1" maxItems:"30"`
}

// RuleCondition tests one field.
type RuleCondition struct {
	Field  string   `json:"field" maxLength:"64"`
	Op     Operator `json:"op" enum:"eq,neq,known,unknown,in,contains,all,gt,gte,lt,lte,between,within"`
	Value  string   `json:"value,omitempty" maxLength:"512"`
	Values []string `json:"values,omitempty" maxItems:"50" doc:"For in and all, and the two ends of between."`
}

// Operator is a test.
type Operator string

// Kind is the sort of value that a field has.
type Kind string

// The kinds.
const (
	Text   Kind = "text"
	Choice Kind = "choice"
	Number Kind = "number"
	Date   Kind = "date"
	Flag   Kind = "flag"
)

// RuleField is something that rules can test.
type RuleField struct {
	Name      string       `json:"name"`
	Label     string       `json:"label"`
	Kind      Kind         `json:"kind" enum:"text,choice,number,date,flag"`
	Operators []Operator   `json:"operators" enum:"eq,neq,known,unknown,in,contains,all,gt,gte,lt,lte,between,within"`
	Choices   []RuleChoice `json:"choices,omitempty"`

	values string
	search func(text string) Condition
}

// RuleChoice is one value that a field can take.
type RuleChoice struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

// NewField describes a field. values is a query for its values, however many there
// are, in a column called value. NULL is unknown; a Date is YYYY-MM-DD; a Flag is 0 or 1.
func NewField(name, label string, kind Kind, values string, choices ...RuleChoice) RuleField {
	operators := map[Kind][]Operator{
		Text:   {"contains", "eq", "neq", "in", "all", "known", "unknown"},
		Choice: {"eq", "neq", "in", "known", "unknown"},
		Number: {"eq", "neq", "gt", "gte", "lt", "lte", "between", "known", "unknown"},
		Date:   {"within", "eq", "neq", "gt", "gte", "lt", "lte", "between", "known", "unknown"},
		Flag:   {"eq", "neq"},
	}
	return RuleField{name, label, kind, operators[kind], choices, values, nil}
}

// NewSearch describes a field that has an index of its own. search gives the condition that it contains a text.
func NewSearch(name, label string, search func(text string) Condition) RuleField {
	return RuleField{Name: name, Label: label, Kind: Text, Operators: []Operator{"contains"}, search: search}
}

// Condition is SQL with its arguments, all of them positional.
type Condition struct {
	SQL  string
	Args []any
}

// Compile returns the rule as a condition, or a refusal that names its fault. Periods count back from today.
func (r Rule) Compile(fields []RuleField, today time.Time) (compiled Condition, err error) {
	if encoded, _ := json.Marshal(r); len(encoded) > maxRuleBytes {
		return compiled, problem.Invalid("A rule may take up %d KB.", maxRuleBytes>>10)
	}
	var sql strings.Builder
	for i, group := range r.Groups {
		var tests []string
		for _, condition := range group.Conditions {
			f := slices.IndexFunc(fields, func(f RuleField) bool { return f.Name == condition.Field })
			if f < 0 {
				return compiled, problem.Invalid("Rules here have no field called %q.", condition.Field)
			}
			test, err := fields[f].compile(condition, today)
			if err != nil {
				return compiled, err
			}
			tests, compiled.Args = append(tests, test.SQL), append(compiled.Args, test.Args...)
		}
		if i > 0 {
			sql.WriteString(joiner(group.JoinWithPrevious == "or"))
		}
		sql.WriteString("(" + strings.Join(tests, joiner(group.MatchMode == "any")) + ")")
	}
	compiled.SQL = "(" + sql.String() + ")"
	return compiled, nil
}

func joiner(either bool) string {
	if either {
		return " OR "
	}
	return " AND "
}
