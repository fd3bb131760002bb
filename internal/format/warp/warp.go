// Package warp finds when each sentence of a text is read in a recording, by
// dynamic time warping against synthetic speech.
//
// The coarse pass looks for a short probe of every minute of the recording in the
// text. The fine pass goes from one that was found to the next, in a band that
// lets the narrator say what is not in the text and leave sentences out. Only one
// band is in memory at a time, with a byte for each frame of the text.
package warp

import (
	"context"
	"slices"
	"sort"

	"github.com/alcove-library/alcove/internal/format/mfcc"
)

// Text is synthetic speech.
type Text struct {
	Book  *Codebook
	Codes []byte
	// Starts has the first frame of each sentence, and then the length. No sentence is shorter than two frames.
	Starts []int
}

// Recording is the narrator's speech.
type Recording interface {
	Len() int
	Frames(from, to int) ([]mfcc.Frame, error)
}

// Span is the frames of the recording in which a sentence is read. It is empty if the sentence is not.
type Span struct {
	From, To int
	// Confidence is 0 where the sound fits no better than a wrong text would, and 1 where it fits as the recording does at its usual.
	Confidence float64
}

// In a step of the recording the text moves on by one frame, or at a cost by none or two.
const (
	stayCost, leapCost = sigma, sigma
	never              = -1 << 29
)

// Align returns a Span for each sentence, and tells reached what share of the work is done.
func Align(ctx context.Context, text Text, recording Recording, reached func(share float64)) ([]Span, error) {
	found, err := survey(ctx, text, recording, func(share float64) { reached(share / 2) })
	if err != nil || len(found.anchors) == 0 {
		return make([]Span, len(text.Starts)-1), err
	}
	f := follower{text: text, recording: recording, astray: true, heard: make([]heard, len(text.Starts)-1)}
	f.astrayScore = int32(found.wrong + astrayLevel*(found.right-found.wrong))
	for _, next := range append(found.anchors, anchor{frame: recording.Len(), place: len(text.Codes)}) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := f.advance(next); err != nil {
			return nil, err
		}
		reached(0.5 + float64(f.frame)/float64(2*recording.Len()))
	}
	return spansOf(f.heard, found), nil
}

// sentenceAt returns the sentence that a frame of the text is in.
func (t Text) sentenceAt(place int) int {
	return min(sort.SearchInts(t.Starts, place+1), len(t.Starts)-1) - 1
}

// spansOf judges each sentence. One too short to tell by is judged with its neighbours, and a
// short run of them between stretches that were not found is likely to be chance.
func spansOf(all []heard, found findings) []Span {
	const enoughFrames, trustedRun = 100, 250
	spans := make([]Span, len(all))
	for len(all) > 0 {
		length := 1
		for length < len(all) && all[length-1].to > 0 && all[length].to > 0 && all[length].from-all[length-1].to < enoughFrames {
			length++
		}
		run, into := all[:length], spans[len(spans)-len(all):]
		all = all[length:]
		for i, h := range run {
			first, last := i, i
			for run[last].to-run[first].from < enoughFrames && last-first+1 < len(run) {
				first, last = max(first-1, 0), min(last+1, len(run)-1)
			}
			score, frames := 0, 0
			for _, near := range run[first : last+1] {
				score, frames = score+near.score, frames+near.to-near.from
			}
			if h.to > 0 {
				fit := (float64(score)/float64(frames) - found.wrong) / (found.right - found.wrong)
				into[i] = Span{h.from, h.to, min(max(fit, 0), 1) * min(float64(run[length-1].to-run[0].from)/trustedRun, 1)}
			}
		}
	}
	return spans
}

func median(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
