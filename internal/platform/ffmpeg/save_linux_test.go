package ffmpeg_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func silence(t *testing.T) *os.File {
	path := filepath.Join(t.TempDir(), "silence.wav")
	if err := exec.Command(testenv.Tool(t, "ffmpeg"), "-f", "lavfi", "-i", "anullsrc", "-t", "2", path).Run(); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

func TestSavingToAFullDiskSaysSo(t *testing.T) {
	if err := (ffmpeg.Input{File: silence(t)}).Save(t.Context(), "/dev/full", []string{"-f", "mp4"}, func(float64) {}); !errors.Is(err, ffmpeg.ErrNoRoom) {
		t.Errorf("got %v", err)
	}
}

func TestSavingRunsAtTheLowestPriorityUntilStopped(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	niceness := ""
	endless := []string{"-af", "apad,arealtime", "-f", "wav"}
	err := ffmpeg.Input{File: silence(t)}.Save(ctx, filepath.Join(t.TempDir(), "out"), endless, func(seconds float64) {
		if seconds < 0.5 {
			return
		}
		processes, _ := filepath.Glob("/proc/[0-9]*/stat")
		for _, process := range processes {
			stat, _ := os.ReadFile(process)
			if fields := strings.Fields(string(stat)); len(fields) > 18 && fields[3] == strconv.Itoa(os.Getpid()) && fields[4] == fields[0] {
				niceness = fields[18]
			}
		}
		stop()
	})
	if niceness != "19" || !errors.Is(err, context.Canceled) {
		t.Errorf("it ran at %q, and ended with %v", niceness, err)
	}
}
