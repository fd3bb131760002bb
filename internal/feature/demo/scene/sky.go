package scene

import (
	"math"

	"github.com/alcove-library/alcove/internal/core/artwork/cover/paint"
)

// sky paints all that lies behind the land, with the sun or moon at height y.
// It returns how far across the sun stands.
func (s *Stage) sky(y float64) float64 {
	s.Wash(paint.Fade(0, horizon, s.Sky[:]...))
	x, radius := s.x+s.between(-13, 13), s.between(6, 14)
	y = max(y, headroom+radius)
	if s.starry() {
		s.stars(55)
	}
	if s.light == Aurora {
		s.aurora()
		return x
	}
	s.luminary(x, y, radius)
	s.clouds()
	if !s.starry() {
		s.birds(x+s.between(-20, 20), s.between(35, 42))
	}
	return x
}

// luminary paints the sun or the moon, as the light has it.
func (s *Stage) luminary(x, y, radius float64) {
	if s.light != Woodblock {
		s.Glow(x, y, 50, s.Sky[3].Mix(s.Sun, 0.4).Alpha(0.75))
	}
	switch s.light {
	case Twilight:
		crescent := paint.Outline(append(paint.Arc(0, 0, 5, -0.25, 0.25), paint.Arc(-2.89, 0, 5.77, 1.0/6, -1.0/6)...))
		s.Fill(crescent.Turn(0.08).Place(s.x+18, headroom+5, 0.9), s.Sun)
	case Gale:
		s.across(0.9, func(x float64) {
			top := s.between(5, 55)
			s.Fill(paint.Line(x+7, top, x, top+18, 0.14), paint.Fade(top, top+18, s.Sun.Alpha(0), s.Sun.Alpha(0.35)))
		})
	case Noon, Frost:
		s.Glow(x+8, headroom+4, 16, s.Sun)
		s.Fill(paint.Circle(x+8, headroom+4, 3), s.Sun)
	case Moonlit:
		craters := paint.Join(paint.Circle(-3.5, -3, 2.4), paint.Circle(3, 2.5, 3), paint.Circle(2.5, -5, 1.2), paint.Circle(-4, 4, 1.3))
		s.Fill(paint.Circle(x, y, radius), s.Sun)
		s.Fill(craters.Place(x, y, radius/10), s.Far.Alpha(0.13))
	default:
		s.Fill(paint.Circle(x, y, radius*1.28), s.Sun.Alpha(0.13))
		s.Fill(paint.Circle(x, y, radius), s.Sun)
	}
}

// stars thin out towards the height given.
func (s *Stage) stars(lowest float64) {
	s.across(0.55, func(x float64) {
		y, size := s.between(0, lowest), math.Pow(s.between(0, 1), 5)
		light := paint.White().Alpha((1 - y/lowest) * s.between(0.5, 1.2))
		s.Fill(paint.Circle(x, y, 0.08+0.2*size), light)
		if size > 0.85 {
			s.Glow(x, y, 1.8, light.Alpha(light.A*0.6))
		}
	})
}

func (s *Stage) aurora() {
	for i, colour := range []paint.Colour{paint.Hex(0x9a6cf0), paint.Hex(0x3fd8c8), paint.Hex(0x7dffb0)} {
		hem, strength := s.rolling(27+8*float64(i), 8, 85, 0.55), s.rolling(0.2, 0.11, 47, 1)
		s.across(0.4, func(x float64) {
			y, tall := hem(x), s.between(16, 27)
			s.Fill(paint.Polygon(x-0.7, y+1.5, x+0.7, y+1.5, x+3.7, y-tall, x+2.3, y-tall),
				paint.Fade(y-tall, y+1.5, colour.Alpha(0), colour.Alpha(strength(x)*0.12), colour.Alpha(strength(x)*0.3),
					colour.Alpha(strength(x)*0.6), colour.Alpha(strength(x)*1.1), colour.Alpha(0)))
		})
	}
}

