// Package synth writes small, valid, ordinary media files, for the demo, for
// tests and for generated libraries.
//
// Each writer takes the format.Facts to record as tags, and passes over those
// that its format has no usual place for. The same arguments always give the
// same bytes. Everything happens in memory, so no writer can fail.
package synth

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math"
)

// PCM is sound in one channel.
type PCM struct {
	SampleRate int
	Samples    []int16
}

// Seconds returns how long the sound lasts.
func (p PCM) Seconds() float64 {
	if p.SampleRate == 0 {
		return 0
	}
	return float64(len(p.Samples)) / float64(p.SampleRate)
}

// Movie is a run of shots over sound. Without shots it is sound alone, as in an
// M4A or M4B file; without sound it is silent.
type Movie struct {
	// Width and Height are the frame's size in pixels, rounded up to even numbers.
	Width, Height int
	Shots         []Shot
	Sound         PCM
}

// Shot shows one picture. The camera pans across a picture wider than the frame.
type Shot struct {
	Picture image.Image
	Seconds float64
}

// Tone returns a quiet sine wave. It is sampled at 8 kHz, to keep files small,
// unless the pitch needs more.
func Tone(seconds, hertz float64) PCM {
	rate := 8000
	if hertz > 3000 {
		rate = 48000
	}
	samples := make([]int16, max(0, int(math.Round(seconds*float64(rate)))))
	for i := range samples {
		samples[i] = int16(2000 * math.Sin(2*math.Pi*hertz*float64(i)/float64(rate)))
	}
	return PCM{SampleRate: rate, Samples: samples}
}

// Still returns a movie of one unmoving picture over a quiet tone.
func Still(picture image.Image, seconds float64) Movie {
	size := picture.Bounds().Size()
	return Movie{Width: size.X, Height: size.Y, Shots: []Shot{{picture, seconds}}, Sound: Tone(seconds, 220)}
}

// Plain returns a picture of one colour.
func Plain(width, height int, fill color.Color) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(picture, picture.Rect, image.NewUniform(fill), image.Point{}, draw.Src)
	return picture
}

// JPEG returns a JPEG file of one colour. It panics beyond the format's 65,535
// pixels a side.
func JPEG(width, height int, fill color.Color) []byte {
	var file bytes.Buffer
	must(jpeg.Encode(&file, Plain(width, height, fill), nil))
	return file.Bytes()
}

// pictureType returns the media type and extension of a PNG or JPEG file.
func pictureType(picture []byte) (mediaType, extension string) {
	if bytes.HasPrefix(picture, []byte("\x89PNG")) {
		return "image/png", "png"
	}
	return "image/jpeg", "jpg"
}

// must guards calls that write to memory, where only a programming error fails.
func must(err error) {
	if err != nil {
		panic("synth: " + err.Error())
	}
}
