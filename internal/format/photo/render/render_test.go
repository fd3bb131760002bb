package render_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/tiff"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/photo/render"
	"github.com/alcove-library/alcove/internal/format/raster"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// installOnly leaves one program on the path, or none.
func installOnly(t *testing.T, program string) {
	folder := t.TempDir()
	if program != "" {
		testenv.Must(t, os.Symlink(testenv.Tool(t, program), filepath.Join(folder, program)))
	}
	t.Setenv("PATH", folder)
}

// draw renders a file that has no name any more, so nothing can open it by one.
func draw(t *testing.T, contents []byte, longEdge int) (render.Picture, error) {
	file, err := os.Create(filepath.Join(t.TempDir(), "photo"))
	testenv.Must(t, err)
	defer file.Close()
	_, err = file.Write(contents)
	testenv.Must(t, errors.Join(err, os.Remove(file.Name())))
	return render.New().Render(t.Context(), file, int64(len(contents)), longEdge)
}

func looksLike(t *testing.T, picture render.Picture, want [9]int, leeway int) {
	t.Helper()
	pixels, err := jpeg.Decode(bytes.NewReader(picture.JPEG))
	testenv.Must(t, err)
	testenv.Equal(t, "the stated size", image.Pt(picture.Width, picture.Height), pixels.Bounds().Size())
	var got, counts [9]int
	for y := range picture.Height {
		for x := range picture.Width {
			_, green, _, _ := pixels.At(x, y).RGBA()
			ninth := y*3/picture.Height*3 + x*3/picture.Width
			got[ninth], counts[ninth] = got[ninth]+int(green>>8), counts[ninth]+1
		}
	}
	for i := range got {
		if off := got[i]/counts[i] - want[i]; max(off, -off) > leeway {
			t.Errorf("ninth %d is %d, want %d", i, got[i]/counts[i], want[i])
		}
	}
}

var ninths = [9]int{0, 30, 60, 90, 120, 150, 180, 210, 255}

func chart(width, height int) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			picture.Set(x, y, color.Gray{uint8(ninths[y*3/height*3+x*3/width])})
		}
	}
	return picture
}

func TestAJPEGIsTurnedOnceAtEverySizeAndLosesItsMetadata(t *testing.T) {
	installOnly(t, "")
	for orientation := raster.Upright; orientation <= 8; orientation++ {
		file := synth.Photo{Picture: chart(480, 240), Orientation: orientation, Model: "Secret", Title: "Secret", Latitude: 51, Longitude: 1}.JPEG()
		for _, longEdge := range []int{60, 120, 240, 300, 1000} {
			picture, err := draw(t, file, longEdge)
			testenv.Must(t, err)
			testenv.Equal(t, "size", image.Pt(picture.Width, picture.Height), image.Pt(min(longEdge, 480), min(longEdge, 480)/2))
			looksLike(t, picture, ninths, 3)
			if picture.JPEG[3] != 0xdb || bytes.Contains(picture.JPEG, []byte("Secret")) || len(picture.Placeholder) > 24 || len(picture.Placeholder) < 5 {
				t.Errorf("it starts % x, and its placeholder has %d bytes", picture.JPEG[:4], len(picture.Placeholder))
			}
		}
	}
}

func encoded(t *testing.T, encode func(io.Writer, image.Image) error, picture image.Image) []byte {
	var b bytes.Buffer
	testenv.Must(t, encode(&b, picture))
	return b.Bytes()
}

// converted returns what a program makes of the chart. Its arguments name the two files IN and OUT.
func converted(t *testing.T, extension, program, arguments string) []byte {
	in, out := filepath.Join(t.TempDir(), "in.png"), filepath.Join(t.TempDir(), "out."+extension)
	testenv.Must(t, os.WriteFile(in, encoded(t, png.Encode, chart(192, 96)), 0o600))
	words := strings.Fields(arguments)
	for i := range words {
		words[i] = strings.NewReplacer("IN", in, "OUT", out).Replace(words[i])
	}
	if said, err := exec.Command(testenv.Tool(t, program), words...).CombinedOutput(); err != nil {
		t.Skipf("skipped: this %s cannot write such a file: %s", program, said)
	}
	contents, err := os.ReadFile(out)
	testenv.Must(t, err)
	return contents
}

