package narration

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/alcove-library/alcove/internal/format/mfcc"
	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
)

// errCutShort means that a part has less sound in it than it claims to.
var errCutShort = errors.New("a part is cut short")

// hear adds the parts to a track, from where an earlier run stopped.
func hear(ctx context.Context, parts []Part, into *track, reached func(share float64)) (err error) {
	resumeMS, total, start := 0, lengthOf(parts), 0.0
	if into.length > 0 {
		if resumeMS, err = into.label(into.length - 1); err != nil {
			return err
		}
		resumeMS += mfcc.StepMS
	}
	analyser := mfcc.NewAnalyser()
	for i, part := range parts {
		startMS, endMS := milliseconds(start), milliseconds(start+part.Seconds)
		if start += part.Seconds; resumeMS >= endMS-mfcc.StepMS {
			continue
		}
		l := listener{analyser: analyser, into: into, atMS: max(startMS, resumeMS), endMS: endMS}
		l.reached = func() { reached(float64(l.atMS) / 1000 / total) }
		if err := l.listen(ctx, part, float64(l.atMS-startMS)/1000); err != nil {
			return fmt.Errorf("part %d of the audiobook: %w", i+1, err)
		}
		// A length that a header only estimates may be a little out.
		if float64(endMS-l.atMS)/1000 > max(5, part.Seconds/20) {
			return errCutShort
		}
	}
	return nil
}

// listener takes the sound of one part from ffmpeg.
type listener struct {
	analyser *mfcc.Analyser
	into     *track
	// atMS is the time of the first spectrum.
	atMS, endMS int
	reached     func()
	bytes       []byte
	samples     []int16
	spectra     []mfcc.Spectrum
	failure     error
}

func (l *listener) listen(ctx context.Context, part Part, fromSecond float64) error {
	file, err := part.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	before := []string{"-threads", "1"}
	if fromSecond > 0 {
		before = append(before, "-ss", strconv.FormatFloat(fromSecond, 'f', 3, 64))
	}
	// A short filter and whole buffers take a third off what ffmpeg costs.
	err = ffmpeg.Convert(ctx, file, l, before, []string{
		"-map", "0:a:0", "-ac", "1", "-af", fmt.Sprintf("aresample=%d:filter_size=8", mfcc.Rate), "-flush_packets", "0", "-f", "s16le",
	})
	if err = cmp.Or(l.failure, err); err != nil {
		return err
	}
	l.spectra = l.analyser.Append(l.spectra, l.samples, len(l.samples)/mfcc.Step)
	return l.keep(len(l.spectra))
}

func (l *listener) Write(p []byte) (int, error) {
	const stretch = 60_000 / mfcc.StepMS
	l.bytes = append(l.bytes, p...)
	have, more := len(l.samples), len(l.bytes)/2
	l.samples = slices.Grow(l.samples, more)[:have+more]
	for i := range more {
		l.samples[have+i] = int16(binary.LittleEndian.Uint16(l.bytes[2*i:]))
	}
	l.bytes = slices.Delete(l.bytes, 0, 2*more)
	// A step is left over for the window to reach into, and a stretch so that the last is never short.
	steps := max(len(l.samples)/mfcc.Step-1, 0) &^ 1
	l.spectra = l.analyser.Append(l.spectra, l.samples, steps)
	l.samples = slices.Delete(l.samples, 0, steps*mfcc.Step)
	if len(l.spectra) >= 2*stretch {
		l.failure = l.keep(stretch)
	}
	return len(p), l.failure
}

// keep leaves out what lies past the part's stated end, where a player's clock is in the next part already.
func (l *listener) keep(steps int) error {
	within := min(steps, max(l.endMS-l.atMS, 0)/mfcc.StepMS)
	err := l.into.add(l.spectra[:within], func(i int) int { return l.atMS + i*mfcc.StepMS })
	l.spectra, l.atMS = slices.Delete(l.spectra, 0, steps), l.atMS+within*mfcc.StepMS
	l.reached()
	return err
}
