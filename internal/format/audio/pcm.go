package audio

import (
	"math"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/id3"
	"github.com/alcove-library/alcove/internal/format/av/riff"
)

type wav struct {
	*av.File
	bytesPerSecond int64
	sound          av.Span
	// longLength is RF64's length of the sound, for which a chunk has no room.
	longLength int64
}

func parseWAV(f *av.File) error {
	f.Facts.Container = "wav"
	w := wav{File: f}
	w.readChunks(12)
	if w.longLength > 0 && w.sound.Start > 0 {
		w.readChunks(w.sound.End + w.longLength%2)
	}
	if len(f.Facts.Streams) == 0 {
		return format.Damaged("its WAV header does not describe the sound")
	}
	f.Facts.DurationSeconds = av.Seconds(w.sound.Len(), w.bytesPerSecond)
	return nil
}

// readChunks stops at sound whose chunk does not give its length.
func (w *wav) readChunks(start int64) {
	for chunk := range riff.Chunks(w.File, av.Span{Start: start, End: w.Size}, false) {
		switch chunk.ID {
		case "fmt ":
			if fields := w.Head(chunk.Span, 40); len(fields) >= 16 {
				var stream format.Stream
				stream, w.bytesPerSecond = riff.AudioFormat(fields)
				w.Facts.Streams = []format.Stream{stream}
			}
		case "ds64":
			fields := w.Head(chunk.Span, 16)
			w.longLength = min(int64(fields.Skip(8).LE(8)), w.Size)
		case "data":
			if w.sound = chunk.Span; w.longLength > 0 {
				w.sound.End = chunk.Start + w.longLength
				return
			}
			// Recorders that never came back to the header leave no length, or a huge one.
			if chunk.Len() == 0 || (chunk.Len() >= math.MaxInt32 && chunk.End > w.Size) {
				w.sound.End = w.Size
				return
			}
		case "INFO":
			riff.ReadInfo(w.File, chunk.Span)
		case "id3 ", "ID3 ":
			w.Tags.Overrule()
			id3.Read(w.File, chunk.Start)
		}
	}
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
