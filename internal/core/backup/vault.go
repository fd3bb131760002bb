package backup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

func (s schema) tiedToVault(t *table) string {
	return s.leadsTo("libraries", `@.id IN (SELECT library_id FROM vault_libraries)`, t, "t")
}

// leadsTo is the condition that the row alias leads, by its references, to a row @ of goal that passes a test. It is empty if no row can.
func (s schema) leadsTo(goal, test string, t *table, alias string, via ...string) string {
	if t.name == goal {
		return strings.ReplaceAll(test, "@", alias)
	}
	var ways []string
	for _, key := range t.references() {
		if key.parent == t.name || slices.Contains(via, key.parent) {
			continue
		}
		parent := fmt.Sprint("v", len(via))
		if tied := s.leadsTo(goal, test, s[key.parent], parent, append(slices.Clip(via), t.name)...); tied != "" {
			ways = append(ways, `EXISTS (SELECT 1 FROM `+quoted(key.parent)+` `+parent+` WHERE `+key.joins(alias, parent)+` AND (`+tied+`))`)
		}
	}
	return strings.Join(ways, " OR ")
}

// withheld is true of the rows t that a backup may not show as they are.
func (s schema) withheld(t *table) string {
	if t.name == "waiting_personal_state" {
		var unsealed []string
		for _, other := range s.sorted() {
			if other.unsealed {
				unsealed = append(unsealed, literal(other.name))
			}
		}
		return `t.is_withheld AND t.table_name NOT IN (` + strings.Join(unsealed, ", ") + `)`
	}
	tied := s.tiedToVault(t)
	if t.unsealed || tied == "" || t.sealedIf != "" {
		return cmp.Or(t.sealedIf, "false")
	}
	return `EXISTS (SELECT 1 FROM vault_libraries) AND (` + tied + `)`
}

// blanks gives an expression that tells nothing for each column but the keys and the legible.
func (t *table) blanks() map[string]string {
	blanks := map[string]string{}
	for _, c := range t.columns {
		refers := slices.ContainsFunc(t.keys, func(k foreignKey) bool { return slices.Contains(k.from, c.name) })
		switch {
		case c.inKey || c.name == "id" || refers || slices.Contains(t.legible, c.name):
		case c.fallback != "" || !c.required:
			blanks[c.name] = cmp.Or(c.fallback, "NULL")
		case c.kind != "TEXT":
			blanks[c.name] = "0"
		case c.name == "creators":
			blanks[c.name] = `'[]'`
		case strings.HasSuffix(c.name, "_at"):
			blanks[c.name] = `'1970-01-01T00:00:00.000Z'`
		default:
			blanks[c.name] = "hex(t.id)" // some must be unique
		}
	}
	return blanks
}
