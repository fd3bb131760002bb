// Package riff reads what WAV, AIFF, AVI and ASF have in common: chunks, INFO
// tags, and Windows' descriptions of audio and video streams.
package riff

import (
	"fmt"
	"iter"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
)

// Chunk is a named run of bytes. Its Span may reach past the end of the file.
type Chunk struct {
	// ID is the chunk's name or, for a list, the list's.
	ID string
	av.Span
}

// Chunks yields the chunks in span. AIFF's lengths are big-endian.
func Chunks(f *av.File, span av.Span, bigEndian bool) iter.Seq[Chunk] {
	return func(yield func(Chunk) bool) {
		for rest := span; ; {
			header := f.Head(rest, 12)
			if len(header) < 8 || header[0] < ' ' || header[0] > '~' {
				return
			}
			id, length := string(header.Take(4)), int64(0)
			if bigEndian {
				length = int64(header.BE(4))
			} else {
				length = int64(header.LE(4))
			}
			chunk := Chunk{id, av.Span{Start: rest.Start + 8, End: rest.Start + 8 + length}}
			if id == "LIST" {
				chunk = Chunk{string(header), chunk.From(4)}
			}
			if !yield(chunk) {
				return
			}
			// Chunks are padded to an even length, though not by every writer.
			if rest.Start = chunk.End; length%2 == 1 && !startsName(f.Bytes(rest.Start, 1)) {
				rest.Start++
			}
		}
	}
}

func startsName(b []byte) bool { return len(b) == 1 && b[0]|0x20 >= 'a' && b[0]|0x20 <= 'z' }

// ReadInfo reads the tags of an INFO list.
func ReadInfo(f *av.File, list av.Span) {
	for chunk := range Chunks(f, list, false) {
		if field := infoField(chunk.ID); f.Tags.Wants(field) && chunk.End <= min(list.End, f.Size) {
			f.Tags.AddList(field, av.BeforeNUL(f.All(chunk.Span)))
		}
	}
	f.Tags.NextBlock()
}

func infoField(id string) av.Field {
	switch id {
	case "INAM":
		return av.Title
	case "IART":
		return av.Artist
	case "IPRD":
		return av.Album
	case "ICRD":
		return av.Date
	case "IGNR":
		return av.Genre
	case "ITRK", "IPRT":
		return av.Track
	case "ICMT":
		return av.Comment
	case "ILNG":
		return av.Language
	case "IMUS":
		return av.Composer
	}
	return av.Ignored
}

// AudioFormat reads a WAVEFORMATEX structure.
func AudioFormat(fields av.Fields) (stream format.Stream, bytesPerSecond int64) {
	const extensible = 0xfffe
	tag := fields.LE(2)
	stream = format.Stream{Kind: format.AudioStream, Channels: int(fields.LE(2)), SampleRate: int(fields.LE(4))}
	bytesPerSecond = int64(fields.LE(4))
	bits := int(fields.Skip(2).LE(2))
	if tag == extensible {
		tag = fields.Skip(8).LE(2)
	}
	switch tag {
	case 1:
		stream.Codec, stream.BitDepth = PCM(bits, false, false), bits
	case 3:
		stream.Codec, stream.BitDepth = PCM(bits, true, false), bits
	default:
		stream.Codec = audioCodec(tag)
	}
	return stream, bytesPerSecond
}

// PCM names uncompressed audio as ffmpeg does.
func PCM(bits int, float, bigEndian bool) string {
	kind, order := "s", "le"
	if float {
		kind = "f"
	}
	if bigEndian {
		order = "be"
	}
	switch {
	case bits > 8:
		return fmt.Sprintf("pcm_%s%d%s", kind, (bits+7)/8*8, order)
	case bigEndian:
		return "pcm_s8"
	}
	return "pcm_u8"
}

func audioCodec(tag uint64) string {
	switch tag {
	case 0x02:
		return "adpcm_ms"
	case 0x06:
		return "pcm_alaw"
	case 0x07:
		return "pcm_mulaw"
	case 0x0a:
		return "wmavoice"
	case 0x11:
		return "adpcm_ima_wav"
	case 0x22:
		return "truespeech"
	case 0x31:
		return "gsm_ms"
	case 0x50:
		return "mp2"
	case 0x55:
		return "mp3"
	case 0xff, 0x1600, 0x1610, 0x706d:
		return "aac"
	case 0x160:
		return "wmav1"
	case 0x161:
		return "wmav2"
	case 0x162:
		return "wmapro"
	case 0x163:
		return "wmalossless"
	case 0x2000:
		return "ac3"
	case 0x2001:
		return "dts"
	case 0x566f:
		return "vorbis"
	case 0xf1ac:
		return "flac"
	}
	return av.UnknownCodec
}

// VideoFormat reads a BITMAPINFOHEADER structure.
func VideoFormat(fields av.Fields) (codec string, width, height int) {
	width, height = int(int32(fields.Skip(4).LE(4))), int(int32(fields.LE(4)))
	// A negative height means that the rows run downwards.
	return videoCodec(strings.ToUpper(string(fields.Skip(4).Take(4)))), width, max(height, -height)
}

func videoCodec(fourCC string) string {
	switch fourCC {
	case "XVID", "DIVX", "DX50", "FMP4", "MP4V", "MP4S", "M4S2", "3IV2":
		return "mpeg4"
	case "DIV3", "DIV4", "MP43":
		return "msmpeg4v3"
	case "MP42", "DIV2":
		return "msmpeg4v2"
	case "H264", "X264", "AVC1":
		return "h264"
	case "HEVC", "H265", "HVC1", "HEV1":
		return "hevc"
	case "MJPG":
		return "mjpeg"
	case "MPG1":
		return "mpeg1video"
	case "MPG2", "DVR ":
		return "mpeg2video"
	case "WMV1", "WMV2", "WMV3", "FFV1", "H263":
		return strings.ToLower(fourCC)
	case "WVC1", "WMVA":
		return "vc1"
	case "DVSD", "DV25", "DV50":
		return "dvvideo"
	case "VP80":
		return "vp8"
	case "VP90":
		return "vp9"
	case "AV01":
		return "av1"
	case "CVID":
		return "cinepak"
	case "IV31", "IV32":
		return "indeo3"
	case "IV50":
		return "indeo5"
	case "CRAM", "MSVC":
		return "msvideo1"
	case "HFYU":
		return "huffyuv"
	case "\x01\x00\x00\x00", "\x02\x00\x00\x00":
		return "msrle"
	case "\x00\x00\x00\x00", "YUY2", "UYVY", "I420", "YV12":
		return "rawvideo"
	}
	return av.UnknownCodec
}
