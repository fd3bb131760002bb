package pdf

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"io"
	"math"
	"slices"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/enums"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/source"
)

const (
	// largeShare is how much of a page its pictures must cover to count as large: a line of text across it does, and a logo does not.
	largeShare = 0.03
	// layerCharacters is how much text must lie over a picture to be taken for what it says.
	layerCharacters = 200
	// maxObjects bounds the look at a drawing of countless strokes.
	maxObjects = 5000
	// maxPageCharacters bounds the text of one page.
	maxPageCharacters = 1 << 20
)

// Page is what one holds.
type Page struct {
	// Text is as PDFium gives it: with CRLF, and U+FFFE where a word was hyphenated.
	Text string
	// HasArt is true if anything but text is drawn on it, and Blank if nothing is.
	HasArt, Blank bool
	// HasLargePicture is true if it has one that no layer of text lies over.
	HasLargePicture bool
}

// ReadPages returns a PDF's facts, and hands its pages to more in order, until that returns false. A broken page is blank.
func (p *Reader) ReadPages(ctx context.Context, r io.ReaderAt, size int64, more func(Page) bool) (facts format.Facts, err error) {
	err = p.open(ctx, source.New(r, size), func(d document) error {
		facts = d.facts()
		for number := 1; number <= d.pages; number++ {
			page := Page{Blank: true}
			err := d.onPage(number, func(s sheet) (err error) {
				page, err = s.contents()
				return err
			})
			if err != nil && !errors.Is(err, pdfiumerrors.ErrPage) {
				return err
			}
			if !more(page) {
				break
			}
		}
		return nil
	})
	return facts, err
}

// A sheet is an open page, with its text.
type sheet struct {
	document
	page       requests.Page
	characters references.FPDF_TEXTPAGE
	// The size is in points, as displayed.
	width, height float64
}

func (d document) onPage(number int, work func(sheet) error) error {
	s := sheet{document: d, page: requests.Page{ByIndex: &requests.PageByIndex{Document: d.handle, Index: number - 1}}}
	size, err := d.engine.GetPageSize(&requests.GetPageSize{Page: s.page})
	if err != nil {
		return err
	}
	loaded, err := d.engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: s.page})
	if err != nil {
		return err
	}
	s.characters, s.width, s.height = loaded.TextPage, max(size.Width, 1), max(size.Height, 1)
	if err := work(s); err != nil {
		return err
	}
	_, err = d.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: s.characters})
	return err
}

func (p *Reader) openPage(ctx context.Context, r io.ReaderAt, size int64, number int, work func(sheet) error) error {
	pages := 0
	err := p.open(ctx, source.New(r, size), func(d document) error {
		if pages = d.pages; number < 1 || number > pages {
			return nil
		}
		return d.onPage(number, work)
	})
	if err == nil && (number < 1 || number > pages) {
		return fmt.Errorf("%w: page %d of %d", ErrNoSuchPage, number, pages)
	}
	return err
}

func (s sheet) text() (string, error) {
	count, err := s.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: s.characters})
	if err != nil || count.Count <= 0 {
		return "", err
	}
	found, err := s.engine.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: s.characters, Count: min(count.Count, maxPageCharacters)})
	if err != nil {
		return "", err
	}
	return found.Text, nil
}

func (s sheet) contents() (page Page, err error) {
	if page.Text, err = s.text(); err != nil {
		return page, err
	}
	count, err := s.engine.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: s.page})
	if err != nil {
		return page, err
	}
	// A scan may be stored as many strips.
	var covered float64
	var overlaid int
	for i := range min(count.Count, maxObjects) {
		object, err := s.engine.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: s.page, Index: i})
		if err != nil {
			return page, err
		}
		budget := maxObjects / count.Count
		isText, hasPicture := s.sortOf(object.PageObject, &budget)
		if page.HasArt = page.HasArt || !isText; !hasPicture {
			continue
		}
		box, err := s.engine.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object.PageObject})
		if err != nil {
			continue
		}
		covered += math.Abs(float64((box.Right - box.Left) * (box.Top - box.Bottom)))
		if over, err := s.engine.FPDFText_GetBoundedText(&requests.FPDFText_GetBoundedText{
			TextPage: s.characters, Left: float64(box.Left), Top: float64(box.Top), Right: float64(box.Right), Bottom: float64(box.Bottom),
		}); err == nil {
			overlaid += len(over.Text)
		}
	}
	page.Blank, page.HasLargePicture = count.Count == 0, covered >= largeShare*s.width*s.height && overlaid < layerCharacters
	return page, nil
}

