package smalljpeg

import (
	"bytes"
	"slices"
)

// lane is one component's part in a scan.
type lane struct {
	*component
	first, rest *huffman
	steps       *[64]float32
	// wide and high count its blocks in a unit of this scan.
	wide, high int
	// previous is the last block's first value, from which the next one's is counted.
	previous int
}

// readScan decodes the scan whose data starts at an offset, and returns where that ends.
func (d *decoder) readScan(header []byte, at int) (int, error) {
	if len(header) < 6 || len(header) != 4+2*int(header[0]) || d.components == nil {
		return 0, errGarbled
	}
	firstCoefficient, precision := header[len(header)-3], header[len(header)-1]
	if !d.progressive {
		precision = 0
	} else if firstCoefficient != 0 || precision>>4 != 0 {
		return at, nil
	}
	var lanes []lane
	for list := header[1 : len(header)-3]; len(list) > 0; list = list[2:] {
		i := slices.IndexFunc(d.components, func(c component) bool { return c.id == list[0] && !c.decoded })
		if i < 0 {
			return 0, errGarbled
		}
		c := &d.components[i]
		c.decoded = true
		lanes = append(lanes, lane{c, &d.tables[list[1]>>4&3], &d.tables[4+list[1]&3], &d.quant[c.quant], c.across, c.down, 0})
	}
	across, down := d.across, d.down
	// By itself, a component comes block by block, with none to fill out a unit.
	if len(lanes) == 1 && lanes[0].component == &d.components[0] {
		across, down, lanes[0].wide, lanes[0].high = ceiling(d.width, 8), ceiling(d.height, 8), 1, 1
	}

	var position, end uint
	for unit := range across * down {
		if unit == 0 || (d.restartEvery > 0 && unit%d.restartEvery == 0) {
			if unit > 0 {
				var marker byte
				if marker, at = d.nextMarker(at); marker&0xf8 != firstRestart {
					return 0, errCutShort
				}
			}
			position = uint(at) * 8
			end, at = d.unstuff(at)
			for i := range lanes {
				lanes[i].previous = 0
			}
		}
		left, top := unit%across, unit/across
		for i := range lanes {
			l := &lanes[i]
			for y := top * l.high; y < (top+1)*l.high; y++ {
				for x := left * l.wide; x < (left+1)*l.wide; x++ {
					var sound bool
					if position, sound = d.readBlock(l, position, precision, l.pixels[(y*l.stride+x)*d.side:]); position > end {
						return 0, errCutShort
					} else if !sound {
						return 0, errGarbled
					}
				}
			}
		}
	}
	return at, nil
}

// unstuff closes up the zeros that follow each 0xff, from an offset to the next
// marker. It returns the bit at which the result ends, and the marker's offset.
func (d *decoder) unstuff(at int) (endBit uint, marker int) {
	to, end := at, len(d.data)-slack
	for at < end {
		run := bytes.IndexByte(d.data[at:end], 0xff)
		if run < 0 {
			run = end - at
		}
		to, at = to+copy(d.data[to:], d.data[at:at+run]), at+run
		if at == end || d.data[at+1] != 0 {
			break
		}
		d.data[to] = 0xff
		to, at = to+1, at+2
	}
	return uint(to) * 8, at
}

// slowPlaces gives, for the start of the zigzag order, a coefficient's place among the
// slowest four by four. The others go to place 16, which is never looked at.
var slowPlaces = [25]uint8{0, 1, 4, 8, 5, 2, 3, 6, 9, 12, 16, 13, 10, 7, 16, 16, 16, 11, 14, 16, 16, 16, 16, 16, 15}

// readBlock decodes one block, whose first value lacks so many low bits, into the corner of pixels.
func (d *decoder) readBlock(l *lane, position uint, lowBits byte, pixels []byte) (after uint, sound bool) {
	window := windowAt(d.data, position)
	c := l.first.decode(window)
	if c.length == 0 {
		return position, false
	}
	position += uint(c.length)
	l.previous += c.value(window)
	mean := float32(l.previous<<lowBits|(1<<lowBits-1)>>1) * l.steps[0]
	if d.side == 1 {
		if pixels[0] = level(mean); d.progressive {
			return position, true
		}
		return l.rest.skip(d.data, position, 1)
	}

	waves, needed, k := [17]float32{mean}, len(slowPlaces), 1
	if d.side == 2 {
		needed = 5
	}
	for k < needed {
		window = windowAt(d.data, position)
		c = l.rest.decode(window)
		if position, k = position+uint(c.length), k+int(c.advance); k <= needed {
			waves[slowPlaces[k-1]] = float32(c.value(window)) * l.steps[k-1]
		}
	}
	if d.side == 2 {
		drawTwo(&waves, pixels, l.stride)
	} else {
		drawFour(&waves, pixels, l.stride)
	}
	return l.rest.skip(d.data, position, k)
}

// level turns a sum of waves into a pixel.
func level(sum float32) uint8 { return uint8(min(max(int32(sum*0.125+128.5), 0), 255)) }

// drawTwo weakens each wave as averaging half a block would.
func drawTwo(w *[17]float32, pixels []byte, stride int) {
	const half = 0.9061
	across, down, both := w[1]*half, w[4]*half, w[5]*half*half
	pixels[0], pixels[1] = level(w[0]+across+down+both), level(w[0]-across+down-both)
	pixels[stride], pixels[stride+1] = level(w[0]+across-down-both), level(w[0]-across-down+both)
}

func drawFour(w *[17]float32, pixels []byte, stride int) {
	for x := range 4 {
		w[x], w[4+x], w[8+x], w[12+x] = sumFour(w[x], w[4+x], w[8+x], w[12+x])
	}
	for y := range 4 {
		a, b, c, d := sumFour(w[4*y], w[4*y+1], w[4*y+2], w[4*y+3])
		*(*[4]byte)(pixels[y*stride:]) = [4]byte{level(a), level(b), level(c), level(d)}
	}
}

// sumFour is the inverse cosine transform of four points.
func sumFour(w0, w1, w2, w3 float32) (a, b, c, d float32) {
	const near, far = 1.306563, 0.541196 // √2 times the cosines of π/8 and 3π/8
	outer, inner := w1*near+w3*far, w1*far-w3*near
	return w0 + w2 + outer, w0 - w2 + inner, w0 - w2 - inner, w0 + w2 - outer
}
