package av

// Fields is a record that is consumed from the front. Past its end every
// number is zero, so a parser checks what it read and not each length.
type Fields []byte

// Take consumes n bytes, or as many as remain.
func (f *Fields) Take(n int) []byte {
	n = min(max(n, 0), len(*f))
	taken := (*f)[:n]
	*f = (*f)[n:]
	return taken
}

// Skip consumes n bytes and returns f, for chaining.
func (f *Fields) Skip(n int) *Fields {
	f.Take(n)
	return f
}

// BE consumes a big-endian number of width bytes.
func (f *Fields) BE(width int) (value uint64) {
	if b := f.Take(width); len(b) == width {
		for _, c := range b {
			value = value<<8 | uint64(c)
		}
	}
	return value
}

// LE consumes a little-endian number of width bytes.
func (f *Fields) LE(width int) (value uint64) {
	if b := f.Take(width); len(b) == width {
		for i, c := range b {
			value |= uint64(c) << (8 * i)
		}
	}
	return value
}

// Byte consumes one byte.
func (f *Fields) Byte() byte { return byte(f.BE(1)) }
