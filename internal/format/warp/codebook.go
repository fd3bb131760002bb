package warp

import (
	"math"

	"github.com/alcove-library/alcove/internal/format/mfcc"
)

const (
	codes = 128
	// sigma is one standard deviation of a frame's likeness to all the codes.
	sigma = 32
)

type vector [mfcc.Size]float32

// Codebook is the typical sounds of the synthetic voice. With it a frame of text is one byte,
// and comparing a frame of the recording with it is one look in a table.
type Codebook [codes]vector

// likeness is how well one frame of the recording fits each code. It has room for any byte, so a look needs no check.
type likeness [256]int8

// Train finds the codes by k-means, on frames from all over a text. There must be at least one.
func Train(frames []mfcc.Frame) *Codebook {
	const rounds = 6
	book := new(Codebook)
	for code := range book {
		book[code] = unitOf(vectorOf(&frames[code*len(frames)/codes]))
	}
	for range rounds {
		sums := *book
		for i := range frames {
			sum := &sums[book.Code(&frames[i])]
			for c, value := range unitOf(vectorOf(&frames[i])) {
				sum[c] += value
			}
		}
		for code, sum := range sums {
			book[code] = unitOf(sum)
		}
	}
	return book
}

func vectorOf(frame *mfcc.Frame) (v vector) {
	for c, value := range frame {
		v[c] = float32(value)
	}
	return v
}

func unitOf(v vector) vector {
	scale := float32(1 / math.Sqrt(float64(dot(&v, &v))+1e-9))
	for c := range v {
		v[c] *= scale
	}
	return v
}

func dot(a, b *vector) float32 {
	return (a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3]) + (a[4]*b[4] + a[5]*b[5] + a[6]*b[6] + a[7]*b[7]) +
		(a[8]*b[8] + a[9]*b[9] + a[10]*b[10] + a[11]*b[11]) + (a[12]*b[12] + a[13]*b[13] + a[14]*b[14] + a[15]*b[15])
}

// Code returns the code nearest to a frame, by cosine.
func (b *Codebook) Code(frame *mfcc.Frame) (nearest byte) {
	v, best := vectorOf(frame), float32(math.Inf(-1))
	for code := range b {
		if cosine := dot(&v, &b[code]); cosine > best {
			nearest, best = byte(code), cosine
		}
	}
	return nearest
}

// compare scales each frame's cosines by their own spread, so that a score means the same for any voice and any noise.
func (b *Codebook) compare(frames []mfcc.Frame) []likeness {
	all := make([]likeness, len(frames))
	for i := range frames {
		v := vectorOf(&frames[i])
		var cosines [codes]float32
		var sum, squares float32
		for code := range b {
			cosine := dot(&v, &b[code])
			cosines[code], sum, squares = cosine, sum+cosine, squares+cosine*cosine
		}
		mean := sum / codes
		scale := sigma / float32(math.Sqrt(math.Abs(float64(squares/codes-mean*mean))+1e-3))
		for code, cosine := range &cosines {
			all[i][code] = int8(min(max(int((cosine-mean)*scale), -127), 127))
		}
	}
	return all
}
