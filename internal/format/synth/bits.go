package synth

import (
	"encoding/binary"
	"math/bits"
)

// bitWriter appends bits to data, most significant first.
type bitWriter struct {
	data    []byte
	pending uint64
	count   uint
}

// write appends value, which must fit in width bits, 32 at most.
func (w *bitWriter) write(value uint32, width uint) {
	w.pending = w.pending<<width | uint64(value)
	w.count += width
	if w.count >= 32 {
		w.count -= 32
		w.data = binary.BigEndian.AppendUint32(w.data, uint32(w.pending>>w.count))
	}
}

// align pads with zeros to a whole byte, after which data holds all that was written.
func (w *bitWriter) align() {
	w.write(0, -w.count%8)
	for w.count > 0 {
		w.count -= 8
		w.data = append(w.data, byte(w.pending>>w.count))
	}
}

// unsigned appends an exponential Golomb code.
func (w *bitWriter) unsigned(value int) {
	code := uint32(value + 1)
	width := uint(bits.Len32(code))
	w.write(0, width-1)
	w.write(code, width)
}

// signed appends a signed exponential Golomb code.
func (w *bitWriter) signed(value int) {
	if value > 0 {
		w.unsigned(2*value - 1)
	} else {
		w.unsigned(-2 * value)
	}
}

func be16(value int) []byte { return binary.BigEndian.AppendUint16(nil, uint16(value)) }

func be32(values ...int) []byte {
	data := make([]byte, 0, 4*len(values))
	for _, value := range values {
		data = binary.BigEndian.AppendUint32(data, uint32(value))
	}
	return data
}

func zeros(count int) []byte { return make([]byte, count) }
