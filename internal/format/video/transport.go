package video

import (
	"bytes"
	"slices"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/language"
)

const (
	transportPacketBytes = 188
	syncByte             = 0x47
	// unitHeadBytes of a table or frame are gathered: enough for its headers.
	unitHeadBytes = 4096
)

type transport struct {
	multiplex
	// stride is the distance between packets; Blu-ray and some tuners add bytes to each.
	stride int
	// tables holds the ids of the packets that carry program maps.
	tables []int
	// units holds the start of the table or frame that each id is now carrying.
	units map[int][]byte
}

// parseTransportStream reads .ts, .m2ts and .mts files, which can start in mid-packet.
func parseTransportStream(f *av.File) error {
	head := f.Bytes(0, 2048)
	for _, stride := range [...]int{transportPacketBytes, 192, 204} {
		if at := findSync(head, stride); at >= 0 && at < stride {
			t := transport{multiplex: multiplex{file: f}, stride: stride, units: map[int][]byte{}}
			t.read(t.readBlock)
			// Without a list of programs, the sync bytes were a coincidence.
			if len(t.tables) == 0 {
				break
			}
			return t.finish("ts")
		}
	}
	return format.ErrUnknownFormat
}

// findSync returns the first offset at which several packets follow each other, or -1.
func findSync(block []byte, stride int) int {
	const proof = 5
	for at := 0; at+stride*(proof-1) < len(block); at++ {
		run := 0
		for run < proof && block[at+run*stride] == syncByte {
			run++
		}
		if run == proof {
			return at
		}
	}
	return -1
}

func (t *transport) readBlock(block []byte) (used int) {
	for synced := false; used+transportPacketBytes <= len(block); used += t.stride {
		if !synced || block[used] != syncByte {
			skipped := findSync(block[used:], t.stride)
			if skipped < 0 {
				used = len(block)
				break
			}
			used, synced = used+skipped, true
		}
		t.readPacket(block[used : used+transportPacketBytes])
	}
	for _, s := range t.streams {
		t.closeUnit(s.id)
	}
	return min(used, len(block))
}

func (t *transport) readPacket(packet av.Fields) {
	const damaged, startsUnit, idBits, hasAdaptation = 0x8000, 0x4000, 0x1fff, 0x20
	header, control := packet.Skip(1).BE(2), packet.Byte()
	id := int(header & idBits)
	isTable := id == 0 || slices.Contains(t.tables, id)
	if header&damaged != 0 || (!isTable && t.stream(id) == nil) {
		return
	}
	if control&hasAdaptation != 0 {
		packet.Skip(int(packet.Byte()))
	}
	if header&startsUnit != 0 {
		t.closeUnit(id)
	} else if gathered := len(t.units[id]); gathered == 0 || gathered >= unitHeadBytes {
		return
	}
	t.units[id] = append(t.units[id], packet...)
	if isTable && !t.atEnd {
		t.readTable(id)
	}
}

func (t *transport) closeUnit(id int) {
	unit := t.units[id]
	t.units[id] = unit[:0]
	if s := t.stream(id); s != nil && len(unit) > 6 && bytes.HasPrefix(unit, []byte{0, 0, 1}) {
		timestamp, payload := openPacket(unit[6:])
		t.observe(s, timestamp, payload)
	}
}

// readTable reads the list of programs, or one program's map, once it is whole.
func (t *transport) readTable(id int) {
	const programList, programMap, checksumBytes, maxPrograms = 0, 2, 4, 64
	unit := av.Fields(t.units[id])
	unit.Skip(int(unit.Byte()))
	kind, length := unit.Byte(), int(unit.BE(2)&0xfff)
	if len(unit) < length {
		return
	}
	table := av.Fields(unit.Take(length - checksumBytes))
	table.Skip(5)
	switch {
	case id == 0 && kind == programList:
		for len(table) >= 4 && len(t.tables) < maxPrograms {
			if program, mapID := table.BE(2), int(table.BE(2)&0x1fff); program != 0 && !slices.Contains(t.tables, mapID) {
				t.tables = append(t.tables, mapID)
			}
		}
	case kind == programMap:
		isBluRay := bytes.Contains(table.Take(int(table.Skip(2).BE(2)&0xfff)), []byte("HDMV")) || t.stride == 192
		for len(table) >= 5 {
			stream, streamID := transportStream(table.Byte(), isBluRay), int(table.BE(2)&0x1fff)
			readDescriptors(&stream, table.Take(int(table.BE(2)&0xfff)))
			t.add(streamID, stream)
			// Blu-ray's TrueHD carries a Dolby Digital copy, which ffmpeg lists as the next stream.
			if stream.Codec == "truehd" && isBluRay {
				t.add(-streamID, format.Stream{})
			}
		}
	}
}

