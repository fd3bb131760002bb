package smalljpeg_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/raster/smalljpeg"
	"github.com/alcove-library/alcove/internal/format/source"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

const width, height = 203, 117

// grainy has slow waves to be kept, and noise that needs the long codes.
func grainy(t testing.TB, grey bool) []byte {
	colours, greys := image.NewRGBA(image.Rect(0, 0, width, height)), image.NewGray(image.Rect(0, 0, width, height))
	random := rand.New(rand.NewPCG(1, 2))
	for y := range height {
		for x := range width {
			light := 110 + 40*math.Sin(float64(x)/5) + 40*math.Cos(float64(y+x/2)/4) + 20*random.Float64()
			colours.Set(x, y, color.RGBA{uint8(light + float64(x)/5), uint8(light), uint8(light - float64(y)/5), 255})
			greys.Set(x, y, colours.At(x, y))
		}
	}
	var b bytes.Buffer
	testenv.Must(t, jpeg.Encode(&b, map[bool]image.Image{false: colours, true: greys}[grey], &jpeg.Options{Quality: 97}))
	return b.Bytes()
}

func decode(file []byte, longEdge int) (image.Image, error) {
	return smalljpeg.Decode(bytes.NewReader(file), int64(len(file)), longEdge)
}

// checkAgainstWhole compares each size with the means of boxes of image/jpeg's pixels.
func checkAgainstWhole(t *testing.T, file, plain []byte, factors ...int) {
	whole, err := jpeg.Decode(bytes.NewReader(plain))
	testenv.Must(t, err)
	for _, factor := range factors {
		small, err := decode(file, width/factor)
		testenv.Must(t, err)
		testenv.Equal(t, "size", small.Bounds().Size(), image.Pt((width+factor-1)/factor, (height+factor-1)/factor))
		total, count := 0.0, (width/factor)*(height/factor)
		for i := range count {
			x, y := i%(width/factor), i/(width/factor)
			red, _, _, _ := small.At(x, y).RGBA()
			mean := 0.0
			for j := range factor * factor {
				red, _, _, _ := whole.At(x*factor+j%factor, y*factor+j/factor).RGBA()
				mean += float64(red) / float64(factor*factor)
			}
			total += math.Abs(mean-float64(red)) / 257
		}
		if off := total / float64(count); off > 2.5 {
			t.Errorf("at 1/%d the levels are off by %.1f", factor, off)
		}
	}
}

func TestItAgreesWithAWholeDecoding(t *testing.T) {
	for _, grey := range []bool{false, true} {
		checkAgainstWhole(t, grainy(t, grey), grainy(t, grey), 2, 4, 8)
	}
}

func TestOtherEncodersChoices(t *testing.T) {
	plain, in, out := grainy(t, false), filepath.Join(t.TempDir(), "in.jpg"), filepath.Join(t.TempDir(), "out.jpg")
	testenv.Must(t, os.WriteFile(in, plain, 0o600))
	for options, factors := range map[string][]int{
		"subsample_mode=off,optimize_coding":   {2, 4, 8},
		"subsample_mode=on,restart_interval=3": {2, 4, 8},
		"subsample_mode=on,interlace":          {8},
	} {
		testenv.Must(t, exec.Command(testenv.Tool(t, "vips"), "copy", in, out+"[Q=97,"+options+"]").Run())
		file, err := os.ReadFile(out)
		testenv.Must(t, err)
		checkAgainstWhole(t, file, plain, factors...)
		if _, err := decode(file, width/factors[0]*2); !errors.Is(err, smalljpeg.ErrUnsuited) {
			t.Errorf("%s, at a larger size: %v", options, err)
		}
	}
}

func TestAFileCutShortIsDamaged(t *testing.T) {
	file := grainy(t, false)
	for length := 0; length < len(file)-3; length += 97 {
		if _, err := decode(file[:length], 20); !errors.Is(err, format.ErrDamaged) {
			t.Fatalf("cut to %d bytes: %v", length, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	var b bytes.Buffer
	testenv.Must(f, jpeg.Encode(&b, image.NewRGBA(image.Rect(0, 0, 33, 17)), nil))
	for _, longEdge := range []uint8{4, 8, 16} {
		f.Add(b.Bytes(), longEdge)
	}
	f.Fuzz(func(t *testing.T, file []byte, longEdge uint8) {
		picture, err := decode(file, int(longEdge))
		if err == nil {
			picture.At(picture.Bounds().Dx()-1, picture.Bounds().Dy()-1)
		} else if !source.IsVerdict(err) && !errors.Is(err, smalljpeg.ErrUnsuited) {
			t.Fatal(err)
		}
	})
}
