package demo

import (
	"bytes"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/ebook"
	"github.com/alcove-library/alcove/internal/format/mfcc"
	"github.com/alcove-library/alcove/internal/format/prose"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/espeak"
)

const narrationRate = espeak.Rate / 2

// narrated returns a part of an audiobook in which the chapters are read, by espeak-ng if it works, and else hummed.
func narrated(ctx context.Context, facts format.Facts, chapters []synth.Chapter) ([]byte, error) {
	epub := synth.EPUB(facts, nil, chapters)
	book, err := ebook.ReadContents(bytes.NewReader(epub), int64(len(epub)))
	if err != nil {
		return nil, err
	}
	sentences, err := prose.Read(book)
	if err != nil {
		return nil, err
	}
	texts := make([]string, len(sentences))
	for i, sentence := range sentences {
		texts[i] = sentence.Text
	}
	voices, unspoken := espeak.Voice{Name: "en-us+f3", WordsPerMinute: 170}.Speak(ctx, texts)
	sound, pause := synth.PCM{SampleRate: narrationRate}, make([]int16, narrationRate*6/10)
	facts.Chapters = slices.Clone(facts.Chapters)
	for i, sentence := range sentences {
		if sentence.From == 0 {
			facts.Chapters[sentence.Section].StartSeconds = sound.Seconds()
		}
		if unspoken == nil {
			sound.Samples = append(sound.Samples, mfcc.Halve(voices[i])...)
		} else {
			sound.Samples = hum(sound.Samples, sentence.Text)
		}
		sound.Samples = append(sound.Samples, pause...)
	}
	return synth.MP4(facts, nil, synth.Movie{Sound: sound}), ctx.Err()
}

// hum appends a soft note for each word, as long as the word would take to say.
func hum(samples []int16, sentence string) []int16 {
	scale := []float64{196, 220, 247, 294, 330}
	for word := range strings.FieldsSeq(sentence) {
		length, turn := narrationRate*(1+len(word))/17, 2*math.Pi*scale[seedOf(word)%uint64(len(scale))]/narrationRate
		for i := range length {
			swell := float64(i) / float64(length)
			samples = append(samples, int16(16000*swell*(1-swell)*math.Sin(turn*float64(i))))
		}
	}
	return samples
}
