package mfcc

import (
	"math"
	"math/bits"
)

const (
	window = 512
	bands  = 24
	// The bands end below what the poorest recordings keep.
	lowestHertz, highestHertz = 100, 3900
)

// Spectrum is the power of one step in each mel band.
type Spectrum [bands]float32

// Analyser turns sound into spectra.
type Analyser struct {
	hann, re, im [window]float32
	// The twiddles of the stage of half-length h are at h to 2h.
	cos, sin [window]float32
	reversed [window]uint16
	// mel is each bin's place among the bands' edges, from 0 to bands+1.
	mel   []float32
	first int
}

// NewAnalyser returns an Analyser, which one goroutine may use at a time.
func NewAnalyser() *Analyser {
	a := &Analyser{first: int(math.Ceil(lowestHertz * window / float64(Rate)))}
	for i := range window {
		a.hann[i] = float32(0.5 - 0.5*math.Cos(2*math.Pi*float64(i)/window))
		a.reversed[i] = bits.Reverse16(uint16(i)) >> (17 - bits.Len(window))
		if i > 0 {
			half := 1 << (bits.Len(uint(i)) - 1)
			sin, cos := math.Sincos(-math.Pi * float64(i-half) / float64(half))
			a.sin[i], a.cos[i] = float32(sin), float32(cos)
		}
	}
	mel := func(hertz float64) float64 { return math.Log1p(hertz/700) - math.Log1p(lowestHertz/700.0) }
	for bin := a.first; bin*Rate < highestHertz*window; bin++ {
		a.mel = append(a.mel, float32((bands+1)*mel(float64(bin)*Rate/window)/mel(highestHertz)))
	}
	return a
}

// Append adds a spectrum for each of the first steps of samples. What lies past their end counts as silence.
func (a *Analyser) Append(spectra []Spectrum, samples []int16, steps int) []Spectrum {
	// Two real signals go through one complex transform.
	for step := 0; step < steps; step += 2 {
		a.load(&a.re, samples[min(step*Step, len(samples)):])
		a.load(&a.im, samples[min((step+1)*Step, len(samples)):])
		a.transform()
		var even, odd [bands + 2]float32
		for i, place := range a.mel {
			bin, band := a.first+i, int(place)
			r, s, t, u := a.re[bin], a.re[window-bin], a.im[bin], a.im[window-bin]
			p, q, upper := (r+s)*(r+s)+(t-u)*(t-u), (t+u)*(t+u)+(r-s)*(r-s), place-float32(band)
			even[band], even[band+1] = even[band]+p*(1-upper), even[band+1]+p*upper
			odd[band], odd[band+1] = odd[band]+q*(1-upper), odd[band+1]+q*upper
		}
		if spectra = append(spectra, Spectrum(even[1:])); step+1 < steps {
			spectra = append(spectra, Spectrum(odd[1:]))
		}
	}
	return spectra
}

func (a *Analyser) load(into *[window]float32, samples []int16) {
	if len(samples) < window {
		clear(into[:])
	}
	for i, sample := range samples[:min(len(samples), window)] {
		into[a.reversed[i%window]%window] = float32(sample) * a.hann[i%window]
	}
}

// transform is a radix-2 FFT of input in bit-reversed order. Taking indexes modulo the length spares the checks on them.
func (a *Analyser) transform() {
	re, im := &a.re, &a.im
	for half := uint(1); half < window; half *= 2 {
		for k := range half {
			cos, sin := a.cos[(half+k)%window], a.sin[(half+k)%window]
			for i := k; i < window; i += 2 * half {
				j := (i + half) % window
				r, s := re[j]*cos-im[j]*sin, re[j]*sin+im[j]*cos
				re[i], im[i], re[j], im[j] = re[i]+r, im[i]+s, re[i]-r, im[i]-s
			}
		}
	}
}
