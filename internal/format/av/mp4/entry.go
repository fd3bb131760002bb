package mp4

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/codec"
	"github.com/alcove-library/alcove/internal/format/av/riff"
)

const maxConfigurationBytes = 2048

// readSampleEntry reads the description of a track's codec.
func (r *reader) readSampleEntry(t *track, name [4]byte, entry av.Span) {
	t.Codec = codecOfEntry(name)
	switch string(name[:]) {
	case "drms", "drmi", "aavd", "enca", "encv":
		t.protected = true
	}
	switch t.Kind {
	case format.VideoStream:
		r.readVideoEntry(t, entry)
	case format.AudioStream:
		r.readAudioEntry(t, name, entry)
	case format.SubtitleStream:
		const allSamplesForced = 0x80
		displayFlags := r.Head(entry.From(8), 1)
		t.Forced = t.Forced || (string(name[:]) == "tx3g" && displayFlags.Byte()&allSamplesForced != 0)
	}
}

func (r *reader) readVideoEntry(t *track, entry av.Span) {
	const fixedBytes = 78
	fields := r.Head(entry, fixedBytes)
	t.width, t.height = int(fields.Skip(24).BE(2)), int(fields.BE(2))
	var picture codec.Picture
	for name, body := range r.boxes(entry.From(fixedBytes)) {
		switch fields := r.Head(body, maxConfigurationBytes); string(name[:]) {
		case "avcC", "hvcC", "av1C":
			picture = codec.Configuration(t.Codec, fields)
		case "vpcC":
			picture = codec.Picture{BitDepth: int(fields.Skip(6).Byte() >> 4), Transfer: fields.Skip(1).BE(1)}
		case "esds":
			t.readDescriptors(fields)
		case "pasp":
			t.statedAspect = float64(fields.BE(4)) / float64(max(fields.BE(4), 1))
		case "colr":
			if kind := string(fields.Take(4)); kind == "nclx" || kind == "nclc" {
				t.HDR = cmp.Or(t.HDR, av.HDROfTransfer(fields.Skip(2).BE(2)))
			}
		case "dvcC", "dvvC", "dvwC":
			av.ReadDolbyVision(&t.Stream, fields)
		}
	}
	picture.Complete(&t.Stream)
	t.codecAspect = picture.PixelAspect
}

func (r *reader) readAudioEntry(t *track, name [4]byte, entry av.Span) {
	const floatFlag, bigEndianFlag = 1, 2
	fields := r.Head(entry, 64)
	version := fields.Skip(8).BE(2)
	t.Channels = int(fields.Skip(6).BE(2))
	depth := int(fields.BE(2))
	t.SampleRate = cmp.Or(int(fields.Skip(4).BE(4)>>16), int(t.timescale))
	extensions, flags := entry.From(28), uint64(bigEndianFlag)
	switch version {
	case 1:
		extensions = entry.From(44)
	case 2:
		if rate := math.Float64frombits(fields.Skip(4).BE(8)); rate > 0 && rate < math.MaxInt32 {
			t.SampleRate = int(rate)
		}
		t.Channels, depth, flags = int(fields.BE(4)), int(fields.Skip(4).BE(4)), fields.BE(4)
		extensions = entry.From(64)
	}
	if wave := r.find(extensions, "wave"); wave.Len() > 0 {
		extensions = wave
	}
	for extension, body := range r.boxes(extensions) {
		fields := r.Head(body, 128)
		if string(extension[:]) == "enda" && fields.BE(2) != 0 {
			flags &^= bigEndianFlag
		}
		t.readAudioExtension(extension, fields)
	}
	switch string(name[:]) {
	case "twos", "lpcm":
	case "sowt", "raw ":
		flags = 0
	case "in24":
		depth = 24
	case "in32":
		depth = 32
	case "fl32":
		depth, flags = 32, flags|floatFlag
	default:
		return
	}
	t.Codec, t.BitDepth = riff.PCM(depth, flags&floatFlag != 0, flags&bigEndianFlag != 0), depth
}

