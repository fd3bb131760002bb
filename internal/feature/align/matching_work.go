package align

import (
	"context"
	"errors"
	"slices"

	"github.com/alcove-library/alcove/internal/format/narration"
	"github.com/alcove-library/alcove/internal/format/prose"
	"github.com/alcove-library/alcove/internal/platform/espeak"
	"github.com/alcove-library/alcove/internal/platform/offload"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// Matching is a book's text, and the length of each input, which are its audiobook's files.
type Matching struct {
	Sentences []prose.Sentence
	Language  string
	Parts     []partLength
}

type partLength struct {
	Seconds  float64
	Chapters []float64
}

// Matched is the times of a Matching's sentences, and how they were found.
type Matched struct {
	narration.Result
	Method Method
}

// MatchingWork times a book's sentences in its audiobook, the best way that the installed programs allow.
func MatchingWork() offload.Kind[Matching, Matched] {
	return offload.Kind[Matching, Matched]{
		Terms: offload.Terms{Name: "alignment", Programs: []tools.Tool{tools.FFmpeg, tools.Espeak}},
		Run: func(ctx context.Context, m Matching, job offload.Job) (made Matched, err error) {
			task := narration.Task{Sentences: m.Sentences, Language: m.Language, Dir: job.Dir, Reached: job.Reached}
			for i, part := range m.Parts {
				task.Parts = append(task.Parts, narration.Part{Open: job.Inputs[i].Open, Seconds: part.Seconds, Chapters: part.Chapters})
			}
			if made.Method = BySpeech; toolCount() == allTools {
				made.Result, err = task.BySpeech(ctx)
			}
			if toolCount() < allTools || errors.Is(err, espeak.ErrNoVoice) {
				made.Method = Roughly
				made.Result, err = task.Roughly(ctx)
			}
			return made, err
		},
	}
}

// match has a worker do a task, or else does it here. workers is nil for one that must not leave.
func match(ctx context.Context, workers *offload.Pool, task narration.Task) (Matched, error) {
	work, request := MatchingWork(), Matching{Sentences: task.Sentences, Language: task.Language}
	job := offload.Job{Dir: task.Dir, Reached: task.Reached}
	for _, part := range task.Parts {
		request.Parts, job.Inputs = append(request.Parts, partLength{part.Seconds, part.Chapters}), append(job.Inputs, offload.Input{Open: part.Open})
	}
	made, done := work.Offer(ctx, workers, offload.Order[Matching, Matched]{
		Request: request, Inputs: job.Inputs, Check: request.check, Reached: func(share float64) { task.Reached(min(share, 1)) },
	})
	if done {
		return made, nil
	}
	return work.Run(ctx, request, job)
}

// check says why a worker's map cannot be stored. A rough one is refused, as the server may have the voice that it lacked.
func (m Matching) check(made Matched) error {
	const slackSeconds = 1
	var seconds float64
	for _, part := range m.Parts {
		seconds += part.Seconds
	}
	mismatches := []narration.Mismatch{narration.Different, narration.Abridged, narration.TooShort, narration.AudioMissing, narration.TextMissing}
	switch {
	case made.Method != BySpeech:
		return errors.New("it has no voice for the book's language")
	case slices.Contains(mismatches, made.Mismatch):
		return nil
	case made.Mismatch != "", len(made.Timings) != len(m.Sentences), slices.ContainsFunc(made.Timings, func(t narration.Timing) bool {
		return t.StartMS < 0 || t.EndMS < t.StartMS || float64(t.EndMS)/1000 > seconds+slackSeconds || t.Confidence < 0 || t.Confidence > 1
	}):
		return errors.New("its times are not those of this book and this recording")
	}
	return nil
}
