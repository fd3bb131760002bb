package audio

import (
	"bytes"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/codec"
)

// How far to look for the first frame. An ID3 tag or leading zeros are reason to
// persist; without either, the search must cost other kinds of file little.
const (
	casualSearchBytes     = 2048
	afterZerosSearchBytes = 64 << 10
	afterTagSearchBytes   = 512 << 10
)

// parseFrames reads MP3 and AAC files, which are bare runs of frames.
func parseFrames(f *av.File, start int64) error {
	tagged := start > 0
	if !tagged && isAnotherContainer(f) {
		return format.ErrUnknownFormat
	}
	offset, first := findFirstFrame(f, start)
	if first.Bytes == 0 {
		switch {
		case !tagged:
			return format.ErrUnknownFormat
		case f.Size-start >= codec.FrameHeaderBytes:
			return format.Damaged("no MP3 or AAC audio follows its ID3 tag")
		}
		offset, first = start, codec.Frame{Codec: "mp3"}
	}
	if f.Facts.Container = "mp3"; first.Codec == "aac" {
		f.Facts.Container = "aac"
	}
	f.AddStream(first.Stream())
	frames, declaredBytes := declaredLength(f, offset, first)
	sound := av.Span{Start: offset, End: readTrailingTags(f)}
	// Files that were joined end to end keep the count of the first.
	if joined := declaredBytes > 0 && sound.Len() > declaredBytes*3/2+1<<16; frames > 0 && !joined {
		f.Facts.DurationSeconds = av.Seconds(frames*int64(first.Samples), first.SampleRate)
	} else {
		f.Facts.DurationSeconds = estimateSeconds(f, sound, first)
	}
	return nil
}

// isAnotherContainer recognises files that can hold MP3 frames near their start.
func isAnotherContainer(f *av.File) bool {
	for _, magic := range [...]string{"RIFF", "\x1a\x45\xdf\xa3", "\x00\x00\x01\xba", "FLV", "PK\x03\x04", "Rar!", "7z", "%PDF", "\xff\xd8\xff"} {
		if f.Has(0, magic) {
			return true
		}
	}
	isTransportStream := (f.Has(0, "G") && f.Has(188, "G")) || (f.Has(4, "G") && f.Has(196, "G"))
	return isTransportStream || f.Has(257, "ustar")
}

func findFirstFrame(f *av.File, start int64) (int64, codec.Frame) {
	reach, needed := int64(casualSearchBytes), 5
	if start > 0 {
		// A header straight after a tag needs no more proof than its neighbour.
		reach, needed = afterTagSearchBytes, 2
	} else if f.Has(0, "\x00\x00\x00\x00\x00\x00\x00\x00") {
		reach = afterZerosSearchBytes
	}
	first := codec.AudioFrame(f.Bytes(start, codec.FrameHeaderBytes))
	if run, toEnd := followFrames(f, start, first, needed); run == needed || (toEnd && (start > 0 || run > 1)) {
		return start, first
	}
	return findFrames(f, av.Span{Start: start, End: start + reach})
}

// findFrames returns the first offset in span at which a run of frames begins.
func findFrames(f *av.File, span av.Span) (int64, codec.Frame) {
	const needed, stepBytes = 4, 1024
	for span.Len() > 0 {
		window := f.Head(span, stepBytes)
		if len(window) == 0 {
			break
		}
		at := bytes.IndexByte(window, 0xff)
		if at < 0 {
			span.Start += int64(len(window))
			continue
		}
		offset := span.Start + int64(at)
		first := codec.AudioFrame(f.Bytes(offset, codec.FrameHeaderBytes))
		if run, toEnd := followFrames(f, offset, first, needed); run == needed || (toEnd && run == needed-1) {
			return offset, first
		}
		span.Start = offset + 1
	}
	return 0, codec.Frame{}
}

// followFrames counts like frames, up to limit, and reports whether the file's end stopped it.
func followFrames(f *av.File, offset int64, first codec.Frame, limit int) (run int, toEnd bool) {
	for frame := first; isLike(frame, first); {
		if run++; run == limit {
			break
		}
		if offset += int64(frame.Bytes); offset+codec.FrameHeaderBytes > f.Size {
			return run, true
		}
		frame = codec.AudioFrame(f.Bytes(offset, codec.FrameHeaderBytes))
	}
	return run, false
}

func isLike(frame, first codec.Frame) bool {
	return frame.Bytes > 0 && frame.Codec == first.Codec && frame.SampleRate == first.SampleRate
}

// declaredLength reads the Xing, Info or VBRI header that encoders put in a silent first frame.
func declaredLength(f *av.File, offset int64, first codec.Frame) (frames, size int64) {
	const headerBytes, hasFrames, hasSize = 4, 1, 2
	if first.Codec != "mp3" {
		return 0, 0
	}
	frame := f.Bytes(offset+headerBytes, 64)
	// The header follows the side information, whose length depends on version and channels.
	for _, sideBytes := range [...]int{32, 17, 9} {
		fields := av.Fields(frame)
		switch string(fields.Skip(sideBytes).Take(4)) {
		case "Xing", "Info":
			flags := fields.BE(4)
			if flags&hasFrames != 0 {
				frames = int64(fields.BE(4))
			}
			if flags&hasSize != 0 {
				size = int64(fields.BE(4))
			}
			return frames, size
		case "VBRI":
			size = int64(fields.Skip(6).BE(4))
			return int64(fields.BE(4)), size
		}
	}
	return 0, 0
}

// estimateSeconds divides the size by the bit rate. Unless the rate is the same
// at the start and in the middle, it is averaged over places all through the file.
func estimateSeconds(f *av.File, sound av.Span, first codec.Frame) float64 {
	const places, sampleBytes = 16, 16 << 10
	steady := true
	var size, samples int64
	measure := func(from, length int64) {
		offset, frame := findFrames(f, av.Span{Start: from, End: min(from+sampleBytes, sound.End)})
		for end := min(from+length, sound.End); isLike(frame, first); frame = codec.AudioFrame(f.Bytes(offset, codec.FrameHeaderBytes)) {
			size, samples = size+int64(frame.Bytes), samples+int64(frame.Samples)
			steady = steady && frame.BitsPerSecond == first.BitsPerSecond
			if offset += int64(frame.Bytes); offset >= end {
				break
			}
		}
	}
	if first.BitsPerSecond > 0 {
		const glanceBytes = 3000
		measure(sound.Start, glanceBytes)
		if measure(sound.Start+sound.Len()/2, glanceBytes); steady {
			return av.Seconds(sound.Len()*8, first.BitsPerSecond)
		}
		size, samples = 0, 0
	}
	for place := range int64(places) {
		measure(sound.Start+sound.Len()/places*place, min(sampleBytes, sound.Len()/places))
	}
	if size == 0 {
		return 0
	}
	return av.Seconds(samples, first.SampleRate) * float64(sound.Len()) / float64(size)
}
