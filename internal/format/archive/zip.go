package archive

import (
	"archive/zip"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
)

const (
	zipEncryptedFlag = 1
	zipBzip2         = 12
)

func (a *Archive) listZip() error {
	meter := &directoryMeter{file: a.file}
	reader, err := zip.NewReader(meter, a.file.Size())
	switch {
	case meter.refusal != nil:
		return meter.refusal
	case err != nil && !errors.Is(err, zip.ErrInsecurePath):
		return format.Damaged("the archive's list of entries is missing or broken, as when a download is cut short")
	case len(reader.File) > format.MaxArchiveEntries:
		return errTooManyEntries()
	}
	meter.listed = true
	reader.RegisterDecompressor(zipBzip2, func(r io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(r)) })
	for _, file := range reader.File {
		if !strings.HasSuffix(file.Name, "/") && !strings.HasSuffix(file.Name, `\`) {
			a.add(Entry{Name: file.Name, Size: file.UncompressedSize64, Encrypted: file.Flags&zipEncryptedFlag != 0, open: file.Open})
		}
	}
	return nil
}

// directoryMeter stops archive/zip, which keeps every record that it finds
// whatever count the archive declares, soon after it passes a limit.
type directoryMeter struct {
	file           io.ReaderAt
	listed         bool
	bytes, records int
	refusal        error
}

func (m *directoryMeter) ReadAt(p []byte, offset int64) (int, error) {
	n, err := m.file.ReadAt(p, offset)
	if m.listed {
		return n, err
	}
	m.bytes += n
	m.records += bytes.Count(p[:n], []byte("PK\x01\x02"))
	// The search for the end of the archive reads the last records a second time.
	const readTwice = 2000
	if m.records > format.MaxArchiveEntries+readTwice {
		m.refusal = errTooManyEntries()
	} else if m.bytes > format.MaxDocumentBytes {
		m.refusal = errListTooLarge()
	}
	if m.refusal != nil {
		return 0, m.refusal
	}
	return n, err
}
