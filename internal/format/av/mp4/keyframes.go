package mp4

import (
	"slices"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
)

// KeyFrames returns the second at which each key frame of the first video track
// is shown. A fragmented file, or one whose every frame is a key frame, lists none.
func KeyFrames(f *av.File) ([]float64, error) {
	r := reader{File: f}
	if err := r.parse(); err != nil {
		return nil, err
	}
	for i := range r.tracks {
		if t := &r.tracks[i]; t.Kind == format.VideoStream && !t.isStill() && !r.holdsChapters(t) {
			return r.keyFramesOf(t), nil
		}
	}
	return nil, nil
}

func (r *reader) keyFramesOf(t *track) (seconds []float64) {
	entries := func(name string) av.Fields { return slices.Clone(r.All(r.find(t.sampleTable, name).From(8))) }
	lengths, offsets := runs{fields: entries("stts")}, runs{fields: entries("ctts")}
	shift := r.editShift(t)
	for numbers := entries("stss"); len(numbers) >= 4; {
		sample := numbers.BE(4) - 1
		decoded, _ := lengths.advanceTo(sample)
		_, offset := offsets.advanceTo(sample)
		seconds = append(seconds, float64(int64(decoded)+int64(int32(offset)))/float64(max(t.timescale, 1))+shift)
	}
	return seconds
}

// editShift is what the edit list adds to a track's times: a delay, less the part that it skips.
func (r *reader) editShift(t *track) (seconds float64) {
	fields := r.Head(t.edits, 48)
	timeBytes, _ := versioned(&fields)
	for fields.Skip(4); len(fields) > 0; fields.Skip(4) {
		length, start := fields.BE(timeBytes), fields.BE(timeBytes)
		if isDelay := int32(start) == -1; !isDelay {
			return seconds - av.Seconds(start, t.timescale)
		}
		seconds += av.Seconds(length, r.timescale)
	}
	return seconds
}

// runs steps forwards through a table that gives one value to each run of samples.
type runs struct {
	fields                   av.Fields
	first, count, value, sum uint64
}

// advanceTo returns the sum of the values before a sample, and the sample's own.
func (r *runs) advanceTo(sample uint64) (before, own uint64) {
	for sample >= r.first+r.count && len(r.fields) >= 8 {
		r.first, r.sum = r.first+r.count, r.sum+r.count*r.value
		r.count, r.value = r.fields.BE(4), r.fields.BE(4)
	}
	return r.sum + (sample-r.first)*r.value, r.value
}
