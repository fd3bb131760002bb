package raster

import (
	"image"
	"math"
)

// Placeholder returns a blurred likeness of a picture in at most 24 bytes, in the
// ThumbHash format (https://evanw.github.io/thumbhash/).
func Placeholder(picture image.Image) []byte {
	const sampleEdge, mostWaves, colourWaves = 32, 7, 3
	small := Shrink(picture, sampleEdge)
	width, height := small.Rect.Dx(), small.Rect.Dy()
	var light, yellowness, redness []float64
	for pixels := small.Pix; len(pixels) > 0; pixels = pixels[4:] {
		r, g, b := float64(pixels[0])/255, float64(pixels[1])/255, float64(pixels[2])/255
		light, yellowness, redness = append(light, (r+g+b)/3), append(yellowness, (r+g)/2-b), append(redness, r-g)
	}
	// The shorter side gets fewer waves, and their number tells a reader the picture's shape.
	across, down := Fit(width*mostWaves, height*mostWaves, mostWaves)
	l := wavesOf(light, width, max(across, colourWaves), max(down, colourWaves))
	p, q := wavesOf(yellowness, width, colourWaves, colourWaves), wavesOf(redness, width, colourWaves, colourWaves)

	scaled := func(value, most float64) uint64 { return uint64(math.Round(min(max(value, 0), 1) * most)) }
	header := scaled(l.mean, 63) | scaled((p.mean+1)/2, 63)<<6 | scaled((q.mean+1)/2, 63)<<12 | scaled(l.peak, 31)<<18 |
		uint64(min(across, down))<<24 | scaled(p.peak, 63)<<27 | scaled(q.peak, 63)<<33
	if width > height {
		header |= 1 << 39
	}
	hash := []byte{byte(header), byte(header >> 8), byte(header >> 16), byte(header >> 24), byte(header >> 32)}
	half := 0
	for _, channel := range []waves{l, p, q} {
		for _, strength := range channel.strengths {
			if half == 0 {
				hash = append(hash, 0)
			}
			hash[len(hash)-1] |= byte(scaled(0.5+0.5*strength/max(channel.peak, 1e-9), 15)) << half
			half ^= 4
		}
	}
	return hash
}

// waves is the slowest part of a channel's cosine transform.
type waves struct {
	mean, peak float64
	strengths  []float64
}

func wavesOf(channel []float64, width, across, down int) (w waves) {
	height := len(channel) / width
	cosines := func(cycles, length int) []float64 {
		line := make([]float64, length)
		for i := range line {
			line[i] = math.Cos(math.Pi * float64(cycles) * (float64(i) + 0.5) / float64(length))
		}
		return line
	}
	for v := range down {
		column := cosines(v, height)
		for u := 0; u*down < across*(down-v); u++ {
			row, strength := cosines(u, width), 0.0
			for i, value := range channel {
				strength += value * row[i%width] * column[i/width]
			}
			if strength /= float64(len(channel)); u+v == 0 {
				w.mean = strength
			} else {
				w.strengths, w.peak = append(w.strengths, strength), max(w.peak, math.Abs(strength))
			}
		}
	}
	return w
}
