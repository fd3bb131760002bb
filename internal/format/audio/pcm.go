package audio

import (
	"math"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/id3"
	"github.com/alcove-library/alcove/internal/format/av/riff"
)

func parseWAV(f *av.File) error {
	const unknownLength = math.MaxUint32
	f.Facts.Container = "wav"
	var bytesPerSecond, longLength int64
	var sound av.Span
	for rest, more := (av.Span{Start: 12, End: f.Size}), true; more; {
		more = false
		for chunk := range riff.Chunks(f, rest, false) {
			switch chunk.ID {
			case "fmt ":
				if fields := f.Head(chunk.Span, 40); len(fields) >= 16 && bytesPerSecond == 0 {
					var stream format.Stream
					stream, bytesPerSecond = riff.AudioFormat(fields)
					f.Facts.Streams = []format.Stream{stream}
				}
			case "ds64":
				fields := f.Head(chunk.Span, 16)
				longLength = min(int64(fields.Skip(8).LE(8)), f.Size)
			case "data":
				// Recorders that never came back to the header leave no length, or the largest.
				if sound = chunk.Span; sound.Len() == unknownLength && longLength > 0 {
					sound.End = sound.Start + longLength
					rest.Start, more = sound.End+longLength%2, true
				} else if sound.Len() == 0 || sound.Len() >= math.MaxInt32 {
					sound.End = min(max(sound.End, f.Size), f.Size)
				}
			case "INFO":
				riff.ReadInfo(f, chunk.Span)
			case "id3 ", "ID3 ":
				f.Tags.Overrule()
				id3.Read(f, chunk.Start)
			}
			if more {
				break
			}
		}
	}
	if len(f.Facts.Streams) == 0 {
		return format.Damaged("its WAV header does not describe the sound")
	}
	f.Facts.DurationSeconds = av.Seconds(sound.Len(), bytesPerSecond)
	return nil
}

func parseAIFF(f *av.File) error {
	f.Facts.Container = "aiff"
	for chunk := range riff.Chunks(f, av.Span{Start: 12, End: f.Size}, true) {
		switch chunk.ID {
		case "COMM":
			readAIFFFormat(f, f.Head(chunk.Span, 22))
		case "NAME":
			f.Tags.AddList(av.Title, f.Head(chunk.Span, 1024))
		case "AUTH":
			f.Tags.AddList(av.Artist, f.Head(chunk.Span, 1024))
		case "ID3 ", "id3 ":
			f.Tags.NextBlock()
			f.Tags.Overrule()
			id3.Read(f, chunk.Start)
		}
	}
	if len(f.Facts.Streams) == 0 {
		return format.Damaged("its AIFF header does not describe the sound")
	}
	return nil
}

func readAIFFFormat(f *av.File, fields av.Fields) {
	const exponentBias, mantissaBits = 16383, 63
	if len(fields) < 18 {
		return
	}
	stream := format.Stream{Kind: format.AudioStream, Channels: int(fields.BE(2))}
	frames, depth := fields.BE(4), int(fields.BE(2))
	// The sample rate is an 80-bit floating-point number.
	exponent := int(fields.BE(2)) - exponentBias - mantissaBits
	if rate := math.Ldexp(float64(fields.BE(8)), exponent); rate < math.MaxInt32 {
		stream.SampleRate = int(math.Round(rate))
	}
	switch string(fields.Take(4)) {
	case "", "NONE", "twos":
		stream.Codec, stream.BitDepth = riff.PCM(depth, false, true), depth
	case "sowt":
		stream.Codec, stream.BitDepth = riff.PCM(depth, false, false), depth
	case "fl32", "FL32", "fl64", "FL64":
		stream.Codec, stream.BitDepth = riff.PCM(depth, true, true), depth
	case "ulaw", "ULAW":
		stream.Codec = "pcm_mulaw"
	case "alaw", "ALAW":
		stream.Codec = "pcm_alaw"
	case "ima4":
		stream.Codec, frames = "adpcm_ima_qt", frames*64
	default:
		stream.Codec = av.UnknownCodec
	}
	f.Facts.Streams = []format.Stream{stream}
	f.Facts.DurationSeconds = av.Seconds(frames, stream.SampleRate)
}