func TestEachFormatIsDrawnOrNamesWhatItNeeds(t *testing.T) {
	builtIn := func(encode func(io.Writer, image.Image) error) func(*testing.T) []byte {
		return func(t *testing.T) []byte { return encoded(t, encode, chart(192, 96)) }
	}
	by := func(extension, program, arguments string) func(*testing.T) []byte {
		return func(t *testing.T) []byte { return converted(t, extension, program, arguments) }
	}
	for name, c := range map[string]struct {
		file  func(*testing.T) []byte
		needs string
	}{
		"PNG":              {builtIn(png.Encode), ""},
		"GIF":              {builtIn(func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) }), ""},
		"TIFF":             {builtIn(func(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) }), ""},
		"lossy WebP":       {by("webp", "ffmpeg", "-i IN -pix_fmt yuv420p OUT"), ""},
		"JPEG with no end": {func(*testing.T) []byte { b := (synth.Photo{Picture: chart(192, 96)}).JPEG(); return b[:len(b)-2] }, ""},
		"AVIF":             {by("avif", "ffmpeg", "-i IN -cpu-used 8 -pix_fmt yuv420p OUT"), "ffmpeg"},
		"video":            {func(*testing.T) []byte { return synth.MP4(format.Facts{}, nil, synth.Still(chart(192, 96), 1)) }, "ffmpeg"},
		"JPEG within TIFF": {by("tiff", "vips", "tiffsave IN OUT --compression jpeg --Q 95"), "vips"},
	} {
		t.Run(name, func(t *testing.T) {
			file, path := c.file(t), os.Getenv("PATH")
			if c.needs != "" {
				installOnly(t, "")
				if _, err := draw(t, file, 120); !errors.Is(err, tools.ErrMissing) || !strings.Contains(err.Error(), c.needs+" is not installed") {
					t.Errorf("with no program: %v", err)
				}
				t.Setenv("PATH", path)
			}
			installOnly(t, c.needs)
			picture, err := draw(t, file, 120)
			testenv.Must(t, err)
			testenv.Equal(t, "size", image.Pt(picture.Width, picture.Height), image.Pt(120, 60))
			looksLike(t, picture, ninths, 4)
		})
	}
}

func TestPrintersInksComeOutTruerWithVips(t *testing.T) {
	file := converted(t, "jpg", "vips", "icc_transform IN OUT cmyk --input-profile srgb")
	offGrey := func(program string) (off int) {
		installOnly(t, program)
		picture, err := draw(t, file, 120)
		testenv.Must(t, err)
		pixels, err := jpeg.Decode(bytes.NewReader(picture.JPEG))
		testenv.Must(t, err)
		for i, want := range ninths {
			_, green, _, _ := pixels.At(20+i%3*40, 10+i/3*20).RGBA()
			off += max(int(green>>8)-want, want-int(green>>8))
		}
		return off
	}
	if with, without := offGrey("vips"), offGrey(""); with >= without {
		t.Errorf("the greys are off by %d with vips, and by %d without", with, without)
	}
}

func TestADamagedPictureIsBlamedWhateverIsInstalled(t *testing.T) {
	whole := synth.Photo{Picture: chart(480, 240)}.JPEG()
	for _, program := range []string{"", "vips"} {
		t.Run(fmt.Sprintf("with %q", program), func(t *testing.T) {
			installOnly(t, program)
			for _, file := range [][]byte{whole[:len(whole)/2], encoded(t, png.Encode, chart(192, 96))[:150]} {
				if _, err := draw(t, file, 60); !errors.Is(err, format.ErrDamaged) {
					t.Errorf("%q: got %v", file[:4], err)
				}
			}
		})
	}
}
