package pdf

import (
	"bytes"
	"image"
	"image/jpeg"
	"math"
	"slices"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/alcove-library/alcove/internal/format/raster"
)

const pointsPerInch = 72

// plainScan returns the pixels of a page that is one picture from edge to edge, at a resolution near dpi, and nothing else.
// Drawing such a page costs half as much as recognising it. For any other page, or at any doubt, it returns nil.
func (s sheet) plainScan(dpi int) (picture *image.Gray, ownDPI int) {
	count, err := s.engine.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: s.page})
	if err != nil || count.Count != 1 {
		return nil, 0
	}
	if notes, err := s.engine.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: s.page}); err != nil || notes.Count > 0 {
		return nil, 0
	}
	only, err := s.engine.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: s.page})
	if err != nil {
		return nil, 0
	}
	pixels, err := s.engine.FPDFImageObj_GetImagePixelSize(&requests.FPDFImageObj_GetImagePixelSize{ImageObject: only.PageObject})
	degrees, fills := s.turnOf(only.PageObject)
	if err != nil || !fills || max(pixels.Width, pixels.Height) > MaxLongEdge {
		return nil, 0
	}
	size, width, height := image.Pt(int(pixels.Width), int(pixels.Height)), s.width, s.height
	if degrees%180 != 0 {
		width, height = height, width
	}
	across, down := float64(size.X)*pointsPerInch/width, float64(size.Y)*pointsPerInch/height
	if share := across / float64(dpi); share < 0.65 || share > 1.5 || math.Abs(across-down) > across/20 {
		return nil, 0
	}
	if picture = s.storedJPEG(only.PageObject, size); picture == nil {
		picture = s.storedPixels(only.PageObject, size)
	}
	if picture == nil || !isLight(picture) {
		return nil, 0
	}
	return raster.TurnGrey(picture, degrees), int(math.Round(across))
}

// turnOf returns how far clockwise a picture is turned on the page as displayed, if it fills that.
func (s sheet) turnOf(object references.FPDF_PAGEOBJECT) (degrees int, fills bool) {
	const side, slack = 1000, 4
	placed, err := s.engine.FPDFPageObj_GetMatrix(&requests.FPDFPageObj_GetMatrix{PageObject: object})
	if err != nil {
		return 0, false
	}
	m, clockwise := placed.Matrix, []image.Point{{0, 0}, {side, 0}, {side, side}, {0, side}}
	var corners []int
	for _, own := range [][2]float32{{0, 1}, {1, 1}, {1, 0}} { // its top left, top right and bottom right
		at, err := s.engine.FPDF_PageToDevice(&requests.FPDF_PageToDevice{
			Page: s.page, SizeX: side, SizeY: side, PageX: float64(m.A*own[0] + m.C*own[1] + m.E), PageY: float64(m.B*own[0] + m.D*own[1] + m.F),
		})
		if err != nil {
			return 0, false
		}
		corners = append(corners, slices.IndexFunc(clockwise, func(corner image.Point) bool {
			return image.Pt(at.DeviceX, at.DeviceY).In(image.Rectangle{corner, corner}.Inset(-slack))
		}))
	}
	first := corners[0]
	return 90 * first, first >= 0 && corners[1] == (first+1)%4 && corners[2] == (first+2)%4
}

// storedJPEG decodes outside the sandbox, which is several times faster.
func (s sheet) storedJPEG(object references.FPDF_PAGEOBJECT, size image.Point) *image.Gray {
	filter, err := s.engine.FPDFImageObj_GetImageFilter(&requests.FPDFImageObj_GetImageFilter{ImageObject: object})
	if err != nil || filter.ImageFilter != "DCTDecode" {
		return nil
	}
	raw, err := s.engine.FPDFImageObj_GetImageDataRaw(&requests.FPDFImageObj_GetImageDataRaw{ImageObject: object})
	if err != nil {
		return nil
	}
	if header, err := jpeg.DecodeConfig(bytes.NewReader(raw.Data)); err != nil || image.Pt(header.Width, header.Height) != size {
		return nil
	}
	switch decoded, _ := jpeg.Decode(bytes.NewReader(raw.Data)); decoded := decoded.(type) { // PDFium forgives more
	case *image.Gray:
		return decoded
	case *image.YCbCr:
		return &image.Gray{Pix: decoded.Y, Stride: decoded.YStride, Rect: decoded.Rect}
	}
	return nil
}

func (s sheet) storedPixels(object references.FPDF_PAGEOBJECT, size image.Point) *image.Gray {
	decoded, err := s.engine.FPDFImageObj_GetBitmap(&requests.FPDFImageObj_GetBitmap{ImageObject: object})
	if err != nil {
		return nil
	}
	defer s.engine.FPDFBitmap_Destroy(&requests.FPDFBitmap_Destroy{Bitmap: decoded.Bitmap}) //nolint:errcheck // the sandbox ends with this page
	layout, err := s.engine.FPDFBitmap_GetFormat(&requests.FPDFBitmap_GetFormat{Bitmap: decoded.Bitmap})
	if err != nil {
		return nil
	}
	depth := map[enums.FPDF_BITMAP_FORMAT]int{enums.FPDF_BITMAP_FORMAT_GRAY: 1, enums.FPDF_BITMAP_FORMAT_BGR: 3, enums.FPDF_BITMAP_FORMAT_BGRX: 4}[layout.Format]
	stride := (size.X*depth + 3) &^ 3
	held, err := s.engine.FPDFBitmap_GetBuffer(&requests.FPDFBitmap_GetBuffer{Bitmap: decoded.Bitmap})
	if err != nil || depth == 0 || len(held.Buffer) != stride*size.Y {
		return nil
	}
	picture := image.NewGray(image.Rectangle{Max: size})
	for y := range size.Y {
		from, to := held.Buffer[y*stride:], picture.Pix[y*size.X:][:size.X]
		if depth == 1 {
			copy(to, from)
			continue
		}
		for x := range to {
			to[x] = uint8((29*int(from[depth*x]) + 150*int(from[depth*x+1]) + 77*int(from[depth*x+2])) >> 8)
		}
	}
	return picture
}

// isLight tells paper from a stencil or a negative, which the page shows otherwise than it is stored.
func isLight(picture *image.Gray) bool {
	const every = 101
	sum := 0
	for i := 0; i < len(picture.Pix); i += every {
		sum += int(picture.Pix[i])
	}
	return sum*every > 128*len(picture.Pix)
}
