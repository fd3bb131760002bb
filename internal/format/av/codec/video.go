package codec

import (
	"bytes"
	"cmp"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
)

// Picture is what a video codec says of its pictures. What it leaves unsaid is 0.
type Picture struct {
	Width, Height int
	// PixelAspect is a pixel's width over its height.
	PixelAspect float64
	BitDepth    int
	// Transfer is the transfer function, numbered by ITU-T H.273.
	Transfer uint64
}

// Complete adds to stream what its container left out.
func (p Picture) Complete(stream *format.Stream) {
	stream.BitDepth = cmp.Or(stream.BitDepth, p.BitDepth)
	stream.HDR = cmp.Or(stream.HDR, av.HDROfTransfer(p.Transfer))
}

// Configuration reads the set-up record that MP4 and Matroska keep for the named codec.
func Configuration(name string, record av.Fields) Picture {
	switch name {
	case "h264":
		return h264Sequence(record.Take(int(record.Skip(6).BE(2))))
	case "hevc":
		for arrays := record.Skip(22).Byte(); arrays > 0; arrays-- {
			for units := record.Skip(1).BE(2); units > 0 && len(record) > 0; units-- {
				if picture := hevcSequence(record.Take(int(record.BE(2)))); picture.Width > 0 {
					return picture
				}
			}
		}
	case "av1":
		if len(record) >= 4 {
			return Picture{BitDepth: [...]int{8, 8, 10, 12}[record[2]>>5&3]}
		}
	}
	return Picture{}
}

// FindPicture looks through a stream of start codes for a sequence header. It
// returns the codec's name with MPEG-1 told from MPEG-2, which share a stream type.
func FindPicture(name string, stream []byte) (string, Picture) {
	startCode := []byte{0, 0, 1}
	_, stream, _ = bytes.Cut(stream, startCode)
	for len(stream) > 0 {
		var unit []byte
		var picture Picture
		unit, stream, _ = bytes.Cut(stream, startCode)
		switch name {
		case "h264":
			picture = h264Sequence(unit)
		case "hevc":
			picture = hevcSequence(unit)
		case "mpeg4":
			picture = mpeg4Layer(unit)
		case "mpeg2video":
			const extension = 0xb5
			isMPEG1 := len(stream) > 0 && stream[0] != extension
			if picture = mpegSequence(unit, isMPEG1); picture.Width > 0 && isMPEG1 {
				name = "mpeg1video"
			}
		}
		if picture.Width > 0 {
			return name, picture
		}
	}
	return name, Picture{}
}

// mpeg1PixelShapes gives a pixel's height over its width.
var mpeg1PixelShapes = [16]float64{1, 1, 0.6735, 0.7031, 0.7615, 0.8055, 0.8437, 0.8935, 0.9157, 0.9815, 1.0255, 1.0695, 1.0950, 1.1575, 1.2015, 1}

func mpegSequence(unit []byte, isMPEG1 bool) Picture {
	const sequenceHeader = 0xb3
	header := bits{data: unit}
	if header.read(8) != sequenceHeader {
		return Picture{}
	}
	picture := Picture{Width: header.read(12), Height: header.read(12), BitDepth: 8}
	shape := header.read(4)
	switch {
	case header.overrun() || picture.Width == 0:
		return Picture{}
	case isMPEG1:
		picture.PixelAspect = 1 / mpeg1PixelShapes[shape]
	case shape >= 2 && shape <= 4:
		picture.PixelAspect = [...]float64{4.0 / 3, 16.0 / 9, 2.21}[shape-2] * float64(picture.Height) / float64(picture.Width)
	}
	return picture
}

// mpeg4Layer reads the video object layer of MPEG-4 part 2, the codec of DivX and Xvid.
func mpeg4Layer(unit []byte) Picture {
	const extendedShape = 15
	layer := bits{data: unit}
	if layer.read(4) != 2 {
		return Picture{}
	}
	layer.skip(4 + 9)
	layer.skipIf(7)
	picture := Picture{BitDepth: 8}
	if shape := layer.read(4); shape == extendedShape {
		picture.PixelAspect = float64(layer.read(8)) / float64(max(layer.read(8), 1))
	} else {
		picture.PixelAspect = pixelAspects[shape]
	}
	if layer.flag() {
		layer.skip(3)
		layer.skipIf(79)
	}
	if rectangular := layer.read(2) == 0; !rectangular {
		return Picture{}
	}
	layer.skip(1)
	ticks, tickBits := layer.read(16), 1
	for 1<<tickBits < ticks {
		tickBits++
	}
	layer.skip(1)
	layer.skipIf(tickBits)
	layer.skip(1)
	picture.Width = layer.read(13)
	layer.skip(1)
	if picture.Height = layer.read(13); layer.overrun() {
		return Picture{}
	}
	return picture
}

// pixelAspects is the table that MPEG-4, H.264 and HEVC share.
var pixelAspects = [...]float64{
	0, 1, 12.0 / 11, 10.0 / 11, 16.0 / 11, 40.0 / 33, 24.0 / 11, 20.0 / 11, 32.0 / 11,
	80.0 / 33, 18.0 / 11, 15.0 / 11, 64.0 / 33, 160.0 / 99, 4.0 / 3, 3.0 / 2, 2,
}
