// Package audio reads the tags, length and cover of music and audiobook files:
// MP3, AAC, FLAC, M4A, Ogg, Opus, WAV, AIFF, WMA, Monkey's Audio and WavPack.
//
// A format is told by its content. Reading steps over pictures and sound, and
// so costs two or three small reads for most files.
package audio

import (
	"bytes"
	"io"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/asf"
	"github.com/alcove-library/alcove/internal/format/av/id3"
	"github.com/alcove-library/alcove/internal/format/av/mp4"
)

// Read returns what an audio file says about itself. An MP4 or Windows Media
// file that holds video is read as the video it is, which Facts.HasVideo shows.
// An error from r is returned as it is.
func Read(r io.ReaderAt, size int64) (format.Facts, error) {
	return av.Read(r, size, parse)
}

// Cover returns the file's front cover or, failing that, another of its
// pictures, as stored. With none it returns format.ErrNoCover.
func Cover(r io.ReaderAt, size int64) ([]byte, error) {
	return av.Cover(r, size, parse)
}

func parse(f *av.File) error {
	const headBytes = 12
	switch head := f.Bytes(0, headBytes); {
	case len(head) < headBytes:
		return format.ErrUnknownFormat
	case mp4.Matches(head):
		return mp4.Parse(f)
	case bytes.HasPrefix(head, []byte(asf.Magic)):
		return asf.Parse(f)
	case (string(head[:4]) == "RIFF" || string(head[:4]) == "RF64") && string(head[8:]) == "WAVE":
		return parseWAV(f)
	case string(head[:4]) == "FORM" && string(head[8:11]) == "AIF":
		return parseAIFF(f)
	}
	return parseAfterID3(f)
}

// parseAfterID3 reads the formats that taggers put ID3 in front of, rightly or not.
func parseAfterID3(f *av.File) error {
	start := readID3(f)
	if start > f.Size {
		return format.Damaged("it ends inside its ID3 tag")
	}
	// Before FLAC or Ogg such a tag is a stray, which yields to the format's own.
	switch string(f.Bytes(start, 4)) {
	case "fLaC":
		f.Tags.Overrule()
		return parseFLAC(f, start)
	case "OggS":
		f.Tags.Overrule()
		return parseOgg(f, start)
	case "MAC ":
		return parseMonkeys(f, start)
	case "wvpk":
		return parseWavPack(f, start)
	}
	return parseFrames(f, start)
}

// readID3 reads the tags at the start, of which careless programs leave several, and returns their end.
func readID3(f *av.File) (end int64) {
	for {
		start := end
		if end = id3.Read(f, start); end == start {
			return end
		}
	}
}
