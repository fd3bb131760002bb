package paint

import (
	"math"
	"math/bits"
)

// raster turns outlines into coverage. Each edge leaves, in the cells it
// crosses, the change that it makes to coverage from there rightwards.
//
// x/image/vector works alike, but visits every pixel of a shape's bounds. An
// illustration is hundreds of wide, thin shapes, so this one marks the cells
// that changed and paints the runs between them whole.
type raster struct {
	changes []float32
	marks   []uint64
	// words is the length of a row of marks; a row of changes is 64 times that.
	words int
	width float64
}

// trace records path, and returns the rows that it touches. Each must then be
// painted, which leaves the raster clean.
func (r *raster) trace(path Path, scale float64, width, height int) (top, bottom int) {
	r.words, r.width = (width+1)/64+1, float64(width)
	if need := r.words * height; len(r.marks) < need {
		r.marks, r.changes = make([]uint64, need), make([]float32, 64*need)
	}
	top = height
	for _, outline := range path {
		for i, a := range outline {
			b := outline[(i+1)%len(outline)]
			direction := 1.0
			if a.Y > b.Y {
				a, b, direction = b, a, -1
			}
			y, end := max(a.Y*scale, 0), min(b.Y*scale, float64(height))
			if y >= end {
				continue
			}
			top, bottom = min(top, int(y)), max(bottom, int(math.Ceil(end)))
			slope := (b.X - a.X) / (b.Y - a.Y)
			x := a.X*scale + (y-a.Y*scale)*slope
			for row := int(y); y < end; row++ {
				nextY := min(float64(row+1), end)
				nextX := x + (nextY-y)*slope
				r.cross(row, min(x, nextX), max(x, nextX), direction*(nextY-y))
				x, y = nextX, nextY
			}
		}
	}
	return top, bottom
}

// cross records a piece of edge that spans left to right within one row.
func (r *raster) cross(row int, left, right, rise float64) {
	if right-left < 1e-6 || math.Floor(left) == math.Floor(right) {
		r.add(row, (left+right)/2, rise)
		return
	}
	perPixel := rise / (right - left)
	for left < right && left < r.width {
		next := min(max(math.Floor(left)+1, 0), right)
		r.add(row, (left+next)/2, (next-left)*perPixel)
		left = next
	}
}

func (r *raster) add(row int, x, rise float64) {
	if x >= r.width {
		return
	}
	x = max(x, 0)
	column := int(x)
	cell, beyond := 64*r.words*row+column, rise*(x-float64(column))
	r.changes[cell] += float32(rise - beyond)
	r.changes[cell+1] += float32(beyond)
	r.marks[cell/64] |= 1 << (cell % 64)
	r.marks[(cell+1)/64] |= 1 << ((cell + 1) % 64)
}

func (r *raster) paintRow(row int, pixels []byte, ink packed) {
	marks, changes := r.marks[row*r.words:][:r.words], r.changes[64*row*r.words:]
	var winding float32
	var coverage uint64
	start := 0
	for i, word := range marks {
		for ; word != 0; word &= word - 1 {
			column := 64*i + bits.TrailingZeros64(word)
			if coverage > 0 {
				blend(pixels[4*start:4*column], ink, coverage)
			}
			winding += changes[column]
			changes[column] = 0
			start, coverage = column, min(uint64(math.Abs(float64(winding))*256+0.5), 256)
		}
		marks[i] = 0
	}
	blend(pixels[4*start:], ink, coverage)
}
