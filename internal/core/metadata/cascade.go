package metadata

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

const (
	staleAfter  = 90 * 24 * time.Hour
	staleFactor = 0.8
)

// Value is the cascade's answer for one field.
type Value struct {
	Field Field
	// Values has one item unless the field is multi-valued.
	Values []string
	// QIDs is nil, or has for each of Values its QID or "".
	QIDs       []string
	Source     Source
	Confidence float64
}

// Values is a Work's answers, ordered by field.
type Values []Value

// Of returns a field's answer, or the zero Value.
func (vs Values) Of(field Field) Value {
	for i := range vs {
		if vs[i].Field == field {
			return vs[i]
		}
	}
	return Value{}
}

// All returns a field's values, or none.
func (vs Values) All(field Field) []string { return vs.Of(field).Values }

// One returns a field's first value, or "".
func (vs Values) One(field Field) string {
	if all := vs.All(field); len(all) > 0 {
		return all[0]
	}
	return ""
}

// Resolve runs the Priority Cascade over a Work's claims. The answer depends on
// what the claims say and when they were made, never on their order here.
func Resolve(claims []Claim, t catalog.Type, priorities Priorities, now time.Time) Values {
	claims = ofOneSeries(slices.Clone(claims))
	all := claims
	slices.SortFunc(claims, func(a, b Claim) int { return strings.Compare(string(a.Field), string(b.Field)) })
	values := make(Values, 0, len(claims))
	for len(claims) > 0 {
		field := claims[0].Field
		n := 1
		for n < len(claims) && claims[n].Field == field {
			n++
		}
		rivals := contest{claims[:n], now}
		winner := &claims[0]
		if n > 1 {
			winner = rivals.winner(priorities.listFor(t, field))
		}
		if winner.Value != "" {
			won := rivals.valuesOf(winner)
			values = append(values, Value{field, won, rivals.qidsOf(won), rivals.sourceOf(winner), rivals.confidence(winner)})
		}
		claims = claims[n:]
	}
	return withEveryTitle(values, all)
}

// contest is the claims on one field.
type contest struct {
	claims []Claim
	now    time.Time
}

// winner asks each tier in turn; the first with an answer decides.
func (c contest) winner(listed []Source) *Claim {
	// A: a person's lock.
	if lock := c.best(func(claim *Claim) bool { return claim.Locked }, newest); lock != nil {
		return lock
	}
	// Someone wrote a sidecar on purpose, so it stands unless they have since picked a match.
	if !slices.ContainsFunc(c.claims, func(claim Claim) bool { return claim.Source.Provider() && claim.Confidence == Chosen }) {
		if written := c.best(func(claim *Claim) bool { return claim.Source == Sidecar }, c.surest, oldest); written != nil {
			return written
		}
	}
	// B: the newest claim of the first listed provider that has one. The claims
	// of one response share a time, and keep their order.
	for _, source := range listed {
		var claim *Claim
		if source == theFile {
			claim = c.best(func(claim *Claim) bool { return claim.Source.fromFile() }, c.surest, oldest)
		} else {
			claim = c.best(func(claim *Claim) bool { return claim.Source == source }, newest, firstStated, c.surest)
		}
		if claim != nil {
			return claim
		}
	}
	// C: Wikidata, unless the book itself or a person is surer of the author,
	// whom Wikidata knows by their real name and the cover by their pen name.
	if wikidata := c.best(func(claim *Claim) bool { return claim.Source == Wikidata }, c.surest, newest); wikidata != nil {
		if wikidata.Field == Field(format.Author) {
			own := c.best(func(claim *Claim) bool { return !claim.Source.Provider() }, c.surest, oldest)
			if own != nil && c.confidence(own) > c.confidence(wikidata) {
				return own
			}
		}
		return wikidata
	}
	// D: the surest, and on a tie the oldest.
	return c.best(func(claim *Claim) bool { return claim.Source != LocalAI || !c.overrules(claim) }, c.surest, oldest)
}

