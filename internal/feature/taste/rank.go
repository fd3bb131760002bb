package taste

import (
	"cmp"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

const (
	rowLength = 20
	// ofEraAtMost keeps a row from being padded with titles that have little but their decade to speak for them.
	ofEraAtMost = 4
	// sameStrand is what is left of a candidate's score for each pick from its strand, which keeps a row mixed.
	sameStrand = 0.985
	// afterAlbum is what is left of an album's for the place just after another. People get through far more
	// of them than of films or books, so they would otherwise fill the row.
	afterAlbum = 0.2
)

// Recommendation is a title, and why it is offered.
type Recommendation struct {
	Work    shelf.Work `json:"work"`
	Because Group      `json:"because" enum:"story,series,universe,creator,performer,genre,mood,era" doc:"What counted most."`
	Reason  string     `json:"reason" doc:"The same in a few words, to show as they are."`
}

// emphasis says how much it counts to share a trait of the group, and what is left of a score
// for each earlier pick that was made for the same reason.
func (g Group) emphasis() (weight, repeated float64) {
	switch g {
	case Story:
		return 3, 0.6
	case Series:
		return 2, 0.6
	case Universe:
		return 1.5, 0.7
	case Creator:
		return 1.2, 0.9
	case Genre:
		return 1, 0.99
	case Mood:
		return 0.8, 0.99
	case Performer:
		return 0.5, 0.85
	default:
		return 0.3, 0.99
	}
}

// leaning says how much each trait is wanted, or if below zero, shunned.
type leaning map[trait]float64

// pick is a candidate with its score, and the trait that gave the most of it.
type pick struct {
	*title
	score float64
	lead  named
}

// judge counts each of several traits of a group for less, or the title with the most genres would always win.
// By synergy, a liked person counts for more in a title whose genres, moods and era suit too.
func (l leaning) judge(t *title, synergy float64) pick {
	counts, parts := map[Group]float64{}, make([]float64, len(t.traits))
	for _, n := range t.traits {
		counts[n.group()]++
	}
	var suits, most float64
	for i, n := range t.traits {
		weight, _ := n.group().emphasis()
		if parts[i] = weight * l[n.trait] / math.Sqrt(counts[n.group()]); n.group().broad() {
			suits += parts[i]
		}
	}
	p := pick{title: t}
	for i, n := range t.traits {
		if n.group().personal() && parts[i] > 0 {
			parts[i] *= max(1+synergy*suits, 0)
		}
		if p.score += parts[i]; parts[i] > most {
			p.lead, most = n, parts[i]
		}
	}
	return p
}

// choose fills a row, best first. A story is offered once, in whichever format suits best.
func (l leaning) choose(candidates []*title, synergy float64) (row []pick) {
	var pool []pick
	for _, t := range candidates {
		if p := l.judge(t, synergy); p.score > 0 {
			pool = append(pool, p)
		}
	}
	ofEra := 0
	for len(pool) > 0 && len(row) < rowLength {
		worth := func(p pick) float64 {
			if len(row) > 0 && row[len(row)-1].workType == catalog.Album && p.workType == catalog.Album {
				return p.score * afterAlbum
			}
			return p.score
		}
		best := slices.MinFunc(pool, func(a, b pick) int {
			return cmp.Or(cmp.Compare(worth(b), worth(a)), cmp.Compare(a.name, b.name), cmp.Compare(a.workType, b.workType), a.id.Compare(b.id))
		})
		pool = slices.DeleteFunc(pool, func(p pick) bool { return p.id == best.id })
		if slices.ContainsFunc(row, best.repeats) {
			continue
		}
		if row = append(row, best); best.lead.group() == Era {
			ofEra++
		}
		if ofEra == ofEraAtMost {
			pool = slices.DeleteFunc(pool, func(p pick) bool { return p.lead.group() == Era })
		}
		_, repeated := best.lead.group().emphasis()
		for i, p := range pool {
			if p.lead.trait == best.lead.trait || (p.lead.group() == Story && best.lead.group() == Story) {
				pool[i].score *= repeated
			}
			if strandOf(p.workType) == strandOf(best.workType) {
				pool[i].score *= sameStrand
			}
		}
	}
	return row
}

// repeats is true of a book and its audiobook, and of one film in two libraries.
func (p pick) repeats(other pick) bool {
	return strandOf(p.workType) == strandOf(other.workType) && fold.Key(p.name) == fold.Key(other.name) &&
		(p.year == other.year || slices.ContainsFunc(p.traits, func(n named) bool { return n.group() == Creator && other.has(n.trait) }))
}

// present loads the picks as a shelf shows them.
func present(read db.Reader, row []pick, explain func(pick) string) ([]Recommendation, error) {
	all := make([]Recommendation, len(row))
	for i, p := range row {
		all[i] = Recommendation{Work: shelf.Work{ID: p.id}, Because: p.lead.group(), Reason: explain(p)}
	}
	err := shelf.Fill(read, all, func(r *Recommendation) *shelf.Work { return &r.Work })
	return slices.DeleteFunc(all, func(r Recommendation) bool { return r.Work.ID.IsZero() }), err // it has just gone
}

func capitalised(words string) string {
	first, size := utf8.DecodeRuneInString(words)
	return string(unicode.ToTitle(first)) + words[size:]
}
