// Package document reads the text of paperwork page by page, and draws its pages:
// PDFs, office files, plain text and pictures of paper.
package document

import (
	"bytes"
	"context"
	"image"
	"os"

	"golang.org/x/sync/semaphore"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/archive"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/pdf"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/format/photo/render"
	"github.com/alcove-library/alcove/internal/format/raster"
	"github.com/alcove-library/alcove/internal/format/raster/lettering"
	"github.com/alcove-library/alcove/internal/format/source"
	"github.com/alcove-library/alcove/internal/platform/offload"
)

// The limits on one document. What lies past them is left unread.
const (
	MaxCharacters      = 1_000_000
	MaxPages           = 10_000
	MaxRecognisedPages = 500
)

// ownCharacters is how much text a page must have to be taken at its word.
const ownCharacters = 25

// ErrEmpty is the verdict on a file of no bytes.
var ErrEmpty = format.Damaged("it is empty")

// ErrNoSuchPage is returned for a page number that the document does not have.
var ErrNoSuchPage = pdf.ErrNoSuchPage

// Kind is a sort of document.
type Kind string

// The kinds.
const (
	PDF     Kind = "pdf"
	Picture Kind = "image"
	Office  Kind = "office"
	Text    Kind = "text"
)

// KindByName returns what a file's name says that it is, and its media type; nothing if it is no document.
func KindByName(name string) (kind Kind, mimeType string) {
	const openXML, openDocument = "application/vnd.openxmlformats-officedocument.", "application/vnd.oasis.opendocument."
	switch extension := mediafile.Extension(name); extension {
	case "pdf":
		return PDF, "application/pdf"
	case "docx":
		return Office, openXML + "wordprocessingml.document"
	case "xlsx":
		return Office, openXML + "spreadsheetml.sheet"
	case "pptx":
		return Office, openXML + "presentationml.presentation"
	case "odt":
		return Office, openDocument + "text"
	case "ods":
		return Office, openDocument + "spreadsheet"
	case "odp":
		return Office, openDocument + "presentation"
	case "doc", "xls", "ppt", "rtf": // kept, and found by name, though their text is not read
		return Office, "application/octet-stream"
	case "txt", "md", "csv", "tsv":
		return Text, "text/plain"
	case "jpg", "jpeg":
		return Picture, "image/jpeg"
	case "tif", "tiff":
		return Picture, "image/tiff"
	case "png", "webp", "gif", "bmp", "heic", "heif", "avif":
		return Picture, "image/" + extension
	}
	return "", ""
}

// File is an open document. Its position may be moved, so nobody else may read by that meanwhile.
type File struct {
	*os.File
	Size int64
}

// kind goes by the first bytes, as files are often misnamed. Only plain text has no mark to be known by.
func (f File) kind() (Kind, error) {
	file := source.New(f, f.Size)
	head := file.Bytes(0, 1024)
	named, _ := KindByName(f.Name())
	switch {
	case f.Size == 0:
		return named, ErrEmpty
	case len(head) == 0:
		return named, file.Blame(ErrEmpty)
	case archive.KindOf(head) == archive.Zip, bytes.HasPrefix(head, []byte(compoundSignature)):
		return Office, nil
	case bytes.HasPrefix(head, []byte("%PDF-")), named != Text && bytes.Contains(head, []byte("%PDF-")):
		return PDF, nil
	case named == Text:
		return Text, nil
	case named == Picture, isTIFF(head), archive.PictureType(head) != "":
		return Picture, nil
	case bytes.HasPrefix(head, []byte(`{\rtf`)), named == "":
		return named, format.ErrUnknownFormat
	}
	return named, format.Damaged("it is not the kind of file that its name says")
}

// Contents is what a document says without text recognition.
type Contents struct {
	Kind  Kind
	Title string
	// Pages has them all, unless Truncated.
	Pages     []Page
	PageCount int
	// Truncated is true if a limit left some of it unread.
	Truncated bool
}

// Page is one page, sheet or slide.
type Page struct {
	Text string
	// NeedsRecognition is true if there may be words in its pixels.
	NeedsRecognition bool
}

// Reader reads documents. It is safe for concurrent use.
type Reader struct {
	// Workers may be nil.
	Workers *offload.Pool

	pdf         *pdf.Reader
	pictures    *render.Renderer
	recognising *semaphore.Weighted
}

