package avtest

import (
	"bytes"
	"flag"
	"image"
	"image/jpeg"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// Chapters is an ffmpeg metadata file with marks at 0 and 1.5 seconds.
const Chapters = `;FFMETADATA1
[CHAPTER]
TIMEBASE=1/1000
START=0
END=1500
title=Départ
[CHAPTER]
TIMEBASE=1/1000
START=1500
END=3000
title=到着
`

// Picture returns a square JPEG.
func Picture(t testing.TB, side int) []byte {
	t.Helper()
	var picture bytes.Buffer
	if err := jpeg.Encode(&picture, image.NewGray(image.Rect(0, 0, side, side)), nil); err != nil {
		t.Fatal(err)
	}
	return picture.Bytes()
}

// CoverSide is the size of the cover.jpg that Encode offers.
const CoverSide = 32

// Encode runs ffmpeg and returns the path of the file it wrote. Arguments are
// split at spaces, and "~" stands for a space within one. They can name
// cover.jpg, chapters.txt and lines.srt.
func Encode(t testing.TB, name, arguments string) string {
	t.Helper()
	folder := t.TempDir()
	for input, content := range map[string][]byte{
		"cover.jpg":    Picture(t, CoverSide),
		"chapters.txt": []byte(Chapters),
		"lines.srt":    []byte("1\n00:00:00,500 --> 00:00:02,000\nHello\n"),
	} {
		if err := os.WriteFile(filepath.Join(folder, input), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	words := []string{"-v", "error"}
	for word := range strings.FieldsSeq(arguments) {
		words = append(words, strings.ReplaceAll(word, "~", " "))
	}
	command := exec.CommandContext(t.Context(), testenv.Tool(t, "ffmpeg"), append(words, name)...)
	command.Dir = folder
	if output, err := command.CombinedOutput(); bytes.Contains(output, []byte("Unknown encoder")) {
		t.Skipf("skipped: %s", output)
	} else if err != nil {
		t.Fatalf("ffmpeg %s: %v\n%s", arguments, err, output)
	}
	return filepath.Join(folder, name)
}

// Probe returns ffprobe's report on a file.
func Probe(t testing.TB, name string) []byte {
	t.Helper()
	report, err := exec.CommandContext(t.Context(), testenv.Tool(t, "ffprobe"),
		"-v", "error", "-show_format", "-show_streams", "-show_chapters", "-of", "json", name).Output()
	if err != nil {
		t.Fatalf("ffprobe: %v", err)
	}
	return report
}

// CanSeed reports whether a fuzzer is running and has ffmpeg to make its seeds.
// Ordinary runs skip those seeds, which other tests read anyway.
func CanSeed() bool {
	_, err := exec.LookPath("ffmpeg")
	return err == nil && flag.Lookup("test.fuzz").Value.String() != "" && flag.Lookup("test.fuzzworker").Value.String() != "true"
}
