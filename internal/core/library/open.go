package library

import (
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/zeebo/xxh3"
)

var errNotRegular = errors.New("not an ordinary file")

// OpenIn opens a file for reading, by a slash-separated path that cannot lead out
// of root, whatever links lie on the way.
func OpenIn(root *os.Root, path string) (*os.File, fs.FileInfo, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for ever.
	file, err := root.OpenFile(filepath.FromSlash(path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = &fs.PathError{Op: "open", Path: path, Err: errNotRegular}
	}
	if err != nil {
		_ = file.Close() // nothing was read; a joined error would hide the cause from problem.Cause
		return nil, nil, err
	}
	return file, info, nil
}

// Present is false for a folder whose drive is away: it cannot be listed, or it
// is the empty mount point of one that held files.
func Present(path string, heldFiles bool) bool {
	dir, err := os.Open(path)
	if err != nil {
		return false
	}
	defer dir.Close()
	for {
		names, err := dir.Readdirnames(16)
		if err != nil {
			return !heldFiles && errors.Is(err, io.EOF)
		}
		if !heldFiles || slices.ContainsFunc(names, func(name string) bool { return !IsLitter(name) }) {
			return true
		}
	}
}

// ReadDir lists a directory within root, in no order.
func ReadDir(root *os.Root, dir string) ([]os.DirEntry, error) {
	opened, err := root.Open(filepath.FromSlash(dir))
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return opened.ReadDir(-1)
}

const sampleBytes = 4096

// SampleHash digests a file's size and its first, middle and last blocks. That
// is enough to pair a move, and never enough to call two files copies.
func SampleHash(file io.ReaderAt, size int64) (int64, error) {
	var sample [8 + 3*sampleBytes]byte
	binary.LittleEndian.PutUint64(sample[:], uint64(size))
	for i, offset := range [...]int64{0, size / 2, max(size-sampleBytes, 0)} {
		block := sample[8+i*sampleBytes:][:min(sampleBytes, size-offset)]
		if _, err := file.ReadAt(block, offset); err != nil && !errors.Is(err, io.EOF) {
			return 0, err
		}
	}
	return int64(xxh3.Hash(sample[:])), nil
}
