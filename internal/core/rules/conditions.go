package rules

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

const maxValueRunes = 512

func (f RuleField) compile(c RuleCondition, today time.Time) (Condition, error) {
	if !slices.Contains(f.Operators, c.Op) {
		return Condition{}, problem.Invalid("%s cannot be tested with %q.", f.Label, c.Op)
	}
	args, err := f.arguments(c, today)
	if f.search != nil && err == nil {
		return f.search(c.Value), nil
	}
	some := func(test string) string { return "EXISTS (SELECT 1 FROM (" + f.values + ") own WHERE " + test + ")" }
	// Text is compared as a search does, blind to case and accents.
	own, given, listed := "own.value", "?", "listed.value"
	if f.Kind == Text {
		own, given, listed = "folded(own.value)", "folded(?)", "folded(listed.value)"
	}
	var sql string
	switch c.Op {
	case "known":
		sql = some("own.value IS NOT NULL")
	case "unknown":
		sql = "NOT " + some("own.value IS NOT NULL")
	case "neq":
		sql = "NOT " + some(own+" = "+given)
	case "contains":
		sql = some("instr(" + own + ", " + given + ")")
	case "in":
		sql, args = some(own+" IN (SELECT "+listed+" FROM json_each(?) listed)"), asList(args)
	case "all":
		sql, args = "NOT EXISTS (SELECT 1 FROM json_each(?) listed WHERE NOT "+some(own+" = "+listed)+")", asList(args)
	case "between", "within":
		sql = some("own.value BETWEEN ? AND ?")
	default:
		sql = some(own + map[Operator]string{"eq": " = ", "gt": " > ", "gte": " >= ", "lt": " < ", "lte": " <= "}[c.Op] + given)
	}
	return Condition{sql, args}, err
}

func (f RuleField) arguments(c RuleCondition, today time.Time) (args []any, err error) {
	given := []string{c.Value}
	switch c.Op {
	case "known", "unknown":
		return nil, nil
	case "within":
		return period(c.Value, today)
	case "in", "all", "between":
		if given = c.Values; len(given) == 0 || (c.Op == "between" && len(given) != 2) {
			return nil, problem.Invalid("The test of %s is missing a value.", f.Label)
		}
	}
	for _, text := range given {
		value, err := f.parse(strings.TrimSpace(text))
		if err != nil {
			return nil, err
		}
		args = append(args, value)
	}
	return args, nil
}

func (f RuleField) parse(text string) (any, error) {
	if text == "" || utf8.RuneCountInString(text) > maxValueRunes {
		return nil, problem.Invalid("The test of %s needs a value, of at most %d characters.", f.Label, maxValueRunes)
	}
	switch f.Kind {
	case Number:
		if number, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(number) && !math.IsInf(number, 0) {
			return number, nil
		}
		return nil, problem.Invalid("%s is a number, and %q is not.", f.Label, text)
	case Date:
		if _, err := time.Parse(time.DateOnly, text); err != nil {
			return nil, problem.Invalid("%s is a date such as 2024-03-31, and %q is not.", f.Label, text)
		}
	case Flag:
		if text != "true" && text != "false" {
			return nil, problem.Invalid("%s is true or false, not %q.", f.Label, text)
		}
		return text == "true", nil
	case Choice:
		if !slices.ContainsFunc(f.Choices, func(c RuleChoice) bool { return c.Value == text }) {
			return nil, problem.Invalid("%q is not one of the choices for %s.", text, f.Label)
		}
	}
	return text, nil
}

// period returns the first and last days of a named one.
func period(name string, today time.Time) ([]any, error) {
	year, month, _ := today.Date()
	first, last := time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(year, 12, 31, 0, 0, 0, 0, time.UTC)
	switch days := map[string]int{"last_7_days": 7, "last_30_days": 30, "last_90_days": 90, "last_365_days": 365}[name]; {
	case days > 0:
		first, last = today.AddDate(0, 0, 1-days), today
	case name == "this_month":
		first = time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)
		last = first.AddDate(0, 1, -1)
	case name == "last_year":
		first, last = first.AddDate(-1, 0, 0), last.AddDate(-1, 0, 0)
	case name != "this_year":
		return nil, problem.Invalid("%q is not a period. Use last_7_days (or 30, 90, 365), this_month, this_year or last_year.", name)
	}
	return []any{first.Format(time.DateOnly), last.Format(time.DateOnly)}, nil
}
