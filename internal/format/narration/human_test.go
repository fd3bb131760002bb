package narration_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/narration"
	"github.com/alcove-library/alcove/internal/format/prose"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// sonnet returns an EPUB whose one page is a sonnet's.
func sonnet(t *testing.T, number int) []byte {
	page, err := os.ReadFile(testenv.Shared(t, "samples", "alignment", "aeneas", fmt.Sprintf("p%03d.xhtml", number)))
	testenv.Must(t, err)
	return rezip(t, synth.EPUB(format.Facts{Title: "Sonnet", Language: "en"}, nil, nil), func(name string, content []byte) []byte {
		if name == "EPUB/chapter1.xhtml" {
			return page
		}
		return content
	})
}

func sonnetReading(t *testing.T, number int) narration.Part {
	return partAt(t, testenv.Shared(t, "samples", "alignment", "aeneas", fmt.Sprintf("p%03d.mp3", number)))
}

// rezip leaves out the entries for which change gives nil.
func rezip(t *testing.T, book []byte, change func(name string, content []byte) []byte) []byte {
	from, err := zip.NewReader(bytes.NewReader(book), int64(len(book)))
	testenv.Must(t, err)
	var out bytes.Buffer
	to := zip.NewWriter(&out)
	for _, entry := range from.File {
		if entry.FileInfo().IsDir() {
			continue
		}
		content, err := fs.ReadFile(from, entry.Name)
		testenv.Must(t, err)
		if content = change(entry.Name, content); content != nil {
			w, err := to.Create(entry.Name)
			testenv.Must(t, err)
			_, err = io.Copy(w, bytes.NewReader(content))
			testenv.Must(t, err)
		}
	}
	testenv.Must(t, to.Close())
	return out.Bytes()
}

func TestHumanReadingsMeetTheirReferenceStarts(t *testing.T) {
	met, starts := 0, 0
	check := func(task narration.Task, result narration.Result, opening string, want float64) {
		at := slices.IndexFunc(task.Sentences, func(s prose.Sentence) bool { return strings.HasPrefix(s.Text, opening) })
		timing := result.Timings[at]
		t.Logf("%-12.12s at %6.2f, reference %6.2f, confidence %.2f", opening, float64(timing.StartMS)/1000, want, timing.Confidence)
		if starts++; timing.Confidence >= narration.Sure && math.Abs(float64(timing.StartMS)/1000-want) <= 1 {
			met++
		}
	}

	var reference struct{ Fragments []struct{ Begin string } }
	written, err := os.ReadFile(testenv.Shared(t, "samples", "alignment", "aeneas", "sonnet001.json"))
	testenv.Must(t, err)
	testenv.Must(t, json.Unmarshal(written, &reference))
	task := taskOf(t, sonnet(t, 1), sonnetReading(t, 1))
	result := mapped(t, task)
	testenv.Equal(t, "lines", len(task.Sentences), len(reference.Fragments))
	for i, fragment := range reference.Fragments {
		begin, err := strconv.ParseFloat(fragment.Begin, 64)
		testenv.Must(t, err)
		check(task, result, task.Sentences[i].Text, begin)
	}

	book, err := os.ReadFile(testenv.Shared(t, "samples", "alignment", "epub-tests", "mol-timing-synchronization_multiple_audio.epub"))
	testenv.Must(t, err)
	dir := t.TempDir()
	book = rezip(t, book, func(name string, content []byte) []byte {
		switch filepath.Ext(name) {
		case ".mp3":
			testenv.Must(t, os.WriteFile(filepath.Join(dir, filepath.Base(name)), content, 0o600))
			return nil
		case ".smil":
			return nil
		}
		return regexp.MustCompile(` media-overlay="[^"]*"`).ReplaceAll(content, nil)
	})
	task = taskOf(t, book, partAt(t, filepath.Join(dir, "mobydick_1.mp3")), partAt(t, filepath.Join(dir, "mobydick_2.mp3")))
	result = mapped(t, task)
	check(task, result, "Call me", 29.268)
	check(task, result, "It is a way", 44.783)
	check(task, result, "Whenever I find", 50.450)
	check(task, result, "With a philosophical", task.Parts[0].Seconds)
	for i, sentence := range task.Sentences {
		if sentence.Section == 0 && result.Timings[i].Confidence >= narration.Sure {
			t.Errorf("%q is not read, but was found at %+v", sentence.Text, result.Timings[i])
		}
	}
	if starts != 19 || met < 18 {
		t.Errorf("%d of %d starts were met within a second", met, starts)
	}
}

func TestEachSonnetIsRefusedAgainstTheOthersReadings(t *testing.T) {
	for text := 1; text <= 3; text++ {
		for reading := 1; reading <= 3; reading++ {
			if text == 1 && reading == 1 {
				continue // the test above maps it
			}
			result, err := taskOf(t, sonnet(t, text), sonnetReading(t, reading)).BySpeech(t.Context())
			testenv.Must(t, err)
			want := narration.Different
			if text == reading {
				want = ""
			}
			testenv.Equal(t, fmt.Sprintf("sonnet %d against reading %d", text, reading), result.Mismatch, want)
		}
	}
}
