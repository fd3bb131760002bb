package seasontest

import (
	"math"
	"math/rand/v2"
)

// loudness is the root mean square of talk and of music, 24 dB under full scale.
const loudness = 2000

func count(seconds float64) int { return int(seconds * Rate) }

func between(r *rand.Rand, low, high float64) float64 { return low + (high-low)*r.Float64() }

func levelled(sound []float64, to float64) []float64 {
	power := 1e-9
	for _, sample := range sound {
		power += sample * sample / float64(len(sound))
	}
	scale := to / math.Sqrt(power)
	for i := range sound {
		sound[i] *= scale
	}
	return sound
}

// resonance rings at one pitch, as a mouth does.
type resonance struct{ a, b, last, before float64 }

func resonanceAt(hertz float64) resonance {
	const radius = 0.975
	return resonance{a: 2 * radius * math.Cos(2*math.Pi*hertz/Rate), b: -radius * radius}
}

func (f *resonance) pass(sample float64) float64 {
	f.last, f.before = sample+f.a*f.last+f.b*f.before, f.last
	return f.last - f.before
}

// talk is syllables of five vowels in three voices, the same in every episode, with pauses.
func talk(r *rand.Rand, length int) []float64 {
	vowels := [][2]float64{{730, 1090}, {530, 1840}, {270, 2290}, {570, 840}, {300, 870}}
	sound, voice := make([]float64, length), 110.0
	for at := 0; at < length; {
		if r.IntN(7) == 0 {
			voice = []float64{110, 150, 215}[r.IntN(3)]
			at += count(between(r, 0.2, 0.9))
		}
		vowel, span := vowels[r.IntN(len(vowels))], count(between(r, 0.1, 0.32))
		low, high := resonanceAt(vowel[0]), resonanceAt(vowel[1])
		pitch, glide, stress, phase := voice*between(r, 0.9, 1.15), between(r, -0.15, 0.15), between(r, 0.4, 1), 0.0
		for i := 0; i < span && at < length; i, at = i+1, at+1 {
			share := float64(i) / float64(span)
			if phase += pitch * (1 + glide*share) / Rate; phase >= 1 {
				phase--
			}
			sound[at] = stress * share * (1 - share) * (low.pass(phase-0.5) + high.pass(phase-0.5))
		}
	}
	return levelled(sound, loudness)
}

// music is a tune over a bass and drums. All of it is in one key and at one tempo, on the same instruments.
func music(r *rand.Rand, length int) []float64 {
	const beat = Rate * 60 / 112
	sound, scale := make([]float64, length), []float64{0, 2, 4, 5, 7, 9, 11, 12}
	note := func(at, span int, lowest, strength float64) {
		step, phase := lowest*math.Exp2(scale[r.IntN(len(scale))]/12)/Rate, 0.0
		for i := at; i < min(at+span, length); i++ {
			if phase += step; phase >= 1 {
				phase--
			}
			sound[i] += strength * (phase - 0.5) * (1 - 0.8*float64(i-at)/float64(span))
		}
	}
	for at := 0; at < length; {
		span := beat / 2 * (1 + r.IntN(3))
		note(at, span, 392, 1)
		at += span
	}
	for at := 0; at < length; at += beat {
		note(at, beat, 98, 0.8)
		for i, strength := at, 1.0; i < min(at+beat/4, length); i, strength = i+1, strength*0.998 {
			sound[i] += strength * between(r, -1, 1)
		}
	}
	return levelled(sound, loudness)
}

// scenes is talk, some of it over music, and some music alone.
func scenes(r *rand.Rand, length int) (sound []float64) {
	for len(sound) < length {
		span := min(count(between(r, 4, 14)), length-len(sound))
		switch r.IntN(5) {
		case 0:
			sound = append(sound, music(r, span)...)
		case 1:
			scene := talk(r, span)
			for i, sample := range music(r, span) {
				scene[i] += 0.4 * sample
			}
			sound = append(sound, scene...)
		default:
			sound = append(sound, talk(r, span)...)
		}
	}
	return sound
}

// hum is that of the mains, with its overtones. It throbs by the given share.
func hum(length int, throb float64) []float64 {
	sound := make([]float64, length)
	for i := range sound {
		turn := 2 * math.Pi * float64(i) / Rate
		sound[i] = math.Sin(60*turn) + 0.7*math.Sin(120*turn) + (1+throb*math.Sin(1.3*turn))*(0.5*math.Sin(180*turn)+0.3*math.Sin(420*turn))
	}
	return levelled(sound, loudness)
}

// addNoise adds a hiss that is stronger in the low notes, where the programme is.
func addNoise(r *rand.Rand, sound []float64, underDB float64) {
	noise, low := make([]float64, len(sound)), 0.0
	for i := range noise {
		low = 0.7*low + between(r, -1, 1)
		noise[i] = low
	}
	for i, sample := range levelled(noise, loudness*math.Pow(10, -underDB/20)) {
		sound[i] += sample
	}
}
