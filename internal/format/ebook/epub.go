package ebook

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/archive"
	"github.com/alcove-library/alcove/internal/format/markup"
	"github.com/alcove-library/alcove/internal/format/opf"
)

type epub struct {
	*archive.Archive
	// locked holds the entries that DRM has encrypted.
	locked map[*archive.Entry]bool
}

func openEPUB(contents *archive.Archive) (book, error) {
	e, unread := epub{Archive: contents}, book{facts: format.Facts{Container: "epub"}}
	entry, err := e.packageEntry()
	if err != nil {
		return unread, err
	}
	document, err := entry.Bytes()
	if err != nil {
		return unread, err
	}
	description, err := opf.Parse(document)
	if errors.Is(err, format.ErrUnknownFormat) {
		err = format.Damaged("%.80q is not a package document", entry.Name)
	}
	if err != nil {
		return unread, err
	}
	if e.locked, err = e.lockedEntries(); err != nil {
		return unread, err
	}
	// An unclear date costs the book its year and nothing more.
	facts, _ := description.Facts()
	facts.Container = "epub"
	b := book{facts: facts, protected: len(e.locked) > 0, files: &Files{contents, entry}}
	b.sections = func() []Section { return e.sections(entry.Name, description) }
	for _, link := range description.CoverLinks() {
		if picture := e.pictureAt(e.follow(entry.Name, link)); picture != nil {
			b.cover = picture.Bytes
			break
		}
	}
	return b, nil
}

func (e epub) packageEntry() (*archive.Entry, error) {
	container, err := parseEntry(e.Find("META-INF/container.xml"))
	if err != nil {
		return nil, err
	}
	for rootfile := range container.Find("rootfiles").All("rootfile") {
		if entry := e.follow("", rootfile.Attr("full-path")); entry != nil && !strings.HasSuffix(rootfile.Attr("media-type"), "pdf") {
			return entry, nil
		}
	}
	if entry := e.FindExtension(".opf"); entry != nil {
		return entry, nil
	}
	return nil, format.Damaged("the EPUB has no package document")
}

// lockedEntries leaves out fonts: publishers scramble those in books that anyone can read.
func (e epub) lockedEntries() (map[*archive.Entry]bool, error) {
	encryption, err := parseEntry(e.Find("META-INF/encryption.xml"))
	if err != nil {
		return nil, err
	}
	locked := map[*archive.Entry]bool{}
	for data := range encryption.Child("encryption").All("encrypteddata") {
		switch data.Child("encryptionmethod").Attr("algorithm") {
		case "http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC":
			continue
		}
		if entry := e.follow("", data.Find("cipherreference").Attr("uri")); entry != nil && !isFont(entry.Name) {
			locked[entry] = true
		}
	}
	return locked, nil
}

func isFont(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".otf", ".ttf", ".woff", ".woff2":
		return true
	}
	return false
}

// pictureAt returns entry if it is a picture, or else the picture that it shows, or nil.
func (e epub) pictureAt(entry *archive.Entry) *archive.Entry {
	const maxCoverPageBytes = 64 << 10
	switch {
	case entry == nil || e.locked[entry]:
		return nil
	case entry.IsPicture():
		return entry
	case entry.Size > maxCoverPageBytes:
		return nil
	}
	// A cover page that cannot be read is as good as none.
	page, _ := parseEntry(entry)
	for element := range page.Descendants() {
		if element.Name == "img" || element.Name == "image" {
			picture := e.follow(entry.Name, cmp.Or(element.Attr("src"), element.Attr("href")))
			if picture != nil && picture.IsPicture() && !e.locked[picture] {
				return picture
			}
		}
	}
	return nil
}

// follow returns the entry to which a link in the entry named from leads, or nil.
// Links should be percent-encoded, and often are not.
func (e epub) follow(from, link string) *archive.Entry {
	folder := path.Dir(from)
	if strings.HasPrefix(link, "/") {
		folder = ""
	}
	target, _, _ := strings.Cut(link, "#")
	if decoded, err := url.PathUnescape(target); err == nil {
		if entry := e.Find(path.Join(folder, decoded)); entry != nil {
			return entry
		}
	}
	return e.Find(path.Join(folder, link))
}

// parseEntry gives an empty document for an entry that is absent.
func parseEntry(entry *archive.Entry) (*markup.Element, error) {
	if entry == nil {
		return nil, nil
	}
	document, err := entry.Bytes()
	if err != nil {
		return nil, err
	}
	return markup.Parse(document)
}
