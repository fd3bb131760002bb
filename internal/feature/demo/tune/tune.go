// Package tune composes and plays the demo's music: short pieces of melody,
// chords and bass, each grown from a seed.
package tune

import (
	"math"
	"math/rand/v2"

	"github.com/alcove-library/alcove/internal/format/synth"
)

// Style is a band and its way of playing.
type Style int

// The styles.
const (
	Piano Style = iota
	Folk
	Jazz
	Electronic
	Ambient
	MusicBox
)

type arrangement struct {
	lead, backing instrument
	// tempo is in beats a minute; swing delays every second quaver, in beats.
	tempo, swing float64
	beats        int
	// figure gives the note of the chord, in scale steps, for each quaver of a bar.
	figure               []int
	sevenths, walk, drum bool
}

// rest is a quaver of silence in a figure.
const rest = -1

func (s Style) arrangement() arrangement {
	return [...]arrangement{
		Piano:      {lead: piano, backing: piano, tempo: 84, beats: 4, figure: []int{0, 4, 7, 9, 7, 4, 7, 4}},
		Folk:       {lead: flute, backing: guitar, tempo: 116, beats: 3, figure: []int{0, 4, 7, 4, 9, 4}},
		Jazz:       {lead: bell, backing: piano, tempo: 118, swing: 0.16, beats: 4, figure: []int{2, rest, rest, 2, rest, rest, rest, rest}, sevenths: true, walk: true},
		Electronic: {lead: flute, backing: guitar, tempo: 112, beats: 4, figure: []int{0, 7, 4, 7, 2, 7, 4, 9}, drum: true},
		Ambient:    {lead: bell, backing: pad, tempo: 66, beats: 4, figure: []int{0, rest, 4, rest, 9, rest, rest, rest}},
		MusicBox:   {lead: bell, backing: bell, tempo: 104, beats: 3, figure: []int{7, rest, 9, rest, 11, rest}},
	}[s]
}

// Play returns a piece that lasts the given time and ends on its home chord.
func Play(style Style, seed uint64, seconds float64, sampleRate int) synth.PCM {
	random := rand.New(rand.NewPCG(seed, 0))
	p := piece{arrangement: style.arrangement(), random: random, key: 53 + random.IntN(9), studio: newStudio(seconds, sampleRate)}
	p.scale = [][7]int{{0, 2, 4, 5, 7, 9, 11}, {0, 2, 3, 5, 7, 8, 10}}[random.IntN(2)]
	// These avoid the second and seventh degrees, one of which is diminished in either scale.
	progressions := [][4]int{{0, 4, 5, 3}, {0, 5, 3, 4}, {0, 3, 0, 4}, {0, 2, 3, 4}, {0, 5, 2, 4}, {0, 3, 5, 4}}
	chords := progressions[random.IntN(len(progressions))]

	const ringOut = 2.5
	playing := max(seconds-ringOut, 1)
	bars := max(1, int(math.Round(playing*p.tempo*(0.88+0.24*random.Float64())/60/float64(p.beats))))
	p.beat = playing / float64(bars*p.beats)

	// The opening figure returns in every other bar, which makes the tune memorable.
	theme, answer, bridge := p.phrase(), p.phrase(), p.phrase()
	cadence := []step{{0, 2}, {2, 1}, {4, 0}}
	form := [][]step{theme, answer, theme, cadence, bridge, answer, theme, cadence}
	for bar := range bars {
		start, root := float64(bar*p.beats), chords[bar%4]
		p.accompany(start, root)
		for _, s := range form[bar%len(form)] {
			p.note(p.lead, start+p.swung(s.quaver), 7+(root+2)%7-2+s.degree, 0.9)
		}
	}
	for i, degree := range []int{-7, 0, 2, 4} {
		p.note(p.backing, float64(bars*p.beats)+0.06*float64(i), degree, 0.45)
	}
	p.note(p.lead, float64(bars*p.beats), 7, 0.9)
	return p.studio.master(0.75 * p.beat)
}

type piece struct {
	arrangement
	random *rand.Rand
	studio *studio
	// key is the home note, by its MIDI number; beat is in seconds.
	key   int
	scale [7]int
	beat  float64
}

// step is a note of a melody: when in the bar, and how many scale steps above the chord's root.
type step struct{ quaver, degree int }

// phrase invents one bar, with notes of the chord on the beats and passing notes between.
func (p piece) phrase() []step {
	chordNotes := []int{0, 2, 4, 7}
	at := p.random.IntN(len(chordNotes))
	var steps []step
	for beat := range p.beats {
		next := at + 1 - 2*p.random.IntN(2)
		if next < 0 || next == len(chordNotes) {
			next = 2*at - next
		}
		if beat == 0 || p.random.IntN(4) > 0 {
			steps = append(steps, step{2 * beat, chordNotes[at]})
			if p.random.IntN(5) < 2 {
				steps = append(steps, step{2*beat + 1, (chordNotes[at] + chordNotes[next]) / 2})
			}
			at = next
		}
	}
	return steps
}

func (p piece) accompany(start float64, root int) {
	root = (root+2)%7 - 2
	for quaver, degree := range p.figure {
		if degree == rest {
			continue
		}
		at := start + p.swung(quaver)
		if p.sevenths {
			p.note(p.backing, at, root+degree, 0.26)
			p.note(p.backing, at, root+degree+2, 0.22)
			p.note(p.backing, at, root+degree+4, 0.22)
		} else {
			p.note(p.backing, at, root+degree-7, 0.36)
		}
	}
	for beat := range p.beats {
		at := start + float64(beat)
		switch {
		case p.walk:
			p.note(bass, at, root-7+[]int{0, 2, 4, 2}[beat], 0.6)
		case beat == 0 || p.drum:
			p.note(bass, at, root-7, 0.5)
		}
		if p.drum {
			p.studio.play(kick, 33, at*p.beat, 0.8)
		}
	}
}

func (p piece) swung(quaver int) float64 { return float64(quaver)/2 + p.swing*float64(quaver%2) }

// note plays a degree of the scale, a little unevenly, as a hand would.
func (p piece) note(voice instrument, beat float64, degree int, loudness float64) {
	degree += 21
	pitch := p.key + 12*(degree/7-3) + p.scale[degree%7]
	p.studio.play(voice, pitch, beat*p.beat, loudness*(0.85+0.15*p.random.Float64()))
}