// readAudioExtension corrects the entry, which often says "stereo" whatever the truth.
func (t *track) readAudioExtension(name [4]byte, fields av.Fields) {
	switch string(name[:]) {
	case "esds":
		t.readDescriptors(fields)
	case "alac":
		t.BitDepth, t.Channels = int(fields.Skip(9).Byte()), int(fields.Skip(3).Byte())
		t.SampleRate = int(fields.Skip(10).BE(4))
	case "dfLa":
		info, _ := codec.FLACInfo(*fields.Skip(8))
		t.Channels, t.SampleRate, t.BitDepth = info.Channels, info.SampleRate, info.BitDepth
	case "dOps":
		t.Channels = int(fields.Skip(1).Byte())
	case "dac3":
		layout := fields.Skip(1).Byte()
		t.Channels = codec.AC3Channels(int(layout>>3), layout&4 != 0)
	case "dec3":
		const pairedLocations = 0b110011100
		layout, dependents := fields.Skip(3).Byte(), fields.BE(2)
		t.Channels = codec.AC3Channels(int(layout>>1), layout&1 != 0)
		if dependents>>9&15 != 0 {
			t.Channels += bits.OnesCount64(dependents&0x1ff) + bits.OnesCount64(dependents&pairedLocations)
		}
	}
}

// readDescriptors reads the nested MPEG-4 descriptors of an esds box.
func (t *track) readDescriptors(fields av.Fields) {
	const streamDescriptor, decoderDescriptor, codecDescriptor = 3, 4, 5
	enter := func(tag byte) bool {
		found := fields.Byte() == tag
		for i := 0; i < 4 && fields.Byte()&0x80 != 0; {
			i++
		}
		return found
	}
	if fields.Skip(4); !enter(streamDescriptor) {
		return
	}
	flags := fields.Skip(2).Byte()
	fields.Skip(2 * int(flags>>7))
	if flags&0x40 != 0 {
		fields.Skip(int(fields.Byte()))
	}
	if fields.Skip(2 * int(flags>>5&1)); !enter(decoderDescriptor) {
		return
	}
	t.Codec = cmp.Or(codecOfObjectType(fields.Byte()), t.Codec)
	if fields.Skip(12); t.Codec == "aac" && enter(codecDescriptor) {
		channels, rate := codec.AACConfig(fields)
		t.Channels, t.SampleRate = cmp.Or(channels, t.Channels), cmp.Or(rate, t.SampleRate)
	}
}

func codecOfObjectType(objectType byte) string {
	switch objectType {
	case 0x60, 0x61, 0x62, 0x63, 0x64, 0x65:
		return "mpeg2video"
	case 0x69, 0x6b:
		return "mp3"
	case 0x6a:
		return "mpeg1video"
	case 0x6c:
		return "mjpeg"
	case 0x6d:
		return "png"
	case 0xa5:
		return "ac3"
	case 0xa9:
		return "dts"
	case 0xdd:
		return "vorbis"
	}
	return ""
}

func codecOfEntry(name [4]byte) string {
	switch string(name[:]) {
	case "avc1", "avc3", "dva1", "dvav":
		return "h264"
	case "hvc1", "hev1", "dvh1", "dvhe":
		return "hevc"
	case "av01", "dav1":
		return "av1"
	case "vp09":
		return "vp9"
	case "mp4v":
		return "mpeg4"
	case "s263", "h263":
		return "h263"
	case "jpeg", "mjpa":
		return "mjpeg"
	case "png ":
		return "png"
	case "apch", "apcn", "apcs", "apco", "ap4h", "ap4x":
		return "prores"
	case "dvc ", "dvcp":
		return "dvvideo"
	case "SVQ3":
		return "svq3"
	case "mp4a":
		return "aac"
	case "alac":
		return "alac"
	case "fLaC":
		return "flac"
	case "Opus":
		return "opus"
	case "ac-3":
		return "ac3"
	case "ec-3":
		return "eac3"
	case "mlpa":
		return "truehd"
	case "dtsc", "dtsh", "dtsl", "dtse":
		return "dts"
	case ".mp3":
		return "mp3"
	case "samr":
		return "amr_nb"
	case "sawb":
		return "amr_wb"
	case "ulaw":
		return "pcm_mulaw"
	case "alaw":
		return "pcm_alaw"
	case "ima4":
		return "adpcm_ima_qt"
	case "tx3g", "text":
		return "mov_text"
	case "wvtt":
		return "webvtt"
	case "stpp":
		return "ttml"
	case "c608":
		return "eia_608"
	case "mp4s":
		return "dvd_subtitle"
	}
	return av.UnknownCodec
}
