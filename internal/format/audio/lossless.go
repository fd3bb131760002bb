package audio

import (
	"math"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
)

// parseMonkeys reads Monkey's Audio, whose header was rearranged in version 3.98.
func parseMonkeys(f *av.File, start int64) error {
	const oldestVersion, newestVersion = 3000, 9999
	stream := format.Stream{Kind: format.AudioStream, Codec: "ape"}
	header := av.Fields(f.Bytes(start, 32))
	version := header.Skip(4).LE(2)
	if version < oldestVersion || version > newestVersion {
		return format.ErrUnknownFormat
	}
	var frames, frameSamples, lastFrameSamples uint64
	if version >= 3980 {
		header = f.Bytes(start+int64(header.Skip(2).LE(4)), 24)
		frameSamples, lastFrameSamples, frames = header.Skip(4).LE(4), header.LE(4), header.LE(4)
		stream.BitDepth, stream.Channels, stream.SampleRate = int(header.LE(2)), int(header.LE(2)), int(header.LE(4))
	} else {
		level, flags := header.LE(2), header.LE(2)
		stream.Channels, stream.SampleRate = int(header.LE(2)), int(header.LE(4))
		frames, lastFrameSamples = header.Skip(8).LE(4), header.LE(4)
		stream.BitDepth = 16 - 8*int(flags&1) + 8*int(flags>>3&1)
		switch {
		case version >= 3950:
			frameSamples = 4 * 73728
		case version >= 3900 || (version >= 3800 && level >= 4000):
			frameSamples = 73728
		default:
			frameSamples = 9216
		}
	}
	if stream.SampleRate == 0 {
		return format.Damaged("its Monkey's Audio header is cut short or has no sample rate")
	}
	f.Facts.Container = "ape"
	f.AddStream(stream)
	f.Facts.DurationSeconds = av.Seconds((max(frames, 1)-1)*frameSamples+lastFrameSamples, stream.SampleRate)
	readTrailingTags(f)
	return nil
}

var wavPackSampleRates = [16]int{6000, 8000, 9600, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000, 64000, 88200, 96000, 192000}

func parseWavPack(f *av.File, start int64) error {
	const headerBytes, mono = 32, 4
	header := av.Fields(f.Bytes(start, headerBytes))
	if len(header) < headerBytes {
		return format.Damaged("it ends inside its WavPack header")
	}
	block := av.Span{Start: start + headerBytes, End: start + 8 + int64(header.Skip(4).LE(4))}
	samples, flags := header.Skip(4).LE(4), header.Skip(8).LE(4)
	stream := format.Stream{
		Kind: format.AudioStream, Codec: "wavpack", Channels: 2,
		SampleRate: wavPackSampleRates[flags>>23&15], BitDepth: 8 * int(flags&3+1),
	}
	if flags&mono != 0 {
		stream.Channels = 1
	}
	readWavPackExtras(f, block, &stream)
	f.Facts.Container = "wv"
	f.AddStream(stream)
	if samples != math.MaxUint32 {
		f.Facts.DurationSeconds = av.Seconds(samples, stream.SampleRate)
	}
	readTrailingTags(f)
	return nil
}

// readWavPackExtras finds what the header has no room for: more than two channels, or an unusual rate.
func readWavPackExtras(f *av.File, block av.Span, stream *format.Stream) {
	const longLength, sound, channelInfo, sampleRate = 0x80, 0x0a, 0x0d, 0x27
	for fields := f.Head(block, 2048); len(fields) > 0; {
		id, lengthBytes := fields.Byte(), 1
		if id&longLength != 0 {
			lengthBytes = 3
		}
		switch value := av.Fields(fields.Take(2 * int(fields.LE(lengthBytes)))); id & 0x3f {
		case channelInfo:
			stream.Channels = int(value.Byte())
		case sampleRate:
			stream.SampleRate = int(value.LE(3))
		case sound:
			return
		}
	}
}
