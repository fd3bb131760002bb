package raster

import (
	"image"
	"image/draw"
	"math"
)

// Fit returns the size to which a picture shrinks to fit longEdge. It never grows.
func Fit(width, height, longEdge int) (int, int) {
	scale := math.Min(1, float64(longEdge)/float64(max(width, height)))
	return max(1, int(math.Round(float64(width)*scale))), max(1, int(math.Round(float64(height)*scale)))
}

// Shrink returns an opaque copy that fits longEdge.
func Shrink(original image.Image, longEdge int) *image.RGBA {
	size := original.Bounds().Size()
	width, height := Fit(size.X, size.Y, longEdge)
	// Averaging boxes is cheap, and leaves the good filter little to do.
	reduced := averageBoxes(original, max(1, min(max(size.X, size.Y)/max(width, height)/2, size.X, size.Y)))
	if reduced.Rect.Size() == image.Pt(width, height) {
		return reduced
	}
	return resample(reduced, width, height)
}

// averageBoxes makes each box of factor by factor pixels one, over white. It
// works a strip at a time, so a huge picture is not held twice.
func averageBoxes(original image.Image, factor int) *image.RGBA {
	bounds := original.Bounds()
	reduced := image.NewRGBA(image.Rect(0, 0, bounds.Dx()/factor, bounds.Dy()/factor))
	if factor == 1 {
		draw.Draw(reduced, reduced.Rect, image.White, image.Point{}, draw.Src)
		draw.Draw(reduced, reduced.Rect, original, bounds.Min, draw.Over)
		return reduced
	}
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

// weightBits is the precision of a filter's weights.
const weightBits = 14

// taps is the run of source pixels that makes one new pixel.
type taps struct {
	first   int
	weights []int32
}

// catmullRom returns the taps that turn a line of from pixels into one of to.
func catmullRom(from, to int) []taps {
	scale := float64(from) / float64(to)
	stretch := max(scale, 1)
	all := make([]taps, to)
	var exact []float64
	for i := range all {
		centre := (float64(i)+0.5)*scale - 0.5
		first, last := max(0, int(math.Ceil(centre-2*stretch))), min(from-1, int(centre+2*stretch))
		total := 0.0
		exact = exact[:0]
		for at := first; at <= last; at++ {
			d := math.Abs(float64(at)-centre) / stretch
			weight := ((-0.5*d+2.5)*d-4)*d + 2
			if d < 1 {
				weight = (1.5*d-2.5)*d*d + 1
			}
			exact, total = append(exact, weight), total+weight
		}
		all[i] = taps{first, make([]int32, len(exact))}
		for j, weight := range exact {
			all[i].weights[j] = int32(math.Round(weight / total * (1 << weightBits)))
		}
	}
	return all
}

// resample scales an opaque picture a row at a time, so it needs no memory beyond its result.
func resample(source *image.RGBA, width, height int) *image.RGBA {
	const keptBits = 6 // of a fraction, between the two directions
	across, result := catmullRom(source.Rect.Dx(), width), image.NewRGBA(image.Rect(0, 0, width, height))
	blended := make([]int32, source.Stride)
	for y, down := range catmullRom(source.Rect.Dy(), height) {
		clear(blended)
		for i, weight := range down.weights {
			for x, value := range source.Pix[(down.first+i)*source.Stride:][:len(blended)] {
				blended[x] += weight * int32(value)
			}
		}
		row := result.Pix[y*result.Stride:]
		for x, along := range across {
			var r, g, b int32
			for i, weight := range along.weights {
				pixel := (*[4]int32)(blended[4*(along.first+i):])
				r += weight * (pixel[0] >> (weightBits - keptBits))
				g += weight * (pixel[1] >> (weightBits - keptBits))
				b += weight * (pixel[2] >> (weightBits - keptBits))
			}
			level := func(sum int32) uint8 {
				return uint8(min(max((sum+1<<(weightBits+keptBits-1))>>(weightBits+keptBits), 0), 255))
			}
			*(*[4]uint8)(row[4*x:]) = [4]uint8{level(r), level(g), level(b), 255}
		}
	}
	return result
}
