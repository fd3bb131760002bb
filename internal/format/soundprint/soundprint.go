// Package soundprint fingerprints sound, and finds the stretch that two recordings share.
//
// A word says how the spectrum changes around one moment, and nothing of the spectrum
// itself. So loudness and tone do not count, and neither does whatever is steady.
package soundprint

import (
	"math"
	"slices"

	"github.com/alcove-library/alcove/internal/format/mfcc"
)

const (
	// Rate is the number of samples in a second of the sound that is fingerprinted.
	Rate = mfcc.Rate
	// Step is the seconds from one word to the next.
	Step = mfcc.StepMS / 1000.0
	// Blank is the word for silence, or for sound that does not change.
	Blank = 0

	// blur is how many steps to each side are averaged, so that it matters little where the steps fall.
	blur = 3
	// reach is how many steps before and after a moment are compared.
	reach = 3
	// inaudible is a band's power at about 75 dB below full scale.
	inaudible = 2e6
	// masked is the share of the mean band's power under which a codec leaves what it likes.
	masked = 0.002
	// steady is the share of its power by which sound must change to have a word.
	steady = 0.04
)

// Printer takes sound in one channel at Rate, in pieces of any size.
type Printer struct {
	analyser *mfcc.Analyser
	samples  []int16
	spectra  []mfcc.Spectrum
}

// NewPrinter returns a Printer that has heard nothing.
func NewPrinter() *Printer { return &Printer{analyser: mfcc.NewAnalyser()} }

// Add takes the next samples.
func (p *Printer) Add(samples []int16) {
	p.samples = append(p.samples, samples...)
	// The last window reaches two steps further.
	p.analyse(max(len(p.samples)/mfcc.Step-2, 0) &^ 1)
}

// analyse also looks between the steps, as their windows barely overlap and would miss a drum that falls there.
func (p *Printer) analyse(steps int) {
	if steps == 0 {
		return
	}
	first := len(p.spectra)
	p.spectra = p.analyser.Append(p.spectra, p.samples, steps)
	for i, between := range p.analyser.Append(nil, p.samples[mfcc.Step/2:], steps) {
		for band, power := range between {
			p.spectra[first+i][band] += power
		}
	}
	p.samples = slices.Delete(p.samples, 0, steps*mfcc.Step)
}

// Words ends the sound, and returns a word for each Step of it.
func (p *Printer) Words() []uint32 {
	p.analyse(len(p.samples) / mfcc.Step)
	powers := blurred(p.spectra)
	levels := make([]mfcc.Spectrum, len(powers))
	for i := range powers {
		levels[i] = levelsOf(&powers[i])
	}
	words := make([]uint32, len(powers))
	for i := range words {
		if before, after := max(i-reach, 0), min(i+reach, len(words)-1); changes(&powers[before], &powers[after]) {
			words[i] = word(&levels[before], &levels[i], &levels[after])
		}
	}
	return words
}

func blurred(spectra []mfcc.Spectrum) []mfcc.Spectrum {
	out := make([]mfcc.Spectrum, len(spectra))
	for i := range out {
		for away := -blur; away <= blur; away++ {
			weight := float32(blur+1-max(away, -away)) / ((blur + 1) * (blur + 1))
			for band, power := range &spectra[min(max(i+away, 0), len(spectra)-1)] {
				out[i][band] += weight * power
			}
		}
	}
	return out
}

func levelsOf(powers *mfcc.Spectrum) (levels mfcc.Spectrum) {
	floor := float32(inaudible)
	for _, power := range powers {
		floor += power * masked / float32(len(powers))
	}
	for band, power := range powers {
		levels[band] = float32(math.Log(float64(power + floor)))
	}
	return levels
}

func changes(before, after *mfcc.Spectrum) bool {
	var moved, total float32
	for band := range before {
		moved += max(after[band]-before[band], before[band]-after[band])
		total += before[band] + after[band]
	}
	return moved > steady*total+inaudible*float32(len(before))
}

// word has 23 bits for whether a band rises more than the next, and 9 for whether a pair of bands peaks more than the next pair.
func word(before, now, after *mfcc.Spectrum) (bits uint32) {
	push := func(set bool) {
		if bits <<= 1; set {
			bits |= 1
		}
	}
	rise := func(band int) float32 { return after[band] - before[band] }
	peak := func(band int) float32 { return 2*now[band] - before[band] - after[band] }
	for band := range len(now) - 1 {
		push(rise(band) > rise(band+1))
	}
	for band := 0; band < 2*(32-(len(now)-1)); band += 2 {
		push(peak(band)+peak(band+1) > peak(band+2)+peak(band+3))
	}
	return max(bits, Blank+1)
}
