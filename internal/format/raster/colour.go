package raster

import (
	"encoding/binary"
	"image"
	"math"
)

// fromXYZ turns an ICC profile's colours, which are XYZ under D50, into linear sRGB.
var fromXYZ = [3][3]float64{
	{3.1338561, -1.6168667, -0.4906146},
	{-0.9787684, 1.9161415, 0.0334540},
	{0.0719453, -0.2289914, 1.4052427},
}

// ToSRGB converts a picture from the colours of an ICC profile, in place. It knows
// the profiles made of three primaries and their curves, such as Display P3 and
// Adobe RGB, and leaves a picture with any other, or none, as it is.
func ToSRGB(picture *image.RGBA, profile []byte) {
	const steps = 1 << 13
	// shares[c][level] is what that level of channel c adds to linear red, green and blue.
	var shares [3][256][3]int32
	differs := false
	for c, name := range []string{"r", "g", "b"} {
		primary, curve := profileTag(profile, name+"XYZ"), toneCurve(profileTag(profile, name+"TRC"))
		if len(primary) < 20 || curve == nil {
			return
		}
		for level := range 256 {
			light := curve(float64(level) / 255)
			for out, row := range fromXYZ {
				share := light * (row[0]*fixed(primary[8:]) + row[1]*fixed(primary[12:]) + row[2]*fixed(primary[16:]))
				if !(math.Abs(share) < 16) {
					return
				}
				shares[c][level][out] = int32(math.Round(share * steps))
				differs = differs || (out != c && math.Abs(share) > 0.005) || (out == c && math.Abs(encodeSRGB(share)*255-float64(level)) > 1)
			}
		}
	}
	if !differs {
		return
	}
	var levels [steps + 1]uint8
	for i := range levels {
		levels[i] = uint8(math.Round(255 * encodeSRGB(float64(i)/steps)))
	}
	for pixels := picture.Pix; len(pixels) >= 4; pixels = pixels[4:] {
		r, g, b := &shares[0][pixels[0]], &shares[1][pixels[1]], &shares[2][pixels[2]]
		for out := range 3 {
			pixels[out] = levels[min(max(r[out]+g[out]+b[out], 0), steps)]
		}
	}
}

func encodeSRGB(light float64) float64 {
	if light <= 0.0031308 {
		return 12.92 * light
	}
	return 1.055*math.Pow(light, 1/2.4) - 0.055
}

func fixed(b []byte) float64 { return float64(int32(binary.BigEndian.Uint32(b))) / (1 << 16) }

func profileTag(profile []byte, name string) []byte {
	const tableAt, entryBytes = 132, 12
	if len(profile) < tableAt {
		return nil
	}
	count := binary.BigEndian.Uint32(profile[tableAt-4:])
	for table := profile[tableAt:]; count > 0 && len(table) >= entryBytes; table, count = table[entryBytes:], count-1 {
		offset, length := uint64(binary.BigEndian.Uint32(table[4:])), uint64(binary.BigEndian.Uint32(table[8:]))
		if string(table[:4]) == name && offset+length <= uint64(len(profile)) {
			return profile[offset : offset+length]
		}
	}
	return nil
}

// toneCurve returns the function from a stored level to light, both from 0 to 1; nil if tag is none.
func toneCurve(tag []byte) func(float64) float64 {
	if len(tag) < 12 {
		return nil
	}
	values := tag[12:]
	if string(tag[:4]) == "para" {
		return parametricCurve(int(binary.BigEndian.Uint16(tag[8:])), values)
	}
	sample := func(i int) float64 { return float64(binary.BigEndian.Uint16(values[2*i:])) }
	switch count := binary.BigEndian.Uint32(tag[8:]); {
	case string(tag[:4]) != "curv" || uint64(count) > uint64(len(values)/2):
		return nil
	case count == 0:
		return func(x float64) float64 { return x }
	case count == 1:
		return func(x float64) float64 { return math.Pow(x, sample(0)/256) }
	default:
		return func(x float64) float64 {
			at := x * float64(count-1)
			below := min(int(at), int(count)-2)
			return (sample(below) + (at-float64(below))*(sample(below+1)-sample(below))) / math.MaxUint16
		}
	}
}

// parametricCurve names its parameters as the ICC's specification does.
func parametricCurve(kind int, values []byte) func(float64) float64 {
	counts := []int{1, 3, 4, 5, 7}
	if kind >= len(counts) || len(values) < 4*counts[kind] {
		return nil
	}
	p := [7]float64{1: 1}
	for i := range counts[kind] {
		p[i] = fixed(values[4*i:])
	}
	g, a, b, c, d, e, f := p[0], p[1], p[2], p[3], p[4], p[5], p[6]
	if kind == 1 || kind == 2 {
		c, d, e, f = 0, -b/a, c, c
	}
	return func(x float64) float64 {
		if x < d {
			return c*x + f
		}
		return math.Pow(a*x+b, g) + e
	}
}
