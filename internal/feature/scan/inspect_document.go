package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/document"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/tesseract"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// DocumentInspector says what documents hold.
type DocumentInspector struct {
	Reader *document.Reader
	// WithText adds the text, recognising pages where that is needed.
	WithText bool
	// Languages are those to recognise. With none, it is English.
	Languages []string
}

// Reads reports whether a file is to be read as a document. Without a kind, a PDF is a book and a picture a photo, unless their text is wanted.
func (d DocumentInspector) Reads(kind library.Kind, path string) bool {
	sort, _ := document.KindByName(path)
	return kind == library.Documents || (kind == library.Mixed && (sort == document.Office || (sort != "" && d.WithText)))
}

// Inspect says what one holds.
func (d DocumentInspector) Inspect(ctx context.Context, path string) Inspection {
	in := Inspection{"path": path}
	err := withFile(path, func(file *os.File, size int64) error { return d.read(ctx, in, document.File{File: file, Size: size}) })
	if errors.Is(err, tools.ErrMissing) {
		in["error"] = fmt.Sprintf("Its scanned pages were not read: %v.", err)
	} else if err != nil {
		in["error"] = mediafile.Reason(err)
	}
	return in
}

func (d DocumentInspector) read(ctx context.Context, in Inspection, file document.File) error {
	contents, err := d.Reader.Read(ctx, file)
	in["kind"], in["encrypted"] = library.Documents, errors.Is(err, format.ErrProtected)
	set(in, "file_kind", contents.Kind)
	set(in, "title", contents.Title)
	set(in, "pages", contents.PageCount)
	set(in, "text_truncated", contents.Truncated)
	if err != nil {
		return err
	}
	var texts, languages []string
	var own bool
	var waiting, recognised int
	var confidence float64
	for i, page := range contents.Pages {
		var found document.Recognition
		if page.NeedsRecognition {
			var failure error
			if d.WithText && languages == nil {
				languages, failure = d.languages(ctx)
			}
			if d.WithText && failure == nil {
				found, failure = d.Reader.Recognise(ctx, file, i+1, page.Text, languages)
			}
			if err = cmp.Or(err, failure); failure != nil || !d.WithText {
				waiting++
			}
		}
		if found.Text != "" {
			recognised, confidence = recognised+1, confidence+found.Confidence
		}
		own, texts = own || page.Text != "", append(texts, document.JoinText(page.Text, found.Text))
	}
	set(in, "pages_waiting", waiting)
	if source := document.SourceOf(own, recognised > 0); waiting == 0 || source != document.NoSource {
		in["text_source"] = source
	}
	if recognised > 0 {
		in["ocr_pages"], in["ocr_average_confidence"] = recognised, math.Round(10*confidence/float64(recognised))/10
	}
	if d.WithText {
		in["text"] = strings.Join(texts, "\n\f")
	}
	return err
}

func (d DocumentInspector) languages(ctx context.Context) ([]string, error) {
	if len(d.Languages) > 0 {
		return d.Languages, nil
	}
	available, err := tesseract.Languages(ctx)
	return document.ChooseLanguages(nil, available), err
}
