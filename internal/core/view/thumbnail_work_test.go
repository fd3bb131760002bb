package view

import (
	"image"
	"testing"

	"github.com/alcove-library/alcove/internal/format/photo/render"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestAWorkersThumbnailMustBeWholeBareAndOfItsSize(t *testing.T) {
	good, err := render.Encode(image.NewRGBA(image.Rect(0, 0, 64, 48)))
	testenv.Must(t, err)
	testenv.Must(t, checkDrawn(good, 64))
	cut, tagged := good, good
	cut.JPEG, tagged.JPEG = good.JPEG[:len(good.JPEG)-20], synth.Photo{Make: "Invented"}.JPEG()
	for what, err := range map[string]error{"too large": checkDrawn(good, 63), "cut short": checkDrawn(cut, 64), "with metadata": checkDrawn(tagged, 64)} {
		if err == nil {
			t.Errorf("one that is %s was accepted", what)
		}
	}
}
