package smalljpeg

import "encoding/binary"

// quickBits is the longest code that one look-up decodes. It keeps the tables in the nearest cache.
const quickBits = 11

// code is what one Huffman code means. The zero code is no code.
type code struct {
	// length counts its own bits and the valueBits that follow it.
	length, valueBits uint8
	// advance is how far it moves along the block's 64 coefficients.
	advance uint8
	_       uint8
}

type huffman struct {
	quick [1 << quickBits]code
	// For each length: the first 16 bits that start no code so short, and where its codes are in all.
	limit, offset [17]int
	all           [256]code
}

func (d *decoder) readHuffmanTables(body []byte) error {
	for len(body) > 0 {
		if len(body) < 17 {
			return errGarbled
		}
		table, counts, symbols := &d.tables[body[0]>>2&4|body[0]&3], body[:17], body[17:]
		*table = huffman{}
		next, taken := 0, 0
		for length := 1; length <= 16; length++ {
			count := int(counts[length])
			if next <<= 1; taken+count > min(len(symbols), len(table.all)) || next+count > 1<<length {
				return errGarbled
			}
			table.offset[length], table.limit[length] = taken-next, (next+count)<<(16-length)
			for range count {
				table.add(taken, next, length, symbols[taken])
				next, taken = next+1, taken+1
			}
		}
		body = symbols[taken:]
	}
	return nil
}

func (h *huffman) add(index, bits, length int, symbol byte) {
	const sixteenZeros = 0xf0
	meaning := code{length: uint8(length) + symbol&15, valueBits: symbol & 15, advance: symbol>>4 + 1}
	if meaning.valueBits == 0 && symbol != sixteenZeros {
		meaning.advance = 64
	}
	h.all[index] = meaning
	if spare := quickBits - length; spare >= 0 {
		for i := range 1 << spare {
			h.quick[bits<<spare|i] = meaning
		}
	}
}

// decode returns the code with which window starts.
func (h *huffman) decode(window uint64) code {
	if quick := h.quick[window>>(64-quickBits)]; quick.length != 0 {
		return quick
	}
	return h.decodeLong(window)
}

func (h *huffman) decodeLong(window uint64) code {
	top := int(window >> 48)
	for length := quickBits + 1; length <= 16; length++ {
		if top < h.limit[length] {
			return h.all[uint8(h.offset[length]+top>>(16-length))]
		}
	}
	return code{advance: noSuchCode}
}

// noSuchCode is an advance that no true code reaches, even from the last coefficient.
const noSuchCode = 255

// value returns the signed number that follows the code in window.
func (c code) value(window uint64) int {
	if c.valueBits == 0 {
		return 0
	}
	bits := int64(window << ((c.length - c.valueBits) & 63))
	// A leading zero marks a negative number, which is counted from the most negative.
	return int(uint64(bits)>>((64-c.valueBits)&63)) - int(^(bits>>63)&(1<<(c.valueBits&63)-1))
}

// windowAt returns at least 57 bits from a position that is counted in bits.
func windowAt(data []byte, position uint) uint64 {
	return binary.BigEndian.Uint64(data[position>>3:]) << (position & 7)
}

// skip steps over a block's coefficients from the kth on. Most of a file is read here.
func (h *huffman) skip(data []byte, position uint, k int) (after uint, sound bool) {
	for k < 64 {
		window := windowAt(data, position)
		c := h.quick[window>>(64-quickBits)]
		if c.length == 0 {
			c = h.decodeLong(window)
		}
		position, k = position+uint(c.length), k+int(c.advance)
		// The window has bits enough for a second short code, which saves a fetch.
		if c = h.quick[window<<(c.length&63)>>(64-quickBits)]; k < 64 {
			position, k = position+uint(c.length), k+int(c.advance)
		}
	}
	return position, k < noSuchCode
}
