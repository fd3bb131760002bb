package apptest

import (
	"crypto/rand"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// By credits people in one role.
func By(role format.Role, names ...string) (credits []format.Credit) {
	for _, name := range names {
		if name != "" {
			credits = append(credits, format.Credit{Role: role, Name: name})
		}
	}
	return credits
}

// Song returns the tags of a track. A number of 0 is left out.
func Song(artist, album string, number int, title string) format.Facts {
	tags := format.Facts{Title: title, Album: album, Credits: By(format.Artist, artist)}
	if number > 0 {
		tags.Position = new(float64(number))
	}
	return tags
}

// MP3 returns ten seconds of audio. Like every file made here, it is unlike any other.
func MP3(tags format.Facts) []byte {
	file := synth.MP3(tags, nil, 10)
	_, _ = rand.Read(file[len(file)-8:]) // the last frame's padding
	return file
}

// FLAC returns ten seconds of audio.
func FLAC(tags format.Facts) []byte { return synth.FLAC(tags, nil, hum(10)) }

// Film returns ten seconds of video.
func Film(tags format.Facts) []byte {
	movie := synth.Still(synth.Plain(32, 18, color.RGBA{R: 200, G: 40, B: 40, A: 255}), 10)
	movie.Sound = hum(10)
	return synth.MP4(tags, nil, movie)
}

func hum(seconds int) synth.PCM {
	const rate = 8000
	sound := synth.PCM{SampleRate: rate, Samples: make([]int16, seconds*rate)}
	for i, b := range []byte(rand.Text()) {
		sound.Samples[len(sound.Samples)-1-i] = int16(b)
	}
	return sound
}

// Book returns an EPUB.
func Book(tags format.Facts, cover []byte) []byte {
	return synth.EPUB(tags, cover, []synth.Chapter{{Title: "One", Paragraphs: []string{rand.Text()}}})
}

// Novel returns an EPUB with no cover.
func Novel(author, title string) []byte {
	return Book(format.Facts{Title: title, Credits: By(format.Author, author)}, nil)
}

// Comic returns a CBZ of four pages.
func Comic(tags format.Facts) []byte {
	page := append(Picture(color.RGBA{B: 200, A: 255}), rand.Text()...)
	return synth.CBZ(tags, [][]byte{page, page, page, page})
}

// Picture returns a JPEG of one colour, 60 by 90 pixels.
func Picture(fill color.Color) []byte { return synth.JPEG(60, 90, fill) }

// Encode has ffmpeg write a file in Media. The arguments are split at spaces, and
// may name other files in the same folder. It skips the test without ffmpeg.
func (a *Alcove) Encode(path, arguments string) {
	a.t.Helper()
	path = a.Path(path)
	Must(a.t, os.MkdirAll(filepath.Dir(path), 0o755))
	command := exec.Command(testenv.Tool(a.t, "ffmpeg"), append(strings.Fields("-v error -y "+arguments), path)...)
	command.Dir = filepath.Dir(path)
	if said, err := command.CombinedOutput(); err != nil {
		a.t.Fatalf("ffmpeg %s: %v: %s", arguments, err, said)
	}
}
