package convert

import (
	"regexp"
	"strconv"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const noStream = -1

// recipe says what to make of a video. It is part of each piece's address, so the
// server remembers nothing between requests.
type recipe struct {
	// height is one of qualities, or 0 to copy the picture as it is.
	height    int
	audio     int
	copyAudio bool
	burn      int
}

// maxBitsPerSecond returns the cap on a quality's picture, or 0 if there is no such quality.
func maxBitsPerSecond(height int) int {
	return map[int]int{1080: 8_000_000, 720: 4_000_000, 480: 1_500_000}[height]
}

func (r recipe) copiesPicture() bool { return r.height == 0 }

// String gives, for instance, "copy-a2" or "720-k1-s3": a for a sound track that
// is encoded, k for one that is kept, and s for subtitles that are burned in.
func (r recipe) String() string {
	text := "copy"
	if !r.copiesPicture() {
		text = strconv.Itoa(r.height)
	}
	switch {
	case r.audio == noStream:
	case r.copyAudio:
		text += "-k" + strconv.Itoa(r.audio)
	default:
		text += "-a" + strconv.Itoa(r.audio)
	}
	if r.burn != noStream {
		text += "-s" + strconv.Itoa(r.burn)
	}
	return text
}

var recipeSyntax = regexp.MustCompile(`^(copy|1080|720|480)(?:-([ak])(\d{1,3}))?(?:-s(\d{1,3}))?$`)

// parseRecipe accepts only what can be made of s.
func parseRecipe(text string, s *source) (r recipe, err error) {
	parts := recipeSyntax.FindStringSubmatch(text)
	if parts == nil {
		return r, problem.ErrNotFound
	}
	number := func(digits string, absent int) int {
		if n, err := strconv.Atoi(digits); err == nil {
			return n
		}
		return absent
	}
	r = recipe{height: number(parts[1], 0), copyAudio: parts[2] == "k", audio: number(parts[3], noStream), burn: number(parts[4], noStream)}
	return r, r.check(s)
}

func (r recipe) check(s *source) error {
	picture, err := s.picture()
	if err != nil {
		return err
	}
	if r.audio != noStream {
		if _, err := s.stream(format.AudioStream, r.audio); err != nil {
			return err
		}
	}
	if r.burn != noStream {
		if subtitles, err := s.stream(format.SubtitleStream, r.burn); err != nil || !isPictureSubtitle(subtitles) || r.copiesPicture() {
			return problem.Invalid("Stream %d of this file cannot be burned in: that is for subtitles that are pictures.", r.burn)
		}
	}
	switch {
	case picture.DolbyVisionOnly() && !r.copiesPicture():
		return errDolbyVision
	case s.seconds == 0:
		return problem.Invalid("This file does not say how long it is, so it cannot be converted.")
	}
	return nil
}
