package scene

import (
	"math"

	"github.com/alcove-library/alcove/internal/core/artwork/cover/paint"
)

// footing is the height at which a subject stands.
const footing = 73.0

// ground paints a knoll, or a crag in water, for the subject to stand on. Its top is flat for half units either way.
func (s *Stage) ground(half float64) {
	rough := s.rolling(0, 0.9, 17, 0.95)
	line := func(x float64) float64 {
		away := max(0, math.Abs(x-s.x)-half)
		drop := 13 * (1 - math.Exp(-away*away/500))
		if s.flooded {
			drop = min(away*0.35+away*away*0.035, 40)
		}
		return footing + drop + rough(x)*min(away/5, 1)
	}
	s.Fill(s.below(line), s.Near)
	s.across(0.6, func(x float64) {
		y := line(x) + 0.3
		s.Fill(paint.Polygon(x-0.2, y, x+s.between(-0.6, 0.6), y-s.between(0.4, 1.5), x+0.2, y), s.Near)
	})
	if s.wooded {
		s.across(6.5, func(x float64) {
			if away := math.Abs(x - s.x); away > 21 {
				s.Fill(s.pine(11).Place(x, line(x)+1, s.between(14, 22)+min(away/6, 12)), s.Near)
			}
		})
	}
}

// stand paints a shape drawn in hundredths of its height, with its feet at the origin.
func (s *Stage) stand(shape paint.Path, height float64, ink paint.Ink) {
	s.Fill(shape.Place(s.x, footing+0.3, height/100), ink)
}

// Lighthouse throws its beams to both sides.
func Lighthouse(s *Stage) {
	const height = 36
	lampY := footing - height*0.81
	for _, reach := range []float64{-120, 120} {
		for _, spread := range []float64{14, 9, 4.5} {
			s.Fill(paint.Polygon(s.x, lampY, s.x+reach, lampY-spread-reach/22, s.x+reach, lampY+spread-reach/22), lamplight().Alpha(0.13))
		}
	}
	s.stand(paint.Join(paint.Polygon(-11, 0, -6.5, -72, 6.5, -72, 11, 0), paint.Rect(8, -13, 24, 13),
		paint.Polygon(6, -13, 10, -22, 30, -22, 35, -13), paint.Rect(25, -27, 3, 8)), height, s.Near)
	s.stand(paint.Join(paint.Polygon(-9.9, -18, -9, -32, 9, -32, 9.9, -18), paint.Polygon(-8.1, -46, -7.2, -60, 7.2, -60, 8.1, -46)),
		height, s.Sky[3].Mix(s.Middle, 0.35))
	s.stand(paint.Polygon(3, 0, 2, -72, 6.5, -72, 11, 0), height, s.Near.Alpha(0.45))
	s.stand(paint.Join(paint.Rect(-5, -87, 10, 13), paint.Rect(15, -9, 3.5, 5), paint.Rect(23, -9, 3.5, 5)), height, lamplight())
	s.stand(paint.Join(paint.Rect(-10, -74, 20, 3), paint.Rect(-10, -78.5, 20, 0.8), paint.Rect(-10, -78, 0.8, 5), paint.Rect(9.2, -78, 0.8, 5),
		paint.Rect(-5.6, -87, 1, 14), paint.Rect(4.6, -87, 1, 14), paint.Sector(0, -86, 7, 0.5, 1), paint.Rect(-0.5, -99, 1, 8)), height, s.Near)
	s.lamp(s.x, lampY, 1)
	s.ground(12)
}

