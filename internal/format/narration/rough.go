package narration

import (
	"math"
	"slices"
	"sort"

	"github.com/alcove-library/alcove/internal/format/mfcc"
)

const (
	// roughConfidence is that of a sentence near enough to a chapter's start or end for an estimate to be of use.
	roughConfidence = 0.5
	nearSeconds     = 30 * 60
	// A narrator takes between these multiples of the usual time.
	fastest, slowest = 0.65, 1.6
)

// A pause ends at a second of the recording.
type pause struct{ end, length float64 }

// pausesIn finds them by the frames that a track leaves out.
func pausesIn(recording *track) (pauses []pause, err error) {
	last := 0
	err = recording.each(func(_ *mfcc.Frame, ms int) {
		if ms-last > mfcc.StepMS {
			pauses = append(pauses, pause{float64(ms) / 1000, float64(ms-last+(longestPause-1)*mfcc.StepMS) / 1000})
		}
		last = ms
	})
	return pauses, err
}

// estimate pairs the book's sections with the audiobook's chapters, and spreads the sentences over each.
func (t Task) estimate(pauses []pause) Result {
	pace := lengthOf(t.Parts) / max(t.bodySeconds(), 1)
	if pace < fastest {
		return Result{Mismatch: TooShort}
	} else if pace > slowest {
		return Result{Mismatch: TextMissing}
	}
	// said has the seconds that the text should take up to each section's start, and firsts the sentence there.
	var said []float64
	var firsts []int
	total := 0.0
	for i, sentence := range t.Sentences {
		if i == 0 || sentence.Section != t.Sentences[i-1].Section || sentence.Extra != t.Sentences[i-1].Extra {
			said, firsts = append(said, total), append(firsts, i)
		}
		if !sentence.Extra {
			total += secondsToSay(sentence.Text) * pace
		}
	}
	said, firsts = append(said, total), append(firsts, len(t.Sentences))
	chapters := t.chapterStarts()
	timings := make([]Timing, len(t.Sentences))
	// Where the two are not divided alike, the whole of one is paired with the whole of the other.
	pairs, least := []pairing{{0, len(said) - 1, 0, len(chapters) - 1}}, 0.25*lengthOf(t.Parts)
	// Credits and unread pages put the pace out, so others near it are tried.
	for _, stretch := range []float64{1, 0.97, 1.03, 0.93, 1.07, 0.88} {
		if found, cost := pairChapters(said, chapters, stretch); cost < least {
			pairs, least = found, cost
		}
	}
	for _, p := range pairs {
		t.spread(timings, firsts[p.fromSection], firsts[p.toSection], chapters[p.fromChapter], chapters[p.toChapter], pauses)
	}
	return Result{Timings: timings}
}

// chapterStarts also has the start of each part, and then the end.
func (t Task) chapterStarts() (starts []float64) {
	at := 0.0
	for _, part := range t.Parts {
		starts = append(starts, at)
		for _, start := range part.Chapters {
			if at+start > starts[len(starts)-1]+1 && start < part.Seconds-1 {
				starts = append(starts, at+start)
			}
		}
		at += part.Seconds
	}
	return append(starts, at)
}

type pairing struct{ fromSection, toSection, fromChapter, toChapter int }

// pairChapters matches runs of sections to runs of chapters by their lengths. Credits and title pages go unpaired.
func pairChapters(sections, chapters []float64, stretch float64) (pairs []pairing, cost float64) {
	const longestRun, mostCells, boundarySeconds = 6, 250_000, 5
	if len(sections)*len(chapters) > mostCells {
		return nil, math.Inf(1)
	}
	type cell struct {
		cost               float64
		sections, chapters int
	}
	cells := make([]cell, len(sections)*len(chapters))
	for at := 1; at < len(cells); at++ {
		i, j := at/len(chapters), at%len(chapters)
		cells[at].cost = math.Inf(1)
		for m := range min(i, longestRun) + 1 {
			for n := range min(j, longestRun) + 1 {
				if m+n == 0 {
					continue
				}
				text, sound := stretch*(sections[i]-sections[i-m]), chapters[j]-chapters[j-n]
				// The cost is in seconds: those unaccounted for, and a little for each boundary that finds no partner.
				cost := math.Abs(text - sound)
				if m > 0 && n > 0 {
					cost = 1.5*cost + (boundarySeconds+0.05*sound)*float64(m+n-2)
				} else if i == 0 || j == 0 || i-m == len(sections)-1 || j-n == len(chapters)-1 {
					cost /= 3 // it is at the ends that they differ as a rule
				}
				if cost += cells[at-m*len(chapters)-n].cost; cost < cells[at].cost {
					cells[at] = cell{cost, m, n}
				}
			}
		}
	}
	for i, j := len(sections)-1, len(chapters)-1; i+j > 0; {
		c := cells[i*len(chapters)+j]
		if c.sections > 0 && c.chapters > 0 {
			pairs = append(pairs, pairing{i - c.sections, i, j - c.chapters, j})
		}
		i, j = i-c.sections, j-c.chapters
	}
	return pairs, cells[len(cells)-1].cost
}

// A stop is where a sentence may end, with the cost of the best way there and the stop before it on that way.
type stop struct {
	pause
	cost   float64
	before *stop
}

// spread times the sentences between two seconds, ending them at the long pauses that leave each nearest to its due length.
func (t Task) spread(timings []Timing, first, end int, from, to float64, pauses []pause) {
	whole := 0.0
	var body []int
	for i := first; i < end; i++ {
		if !t.Sentences[i].Extra {
			body, whole = append(body, i), whole+secondsToSay(t.Sentences[i].Text)
		}
	}
	stops, due, drift := []*stop{{pause: pause{end: from}}}, from, min(5+(to-from)/30, 40)
	for n, i := range body {
		seconds := secondsToSay(t.Sentences[i].Text) * (to - from) / whole
		due += seconds
		choices := []pause{{end: due}}
		if n < len(body)-1 {
			after := func(second float64) int {
				return sort.Search(len(pauses), func(i int) bool { return pauses[i].end > second })
			}
			choices = append(choices, pauses[after(max(due-drift, from)):after(min(due+drift, to))]...)
		}
		stops = nextStops(stops, choices, seconds)
	}
	at := stops[0]
	for _, i := range slices.Backward(body) {
		timings[i] = Timing{milliseconds(at.before.end), milliseconds(at.end), roughConfidence}
		if at = at.before; min(at.end-from, to-at.end) > nearSeconds {
			timings[i].Confidence = roughConfidence / 2
		}
	}
}

func nextStops(stops []*stop, choices []pause, seconds float64) (next []*stop) {
	tolerance := 0.3 + seconds/8
	for _, choice := range choices {
		best := stop{choice, math.Inf(1), nil}
		for _, before := range stops {
			off := (choice.end - before.end - seconds) / tolerance
			if cost := before.cost + off*off/2 - 5*min(choice.length, 0.8); choice.end > before.end && cost < best.cost {
				best.cost, best.before = cost, before
			}
		}
		if best.before != nil {
			next = append(next, &best)
		}
	}
	return next
}
