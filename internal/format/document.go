package format

import (
	"errors"
	"io"
)

// ReadDocument returns the whole of a sidecar, playlist or subtitle file of that
// size. One that is too large is refused unread.
func ReadDocument(file io.ReaderAt, size int64) ([]byte, error) {
	if size == 0 {
		return nil, Damaged("it is empty")
	}
	if size > MaxDocumentBytes {
		return nil, OverLimit("a document may hold %d MB", MaxDocumentBytes>>20)
	}
	contents := make([]byte, size)
	n, err := file.ReadAt(contents, 0)
	if errors.Is(err, io.EOF) {
		err = nil // it has shrunk since it was measured
	}
	return contents[:n], err
}