// sortOf looks into a group of objects, at no more than budget of them.
func (s sheet) sortOf(object references.FPDF_PAGEOBJECT, budget *int) (isText, hasPicture bool) {
	sort, err := s.engine.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	if err != nil || sort.Type != enums.FPDF_PAGEOBJ_FORM {
		return err == nil && sort.Type == enums.FPDF_PAGEOBJ_TEXT, err == nil && sort.Type == enums.FPDF_PAGEOBJ_IMAGE
	}
	count, err := s.engine.FPDFFormObj_CountObjects(&requests.FPDFFormObj_CountObjects{PageObject: object})
	for i := 0; err == nil && i < count.Count && *budget > 0 && !hasPicture; i++ {
		*budget--
		if inner, err := s.engine.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: object, Index: uint64(i)}); err == nil {
			_, hasPicture = s.sortOf(inner.PageObject, budget)
		}
	}
	return false, hasPicture
}

// boxes returns where count characters from the first lie on a picture of the page that has that size. A count of -1 is all.
func (s sheet) boxes(first, count int, size image.Point) (boxes []image.Rectangle, err error) {
	found, err := s.engine.FPDFText_CountRects(&requests.FPDFText_CountRects{TextPage: s.characters, StartIndex: first, Count: count})
	if err != nil {
		return nil, err
	}
	for i := range min(found.Count, maxObjects) {
		box, err := s.engine.FPDFText_GetRect(&requests.FPDFText_GetRect{TextPage: s.characters, Index: i})
		if err != nil {
			return nil, err
		}
		var corners [2]image.Point
		for j, corner := range [2][2]float64{{box.Left, box.Top}, {box.Right, box.Bottom}} {
			at, err := s.engine.FPDF_PageToDevice(&requests.FPDF_PageToDevice{Page: s.page, SizeX: size.X, SizeY: size.Y, PageX: corner[0], PageY: corner[1]})
			if err != nil {
				return nil, err
			}
			corners[j] = image.Pt(at.DeviceX, at.DeviceY)
		}
		if within := (image.Rectangle{corners[0], corners[1]}).Canon().Intersect(image.Rectangle{Max: size}); !within.Empty() {
			boxes = append(boxes, within)
		}
	}
	return boxes, nil
}

// Locate returns where some runs of a page's text lie, on a square of that side which the page is stretched over.
// find is given the text as ReadPages gives it, and returns the bytes at which each run starts and ends.
func (p *Reader) Locate(ctx context.Context, r io.ReaderAt, size int64, number, side int, find func(text string) [][2]int) (boxes []image.Rectangle, err error) {
	err = p.openPage(ctx, r, size, number, func(s sheet) error {
		text, err := s.text()
		if err != nil {
			return err
		}
		units := func(part string) int { return len(utf16.Encode([]rune(part))) }
		for _, run := range find(text) {
			first, err := s.engine.FPDFText_GetCharIndexFromTextIndex(&requests.FPDFText_GetCharIndexFromTextIndex{TextPage: s.characters, NTextIndex: units(text[:run[0]])})
			if err != nil {
				continue
			}
			found, err := s.boxes(first.CharIndex, units(text[run[0]:run[1]]), image.Pt(side, side))
			if boxes = append(boxes, found...); err != nil {
				return err
			}
		}
		return nil
	})
	return boxes, err
}

// RenderUnread draws a page in grey for text recognition, at or near dpi, and returns the resolution used.
// The page's own text is painted out, so that it is not read twice.
func (p *Reader) RenderUnread(ctx context.Context, r io.ReaderAt, size int64, number, dpi int) (picture *image.Gray, usedDPI int, err error) {
	err = p.openPage(ctx, r, size, number, func(s sheet) error {
		if picture, usedDPI = s.plainScan(dpi); picture != nil {
			return nil
		}
		points := max(s.width, s.height)
		longEdge := int(min(points*float64(dpi)/pointsPerInch, MaxLongEdge))
		rendered, err := s.engine.RenderPageInPixels(&requests.RenderPageInPixels{
			Page: s.page, Width: longEdge, Height: longEdge, RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT, ImageFormat: requests.RenderImageFormatGrayscale,
		})
		if err != nil {
			return err
		}
		defer rendered.Cleanup()
		drawn, ok := rendered.Result.RenderedImage.(*image.Gray)
		if !ok {
			return format.Damaged("page %d cannot be drawn", number)
		}
		picture, usedDPI = &image.Gray{Pix: slices.Clone(drawn.Pix), Stride: drawn.Stride, Rect: drawn.Rect}, int(math.Round(float64(longEdge)*pointsPerInch/points))
		own, err := s.boxes(0, -1, picture.Rect.Size())
		for _, box := range own {
			if min(box.Dx(), box.Dy()) < longEdge/25 { // a watermark's box covers what lies under it
				draw.Draw(picture, box.Inset(-2), image.White, image.Point{}, draw.Src)
			}
		}
		return err
	})
	return picture, usedDPI, err
}
