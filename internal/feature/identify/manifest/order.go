package manifest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/fold"
)

var ordinalForm = regexp.MustCompile(`^#?\d{1,6}(\.\d{1,3})?$`)

// ParseOrdinal returns a place such as "2" or "1.5", or nil for one such as "2a".
func ParseOrdinal(text string) *float64 {
	text = strings.ReplaceAll(strings.TrimSpace(text), ",", ".")
	if !ordinalForm.MatchString(text) {
		return nil
	}
	ordinal, _ := strconv.ParseFloat(strings.TrimPrefix(text, "#"), 64) // its form is known
	return &ordinal
}

func byDate(a, b Item) int {
	return cmp.Or(cmp.Compare(cmp.Or(a.Date, "~"), cmp.Or(b.Date, "~")), cmp.Compare(fold.SortKey(a.Label), fold.SortKey(b.Label)), cmp.Compare(a.ID, b.ID))
}

// order sorts the main sequence by ordinal, then by which follows which, then by
// date; and the other scopes after it. It numbers the sequence only if Wikidata numbers none of it.
func (m *Manifest) order() {
	slices.SortFunc(m.Items, byDate)
	var main, rest []Item
	for _, item := range m.Items {
		if item.Scope == MainSequence {
			main = append(main, item)
		} else {
			rest = append(rest, item)
		}
	}
	follows := m.chain(main)
	chained := func(item Item) bool {
		return follows[item.ID] != "" || slices.ContainsFunc(main, func(other Item) bool { return follows[other.ID] == item.ID })
	}
	numbered := slices.ContainsFunc(main, func(item Item) bool { return item.Ordinal != nil })
	var sequence, waiting []Item
	for _, item := range main {
		switch {
		case item.Ordinal != nil:
			sequence = append(sequence, item)
		case chained(item) || (!numbered && len(follows) == 0):
			waiting = append(waiting, item)
		default:
			item.Scope = Unpositioned
			rest = append(rest, item)
		}
		if numbered && item.Ordinal == nil {
			m.warn("%s has no number.", item.Label)
		}
	}
	slices.SortStableFunc(sequence, func(a, b Item) int { return cmp.Compare(*a.Ordinal, *b.Ordinal) })
	sequence = thread(sequence, waiting, follows)
	for i := range sequence {
		if !numbered {
			sequence[i].Ordinal = new(float64(i + 1))
		}
	}
	m.check(sequence)
	slices.SortStableFunc(rest, func(a, b Item) int {
		// Those without a place trail the sequence that they belong to.
		if (a.Scope == Unpositioned) != (b.Scope == Unpositioned) {
			return -a.Scope.Compare(b.Scope)
		}
		return cmp.Or(a.Scope.Compare(b.Scope), byDate(a, b))
	})
	m.Items = slices.Concat(sequence, rest)
}

// chain returns which item each follows, by the word of either.
func (m *Manifest) chain(main []Item) map[string]string {
	listed, follows := map[string]bool{}, map[string]string{}
	for _, item := range main {
		listed[item.ID] = true
	}
	for _, item := range main {
		if listed[item.previous] && item.previous != item.ID {
			follows[item.ID] = item.previous
		}
	}
	for _, item := range main {
		switch {
		case item.next == "" || item.next == item.ID:
		case !listed[item.next] || cmp.Or(follows[item.next], item.ID) != item.ID:
			m.warn("What follows %s is not where it should be.", item.Label)
		default:
			follows[item.next] = item.ID
		}
	}
	return follows
}

// thread puts each waiting item after the one it follows, or before the one that
// follows it. When none can be, the earliest that follows no other goes at the end.
func thread(sequence, waiting []Item, follows map[string]string) []Item {
	at := func(items []Item, id string) int {
		return slices.IndexFunc(items, func(item Item) bool { return item.ID == id })
	}
	for len(waiting) > 0 {
		next, place := -1, len(sequence)
		for i, item := range waiting {
			if before := at(sequence, follows[item.ID]); before >= 0 {
				next, place = i, before+1
			} else if after := slices.IndexFunc(sequence, func(other Item) bool { return follows[other.ID] == item.ID }); after >= 0 {
				next, place = i, after
			}
			if next >= 0 {
				break
			}
		}
		if next < 0 {
			next = max(slices.IndexFunc(waiting, func(item Item) bool { return at(waiting, follows[item.ID]) < 0 }), 0)
		}
		sequence = slices.Insert(sequence, place, waiting[next])
		waiting = slices.Delete(waiting, next, next+1)
	}
	return sequence
}

func (m *Manifest) check(sequence []Item) {
	for i, item := range sequence {
		for _, earlier := range sequence[:i] {
			switch {
			case item.Ordinal != nil && earlier.Ordinal != nil && *item.Ordinal == *earlier.Ordinal:
				m.warn("%s and %s are both number %v.", earlier.Label, item.Label, *item.Ordinal)
			case item.Label == earlier.Label && item.Date == earlier.Date:
				m.warn("%s is listed twice.", item.Label)
			}
		}
	}
}

const maxWarnings = 20

func (m *Manifest) warn(sentence string, args ...any) {
	if len(m.Warnings) < maxWarnings {
		m.Warnings = append(m.Warnings, fmt.Sprintf(sentence, args...))
	}
}
