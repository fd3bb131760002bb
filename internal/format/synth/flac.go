package synth

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/alcove-library/alcove/internal/format"
)

// The kinds of FLAC metadata block, and the flag on the last one.
const (
	flacStreamInfo = 0
	flacComments   = 4
	flacPicture    = 6
	flacLastBlock  = 0x80
)

// FLAC returns a FLAC file with Vorbis comments. The cover, a JPEG or PNG file
// under 16 MB, may be nil.
func FLAC(facts format.Facts, cover []byte, audio PCM) []byte {
	parts := [][]byte{[]byte("fLaC"), flacBlock(flacStreamInfo, streamInfo(audio))}
	if len(cover) > 0 {
		const frontCover = 3
		mediaType, _ := pictureType(cover)
		// The description is empty; width, height, depth and colours are left unsaid.
		parts = append(parts, flacBlock(flacPicture, slices.Concat(
			be32(frontCover, len(mediaType)), []byte(mediaType), be32(0, 0, 0, 0, 0, len(cover)), cover)))
	}
	parts = append(parts, flacBlock(flacComments|flacLastBlock, vorbisComments(facts)))
	return slices.Concat(append(parts, flacFrames(audio)...)...)
}

func flacBlock(kind int, body []byte) []byte {
	return append(be32(kind<<24|len(body)), body...)
}

// streamInfo leaves the frame sizes and the checksum unsaid, as the format allows.
func streamInfo(audio PCM) []byte {
	const sixteenBits = 15
	layout := uint64(audio.SampleRate)<<44 | sixteenBits<<36 | uint64(len(audio.Samples))
	return slices.Concat(be16(flacBlockSize), be16(flacBlockSize), zeros(6),
		binary.BigEndian.AppendUint64(nil, layout), zeros(16))
}

func vorbisComments(facts format.Facts) []byte {
	var comments []string
	for _, tag := range audioTags(facts) {
		for _, value := range tag.values {
			comments = append(comments, tag.vorbis+"="+value)
		}
	}
	for i, chapter := range facts.Chapters {
		ms := milliseconds(chapter.StartSeconds)
		comments = append(comments,
			fmt.Sprintf("CHAPTER%03d=%02d:%02d:%02d.%03d", i+1, ms/3_600_000, ms/60_000%60, ms/1000%60, ms%1000),
			fmt.Sprintf("CHAPTER%03dNAME=%s", i+1, chapter.Title))
	}

	const vendor = "Alcove"
	block := append(binary.LittleEndian.AppendUint32(nil, uint32(len(vendor))), vendor...)
	block = binary.LittleEndian.AppendUint32(block, uint32(len(comments)))
	for _, comment := range comments {
		block = append(binary.LittleEndian.AppendUint32(block, uint32(len(comment))), comment...)
	}
	return block
}
