// Package ebook reads what a book says about itself, and its cover: EPUB 2 and
// 3, MOBI, AZW3, and FictionBook, plain or zipped.
package ebook

import (
	"errors"
	"fmt"
	"io"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/archive"
	"github.com/alcove-library/alcove/internal/format/markup"
	"github.com/alcove-library/alcove/internal/format/source"
)

// Read returns a book's facts. A book under DRM gives format.ErrProtected
// together with its facts, which DRM leaves readable.
func Read(r io.ReaderAt, size int64) (format.Facts, error) {
	file := source.New(r, size)
	b, err := open(file)
	if err == nil && b.protected {
		err = fmt.Errorf("%w: the book's text is locked by DRM", format.ErrProtected)
	}
	if err = file.Blame(err); err != nil && !errors.Is(err, format.ErrProtected) {
		return format.Facts{}, err
	}
	b.facts.HasCover = b.cover != nil
	return b.facts, err
}

// Cover returns the bytes of a book's cover, which is always a raster picture,
// or format.ErrNoCover.
func Cover(r io.ReaderAt, size int64) ([]byte, error) {
	file := source.New(r, size)
	b, err := open(file)
	var picture []byte
	if err == nil && b.cover != nil {
		picture, err = b.cover()
	}
	if err == nil && archive.PictureType(picture) == "" {
		err = format.ErrNoCover
	}
	if err = file.Blame(err); err != nil {
		return nil, err
	}
	return picture, nil
}

// A book is what every format is read into.
type book struct {
	facts     format.Facts
	protected bool
	// cover is nil where the book has none.
	cover    func() ([]byte, error)
	sections func() []Section
	files    *Files
}

// headBytes reaches past the declaration and comments with which XML may begin.
const headBytes = 1024

func open(file *source.File) (book, error) {
	head := file.Bytes(0, headBytes)
	switch {
	case archive.KindOf(head) == archive.Zip:
		return openZipped(file)
	case isMOBI(head):
		return openMOBI(file)
	case isFictionBook(head):
		if file.Size() > format.MaxDocumentBytes {
			return book{}, markup.TooLarge()
		}
		return openFictionBook(file.Bytes(0, file.Size()))
	}
	return book{}, format.ErrUnknownFormat
}

func openZipped(file *source.File) (book, error) {
	contents, err := archive.Open(file, archive.Zip)
	if err != nil {
		return book{}, err
	}
	if contents.IsEPUB() {
		return openEPUB(contents)
	}
	if entry := contents.FindExtension(".fb2"); entry != nil {
		document, err := entry.Bytes()
		if err != nil {
			return book{facts: format.Facts{Container: "fb2"}}, err
		}
		return openFictionBook(document)
	}
	return book{}, format.ErrUnknownFormat
}
