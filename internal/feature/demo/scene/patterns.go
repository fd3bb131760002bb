package scene

import (
	"math"

	"github.com/alcove-library/alcove/internal/core/artwork/cover/paint"
)

// spectrum runs from the sky's darkest colour to the sun's.
func (s *Stage) spectrum(t float64) paint.Colour {
	return paint.Fade(0, 1, s.Sky[0], s.Sky[1], s.Sky[2], s.Sky[3], s.Sun).At(t)
}

// Contours is a sphere of lines, stirred as if by a current.
func Contours(s *Stage) {
	s.Wash(paint.Fade(0, 100, s.Near, s.Sky[0]))
	const y, radius = 58.0, 31.0
	s.Glow(s.x, y, 56, s.Sky[2].Alpha(0.5))
	phase := s.between(0, 7)
	for row := -radius + 0.8; row < radius; row += 1.7 {
		half := math.Sqrt(radius*radius - row*row)
		line := paint.Trace(80, func(t float64) paint.Point {
			x := (2*t - 1) * half
			return paint.Pt(s.x+x, y+row+math.Sin(math.Pi*t)*half/radius*4.2*math.Sin(x/7+row/8+phase))
		})
		s.Fill(paint.Ribbon(line, func(t float64) float64 { return 0.15 + 0.85*math.Sin(math.Pi*t) }), s.spectrum(0.72-row/radius*0.32))
	}
}

// Keys is a keyboard that has come loose, in the manner of a jazz sleeve.
func Keys(s *Stage) {
	s.Wash(s.Near)
	s.Fill(paint.Circle(s.x+24, 50, 19), paint.Hex(0xf2a93b))
	colours := []paint.Colour{s.Sun, s.Sky[3], s.Sun, s.Sky[2], s.Sun, paint.Hex(0xe2523a), s.Sun}
	const width = 9.2
	for i := 0; float64(i)*width < s.W; i++ {
		s.Fill(paint.Rect(0, 0, width-0.9, 70).Turn(s.between(-0.004, 0.004)).Place(float64(i)*width, s.between(46, 64), 1), colours[i%7])
	}
	for i := 1; float64(i)*width < s.W; i++ {
		if i%7 != 3 && i%7 != 0 {
			s.Fill(paint.Rect(float64(i)*width-3.2, 66, 5.4, s.between(14, 25)), s.Near)
		}
	}
}

// Grid is a striped sun over a plain of glowing lines.
func Grid(s *Stage) {
	const line = 68.0
	sky := paint.Fade(0, line+8, s.Sky[:]...)
	s.Wash(sky)
	s.stars(50)
	s.Fill(paint.Circle(s.x, 52, 23), paint.Fade(30, line, s.Sun, s.Sky[3], s.Sky[2]))
	for i := range 6 {
		s.Fill(paint.Rect(s.x-24, 48+3.4*float64(i), 48, 0.5+0.3*float64(i)), sky)
	}
	hills := s.rolling(0, 2, 22, 1)
	s.Fill(s.below(func(x float64) float64 { return line + 7 - min(math.Abs(x-s.x)/2.6, 16) + hills(x) }), s.Middle)
	s.Fill(paint.Rect(-1, line, s.W+2, 40), paint.Fade(line, 100, s.Middle, s.Near))
	glow := paint.Fade(line, 100, s.Sky[3], paint.Hex(0x4fe0f0))
	for i := -16.0; i <= 16; i++ {
		s.Fill(paint.Line(s.x+i*3.4, line, s.x+i*20, 101, 0.3), glow)
	}
	for i := range 9 {
		s.Fill(paint.Rect(-1, line+float64(i*i)*0.48, s.W+2, 0.3), glow)
	}
}

// Rosette is a folk-art flower.
func Rosette(s *Stage) {
	s.Wash(s.Near)
	centre := paint.Pt(s.x, 68)
	colours := []paint.Colour{s.Sky[2], s.Sun, paint.Hex(0xe2623f), s.Sky[3], s.Middle}
	for ring := 4; ring >= 0; ring-- {
		inner, petals := 3+7*float64(ring), 8+4*ring
		for i := range petals {
			angle := float64(i) / float64(petals)
			s.Fill(paint.Leaf(centre.Polar(inner-2, angle), centre.Polar(inner+11.5, angle), 7.4), s.Near)
			s.Fill(paint.Leaf(centre.Polar(inner-1, angle), centre.Polar(inner+10, angle), 5.8), colours[(ring+1)%5])
			s.Fill(paint.Line(inner+2, 0, inner+7.5, 0, 0.35).Turn(angle).Place(centre.X, centre.Y, 1), s.Near)
			seed := centre.Polar(inner+9.6, angle+0.5/float64(petals))
			s.Fill(paint.Circle(seed.X, seed.Y, 0.8), s.Sun)
		}
	}
	s.Fill(paint.Circle(centre.X, centre.Y, 3.4), colours[2])
}

