package synth

import (
	"math/bits"
	"slices"
)

const flacBlockSize = 4096

// flacFrames encodes audio in frames of flacBlockSize samples, the last one shorter.
func flacFrames(audio PCM) [][]byte {
	encoder := flacEncoder{sampleRate: audio.SampleRate, crc8: crcTable(0x07 << 8), crc16: crcTable(0x8005)}
	var frames [][]byte
	for block := range slices.Chunk(audio.Samples, flacBlockSize) {
		frames = append(frames, encoder.frame(len(frames), block))
	}
	return frames
}

type flacEncoder struct {
	sampleRate  int
	crc8, crc16 *[256]uint16
	residuals   [flacBlockSize]int32
	out         bitWriter
}

func (e *flacEncoder) frame(number int, block []int16) []byte {
	// The header spells out the block size and the rate, in hertz where that fits.
	codes, rate := byte(0x7d), e.sampleRate
	if rate > 0xffff {
		codes, rate = 0x7e, rate/10
	}
	const monoSixteenBits = 0x08
	header := appendFrameNumber([]byte{0xff, 0xf8, codes, monoSixteenBits}, number)
	header = append(header, be32((len(block)-1)<<16|rate)...)
	header = append(header, byte(crc(e.crc8, header)>>8))
	e.out.data = append(e.out.data[:0], header...)

	e.subframe(block)
	e.out.align()
	return slices.Concat(e.out.data, be16(int(crc(e.crc16, e.out.data))))
}

// subframe uses the fixed predictor that leaves the least to code. The
// residuals of each order are the differences of those of the order before.
func (e *flacEncoder) subframe(block []int16) {
	order := bestOrder(block)
	residuals := e.residuals[:len(block)]
	for i, sample := range block {
		residuals[i] = int32(sample)
	}
	for range order {
		previous := int32(0)
		for i, value := range residuals {
			residuals[i], previous = value-previous, value
		}
	}

	const fixedPredictor = 8
	e.out.write(uint32(fixedPredictor+order)<<1, 8)
	for _, sample := range block[:order] {
		e.out.write(uint32(uint16(sample)), 16)
	}
	partitionOrder := 0
	if len(block) == flacBlockSize {
		partitionOrder = 3
	}
	e.out.write(uint32(partitionOrder), 2+4)
	size := len(block) >> partitionOrder
	for start := 0; start < len(block); start += size {
		e.rice(residuals[max(start, order) : start+size])
	}
}

func bestOrder(block []int16) int {
	var costs [5]int
	// A sample of the block is enough to choose by.
	for i := 4; i < len(block); i += 13 {
		a, b, c, d, e := int(block[i]), int(block[i-1]), int(block[i-2]), int(block[i-3]), int(block[i-4])
		for order, residual := range [5]int{a, a - b, a - 2*b + c, a - 3*b + 3*c - d, a - 4*b + 6*c - 4*d + e} {
			costs[order] += max(residual, -residual)
		}
	}
	return slices.Index(costs[:], slices.Min(costs[:]))
}

func (e *flacEncoder) rice(residuals []int32) {
	var sum uint64
	for _, residual := range residuals {
		sum += uint64(fold(residual))
	}
	const largestParameter = 14
	parameter := uint(min(bits.Len64(sum/uint64(2*len(residuals))), largestParameter))
	e.out.write(uint32(parameter), 4)
	stop := uint32(1) << parameter
	for _, residual := range residuals {
		folded := fold(residual)
		run := uint(folded >> parameter)
		for ; run > 16; run -= 16 {
			e.out.write(0, 16)
		}
		e.out.write(stop|folded&(stop-1), run+1+parameter)
	}
}

// fold maps 0, -1, 1, -2 to 0, 1, 2, 3.
func fold(residual int32) uint32 { return uint32(residual<<1 ^ residual>>31) }

// appendFrameNumber codes number as UTF-8 would, were no code point forbidden.
func appendFrameNumber(data []byte, number int) []byte {
	if number < 0x80 {
		return append(data, byte(number))
	}
	tail := (bits.Len(uint(number)) - 2) / 5
	data = append(data, byte(0xff<<(7-tail)|number>>(6*tail)))
	for i := tail - 1; i >= 0; i-- {
		data = append(data, byte(0x80|number>>(6*i)&0x3f))
	}
	return data
}

// crcTable serves both checksums: an 8-bit polynomial goes in the upper byte.
func crcTable(polynomial uint16) *[256]uint16 {
	var table [256]uint16
	for i := range table {
		value := uint16(i) << 8
		for range 8 {
			value = value<<1 ^ value>>15*polynomial
		}
		table[i] = value
	}
	return &table
}

func crc(table *[256]uint16, data []byte) uint16 {
	var sum uint16
	for _, b := range data {
		sum = sum<<8 ^ table[byte(sum>>8)^b]
	}
	return sum
}
