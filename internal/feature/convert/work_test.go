package convert

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestAWorkersSegmentOrCopyMustBeTheOneAskedFor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "film.mp4")
	making := "-v error -f lavfi -i testsrc2=64x36:rate=5 -f lavfi -i sine=sample_rate=8000 -t 12 -c:v libx264 -preset ultrafast -g 5 -c:a aac "
	testenv.Must(t, exec.Command(testenv.Tool(t, "ffmpeg"), append(strings.Fields(making), path)...).Run())
	file, err := os.Open(path)
	testenv.Must(t, err)
	defer file.Close()
	s := &source{File: file, seconds: 12, streams: []format.Stream{{Kind: format.VideoStream}, {Kind: format.AudioStream, Index: 1}}}

	made := func(p piece, with encoder) []byte {
		var out bytes.Buffer
		testenv.Must(t, p.write(t.Context(), with, &out))
		return out.Bytes()
	}
	first := piece{source: s, recipe: recipe{height: 480, audio: noStream, burn: noStream}, indexed: true, end: 6}
	second := first
	second.start, second.end = 6, 12
	other := software()
	other.tuning = []string{"-preset", "ultrafast"}
	good := made(second, software())
	header := inMemory{bytes.NewReader(made(first, software()))}
	testenv.Must(t, second.checkMade(good, header))
	for what, err := range map[string]error{
		"an empty segment":          second.checkMade(nil, header),
		"a segment cut short":       second.checkMade(good[:len(good)-10], header),
		"another segment":           first.checkMade(good, header),
		"another encoder's segment": second.checkMade(made(second, other), header),
		"a film as a copy of sound": soundOnly.checkMade(t.Context(), file, s),
		"a copy of half a film":     Quality("480").checkMade(t.Context(), file, &source{seconds: 24, streams: s.streams}),
	} {
		if err == nil {
			t.Errorf("%s was accepted", what)
		}
	}
	testenv.Must(t, Quality("480").checkMade(t.Context(), file, s))
}
