package narration_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/audio"
	"github.com/alcove-library/alcove/internal/format/ebook"
	"github.com/alcove-library/alcove/internal/format/narration"
	"github.com/alcove-library/alcove/internal/format/narration/narrationtest"
	"github.com/alcove-library/alcove/internal/format/prose"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/espeak"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func partAt(t *testing.T, path string) narration.Part {
	content, err := os.ReadFile(path)
	testenv.Must(t, err)
	facts, err := audio.Read(bytes.NewReader(content), int64(len(content)))
	testenv.Must(t, err)
	return narration.Part{Open: func() (*os.File, error) { return os.Open(path) }, Seconds: facts.DurationSeconds}
}

func taskOf(t *testing.T, book []byte, parts ...narration.Part) narration.Task {
	testenv.Tool(t, "ffmpeg")
	testenv.Tool(t, "espeak-ng")
	contents, err := ebook.ReadContents(bytes.NewReader(book), int64(len(book)))
	testenv.Must(t, err)
	sentences, err := prose.Read(contents)
	testenv.Must(t, err)
	return narration.Task{Sentences: sentences, Language: "en", Parts: parts, Dir: t.TempDir(), Reached: func(float64) {}}
}

func mapped(t *testing.T, task narration.Task) narration.Result {
	t.Helper()
	result, err := task.BySpeech(t.Context())
	testenv.Must(t, err)
	if result.Mismatch != "" {
		t.Fatalf("refused as %s", result.Mismatch)
	}
	return result
}

func epubOf(chapters ...synth.Chapter) []byte {
	return synth.EPUB(format.Facts{Title: "Invented", Language: "en"}, nil, chapters)
}

// recording is an invented audiobook, cut in two at no chapter's start.
type recording struct {
	parts []narration.Part
	// starts has the true times of the sentences of each passage that was read.
	starts [][]float64
}

func record(t *testing.T, passages ...[]string) (r recording) {
	testenv.Tool(t, "espeak-ng")
	var sound []int16
	narrator := narrationtest.Narrator{Record: func(more []int16) error {
		sound = append(sound, more...)
		return nil
	}}
	for _, passage := range passages {
		starts, err := narrator.Read(t.Context(), passage)
		testenv.Must(t, err)
		r.starts = append(r.starts, starts)
	}
	for i, part := range [][]int16{sound[:len(sound)*3/5], sound[len(sound)*3/5:]} {
		path := filepath.Join(t.TempDir(), fmt.Sprint(i, ".flac"))
		testenv.Must(t, os.WriteFile(path, synth.FLAC(format.Facts{}, nil, synth.PCM{SampleRate: espeak.Rate, Samples: part}), 0o600))
		r.parts = append(r.parts, partAt(t, path))
	}
	return r
}

func within(seconds float64, timings []narration.Timing, starts []float64) (met int) {
	for i, start := range starts {
		if timings[i].Confidence >= narration.Sure && math.Abs(float64(timings[i].StartMS)/1000-start) <= seconds {
			met++
		}
	}
	return met
}

func TestInventedBook(t *testing.T) {
	const each = 15
	chapters := narrationtest.Chapters(1, 5, each-1)
	r := record(t, narrationtest.Credits(), narrationtest.Sentences(chapters[0]), narrationtest.Sentences(chapters[1]),
		narrationtest.Sentences(chapters[3]), narrationtest.Sentences(chapters[4]), narrationtest.Credits())
	starts := slices.Concat(r.starts[1:5]...)

	// Each text is held against what the first has heard, which spares decoding it again.
	work := t.TempDir()
	heardAlready := func(task narration.Task) narration.Task {
		if slices.EqualFunc(task.Parts, r.parts, func(a, b narration.Part) bool { return a.Seconds == b.Seconds }) {
			task.Dir = work
			testenv.Must(t, os.RemoveAll(filepath.Join(work, "speech")))
		}
		return task
	}

	t.Run("is mapped through credits, a skipped chapter and a restart", func(t *testing.T) {
		task := heardAlready(taskOf(t, epubOf(chapters...), r.parts...))
		for _, stopAt := range []float64{0.1, 0.45} {
			ctx, stop := context.WithCancel(t.Context())
			task.Reached = func(share float64) {
				if share > stopAt {
					stop()
				}
			}
			if _, err := task.BySpeech(ctx); !errors.Is(err, context.Canceled) {
				t.Fatalf("stopped at %v, it gave %v", stopAt, err)
			}
			stop()
		}
		least := 1.0
		task.Reached = func(share float64) { least = min(least, share) }
		timings := mapped(t, task).Timings
		if least < 0.5 {
			t.Errorf("it went back to %.2f of the work", least)
		}
		if met := within(1, slices.Concat(timings[:2*each], timings[3*each:]), starts); met < len(starts)-1 {
			t.Errorf("%d of %d sentences are within a second: %v, want %v", met, len(starts), timings, starts)
		}
		if read := slices.DeleteFunc(timings[2*each:3*each], func(t narration.Timing) bool { return !t.Read() }); len(read) > 1 {
			t.Errorf("of the skipped chapter, these were found: %v", read)
		}
	})

	other := narrationtest.Chapters(2, 5, each-1)
	read := []synth.Chapter{chapters[0], chapters[1], chapters[3], chapters[4]}
	var unabridged []synth.Chapter
	for i, chapter := range read {
		unabridged = append(unabridged, synth.Chapter{Title: chapter.Title, Paragraphs: slices.Concat(
			chapter.Paragraphs[:4], other[i].Paragraphs[:4], chapter.Paragraphs[4:10], other[i].Paragraphs[4:7], chapter.Paragraphs[10:])})
	}
	cutShort := slices.Clone(r.parts)
	cutShort[0].Seconds += 30
	for name, c := range map[string]struct {
		chapters []synth.Chapter
		parts    []narration.Part
		want     narration.Mismatch
	}{
		"another book":              {other[:4], r.parts, narration.Different},
		"a fuller text":             {unabridged, r.parts, narration.Abridged},
		"its first part alone":      {read, r.parts[:1], narration.AudioMissing},
		"a part that is cut short":  {read[:1], cutShort, narration.AudioMissing},
		"a sample of the text":      {read[:1], r.parts, narration.TextMissing},
		"a text many times as long": {narrationtest.Chapters(1, 40, each), r.parts, narration.TooShort},
	} {
		t.Run("is refused with "+name, func(t *testing.T) {
			result, err := heardAlready(taskOf(t, epubOf(c.chapters...), c.parts...)).BySpeech(t.Context())
			testenv.Must(t, err)
			testenv.Equal(t, "the result", result, narration.Result{Mismatch: c.want})
		})
	}

	t.Run("is mapped roughly by chapters and pauses", func(t *testing.T) {
		task := heardAlready(taskOf(t, epubOf(read...), slices.Clone(r.parts)...))
		for _, passage := range r.starts {
			if first := task.Parts[0].Seconds; passage[0] < first {
				task.Parts[0].Chapters = append(task.Parts[0].Chapters, passage[0])
			} else {
				task.Parts[1].Chapters = append(task.Parts[1].Chapters, passage[0]-first)
			}
		}
		result, err := task.Roughly(t.Context())
		testenv.Must(t, err)
		if met := within(1, result.Timings, starts); met < len(starts)*3/4 {
			t.Errorf("%d of %d sentences are within a second: %v, want %v", met, len(starts), result.Timings, starts)
		}
	})
}
