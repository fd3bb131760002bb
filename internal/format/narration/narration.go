// Package narration works out when each sentence of a book is read in its audiobook.
package narration

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"unicode"

	"github.com/alcove-library/alcove/internal/format/mfcc"
	"github.com/alcove-library/alcove/internal/format/prose"
	"github.com/alcove-library/alcove/internal/format/warp"
	"github.com/alcove-library/alcove/internal/platform/espeak"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// Sure is the least confidence on which a person's place may be moved.
const Sure = 0.4

// Part is one file of an audiobook.
type Part struct {
	Open    func() (*os.File, error)
	Seconds float64
	// Chapters are the seconds, within it, at which they start.
	Chapters []float64
}

// Timing is when a sentence is read, across all the parts. It is zero for one that is not.
type Timing struct {
	StartMS, EndMS int
	// Confidence is from 0 to 1.
	Confidence float64
}

// Read reports whether the narrator reads the sentence.
func (t Timing) Read() bool { return t.EndMS > 0 }

// Result is a Timing for each sentence, or else why there is none.
type Result struct {
	Timings  []Timing
	Mismatch Mismatch
}

// Task is a book and an audiobook.
type Task struct {
	Sentences []prose.Sentence
	// Language is that of the text, as espeak-ng names it.
	Language string
	Parts    []Part
	// Dir keeps the work so far. The same Task, run again with it, carries on from there.
	Dir string
	// Reached is told what share of the work is done.
	Reached func(share float64)
}

// stage reports a stage's own share as one of the whole.
func (t Task) stage(from, to float64) func(float64) {
	return func(share float64) { t.Reached(from + (to-from)*min(share, 1)) }
}

// BySpeech has espeak-ng read the text, and compares that with the narrator. It needs ffmpeg too.
// Its error is espeak.ErrNoVoice for a language that espeak-ng does not speak.
func (t Task) BySpeech(ctx context.Context) (Result, error) {
	if t.farTooShort() {
		return Result{Mismatch: TooShort}, nil
	}
	speech, err := openTrack(filepath.Join(t.Dir, "speech"))
	if err != nil {
		return Result{}, err
	}
	defer speech.file.Close()
	if err := speak(ctx, espeak.Voice{Name: t.Language}, t.Sentences, speech, t.stage(0, 0.4)); err != nil {
		return Result{}, err
	} else if speech.length == 0 {
		return Result{Mismatch: Different}, nil
	}
	return t.withRecording(ctx, t.stage(0.4, 0.85), func(recording *track) (Result, error) {
		text, sentences, err := encode(speech)
		if err != nil {
			return Result{}, err
		}
		spans, err := warp.Align(ctx, text, recording, t.stage(0.85, 1))
		if err != nil {
			return Result{}, err
		}
		timings, heard := make([]Timing, len(t.Sentences)), 0
		for i, span := range spans {
			if timings[sentences[i]], err = timingOf(span, recording); err != nil {
				return Result{}, err
			} else if span.Confidence >= Sure {
				heard += span.To - span.From
			}
		}
		return t.judge(timings, float64(heard)/float64(max(recording.length, 1))), nil
	})
}

func (t Task) withRecording(ctx context.Context, reached func(float64), use func(*track) (Result, error)) (Result, error) {
	recording, err := openTrack(filepath.Join(t.Dir, "recording"))
	if err != nil {
		return Result{}, err
	}
	defer recording.file.Close()
	if err := hear(ctx, t.Parts, recording, reached); errors.Is(err, errCutShort) {
		return Result{Mismatch: AudioMissing}, nil
	} else if err != nil {
		return Result{}, err
	}
	return use(recording)
}

// Roughly goes by the lengths of the chapters, and by the pauses if ffmpeg is there to find them.
func (t Task) Roughly(ctx context.Context) (Result, error) {
	if t.farTooShort() {
		return Result{Mismatch: TooShort}, nil
	} else if !tools.FFmpeg.Installed() {
		return t.estimate(nil), nil
	}
	return t.withRecording(ctx, t.stage(0, 1), func(recording *track) (Result, error) {
		pauses, err := pausesIn(recording)
		return t.estimate(pauses), err
	})
}

func timingOf(span warp.Span, recording *track) (Timing, error) {
	// A player that is sent to a sentence should not clip its first sound.
	const leadMS = 2 * mfcc.StepMS
	if span.To == 0 {
		return Timing{}, nil
	}
	_, times, err := recording.read(span.From, span.To)
	if err != nil {
		return Timing{}, err
	}
	// The last frame of a pause may have gone to the sentence after it.
	start := times[0]
	for i := 1; i < min(len(times), longestPause); i++ {
		if times[i]-times[i-1] > mfcc.StepMS {
			start = times[i]
		}
	}
	return Timing{max(start-leadMS, 0), max(times[len(times)-1]+mfcc.StepMS-leadMS, 1), span.Confidence}, nil
}

func milliseconds(seconds float64) int { return int(math.Round(seconds * 1000)) }

func lengthOf(parts []Part) (seconds float64) {
	for _, part := range parts {
		seconds += part.Seconds
	}
	return seconds
}

// secondsToSay is how long a narrator of the usual pace takes over a sentence and the pause after it.
func secondsToSay(text string) float64 {
	seconds := 0.5
	for _, r := range text {
		switch {
		case r >= 0x2e80 && unicode.IsLetter(r), unicode.IsDigit(r): // a syllable or more
			seconds += 0.2
		case unicode.IsLetter(r):
			seconds += 0.075
		case r == ',' || r == ';' || r == ':':
			seconds += 0.2
		}
	}
	return seconds
}

func secondsOf(sentences []prose.Sentence) (seconds float64) {
	for _, sentence := range sentences {
		seconds += secondsToSay(sentence.Text)
	}
	return seconds
}
