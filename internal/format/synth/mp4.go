package synth

import (
	"slices"

	"github.com/alcove-library/alcove/internal/format"
)

const movieTimescale = 1000

// MP4 returns H.264 pictures and FLAC sound with iTunes-style tags and up to 255
// Nero-style chapters. Its index comes first, so it plays as it loads. Each shot
// costs a byte and a half a pixel, every 15 seconds; motion costs next to
// nothing. The cover, a JPEG or PNG file, may be nil.
func MP4(facts format.Facts, cover []byte, movie Movie) []byte {
	var tracks []*track
	brands := "M4A \x00\x00\x02\x00M4A isomiso2"
	if len(movie.Shots) > 0 {
		tracks = append(tracks, videoTrack(movie))
		brands = "isom\x00\x00\x02\x00isomiso2avc1mp41"
	}
	if len(movie.Sound.Samples) > 0 {
		tracks = append(tracks, soundTrack(movie.Sound))
	}
	fileType := box("ftyp", []byte(brands))
	userData := mp4UserData(facts, cover, len(movie.Shots) > 0)
	samples, size := interleave(tracks)

	// The index is the same size wherever the samples start.
	start := len(fileType) + len(movieBox(tracks, userData, 0)) + 8
	head := [][]byte{fileType, movieBox(tracks, userData, start), be32(8 + size), []byte("mdat")}
	return slices.Concat(append(head, samples...)...)
}

// track is a stream whose samples each last step ticks, but for the last.
type track struct {
	handler                   string
	header, description       []byte
	width, height, volume     int
	timescale, step, duration int
	samples                   [][]byte
	// keys numbers the samples that decoding can start from; nil means all.
	keys []int
	// offsets places each sample within the media data.
	offsets []int
}

func videoTrack(movie Movie) *track {
	encoder := newH264(movie)
	samples, keys := encoder.encode(movie.Shots)
	sequence, picture := encoder.sequenceParameters(), pictureParameters()
	const fourByteLengths, oneSequence, dpi72, depth = 0xff, 0xe1, 72 << 16, 24
	config := box("avcC", []byte{1, h264Baseline, h264Constrained, h264Level, fourByteLengths, oneSequence},
		be16(len(sequence)), sequence, []byte{1}, be16(len(picture)), picture)
	const step = 512
	return &track{
		handler: "vide",
		header:  box("vmhd", be32(1, 0, 0)),
		description: box("avc1", be32(0, 1), zeros(16), be16(encoder.width), be16(encoder.height),
			be32(dpi72, dpi72, 0), be16(1), zeros(32), be16(depth), be16(-1), config),
		width: encoder.width, height: encoder.height,
		timescale: framesPerSecond * step, step: step, duration: len(samples) * step,
		samples: samples, keys: keys,
	}
}

func soundTrack(sound PCM) *track {
	// The sample entry has 16 bits for the rate, and takes a fraction of a higher one.
	entryRate := sound.SampleRate
	for entryRate > 0xffff {
		entryRate /= 2
	}
	config := box("dfLa", be32(0), flacBlock(flacStreamInfo|flacLastBlock, streamInfo(sound)))
	return &track{
		handler:     "soun",
		header:      box("smhd", be32(0, 0)),
		description: box("fLaC", be32(0, 1, 0, 0), be16(1), be16(16), be32(0, entryRate<<16), config),
		volume:      0x100,
		timescale:   sound.SampleRate, step: flacBlockSize, duration: len(sound.Samples),
		samples: flacFrames(sound),
	}
}

// interleave orders all samples by the second in which they start, and records their offsets.
func interleave(tracks []*track) (samples [][]byte, size int) {
	total := 0
	for _, t := range tracks {
		total += len(t.samples)
	}
	for second := 1; len(samples) < total; second++ {
		for _, t := range tracks {
			for next := len(t.offsets); next < len(t.samples) && next*t.step < second*t.timescale; next++ {
				t.offsets = append(t.offsets, size)
				samples = append(samples, t.samples[next])
				size += len(t.samples[next])
			}
		}
	}
	return samples, size
}

func movieBox(tracks []*track, userData []byte, start int) []byte {
	var boxes []byte
	duration := 0
	for i, t := range tracks {
		boxes = append(boxes, t.box(i+1, start)...)
		duration = max(duration, t.movieDuration())
	}
	const normalRate, fullVolume = 1 << 16, 1 << 24
	header := box("mvhd", be32(0, 0, 0, movieTimescale, duration, normalRate, fullVolume, 0, 0),
		identityMatrix(), zeros(24), be32(len(tracks)+1))
	return box("moov", header, boxes, userData)
}

func (t *track) movieDuration() int { return t.duration * movieTimescale / t.timescale }

func (t *track) box(id, start int) []byte {
	const enabledInMovie, undetermined, inThisFile = 3, 0x55c4, 1
	return box("trak",
		box("tkhd", be32(enabledInMovie, 0, 0, id, 0, t.movieDuration(), 0, 0, 0, t.volume<<16),
			identityMatrix(), be32(t.width<<16, t.height<<16)),
		box("mdia",
			box("mdhd", be32(0, 0, 0, t.timescale, t.duration, undetermined<<16)),
			handlerBox(t.handler),
			box("minf", t.header,
				box("dinf", box("dref", be32(0, 1), box("url ", be32(inThisFile)))),
				t.sampleTable(start))))
}

// sampleTable makes each sample a chunk of its own.
func (t *track) sampleTable(start int) []byte {
	count := len(t.samples)
	sizes, offsets := make([]int, count), make([]int, count)
	for i, sample := range t.samples {
		sizes[i], offsets[i] = len(sample), start+t.offsets[i]
	}
	last := t.duration - (count-1)*t.step
	times := be32(0, 2, count-1, t.step, 1, last)
	if count == 1 || last == t.step {
		times = be32(0, 1, count, last)
	}
	var keys []byte
	if t.keys != nil {
		keys = box("stss", be32(0, len(t.keys)), be32(t.keys...))
	}
	return box("stbl",
		box("stsd", be32(0, 1), t.description),
		box("stts", times),
		keys,
		box("stsc", be32(0, 1, 1, 1, 1)),
		box("stsz", be32(0, 0, count), be32(sizes...)),
		box("stco", be32(0, count), be32(offsets...)))
}

func handlerBox(kind string) []byte { return box("hdlr", be32(0, 0), []byte(kind), zeros(13)) }

func identityMatrix() []byte { return be32(1<<16, 0, 0, 0, 1<<16, 0, 0, 0, 1<<30) }

func box(kind string, parts ...[]byte) []byte {
	size := 8
	for _, part := range parts {
		size += len(part)
	}
	return slices.Concat(append([][]byte{be32(size), []byte(kind)}, parts...)...)
}
