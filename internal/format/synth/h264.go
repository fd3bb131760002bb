package synth

import (
	"bytes"
	"image"
	"image/draw"
	"math"
)

const (
	framesPerSecond = 24
	// framesPerKey bounds what a seek must decode.
	framesPerKey = 15 * framesPerSecond
	// longestPan is the reach of a motion vector, in pixels.
	longestPan = 2032

	macroblock = 16

	nalFrame    = 0x01 // nothing refers to it
	nalKeyFrame = 0x65
	nalSequence = 0x67
	nalPicture  = 0x68

	h264Baseline    = 66
	h264Constrained = 0xc0
	// h264Level is 4.2: lower levels forbid key frames that compress so little.
	h264Level = 42
)

// h264 encodes shots as Constrained Baseline H.264 with no transform at all.
//
// A key frame holds raw samples, and is as wide as the widest shot, with the
// excess cropped from view. Every other frame is that key frame moved by one
// motion vector, which costs a few dozen bytes and, as no frame builds on
// another, never blurs.
type h264 struct {
	width, height int
	// columns and rows count macroblocks.
	columns, rows int
}

func newH264(movie Movie) h264 {
	h := h264{width: max(2, (movie.Width+1)&^1), height: max(2, (movie.Height+1)&^1)}
	coded := h.width
	for _, shot := range movie.Shots {
		coded = max(coded, h.width+h.pan(shot))
	}
	h.columns, h.rows = (coded+macroblock-1)/macroblock, (h.height+macroblock-1)/macroblock
	return h
}

func (h h264) pan(shot Shot) int {
	return min(max(0, shot.Picture.Bounds().Dx()-h.width), longestPan)
}

// encode returns each frame as an MP4 sample, and the key frames' numbers from one.
func (h h264) encode(shots []Shot) (samples [][]byte, keys []int) {
	elapsed := 0.0
	for _, shot := range shots {
		elapsed += shot.Seconds
		frames := max(1, int(math.Round(elapsed*framesPerSecond))-len(samples))
		picture := toRGBA(shot.Picture)
		keyLeft := 0
		for frame := range frames {
			quarterPixels := 4 * h.pan(shot) * frame / frames
			var unit []byte
			if frame%framesPerKey == 0 {
				keyLeft = quarterPixels / 4
				keys = append(keys, len(samples)+1)
				unit = h.keyFrame(picture, keyLeft, len(keys)%2)
			} else {
				unit = h.movedFrame(frame%framesPerKey, quarterPixels-4*keyLeft)
			}
			samples = append(samples, append(be32(len(unit)), unit...))
		}
	}
	return samples, keys
}

func (h h264) sequenceParameters() []byte {
	var w bitWriter
	w.write(h264Baseline<<16|h264Constrained<<8|h264Level, 24)
	w.unsigned(0)  // seq_parameter_set_id
	w.unsigned(0)  // log2_max_frame_num_minus4
	w.unsigned(0)  // pic_order_cnt_type
	w.unsigned(12) // log2_max_pic_order_cnt_lsb_minus4
	w.unsigned(1)  // max_num_ref_frames
	w.write(0, 1)  // gaps_in_frame_num_value_allowed
	w.unsigned(h.columns - 1)
	w.unsigned(h.rows - 1)
	w.write(0b111, 3) // frame_mbs_only, direct_8x8_inference, frame_cropping
	for _, crop := range []int{0, h.columns*macroblock - h.width, 0, h.rows*macroblock - h.height} {
		w.unsigned(crop / 2)
	}
	w.write(0b11, 2)       // vui_parameters_present, aspect_ratio_info_present
	w.write(1, 8)          // square pixels
	w.write(0b0110101, 7)  // no overscan; a video signal of unspecified format, limited range, described
	w.write(0x010101, 24)  // BT.709 primaries, transfer and matrix
	w.write(0b00000_11, 7) // no chroma siting, timing, HRD or picture structure; restrictions; vectors may leave the picture
	// No limits on size; the longest vectors; no reordering, so one frame of buffer.
	for _, restriction := range []int{0, 0, 15, 15, 0, 1} {
		w.unsigned(restriction)
	}
	return nalUnit(nalSequence, &w)
}

func pictureParameters() []byte {
	var w bitWriter
	w.write(0b11_00_111, 7) // both ids zero; CAVLC, no field order; one slice group, one reference in each list
	w.write(0b0_00_111, 6)  // no weighted prediction; default quantisers
	w.write(0b100, 3)       // slices control deblocking; no constrained intra, no redundant pictures
	return nalUnit(nalPicture, &w)
}

