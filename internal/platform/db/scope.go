package db

import (
	"iter"
	"strings"
)

// Scope is a list of common table expressions put before every statement. One
// that takes a table's name stands in for that table wherever it is read.
type Scope string

// standIns is a Scope's expressions, by their names in lower case.
type standIns map[string]string

func (s Scope) standIns() standIns {
	named := standIns{}
	for expression := range s.expressions() {
		for name := range unqualifiedWords(expression) {
			named[name] += expression // a name that is given twice stays an error
			break
		}
	}
	return named
}

// apply puts before a query the expressions that it can reach. SQLite would parse
// all the others too, which takes far longer than planning the query.
func (s standIns) apply(query string) string {
	expressions := s.reachedBy(query)
	if len(expressions) == 0 {
		return query
	}
	with := "WITH " + strings.Join(expressions, ",")
	if rest, found := strings.CutPrefix(strings.TrimSpace(query), "WITH "); found {
		return with + ", " + rest
	}
	return with + " " + query
}

// reachedBy errs towards too many: a word counts wherever it stands, in quotes too, and in any letter case.
func (s standIns) reachedBy(query string) []string {
	texts, reached := []string{query}, map[string]bool{}
	for i := 0; i < len(texts) && len(reached) < len(s); i++ {
		for word := range unqualifiedWords(texts[i]) {
			if expression, found := s[word]; found && !reached[word] {
				texts, reached[word] = append(texts, expression), true
			}
		}
	}
	return texts[1:]
}

// expressions splits the list at the commas that are outside brackets and quotes.
func (s Scope) expressions() iter.Seq[string] {
	return func(yield func(string) bool) {
		start, depth, quoted := 0, 0, false
		for i := range len(s) {
			switch c := s[i]; {
			case c == '\'':
				quoted = !quoted
			case quoted:
			case c == '(':
				depth++
			case c == ')':
				depth--
			case c == ',' && depth == 0:
				if !yield(string(s[start:i])) {
					return
				}
				start = i + 1
			case c == '-' && strings.HasPrefix(string(s[i:]), "--"), c == '/' && strings.HasPrefix(string(s[i:]), "/*"):
				panic("a comment in a scope could hide the name of an expression")
			}
		}
		yield(string(s[start:]))
	}
}

// unqualifiedWords gives the words of some SQL in lower case, but for those after `main.`, which name real tables.
func unqualifiedWords(sql string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start, end := 0, 0; start < len(sql); start = end + 1 {
			for end = start; end < len(sql) && inWord(sql[end]); {
				end++
			}
			if end > start && !strings.HasSuffix(sql[:start], "main.") && !yield(strings.ToLower(sql[start:end])) {
				return
			}
		}
	}
}

func inWord(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
