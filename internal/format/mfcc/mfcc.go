// Package mfcc describes speech by mel-frequency cepstral coefficients, with as
// little as can be left of the voice, the room and the microphone.
package mfcc

import (
	"math"
	"slices"
)

const (
	// Rate is the number of samples in a second of the sound that is analysed.
	Rate = 11025
	// Step is the number in a frame.
	Step = 441
	// StepMS is the length of a frame.
	StepMS = 1000 * Step / Rate

	cepstra, slopes = 10, 6
	// Size is the length of a Frame.
	Size = cepstra + slopes

	// masked is the share of a band's mean power below which all sounds alike, so that hiss matches digital silence.
	masked = 0.01
	// unit is one standard deviation in a Frame.
	unit = 24
)

// Frame is the first coefficients, c0 among them, and how fast the first of those are changing.
type Frame [Size]int8

// Frames describes a stretch of a minute or a few, measured against its own means. It also tells which frames are quiet.
func Frames(spectra []Spectrum) (frames []Frame, quiet []bool) {
	if len(spectra) == 0 {
		return nil, nil
	}
	var basis [cepstra]Spectrum
	for c := range basis {
		for band := range bands {
			basis[c][band] = float32(math.Cos(math.Pi * float64(c) * (float64(band) + 0.5) / bands))
		}
	}
	var floor Spectrum
	for i := range spectra {
		for band, power := range &spectra[i] {
			floor[band] += power * masked / float32(len(spectra))
		}
	}
	values, levels := make([][Size]float32, len(spectra)), make([]float32, len(spectra))
	for i := range spectra {
		var logs Spectrum
		for band, power := range &spectra[i] {
			logs[band] = log2(power + floor[band] + 1)
		}
		for c := range basis {
			var sum float32
			for band, weight := range &basis[c] {
				sum += weight * logs[band]
			}
			values[i][c] = sum
		}
		levels[i] = values[i][0]
	}
	for i := range values {
		for c := range slopes {
			values[i][cepstra+c] = values[min(i+1, len(values)-1)][c] - values[max(i-1, 0)][c]
		}
	}
	quiet = quietOf(levels)
	return standardised(values, quiet), quiet
}

// log2 is good to 0.005, at a fraction of the cost of math.Log2.
func log2(x float32) float32 {
	b := math.Float32bits(x)
	m := math.Float32frombits(b&0x7fffff | 0x3f800000)
	return float32(int(b>>23)-128) + (2.02466578-0.34484843*m)*m - 0.67487759
}

func quietOf(levels []float32) []bool {
	sorted := slices.Sorted(slices.Values(levels))
	low, high := sorted[len(sorted)/20], sorted[len(sorted)*9/10]
	quiet := make([]bool, len(levels))
	for i, level := range levels {
		quiet[i] = level <= low+0.15*(high-low)
	}
	return quiet
}

// standardised goes by the frames of speech alone, since narrators differ in how much they pause.
func standardised(values [][Size]float32, quiet []bool) []Frame {
	var sum, squares [Size]float64
	count := 1e-9
	for i := range values {
		if !quiet[i] {
			count++
			for c, value := range &values[i] {
				sum[c], squares[c] = sum[c]+float64(value), squares[c]+float64(value)*float64(value)
			}
		}
	}
	frames := make([]Frame, len(values))
	for c := range Size {
		mean := sum[c] / count
		scale := unit / math.Sqrt(max(squares[c]/count-mean*mean, 1e-3))
		for i := range values {
			value := int((float64(values[i][c]) - mean) * scale)
			frames[i][c] = int8(min(max(value, -127), 127))
		}
	}
	return frames
}

// Halve returns sound at half its rate, in the same memory.
func Halve(samples []int16) []int16 {
	before := 0
	for i := range len(samples) / 2 {
		here, after := int(samples[2*i]), int(samples[2*i+1])
		samples[i], before = int16((before+2*here+after)/4), after
	}
	return samples[:len(samples)/2]
}