// keyFrame codes picture from column left on. Neighbouring key frames must differ in id.
func (h h264) keyFrame(picture *image.RGBA, left, id int) []byte {
	const allIntra, rawSamples, noDeblocking = 7, 25, 1
	w := bitWriter{data: make([]byte, 0, 16+h.columns*h.rows*386)}
	w.unsigned(0) // first_mb_in_slice
	w.unsigned(allIntra)
	w.unsigned(0) // pic_parameter_set_id
	w.write(0, 4) // frame_num
	w.unsigned(id)
	w.write(0, 16) // pic_order_cnt_lsb
	w.write(0, 2)  // no_output_of_prior_pics, long_term_reference
	w.signed(0)    // slice_qp_delta
	w.unsigned(noDeblocking)
	for row := range h.rows {
		for column := range h.columns {
			w.unsigned(rawSamples)
			w.align()
			w.data = appendMacroblock(w.data, picture, left+column*macroblock, row*macroblock)
		}
	}
	return nalUnit(nalKeyFrame, &w)
}

func (h h264) movedFrame(sinceKey, quarterPixels int) []byte {
	const allPredicted, noDeblocking = 5, 1
	var w bitWriter
	w.unsigned(0) // first_mb_in_slice
	w.unsigned(allPredicted)
	w.unsigned(0)                   // pic_parameter_set_id
	w.write(1, 4)                   // frame_num
	w.write(uint32(2*sinceKey), 16) // pic_order_cnt_lsb
	w.write(0, 2)                   // num_ref_idx_active_override, ref_pic_list_modification
	w.signed(0)                     // slice_qp_delta
	w.unsigned(noDeblocking)

	// A skipped macroblock takes its neighbours' vector, but stands still in the
	// top row and the left column. Those are coded, and only the first differs
	// from its prediction.
	skipped, difference := 0, quarterPixels
	for i := range h.columns * h.rows {
		if quarterPixels == 0 || i > h.columns && i%h.columns > 0 {
			skipped++
			continue
		}
		w.unsigned(skipped)
		w.unsigned(0) // one 16x16 partition
		w.signed(difference)
		w.signed(0)
		w.unsigned(0) // no residual
		skipped, difference = 0, 0
	}
	if skipped > 0 {
		w.unsigned(skipped)
	}
	return nalUnit(nalFrame, &w)
}

// appendMacroblock appends 16x16 pixels as BT.709 4:2:0, repeating the picture's edges.
func appendMacroblock(data []byte, picture *image.RGBA, left, top int) []byte {
	var samples [384]byte
	var sums [64][3]int
	lastX, lastY := picture.Rect.Dx()-1, picture.Rect.Dy()-1
	for y := range macroblock {
		line := picture.Pix[min(top+y, lastY)*picture.Stride:]
		for x := range macroblock {
			pixel := line[4*min(left+x, lastX):][:3]
			r, g, b := int(pixel[0]), int(pixel[1]), int(pixel[2])
			samples[y*macroblock+x] = byte(16 + (47*r+157*g+16*b+128)>>8)
			sum := &sums[y/2*8+x/2]
			sum[0], sum[1], sum[2] = sum[0]+r, sum[1]+g, sum[2]+b
		}
	}
	for i, sum := range &sums {
		samples[256+i] = byte(128 + (-26*sum[0]-86*sum[1]+112*sum[2]+512)>>10)
		samples[320+i] = byte(128 + (112*sum[0]-102*sum[1]-10*sum[2]+512)>>10)
	}
	return append(data, samples[:]...)
}

func toRGBA(picture image.Image) *image.RGBA {
	bounds := picture.Bounds()
	if rgba, ok := picture.(*image.RGBA); ok && !bounds.Empty() {
		return rgba
	}
	rgba := image.NewRGBA(image.Rect(0, 0, max(1, bounds.Dx()), max(1, bounds.Dy())))
	draw.Draw(rgba, rgba.Rect, picture, bounds.Min, draw.Src)
	return rgba
}

// nalUnit closes w and escapes whatever in it could be taken for a start code.
func nalUnit(header byte, w *bitWriter) []byte {
	w.write(1, 1)
	w.align()
	unit := append(make([]byte, 0, len(w.data)+8), header)
	rest := w.data
	for {
		at := bytes.Index(rest, []byte{0, 0})
		if at < 0 {
			return append(unit, rest...)
		}
		// The stop bit guarantees a byte after any zeros.
		unit, rest = append(unit, rest[:at+2]...), rest[at+2:]
		if rest[0] <= 3 {
			unit = append(unit, 3)
		}
	}
}
