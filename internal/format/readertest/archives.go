package readertest

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"
	"unicode/utf16"
)

// RAR builds a RAR 5 archive, without compression, from pairs of name and content.
func RAR(_ testing.TB, namesAndContents ...string) []byte {
	file := []byte("Rar!\x1a\x07\x01\x00")
	block := func(header []byte, data string) {
		header = append(binary.AppendUvarint(nil, uint64(len(header))), header...)
		file = binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(header))
		file = append(append(file, header...), data...)
	}
	const mainBlock, fileBlock, endBlock, hasData, hasChecksum = 1, 2, 5, 2, 4
	block([]byte{mainBlock, 0, 0}, "")
	for pair := range slices.Chunk(namesAndContents, 2) {
		name, content := pair[0], pair[1]
		size := binary.AppendUvarint(nil, uint64(len(content)))
		header := slices.Concat([]byte{fileBlock, hasData}, size, []byte{hasChecksum}, size, []byte{0})
		header = binary.LittleEndian.AppendUint32(header, crc32.ChecksumIEEE([]byte(content)))
		block(append(binary.AppendUvarint(append(header, 0, 0), uint64(len(name))), name...), content)
	}
	block([]byte{endBlock, 0, 0}, "")
	return file
}

// SevenZip builds a solid 7z archive, without compression, from pairs of name
// and content. No content may be empty.
func SevenZip(_ testing.TB, namesAndContents ...string) []byte {
	var data, sizes []byte
	names := []byte{0}
	count := SevenZipNumber(uint64(len(namesAndContents) / 2))
	for i := 0; i < len(namesAndContents); i += 2 {
		for _, unit := range utf16.Encode([]rune(namesAndContents[i] + "\x00")) {
			names = binary.LittleEndian.AppendUint16(names, unit)
		}
		data = append(data, namesAndContents[i+1]...)
		if i+2 < len(namesAndContents) {
			sizes = append(sizes, SevenZipNumber(uint64(len(namesAndContents[i+1])))...)
		}
	}
	total := SevenZipNumber(uint64(len(data)))
	return SevenZipFrom(data, slices.Concat(
		[]byte{0x01, 0x04},
		[]byte{0x06, 0, 1, 0x09}, total, []byte{0}, // one packed stream
		[]byte{0x07, 0x0b, 1, 0, 1, 1, 0, 0x0c}, total, []byte{0}, // one folder, copied
		[]byte{0x08, 0x0d}, count, []byte{0x09}, sizes, []byte{0, 0}, // the files in it
		[]byte{0x05}, count, []byte{0x11}, SevenZipNumber(uint64(len(names))), names, []byte{0, 0},
	))
}

// SevenZipFrom puts the right checksums around packed data and a header, whatever the header says.
func SevenZipFrom(data, header []byte) []byte {
	le := binary.LittleEndian
	start := le.AppendUint32(le.AppendUint64(le.AppendUint64(nil, uint64(len(data))), uint64(len(header))), crc32.ChecksumIEEE(header))
	return slices.Concat(le.AppendUint32([]byte("7z\xbc\xaf\x27\x1c\x00\x04"), crc32.ChecksumIEEE(start)), start, data, header)
}

// SevenZipNumber encodes a number as 7z headers do, though not always in the shortest way.
func SevenZipNumber(number uint64) []byte {
	if number < 0x80 {
		return []byte{byte(number)}
	}
	return binary.LittleEndian.AppendUint64([]byte{0xff}, number)
}
