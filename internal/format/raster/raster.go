// Package raster holds the work on pixels that covers and photos share: decoding
// within the limits, shrinking, turning, correcting colours, and placeholders.
package raster

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // formats in which pictures come
	_ "image/jpeg"
	_ "image/png"

	_ "golang.org/x/image/bmp" // and more of them
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp" // likewise

	"github.com/alcove-library/alcove/internal/format"
)

// maxSidePixels is JPEG's own limit. Scaling takes memory by the side, so a
// picture one pixel high could be within the limit on area and still exhaust it.
const maxSidePixels = 65_535

// CountPixels reads only the header, and refuses a picture that is over a limit.
func CountPixels(encoded []byte) (pixels int64, err error) {
	defer blameThePicture(&err)
	header, _, err := image.DecodeConfig(bytes.NewReader(encoded))
	if err != nil {
		return 0, err
	}
	if header.Width <= 0 || header.Height <= 0 {
		return 0, errors.New("it is empty")
	}
	return int64(header.Width) * int64(header.Height), CheckSize(header.Width, header.Height)
}

// CheckSize refuses a picture that is over a limit.
func CheckSize(width, height int) error {
	switch {
	case float64(width)*float64(height) > format.MaxPicturePixels:
		return format.OverLimit("a picture may have at most %d megapixels", format.MaxPicturePixels/1_000_000)
	case max(width, height) > maxSidePixels:
		return format.OverLimit("a picture may have at most %d pixels along a side", maxSidePixels)
	}
	return nil
}

// Decode decodes a picture that CountPixels has passed. Any error is a verdict on it.
func Decode(encoded []byte) (decoded image.Image, err error) {
	defer blameThePicture(&err)
	decoded, name, err := image.Decode(bytes.NewReader(encoded))
	if name == "webp" && err == nil {
		widenLevels(decoded)
	}
	return decoded, err
}

// widenLevels mends a lossy WebP, whose black is at 16 and white at 235 as in video.
// Package image takes them for 0 and 255, which washes the picture out.
func widenLevels(picture image.Image) {
	planes, lossy := picture.(*image.YCbCr)
	if withAlpha, is := picture.(*image.NYCbCrA); is {
		planes, lossy = &withAlpha.YCbCr, true
	}
	if !lossy {
		return
	}
	widen := func(plane []uint8, from, to, span float64) {
		var levels [256]uint8
		for i := range levels {
			levels[i] = uint8(min(max((float64(i)-from)*255/span+to+0.5, 0), 255))
		}
		for i, level := range plane {
			plane[i] = levels[level]
		}
	}
	widen(planes.Y, 16, 0, 219)
	widen(planes.Cb, 128, 128, 224)
	widen(planes.Cr, 128, 128, 224)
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
