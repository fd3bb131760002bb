package tagwrite

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"
	"slices"

	"github.com/alcove-library/alcove/internal/format/av"
)

const (
	ebmlMagic       = "\x1a\x45\xdf\xa3"
	ebmlHeaderBytes = 12
	idChecksum      = 0xbf
	idVoid          = 0xec
	unknownLength   = -1
)

// element is a part of a Matroska file that is held in memory.
type element struct {
	id   uint64
	body []byte
}

func elementHeader(b av.Fields) (id uint64, headerBytes, length int64, ok bool) {
	if len(b) < 2 {
		return 0, 0, 0, false
	}
	idBytes := bits.LeadingZeros8(b[0]) + 1
	if id = b.BE(idBytes); idBytes > 4 || len(b) == 0 {
		return 0, 0, 0, false
	}
	lengthBytes := bits.LeadingZeros8(b[0]) + 1
	if lengthBytes > 8 || lengthBytes > len(b) {
		return 0, 0, 0, false
	}
	allOnes := int64(1)<<(7*lengthBytes) - 1
	if length = int64(b.BE(lengthBytes)) & allOnes; length == allOnes {
		length = unknownLength
	}
	return id, int64(idBytes + lengthBytes), length, true
}

// children leaves out voids and checksums, which say nothing. checked reports that there was a checksum.
func children(body av.Fields) (all []element, checked bool, err error) {
	for len(body) > 0 {
		id, headerBytes, length, ok := elementHeader(body)
		if !ok || length < 0 || length > int64(len(body))-headerBytes {
			return nil, false, errCutShort
		}
		content := body.Skip(int(headerBytes)).Take(int(length))
		if checked = checked || id == idChecksum; id != idChecksum && id != idVoid {
			all = append(all, element{id, content})
		}
	}
	return all, checked, nil
}

func childOf(all []element, id uint64) []byte {
	if i := slices.IndexFunc(all, func(e element) bool { return e.id == id }); i >= 0 {
		return all[i].body
	}
	return nil
}

func numberIn(body av.Fields) int64 { return int64(body.BE(len(body))) }

func idBytes(id uint64) []byte { return bigEndian((bits.Len64(id)+7)/8, int64(id)) }

func (e element) bytes() []byte {
	width := 1
	for int64(len(e.body)) >= 1<<(7*width)-1 {
		width++
	}
	return slices.Concat(idBytes(e.id), bigEndian(width, int64(len(e.body))|1<<(7*width)), e.body)
}

// master is an element made of others.
func master(id uint64, checked bool, all ...element) element {
	var body []byte
	for _, child := range all {
		body = append(body, child.bytes()...)
	}
	if checked {
		body = append(element{idChecksum, binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(body))}.bytes(), body...)
	}
	return element{id, body}
}