// NewReader returns a Reader that shares files' PDF engine.
func NewReader(files *mediafile.Reader) *Reader {
	return &Reader{pdf: files.PDF(), pictures: render.New(), recognising: semaphore.NewWeighted(int64(RecognisedAtOnce()))}
}

// Read returns a document's own text. An error for which mediafile.FileAtFault holds will recur until the file changes.
func (r *Reader) Read(ctx context.Context, f File) (c Contents, err error) {
	defer mediafile.SurvivePanic(&err)
	kind, err := f.kind()
	switch {
	case err != nil:
	case kind == PDF:
		c, err = r.readPDF(ctx, f)
	case kind == Picture:
		c, err = readPicture(f)
	case kind == Office:
		c, err = readOffice(f, f.Size)
	default:
		c, err = readPlain(f, f.Size)
	}
	if err != nil {
		return Contents{Kind: kind}, err
	}
	c.Kind, c.PageCount = kind, max(c.PageCount, len(c.Pages))
	scans := 0
	for i, page := range c.Pages {
		if page.NeedsRecognition {
			if scans++; scans > MaxRecognisedPages {
				c.Pages[i].NeedsRecognition, c.Truncated = false, true
			}
		}
	}
	return c, nil
}

func (r *Reader) readPDF(ctx context.Context, f File) (c Contents, err error) {
	room := MaxCharacters
	facts, err := r.pdf.ReadPages(ctx, f, f.Size, func(page pdf.Page) bool {
		whole := tidy(page.Text)
		text, count := Shorten(whole, room)
		own := inked(text)
		// Type that maps to no characters can still be read from its shapes.
		scanned := page.HasLargePicture || (own < ownCharacters && !page.Blank && (page.HasArt || own == 0))
		room, c.Truncated = room-count, text != whole
		c.Pages = append(c.Pages, Page{text, scanned && !c.Truncated})
		return !c.Truncated && len(c.Pages) < MaxPages
	})
	c.Title, c.PageCount, c.Truncated = facts.Title, facts.Pages, c.Truncated || len(c.Pages) < facts.Pages
	return c, err
}

func readPicture(f File) (c Contents, err error) {
	facts, err := photo.Read(f, f.Size)
	if err != nil {
		return c, err
	}
	if facts.IsVideo() {
		return c, format.ErrUnknownFormat
	}
	c.Pages = make([]Page, max(1, len(tiffPages(f, f.Size))))
	for i := range c.Pages {
		c.Pages[i].NeedsRecognition = true
	}
	return c, raster.CheckSize(facts.Width, facts.Height)
}

// Draw returns a page, counted from 1, with at most longEdge pixels along its longer side.
// That of an office or text file is its text on a plain sheet. The errors are those of render.Renderer.
func (r *Reader) Draw(ctx context.Context, f File, page, longEdge int) (_ *image.RGBA, err error) {
	defer mediafile.SurvivePanic(&err)
	kind, err := f.kind()
	var drawn image.Image
	switch pages := tiffPages(f, f.Size); {
	case err != nil:
	case kind == PDF:
		const sharpEnough = 4096
		drawn, err = r.pdf.RenderPage(ctx, f, f.Size, page, min(longEdge, sharpEnough))
	case kind == Picture && (page < 1 || page > max(1, len(pages))):
		err = ErrNoSuchPage
	case kind == Picture && len(pages) > 1:
		return pages[page-1].draw(ctx, longEdge)
	case kind == Picture:
		return r.pictures.Pixels(ctx, f.File, f.Size, longEdge)
	default:
		drawn, err = r.typeset(ctx, f, page, longEdge)
	}
	if err != nil {
		return nil, err
	}
	return raster.Shrink(drawn, longEdge), nil
}

func (r *Reader) typeset(ctx context.Context, f File, page, longEdge int) (image.Image, error) {
	const lines, sharpEnough = 40, 2048
	c, err := r.Read(ctx, f)
	if err != nil {
		return nil, err
	}
	if page < 1 || page > len(c.Pages) {
		return nil, ErrNoSuchPage
	}
	return lettering.Sheet(c.Pages[page-1].Text, min(longEdge, sharpEnough), lines), nil
}

// Locate returns the boxes, in units of BoxScale, of some runs of a PDF page's own text. See pdf.Reader.Locate.
func (r *Reader) Locate(ctx context.Context, f File, page int, find func(text string) [][2]int) ([]image.Rectangle, error) {
	return r.pdf.Locate(ctx, f, f.Size, page, BoxScale, find)
}
