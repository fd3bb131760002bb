package cover

import (
	"math"
	"math/rand/v2"

	"github.com/alcove-library/alcove/internal/core/artwork/cover/paint"
)

// motif decorates a field of any proportion.
type motif func(field)

type field struct {
	*paint.Canvas
	width   float64
	palette palette
	random  *rand.Rand
}

func motifs() []motif {
	return append(patterns(), rainbow, sunset, swell, orbits, peaks, sprigs)
}

// patterns are the motifs that repeat, and so lose nothing by being partly covered.
func patterns() []motif { return []motif{tiles, scallops, phases, diamonds} }

func (f field) between(low, high float64) float64 { return low + (high-low)*f.random.Float64() }

func (f field) accent(i int) paint.Colour { return f.palette.accents[i%len(f.palette.accents)] }

// grid returns how many near-square cells of about size fit the field, and their exact size.
func (f field) grid(size float64) (columns, rows int, w, h float64) {
	// The nudge keeps a proportion that falls exactly between two counts on one side.
	columns, rows = max(1, int(f.width/size+0.53)), max(1, int(paint.Height/size+0.53))
	return columns, rows, f.W / float64(columns), paint.Height / float64(rows)
}

func rainbow(f field) {
	x := f.width * pick(f.random, []float64{0, 0.5, 1})
	band := f.between(10, 14)
	for i := 10; i > 0; i-- {
		radius := band * (float64(i) + 0.5)
		f.Fill(paint.Circle(x, 100, radius), f.accent(i-1).Mix(f.palette.field, float64(i-3)/8))
		if i > 1 {
			f.Fill(paint.Circle(x, 100, radius-band*0.8), f.palette.field)
		}
	}
}

func sunset(f field) {
	x, radius := f.width*f.between(0.38, 0.62), min(f.width*0.36, 34)
	const horizon = 58
	f.Fill(paint.Circle(x, horizon-radius*0.35, radius*1.3), f.accent(0).Alpha(0.14))
	f.Fill(paint.Circle(x, horizon-radius*0.35, radius), f.accent(0))
	f.Fill(paint.Rect(-1, horizon, f.width+2, 50), f.accent(2))
	for i := range 6 {
		half := radius * (1 - float64(i)*0.15) * f.between(0.85, 1.1)
		bar := paint.Box{X: x - half + f.between(-3, 3), Y: horizon + 3.5 + 6.2*float64(i), W: 2 * half, H: 2.8}
		f.Fill(paint.Rounded(bar, 1.4), f.accent(i/3))
	}
}

func tiles(f field) {
	columns, rows, w, h := f.grid(math.Sqrt(f.width*paint.Height) / 3.5)
	colours := append(f.palette.accents[:], f.palette.field)
	for i := range columns * rows {
		cell := f.Window(paint.Box{X: float64(i%columns) * w, Y: float64(i/columns) * h, W: w, H: h})
		back := f.random.IntN(len(colours))
		cell.Wash(colours[back])
		shape := pick(f.random, []paint.Path{
			paint.Sector(-50, -50, 100, 0, 0.25),
			paint.Sector(-50, -50, 100, 0, 0.25),
			paint.Circle(0, 0, 34),
			paint.Join(paint.Sector(0, -50, 50, 0, 0.5), paint.Sector(0, 0, 50, 0, 0.5)),
			paint.Leaf(paint.Pt(-50, -50), paint.Pt(50, 50), 58),
		}).Turn(float64(f.random.IntN(4)) / 4)
		cell.Fill(shape.Place(cell.W/2, 50, max(1, cell.W/100)),
			colours[(back+1+f.random.IntN(len(colours)-1))%len(colours)])
	}
}

func swell(f field) {
	f.Fill(paint.Circle(f.width*f.between(0.25, 0.75), 27, 15), f.accent(0))
	length, phase := f.between(60, 95), f.between(0, 7)
	colours := []paint.Colour{f.accent(2).Mix(f.palette.field, 0.5), f.accent(2), f.accent(1), f.accent(0), f.accent(2), f.accent(1)}
	for i, colour := range colours {
		crest := paint.Trace(120, func(t float64) paint.Point {
			x := t*(f.width+4) - 2
			return paint.Pt(x, 38+11.5*float64(i)+5.5*math.Sin(2*math.Pi*x/length+phase+0.9*float64(i)))
		})
		f.Fill(paint.Outline(append(crest, paint.Pt(f.width+2, 110), paint.Pt(-2, 110))), colour)
	}
}

