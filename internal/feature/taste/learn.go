package taste

import (
	"cmp"
	"encoding/hex"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
)

const (
	// Of each strand, the titles that say most are learned from, and together they count for at most strandWeight finished ones.
	titlesOfStrand = 100
	strandWeight   = 40
	// Of each strand, so many of the best and the worst are kept by name.
	bestOfStrand  = 15
	worstOfStrand = 5
	namesOfGroup  = 300
)

// weights says how much each name of a group is liked, from -1 to 1.
type weights map[string]float64

// strongest returns the names, best liked first.
func (w weights) strongest() []string {
	return slices.SortedFunc(maps.Keys(w), func(a, b string) int { return cmp.Or(cmp.Compare(w[b], w[a]), cmp.Compare(a, b)) })
}

// verdict is what a person made of one title.
type verdict struct {
	ID       db.ID    `json:"id"`
	Score    float64  `json:"score"`
	Standing standing `json:"standing"`
}

// learned is a taste as a history alone gives it.
type learned struct {
	genres, moods, eras, creators, performers weights
	// strands says how much each counted for, as a number of finished titles.
	strands map[strand]float64
	// verdicts has the best liked first.
	verdicts []verdict

	sources     map[string]string
	historyRows int
}

func (l *learned) byGroup() map[Group]*weights {
	return map[Group]*weights{Genre: &l.genres, Mood: &l.moods, Era: &l.eras, Creator: &l.creators, Performer: &l.performers}
}

// learn gives the same answer for the same visible history on the same day.
func learn(read db.Reader, today time.Time) (*learned, error) {
	records, rows, err := readHistory(read)
	if err != nil {
		return nil, err
	}
	l := &learned{strands: map[strand]float64{}, sources: map[string]string{}, historyRows: rows}
	strands := map[strand][]verdict{}
	for id, r := range records {
		if score := r.score(today); score != 0 {
			strands[strandOf(r.workType)] = append(strands[strandOf(r.workType)], verdict{id, score, r.standing()})
		}
	}
	shares := map[db.ID]float64{}
	for within, verdicts := range strands {
		slices.SortFunc(verdicts, func(a, b verdict) int {
			return cmp.Or(cmp.Compare(math.Abs(b.Score), math.Abs(a.Score)), b.ID.Compare(a.ID))
		})
		verdicts = verdicts[:min(len(verdicts), titlesOfStrand)]
		var total float64
		for _, v := range verdicts {
			total += math.Abs(v.Score)
		}
		l.strands[within] = min(total, strandWeight)
		room := map[bool]int{true: bestOfStrand, false: worstOfStrand}
		for _, v := range verdicts {
			shares[v.ID] = v.Score * min(1, strandWeight/total)
			l.sources[hex.EncodeToString(v.ID[:])] = records[v.ID].describedAt
			if room[v.Score > 0]--; room[v.Score > 0] >= 0 {
				l.verdicts = append(l.verdicts, v)
			}
		}
	}
	slices.SortFunc(l.verdicts, func(a, b verdict) int { return cmp.Or(cmp.Compare(b.Score, a.Score), b.ID.Compare(a.ID)) })
	titles, err := titlesWith(read, slices.SortedFunc(maps.Keys(shares), db.ID.Compare))
	l.weigh(titles, shares)
	return l, err
}

// weigh gives each trait the shares of the titles that have it.
func (l *learned) weigh(titles []*title, shares map[db.ID]float64) {
	sums, names := map[trait]float64{}, map[trait]string{}
	for _, t := range titles {
		for _, n := range t.traits {
			sums[n.trait] += shares[t.id]
			names[n.trait] = cmp.Or(names[n.trait], n.name)
		}
	}
	for group, kept := range l.byGroup() {
		all := weights{}
		for t, sum := range sums {
			if t.group() == group {
				all[names[t]] = confidence(group, sum)
			}
		}
		byStrength := all.strongest()
		slices.SortStableFunc(byStrength, func(a, b string) int { return cmp.Compare(math.Abs(all[b]), math.Abs(all[a])) })
		for _, name := range byStrength[min(len(byStrength), namesOfGroup):] {
			delete(all, name)
		}
		*kept = all
	}
}

// confidence turns a sum of scores into a weight. One title says much of its story, and little of its genre.
// Of its author it may be chance, but a second and a third are not.
func confidence(group Group, sum float64) float64 {
	half := 1.5
	switch {
	case group.broad():
		half = 30
	case group.personal():
		sum, half = sum*math.Abs(sum), 36
	}
	return math.Round(1e4*sum/(math.Abs(sum)+half)) / 1e4
}
