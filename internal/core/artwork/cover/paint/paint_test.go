package paint

import (
	"math"
	"testing"
)

// inked returns the area painted white on black, in pixels.
func inked(c *Canvas) float64 {
	sum := 0.0
	for i := 0; i < len(c.picture.Pix); i += 4 {
		sum += float64(c.picture.Pix[i]) / 255
	}
	return sum
}

func TestFillCoversTheAreaOfItsShape(t *testing.T) {
	canvas := New(128, 100)
	for name, test := range map[string]struct {
		path Path
		area float64
	}{
		"between pixels":       {Rect(10.25, 10.5, 20.5, 9.25), 20.5 * 9.25},
		"circle":               {Circle(50, 50, 30), math.Pi * 900},
		"ring":                 {Ring(50, 50, 30, 2), math.Pi * 120},
		"shallow line":         {Line(4, 50, 124, 55, 1), math.Hypot(120, 5)},
		"overlap, drawn apart": {Join(Polygon(0, 0, 0, 10, 10, 10, 10, 0), Line(5, 5, 15, 5, 10)), 150},
		"off every edge":       {Circle(64, 50, 5000), 12800},
		"across the left edge": {Polygon(-40, 0, 40, 20, -40, 20), 200},
		"across the right":     {Polygon(168, 0, 88, 20, 168, 20), 200},
		"outside":              {Rect(-50, 10, 20, 20), 0},
	} {
		canvas.Wash(Black())
		canvas.Fill(test.path, White())
		if got := inked(canvas); math.Abs(got-test.area) > test.area/200 {
			t.Errorf("%s: covers %.1f, want %.1f", name, got, test.area)
		}
	}
}

func TestWindowClips(t *testing.T) {
	canvas := New(200, 200)
	canvas.Wash(Black())
	window := canvas.Window(Box{10, 20, 30, 40})
	window.Fill(Circle(0, 0, 500), White())
	window.Glow(0, 0, 500, White())
	window.Reflect(50, 40)
	if got := inked(canvas); got != 60*80 || canvas.Image().RGBAAt(20, 40).R != 255 {
		t.Errorf("%v pixels are painted, want the window's 4800", got)
	}
}

func TestTranslucentInkBlendsEachChannel(t *testing.T) {
	canvas := New(1, 1)
	canvas.Wash(Hex(0x204080))
	canvas.Wash(Hex(0xa0c000).Alpha(0.5))
	if got := canvas.Image().Pix; string(got) != "\x60\x80\x40\xff" {
		t.Errorf("got %x", got)
	}
}