func orbits(f field) {
	centre := paint.Pt(f.width*f.between(0.3, 0.7), f.between(55, 78))
	f.Fill(paint.Circle(centre.X, centre.Y, 19), f.accent(0))
	for i := range 9 {
		f.Fill(paint.Ring(centre.X, centre.Y, 29+11*float64(i), 0.7), f.accent(1).Alpha(0.75))
	}
	angle := f.between(0, 1)
	for i := range 18 {
		angle += 0.382
		planet, size := centre.Polar(29+11*float64(i/2), angle), f.between(2.4, 6.5)
		f.Fill(paint.Circle(planet.X, planet.Y, size+1.4), f.palette.field)
		f.Fill(paint.Circle(planet.X, planet.Y, size), f.accent(i))
	}
}

func peaks(f field) {
	f.Fill(paint.Circle(f.width*f.between(0.2, 0.8), 25, 12), f.accent(0))
	for row, colour := range []paint.Colour{f.accent(2), f.accent(1), f.accent(0)} {
		for x := f.between(-25, 10); x < f.width+30; x += f.between(42, 62) {
			top := 28 + 22*float64(row) + f.between(-6, 8)
			half := (102 - top) * 0.85
			f.Fill(paint.Polygon(x, top, x+half, 102, x-half, 102), colour)
			f.Fill(paint.Polygon(x, top, x+half, 102, x+half*0.15, 102), colour.Mix(f.palette.field, 0.35))
		}
	}
}

func sprigs(f field) {
	columns, _, w, _ := f.grid(36)
	for i := range columns {
		x, top := (float64(i)+0.5)*w, f.between(20, 30)+float64(i%2)*14
		stem := paint.Bend(paint.Pt(x, 104), paint.Pt(x+f.between(-7, 7), 60), paint.Pt(x+f.between(-3, 3), top))
		colour := f.accent(i + 1)
		f.Fill(paint.Stroke(stem, 1.1), colour)
		for j := 1; j < len(stem); j += 3 {
			length := w * (0.62 - 0.012*float64(j))
			f.Fill(paint.Leaf(stem[j], stem[j].Polar(length, 0.61), length*0.4), colour)
			f.Fill(paint.Leaf(stem[j], stem[j].Polar(length, 0.89), length*0.4), colour)
		}
		tip := stem[len(stem)-1]
		f.Fill(paint.Circle(tip.X, tip.Y-9, 4.6), f.accent(i))
		f.Fill(paint.Line(tip.X, tip.Y, tip.X, tip.Y-4.6, 1.1), colour)
	}
}

func scallops(f field) {
	columns, _, w, _ := f.grid(math.Sqrt(f.width*paint.Height) / 3.2)
	radius := f.width / float64(columns) / 2
	for row := range int(paint.Height/(radius*0.62)) + 3 {
		for column := range columns + 1 {
			x, y := (float64(column)+float64(row%2)/2)*w, float64(row)*radius*0.62
			colour := f.accent(pick(f.random, []int{2, 2, 2, 2, 1, 1, 0}))
			for ring := range 3 {
				outer := radius * (1.04 - 0.3*float64(ring))
				f.Fill(paint.Circle(x, y, outer), f.palette.field)
				f.Fill(paint.Circle(x, y, outer-radius*0.1), colour)
			}
		}
	}
}

func phases(f field) {
	columns, rows, w, h := f.grid(math.Sqrt(f.width*paint.Height) / 3.6)
	start := f.random.IntN(7)
	for i := range columns * rows {
		x, y, radius := (float64(i%columns)+0.5)*w, (float64(i/columns)+0.5)*h, 0.39*min(w, h)
		f.Fill(paint.Circle(x, y, radius), f.accent(2).Alpha(0.5))
		// The lit part lies between the rim and the same half circle, squeezed.
		squeeze := math.Cos(math.Pi * float64((start+i)%7+2) / 8)
		lit := paint.Arc(x, y, radius, -0.25, 0.25)
		for _, p := range paint.Arc(0, y, radius, 0.25, -0.25) {
			lit = append(lit, paint.Pt(x+p.X*squeeze, p.Y))
		}
		f.Fill(paint.Outline(lit), f.accent((i/columns+i%columns)%2))
	}
}

func diamonds(f field) {
	columns, rows, w, h := f.grid(math.Sqrt(f.width*paint.Height) / 3.6)
	for row := range 2*rows + 1 {
		for column := range columns + 1 {
			x, y := (float64(column)+float64(row%2)/2)*w, float64(row)*h/2
			diamond := paint.Polygon(0, -h/2, w/2, 0, 0, h/2, -w/2, 0)
			f.Fill(diamond.Place(x, y, 0.88), f.accent(2-row%2))
			f.Fill(diamond.Place(x, y, 0.56), f.palette.field)
			f.Fill(diamond.Place(x, y, 0.3), f.accent(0))
		}
	}
}
