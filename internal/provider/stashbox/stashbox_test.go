package stashbox

import (
	"encoding/json"
	"fmt"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func encode(t *testing.T, arguments string) *os.File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "clip.mkv")
	if said, err := exec.CommandContext(t.Context(), "ffmpeg", append(strings.Fields("-v error -f lavfi -i "+arguments), path)...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

func TestTheSpriteHasItsFramesInOrderFromFivePercent(t *testing.T) {
	t.Parallel()
	// Frame n of 250 has the grey n, so each cell says when it was taken.
	sheet, err := sprite(t.Context(), encode(t, "color=size=64x36:rate=10:duration=25,format=gbrp,geq=r=N:g=N:b=N -c:v ffv1"), 25)
	if err != nil {
		t.Fatal(err)
	}
	testenv.Equal(t, "its size", sheet.Rect.Max.String(), "(800,450)")
	for i := range 25 {
		got, want := color.GrayModel.Convert(sheet.At(i%5*160+80, i/5*90+45)).(color.Gray).Y, 13+9*i
		if off := int(got) - want; off < -1 || off > 1 {
			t.Errorf("cell %d is of frame %d, want %d", i, got, want)
		}
	}
}

func TestAPHashSurvivesAnotherEncodingAndTellsVideosApart(t *testing.T) {
	t.Parallel()
	hash := func(arguments string) Fingerprint {
		hash, err := Compute(t.Context(), PHash, encode(t, arguments), 0, 5)
		if err != nil {
			t.Fatal(err)
		}
		return Fingerprint{PHash, hash}
	}
	const scenes = "color=size=64x36:rate=10:duration=5,geq=lum='mod(N*N*%d+X*Y/9,256)':cb=128:cr=128"
	original := hash(fmt.Sprintf(scenes, 7) + " -c:v ffv1")
	testenv.Equal(t, "a larger, lossy copy", original.Matches(hash(fmt.Sprintf(scenes, 7)+" -vf scale=128:72 -c:v mpeg4 -q:v 4")), true)
	testenv.Equal(t, "another video", original.Matches(hash(fmt.Sprintf(scenes, 11)+" -c:v ffv1")), false)
}

func FuzzAReplyGivesOnlyUsableScenes(f *testing.F) {
	f.Add(`{"data":{"found":[null,{"id":"a","title":" A\u0000 ","release_date":"2020-02-30","duration":-1,"studio":null,"performers":[{"performer":null}]},{"id":"a"}]}}`)
	f.Add(`{"data":{"found":[{"id":"b","release_date":"20","images":[{"url":"x","width":1}],"tags":[{"name":""}]}]}}`)
	f.Fuzz(func(t *testing.T, body string) {
		var answer reply[[]*scene]
		if json.Unmarshal([]byte(body), &answer) != nil || answer.Check() != nil {
			return
		}
		seen := map[string]bool{"": true}
		for _, s := range tidy(answer.Data["found"]) {
			if seen[s.ID] || s.Seconds < 0 || strings.ContainsAny(s.Title, "\x00\n") || (s.Date != "" && len(s.Date) < 4) {
				t.Errorf("got %+v", s)
			}
			seen[s.ID] = true
		}
	})
}
