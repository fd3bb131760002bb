package scene

import (
	"math"

	"github.com/alcove-library/alcove/internal/core/artwork/cover/paint"
)

// City is a skyline of towers across a river.
func City(s *Stage) {
	sun := s.sky(42)
	const quay = 76
	for layer := range 3 {
		depth := float64(layer)
		s.across(4.6+1.5*depth, func(x float64) {
			tall := s.between(12, 34-6*depth) + s.between(0, 12)*math.Exp(-math.Abs(x-s.x)/40)
			s.tower(paint.Box{X: x, Y: quay - tall, W: s.between(3.4, 5.4) + depth, H: tall}, 0.08+0.36*depth)
		})
	}
	s.across(4, func(x float64) { s.lamp(x, quay-1, 0.2) })
	s.water(quay, sun)
}

func (s *Stage) tower(b paint.Box, nearness float64) {
	middle := b.X + b.W/2
	shape := b.Path()
	switch s.random.IntN(5) {
	case 0:
		shape = paint.Join(shape, paint.Rect(b.X+b.W*0.18, b.Y-2, b.W*0.64, 3), paint.Rect(b.X+b.W*0.34, b.Y-3.6, b.W*0.32, 3),
			paint.Polygon(middle-0.3, b.Y-3, middle, b.Y-9, middle+0.3, b.Y-3))
	case 1:
		shape = paint.Join(shape, paint.Polygon(b.X, b.Y, b.X+b.W, b.Y-2.6, b.X+b.W, b.Y))
	case 2:
		shape = paint.Join(shape, paint.Rect(b.X+0.6, b.Y-1, b.W*0.4, 2), paint.Rect(middle+0.8, b.Y-3.4, 0.15, 4))
	}
	s.Fill(shape, paint.Fade(b.Y, b.Y+b.H, s.land(nearness+0.1), s.land(nearness).Mix(s.haze(), 0.55*(1-nearness))))
	var windows paint.Path
	for y := b.Y + 1.2; y < b.Y+b.H-2; y += 1.5 {
		for x := b.X + 0.6; x < b.X+b.W-0.9; x += 1.05 {
			if s.between(0, 1) < 0.1+0.25*nearness {
				windows = append(windows, paint.Rect(x, y, 0.5, 0.75)...)
			}
		}
	}
	s.Fill(windows, lamplight().Alpha(0.4+0.6*nearness))
}

// Harbour is an old town of gables and domes, climbing from its quay.
func Harbour(s *Stage) {
	sun := s.sky(40)
	const quay = 76
	s.Fill(s.below(s.rolling(60, 3, 90, 0.6)), paint.Fade(55, 70, s.Far, s.haze()))
	for layer := range 4 {
		depth := float64(layer)
		s.across(4+0.5*depth, func(x float64) {
			fromSummit := (x - s.x - 8) / 26
			eaves := 69.5 - (3-depth)*(2+4*math.Exp(-fromSummit*fromSummit)) + s.between(-1.8, 1.2)
			s.house(paint.Box{X: x - 2.5, Y: eaves, W: s.between(4, 5.6), H: quay - eaves}, 0.2+0.19*depth+s.between(-0.07, 0.07), layer < 2)
		})
	}
	s.Fill(paint.Rect(-1, quay-1, s.W+2, 2), s.land(0.9))
	s.across(7, func(x float64) { s.lamp(x, quay-2, 0.22) })
	s.water(quay, sun)
}

func (s *Stage) house(b paint.Box, nearness float64, mayBeGrand bool) {
	middle := b.X + b.W/2
	roof := paint.Join(paint.Polygon(b.X-0.3, b.Y, middle, b.Y-b.W*0.6, b.X+b.W+0.3, b.Y), paint.Rect(b.X+0.6, b.Y-b.W*0.5, 0.6, 2))
	switch kind := s.random.IntN(12); {
	case mayBeGrand && kind == 0:
		b = paint.Box{X: middle - 1.4, Y: b.Y - 7, W: 2.8, H: b.H + 7}
		roof = paint.Polygon(b.X-0.3, b.Y, middle, b.Y-8, b.X+b.W+0.3, b.Y)
	case mayBeGrand && kind == 1:
		b.Y, b.H = b.Y-3.5, b.H+3.5
		roof = paint.Join(paint.Sector(middle, b.Y, b.W/2, 0.5, 1), paint.Polygon(middle-0.4, b.Y-1, middle, b.Y-b.W-1, middle+0.4, b.Y-1))
	case kind > 8:
		roof = paint.Polygon(b.X-0.3, b.Y, b.X+0.9, b.Y-1.9, b.X+b.W-0.9, b.Y-1.9, b.X+b.W+0.3, b.Y)
	}
	s.Fill(b.Path(), s.land(nearness).Mix(s.Sky[2], s.between(0, 0.3)))
	s.Fill(roof, s.land(nearness+0.2))
	for y := b.Y + 1; y < min(b.Y+8, b.Y+b.H-2); y += 2.2 {
		for x := b.X + 0.8; x < b.X+b.W-1; x += 1.4 {
			pane := s.land(nearness + 0.25)
			if s.random.IntN(3) == 0 {
				pane = lamplight()
			}
			s.Fill(paint.Rect(x, y, 0.6, 1.1), pane)
		}
	}
}

// lamp paints a point of warm light with its halo.
func (s *Stage) lamp(x, y, radius float64) {
	s.Glow(x, y, radius*11, lamplight().Alpha(0.75))
	s.Fill(paint.Circle(x, y, radius), lamplight().Mix(paint.White(), 0.6))
}
