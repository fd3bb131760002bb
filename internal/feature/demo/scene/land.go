package scene

import (
	"math"
	"slices"

	"github.com/alcove-library/alcove/internal/core/artwork/cover/paint"
)

// Mountains is a high range above wooded ridges.
func Mountains(s *Stage) {
	s.wooded = true
	s.sky(38)
	s.peaks(68, 30, 31, 0)
	s.peaks(74, 22, 27, 0.22)
	for i := range 3 {
		step := float64(i)
		s.wood(s.rolling(72+8*step, 2.5, 80, 0.7), 2.4+2*step, 0.42+0.22*step)
	}
}

// peaks paints a row of mountains, each with a face towards the light.
func (s *Stage) peaks(base, height, spacing, nearness float64) {
	s.across(spacing, func(x float64) {
		tall := height * s.between(0.6, 1.1)
		top, half := paint.Pt(x, base-tall), (tall+6)*s.between(1.05, 1.4)
		left := s.jagged(top, paint.Pt(x-half, base+6), 0.09, 5)
		right := s.jagged(top, paint.Pt(x+half, base+6), 0.09, 5)
		spine := s.jagged(top, paint.Pt(x+s.between(-4, 4), base+6), 0.24, 4)
		slices.Reverse(left)
		lit := slices.Concat(left, spine)
		if x < s.x {
			slices.Reverse(spine)
			lit = slices.Concat(right, spine)
		}
		foot := s.haze().Mix(s.land(nearness), 0.25+nearness)
		s.Fill(paint.Outline(slices.Concat(left, right)), paint.Fade(top.Y, base, s.land(nearness+0.22), s.land(nearness+0.1), foot))
		s.Fill(paint.Outline(lit), paint.Fade(top.Y, base, s.Sky[3].Alpha(0.8-nearness*1.5), s.Sky[3].Alpha(0.25-nearness/2), s.Sky[3].Alpha(0)))
	})
}

// wood paints a ridge of pines with mist at its foot.
func (s *Stage) wood(ridge profile, treeHeight, nearness float64) {
	colour := s.land(nearness)
	s.across(treeHeight*0.26, func(x float64) {
		s.Fill(s.pine(4).Place(x, ridge(x)+treeHeight*0.2, treeHeight*s.between(0.7, 1.4)), colour)
	})
	y := ridge(s.x)
	s.Fill(s.below(ridge), paint.Fade(y+2, y+14, colour, colour.Mix(s.haze(), 0.5*(1-nearness))))
}

// pine returns a tree one unit tall, standing on the origin.
func (s *Stage) pine(tiers int) paint.Path {
	side := func(sign float64) []paint.Point {
		var points []paint.Point
		for i := range tiers {
			t := float64(i+1) / float64(tiers)
			reach, y := sign*(0.02+0.2*t)*s.between(0.8, 1.15), -1+0.9*t
			points = append(points, paint.Pt(reach, y+s.between(-0.01, 0.015)), paint.Pt(reach*0.42, y-0.015))
		}
		return append(points, paint.Pt(sign*0.018, -0.1), paint.Pt(sign*0.02, 0.1))
	}
	left := side(-1)
	slices.Reverse(left)
	return paint.Outline(slices.Concat(left, []paint.Point{{X: 0, Y: -1}}, side(1)))
}

// Forest is a glade among tall trunks, with light slanting in.
func Forest(s *Stage) {
	s.Wash(paint.Fade(-10, 72, s.Sky[:]...))
	s.Glow(s.x, 52, 55, s.Sun.Alpha(0.85))
	for layer := range 4 {
		depth := float64(layer)
		colour := s.land(depth * 0.29)
		ink := paint.Fade(10, 78, s.land(0.25+depth*0.24), colour, colour.Mix(s.haze(), 0.5-depth*0.16))
		ground := s.rolling(72+5*depth, 1.5, 60, 0.7)
		s.across(5.5+5.5*depth, func(x float64) {
			if math.Abs(x-s.x) < 3+7.5*depth {
				return
			}
			width, lean := (0.8+depth*0.95)*s.between(0.7, 1.4), s.between(-3, 3)
			tree := limb(x, ground(x)+4, x, 40, x+lean, -2, width*1.25, width*0.7)
			for range 3 {
				y, reach := s.between(14, 48), s.between(-1, 1)*(6+3*depth)
				from := x + lean*(1-y/80)*(1-y/80)
				tree = paint.Join(tree, limb(from, y, from+reach*0.8, y-3, from+reach, y-12, width*0.35, 0.05))
			}
			s.Fill(tree, ink)
		})
		s.Fill(s.below(ground), ink)
		s.across(1.1, func(x float64) {
			y := s.between(-2, 27-5*depth) * (0.75 + min(math.Abs(x-s.x)/90, 0.5))
			at := paint.Pt(x, y)
			for range 3 {
				s.Fill(paint.Leaf(at, at.Polar(2.6+depth*0.9, s.between(0, 0.5)), 1.2+depth*0.4), s.land(0.25+depth*0.24))
			}
		})
		if layer == 1 {
			s.across(16, func(x float64) {
				s.Fill(paint.Polygon(x+14, 0, x+16, 0, x-8, 84, x-8-s.between(4, 11), 84), paint.Fade(0, 84, s.Sun.Alpha(0), s.Sun.Alpha(0.17), s.Sun.Alpha(0)))
			})
		}
	}
	s.across(5, func(x float64) { s.lamp(x, s.between(48, 84), 0.16) })
}

