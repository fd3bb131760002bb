// Package video reads the tags, length, streams and cover of video files: MP4,
// QuickTime, Matroska, WebM, AVI, Windows Media, and MPEG transport and program
// streams.
//
// A format is told by its content. Only headers are read, so the cost does not
// grow with a file's length, and no process is started.
package video

import (
	"bytes"
	"io"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/asf"
	"github.com/alcove-library/alcove/internal/format/av/mp4"
)

// Read returns what a video file says about itself. These containers can also
// hold sound alone, which Facts.HasVideo shows. An error from r is returned as it is.
func Read(r io.ReaderAt, size int64) (format.Facts, error) {
	return av.Read(r, size, parse)
}

// ReadRecording is Read, with what the camera noted.
func ReadRecording(r io.ReaderAt, size int64) (facts format.Facts, recording av.Recording, err error) {
	facts, err = av.Read(r, size, func(f *av.File) error {
		err := parse(f)
		recording = f.Recording
		return err
	})
	return facts, recording, err
}

// Cover returns the file's embedded cover as stored, or format.ErrNoCover.
func Cover(r io.ReaderAt, size int64) ([]byte, error) {
	return av.Cover(r, size, parse)
}

const headBytes = 12

func parse(f *av.File) error {
	switch head := f.Bytes(0, headBytes); {
	case len(head) < headBytes:
		return format.ErrUnknownFormat
	case bytes.HasPrefix(head, []byte(ebmlMagic)):
		return newMatroska(f).parse()
	case mp4.Matches(head):
		return mp4.Parse(f)
	case bytes.HasPrefix(head, []byte(asf.Magic)):
		return asf.Parse(f)
	case string(head[:4]) == "RIFF" && string(head[8:]) == "AVI ":
		return parseAVI(f)
	case bytes.HasPrefix(head, []byte(packMagic)):
		return parseProgramStream(f)
	}
	return parseTransportStream(f)
}
