// Package narrationtest invents books and has them read aloud, for tests and benchmarks that need to know the true times.
package narrationtest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/espeak"
)

const vocabulary = `the a of and to in that was he she it with for as had on at by but not from they were which there when
	would could their into very upon little before after never again under between through without against another because
	morning evening window garden letter river mountain village harbour kitchen stranger captain daughter brother doctor
	winter summer silver yellow narrow heavy gentle bitter curious distant broken quiet hungry patient foolish ancient
	walked carried opened answered remembered whispered followed promised gathered noticed waited climbed believed
	laughed watched painted borrowed counted offered returned discovered mended crossed shouted lifted forgot
	candle bridge orchard basket journey thunder shadow pocket meadow chimney engine island market question
	slowly suddenly perhaps always nearly together already certainly hardly everything nobody somewhere enough
	horse bread stone voice field church smoke glass road boat coat fire moon child salt sheep judge voyage cheese`

// Chapters returns chapters of nonsense. A sentence takes about four seconds, and is a paragraph of its own.
func Chapters(seed uint64, chapters, sentencesEach int) []synth.Chapter {
	random, words := rand.New(rand.NewPCG(seed, 1)), strings.Fields(vocabulary)
	all := make([]synth.Chapter, chapters)
	for i := range all {
		all[i].Title = fmt.Sprintf("Chapter %d", i+1)
		for range sentencesEach {
			var sentence []string
			for n := range 2 + random.IntN(17) {
				if n > 0 && random.IntN(9) == 0 {
					sentence[n-1] += ","
				}
				sentence = append(sentence, words[random.IntN(len(words))])
			}
			text := strings.Join(sentence, " ")
			all[i].Paragraphs = append(all[i].Paragraphs, strings.ToUpper(text[:1])+text[1:]+".")
		}
	}
	return all
}

// Sentences returns a chapter's heading and sentences.
func Sentences(chapter synth.Chapter) []string {
	return append([]string{chapter.Title}, chapter.Paragraphs...)
}

// Credits are what a narrator says that is in no book.
func Credits() []string {
	return []string{
		"This is an invented recording.", "It was made to try a program, and nobody holds any rights in it.",
		"For more information, or to volunteer, please ask at your nearest lending library.", "Read by a machine with a cold.",
	}
}

// Narrator reads in another voice and at another pace than the aligner's, with uneven pauses, over hiss and rumble.
type Narrator struct {
	// Record is given the sound as it is made, at espeak.Rate.
	Record  func([]int16) error
	samples int
	random  *rand.Rand
	rumble  int
}

// Seconds returns how much has been recorded.
func (n *Narrator) Seconds() float64 { return float64(n.samples) / espeak.Rate }

// Read returns the second at which each sentence starts.
func (n *Narrator) Read(ctx context.Context, sentences []string) (starts []float64, err error) {
	const atOnce = 40
	if n.random == nil {
		n.random = rand.New(rand.NewPCG(1, 2))
	}
	for ; len(sentences) > 0; sentences = sentences[min(atOnce, len(sentences)):] {
		voice := espeak.Voice{Name: "en-us+f3", WordsPerMinute: 140 + n.random.IntN(25)}
		sounds, err := voice.Speak(ctx, sentences[:min(atOnce, len(sentences))])
		if err != nil {
			return nil, err
		}
		for _, sound := range sounds {
			starts = append(starts, n.Seconds())
			sound = append(sound[:len(sound):len(sound)], make([]int16, espeak.Rate/4+n.random.IntN(espeak.Rate))...)
			for i, sample := range sound {
				hiss := int(n.random.Uint32()>>23) - 256
				n.rumble += (4*hiss - n.rumble) / 16
				sound[i] = int16(int(sample)*3/4 + hiss + 2*n.rumble)
			}
			if n.samples += len(sound); err == nil {
				err = n.Record(sound)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return starts, nil
}
