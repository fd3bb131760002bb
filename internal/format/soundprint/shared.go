package soundprint

import "math/bits"

// Distances are in bits, of 32.
const (
	// unrelated is the mean distance between the words of different sounds.
	unrelated = 16
	// alike is the distance under which words count for a match, until it is known how well this one fits.
	alike = 13
	// loosest is the worst mean distance that is still the same sound.
	loosest = 11.5
	// stride is how many words the search passes over. Neighbours say much the same.
	stride = 5
)

// Match is a stretch that two fingerprints share. Its places and length are in words.
type Match struct {
	InA, InB, Length int
	// Distance is the mean number of bits that differ.
	Distance float64
}

// Shared finds the best stretch of at least shortest words that a and b share. Silence and drones are none.
func Shared(a, b []uint32, shortest int) (m Match, found bool) {
	shift, found := bestShift(a, b)
	if !found {
		return m, false
	}
	m.InA, m.InB = max(-shift, 0), max(shift, 0)
	a, b = a[m.InA:], b[m.InB:]
	from, to := bestRun(a, b, alike)
	// The ends are surest with the line drawn halfway between this match and chance.
	rough, _ := meanDistance(a[from:to], b[from:to])
	from, to = bestRun(a, b, (rough+unrelated)/2)
	distance, sounding := meanDistance(a[from:to], b[from:to])
	m = Match{InA: m.InA + from, InB: m.InB + from, Length: to - from, Distance: distance}
	return m, m.Length >= shortest && sounding >= m.Length/2 && distance <= loosest && !drones(a[from:to], distance)
}

// bestShift returns how much later in b than in a the best run of alike words lies.
func bestShift(a, b []uint32) (best int, found bool) {
	// runs holds, for each shift, the score of the run that ends at the word in hand.
	runs, top := make([]int32, len(a)+len(b)), int32(0)
	for i := 0; i < len(a); i += stride {
		word := a[i]
		if word == Blank {
			continue
		}
		along := runs[len(a)-i:][:len(b)]
		for j, other := range b {
			run := max(along[j]+alike-int32(bits.OnesCount32(word^other)), 0)
			if along[j] = run; run > top && other != Blank {
				top, best = run, j-i
			}
		}
	}
	return best, top > 0
}

// bestRun returns the run of words that are, in sum, furthest under a distance. A pause may lie within it, but not at an end.
func bestRun(a, b []uint32, under float64) (from, to int) {
	var run, top float64
	start := 0
	for i := range min(len(a), len(b)) {
		if a[i] == Blank || b[i] == Blank {
			run--
		} else {
			run += under - float64(bits.OnesCount32(a[i]^b[i]))
		}
		if run <= 0 {
			run, start = 0, i+1
		} else if run > top {
			top, from, to = run, start, i+1
		}
	}
	return from, to
}

// meanDistance goes by the places where both sound, and counts them.
func meanDistance(a, b []uint32) (mean float64, sounding int) {
	sum := 0
	for i := range min(len(a), len(b)) {
		if a[i] != Blank && b[i] != Blank {
			sum += bits.OnesCount32(a[i] ^ b[i])
			sounding++
		}
	}
	if sounding == 0 {
		return unrelated, 0
	}
	return float64(sum) / float64(sounding), sounding
}

// drones reports whether a stretch is as like itself a moment later as it is like its match: a throbbing hum, or a ticking clock.
func drones(words []uint32, distance float64) bool {
	const soonest, latest, leeway = int(0.4 / Step), int(3 / Step), 1.5
	for lag := soonest; lag <= min(latest, len(words)/2); lag++ {
		if own, _ := meanDistance(words, words[lag:]); own <= max(distance+leeway, alike/2) {
			return true
		}
	}
	return false
}
