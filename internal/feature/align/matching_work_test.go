package align

import (
	"testing"

	"github.com/alcove-library/alcove/internal/format/narration"
	"github.com/alcove-library/alcove/internal/format/prose"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestAWorkersMapMustFitTheBookAndTheRecording(t *testing.T) {
	asked := Matching{Sentences: make([]prose.Sentence, 1), Parts: []partLength{{Seconds: 4}, {Seconds: 6}}}
	timed := func(timings ...narration.Timing) Matched {
		return Matched{narration.Result{Timings: timings}, BySpeech}
	}
	testenv.Must(t, asked.check(timed(narration.Timing{StartMS: 10, EndMS: 9000, Confidence: 1})))
	testenv.Must(t, asked.check(Matched{narration.Result{Mismatch: narration.Abridged}, BySpeech}))
	for what, made := range map[string]Matched{
		"no times":                timed(),
		"a time past the end":     timed(narration.Timing{EndMS: 20_000}),
		"an end before its start": timed(narration.Timing{StartMS: 20, EndMS: 10}),
		"an unknown mismatch":     {narration.Result{Mismatch: "other"}, BySpeech},
		"a rough map":             {timed(narration.Timing{}).Result, Roughly},
	} {
		if asked.check(made) == nil {
			t.Errorf("%s was accepted", what)
		}
	}
}