// Dunes is a desert of sharp crests.
func Dunes(s *Stage) {
	s.sky(48)
	for layer := range 5 {
		depth := float64(layer)
		y, nearness := 62+depth*depth*0.9+3.5*depth, 0.17*depth
		line := s.rolling(y, 1.5+0.7*depth, 48+14*depth, 0.25)
		s.Fill(s.below(line), paint.Fade(y-4, y+14, s.land(nearness).Mix(s.Sky[3], 0.4-0.07*depth), s.land(nearness+0.14)))
		crest := s.follow(line)
		for i := 1; i < len(crest)-1; i++ {
			if top := crest[i]; top.Y < crest[i-1].Y && top.Y <= crest[i+1].Y {
				s.Fill(leeSide(crest[i:], 8+3*depth), s.land(nearness+0.36).Alpha(0.6))
			}
		}
	}
}

// leeSide returns the shadow that falls from the start of crest to the next hollow.
func leeSide(crest []paint.Point, drop float64) paint.Path {
	end := 1
	for end+1 < len(crest) && crest[end+1].Y >= crest[end].Y {
		end++
	}
	top := crest[0]
	foot := paint.Pt(top.X-drop*0.6, top.Y+drop*1.3)
	edge := paint.Trace(24, func(t float64) paint.Point {
		u := 1 - t
		return paint.Pt(top.X+(foot.X-top.X)*u+drop*0.55*math.Sin(2*math.Pi*u)*(1-u*0.3), top.Y+(foot.Y-top.Y)*u)
	})
	return paint.Outline(slices.Concat(crest[:end+1], paint.Bend(crest[end], paint.Pt(crest[end].X, foot.Y), foot), edge))
}

// Mesas is dry country with flat-topped buttes.
func Mesas(s *Stage) {
	s.sky(47)
	for layer := range 3 {
		depth := float64(layer)
		base, nearness := 66+5.5*depth, 0.24*depth
		ink := paint.Fade(base-24, base+2, s.land(nearness+0.15), s.land(nearness).Mix(s.haze(), 0.4))
		s.across(24+7*depth, func(x float64) {
			if math.Abs(x-s.x) < 9*depth {
				return
			}
			half, tall := s.between(2, 6)+depth, s.between(9, 15)+6*depth
			top, shoulder := base-tall, base-tall*0.42
			corners := paint.Points(x-half*1.3-tall*0.7, base+1, x-half*1.25, shoulder, x-half, top, x+half*0.3, top-0.4,
				x+half*0.45, top+tall*0.12, x+half, top+tall*0.1, x+half*1.25, shoulder, x+half*1.3+tall*0.7, base+1)
			var outline []paint.Point
			for i := 1; i < len(corners); i++ {
				outline = append(outline, s.jagged(corners[i-1], corners[i], 0.06, 3)...)
			}
			s.Fill(paint.Outline(outline), ink)
			for range 4 {
				at := x + s.between(-0.8, 0.8)*half
				s.Fill(paint.Leaf(paint.Pt(at, top+tall*0.14), paint.Pt(at, shoulder+s.between(-2, 2)), 0.6), s.Near.Alpha(0.16))
			}
		})
		s.Fill(s.below(s.rolling(base, 0.4, 50, 0.8)), paint.Fade(base, base+22, s.land(nearness).Mix(s.haze(), 0.4), s.land(nearness+0.5)))
	}
}

// Downs is rolling farmland with poplars and furrows.
func Downs(s *Stage) {
	s.sky(48)
	for layer := range 5 {
		depth := float64(layer)
		y, nearness := 61+6.6*depth, 0.19*depth
		line := s.rolling(y, 2+0.4*depth, 75+8*depth, 0.3)
		s.across(3.5+2*depth, func(x float64) {
			size := (1.3 + 0.7*depth) * s.between(0.7, 1.2)
			tree := paint.Join(paint.Rect(-0.06, -0.6, 0.12, 0.8), paint.Circle(0, -1.1, 0.55), paint.Circle(-0.4, -0.8, 0.42), paint.Circle(0.42, -0.78, 0.4))
			switch s.random.IntN(5) {
			case 0:
				s.Fill(tree.Place(x, line(x), size), s.land(nearness+0.2))
			case 1:
				s.Fill(smooth(0, -3, 0, -3, 0.5, -0.9, 0.2, 0.3, -0.2, 0.3, -0.5, -0.9).Place(x, line(x), size), s.land(nearness+0.2))
			}
		})
		s.Fill(s.below(line), paint.Fade(y-3, y+12, s.land(nearness).Mix(s.Sky[3], 0.2), s.land(nearness+0.2)))
		if layer%2 == 1 {
			for row := 1.0; row < 9; row++ {
				furrow := s.follow(func(x float64) float64 { return line(x) + row*(1.1+0.5*math.Sin((x-s.x)/24+depth)) })
				s.Fill(paint.Stroke(furrow, 0.25), s.Sky[3].Alpha(0.2))
			}
		}
	}
}
