package archive

import (
	"errors"
	"io"
	"io/fs"

	"github.com/nwaples/rardecode/v2"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/source"
)

const (
	rarName = "archive.rar"
	// rarBufferBytes is small because listing reads one header, then seeks to the next.
	rarBufferBytes = 1024
)

func (a *Archive) listRAR() error {
	volume := &rarVolume{file: a.file, listing: true}
	files, err := rardecode.List(rarName, rardecode.FileSystem(volume),
		rardecode.BufferSize(rarBufferBytes), rardecode.MaxDictionarySize(maxDictionaryBytes))
	switch {
	case volume.refusal != nil:
		return volume.refusal
	case err != nil:
		return err
	case len(files) > format.MaxArchiveEntries:
		return errTooManyEntries()
	}
	volume.listing = false
	var before uint64
	for index, file := range files {
		size := uint64(file.UnPackedSize)
		open := file.Open
		if file.Solid {
			open = solid(before, func() (io.ReadCloser, error) { return a.openSolidRAR(index) })
		}
		if !file.IsDir && file.LinkType == rardecode.LinkTypeNone {
			a.add(Entry{Name: file.Name, Size: size, Encrypted: file.Encrypted, open: open})
		}
		before += min(size, maxSolidBytes+1)
	}
	return nil
}

// openSolidRAR decodes and discards the entries on which the one at index builds.
func (a *Archive) openSolidRAR(index int) (io.ReadCloser, error) {
	reader, err := rardecode.NewReader(a.file.Stream(), rardecode.MaxDictionarySize(maxDictionaryBytes))
	for i := 0; err == nil && i <= index; i++ {
		var header *rardecode.FileHeader
		if header, err = reader.Next(); err == nil && header.UnKnownSize {
			err = errors.New("an entry does not declare its size")
		}
	}
	return io.NopCloser(reader), err
}

// rarVolume offers one file as a file system, which is the only way to have
// rardecode list an archive without decoding it.
type rarVolume struct {
	file    *source.File
	listing bool
	refusal error
	listed  int
}

func (v *rarVolume) Open(name string) (fs.File, error) {
	if name != rarName {
		return nil, rardecode.ErrMultiVolume
	}
	return rarFile{v.file.Stream(), v}, nil
}

type rarFile struct {
	*io.SectionReader
	volume *rarVolume
}

// Read stops a listing that has outgrown the limits, since rardecode keeps every header.
func (f rarFile) Read(p []byte) (int, error) {
	n, err := f.SectionReader.Read(p)
	if f.volume.listing {
		if f.volume.listed += n; f.volume.listed > maxRARListBytes {
			f.volume.refusal = format.OverLimit("the headers of a RAR archive may hold %d MB", maxRARListBytes>>20)
			return 0, f.volume.refusal
		}
	}
	return n, err
}

// maxRARListBytes is less than other archives get because a header of twenty
// bytes costs some hundreds in memory. It is enough for 16,000 pages.
const maxRARListBytes = 16 << 20

func (rarFile) Stat() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }

func (rarFile) Close() error { return nil }
