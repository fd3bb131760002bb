package artwork

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // formats in which covers come
	_ "image/png"
	"math"

	_ "golang.org/x/image/bmp" // and more of them
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // likewise

	"github.com/alcove-library/alcove/internal/format"
)

// maxSidePixels is JPEG's own limit. Scaling takes memory by the side, so a
// picture one pixel high could be within the limit on area and still exhaust it.
const maxSidePixels = 65_535

// countPixels reads only the header, and refuses a picture that is over a limit.
func countPixels(encoded []byte) (pixels int64, err error) {
	defer blameThePicture(&err)
	header, _, err := image.DecodeConfig(bytes.NewReader(encoded))
	if err != nil {
		return 0, err
	}
	switch pixels = int64(header.Width) * int64(header.Height); {
	case pixels <= 0:
		return 0, errors.New("it is empty")
	case pixels > format.MaxPicturePixels:
		return 0, format.OverLimit("a picture may have at most %d megapixels", format.MaxPicturePixels/1_000_000)
	case max(header.Width, header.Height) > maxSidePixels:
		return 0, format.OverLimit("a picture may have at most %d pixels along a side", maxSidePixels)
	}
	return pixels, nil
}

func decode(encoded []byte) (decoded image.Image, err error) {
	defer blameThePicture(&err)
	decoded, _, err = image.Decode(bytes.NewReader(encoded))
	return decoded, err
}

// blameThePicture turns a decoder's error or panic into an ErrDamaged.
func blameThePicture(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
	if *err != nil && !errors.Is(*err, format.ErrOverLimit) {
		*err = format.Damaged("the picture could not be decoded (%v)", *err)
	}
}

// shrink returns an opaque copy that fits longEdge.
func shrink(original image.Image, longEdge int) *image.RGBA {
	size := original.Bounds().Size()
	scale := math.Min(1, float64(longEdge)/float64(max(size.X, size.Y)))
	target := image.Rect(0, 0, max(1, int(math.Round(float64(size.X)*scale))), max(1, int(math.Round(float64(size.Y)*scale))))
	// Averaging boxes is cheap, and leaves the good filter little to do.
	reduced := averageBoxes(original, max(1, min(int(1/scale/2), size.X, size.Y)))
	if reduced.Bounds() == target {
		return reduced
	}
	shrunk := image.NewRGBA(target)
	draw.CatmullRom.Scale(shrunk, target, reduced, reduced.Bounds(), draw.Src, nil)
	return shrunk
}

// averageBoxes makes each box of factor by factor pixels one, over white. It
// works a strip at a time, so a huge picture is not held twice.
func averageBoxes(original image.Image, factor int) *image.RGBA {
	bounds := original.Bounds()
	reduced := image.NewRGBA(image.Rect(0, 0, bounds.Dx()/factor, bounds.Dy()/factor))
	strip := image.NewRGBA(image.Rect(0, 0, reduced.Rect.Dx()*factor, factor))
	sums := make([]int, reduced.Stride)
	for y := range reduced.Rect.Dy() {
		draw.Draw(strip, strip.Rect, original, bounds.Min.Add(image.Pt(0, y*factor)), draw.Src)
		clear(sums)
		for row := range factor {
			pixels := strip.Pix[row*strip.Stride:][:strip.Stride]
			for x := 0; x < len(pixels); x += 4 {
				sum, white := sums[x/4/factor*4:], 255-int(pixels[x+3])
				sum[0] += int(pixels[x]) + white
				sum[1] += int(pixels[x+1]) + white
				sum[2] += int(pixels[x+2]) + white
				sum[3] += 255
			}
		}
		for i, sum := range sums {
			reduced.Pix[y*reduced.Stride+i] = uint8(sum / (factor * factor))
		}
	}
	return reduced
}
