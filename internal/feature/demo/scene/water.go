package scene

import (
	"math"

	"github.com/alcove-library/alcove/internal/core/artwork/cover/paint"
)

// Lake is mountains and a wooded shore, mirrored in still water.
func Lake(s *Stage) {
	sun := s.sky(38)
	s.peaks(62, 25, 30, 0.05)
	shore := s.rolling(0, 1, 50, 0.7)
	s.wood(func(x float64) float64 { return horizon + 5 - min(math.Abs(x-s.x)/5, 9) + shore(x) }, 3.6, 0.55)
	s.water(horizon+2, sun)
}

// Sea is open water with far islands.
func Sea(s *Stage) {
	sun := s.sky(s.between(46, 56))
	islands := s.rolling(horizon+1, 3.2, 95, 0.85)
	s.Fill(s.below(islands), s.land(0.2))
	s.water(horizon, sun)
}

// Marsh is flat water between banks of reeds.
func Marsh(s *Stage) {
	sun := s.sky(50)
	s.Fill(s.below(s.rolling(horizon-1.2, 0.7, 30, 1)), s.land(0.2))
	s.water(horizon, sun)
	s.across(7, func(x float64) {
		y := s.between(66, 84)
		if size := (y - 61) / 2; math.Abs(x-s.x) > size {
			s.Fill(paint.Leaf(paint.Pt(x-size*1.6, y), paint.Pt(x+size*1.6, y), size*0.16), s.land((y-55)/36))
			for range 16 {
				s.reed(x+s.between(-0.8, 0.8)*size, y, size*s.between(0.3, 0.8), s.land((y-55)/36))
			}
		}
	})
	s.across(1, func(x float64) { s.reed(x, 101, s.between(0.4, 1)*min(math.Abs(x-s.x), 36), s.Near) })
}

func (s *Stage) reed(x, y, tall float64, colour paint.Colour) {
	lean := tall * s.between(-0.2, 0.25)
	reed := limb(x, y, x, y-tall*0.6, x+lean, y-tall, 0.12+tall/60, 0.06)
	if s.random.IntN(3) == 0 {
		reed = paint.Join(reed, paint.Leaf(paint.Pt(x+lean*0.8, y-tall*0.9), paint.Pt(x+lean*1.25, y-tall*1.1), tall/26))
	}
	s.Fill(reed, colour)
}

// water floods all below line, with a path of light under the sun.
func (s *Stage) water(line, sun float64) {
	s.flooded = true
	s.Reflect(line, 0.9)
	s.Fill(paint.Rect(-1, line, s.W+2, 50), paint.Fade(line, 100, s.Middle.Alpha(0.25), s.land(0.65).Alpha(0.6), s.Near.Alpha(0.92)))
	ripple := func(x, depth, opacity float64) {
		y, half := line+0.3+depth*depth*32, (0.8+4*depth)*s.between(0.4, 1.3)
		s.Fill(paint.Leaf(paint.Pt(x-half, y), paint.Pt(x+half, y), 0.14+0.35*depth), s.Sun.Mix(s.Sky[3], 0.4).Alpha(opacity*(1-depth)))
	}
	for range 70 {
		depth := s.between(0, 0.9)
		ripple(sun+s.between(-1, 1)*s.between(2, 9+8*depth), depth, 0.9)
	}
	s.across(1.5, func(x float64) { ripple(x, s.between(0, 1), 0.3) })
}

// Swell is a heavy sea, in rank on rank of waves.
func Swell(s *Stage) {
	s.flooded = true
	s.sky(44)
	for layer := range 8 {
		s.wave(60+float64(layer)*(2.8+0.3*float64(layer)), float64(layer)/7)
	}
}

func (s *Stage) wave(y, nearness float64) {
	heave, length, phase := s.rolling(y, 1.4+2*nearness, 64, 0.3), 11+24*nearness, s.between(0, 7)
	line := func(x float64) float64 {
		angle := math.Pi*(x-s.x)/length + phase
		return heave(x) + (1.6+5*nearness)*(math.Abs(math.Sin(angle+0.35*math.Sin(2*angle+1)))-0.6)
	}
	s.Fill(s.below(line), paint.Fade(y-4, y+9, s.land(0.1+nearness*0.65), s.land(0.35+nearness*0.7)))
	crest := s.follow(line)
	foam := func(t float64) float64 {
		x := t*(s.W+2) - 1
		return max(0.05, (heave(x)-line(x))*0.3+0.15)
	}
	s.Fill(paint.Ribbon(crest, foam), s.Sky[3].Mix(s.land(nearness), 0.1+nearness*0.55))
	for row := 1.0; row < 4; row++ {
		s.Fill(paint.Stroke(crest, 0.14).Place(0, row*(0.7+nearness), 1), s.Sky[3].Alpha(0.16))
	}
}
