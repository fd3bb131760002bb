package rules

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
)

// Inline returns the condition with its arguments written into it, for a scope, which can take none.
// Text is written in hexadecimal, so nothing in it is read as SQL. No field's query may hold a question mark.
func (c Condition) Inline() string {
	var sql strings.Builder
	rest := c.SQL
	for _, arg := range c.Args {
		var before string
		before, rest, _ = strings.Cut(rest, "?")
		literal := fmt.Sprint(arg) // a finite number, or a flag
		if text, isText := arg.(string); isText {
			literal = "CAST(x'" + hex.EncodeToString([]byte(text)) + "' AS TEXT)"
		}
		sql.WriteString(before + literal)
	}
	return sql.String() + rest
}

// asList makes one argument, for json_each, of several.
func asList(args []any) []any {
	encoded, _ := json.Marshal(args) // they are texts, finite numbers and flags
	return []any{string(encoded)}
}