// Cabin has its windows lit and its fire going.
func Cabin(s *Stage) {
	const height = 15
	smoke := paint.Trace(40, func(t float64) paint.Point { return paint.Pt(s.x+5+t*t*9+1.6*t*math.Sin(t*11), footing-14-t*22) })
	s.Fill(paint.Ribbon(smoke, func(t float64) float64 { return 0.7 + 3.5*t }), paint.Fade(footing-36, footing-14, s.Sun.Alpha(0), s.Sky[3].Alpha(0.7)))
	s.stand(paint.Join(paint.Rect(-48, -48, 96, 48), paint.Polygon(-62, -42, 0, -96, 62, -42), paint.Rect(27, -94, 12, 40),
		paint.Polygon(-80, 0, -80, -26, -88, -26, -48, -44, -48, 0)), height, s.Near)
	s.ground(13)
	s.Glow(s.x, footing-3, 12, lamplight().Alpha(0.35))
	panes := paint.Join(paint.Circle(0, -62, 6), paint.Rect(14, -34, 17, 32))
	for _, corner := range paint.Points(-32, -34, -21, -34, -32, -23, -21, -23) {
		panes = paint.Join(panes, paint.Rect(corner.X, corner.Y, 9, 9))
	}
	s.stand(panes, height, lamplight())
}

// Windmill has four latticed sails.
func Windmill(s *Stage) {
	const height = 34
	mill := paint.Join(paint.Polygon(-16, 0, -9, -56, 9, -56, 16, 0), paint.Sector(0, -55, 11, 0.5, 1), paint.Rect(-21, -20, 42, 2))
	sail := paint.Join(paint.Rect(0, -0.9, 46, 1.8), paint.Rect(11, 4.5, 35, 0.7), paint.Rect(11, 9, 35, 0.9))
	for x := 11.0; x <= 46; x += 4.3 {
		sail = paint.Join(sail, paint.Rect(x, 0, 0.8, 9.5))
	}
	for i := range 4 {
		mill = paint.Join(mill, sail.Turn(0.09+float64(i)/4).Place(0, -58, 1))
	}
	s.stand(mill, height, s.Near)
	s.stand(paint.Join(paint.Arch(paint.Box{X: -3, Y: -13, W: 6, H: 11}), paint.Arch(paint.Box{X: -1.8, Y: -38, W: 3.6, H: 7})), height, lamplight())
	s.ground(8)
}

// Observatory has its dome open.
func Observatory(s *Stage) {
	const height = 22
	s.stand(paint.Join(paint.Rect(-38, -40, 76, 40), paint.Rect(-43, -44, 86, 5), paint.Sector(0, -44, 38, 0.5, 1),
		paint.Rect(-68, -20, 34, 20), paint.Line(8, -60, 38, -94, 10), paint.Line(33, -88, 41, -97, 14)), height, s.Near)
	s.stand(paint.Join(limb(-4, -79, 13, -70, 14, -47, 4, 9), paint.Rect(-26, -28, 7, 12), paint.Rect(-4, -28, 7, 12),
		paint.Rect(18, -28, 7, 12), paint.Rect(-58, -14, 7, 12)), height, lamplight())
	s.ground(15)
}

// Castle is a cluster of turrets.
func Castle(s *Stage) {
	const height = 38
	castle, windows := paint.Rect(-30, -22, 60, 22), paint.Arch(paint.Box{X: -3.5, Y: -12, W: 7, H: 11})
	for _, turret := range paint.Points(-29, -34, -14, -52, 1, -72, 15, -44, 29, -30) {
		x, y := turret.X, turret.Y+s.between(-4, 4)
		castle = paint.Join(castle, paint.Rect(x-4.5, y, 9, -y), paint.Rect(x-5.8, y, 11.6, 4), paint.Polygon(x-7, y, x, y-19, x+7, y),
			paint.Rect(x-0.3, y-25, 0.6, 8), paint.Polygon(x, y-25, x+6, y-23.5, x, y-22))
		windows = paint.Join(windows, paint.Arch(paint.Box{X: x - 1.2, Y: y + 8, W: 2.4, H: 5.5}))
	}
	s.stand(castle, height, s.Near)
	s.stand(windows, height, lamplight())
	s.ground(13)
}
