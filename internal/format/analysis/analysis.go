// Package analysis measures a stretch of a media file: its sound's fingerprint, its silences and its black frames.
// ffmpeg only decodes, at the lowest priority, and nothing that it writes is held whole.
package analysis

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/alcove-library/alcove/internal/format/soundprint"
	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
)

// Stretch is a part of a file, in seconds from the file's start.
type Stretch struct{ Start, End float64 }

// Fingerprint returns a word for each soundprint.Step of a stretch of the sound in one stream.
func Fingerprint(ctx context.Context, file *os.File, stream int, within Stretch) ([]uint32, error) {
	printer := soundprint.NewPrinter()
	if err := listen(ctx, file, stream, within, soundprint.Rate, soundprint.Rate/25, printer.Add); err != nil {
		return nil, err
	}
	return printer.Words(), nil
}

// Silences returns the stretches, of at least shortest seconds, in which the sound stays under a level in decibels of full scale.
func Silences(ctx context.Context, file *os.File, stream int, within Stretch, underDB, shortest float64) ([]Stretch, error) {
	const rate, blocksASecond = 8000, 50
	limit := math.MaxInt16 * math.MaxInt16 * math.Pow(10, underDB/10)
	quiet := runs{origin: within.Start, perSecond: blocksASecond}
	err := listen(ctx, file, stream, within, rate, rate/blocksASecond, func(samples []int16) {
		var sum, squares float64
		for _, sample := range samples {
			sum, squares = sum+float64(sample), squares+float64(sample)*float64(sample)
		}
		// Less the mean, as a capture card's silence may sit off zero.
		n := float64(len(samples))
		quiet.add(squares/n-sum*sum/n/n < limit)
	})
	return quiet.lasting(within, shortest), err
}

// BlackFrames returns the stretches, of at least shortest seconds, in which the picture is black but for a channel's logo.
func BlackFrames(ctx context.Context, file *os.File, within Stretch, shortest float64) ([]Stretch, error) {
	// A seek in a broadcast lands between key frames, and there is no picture until the next. Few are far apart.
	const usualLeadIn, longestLeadIn = 2, 12
	black, moved, err := watch(ctx, file, within, usualLeadIn)
	if err == nil && !moved && within.Start > usualLeadIn {
		black, _, err = watch(ctx, file, within, longestLeadIn)
	}
	return black.lasting(within, shortest), err
}

// watch also reports whether the picture changed during the lead-in. If not, it may have been a later one, which ffmpeg repeats to fill the gap.
func watch(ctx context.Context, file *os.File, within Stretch, leadIn float64) (black runs, moved bool, err error) {
	const width, height, framesASecond, darkest, logoShare = 64, 36, 30, 24, 0.03
	from := Stretch{max(within.Start-leadIn, 0), within.End}
	black = runs{origin: from.Start, perSecond: framesASecond}
	var first []byte
	err = decode(ctx, file, from, width*height, func(frame []byte) {
		if first == nil {
			first = slices.Clone(frame)
		}
		moved = moved || (float64(black.moments) < leadIn*framesASecond && !slices.Equal(first, frame))
		lit := 0
		for _, pixel := range frame {
			if pixel > darkest {
				lit++
			}
		}
		black.add(float64(lit) <= logoShare*width*height)
	}, "-map", "0:V:0", "-f", "rawvideo", "-vf",
		fmt.Sprintf("scale=%d:%d:flags=area:out_range=full,format=gray,fps=%d:start_time=0", width, height, framesASecond))
	return black, moved, err
}

// listen hands on the sound in one channel, a block at a time. Holes are filled, so that a sample's number tells its time.
func listen(ctx context.Context, file *os.File, stream int, within Stretch, rate, block int, hear func([]int16)) error {
	samples := make([]int16, block)
	return decode(ctx, file, within, 2*block, func(bytes []byte) {
		for i := range samples {
			samples[i] = int16(binary.LittleEndian.Uint16(bytes[2*i:]))
		}
		hear(samples)
	}, "-map", "0:"+strconv.Itoa(stream), "-ac", "1", "-af", fmt.Sprintf("aresample=%d:filter_size=8:async=1:first_pts=0", rate), "-f", "s16le")
}

func decode(ctx context.Context, file *os.File, within Stretch, size int, each func([]byte), options ...string) error {
	decimal := func(seconds float64) string { return strconv.FormatFloat(seconds, 'f', 3, 64) }
	before := []string{"-threads", "1"}
	if within.Start > 0 {
		before = append(before, "-ss", decimal(within.Start))
	}
	return ffmpeg.ConvertIdly(ctx, file, &blocks{size: size, each: each}, before,
		append(options, "-t", decimal(within.End-within.Start), "-flush_packets", "0"))
}

// blocks hands on what is written to it in pieces of one size.
type blocks struct {
	size int
	each func([]byte)
	rest []byte
}

func (b *blocks) Write(p []byte) (int, error) {
	b.rest = append(b.rest, p...)
	whole := len(b.rest) - len(b.rest)%b.size
	for block := range slices.Chunk(b.rest[:whole], b.size) {
		b.each(block)
	}
	b.rest = slices.Delete(b.rest, 0, whole)
	return len(p), nil
}

// runs gathers the stretches in which something holds, from a verdict on each of a row of moments.
type runs struct {
	origin, perSecond float64
	moments           int
	holding           bool
	found             []Stretch
}

func (r *runs) add(holds bool) {
	start := r.origin + float64(r.moments)/r.perSecond
	if holds && !r.holding {
		r.found = append(r.found, Stretch{Start: start})
	}
	if holds {
		r.found[len(r.found)-1].End = start + 1/r.perSecond
	}
	r.moments, r.holding = r.moments+1, holds
}

func (r *runs) lasting(within Stretch, shortest float64) (kept []Stretch) {
	toMS := func(seconds float64) float64 { return math.Round(seconds*1000) / 1000 }
	for _, s := range r.found {
		s = Stretch{toMS(max(s.Start, within.Start)), toMS(min(s.End, within.End))}
		if s.End > s.Start && toMS(s.End-s.Start) >= shortest {
			kept = append(kept, s)
		}
	}
	return kept
}
