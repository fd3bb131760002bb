package tagwrite

import (
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"io"
	"sort"

	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/source"
)

const copyBytes = 1 << 20

// piece is some new bytes, or else a range of the original.
type piece struct {
	fresh []byte
	av.Span
}

func (p piece) length() int64 { return int64(len(p.fresh)) + p.Len() }

type pieces []piece

func (p pieces) add(fresh []byte) pieces {
	if len(fresh) == 0 {
		return p
	}
	return append(p, piece{fresh: fresh})
}

func (p pieces) keep(start, end int64) pieces {
	switch last := len(p) - 1; {
	case end <= start:
		return p
	case last >= 0 && p[last].fresh == nil && p[last].End == start:
		p[last].End = end
		return p
	}
	return append(p, piece{Span: av.Span{Start: start, End: end}})
}

func (p pieces) length() (total int64) {
	for _, one := range p {
		total += one.length()
	}
	return total
}

// plan reads pieces as one file.
type plan struct {
	original io.ReaderAt
	pieces   pieces
	ends     []int64
	size     int64
}

func newPlan(original io.ReaderAt, all pieces) *plan {
	p := &plan{original: original, pieces: all, ends: make([]int64, len(all))}
	for i, one := range all {
		p.size += one.length()
		p.ends[i] = p.size
	}
	return p
}

func (p *plan) ReadAt(b []byte, offset int64) (n int, err error) {
	for i := sort.Search(len(p.ends), func(i int) bool { return p.ends[i] > offset }); n < len(b); i++ {
		if i == len(p.pieces) {
			return n, io.EOF
		}
		one, left := p.pieces[i], p.ends[i]-offset-int64(n)
		part := b[n : n+int(min(left, int64(len(b)-n)))]
		if one.fresh != nil {
			copy(part, one.fresh[one.length()-left:])
		} else if got, err := p.original.ReadAt(part, one.End-left); got < len(part) {
			if err == io.EOF {
				err = io.ErrUnexpectedEOF // the original has shrunk
			}
			return n + got, err
		}
		n += len(part)
	}
	return n, nil
}

// inventory hashes a list of things, each with its length, so that no two lists are alike.
type inventory struct {
	file   *source.File
	hash   hash.Hash
	buffer []byte
	err    error
}

func newInventory(file *source.File) *inventory {
	return &inventory{file: file, hash: sha256.New(), buffer: make([]byte, min(copyBytes, file.Size()+1))}
}

func (v *inventory) number(n int64) { v.hash.Write(binary.BigEndian.AppendUint64(nil, uint64(n))) }

func (v *inventory) bytes(b []byte) {
	v.number(int64(len(b)))
	v.hash.Write(b)
}

func (v *inventory) span(start, end int64) {
	v.stream(io.NewSectionReader(v.file, start, end-start), end-start)
}

func (v *inventory) stream(r io.Reader, length int64) {
	v.number(length)
	if n, _ := io.CopyBuffer(v.hash, r, v.buffer); n != length { // the file remembers a failure of the disk
		v.err = errCutShort
	}
}

func bigEndian(width int, value int64) []byte {
	return binary.BigEndian.AppendUint64(nil, uint64(value))[8-width:]
}
