package render_test

import (
	"os"
	"path"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format/readertest"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// uprightSamples holds the green of each ninth of each third-party photo, from renderings model-labelled as upright.
var uprightSamples = map[string][9]int{
	"LivePhoto/keyPhoto.jpg":                {0, 23, 8, 41, 97, 55, 6, 20, 2},
	"LivePhoto/keyPhoto.mov":                {1, 22, 4, 36, 91, 32, 10, 30, 2},
	"exif-samples/DSCN0010.jpg":             {173, 174, 148, 125, 133, 122, 109, 101, 104},
	"exif-samples/DudleyLeavittUtah.tiff":   {181, 211, 219, 106, 177, 169, 57, 78, 101},
	"exif-samples/IMG_5195.HEIC":            {154, 132, 161, 84, 88, 132, 88, 107, 124},
	"exif-samples/Kodak_CX7530.jpg":         {106, 109, 106, 103, 128, 144, 146, 159, 158},
	"exif-samples/landscape_1.jpg":          {98, 178, 136, 65, 107, 68, 50, 97, 43},
	"exif-samples/landscape_2.jpg":          {99, 178, 137, 65, 109, 68, 50, 97, 43},
	"exif-samples/landscape_3.jpg":          {99, 178, 137, 65, 109, 68, 50, 97, 43},
	"exif-samples/landscape_4.jpg":          {99, 178, 137, 65, 109, 68, 50, 97, 43},
	"exif-samples/landscape_5.jpg":          {99, 178, 137, 65, 109, 68, 50, 97, 43},
	"exif-samples/landscape_6.jpg":          {99, 178, 137, 65, 110, 68, 50, 97, 43},
	"exif-samples/landscape_7.jpg":          {99, 178, 137, 65, 107, 68, 50, 97, 43},
	"exif-samples/landscape_8.jpg":          {99, 178, 137, 65, 110, 68, 50, 97, 43},
	"imagemeta/sunrise.avif":                {47, 77, 82, 105, 150, 169, 24, 21, 25},
	"imagemeta/sunrise.png":                 {47, 77, 82, 105, 150, 169, 24, 21, 25},
	"imagemeta/sunrise.webp":                {47, 77, 82, 105, 150, 169, 24, 21, 25},
	"photoprism/Iceland-sRGB.jpg":           {80, 87, 105, 69, 108, 127, 21, 38, 35},
	"photoprism/canon_eos_6d.dng":           {28, 30, 29, 37, 47, 25, 10, 15, 7},
	"photoprism/gps-2000.jpg":               {218, 230, 197, 110, 153, 156, 111, 120, 119},
	"photoprism/image-isom-avc1.jpg":        {54, 73, 136, 120, 110, 108, 185, 167, 166},
	"photoprism/iphone_15_pro.heic":         {162, 162, 173, 180, 126, 178, 180, 151, 152},
	"photoprism/iphone_7.heic":              {149, 152, 154, 157, 159, 115, 108, 84, 97},
	"photoprism/orientation.jpg":            {48, 96, 54, 41, 113, 94, 52, 107, 112},
	"photoprism/smallFiji.JPG":              {139, 144, 156, 123, 156, 147, 83, 99, 73},
	"photoprism/snow.jpg":                   {102, 111, 129, 152, 111, 177, 158, 173, 178},
	"sm_motion_photo/photo-sg22-ultra.heic": {92, 49, 35, 147, 83, 40, 189, 133, 53},
}

func TestEveryWholeSampleShowsUpright(t *testing.T) {
	for line := range strings.Lines(string(readertest.Sample(t, "expected.jsonl"))) {
		_, rest, isPhoto := strings.Cut(line, `"path": "photos/`)
		if !isPhoto || strings.Contains(line, `"whole": false`) {
			continue
		}
		name, _, _ := strings.Cut(rest, `"`)
		programs := []string{""}
		switch strings.ToLower(path.Ext(name)) {
		case ".heic", ".avif":
			programs = []string{"ffmpeg", "vips"}
		case ".mov":
			programs = []string{"ffmpeg"}
		}
		for _, program := range programs {
			t.Run(name+" "+program, func(t *testing.T) {
				installOnly(t, program)
				contents, err := os.ReadFile(testenv.Shared(t, "samples", "photos", name))
				testenv.Must(t, err)
				picture, err := draw(t, contents, 150)
				testenv.Must(t, err)
				looksLike(t, picture, uprightSamples[name], 7)
			})
		}
	}
}
