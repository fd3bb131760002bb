package artwork

import (
	"bytes"
	"context"
	"errors"
	"image"
	_ "image/gif" // formats in which covers come
	_ "image/png"
	"io"
	"math"
	"os"

	_ "golang.org/x/image/bmp"
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork/cover"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
)

const (
	// frameAt is far enough into a video to be past its titles, and early enough to spoil nothing.
	frameAt = 0.18
	// showFrameSecond serves for a show, which has no length of its own.
	showFrameSecond = 240
)

func (c *Copies) draw(ctx context.Context, viewer *access.Viewer, p *picture, longEdge int) (image.Image, error) {
	if p.source == Generated {
		return cover.Draw(p.design, longEdge), nil
	}
	encoded, err := c.original(ctx, viewer, p)
	if err != nil {
		return nil, err
	}
	original, err := decode(encoded)
	if err != nil {
		return nil, err
	}
	if p.typeset() {
		design := p.design
		design.Backdrop = original
		return cover.Draw(design, longEdge), nil
	}
	return shrink(original, longEdge), nil
}

// original returns the bytes of a picture as its source has it.
func (c *Copies) original(ctx context.Context, viewer *access.Viewer, p *picture) ([]byte, error) {
	// A frame is kept, so that ffmpeg runs once for all four sizes.
	if p.source == Frame {
		if kept, err := os.ReadFile(c.path(p, "frame")); err == nil {
			return kept, nil
		}
	}
	handle, err := viewer.PictureSource(ctx, p.id)
	if err != nil {
		return nil, err
	}
	file, info, err := handle.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	switch p.source {
	case Embedded:
		return c.reader.Cover(ctx, file, info.Size())
	case Folder:
		return io.ReadAll(io.LimitReader(file, format.MaxDocumentBytes))
	default:
		second := p.seconds * frameAt
		if p.seconds == 0 {
			second = showFrameSecond
		}
		frame, err := ffmpeg.Frame(ctx, file, second)
		if errors.Is(err, ffmpeg.ErrRefused) {
			frame, err = ffmpeg.Frame(ctx, file, 0)
		}
		if err == nil || errors.Is(err, ffmpeg.ErrRefused) {
			c.keep(c.path(p, "frame"), frame) // empty, if there is none to be had
		}
		return frame, err
	}
}

func decode(encoded []byte) (_ image.Image, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = format.Damaged("the picture could not be decoded (%v)", cause)
		}
	}()
	header, _, err := image.DecodeConfig(bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	if pixels := int64(header.Width) * int64(header.Height); pixels == 0 || pixels > format.MaxPicturePixels {
		return nil, format.OverLimit("a picture may have at most %d megapixels", format.MaxPicturePixels/1_000_000)
	}
	decoded, _, err := image.Decode(bytes.NewReader(encoded))
	return decoded, err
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
