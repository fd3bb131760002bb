package archive

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"

	"github.com/nwaples/rardecode/v2"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/source"
)

const rarName = "archive.rar"

func (a *Archive) listRAR() error {
	if err := checkRAR(a.file); err != nil {
		return err
	}
	files, err := rardecode.List(rarName, rardecode.FileSystem(rarVolume{a.file}), rardecode.MaxDictionarySize(maxDictionaryBytes))
	if err != nil {
		return err
	}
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
type rarVolume struct{ file *source.File }

func (v rarVolume) Open(name string) (fs.File, error) {
	if name != rarName {
		return nil, rardecode.ErrMultiVolume
	}
	return rarFile{v.file.Stream()}, nil
}

type rarFile struct{ *io.SectionReader }

func (rarFile) Stat() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }

func (rarFile) Close() error { return nil }

// checkRAR steps from block to block before rardecode, which keeps every header
// in memory, is given the archive.
func checkRAR(file *source.File) error {
	const version5, longestHead = "Rar!\x1a\x07\x01\x00", 64
	offset, readBlock := int64(len(version5)-1), readRAR4Block
	if string(file.Bytes(0, int64(len(version5)))) == version5 {
		offset, readBlock = int64(len(version5)), readRAR5Block
	}
	var entries, headerBytes uint64
	for offset < file.Size() {
		var head [longestHead]byte
		copy(head[:], file.Bytes(offset, longestHead))
		block, left := readBlock(head[:]), uint64(file.Size()-offset)
		if block.last {
			break
		}
		if block.header == 0 || block.header > left || block.data > left-block.header {
			return format.Damaged("the archive is cut short or its headers are broken")
		}
		if block.entry {
			entries++
		}
		if entries > format.MaxArchiveEntries {
			return errTooManyEntries()
		}
		if headerBytes += block.header; headerBytes > format.MaxDocumentBytes {
			return errListTooLarge()
		}
		offset += int64(block.header + block.data)
	}
	return nil
}

type rarBlock struct {
	header, data uint64
	entry        bool
	// last is set where the archive ends, or the rest of it is encrypted.
	last bool
}

func readRAR4Block(head []byte) rarBlock {
	const (
		mainType, fileType, endType           = 0x73, 0x74, 0x7b
		encryptedFlag, largeFlag, hasDataFlag = 0x80, 0x100, 0x8000
	)
	le := binary.LittleEndian
	kind, flags := head[2], le.Uint16(head[3:])
	block := rarBlock{
		header: uint64(le.Uint16(head[5:])),
		entry:  kind == fileType,
		last:   kind == endType || kind == mainType && flags&encryptedFlag != 0,
	}
	if flags&hasDataFlag != 0 {
		block.data = uint64(le.Uint32(head[7:]))
	}
	if block.entry && flags&largeFlag != 0 {
		block.data |= uint64(le.Uint32(head[32:])) << 32
	}
	return block
}

func readRAR5Block(head []byte) rarBlock {
	const (
		fileType, encryptionType, endType = 2, 4, 5
		hasExtraFlag, hasDataFlag         = 1, 2
	)
	at := crc32.Size
	next := func() uint64 {
		number, length := binary.Uvarint(head[at:])
		at += max(length, 0)
		return number
	}
	size := next()
	block := rarBlock{header: size + uint64(at)}
	kind, flags := next(), next()
	block.entry, block.last = kind == fileType, kind == endType || kind == encryptionType
	if flags&hasExtraFlag != 0 {
		next()
	}
	if flags&hasDataFlag != 0 {
		block.data = next()
	}
	return block
}
