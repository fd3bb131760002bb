package document

import (
	"context"
	"errors"
	"image"
	"slices"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/platform/offload"
	"github.com/alcove-library/alcove/internal/platform/tesseract"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// Pixels describes the one input of RecognitionWork: a page in grey, and no more of its document.
type Pixels struct {
	Size   image.Point
	Stride int
	// Resolution is in dots an inch, or zero if it is not known.
	Resolution int
	// AmongText means that the page has text of its own, so these may be a photo's.
	AmongText bool
	Languages []string
}

// RecognitionWork reads the words on one page. A worker needs each of the page's languages.
func RecognitionWork() offload.Kind[Pixels, Recognition] {
	return offload.Kind[Pixels, Recognition]{
		Terms: offload.Terms{Name: "recognition", Programs: []tools.Tool{tools.Tesseract}, Abilities: func(ctx context.Context) []string {
			languages, _ := tesseract.Languages(ctx) // with none, it is offered no page
			return languages
		}},
		Run: func(ctx context.Context, page Pixels, job offload.Job) (Recognition, error) {
			return readPixels(ctx, &image.Gray{Pix: job.Inputs[0].Bytes, Stride: page.Stride, Rect: image.Rectangle{Max: page.Size}}, page)
		},
	}
}

// check says why a worker's reading cannot be stored.
func (r Recognition) check() error {
	whole := image.Rect(0, 0, BoxScale, BoxScale)
	astray := slices.ContainsFunc(r.Words, func(w Word) bool {
		return w.Start < 0 || w.End < w.Start || w.End > len(r.Text) || !w.Box.In(whole)
	})
	if astray || utf8.RuneCountInString(r.Text) > MaxCharacters || r.Confidence < 0 || r.Confidence > 100.001 ||
		!slices.Contains([]int{0, 90, 180, 270}, r.Rotation) {
		return errors.New("its words, its confidence or its rotation are out of bounds")
	}
	return nil
}
