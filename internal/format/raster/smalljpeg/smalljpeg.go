// Package smalljpeg decodes a JPEG straight to a half, a quarter or an eighth of
// its size, by using only the slowest waves of each block. That takes a fraction
// of the time and memory of decoding it whole, which is all that image/jpeg can do.
package smalljpeg

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/raster"
)

// ErrUnsuited means that the picture is to be decoded in another way: it is not
// twice the size that is wanted, or it is a rare kind of JPEG.
var ErrUnsuited = errors.New("the JPEG cannot be decoded at a smaller size")

// The markers that matter here.
const (
	baselineFrame    = 0xc0
	extendedFrame    = 0xc1
	progressiveFrame = 0xc2
	huffmanTables    = 0xc4
	firstRestart     = 0xd0
	endOfImage       = 0xd9
	startOfScan      = 0xda
	quantTables      = 0xdb
	restartInterval  = 0xdd
	adobeNote        = 0xee
)

// slack follows the data, so that a block can be read before it is known to have overrun.
const slack = 512

type decoder struct {
	// data ends in slack.
	data     []byte
	longEdge int

	width, height int
	progressive   bool
	// side is how many pixels a side each block of eight becomes.
	side       int
	components []component
	// across and down count the units in which the components are interleaved.
	across, down int
	restartEvery int
	quant        [4][64]float32
	// tables holds four for the first value of a block, and then four for the rest.
	tables [8]huffman
}

type component struct {
	id, quant byte
	// across and down count its blocks in a unit.
	across, down int
	pixels       []byte
	stride       int
	decoded      bool
}

// Decode returns the smallest of those sizes whose longer side still has longEdge
// pixels. It holds the whole file in memory while it works.
func Decode(file io.Reader, size int64, longEdge int) (image.Image, error) {
	d := &decoder{data: make([]byte, size+slack), longEdge: longEdge}
	if _, err := io.ReadFull(file, d.data[:size]); err != nil {
		return nil, err
	}
	for at := 2; !d.finished(); {
		var marker byte
		if marker, at = d.nextMarker(at); marker == endOfImage {
			return nil, errCutShort
		}
		if marker&0xf8 == firstRestart {
			continue
		}
		start, end := at+2, at+int(binary.BigEndian.Uint16(d.data[at:]))
		if end < start || end > int(size) {
			return nil, errCutShort
		}
		var err error
		if at = end; marker == startOfScan {
			at, err = d.readScan(d.data[start:end], end)
		} else {
			err = d.readSegment(marker, d.data[start:end])
		}
		if err != nil {
			return nil, err
		}
	}
	return d.picture(), nil
}

var (
	errCutShort = format.Damaged("its picture is cut short")
	errGarbled  = format.Damaged("its picture is garbled")
)

func (d *decoder) finished() bool {
	for _, c := range d.components {
		if !c.decoded {
			return false
		}
	}
	return len(d.components) > 0
}

// nextMarker also returns the offset that follows the marker. The end of the data counts as endOfImage.
func (d *decoder) nextMarker(at int) (marker byte, after int) {
	for end := len(d.data) - slack; at < end; {
		skipped := bytes.IndexByte(d.data[at:end], 0xff)
		if skipped < 0 {
			break
		}
		if at += skipped + 1; d.data[at] != 0 && d.data[at] != 0xff {
			return d.data[at], at + 1
		}
	}
	return endOfImage, at
}

func (d *decoder) readSegment(marker byte, body []byte) error {
	switch {
	case marker == huffmanTables:
		return d.readHuffmanTables(body)
	case marker == quantTables:
		return d.readQuantTables(body)
	case marker == restartInterval && len(body) >= 2:
		d.restartEvery = int(binary.BigEndian.Uint16(body))
	case marker == adobeNote && len(body) >= 12 && string(body[:5]) == "Adobe" && body[11] == 0:
		return ErrUnsuited // it is in RGB
	case marker == baselineFrame || marker == extendedFrame || marker == progressiveFrame:
		d.progressive = marker == progressiveFrame
		return d.readFrame(body)
	case marker&0xf0 == baselineFrame:
		return ErrUnsuited
	}
	return nil
}

func (d *decoder) readQuantTables(body []byte) error {
	for len(body) > 0 {
		table, width := &d.quant[body[0]&3], 1+int(body[0]>>4&1)
		if body = body[1:]; len(body) < 64*width {
			return errGarbled
		}
		for i := range table {
			if table[i] = float32(body[i*width]); width == 2 {
				table[i] = float32(binary.BigEndian.Uint16(body[2*i:]))
			}
		}
		body = body[64*width:]
	}
	return nil
}

// subsamplings is keyed by the byte that counts the first component's blocks across and down a unit.
var subsamplings = map[byte]image.YCbCrSubsampleRatio{
	0x11: image.YCbCrSubsampleRatio444, 0x21: image.YCbCrSubsampleRatio422, 0x22: image.YCbCrSubsampleRatio420,
	0x12: image.YCbCrSubsampleRatio440, 0x41: image.YCbCrSubsampleRatio411,
}

func (d *decoder) readFrame(body []byte) error {
	if len(body) < 6 || len(body) != 6+3*int(body[5]) || d.components != nil {
		return errGarbled
	}
	d.height, d.width = int(binary.BigEndian.Uint16(body[1:])), int(binary.BigEndian.Uint16(body[3:]))
	if err := raster.CheckSize(d.width, d.height); err != nil {
		return err
	}
	for d.side = 1; d.side < 8 && max(d.width, d.height)*d.side < d.longEdge*8; {
		d.side *= 2
	}
	// A progressive file's first scans give the eighth; any larger size needs every scan to be held.
	if body[0] != 8 || d.height == 0 || d.width == 0 || d.side == 8 || (d.progressive && d.side > 1) {
		return ErrUnsuited
	}
	for list := body[6:]; len(list) > 0; list = list[3:] {
		d.components = append(d.components, component{id: list[0], quant: list[2] & 3, across: 1, down: 1})
	}
	if len(d.components) != 1 {
		if len(d.components) != 3 || d.components[0].id == 'R' || body[10] != 0x11 || body[13] != 0x11 {
			return ErrUnsuited
		}
		if _, known := subsamplings[body[7]]; !known {
			return ErrUnsuited
		}
		d.components[0].across, d.components[0].down = int(body[7]>>4), int(body[7]&15)
	}
	d.across, d.down = ceiling(d.width, 8*d.components[0].across), ceiling(d.height, 8*d.components[0].down)
	if d.across*d.down > 8*len(d.data) { // a unit takes a bit at the least
		return errCutShort
	}
	for i := range d.components {
		c := &d.components[i]
		c.stride = d.across * c.across * d.side
		c.pixels = make([]byte, c.stride*d.down*c.down*d.side)
	}
	return nil
}

func ceiling(n, divisor int) int { return (n + divisor - 1) / divisor }

func (d *decoder) picture() image.Image {
	bounds, light := image.Rect(0, 0, ceiling(d.width*d.side, 8), ceiling(d.height*d.side, 8)), d.components[0]
	if len(d.components) == 1 {
		return &image.Gray{Pix: light.pixels, Stride: light.stride, Rect: bounds}
	}
	return &image.YCbCr{
		Y: light.pixels, Cb: d.components[1].pixels, Cr: d.components[2].pixels, YStride: light.stride, CStride: d.components[1].stride,
		SubsampleRatio: subsamplings[byte(light.across<<4|light.down)], Rect: bounds,
	}
}
