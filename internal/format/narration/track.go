package narration

import (
	"encoding/binary"
	"io"
	"os"

	"github.com/alcove-library/alcove/internal/format/mfcc"
)

const recordBytes = mfcc.Size + 4

// longestPause is how many quiet frames in a row are kept. A pause tells where one is, but its length does not.
const longestPause = 5

// A track is frames in a file, so that they take no memory and outlast a restart. Each has a label:
// its millisecond in a recording, or its sentence in a text.
type track struct {
	file   *os.File
	length int
}

// openTrack forgets a frame that a kill left half written.
func openTrack(path string) (*track, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		file.Close()
		return nil, err
	}
	return &track{file, int(size / recordBytes)}, nil
}

// Len implements warp.Recording.
func (t *track) Len() int { return t.length }

// Frames implements warp.Recording.
func (t *track) Frames(from, to int) ([]mfcc.Frame, error) {
	frames, _, err := t.read(from, to)
	return frames, err
}

func (t *track) read(from, to int) (frames []mfcc.Frame, labels []int, err error) {
	records := make([]byte, (to-from)*recordBytes)
	if _, err := t.file.ReadAt(records, int64(from)*recordBytes); err != nil {
		return nil, nil, err
	}
	frames, labels = make([]mfcc.Frame, to-from), make([]int, to-from)
	for i := range frames {
		record := records[i*recordBytes:]
		for c := range frames[i] {
			frames[i][c] = int8(record[c])
		}
		labels[i] = int(binary.LittleEndian.Uint32(record[mfcc.Size:]))
	}
	return frames, labels, nil
}

func (t *track) label(frame int) (int, error) {
	_, labels, err := t.read(frame, frame+1)
	if err != nil {
		return 0, err
	}
	return labels[0], nil
}

// each visits every frame in order.
func (t *track) each(visit func(frame *mfcc.Frame, label int)) error {
	const atOnce = 8192
	for from := 0; from < t.length; from += atOnce {
		frames, labels, err := t.read(from, min(from+atOnce, t.length))
		if err != nil {
			return err
		}
		for i := range frames {
			visit(&frames[i], labels[i])
		}
	}
	return nil
}

// add describes a stretch of speech, and appends it without the middles of its pauses.
func (t *track) add(spectra []mfcc.Spectrum, label func(i int) int) error {
	frames, quiet := mfcc.Frames(spectra)
	records := make([]byte, 0, len(frames)*recordBytes)
	pause := 0
	for i := range frames {
		if pause++; !quiet[i] {
			pause = 0
		}
		if pause >= longestPause && i+1 < len(frames) && quiet[i+1] {
			continue
		}
		for _, value := range &frames[i] {
			records = append(records, byte(value))
		}
		records = binary.LittleEndian.AppendUint32(records, uint32(label(i)))
	}
	_, err := t.file.WriteAt(records, int64(t.length)*recordBytes)
	t.length += len(records) / recordBytes
	return err
}
