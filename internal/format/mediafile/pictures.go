package mediafile

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/jpeg"
	"io"
	"os"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/audio"
	"github.com/alcove-library/alcove/internal/format/comic"
	"github.com/alcove-library/alcove/internal/format/ebook"
	"github.com/alcove-library/alcove/internal/format/pdf"
	"github.com/alcove-library/alcove/internal/format/video"
)

const (
	pageLongEdge = 2160
	pageQuality  = 88
)

// ErrNoSuchPage is returned for a page that a file does not have.
var ErrNoSuchPage = errors.New("the file has no such page")

// Cover returns the bytes of the picture that a file embeds, or of its first page.
func (r *Reader) Cover(ctx context.Context, file *os.File, size int64) (picture []byte, err error) {
	defer SurvivePanic(&err)
	for _, family := range likeliestFirst(FamilyByName(file.Name())) {
		switch family {
		case Audio:
			picture, err = audio.Cover(file, size)
		case Video:
			picture, err = video.Cover(file, size)
		case Book:
			picture, err = ebook.Cover(file, size)
		case Comic:
			picture, err = comic.Cover(file, size)
		default:
			picture, err = encodePage(r.pdf.RenderPage(ctx, file, size, 1, pageLongEdge))
		}
		if !errors.Is(err, format.ErrUnknownFormat) {
			break
		}
	}
	return picture, err
}

// Page streams one page, counted from 1, of a comic or a PDF. file must stay open
// until picture is closed.
func (r *Reader) Page(ctx context.Context, file *os.File, size int64, number int) (picture io.ReadCloser, mimeType string, err error) {
	defer SurvivePanic(&err)
	picture, mimeType, err = comic.Page(file, size, number)
	if errors.Is(err, format.ErrUnknownFormat) {
		var drawn []byte
		drawn, err = encodePage(r.pdf.RenderPage(ctx, file, size, number, pageLongEdge))
		picture, mimeType = io.NopCloser(bytes.NewReader(drawn)), "image/jpeg"
	}
	if errors.Is(err, comic.ErrNoSuchPage) || errors.Is(err, pdf.ErrNoSuchPage) || errors.Is(err, format.ErrUnknownFormat) {
		err = ErrNoSuchPage
	}
	return picture, mimeType, err
}

func encodePage(page image.Image, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = jpeg.Encode(&encoded, page, &jpeg.Options{Quality: pageQuality})
	return encoded.Bytes(), err
}
