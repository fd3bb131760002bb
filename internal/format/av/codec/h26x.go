package codec

import "bytes"

// unescape removes the bytes that keep a start code from appearing inside a unit.
func unescape(unit []byte) bits {
	const maxHeaderBytes = 2048
	return bits{data: bytes.ReplaceAll(unit[:min(len(unit), maxHeaderBytes)], []byte{0, 0, 3}, []byte{0, 0})}
}

// h264Sequence reads a sequence parameter set (ITU-T H.264, 7.3.2.1.1).
func h264Sequence(unit []byte) Picture {
	const sequenceUnit, baseline, main, extended = 7, 66, 77, 88
	if len(unit) < 4 || unit[0]&0x9f != sequenceUnit {
		return Picture{}
	}
	b, picture, chroma := unescape(unit[4:]), Picture{BitDepth: 8}, 1
	b.golomb()
	if profile := unit[1]; profile != baseline && profile != main && profile != extended {
		lists := 8
		if chroma = b.golomb(); chroma == 3 {
			b.skip(1)
			lists = 12
		}
		picture.BitDepth += b.golomb()
		b.golomb()
		if b.skip(1); b.flag() {
			skipH264ScalingLists(&b, lists)
		}
	}
	b.golomb()
	switch orderType := b.golomb(); orderType {
	case 0:
		b.golomb()
	case 1:
		b.skip(1)
		b.skipGolombs(2)
		b.skipGolombs(b.golomb())
	}
	b.golomb()
	b.skip(1)
	picture.Width, picture.Height = 16*(b.golomb()+1), 16*(b.golomb()+1)
	fields := 2 - b.read(1)
	picture.Height *= fields
	b.skip(fields)
	picture.crop(&b, chroma, fields)
	return picture.withUsability(&b)
}

func skipH264ScalingLists(b *bits, lists int) {
	for list := range lists {
		if !b.flag() {
			continue
		}
		entries := 16
		if list >= 6 {
			entries = 64
		}
		for scale := 8; entries > 0 && scale != 0; entries-- {
			if code := b.golomb(); code%2 == 1 {
				scale = (scale + (code+1)/2) & 0xff
			} else {
				scale = (scale - code/2) & 0xff
			}
		}
	}
}

// hevcSequence reads a sequence parameter set (ITU-T H.265, 7.3.2.2).
func hevcSequence(unit []byte) Picture {
	const sequenceUnit = 33
	if len(unit) < 2 || unit[0] != sequenceUnit<<1 {
		return Picture{}
	}
	b := unescape(unit[2:])
	b.skip(4)
	subLayers := b.read(3)
	b.skip(1 + 96)
	if subLayers > 0 {
		profileBits := 0
		for range subLayers {
			profileBits += 88*b.read(1) + 8*b.read(1)
		}
		b.skip(2*(8-subLayers) + profileBits)
	}
	b.golomb()
	chroma := b.golomb()
	if chroma == 3 {
		b.skip(1)
	}
	picture := Picture{Width: b.golomb(), Height: b.golomb()}
	picture.crop(&b, chroma, 1)
	picture.BitDepth = 8 + b.golomb()
	b.golomb()
	orderBits := 4 + b.golomb()
	b.skipGolombs(3 + 3*subLayers*b.read(1) + 6)
	if scaled := b.flag(); scaled && b.flag() {
		skipHEVCScalingLists(&b)
	}
	if b.skip(2); b.flag() {
		b.skip(8)
		b.skipGolombs(2)
		b.skip(1)
	}
	skipHEVCReferenceSets(&b)
	if b.flag() {
		b.skip(min(b.golomb(), 32) * (min(orderBits, 16) + 1))
	}
	b.skip(2)
	return picture.withUsability(&b)
}

func skipHEVCScalingLists(b *bits) {
	for size, lists := range [...]int{6, 6, 6, 2} {
		for range lists {
			if b.flag() {
				b.skipGolombs([...]int{16, 64, 65, 65}[size])
			} else {
				b.golomb()
			}
		}
	}
}

func skipHEVCReferenceSets(b *bits) {
	const maxSets, maxPictures = 64, 32
	pictures := 0
	for set := range min(b.golomb(), maxSets) {
		if predicted := set > 0 && b.flag(); predicted {
			b.skip(1)
			b.golomb()
			kept := 0
			for range pictures + 1 {
				if used := b.flag(); used || b.flag() {
					kept++
				}
			}
			pictures = kept
			continue
		}
		before, after := b.golomb(), b.golomb()
		pictures = min(before+after, maxPictures)
		for range pictures {
			b.golomb()
			b.skip(1)
		}
	}
}

// crop applies a cropping window, whose units are chroma samples.
func (p *Picture) crop(b *bits, chroma, fields int) {
	if !b.flag() {
		return
	}
	across, down := 1, fields
	if chroma == 1 || chroma == 2 {
		across = 2
	}
	if chroma == 1 {
		down *= 2
	}
	left, right, top, bottom := b.golomb(), b.golomb(), b.golomb(), b.golomb()
	p.Width -= across * (left + right)
	p.Height -= down * (top + bottom)
}

// withUsability reads the start of the video usability information, which both
// codecs lay out alike, and discards a picture whose header proves unsound.
func (p Picture) withUsability(b *bits) Picture {
	const extendedShape, maxBitDepth = 255, 16
	if b.flag() {
		if b.flag() {
			if shape := b.read(8); shape == extendedShape {
				p.PixelAspect = float64(b.read(16)) / float64(max(b.read(16), 1))
			} else if shape < len(pixelAspects) {
				p.PixelAspect = pixelAspects[shape]
			}
		}
		if b.skipIf(1); b.flag() {
			if b.skip(4); b.flag() {
				b.skip(8)
				p.Transfer = uint64(b.read(8))
			}
		}
	}
	if b.overrun() || p.Width <= 0 || p.Height <= 0 || p.BitDepth > maxBitDepth {
		return Picture{}
	}
	return p
}
