package convert

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/semaphore"
	"pgregory.net/rapid"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestTheCacheDropsWhatWasUsedLongestAgoAndSurvivesARestart(t *testing.T) {
	dir, turns := t.TempDir(), semaphore.NewWeighted(1)
	var made string
	use := func(c *cache, keys string) {
		for _, key := range keys {
			file, err := c.get(t.Context(), string(key), turns, func(out io.Writer) error {
				made += string(key)
				_, err := out.Write(bytes.Repeat([]byte{byte(key)}, 10))
				return err
			})
			testenv.Must(t, err)
			contents, err := io.ReadAll(file)
			testenv.Must(t, errors.Join(err, file.Close()))
			testenv.Equal(t, "the piece", string(contents), strings.Repeat(string(key), 10))
		}
	}
	use(&cache{dir: dir, limit: 30}, "abcadab")
	testenv.Equal(t, "made", made, "abcdb")

	testenv.Must(t, os.WriteFile(filepath.Join(dir, unfinishedPrefix+"1"), nil, 0o600))
	restarted := &cache{dir: dir, limit: 30}
	use(restarted, "dab")
	entries, _ := os.ReadDir(dir)
	testenv.Equal(t, "made, and kept, after a restart", []any{made, len(entries)}, []any{"abcdb", 3})

	testenv.Must(t, os.RemoveAll(dir))
	use(restarted, "a")
	use(&cache{dir: dir}, "zz")
	testenv.Equal(t, "made after emptying, and with no room at all", made, "abcdbazz")
}

func TestTheFirstEncoderThatPassesItsTrialIsUsed(t *testing.T) {
	testenv.Tool(t, "ffmpeg")
	absent := encoder{name: "h264_vaapi", setUp: []string{"-vaapi_device", filepath.Join(t.TempDir(), "none")}, upload: "format=nv12,hwupload"}
	working := encoder{name: "libx264", upload: "format=nv12"}
	choose := func(e *encoders) encoder {
		e.log = slog.New(slog.DiscardHandler)
		chosen, err := e.best(t.Context())
		testenv.Must(t, err)
		return chosen
	}
	testenv.Equal(t, "with none that works", choose(&encoders{candidates: []encoder{absent}}), software())
	some := &encoders{candidates: []encoder{absent, working}}
	testenv.Equal(t, "with one", choose(some), working)
	some.giveUp(working, errors.New("invented"))
	testenv.Equal(t, "once it has failed", choose(some), software())
}

func TestCutsCoverTheWholeVideoInBoundedSteps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seconds := rapid.Float64Range(0.1, 500).Draw(t, "seconds")
		keyFrames := slices.Sorted(slices.Values(rapid.SliceOf(rapid.Float64Range(-1, 600)).Draw(t, "key frames")))
		copied := cutsAt(keyFrames, seconds)
		for _, at := range copied.times[1:copied.count()] {
			if !slices.Contains(keyFrames, at) {
				t.Fatalf("a copy is cut at %v, which is no key frame", at)
			}
		}
		encoded := copied.forEncoding()
		if encoded.times[0] != 0 || encoded.times[encoded.count()] != seconds || !slices.IsSorted(encoded.times) || encoded.longest() > 2*segmentSeconds {
			t.Fatalf("cut at %v", encoded.times)
		}
	})
}
