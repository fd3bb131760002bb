// Package seasontest invents seasons of television, for testing and measuring what finds their intros.
package seasontest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Rate is the number of samples in a second of an episode.
const Rate = 16000

// Opening is what every episode of a season has somewhere in its first part.
type Opening int

// The openings. Only Theme is an intro.
const (
	Nothing Opening = iota
	Theme
	Silence
	Hum
	ThrobbingHum
)

// Season says what its episodes are like.
type Season struct {
	Seed    uint64
	Opening Opening
	// Seconds is an episode's length, give or take a twentieth. CreditsSeconds may be zero.
	Seconds, OpeningSeconds, CreditsSeconds float64
	// NoiseDB is how far under the programme each episode's own noise lies. Zero is no noise.
	NoiseDB float64
}

// Episode is an episode's sound, and the truth about it in seconds.
type Episode struct {
	Samples                                []int16
	OpeningStart, OpeningEnd, CreditsStart float64
}

// Episode returns the same sound for the same season and number. Its opening starts at any sample that lets it end in the first 45%.
func (s Season) Episode(number int) Episode {
	shared, own := rand.New(rand.NewPCG(s.Seed, 0)), rand.New(rand.NewPCG(s.Seed, uint64(number)))
	length := count(s.Seconds * between(own, 0.95, 1.05))
	sound := scenes(own, length)
	start, span := own.IntN(length*45/100-count(s.OpeningSeconds)), count(s.OpeningSeconds)
	switch s.Opening {
	case Nothing:
	case Theme:
		copy(sound[start:], music(shared, span))
	case Silence:
		clear(sound[start : start+span])
	case Hum:
		copy(sound[start:], hum(span, 0))
	case ThrobbingHum:
		copy(sound[start:], hum(span, 0.8))
	}
	credits := length - count(s.CreditsSeconds)
	copy(sound[credits:], music(shared, length-credits))
	if s.NoiseDB != 0 {
		addNoise(own, sound, s.NoiseDB)
	}
	e := Episode{
		Samples:      make([]int16, length),
		OpeningStart: float64(start) / Rate, OpeningEnd: float64(start+span) / Rate, CreditsStart: float64(credits) / Rate,
	}
	gain := between(own, 0.4, 1.4)
	for i, sample := range sound {
		e.Samples[i] = int16(min(max(sample*gain, -32768), 32767))
	}
	return e
}

// Write has ffmpeg make a video of an episode, with a plain picture. codec is its options for the sound.
func (e Episode) Write(path, codec string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	sound, err := binary.Append(nil, binary.LittleEndian, e.Samples)
	if err != nil {
		return err
	}
	command := exec.Command("ffmpeg", slices.Concat(
		[]string{"-v", "error", "-y", "-f", "s16le", "-ar", strconv.Itoa(Rate), "-i", "pipe:0"},
		[]string{"-f", "lavfi", "-i", fmt.Sprintf("color=teal:size=32x18:rate=1:duration=%d", len(e.Samples)/Rate), "-c:v", "mpeg4"},
		strings.Fields(codec), []string{path})...)
	command.Stdin = bytes.NewReader(sound)
	if said, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("ffmpeg: %w: %s", err, said)
	}
	return nil
}
