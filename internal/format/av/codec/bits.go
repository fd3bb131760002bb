// Package codec reads the headers that audio and video codecs put in their own
// streams, for what a container does not say.
package codec

// bits reads a header most significant bit first. Past the end it gives zeros.
type bits struct {
	data []byte
	at   int
}

func (b *bits) overrun() bool { return b.at > len(b.data)*8 }

func (b *bits) skip(n int) { b.at += n }

func (b *bits) read(n int) (value int) {
	for range n {
		value <<= 1
		if b.at < len(b.data)*8 {
			value |= int(b.data[b.at/8] >> (7 - b.at%8) & 1)
		}
		b.at++
	}
	return value
}

func (b *bits) flag() bool { return b.read(1) == 1 }

// skipIf reads a flag, and skips the n bits that it announces.
func (b *bits) skipIf(n int) {
	if b.flag() {
		b.skip(n)
	}
}

// golomb reads an unsigned Exp-Golomb code.
func (b *bits) golomb() int {
	const maxZeros = 30
	zeros := 0
	for zeros < maxZeros && !b.flag() {
		zeros++
	}
	return 1<<zeros - 1 + b.read(zeros)
}

func (b *bits) skipGolombs(n int) {
	for ; n > 0 && !b.overrun(); n-- {
		b.golomb()
	}
}
