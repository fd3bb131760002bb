package video

import (
	"cmp"
	"slices"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/codec"
)

// MPEG's two kinds of multiplex have no header. Their streams are learned from
// the first packets, and their length from the clocks of the first and last.

const (
	clockTicksPerSecond = 90_000
	clockWrap           = 1 << 33
	noTimestamp         = -1
	// A multiplex is read in blocks, and at most so far from either end.
	multiplexBlockBytes = 256 << 10
	multiplexReachBytes = 8 << 20
)

// elementary is one stream of a multiplex.
type elementary struct {
	format.Stream
	id      int
	picture codec.Picture
	// described is set once the codec's own header has been seen.
	described bool
	// first is the first timestamp; the others are ticks since it, as frames come out of order.
	first, earliest, latest int64
}

type multiplex struct {
	file    *av.File
	streams []*elementary
	// atEnd is set while reading the last packets, where only clocks matter.
	atEnd, sawEnd bool
}

func (m *multiplex) stream(id int) *elementary {
	if i := slices.IndexFunc(m.streams, func(s *elementary) bool { return s.id == id }); i >= 0 {
		return m.streams[i]
	}
	return nil
}

// add counts a stream even if it has no Kind, as ffmpeg gives it an index.
func (m *multiplex) add(id int, stream format.Stream) {
	const maxStreams = 128
	if m.stream(id) == nil && len(m.streams) < maxStreams {
		stream.Index = len(m.streams)
		m.streams = append(m.streams, &elementary{Stream: stream, id: id, first: noTimestamp, described: !hasReadableHeader(stream.Codec)})
	}
}

func hasReadableHeader(codecName string) bool {
	return slices.Contains([]string{"h264", "hevc", "mpeg4", "mpeg2video", "mp2", "aac", "ac3", "eac3"}, codecName)
}

// read passes blocks to readBlock, which returns how much of each it used:
// first from the start until every stream is described, then from the end.
func (m *multiplex) read(readBlock func(block []byte) int) {
	size := m.file.Size
	for offset := int64(0); offset < min(size, multiplexReachBytes); {
		used := readBlock(m.file.Bytes(offset, multiplexBlockBytes))
		offset += int64(used)
		if used == 0 || (len(m.streams) > 0 && !slices.ContainsFunc(m.streams, func(s *elementary) bool { return !s.described })) {
			break
		}
	}
	m.atEnd = true
	for end := size; !m.sawEnd && end > max(size-multiplexReachBytes, 0); end -= multiplexBlockBytes {
		readBlock(m.file.Bytes(max(end-multiplexBlockBytes, 0), multiplexBlockBytes))
	}
}

// observe takes the timestamp and the start of the payload of one packet.
func (m *multiplex) observe(s *elementary, timestamp int64, payload []byte) {
	if s.Kind != format.VideoStream && s.Kind != format.AudioStream {
		return
	}
	if timestamp != noTimestamp && s.first == noTimestamp && !m.atEnd {
		s.first = timestamp
	}
	if timestamp != noTimestamp && s.first != noTimestamp {
		const reorderTicks = 10 * clockTicksPerSecond
		since := (timestamp-s.first+reorderTicks+clockWrap)%clockWrap - reorderTicks
		s.earliest, s.latest, m.sawEnd = min(s.earliest, since), max(s.latest, since), m.atEnd
	}
	if !s.described && !m.atEnd {
		s.describe(payload)
	}
}

func (s *elementary) describe(payload []byte) {
	if s.Kind == format.VideoStream {
		if s.Codec, s.picture = codec.FindPicture(s.Codec, payload); s.picture.Width > 0 {
			s.picture.Complete(&s.Stream)
			s.described = true
		}
		return
	}
	for at := range payload {
		frame := codec.AC3Frame(payload[at:])
		if s.Codec != "ac3" && s.Codec != "eac3" {
			// Two bytes of sound can pass for these headers, so the next frame must agree.
			frame = codec.AudioFrame(payload[at:])
			if next := payload[min(at+frame.Bytes, len(payload)):]; (at > 0 || len(next) >= codec.FrameHeaderBytes) && codec.AudioFrame(next).Codec != frame.Codec {
				continue
			}
		}
		if frame.Codec != "" {
			s.Codec, s.Channels, s.SampleRate, s.described = frame.Codec, frame.Channels, frame.SampleRate, true
			return
		}
	}
}

func (m *multiplex) finish(container string) error {
	f := m.file
	// A clock that was reset on the way, as between the titles of a DVD, would read as most of its 26-hour round.
	const longestTicks = 20 * 60 * 60 * clockTicksPerSecond
	for _, s := range m.streams {
		if s.Kind == "" {
			continue
		}
		f.AddStream(s.Stream)
		f.SetDisplaySize(s.picture.Width, s.picture.Height, s.picture.PixelAspect, false)
		if ticks := s.latest - s.earliest; m.sawEnd && ticks < longestTicks {
			f.Facts.DurationSeconds = max(f.Facts.DurationSeconds, av.Seconds(ticks, clockTicksPerSecond))
		}
	}
	if len(f.Facts.Streams) == 0 {
		return format.Damaged("no audio or video was found at the start of its MPEG stream")
	}
	f.Facts.Container = container
	return nil
}

// openPacket reads what follows the length of a packet, in the form of MPEG-2 or of MPEG-1.
func openPacket(packet av.Fields) (timestamp int64, payload av.Fields) {
	var header av.Fields
	if len(packet) >= 3 && packet[0]>>6 == 2 {
		hasTimestamp := packet.Skip(1).Byte()&0x80 != 0
		if header = packet.Take(int(packet.Byte())); !hasTimestamp {
			header = nil
		}
	} else {
		for len(packet) > 0 && packet[0] == 0xff {
			packet.Skip(1)
		}
		if len(packet) > 0 && packet[0]>>6 == 1 {
			packet.Skip(2)
		}
		if len(packet) > 0 {
			header = packet.Take(cmp.Or([16]int{2: 5, 3: 10}[packet[0]>>4], 1))
		}
	}
	if len(header) < 5 {
		return noTimestamp, packet
	}
	return int64(header.BE(1)>>1&7<<30 | header.BE(2)>>1<<15 | header.BE(2)>>1), packet
}
