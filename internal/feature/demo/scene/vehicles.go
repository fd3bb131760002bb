package scene

import (
	"math"

	"github.com/alcove-library/alcove/internal/core/artwork/cover/paint"
)

// Sailboat is a ketch under way.
func Sailboat(s *Stage) {
	const height = 30
	sail := func(x, top, foot, belly float64) paint.Path {
		return paint.Outline(append(paint.Bend(paint.Pt(x, top), paint.Pt(belly, top*0.55), paint.Pt(foot, -15)), paint.Pt(x, -14)))
	}
	hull := paint.Join(smooth(-46, -11, -46, -11, 0, -8, 48, -13, 48, -13, 34, 3, 34, 3, -38, 3, -38, 3),
		paint.Rect(5, -100, 1.5, 92), paint.Rect(-29, -62, 1.2, 54), paint.Line(44, -12, 58, -15, 1.2),
		paint.Polygon(5, -100, -6, -97, 5, -94), paint.Rect(-16, -13, 16, 5))
	sails := paint.Join(sail(4, -92, -26, -22), sail(8, -86, 52, 40), sail(-30, -58, -52, -48))
	mirrored := paint.Join(hull, sails).Map(func(p paint.Point) paint.Point { return paint.Pt(p.X+1.5*math.Sin(p.Y/2), 4-p.Y*0.5) })
	s.stand(mirrored, height, paint.Fade(footing, footing+15, s.Near.Alpha(0.55), s.Near.Alpha(0)))
	s.stand(sails, height, paint.Fade(footing-height, footing, s.land(0.62), s.land(0.9)))
	s.stand(hull, height, s.Near)
	s.lamp(s.x-12.5, footing-4, 0.35)
}

// Train crosses a viaduct.
func Train(s *Stage) {
	const deck, span = 65.0, 13.0
	viaduct := paint.Rect(-2*span, deck, s.W+4*span, 40)
	for x := math.Mod(s.x, span) - span; x < s.W; x += span {
		viaduct = viaduct.Without(paint.Arch(paint.Box{X: x, Y: deck + 3, W: span - 3, H: 37}))
	}
	for t := 1.0; t > 0; t -= 0.025 {
		s.Fill(paint.Circle(s.x+16.5-44*t*t-3*t+s.between(-1, 1)*t, deck-8-15*math.Sqrt(t)+s.between(-2.5, 2.5)*t, 0.6+4.2*t*s.between(0.7, 1.1)),
			s.Sky[3].Mix(paint.White(), 0.45).Alpha(0.75*(1.05-t)))
	}
	train := paint.Join(paint.Rounded(paint.Box{X: 9, Y: -4.6, W: 9.6, H: 3}, 1.2), paint.Rect(6.5, -6, 3.6, 5), paint.Rect(6, -6.3, 4.6, 0.5),
		paint.Polygon(16, -4, 15.7, -7, 17.3, -7, 17, -4), paint.Circle(13, -4.6, 0.9), paint.Polygon(17, -2, 20, 0, 17, 0),
		paint.Circle(8.6, -1.3, 1.3), paint.Circle(11.8, -1.3, 1.3), paint.Circle(15, -1.3, 1.3), paint.Rect(-50, -1.8, 60, 0.5))
	windows := paint.Rect(7.4, -5.2, 1.6, 1.5)
	for x := -6.0; x > -56; x -= 12.2 {
		train = paint.Join(train, paint.Rounded(paint.Box{X: x, Y: -5.6, W: 11.5, H: 4.6}, 0.7), paint.Circle(x+2, -0.7, 0.7), paint.Circle(x+9.5, -0.7, 0.7))
		for pane := 1.0; pane < 10; pane += 2 {
			windows = paint.Join(windows, paint.Rect(x+pane, -4.5, 1.3, 1.5))
		}
	}
	s.Fill(paint.Join(viaduct, train.Place(s.x, deck, 1)), s.Near)
	s.Fill(windows.Place(s.x, deck, 1), lamplight())
	s.lamp(s.x+18.7, deck-3.4, 0.5)
	s.Wash(paint.Scrim(74, 94, s.Near))
}

// Balloon drifts, with others in the distance.
func Balloon(s *Stage) {
	s.across(34, func(x float64) {
		if math.Abs(x-s.x) > 18 {
			s.balloon(x, s.between(32, 52), s.between(1.6, 3.6))
		}
	})
	s.balloon(s.x, 45, 11)
}

func (s *Stage) balloon(x, y, radius float64) {
	envelope := paint.Outline(append(paint.Arc(0, 0, 10, 0.39, 1.11), paint.Pt(2.2, 13.4), paint.Pt(-2.2, 13.4)))
	for i, share := range []float64{1, 0.8, 0.52, 0.18} {
		gore := envelope.Map(func(p paint.Point) paint.Point { return paint.Pt(p.X*share, p.Y) })
		s.Fill(gore.Place(x, y, radius/10), []paint.Colour{paint.Hex(0xd8452f), paint.Hex(0xfcecc8)}[i%2])
	}
	s.Fill(envelope.Place(x, y, radius/10), paint.Scrim(y-radius*0.6, y+radius*1.8, s.land(0.7).Alpha(0.7)))
	basket := paint.Join(paint.Line(-2.1, 13.3, -1.3, 16.5, 0.2), paint.Line(2.1, 13.3, 1.3, 16.5, 0.2), paint.Polygon(-1.7, 16.3, 1.7, 16.3, 1.4, 18.6, -1.4, 18.6))
	s.Fill(basket.Place(x, y, radius/10), s.Near)
	s.lamp(x, y+radius*1.42, radius/34)
}

// Rocket climbs on a long, curving trail.
func Rocket(s *Stage) {
	tail := paint.Pt(s.x+5, 50)
	trail := paint.Bend(tail, paint.Pt(s.x-1, 68), paint.Pt(s.x-16, 84))
	s.Fill(paint.Ribbon(trail, func(t float64) float64 { return 1.8 + 7*t }), paint.Fade(50, 82, s.Sun, s.Sky[3].Alpha(0.55), s.Sky[3].Alpha(0)))
	s.lamp(tail.X, tail.Y+0.5, 1)
	part := func(shape paint.Path, colour paint.Colour) {
		s.Fill(shape.Turn(0.05).Place(tail.X, tail.Y, 0.21), colour)
	}
	part(smooth(0, -44, 26, -16, 25, 12, 25, 12, 13, -8, -13, -8, -25, 12, -25, 12, -26, -16), paint.Hex(0xc9372a))
	part(smooth(0, -100, 0, -100, 17, -68, 15, -26, 8, 0, 8, 0, -8, 0, -8, 0, -15, -26, -17, -68), s.land(0.85))
	part(smooth(0, -100, 0, -100, -2, -60, -2, 0, -2, 0, -8, 0, -8, 0, -15, -26, -17, -68), s.land(0.55))
	part(paint.Join(paint.Circle(0, -62, 5.5), paint.Circle(0, -44, 4)), lamplight())
}
