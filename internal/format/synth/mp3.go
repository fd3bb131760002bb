package synth

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
)

const (
	// mp3Header is MPEG-1 layer III at 32 kbit/s, 48 kHz, mono. Followed by
	// zeros, it is a frame of silence.
	mp3Header       = "\xff\xfb\x14\xc0"
	mp3FrameBytes   = 96
	mp3FrameSeconds = 1152.0 / 48000
	mp3SideInfo     = 17

	id3UTF8 = "\x03"
)

// MP3 returns an ID3v2.4 tag followed by silence, 4 KB a second. The cover, a
// JPEG or PNG file, may be nil.
func MP3(facts format.Facts, cover []byte, seconds float64) []byte {
	tag := id3Frames(facts, cover, seconds)
	frames := max(2, int(math.Round(seconds/mp3FrameSeconds)))
	audioBytes := (frames + 1) * mp3FrameBytes

	file := make([]byte, 0, 10+len(tag)+audioBytes)
	file = append(file, "ID3\x04\x00\x00"...)
	file = append(file, syncsafe(len(tag))...)
	file = append(file, tag...)
	audio := file[len(file):cap(file)]
	for offset := 0; offset < len(audio); offset += mp3FrameBytes {
		copy(audio[offset:], mp3Header)
	}
	const hasFramesAndBytes = 3
	copy(audio[len(mp3Header)+mp3SideInfo:], append([]byte("Info"), be32(hasFramesAndBytes, frames, audioBytes)...))
	return file[:cap(file)]
}

func id3Frames(facts format.Facts, cover []byte, seconds float64) []byte {
	var frames [][]byte
	for _, tag := range audioTags(facts) {
		text := strings.Join(tag.values, "\x00")
		switch {
		case tag.id3 == "USLT":
			frames = append(frames, id3Frame(tag.id3, id3UTF8+"XXX\x00"+text))
		case tag.id3 == "UFID":
			frames = append(frames, id3Frame(tag.id3, "http://musicbrainz.org\x00"+text))
		case len(tag.id3) == 4 && tag.id3[0] == 'T':
			frames = append(frames, id3Frame(tag.id3, id3UTF8+text))
		default:
			frames = append(frames, id3Frame("TXXX", id3UTF8+tag.id3+"\x00"+text))
		}
	}
	frames = append(frames, id3Chapters(facts.Chapters, seconds)...)
	if len(cover) > 0 {
		const frontCover = "\x03"
		mediaType, _ := pictureType(cover)
		frames = append(frames, id3Frame("APIC", id3UTF8+mediaType+"\x00"+frontCover+"\x00", cover...))
	}
	// Padding keeps a tag with no frames valid.
	return slices.Concat(append(frames, zeros(16))...)
}

func id3Chapters(chapters []format.Chapter, seconds float64) [][]byte {
	var frames [][]byte
	var ids []string
	for i, chapter := range chapters {
		end := seconds
		if i+1 < len(chapters) {
			end = chapters[i+1].StartSeconds
		}
		const noByteOffset = -1
		times := be32(milliseconds(chapter.StartSeconds), milliseconds(end), noByteOffset, noByteOffset)
		ids = append(ids, "ch"+strconv.Itoa(i)+"\x00")
		frames = append(frames, id3Frame("CHAP", ids[i]+string(times), id3Frame("TIT2", id3UTF8+chapter.Title)...))
	}
	// The table of contents is optional, and counts its entries in one byte.
	if len(ids) > 0 && len(ids) <= math.MaxUint8 {
		const topLevelOrdered = 3
		head := "toc\x00" + string([]byte{topLevelOrdered, byte(len(ids))})
		frames = append(frames, id3Frame("CTOC", head+strings.Join(ids, "")))
	}
	return frames
}

func id3Frame(id, head string, rest ...byte) []byte {
	return slices.Concat([]byte(id), syncsafe(len(head)+len(rest)), zeros(2), []byte(head), rest)
}

func syncsafe(size int) []byte {
	return []byte{byte(size>>21) & 0x7f, byte(size>>14) & 0x7f, byte(size>>7) & 0x7f, byte(size) & 0x7f}
}
