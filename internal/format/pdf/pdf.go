// Package pdf reads the facts of a PDF and draws its pages. The work is done by
// PDFium, compiled to WebAssembly, in a sandbox that sees nothing but the one file.
package pdf

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/archive"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/language"
	"github.com/alcove-library/alcove/internal/format/source"
)

// MaxLongEdge is the most pixels that RenderPage draws along a page's longer side.
const MaxLongEdge = 6000

// maxFileBytes is as far as the sandbox's 32-bit offsets surely reach.
const maxFileBytes = 1<<31 - 1

// ErrNoSuchPage is returned for a page number that the PDF does not have.
var ErrNoSuchPage = errors.New("the PDF has no such page")

// Read returns a PDF's page count and document properties. Its first page serves
// as its cover. No year is given: a PDF's dates are those of the file, not the work.
func (p *Reader) Read(ctx context.Context, r io.ReaderAt, size int64) (format.Facts, error) {
	var facts format.Facts
	err := p.open(ctx, source.New(r, size), func(d document) error {
		facts = d.facts()
		return nil
	})
	if err != nil {
		facts = format.Facts{}
	}
	if err == nil || errors.Is(err, format.ErrProtected) {
		facts.Container = "pdf"
	}
	return facts, err
}

// RenderPage draws a page, counted from 1, on white, with longEdge pixels along its longer side.
func (p *Reader) RenderPage(ctx context.Context, r io.ReaderAt, size int64, number, longEdge int) (image.Image, error) {
	if longEdge < 1 || longEdge > MaxLongEdge {
		return nil, format.OverLimit("a page may be drawn from 1 to %d pixels long", MaxLongEdge)
	}
	var picture image.Image
	pages := 0
	err := p.open(ctx, source.New(r, size), func(d document) (err error) {
		if pages = d.pages; number >= 1 && number <= pages {
			picture, err = d.render(number, longEdge)
		}
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case picture == nil:
		return nil, fmt.Errorf("%w: page %d of %d", ErrNoSuchPage, number, pages)
	}
	return picture, nil
}

// A document is an open PDF with at least one page.
type document struct {
	engine pdfium.Pdfium
	handle references.FPDF_DOCUMENT
	pages  int
}

func (p *Reader) open(ctx context.Context, file *source.File, work func(document) error) error {
	// The signature may follow other bytes, but those of an archive mean that the PDF is inside it.
	if head := file.Bytes(0, 1024); !bytes.Contains(head, []byte("%PDF-")) || archive.KindOf(head) != archive.None {
		return file.Blame(format.ErrUnknownFormat)
	}
	if file.Size() > maxFileBytes {
		return format.OverLimit("a PDF may hold 2 GB")
	}
	// After a crash go-pdfium keeps its reader for ever; emptied, this one keeps nothing else alive.
	stream := &struct{ io.ReadSeeker }{file.Stream()}
	defer func() { stream.ReadSeeker = nil }()
	return p.inSandbox(ctx, func(engine pdfium.Pdfium) error {
		return file.Blame(explain(withDocument(engine, stream, file.Size(), work)))
	})
}

func withDocument(engine pdfium.Pdfium, stream io.ReadSeeker, size int64, work func(document) error) error {
	opened, err := engine.OpenDocument(&requests.OpenDocument{FileReader: stream, FileReaderSize: size})
	if err != nil {
		return err
	}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	switch {
	case err != nil:
	case count.PageCount < 1:
		err = format.Damaged("the PDF has no pages")
	default:
		err = work(document{engine, opened.Document, count.PageCount})
	}
	_, closeErr := engine.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: opened.Document})
	return cmp.Or(err, closeErr)
}

func explain(err error) error {
	switch {
	case err == nil || source.IsVerdict(err):
		return err
	case errors.Is(err, pdfiumerrors.ErrPassword):
		return fmt.Errorf("%w: the PDF needs a password", format.ErrProtected)
	case errors.Is(err, pdfiumerrors.ErrSecurity):
		return fmt.Errorf("%w: the PDF is locked by DRM", format.ErrProtected)
	case errors.Is(err, pdfiumerrors.ErrFormat), errors.Is(err, pdfiumerrors.ErrFile):
		return format.Damaged("the PDF is cut short or its structure is broken")
	case errors.Is(err, pdfiumerrors.ErrPage):
		return format.Damaged("the page is missing or broken")
	}
	// What follows the first line is a stack trace of the sandbox.
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return format.Damaged("the PDF is broken, or needs more than %d MB of memory (%s)", maxMemoryBytes>>20, cause)
}

// facts takes a property that cannot be read to be absent.
func (d document) facts() format.Facts {
	facts := format.Facts{Pages: d.pages, HasCover: true, Title: realTitle(d.property("Title")), Description: d.property("Subject")}
	for _, author := range field.Authors(d.property("Author")) {
		if !slices.Contains([]string{"admin", "administrator", "user", "owner", "anonymous"}, strings.ToLower(author)) {
			field.AddCredits(&facts, format.Author, author)
		}
	}
	if tag, err := d.engine.FPDFCatalog_GetLanguage(&requests.FPDFCatalog_GetLanguage{Document: d.handle}); err == nil {
		facts.Language = language.Primary(field.Line(tag.Language))
	}
	if direction, err := d.engine.FPDF_VIEWERREF_GetName(&requests.FPDF_VIEWERREF_GetName{Document: d.handle, Key: "Direction"}); err == nil {
		facts.RightToLeft = field.Line(direction.Value) == "R2L"
	}
	return facts
}

func (d document) property(name string) string {
	property, err := d.engine.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: d.handle, Tag: name})
	if err != nil {
		return ""
	}
	return field.Known(property.Value)
}

// realTitle drops what programs fill in unasked, to which the file's name is preferable.
func realTitle(title string) string {
	lower := strings.ToLower(title)
	switch path.Ext(lower) {
	case ".doc", ".docx", ".odt", ".rtf", ".txt", ".pdf", ".ps", ".dvi", ".tex", ".indd", ".qxd", ".qxp", ".pmd",
		".ppt", ".pptx", ".xls", ".xlsx", ".jpg", ".png", ".tif", ".tiff", ".djvu":
		return ""
	}
	switch strings.TrimRight(lower, "0123456789 -") {
	case "untitled", "untitled document", "document", "layout", "scan", "scanned document", "powerpoint presentation":
		return ""
	}
	if strings.HasPrefix(lower, "microsoft word - ") || strings.HasPrefix(lower, "microsoft powerpoint - ") {
		return ""
	}
	return title
}

func (d document) render(number, longEdge int) (image.Image, error) {
	page := requests.Page{ByIndex: &requests.PageByIndex{Document: d.handle, Index: number - 1}}
	rendered, err := d.engine.RenderPageInPixels(&requests.RenderPageInPixels{
		Page: page, Width: longEdge, Height: longEdge, RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT,
	})
	if err != nil {
		return nil, err
	}
	defer rendered.Cleanup()
	// The pixels lie in the sandbox's memory, and where the page is transparent their alpha is not premultiplied.
	drawn, ok := rendered.Result.RenderedImage.(*image.RGBA)
	if !ok {
		return nil, format.Damaged("page %d cannot be drawn", number)
	}
	picture := image.NewRGBA(drawn.Rect)
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(picture, picture.Rect, &image.NRGBA{Pix: drawn.Pix, Stride: drawn.Stride, Rect: drawn.Rect}, image.Point{}, draw.Over)
	return picture, nil
}
