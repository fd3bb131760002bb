package ffmpeg

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/alcove-library/alcove/internal/platform/tools"
)

// ErrNoRoom means that the disk filled up.
var ErrNoRoom = errors.New("the disk is full")

// Save writes what ffmpeg makes of the input to path, using only the processor time that nothing
// else wants. Every second or so, and at the end, it tells reached how many seconds it has made.
func (in Input) Save(ctx context.Context, path string, options []string, reached func(seconds float64)) error {
	command, input, err := commandOn(ctx, tools.FFmpeg, in,
		[]string{"-nostdin", "-progress", "pipe:1", "-stats_period", "1"}, slices.Concat(options, []string{"-y", "file:" + path}))
	if err != nil {
		return err
	}
	command.Stdout = &lines{each: func(line []byte) {
		digits, isTime := bytes.CutPrefix(line, []byte("out_time_us="))
		if microseconds, err := strconv.ParseInt(string(digits), 10, 64); isTime && err == nil {
			reached(float64(max(microseconds, 0)) / 1e6)
		}
	}}
	var said complaints
	full := false
	command.Stderr = io.MultiWriter(&said, &lines{each: func(line []byte) {
		full = full || bytes.Contains(line, []byte("No space left")) || bytes.Contains(line, []byte("quota exceeded"))
	}})
	err = runIdle(command)
	if full { // some releases say so, and then exit as if all were well
		return ErrNoRoom
	}
	return verdict(ctx, tools.FFmpeg, err, &said, input)
}

// lines hands on each whole line that is written to it.
type lines struct {
	each func([]byte)
	rest []byte
}

func (l *lines) Write(p []byte) (int, error) {
	l.rest = append(l.rest, p...)
	for {
		line, rest, whole := bytes.Cut(l.rest, []byte("\n"))
		if !whole {
			return len(p), nil
		}
		l.each(bytes.TrimSpace(line))
		l.rest = rest
	}
}
