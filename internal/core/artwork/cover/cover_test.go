package cover

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"sync"
	"testing"
)

func pixels(design Design, longEdge int) []byte { return Draw(design, longEdge).(*image.RGBA).Pix }

func TestShapesAreOpaqueAndInProportion(t *testing.T) {
	for shape, want := range map[Shape]image.Point{Portrait: {64, 96}, Square: {96, 96}, Wide: {96, 54}} {
		for i := range 100 {
			picture := Draw(Design{Title: fmt.Sprint("Title ", i), Shape: shape}, 96).(*image.RGBA)
			if picture.Rect.Size() != want || !picture.Opaque() {
				t.Fatalf("title %d is %v (opaque: %v), want %v", i, picture.Rect.Size(), picture.Opaque(), want)
			}
			Draw(Design{Title: fmt.Sprint("Title ", i), Shape: shape}, i%8)
		}
	}
}

func TestDesignIsTheSameAtEverySize(t *testing.T) {
	const factor = 3
	for i := range 120 {
		design := Design{Title: fmt.Sprint("A Book of ", i, " Days"), Creator: "Someone", Shape: Shape(i % 3)}
		small, large := Draw(design, 144).(*image.RGBA), Draw(design, 144*factor).(*image.RGBA)
		difference := 0
		for y := range small.Rect.Dy() {
			for x := range small.Rect.Dx() {
				sum := 0
				for j := range factor * factor {
					sum += int(large.RGBAAt(x*factor+j%factor, y*factor+j/factor).G)
				}
				d := sum/(factor*factor) - int(small.RGBAAt(x, y).G)
				difference += max(d, -d)
			}
		}
		if mean := difference / (len(small.Pix) / 4); mean > 8 {
			t.Errorf("%+v differs between sizes by %d levels on average", design, mean)
		}
	}
}

func TestConcurrentDrawsAgree(t *testing.T) {
	design := Design{Title: "Мастер και Éclair", Creator: "Someone"}
	results := make([][]byte, 8)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i] = pixels(design, 200) })
	}
	group.Wait()
	for _, result := range results[1:] {
		if !bytes.Equal(result, results[0]) {
			t.Fatal("one design was drawn in two ways")
		}
	}
}

func TestTypeIsLeftOffOnlyWhenTheTitleCannotBeSet(t *testing.T) {
	for title, wantType := range map[string]bool{"Emma": true, "ألف ليلة": false, "": false} {
		hasType := !bytes.Equal(pixels(Design{Title: title}, 96), pixels(Design{Title: title, Creator: "Someone"}, 96))
		if hasType != wantType {
			t.Errorf("%q has type: %v, want %v", title, hasType, wantType)
		}
	}
}

func TestInkContrastsWithEveryGround(t *testing.T) {
	for i, p := range palettes() {
		if contrast := p.ink.Contrast(p.ground); contrast < 7 {
			t.Errorf("palette %d has a contrast of %.1f, want 7", i, contrast)
		}
	}
}

func TestBackdropIsCroppedAndDarkenedUnderTheTitle(t *testing.T) {
	frame := image.NewRGBA(image.Rect(10, 10, 330, 190))
	draw.Draw(frame, image.Rect(100, 10, 240, 190), image.White, image.Point{}, draw.Src)
	picture := Draw(Design{Title: "Snow", Backdrop: frame}, 300).(*image.RGBA)
	if got := picture.RGBAAt(0, 0); got != (color.RGBA{255, 255, 255, 255}) {
		t.Errorf("the corner is %v, want the white of the frame's middle", got)
	}
	if got := picture.RGBAAt(2, 275); got.G > 90 {
		t.Errorf("beside the title is %v, too light for white type", got)
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, longEdge := range []int{320, 2160} {
		b.Run(fmt.Sprint(longEdge), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				Draw(Design{Title: fmt.Sprint("The House of ", i, " Windows"), Creator: "Someone"}, longEdge)
			}
		})
	}
}
