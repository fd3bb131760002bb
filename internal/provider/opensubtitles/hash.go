package opensubtitles

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"
)

const hashedBytes = 64 << 10

// Hash returns the fingerprint by which the service knows a video file: its
// size, plus the words of its first and last 64 KiB. A file too short to have both has none.
func Hash(file io.ReaderAt, size int64) (string, error) {
	if size < 2*hashedBytes {
		return "", nil
	}
	sum, block := uint64(size), make([]byte, hashedBytes)
	for _, offset := range []int64{0, size - hashedBytes} {
		if _, err := io.ReadFull(io.NewSectionReader(file, offset, hashedBytes), block); err != nil {
			return "", err
		}
		for word := range slices.Chunk(block, 8) {
			sum += binary.LittleEndian.Uint64(word)
		}
	}
	return fmt.Sprintf("%016x", sum), nil
}
