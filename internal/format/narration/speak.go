package narration

import (
	"context"

	"github.com/alcove-library/alcove/internal/format/mfcc"
	"github.com/alcove-library/alcove/internal/format/prose"
	"github.com/alcove-library/alcove/internal/format/warp"
	"github.com/alcove-library/alcove/internal/platform/espeak"
)

// speak adds the sentences to a track, from where an earlier run stopped.
func speak(ctx context.Context, voice espeak.Voice, sentences []prose.Sentence, into *track, reached func(share float64)) (err error) {
	const batchSeconds = 150
	next := 0
	if into.length > 0 {
		if next, err = into.label(into.length - 1); err != nil {
			return err
		}
		next++
	}
	analyser, left := mfcc.NewAnalyser(), secondsOf(sentences[min(next, len(sentences)):])
	for next < len(sentences) {
		var batch []string
		// A short remainder goes with the batch before it, as it could not be measured against its own means.
		for seconds := 0.0; next+len(batch) < len(sentences) && (seconds < batchSeconds || left < batchSeconds/3); {
			text := sentences[next+len(batch)].Text
			batch, seconds, left = append(batch, text), seconds+secondsToSay(text), left-secondsToSay(text)
		}
		sounds, err := voice.Speak(ctx, batch)
		if err != nil {
			return err
		}
		var spectra []mfcc.Spectrum
		var labels []int
		for _, sound := range sounds {
			sound = mfcc.Halve(sound)
			spectra = analyser.Append(spectra, sound, len(sound)/mfcc.Step+longestPause-1)
			for len(labels) < len(spectra) {
				labels = append(labels, next)
			}
			next++
		}
		if err := into.add(spectra, func(i int) int { return labels[i] }); err != nil {
			return err
		}
		reached(float64(next) / float64(len(sentences)))
	}
	return nil
}

// encode returns a track of speech as warp takes it, and which sentence each of its sentences is.
func encode(speech *track) (text warp.Text, sentences []int, err error) {
	const samples = 6000
	var sample []mfcc.Frame
	seen := 0
	err = speech.each(func(frame *mfcc.Frame, _ int) {
		if seen++; seen*samples > len(sample)*speech.length {
			sample = append(sample, *frame)
		}
	})
	if err != nil {
		return text, nil, err
	}
	text = warp.Text{Book: warp.Train(sample), Codes: make([]byte, 0, speech.length)}
	err = speech.each(func(frame *mfcc.Frame, sentence int) {
		code := text.Book.Code(frame)
		if len(sentences) == 0 || sentence != sentences[len(sentences)-1] {
			// Doubling the first frame makes every sentence long enough.
			sentences, text.Starts, text.Codes = append(sentences, sentence), append(text.Starts, len(text.Codes)), append(text.Codes, code)
		}
		text.Codes = append(text.Codes, code)
	})
	text.Starts = append(text.Starts, len(text.Codes))
	return text, sentences, err
}