// clouds paints long streaks overhead and heaps on the horizon.
func (s *Stage) clouds() {
	s.across(21, func(x float64) {
		y, length := s.between(headroom, 52), s.between(9, 22)
		streak := paint.Join(
			paint.Leaf(paint.Pt(x-length, y), paint.Pt(x+length, y), s.between(0.9, 1.7)),
			paint.Leaf(paint.Pt(x-length*0.3, y+1), paint.Pt(x+length*1.4, y+1), 0.8))
		s.Fill(streak, s.Sky[2].Mix(s.Sky[3], 0.6).Alpha(0.5))
	})
	s.across(46, func(x float64) {
		base, tall := s.between(54, 62), s.between(9, 17)
		if math.Abs(x-s.x) < 17 {
			return
		}
		var heap paint.Path
		for t := -1.0; t <= 1; t += 0.16 {
			rise := tall * (1 - math.Abs(t)) * s.between(0.65, 1)
			radius := 2 + rise*s.between(0.2, 0.3)
			heap = paint.Join(heap, paint.Circle(x+t*24, base-rise+radius/2, radius), paint.Rect(x+t*24-radius, base-rise+radius/2, 2*radius, rise))
		}
		top := s.Sky[3].Mix(paint.White(), 0.2)
		if s.starry() {
			top = s.Sky[3]
		}
		s.Fill(heap, paint.Fade(base-tall, base, top.Alpha(0.8), top.Mix(s.Sky[2], 0.5).Alpha(0.5), s.Sky[2].Alpha(0)))
	})
}

func (s *Stage) birds(x, y float64) {
	bird := paint.Join(limb(0, 0, -0.4, -0.6, -1, -0.4, 0.22, 0.03), limb(0, 0, 0.4, -0.7, 1, -0.55, 0.22, 0.03))
	for range 5 {
		s.Fill(bird.Turn(s.between(-0.05, 0.05)).Place(x+s.between(-8, 8), y+s.between(-4, 4), s.between(0.7, 1.4)), s.land(0.7))
	}
}

// Space is a ringed planet over the plain of one of its moons.
func Space(s *Stage) {
	s.Wash(paint.Fade(0, 90, s.Near, s.Sky[0], s.Sky[1], s.Sky[2]))
	s.Glow(s.x-32, 24, 50, s.Sky[2].Alpha(0.5))
	s.stars(110)
	s.planet(s.x+s.between(-8, 8), headroom+18, s.between(14, 18))
	s.across(48, func(x float64) {
		y, radius := s.between(headroom, 56), s.between(1.2, 3.4)
		if math.Abs(x-s.x) > 24 {
			s.Fill(paint.Circle(x, y, radius), paint.Fade(y-radius, y+radius, s.Sky[3], s.Sky[1]))
		}
	})
	s.peaks(76, 12, 17, 0.2)
	s.Fill(s.below(s.rolling(75, 0.8, 60, 0.9)), paint.Fade(73, 100, s.land(0.3), s.land(0.9)))
	s.across(11, func(x float64) {
		y := s.between(79, 98)
		radius := (y - 72) * s.between(0.15, 0.35)
		s.Fill(paint.Ellipse(x, y+0.3, radius*1.1, radius*0.24), s.Far.Alpha(0.4))
		s.Fill(paint.Ellipse(x, y, radius, radius*0.2), s.land(0.9))
	})
}

func (s *Stage) planet(x, y, radius float64) {
	tilt := s.between(0.03, 0.07) * float64(1-2*s.random.IntN(2))
	rings := func(from, to float64) {
		for i, width := range []float64{0.16, 0.07, 0.2, 0.04} {
			ring := paint.Stroke(paint.Arc(0, 0, 10*(1.35+0.19*float64(i)), from, to), 10*width)
			flat := ring.Map(func(p paint.Point) paint.Point { return paint.Pt(p.X, p.Y*0.22) })
			s.Fill(flat.Turn(tilt).Place(x, y, radius/10), s.Sun.Mix(s.Sky[3], float64(i%2)).Alpha(0.8))
		}
	}
	s.Glow(x, y, radius*2.3, s.Sky[3].Alpha(0.7))
	rings(0.5, 1)
	s.Fill(paint.Circle(x, y, radius), s.Sun.Mix(s.Sky[3], 0.5))
	// Each belt is the cap of the disc below a chord, laid over the one before.
	for angle := -0.17; angle < 0.22; angle += s.between(0.012, 0.04) {
		belt := paint.Outline(paint.Arc(0, 0, radius, angle, 0.5-angle)).Turn(tilt).Place(x, y, 1)
		s.Fill(belt, paint.Fade(0, 1, s.Sun, s.Sky[3], s.Sky[2]).At(s.between(0.1, 0.9)))
	}
	s.Fill(paint.Circle(x, y, radius+0.05), paint.Scrim(y-radius*0.7, y+radius*1.1, s.Sky[0].Alpha(0.9)))
	rings(0, 0.5)
}
