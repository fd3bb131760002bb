package paint

import (
	"math"
	"slices"
)

// Point is a place on a canvas, in its units; Y grows downwards.
type Point struct{ X, Y float64 }

// Pt returns the point (x, y).
func Pt(x, y float64) Point { return Point{x, y} }

// Polar returns the point at radius from p. The angle is in turns, clockwise from the right.
func (p Point) Polar(radius, turns float64) Point {
	sin, cos := math.Sincos(2 * math.Pi * turns)
	return Point{p.X + radius*cos, p.Y + radius*sin}
}

// Box is an upright rectangle.
type Box struct{ X, Y, W, H float64 }

// Inset returns b with margin taken from every side.
func (b Box) Inset(margin float64) Box {
	return Box{b.X + margin, b.Y + margin, b.W - 2*margin, b.H - 2*margin}
}

// Path returns the outline of b.
func (b Box) Path() Path { return Rect(b.X, b.Y, b.W, b.H) }

// Path is a set of closed outlines. The shapes made here run clockwise, so they
// merge where they overlap; an outline that runs the other way cuts a hole.
type Path [][]Point

// Points pairs up x and y coordinates.
func Points(coordinates ...float64) []Point {
	points := make([]Point, len(coordinates)/2)
	for i := range points {
		points[i] = Point{coordinates[2*i], coordinates[2*i+1]}
	}
	return points
}

// Outline returns the shape that points enclose, whichever way round they run.
func Outline(points []Point) Path {
	area := 0.0
	for i, a := range points {
		b := points[(i+1)%len(points)]
		area += a.X*b.Y - b.X*a.Y
	}
	if area < 0 {
		return Path{reversed(points)}
	}
	return Path{points}
}

// Polygon returns the shape with corners at the given x and y coordinates.
func Polygon(coordinates ...float64) Path { return Outline(Points(coordinates...)) }

// Rect returns an upright rectangle.
func Rect(x, y, w, h float64) Path { return Polygon(x, y, x+w, y, x+w, y+h, x, y+h) }

// Arc returns points along a circle, between two angles in turns.
func Arc(x, y, radius, from, to float64) []Point {
	steps := 2 + int(math.Abs(to-from)*(10+28*math.Sqrt(math.Abs(radius))))
	points := make([]Point, steps+1)
	for i := range points {
		points[i] = Point{x, y}.Polar(radius, from+(to-from)*float64(i)/float64(steps))
	}
	return points
}

// Circle returns a disc.
func Circle(x, y, radius float64) Path { return Path{Arc(x, y, radius, 0, 1)} }

// Ellipse returns an upright ellipse.
func Ellipse(x, y, radiusX, radiusY float64) Path {
	return Circle(0, 0, radiusX).Map(func(p Point) Point { return Point{x + p.X, y + p.Y*radiusY/radiusX} })
}

// Sector returns a slice of a disc, between two angles in turns.
func Sector(x, y, radius, from, to float64) Path {
	return Outline(append(Arc(x, y, radius, from, to), Point{x, y}))
}

// Ring returns a circle drawn with a line of the given width.
func Ring(x, y, radius, width float64) Path {
	return Circle(x, y, radius+width/2).Without(Circle(x, y, radius-width/2))
}

// Arch returns b with a semicircle for its top.
func Arch(b Box) Path {
	return Outline(append(Arc(b.X+b.W/2, b.Y+b.W/2, b.W/2, 0.5, 1), Point{b.X + b.W, b.Y + b.H}, Point{b.X, b.Y + b.H}))
}

// Rounded returns b with round corners.
func Rounded(b Box, radius float64) Path {
	in := b.Inset(radius)
	return Path{slices.Concat(
		Arc(in.X+in.W, in.Y+in.H, radius, 0, 0.25), Arc(in.X, in.Y+in.H, radius, 0.25, 0.5),
		Arc(in.X, in.Y, radius, 0.5, 0.75), Arc(in.X+in.W, in.Y, radius, 0.75, 1))}
}

// Trace samples a curve in steps, as its parameter runs from 0 to 1.
func Trace(steps int, curve func(t float64) Point) []Point {
	points := make([]Point, steps+1)
	for i := range points {
		points[i] = curve(float64(i) / float64(steps))
	}
	return points
}

// Bend returns the quadratic curve from a to b that is drawn towards control.
func Bend(a, control, b Point) []Point {
	return Trace(16, func(t float64) Point {
		u := 1 - t
		return Point{u*u*a.X + 2*u*t*control.X + t*t*b.X, u*u*a.Y + 2*u*t*control.Y + t*t*b.Y}
	})
}

// Ribbon returns a band along a smooth run of points. Its width varies as t runs from 0 to 1.
func Ribbon(points []Point, width func(t float64) float64) Path {
	last := len(points) - 1
	outline := make([]Point, 2*len(points))
	for i, p := range points {
		before, after := points[max(i-1, 0)], points[min(i+1, last)]
		dx, dy := after.X-before.X, after.Y-before.Y
		half := width(float64(i)/float64(last)) / 2 / max(math.Hypot(dx, dy), 1e-9)
		outline[i] = Point{p.X + dy*half, p.Y - dx*half}
		outline[len(outline)-1-i] = Point{p.X - dy*half, p.Y + dx*half}
	}
	return Path{outline}
}

// Stroke returns a line of even width along a smooth run of points.
func Stroke(points []Point, width float64) Path {
	return Ribbon(points, func(float64) float64 { return width })
}

// Line returns a straight line.
func Line(x0, y0, x1, y1, width float64) Path { return Stroke(Points(x0, y0, x1, y1), width) }

// Leaf returns a shape pointed at both ends.
func Leaf(base, tip Point, width float64) Path {
	spine := Bend(base, Point{(base.X + tip.X) / 2, (base.Y + tip.Y) / 2}, tip)
	return Ribbon(spine, func(t float64) float64 { return width * 4 * t * (1 - t) })
}

// Join returns one path of many.
func Join(paths ...Path) Path { return slices.Concat(paths...) }

// Without cuts a hole, which must lie within p.
func (p Path) Without(hole Path) Path {
	cut := slices.Clone(p)
	for _, outline := range hole {
		cut = append(cut, reversed(outline))
	}
	return cut
}

// Map returns p with every point moved.
func (p Path) Map(move func(Point) Point) Path {
	moved := make(Path, len(p))
	for i, outline := range p {
		moved[i] = make([]Point, len(outline))
		for j, point := range outline {
			moved[i][j] = move(point)
		}
	}
	return moved
}

// Place scales a shape drawn about the origin, and moves it to (x, y).
func (p Path) Place(x, y, scale float64) Path {
	return p.Map(func(q Point) Point { return Point{x + q.X*scale, y + q.Y*scale} })
}

// Turn rotates p clockwise about the origin.
func (p Path) Turn(turns float64) Path {
	sin, cos := math.Sincos(2 * math.Pi * turns)
	return p.Map(func(q Point) Point { return Point{q.X*cos - q.Y*sin, q.X*sin + q.Y*cos} })
}

func reversed(points []Point) []Point {
	points = slices.Clone(points)
	slices.Reverse(points)
	return points
}