func transportStream(streamType byte, isBluRay bool) format.Stream {
	switch streamType {
	case 0x01, 0x02:
		return format.Stream{Kind: format.VideoStream, Codec: "mpeg2video"}
	case 0x10:
		return format.Stream{Kind: format.VideoStream, Codec: "mpeg4"}
	case 0x1b:
		return format.Stream{Kind: format.VideoStream, Codec: "h264"}
	case 0x24:
		return format.Stream{Kind: format.VideoStream, Codec: "hevc"}
	case 0xea:
		return format.Stream{Kind: format.VideoStream, Codec: "vc1"}
	case 0x03, 0x04:
		return format.Stream{Kind: format.AudioStream, Codec: "mp2"}
	case 0x0f:
		return format.Stream{Kind: format.AudioStream, Codec: "aac"}
	case 0x11:
		return format.Stream{Kind: format.AudioStream, Codec: "aac_latm"}
	case 0x81:
		return format.Stream{Kind: format.AudioStream, Codec: "ac3"}
	case 0x87:
		return format.Stream{Kind: format.AudioStream, Codec: "eac3"}
	}
	if isBluRay {
		return bluRayStream(streamType)
	}
	return format.Stream{}
}

func bluRayStream(streamType byte) format.Stream {
	switch streamType {
	case 0x80:
		return format.Stream{Kind: format.AudioStream, Codec: "pcm_bluray"}
	case 0x82, 0x85, 0x86, 0xa2:
		return format.Stream{Kind: format.AudioStream, Codec: "dts"}
	case 0x83:
		return format.Stream{Kind: format.AudioStream, Codec: "truehd"}
	case 0x84, 0xa1:
		return format.Stream{Kind: format.AudioStream, Codec: "eac3"}
	case 0x90:
		return format.Stream{Kind: format.SubtitleStream, Codec: "hdmv_pgs_subtitle"}
	}
	return format.Stream{}
}

// readDescriptors adds a stream's language, and names the codecs that DVB files under "private data".
func readDescriptors(stream *format.Stream, descriptors av.Fields) {
	const registration, languageTag, teletext, subtitling, ac3, eac3, dts, dolbyVision = 0x05, 0x0a, 0x56, 0x59, 0x6a, 0x7a, 0x7b, 0xb0
	name := func(kind format.StreamKind, codecName string) {
		if stream.Kind == "" {
			stream.Kind, stream.Codec = kind, codecName
		}
	}
	for len(descriptors) >= 2 {
		tag, value := descriptors.Byte(), av.Fields(descriptors.Take(int(descriptors.Byte())))
		switch tag {
		case registration:
			if string(value) == "Opus" {
				name(format.AudioStream, "opus")
			}
		case teletext:
			name(format.SubtitleStream, "dvb_teletext")
		case subtitling:
			name(format.SubtitleStream, "dvb_subtitle")
		case ac3:
			name(format.AudioStream, "ac3")
		case eac3:
			name(format.AudioStream, "eac3")
		case dts:
			name(format.AudioStream, "dts")
		case dolbyVision:
			if stream.Kind == format.VideoStream {
				av.ReadDolbyVision(stream, value)
			}
		}
		if tag == languageTag || tag == teletext || tag == subtitling {
			stream.Language = language.Primary(string(value.Take(3)))
		}
	}
}
