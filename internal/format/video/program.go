package video

import (
	"bytes"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
)

const packMagic = "\x00\x00\x01\xba"

// Stream ids of a program stream. Within privateStream, the payload's first byte tells streams apart.
const (
	systemHeader     = 0xbb
	privateStream    = 0xbd
	navigationStream = 0xbf
)

// parseProgramStream reads .mpg and .vob files.
func parseProgramStream(f *av.File) error {
	m := multiplex{file: f}
	m.read(m.readProgramBlock)
	return m.finish("mpeg")
}

func (m *multiplex) readProgramBlock(block []byte) (used int) {
	for {
		at := bytes.Index(block[used:], []byte{0, 0, 1})
		if at < 0 {
			return len(block)
		}
		packet := av.Fields(block[used+at:])
		id, length := packet.Skip(3).Byte(), int(packet.BE(2))
		if id < systemHeader {
			used += at + 3
			continue
		}
		if length > len(packet) && used+at > 0 && len(block) == multiplexBlockBytes {
			return used + at
		}
		m.readProgramPacket(int(id), packet.Take(length))
		used = len(block) - len(packet)
	}
}

func (m *multiplex) readProgramPacket(id int, packet av.Fields) {
	timestamp, payload := openPacket(packet)
	if id == privateStream {
		id = int(payload.Byte())
	}
	if stream, known := programStream(id, payload); known && !m.atEnd {
		m.add(id, stream)
	}
	if s := m.stream(id); s != nil {
		m.observe(s, timestamp, payload)
	}
}

func programStream(id int, payload []byte) (stream format.Stream, known bool) {
	switch {
	case id >= 0xe0 && id <= 0xef:
		stream = format.Stream{Kind: format.VideoStream, Codec: "mpeg2video"}
		// An access unit delimiter or a parameter set opens H.264; MPEG-2 opens with no such long code.
		if unit, ok := bytes.CutPrefix(payload, []byte{0, 0, 0, 1}); ok && len(unit) > 0 && (unit[0] == 9 || unit[0]&0x9f == 7) {
			stream.Codec = "h264"
		}
	case id >= 0xc0 && id <= 0xdf:
		stream = format.Stream{Kind: format.AudioStream, Codec: "mp2"}
	case id >= 0x80 && id <= 0x87:
		stream = format.Stream{Kind: format.AudioStream, Codec: "ac3"}
	case id >= 0x88 && id <= 0x8f:
		stream = format.Stream{Kind: format.AudioStream, Codec: "dts"}
	case id >= 0xa0 && id <= 0xaf:
		stream = format.Stream{Kind: format.AudioStream, Codec: "pcm_dvd"}
	case id >= 0x20 && id <= 0x3f:
		stream = format.Stream{Kind: format.SubtitleStream, Codec: "dvd_subtitle"}
	default:
		return stream, id == navigationStream
	}
	return stream, true
}
