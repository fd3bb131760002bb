// Package koreader names books and places in them as KOReader does, and translates those places to and from CFIs.
package koreader

import (
	"crypto/md5"
	"encoding/hex"
	"errors"
	"io"
)

// ContentDigest returns the MD5 of a kilobyte from the start of a file, and from each of the offsets 1, 4, 16 … KB up to 1 GB.
func ContentDigest(file io.ReaderAt) (string, error) {
	const sampleBytes, lastOffset = 1 << 10, 1 << 30
	sum, sample := md5.New(), make([]byte, sampleBytes)
	for offset := int64(0); offset <= lastOffset; offset = max(4*offset, sampleBytes) {
		n, err := file.ReadAt(sample, offset)
		if sum.Write(sample[:n]); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

// NameDigest returns the MD5 of a file's name, extension included.
func NameDigest(name string) string {
	sum := md5.Sum([]byte(name))
	return hex.EncodeToString(sum[:])
}
