package warp

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
)

const (
	// A probe is 16 seconds of speech, and there is one in each minute, or more in a short recording.
	probeFrames, probeEvery, fewestProbes = 400, 1500, 12
	// nearby is how far from where it is expected a probe is looked for first.
	nearby      = 750
	decoyFrames = 2 * nearby
	// standsOut is how much better than the decoy a probe must fit, for each frame. Chance comes closer in a whole book than nearby.
	standsOut, standsOutOfBook = 0.18 * sigma, 0.24 * sigma
	// faintest is the least by which a right text is taken to beat a wrong one, lest a few lucky probes set the standard.
	faintest = 0.3 * sigma
)

// An anchor says that the recording, at the end of a probe, has reached a place in the text.
type anchor struct {
	frame, place int
	score        float64
}

type findings struct {
	anchors []anchor
	// right and wrong are the usual scores of a frame against its own text and against another.
	right, wrong float64
}

// decoyOf strings together scraps of about a word from all over a text: the same sounds, saying nothing.
func decoyOf(text []byte) (decoy []byte) {
	const scrap = 10
	for random := rand.New(rand.NewPCG(0, 0)); len(decoy) < decoyFrames; { //nolint:gosec // the same text must give the same map
		from := random.IntN(len(text))
		decoy = append(decoy, text[from:min(from+scrap, len(text))]...)
	}
	return decoy
}

// survey holds each probe against a decoy too, which shows how well this voice fits a wrong text.
func survey(ctx context.Context, text Text, recording Recording, reached func(float64)) (found findings, err error) {
	decoy := decoyOf(text.Codes)
	length := min(probeFrames, recording.Len(), len(text.Codes))
	every := min(probeEvery, max(recording.Len()/fewestProbes, length/2, 1))
	var last anchor
	var rights, wrongs []float64
	misses := 0
	for end := length; end <= recording.Len() && length > 0; end += every {
		frames, err := recording.Frames(end-length, end)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return found, err
		}
		probe := text.Book.compare(frames)
		wrong, _ := bestFit(probe, decoy)
		// Either the narrator has read on since the last anchor, or has been saying something else.
		to := min(last.place+(end-last.frame)*3/2+nearby, len(text.Codes))
		from := max(last.place-length, to-8*nearby, 0)
		score, place := bestFit(probe, text.Codes[from:to])
		fits := score >= wrong+standsOut
		if !fits {
			// Searching a whole book is dear, so it is done less and less often while nothing is found.
			if misses++; misses&(misses-1) == 0 || misses%16 == 0 {
				from = 0
				score, place = bestFit(probe, text.Codes)
				fits = score >= wrong+standsOutOfBook
			}
		}
		if fits {
			last, misses = anchor{end, from + place, score - wrong}, 0
			found.anchors, rights, wrongs = append(found.anchors, last), append(rights, score), append(wrongs, wrong)
		}
		reached(float64(end) / float64(recording.Len()))
	}
	if len(rights) > 0 {
		found = findings{inOrder(found.anchors), max(median(rights), median(wrongs)+faintest), median(wrongs)}
	}
	return found, nil
}

// bestFit returns the mean score of a probe where it fits a text best, and where it ends there.
func bestFit(probe []likeness, text []byte) (score float64, end int) {
	// A long text is taken in overlapping pieces that stay in the processor's cache.
	const piece = 16 << 10
	best, scores := int32(never), make([]int32, min(len(text), piece))
	for from := 0; from < len(text); from += piece - 2*len(probe) {
		part := text[from:min(from+piece, len(text))]
		row := scores[:len(part)]
		clear(row)
		for i := range probe {
			fits := &probe[i]
			oneBack, twoBack := int32(never), int32(never)
			for j, code := range part {
				here := row[j]
				row[j] = max(here-stayCost, oneBack, twoBack-leapCost) + int32(fits[code])
				oneBack, twoBack = here, oneBack
			}
		}
		if top := slices.Max(row); top > best {
			best, end = top, from+slices.Index(row, top)+1
		}
		if from+piece >= len(text) {
			break
		}
	}
	return float64(best) / float64(len(probe)), end
}

// inOrder keeps the anchors that agree best on going forwards. One that does not is a refrain, or chance.
func inOrder(all []anchor) (kept []anchor) {
	totals, before, best := make([]float64, len(all)), make([]int, len(all)), 0
	for i, a := range all {
		before[i] = -1
		for j := range i {
			if all[j].place < a.place && totals[j] > totals[i] {
				totals[i], before[i] = totals[j], j
			}
		}
		if totals[i] += a.score; totals[i] > totals[best] {
			best = i
		}
	}
	for ; best >= 0; best = before[best] {
		kept = append(kept, all[best])
	}
	slices.Reverse(kept)
	return kept
}
