package mp4

import (
	"math/bits"

	"github.com/alcove-library/alcove/internal/format/av"
)

// fragmentedSeconds measures a file that was written in pieces, as recorders
// and streaming services do, and whose movie header therefore has no length.
func (r *reader) fragmentedSeconds(extends av.Span, movieEnd int64) (seconds float64) {
	header := r.Head(r.find(extends, "mehd"), 12)
	timeBytes, _ := versioned(&header)
	if ticks := header.BE(timeBytes); ticks > 0 {
		return av.Seconds(ticks, r.timescale)
	}
	var last av.Span
	for name, body := range r.boxes(av.Span{Start: max(movieEnd, r.lastIndexedFragment()), End: r.Size}) {
		switch string(name[:]) {
		case "sidx":
			if seconds, end := r.readSegmentIndex(body); end >= r.Size {
				return seconds
			}
		case "moof":
			last = body
		}
	}
	for name, body := range r.boxes(last) {
		if string(name[:]) == "traf" {
			seconds = max(seconds, r.fragmentEnd(body, extends))
		}
	}
	return seconds
}

// readSegmentIndex returns the time and the offset at which the indexed media ends.
func (r *reader) readSegmentIndex(body av.Span) (seconds float64, end int64) {
	fields := r.Head(body, 1<<20)
	timeBytes, _ := versioned(&fields)
	timescale, ticks := fields.Skip(4).BE(4), fields.BE(timeBytes)
	end = body.End + int64(fields.BE(timeBytes))
	for fields.Skip(4); len(fields) >= 12; fields.Skip(4) {
		end += int64(fields.BE(4) & 0x7fffffff)
		ticks += fields.BE(4)
	}
	return av.Seconds(ticks, timescale), end
}

// lastIndexedFragment uses the index that may end the file, to spare a read for each fragment.
func (r *reader) lastIndexedFragment() int64 {
	footer := av.Fields(r.Bytes(r.Size-12, 12))
	if string(footer.Take(4)) != "mfro" {
		return 0
	}
	index := r.find(av.Span{Start: r.Size - int64(footer.Skip(4).BE(4)), End: r.Size}, "mfra", "tfra")
	header := r.Head(index, 16)
	timeBytes, _ := versioned(&header)
	widths := int64(header.Skip(4).BE(4))
	entryBytes := int64(2*timeBytes) + widths>>4&3 + widths>>2&3 + widths&3 + 3
	entry := r.Head(index.From(16+(int64(header.BE(4))-1)*entryBytes), entryBytes)
	if offset := int64(entry.Skip(timeBytes).BE(timeBytes)); r.Has(offset+4, "moof") {
		return offset
	}
	return 0
}

// fragmentEnd returns the time at which one track's part of a fragment ends.
func (r *reader) fragmentEnd(fragment, extends av.Span) float64 {
	header := r.Head(r.find(fragment, "tfhd"), 32)
	_, flags := versioned(&header)
	id := header.BE(4)
	sampleTicks := header.Skip(8*int(flags&1) + 4*int(flags>>1&1)).BE(4)
	if hasDefault := flags&8 != 0; !hasDefault {
		for name, body := range r.boxes(extends) {
			if defaults := r.Head(body, 16); string(name[:]) == "trex" && defaults.Skip(4).BE(4) == id {
				sampleTicks = defaults.Skip(4).BE(4)
			}
		}
	}
	var ticks uint64
	for name, body := range r.boxes(fragment) {
		fields := r.Head(body, 1<<20)
		timeBytes, flags := versioned(&fields)
		switch string(name[:]) {
		case "tfdt":
			ticks += fields.BE(timeBytes)
		case "trun":
			ticks += runTicks(fields, flags, sampleTicks)
		}
	}
	for _, t := range r.tracks {
		if t.id == id {
			return av.Seconds(ticks, t.timescale)
		}
	}
	return 0
}

func runTicks(run av.Fields, flags, sampleTicks uint64) (ticks uint64) {
	const optionalHeader, ownDurations, otherSampleFields = 0x005, 0x100, 0xe00
	samples := run.BE(4)
	if flags&ownDurations == 0 {
		return samples * sampleTicks
	}
	for run.Skip(4 * bits.OnesCount64(flags&optionalHeader)); len(run) > 0; run.Skip(4 * bits.OnesCount64(flags&otherSampleFields)) {
		ticks += run.BE(4)
	}
	return ticks
}
