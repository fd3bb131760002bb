// Package avtest holds the checks that the tests of the audio and video readers share.
package avtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"image"
	_ "image/jpeg" // Covers are checked by decoding their headers.
	_ "image/png"
	"io"
	"math"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// Reader is the pair of functions under test.
type Reader struct {
	Read  func(io.ReaderAt, int64) (format.Facts, error)
	Cover func(io.ReaderAt, int64) ([]byte, error)
}

// MustRead returns the facts of a file that is expected to be readable.
func (r Reader) MustRead(t testing.TB, file []byte) format.Facts {
	t.Helper()
	facts, err := r.Read(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatalf("Read: %v", err)
	}
	return facts
}

// CheckSamples compares the third-party samples of the given kinds with their expected answers.
func (r Reader) CheckSamples(t *testing.T, kinds ...string) {
	checked := 0
	for line := range bytes.Lines(Load(t, testenv.Shared(t, "samples", "expected.jsonl"))) {
		var sample struct {
			Path, Kind string
			Expect     map[string]any
		}
		if err := json.Unmarshal(line, &sample); err != nil {
			t.Fatal(err)
		}
		if slices.Contains(kinds, sample.Kind) {
			checked++
			t.Run(path.Base(sample.Path), func(t *testing.T) {
				r.checkSample(t, Load(t, testenv.Shared(t, "samples", sample.Path)), sample.Expect)
			})
		}
	}
	if checked == 0 {
		t.Errorf("there are no samples of %v", kinds)
	}
}

func (r Reader) checkSample(t *testing.T, file []byte, expect map[string]any) {
	facts := r.MustRead(t, file)
	var got map[string]any
	encoded, err := json.Marshal(map[string]any{
		"title": facts.Title, "album": facts.Album, "series": facts.Series, "creators": facts.Names(format.Artist),
		"album_artist": strings.Join(facts.Names(format.AlbumArtist), "; "), "position": facts.Position,
		"disc": facts.Disc, "year": facts.Year, "language": facts.Language, "chapters": len(facts.Chapters),
		"has_cover": facts.HasCover, "width": facts.Width, "height": facts.Height,
	})
	if err = errors.Join(err, json.Unmarshal(encoded, &got)); err != nil {
		t.Fatal(err)
	}
	for key, want := range expect {
		if key == "duration_seconds" {
			if seconds, _ := want.(float64); math.Abs(facts.DurationSeconds-seconds) > 1 {
				t.Errorf("duration = %v, want %v", facts.DurationSeconds, want)
			}
		} else if !reflect.DeepEqual(got[key], want) {
			t.Errorf("%s = %#v, want %#v", key, got[key], want)
		}
	}
	cover, err := r.Cover(bytes.NewReader(file), int64(len(file)))
	if !facts.HasCover {
		if !errors.Is(err, format.ErrNoCover) {
			t.Errorf("Cover: %v, want ErrNoCover", err)
		}
	} else if _, _, decodeErr := image.DecodeConfig(bytes.NewReader(cover)); decodeErr != nil {
		t.Errorf("Cover: %v, and decoding it: %v", err, decodeErr)
	}
}

// Load returns the contents of a file.
func Load(t testing.TB, name string) []byte {
	t.Helper()
	file, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return file
}
