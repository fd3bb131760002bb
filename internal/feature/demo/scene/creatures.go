package scene

import "github.com/alcove-library/alcove/internal/core/artwork/cover/paint"

// Walker wears a long coat and holds out a lantern.
func Walker(s *Stage) {
	const height = 21
	s.stand(paint.Join(
		paint.Circle(1, -89, 6.5), paint.Ellipse(1, -93, 13, 1.8), paint.Rounded(paint.Box{X: -5, Y: -101, W: 12, H: 9}, 3),
		smooth(-3, -84, 6, -84, 11, -72, 10, -50, 13, -24, 13, -24, -6, -22, -25, -30, -25, -30, -12, -52, -11, -76),
		limb(-4, -30, -5, -14, -9, 0, 7, 4), limb(5, -30, 8, -14, 7, 0, 7, 4), paint.Rect(5, -3, 9, 3),
		limb(4, -76, 14, -60, 28, -66, 7, 3.5), paint.Rect(28, -66, 1, 8), paint.Polygon(24, -57, 28.5, -61, 33, -57),
		limb(-2, -81, -14, -84, -28, -75, 5, 1.5),
	), height, s.Near)
	s.ground(4)
	s.lamp(s.x+height*0.285, footing-height*0.51, 0.75)
}

// Stag looks up from grazing.
func Stag(s *Stage) {
	stag := paint.Join(
		smooth(-31, -50, -12, -49, 6, -52, 14, -64, 16, -73, 24, -73, 35, -66, 34, -63, 24, -63, 22, -48, 16, -31, -4, -30, -16, -34, -30, -30),
		limb(12, -38, 13, -18, 12, 0, 7, 2), limb(7, -38, 5, -18, 5, 0, 6, 2),
		limb(-24, -42, -23, -28, -30, -18, 12, 3), limb(-30, -19, -29, -10, -29, 0, 3, 2),
		limb(-18, -40, -17, -28, -22, -18, 9, 3), limb(-22, -19, -20, -10, -19, 0, 3, 2),
		paint.Leaf(paint.Pt(-27, -47), paint.Pt(-35, -42), 3.5), paint.Leaf(paint.Pt(18, -70), paint.Pt(8, -76), 4),
	)
	for _, side := range []float64{-1, 0.8} {
		x := func(out float64) float64 { return 20 + side*out }
		stag = paint.Join(stag, limb(x(1), -72, x(19), -80, x(17), -102, 2.4, 0.6), limb(x(6), -75, x(4), -80, x(4), -86, 1.6, 0.4),
			limb(x(12), -81, x(8), -86, x(8), -94, 1.6, 0.4), limb(x(15), -86, x(23), -88, x(25), -96, 1.6, 0.4))
	}
	s.stand(stag, 27, s.Near)
	s.ground(8)
}

// Fox sits and watches the sky.
func Fox(s *Stage) {
	const height = 19
	s.stand(paint.Join(
		smooth(-28, 2, -30, -26, -8, -50, -4, -68, 2, -84, 18, -84, 25, -78, 42, -78, 42, -78, 38, -72, 20, -62, 24, -44, 16, -24, 17, -4, 24, 2),
		paint.Polygon(-1, -76, -5, -100, 10, -82), paint.Polygon(7, -82, 10, -101, 19, -81),
		smooth(-20, 0, -52, 2, -72, -16, -68, -48, -68, -48, -50, -30, -40, -14, -22, -12),
	), height, s.Near)
	s.stand(paint.Leaf(paint.Pt(16, -76), paint.Pt(22, -76.5), 2.2), height, lamplight())
	s.ground(12)
}

// Heron stands in the shallows.
func Heron(s *Stage) {
	const height = 30
	s.stand(paint.Join(
		smooth(10, -62, 15, -50, 2, -38, -30, -30, -30, -30, -14, -54),
		limb(8, -54, 22, -62, 11, -74, 9, 4.5), limb(11.5, -73, 0, -88, 12, -93, 4.6, 4.5), paint.Ellipse(13, -93, 6, 3.4),
		paint.Polygon(16, -95.5, 37, -90, 16, -90.5), limb(10, -95, 2, -97, -6, -92, 1.6, 0.3),
		limb(-1, -42, -4, -20, -1, 2, 2, 1.2), limb(3, -42, 7, -22, 7, 2, 2, 1.2),
	), height, s.Near)
	for _, radius := range []float64{3, 6, 10} {
		ring := paint.Ring(0, 0, radius, 0.5).Map(func(p paint.Point) paint.Point { return paint.Pt(p.X, p.Y*0.16) })
		s.Fill(ring.Place(s.x+1, footing+0.8, 1), s.Sun.Alpha(1.8/radius))
	}
}

// Whale swims through the air.
func Whale(s *Stage) {
	part := func(shape paint.Path, ink paint.Ink) { s.Fill(shape.Turn(-0.025).Place(s.x+1, 47, 0.5), ink) }
	part(paint.Join(
		smooth(54, -2, 46, -14, 16, -17, -14, -8, -34, -2, -44, -12, -47, -8, -38, 7, -12, 15, 22, 17, 48, 10),
		smooth(-42, -7, -54, -7, -63, -16, -63, -16, -50, -16, -46, -13, -44, -20, -36, -27, -36, -27, -36, -15),
	), paint.Fade(38, 56, s.land(0.6), s.Near))
	for i := range 4 {
		drop := 2.6 * float64(i)
		part(limb(49-drop*1.5, 2+drop*0.8, 28, 6+drop*1.2, 4+drop, 6+drop*0.9, 0.9, 0.2), s.Sky[3].Alpha(0.55))
	}
	part(smooth(20, 6, 14, 22, -6, 33, -6, 33, 3, 18, 6, 6), s.land(0.8))
	part(paint.Circle(31, -1, 1.2), lamplight())
}
