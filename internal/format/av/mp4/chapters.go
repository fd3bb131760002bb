package mp4

import (
	"slices"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/charset"
)

func (r *reader) holdsChapters(t *track) bool {
	return t.Kind != format.AudioStream &&
		slices.ContainsFunc(r.tracks, func(other track) bool { return slices.Contains(other.chapterTracks, t.id) })
}

// readChapters prefers Nero's list, which costs one read, unless the chapter
// track is longer: the list holds at most 255.
func (r *reader) readChapters() {
	r.readNeroChapters(r.Head(r.neroChapters, 1<<17))
	for i := range r.tracks {
		if t := &r.tracks[i]; t.Kind == format.SubtitleStream && r.holdsChapters(t) {
			if starts := r.sampleStarts(t); len(starts) > len(r.Facts.Chapters) {
				r.readChapterTrack(t, starts)
			}
			return
		}
	}
}

func (r *reader) readNeroChapters(fields av.Fields) {
	const ticksPerSecond = 10_000_000
	if fields.BE(4)>>24 != 0 {
		fields.Skip(4)
	}
	for count := fields.Byte(); count > 0 && len(fields) > 8; count-- {
		ticks := fields.BE(8)
		r.AddChapter(av.Text(fields.Take(int(fields.Byte()))), av.Seconds(ticks, ticksPerSecond))
	}
}

// readChapterTrack reads a text track, each sample of which is a chapter's title.
func (r *reader) readChapterTrack(t *track, starts []float64) {
	r.Facts.Chapters = nil
	offsets := r.sampleOffsets(t, len(starts))
	sample := make([]byte, 512)
	for i, start := range starts {
		var title string
		if i < len(offsets) {
			fields := av.Fields(sample[:r.ReadInto(sample, offsets[i])])
			title = charset.Decode(fields.Take(int(fields.BE(2))))
		}
		r.AddChapter(title, start)
	}
}

// table returns a copy of the start of a sample table, after its version.
func (r *reader) table(t *track, name string) av.Fields {
	const widestEntry = 12
	return slices.Clone(r.Head(r.find(t.sampleTable, name).From(4), 8+av.MaxChapters*widestEntry))
}

func (r *reader) sampleStarts(t *track) (starts []float64) {
	var ticks uint64
	runs := r.table(t, "stts")
	for entries := runs.BE(4); entries > 0 && len(runs) > 0; entries-- {
		for count, length := runs.BE(4), runs.BE(4); count > 0 && len(starts) < av.MaxChapters; count-- {
			starts = append(starts, av.Seconds(ticks, t.timescale))
			ticks += length
		}
	}
	return starts
}

func (r *reader) sampleOffsets(t *track, wanted int) (offsets []int64) {
	chunks, offsetBytes := r.table(t, "stco"), 4
	if len(chunks) == 0 {
		chunks, offsetBytes = r.table(t, "co64"), 8
	}
	sizes, runs := r.table(t, "stsz"), r.table(t, "stsc")
	fixedSize := sizes.BE(4)
	sizes.Skip(4)
	chunks.Skip(4)
	perChunk, nextRun := uint64(1), runs.Skip(4).BE(4)
	for chunk := uint64(1); len(chunks) > 0; chunk++ {
		if chunk == nextRun {
			perChunk, nextRun = runs.BE(4), runs.Skip(4).BE(4)
		}
		offset := chunks.BE(offsetBytes)
		for range perChunk {
			if len(offsets) == wanted {
				return offsets
			}
			offsets = append(offsets, int64(offset))
			if offset += fixedSize; fixedSize == 0 {
				offset += sizes.BE(4)
			}
		}
	}
	return offsets
}
