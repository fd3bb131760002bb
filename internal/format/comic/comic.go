// Package comic reads comics that are archives of pictures: CBZ, CBR and CB7.
package comic

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/archive"
	"github.com/alcove-library/alcove/internal/format/comicinfo"
	"github.com/alcove-library/alcove/internal/format/source"
)

// ErrNoSuchPage is returned for a page number that the comic does not have.
var ErrNoSuchPage = errors.New("the comic has no such page")

// Read returns the comic's page count and what its ComicInfo.xml says. A broken
// ComicInfo.xml is no reason to refuse the pages, so it gives what it can. With
// format.ErrProtected come the facts that can be known without the password.
func Read(r io.ReaderAt, size int64) (format.Facts, error) {
	file := source.New(r, size)
	book, err := open(file)
	if err != nil {
		if errors.Is(err, format.ErrProtected) {
			return format.Facts{Container: book.container}, err
		}
		return format.Facts{}, err
	}
	facts, err := book.describe()
	facts.Container, facts.Pages = book.container, len(book.pages)
	for _, page := range book.pages {
		if err == nil {
			err = page.Check()
		}
	}
	facts.HasCover = err == nil
	return facts, file.Blame(err)
}

// Cover returns the first page.
func Cover(r io.ReaderAt, size int64) ([]byte, error) {
	book, err := open(source.New(r, size))
	if err != nil {
		return nil, err
	}
	picture, err := book.pages[0].Bytes()
	if err != nil {
		return nil, err
	}
	if archive.PictureType(picture) == "" {
		return nil, errNoPicture(1)
	}
	return picture, nil
}

// Page streams a page, counted from 1. The media type is told from the bytes,
// and is always that of a raster picture. r must stay open until picture is closed.
func Page(r io.ReaderAt, size int64, number int) (picture io.ReadCloser, mimeType string, err error) {
	book, err := open(source.New(r, size))
	if err != nil {
		return nil, "", err
	}
	if number < 1 || number > len(book.pages) {
		return nil, "", fmt.Errorf("%w: page %d of %d", ErrNoSuchPage, number, len(book.pages))
	}
	stream, err := book.pages[number-1].Open()
	if err != nil {
		return nil, "", err
	}
	buffered := bufio.NewReader(stream)
	head, err := buffered.Peek(archive.HeadBytes)
	if err == nil || errors.Is(err, io.EOF) {
		if mimeType = archive.PictureType(head); mimeType != "" {
			return readCloser{buffered, stream}, mimeType, nil
		}
		err = errNoPicture(number)
	}
	_ = stream.Close()
	return nil, "", err
}

type readCloser struct {
	io.Reader
	io.Closer
}

func errNoPicture(number int) error { return format.Damaged("page %d is not a picture", number) }

// A book is a comic with at least one page.
type book struct {
	container string
	pages     []*archive.Entry
	info      *archive.Entry
}

func open(file *source.File) (book, error) {
	var b book
	kind := archive.KindOf(file.Bytes(0, archive.HeadBytes))
	switch kind {
	case archive.Zip:
		b.container = "cbz"
	case archive.RAR:
		b.container = "cbr"
	case archive.SevenZip:
		b.container = "cb7"
	}
	contents, err := archive.Open(file, kind)
	if err != nil {
		return b, err
	}
	if kind == archive.Zip && isDocument(contents) {
		return b, format.ErrUnknownFormat
	}
	for _, entry := range contents.Entries {
		switch {
		case entry.IsLitter():
		case entry.IsPicture():
			b.pages = append(b.pages, entry)
		case strings.EqualFold(path.Base(entry.Name), "ComicInfo.xml"):
			if b.info == nil || len(entry.Name) < len(b.info.Name) {
				b.info = entry
			}
		}
	}
	if len(b.pages) == 0 {
		return b, fmt.Errorf("%w: the archive holds no pictures", format.ErrUnknownFormat)
	}
	slices.SortStableFunc(b.pages, func(x, y *archive.Entry) int { return comparePages(x.Name, y.Name) })
	return b, nil
}

// isDocument recognises the books and office documents that are ZIP archives with pictures in them.
func isDocument(contents *archive.Archive) bool {
	return contents.IsEPUB() || contents.FindExtension(".fb2") != nil ||
		contents.Find("[Content_Types].xml") != nil || contents.Find("META-INF/manifest.xml") != nil
}

func (b book) describe() (format.Facts, error) {
	if b.info == nil {
		return format.Facts{}, nil
	}
	var facts format.Facts
	document, err := b.info.Bytes()
	if err == nil {
		facts, err = comicinfo.Parse(document)
	}
	if errors.Is(err, format.ErrOverLimit) || errors.Is(err, format.ErrProtected) {
		return facts, err
	}
	return facts, nil
}
