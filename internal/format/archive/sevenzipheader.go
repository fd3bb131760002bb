package archive

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/bits"

	"github.com/alcove-library/alcove/internal/format"
)

// The marks that introduce the parts of a 7z header.
const (
	idEnd          = 0x00
	idHeader       = 0x01
	idMainStreams  = 0x04
	idFiles        = 0x05
	idPackInfo     = 0x06
	idUnpackInfo   = 0x07
	idSubStreams   = 0x08
	idSizes        = 0x09
	idChecksums    = 0x0a
	idFolders      = 0x0b
	idUnpackSizes  = 0x0c
	idStreamCounts = 0x0d
	idPackedHeader = 0x17
)

const (
	methodCopy    = "\x00"
	methodLZMA    = "\x03\x01\x01"
	methodLZMA2   = "\x21"
	methodPPMd    = "\x03\x04\x01"
	methodDeflate = "\x04\x01\x08"
	methodBzip2   = "\x04\x02\x02"
	methodAES     = "\x06\xf1\x07\x01"
)

type sevenZipStreams struct {
	offset  uint64
	folders []sevenZipFolder
}

// A sevenZipFolder is a run of files that are packed together, by a chain of methods.
type sevenZipFolder struct {
	// method and properties are those of the last in the chain.
	method     string
	properties []byte
	outputs    uint64
	size       uint64
	encrypted  bool
	// unusual is set for any method but the plain compressors. The filters that
	// 7-Zip keeps for programs and sound can loop for ever on damaged data.
	unusual bool
}

// sevenZipHeader steps through a header. After its first error it reads only zeros.
type sevenZipHeader struct {
	rest []byte
	err  error
}

func (h *sevenZipHeader) fail(err error) {
	if h.err == nil {
		h.err, h.rest = err, nil
	}
}

func (h *sevenZipHeader) bytes(length uint64) []byte {
	if length > uint64(len(h.rest)) {
		h.fail(errBrokenHeader())
		return nil
	}
	b := h.rest[:length]
	h.rest = h.rest[length:]
	return b
}

func (h *sevenZipHeader) byte() byte {
	if b := h.bytes(1); b != nil {
		return b[0]
	}
	return 0
}

func (h *sevenZipHeader) take(id byte) bool {
	found := len(h.rest) > 0 && h.rest[0] == id
	if found {
		h.rest = h.rest[1:]
	}
	return found
}

func (h *sevenZipHeader) expect(id byte) {
	if !h.take(id) {
		h.fail(errBrokenHeader())
	}
}

// number reads an integer whose first byte says, by its leading ones, how many follow.
func (h *sevenZipHeader) number() uint64 {
	first := h.byte()
	following := bits.LeadingZeros8(^first)
	var low [8]byte
	copy(low[:], h.bytes(uint64(following)))
	return uint64(first&(0x7f>>following))<<(8*following) | binary.LittleEndian.Uint64(low[:])
}

func (h *sevenZipHeader) skipNumbers(count uint64) {
	for ; count > 0 && h.err == nil; count-- {
		h.number()
	}
}

// count reads a number of entries, streams or folders.
func (h *sevenZipHeader) count() uint64 {
	count := h.number()
	if count > format.MaxArchiveEntries {
		h.fail(errTooManyEntries())
		return 0
	}
	return count
}

func (h *sevenZipHeader) skipChecksums(count uint64) {
	if !h.take(idChecksums) {
		return
	}
	if allPresent := h.byte() != 0; !allPresent {
		present := h.bytes((count + 7) / 8)
		count = 0
		for _, flags := range present {
			count += uint64(bits.OnesCount8(flags))
		}
	}
	h.bytes(count * crc32.Size)
}

func (h *sevenZipHeader) streams() sevenZipStreams {
	var streams sevenZipStreams
	if h.take(idPackInfo) {
		streams.offset = h.number()
		packed := h.count()
		if h.take(idSizes) {
			h.skipNumbers(packed)
		}
		h.skipChecksums(packed)
		h.expect(idEnd)
	}
	if h.take(idUnpackInfo) {
		h.expect(idFolders)
		count := h.count()
		h.expect(0) // The folders are listed here, not in another stream.
		for ; count > 0 && h.err == nil; count-- {
			streams.folders = append(streams.folders, h.folder())
		}
		h.expect(idUnpackSizes)
		for i, folder := range streams.folders {
			for range folder.outputs {
				streams.folders[i].size = h.number()
			}
		}
		h.skipChecksums(uint64(len(streams.folders)))
		h.expect(idEnd)
	}
	if h.take(idSubStreams) {
		h.skipSubStreams(len(streams.folders))
	}
	h.expect(idEnd)
	return streams
}

func (h *sevenZipHeader) skipSubStreams(folders int) {
	files, sizes := uint64(folders), uint64(0)
	if h.take(idStreamCounts) {
		files = 0
		for range folders {
			count := h.count()
			files, sizes = files+count, sizes+max(count, 1)-1
		}
	}
	if files > format.MaxArchiveEntries {
		h.fail(errTooManyEntries())
	}
	if h.take(idSizes) {
		h.skipNumbers(sizes)
	}
	h.skipChecksums(files)
	h.expect(idEnd)
}

func (h *sevenZipHeader) folder() sevenZipFolder {
	const idLength, severalStreams, hasProperties, maxStreams = 0x0f, 0x10, 0x20, 16
	var folder sevenZipFolder
	var inputs, memory uint64
	for methods := h.count(); methods > 0 && h.err == nil; methods-- {
		flags := h.byte()
		folder.method, folder.properties = string(h.bytes(uint64(flags&idLength))), nil
		in, out := uint64(1), uint64(1)
		if flags&severalStreams != 0 {
			in, out = h.count(), h.count()
		}
		if flags&hasProperties != 0 {
			folder.properties = h.bytes(h.number())
		}
		inputs, folder.outputs = inputs+in, folder.outputs+out
		switch folder.method {
		case methodCopy, methodLZMA, methodLZMA2, methodPPMd, methodDeflate, methodBzip2:
		case methodAES:
			folder.encrypted = true
		default:
			folder.unusual = true
		}
		memory += dictionaryBytes(folder.method, folder.properties)
	}
	if memory > maxDictionaryBytes {
		h.fail(errDictionaryTooLarge())
	}
	if folder.outputs == 0 || folder.outputs > inputs || inputs > maxStreams {
		h.fail(errBrokenHeader())
		return sevenZipFolder{}
	}
	links := folder.outputs - 1
	h.skipNumbers(2 * links)
	if packed := inputs - links; packed > 1 {
		h.skipNumbers(packed)
	}
	return folder
}

func dictionaryBytes(method string, properties []byte) uint64 {
	const largestLZMA2 = 40
	switch {
	case (method == methodLZMA || method == methodPPMd) && len(properties) == 5:
		return uint64(binary.LittleEndian.Uint32(properties[1:]))
	case method == methodLZMA2 && len(properties) == 1 && properties[0] < largestLZMA2:
		return uint64(2|properties[0]&1) << (properties[0]/2 + 11)
	case method == methodLZMA, method == methodPPMd, method == methodLZMA2:
		return math.MaxUint32
	}
	return 0
}