// Ripples is rain on a pond.
func Ripples(s *Stage) {
	s.Wash(paint.Fade(0, 100, s.Near, s.Middle, s.Far))
	s.across(11, func(x float64) {
		y := s.between(40, 98)
		size := y / 38
		for ring := 1.0; ring < 8; ring++ {
			flat := paint.Ring(0, 0, ring*(1+ring*0.07), 0.3).Map(func(p paint.Point) paint.Point { return paint.Pt(p.X, p.Y*0.36) })
			s.Fill(flat.Place(x, y, size), s.Sun.Alpha(1-ring/8.5))
		}
	})
	s.across(2.6, func(x float64) {
		y := s.between(20, 70)
		s.Fill(paint.Line(x+2, y-16, x, y, 0.2), paint.Fade(y-16, y, s.Sun.Alpha(0), s.Sun.Alpha(0.55)))
	})
	for _, at := range paint.Points(-30, 62, 34, 56, -20, 88, 32, 84, 12, 74) {
		pad := paint.Sector(0, 0, 12, 0.03, 0.97).Turn(s.between(0, 0.5))
		s.Fill(pad.Map(func(p paint.Point) paint.Point { return paint.Pt(p.X, p.Y*0.36) }).Place(s.x+at.X, at.Y, at.Y/70), s.land(0.75))
	}
	for i, lean := range []float64{-0.22, 0.22, -0.14, 0.14, -0.07, 0.07, 0} {
		base := paint.Pt(s.x+12, 74)
		s.Fill(paint.Leaf(base, base.Polar(14, 0.75+lean), 6), paint.Hex(0xe8708a).Mix(s.Sun, float64(i/2)/4))
	}
}

// Halftone is a sun printed in coarse dots.
func Halftone(s *Stage) {
	s.Wash(paint.Fade(0, 100, s.Sky[2], s.Sky[3]))
	const pitch = 2.9
	for i, colour := range []paint.Colour{s.Sky[0], s.Near} {
		centre := paint.Pt(s.x-13+28*float64(i), 58+12*float64(i))
		for row := -16.0; row <= 16; row++ {
			for column := -16.0; column <= 16; column++ {
				x, y := (column+math.Mod(row+16, 2)/2)*pitch, row*pitch*0.87
				if radius := 29 - 7*float64(i); math.Hypot(x, y) < radius {
					s.Fill(paint.Circle(centre.X+x, centre.Y+y, 0.25+0.85*math.Hypot(x+radius*0.4, y+radius*0.4)/radius), colour)
				}
			}
		}
	}
}

// Pendulum is the trace of a swinging pen as it comes to rest.
func Pendulum(s *Stage) {
	s.Wash(paint.Fade(0, 100, s.Near, s.Sky[0]))
	s.Glow(s.x, 60, 44, s.Sky[2].Alpha(0.5))
	lobes, size := float64(3+s.random.IntN(3)), min(s.W*0.46, 35)
	for turn := range 46 {
		share := float64(turn) / 46
		loop := paint.Trace(160, func(t float64) paint.Point {
			return paint.Pt(s.x, 61).Polar(size*(1-share*0.86)*(0.8+0.2*math.Cos(2*math.Pi*lobes*t)), t+share*0.55)
		})
		s.Fill(paint.Stroke(loop, 0.2), s.spectrum(0.55+share*0.45).Alpha(0.9))
	}
}

// Stripes is a bundle of bands that turns a corner.
func Stripes(s *Stage) {
	s.Wash(s.Sun)
	for i, colour := range []paint.Colour{s.Near, s.Sky[0], s.Sky[1], s.Sky[2], s.Sky[3]} {
		radius := 10 + 6.4*float64(i)
		band := append([]paint.Point{{X: s.x - 4 - radius, Y: 110}}, paint.Arc(s.x-4, 76, radius, 0.5, 0.75)...)
		s.Fill(paint.Stroke(append(band, paint.Pt(s.W+9, 76-radius)), 6.6), colour)
	}
	s.Fill(paint.Circle(s.x+24, 86, 10), s.Sky[2])
}
