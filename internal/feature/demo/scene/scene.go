// Package scene illustrates the demo: a subject, in a setting, under a light.
//
// A scene is laid out around its subject and goes on to either side, so a
// poster and a wide backdrop of it show the same place.
package scene

import (
	"math"
	"math/rand/v2"

	"github.com/alcove-library/alcove/internal/core/artwork/cover/paint"
)

// Scene describes a picture. Subject may be nil.
type Scene struct {
	Setting Setting
	Light   Light
	Subject Subject
}

// Setting paints a place or a pattern over the whole canvas.
type Setting func(*Stage)

// Subject paints what a picture is about, with any ground that it stands on.
type Subject func(*Stage)

// Draw paints the scene. The seed chooses the lie of the land; focus is where
// the subject stands, as a share of the width.
func (sc Scene) Draw(canvas *paint.Canvas, seed uint64, focus float64) {
	s := &Stage{Canvas: canvas, Colours: sc.Light.Colours(), x: canvas.W * focus, seed: seed}
	s.reseed(0)
	sc.Setting(s)
	if sc.Subject != nil {
		s.reseed(1)
		sc.Subject(s)
	}
}

const (
	// horizon is where land or water meets the sky.
	horizon = 64.0
	// headroom is the sky that is kept clear of bright things, for a title.
	headroom = 31.0
)

// Stage is a scene being painted.
type Stage struct {
	*paint.Canvas
	Colours
	// x is where the subject stands.
	x      float64
	seed   uint64
	random *rand.Rand
	// flooded says that the foreground is water, where a subject needs a rock.
	flooded bool
	// wooded says that pines belong in the foreground.
	wooded bool
}

func (s *Stage) reseed(stream uint64) { s.random = rand.New(rand.NewPCG(s.seed, stream)) }

func (s *Stage) between(low, high float64) float64 { return low + (high-low)*s.random.Float64() }

// across calls draw about every step units, from beyond one edge to beyond the
// other. What it draws at a place does not depend on the width of the canvas.
func (s *Stage) across(step float64, draw func(x float64)) {
	row, outer := s.random.Uint64(), s.random
	source := rand.NewPCG(0, 0)
	s.random = rand.New(source)
	for i := math.Floor(-s.x/step) - 1; s.x+(i-1)*step < s.W; i++ {
		source.Seed(row, uint64(int64(i))*0x9e3779b97f4a7c15)
		draw(s.x + (i+s.between(-0.35, 0.35))*step)
	}
	s.random = outer
}

// profile gives the height of a line across the picture.
type profile func(x float64) float64

// rolling returns a line that wanders about y, with more detail as roughness nears 1.
func (s *Stage) rolling(y, height, length, roughness float64) profile {
	var phases [6]float64
	for i := range phases {
		phases[i] = s.between(0, 2*math.Pi)
	}
	return func(x float64) float64 {
		sum, size, angle := y, height, 2*math.Pi*(x-s.x)/length
		for _, phase := range phases {
			sum += size * math.Sin(angle+phase)
			size, angle = size*roughness*0.55, angle*2.17
		}
		return sum
	}
}

func (s *Stage) follow(line profile) []paint.Point {
	return paint.Trace(int(s.W*1.6)+2, func(t float64) paint.Point {
		x := t*(s.W+2) - 1
		return paint.Pt(x, line(x))
	})
}

// below returns all that lies under a line.
func (s *Stage) below(line profile) paint.Path {
	return paint.Outline(append(s.follow(line), paint.Pt(s.W+1, 140), paint.Pt(-1, 140)))
}

// jagged returns a broken line from a to b.
func (s *Stage) jagged(a, b paint.Point, roughness float64, depth int) []paint.Point {
	if depth == 0 {
		return []paint.Point{a, b}
	}
	reach := math.Hypot(b.X-a.X, b.Y-a.Y) * roughness
	middle := paint.Pt((a.X+b.X)/2+s.between(-reach, reach), (a.Y+b.Y)/2+s.between(-reach, reach)/2)
	return append(s.jagged(a, middle, roughness, depth-1), s.jagged(middle, b, roughness, depth-1)[1:]...)
}

// smooth returns a polygon with its corners rounded off; a corner given twice stays sharp.
func smooth(coordinates ...float64) paint.Path {
	points := paint.Points(coordinates...)
	for range 3 {
		var cut []paint.Point
		for i, a := range points {
			b := points[(i+1)%len(points)]
			cut = append(cut, paint.Pt(0.75*a.X+0.25*b.X, 0.75*a.Y+0.25*b.Y), paint.Pt(0.25*a.X+0.75*b.X, 0.25*a.Y+0.75*b.Y))
		}
		points = cut
	}
	return paint.Outline(points)
}

// limb returns a bent, tapering line through three points.
func limb(x0, y0, x1, y1, x2, y2, from, to float64) paint.Path {
	return paint.Ribbon(paint.Bend(paint.Pt(x0, y0), paint.Pt(x1, y1), paint.Pt(x2, y2)),
		func(t float64) float64 { return from + (to-from)*t })
}
