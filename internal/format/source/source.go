// Package source keeps a failing disk apart from a damaged file. Libraries that
// parse a file wrap or swallow the errors of its reads; a File remembers them,
// so that a reader can hand them back unchanged.
package source

import (
	"errors"
	"io"
	"sync/atomic"

	"github.com/alcove-library/alcove/internal/format"
)

// File is the bytes of one file. It is safe for concurrent use.
type File struct {
	reader  io.ReaderAt
	size    int64
	failure atomic.Pointer[error]
}

// New returns the first size bytes of r.
func New(r io.ReaderAt, size int64) *File {
	return &File{reader: io.NewSectionReader(r, 0, max(size, 0)), size: max(size, 0)}
}

// Size returns the length of the file.
func (f *File) Size() int64 { return f.size }

// ReadAt implements io.ReaderAt. An offset outside the file gives io.EOF.
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.reader.ReadAt(p, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		failure := err
		f.failure.CompareAndSwap(nil, &failure)
	}
	return n, err
}

// Stream returns a reader of its own, placed at the start of the file.
func (f *File) Stream() *io.SectionReader { return io.NewSectionReader(f, 0, f.size) }

// Bytes returns up to length bytes from offset: fewer where the file ends or the disk fails.
func (f *File) Bytes(offset, length int64) []byte {
	if offset < 0 || offset >= f.size || length <= 0 {
		return nil
	}
	b := make([]byte, min(length, f.size-offset))
	n, _ := f.ReadAt(b, offset)
	return b[:n]
}

// Blame returns the error to report for an attempt that ended in err, which may
// be nil. A failure of the disk comes first, since it makes any verdict on the
// bytes worthless. Without one, an error that is no verdict yet means damage.
func (f *File) Blame(err error) error {
	if failure := f.failure.Load(); failure != nil {
		return *failure
	}
	switch {
	case err == nil || IsVerdict(err):
		return err
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return format.Damaged("it is cut short")
	}
	return format.Damaged("%v", err)
}

// IsVerdict reports whether err is one of the errors by which a reader judges a file.
func IsVerdict(err error) bool {
	return errors.Is(err, format.ErrUnknownFormat) || errors.Is(err, format.ErrDamaged) ||
		errors.Is(err, format.ErrProtected) || errors.Is(err, format.ErrOverLimit) || errors.Is(err, format.ErrNoCover)
}
