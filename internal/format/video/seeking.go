package video

import (
	"io"
	"slices"

	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/mp4"
)

// KeyFrames returns the seconds, in order, at which a file's index says that its
// video can be cut. Only MP4 and Matroska have such an index; other files give none.
func KeyFrames(r io.ReaderAt, size int64) (seconds []float64, err error) {
	_, err = av.Read(r, size, func(f *av.File) (err error) {
		switch {
		case f.Has(0, ebmlMagic):
			m := newMatroska(f)
			err = m.readSections()
			for _, cue := range m.videoCues() {
				seconds = append(seconds, cue.second)
			}
		case size >= headBytes && mp4.Matches(f.Bytes(0, headBytes)):
			seconds, err = mp4.KeyFrames(f)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(seconds)
	return slices.Compact(seconds), nil
}

// MatroskaSubtitles returns, as an SRT or ASS file, the lines of a text stream
// that start from one second up to another. It reads that stretch of the file
// alone, and of its frames only the headers. With no such line it returns nothing.
func MatroskaSubtitles(r io.ReaderAt, size int64, stream int, from, to float64) (document []byte, err error) {
	_, err = av.Read(r, size, func(f *av.File) error {
		m := newMatroska(f)
		if err := m.readSections(); err != nil {
			return err
		}
		document = m.subtitles(stream, from, to)
		return nil
	})
	return document, err
}
