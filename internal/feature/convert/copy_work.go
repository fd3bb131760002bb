package convert

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/offload"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// CopyOrder is what CopyWork is asked for.
type CopyOrder struct {
	Source  description
	Quality Quality
}

// CopyWork makes one offline copy. Its progress is in seconds.
func CopyWork() offload.Kind[CopyOrder, struct{}] {
	return offload.Kind[CopyOrder, struct{}]{
		Terms: offload.Terms{Name: "copies", Programs: []tools.Tool{tools.FFmpeg}, Seeks: true},
		Run: func(ctx context.Context, r CopyOrder, job offload.Job) (none struct{}, err error) {
			s, made := r.Source.of(job.Inputs[0]), 0.0
			options, err := r.Quality.options(s)
			if err != nil {
				return none, err
			}
			err = s.input().Save(ctx, job.Path, options, func(seconds float64) {
				made = seconds
				job.Reached(seconds)
			})
			return none, cmp.Or(err, s.checkLength(made))
		},
	}
}

func (s *source) checkLength(made float64) error {
	if made < s.seconds*0.9-2 { // a header's length may be only an estimate
		return problem.Invalid("This file ends after %.0f of its %.0f seconds. It may have been cut short.", made, s.seconds)
	}
	return nil
}

// fill has a worker make a copy in an empty file, or else makes it there itself.
func (c *Copies) fill(ctx context.Context, into *os.File, s *source, quality Quality, reached func(seconds float64)) error {
	work, request, inputs := CopyWork(), CopyOrder{s.description(), quality}, []offload.Input{{File: s.File}}
	if c.Workers.HasRoom(work.Terms) && access.Everything(c.store).FileMayLeave(ctx, s.id) {
		_, done := work.Offer(ctx, c.Workers, offload.Order[CopyOrder, struct{}]{
			Request: request, Inputs: inputs, Reached: reached, MostBytes: 2*quality.mostBytes(s) + 16<<20,
			Output: func() (io.Writer, error) { return io.NewOffsetWriter(into, 0), into.Truncate(0) },
			Check:  func(struct{}) error { return quality.checkMade(ctx, into, s) },
		})
		if done {
			return nil
		}
	}
	_, err := work.Run(ctx, request, offload.Job{Inputs: inputs, Path: into.Name(), Reached: reached})
	return err
}

// checkMade reads a worker's copy as a scan would.
func (q Quality) checkMade(ctx context.Context, file *os.File, s *source) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	reader := mediafile.NewReader("")
	defer reader.Close()
	facts, err := reader.Read(ctx, file, info.Size())
	if err != nil {
		return err
	}
	picture, _ := format.FirstStream(facts.Streams, format.VideoStream)
	sound, _ := format.FirstStream(facts.Streams, format.AudioStream)
	if (picture.Codec == "h264") == (q == soundOnly) || (sound.Codec == "aac") == (s.mainSound() == noStream) {
		return errors.New("it does not have the tracks that were asked for")
	}
	return s.checkLength(facts.DurationSeconds)
}
