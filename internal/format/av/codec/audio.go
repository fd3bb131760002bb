package codec

import "github.com/alcove-library/alcove/internal/format"

// Frame describes one frame of a stream that has a header on each.
type Frame struct {
	Codec                string
	Channels, SampleRate int
	// Bytes is the length of the frame, and is 0 if there is no valid header.
	Bytes   int
	Samples int
	// BitsPerSecond is set for MPEG audio.
	BitsPerSecond int
}

// FrameHeaderBytes is enough for any header that this package reads from an audio frame.
const FrameHeaderBytes = 8

// Stream describes the stream that the frame belongs to.
func (f Frame) Stream() format.Stream {
	return format.Stream{Kind: format.AudioStream, Codec: f.Codec, Channels: f.Channels, SampleRate: f.SampleRate}
}

// AudioFrame reads the header of an MPEG audio (MP3 and its elders) or ADTS (AAC) frame.
func AudioFrame(b []byte) Frame {
	switch {
	case len(b) < 6 || b[0] != 0xff || b[1]&0xe0 != 0xe0:
		return Frame{}
	case b[1]&0xf6 == 0xf0:
		return adtsFrame(b)
	}
	return mpegFrame(b)
}

// mpegKilobits is indexed by MPEG-1's layers 1 to 3, then MPEG-2's layer 1, and its layers 2 and 3.
var mpegKilobits = [5][16]int{
	{0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448},
	{0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},
	{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
	{0, 32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256},
	{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
}

func mpegFrame(b []byte) Frame {
	const mpeg1, reserved, mono = 3, 1, 3
	version, layer, rateIndex := b[1]>>3&3, 4-int(b[1]>>1&3), b[2]>>2&3
	if version == reserved || layer == 4 || rateIndex == 3 {
		return Frame{}
	}
	frame := Frame{
		Codec: [...]string{"mp1", "mp2", "mp3"}[layer-1], Channels: 2, Samples: 1152,
		SampleRate: [...]int{44100, 48000, 32000}[rateIndex] / [...]int{4, 0, 2, 1}[version],
	}
	table := layer - 1
	if version != mpeg1 {
		if table = min(layer+2, 4); layer == 3 {
			frame.Samples = 576
		}
	}
	if frame.BitsPerSecond = 1000 * mpegKilobits[table][b[2]>>4]; frame.BitsPerSecond == 0 {
		return Frame{}
	}
	if b[3]>>6 == mono {
		frame.Channels = 1
	}
	slotBytes := 1
	if layer == 1 {
		frame.Samples, slotBytes = 384, 4
	}
	frame.Bytes = (frame.Samples/8/slotBytes*frame.BitsPerSecond/frame.SampleRate + int(b[2]>>1&1)) * slotBytes
	return frame
}

var (
	aacSampleRates = [16]int{96000, 88200, 64000, 48000, 44100, 32000, 24000, 22050, 16000, 12000, 11025, 8000, 7350}
	aacChannels    = [16]int{0, 1, 2, 3, 4, 5, 6, 8, 0, 0, 0, 7, 8, 24, 8}
)

func adtsFrame(b []byte) Frame {
	const headerBytes = 7
	header := bits{data: b, at: 18}
	frame := Frame{Codec: "aac", SampleRate: aacSampleRates[header.read(4)]}
	header.skip(1)
	frame.Channels = aacChannels[header.read(3)]
	header.skip(4)
	frame.Bytes = header.read(13)
	header.skip(11)
	frame.Samples = 1024 * (header.read(2) + 1)
	if frame.SampleRate == 0 || frame.Bytes < headerBytes {
		return Frame{}
	}
	return frame
}

// AACConfig reads an AudioSpecificConfig. What it leaves unsaid is 0.
func AACConfig(b []byte) (channels, sampleRate int) {
	const escape, bandReplication, parametricStereo = 31, 5, 29
	config := bits{data: b}
	rate := func() int {
		if index := config.read(4); index != 15 {
			return aacSampleRates[index]
		}
		return config.read(24)
	}
	object := config.read(5)
	if object == escape {
		config.skip(6)
	}
	sampleRate, channels = rate(), aacChannels[config.read(4)]
	if object == bandReplication || object == parametricStereo {
		sampleRate = rate()
	}
	if object == parametricStereo {
		channels = 2
	}
	if config.overrun() {
		return 0, 0
	}
	return channels, sampleRate
}

// AC3Channels counts the channels of a Dolby Digital coding mode.
func AC3Channels(mode int, lowFrequency bool) int {
	channels := [...]int{2, 1, 2, 3, 3, 4, 4, 5}[mode&7]
	if lowFrequency {
		channels++
	}
	return channels
}

// AC3Frame reads the header of a Dolby Digital or Dolby Digital Plus frame.
// Codec is empty if there is none; the frame's length is not worked out.
func AC3Frame(b []byte) Frame {
	const lastPlainVersion, lastVersion = 10, 16
	if len(b) < FrameHeaderBytes || b[0] != 0x0b || b[1] != 0x77 || b[5]>>3 > lastVersion {
		return Frame{}
	}
	frame := Frame{Codec: "eac3", SampleRate: [...]int{48000, 44100, 32000, 0}[b[4]>>6]}
	header := bits{data: b, at: 36}
	if b[5]>>3 > lastPlainVersion {
		frame.Channels = AC3Channels(header.read(3), header.flag())
		return frame
	}
	header.at = 48
	mode := header.read(3)
	// Mixing levels are present for a centre, for surrounds and for plain stereo.
	for _, present := range [...]bool{mode&1 != 0 && mode != 1, mode&4 != 0, mode == 2} {
		if present {
			header.skip(2)
		}
	}
	frame.Codec, frame.Channels = "ac3", AC3Channels(mode, header.flag())
	return frame
}

// FLACInfo reads a STREAMINFO block.
func FLACInfo(b []byte) (stream format.Stream, samples int64) {
	info := bits{data: b, at: 80}
	stream = format.Stream{Kind: format.AudioStream, Codec: "flac", SampleRate: info.read(20)}
	stream.Channels, stream.BitDepth = info.read(3)+1, info.read(5)+1
	return stream, int64(info.read(12))<<24 | int64(info.read(24))
}
