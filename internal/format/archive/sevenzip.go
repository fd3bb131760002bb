package archive

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"slices"

	"github.com/bodgit/sevenzip"
	"github.com/ulikunitz/xz/lzma"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/source"
)

func (a *Archive) listSevenZip() error {
	folders, err := checkSevenZip(a.file)
	if err != nil {
		return err
	}
	reader, err := sevenzip.NewReader(a.file, a.file.Size())
	if err != nil {
		return err
	}
	before := map[int]uint64{}
	for _, file := range reader.File {
		if file.FileInfo().IsDir() {
			continue
		}
		entry := Entry{Name: file.Name, Size: file.UncompressedSize, open: solid(before[file.Stream], file.Open)}
		if file.Stream < len(folders) {
			entry.Encrypted = folders[file.Stream].encrypted
			if folders[file.Stream].unusual {
				entry.open = func() (io.ReadCloser, error) { return nil, errUnusualMethod() }
			}
		}
		a.add(entry)
		before[file.Stream] += min(file.UncompressedSize, maxSolidBytes+1)
	}
	return nil
}

// sevenZipStart is the length of the signature and of the pointer to the header.
const sevenZipStart = 32

// checkSevenZip holds an archive's header to the limits. The sevenzip package
// allocates whatever counts and dictionary sizes the header declares, so fifty
// damaged bytes could otherwise use up all memory and end the program.
func checkSevenZip(file *source.File) ([]sevenZipFolder, error) {
	start := file.Bytes(0, sevenZipStart)
	if len(start) < sevenZipStart {
		return nil, io.ErrUnexpectedEOF
	}
	offset, length := binary.LittleEndian.Uint64(start[12:]), binary.LittleEndian.Uint64(start[20:])
	if left := uint64(file.Size() - sevenZipStart); offset > left || length > left-offset {
		return nil, io.ErrUnexpectedEOF
	}
	if length > format.MaxDocumentBytes {
		return nil, errListTooLarge()
	}
	// With a wrong checksum here, sevenzip would look further on for a header that was never checked.
	if crc32.ChecksumIEEE(start[12:]) != binary.LittleEndian.Uint32(start[8:]) {
		return nil, errBrokenHeader()
	}
	header := &sevenZipHeader{rest: file.Bytes(sevenZipStart+int64(offset), int64(length))}
	if header.take(idPackedHeader) {
		streams := header.streams()
		if header.err != nil {
			return nil, header.err
		}
		unpacked, err := unpackHeader(file, streams)
		if err != nil {
			return nil, err
		}
		header = &sevenZipHeader{rest: unpacked}
	}
	header.expect(idHeader)
	var streams sevenZipStreams
	if header.take(idMainStreams) {
		streams = header.streams()
	}
	if header.take(idFiles) {
		header.count()
	}
	return streams.folders, header.err
}

func unpackHeader(file *source.File, streams sevenZipStreams) ([]byte, error) {
	if len(streams.folders) != 1 || streams.offset > uint64(file.Size()) {
		return nil, errBrokenHeader()
	}
	folder := streams.folders[0]
	switch {
	case folder.encrypted:
		return nil, errPassword()
	case folder.size > format.MaxDocumentBytes:
		return nil, errListTooLarge()
	case folder.outputs != 1:
		return nil, errBrokenHeader()
	}
	var stream io.Reader = bufio.NewReader(io.NewSectionReader(file, sevenZipStart+int64(streams.offset), file.Size()))
	var err error
	switch folder.method {
	case methodCopy:
	case methodLZMA:
		preamble := binary.LittleEndian.AppendUint64(slices.Clone(folder.properties), folder.size)
		stream, err = lzma.NewReader(io.MultiReader(bytes.NewReader(preamble), stream))
	case methodLZMA2:
		stream, err = lzma.Reader2Config{DictCap: max(int(folder.size), lzma.MinDictCap)}.NewReader2(stream)
	default:
		err = errBrokenHeader()
	}
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(stream, int64(folder.size)))
}

func errBrokenHeader() error { return format.Damaged("the archive's list of entries is broken") }