// overrules reports whether anything speaks against a model's guess, however faded, but a name that the file had when it was made.
func (c contest) overrules(guess *Claim) bool {
	return slices.ContainsFunc(c.claims, func(other Claim) bool {
		return other.Source != LocalAI && (other.Source != FileName || other.CreatedAt.After(guess.lastHeard()))
	})
}

// best returns the eligible claim that the orders put first. What they leave
// tied is settled by the claims' own content, so that arrival order never counts.
func (c contest) best(eligible func(*Claim) bool, orders ...func(a, b *Claim) int) *Claim {
	var best *Claim
	for i := range c.claims {
		claim := &c.claims[i]
		if !eligible(claim) {
			continue
		}
		order := -1
		if best != nil {
			order = 0
			for _, by := range orders {
				order = cmp.Or(order, by(claim, best))
			}
			order = cmp.Or(order, cmp.Compare(claim.Source, best.Source), asStated(claim, best), claim.Origin.Compare(best.Origin))
		}
		if order < 0 {
			best = claim
		}
	}
	return best
}

func newest(a, b *Claim) int { return b.lastHeard().Compare(a.lastHeard()) }
func oldest(a, b *Claim) int { return a.CreatedAt.Compare(b.CreatedAt) }

func firstStated(a, b *Claim) int { return cmp.Compare(a.Ordinal, b.Ordinal) }
func asStated(a, b *Claim) int    { return cmp.Or(firstStated(a, b), cmp.Compare(a.Value, b.Value)) }

func (c contest) surest(a, b *Claim) int { return cmp.Compare(c.confidence(b), c.confidence(a)) }

// confidence is full for a lock, and fades for a provider's claim that it has
// not repeated for 90 days.
func (c contest) confidence(claim *Claim) float64 {
	switch {
	case claim.Locked:
		return 1
	case claim.Source.Provider() && c.now.Sub(claim.lastHeard()) >= staleAfter:
		return claim.Confidence * staleFactor
	default:
		return claim.Confidence
	}
}

// sourceOf credits an identifier to whoever gave it first, and to Wikidata only
// if nobody else did: one that Wikidata supplied is no evidence for a match there.
func (c contest) sourceOf(winner *Claim) Source {
	if len(c.claims) > 1 && winner.Field.Bridge() && !winner.Locked {
		if giver := c.best(func(claim *Claim) bool { return claim.Value == winner.Value && claim.Source != Wikidata }, oldest, c.surest); giver != nil {
			return giver.Source
		}
	}
	return winner.Source
}

// valuesOf returns the winner's value or, for a multi-valued field, all that its
// source gave, in their order and without repeats in any case.
func (c contest) valuesOf(winner *Claim) []string {
	if len(c.claims) == 1 || !winner.Field.MultiValued() {
		return []string{winner.Value}
	}
	var together []*Claim
	for i := range c.claims {
		if claim := &c.claims[i]; claim.Source == winner.Source && claim.Origin == winner.Origin && claim.Locked == winner.Locked {
			together = append(together, claim)
		}
	}
	slices.SortFunc(together, func(a, b *Claim) int {
		if winner.Source.Provider() {
			return cmp.Or(newest(a, b), asStated(a, b))
		}
		return asStated(a, b)
	})
	var values []string
	for _, claim := range together {
		if !slices.ContainsFunc(values, func(value string) bool { return strings.EqualFold(value, claim.Value) }) {
			values = append(values, claim.Value)
		}
	}
	return values
}

// qidsOf pairs names with the QIDs that any source gave for them.
func (c contest) qidsOf(names []string) (qids []string) {
	if !slices.ContainsFunc(c.claims, func(claim Claim) bool { return claim.QID != "" }) {
		return nil
	}
	for _, name := range names {
		key, qid := fold.Key(name), ""
		if known := c.best(func(claim *Claim) bool { return claim.QID != "" && fold.Key(claim.Value) == key }, newest); known != nil {
			qid = known.QID
		}
		qids = append(qids, qid)
	}
	if slices.Max(qids) == "" {
		return nil
	}
	return qids
}
