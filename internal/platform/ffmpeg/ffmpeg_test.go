//go:build unix

package ffmpeg

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/jpeg"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// redThenBlue is four seconds of each colour, with a key frame every two.
const redThenBlue = "color=red:64x36:5:4[a];color=blue:64x36:5:4[b];[a][b]concat"

// encode has ffmpeg make a file from a filter graph, and returns its path.
func encode(t *testing.T, name, graph string) string {
	t.Helper()
	testenv.Tool(t, "ffprobe")
	path := filepath.Join(t.TempDir(), name)
	command := exec.Command(testenv.Tool(t, "ffmpeg"), "-v", "error", "-filter_complex", graph,
		"-c:v", "mpeg4", "-g", "10", "-sc_threshold", "1000000000", path)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return path
}

func open(t *testing.T, path string) *os.File {
	t.Helper()
	file, err := os.Open(path)
	testenv.Must(t, err)
	t.Cleanup(func() { file.Close() })
	return file
}

func frameAt(t *testing.T, file *os.File, second float64) image.Image {
	t.Helper()
	encoded, err := Frame(t.Context(), file, second, 1920, "")
	testenv.Must(t, err)
	picture, err := jpeg.Decode(bytes.NewReader(encoded))
	testenv.Must(t, err)
	return picture
}

func isRed(picture image.Image) bool {
	r, _, b, _ := picture.At(5, 5).RGBA()
	return r > b
}

func TestFrameIsTheKeyFrameBeforeTheTime(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"film.mp4", "film.mkv"} {
		file := open(t, encode(t, name, redThenBlue))
		for second, red := range map[float64]bool{0: true, 3.9: true, 5: false, 240: false} {
			if isRed(frameAt(t, file, second)) != red {
				t.Errorf("%s at %v s has the wrong colour", name, second)
			}
		}
	}
}

func TestFrameHasSquarePixelsAndAWidthLimit(t *testing.T) {
	t.Parallel()
	for graph, want := range map[string]image.Point{
		"color=red:64x64:1:1,setsar=2": {128, 64},
		"color=red:3840x400:1:1":       {1920, 200},
	} {
		testenv.Equal(t, graph, frameAt(t, open(t, encode(t, "film.mkv", graph)), 0).Bounds().Size(), want)
	}
}

func TestOddFileNamesStayFileNames(t *testing.T) {
	path := encode(t, "film.mkv", redThenBlue)
	t.Chdir(t.TempDir())
	for _, name := range []string{"-version", "pipe:0", "concat:a|b", "http:film.mkv", "frame%03d.png", "line\nbreak $(x) 'q'.mkv"} {
		testenv.Must(t, os.Link(path, name))
		file := open(t, name)
		description, err := Probe(t.Context(), file)
		testenv.Must(t, err)
		testenv.Equal(t, name+" is probed", strings.Contains(string(description), `"codec_name": "mpeg4"`), true)
		testenv.Equal(t, name+" gives a frame", isRed(frameAt(t, file, 0)), true)
	}
}

func TestTheOpenFileIsReadThoughItsNameIsTaken(t *testing.T) {
	t.Parallel()
	path := encode(t, "film.mkv", redThenBlue)
	file := open(t, path)
	testenv.Must(t, os.Rename(encode(t, "other.mkv", "color=blue:64x36:1:1"), path))
	testenv.Equal(t, "red", isRed(frameAt(t, file, 0)), true)
}

func TestPlaylistsAndRubbishAreRefused(t *testing.T) {
	t.Parallel()
	other := encode(t, "private.ts", "color=red:64x36:25:1")
	for name, contents := range map[string]string{
		"hls.m3u8":   "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n" + other + "\n#EXT-X-ENDLIST\n",
		"concat.mkv": "ffconcat version 1.0\nfile private.ts\n",
		"text.mkv":   "Dear diary.",
		"empty.mkv":  "",
	} {
		path := filepath.Join(filepath.Dir(other), name)
		testenv.Must(t, os.WriteFile(path, []byte(contents), 0o600))
		_, probeErr := Probe(t.Context(), open(t, path))
		_, frameErr := Frame(t.Context(), open(t, path), 0, 1920, "")
		for _, err := range []error{probeErr, frameErr} {
			if !errors.Is(err, ErrRefused) || strings.Contains(err.Error(), "/dev/fd") {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestSoundAloneHasNoFrame(t *testing.T) {
	t.Parallel()
	if _, err := Frame(t.Context(), open(t, encode(t, "song.wav", "sine=d=1")), 0, 1920, ""); !errors.Is(err, ErrRefused) {
		t.Errorf("got %v", err)
	}
}

func TestTroubleWithTheProgramIsNotBlamedOnTheFile(t *testing.T) {
	file, dir := open(t, "ffmpeg.go"), t.TempDir()
	t.Setenv("PATH", dir)
	if _, err := Probe(t.Context(), file); !errors.Is(err, tools.ErrMissing) {
		t.Errorf("missing: %v", err)
	}

	// This stands for an ffprobe that the system kills for its memory.
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "ffprobe"), []byte("#!/bin/sh\nkill -9 $$\n"), 0o755))
	if _, err := Probe(t.Context(), file); err == nil || errors.Is(err, ErrRefused) {
		t.Errorf("killed: %v", err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Probe(ctx, file); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
