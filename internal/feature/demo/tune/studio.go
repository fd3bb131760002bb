package tune

import (
	"math"
	"math/cmplx"

	"github.com/alcove-library/alcove/internal/format/synth"
)

type instrument int

const (
	piano instrument = iota
	guitar
	flute
	bell
	pad
	bass
	kick
)

// timbre describes a note as partials that each die away at their own rate.
type timbre struct {
	// attack and length are in seconds.
	attack, length float64
	partials       []partial
}

// partial has a multiple of the note's frequency, a loudness, and the seconds in which it falls to a third.
type partial struct{ multiple, loudness, decay float64 }

func (i instrument) timbre() timbre {
	return [...]timbre{
		piano:  {0.004, 1.3, []partial{{1, 1, 0.7}, {2.001, 0.42, 0.45}, {3.004, 0.18, 0.3}, {4.01, 0.08, 0.2}}},
		guitar: {0.003, 0.8, []partial{{1, 0.9, 0.4}, {2, 0.6, 0.25}, {3, 0.4, 0.16}, {5, 0.16, 0.08}}},
		flute:  {0.035, 0.65, []partial{{1, 0.6, 0.9}, {1.004, 0.25, 0.9}, {2, 0.16, 0.6}, {3, 0.08, 0.4}}},
		bell:   {0.003, 1.4, []partial{{1, 1, 0.65}, {2, 0.1, 0.4}, {4, 0.2, 0.14}}},
		pad:    {0.6, 3, []partial{{1, 0.9, 4}, {1.005, 0.5, 4}, {2.003, 0.35, 3}}},
		bass:   {0.008, 0.7, []partial{{1, 1, 0.5}, {2, 0.4, 0.25}}},
		kick:   {0.002, 0.2, []partial{{1, 1.2, 0.09}, {2.1, 0.6, 0.025}}},
	}[i]
}

// studio mixes notes. It works each one out once, since a tune uses few pitches many times.
type studio struct {
	rate  float64
	mix   []float32
	notes map[[2]int][]float32
}

func newStudio(seconds float64, sampleRate int) *studio {
	rate := float64(sampleRate)
	return &studio{rate, make([]float32, int(seconds*rate)), map[[2]int][]float32{}}
}

func (s *studio) play(voice instrument, pitch int, seconds, loudness float64) {
	key := [2]int{int(voice), pitch}
	if s.notes[key] == nil {
		s.notes[key] = s.render(voice.timbre(), 440*math.Exp2(float64(pitch-69)/12))
	}
	mix, gain := s.mix[min(int(seconds*s.rate), len(s.mix)):], float32(loudness)
	note := s.notes[key]
	note = note[:min(len(note), len(mix))]
	for i, sample := range note {
		mix[i] += gain * sample
	}
}

func (s *studio) render(t timbre, hertz float64) []float32 {
	note := make([]float32, int(t.length*s.rate))
	for _, p := range t.partials {
		if hertz*p.multiple > 0.45*s.rate {
			continue
		}
		// A dying sine is a point that turns and shrinks by the same amount each sample.
		turn := cmplx.Rect(math.Exp(-1/(p.decay*s.rate)), 2*math.Pi*hertz*p.multiple/s.rate)
		point := complex(p.loudness, 0)
		for i := range note {
			note[i] += float32(imag(point))
			point *= turn
		}
	}
	ramp(note, int(t.attack*s.rate), len(note)/2)
	return note
}

// master adds an echo and brings the mix to a steady, modest level.
func (s *studio) master(echoSeconds float64) synth.PCM {
	delay := int(echoSeconds * s.rate)
	peak := float32(0.01)
	for i := range s.mix {
		if i >= delay {
			s.mix[i] += 0.2 * s.mix[i-delay]
		}
		if level := float32(math.Abs(float64(s.mix[i]))); level > peak {
			peak = level
		}
	}
	ramp(s.mix, 0, min(len(s.mix), int(s.rate/2)))
	samples, gain := make([]int16, len(s.mix)), 10000/peak
	for i, sample := range s.mix {
		samples[i] = int16(sample * gain)
	}
	return synth.PCM{SampleRate: int(s.rate), Samples: samples}
}

// ramp fades sound in and out over the given numbers of samples.
func ramp(sound []float32, in, out int) {
	for i := range in {
		sound[i] *= float32(i) / float32(in)
	}
	for i := range out {
		sound[len(sound)-1-i] *= float32(i) / float32(out)
	}
}
