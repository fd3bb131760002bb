//go:build unix

package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	filmSeconds, clipSeconds = 3600, 24
	seeks                    = 9
)

// seekCase is a film that a browser with only H.264 and AAC cannot play as it is.
type seekCase struct {
	method string
	// encode makes the film's picture, and bare is what ffmpeg alone has to do to it.
	encode, bare string
}

// benchSeek times the first segment after a seek to the middle of an hour, beside ffmpeg alone.
func benchSeek(alcove, scratch string) error {
	cases := []seekCase{
		{"remux", "-c:v libx264 -preset veryfast", "-c:v copy"},
		{"transcode", "-c:v libx265 -preset ultrafast -x265-params log-level=none", "-c:v libx264 -preset veryfast -crf 22"},
	}
	fmt.Printf("One hour of 1080p with AC-3, %d cores, %s/%s, medians of %d seeks\n\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, seeks)
	for _, c := range cases {
		dir := filepath.Join(scratch, c.method)
		if err := errors.Join(c.run(alcove, dir), os.RemoveAll(dir)); err != nil {
			return err
		}
	}
	fmt.Println()
	return nil
}

func (c seekCase) run(alcove, dir string) error {
	log.Printf("Writing a film to %s…", c.method)
	film := filepath.Join(dir, "Movies", "An Invented Hour (2020).mkv")
	if err := c.writeFilm(film, filepath.Join(dir, "clip.mkv")); err != nil {
		return err
	}
	s, err := serve(alcove, filepath.Join(dir, "data"), filepath.Dir(film))
	if err != nil {
		return err
	}
	defer s.stop()
	folder, cuts, err := c.startPlaying(s)
	if err != nil {
		return err
	}

	// Each seek lands on a segment that nobody has asked for, so none comes from the cache.
	middle, _ := slices.BinarySearch(cuts, filmSeconds/2)
	var ours, bare timings
	for number := middle; number < middle+3*seeks; number += 3 {
		began := time.Now()
		if _, err := s.get(folder + strconv.Itoa(number)); err != nil {
			return err
		}
		ours = append(ours, timing{wall: time.Since(began)})
		command := ffmpeg(fmt.Sprintf("-ss %f -i", cuts[number]), film,
			fmt.Sprintf("-t %f %s -c:a aac -ac 2 -b:a 192k -f mp4 -movflags frag_keyframe+empty_moov", cuts[number+1]-cuts[number], c.bare), "-")
		command.Stdout = io.Discard
		if err := bare.add(measure(command)); err != nil {
			return err
		}
	}
	compare("seek, "+c.method, ours, "ffmpeg", bare)
	return nil
}

// writeFilm repeats one clip, as encoding a whole hour would take about as long.
func (c seekCase) writeFilm(film, clip string) error {
	if err := os.MkdirAll(filepath.Dir(film), 0o755); err != nil {
		return err
	}
	_, err := measure(ffmpeg("-f lavfi -i testsrc2=s=1920x1080:r=24 -f lavfi -i", "anoisesrc=c=pink:r=48000",
		fmt.Sprintf("-t %d %s -b:v 3M -g 48 -pix_fmt yuv420p -c:a ac3 -ac 6", clipSeconds, c.encode), clip))
	if err == nil {
		_, err = measure(ffmpeg(fmt.Sprintf("-stream_loop %d -i", filmSeconds/clipSeconds-1), clip, "-c copy", film))
	}
	return err
}

// ffmpeg splits its options at spaces, but not the names of its input and output.
func ffmpeg(before, input, after, output string) *exec.Cmd {
	command := exec.Command("ffmpeg", slices.Concat(strings.Fields("-nostdin -v error "+before), []string{input}, strings.Fields(after), []string{output})...)
	command.Stderr = os.Stderr
	return command
}

// startPlaying does what a player has done before a seek. It returns the segments' folder, and the second at which each starts.
func (c seekCase) startPlaying(s *server) (folder string, cuts []float64, err error) {
	var found struct{ Items, Files []struct{ ID string } }
	if err := s.getJSON("works?type=movie", &found); err != nil || len(found.Items) != 1 {
		return "", nil, errors.Join(errors.New("the film is not in the library"), err)
	}
	if err := s.getJSON("works/"+found.Items[0].ID, &found); err != nil {
		return "", nil, err
	}
	var plan struct{ Method, URL string }
	if err := s.getJSON("files/"+found.Files[0].ID+"/playback?supports=mp4,h264,aac", &plan); err != nil || plan.Method != c.method {
		return "", nil, errors.Join(fmt.Errorf("the plan is %q, not %q", plan.Method, c.method), err)
	}
	playlist, err := s.get(plan.URL)
	if err != nil {
		return "", nil, err
	}
	cuts = []float64{0}
	for _, length := range regexp.MustCompile(`#EXTINF:([\d.]+)`).FindAllSubmatch(playlist, -1) {
		seconds, _ := strconv.ParseFloat(string(length[1]), 64) // the pattern took only a number
		cuts = append(cuts, cuts[len(cuts)-1]+seconds)
	}
	folder = path.Dir(plan.URL) + "/"
	for _, name := range []string{"init.mp4", "0"} {
		if _, err := s.get(folder + name); err != nil {
			return "", nil, err
		}
	}
	return folder, cuts, nil
}
