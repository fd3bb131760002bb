package convert_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/convert"
)

const (
	pattern = "-f lavfi -i testsrc2=160x90:rate=24000/1001 "
	tone    = "-f lavfi -i sine=440:sample_rate=48000 "
	h264    = " -c:v libx264 -preset veryfast -g 60 -bf 2 -pix_fmt yuv420p "
	// chromium is what a browser without licensed codecs can play.
	chromium = "mp4,mkv,webm,h264,vp9,aac,opus"
	// lead is where the clock of every stream starts.
	lead = 10.0
)

// film encodes a film, and returns its file.
func film(a *apptest.Alcove, name, arguments string) shelf.File {
	a.Encode("Movies/"+name, arguments)
	a.Scan()
	title, _, _ := strings.Cut(name, " (")
	return a.Find("movie", title).Files[0]
}

func planOf(a *apptest.Alcove, file shelf.File, query string) convert.PlaybackPlan {
	return apptest.Get[convert.PlaybackPlan](a.Client, fmt.Sprintf("files/%s/playback?%s", file.ID, query))
}

func fetch(a *apptest.Alcove, url string) []byte {
	return []byte(a.Expect(http.StatusOK, http.MethodGet, "/"+url, nil))
}

// segmentsOf returns the address of a stream's header, and then of each segment with its length.
func segmentsOf(a *apptest.Alcove, plan convert.PlaybackPlan) (header string, urls []string, seconds []float64) {
	for _, match := range regexp.MustCompile(`#EXTINF:([\d.]+),\n(\d+)`).FindAllStringSubmatch(string(fetch(a, plan.URL)), -1) {
		length, _ := strconv.ParseFloat(match[1], 64)
		urls, seconds = append(urls, path.Join(path.Dir(plan.URL), match[2])), append(seconds, length)
	}
	return path.Join(path.Dir(plan.URL), "init.mp4"), urls, seconds
}

// saved writes pieces to one file.
func saved(t *testing.T, pieces ...[]byte) string {
	file := filepath.Join(t.TempDir(), "joined.mp4")
	apptest.Must(t, os.WriteFile(file, slices.Concat(pieces...), 0o600))
	return file
}

func output(t *testing.T, program, file, arguments string) []byte {
	t.Helper()
	var said bytes.Buffer
	command := exec.Command(program, append([]string{"-v", "error", "-i", file}, strings.Fields(arguments)...)...)
	command.Stderr = &said
	printed, err := command.Output()
	if err != nil || said.Len() > 0 {
		t.Fatalf("%s %s: %v: %.400s", program, arguments, err, &said)
	}
	return printed
}

// timesOf returns when each packet of a stream, v or a, is presented, in order.
func timesOf(t *testing.T, file, stream string) (times []float64) {
	for _, field := range strings.Fields(string(output(t, "ffprobe", file, "-select_streams "+stream+":0 -show_entries packet=pts_time -of default=nw=1:nk=1"))) {
		at, err := strconv.ParseFloat(field, 64)
		apptest.Must(t, err)
		times = append(times, at)
	}
	slices.Sort(times)
	return times
}

func samplesOf(t *testing.T, file string) []float32 {
	raw := output(t, "ffmpeg", file, "-map 0:a:0 -ac 1 -f f32le -")
	samples := make([]float32, len(raw)/4)
	apptest.Must(t, binary.Read(bytes.NewReader(raw), binary.LittleEndian, samples))
	return samples
}

// roughness is the largest second difference, which a click raises far above that of a steady tone.
func roughness(samples []float32) (worst float64) {
	for i := 2; i < len(samples); i++ {
		worst = max(worst, math.Abs(float64(samples[i]-2*samples[i-1]+samples[i-2])))
	}
	return worst
}

// colourOf returns the average colour of part of a file's last picture.
func colourOf(t *testing.T, file, crop string) (rgb [3]int) {
	pixels := output(t, "ffmpeg", file, "-an -vf crop="+crop+",scale=1:1:flags=area -fps_mode passthrough -pix_fmt rgb24 -f rawvideo -")
	for i, level := range pixels[len(pixels)-3:] {
		rgb[i] = int(level)
	}
	return rgb
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if math.Abs(got-want) > within {
		t.Errorf("%s: got %.4f, want %.4f within %g", what, got, want, within)
	}
}
