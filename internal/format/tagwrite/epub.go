package tagwrite

import (
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/ebook"
	"github.com/alcove-library/alcove/internal/format/source"
)

// epubFile is an archive in which only the metadata of the package document
// changes, so every place in the book that someone has kept still leads there.
type epubFile struct {
	archive *zipFile
	name    string
	opf     *packageDocument
}

func parseEPUB(file *source.File, facts *format.Facts) (layout, error) {
	contents, err := ebook.ReadContents(file, file.Size())
	if err != nil {
		return nil, err
	}
	if contents.Files.Find("META-INF/signatures.xml") != nil {
		return nil, Refusal("The book is signed, and a change would break the signature.")
	}
	e := &epubFile{}
	if e.archive, err = parseZip(file); err != nil {
		return nil, err
	}
	if e.name, err = e.archive.only(func(name string) bool { return strings.EqualFold(name, contents.Files.Package.Name) }); err != nil {
		return nil, err
	} else if e.name == "" {
		return nil, errOddZip
	}
	text, err := contents.Files.Package.Bytes()
	if err == nil {
		e.opf, err = parsePackage(text, facts.Series)
	}
	return e, err
}

func (e *epubFile) retag(edit Edit) (pieces, error) {
	return e.archive.with(e.name, e.opf.edited(edit))
}

func (e *epubFile) inventory(edit Edit, list *inventory) error {
	e.opf.inventory(e.opf.metadata, func(n *node) bool {
		return edit.has(e.opf.fields[n]) || e.opf.fields[n] == Series && edit.has(Position)
	}, list)
	return e.archive.inventory(e.name, list)
}
