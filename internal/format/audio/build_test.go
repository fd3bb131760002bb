package audio

import (
	"strings"

	"github.com/alcove-library/alcove/internal/format/av/avtest"
)

// Builders of files. The names and titles in these tests are invented, or chosen for their spelling.

const mp3FrameSeconds = 0.024

// mp3Frames builds silence at 32 kbit/s and 48 kHz.
func mp3Frames(count int) string { return strings.Repeat("\xff\xfb\x14\x00"+avtest.Zeros(92), count) }

// headerFrame builds a first frame that holds a Xing or VBRI header.
func headerFrame(header string) string {
	return "\xff\xfb\x14\x00" + avtest.Zeros(32) + header + avtest.Zeros(60-len(header))
}

func syncsafe(n int) string {
	return string([]byte{byte(n >> 21 & 127), byte(n >> 14 & 127), byte(n >> 7 & 127), byte(n & 127)})
}

func id3Tag(version, flags byte, frames ...string) string {
	body := strings.Join(frames, "")
	return "ID3" + string([]byte{version, 0, flags}) + syncsafe(len(body)) + body
}

func frame2(id, body string) string { return id + avtest.BE(3, int64(len(body))) + body }

func frame3(id, body string) string { return id + avtest.BE(4, int64(len(body))) + "\x00\x00" + body }

func frame4(id string, flags byte, body string) string {
	return id + syncsafe(len(body)) + string([]byte{0, flags}) + body
}

func text4(id, text string) string { return frame4(id, 0, "\x03"+text) }

func unsynchronised(s string) string { return strings.ReplaceAll(s, "\xff", "\xff\x00") }

func id3v1(title, artist string, track, genre byte) string {
	pad := func(s string) string { return s + avtest.Zeros(30-len(s)) }
	return "TAG" + pad(title) + pad(artist) + pad("") + "1999" + avtest.Zeros(29) + string([]byte{track, genre})
}

func apeItem(key string, flags int64, value string) string {
	return avtest.LE(4, int64(len(value))) + avtest.LE(4, flags) + key + "\x00" + value
}

func apeFooter(itemBytes, count int) string {
	return "APETAGEX" + avtest.LE(4, 2000) + avtest.LE(4, int64(itemBytes+32)) + avtest.LE(4, int64(count)) + avtest.Zeros(12)
}

func apeTag(items ...string) string {
	body := strings.Join(items, "")
	return body + apeFooter(len(body), len(items))
}

func comments(entries ...string) string {
	var block strings.Builder
	block.WriteString(avtest.Zeros(4) + avtest.LE(4, int64(len(entries))))
	for _, entry := range entries {
		block.WriteString(avtest.LE(4, int64(len(entry))) + entry)
	}
	return block.String()
}

func flacBlock(kind byte, body string) string {
	return string([]byte{kind}) + avtest.BE(3, int64(len(body))) + body
}

// flacFile builds the header of ten seconds of CD sound.
func flacFile(blocks ...string) string {
	info := avtest.Zeros(10) + avtest.BE(8, 44100<<44|1<<41|15<<36|441_000) + avtest.Zeros(16)
	return "fLaC" + flacBlock(0, info) + strings.Join(blocks, "") + flacBlock(0x81, "")
}

func pictureBlock(pictureType int64, data string) string {
	return avtest.BE(4, pictureType) + avtest.BE(4, 10) + "image/jpeg" + avtest.Zeros(20) + avtest.BE(4, int64(len(data))) + data
}

// oggPages spreads a packet over pages of about 4 KB.
func oggPages(flags byte, granule int64, packet string) string {
	var pages strings.Builder
	for more := true; more; {
		var lacing []byte
		length := 0
		for more && len(lacing) < 16 {
			segment := min(len(packet)-length, 255)
			lacing, length, more = append(lacing, byte(segment)), length+segment, segment == 255
		}
		pages.WriteString("OggS\x00" + string([]byte{flags}) + avtest.LE(8, granule) + avtest.LE(4, 7) + avtest.Zeros(8) +
			string(append([]byte{byte(len(lacing))}, lacing...)) + packet[:length])
		packet = packet[length:]
	}
	return pages.String()
}

// opusFile builds ten seconds of Opus.
func opusFile(entries ...string) string {
	return oggPages(2, 0, "OpusHead\x01\x02"+avtest.LE(2, 312)+avtest.Zeros(7)) +
		oggPages(0, 0, "OpusTags"+comments(entries...)) + oggPages(4, 480_312, "sound")
}

func m4aFile(codec string, items ...string) string {
	entry := avtest.Box(codec, avtest.Zeros(16), avtest.BE(2, 2), avtest.Zeros(6), avtest.BE(4, 44100<<16))
	return avtest.FileType + avtest.Movie("soun", entry, items...)
}
